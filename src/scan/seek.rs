//! Going to the next or the previous thing of interest, in an input of any size.

use std::io;
use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use super::atlas::Atlas;
use super::census::slot_size;
use super::chunks::{Chunk, Start, for_each_chunk};
use super::position::Position;
use super::search::{Match, Pattern};
use super::suspicious::{self, LineEnd, Scanner, Suspicion};
use super::watch::Watch;

/// A backward search goes forward through blocks, each larger than the one after it.
const FIRST_BLOCK: u64 = if cfg!(test) { 100 } else { 256 << 10 };
const LARGEST_BLOCK: u64 = 256 * FIRST_BLOCK;

#[derive(Clone)]
pub enum Quarry {
    Invalid,
    Suspicious,
    Pattern(Arc<Pattern>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Forward,
    Backward,
}

#[derive(Debug, PartialEq, Eq)]
pub struct Found {
    pub hit: Match,
    /// The search went past one end of the input and on from the other.
    pub wrapped: bool,
}

/// How many matches a search has, in each thousandth of the input.
pub struct MatchCounts {
    slot_size: u64,
    slots: Vec<u64>,
}

impl MatchCounts {
    pub fn total(&self) -> u64 {
        self.slots.iter().sum()
    }

    /// The start of the first slot within `range` that has a match.
    pub fn first_within(&self, range: Range<u64>) -> Option<u64> {
        let mut slots = range.start / self.slot_size..range.end.div_ceil(self.slot_size);
        let has_match = |slot: &u64| self.slots.get(*slot as usize).is_some_and(|&count| count > 0);
        slots.find(has_match).map(|slot| slot * self.slot_size)
    }
}

impl Chunk<'_> {
    /// The suspicions that start in the chunk. `scanner` has taken the tokens before it, and takes
    /// the chunk's.
    pub fn suspicions(&self, scanner: &mut Scanner) -> Vec<Suspicion> {
        let mut tokens = self.decoder.tokens(self.from(self.offset())).peekable();
        let end = self.end_offset();
        while let Some(token) = tokens.next_if(|token| token.offset < end) {
            scanner.push(token);
        }
        // A copy reads on into the context, to judge a word or a joiner at the chunk's end.
        let mut found = std::mem::take(&mut scanner.found);
        let mut ahead = scanner.clone();
        tokens
            .take_while(|token| token.offset < end + suspicious::CONTEXT)
            .for_each(|t| ahead.push(t));
        ahead.finish();
        found.extend(ahead.found);
        found.retain(|found| (self.offset()..end).contains(&found.range.start));
        found
    }
}

impl Atlas {
    /// The nearest hit past `origin`, going round the end if need be. `None` if there is none, or
    /// if the search is cancelled. With `inclusive`, a hit at `origin` itself comes first.
    pub fn seek(
        &self,
        quarry: &Quarry,
        origin: u64,
        direction: Direction,
        inclusive: bool,
        watch: &Watch,
    ) -> io::Result<Option<Found>> {
        let size = self.source.size();
        let split = (origin + u64::from(inclusive != (direction == Direction::Forward))).min(size);
        let legs = match direction {
            Direction::Forward => [split..size, 0..split],
            Direction::Backward => [0..split, split..size],
        };
        for (leg, wrapped) in legs.into_iter().zip([false, true]) {
            let mut rest = leg;
            let mut block = if direction == Direction::Forward { u64::MAX } else { FIRST_BLOCK };
            while !rest.is_empty() && !watch.is_cancelled() {
                let start = rest.end.saturating_sub(block).max(rest.start);
                let mut best = None;
                self.scan(
                    quarry,
                    start..rest.end,
                    watch,
                    |hits| {
                        let hit =
                            if direction == Direction::Forward { hits.next() } else { hits.last() };
                        hit.into_iter().collect()
                    },
                    |hit| {
                        best = Some(hit);
                        direction == Direction::Backward
                    },
                )?;
                if let Some(hit) = best.filter(|_| !watch.is_cancelled()) {
                    return Ok(Some(Found { hit, wrapped }));
                }
                (rest.end, block) = (start, block.saturating_mul(4).min(LARGEST_BLOCK));
            }
        }
        Ok(None)
    }

    /// Counts the hits that start in `range`.
    pub fn count(
        &self,
        quarry: &Quarry,
        range: Range<u64>,
        watch: &Watch,
    ) -> io::Result<MatchCounts> {
        let slot_size = slot_size(self.source.size());
        let mut slots = vec![0; range.end.div_ceil(slot_size) as usize];
        let by_slot = |hits: &mut dyn Iterator<Item = Match>| {
            let mut counts: Vec<(u64, u64)> = Vec::new();
            for slot in hits.map(|hit| hit.range.start / slot_size) {
                match counts.last_mut() {
                    Some((last, count)) if *last == slot => *count += 1,
                    _ => counts.push((slot, 1)),
                }
            }
            counts
        };
        self.scan(quarry, range, watch, by_slot, |(slot, count)| {
            slots[slot as usize] += count;
            true
        })?;
        Ok(MatchCounts { slot_size, slots })
    }

    /// Hands `take` each hit that starts in `range`, in order, for as long as it returns true.
    pub fn for_each_hit(
        &self,
        quarry: &Quarry,
        range: Range<u64>,
        watch: &Watch,
        take: impl FnMut(Range<u64>) -> bool + Send,
    ) -> io::Result<()> {
        self.scan(quarry, range, watch, |hits| hits.map(|hit| hit.range).collect(), take)
    }

    /// How many hits start before `offset`. Only its own slot of `counts` is read again.
    pub fn count_before(
        &self,
        quarry: &Quarry,
        counts: &MatchCounts,
        offset: u64,
        watch: &Watch,
    ) -> io::Result<u64> {
        let slot = offset / counts.slot_size;
        let near = self.count(quarry, slot * counts.slot_size..offset, watch)?;
        Ok(counts.slots.iter().take(slot as usize).sum::<u64>() + near.total())
    }

    /// Goes through the hits that start in `range`. `select` picks from each chunk's, on any thread;
    /// `take` gets what it picked, in order, for as long as it returns true.
    fn scan<T: Send>(
        &self,
        quarry: &Quarry,
        range: Range<u64>,
        watch: &Watch,
        select: impl Fn(&mut dyn Iterator<Item = Match>) -> Vec<T> + Sync,
        mut take: impl FnMut(T) -> bool + Send,
    ) -> io::Result<()> {
        let Some(from) = self.boundary(range.start.saturating_sub(suspicious::CONTEXT), watch)?
        else {
            return Ok(());
        };
        let mut scanner = Scanner::new(self.encoding());
        if matches!(quarry, Quarry::Suspicious) {
            scanner.first_line_end = self.first_line_end()?;
        }
        let plain = |range| Match { range, encodings: Vec::new() };
        let pick = |hits: &mut dyn Iterator<Item = Match>| {
            select(&mut hits.filter(|hit| range.contains(&hit.range.start)))
        };
        let work = |chunk: &Chunk, picked: &mut Vec<T>| match quarry {
            Quarry::Invalid => {
                *picked = pick(&mut chunk.errors().map(|token| plain(token.offset..token.end())));
            }
            Quarry::Pattern(pattern) => *picked = pick(&mut pattern.matches(chunk)),
            Quarry::Suspicious => {}
        };
        for_each_chunk(self.reader(from), Start::At(from), work, |chunk, picked| {
            if matches!(quarry, Quarry::Suspicious) {
                *picked =
                    pick(&mut chunk.suspicions(&mut scanner).into_iter().map(|s| plain(s.range)));
            }
            if !picked.drain(..).all(&mut take) || chunk.end_offset() >= range.end {
                return ControlFlow::Break(());
            }
            watch.advance(chunk.bytes().len() as u64)
        })?;
        Ok(())
    }

    /// How the first line ends, if it does within the input's first 16 KiB.
    pub fn first_line_end(&self) -> io::Result<Option<LineEnd>> {
        let (window, mut scanner) = (self.window(0..16 << 10)?, Scanner::new(self.encoding()));
        let found = window.chunk().tokens().find_map(|token| {
            scanner.push(token);
            scanner.first_line_end
        });
        scanner.finish();
        Ok(found.or(scanner.first_line_end))
    }

    /// The offset at which a line starts. `None` if there are fewer lines, or if cancelled.
    pub fn line_start(&self, line: u64, watch: &Watch) -> io::Result<Option<u64>> {
        self.walk(self.checkpoint_before_line(line), watch, |chunk, mut position| {
            if position.then(chunk.extent()).line() < line {
                return None;
            }
            let mut decoder = chunk.decoder;
            while position.line() < line {
                let token = decoder.next(chunk.from(decoder.offset()));
                position =
                    position.then(Position::of_token(token, &decoder, chunk.from(token.end())));
            }
            Some(decoder.offset())
        })
    }
}
