//! Text inside binary data, in whatever encodings it is in.
//!
//! Some bytes are a string if they take fewer bits as text than as more of the data around them.
//! The bits saved are the string's *gain*. For each block, `search` has the `sieve` find where
//! some `alphabet` may gain, and grows each such seed into an `extent`. `weigh` then sets the language
//! model against the `background`, and `choose` keeps the best that gain what `evidence` asks.
//! `fields` adds the short strings that padding or terminators vouch for.

mod alphabet;
mod background;
mod candidate;
mod choose;
mod extent;
mod fields;
mod search;
mod sieve;
#[cfg(test)]
mod tests;
mod threshold;
mod weigh;

use std::collections::HashMap;
use std::io::{self, Read};
use std::ops::ControlFlow;

use rayon::prelude::*;
use unicode_width::UnicodeWidthChar;

use crate::encoding::{Encoding, builtin};
use choose::Chooser;
use search::Search;
use threshold::Threshold;

pub const ASCII: Encoding = builtin("US-ASCII");
/// Bytes that are searched as one, and share a background.
const BLOCK: usize = if cfg!(test) { 16 << 10 } else { 256 << 10 };
/// Bytes on either side that a block also sees. A longer string may come in two pieces.
const MARGIN: usize = if cfg!(test) { 1 << 10 } else { 4 << 10 };
const BLOCKS_AT_ONCE: usize = 8;
const DEFAULT_LEAST: usize = 4;

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    /// The only encoding to look for.
    pub encoding: Option<Encoding>,
    /// The fewest characters of a string. Unless given it is 4, where a wide character counts as 2.
    pub least_chars: Option<usize>,
    /// Also every run of printable characters in ASCII, or in `encoding`, however unlike text.
    pub all: bool,
}

impl Options {
    fn is_long_enough(&self, text: &str) -> bool {
        let width =
            |c: char| if c.width() == Some(2) && self.least_chars.is_none() { 2 } else { 1 };
        let least = self.least_chars.unwrap_or(DEFAULT_LEAST);
        text.chars().take(least).map(width).sum::<usize>() >= least
    }

    fn least_bytes(&self) -> usize {
        self.least_chars.unwrap_or(DEFAULT_LEAST).max(1)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Found {
    pub offset: u64,
    /// In bytes.
    pub length: usize,
    pub encoding: Encoding,
    /// It has no controls but tabs, and is not otherwise safe to print.
    pub text: String,
}

/// Passes each string to `found`, in order and without overlap, until that breaks.
pub fn find(
    mut input: impl Read,
    options: &Options,
    mut found: impl FnMut(Found) -> ControlFlow<()>,
) -> io::Result<()> {
    let (search, mut chooser) = (Search::new(options), Chooser::new(options));
    // `bytes` starts at `base`, and its first `done` bytes are only a margin.
    let (mut bytes, mut base, mut done) = (Vec::new(), 0, 0);
    loop {
        let full = done + BLOCKS_AT_ONCE * BLOCK + MARGIN;
        bytes.reserve(full - bytes.len());
        input.by_ref().take((full - bytes.len()) as u64).read_to_end(&mut bytes)?;
        let is_last = bytes.len() < full;
        let end = if is_last { bytes.len() } else { full - MARGIN };
        let size = is_last.then_some(base + bytes.len() as u64);
        let starts: Vec<usize> = (done..end).step_by(BLOCK).collect();
        let search_block = |&start: &usize| {
            let from = start.saturating_sub(MARGIN);
            let window = &bytes[from..bytes.len().min(start + BLOCK + MARGIN)];
            let threshold = Threshold {
                offset: base + from as u64,
                size,
                is_encoding_given: options.encoding.is_some(),
            };
            (threshold, window, search.candidates(window, threshold))
        };
        let blocks: Vec<_> = starts.par_iter().map(search_block).collect();
        for (start, (threshold, window, candidates)) in starts.iter().zip(blocks) {
            let own_end = base + end.min(start + BLOCK) as u64;
            let strings = chooser.choose(window, candidates, own_end, threshold);
            if strings.into_iter().try_for_each(&mut found).is_break() {
                return Ok(());
            }
        }
        if is_last {
            return Ok(());
        }
        bytes.drain(..end - MARGIN);
        (base, done) = (base + (end - MARGIN) as u64, MARGIN);
    }
}

/// The encoding of most of the text in some binary data. ASCII is named only if little else is there.
pub fn main_encoding(input: impl Read) -> io::Result<Option<Encoding>> {
    /// Fewer characters may be chance.
    const LEAST: usize = 8;
    /// One character beyond ASCII outweighs this many within it, which every program is full of.
    const WEIGHT: usize = 200;
    let mut counts = HashMap::<&str, (Encoding, usize)>::new();
    find(input, &Options::default(), |string| {
        let is_shared = |c: &char| c.is_ascii() && string.encoding.codec().is_ascii_compatible();
        let own = string.text.chars().filter(|c| string.encoding == ASCII || !is_shared(c));
        counts.entry(string.encoding.name()).or_insert((string.encoding, 0)).1 += own.count();
        ControlFlow::Continue(())
    })?;
    let weight = |&(encoding, count): &(Encoding, usize)| {
        (count * if encoding == ASCII { 1 } else { WEIGHT }, encoding.name())
    };
    Ok(counts.into_values().filter(|it| it.1 >= LEAST).max_by_key(weight).map(|it| it.0))
}
