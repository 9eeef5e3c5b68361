//! Correct text that is not prose: drawings, quoted signs, alphabets, letters typed on the wrong
//! keyboard. The language model finds it dear, and some encoding makes cheaper letters of it.

use std::collections::HashSet;

use super::judge::{Reading, is_usual_sign};
use super::reader::LOST;

/// For a text to be no language at all, but a picture, a formula or a list of characters.
const ORNAMENT: f32 = 22.0;
const MOST_ORNAMENTS: usize = 32;
/// For Latin words to have Cyrillic letters of the same shape.
const LOOK_ALIKES: f32 = 16.0;
const CYRILLIC_SHAPES: &str = "аеорсухіАВЕКМНОРСТХІ";
const LATIN_SHAPES: &[u8] = b"aeopcyxiABEKMHOPCTXI";
const SHORTEST_ALPHABET: usize = 6;

/// The bits of `text` as an ornament, which knows no words, but repeats its characters or runs
/// through the alphabet. A repair must beat this too, or it only finds a language in noise.
fn as_ornament(text: &str) -> f32 {
    let (mut bits, mut before, mut seen) = (ORNAMENT, ' ', Vec::new());
    for c in text.chars() {
        let is_new = !seen.contains(&c);
        bits += match c {
            _ if c == before => 1.0,
            _ if u32::from(c) == u32::from(before) + 1 && !c.is_ascii() => 3.0,
            _ if !before.is_ascii()
                && c.is_alphabetic()
                && c > before
                && u32::from(c) - u32::from(before) <= 8 =>
            {
                6.0
            }
            '\u{80}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}' | LOST => 28.0,
            _ if !is_new => 2.0 + seen.len().ilog2() as f32,
            ..='\x7F' => 7.0,
            ..'\u{2500}' | '\u{FF61}'..='\u{FF9F}' => 10.0,
            '\u{2500}'..'\u{2E80}' => 12.0,
            _ => 18.0,
        };
        seen.extend(is_new.then_some(c));
        before = c;
        if seen.len() > MOST_ORNAMENTS {
            return f32::INFINITY;
        }
    }
    bits
}

/// By how much `text` is likelier than the language model thinks, as an ornament or as mistyped.
pub fn noise(text: &str, reading: &Reading) -> f32 {
    ornament_gain(text).max(look_alike_gain(text, reading))
}

fn ornament_gain(text: &str) -> f32 {
    let words = text.split_inclusive(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    let odd: String = words.filter(|word| !word.is_ascii()).collect();
    let odd = odd.trim_end_matches(|c: char| c.is_ascii() && !c.is_ascii_alphabetic());
    let bits = as_ornament(odd);
    if bits.is_finite() { (Reading::of(odd).bits - bits).max(0.0) } else { 0.0 }
}

fn look_alike_gain(text: &str, reading: &Reading) -> f32 {
    let as_latin = |c: char| match CYRILLIC_SHAPES.chars().position(|shape| shape == c) {
        Some(index) => char::from(LATIN_SHAPES[index]),
        None => c,
    };
    let mend = |word: &str| match word.contains(|c: char| c.is_ascii_alphabetic()) {
        true => word.chars().map(as_latin).collect(),
        false => word.to_owned(),
    };
    let meant: String = text.split_inclusive(|c: char| !c.is_alphabetic()).map(mend).collect();
    if meant == text {
        return 0.0;
    }
    (reading.bits - Reading::of(&meant).bits - LOOK_ALIKES).max(0.0)
}

/// `text` without the runs beyond ASCII that could not be words under any repair; `None` if it has none.
pub fn strip(text: &str) -> Option<String> {
    let (mut kept, mut done) = (String::new(), 0);
    while let Some(found) = text[done..].find(|c: char| !c.is_ascii()) {
        let start = done + found;
        let end = text[start..].find(|c: char| c.is_ascii()).map_or(text.len(), |at| start + at);
        let is_kept = !is_wordless(&text[..start], &text[start..end], &text[end..]);
        kept.push_str(&text[done..if is_kept { end } else { start }]);
        done = end;
    }
    kept.push_str(&text[done..]);
    (kept.len() < text.len()).then_some(kept)
}

fn is_wordless(before: &str, run: &str, after: &str) -> bool {
    let run: Vec<char> = run.chars().collect();
    if run.iter().any(|c| matches!(*c, '\u{80}'..='\u{9F}' | '\u{E000}'..='\u{F8FF}' | LOST)) {
        return false;
    }
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_apart = !before.ends_with(is_letter) && !after.starts_with(is_letter);
    let is_between_words = before.strip_suffix(' ').is_some_and(|it| it.ends_with(is_letter))
        && after.strip_prefix(' ').is_some_and(|it| it.starts_with(is_letter));
    if let [_] = run[..] {
        return is_apart && !is_between_words;
    }
    let rises = run.windows(2).filter(|pair| u32::from(pair[1]) == u32::from(pair[0]) + 1).count();
    let is_alphabet = run.len() >= SHORTEST_ALPHABET && 4 * rises >= 3 * (run.len() - 1);
    let is_pattern = 2 * HashSet::<&char>::from_iter(&run).len() <= run.len()
        || run.windows(3).any(|three| three[0] == three[1] && three[1] == three[2]);
    let is_trim = |&c: &char| is_usual_sign(c) || matches!(c, '‚' | '‹' | '›' | '▀'..='◿');
    is_alphabet
        || is_pattern && !run.iter().any(|c| c.is_alphabetic())
        || is_apart && run.iter().all(is_trim)
}

/// A rule of three, and the corners and tees that may stand to its left and to its right.
const JOINTS: [(&str, &str, &str); 2] =
    [("┌└├┬┴┼╓╙╟╥╨╫", "───", "┐┘┤┬┴┼╖╜╢╥╨╫"), ("╔╚╠╦╩╬╒╘╞╤╧╪", "═══", "╗╝╣╦╩╬╕╛╡╤╧╪")];

/// Whether `repair` makes a drawing of `text`.
pub fn is_mended(text: &str, repair: &str) -> bool {
    has_joint(repair) && !has_joint(text)
}

/// Whether a rule meets a corner that fits it, as bytes seldom do by chance.
fn has_joint(text: &str) -> bool {
    JOINTS.iter().any(|(left, rule, right)| {
        let mut between = text.split(rule).peekable();
        std::iter::from_fn(|| Some((between.next()?, *between.peek()?))).any(|(before, after)| {
            before.ends_with(|c| left.contains(c))
                || after.trim_start_matches(|c| rule.contains(c)).starts_with(|c| right.contains(c))
        })
    })
}
