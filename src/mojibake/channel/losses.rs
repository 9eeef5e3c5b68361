//! Damage that can only be marked or reported.

use std::ops::Range;

use unicode_script::{Script, UnicodeScript};

use super::LOST;
use super::chain::Mistake;
use super::edited::{Edited, Editor, GappedText};
use super::recover_bytes::{Cell, Kind, recover};
use crate::encoding::{Encoding, builtin};
use crate::language::char_cost;

/// Visual C++ fills the stack with CC, new memory with CD and freed memory with DD. These are those
/// bytes in GBK, Big5, EUC-KR, Shift_JIS and windows-1252, with the shortest run that is not prose.
const FILLS: [(char, usize); 8] =
    [('烫', 3), ('屯', 3), ('葺', 3), ('昍', 3), ('儆', 3), ('ﾌ', 8), ('ﾍ', 8), ('Ì', 6)];

/// What double-byte readers make of two U+FFFD in a row.
const MISREAD_MARKS: [(&str, Encoding); 3] =
    [("锟斤拷", builtin("GBK")), ("嚙踝蕭", builtin("Big5")), ("占쏙옙", builtin("EUC-KR"))];
/// A character that costs more is likelier an accident than part of the text.
const RARE: f32 = 13.5;
/// Chance seldom puts common letters of one script in a row. So many make a piece between marks
/// readable, and so many show the script of a line.
const READABLE: usize = 2;
const OWN_SCRIPT: usize = 3;

fn marked(seen: GappedText, ranges: Vec<Range<usize>>, joins: bool) -> Option<Edited> {
    ranges.first()?;
    let mut editor = Editor::new(seen);
    ranges.into_iter().for_each(|range| editor.mark(range, joins));
    Some(editor.finish())
}

/// `seen` with U+FFFD for each run of a debugger's fill, if it has any.
pub fn mark_fills(seen: GappedText) -> Option<Edited> {
    marked(seen, fills(seen.text), false)
}

/// `seen` with U+FFFD for its debris, if it has any. `is_known` tells that a decoder was at work.
pub fn mark_debris(seen: GappedText, is_known: bool) -> Option<Edited> {
    marked(seen, debris(seen.text, is_known), true)
}

/// `seen` with U+FFFD for each one that was misread, as in 锟斤拷, and the mistake that did it.
///
/// Three bytes took the place of one, so the pairs around them mostly stay in step: what is readable
/// between two marks is a piece of the original, and what stands beside them was never touched.
pub fn mark_misread_marks(seen: GappedText) -> Option<(Mistake, Edited)> {
    let &(_, read) = MISREAD_MARKS.iter().find(|row| seen.text.contains(row.0))?;
    let mut cells = Vec::new();
    recover(seen, read, true, &mut cells);
    let offset = |index: usize| cells.get(index).map_or(seen.text.len(), |it| it.at as usize);
    let mut ranges: Vec<Range<usize>> = Vec::new();
    let mut start = 0;
    for run in cells.split_inclusive(|cell| cell.byte < b'@') {
        // A last byte that was left over from the pairs has been rejected in its turn.
        let is_mark = |three: &[Cell]| {
            [three[0].byte, three[1].byte] == [0xEF, 0xBF]
                && (three[2].byte == 0xBD || three[2].kind == Kind::Hole)
        };
        let marks: Vec<_> =
            (0..run.len()).filter(|&at| run.get(at..at + 3).is_some_and(is_mark)).collect();
        let (first, last) = (marks.first().unwrap_or(&usize::MAX), marks.last().unwrap_or(&0));
        // A decoder that swallowed two bytes at once has put the pairs after them out of step.
        let is_out_of_step = run.iter().any(|it| !it.is_byte() || it.byte == b'?');
        for (index, pair) in run.windows(2).enumerate().filter(|it| it.1[0].at == it.1[1].at) {
            let range = pair[0].at as usize..offset(start + index + 2);
            let overlaps = marks.iter().any(|&mark| mark < index + 2 && index < mark + 3);
            let is_rare = seen.text[range.clone()].chars().any(|c| char_cost(c) > RARE);
            let ends_mark = overlaps && !marks.iter().any(|mark| (index..index + 2).contains(mark));
            if let Some(last) = ranges.last_mut().filter(|it| ends_mark && it.end == range.start) {
                last.end = range.end;
            } else if overlaps || (*first..*last).contains(&index) && (is_rare || is_out_of_step) {
                ranges.push(range);
            }
        }
        start += run.len();
    }
    Some((Mistake { written: Encoding::UTF_8, read }, marked(seen, ranges, true)?))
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
    // A decoder that cuts characters in two leaves single letters of the line's own script.
    let own_script = script_of_run(text, OWN_SCRIPT);
    let is_stray = |c: char| {
        !c.is_ascii() && c != LOST && own_script.is_none_or(|script| c.script() != script)
    };
    let mut lost = 0;
    let mut start = 0;
    for word in text.split_inclusive(|c: char| c.is_ascii()) {
        let count = word.matches(LOST).count();
        // The chart of a code page has marks too, for its gaps, but many more letters.
        let own = word.chars().filter(|&c| Some(c.script()) == own_script).count();
        for piece in word.split_inclusive(LOST) {
            let is_debris = count > own && script_of_run(piece, READABLE).is_none();
            let others = piece.char_indices().filter(|&(_, c)| is_debris && is_stray(c));
            ranges.extend(others.map(|(at, c)| start + at..start + at + c.len_utf8()));
            start += piece.len();
        }
        lost += count;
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

/// The script of the first `length` common letters in a row that share one.
fn script_of_run(text: &str, length: usize) -> Option<Script> {
    let (mut last, mut count) = (None, 0);
    text.chars().find_map(|c| {
        let is_common = !c.is_ascii() && c.is_alphabetic() && char_cost(c) < RARE;
        let script = is_common.then(|| c.script());
        (last, count) = (script, if script == last { count + 1 } else { 1 });
        script.filter(|_| count == length)
    })
}

/// The stretch in which `?` stands for lost characters. `is_known` tells that other lines have such.
///
/// Question marks are common in code and in prose, so it takes several words that are all or partly
/// made of them.
pub fn question_marks(text: &str, is_known: bool) -> Option<Range<usize>> {
    let mut marks = memchr::memchr_iter(b'?', text.as_bytes()).map(|at| at..at + 1);
    marks.clone().nth(if is_known { 0 } else { 1 })?;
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
    // `??` is an operator in several languages, and a run of marks is a pattern to a shell.
    let is_statement = is_code || text.contains(['(', '[']) || text.trim_end().ends_with(';');
    blanks.retain(|&length| (length > 2 || !is_statement) && !text.contains("*."));
    let varies = blanks.iter().any(|&length| length != blanks[0]);
    let has_lost_words = varies && blanks.iter().sum::<usize>() >= 9;
    // An encoder that lacked these letters would not have had most others.
    let is_narrow =
        || text.chars().all(|c| c <= '\u{17F}' || ('\u{2013}'..='\u{20AC}').contains(&c));
    let is_enough = has_lost_words
        || !is_code && holed >= 2 && (!text.is_ascii() || marks.clone().count() > 2)
        || is_known && (!is_code && holed > 0 || blanks.iter().sum::<usize>() > 2);
    if !is_enough || !is_narrow() {
        return None;
    }
    // A single one after the last word is most likely a real question's.
    let mut before_last = text.strip_suffix('?').unwrap_or_default().chars();
    if before_last.next_back().is_some_and(char::is_alphanumeric) {
        marks.next_back();
    }
    Some(marks.clone().next()?.start..marks.next_back()?.end)
}
