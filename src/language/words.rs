//! Is this a word that somebody has written? Trigrams find `Listasın` as likely as `većina`, though
//! only one of them exists.
//!
//! The model has the words of its training text in a Bloom filter, which takes about one other
//! word in 500 for one of them.

use super::format::MODEL;
use super::is_latin;

/// The bits of the filter that each word sets.
const PROBES: u64 = 9;
/// Any two letters are a word somewhere, and a word of seven is proof enough.
const BY_CHANCE: usize = 2;
const PROOF: usize = 7;
/// Letters that Romanian and Persian are written with either way.
const VARIANTS: [(char, char); 4] = [('ș', 'ş'), ('ț', 'ţ'), ('ی', 'ي'), ('ک', 'ك')];

/// A word without its case and its variant letters.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Word {
    hash: u64,
    letters: usize,
}

impl Word {
    /// The words of `text` that a code page could garble: those with a letter beyond ASCII, in the
    /// alphabets that part their words with spaces.
    pub fn all_in(text: &str) -> impl Iterator<Item = Word> {
        let is_letter = |c: char| is_latin(c) || ('Ά'..='ۿ').contains(&c) && c.is_alphabetic();
        let words = text.split(move |c| !is_letter(c)).filter(|word| !word.is_ascii());
        words.map(Word::of).filter(|word| word.letters > BY_CHANCE)
    }

    fn of(word: &str) -> Word {
        let small = word.chars().filter_map(|c| c.to_lowercase().next());
        let plain = small.map(|c| VARIANTS.iter().find(|it| it.0 == c).map_or(c, |it| it.1));
        plain.fold(Word { hash: 0, letters: 0 }, |Word { hash, letters }, c| {
            let mixed = (hash ^ u64::from(c)).wrapping_mul(0x9E37_79B9_7F4A_7C15);
            Word { hash: mixed ^ mixed >> 29, letters: letters + 1 }
        })
    }

    /// Its bits in a filter of `length` bytes, each as a byte's index and a mask.
    pub fn bits(self, length: usize) -> impl Iterator<Item = (usize, u8)> {
        (0..PROBES).map(move |probe| {
            let hash = self.hash.wrapping_add(probe.wrapping_mul(self.hash.rotate_left(32)));
            let bit = ((hash >> 32) * (8 * length as u64)) >> 32;
            (bit as usize / 8, 1 << (bit % 8))
        })
    }

    fn is_known(self) -> bool {
        self.bits(MODEL.words.len()).all(|(byte, mask)| MODEL.words[byte] & mask != 0)
    }
}

/// How many letters of `text` are in known words, beyond what chance explains. A word counts once.
pub fn known_letters(text: &str) -> usize {
    let mut known: Vec<_> = Word::all_in(text).filter(|word| word.is_known()).collect();
    known.sort_unstable();
    known.dedup();
    known.iter().map(|word| word.letters.min(PROOF) - BY_CHANCE).sum()
}
