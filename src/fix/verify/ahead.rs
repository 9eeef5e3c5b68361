//! Lexes a part of the input that the repair has not reached yet.

use crate::confidence::SURE_ENOUGH;
use crate::diagnosis::decode::{Batch, Decoding, Reading};
use crate::encoding::Encoding;
use crate::fix::finder::FindError;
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
        dump_head: Option<&[u8]>,
        mut visit: impl FnMut(&str, &Scanned) -> bool,
    ) -> Result<(), FindError> {
        let input =
            Buffered { source: self.source.tail(offset.min(self.source.size())), rest: None };
        let decoding = Decoding {
            reading: Reading::known(self.encoding, &input.source.read(0, 4)?),
            dump_head: dump_head.map(Vec::from),
            refuses_binary: false,
            min_confidence: SURE_ENOUGH,
            joins_lines: true,
            keeps_bytes: false,
        };
        let mut text = String::new();
        for batch in decoding.batches(input) {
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
