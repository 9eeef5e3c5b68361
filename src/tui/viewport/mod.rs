//! A window onto one document: the hex and decoded panes, or the reading view, with a cursor.

mod bytes;
pub mod flow;
mod highlights;
mod layout;
mod mouse;
pub mod movement;
mod overview;
mod packed;
mod reading;
mod scene;

use std::io;
use std::ops::Range;

use ratatui::layout::Rect;

pub use layout::natural_width;
pub use overview::Mark;
pub use reading::draw_lines;
pub use scene::{Found, Scene};

use super::document::Document;
use super::paint::Canvas;
use super::words::say;
use crate::explain::Tone;
use flow::Shape;
use layout::Layout;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Pane {
    #[default]
    Hex,
    Decoded,
}

#[derive(Default)]
pub struct Viewport {
    pub cursor: u64,
    /// The fixed end of the selection.
    pub anchor: Option<u64>,
    pub focus: Pane,
    pub is_reading: bool,
    /// Whether the cursor may stand after the last byte, where typing appends.
    pub allows_end: bool,
    pub scene: Scene,
    /// Bytes in a row; by the width if `None`.
    columns: Option<u16>,
    starts_rows_at_lines: bool,
    /// The first byte on screen.
    top: u64,
    /// How far it is scrolled sideways: in bytes, or in cells of the reading view.
    left: u16,
    /// Where each jump began, oldest first.
    jumps: Vec<u64>,
    /// Where a mouse drag began.
    pressed_at: Option<u64>,
    layout: Layout,
}

impl Viewport {
    /// A text of short lines opens with a row at each line.
    pub fn new(columns: Option<u16>, doc: &Document) -> io::Result<Self> {
        let is_text = columns.is_none() && !doc.is_binary() && doc.analysis.records.is_none();
        let starts_rows_at_lines = is_text && flow::has_short_lines(doc.atlas())?;
        Ok(Self { columns, starts_rows_at_lines, ..Self::default() })
    }

    pub fn columns(&self) -> Option<u16> {
        self.columns
    }

    /// The bytes in a full row, as it is on screen.
    pub fn row_length(&self) -> u16 {
        self.layout.columns
    }

    pub fn set_columns(&mut self, columns: Option<u16>) {
        (self.columns, self.starts_rows_at_lines) = (columns, false);
        // The next frame then finds the start of the top row again.
        self.layout.area = Rect::default();
    }

    /// Puts the cursor on the last byte, and its row at the bottom.
    pub fn show_end(&mut self, doc: &Document) {
        (self.cursor, self.anchor) = (doc.size().saturating_sub(1), None);
    }

    /// Moves the cursor far, so that `Ctrl-O` comes back.
    pub fn jump(&mut self, offset: u64) {
        if offset != self.cursor {
            self.jumps.push(std::mem::replace(&mut self.cursor, offset));
        }
    }

    /// Whether the cursor stands on characters, not on bytes.
    pub fn is_on_text(&self) -> bool {
        self.is_reading || self.focus == Pane::Decoded
    }

    /// The selection, else what the cursor stands on. It is empty after the last byte.
    pub fn target(&self) -> Range<u64> {
        self.scene.selection.clone().unwrap_or(self.scene.unit.clone())
    }

    /// Where the cursor's row starts.
    pub fn row_start(&self) -> u64 {
        let mut starts = self.scene.rows.iter().map(|row| row.start);
        starts.rfind(|&start| start <= self.cursor).unwrap_or(self.cursor)
    }

    /// `None` if every row has the same number of bytes.
    fn shape(&self) -> Option<Shape> {
        match (self.is_reading, self.columns) {
            (true, Some(length)) => Some(Shape::Records(length)),
            (true, None) => Some(Shape::Words(self.layout.text_area().width)),
            (false, _) => self.starts_rows_at_lines.then_some(Shape::Bytes(self.layout.columns)),
        }
    }

    /// Of two viewports, only the active one shows its cursor as the focus.
    pub fn draw(&self, canvas: &mut Canvas, doc: &Document, is_active: bool) {
        let (frame, encoding): (Rect, _) = (self.layout.frame, doc.encoding().name());
        canvas.frame(frame);
        if self.layout.area.is_empty() {
            return;
        }
        let (x, limit) = (frame.x + 1, frame.right() - 1);
        let tone = |is_focus: bool| if is_focus && is_active { Tone::Strong } else { Tone::Plain };
        if self.is_reading {
            canvas.title(
                x,
                frame.y,
                limit,
                &format!("{} · {encoding}", say!("pane-text")),
                tone(true),
            );
            reading::draw(self, canvas, doc, is_active);
        } else {
            let divider = self.layout.divider_x();
            canvas.divider(divider, frame);
            canvas.title(x, frame.y, divider, &say!("pane-hex"), tone(self.focus == Pane::Hex));
            canvas.title(divider + 1, frame.y, limit, encoding, tone(self.focus == Pane::Decoded));
            bytes::draw(self, canvas, doc, is_active);
        }
        overview::draw(self, canvas);
    }
}
