//! What a conversion does where it cannot be exact, and what it reports of that.

use crate::encoding::Unencodable;
use crate::explain::Fault;

/// What to do with an invalid sequence, or with a character that the target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OnError {
    /// End there, with an error.
    Stop,
    /// U+FFFD, or `?` where the target lacks that.
    Replace,
    /// Leave it out.
    Skip,
    /// `\xE9` for bytes; `\u4E2D` and `\U0001F600` for characters.
    Escape,
}

/// Whether the output starts with a byte order mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bom {
    /// If the input does.
    Keep,
    /// Always.
    Add,
    /// Never.
    Strip,
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub on_error: OnError,
    /// Spell a character that the target lacks in others, before `on_error` is asked.
    pub transliterate: bool,
}

/// How much was not converted exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Losses {
    /// Invalid sequences.
    pub invalid: u64,
    /// Characters that the target lacks.
    pub lacking: u64,
    /// Characters that were spelled in others.
    pub transliterated: u64,
}

#[derive(Debug)]
pub enum Obstacle {
    Invalid(Fault),
    Lacking(Unencodable),
}
