//! How plausible is this text? One model of all of Unicode, in about ninety languages and
//! a blend of four hundred others.
//!
//! The cost of a text is the number of bits that the model needs to write it down. Two readings of
//! the same bytes can be compared directly, whatever their scripts and lengths: a reading that costs
//! 10 bits less is about a thousand times as likely. Prose costs 3 to 4 bits a letter and 8 to 10 a
//! Chinese character; misread text costs two to four times as much.
//!
//! Words are priced by letter trigrams (bigrams for Chinese, Japanese and Korean) under every language
//! of their script at once. A text may change language or script, or hold a foreign word, at a price.
//! What stands between words, and letter case, are priced by a model of character classes.
//! That is prose, which [`Scorer`] prices. [`Mixture`] adds the kinds of text that have no spelling.

mod catalog;
pub mod format;
pub mod mixture;
mod plausibility;
pub mod respelled;
mod scorer;
pub mod steps;
pub mod words;

pub use catalog::{Language, LanguageSet, Script};
pub use mixture::{Bits, Mixture};
pub use plausibility::Plausibility;
pub use scorer::{AT_START, Scorer, composes};

/// The bits needed to write `text`, under the languages that suit it best.
pub fn cost(text: &str) -> f32 {
    let mut scorer = Scorer::new(None);
    scorer.push(text);
    scorer.bits()
}

/// The bits that `character` costs with no context, in the language that uses it most.
/// One table look-up, to sift candidates before a [`Scorer`] sees them.
pub fn char_cost(character: char) -> f32 {
    f32::from(format::MODEL.character(character).alone) / f32::from(format::BIT)
}

/// Whether `c` is a letter that some language writes in the Latin script.
pub fn is_latin(c: char) -> bool {
    matches!(c, 'A'..='Z' | 'a'..='z' | 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='\u{24F}' | '\u{1E00}'..='\u{1EFF}')
}

/// The punctuation beyond ASCII that any prose may have.
pub fn is_usual_sign(c: char) -> bool {
    matches!(c, '\u{A0}' | '«' | '»' | '–' | '—' | '‘' | '’' | '“' | '”' | '„' | '…')
}

/// Whether `c` is a letter, and no bare accent such as `ˇ`, which Unicode counts among them.
pub fn is_letter(c: char) -> bool {
    c.is_alphabetic() && !('ʰ'..='˿').contains(&c)
}

/// Whether some letter beyond ASCII stands beside another of its script.
pub fn has_word(text: &str) -> bool {
    let is_in_latin_blocks = |c: char| c < '\u{250}';
    let mut before = ' ';
    text.chars().any(|c| {
        let before = std::mem::replace(&mut before, c);
        !(c.is_ascii() && before.is_ascii())
            && is_in_latin_blocks(before) == is_in_latin_blocks(c)
            && is_letter(before)
            && is_letter(c)
    })
}

/// The language that most of `text` is written in, or `None` if it has no words in a known one.
pub fn identify(text: &str) -> Option<Language> {
    let mut scorer = Scorer::new(None);
    let mut votes = [0; Language::COUNT];
    for (index, word) in text.split_inclusive(|c: char| !c.is_alphabetic()).enumerate() {
        scorer.push(word);
        let Some(language) = scorer.language() else {
            continue;
        };
        // Markup and code are ASCII, and say little about the text that they carry.
        let letters = word.chars().filter(|c| c.is_alphabetic());
        let weight: usize = letters.map(|c| if c.is_ascii() { 1 } else { 10 }).sum();
        // The first words are judged on the least evidence.
        votes[language.index()] += weight * (1 + index.min(20)).pow(2);
    }
    Language::all()
        .filter(|language| votes[language.index()] > 0)
        .max_by_key(|language| votes[language.index()])
}

#[cfg(test)]
mod tests;
