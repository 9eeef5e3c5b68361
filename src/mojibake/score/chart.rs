//! Code charts: characters in the order of their codes, as converters, fonts and tests list them.
//! The same codes are a chart in every other encoding too, and often one of commoner characters.

use crate::encoding::{Codec, Encoding};
use crate::mojibake::channel::recover_bytes::byte_in;
use crate::mojibake::channel::vendor_codes::{code, widest};

/// Only so many characters are looked at.
const LONGEST_LOOK: usize = 48;
/// Words have shorter stretches of the alphabet by chance, as Russian `стул` has.
const FEWEST_STEPS: usize = 3;
/// Among thousands of ideographs or syllables, even a near neighbour in Unicode is no chance.
const FIRST_IDEOGRAPH: char = '\u{3400}';
const NEAR: u32 = 16;

/// Whether most characters beyond ASCII follow the one before them, in `encoding` or in Unicode.
pub fn is_chart(text: &str, encoding: Encoding) -> bool {
    let code_of = |c: char| match encoding.codec() {
        Codec::Single(page) => byte_in(page, c).map(u32::from),
        Codec::Double(set) => code(widest(set), c).map(u32::from),
        _ => None,
    };
    let (mut last, mut pairs, mut steps) = (None, 0, 0);
    for c in text.chars().filter(|c| !c.is_ascii()).take(LONGEST_LOOK) {
        // An alphabet may have each letter in both cases: `ÀàÁá`.
        if last.is_some_and(|(capital, _)| c != capital && char::to_lowercase(capital).eq([c])) {
            (pairs, steps) = (pairs + 1, steps + 1);
            continue;
        }
        let code = code_of(c);
        let Some((before, code_before)) = last.replace((c, code)) else { continue };
        let is_next = code.is_some() && code == code_before.map(|it| it + 1);
        let is_near = before >= FIRST_IDEOGRAPH && before < c && c as u32 - before as u32 <= NEAR;
        (pairs, steps) = (pairs + 1, steps + usize::from(is_next || is_near));
    }
    steps >= FEWEST_STEPS && 3 * steps >= 2 * pairs
}
