//! A text that is still to be put into a language.

use std::fmt;

use super::Locale;

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Phrase {
    /// The same in every language: a name, some hex, a piece of the input.
    Verbatim(String),
    /// It selects plural forms, and is written with thousands separators.
    Count(u64),
    /// An entry of the message files, with its arguments.
    Message(&'static str, Vec<(&'static str, Phrase)>),
    /// English words from a table, such as a Unicode block's name. A language may translate them
    /// under `term-` and the words in lower case; otherwise they stay.
    Term(String),
    /// One after another, with nothing between.
    Sequence(Vec<Phrase>),
    /// Filled with spaces to this many cells, with at least one.
    Padded(Box<Phrase>, usize),
}

/// `phrase!("id", count, name = expression)` is the message `id` with `$count` and `$name`.
macro_rules! phrase {
    ($id:literal $(, $name:ident $(= $value:expr)?)* $(,)?) => {
        $crate::messages::Phrase::Message($id, vec![
            $((stringify!($name), $crate::messages::phrase!(@value $name $($value)?))),*
        ])
    };
    (@value $name:ident) => { $crate::messages::Phrase::from($name) };
    (@value $name:ident $value:expr) => { $crate::messages::Phrase::from($value) };
}
pub(crate) use phrase;

impl Phrase {
    pub fn term(words: impl Into<String>) -> Self {
        Self::Term(words.into())
    }

    /// `a, b, c`.
    pub fn list(items: impl IntoIterator<Item = Self>) -> Self {
        let joined = items.into_iter().reduce(|first, next| phrase!("join-list", first, next));
        joined.unwrap_or_default()
    }

    /// `a; b; c`.
    pub fn clauses(items: impl IntoIterator<Item = Self>) -> Self {
        let joined = items.into_iter().reduce(|first, next| phrase!("join-clauses", first, next));
        joined.unwrap_or_default()
    }
}

impl Default for Phrase {
    fn default() -> Self {
        Self::Verbatim(String::new())
    }
}

impl fmt::Display for Phrase {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&Locale::ENGLISH.word(self))
    }
}

impl std::error::Error for Phrase {}

macro_rules! verbatim_from {
    ($($source:ty),*) => {
        $(impl From<$source> for Phrase {
            fn from(text: $source) -> Self {
                Self::Verbatim(text.to_string())
            }
        })*
    };
}
verbatim_from!(&str, &String, char, std::borrow::Cow<'_, str>);

impl From<String> for Phrase {
    fn from(text: String) -> Self {
        Self::Verbatim(text)
    }
}

impl From<&Phrase> for Phrase {
    fn from(phrase: &Phrase) -> Self {
        phrase.clone()
    }
}

impl From<u8> for Phrase {
    fn from(count: u8) -> Self {
        Self::Count(count.into())
    }
}

impl From<u64> for Phrase {
    fn from(count: u64) -> Self {
        Self::Count(count)
    }
}

impl From<usize> for Phrase {
    fn from(count: usize) -> Self {
        Self::Count(count as u64)
    }
}
