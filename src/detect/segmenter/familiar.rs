//! The pairs of bytes in lines that have read well in a legacy encoding. A line that has hardly any
//! others needs no closer look.

use std::ops::Range;

use memchr::{memchr2, memrchr2};

use crate::scan::find_pair;

/// A set of bits, empty until a pair is added.
#[derive(Clone, Default)]
pub struct Familiar(Vec<u64>);

impl Familiar {
    pub fn add(&mut self, word: &[u8]) {
        self.0.resize(1 << 10, 0);
        pairs(word).for_each(|pair| self.0[pair / 64] |= 1 << (pair % 64));
    }

    #[inline]
    fn has(&self, pair: usize) -> bool {
        self.0.get(pair / 64).is_some_and(|bits| bits >> (pair % 64) & 1 == 1)
    }

    /// How many pairs a word has, and how many of them are new.
    pub fn count(&self, word: &[u8]) -> (usize, usize) {
        pairs(word).fold((0, 0), |(all, new), pair| (all + 1, new + usize::from(!self.has(pair))))
    }

    /// The lines of a block that have a new pair.
    pub fn lines_with_news(&self, block: &[u8]) -> Vec<Range<usize>> {
        let (mut lines, mut done) = (Vec::new(), 0);
        while let Some(at) = find_pair(&block[done..], |pair| !self.has(number(pair))) {
            let start =
                memrchr2(b'\n', b'\r', &block[done..done + at]).map_or(done, |it| done + it + 1);
            done = memchr2(b'\n', b'\r', &block[start..]).map_or(block.len(), |it| start + it);
            lines.push(start..done);
        }
        lines
    }
}

/// The numbers of the pairs that start beyond ASCII: the characters, if those have two bytes.
fn pairs(word: &[u8]) -> impl Iterator<Item = usize> {
    let mut at = 0;
    std::iter::from_fn(move || {
        at += word.get(at..)?.iter().position(|byte| !byte.is_ascii())? + 2;
        Some(number([word[at - 2], *word.get(at - 1).unwrap_or(&0)]))
    })
}

/// The signs that end a word all count as its end.
#[inline]
fn number([lead, next]: [u8; 2]) -> usize {
    usize::from(lead) << 8
        | usize::from(if next >= b'@' || next.is_ascii_digit() { next } else { 0 })
}
