//! Changing a document, and where its problems stand under the changes.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::{Choice, Document, Input};
use crate::source::{Draft, Fate, History, Version};
use crate::workbench::decisions::Decisions;
use crate::workbench::list::Spot;

impl Document {
    pub fn version(&self) -> &Version {
        self.history.current()
    }

    pub fn draft(&self) -> &Draft {
        &self.version().draft
    }

    pub fn decisions(&self) -> &Arc<Decisions> {
        self.history.notes()
    }

    pub fn is_unsaved(&self) -> bool {
        self.history.is_unsaved()
    }

    pub fn would_lose_edits(&self) -> bool {
        self.is_unsaved() && !self.is_disposable
    }

    /// The version that has `bytes` in place of a range of `base`.
    pub fn spliced(&self, base: &Version, range: Range<u64>, bytes: &[u8]) -> Version {
        let range = range.start + self.skipped..range.end + self.skipped;
        Version { place: range.start, draft: base.draft.splice(range, bytes), ..*base }
    }

    /// Takes a step that can be undone.
    pub fn change(&mut self, version: Version) -> io::Result<()> {
        self.decide(version, self.decisions().clone())
    }

    /// The same, for a step that the list of problems takes.
    pub fn decide(&mut self, version: Version, decisions: Arc<Decisions>) -> io::Result<()> {
        self.step(|history| {
            history.push(version, decisions);
            Some(history.current().place)
        })
        .map(drop)
    }

    /// Changes it again within the last step.
    pub fn amend(&mut self, version: Version) -> io::Result<()> {
        self.step(|history| {
            history.amend(version);
            Some(history.current().place)
        })
        .map(drop)
    }

    /// Returns where it has changed; `None` if there was nothing to undo.
    pub fn undo(&mut self) -> io::Result<Option<u64>> {
        self.step(History::undo)
    }

    pub fn redo(&mut self) -> io::Result<Option<u64>> {
        self.step(History::redo)
    }

    fn step(
        &mut self,
        step: impl FnOnce(&mut History<Arc<Decisions>>) -> Option<u64>,
    ) -> io::Result<Option<u64>> {
        let original = self.draft().original().clone();
        let Some(place) = step(&mut self.history) else { return Ok(None) };
        if !self.draft().original().is_same(&original) {
            self.listing.forget();
        }
        let place = place.saturating_sub(self.skipped);
        self.tag.revision += 1;
        self.strings = super::Strings::default();
        self.analysis.follow_edit(self.draft().source().tail(self.skipped), place)?;
        Ok(Some(place))
    }

    /// Goes on with the file that has just been written. If its bytes are those that were shown,
    /// undo still works.
    pub fn note_saved(&mut self, saved: Input, is_as_shown: bool) -> io::Result<()> {
        let (shown, choice) = (self.encoding(), self.choice);
        let mut next = Self::open(saved)?;
        if is_as_shown {
            let draft = self.draft();
            next.marks = self
                .marks
                .iter()
                .map(|(&letter, &offset)| (letter, draft.edited_offset(offset)))
                .collect();
            next.set_record_length(self.record_length)?;
            self.history.note_saved(next.history.saved().clone());
            std::mem::swap(&mut next.history, &mut self.history);
            next.skip(self.skipped)?;
            // A fresh glance may know less than the look that chose this encoding.
            if choice == Choice::Chosen || !next.detected.1 {
                next.read_as(shown, choice)?;
            }
        }
        *self = next;
        Ok(())
    }

    /// The bytes that edits have added within `range`. An empty range is the place of a deletion.
    pub fn changes(&self, range: &Range<u64>) -> Vec<Range<u64>> {
        let changes = self.draft().changes(range.start + self.skipped..range.end + self.skipped);
        let shown = |offset: u64| offset.saturating_sub(self.skipped);
        changes.map(|change| shown(change.start)..shown(change.end)).collect()
    }

    /// The listed problems for which nothing has been accepted.
    pub fn open_count(&self) -> usize {
        let totals = self.draft().totals();
        self.listing.count().saturating_sub(totals.count - totals.typed)
    }

    /// Whether the list has all problems before `offset`.
    pub fn is_listed_past(&self, offset: u64) -> bool {
        let list = self.listing.list.as_ref();
        list.is_some_and(|list| list.reached() >= self.draft().original_offset(offset))
    }

    /// The listed problems in `range` that no edit has touched, among the first `most` there.
    pub fn open_problems(&self, range: &Range<u64>, most: usize) -> Vec<Spot> {
        let (Some(list), draft) = (&self.listing.list, self.draft()) else { return Vec::new() };
        let original = draft.original_offset(range.start)..draft.original_offset(range.end);
        let mut spots = list.spots(original, most);
        spots.retain(|spot| draft.fate(&spot.range) == Fate::Untouched);
        for Spot { range, focus, .. } in &mut spots {
            let start = draft.edited_offset(range.start);
            *focus = start + (*focus - range.start);
            *range = start..start + (range.end - range.start);
        }
        spots
    }
}
