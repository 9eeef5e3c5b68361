//! The encodings that a person should try at one place, best first.

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::detect::{Basis, Detection, Effort, detect_source};
use crate::encoding::{Encoding, builtin};
use crate::fix::{FindError, Finder, Options};
use crate::scan::Atlas;
use crate::source::{Buffered, Source};

/// How far the bytes that are weighed reach to either side of the place.
const REACH: u64 = 256;
const LARGEST_AT_A_GLANCE: u64 = 1 << 20;
/// This many of the detector's best come first, however unlikely.
const SERIOUS: usize = 3;
/// They come before the detector's long shots.
const USUAL: [&str; 7] =
    ["UTF-8", "windows-1252", "GBK", "Shift_JIS", "Big5", "EUC-KR", "UTF-16LE"];

/// What an input is to be shown as. Where `fix` sees text behind its NULs and controls, as in a dump
/// or in mojibake of UTF-16, this does too.
pub fn detect_as_fix(source: &Source, path: &Path, effort: Effort) -> io::Result<Detection> {
    let mut detection = detect_source(source, effort)?;
    let is_narrow = detection.encoding.is_some_and(|it| it.codec().unit_length() == 1);
    // A dump is read until its text turns up, which is too long for a glance at a large one.
    if is_narrow || effort == Effort::Glance && source.size() > LARGEST_AT_A_GLANCE {
        return Ok(detection);
    }
    let options = Options { name: Some(path.to_owned()), effort, ..Options::default() };
    let finder = match Finder::new(Buffered { source: source.clone(), rest: None }, &options) {
        Ok(finder) => finder,
        Err(FindError::Read(error)) => return Err(error),
        Err(_) => return Ok(detection),
    };
    match finder.detection() {
        Some(own) if own.encoding == detection.encoding => {}
        Some(own) => detection = own.clone(),
        None => {
            (detection.encoding, detection.basis) = (Some(Encoding::UTF_8), Basis::Content);
            detection.is_valid_utf8 = true;
        }
    }
    Ok(detection)
}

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
        Ok(Self::new(detect_source(&Source::from_bytes(bytes), Effort::Glance)?, Some(range)))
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
