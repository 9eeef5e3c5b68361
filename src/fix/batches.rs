//! Reads and decodes an input in batches. After the first, a thread keeps one batch ahead of the repair.

use std::sync::mpsc::{Receiver, sync_channel};

use memchr::memrchr2;

use super::decoding::Decoded;
use super::finder::FindError;
use super::options::Options;
use super::plan::Reading;
use crate::detect::{BLOCK, block_end, has_binary_run};
use crate::diagnosis::{Intake, Opaque, mask};
use crate::format::More;
use crate::format::sql::BinaryValues;
use crate::source::Buffered;

/// So much new text is repaired at a time, unless it has this many pieces.
pub const BATCH: usize = 16 * BLOCK;
const PIECES_IN_A_BATCH: usize = 8 << 10;

pub struct Batch {
    /// The bytes that have been read. The last few may be decoded only in the next batch.
    pub bytes: Vec<u8>,
    pub decoded: Decoded,
    pub more: More,
}

pub enum Batches {
    Unread(Box<BatchReader>),
    Ahead(Receiver<Result<Batch, FindError>>),
    Ended,
}

impl Iterator for Batches {
    type Item = Result<Batch, FindError>;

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

fn is_last(batch: &Result<Batch, FindError>) -> bool {
    !batch.as_ref().is_ok_and(|batch| batch.more != More::None)
}

pub struct BatchReader {
    intake: Intake,
    reading: Reading,
    binary_values: Option<BinaryValues>,
    refuses_binary: bool,
    min_confidence: f64,
    /// The bytes that wait to be decoded, their offset, and how many of them are known to hold no
    /// binary value.
    undecoded: Vec<u8>,
    offset: u64,
    masked: usize,
    decoded: Decoded,
}

impl BatchReader {
    pub fn new(
        input: Buffered,
        reading: Reading,
        binary_values: Option<BinaryValues>,
        options: &Options,
    ) -> Self {
        let stops_at_quotes = binary_values.is_some();
        Self {
            intake: Intake::new(input),
            reading,
            binary_values,
            refuses_binary: !options.passes_opaque(),
            min_confidence: options.min_confidence,
            undecoded: Vec::new(),
            offset: 0,
            masked: 0,
            decoded: Decoded {
                joins_lines: options.joins_lines,
                stops_at_quotes,
                ..Decoded::default()
            },
        }
    }

    fn next_batch(&mut self) -> Result<Batch, FindError> {
        let mut bytes = Vec::new();
        if self.offset > 0 {
            bytes.reserve(BATCH + BLOCK);
            self.decoded.text.reserve(BATCH + 2 * BLOCK);
        }
        loop {
            let start = bytes.len();
            let more = self.intake.read(BLOCK, &mut bytes)?;
            self.undecoded.extend(&bytes[start..]);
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
    fn decode_block(&mut self, more: More) -> Result<usize, FindError> {
        let ready = &self.undecoded[..self.masked];
        let segmenter = match &mut self.reading {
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
        if self.refuses_binary && has_binary_run(block) {
            return Err(FindError::Opaque(Opaque::binary_part(self.offset)));
        }
        if !block.is_empty() {
            self.decoded.add_block(block, self.offset, segmenter, self.min_confidence);
        }
        Ok(block.len())
    }
}
