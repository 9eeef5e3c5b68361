//! Whether a line could be damaged. Nearly all sound lines pass at a table look-up a character.
//!
//! A walk over the characters finds the odd stretches. One Latin code page read as another leaves
//! none, so words are looked at too. The language model sees each distinct stretch or word once, out
//! of its line, and the line is a suspect only if that could be repaired.

mod memo;
mod signs;

use std::ops::Range;
use std::sync::LazyLock;

use memo::remembered;
pub use signs::Signs;

use super::Mistake;
use super::channel::LOST;
use super::channel::decomposed::Composed;
use super::channel::edited::GappedText;
use super::channel::misreadings::{READERS, WRITERS};
use super::evidence::Evidence;
use super::line::mark_losses;
use super::search::effort::{HOPELESS, HURRIED, SearchEffort, THOROUGH};
use super::search::rounds::Search;
use super::search::shortcut::undo;
use crate::encoding::Codec;
use crate::language::words::known_letters;
use crate::language::{Plausibility, is_latin};

/// A line of so few bytes can be garbled and not add up to any oddness.
const SHORT_LINE: usize = 24;
/// A longer run of Chinese, Japanese or Korean is a phrase, and seldom comes again.
const LONGEST_CJK_IN_A_WORD: usize = 3;
const LONGEST_WORD: usize = 96;
/// The characters on either side of an odd stretch that are judged with it.
const CONTEXT: usize = 10;
/// The language model's oddness, in bits, under which a word is sound.
const PLAIN_WORD: f32 = 4.0;
/// The most rarity of the mix-ups of Latin code pages that every unknown word is tried against.
const COMMON_MISTAKE: f32 = 9.0;

/// How much is kept for a closer look.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mesh {
    /// For a large input, where a cause has many lines to show in.
    Coarse,
    Fine,
}

/// Why a line is a suspect.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Cue {
    /// What is odd, within the line.
    pub range: Range<usize>,
    /// Whether it is only a word, which sound text has too often to search each of its lines.
    pub is_weak: bool,
}

impl Mesh {
    /// The oddness of a stretch that gets a closer look, in bits.
    fn threshold(self) -> i32 {
        if self == Self::Fine { signs::FAINT } else { signs::ODD }
    }

    /// The oddness of a word that is searched even if no common mistake makes a known word of it.
    fn odd_word(self) -> f32 {
        if self == Self::Fine { 10.0 } else { 24.0 }
    }

    /// `signs` are those of `line`.
    #[inline]
    pub fn cue(self, line: &str, signs: Signs) -> Option<Cue> {
        let whole = Cue { range: 0..line.len(), is_weak: false };
        let is_fine = self == Self::Fine;
        if signs.is_wide
            || signs.is_odder_than(signs::GLARING)
            || is_fine && signs.may_have_lost && line.contains(LOST)
        {
            return Some(whole);
        }
        if signs.is_ascii {
            return None;
        }
        if is_fine && line.len() <= SHORT_LINE {
            let is_odd =
                || signs.is_odder_than(self.threshold()) || Plausibility::of(line).oddness > 0.0;
            return remembered(0, line, || is_odd() && has_repair(line, &THOROUGH))
                .then_some(whole);
        }
        if signs.is_odder_than(self.threshold()) {
            let mut stretches = signs::odd_stretches(line, self.threshold())
                .into_iter()
                .map(|it| widened(line, it));
            let is_suspect = |it: &Range<usize>| {
                remembered(1, &line[it.clone()], || has_repair(&line[it.clone()], &THOROUGH))
            };
            if let Some(range) = stretches.find(is_suspect) {
                return Some(Cue { range, is_weak: false });
            }
        }
        let has_words = signs.may_be_exchanged || is_fine;
        let is_suspect = |word: &Range<usize>| {
            remembered(2 + self as u64, &line[word.clone()], || {
                self.is_suspect(&line[word.clone()])
            })
        };
        has_words
            .then(|| words(line).find(is_suspect))
            .flatten()
            .map(|range| Cue { range, is_weak: true })
    }

    fn is_suspect(self, word: &str) -> bool {
        let is_known =
            |word: &str| word.chars().all(char::is_alphabetic) && known_letters(word) > 0;
        if is_known(word) {
            return false;
        }
        let oddness = Plausibility::of(word).oddness;
        let effort = if self == Self::Fine { &THOROUGH } else { &HURRIED };
        let becomes_known = || {
            let repairs = LATIN_MIX_UPS.iter().filter_map(|&mistake| undo(word, mistake));
            repairs.filter(|it| it != word).any(|it| known_letters(&it) > known_letters(word))
        };
        oddness > PLAIN_WORD && becomes_known()
            || oddness > self.odd_word() && has_repair(word, effort)
    }
}

/// The common mistakes that put one Latin letter or sign for another.
static LATIN_MIX_UPS: LazyLock<Vec<Mistake>> = LazyLock::new(|| {
    let is_latin_page = |encoding: crate::encoding::Encoding| match encoding.codec() {
        Codec::Single(page) => {
            (0x80..=0xFF).filter_map(|it| page.char(it)).filter(|&c| is_latin(c)).count() > 24
        }
        _ => false,
    };
    let all =
        READERS.iter().flat_map(|reader| (1..WRITERS.len()).map(|writer| reader.suspect(writer)));
    let common = all.filter(|it| it.rarity <= COMMON_MISTAKE).map(|it| it.mistake);
    common
        .filter(|it| it.written != it.read && is_latin_page(it.written) && is_latin_page(it.read))
        .collect()
});

/// Whether a text, judged with nothing around it, has a repair that might win.
fn has_repair(text: &str, effort: &SearchEffort) -> bool {
    let search = Search { evidence: &Evidence::default(), effort };
    let has_one = |text: &str| {
        search.rank(GappedText::of(text)).candidates[1..].iter().any(|it| it.cost < HOPELESS)
    };
    !mark_losses(text).spans.is_empty()
        || has_one(text)
        || Composed::of(text).is_some_and(|it| has_one(&it.text))
}

/// A stretch with a few characters around it, as far as the nearest space beyond half of them.
fn widened(line: &str, stretch: Range<usize>) -> Range<usize> {
    let reach = |characters: &mut dyn Iterator<Item = char>| -> usize {
        let near = characters.take(CONTEXT).enumerate();
        near.take_while(|&(count, c)| c != ' ' || count < CONTEXT / 2)
            .map(|it| it.1.len_utf8())
            .sum()
    };
    stretch.start - reach(&mut line[..stretch.start].chars().rev())
        ..stretch.end + reach(&mut line[stretch.end..].chars())
}

/// The words that have a character beyond ASCII, with any `?` after it, which may stand for a lost
/// byte. Chinese, Japanese and Korean count only as a few characters within a Latin word.
fn words(line: &str) -> impl Iterator<Item = Range<usize>> {
    let (bytes, mut at) = (line.as_bytes(), 0);
    std::iter::from_fn(move || {
        loop {
            let first = at + first_beyond_ascii(&bytes[at..])?;
            let start = first
                - bytes[at..first].iter().rev().take_while(|it| it.is_ascii_alphabetic()).count();
            // The `n` of `\n` is no part of the word after it.
            let start = start + usize::from(start < first && bytes[..start].ends_with(b"\\"));
            at = first
                + bytes[first..]
                    .iter()
                    .take_while(|it| !it.is_ascii() | it.is_ascii_alphabetic() | (**it == b'?'))
                    .count();
            let word = &bytes[start..at];
            let cjk = word.iter().filter(|it| (0xE3..0xF0).contains(*it)).count();
            if at - start <= LONGEST_WORD
                && (cjk == 0 || cjk <= LONGEST_CJK_IN_A_WORD && word.iter().any(u8::is_ascii))
            {
                return Some(start..at);
            }
        }
    })
}

/// The words are too near each other for a vector search to pay.
fn first_beyond_ascii(bytes: &[u8]) -> Option<usize> {
    let plain = 8 * bytes.as_chunks::<8>().0.iter().take_while(|it| it.is_ascii()).count();
    Some(plain + bytes[plain..].iter().position(|it| !it.is_ascii())?)
}
