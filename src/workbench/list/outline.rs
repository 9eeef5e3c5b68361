//! The order in which the list is shown: each cause, and under it its rows, the commonest first.

use std::cmp::Reverse;
use std::io;

use super::ProblemList;
use crate::scan::Watch;

/// So that one cause does not push the others off the screen, it shows this many rows until it is
/// unfolded.
const ROWS_WHEN_FOLDED: usize = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Line {
    Cause {
        index: u32,
        places: u32,
    },
    Row(u32),
    /// Stands for the rest of a cause's rows.
    Folded {
        cause: u32,
        rows: u32,
    },
}

impl Line {
    /// Whether it is about the same thing, whatever its counts have become.
    pub fn is_same(self, other: Self) -> bool {
        match (self, other) {
            (Self::Cause { index, .. }, Self::Cause { index: other, .. }) => index == other,
            (Self::Folded { cause, .. }, Self::Folded { cause: other, .. }) => cause == other,
            _ => self == other,
        }
    }
}

#[derive(Default)]
pub struct Outline {
    pub lines: Vec<Line>,
    /// The rows that the filter lets through, folded ones too, in rising order.
    pub rows: Vec<u32>,
    /// Their places.
    pub places: usize,
    /// The places of the commonest row.
    pub most_in_a_row: u32,
}

impl ProblemList {
    /// Of the rows so far that `is_shown` picks.
    pub fn outline(
        &self,
        mut is_shown: impl FnMut(usize) -> io::Result<bool>,
        unfolded: &[u32],
        watch: &Watch,
    ) -> io::Result<Outline> {
        let store = self.store();
        let all: Vec<(u32, u32)> = store.rows.iter().map(|row| (row.cause, row.count)).collect();
        let mut causes: Vec<_> =
            (0..store.tallies.len() as u32).map(|it| (it, 0, Vec::new())).collect();
        drop(store);
        let mut outline = Outline::default();
        for (row, &(cause, count)) in (0..).zip(&all).take_while(|_| !watch.is_cancelled()) {
            if is_shown(row as usize)? {
                let (_, places, rows) = &mut causes[cause as usize];
                *places += count;
                rows.push(row);
                outline.rows.push(row);
                outline.places += count as usize;
                outline.most_in_a_row = outline.most_in_a_row.max(count);
            }
        }
        causes.retain(|cause| cause.1 > 0);
        causes.sort_by_key(|cause| Reverse(cause.1));
        let is_alone = causes.len() == 1;
        for (index, places, mut rows) in causes {
            rows.sort_by_key(|&row| Reverse(all[row as usize].1));
            let is_whole =
                is_alone || unfolded.contains(&index) || rows.len() <= 2 * ROWS_WHEN_FOLDED;
            let (shown, hidden) =
                rows.split_at(if is_whole { rows.len() } else { ROWS_WHEN_FOLDED });
            outline.lines.push(Line::Cause { index, places });
            outline.lines.extend(shown.iter().copied().map(Line::Row));
            outline.lines.extend(
                (!is_whole).then_some(Line::Folded { cause: index, rows: hidden.len() as u32 }),
            );
        }
        Ok(outline)
    }
}
