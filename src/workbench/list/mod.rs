//! Everything that is wrong with one input, as a list that is read while it is filled.
//!
//! `edits` gives what `fix` would change. `flaws` adds what `check --suspicious` finds elsewhere.

mod edits;
mod flaws;
mod problem;
mod store;

use std::io;
use std::ops::Range;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Mutex, MutexGuard, PoisonError};

pub use problem::{Excerpt, Offer, Problem, Scope, Spot};

use crate::encoding::Encoding;
use crate::scan::{Atlas, Passage, Watch};
use crate::source::Source;
use edits::Edits;
use flaws::Flaws;
use store::Store;

/// The list ends here, so that its memory is bounded.
pub const MOST_PROBLEMS: usize = 2_000_000;
/// Bytes of its line that are shown to either side of a problem.
const CONTEXT: u64 = 96;
/// Of a longer problem, only the start is shown.
const LONGEST_SEEN: u64 = 1024;
/// Problems that are read from the store at once.
const PAGE: usize = 1024;

pub struct ProblemList {
    source: Source,
    scope: Scope,
    store: Mutex<Store>,
    reached: AtomicU64,
    has_mojibake: AtomicBool,
}

impl ProblemList {
    /// It is empty until [`Self::fill`] runs.
    pub fn new(source: Source, scope: Scope) -> Self {
        let (store, reached, has_mojibake) = Default::default();
        Self { source, scope, store, reached, has_mojibake }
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
            problems.truncate(MOST_PROBLEMS - self.count());
            self.store().append(&problems)?;
            self.has_mojibake.fetch_or(problems.iter().any(|it| it.is_mojibake), Ordering::Relaxed);
            self.reached.store(end, Ordering::Release);
        }
        Ok(())
    }

    pub fn encoding(&self) -> Encoding {
        self.scope.encoding
    }

    pub fn count(&self) -> usize {
        self.store().count()
    }

    /// All problems before this offset are listed.
    pub fn reached(&self) -> u64 {
        self.reached.load(Ordering::Acquire)
    }

    pub fn has_mojibake(&self) -> bool {
        self.has_mojibake.load(Ordering::Relaxed)
    }

    pub fn get(&self, index: usize) -> io::Result<Problem> {
        let records = self.store().records(index..index + 1)?;
        store::parse(&records)?.pop().ok_or_else(|| io::Error::other("there is no such problem"))
    }

    /// Every problem with its index, in order. It fails once the work is cancelled.
    pub fn all(&self, watch: &Watch) -> impl Iterator<Item = io::Result<(usize, Problem)>> {
        let read = move |first: usize| {
            if watch.is_cancelled() {
                return Err(io::Error::other("cancelled"));
            }
            let records = self.store().records(first..first + PAGE)?;
            store::parse(&records)
        };
        (0..self.count()).step_by(PAGE).flat_map(move |first| match read(first) {
            Ok(page) => (first..).zip(page).map(Ok).collect(),
            Err(error) => vec![Err(error)],
        })
    }

    /// The first problem that ends after `offset`, or the count if there is none.
    pub fn index_from(&self, offset: u64) -> usize {
        self.store().index_from(offset)
    }

    /// The first `most` problems that overlap `range`.
    pub fn spots(&self, range: Range<u64>, most: usize) -> Vec<Spot> {
        let store = self.store();
        let spots = store.spots_from(store.index_from(range.start));
        spots.take_while(|spot| spot.range.start < range.end).take(most).collect()
    }

    /// The problems whose cause, or one of whose offers, has `text` in any case.
    pub fn matching(&self, text: &str, watch: &Watch) -> io::Result<Vec<u32>> {
        let (wanted, mut found) = (text.to_lowercase(), Vec::new());
        for entry in self.all(watch) {
            let (index, Problem { cause, offers, .. }) = entry?;
            let mut texts = offers.iter().map(|offer| &offer.text).chain([&cause]);
            found.extend(
                texts.any(|it| it.to_lowercase().contains(&wanted)).then_some(index as u32),
            );
        }
        Ok(found)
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
