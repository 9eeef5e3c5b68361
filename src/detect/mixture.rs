//! Runs the segmenter over what a survey read, to tell which encodings the input has, and where.

use std::io;
use std::ops::ControlFlow;

use memchr::memrchr2;

use super::answer::{LegacyGuess, Part};
use super::blocks::{Input, line_breaks};
use super::hints::Hints;
use super::layout::is_binary_block;
use super::segmenter::{Segment, Segmenter};
use super::survey::{Effort, Survey};
use crate::encoding::{Codec, Encoding};
use crate::scan::count;

const MOST_PARTS: usize = 10_000;

/// How much of the text is in one encoding.
pub struct Share {
    pub encoding: Encoding,
    pub characters: f64,
    /// The confidence of its surest word.
    pub confidence: f64,
}

#[derive(Default)]
pub struct Mixture {
    /// The largest first.
    pub shares: Vec<Share>,
    pub parts: Vec<Part>,
    /// The offset up to which every byte was read.
    pub read: u64,
    breaks: u64,
    /// The end of the last word.
    last_end: u64,
}

impl Mixture {
    pub fn of(
        input: &dyn Input,
        survey: &Survey,
        hints: &Hints,
        legacy: Option<LegacyGuess>,
    ) -> io::Result<Self> {
        let (mut mixture, mut segmenter) = (Self::default(), Segmenter::new(hints.clone(), legacy));
        mixture.read_on(input, survey.read, &mut segmenter)?;
        if survey.probes.is_empty() {
            return Ok(mixture.closed());
        }
        let mut prober = segmenter.clone();
        for probe in &survey.probes {
            let bytes = input.read(probe.start, (probe.end - probe.start) as usize)?;
            if !is_binary_block(&bytes) {
                prober.segments(&bytes).iter().for_each(|segment| mixture.weigh(segment, &bytes));
            }
        }
        // The ranges of a mixed input must be exact.
        if mixture.shares.len() > 1 && survey.effort != Effort::Glance {
            mixture.read_on(input, input.size(), &mut segmenter)?;
        }
        Ok(mixture.closed())
    }

    fn read_on(
        &mut self,
        input: &dyn Input,
        end: u64,
        segmenter: &mut Segmenter,
    ) -> io::Result<()> {
        self.read = input.for_each_block(self.read..end, &mut |offset, block| {
            let segments =
                if is_binary_block(block) { Vec::new() } else { segmenter.segments(block) };
            let mut counted = 0;
            for segment in segments {
                self.weigh(&segment, block);
                if self.parts.last().is_none_or(|last| last.encoding != segment.encoding) {
                    let start = self.start_of_part(&segment, offset, block);
                    self.breaks += line_breaks(&block[counted..start]);
                    counted = start;
                    self.start_part(offset + start as u64, segment.encoding);
                }
                self.last_end = offset + segment.range.end as u64;
            }
            self.breaks += line_breaks(&block[counted..]);
            let is_full = self.parts.len() > MOST_PARTS;
            if is_full { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        Ok(())
    }

    /// A part starts with its line, unless another encoding has words on that line.
    fn start_of_part(&self, segment: &Segment, offset: u64, block: &[u8]) -> usize {
        let from = self.last_end.saturating_sub(offset) as usize;
        match memrchr2(b'\n', b'\r', &block[from..segment.range.start]) {
            Some(end) => from + end + 1,
            None if self.last_end <= offset => 0,
            None => segment.range.start,
        }
    }

    fn start_part(&mut self, offset: u64, encoding: Encoding) {
        // Plain ASCII before lines of UTF-16 is a part of its own.
        if self.parts.is_empty() && offset > 0 && !encoding.codec().is_ascii_compatible() {
            self.add(Encoding::UTF_8, 1.0, 1.0);
            self.start_part(0, Encoding::UTF_8);
        }
        let (start, line) = self.parts.last_mut().map_or((0, 1), |last| {
            last.range.end = offset;
            (offset, self.breaks + 1)
        });
        self.parts.push(Part { range: start..start, line, encoding });
    }

    fn weigh(&mut self, segment: &Segment, block: &[u8]) {
        let bytes = &block[segment.range.clone()];
        let high = count(bytes, |byte| byte >= 0x80) as f64;
        let characters = match segment.encoding.codec() {
            Codec::Utf8 => count(bytes, |byte| byte >= 0xC0) as f64,
            Codec::Single(_) => high,
            Codec::Utf16(_) => bytes.len() as f64 / 2.0,
            _ => high / 2.0,
        };
        self.add(segment.encoding, characters.max(1.0), segment.confidence);
    }

    fn add(&mut self, encoding: Encoding, characters: f64, confidence: f64) {
        // The segmenter turns to a superset when a character needs it.
        let is_same = |share: &&mut Share| {
            share.encoding == encoding
                || encoding != Encoding::UTF_8 && share.encoding.wider().any(|it| it == encoding)
        };
        match self.shares.iter_mut().find(is_same) {
            Some(share) => {
                share.encoding = encoding;
                share.characters += characters;
                share.confidence = share.confidence.max(confidence);
            }
            None => self.shares.push(Share { encoding, characters, confidence }),
        }
    }

    fn closed(mut self) -> Self {
        if let Some(last) = self.parts.last_mut() {
            last.range.end = self.read;
        }
        self.parts.truncate(MOST_PARTS);
        self.shares.sort_by(|one, other| other.characters.total_cmp(&one.characters));
        self
    }
}
