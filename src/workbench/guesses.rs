//! The encodings that a person should try at one place, best first.

use std::io;
use std::ops::Range;

use crate::detect::{Basis, Detection, Effort};
use crate::diagnosis::recognise;
use crate::encoding::{Encoding, builtin};
use crate::scan::Atlas;
use crate::source::Source;

/// How far the bytes that are weighed reach to either side of the place.
const REACH: u64 = 256;
/// This many of the detector's best come first, however unlikely.
const SERIOUS: usize = 3;
/// They come before the detector's long shots.
const USUAL: [&str; 7] =
    ["UTF-8", "windows-1252", "GBK", "Shift_JIS", "Big5", "EUC-KR", "UTF-16LE"];

pub struct Guesses {
    /// Never empty.
    pub ranked: Vec<Encoding>,
    /// The bytes that were weighed, if that was not the whole input.
    pub weighed: Option<Range<u64>>,
    detection: Detection,
}

impl Guesses {
    /// The whole input speaks for each of its places, unless it is binary or mixed.
    pub fn at(atlas: &Atlas, offset: u64, whole: &Detection) -> io::Result<Self> {
        let range = match whole.basis {
            Basis::Binary => text_around(&atlas.source, offset)?,
            _ if whole.mixed => atlas.line_at(offset, REACH)?,
            _ => 0..0,
        };
        let own = (!range.is_empty()).then(|| Self::of_range(&atlas.source, range)).transpose()?;
        let is_telling = |own: &Self| own.detection.basis != Basis::Ascii || !whole.mixed;
        Ok(own.filter(is_telling).unwrap_or_else(|| Self::new(whole.clone(), None)))
    }

    pub fn of_line(atlas: &Atlas, offset: u64) -> io::Result<Self> {
        Self::of_range(&atlas.source, atlas.line_at(offset, REACH)?)
    }

    fn of_range(source: &Source, range: Range<u64>) -> io::Result<Self> {
        let bytes = source.read(range.start, (range.end - range.start) as usize)?;
        Ok(Self::new(recognise(&&bytes[..], None, Effort::Glance)?, Some(range)))
    }

    fn new(detection: Detection, weighed: Option<Range<u64>>) -> Self {
        let candidates = detection.candidates.iter();
        let serious = candidates.clone().enumerate();
        let serious = serious.take_while(|(rank, it)| *rank < SERIOUS || it.confidence >= 0.01);
        let all = (serious.map(|(_, it)| it.encoding).chain(USUAL.map(builtin)))
            .chain(candidates.map(|it| it.encoding));
        let mut ranked = vec![detection.encoding_to_read()];
        for encoding in all {
            if !ranked.contains(&encoding) {
                ranked.push(encoding);
            }
        }
        Self { ranked, weighed, detection }
    }

    pub fn confidence_in(&self, encoding: Encoding) -> Option<f64> {
        let mut candidates = self.detection.candidates.iter();
        let own =
            candidates.find(|it| it.encoding == encoding || it.equivalent.contains(&encoding));
        own.map(|it| it.confidence)
    }

    /// The best guess, if the bytes are text and it is another.
    pub fn other_than(&self, encoding: Encoding) -> Option<Encoding> {
        self.detection.encoding.filter(|&best| best != encoding)
    }
}

/// The run of bytes around `offset` that could be one string of binary data.
fn text_around(source: &Source, offset: u64) -> io::Result<Range<u64>> {
    let base = offset.saturating_sub(REACH);
    let bytes = source.read(base, 2 * REACH as usize)?;
    let at = ((offset - base) as usize).min(bytes.len());
    let is_text = |byte: &&u8| matches!(**byte, b'\t' | b'\n' | b'\r' | 0x1B | 0x20..=0xFE);
    let before = bytes[..at].iter().rev().take_while(is_text).count();
    let narrow = at - before..at + bytes[at..].iter().take_while(is_text).count();
    // UTF-16 has controls within its characters, and ends in a pair of NULs.
    let even = at.saturating_sub((offset % 2) as usize);
    let is_unit = |unit: &&[u8]| *unit != [0, 0] && *unit != [0xFF, 0xFF];
    let before = bytes[..even].rchunks_exact(2).take_while(is_unit).count();
    let wide =
        even - 2 * before..even + 2 * bytes[even..].chunks_exact(2).take_while(is_unit).count();
    let run = if narrow.len() >= 4 { narrow } else { wide };
    Ok(base + run.start as u64..base + run.end as u64)
}
