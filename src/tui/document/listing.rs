//! The list of an input's problems, and the work that fills it. It is about the input as it was
//! read, so edits leave it standing.

use std::io;
use std::sync::Arc;

use crate::source::{Arrival, Source};
use crate::tui::tasks::{Tag, Task, Workers};
use crate::workbench::list::{ProblemList, Scope};

/// A larger input would keep a core busy for long, so its list waits until it is asked for.
const LARGEST_UNASKED: u64 = 16 << 20;

#[derive(Default)]
pub struct Listing {
    /// `None` until the work has started.
    pub list: Option<Arc<ProblemList>>,
    pub is_asked_for: bool,
    fill: Task<()>,
    /// Of a large input's start, to be shown until the list has come that far. Nothing is decided on it.
    preview: Option<Arc<ProblemList>>,

    /// The size of the input when the work started.
    size: u64,
}

impl Listing {
    pub fn is_finished(&self) -> bool {
        self.list.is_some() && !self.fill.is_running()
    }

    pub fn is_running(&self) -> bool {
        self.fill.is_running()
    }

    pub fn is_previewing(&self) -> bool {
        self.preview.is_some()
    }

    pub fn shown(&self) -> Option<&Arc<ProblemList>> {
        self.preview.as_ref().or(self.list.as_ref())
    }

    pub fn count(&self) -> usize {
        self.list.as_ref().map_or(0, |list| list.count())
    }

    /// Whether all of it will be there in a moment, without anyone asking.
    pub fn is_imminent(&self, source: &Source) -> bool {
        source.size() <= LARGEST_UNASKED && source.arrival() != Arrival::Arriving
    }

    pub(super) fn forget(&mut self) {
        *self = Self { is_asked_for: self.is_asked_for, ..Self::default() };
    }

    pub(super) fn pause(&mut self) {
        if self.is_running() {
            self.forget();
        }
    }

    pub(super) fn collect(&mut self) -> io::Result<()> {
        let filled = self.fill.take(Tag::LASTING).map(drop);
        let reached = self.list.as_ref().map_or(0, |list| list.reached());
        self.preview.take_if(|preview| !self.fill.is_running() || reached >= preview.size());
        filled
    }

    pub(super) fn tend(&mut self, original: &Source, scope: Scope, workers: &Workers) {
        let size = original.size();
        // A log that grows at each key must not start a long list again each time.
        let has_grown = size > 2 * self.size || size != self.size && self.is_imminent(original);
        let is_due = self.list.is_none() || has_grown && !self.is_running();
        if is_due && (self.is_asked_for || self.is_imminent(original)) {
            // Whatever fails in the preview fails in the list too, which says so.
            let preview =
                (size > LARGEST_UNASKED).then(|| ProblemList::of_start(original, scope.clone()));
            let preview = preview.and_then(Result::ok).map(Arc::new);
            self.preview = preview.clone();
            let list = Arc::new(ProblemList::new(original.clone(), scope));
            (self.list, self.size) = (Some(list.clone()), size);
            self.fill = workers.start(Tag::LASTING, move |watch| {
                let _ = preview.map(|preview| preview.fill(watch));
                list.fill(watch)
            });
        }
    }
}
