//! Strings in PHP's serialized values: `s:5:"café";`, where 5 counts bytes.
//!
//! Text that was garbled after it was serialized has the count of the right text, so a count is
//! believed only if the string ends where it says.

use std::ops::Range;

use memchr::memmem;

use super::scanner::LONGEST_FIELD;

/// How many strings deep a value with wrong counts is followed.
const MOST_DEPTH: usize = 8;
/// Garbling makes a string no longer than this many times its count, even in several rounds.
const MOST_GROWTH: usize = 32;

pub struct Text {
    pub digits: Range<usize>,
    /// Between the quotes.
    pub range: Range<usize>,
}

/// The outermost strings in a text. If `more` follows, also where one starts that may end there.
pub fn strings(text: &str, more: bool) -> (Vec<Text>, Option<usize>) {
    let (bytes, mut found, mut at) = (text.as_bytes(), Vec::new(), 0);
    let finder = memmem::Finder::new("s:");
    while let Some(start) = finder.find(&bytes[at..]).map(|found| at + found + 1) {
        at = start + 1;
        let is_own_word = matches!(bytes[..start], [b's'] | [.., 0..=b'/' | b':'..=b'@' | b'['..=b'`' | b'{'.., b's']);
        let Some((digits, count)) = is_own_word.then(|| header(bytes, at)).flatten() else {
            continue;
        };
        let content = digits.end + 2;
        let is_short =
            |length: usize| more && content + length + 8 > bytes.len() && count < LONGEST_FIELD;
        match end(bytes, content, count, 0).filter(|_| !is_short(count)) {
            Some(end) => {
                found.push(Text { digits, range: content..end });
                at = end;
            }
            None if is_short((count * MOST_GROWTH).min(LONGEST_FIELD)) => {
                return (found, Some(start - 1));
            }
            None => {}
        }
    }
    (found, None)
}

/// Whether a text has what may be the start of a string, under any escaping of its quote.
pub fn has_length(text: &str) -> bool {
    memmem::find_iter(text.as_bytes(), b"s:").any(|at| {
        let rest = &text.as_bytes()[at + 2..];
        let digits = rest.iter().take_while(|byte| byte.is_ascii_digit()).count();
        digits > 0 && matches!(rest[digits..], [b':', b'"' | b'\\' | b'&', ..])
    })
}

/// The digits at `at` and their value, if `:"` follows them.
fn header(bytes: &[u8], at: usize) -> Option<(Range<usize>, usize)> {
    let end = at + bytes.get(at..)?.iter().take(9).take_while(|byte| byte.is_ascii_digit()).count();
    let count = str::from_utf8(&bytes[at..end]).ok()?.parse().ok()?;
    bytes[end..].starts_with(b":\"").then_some((at..end, count))
}

/// Where the string that starts at `start` ends.
fn end(bytes: &[u8], start: usize, count: usize, depth: usize) -> Option<usize> {
    let is_end = |&at: &usize| match bytes.get(at..) {
        Some([b'"', b';', b'a'..=b'z' | b'A'..=b'Z', rest @ ..]) => {
            matches!(rest, [b':' | b';', ..])
        }
        Some([b'"', b';', ..]) => true,
        _ => false,
    };
    if bytes.get(start + count..).is_some_and(|rest| rest.starts_with(b"\";")) {
        return Some(start + count);
    }
    let reach = &bytes[..bytes.len().min(start + count.saturating_mul(MOST_GROWTH) + 2)];
    let nested = (depth < MOST_DEPTH).then(|| end_of_value(reach, start, depth + 1)).flatten();
    let first = || memmem::find_iter(&reach[start..], b"\";").map(|at| start + at).find(is_end);
    nested.filter(is_end).or_else(first)
}

/// Where a serialized array, object or string that starts at `at` ends.
fn end_of_value(bytes: &[u8], mut at: usize, depth: usize) -> Option<usize> {
    if !matches!(bytes.get(at..)?, [b'a' | b'O' | b's', b':', b'0'..=b'9', ..]) {
        return None;
    }
    let mut open = 0usize;
    loop {
        if bytes[at..].starts_with(b"s:") {
            let (digits, count) = header(bytes, at + 2)?;
            at = end(bytes, digits.end + 2, count, depth)? + 2;
        } else {
            at += memchr::memchr3(b';', b'{', b'}', &bytes[at..])? + 1;
            open = (open + usize::from(bytes[at - 1] == b'{'))
                .checked_sub(usize::from(bytes[at - 1] == b'}'))?;
        }
        if open == 0 {
            return Some(at);
        }
    }
}
