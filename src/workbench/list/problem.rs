//! A fault, its cause, and what could stand there instead.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::detect::{Detection, Hints};
use crate::encoding::Encoding;
use crate::messages::{Phrase, phrase};
use crate::mojibake::Chain;
use crate::workbench::records::Records;

/// How an input is read while its problems are looked for.
#[derive(Clone)]
pub struct Scope {
    /// What the input is shown in. Text in any other encoding is a problem.
    pub encoding: Encoding,
    /// Whether the user has set the detector's answer aside.
    pub is_overruled: bool,
    /// Its extension tells the format.
    pub path: PathBuf,
    /// What a container says of the text in it.
    pub hints: Hints,
    /// Their packed decimals are numbers, not problems.
    pub records: Option<Arc<Records>>,
}

impl Scope {
    pub fn new(encoding: Encoding, detection: &Detection, path: &Path) -> Self {
        // To show legacy text as UTF-8 asks what `fix` would make of it.
        let is_legacy = !detection.is_valid_utf8
            && detection.encoding.is_some_and(|it| it.codec().is_ascii_compatible());
        let is_to_be_decoded = encoding == Encoding::UTF_8 && (is_legacy || detection.mixed);
        let is_detected = detection.encoding.is_some() && encoding == detection.encoding_to_read();
        Self {
            encoding,
            is_overruled: !is_detected && !is_to_be_decoded,
            path: path.to_owned(),
            hints: Hints::default(),
            records: None,
        }
    }
}

/// What has happened to some bytes.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Kind {
    /// They are text in this encoding, which is not the one that is shown.
    Encoding(Encoding),
    Mojibake(Chain),
    #[default]
    Invalid,
    CutShort,
    Declaration,
    Length,
    /// A letter of another script than its word's.
    LookAlike,
    /// Any other valid text that causes trouble, with its name.
    Suspicious(Phrase),
}

/// Kinds as the panes mark them.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ProblemClass {
    Invalid,
    Mojibake,
    Other,
}

impl Kind {
    pub fn phrase(&self) -> Phrase {
        match self {
            Self::Encoding(encoding) => phrase!("cause-encoding", encoding = *encoding),
            Self::Mojibake(chain) => chain.phrase(),
            Self::Invalid => phrase!("cause-invalid"),
            Self::CutShort => phrase!("cause-cut-short"),
            Self::Declaration => phrase!("cause-declaration"),
            Self::Length => phrase!("cause-length"),
            Self::LookAlike => phrase!("cause-look-alike"),
            Self::Suspicious(name) => name.clone(),
        }
    }

    pub fn class(&self) -> ProblemClass {
        match self {
            Self::Invalid | Self::CutShort => ProblemClass::Invalid,
            Self::Mojibake(_) => ProblemClass::Mojibake,
            _ => ProblemClass::Other,
        }
    }
}

/// What the rows under one heading of the list share.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Cause {
    pub kind: Kind,
    /// The column, JSON path or mail part.
    pub field: Option<String>,
}

/// A text that could replace a problem's bytes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub text: String,
    /// Whether it has guesses for lost characters.
    pub is_guess: bool,
    /// The encoding that it reads the bytes in, if that is not the cause's.
    #[serde(skip)]
    pub reading: Option<Encoding>,
}

impl Offer {
    pub fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), is_guess: false, reading: None }
    }
}

/// One place as it is found. In the list, one row: all places with the same cause and bytes.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Problem {
    /// In bytes of the input as it was read. For a row, this and the line are of its first place.
    pub range: Range<u64>,
    pub line: u64,
    /// Sound bytes at the start of the range, which are there to make it a whole word.
    pub lead: u8,
    #[serde(skip)]
    pub cause: Arc<Cause>,
    /// Likeliest first. There is none if the damage can only be reported.
    pub offers: Vec<Offer>,
    /// The chance that the first offer is right; `None` where that is a matter of taste.
    pub confidence: Option<f64>,
    /// Whether the first offer may be taken unseen.
    pub is_sure: bool,
    /// Whether the first offer gives up bytes, or something is lost here already.
    pub is_lossy: bool,
    /// Why the first offer would break the structure of the file.
    pub held_back: Option<String>,
    /// The name of the encoding that the bytes are in, if that is not the scope's.
    pub(super) other_encoding: Option<String>,
    /// A hash of the cause, the bytes and the proposal, which the places of a row share.
    pub key: u64,
    /// How many places the row has.
    #[serde(skip)]
    pub count: usize,
}

impl Problem {
    pub fn warning(&self) -> Option<Phrase> {
        let reason = Phrase::term(self.held_back.as_ref()?);
        Some(phrase!("cause-held-back", reason))
    }

    pub fn decoded_from(&self) -> Option<Encoding> {
        self.other_encoding.as_ref()?.parse().ok()
    }
}

/// Where one place of a row lies. Unlike the row's texts, that is always in memory.
#[derive(Clone, Debug)]
pub struct Spot {
    pub row: usize,
    pub range: Range<u64>,
    /// The first byte that is wrong.
    pub focus: u64,
    pub class: ProblemClass,
}

/// A problem's bytes as they are shown, amid their line.
pub struct Excerpt {
    pub before: String,
    pub seen: String,
    pub after: String,
}
