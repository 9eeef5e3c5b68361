//! English with a few signs. Some code page makes a letter of any sign, and one letter alone costs
//! less than most signs, so an encoding that is made for other languages must find a word of them.

use super::hints::Hints;
use super::priors;
use crate::encoding::{Codec, Encoding, builtin};
use crate::language::Scorer;

/// For English with only signs and lone letters to be in an encoding that is made for other words.
const WORDLESS: f32 = 9.0;
const EACH_SIGN: f32 = 3.0;
/// English is at home in the pages of DOS and the Mac too, but few files are still in them.
const SHARE_AT_HOME: f32 = 0.6;
const WINDOWS_1252: Encoding = builtin("windows-1252");
const SHORTEST_LIST: usize = 5;
const MOST_SIGNS: usize = 8;
/// ASCII letters that make a text English, rather than a letter or two of any language.
const SOME_WORDS: usize = 6;

/// The bits that a wordless reading of `bytes` pays.
pub fn fee(bytes: &[u8], hints: &Hints) -> f32 {
    let signs = bytes.iter().filter(|byte| !byte.is_ascii()).take(MOST_SIGNS).count();
    if hints.language.is_none() && is_english(bytes) {
        WORDLESS + EACH_SIGN * signs as f32
    } else {
        0.0
    }
}

/// The bits that a reading saves if all it has beyond ASCII is a list of letters, as code quotes
/// them: `allowed = "ÄÖÜäöüß"`. As a word, that would be likelier in Greek.
pub fn saved_as_letter_list(bytes: &[u8], encoding: Encoding) -> f32 {
    let mut runs = bytes.split(u8::is_ascii).filter(|run| !run.is_empty());
    let (Some(run), None) = (runs.next(), runs.next()) else { return 0.0 };
    let letters = encoding.decode(run);
    if run.len() < SHORTEST_LIST || !is_english(bytes) || !letters.chars().all(char::is_alphabetic)
    {
        return 0.0;
    }
    let mut scorer = Scorer::new(None);
    scorer.push(&letters);
    scorer.push("\n");
    scorer.bits() - scorer.bits_with_lists()
}

fn is_english(bytes: &[u8]) -> bool {
    bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).count() >= SOME_WORDS
}

/// How much of it the reading that these encodings share has to pay.
pub fn share(encodings: &[Encoding], bytes: &[u8], hints: &Hints, lacks_utf8: bool) -> f32 {
    let is_default = |&it: &Encoding| it == WINDOWS_1252 || hints.declared == Some(it);
    let is_western = encodings.iter().any(|&it| priors::of(it).is_western);
    // What DOS and the Mac had before Windows: boxes, and curly quotes.
    let is_its_own = |c: char| matches!(c, '─'..='■' | '‘'..='”');
    let pays = match encodings.first().map(|&it| (it, it.codec())) {
        Some((_, Codec::Utf8)) => return f32::from(lacks_utf8 && has_only_faults(bytes)),
        _ if encodings.iter().any(is_default) => false,
        Some((it, Codec::Single(_))) => {
            let text = it.decode(bytes);
            !(has_word(&text) || is_western && text.contains(is_its_own))
        }
        // Two high bytes are one ideograph, which may be a word.
        Some((it, Codec::Double(_))) => {
            bytes.windows(2).all(|pair| pair.iter().any(u8::is_ascii))
                && !has_word(&it.decode(bytes))
        }
        _ => false,
    };
    f32::from(pays) * if is_western { SHARE_AT_HOME } else { 1.0 }
}

/// Whether, as UTF-8, there are bad bytes before the end and nothing else beyond ASCII.
fn has_only_faults(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some())
        && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
}

/// Whether some letter beyond ASCII stands beside another of its script.
fn has_word(text: &str) -> bool {
    let is_latin = |c: char| c < '\u{250}';
    let mut before = ' ';
    text.chars().any(|c| {
        let before = std::mem::replace(&mut before, c);
        let joins = before.is_alphabetic() && is_latin(before) == is_latin(c);
        c.is_alphabetic() && joins && !(c.is_ascii() && before.is_ascii())
    })
}
