//! Which encoding? The only place that decides it: for a whole input, a line or a field.
//!
//! The start of the input tells its layout: binary, UTF-16, UTF-32, EBCDIC, or built on ASCII. For
//! the last, a survey collects the words that are not plain ASCII, wherever they are. Every encoding
//! then reads an excerpt of them, and the language model says whose text is likeliest. If any bytes
//! are not UTF-8, the segmenter goes through the words to see whether some are in another encoding.

mod answer;
mod blocks;
pub mod browser;
mod contest;
pub mod declaration;
mod entrant;
mod excerpt;
mod hints;
mod html;
mod layout;
mod mixture;
mod notes;
mod packed;
pub mod priors;
mod ranking;
mod reasons;
mod report;
mod segmenter;
mod snippets;
mod survey;
#[cfg(test)]
mod tests;
mod unlisted;
mod verdict;
mod wide_lines;
mod words;

use std::io;

#[cfg(feature = "internals")]
pub use answer::bits_behind;
pub use answer::{Basis, Candidate, Detection, Doubt, Note, Part};
pub use blocks::{BLOCK, Input, block_end};
pub use declaration::Declaration;
pub use hints::{Company, Hints};
pub use layout::{has_binary_run, is_binary_start, is_riddled, layout_of};
pub use report::{CandidateRow, Report};
pub use segmenter::{Segment, Segmenter};
pub use snippets::{LATIN_1, Snippets};
pub use survey::Effort;

use crate::encoding::Encoding;
use answer::SHOWN;
use contest::Contest;
use survey::Survey;

/// The start of an input, which tells its layout, its declarations and its format.
pub const HEAD: usize = 64 << 10;
const HEAD_OF_A_GLANCE: usize = 4 << 10;

pub fn detect_bytes(bytes: &[u8], hints: &Hints) -> Detection {
    detect_with(&bytes, hints, Effort::Thorough).expect("reading a slice cannot fail")
}

/// The encoding of each of some short texts that belong together, such as the names in a folder,
/// and the chance that it is right. They are evidence for each other.
pub fn read_each(texts: &[&[u8]], hints: &Hints) -> Vec<(Encoding, f64)> {
    let mut lines = texts.join(&b'\n');
    lines.push(b'\n');
    let mut segmenter = detect_bytes(&lines, hints).segmenter(hints);
    let (segments, mut start) = (segmenter.segments(&lines), 0);
    let read = |text: &&[u8]| {
        let range = start..start + text.len();
        start = range.end + 1;
        let own = segments[segments.partition_point(|it| it.range.end <= range.start)..].iter();
        let mut own = own.take_while(|it| it.range.start < range.end && !text.is_ascii());
        let legacy = own.find(|it| it.encoding != Encoding::UTF_8);
        let as_utf8 = (Encoding::UTF_8, if str::from_utf8(text).is_ok() { 1.0 } else { 0.0 });
        legacy.map_or(as_utf8, |it| (it.encoding, it.confidence))
    };
    texts.iter().map(read).collect()
}

pub fn detect_with(input: &dyn Input, hints: &Hints, effort: Effort) -> io::Result<Detection> {
    let head = input.read(0, if effort == Effort::Glance { HEAD_OF_A_GLANCE } else { HEAD })?;
    if head.is_empty() {
        return Ok(Detection { basis: Basis::Empty, ..verdict::ascii() });
    }
    let mut declaration = Declaration::find(&head);
    let given = hints.declared;
    let declared = given.or(declaration.as_ref().map(|it| it.encoding));
    let hints = &Hints { declared, ..hints.clone() };
    let mut detection = match layout::other_than_ascii(&head, Contest::new(hints)) {
        Some(detection) => {
            // A declaration in these encodings can only be read once they are known.
            let start = detection.encoding.map(|it| it.decode(&head[..head.len().min(SHOWN)]));
            declaration = start.and_then(|text| Declaration::find(text.as_bytes()));
            Detection { sampled: input.size() > head.len() as u64, ..detection }
        }
        None => verdict::of_survey(Survey::of(input, &head, effort)?, input, &head, hints)?,
    };
    if detection.sample.is_empty() {
        detection.sample = head[..head.len().min(SHOWN)].to_vec();
    }
    let equivalent = detection.candidates.first().map_or(&[][..], |best| &best.equivalent);
    if let Some(given) = given.filter(|it| equivalent.contains(it)) {
        notes::adopt(&mut detection, given);
    }
    notes::annotate(&mut detection, &head, declaration.as_ref());
    unlisted::weigh(&mut detection, hints);
    Ok(detection)
}

impl Detection {
    /// Also ranks the readings that a BOM or the structure had ruled out.
    pub(crate) fn with_long_shots(mut self, hints: &Hints) -> Self {
        if matches!(self.basis, Basis::Ascii | Basis::Empty) {
            return self;
        }
        let standings = Contest::new(hints).among_all(&self.sample);
        for other in standings.into_iter().filter_map(contest::Standing::candidate) {
            let names = |it: &Candidate| {
                it.encoding == other.encoding || it.equivalent.contains(&other.encoding)
            };
            if !self.candidates.iter().any(names) {
                self.candidates.push(Candidate { confidence: 0.0, behind: None, ..other });
            }
        }
        self
    }

    /// What gives each word of the input the encoding that this answer stands for.
    pub(crate) fn segmenter(&self, hints: &Hints) -> Segmenter {
        let encoding = self.encoding_to_read();
        if let Some(rival) = self.rival {
            return Segmenter::fixed(rival.encoding, rival.confidence, true);
        }
        let may_mix = self.mixed || self.sampled && encoding.codec().is_ascii_compatible();
        if !may_mix {
            return Segmenter::fixed(encoding, self.confidence, self.is_valid_utf8);
        }
        Segmenter::new(hints.clone(), self.legacy.clone())
    }
}
