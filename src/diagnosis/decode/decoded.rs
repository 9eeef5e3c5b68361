//! Turns an input's bytes into text, each word by the encoding that the detector gives it.

use std::ops::Range;

use memchr::memmem;

use super::bulk::Bulk;
use super::pieces::{Kind, Piece, Pieces};
use crate::detect::{Segment, Segmenter};
use crate::encoding::{Decoder, Encoding, LOOKAHEAD, Reason, Token, TokenKind};
use crate::format::More;

const BOM: &[u8] = "\u{FEFF}".as_bytes();
const MARK_OF_LOSS: &[u8] = "\u{FFFD}".as_bytes();

/// The text that has been decoded and not yet handed on.
#[derive(Default)]
pub struct Decoded {
    pub text: String,
    /// The offset of `text` in all of the text.
    pub base: u64,
    pub pieces: Pieces,
    /// Whether any character beyond ASCII was read as UTF-8.
    pub has_utf8: bool,
    /// Whether any of those is U+FFFD, the mark of a loss that the input had already.
    pub has_marks: bool,
    /// Whether a backslash that is the second byte of a character stands twice, as in some SQL dumps.
    pub has_doubled_trails: bool,
    /// Whether a piece goes on past a line end.
    pub joins_lines: bool,
    /// Whether a piece ends at each quote. In a dump, a binary value may follow, which is masked
    /// here: a piece that went on over it would write the mask into the file.
    pub stops_at_quotes: bool,
    pub bulk: Bulk,
}

impl Decoded {
    fn end(&self) -> u64 {
        self.base + self.text.len() as u64
    }

    /// Returns the buffered text and leaves `self` empty, at the next offset.
    pub fn take(&mut self) -> Self {
        let (text, pieces) = Default::default();
        let next =
            Self { base: self.end(), text, pieces, bulk: std::mem::take(&mut self.bulk), ..*self };
        std::mem::replace(self, next)
    }

    /// Adds what was taken after it.
    pub fn append(&mut self, mut later: Self) {
        self.text.push_str(&later.text);
        self.pieces.waiting.append(&mut later.pieces.waiting);
        self.has_utf8 |= later.has_utf8;
        self.has_marks |= later.has_marks;
    }

    /// Decodes a block that is built on ASCII, and starts and ends between characters.
    pub fn add_block(&mut self, block: &[u8], offset: u64, segmenter: &mut Segmenter, least: f64) {
        // A BOM says nothing for the words after it, which may have been appended by another program.
        let mut done = 0;
        let skipped = if offset == 0 && block.starts_with(BOM) { BOM.len() } else { 0 };
        for Segment { range, encoding, confidence, may_be_utf8 } in segmenter.segments(block) {
            let range = range.start.max(skipped).max(done)..range.end;
            if encoding == Encoding::UTF_8 || range.is_empty() {
                continue;
            }
            self.add_utf8(&block[done..range.start], offset + done as u64);
            let (bytes, start) = (&block[range.clone()], offset + range.start as u64);
            let mut decoder = Decoder::new(encoding, &[]).assuming_boundary(start);
            done = match str::from_utf8(bytes) {
                Ok(text) if may_be_utf8 && confidence < least => {
                    self.add_doubtful(text, decoder, confidence);
                    range.end
                }
                _ => {
                    let following = &block[range.start..];
                    range.start + self.add_lines(&mut decoder, following, range.len(), confidence)
                }
            };
        }
        self.add_utf8(&block[done..], offset + done as u64);
    }

    /// Decodes as much as can be of bytes that are all in one encoding, and returns their count.
    pub fn add_whole(
        &mut self,
        decoder: &mut Decoder,
        bytes: &[u8],
        more: More,
        confidence: f64,
    ) -> usize {
        let safe = bytes.len().saturating_sub(LOOKAHEAD);
        let done = self.add_lines(decoder, bytes, safe, confidence);
        let (start, tail) = (decoder.offset(), &bytes[done..]);
        let length = match more {
            More::Follows => 0,
            More::None => tail.len(),
            More::Later => {
                let ends = decoder.tokens(tail).filter(|token| token.kind == TokenKind::Char('\n'));
                ends.last().map_or(0, |token| (token.end() - start) as usize)
            }
        };
        done + self.add_lines(decoder, tail, length, confidence)
    }

    fn add_utf8(&mut self, mut bytes: &[u8], mut offset: u64) {
        loop {
            let (text, rest) = match simdutf8::compat::from_utf8(bytes) {
                Ok(text) => (text, &[][..]),
                Err(error) => {
                    let (valid, rest) = bytes.split_at(error.valid_up_to());
                    (simdutf8::basic::from_utf8(valid).unwrap_or_default(), rest)
                }
            };
            self.note_utf8(text);
            self.text.push_str(text);
            if rest.is_empty() {
                return;
            }
            let before =
                Decoder::new(Encoding::UTF_8, &[]).assuming_boundary(offset + text.len() as u64);
            let token = { before }.next(rest);
            (bytes, offset) = (&rest[token.length..], token.end());
            self.add_invalid(before, token, bytes, 1.0);
        }
    }

    fn note_utf8(&mut self, text: &str) {
        self.has_utf8 = self.has_utf8 || !text.trim_start_matches('\u{FEFF}').is_ascii();
        self.has_marks = self.has_marks || memmem::find(text.as_bytes(), MARK_OF_LOSS).is_some();
    }

    fn add_doubtful(&mut self, text: &str, mut decoder: Decoder, confidence: f64) {
        for line in text.split_inclusive('\n') {
            let core = line.trim_start_matches(|c: char| c.is_ascii());
            self.text.push_str(&line[..line.len() - core.len()]);
            decoder.skip(line.len() - core.len());
            let (words, start) = (core.trim_ascii_end(), self.end());
            if !words.is_empty() {
                let other = decoder.tokens(words.as_bytes()).flat_map(|it| it.chars()).collect();
                let (end, text) =
                    (decoder.offset() + words.len() as u64, start..start + words.len() as u64);
                self.push(Kind::Doubtful(other), decoder, end, text, confidence);
                self.note_utf8(words);
            }
            self.text.push_str(core);
            decoder.skip(core.len());
        }
    }

    /// Decodes the tokens that start before `limit`, a piece for each line unless those are joined.
    /// Returns their length.
    fn add_lines(
        &mut self,
        decoder: &mut Decoder,
        bytes: &[u8],
        limit: usize,
        confidence: f64,
    ) -> usize {
        let (first, spares_ascii) = (decoder.offset(), decoder.codec().is_ascii_compatible());
        let index = |decoder: &Decoder| (decoder.offset() - first) as usize;
        while index(decoder) < limit {
            if spares_ascii {
                let rest = &bytes[index(decoder)..limit];
                let plain = &rest[..encoding_rs::Encoding::ascii_valid_up_to(rest)];
                self.text.push_str(str::from_utf8(plain).unwrap_or_default());
                decoder.skip(plain.len());
            }
            let (start, text_start) = (*decoder, self.text.len());
            let rest = &bytes[index(decoder)..];
            let invalid = self.read_line(decoder, rest, limit - index(&start));
            let (read, text) = (&rest[..index(decoder) - index(&start)], &self.text[text_start..]);
            let pairs = text.bytes().rev().zip(read.iter().rev());
            let plain =
                pairs.take_while(|&(one, &other)| spares_ascii && one == other && one < 0x80);
            let plain = plain.count() as u64;
            if text.as_bytes() != read {
                let text = self.base + text_start as u64..self.end() - plain;
                self.push(Kind::Decoded, start, decoder.offset() - plain, text, confidence);
            }
            if invalid {
                let before = *decoder;
                let token = decoder.next(&bytes[index(decoder)..]);
                self.add_invalid(before, token, &bytes[index(decoder)..], confidence);
            }
        }
        index(decoder)
    }

    /// Reads one piece at most. Returns whether an invalid token has stopped it.
    fn read_line(&mut self, decoder: &mut Decoder, bytes: &[u8], limit: usize) -> bool {
        let (first, text) = (decoder.offset(), &mut self.text);
        let is_bulk = self.joins_lines && !self.stops_at_quotes && self.bulk.takes(decoder, limit);
        let ends_piece = |c: char| match c {
            '\n' => !self.joins_lines,
            '\'' | '"' => self.stops_at_quotes,
            _ => false,
        };
        let index = |decoder: &Decoder| (decoder.offset() - first) as usize;
        while index(decoder) < limit {
            if is_bulk {
                self.bulk.read(decoder, &bytes[index(decoder)..limit], text);
            }
            if !self.has_doubled_trails && !is_bulk {
                decoder.read_while(&bytes[index(decoder)..limit], |c| {
                    !ends_piece(c) && {
                        text.push(c);
                        true
                    }
                });
            }
            if index(decoder) == limit {
                break;
            }
            let mut after = *decoder;
            let token = after.next(&bytes[index(decoder)..]);
            if token.is_invalid() {
                return true;
            }
            *decoder = after;
            token.push_lossy(text);
            let is_doubled = || token.length > 1 && bytes[index(&after) - 1..].starts_with(br"\\");
            if self.has_doubled_trails && is_doubled() {
                decoder.skip(1);
                break;
            }
            if matches!(token.kind, TokenKind::Char(c) if ends_piece(c)) {
                break;
            }
        }
        false
    }

    /// `following` are the bytes after the token.
    fn add_invalid(&mut self, before: Decoder, token: Token, following: &[u8], confidence: f64) {
        let TokenKind::Invalid(reason) = token.kind else { return };
        let ends_a_word =
            following.first().is_none_or(|it| it.is_ascii() && !it.is_ascii_alphanumeric());
        let is_cut = matches!(reason, Reason::Truncated | Reason::WrongTrail) && ends_a_word;
        let start = self.end();
        self.text.push(char::REPLACEMENT_CHARACTER);
        let text = start..self.end();
        match self.pieces.waiting.back_mut().filter(|last| last.end == token.offset) {
            Some(last @ Piece { kind: Kind::Invalid(_), .. }) => {
                (last.end, last.text.end) = (token.end(), text.end);
            }
            _ => {
                let kind = if is_cut { Kind::CutShort } else { Kind::Invalid(reason) };
                self.push(kind, before, token.end(), text, confidence);
            }
        }
    }

    fn push(&mut self, kind: Kind, decoder: Decoder, end: u64, text: Range<u64>, confidence: f64) {
        self.pieces.waiting.push_back(Piece { kind, decoder, end, text, confidence, borrowed: 0 });
    }
}
