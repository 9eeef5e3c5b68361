//! The fields that plain text can have: PHP strings, and words with escapes in them.

use std::ops::Range;

use super::escaping::Escaping;
use super::field::{Field, Interest};
use super::{json, markup, php};

/// How far a word with escapes is followed, to either side of the first.
const LONGEST_WORD: usize = 512;

/// The PHP strings that can be damaged. If `more` follows, also where one starts that is not whole.
pub fn php_strings(text: &str, more: bool, interest: Interest) -> (Vec<Field>, Option<usize>) {
    let (strings, unfinished) = php::strings(text, more);
    (
        strings.into_iter().filter_map(|string| Field::of_php(text, string, 0, interest)).collect(),
        unfinished,
    )
}

/// The runs of ASCII words that spell at least two characters beyond it, as JSON or HTML would.
pub fn escaped_words(text: &str, lines: Range<usize>) -> Vec<Field> {
    let (bytes, mut fields, mut at) = (&text.as_bytes()[..lines.end], Vec::new(), lines.start);
    let is_in_run = |byte: &&u8| matches!(byte, b' '..=b'~') && !b"\"'`<>".contains(byte);
    while let Some(found) = memchr::memchr2(b'\\', b'&', &bytes[at..]).map(|found| at + found) {
        let escaping: &Escaping = if bytes[found] == b'&' { &markup::HTML } else { &json::STRING };
        let beyond_ascii = |at: usize| {
            let escape =
                (bytes.get(at) == Some(&bytes[found])).then(|| (escaping.read)(&text[at..]));
            escape.flatten().filter(|it| it.1.is_some_and(|c| !c.is_ascii())).map(|it| at + it.0)
        };
        if beyond_ascii(found).and_then(beyond_ascii).is_none() {
            at = found + 1;
            continue;
        }
        let done = fields.last().map_or(lines.start, |last: &Field| last.range.end);
        let start = found
            - bytes[done..found].iter().rev().take(LONGEST_WORD).take_while(is_in_run).count();
        at = found + bytes[found..].iter().take(8 * LONGEST_WORD).take_while(is_in_run).count();
        fields.extend(Field::new(text, start..at, escaping, 0, Interest::Damage));
    }
    fields
}

/// The stretches of a structured text that may spell more than they show: with an escape for a
/// character beyond ASCII, or with the length of a PHP string.
pub fn hiding_places(text: &str) -> Vec<Range<usize>> {
    /// Escapes come in crowds, so this much after one is taken without a look.
    const STRIDE: usize = 128;
    let (bytes, mut places, mut at) = (text.as_bytes(), Vec::new(), 0);
    while let Some(found) = memchr::memchr3(b'\\', b'&', b'=', &bytes[at..]).map(|found| at + found)
    {
        let is_hiding = match bytes[found..] {
            [b'\\', b'u' | b'U' | b'x' | b'0'..=b'3', ..]
            | [b'&', b'#', ..]
            | [b'=', b'C'..=b'F', _, b'=', ..] => true,
            [b'&', ..] => (markup::HTML.read)(&text[found..])
                .is_some_and(|it| it.1.is_some_and(|c| !c.is_ascii())),
            _ => false,
        };
        at = bytes.len().min(found + if is_hiding { STRIDE } else { 1 });
        places.extend(is_hiding.then_some(found..at));
    }
    places.extend(php::length_places(bytes).map(|at| at..at + 1));
    places
}
