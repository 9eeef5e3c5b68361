//! The detector's answer.

use std::ops::Range;

use crate::confidence::SURE_ENOUGH;
use crate::encoding::Encoding;

/// Content alone never makes an answer certain.
pub const MOST_CONFIDENCE: f64 = 0.99;
/// Enough of the start of an input to show, when nothing was weighed.
pub const SHOWN: usize = 1024;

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
    pub(super) behind: Option<f32>,
}

impl Candidate {
    pub(super) fn unweighed(encoding: Encoding, confidence: f64) -> Self {
        Self { encoding, confidence, equivalent: Vec::new(), behind: None }
    }
}

/// The bits by which a candidate has lost, if it was weighed. The temperature is fitted on them.
#[cfg(feature = "internals")]
pub fn bits_behind(candidate: &Candidate) -> Option<f32> {
    candidate.behind
}

/// A run of lines or fields in one encoding, within a mixed input.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Part {
    /// Its bytes. Parts tile the input; plain ASCII goes with the part before it.
    pub range: Range<u64>,
    /// The number of its first line.
    pub line: u64,
    /// Its encoding.
    pub encoding: Encoding,
}

/// A remark on a detection.
///
/// ```
/// let detection = mojiscope::detect(b"<meta charset=utf-8>Ren\xE9 Faure, caf\xE9 \xE0 Orl\xE9ans");
/// assert_eq!(detection.notes[0].kind, "wrong-declaration");
/// ```
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[non_exhaustive]
pub struct Note {
    /// Its name for scripts, such as `wrong-declaration`.
    pub kind: &'static str,
    /// A plain sentence.
    pub message: String,
}

impl Note {
    pub(super) fn bad_bytes(encoding: Encoding) -> Self {
        let message = format!(
            "some bytes are not valid {encoding}; `mojiscope check -e {encoding}` finds them"
        );
        Self { kind: "bad-bytes", message }
    }
}

/// The best reading of the words that are not UTF-8, taken together.
#[derive(Clone, Debug)]
pub struct LegacyGuess {
    pub encoding: Encoding,
    pub confidence: f64,
    /// Some of those words.
    pub sample: Vec<u8>,
    /// Whether they are too many to be damaged UTF-8.
    pub is_established: bool,
}

/// A reading of valid UTF-8 that the language model prefers, and that nothing else speaks for.
#[derive(Clone, Copy, Debug)]
pub struct Rival {
    pub encoding: Encoding,
    pub confidence: f64,
}

/// Why a detection is no ground for converting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("this looks like binary data")]
    Binary,
    #[error("its parts are in different encodings")]
    Mixed,
    #[error("unsure of the encoding")]
    Unsure,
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
    pub parts: Vec<Part>,
    /// What a reader should know besides.
    pub notes: Vec<Note>,
    /// Whether some of the input was not read.
    pub sampled: bool,
    /// Whether all that was read is valid UTF-8, whatever it is best read as.
    pub(crate) is_valid_utf8: bool,
    /// The bytes that were weighed.
    pub(super) sample: Vec<u8>,
    pub(super) legacy: Option<LegacyGuess>,
    pub(super) rival: Option<Rival>,
}

impl Detection {
    /// An answer that needed no weighing.
    pub(super) fn unweighed(encoding: Option<Encoding>, basis: Basis, confidence: f64) -> Self {
        Self {
            encoding,
            confidence,
            basis,
            candidates: Vec::from_iter(encoding.map(|it| Candidate::unweighed(it, confidence))),
            mixed: false,
            parts: Vec::new(),
            notes: Vec::new(),
            sampled: false,
            is_valid_utf8: false,
            sample: Vec::new(),
            legacy: None,
            rival: None,
        }
    }

    /// For an input that starts with `head`, and is known to be UTF-8.
    pub(crate) fn of_utf8(mut head: Vec<u8>, sampled: bool) -> Self {
        let plain = Self::unweighed(Some(Encoding::UTF_8), Basis::Content, MOST_CONFIDENCE);
        head.truncate(SHOWN);
        Self { sample: head, sampled, is_valid_utf8: true, ..plain }
    }

    pub(crate) fn of_bom(encoding: Encoding) -> Self {
        Self::unweighed(Some(encoding), Basis::Bom, 1.0)
    }

    /// Whether no byte beyond ASCII was seen.
    pub(crate) fn is_plain(&self) -> bool {
        matches!(self.basis, Basis::Ascii | Basis::Empty)
    }

    pub(crate) fn has_packed_decimals(&self) -> bool {
        self.notes.iter().any(|note| note.kind == "packed-decimals")
    }

    /// The one encoding to convert from.
    pub(crate) fn sure_encoding(&self) -> Result<Encoding, Doubt> {
        match self {
            Self { encoding: None, .. } => Err(Doubt::Binary),
            Self { mixed: true, .. } => Err(Doubt::Mixed),
            _ if self.confidence < SURE_ENOUGH => Err(Doubt::Unsure),
            _ => Ok(self.encoding_to_read()),
        }
    }

    /// The encoding to read the input in. Binary data and plain ASCII are read as UTF-8, which is
    /// the least surprise if more follows.
    pub(crate) fn encoding_to_read(&self) -> Encoding {
        self.encoding.filter(|_| !self.is_plain()).unwrap_or(Encoding::UTF_8)
    }

    /// Whether the answer is a legacy encoding that only the content speaks for.
    pub(crate) fn is_guess(&self) -> bool {
        self.basis != Basis::Bom && self.encoding_to_read() != Encoding::UTF_8
    }

    /// Whether an encoding gives the best reading's text for the bytes that were weighed.
    pub(crate) fn reads_alike(&self, encoding: Encoding) -> bool {
        self.encoding.is_some_and(|best| best.decode(&self.sample) == encoding.decode(&self.sample))
    }
}
