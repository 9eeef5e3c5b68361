//! Reads and decodes an input in batches. After the first, a thread keeps one batch ahead of the repair.

use std::sync::mpsc::{Receiver, sync_channel};

use memchr::memrchr2;

use super::decoded::Decoded;
use crate::detect::{BLOCK, Segmenter, block_end, has_binary_run};
use crate::diagnosis::intake::Intake;
use crate::diagnosis::opaque::Opaque;
use crate::diagnosis::recognise::mask;
use crate::encoding::{Decoder, Encoding};
use crate::format::More;
use crate::format::sql::BinaryValues;
use crate::source::Buffered;

/// So much new text is repaired at a time, unless it has this many pieces.
const BATCH: usize = 16 * BLOCK;
const PIECES_IN_A_BATCH: usize = 8 << 10;

#[derive(Debug, thiserror::Error)]
pub enum ReadError {
    #[error(transparent)]
    Opaque(Opaque),
    #[error(transparent)]
    Io(#[from] std::io::Error),
}

#[derive(Clone)]
pub enum Reading {
    /// The input is built on ASCII, and each word may have its own encoding.
    ByWord(Segmenter),
    /// All of it is in one encoding, with this confidence.
    Whole(Decoder, f64),
}

impl Reading {
    /// For an input that starts with `head`, and is known to be in one encoding.
    pub fn known(encoding: Encoding, head: &[u8]) -> Self {
        match encoding {
            Encoding::UTF_8 => Self::ByWord(Segmenter::fixed(encoding, 1.0, false)),
            _ => Self::Whole(Decoder::new(encoding, head), 1.0),
        }
    }
}

/// How an input's bytes become text.
#[derive(Clone)]
pub struct Decoding {
    pub reading: Reading,
    /// The start of the input, if it is an SQL dump, whose binary values no decoder may see.
    pub dump_head: Option<Vec<u8>>,
    pub refuses_binary: bool,
    /// Valid UTF-8 is read as something else only with this confidence.
    pub min_confidence: f64,
    /// Whether a piece goes on past a line end.
    pub joins_lines: bool,
    /// Whether the batches have their bytes too.
    pub keeps_bytes: bool,
}

impl Decoding {
    /// The same text, for a reader that makes no edits.
    pub fn text_only(&self) -> Self {
        Self { joins_lines: true, keeps_bytes: false, ..self.clone() }
    }

    pub fn batches(self, input: Buffered) -> Batches {
        let binary_values = self.dump_head.as_deref().map(BinaryValues::new);
        let (joins_lines, stops_at_quotes) = (self.joins_lines, binary_values.is_some());
        Batches::Unread(Box::new(BatchReader {
            intake: Intake::new(input),
            decoding: self,
            binary_values,
            undecoded: Vec::new(),
            offset: 0,
            masked: 0,
            decoded: Decoded { joins_lines, stops_at_quotes, ..Decoded::default() },
        }))
    }
}

pub struct Batch {
    /// The bytes that have been read. The last few may be decoded only in the next batch.
    pub bytes: Vec<u8>,
    pub decoded: Decoded,
    pub more: More,
}

pub enum Batches {
    Unread(Box<BatchReader>),
    Ahead(Receiver<Result<Batch, ReadError>>),
    Ended,
}

impl Iterator for Batches {
    type Item = Result<Batch, ReadError>;

    fn next(&mut self) -> Option<Self::Item> {
        let mut reader = match std::mem::replace(self, Self::Ended) {
            Self::Unread(reader) => reader,
            Self::Ahead(batches) => {
                let batch = batches.recv().expect("the reader sends its last batch or an error");
                *self = if is_last(&batch) { Self::Ended } else { Self::Ahead(batches) };
                return Some(batch);
            }
            Self::Ended => return None,
        };
        let first = reader.next_batch();
        if !is_last(&first) {
            keep_freed_memory();
            let (sender, batches) = sync_channel(1);
            std::thread::spawn(move || {
                loop {
                    let batch = reader.next_batch();
                    if is_last(&batch) | sender.send(batch).is_err() {
                        return;
                    }
                }
            });
            *self = Self::Ahead(batches);
        }
        Some(first)
    }
}

/// glibc hands freed memory back once that is twice the largest buffer it has seen freed. Each batch
/// would then fault all its pages in again, which takes a quarter of the time.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(4 * BATCH)));
}

fn is_last(batch: &Result<Batch, ReadError>) -> bool {
    !batch.as_ref().is_ok_and(|batch| batch.more != More::None)
}

pub struct BatchReader {
    intake: Intake,
    decoding: Decoding,
    binary_values: Option<BinaryValues>,
    /// The bytes that wait to be decoded, their offset, and how many of them are known to hold no
    /// binary value.
    undecoded: Vec<u8>,
    offset: u64,
    masked: usize,
    decoded: Decoded,
}

impl BatchReader {
    fn next_batch(&mut self) -> Result<Batch, ReadError> {
        let mut bytes = Vec::new();
        if self.offset > 0 {
            bytes.reserve(if self.decoding.keeps_bytes { BATCH + BLOCK } else { 0 });
            self.decoded.text.reserve(BATCH + 2 * BLOCK);
        }
        loop {
            let start = self.undecoded.len();
            let more = self.intake.read(BLOCK, &mut self.undecoded)?;
            if self.decoding.keeps_bytes {
                bytes.extend(&self.undecoded[start..]);
            }
            self.masked += match &mut self.binary_values {
                Some(values) => {
                    let length = mask(values, &mut self.undecoded[self.masked..], more);
                    self.decoded.has_doubled_trails = values.doubles_trail_bytes();
                    length
                }
                None => self.undecoded.len() - self.masked,
            };
            while let length @ 1.. = self.decode_block(more)? {
                self.undecoded.drain(..length);
                (self.offset, self.masked) = (self.offset + length as u64, self.masked - length);
            }
            let Decoded { text, pieces, .. } = &self.decoded;
            let is_full = text.len() >= BATCH || pieces.waiting.len() >= PIECES_IN_A_BATCH;
            if more != More::Follows || is_full {
                return Ok(Batch { bytes, decoded: self.decoded.take(), more });
            }
        }
    }

    /// Decodes one block, cut as the detector cuts them, and returns its length.
    fn decode_block(&mut self, more: More) -> Result<usize, ReadError> {
        let ready = &self.undecoded[..self.masked];
        let segmenter = match &mut self.decoding.reading {
            Reading::ByWord(segmenter) => segmenter,
            Reading::Whole(decoder, confidence) => {
                return Ok(self.decoded.add_whole(decoder, ready, more, *confidence));
            }
        };
        let block = &ready[..match more {
            _ if ready.len() >= BLOCK => block_end(&ready[..BLOCK]),
            More::Follows => 0,
            More::Later => memrchr2(b'\n', b'\r', ready).map_or(0, |end| end + 1),
            More::None => ready.len(),
        }];
        if self.decoding.refuses_binary && has_binary_run(block) {
            return Err(ReadError::Opaque(Opaque::binary_part(self.offset)));
        }
        if !block.is_empty() {
            self.decoded.add_block(block, self.offset, segmenter, self.decoding.min_confidence);
        }
        Ok(block.len())
    }
}
