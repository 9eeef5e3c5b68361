//! Cutting text into the lines, and the pieces of long lines, that are repaired one at a time.

use std::ops::Range;

use super::channel::LOST;
use super::channel::chain::{Link, Mistake};
use super::channel::edited::{Edited, GappedText};
use super::evidence::Evidence;
use super::search::effort::HURRIED;
use super::search::rounds::Search;
use super::sift::Signs;
use crate::encoding::Encoding;

/// A longer line is cut in pieces.
const LONGEST_LINE: usize = 2048;
/// More than three rounds can make of one character.
const TAIL: usize = 128;

/// The lines of a text that are worth a look, without their ends: those with more than printable
/// ASCII, or with a `?`.
pub fn lines(text: &str) -> impl Iterator<Item = Range<usize>> {
    let (mut splitter, mut next) = (Splitter::default(), 0);
    std::iter::from_fn(move || {
        while next < text.len() {
            let (start, rest) = (next, &text[next..]);
            let window = &rest.as_bytes()[..rest.len().min(LONGEST_LINE)];
            let (length, line_end) = match memchr::memchr2(b'\n', b'\r', window) {
                Some(length) => {
                    splitter.mistakes.clear();
                    match wide_line(window, length) {
                        Some(length) => (length, 0),
                        None => (length, 1 + usize::from(rest[length..].starts_with("\r\n"))),
                    }
                }
                None if rest.len() > LONGEST_LINE => (splitter.cut(rest), 0),
                None => (rest.len(), 0),
            };
            next += length + line_end;
            if is_worth_a_look(&window[..length]) {
                return Some(
                    start + if rest.starts_with('\u{FEFF}') { 3 } else { 0 }..start + length,
                );
            }
        }
        None
    })
}

/// The length of the start of a text that has only whole lines and pieces, whatever follows the text.
pub fn whole_lines(text: &str) -> usize {
    let bytes = text.as_bytes();
    // A NUL may be the other half of a line end in UTF-16.
    let is_whole = |&end: &usize| bytes.get(end).is_some_and(|&next| next != 0 && next != b'\n');
    let mut ends = memchr::memrchr2_iter(b'\n', b'\r', bytes).map(|at| at + 1);
    let (mut done, mut splitter) = (ends.find(is_whole).unwrap_or(0), Splitter::default());
    while text.len() - done > 2 * LONGEST_LINE {
        done += splitter.cut(&text[done..]);
    }
    done
}

fn is_worth_a_look(line: &[u8]) -> bool {
    let is_telling = |byte: u8| !(b' '..0x80).contains(&byte) & (byte != b'\t') | (byte == b'?');
    let has_telling = |bytes: &[u8]| bytes.iter().fold(false, |any, &it| any | is_telling(it));
    // Whole chunks vectorize, and the first settles most lines that are not ASCII.
    let (chunks, tail) = line.as_chunks::<16>();
    chunks.iter().any(|chunk| has_telling(chunk)) || has_telling(tail)
}

#[derive(Default)]
struct Splitter {
    /// The mistakes at the last place where this line had to be cut within its damage, latest first.
    mistakes: Vec<Mistake>,
}

impl Splitter {
    /// Where to end a piece of a long line without splitting a damaged character.
    fn cut(&mut self, text: &str) -> usize {
        let after = |is_safe: fn(&[u8]) -> bool| {
            let half = &text.as_bytes()[LONGEST_LINE / 2..LONGEST_LINE];
            half.windows(2).rposition(is_safe).map(|at| LONGEST_LINE / 2 + at + 2)
        };
        // A space after a byte beyond ASCII may be a flattened A0, and a letter may be a trail byte.
        let safe = after(|pair| pair[0].is_ascii() && pair[1] < b'0')
            .or_else(|| after(|pair| pair[1] < b'0' && pair[1] != b' '));
        if let Some(cut) = safe {
            return cut;
        }
        let last_boundary =
            |end| (0..=end).rev().find(|&at| text.is_char_boundary(at)).unwrap_or(0);
        let (piece, tail) =
            (&text[..last_boundary(LONGEST_LINE)], last_boundary(LONGEST_LINE - 2 * TAIL));
        if !Signs::of(&piece[tail..]).looks_odd() {
            return piece.len();
        }
        self.whole_end(piece, tail).unwrap_or_else(|| {
            let search = Search { evidence: &Evidence::default(), effort: &HURRIED };
            let ranking = search.rank(GappedText::of(piece));
            self.mistakes = ranking.rounds(ranking.best()).iter().map(|it| it.0.mistake).collect();
            self.whole_end(piece, tail).unwrap_or(piece.len())
        })
    }

    /// The last place in `piece` where a character of its repair ends.
    fn whole_end(&self, piece: &str, tail: usize) -> Option<usize> {
        // UTF-8 can be read from anywhere.
        let is_utf8 = self.mistakes.iter().all(|mistake| mistake.written == Encoding::UTF_8);
        let start = if is_utf8 { tail } else { 0 };
        let is_whole = |&end: &usize| {
            let undo = |seen: Edited, mistake: &Mistake| {
                let edited = Link::Misread(*mistake).undo(seen.gapped())?;
                let reaches_end = edited.edits.last()?.source.end == seen.text.len();
                (reaches_end && !edited.marked().ends_with(LOST)).then_some(edited)
            };
            let seen = Edited::unchanged(GappedText::of(&piece[start..end]));
            self.mistakes.iter().try_fold(seen, undo).is_some()
        };
        let ends = (piece.len() - TAIL..=piece.len()).rev();
        self.mistakes.first()?;
        ends.filter(|&end| piece.is_char_boundary(end)).find(is_whole)
    }
}

/// The length of a line of UTF-16 that was appended to other text, with its wide line end.
/// `length` is where its first CR or LF byte stands.
fn wide_line(bytes: &[u8], length: usize) -> Option<usize> {
    if bytes.get(length + 1) != Some(&0) && bytes[..length].last() != Some(&0) {
        return None;
    }
    let is_big_endian = bytes[0] == 0 || bytes.starts_with("þÿ".as_bytes());
    let ends: [&[u8]; 2] = if is_big_endian { [b"\r\0\n", b"\n"] } else { [b"\r\0\n\0", b"\n\0"] };
    Some(length + ends.iter().find(|end| bytes[length..].starts_with(end))?.len())
}
