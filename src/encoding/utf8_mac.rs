//! UTF-8 with decomposed letters, as HFS+ stores names and as macOS's iconv names it. A letter with its
//! marks is one token, which reads as the composed character.

use unicode_normalization::char::{compose, decompose_canonical};

use super::token::{Step, TokenKind, character};
use super::utf8;

/// A Korean syllable of three parts.
pub const LONGEST_TOKEN: usize = 9;
/// How far a search for a boundary goes back.
const REACH: usize = 64;

/// Apple leaves these ranges as they are.
fn is_exempt(c: char) -> bool {
    matches!(c as u32, 0x2000..=0x2FFF | 0xF900..=0xFAFF | 0x2_F800..=0x2_FAFF)
}

pub fn step(bytes: &[u8]) -> Step {
    let first = utf8::step(bytes);
    let (mut length, TokenKind::Char(mut letter)) = first else { return first };
    while bytes.get(length).is_some_and(|&lead| lead >= 0xCC)
        && let (more, TokenKind::Char(mark)) = utf8::step(&bytes[length..])
        && let Some(composed) = compose(letter, mark).filter(|&c| !is_exempt(c))
        && length + more <= LONGEST_TOKEN
    {
        (length, letter) = (length + more, composed);
    }
    character(length, letter)
}

/// The start of a character at or before `at` that nothing before it can take.
pub fn boundary(window: &[u8], at: usize) -> Option<usize> {
    let stands_alone = |&start: &usize| match window[start..] {
        [..0x80 | 0xC2..0xCC | 0xD0..=0xD7 | 0xE4..=0xEF, ..] => true,
        // The first part of a Korean syllable, and kana without their voicing marks.
        [0xE1, 0x84, ..] | [0xE3, 0x81 | 0x83, ..] => true,
        _ => false,
    };
    (at.saturating_sub(REACH)..=at).rfind(stands_alone)
}

/// A character whose parts would not read back as itself is written whole.
pub fn encode(c: char, out: &mut Vec<u8>) {
    let start = out.len();
    decompose_canonical(c, |part| out.extend(part.encode_utf8(&mut [0; 4]).bytes()));
    if step(&out[start..]) != character(out.len() - start, c) {
        out.truncate(start);
        out.extend(c.encode_utf8(&mut [0; 4]).bytes());
    }
}

#[test]
fn letters_are_written_apart_and_read_together() {
    let mac: super::Encoding = "utf8-mac".parse().unwrap();
    let (whole, apart) =
        ("ệ 한 が ≠ \u{F900}", "e\u{323}\u{302} \u{1112}\u{1161}\u{11AB} か\u{3099} ≠ \u{F900}");
    assert_eq!(mac.encode(whole).unwrap(), apart.as_bytes());
    assert_eq!([mac.decode(apart.as_bytes()), mac.decode(whole.as_bytes())], [whole; 2]);
}
