//! Lexes a part of the input that the repair has not reached yet.

use crate::detect::Segmenter;
use crate::encoding::{Decoder, Encoding};
use crate::fix::batches::{Batch, BatchReader, Batches};
use crate::fix::finder::FindError;
use crate::fix::options::Options;
use crate::fix::plan::Reading;
use crate::format::sql::BinaryValues;
use crate::format::{Scanned, Scanner};
use crate::source::{Buffered, Source};

pub struct Ahead {
    /// Of a live stream, only what had come when the repair began.
    pub source: Source,
    pub encoding: Encoding,
}

impl Ahead {
    /// Shows the text from `offset` on to `visit`, batch by batch, for as long as that returns true.
    pub fn scan(
        &self,
        offset: u64,
        mut scanner: Scanner,
        binary_values: Option<BinaryValues>,
        mut visit: impl FnMut(&str, &Scanned) -> bool,
    ) -> Result<(), FindError> {
        let input =
            Buffered { source: self.source.tail(offset.min(self.source.size())), rest: None };
        let reading = match self.encoding {
            Encoding::UTF_8 => Reading::ByWord(Segmenter::fixed(self.encoding, 1.0, false)),
            other => Reading::Whole(Decoder::new(other, &input.source.read(0, 4)?), 1.0),
        };
        let options = Options {
            joins_lines: true,
            encoding: Some(self.encoding),
            is_forced: true,
            ..Options::default()
        };
        let reader = BatchReader::new(input, reading, binary_values, &options);
        let mut text = String::new();
        for batch in Batches::Unread(Box::new(reader)) {
            let Batch { decoded, more, .. } = batch?;
            text.push_str(&decoded.text);
            let scanned = scanner.scan(&text, more);
            if !visit(&text, &scanned) {
                break;
            }
            text.drain(..scanned.length);
        }
        Ok(())
    }
}
