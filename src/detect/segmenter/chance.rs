//! Among many words, some read better in another encoding by chance: 时 in GBK is `ʱ` in UTF-8, and
//! ㅅ in EUC-KR is さ in EUC-JP. Such words may follow a class, but cannot bring it in.

use crate::detect::excerpt::ByteSet;
use crate::detect::words::Shape;
use crate::language::{char_cost, has_word};

/// The most bits by which such a word leads by chance.
pub const LEAD: f32 = 18.0;
/// The most that the characters of real UTF-8 cost, for each of their bytes.
const BELIEVABLE_BYTE: f32 = 5.5;
/// A word with fewer different bytes is a character or two, quoted or repeated.
const TELLING_BYTES: usize = 4;

/// Whether a word of double-byte text may well have this shape of UTF-8.
pub fn may_pass_for_utf8(word: &[u8], shape: Shape) -> bool {
    let has_long_characters = shape.trails > shape.characters;
    let is_short = shape.trails <= 3 && (shape.faults > 0 || !has_long_characters);
    if is_short && !word.iter().any(u8::is_ascii_alphabetic) {
        return true;
    }
    let text: String = word.utf8_chunks().map(|chunk| chunk.valid()).collect();
    let bits: f32 = text.chars().filter(|c| !c.is_ascii()).map(char_cost).sum();
    let is_believable = bits <= BELIEVABLE_BYTE * (shape.characters + shape.trails) as f32;
    !(is_believable && (has_long_characters || has_word(&text)))
}

/// Whether a word of one legacy encoding may well read better in another.
pub fn may_pass_for_legacy(word: &[u8]) -> bool {
    ByteSet::of(word).descending().take(TELLING_BYTES).count() < TELLING_BYTES
}
