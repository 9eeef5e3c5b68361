//! Which candidates are strings: the best of those that want the same bytes.

use std::collections::BTreeMap;
use std::ops::Range;

use super::alphabet::{mid_input, text_of};
use super::candidate::{Candidate, Candidates};
use super::threshold::{Neighbours, Threshold, best_first};
use super::{ASCII, Found, Options};
use crate::encoding::{Encoding, builtin};

pub struct Chooser {
    options: Options,
    neighbours: Neighbours,
    /// Where the last string ended.
    reached: u64,
}

impl Chooser {
    pub fn new(options: &Options) -> Self {
        Self { options: *options, neighbours: Neighbours::default(), reached: 0 }
    }

    /// The strings of a window that start before `own_end`, and were not yet returned.
    pub fn choose(
        &mut self,
        bytes: &[u8],
        Candidates { ascii, mut others }: Candidates,
        own_end: u64,
        threshold: Threshold,
    ) -> Vec<Found> {
        others.sort_by_key(|it| it.range.start);
        self.neighbours.add(&others, threshold);
        let offset = threshold.offset;
        let surplus = |it: &Candidate| {
            it.gain - threshold.with(&self.neighbours, it.encoding, it.range.start)
        };
        let chosen = best_first(&others, surplus);
        let done = self.reached.saturating_sub(offset) as usize;
        let mut taken = BTreeMap::from([(0, (done, None))]);
        for index in chosen {
            let Candidate { range, encoding, text, .. } = &mut others[index];
            let Some(free) = gaps(&taken, range).max_by_key(Range::len) else { continue };
            // A rival took some of it. The rest stands if it is most, or goes on from the last block.
            let string = match free == *range {
                true => Some((free, std::mem::take(text))),
                false if 4 * free.len() < 3 * range.len() && free.start != done => None,
                false => clipped(bytes, range, *encoding, free),
            };
            if let Some((range, text)) = string {
                taken.insert(range.start, (range.end, Some((*encoding, text))));
            }
        }
        let plain =
            self.options.encoding.filter(|it| it.codec().is_ascii_compatible()).unwrap_or(ASCII);
        let rests = ascii.iter().flat_map(|run| gaps(&taken, run));
        let rests =
            rests.map(|it| (it.clone(), plain, String::from_utf8_lossy(&bytes[it]).into_owned()));
        let mut strings: Vec<_> = rests.collect();
        let others = taken.into_iter().filter_map(|(start, (end, it))| Some((start..end, it?)));
        strings.extend(others.map(|(range, (encoding, text))| (range, encoding, text)));
        strings.sort_by_key(|it| it.0.start);
        let found = strings.into_iter().map(|(range, encoding, text)| Found {
            offset: offset + range.start as u64,
            length: range.len(),
            encoding: self.name(encoding, &bytes[range]),
            text,
        });
        let found: Vec<_> = found
            .filter(|it| it.offset < own_end && self.options.is_long_enough(&it.text))
            .collect();
        self.reached = found.last().map_or(self.reached, |it| it.offset + it.length as u64);
        self.neighbours.forget_before(own_end);
        found
    }

    /// GBK is the name that people know, and gb18030 is needed only for a few characters.
    fn name(&self, encoding: Encoding, bytes: &[u8]) -> Encoding {
        const WIDER: Encoding = builtin("gb18030");
        const GBK: Encoding = builtin("GBK");
        let is_gbk = || !GBK.tokens(bytes).any(|token| token.is_invalid());
        if encoding == WIDER && self.options.encoding.is_none() && is_gbk() {
            GBK
        } else {
            encoding
        }
    }
}

/// The parts of `range` that are free. `taken` has the end of each string by its start.
fn gaps<T>(
    taken: &BTreeMap<usize, (usize, T)>,
    range: &Range<usize>,
) -> impl Iterator<Item = Range<usize>> {
    let before = taken.range(..range.start).next_back().map_or(0, |it| it.1.0);
    let mut from = before.max(range.start);
    let inside = taken.range(range.clone()).map(|(&start, &(end, _))| start..end);
    let gaps = inside.chain(std::iter::once(range.end..range.end)).map(move |next| {
        let gap = from..next.start;
        from = from.max(next.end);
        gap
    });
    gaps.filter(|gap| !gap.is_empty())
}

/// The whole characters of a string that lie in `free`.
fn clipped(
    bytes: &[u8],
    range: &Range<usize>,
    encoding: Encoding,
    free: Range<usize>,
) -> Option<(Range<usize>, String)> {
    let mut at = range.start;
    let tokens = mid_input(encoding).tokens(&bytes[range.clone()]).map(|token| {
        at += token.length;
        at - token.length..at
    });
    let inside = tokens.filter(|it| it.start >= free.start && it.end <= free.end);
    let kept = inside.reduce(|first, last| first.start..last.end)?;
    let text =
        text_of(&bytes[kept.clone()], encoding).filter(|_| !encoding.codec().is_stateful())?;
    Some((kept, text))
}
