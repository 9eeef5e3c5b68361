//! The rival that every reading has: the bytes are in an encoding that the registry lacks, or are
//! characters that no language explains. A winner that does not beat it is in doubt.

use super::excerpt::ByteSet;
use crate::encoding::{Codec, Encoding, Token};
use crate::language;

/// For the bytes to be gibberish at all; and to be a list of single characters, as code often has.
const START: f32 = 45.0;
const START_OF_A_LIST: f32 = 4.0;
const SHORTEST_LIST: usize = 3;
/// For each high byte; twice for one that stands alone, as symbols do. In a code page, and in a
/// double-byte encoding, where a list of names costs nearly as much as random pairs.
const HIGH_BYTE: [f32; 2] = [6.5, 8.0];
const ANY_BYTE: f32 = 8.0;
/// For each cell of a table, which holds a name or an abbreviation more often than prose does.
const CELL: f32 = 14.0;

/// The bits above which the reading of `bytes` as `winner` is no better than gibberish.
pub fn cost(bytes: &[u8], winner: Option<Encoding>) -> f32 {
    let Some(winner) = winner.filter(|&it| it != Encoding::UTF_8) else { return f32::INFINITY };
    let codec = winner.codec();
    if !codec.extends_ascii() {
        return (START + on_ascii(bytes, HIGH_BYTE[0])).min(START + ANY_BYTE * bytes.len() as f32);
    }
    let start = if is_list(bytes) { START_OF_A_LIST } else { START };
    start + on_ascii(bytes, HIGH_BYTE[usize::from(matches!(codec, Codec::Double(_)))])
}

fn on_ascii(bytes: &[u8], high_byte: f32) -> f32 {
    let plain: String =
        bytes.iter().filter(|byte| byte.is_ascii()).map(|&byte| char::from(byte)).collect();
    let lone = bytes.split(u8::is_ascii).filter(|run| run.len() == 1).count();
    let starts_cell = |pair: &&[u8]| b",;\t|\n".contains(&pair[0]) && !pair[1].is_ascii();
    language::cost(&plain)
        + high_byte * (bytes.len() - plain.len() + lone) as f32
        + CELL * bytes.windows(2).filter(starts_cell).count() as f32
}

/// Whether there are several different high bytes, and none has a letter or a digit beside it.
fn is_list(bytes: &[u8]) -> bool {
    let words = bytes.split(|byte| byte.is_ascii() && !byte.is_ascii_alphanumeric());
    let different = ByteSet::of(bytes).descending().filter(|byte| !byte.is_ascii()).count();
    different >= SHORTEST_LIST && words.filter(|it| !it.is_ascii()).all(|it| it.len() == 1)
}

/// Whether all that is beyond ASCII is one byte, which reads as a letter with no word around it. Any
/// encoding has some letter there, so the model's liking for this one is little evidence.
pub fn is_lone_letter(bytes: &[u8], winner: Encoding) -> bool {
    let has_word = |token: Token| {
        let (before, after) = (&bytes[..token.offset as usize], &bytes[token.end() as usize..]);
        let [before, after] = [
            before.strip_suffix(b" ").unwrap_or(before).last(),
            after.strip_prefix(b" ").unwrap_or(after).first(),
        ];
        [before, after]
            .into_iter()
            .flatten()
            .any(|byte| byte.is_ascii_alphanumeric() || !byte.is_ascii())
    };
    let mut beyond_ascii =
        winner.tokens(bytes).filter(|token| token.chars().any(|c| !c.is_ascii()));
    ByteSet::of(bytes).descending().filter(|byte| !byte.is_ascii()).count() == 1
        && beyond_ascii.all(|token| token.chars().all(language::is_letter) && !has_word(token))
}
