//! A text on its way back, and one round of edits to it.

use std::ops::Range;
use std::sync::Arc;

use super::LOST;
use super::spoilers::Spoilers;

/// A character of which some bytes are unknown. The text holds the likeliest candidate so far.
#[derive(Clone, Debug)]
pub struct Gap {
    pub at: usize,
    /// All of one length in UTF-8, the commonest first.
    pub candidates: Arc<[char]>,
    /// Whether to write U+FFFD for it unless asked to guess.
    pub is_lost: bool,
}

impl Gap {
    pub fn range(&self) -> Range<usize> {
        self.at..self.at + self.candidates[0].len_utf8()
    }

    pub fn moved(&self, from: usize, to: usize) -> Self {
        Self { at: self.at - from + to, ..self.clone() }
    }
}

/// A text, with its gaps in order.
#[derive(Clone, Copy)]
pub struct GappedText<'a> {
    pub text: &'a str,
    pub gaps: &'a [Gap],
}

impl<'a> GappedText<'a> {
    pub fn of(text: &'a str) -> Self {
        Self { text, gaps: &[] }
    }

    pub fn gaps_in(self, range: Range<usize>) -> &'a [Gap] {
        let index = |at| self.gaps.partition_point(|gap| gap.at < at);
        &self.gaps[index(range.start)..index(range.end)]
    }

    /// A part of it, with U+FFFD in place of each guess.
    pub fn marked(self, range: Range<usize>) -> String {
        let (mut marked, mut done) = (String::with_capacity(range.len()), range.start);
        for gap in self.gaps_in(range.clone()).iter().filter(|gap| gap.is_lost) {
            marked.push_str(&self.text[done..gap.at]);
            marked.push(LOST);
            done = gap.range().end;
        }
        marked + &self.text[done..range.end]
    }
}

/// Part of a text, and the length of what replaces it.
#[derive(Clone, Debug)]
pub struct Substitution {
    pub source: Range<usize>,
    pub length: usize,
    pub spoilers: Spoilers,
}

/// A text with some of its parts replaced.
#[derive(Clone, Debug, Default)]
pub struct Edited {
    pub text: String,
    pub gaps: Vec<Gap>,
    pub edits: Vec<Substitution>,
}

impl Edited {
    pub fn unchanged(gapped: GappedText) -> Self {
        Self { text: gapped.text.to_owned(), gaps: gapped.gaps.to_vec(), edits: Vec::new() }
    }

    /// `text` for all of a source of this length.
    pub fn whole(length: usize, text: String) -> Self {
        let edit =
            Substitution { source: 0..length, length: text.len(), spoilers: Spoilers::default() };
        Self { text, gaps: Vec::new(), edits: vec![edit] }
    }

    pub fn gapped(&self) -> GappedText<'_> {
        GappedText { text: &self.text, gaps: &self.gaps }
    }

    /// The text with U+FFFD in place of each guess.
    pub fn marked(&self) -> String {
        self.gapped().marked(0..self.text.len())
    }

    fn append(&mut self, from: GappedText, range: Range<usize>) {
        let gaps = from.gaps_in(range.clone()).iter();
        self.gaps.extend(gaps.map(|gap| gap.moved(range.start, self.text.len())));
        self.text.push_str(&from.text[range]);
    }
}

/// Builds an [`Edited`] from left to right.
pub struct Editor<'a> {
    source: GappedText<'a>,
    done: usize,
    edited: Edited,
}

impl<'a> Editor<'a> {
    pub fn new(source: GappedText<'a>) -> Self {
        let edited = Edited { text: String::with_capacity(source.text.len()), ..Edited::default() };
        Self { source, done: 0, edited }
    }

    /// Puts a part of `from` in place of `source`, as an edit of its own unless it `joins` the last.
    pub fn replace(
        &mut self,
        source: Range<usize>,
        (from, part): (GappedText, Range<usize>),
        spoilers: Spoilers,
        joins: bool,
    ) {
        let (between, length) = (source.start - self.done, part.len());
        self.edited.append(self.source, self.done..source.start);
        self.edited.append(from, part);
        self.done = source.end;
        match self.edited.edits.last_mut().filter(|_| joins) {
            Some(last) => {
                last.source.end = source.end;
                last.length += between + length;
                last.spoilers = last.spoilers | spoilers;
            }
            None => self.edited.edits.push(Substitution { source, length, spoilers }),
        }
    }

    /// Puts U+FFFD in place of `source`.
    pub fn mark(&mut self, source: Range<usize>, joins: bool) {
        let mark = (GappedText::of("\u{FFFD}"), 0..LOST.len_utf8());
        self.replace(source, mark, Spoilers::default(), joins);
    }

    pub fn finish(mut self) -> Edited {
        self.edited.append(self.source, self.done..self.source.text.len());
        self.edited
    }
}
