//! What the language model makes of a text.

use std::ops::Range;
use std::sync::LazyLock;

use crate::language::words::known_letters;
use crate::language::{Language, LanguageSet, Scorer};
use crate::mojibake::channel::LOST;

/// Long words are judged in parts of this many characters.
const LONGEST_CHUNK: usize = 8;
/// No text costs less, except for its runs of one character.
const LEAST_BITS_A_BYTE: f32 = 1.0;

pub static AT_START: LazyLock<Scorer> = LazyLock::new(|| Scorer::new(None));

#[derive(Clone, Debug, Default)]
pub struct Plausibility {
    pub bits: f32,
    /// How many of them it saves where it is a list of characters.
    pub saved_as_list: f32,
    pub known_letters: usize,
    /// A word that comes again is no new evidence, though it costs its bits each time. This much is new.
    pub share_new: f32,
    /// By how much its oddest stretch costs more than ordinary text: about what a repair can gain.
    pub oddness: f32,
    /// That stretch.
    pub oddest: Range<usize>,
    /// The likeliest language at its end.
    pub language: Option<Language>,
}

/// The punctuation beyond ASCII that any prose may have.
pub fn is_usual_sign(c: char) -> bool {
    matches!(c, '\u{A0}' | '«' | '»' | '–' | '—' | '‘' | '’' | '“' | '”' | '„' | '…')
}

/// The bits that a character of ordinary text costs, a little generously.
fn allowance(c: char) -> f32 {
    match c {
        LOST => 16.0,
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

/// The share of the characters beyond ASCII that the text has not had before, between the same two.
fn share_new(text: &str) -> f32 {
    let (mut triples, mut last) = (Vec::with_capacity(text.len() / 2), [' '; 2]);
    for next in text.chars().chain([' ']) {
        if !last[1].is_ascii() {
            triples.push(u64::from(last[0]) << 42 | u64::from(last[1]) << 21 | u64::from(next));
        }
        last = [last[1], next];
    }
    let all = triples.len();
    triples.sort_unstable();
    triples.dedup();
    triples.len().max(1) as f32 / all.max(1) as f32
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
        let mut found = Self::default();
        let mut repeated = None;
        let (mut done, mut run_start, mut run_oddness) = (0, 0, 0.0f32);
        while let Some(length) = text.as_bytes()[done..].iter().position(|byte| !byte.is_ascii()) {
            let plain = &text[done..done + length];
            let start = done + plain.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
            if start > done {
                scorer.push(&text[done..start]);
                found.bits = scorer.bits();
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
            scorer.push(&text[start..done]);
            if done == text.len() {
                scorer.push("\n");
                allowed += allowance('\n');
            }
            let before = std::mem::replace(&mut found.bits, scorer.bits());
            let is_hopeless = |bytes: usize| found.bits + LEAST_BITS_A_BYTE * bytes as f32 > limit;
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
            run_oddness += found.bits - before - allowed;
            if run_oddness > found.oddness || found.oddest.is_empty() {
                (found.oddness, found.oddest) = (run_oddness, run_start..done);
            }
        }
        if done < text.len() || text.is_empty() {
            scorer.push(&text[done..]);
            scorer.push("\n");
            found.bits = scorer.bits();
        }
        found.saved_as_list = found.bits - scorer.bits_with_lists();
        found.known_letters = known_letters(text);
        found.share_new = share_new(text);
        found.language = scorer.language();
        Some(found)
    }
}
