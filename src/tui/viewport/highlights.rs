//! Why bytes stand out.

use std::ops::Range;

use super::Scene;
use crate::tui::paint::Highlight;

/// Answers for ranges that are asked about in rising order.
pub struct Highlights<'a>([(Highlight, &'a [Range<u64>]); 5]);

impl<'a> Highlights<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        Self([
            (Highlight::Selection, scene.selection.as_slice()),
            (Highlight::Match, &scene.matches),
            (Highlight::Changed, &scene.changes),
            (Highlight::Mojibake, &scene.mojibake),
            (Highlight::Suspicious, &scene.suspicious),
        ])
    }

    #[inline]
    pub fn of(&mut self, range: &Range<u64>) -> Highlight {
        for (highlight, ranges) in &mut self.0 {
            while ranges.first().is_some_and(|first| first.end <= range.start) {
                *ranges = &ranges[1..];
            }
            if ranges.first().is_some_and(|first| first.start < range.end) {
                return *highlight;
            }
        }
        Highlight::None
    }
}

impl Scene {
    /// Whether a row has an edit. A deletion has no byte to colour, so the gutter shows it.
    pub(super) fn is_edited(&self, row: &Range<u64>) -> bool {
        let first = self.changes.partition_point(|it| it.end <= row.start && it.start < row.start);
        let is_last = row.end == self.rows.last().map_or(0, |last| last.end);
        self.changes.get(first).is_some_and(|it| it.start < row.end || is_last && it.is_empty())
    }
}
