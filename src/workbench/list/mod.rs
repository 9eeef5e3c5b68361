//! Everything that is wrong with one input, as a list that is read while it is filled.
//!
//! `edits` gives what `fix` would change. `flaws` adds what `check --suspicious` finds elsewhere.
//! `store` groups those places into rows, and the rows by cause.

mod edits;
mod escapes;
mod flaws;
mod outline;
mod problem;
mod store;
mod whole_words;

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use outline::{Line, Outline};
pub use problem::{Cause, Excerpt, Kind, Offer, Problem, ProblemClass, Scope, Spot};
pub use store::Tally;

use crate::encoding::Encoding;
use crate::scan::{Atlas, Direction, Passage, Watch};
use crate::source::{Draft, Fate, Source};
use edits::Edits;
use flaws::Flaws;
use store::Store;

/// The list ends here, so that its memory is bounded.
pub const MOST_PROBLEMS: usize = 2_000_000;
/// Bytes of its line that are shown to either side of a problem.
const CONTEXT: u64 = 96;
/// Of a longer problem, only the start is shown.
const LONGEST_SEEN: u64 = 1024;
/// The bytes that [`ProblemList::of_start`] covers.
const START: u64 = 4 << 20;
/// Places that are read from the store at once.
const PAGE: usize = 1024;

pub struct ProblemList {
    source: Source,
    scope: Scope,
    store: Mutex<Store>,
    reached: AtomicU64,
}

impl ProblemList {
    /// It is empty until [`Self::fill`] runs.
    pub fn new(source: Source, scope: Scope) -> Self {
        Self { source, scope, store: Mutex::default(), reached: AtomicU64::default() }
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn fill(&self, watch: &Watch) -> io::Result<()> {
        let source = watch.guard(&self.source);
        let mut flaws = Flaws::new(&source, self.scope.encoding)?;
        let mut edits = Edits::new(&source, &self.scope)?;
        while self.count() < MOST_PROBLEMS {
            let Some((found, end)) = edits.next_stretch()? else { break };
            let mut problems = flaws.add_to(found, end)?;
            if let Some(records) = &self.scope.records {
                problems.retain(|problem| records.packed_within(&problem.range).next().is_none());
            }
            problems.truncate(MOST_PROBLEMS - self.count());
            self.store().append(&problems)?;

            self.reached.store(end, Ordering::Release);
        }
        Ok(())
    }

    /// A list of only the first lines, which is there long before that of a large input.
    pub fn of_start(source: &Source, scope: Scope) -> io::Result<Self> {
        let end = Atlas::new(source.clone(), scope.encoding)?.line_at(START, LONGEST_SEEN)?.start;
        Ok(Self::new(Source::from_bytes(source.read(0, end as usize)?), scope))
    }

    /// Of its input.
    pub fn size(&self) -> u64 {
        self.source.size()
    }

    pub fn encoding(&self) -> Encoding {
        self.scope.encoding
    }

    /// Of places.
    pub fn count(&self) -> usize {
        self.store().count()
    }

    /// All problems before this offset are listed.
    pub fn reached(&self) -> u64 {
        self.reached.load(Ordering::Acquire)
    }

    pub fn cause_count(&self) -> usize {
        self.store().tallies.len()
    }

    pub fn tally(&self, cause: usize) -> Tally {
        self.store().tallies[cause].clone()
    }

    pub fn cause_of(&self, row: usize) -> usize {
        self.store().rows[row].cause as usize
    }

    pub fn get(&self, row: usize) -> io::Result<Problem> {
        self.store().get(row)
    }

    /// Every place, in order. The list stays open to other threads meanwhile.
    pub fn all_spots(&self) -> impl Iterator<Item = Spot> {
        let count = self.count();
        (0..count).step_by(PAGE).flat_map(move |first| {
            let store = self.store();
            (first..count.min(first + PAGE)).map(|index| store.spot(index)).collect::<Vec<_>>()
        })
    }

    /// The first `most` places that overlap `range`.
    pub fn spots(&self, range: Range<u64>, most: usize) -> Vec<Spot> {
        let store = self.store();
        let spots = (store.index_from(range.start)..store.count()).map(|index| store.spot(index));
        spots.take_while(|spot| spot.range.start < range.end).take(most).collect()
    }

    /// The first `most` places of a row that start at or after `offset`.
    pub fn spots_of(&self, row: usize, offset: u64, most: usize) -> Vec<Spot> {
        self.store().spots_of(row).skip_while(|spot| spot.range.start < offset).take(most).collect()
    }

    /// The nearest place that no edit has touched, after or before an offset of the original.
    /// With `None`, the first or the last of all.
    pub fn next_open(
        &self,
        from: Option<u64>,
        direction: Direction,
        draft: &Draft,
    ) -> Option<Spot> {
        let store = self.store();
        let (near, count) = (from.map(|offset| store.index_from(offset)), store.count());
        let is_open = |spot: &Spot| draft.fate(&spot.range) == Fate::Untouched;
        match direction {
            Direction::Forward => (near.unwrap_or(0)..count)
                .map(|index| store.spot(index))
                .find(|spot| from.is_none_or(|from| spot.focus > from) && is_open(spot)),
            Direction::Backward => (0..near.map_or(count, |near| count.min(near + 1)))
                .map(|index| store.spot(index))
                .rfind(|spot| from.is_none_or(|from| spot.focus < from) && is_open(spot)),
        }
    }

    pub fn bytes_of(&self, problem: &Problem) -> io::Result<Vec<u8>> {
        self.source.read(problem.range.start, (problem.range.end - problem.range.start) as usize)
    }

    pub fn excerpt(&self, problem: &Problem) -> io::Result<Excerpt> {
        let atlas = Atlas::new(self.source.clone(), self.encoding())?;
        let Range { start, end } = problem.range;
        let shown_end = end.min(start + LONGEST_SEEN);
        let passage = Passage::read(&atlas, start.saturating_sub(CONTEXT)..shown_end + CONTEXT)?;
        let [from, to] = [start, shown_end].map(|offset| passage.index_of(offset));
        let text = |range: Range<usize>| passage.marked(range);
        let (line_start, line_end) = (passage.line_around(from).start, passage.line_around(to).end);
        let ends_line = passage.text[from..to].ends_with(['\n', '\r']);
        let after = if ends_line { String::new() } else { text(to..line_end.max(to)) };
        Ok(Excerpt { before: text(line_start..from), seen: text(from..to), after })
    }
}
