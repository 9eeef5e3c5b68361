//! The edit: what would change in an input, and why. Finding edits changes nothing.

use std::borrow::Cow;
use std::io::{self, Write};
use std::ops::Range;

use serde::ser::{Serialize, SerializeMap, Serializer};

use crate::cleanup::Cleanup;
use crate::encoding::{Encoding, Reason};
use crate::mojibake::Chain;

/// Why some bytes should change.
///
/// ```
/// let fixed = mojiscope::Fixer::new().fix_text("cafÃ©");
/// let mojiscope::Cause::Mojibake(chain) = &fixed.edits[0].cause else { panic!() };
/// assert_eq!(chain.mistakes().next().unwrap().read.name(), "windows-1252");
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Cause {
    /// They are sound text in this encoding, which is not the target.
    Encoding(Encoding),
    /// No reading makes text of them.
    Invalid(Reason),
    /// They start a character that a byte limit cut short.
    CutShort,
    /// They are text that went through these mistakes.
    Mojibake(Chain),
    /// They name a charset that the text is not in, or will not be in.
    Declaration,
    /// They are a PHP-serialized string whose length counts the bytes of another encoding.
    Length,
    /// They are sound text that this clean-up, which was asked for, changes.
    Cleanup(Cleanup),
}

impl Cause {
    /// Its name for scripts.
    pub fn name(&self) -> &'static str {
        match self {
            Self::Encoding(_) => "encoding",
            Self::Invalid(_) => "invalid",
            Self::CutShort => "cut-short",
            Self::Mojibake(_) => "mojibake",
            Self::Declaration => "declaration",
            Self::Length => "length",
            Self::Cleanup(kind) => kind.name(),
        }
    }

    /// What happened, in a few words.
    pub fn sentence(&self) -> String {
        match self {
            Self::Encoding(encoding) => format!("in {encoding}"),
            Self::Invalid(_) => "invalid bytes".to_owned(),
            Self::CutShort => "cut short".to_owned(),
            Self::Mojibake(chain) => chain.sentence(),
            Self::Declaration => "the declared charset".to_owned(),
            Self::Length => "the length of a PHP string".to_owned(),
            Self::Cleanup(kind) => kind.noun().to_owned(),
        }
    }
}

/// Another text for the same bytes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Alternative {
    /// What would stand there.
    pub text: String,
    /// Whether it has guesses for lost characters.
    pub guessed: bool,
    /// The cause and confidence of a doubtful repair of bytes that must be decoded in any case.
    pub doubtful: Option<(Cause, f64)>,
}

/// One change. An input's edits come in order and do not overlap.
///
/// ```
/// let edit = &mojiscope::Fixer::new().fix_text("menu\nÖÐÎÄ±àÂë").edits[0];
/// assert_eq!((edit.range.start, edit.line, edit.text.as_str()), (5, 2, "中文编码"));
/// assert_eq!(serde_json::to_value(edit).unwrap()["chain"], "GBK>windows-1252");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Edit {
    /// In bytes of the input as it was given.
    pub range: Range<u64>,
    /// Where it starts in the decoded text, in bytes of UTF-8.
    pub(crate) text_offset: u64,
    /// From 1.
    pub line: u64,
    /// From 1, in characters.
    pub column: u64,
    /// Those bytes as text, in the encoding that they are in.
    pub seen: String,
    /// The replacement. It equals `seen` where the bytes only need decoding, or where a loss can
    /// only be reported.
    pub text: String,
    /// Why they should change.
    pub cause: Cause,
    /// The encoding of the bytes, if it is not the target.
    pub decoded_from: Option<Encoding>,
    /// The chance that `text` is right.
    pub confidence: f64,
    /// Whether something is lost for good here.
    pub lossy: bool,
    /// Whether `text` has guesses for lost characters.
    pub guessed: bool,
    /// How many lost characters can be guessed.
    pub restorable: usize,
    /// Whether the options take it. Bytes that are not UTF-8 must become something, so their best
    /// reading is applied even in doubt.
    pub applied: bool,
    /// Likeliest first.
    pub alternatives: Vec<Alternative>,
    /// The column, JSON path or mail part that it lies in.
    pub field: Option<String>,
    /// Where that field starts in the text of its block.
    pub(crate) cell: Option<usize>,
    /// Why the repair is held back however sure it is: it would break the file's structure.
    pub held_back: Option<String>,
}

impl Edit {
    /// A certain edit that loses nothing, with its line and column still to be counted.
    pub(super) fn new(range: Range<u64>, seen: String, text: String, cause: Cause) -> Self {
        Self {
            range,
            text_offset: 0,
            line: 0,
            column: 0,
            seen,
            text,
            cause,
            decoded_from: None,
            confidence: 1.0,
            lossy: false,
            guessed: false,
            restorable: 0,
            applied: true,
            alternatives: Vec::new(),
            field: None,
            cell: None,
            held_back: None,
        }
    }

    /// As [`Self::new`], for a range of a text whose place in the input is still to be found.
    pub(super) fn of_text(around: &str, range: Range<usize>, text: String, cause: Cause) -> Self {
        Self::new(range.start as u64..range.end as u64, around[range].to_owned(), text, cause)
    }

    pub(crate) fn is_of_invalid_bytes(&self) -> bool {
        matches!(self.cause, Cause::Invalid(_) | Cause::CutShort)
    }

    /// The cause, text and confidence of what is offered here, but too doubtful to apply.
    pub(crate) fn doubt(&self) -> Option<(&Cause, &str, f64)> {
        if !self.applied {
            return (!self.is_of_invalid_bytes()).then_some((
                &self.cause,
                &self.text,
                self.confidence,
            ));
        }
        let offer = self.alternatives.first()?;
        offer.doubtful.as_ref().map(|(cause, confidence)| (cause, &*offer.text, *confidence))
    }
}

/// As `fix --edits` prints it.
impl Serialize for Edit {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chain = if let Cause::Mojibake(chain) = &self.cause { Some(chain) } else { None };
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("offset", &self.range.start)?;
        object.serialize_entry("length", &(self.range.end - self.range.start))?;
        object.serialize_entry("line", &self.line)?;
        object.serialize_entry("column", &self.column)?;
        object.serialize_entry("seen", &self.seen)?;
        object.serialize_entry("text", &self.text)?;
        object.serialize_entry("cause", self.cause.name())?;
        object.serialize_entry("message", &self.cause.sentence())?;
        object.serialize_entry("chain", &chain.map(Chain::to_string))?;
        object.serialize_entry("encoding", &self.decoded_from.map(Encoding::name))?;
        object.serialize_entry("field", &self.field)?;
        object.serialize_entry("confidence", &self.confidence)?;
        object.serialize_entry("lossy", &self.lossy)?;
        object.serialize_entry("guessed", &self.guessed)?;
        object.serialize_entry("applied", &self.applied)?;
        if let Some(reason) = &self.held_back {
            object.serialize_entry("held_back", reason)?;
        }
        let alternatives: Vec<_> = self.alternatives.iter().map(|it| &it.text).collect();
        object.serialize_entry("alternatives", &alternatives)?;
        object.end()
    }
}

/// Something that a reader should know of a place, and that no edit mends.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Warning {
    pub line: u64,
    pub column: u64,
    pub message: String,
}

/// A stretch of the input with its edits. Blocks tile the input.
#[derive(Clone, Debug)]
pub struct Block {
    pub offset: u64,
    pub bytes: Vec<u8>,
    /// The encoding that the texts of its edits are to be written in.
    pub target: Encoding,
    pub edits: Vec<Edit>,
    pub warnings: Vec<Warning>,
}

impl Block {
    /// The bytes that one of its edits replaces.
    pub fn bytes_of(&self, edit: &Edit) -> &[u8] {
        &self.bytes
            [(edit.range.start - self.offset) as usize..(edit.range.end - self.offset) as usize]
    }

    /// The bytes that one of its edits writes.
    pub fn replacement<'a>(&self, edit: &'a Edit) -> Cow<'a, [u8]> {
        if self.target == Encoding::UTF_8 {
            return edit.text.as_bytes().into();
        }
        self.target.encode(&edit.text).unwrap_or_default().into()
    }

    /// Whether one of its edits would leave other bytes than it found.
    pub fn is_changed_by(&self, edit: &Edit) -> bool {
        self.bytes_of(edit) != &*self.replacement(edit)
    }

    /// Writes its bytes under the applied edits, in one piece.
    pub fn write_to(&self, out: &mut (impl Write + ?Sized)) -> io::Result<()> {
        if self.edits.is_empty() {
            return out.write_all(&self.bytes);
        }
        let mut edited = Vec::with_capacity(self.bytes.len() * 3 / 2);
        let mut copied = 0;
        for edit in self.edits.iter().filter(|edit| edit.applied) {
            edited.extend(&self.bytes[copied..(edit.range.start - self.offset) as usize]);
            edited.extend(&*self.replacement(edit));
            copied = (edit.range.end - self.offset) as usize;
        }
        edited.extend(&self.bytes[copied..]);
        out.write_all(&edited)
    }
}
