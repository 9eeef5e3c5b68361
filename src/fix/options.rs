//! What a caller can decide about finding edits.

use std::path::{Path, PathBuf};

use crate::cleanup::Cleanups;
use crate::confidence::SURE_ENOUGH;
use crate::detect::{Effort, Hints};
use crate::diagnosis::{Clues, HEAD};
use crate::encoding::Encoding;
use crate::format::{Format, Interest};
use crate::mojibake::{Chain, Evidence};

/// What becomes of bytes that no reading makes text of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnError {
    /// U+FFFD.
    #[default]
    Replace,
    /// They stay, so the output is not all UTF-8.
    Keep,
    /// The repair ends there, with an error.
    Stop,
}

#[derive(Clone, Debug)]
pub struct Options {
    /// The input's encoding, instead of detecting it.
    pub encoding: Option<Encoding>,
    /// An input that is all in this encoding stays in it, unless it has shifts. Any other becomes UTF-8.
    pub target: Encoding,
    /// Whether an input stays in the encoding that its BOM names.
    pub keeps_marked_encoding: bool,
    /// The file's name, which tells its format.
    pub name: Option<PathBuf>,
    /// The format, whatever the name and the content say.
    pub format: Option<&'static Format>,
    pub hints: Hints,
    /// The mojibake that the input's neighbours have.
    pub evidence: Evidence,
    pub effort: Effort,
    /// Whether to look for mojibake, or only to decode.
    pub repairs: bool,
    /// The chain to undo, instead of finding one.
    pub chain: Option<Chain>,
    /// The clean-ups to make besides the repairs.
    pub also: Cleanups,
    /// The only columns or paths to repair and clean, unless there are none.
    pub fields: Vec<String>,
    /// Whether lines and files that ask for it in a comment are left alone.
    pub minds_comments: bool,
    /// Edits under this confidence are doubtful.
    pub min_confidence: f64,
    /// Whether to write the likeliest character where one is lost.
    pub guess: bool,
    /// Whether lines that only need decoding are one edit, which is far quicker if nobody lists them.
    pub joins_lines: bool,
    pub on_error: OnError,
    /// Whether labels are made to name the target. Off where the result is not written in it.
    pub updates_declarations: bool,
    /// Whether the result is to replace the input.
    pub is_in_place: bool,
    /// Whether the user insists on changing what is refused as [`Opaque`](crate::diagnosis::Opaque).
    pub is_forced: bool,
}

impl Default for Options {
    fn default() -> Self {
        Self {
            encoding: None,
            target: Encoding::UTF_8,
            keeps_marked_encoding: false,
            name: None,
            format: None,
            hints: Hints::default(),
            evidence: Evidence::default(),
            effort: Effort::Thorough,
            repairs: true,
            chain: None,
            also: Cleanups::default(),
            fields: Vec::new(),
            minds_comments: true,
            min_confidence: SURE_ENOUGH,
            guess: false,
            joins_lines: false,
            on_error: OnError::default(),
            updates_declarations: true,
            is_in_place: false,
            is_forced: false,
        }
    }
}

impl Options {
    pub(super) fn clues(&self) -> Clues<'_> {
        Clues { name: self.name.as_deref(), format: self.format, hints: self.hints.clone() }
    }

    pub(super) fn interest(&self) -> Interest {
        if self.also.is_empty() { Interest::Damage } else { Interest::Cleanups }
    }

    /// Whether the input is the texts of a container, whose lines mean nothing to a user.
    pub fn is_for_transcript(&self) -> bool {
        self.format.is_some_and(|it| it.is("transcript"))
    }

    /// Whether an opaque input is taken for text. Naming its encoding is enough, while it is only read.
    pub(super) fn passes_opaque(&self) -> bool {
        self.is_forced || self.encoding.is_some() && !self.is_in_place
    }

    /// A file that is to be replaced is read to its last byte, and stays in the encoding that its BOM names.
    pub fn in_place(self, path: &Path) -> Self {
        let name = Some(path.to_owned());
        Self {
            name,
            effort: Effort::Exhaustive,
            keeps_marked_encoding: true,
            is_in_place: true,
            ..self
        }
    }

    /// The same for a text that is decoded already, whose labels no longer tell how to read it.
    pub fn for_decoded(&self, text: &str) -> Self {
        let head = String::from_utf8_lossy(&text.as_bytes()[..text.len().min(HEAD)]);
        let format = self.format.or_else(|| Format::of(None, &head));
        // The parts of a mail would be decoded once more.
        let format =
            format.and_then(|it| if it.is("mail") { Format::named("text") } else { Some(it) });
        Self {
            encoding: Some(Encoding::UTF_8),
            format,
            updates_declarations: false,
            ..self.clone()
        }
    }
}
