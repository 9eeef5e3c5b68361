//! What a format demands of a field's text, beyond being spelled right.

use std::borrow::Cow;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use super::capacity::Capacity;
use super::escaping::Escaping;

/// No two keys with the same scope and qualifier may have the same text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Key {
    /// The object, catalog or table. Its keys can be forgotten when it closes.
    pub scope: u64,
    /// The context of a message, or the column of a table.
    pub qualifier: u64,
}

#[derive(Clone, Default)]
pub struct Constraints {
    pub key: Option<Key>,
    pub capacity: Option<Capacity>,
    /// Whether it is text that a statement searches for, so that garbled text is meant as it stands.
    pub is_pattern: bool,
    /// Why it must not change at all.
    pub pinned: Option<&'static str>,
}

impl Constraints {
    pub(super) fn of_key(key: Key) -> Self {
        Self { key: Some(key), ..Self::default() }
    }
}

/// A field with constraints, or with values inside it that have keys of their own.
pub struct Constrained {
    /// Its spelling, in the text around it.
    pub range: Range<usize>,
    escaping: &'static Escaping,
    pub constraints: Constraints,
}

impl Constrained {
    pub(super) fn new(
        range: Range<usize>,
        escaping: &'static Escaping,
        constraints: Constraints,
    ) -> Self {
        Self { range, escaping, constraints }
    }

    /// The text of a spelling of this field.
    pub fn unescape<'a>(&self, spelling: &'a str) -> Cow<'a, str> {
        self.escaping.unescape(spelling).map_or(spelling.into(), Cow::Owned)
    }
}

/// The same in every run, so that results are too.
pub fn hash(value: impl Hash) -> u64 {
    let mut hasher = DefaultHasher::new();
    value.hash(&mut hasher);
    hasher.finish()
}
