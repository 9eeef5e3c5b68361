//! The side panel of a wide terminal, while no list has the keyboard: the strings of binary data,
//! the problems if there are any, else the text around the cursor.

use anyhow::Result;
use crossterm::event::{MouseEvent, MouseEventKind};
use ratatui::layout::Rect;

use crate::explain::Tone;
use crate::tui::document::Document;
use crate::tui::overlays::problems::{self, View};
use crate::tui::overlays::strings::Strings;
use crate::tui::overlays::{Context, Overlay, Place};
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::viewport::flow::{self, Line, Shape};
use crate::tui::viewport::{Viewport, draw_lines};
use crate::tui::words::say;

pub enum Side {
    Text(Vec<Line>),
    Problems(Box<View>),
    Strings(Box<Strings>),
}

impl Default for Side {
    fn default() -> Self {
        Self::Text(Vec::new())
    }
}

impl Side {
    /// It comes after the viewport's turn.
    pub fn prepare(&mut self, frame: Rect, overlay: Option<Place>, cx: &mut Context) -> Result<()> {
        if frame.is_empty() {
            *self = Self::default();
        } else if cx.doc.is_binary() && cx.doc.listing.is_imminent(cx.doc.source()) {
            if !matches!(self, Self::Strings(_)) {
                *self = Self::Strings(Box::default());
            }
        } else if cx.doc.listing.count() == 0 || overlay == Some(Place::Wide) {
            *self = Self::Text(text_around_cursor(cx.view, cx.doc, indented(inside(frame)))?);
        } else if !matches!(self, Self::Problems(_)) {
            *self = Self::Problems(Box::default());
        }
        match self {
            Self::Text(_) => Ok(()),
            Self::Strings(list) => list.prepare(frame, cx).map(drop),
            Self::Problems(list) => {
                list.sort(cx)?;
                let here = cx.doc.open_problems(&(cx.view.cursor..cx.view.cursor + 1), 1).pop();
                here.into_iter().for_each(|spot| list.select_row(spot.row));
                list.arrange(frame, cx.doc)
            }
        }
    }

    pub fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<()> {
        match self {
            Self::Strings(list) if matches!(event.kind, MouseEventKind::Down(_)) => {
                _ = list.mouse(event, cx)?
            }
            Self::Problems(view) => {
                if view.cursor.mouse(event)
                    && let Some((line, list)) = view.selected().zip(view.list.as_ref())
                {
                    cx.view.jump(problems::place_of(line, list, cx.doc));
                }
            }
            _ => {}
        }
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document, view: &Viewport) {
        match self {
            _ if frame.is_empty() => {}
            Self::Text(lines) => {
                let area = indented(canvas.pane(frame, &say!("pane-text"), Tone::Plain));
                draw_lines(view, canvas, area, lines);
            }
            Self::Problems(list) => list.draw(canvas, frame, doc, false),
            Self::Strings(list) => list.draw(canvas, frame, doc),
        }
    }
}

/// As many lines as `area` holds. They start at the panes' first row, unless the cursor would then
/// be out of view or the end of the input would leave room.
fn text_around_cursor(view: &Viewport, doc: &Document, area: Rect) -> std::io::Result<Vec<Line>> {
    let (atlas, shape, height) =
        (doc.atlas(), Shape::Words(area.width), usize::from(area.height.max(1)));
    let from = |offset, back| {
        flow::lines_from(atlas, flow::line_start(atlas, offset, shape, back)?, shape, height)
    };
    let mut lines = from(view.scene.range.start, 0)?;
    if lines.last().is_some_and(|last| last.range().end <= view.cursor) {
        lines = from(view.cursor.min(doc.size() - 1), height / 2)?;
    }
    match lines.first().map(|first| first.range().start) {
        Some(start @ 1..) if lines.len() < height => from(start, height - lines.len()),
        _ => Ok(lines),
    }
}
