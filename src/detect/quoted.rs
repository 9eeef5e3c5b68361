//! Code quotes characters for their own sake: `"ÄÖÜäöüß"`, `[‘’]`, `symbol: '€'`, `┌─┐`. As words
//! they are dear, and some code page makes cheaper words of them. So a code page's reading has a
//! second price: that of ASCII with gaps, and of a set of characters to fill the gaps.

use unicode_normalization::char::is_combining_mark;
use unicode_script::{Script, UnicodeScript};

use super::priors::{self, Layout, WINDOWS_1252};
use crate::encoding::single_byte::SingleByte;
use crate::encoding::{Codec, Encoding};
use crate::language::{Scorer, char_cost};

// Bits for the gaps.
const FIRST_GAP: f32 = 8.0;
/// Where no quote, bracket or space opens it.
const UNOPENED_GAP: f32 = 2.0;
/// Given back for a gap after a letter, where its stand-in costs more than a real letter would.
const GAP_IN_WORD: f32 = -4.0;
const LONGER_GAP: f32 = 1.5;
/// Words come back to a letter, and lists do not.
const BACK_IN_GAP: f32 = 4.0;

// Bits for a character, the first time that it comes.
const JUNK: f32 = 40.0;
/// The other case of an earlier letter, or the next in Unicode after the last character.
const CLOSE_RELATIVE: f32 = 3.0;
const FIRST_LATIN_LETTER: f32 = 11.0;
const FIRST_OTHER_LETTER: f32 = 17.0;
const FURTHER_LETTER: f32 = 6.0;
const CHANGE_OF_CASE: f32 = 4.0;
const FIRST_BOX: f32 = 10.0;
const FURTHER_COMMON_BOX: f32 = 5.0;
const FURTHER_RARE_BOX: f32 = 8.0;
const COMMON_BOXES: &str = "─│┌┐└┘├┤┬┴┼═║╔╗╚╝╠╣╦╩╬█▀▄▌▐░▒▓";
/// A sign costs so much less than in prose, within the limits that follow.
const FIRST_SIGN: (f32, f32, f32) = (2.0, 6.0, 16.0);
const FURTHER_SIGN: (f32, f32, f32) = (4.0, 3.0, 7.0);
/// Code has these far more often than prose does, so they cost the least.
const CURRENCIES: &str = "€£¥¢";
const BLOCK_LENGTH: u32 = 128;

// Bits for English to be in a code page other than windows-1252.
const OTHER_WESTERN_PAGE: f32 = 2.0;
const FOREIGN_PAGE: f32 = 5.0;

/// What all readings share: the ASCII, where the gaps are, and which bytes in them are repeats.
pub struct Gaps {
    ascii: Scorer,
    /// Bits besides those of the ASCII.
    surcharge: f32,
    /// The bytes beyond ASCII, in the order in which they first come, and how often they have.
    counts: Vec<(u8, f32)>,
    last: u8,
    /// A bit for each byte that the current gap has.
    in_gap: u128,
}

impl Gaps {
    pub fn new() -> Self {
        let ascii = Scorer::new(None);
        Self { ascii, surcharge: FIRST_GAP, counts: Vec::new(), last: b' ', in_gap: 0 }
    }

    pub fn read(&mut self, bytes: &[u8]) {
        let mut ascii = String::new();
        for &byte in bytes {
            let last = std::mem::replace(&mut self.last, byte);
            if byte.is_ascii() {
                ascii.push(char::from(byte));
                self.in_gap = 0;
                continue;
            }
            // One ASCII letter stands in for a whole gap.
            let (stand_in, bits) = match last {
                0x80.. => (None, LONGER_GAP),
                b'a'..=b'z' | b'A'..=b'Z' => (Some('x'), GAP_IN_WORD),
                b'\'' | b'"' | b'[' | b' ' | b'\t'..=b'\r' => (Some('a'), 0.0),
                _ => (Some('a'), UNOPENED_GAP),
            };
            ascii.extend(stand_in);
            let bit = 1 << (byte - 0x80);
            let is_back = self.in_gap & bit != 0 && byte != last;
            self.in_gap |= bit;
            self.surcharge += bits + self.count(byte) + if is_back { BACK_IN_GAP } else { 0.0 };
        }
        self.ascii.push(&ascii);
    }

    /// Counts a byte, and gives the bits that say which earlier one it repeats, or that it is new.
    fn count(&mut self, byte: u8) -> f32 {
        let novelty = 1.0 + self.counts.len() as f32;
        let total = novelty + self.counts.iter().map(|(_, count)| count).sum::<f32>();
        let weight = match self.counts.iter_mut().find(|(known, _)| *known == byte) {
            Some((_, count)) => std::mem::replace(count, *count + 1.0),
            None => {
                self.counts.push((byte, 1.0));
                novelty
            }
        };
        (total / weight).log2()
    }
}

/// The characters that one reading quotes.
pub struct Quotation {
    page: &'static SingleByte,
    characters: Vec<Quoted>,
    bits: f32,
}

impl Quotation {
    /// For the reading that `encodings` share, and that costs `prior` bits before it has any text.
    /// `None` unless it is a code page built on ASCII.
    pub fn new(encodings: &[Encoding], prior: f32) -> Option<Self> {
        let encoding = *encodings.first()?;
        let Codec::Single(page) = encoding.codec() else { return None };
        let for_page = match () {
            () if priors::of(encoding).layout != Layout::Extended => return None,
            () if encodings.contains(&WINDOWS_1252) => 0.0,
            () if encodings.iter().any(|&it| priors::of(it).is_western) => OTHER_WESTERN_PAGE,
            () => FOREIGN_PAGE,
        };
        Some(Self { page, characters: Vec::new(), bits: prior + for_page })
    }

    /// The price of all that `gaps` has read.
    pub fn bits(&mut self, gaps: &Gaps) -> f32 {
        for &(byte, _) in &gaps.counts[self.characters.len()..] {
            let new = Quoted::new(self.page.char(byte).unwrap_or(char::REPLACEMENT_CHARACTER));
            self.bits += price(new, &self.characters);
            self.characters.push(new);
        }
        self.bits + gaps.ascii.bits() + gaps.surcharge
    }
}

/// Characters that are quoted together.
#[derive(Clone, Copy, PartialEq)]
enum Family {
    Letters(Script),
    /// By their block of Unicode.
    Signs(u32),
}

/// A character and what Unicode says of it, which is too slow to look up for every pair.
#[derive(Clone, Copy)]
struct Quoted {
    character: char,
    family: Family,
    small: u32,
    is_capital: bool,
}

impl Quoted {
    fn new(character: char) -> Self {
        // A Thai tone mark is as common as a sign, but only in Thai.
        let family = if character.is_alphabetic() || is_combining_mark(character) {
            Family::Letters(character.script())
        } else {
            Family::Signs(u32::from(character) / BLOCK_LENGTH)
        };
        let small = character.to_lowercase().next().unwrap_or(character).into();
        Self { character, family, small, is_capital: character.is_uppercase() }
    }
}

/// The bits for a character to join those quoted `earlier`.
fn price(new: Quoted, earlier: &[Quoted]) -> f32 {
    let Quoted { character, family, small, is_capital } = new;
    let is_first = !earlier.iter().any(|it| it.family == family);
    let is_other_case = earlier.iter().any(|it| it.small == small);
    let is_next = earlier.last().is_some_and(|it| it.small + 1 == small);
    let is_box = ('─'..='▟').contains(&character);
    match family {
        // Controls, private use and U+FFFD.
        Family::Signs(_) if character.is_control() || character >= '\u{E000}' => JUNK,
        _ if is_other_case || is_next && !is_first => CLOSE_RELATIVE,
        Family::Letters(script) => {
            let letter = match script {
                _ if !is_first => FURTHER_LETTER,
                Script::Latin => FIRST_LATIN_LETTER,
                _ => FIRST_OTHER_LETTER,
            };
            let last = earlier.iter().rfind(|it| matches!(it.family, Family::Letters(_)));
            let keeps_case = is_capital == last.is_some_and(|it| it.is_capital);
            letter + if keeps_case { 0.0 } else { CHANGE_OF_CASE }
        }
        _ if is_box && is_first => FIRST_BOX,
        _ if COMMON_BOXES.contains(character) => FURTHER_COMMON_BOX,
        _ if is_box => FURTHER_RARE_BOX,
        Family::Signs(_) => {
            let (discount, least, most) = if is_first { FIRST_SIGN } else { FURTHER_SIGN };
            let most = if CURRENCIES.contains(character) { least } else { most };
            (char_cost(character) - discount).clamp(least, most)
        }
    }
}
