//! Lines of UTF-16LE among other text, as PowerShell's `>>` appends them.

use std::borrow::Cow;
use std::ops::Range;

use memchr::{memchr, memrchr};

use crate::encoding::Encoding;

/// A line that starts with this many units of printable ASCII is not a record with NULs in it.
const PLAIN_UNITS: usize = 3;

/// The runs of such lines in bytes that start at a line.
pub fn runs(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut runs, mut at) = (Vec::<Range<usize>>::new(), 0);
    while let Some(nul) = memchr(0, &bytes[at..]).map(|found| at + found) {
        let start = memrchr(b'\n', &bytes[at..nul]).map_or(at, |end| at + end + 1);
        // An empty line of UTF-16LE passes for the end of the line before it.
        let is_after_empty =
            start == nul && start > at && line_length(&bytes[nul + 1..], false).is_some();
        if is_after_empty {
            runs.push(nul - 1..nul + 1);
            at = nul + 1;
            continue;
        }
        let goes_on = runs.last().is_some_and(|run| run.end == start);
        match line_length(&bytes[start..], goes_on) {
            Some(length) => {
                at = start + length;
                match runs.last_mut().filter(|_| goes_on) {
                    Some(run) => run.end = at,
                    None => runs.push(start..at),
                }
            }
            None => at = memchr(b'\n', &bytes[nul..]).map_or(bytes.len(), |end| nul + end + 1),
        }
    }
    runs
}

fn line_length(bytes: &[u8], goes_on: bool) -> Option<usize> {
    let units = bytes.as_chunks::<2>().0;
    let is_plain = |unit: &&[u8; 2]| matches!(unit, [b' '..=b'~' | b'\t', 0]);
    let end = units.iter().position(|unit| matches!(unit, [b'\n', 0] | [0, 0]));
    let line = &units[..end.map_or(units.len(), |end| end + 1)];
    let has_sign = goes_on
        || line.first() == Some(b"\xFF\xFE")
        || line.iter().take_while(is_plain).count() >= PLAIN_UNITS
        || line.ends_with(&[*b"\r\0", *b"\n\0"]);
    let is_whole = line.last().is_some_and(|last| *last != [0, 0])
        && (end.is_some() || bytes.len().is_multiple_of(2));
    let is_text = || {
        let is_odd = |c: char| c.is_control() && !c.is_whitespace() || c == '\u{FFFD}';
        !Encoding::UTF_16LE.decode(line.as_flattened()).contains(is_odd)
    };
    (has_sign && is_whole && is_text()).then_some(2 * line.len())
}

/// The bytes with line ends in place of the runs.
pub fn without<'a>(bytes: &'a [u8], runs: &[Range<usize>]) -> Cow<'a, [u8]> {
    let mut rest = Cow::from(bytes);
    runs.iter().for_each(|run| rest.to_mut()[run.clone()].fill(b'\n'));
    rest
}
