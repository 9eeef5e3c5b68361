//! Ranks encodings for some bytes, with evidence.
//!
//! The start of the input settles its layout: binary, UTF-16, UTF-32, EBCDIC, or built on ASCII. For
//! the last, a survey finds the lines that are not plain ASCII, wherever they are. Every encoding
//! then reads an excerpt of them, and the language model says whose text is likeliest.

pub mod browser;
mod contest;
mod declaration;
mod evidence;
mod excerpt;
mod html;
mod layout;
mod notes;
pub mod priors;
mod survey;
#[cfg(test)]
mod tests;
mod verdict;
mod wordless;

use std::io::{self, Read};
use std::ops::Range;

pub use notes::Note;

use crate::encoding::Encoding;
use crate::language::Language;
use crate::source::{Source, Stream};
use contest::Contest;
use declaration::Declaration;
use survey::Survey;

/// How much of the input's start is searched for its layout, for declarations and for UTF-7.
const HEAD: usize = 64 << 10;
const HEAD_OF_A_GLANCE: usize = 4 << 10;
/// Enough of the start to show, when nothing was weighed.
const START: usize = 1024;

/// What the answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// There are no bytes.
    Empty,
    /// Only ASCII was seen, which most encodings read alike.
    Ascii,
    /// A byte order mark.
    Bom,
    /// A declaration in the text that the bytes bear out.
    Declaration,
    /// The bytes' structure and the plausibility of the text.
    Content,
    /// The bytes are not text.
    Binary,
}

/// One way to read the bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The encoding.
    pub encoding: Encoding,
    /// The chance that its text is the right one, from 0 to 1.
    pub confidence: f64,
    /// Other encodings that give the same text.
    pub equivalent: Vec<Encoding>,
    /// Bits by which it lost, when it was given up, if it was weighed against the best reading.
    behind: Option<f32>,
}

/// A run of lines in one encoding, within a mixed input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its bytes. Parts tile the input; lines of plain ASCII go with the part before them.
    pub range: Range<u64>,
    /// The number of its first line.
    pub line: u64,
    /// Its encoding.
    pub encoding: Encoding,
}

/// The detector's answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detection {
    /// The best reading; `None` for binary data. For a mixed input, that of most of its text.
    pub encoding: Option<Encoding>,
    /// The chance that it is right, from 0 to 1.
    pub confidence: f64,
    /// What the answer rests on.
    pub basis: Basis,
    /// Readings that differ from each other, best first, long shots included.
    pub candidates: Vec<Candidate>,
    /// Whether parts of the input are in different encodings.
    pub mixed: bool,
    /// The first 10,000 parts of a mixed input, as far as it was read without a gap.
    pub(crate) parts: Vec<Part>,
    /// What a reader should know besides.
    pub(crate) notes: Vec<Note>,
    /// Whether some of the input was not read.
    pub(crate) sampled: bool,
    /// The bytes that were weighed.
    sample: Vec<u8>,
}

/// How much of a large input to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A bounded look, whose time does not depend on the size.
    Glance,
    /// As far as it takes to find the evidence.
    Thorough,
}

#[derive(Clone, Copy, Debug)]
pub struct Options {
    pub effort: Effort,
    pub language: Option<Language>,
    /// Whether to rank the other readings even when a BOM or the structure has decided.
    pub long_shots: bool,
}

/// Ranks the encodings that `bytes` may be in.
///
/// ```
/// let detection = mojiscope::detect(b"\xCF\xF0\xE8\xE2\xE5\xF2, \xEC\xE8\xF0!");
/// assert_eq!(detection.encoding.unwrap().name(), "windows-1251");
/// ```
pub fn detect(bytes: &[u8]) -> Detection {
    let options = Options { effort: Effort::Thorough, language: None, long_shots: false };
    let head = &bytes[..bytes.len().min(HEAD)];
    let survey = || Survey::of_stream(&mut &*bytes);
    judge(head, head.len() < bytes.len(), survey, options).expect("reading a slice cannot fail")
}

/// A glance also ranks the long shots, for a person to step through.
pub fn detect_source(source: &Source, effort: Effort) -> io::Result<Detection> {
    detect_with(
        source,
        None,
        Options { effort, language: None, long_shots: effort == Effort::Glance },
    )
}

/// `rest` is what a stream holds after the bytes of `source`.
pub fn detect_with(
    source: &Source,
    rest: Option<Stream>,
    options: Options,
) -> io::Result<Detection> {
    let is_glance = options.effort == Effort::Glance;
    let head = source.read(0, if is_glance { HEAD_OF_A_GLANCE } else { HEAD })?;
    let more = rest.is_some() || source.size() > head.len() as u64;
    let survey = || match rest {
        _ if more && is_glance && !head.is_empty() => Survey::of_glance(&head, source),
        Some(rest) => Survey::of_stream(&mut source.reader(0).chain(rest)),
        None if more => Survey::of_source(source),
        None => Survey::of_stream(&mut &head[..]),
    };
    judge(&head, more, survey, options)
}

/// `more` tells whether the input goes on after `head`.
fn judge(
    head: &[u8],
    more: bool,
    survey: impl FnOnce() -> io::Result<Survey>,
    options: Options,
) -> io::Result<Detection> {
    if head.is_empty() {
        return Ok(Detection { basis: Basis::Empty, ..verdict::ascii() });
    }
    let mut declaration = Declaration::find(head);
    let declared = declaration.as_ref().map(|it| it.encoding);
    let contest =
        Contest { hint: options.language, declared, is_valid_utf8: false, lacks_utf8: false };
    let mut detection = match layout::other_than_ascii(head, contest) {
        Some(detection) => {
            // A declaration in these encodings can only be read once they are known.
            let start = detection.encoding.map(|it| it.decode(&head[..head.len().min(START)]));
            declaration = start.and_then(|text| Declaration::find(text.as_bytes()));
            Detection { sampled: more, ..detection }
        }
        None => verdict::of_survey(survey()?, head, contest),
    };
    if detection.sample.is_empty() {
        detection.sample = head[..head.len().min(START)].to_vec();
    }
    notes::annotate(&mut detection, head, declaration.as_ref());
    if options.long_shots {
        detection.add_long_shots(contest);
    }
    Ok(detection)
}

impl Detection {
    /// An answer that needed no weighing.
    fn settled(encoding: Option<Encoding>, basis: Basis, confidence: f64) -> Self {
        let candidate =
            |encoding| Candidate { encoding, confidence, equivalent: Vec::new(), behind: None };
        Self {
            encoding,
            confidence,
            basis,
            candidates: encoding.map(candidate).into_iter().collect(),
            mixed: false,
            parts: Vec::new(),
            notes: Vec::new(),
            sampled: false,
            sample: Vec::new(),
        }
    }

    /// The encoding to read the input in. Binary data and plain ASCII are read as UTF-8, which is
    /// the least surprise if more follows.
    pub(crate) fn encoding_to_read(&self) -> Encoding {
        let is_plain = matches!(self.basis, Basis::Ascii | Basis::Empty);
        self.encoding.filter(|_| !is_plain).unwrap_or(Encoding::UTF_8)
    }

    /// Whether an encoding gives the best reading's text for the bytes that were weighed.
    pub(crate) fn reads_alike(&self, encoding: Encoding) -> bool {
        self.encoding.is_some_and(|best| best.decode(&self.sample) == encoding.decode(&self.sample))
    }

    fn add_long_shots(&mut self, contest: Contest) {
        if self.basis == Basis::Ascii {
            return;
        }
        for other in
            contest.among_all(&self.sample).into_iter().filter_map(contest::Standing::candidate)
        {
            let names = |it: &Candidate| {
                it.encoding == other.encoding || it.equivalent.contains(&other.encoding)
            };
            if !self.candidates.iter().any(names) {
                self.candidates.push(Candidate { confidence: 0.0, behind: None, ..other });
            }
        }
    }
}
