//! What the language model makes of a text.

use std::ops::Range;

use super::words::known_letters;
use super::{AT_START, Bits, Language, LanguageSet, Mixture, is_usual_sign};

/// Long words are judged in parts of this many characters.
const LONGEST_CHUNK: usize = 8;
/// No text costs less, except for its runs of one character.
const LEAST_BITS_A_BYTE: f32 = 1.0;

#[derive(Clone, Debug, Default)]
pub struct Plausibility {
    pub bits: Bits,
    /// Its bits as prose, with each word counted as often as it comes. A search is pruned by these.
    pub plain_bits: f32,
    pub known_letters: usize,
    /// By how much its oddest stretch costs more than ordinary text: about what a repair can gain.
    pub oddness: f32,
    /// That stretch.
    pub oddest: Range<usize>,
    /// The likeliest language at its end.
    pub language: Option<Language>,
}

/// The bits that a character of ordinary text costs, a little generously.
fn allowance(c: char) -> f32 {
    match c {
        char::REPLACEMENT_CHARACTER => 16.0,
        _ if is_usual_sign(c) => 9.0,
        '\u{3040}'..='\u{30FF}' => 6.0,
        '\u{AC00}'..='\u{D7AF}' => 8.0,
        '\u{2E80}'.. => 9.5,
        _ => 4.0,
    }
}

/// The length of the characters that equal the one before them.
fn repeated_bytes(text: &str) -> usize {
    let pairs = text.chars().zip(text.chars().skip(1));
    pairs.filter(|(before, c)| before == c).map(|(_, c)| c.len_utf8()).sum()
}

impl Plausibility {
    pub fn of(text: &str) -> Self {
        Self::within(text, None, f32::INFINITY).unwrap_or_default()
    }

    /// Gives up once the text is sure to cost more than `limit`.
    pub fn within(text: &str, languages: Option<&LanguageSet>, limit: f32) -> Option<Self> {
        let mut scorer = AT_START.clone();
        if let Some(languages) = languages {
            scorer = scorer.expecting(*languages);
        }
        let (mut mixture, mut found) = (Mixture::new(scorer), Self::default());
        let mut repeated = None;
        let (mut done, mut run_start, mut run_oddness) = (0, 0, 0.0f32);
        while let Some(length) = text.as_bytes()[done..].iter().position(|byte| !byte.is_ascii()) {
            let plain = &text[done..done + length];
            let start = done + plain.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
            if start > done {
                mixture.push(&text[done..start]);
                found.plain_bits = mixture.prose().bits();
            }
            let (mut allowed, mut count) = (0.0, 0);
            done = start;
            for c in text[start..].chars() {
                (allowed, done) = (allowed + allowance(c), done + c.len_utf8());
                count += usize::from(!c.is_ascii());
                if count == LONGEST_CHUNK || c.is_ascii() && !c.is_ascii_alphabetic() {
                    break;
                }
            }
            mixture.push(&text[start..done]);
            if done == text.len() {
                mixture.push("\n");
                allowed += allowance('\n');
            }
            let before = std::mem::replace(&mut found.plain_bits, mixture.prose().bits());
            let is_hopeless =
                |bytes: usize| found.plain_bits + LEAST_BITS_A_BYTE * bytes as f32 > limit;
            let rest = &text[done..];
            if is_hopeless(rest.len())
                && is_hopeless(
                    rest.len()
                        .saturating_sub(*repeated.get_or_insert_with(|| repeated_bytes(rest))),
                )
            {
                return None;
            }
            if run_oddness <= 0.0 {
                (run_start, run_oddness) = (start, 0.0);
            }
            run_oddness += found.plain_bits - before - allowed;
            if run_oddness > found.oddness || found.oddest.is_empty() {
                (found.oddness, found.oddest) = (run_oddness, run_start..done);
            }
        }
        if done < text.len() || text.is_empty() {
            mixture.push(&text[done..]);
            mixture.push("\n");
            found.plain_bits = mixture.prose().bits();
        }
        found.bits = mixture.bits();
        found.known_letters = known_letters(text);
        found.language = mixture.prose().language();
        Some(found)
    }
}
