//! Moving the cursor, and changing how the rows are laid out.

use std::io;

use crossterm::event::KeyEvent;

use super::flow::{self, Shape};
use super::{Pane, Viewport};
use crate::scan::Direction::{self, Backward, Forward};
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind};

#[derive(Clone, Copy)]
pub enum Action {
    Step(Direction),
    Row(Direction),
    HalfPage(Direction),
    Page(Direction),
    InputEdge(Direction),
    RowEdge(Direction),
    JumpBack,
    SwitchPane,
    Reading,
    RowsAtLines,
    Select,
}

impl Action {
    /// Whether two viewports side by side take it together.
    pub fn changes_layout(self) -> bool {
        matches!(self, Self::SwitchPane | Self::Reading | Self::RowsAtLines)
    }
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-moving",
    beneath: None,
    bindings: &[
        bind("left", "← h", Action::Step(Backward)),
        bind("right", "→ l", Action::Step(Forward)),
        bind("down", "↓ j", Action::Row(Forward)),
        bind("up", "↑ k", Action::Row(Backward)),
        bind("page-down", "PgDn Space Ctrl-F", Action::Page(Forward)),
        bind("page-up", "PgUp b Ctrl-B", Action::Page(Backward)),
        bind("half-page-down", "Ctrl-D", Action::HalfPage(Forward)),
        bind("half-page-up", "Ctrl-U", Action::HalfPage(Backward)),
        bind("row-start", "Home 0", Action::RowEdge(Backward)),
        bind("row-end", "End $", Action::RowEdge(Forward)),
        bind("start", "g", Action::InputEdge(Backward)),
        bind("end", "G", Action::InputEdge(Forward)),
        bind("jump-back", "Ctrl-O", Action::JumpBack),
        bind("switch-pane", "Tab Shift-Tab", Action::SwitchPane),
        bind("reading-view", "t", Action::Reading),
        bind("rows-at-lines", "L", Action::RowsAtLines),
        bind("select", "v", Action::Select),
    ],
};

impl Viewport {
    /// True if the key is one of the viewport's.
    pub fn press(&mut self, key: KeyEvent, doc: &Document) -> io::Result<bool> {
        let Some(action) = KEYS.action(key) else { return Ok(false) };
        let page = self.layout.rows();
        match action {
            Action::Step(direction) => self.step(direction, doc)?,
            Action::Row(direction) => self.move_rows(direction, 1, false, doc)?,
            Action::HalfPage(direction) => {
                self.move_rows(direction, page.div_ceil(2), true, doc)?
            }
            Action::Page(direction) => self.move_rows(direction, page, true, doc)?,
            Action::InputEdge(Backward) => self.jump(0),
            Action::InputEdge(Forward) => self.jump(doc.size().saturating_sub(1)),
            Action::RowEdge(direction) => self.row_edge(direction, doc),
            Action::JumpBack => self.cursor = self.jumps.pop().unwrap_or(self.cursor),
            Action::SwitchPane if self.focus == Pane::Hex => self.focus = Pane::Decoded,
            Action::SwitchPane => self.focus = Pane::Hex,
            Action::Reading => self.is_reading = !self.is_reading,
            Action::RowsAtLines => self.starts_rows_at_lines = !self.starts_rows_at_lines,
            Action::Select => self.anchor = self.anchor.xor(Some(self.cursor)),
        }
        if let (Action::Reading | Action::RowsAtLines, Some(shape)) = (action, self.shape()) {
            self.top = flow::line_start(doc.atlas(), self.top, shape, 0)?;
        }
        Ok(true)
    }

    fn step(&mut self, direction: Direction, doc: &Document) -> io::Result<()> {
        let current = self.scene.unit.clone();
        self.cursor = match direction {
            Forward if current.end < doc.size() || self.allows_end => current.end,
            Backward if current.start > 0 => self.unit_at(current.start - 1, doc)?.start,
            Backward => 0,
            Forward => self.cursor,
        };
        if let Some(shape) = self.shape().filter(|_| self.cursor < self.top) {
            self.top = flow::line_start(doc.atlas(), self.cursor, shape, 0)?;
        }
        Ok(())
    }

    /// With `scroll`, the view moves as far as the cursor does.
    pub(super) fn move_rows(
        &mut self,
        direction: Direction,
        count: u64,
        scroll: bool,
        doc: &Document,
    ) -> io::Result<()> {
        if let Some(shape) = self.shape() {
            return self.move_lines(direction, count as usize, scroll, shape, doc);
        }
        let columns = u64::from(self.layout.columns);
        let last = doc.size().saturating_sub(u64::from(!self.allows_end));
        let (row, last_row) = (self.cursor / columns, last / columns);
        let scrolled = if scroll { count * columns } else { 0 };
        let (new_row, top) = match direction {
            Forward => ((row + count).min(last_row), self.top + scrolled),
            Backward => (row.saturating_sub(count), self.top.saturating_sub(scrolled)),
        };
        self.cursor = new_row * columns + self.cursor % columns;
        self.top = top.min(new_row * columns + columns * u64::from(!scroll));
        Ok(())
    }

    fn move_lines(
        &mut self,
        direction: Direction,
        count: usize,
        scroll: bool,
        shape: Shape,
        doc: &Document,
    ) -> io::Result<()> {
        let (atlas, lines, end) = (doc.atlas(), &self.scene.lines, self.scene.range.end);
        let Some(index) = lines.iter().rposition(|line| line.range().start <= self.cursor) else {
            return Ok(());
        };
        let column = lines[index].column_of(self.cursor);
        // The start of the line to count from, and how far below it the cursor lands.
        let (start, below) = match (direction, scroll) {
            (Forward, false) => (lines[index].range().end, 0),
            (Backward, false) if index > 0 => (lines[index - 1].range().start, 0),
            (Forward, true) if end >= doc.size() => (lines[lines.len() - 1].range().start, 0),
            (Forward, true) => {
                self.top = lines.get(count).map_or(end, |line| line.range().start);
                (self.top, index)
            }
            (Backward, _) if self.top == 0 => (0, 0),
            (Backward, _) => {
                self.top = flow::line_start(atlas, self.top - 1, shape, count - 1)?;
                (self.top, index)
            }
        };
        // Laying out a second page only to keep the cursor's row would double the work of paging.
        let below = if count > 3 { 0 } else { below };
        match flow::lines_from(atlas, start, shape, below + 1)?.pop() {
            Some(line) => self.cursor = self.with_numbers(line, doc)?.offset_at(column),
            None if self.allows_end => self.cursor = doc.size(),
            None => {}
        }
        Ok(())
    }

    fn row_edge(&mut self, direction: Direction, doc: &Document) {
        let start = self.row_start();
        let end = self.scene.rows.iter().find(|row| row.start == start).map_or(start, |it| it.end);
        self.cursor = match direction {
            Backward => start,
            Forward if self.allows_end && end == doc.size() => end,
            Forward => end.saturating_sub(1),
        };
    }
}
