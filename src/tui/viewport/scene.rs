//! What one frame shows, read from the input ahead of drawing.

use std::io;
use std::ops::Range;

use ratatui::layout::Rect;

use super::Viewport;
use super::flow::{self, Line, Shape};
use super::layout::Layout;
use super::overview::{self, Band};
use crate::encoding::Token;
use crate::scan::suspicious::CONTEXT;
use crate::scan::{MatchCounts, Pattern, Position, Window};
use crate::tui::document::Document;
use crate::workbench::list::ProblemClass;

/// More problems than a screen has bytes.
const MOST_MARKED: usize = 1 << 14;

/// What a search has found, for a viewport to show.
#[derive(Clone, Copy, Default)]
pub struct Found<'a> {
    pub pattern: Option<&'a Pattern>,
    pub counts: Option<&'a MatchCounts>,
}

#[derive(Default)]
pub struct Scene {
    /// The bytes from the first row to the last.
    pub range: Range<u64>,
    pub window: Option<Window>,
    /// The token under the cursor.
    pub token: Option<Token>,
    /// What the cursor stands on: a byte, a token, or a cluster of the reading view.
    pub unit: Range<u64>,
    pub selection: Option<Range<u64>>,
    pub position: Option<Position>,
    /// A search's matches, or the differences from another input.
    pub matches: Vec<Range<u64>>,
    pub mojibake: Vec<Range<u64>>,
    /// The other problems.
    pub(super) suspicious: Vec<Range<u64>>,
    /// The packed decimals of fixed records.
    pub packed: Vec<Range<u64>>,
    pub(super) changes: Vec<Range<u64>>,
    pub(super) rows: Vec<Range<u64>>,
    /// One for each row, if rows follow the text.
    pub(super) lines: Vec<Line>,
    pub(super) overview: Vec<Band>,
}

impl Scene {
    pub fn is_provisional(&self) -> bool {
        self.window.as_ref().is_some_and(|window| window.provisional)
    }
}

impl Viewport {
    /// Brings the cursor into view, and reads what the next frame needs.
    pub fn prepare(&mut self, frame: Rect, doc: &Document, found: Found) -> io::Result<()> {
        let (size, atlas) = (doc.size(), doc.atlas());
        self.cursor = self.cursor.min(size.saturating_sub(u64::from(!self.allows_end)));
        self.anchor = self.anchor.filter(|&anchor| anchor < size);
        self.scene = Scene::default();
        let earlier = std::mem::replace(&mut self.layout, Layout::new(frame, doc, self.columns));
        match self.shape() {
            Some(shape) => {
                if earlier.area.width != self.layout.area.width {
                    self.top = flow::line_start(atlas, self.top.min(size), shape, 0)?;
                }
                self.scroll_lines(doc, shape)?;
            }
            None => self.scroll_rows(size),
        }
        self.scroll_sideways();

        let range = self.top..self.scene.rows.last().map_or(self.top, |row| row.end);
        let window = atlas.window(range.clone())?;
        if let Some(pattern) = found.pattern {
            // A match may reach in from above.
            let around = atlas.window(range.start.saturating_sub(CONTEXT)..range.end)?;
            self.scene.matches = pattern.matches(&around.chunk()).map(|hit| hit.range).collect();
        }
        self.scene.token = window.chunk().tokens().find(|token| token.contains(self.cursor));
        self.scene.unit = self.unit_at(self.cursor, doc)?;
        if let Some(anchor) = self.anchor {
            let (fixed, moving) = (self.unit_at(anchor, doc)?, &self.scene.unit);
            self.scene.selection = Some(fixed.start.min(moving.start)..fixed.end.max(moving.end));
        }
        self.scene.position = atlas.position(self.cursor)?;
        self.scene.changes = doc.changes(&range);
        self.scene.packed = doc.packed_within(&range);
        if doc.is_listed_past(range.end) {
            for spot in doc.open_problems(&range, MOST_MARKED) {
                match spot.class {
                    ProblemClass::Mojibake => self.scene.mojibake.push(spot.range),
                    ProblemClass::Other => self.scene.suspicious.push(spot.range),
                    ProblemClass::Invalid => {}
                }
            }
        } else {
            self.scene.mojibake = doc.analysis.mojibake.clone();
        }
        if range != (0..size) {
            self.scene.overview = overview::bands(&self.layout, doc, &range, found.counts);
        }
        (self.scene.range, self.scene.window) = (range, Some(window));
        Ok(())
    }

    /// The place whose line number, or sure boundary, is still unknown.
    pub fn uncharted(&self) -> Option<u64> {
        (self.scene.is_provisional() || self.scene.position.is_none()).then_some(self.cursor)
    }

    /// What one step covers.
    pub fn unit_at(&self, offset: u64, doc: &Document) -> io::Result<Range<u64>> {
        let line =
            self.scene.lines.iter().find(|it| self.is_reading && it.range().contains(&offset));
        let mut clusters = line.iter().flat_map(|line| &line.clusters);
        if let Some(cluster) = clusters.find(|cluster| cluster.range.contains(&offset)) {
            return Ok(cluster.range.clone());
        }
        let token = if self.is_on_text() { doc.atlas().token_at(offset)? } else { None };
        let byte = offset.min(doc.size())..(offset + 1).min(doc.size());
        Ok(token.map_or(byte, |token| token.offset..token.end()))
    }

    fn scroll_rows(&mut self, size: u64) {
        let (columns, rows) = (u64::from(self.layout.columns), self.layout.rows());
        let (row, top) = (self.cursor / columns, self.top / columns);
        let is_far = row + 1 < top || row > top + rows;
        let wanted = if is_far {
            row.saturating_sub(rows / 2)
        } else {
            top.clamp((row + 1).saturating_sub(rows), row)
        };
        let total = (size + u64::from(self.allows_end)).div_ceil(columns);
        let top = wanted.min(total.saturating_sub(rows));
        self.top = top * columns;
        let bytes_of = |row: u64| row * columns..((row + 1) * columns).min(size);
        self.scene.rows = (top..total.min(top + rows)).map(bytes_of).collect();
    }

    fn scroll_lines(&mut self, doc: &Document, shape: Shape) -> io::Result<()> {
        let (atlas, size, mut rows) = (doc.atlas(), doc.size(), self.layout.rows() as usize);
        // The place after the last byte may need a row of its own.
        let is_at_end = self.allows_end && self.cursor == size;
        rows -= usize::from(is_at_end && rows > 1);
        let cursor = self.cursor.min(size.saturating_sub(1));
        let shows_cursor = |lines: &[Line]| lines.iter().any(|it| it.range().contains(&cursor));
        // One line more than fits, so that a step down needs no second layout.
        let mut lines = match self.top <= cursor {
            true => flow::lines_from(atlas, self.top, shape, rows + 1)?,
            false => Vec::new(),
        };
        if lines.len() > rows && shows_cursor(&lines[rows..]) {
            lines.remove(0);
        }
        // A jump lands in the middle of the screen, but at the end there is nothing to show below.
        for back in [if cursor + 1 == size { rows - 1 } else { rows / 2 }, 0] {
            lines.truncate(rows);
            if !shows_cursor(&lines) {
                let start = flow::line_start(atlas, cursor, shape, back)?;
                lines = flow::lines_from(atlas, start, shape, rows)?;
            }
        }
        if !shows_cursor(&lines) {
            lines = flow::lines_from(atlas, cursor, shape, rows)?;
        }
        self.top = lines.first().map_or(0, |line| line.range().start);
        self.scene.rows = lines.iter().map(Line::range).collect();
        let (Shape::Words(room) | Shape::Bytes(room) | Shape::Records(room)) = shape;
        let is_closed = |last: &Line| last.ends_numbered_line || last.column_of(size) >= room;
        if is_at_end && lines.last().is_none_or(is_closed) {
            self.scene.rows.push(size..size);
        }
        self.scene.lines = lines
            .into_iter()
            .map(|line| self.with_numbers(line, doc))
            .collect::<io::Result<_>>()?;
        Ok(())
    }

    fn scroll_sideways(&mut self) {
        let (column, room) = if self.is_reading {
            let line = self.scene.lines.iter().find(|line| line.range().contains(&self.cursor));
            // The last cells are kept for a wide character and for the ellipsis.
            let room = self.layout.text_area().width.saturating_sub(4).max(1);
            (
                line.filter(|_| self.columns.is_some()).map_or(0, |it| it.column_of(self.cursor)),
                room,
            )
        } else {
            ((self.cursor - self.row_start()) as u16, self.layout.shown)
        };
        let furthest = if self.is_reading { u16::MAX } else { self.layout.columns - room };
        self.left = self.left.min(furthest).clamp((column + 1).saturating_sub(room), column);
    }
}
