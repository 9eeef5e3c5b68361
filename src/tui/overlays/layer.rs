//! A page's overlays, of which only the last is shown. It hands over events, and follows the replies.

use anyhow::Result;
use crossterm::event::Event;
use ratatui::layout::Rect;

use super::{Context, Overlay, Panes, Place, Reply};
use crate::tui::document::Document;
use crate::tui::page::Turn;
use crate::tui::paint::Canvas;
use crate::tui::shell::Shell;
use crate::tui::widgets::LastLine;
use crate::tui::words::say;

#[derive(Default)]
pub struct Layer(Vec<Box<dyn Overlay>>);

impl Layer {
    pub fn with(overlay: impl Overlay + 'static) -> Self {
        Self(vec![Box::new(overlay)])
    }

    pub fn is_open(&self) -> bool {
        !self.0.is_empty()
    }

    pub fn place(&self) -> Option<Place> {
        self.0.last().map(|overlay| overlay.place())
    }

    pub fn topic(&self) -> Option<&'static str> {
        self.0.last()?.topic()
    }

    pub fn appends(&self) -> bool {
        self.0.last().is_some_and(|overlay| overlay.appends())
    }

    pub fn is_waiting(&self) -> bool {
        self.0.last().is_some_and(|overlay| overlay.is_waiting())
    }

    /// As [`Self::follow`], for the page's own reply: an overlay that it opens is the only one.
    pub fn open(&mut self, reply: Reply) -> Turn {
        if matches!(reply, Reply::Switch(_)) {
            self.0.clear();
        }
        self.follow(reply).unwrap_or(Turn::Stay)
    }

    /// `None` if the event is for the page.
    fn follow(&mut self, reply: Reply) -> Option<Turn> {
        match reply {
            Reply::Pass => return None,
            Reply::Stay => {}
            Reply::Close => _ = self.0.pop(),
            Reply::Switch(next) => {
                self.0.pop();
                self.0.push(next);
            }
            Reply::Push(next) => self.0.push(next),
            Reply::Leave(turn) => {
                self.0.clear();
                return Some(turn);
            }
        }
        Some(Turn::Stay)
    }

    /// `None` if the event is for the page.
    pub fn handle(&mut self, event: &Event, cx: &mut Context) -> Result<Option<Turn>> {
        let Some(overlay) = self.0.last_mut() else { return Ok(None) };
        let reply = match event {
            Event::Key(key) => overlay.key(*key, cx)?,
            Event::Mouse(mouse) => overlay.mouse(*mouse, cx)?,
            Event::Paste(text) => overlay.paste(text, cx)?,
            _ => Reply::Stay,
        };
        Ok(self.follow(reply))
    }

    /// Lets the overlay, and any that it gives way to, take their finished work. `arrange` lays the
    /// page out for each, and returns its frame.
    pub fn prepare(
        &mut self,
        panes: &mut Panes,
        shell: &mut Shell,
        mut arrange: impl FnMut(&Panes, Option<Place>) -> Rect,
    ) -> Turn {
        loop {
            let place = self.place();
            let frame = arrange(panes, place);
            let Some(overlay) = self.0.last_mut() else { return Turn::Stay };
            match overlay.prepare(frame, &mut panes.with(shell)) {
                Ok(Reply::Stay | Reply::Pass) => return Turn::Stay,
                Ok(reply) => match self.follow(reply) {
                    Some(Turn::Stay) | None => {}
                    Some(turn) => return turn,
                },
                Err(error) => {
                    shell.report(&error);
                    if place != Some(Place::Line) {
                        return Turn::Stay;
                    }
                    self.0.pop();
                }
            }
        }
    }

    pub fn stop_waiting(&mut self, shell: &mut Shell) {
        if let Some(reply) = self.0.last_mut().map(|overlay| overlay.stop_waiting()) {
            self.follow(reply);
            shell.tell(say!("cancelled"));
        }
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        self.0.last().iter().for_each(|overlay| overlay.draw(canvas, frame, doc));
    }

    pub fn last_line(&self, doc: &Document) -> Option<LastLine<'_>> {
        self.0.last().map(|overlay| overlay.last_line(doc))
    }
}
