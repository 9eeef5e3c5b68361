//! What an overlay is, and what it may touch.

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use crate::tui::document::Document;
use crate::tui::page::Turn;
use crate::tui::paint::Canvas;
use crate::tui::search::Search;
use crate::tui::shell::{Settings, Shell};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::LastLine;

/// One document on the screen.
pub struct Panes {
    pub doc: Document,
    pub view: Viewport,
    pub search: Search,
}

impl Panes {
    pub fn new(mut doc: Document, cursor: u64, settings: Settings) -> std::io::Result<Self> {
        doc.set_record_length(settings.columns)?;
        let mut view = Viewport::new(settings.columns, &doc)?;
        view.cursor = cursor;
        Ok(Self { doc, view, search: Search::default() })
    }

    pub fn with<'a>(&'a mut self, shell: &'a mut Shell) -> Context<'a> {
        Context { doc: &mut self.doc, view: &mut self.view, search: &mut self.search, shell }
    }
}

/// What overlays and actions work on.
pub struct Context<'a> {
    pub doc: &'a mut Document,
    pub view: &'a mut Viewport,
    pub search: &'a mut Search,
    pub shell: &'a mut Shell,
}

impl Context<'_> {
    /// Sets the bytes in a row, which is also the length of a record.
    pub fn set_columns(&mut self, columns: Option<u16>) -> std::io::Result<()> {
        self.view.set_columns(columns);
        self.doc.set_record_length(columns)
    }
}

/// Where an overlay is drawn, if the screen has room for that.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// Only in the last line. An error in its work closes it.
    Line,
    /// Instead of the bit pane.
    Lower,
    /// In the side panel, else instead of the bit pane.
    Panel,
    /// Across the whole width, under the panes, and higher than the bit pane.
    Wide,
    /// Instead of all panes.
    Body,
}

pub enum Reply {
    Stay,
    Close,
    /// The event means what it does in the panes.
    Pass,
    Switch(Box<dyn Overlay>),
    /// Wait beneath this one, until it closes.
    Push(Box<dyn Overlay>),
    /// Close, and then turn the page.
    Leave(Turn),
}

impl Reply {
    pub fn switch(overlay: impl Overlay + 'static) -> Self {
        Self::Switch(Box::new(overlay))
    }
}

pub trait Overlay {
    fn place(&self) -> Place {
        Place::Line
    }

    fn key(&mut self, _key: KeyEvent, _cx: &mut Context) -> Result<Reply> {
        Ok(Reply::Stay)
    }

    /// `text` has LF line ends.
    fn paste(&mut self, _text: &str, _cx: &mut Context) -> Result<Reply> {
        Ok(Reply::Stay)
    }

    fn mouse(&mut self, _event: MouseEvent, _cx: &mut Context) -> Result<Reply> {
        Ok(Reply::Stay)
    }

    /// Takes finished work, and reads what the next frame needs. It comes before the viewport's
    /// turn, so it may move the cursor.
    fn prepare(&mut self, _frame: Rect, _cx: &mut Context) -> Result<Reply> {
        Ok(Reply::Stay)
    }

    fn draw(&self, _canvas: &mut Canvas, _frame: Rect, _doc: &Document) {}

    fn last_line(&self, doc: &Document) -> LastLine<'_>;

    /// The title of its keymap, for the help.
    fn topic(&self) -> Option<&'static str> {
        None
    }

    /// Whether the cursor may stand after the last byte.
    fn appends(&self) -> bool {
        false
    }

    /// Whether the user waits for its work. Keys are then kept until it is done.
    fn is_waiting(&self) -> bool {
        false
    }

    /// Calls off that work.
    fn stop_waiting(&mut self) -> Reply {
        Reply::Close
    }
}
