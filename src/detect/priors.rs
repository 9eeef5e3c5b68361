//! How likely each encoding is before the bytes are seen, and for which languages.

use std::collections::HashMap;
use std::sync::{LazyLock, Mutex, PoisonError};

use crate::encoding::registry::WESTERN;
use crate::encoding::{Codec, Encoding, Group, Usage, builtin};
use crate::language::{Language, LanguageSet};

pub const WINDOWS_1252: Encoding = builtin("windows-1252");
/// For an encoding that is never guessed, but has been named.
const NAMED_BITS: f32 = 14.0;

/// How the bytes of an encoding are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// ASCII, and other characters from the bytes above it.
    Extended,
    /// ASCII bytes whose meaning shift sequences change.
    SevenBit,
    Wide,
    Ebcdic,
}

pub struct Prior {
    pub encoding: Encoding,
    pub layout: Layout,
    pub bits: f32,
    pub languages: LanguageSet,
    /// Whether it is at home where English is.
    pub is_western: bool,
    /// The further bits for a text in it to have no words beyond ASCII.
    pub without_words: f32,
}

/// Every encoding that can be guessed, the likeliest first.
pub static ALL: LazyLock<Vec<Prior>> = LazyLock::new(|| {
    let guessed = Encoding::all().filter(|encoding| encoding.usage() == Usage::Guessed);
    let mut all: Vec<_> = guessed.map(prior).collect();
    let rank = |it: &Prior| (it.encoding.group() != Group::Cjk, !it.is_western);
    all.sort_by(|one, other| one.bits.total_cmp(&other.bits).then(rank(one).cmp(&rank(other))));
    all
});

/// The bits on the line of `assets/model/priors.txt` that starts with these words.
pub fn listed(words: &[&str]) -> Option<f32> {
    static LINES: LazyLock<foldhash::HashMap<Vec<&str>, f32>> = LazyLock::new(|| {
        let lines = include_str!("../../assets/model/priors.txt").lines();
        let entry = |line: &'static str| {
            let (words, bits) = line.rsplit_once(' ').filter(|_| !line.starts_with('#'))?;
            Some((words.split(' ').collect(), bits.parse().expect("a prior ends in a number")))
        };
        lines.filter_map(entry).collect()
    });
    let lines: &foldhash::HashMap<Vec<&str>, f32> = &LINES;
    lines.get(words).copied()
}

/// The same for a line that the file must have.
pub fn required(words: &[&str]) -> f32 {
    listed(words).unwrap_or_else(|| panic!("priors.txt lacks {words:?}"))
}

/// The prior of any encoding, also of one that is never guessed.
pub fn of(encoding: Encoding) -> &'static Prior {
    static OTHERS: LazyLock<Mutex<HashMap<Encoding, &Prior>>> = LazyLock::new(Mutex::default);
    ALL.iter().find(|prior| prior.encoding == encoding).unwrap_or_else(|| {
        let mut others = OTHERS.lock().unwrap_or_else(PoisonError::into_inner);
        *others.entry(encoding).or_insert_with(|| Box::leak(Box::new(prior(encoding))))
    })
}

fn prior(encoding: Encoding) -> Prior {
    let tags = encoding.languages();
    let is_usual = |language: &Language| {
        tags.is_none_or(|tags| tags.split(' ').chain(["en"]).any(|tag| tag == language.tag()))
    };
    let layout = match encoding.group() {
        Group::Ebcdic => Layout::Ebcdic,
        Group::Unicode | Group::Cjk => match encoding.codec() {
            Codec::Utf16(_) | Codec::Ucs2(_) | Codec::Utf32(_) => Layout::Wide,
            codec if codec.is_stateful() => Layout::SevenBit,
            _ => Layout::Extended,
        },
        _ if encoding == const { builtin("US-ASCII") } => Layout::SevenBit,
        _ => Layout::Extended,
    };
    let is_western = tags == Some(WESTERN);
    let of_its_kind = || match layout {
        Layout::Extended => required(&["wordless", if is_western { "western" } else { "other" }]),
        // Any bytes are some list in UTF-16 or EBCDIC.
        _ => f32::INFINITY,
    };
    Prior {
        encoding,
        layout,
        bits: listed(&["written", encoding.name()]).unwrap_or(NAMED_BITS),
        languages: Language::all().filter(is_usual).collect(),
        is_western,
        without_words: listed(&["wordless", encoding.name()]).unwrap_or_else(of_its_kind),
    }
}

#[test]
fn every_row_names_languages_that_the_model_has() {
    let tags = Encoding::all().filter_map(Encoding::languages).flat_map(|tags| tags.split(' '));
    for tag in tags {
        assert!(Language::all().any(|language| language.tag() == tag), "{tag}");
    }
}

#[test]
fn the_encodings_with_a_prior_are_those_that_are_guessed() {
    for encoding in Encoding::all() {
        let has_prior = listed(&["written", encoding.name()]).is_some();
        assert_eq!(has_prior, encoding.usage() == Usage::Guessed, "{encoding}");
    }
}
