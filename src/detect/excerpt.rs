//! Picks the few words that tell encodings apart.
//!
//! Close relatives differ in a handful of bytes, which may first occur anywhere. So a word is taken
//! while it holds a byte value that the excerpt has few of, and skipped once it brings nothing new.

use std::ops::Range;

/// An input up to this size is read whole, by the encodings of every layout.
pub const SMALL: usize = 160;
/// How many words are taken for each byte value, at most.
const QUOTA: u8 = 5;
const LONGEST_WORD: usize = 48;
/// The first words come with this many bytes to either side, which show the language.
const CONTEXT: usize = 24;
const WORDS_WITH_CONTEXT: usize = 4;
const EBCDIC_SPACE: u8 = 0x40;

/// The byte values that occur in some input.
#[derive(Clone)]
pub struct ByteSet([bool; 256]);

impl ByteSet {
    pub fn of(bytes: &[u8]) -> Self {
        let mut set = Self([false; 256]);
        set.add(bytes);
        set
    }

    pub fn add(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0[usize::from(byte)] = true);
    }

    pub fn has(&self, byte: u8) -> bool {
        self.0[usize::from(byte)]
    }

    /// Highest first, as that is where encodings differ.
    pub fn descending(&self) -> impl Iterator<Item = u8> {
        (0..=u8::MAX).rev().filter(|&byte| self.has(byte))
    }
}

/// An excerpt of text in some extension of ASCII. Its words start where every encoding has a boundary.
pub fn of_extended(text: &[u8]) -> Vec<u8> {
    let wanted = std::array::from_fn(|byte| if byte < 0x80 { 0 } else { QUOTA });
    pick(text, wanted, |at| parts_words(text, at), b' ')
}

/// The word that holds `at`, in a line of some extension of ASCII.
pub fn word_at(line: &[u8], at: usize) -> &[u8] {
    &line[word_around(line, at, 0, |at| parts_words(line, at))]
}

/// The plain words of the same line before the word that holds `at`. They tell `3 €` from `3 ¤`.
pub fn plain_before(text: &[u8], at: usize) -> &[u8] {
    let end = word_around(text, at, 0, |at| parts_words(text, at)).start;
    // A letter may be the trail of a double-byte character.
    let is_plain =
        |at: &usize| (b' '..=b'~').contains(&text[*at]) && (*at == 0 || text[at - 1].is_ascii());
    &text[(0..end).rev().take(CONTEXT).take_while(is_plain).last().unwrap_or(end)..end]
}

fn parts_words(text: &[u8], at: usize) -> bool {
    // From `0` up, a byte after a high one may be the trail of a double-byte character.
    let may_trail = text[at] >= b'0' && at > 0 && !text[at - 1].is_ascii();
    text[at].is_ascii() && !text[at].is_ascii_alphabetic() && !may_trail
}

pub fn of_ebcdic(text: &[u8]) -> Vec<u8> {
    pick(text, [QUOTA; 256], |at| text[at] <= EBCDIC_SPACE, EBCDIC_SPACE)
}

fn pick(
    text: &[u8],
    mut wanted: [u8; 256],
    is_break: impl Fn(usize) -> bool,
    space: u8,
) -> Vec<u8> {
    let (mut excerpt, mut words) = (Vec::new(), Vec::<&[u8]>::new());
    let (mut searched, mut taken, mut has_repeat) = (0, 0, false);
    while let Some(found) = text[searched..].iter().position(|&byte| wanted[usize::from(byte)] > 0)
    {
        let found = searched + found;
        let word = word_around(text, found, taken, &is_break);
        searched = word.end;
        text[word.clone()].iter().for_each(|&byte| {
            wanted[usize::from(byte)] = wanted[usize::from(byte)].saturating_sub(1)
        });
        // A name that recurs is no new evidence.
        if words.contains(&&text[word.clone()]) {
            has_repeat = true;
            continue;
        }
        words.push(&text[word.clone()]);
        let reach = if words.len() <= WORDS_WITH_CONTEXT { CONTEXT } else { 2 };
        let is_plain = |&at: &usize| space == EBCDIC_SPACE || text[at].is_ascii();
        let before = (taken..word.start)
            .rev()
            .take(reach)
            .take_while(is_plain)
            .filter(|&at| is_break(at))
            .last();
        let after = (word.end..text.len())
            .take(reach)
            .take_while(is_plain)
            .filter(|&at| is_break(at))
            .last();
        let piece = before.unwrap_or(word.start)..after.map_or(word.end, |at| at + 1);
        if piece.start > taken
            && excerpt.last().is_some_and(|&last| last != space)
            && text[piece.start] != space
        {
            excerpt.push(space);
        }
        let doubled = excerpt.last() == Some(&space) && text[piece.start] == space;
        excerpt.extend(&text[piece.start + usize::from(doubled)..piece.end]);
        (searched, taken) = (piece.end, piece.end);
    }
    // A small text is worth all its context, unless that would count a word twice.
    if text.len() <= SMALL && !has_repeat { text.to_vec() } else { excerpt }
}

/// The word that holds `at`, or a stretch of it if it is a long run, starting no earlier than `floor`.
fn word_around(
    text: &[u8],
    at: usize,
    floor: usize,
    is_break: impl Fn(usize) -> bool,
) -> Range<usize> {
    let near = floor.max(at.saturating_sub(LONGEST_WORD / 2));
    let start = match (near..at).rev().find(|&at| is_break(at)) {
        Some(found) => found + 1,
        None if near == floor => floor,
        None => likely_boundary(text, floor, near..at + 1),
    };
    let far = text.len().min(at + LONGEST_WORD);
    let end = match (at + 1..far).find(|&at| is_break(at)) {
        Some(found) => found,
        None if far == text.len() => far,
        None => likely_boundary(text, start, far - LONGEST_WORD / 2..far),
    };
    start..end
}

/// A place in `within` to cut a run of text: an even number of high bytes after the last ASCII one or
/// after `known`, a boundary, and if possible not inside what may be UTF-8.
pub fn likely_boundary(text: &[u8], known: usize, within: Range<usize>) -> usize {
    let after_ascii = |end: usize| {
        text[known..end].iter().rposition(u8::is_ascii).map_or(known, |at| known + at + 1)
    };
    let anchor = after_ascii(within.end - 1);
    let mut even = within.clone().filter(|&at| at >= anchor && (at - anchor).is_multiple_of(2));
    even.clone().find(|&at| text[at] & 0xC0 != 0x80).or(even.next()).unwrap_or(within.start)
}
