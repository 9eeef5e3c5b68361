//! Phrases, numbers and errors in the user's language.

use super::preferences::{FIRST_KEYS, LOCALE};
use crate::encoding::table::TableError;
use crate::encoding::{Encoding, Unencodable, UnknownEncoding};
use crate::explain::{PhraseRow, Row};
use crate::messages::{Phrase, phrase};
use crate::rewrite::Refusal;
use crate::scan::PatternError;
use crate::source::literal::LiteralError;
use crate::workbench::accept::lacking;

/// As [`phrase!`], worded at once. `key "save"` gives the message that action's key as `$key-save`.
macro_rules! say {
    ($id:literal $(, $($arguments:tt)*)?) => {
        $crate::tui::words::say!(@keys $id [] $($($arguments)*)?)
    };
    (@keys $id:literal [$($actions:literal)*] key $action:literal $(, $($rest:tt)*)?) => {
        $crate::tui::words::say!(@keys $id [$($actions)* $action] $($($rest)*)?)
    };
    (@keys $id:literal [$($actions:literal)*] $($rest:tt)*) => {
        $crate::tui::words::word_with_keys(
            $crate::messages::phrase!($id, $($rest)*),
            &[$((concat!("key-", $actions), $actions)),*],
        )
    };
}
pub(super) use say;

pub fn word(phrase: &Phrase) -> String {
    LOCALE.get().word(phrase)
}

/// `keys` has the names of further arguments, each with the action whose key it stands for.
pub fn word_with_keys(mut phrase: Phrase, keys: &[(&'static str, &str)]) -> String {
    if let Phrase::Message(_, arguments) = &mut phrase {
        arguments.extend(keys.iter().map(|(name, action)| (*name, key_for(action).into())));
    }
    word(&phrase)
}

/// A message without arguments, whose name stands in a table.
pub fn text(id: &str) -> String {
    LOCALE.get().text(id).unwrap_or_else(|| id.to_owned())
}

pub fn worded(rows: impl IntoIterator<Item = PhraseRow>) -> Vec<Row> {
    rows.into_iter().map(|row| row.worded(LOCALE.get())).collect()
}

/// The key that does an action; the action's name if the user has left it none.
pub fn key_for(action: &str) -> &str {
    FIRST_KEYS.with_borrow(|keys| keys.get(action).copied()).unwrap_or(action)
}

pub fn bytes(count: u64) -> String {
    say!("count-bytes", count)
}

/// `3 of 40`.
pub fn rank(number: usize, count: usize) -> String {
    say!("count-rank", number, count)
}

/// Who uses an encoding.
pub fn about(encoding: Encoding) -> String {
    word(&Phrase::list(encoding.about().split(", ").map(Phrase::term)))
}

/// How far unfinished work has come, so never 100.
pub fn percent_done(done: u64, total: u64) -> u64 {
    (u128::from(done) * 100 / u128::from(total.max(1))).min(99) as u64
}

/// A chance from 0 to 1, never rounded up to more than it is.
pub fn chance(confidence: f64) -> String {
    match (100.0 * confidence).floor() {
        ..1.0 => "<1%".to_owned(),
        percent => format!("{percent:.0}%"),
    }
}

/// An error and its causes. What the operating system reports stays in its own words.
pub fn of_error(error: &anyhow::Error) -> String {
    error.chain().map(|cause| word(&phrase_of(cause))).collect::<Vec<_>>().join(": ")
}

fn phrase_of(error: &(dyn std::error::Error + 'static)) -> Phrase {
    if let Some(phrase) = error.downcast_ref::<Phrase>() {
        phrase.clone()
    } else if let Some(inner) = error.downcast_ref().and_then(std::io::Error::get_ref) {
        phrase_of(inner)
    } else if let Some(Refusal::Io(inner)) = error.downcast_ref() {
        phrase_of(inner)
    } else if let Some(&lack) = error.downcast_ref::<Unencodable>() {
        lacking(lack)
    } else if let Some(error) = error.downcast_ref::<PatternError>() {
        error.0.clone()
    } else if let Some(error) = error.downcast_ref::<LiteralError>() {
        match error {
            LiteralError::OddDigits(text) => phrase!("error-odd-digits", text),
            LiteralError::NotHex(c) => phrase!("error-not-hex", text = *c),
            LiteralError::NotNumber(text) => phrase!("error-not-number", text),
        }
    } else if error.is::<UnknownEncoding>() {
        phrase!("error-encoding", detail = error.to_string())
    } else if error.is::<TableError>() {
        phrase!("error-table", detail = error.to_string())
    } else {
        Phrase::term(error.to_string())
    }
}
