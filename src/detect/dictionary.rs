//! Dictionaries and tables of variants list characters that prose seldom has, so that two letters
//! of some code page are cheaper than each. A double-byte reading therefore has a second price,
//! in which a rare character costs little more than a common one.

use crate::language::char_cost;

/// For a text to be such a list.
const START: f32 = 40.0;
/// What a listed character costs: in any case, and as a share of its cost in prose.
const LISTED: (f32, f32) = (5.0, 0.33);

#[derive(Default)]
pub struct Dictionary {
    characters: Vec<char>,
    saved: f32,
}

impl Dictionary {
    /// Only a new character saves anything: a drawing reads as a few rare ones, many times over.
    pub fn read(&mut self, text: &str) {
        for character in text.chars().filter(|&c| is_listed(c)) {
            if !self.characters.contains(&character) {
                self.characters.push(character);
                let bits = char_cost(character);
                self.saved += bits - (LISTED.0 + LISTED.1 * bits);
            }
        }
    }

    /// The bits by which the text so far is cheaper as a list than as words, if it is.
    pub fn saved(&self) -> f32 {
        (self.saved - START).max(0.0)
    }
}

/// Bopomofo, Hangul letters and ideographs. Rare Hangul syllables are what Chinese looks like in EUC-KR.
fn is_listed(character: char) -> bool {
    matches!(character, 'ㄅ'..='ㆎ' | '㐀'..='鿿')
}
