//! The counted parts of PHP's serialized values: the strings, as `s:5:"café";` where 5 counts bytes,
//! and the payloads of objects that serialize themselves, as `C:3:"Bag":12:{s:5:"café";}`.
//!
//! Text that was garbled after it was serialized has the count of the right text, so a count is
//! believed only if the string ends where it says.

use std::ops::Range;

use memchr::memmem;

use super::lexer::LONGEST_FIELD;

/// How many strings deep a value with wrong counts is followed.
const MOST_DEPTH: usize = 8;
/// Garbling makes a string no longer than this many times its count, even in several rounds.
const MOST_GROWTH: usize = 32;
const LONGEST_CLASS_NAME: usize = 256;

pub struct Text {
    pub digits: Range<usize>,
    /// Between the quotes or the braces.
    pub range: Range<usize>,
}

/// A count, and the byte that opens what it counts.
struct Header {
    digits: Range<usize>,
    count: usize,
    opening: u8,
}

/// The outermost counted texts in a text. If `more` follows, also where one starts that may end there.
pub fn strings(text: &str, more: bool) -> (Vec<Text>, Option<usize>) {
    let (bytes, mut found, mut done) = (text.as_bytes(), Vec::new(), 0);
    let mut ends = Ends { bytes, string_ends: None, budget: 2 * MOST_DEPTH * bytes.len() };
    for start in memchr::memchr_iter(b':', bytes).filter_map(|colon| colon.checked_sub(1)) {
        let is_own_word = || start == 0 || !bytes[start - 1].is_ascii_alphanumeric();
        let Some(header) = header(bytes, start).filter(|_| start >= done && is_own_word()) else {
            continue;
        };
        let (content, count) = (header.digits.end + 2, header.count);
        let is_short =
            |length: usize| more && content + length + 8 > bytes.len() && count < LONGEST_FIELD;
        match ends.of(&header, 0).filter(|_| !is_short(count)) {
            Some(end) => {
                found.push(Text { digits: header.digits, range: content..end });
                done = end;
            }
            None if is_short(count.saturating_mul(MOST_GROWTH).min(LONGEST_FIELD)) => {
                return (found, Some(start));
            }
            None => {}
        }
    }
    (found, None)
}

/// What may be the start of a string, under any escaping of its quote: its count, and the bytes from
/// that quote on.
fn lengths(bytes: &[u8]) -> impl Iterator<Item = (usize, &[u8])> {
    memmem::find_iter(bytes, b"s:").filter_map(|at| {
        let rest = &bytes[at + 2..];
        let (digits, rest) =
            rest.split_at(rest.iter().take_while(|it| it.is_ascii_digit()).count());
        let count = str::from_utf8(digits).ok()?.parse().ok()?;
        matches!(rest, [b':', b'"' | b'\\' | b'&', ..]).then(|| (count, &rest[1..]))
    })
}

/// Where the lengths of strings may stand.
pub fn length_places(bytes: &[u8]) -> impl Iterator<Item = usize> {
    lengths(bytes).map(|(_, rest)| bytes.len() - rest.len())
}

pub fn has_length(text: &str) -> bool {
    lengths(text.as_bytes()).next().is_some()
}

/// Whether undecoded bytes may have a string whose count would be another in another encoding.
pub fn counts_bytes_beyond_ascii(bytes: &[u8]) -> bool {
    // Escapes make a string longer than its count, and one that goes on out of sight may be any.
    const QUOTE: usize = "&quot;".len();
    let mut plain_until = 0;
    lengths(bytes).any(|(count, rest)| {
        let start = bytes.len() - rest.len();
        let end = start.saturating_add(count).saturating_add(QUOTE).min(bytes.len());
        let unseen = plain_until.clamp(start, end)..end;
        plain_until = plain_until.max(end);
        count > rest.len() || !bytes[unseen].is_ascii()
    })
}

/// Each string that is a key, from its count on, with the offset of its array.
pub fn keys(text: &str) -> Vec<(Range<usize>, usize)> {
    // For each open array: where it starts, and whether its next item is a value.
    let (mut arrays, mut keys, mut at) = (Vec::<(usize, bool)>::new(), Vec::new(), 0);
    for string in strings(text, false).0 {
        for (offset, byte) in (at..).zip(text[at..string.digits.start].bytes()) {
            match byte {
                b'{' => arrays.push((offset, false)),
                b'}' => _ = arrays.pop(),
                _ => {}
            }
            if let (b';' | b'}', Some((_, is_value))) = (byte, arrays.last_mut()) {
                *is_value ^= true;
            }
        }
        at = string.range.end;
        match (text.as_bytes()[string.range.start - 1], arrays.last()) {
            (b'{', _) => arrays.push((string.range.start, false)),
            (_, Some(&(array, false))) => keys.push((string.digits.start..at, array)),
            _ => {}
        }
    }
    keys
}

/// The header of the string or the payload of a value that starts at `at`.
fn header(bytes: &[u8], at: usize) -> Option<Header> {
    let count_at = |at: usize, opening: u8| {
        let digits = bytes.get(at..)?.iter().take(9).take_while(|byte| byte.is_ascii_digit());
        let digits = at..at + digits.count();
        let count = str::from_utf8(&bytes[digits.clone()]).ok()?.parse().ok()?;
        bytes[digits.end..].starts_with(&[b':', opening]).then_some(Header {
            digits,
            count,
            opening,
        })
    };
    match bytes.get(at..)? {
        [b's', b':', ..] => count_at(at + 2, b'"'),
        [b'C', b':', ..] => {
            let name = count_at(at + 2, b'"')?.digits.end + 2;
            let length =
                bytes[name..].iter().take(LONGEST_CLASS_NAME).position(|&it| it == b'"')?;
            count_at(name + length + 2, b'{')
        }
        _ => None,
    }
}

/// Finds where counted texts end, in time that is linear in all of the text.
struct Ends<'a> {
    bytes: &'a [u8],
    /// Each `";` that can end a string. They are listed when the first count proves wrong.
    string_ends: Option<Vec<usize>>,
    /// How many more bytes may be walked. Values that never close would each be walked to the end.
    budget: usize,
}

impl Ends<'_> {
    fn of(&mut self, header: &Header, depth: usize) -> Option<usize> {
        let (start, is_string) = (header.digits.end + 2, header.opening == b'"');
        let closing: &[u8] = if is_string { b"\";" } else { b"}" };
        let counted = start + header.count;
        let is_counted = self.bytes.get(counted..).is_some_and(|rest| rest.starts_with(closing));
        let reach = start.saturating_add(header.count.saturating_mul(MOST_GROWTH));
        let fallback = match (is_counted, is_string) {
            (true, _) if self.bytes[start..counted].is_ascii() => return Some(counted),
            (true, _) => Some(counted),
            (false, true) => Some(self.next_string_end(start).filter(|&end| end <= reach)?),
            (false, false) => None,
        };
        // A wrong count may still fall on the end of something inside, so the values inside decide.
        let walked = match (is_string, &self.bytes[start..]) {
            (false, _) => self.walk(start, 1, reach + 1, depth + 1).map(|end| end - 1),
            (true, [b'a' | b'O' | b'C' | b's', b':', b'0'..=b'9', ..]) => {
                let end = self.walk(start, 0, reach, depth + 1);
                end.filter(|&end| Some(end) == fallback || self.next_string_end(end) == Some(end))
            }
            (true, _) => None,
        };
        walked.filter(|&end| !is_counted || end >= counted).or(fallback)
    }

    fn next_string_end(&mut self, from: usize) -> Option<usize> {
        let bytes = self.bytes;
        let is_end = |&at: &usize| match &bytes[at + 2..] {
            [b'a'..=b'z' | b'A'..=b'Z', rest @ ..] => matches!(rest, [b':' | b';', ..]),
            _ => true,
        };
        let all = || memmem::find_iter(bytes, b"\";").filter(is_end).collect();
        let ends = self.string_ends.get_or_insert_with(all);
        ends.get(ends.partition_point(|&end| end < from)).copied()
    }

    /// Passes values from `at` until the `open` braces have closed, and returns where that is.
    fn walk(
        &mut self,
        mut at: usize,
        mut open: usize,
        reach: usize,
        depth: usize,
    ) -> Option<usize> {
        let within = &self.bytes[..self.bytes.len().min(reach)];
        while depth <= MOST_DEPTH && self.budget > 0 {
            if let Some(header) = header(within, at) {
                at = self.of(&header, depth)? + if header.opening == b'"' { 2 } else { 1 };
                self.budget = self.budget.saturating_sub(1);
            } else {
                let rest = within.get(at..)?;
                let found = memchr::memchr3(b';', b'{', b'}', rest);
                self.budget = self.budget.saturating_sub(found.unwrap_or(rest.len()) + 1);
                at += found? + 1;
                open = (open + usize::from(within[at - 1] == b'{'))
                    .checked_sub(usize::from(within[at - 1] == b'}'))?;
            }
            if open == 0 {
                return Some(at);
            }
        }
        None
    }
}
