//! The map from decoded text back to the input's bytes.
//!
//! A *piece* is a stretch whose bytes are not simply its text in UTF-8: `52 65 6E E9` has the piece
//! `E9`, whose text is `é`. Between pieces, text and bytes are the same.

use std::collections::VecDeque;
use std::ops::Range;

use crate::encoding::{Decoder, Reason};

#[derive(Clone, Debug, PartialEq)]
pub enum Kind {
    /// Text in the encoding of the piece's decoder.
    Decoded,
    Invalid(Reason),
    CutShort,
    /// Valid UTF-8 that stays as it is, though the piece's decoder may be right to read it as this.
    Doubtful(String),
}

#[derive(Clone)]
pub struct Piece {
    pub kind: Kind,
    /// Stands at its first byte.
    pub decoder: Decoder,
    pub end: u64,
    /// In bytes of all the text that has been decoded.
    pub text: Range<u64>,
    /// The chance that the encoding is right.
    pub confidence: f64,
    /// How much of its text belongs to a code before it, which stands for several characters.
    pub borrowed: u64,
}

impl Piece {
    pub fn bytes(&self) -> Range<u64> {
        self.decoder.offset()..self.end
    }

    /// Cuts off and returns what comes before an offset in the text. `bytes` start with its own.
    fn split_front(&mut self, at: u64, bytes: &[u8]) -> Self {
        let (front, mut reached) = (self.clone(), self.text.start + self.borrowed);
        let mut text = String::new();
        while reached < at && self.decoder.offset() < self.end {
            text.clear();
            let done = (self.decoder.offset() - front.decoder.offset()) as usize;
            self.decoder.next(&bytes[done..]).push_lossy(&mut text);
            reached += text.len() as u64;
        }
        (self.text.start, self.borrowed) = (at, reached.saturating_sub(at));
        Self { end: self.decoder.offset(), text: front.text.start..at, ..front }
    }
}

/// The pieces that have not been taken yet, in order.
#[derive(Default)]
pub struct Pieces {
    pub waiting: VecDeque<Piece>,
    /// How far the text has been taken.
    pub text_offset: u64,
    /// The same place in the input.
    pub offset: u64,
}

impl Pieces {
    /// Takes what comes before an offset in the text. `bytes` is the input from `base` on.
    pub fn take_until(&mut self, at: u64, bytes: &[u8], base: u64, taken: &mut Vec<Piece>) {
        while let Some(next) = self.waiting.front_mut()
            && (next.text.start < at || next.text.end == at)
        {
            let piece = match next.kind {
                _ if next.text.end <= at => self.waiting.pop_front(),
                // Its other reading cannot be cut at the same place.
                Kind::Doubtful(_) => self.waiting.pop_front().and(None),
                _ => Some(next.split_front(at, &bytes[(next.decoder.offset() - base) as usize..])),
            };
            if let Some(piece) = piece {
                (self.text_offset, self.offset) = (piece.text.end, piece.end);
                taken.push(piece);
            }
        }
        self.offset += at - self.text_offset;
        self.text_offset = at;
    }
}
