//! One row of the list: a fault, and what could stand there instead.

use std::ops::Range;
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::detect::Detection;
use crate::encoding::Encoding;

/// How an input is read while its problems are looked for.
#[derive(Clone)]
pub struct Scope {
    /// What the input is shown in. Text in any other encoding is a problem.
    pub encoding: Encoding,
    /// Whether the user has set the detector's answer aside.
    pub is_overruled: bool,
    /// Its extension tells the format.
    pub path: PathBuf,
}

impl Scope {
    pub fn new(encoding: Encoding, detection: &Detection, path: &Path) -> Self {
        // To show legacy text as UTF-8 asks what `fix` would make of it.
        let is_legacy = !detection.is_valid_utf8
            && detection.encoding.is_some_and(|it| it.codec().is_ascii_compatible());
        let is_to_be_decoded = encoding == Encoding::UTF_8 && (is_legacy || detection.mixed);
        let is_detected = detection.encoding.is_some() && encoding == detection.encoding_to_read();
        Self { encoding, is_overruled: !is_detected && !is_to_be_decoded, path: path.to_owned() }
    }
}

/// A text that could replace a problem's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub text: String,
    /// Whether it has guesses for lost characters.
    pub is_guess: bool,
}

impl Offer {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_guess: false }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// In bytes of the input as it was read.
    pub range: Range<u64>,
    pub line: u64,
    /// A few words, which problems of one kind share.
    pub cause: String,
    /// Likeliest first. There is none if the damage can only be reported.
    pub offers: Vec<Offer>,
    /// A sentence on this one place.
    pub note: Option<String>,
    /// The chance that the first offer is right; `None` where that is a matter of taste.
    pub confidence: Option<f64>,
    /// Whether the first offer may be taken unseen.
    pub is_sure: bool,
    /// Whether something is lost for good here.
    pub is_lossy: bool,
    pub is_mojibake: bool,
    /// The name of the encoding that the bytes are in, if that is not the scope's.
    pub(super) other_encoding: Option<String>,
}

impl Problem {
    pub fn decoded_from(&self) -> Option<Encoding> {
        self.other_encoding.as_ref()?.parse().ok()
    }
}

/// Where a problem lies. Unlike the rest of it, that is always in memory.
#[derive(Clone, Debug)]
pub struct Spot {
    pub index: usize,
    pub range: Range<u64>,
    pub is_mojibake: bool,
}

/// A problem's bytes as they are shown, amid their line.
pub struct Excerpt {
    pub before: String,
    pub seen: String,
    pub after: String,
}
