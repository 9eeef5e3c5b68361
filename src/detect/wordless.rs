//! English with a few signs. Some code page makes a letter of any sign, and one letter alone costs
//! less than most signs, so an encoding that is made for other languages must find a word of them.

use super::hints::Hints;
use super::priors::{self, WINDOWS_1252};
use crate::encoding::{Codec, Encoding};
use crate::language::is_letter;
use crate::language::words::known_letters;

/// For English with only signs and lone letters to be in an encoding that is made for other words.
const WORDLESS: f32 = 9.0;
const EACH_SIGN: f32 = 4.0;
/// English is at home in the pages of DOS and the Mac too, but few files are still in them.
const SHARE_AT_HOME: f32 = 0.6;
const NO_BREAK_SPACE: u8 = 0xA0;
/// That space and `… ’ – —`, in windows-1252.
const STRAY_SIGNS: [u8; 5] = [NO_BREAK_SPACE, 0x85, 0x92, 0x96, 0x97];
const MOST_SIGNS: usize = 8;
/// ASCII letters that make a text English, rather than a letter or two of any language.
const SOME_WORDS: usize = 6;

/// The bits that a wordless reading of `bytes` pays.
pub fn fee(bytes: &[u8]) -> f32 {
    let signs = bytes.iter().filter(|byte| !byte.is_ascii()).take(MOST_SIGNS).count();
    WORDLESS + EACH_SIGN * signs as f32
}

pub fn has_plain_words(bytes: &[u8]) -> bool {
    bytes.iter().filter(|byte| byte.is_ascii_alphabetic()).take(SOME_WORDS).count() == SOME_WORDS
}

/// How much of it the reading that these encodings share has to pay.
pub fn share(encodings: &[Encoding], bytes: &[u8], hints: &Hints, lacks_utf8: bool) -> f32 {
    let is_default = |&it: &Encoding| it == WINDOWS_1252 || hints.declared == Some(it);
    let is_western = encodings.iter().any(|&it| priors::of(it).is_western);
    let pays = match encodings.first().map(|&it| (it, it.codec())) {
        Some((_, Codec::Utf8)) => return f32::from(lacks_utf8 && has_only_faults(bytes)),
        _ if encodings.iter().any(is_default) => false,
        Some((it, Codec::Single(_))) => {
            let text = it.decode(bytes);
            let has_word = match has_only_stray_signs(bytes) {
                true => known_letters(&text) > 0,
                false => has_word(&text),
            };
            !(has_word || is_western && has_signs_of_old(&text))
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

/// Keyboards and web pages slip these signs in beside any word, and DOS and the Mac have letters for
/// them. Only a known word proves those letters, or for `á` a word that goes on in small letters.
fn has_only_stray_signs(bytes: &[u8]) -> bool {
    bytes.iter().all(|byte| byte.is_ascii() || STRAY_SIGNS.contains(byte))
        && !bytes.split(|&byte| byte == NO_BREAK_SPACE).rev().skip(1).any(ends_in_small_letters)
}

/// The letters of an escape or a placeholder, as in `\n` and `%s`, do not count.
fn ends_in_small_letters(bytes: &[u8]) -> bool {
    let before_word = bytes.iter().rfind(|byte| !byte.is_ascii_alphanumeric());
    bytes.last().is_some_and(u8::is_ascii_lowercase) && !matches!(before_word, Some(b'\\' | b'%'))
}

/// Whether `text` has what DOS and the Mac had before Windows: boxes, or curly quotes.
fn has_signs_of_old(text: &str) -> bool {
    let is_box = |c: &char| matches!(c, '─'..='■');
    // One piece draws nothing, however often it is quoted: `"░"` has the byte of `"°"`.
    let mut boxes = text.chars().filter(is_box);
    let has_two_kinds = boxes.next().is_some_and(|first| boxes.any(|c| c != first));
    let has_run = text.chars().zip(text.chars().skip(1)).any(|(c, next)| c == next && is_box(&c));
    has_two_kinds || has_run || text.contains(['‘', '’', '“', '”'])
}

/// Whether, as UTF-8, there are bad bytes before the end and nothing else beyond ASCII.
fn has_only_faults(bytes: &[u8]) -> bool {
    str::from_utf8(bytes).is_err_and(|error| error.error_len().is_some())
        && bytes.utf8_chunks().all(|chunk| chunk.valid().is_ascii())
}

/// Whether some letter beyond ASCII stands beside another of its script.
pub fn has_word(text: &str) -> bool {
    let is_latin = |c: char| c < '\u{250}';
    let mut before = ' ';
    text.chars().any(|c| {
        let before = std::mem::replace(&mut before, c);
        let joins = is_letter(before) && is_latin(before) == is_latin(c);
        is_letter(c) && joins && !(c.is_ascii() && before.is_ascii())
    })
}
