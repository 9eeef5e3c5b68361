//! Damage that can only be marked.

use std::ops::Range;

use super::Loss;
use super::judge::Edited;
use super::reader::LOST;
use unicode_script::UnicodeScript;

/// Visual C++ fills the stack with CC, new memory with CD and freed memory with DD. These are those
/// bytes in GBK, Big5, EUC-KR, Shift_JIS and windows-1252, with the shortest run that is not prose.
const FILLS: [(char, usize); 8] =
    [('烫', 3), ('屯', 3), ('葺', 3), ('昍', 3), ('儆', 3), ('ﾌ', 8), ('ﾍ', 8), ('Ì', 6)];

impl Loss {
    /// `text` with U+FFFD for what this loss took, if it shows in it. `is_known` lowers the bar.
    pub(super) fn mark(self, text: &str, is_known: bool) -> Option<Edited> {
        let ranges = match self {
            Self::Replaced => debris(text, is_known),
            Self::QuestionMarks => question_marks(text, is_known),
            Self::DebugFill => fills(text),
        };
        let joins = self != Self::DebugFill;
        let parts = ranges.iter().map(|range| (range.clone(), "\u{FFFD}", joins));
        (!ranges.is_empty()).then(|| Edited::new(text, parts))
    }
}

fn fills(text: &str) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    // Their first bytes, which most text lacks.
    if !text.bytes().fold(false, |found, byte| found | matches!(byte, 0xE5..=0xE8 | 0xEF))
        && !text.contains("ÌÌ")
    {
        return ranges;
    }
    let mut characters = text.char_indices().peekable();
    while let Some((start, c)) = characters.next() {
        let count = 1 + std::iter::from_fn(|| characters.next_if(|next| next.1 == c)).count();
        if count >= 3 && FILLS.iter().any(|&(fill, shortest)| fill == c && count >= shortest) {
            ranges.push(start..start + count * c.len_utf8());
        }
    }
    ranges
}

/// When legacy text is read as UTF-8, most of it becomes U+FFFD, and the few bytes that are valid
/// by chance become characters of any script, which were never in the text.
fn debris(text: &str, is_known: bool) -> Vec<Range<usize>> {
    let mut ranges = Vec::new();
    if !text.contains(LOST) {
        return ranges;
    }
    let mut lost = 0;
    let mut start = 0;
    for word in text.split_inclusive(|c: char| c.is_ascii()) {
        let count = word.matches(LOST).count();
        let others = word.char_indices().filter(|&(_, c)| count > 0 && !c.is_ascii() && c != LOST);
        ranges.extend(others.map(|(at, c)| start + at..start + at + c.len_utf8()));
        (lost, start) = (lost + count, start + word.len());
    }
    let survivors = || ranges.iter().flat_map(|range| text[range.clone()].chars());
    let is_short = survivors().filter(|c| c.len_utf8() == 2).count() * 2 > ranges.len();
    let is_motley =
        survivors().zip(survivors().skip(1)).any(|(one, next)| one.script() != next.script());
    let ratio = if is_motley || is_known { 1 } else { 3 };
    if !((is_short || is_known)
        && lost >= 2
        && (is_known && is_motley || lost >= ratio * ranges.len()))
    {
        ranges.clear();
    }
    ranges
}

/// Question marks are common in code and in prose, so it takes several words that are all or partly
/// made of them.
fn question_marks(text: &str, is_known: bool) -> Vec<Range<usize>> {
    let mut marks = memchr::memchr_iter(b'?', text.as_bytes()).map(|at| at..at + 1);
    if marks.clone().nth(if is_known { 0 } else { 1 }).is_none() {
        return Vec::new();
    }
    let (mut blanks, mut holed) = (Vec::new(), 0);
    for word in text.split([' ', '\t', ',', ';']) {
        let word = word.trim_matches(['.', '!', ':', '"', '“', '”', '«', '»']);
        if word.len() > 1 && word.bytes().all(|byte| byte == b'?') {
            blanks.push(word.len());
        } else if word.chars().all(|c| c == '?' || c.is_alphabetic()) {
            let inner = word.trim_end_matches('?').split('?').skip(1);
            let is_cased_as_word = word.chars().skip(1).all(|c| !c.is_uppercase());
            holed += usize::from(inner.count() > 0 && word.len() > 2 && is_cased_as_word);
        }
    }
    let is_code = text.contains(['=', '\\', '{', '|', '*', '^', '$', '<', '%', '`']);
    let varies = blanks.iter().any(|&length| length != blanks[0]);
    let has_lost_words = varies && blanks.iter().sum::<usize>() >= 9;
    // An encoder that lacked these letters would not have had most others.
    let is_narrow =
        || text.chars().all(|c| c <= '\u{17F}' || ('\u{2013}'..='\u{20AC}').contains(&c));
    let is_enough = has_lost_words
        || !is_code && holed >= 2 && (!text.is_ascii() || marks.clone().count() > 2)
        || is_known && holed + blanks.len() > 0;
    if !is_enough || !is_narrow() {
        return Vec::new();
    }
    // A single one after the last word is most likely a real question's.
    let mut before_last = text.strip_suffix('?').unwrap_or_default().chars();
    if before_last.next_back().is_some_and(char::is_alphanumeric) {
        marks.next_back();
    }
    marks.collect()
}
