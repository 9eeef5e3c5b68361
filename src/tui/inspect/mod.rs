//! The page of one input: its viewport, the bit pane, the side panel and the overlays.

mod actions;
mod bits;
pub mod keys;
pub mod lessons;
mod regions;
mod side;
mod status;

use anyhow::Result;
use crossterm::event::{Event, MouseEvent};
use ratatui::layout::Rect;

use super::document::Document;
use super::overlays::question::Question;
use super::overlays::save::Then;
use super::overlays::seek::Seek;
use super::overlays::{Layer, Panes};
use super::page::{Page, Turn};
use super::paint::Canvas;
use super::shell::{Settings, Shell};
use super::viewport::Mark;
use super::widgets::LastLine;
use super::words::{self, say};
use crate::explain::{Row, Tone};
use crate::scan::{Direction, Quarry};
use bits::Bits;
use keys::{Action, KEYS};
use lessons::Lesson;
use regions::Regions;
use side::Side;

pub struct Inspect {
    panes: Panes,
    layer: Layer,
    /// `None` while it is hidden.
    bits: Option<Bits>,
    side: Side,
    lesson: Option<Lesson>,
    regions: Regions,
    /// Whether `Esc` leads to a page beneath.
    is_nested: bool,
}

impl Inspect {
    pub fn new(doc: Document, cursor: u64, settings: Settings) -> Result<Self> {
        Ok(Self {
            panes: Panes::new(doc, cursor, settings)?,
            layer: Layer::default(),
            bits: Some(Bits::default()),
            side: Side::default(),
            lesson: None,
            regions: Regions::default(),
            is_nested: false,
        })
    }

    pub fn of_lesson(lesson: Lesson, settings: Settings) -> Result<Self> {
        let (doc, cursor) = lesson.document()?;
        Ok(Self { lesson: Some(lesson), ..Self::new(doc, cursor, settings)? })
    }

    /// Opens it over the current page.
    pub fn open(self) -> Turn {
        Turn::Open(Box::new(Self { is_nested: true, ..self }))
    }

    fn mouse(&mut self, event: MouseEvent, shell: &mut Shell) -> Result<()> {
        let cx = &mut self.panes.with(shell);
        if self.regions.side.contains((event.column, event.row).into()) && !cx.view.contains(event)
        {
            return self.side.mouse(event, cx);
        }
        // The overview knows only the thousandth of the input that a thing lies in.
        let quarry = match cx.view.mouse(event, cx.doc)? {
            Some(Mark::Invalid) => Quarry::Invalid,
            Some(Mark::Match) => cx.search.quarry(cx.doc)?,
            _ => return Ok(()),
        };
        self.layer = Layer::with(Seek::start(quarry, Direction::Forward, true, cx));
        Ok(())
    }

    fn is_hinted(&self, action: Action) -> bool {
        let Panes { doc, view, .. } = &self.panes;
        let is_selecting = view.anchor.is_some();
        match action {
            Action::Reload => doc.has_changed_on_disk,
            Action::Save | Action::Undo => doc.is_unsaved() && !is_selecting,
            Action::Copy | Action::Delete => is_selecting,
            Action::Problems => !is_selecting && !doc.is_binary(),
            Action::Problem(_) => !is_selecting && doc.open_count() > 0,
            Action::Diagnose => !doc.is_binary() || is_selecting,
            Action::Strings => doc.is_binary() && !is_selecting,
            Action::Packed => doc.container.is_some() && !is_selecting,
            Action::Back => is_selecting || self.is_nested,
            Action::Overwrite | Action::Help | Action::Quit => true,
            _ => !is_selecting,
        }
    }
}

impl Page for Inspect {
    fn handle(&mut self, event: &Event, shell: &mut Shell) -> Result<Turn> {
        if self.panes.doc.is_followed && event.is_key() {
            self.panes.doc.is_followed = false;
            // As in less, the key that ends it does nothing else, unless it is meant to quit.
            if event.as_key_event().and_then(|key| KEYS.action(key)) != Some(Action::Quit) {
                return Ok(Turn::Stay);
            }
        }
        if let (Some(lesson), Event::Key(key)) = (&mut self.lesson, event) {
            lesson.observe(*key);
            if let Some(direction) = lessons::KEYS.action(*key).filter(|_| !self.layer.is_open()) {
                if let Some(next) = lesson.turned(direction) {
                    *self = Self::of_lesson(next, shell.settings)?;
                }
                return Ok(Turn::Stay);
            }
        }
        if let Some(turn) = self.layer.handle(event, &mut self.panes.with(shell))? {
            return Ok(turn);
        }
        match event {
            Event::Key(key) => match KEYS.action(*key) {
                Some(action) => return self.act(action, shell),
                None => _ = self.panes.view.press(*key, &self.panes.doc)?,
            },
            Event::Mouse(mouse) => self.mouse(*mouse, shell)?,
            Event::Paste(text) => return self.open_scratch(Some(text.clone()), shell),
            _ => {}
        }
        Ok(Turn::Stay)
    }

    fn prepare(&mut self, area: Rect, shell: &mut Shell) -> Result<Turn> {
        let collected = self.panes.doc.collect();
        let (has_bits, has_lesson) = (self.bits.is_some(), self.lesson.is_some());
        let turn = self.layer.prepare(&mut self.panes, shell, |panes, place| {
            self.regions = Regions::new(area, panes, place, has_bits, has_lesson);
            self.regions.overlay
        });
        let Panes { doc, view, search } = &mut self.panes;
        let counted = search.prepare(doc);
        view.allows_end = self.layer.appends();
        if doc.is_followed {
            view.show_end(doc);
        }
        let mut read = || {
            view.prepare(self.regions.view, doc, search.found())?;
            let bits = self.bits.as_mut().filter(|_| !self.regions.bits.is_empty());
            bits.map_or(Ok(()), |bits| bits.prepare(doc, view))
        };
        let shown = read().and(collected).map_err(anyhow::Error::from).and(counted);
        let beside =
            self.side.prepare(self.regions.side, self.layer.place(), &mut self.panes.with(shell));
        if let Err(error) = shown.and(beside) {
            shell.complain(say!(
                "cannot-read",
                name = &self.panes.doc.name,
                why = words::of_error(&error)
            ));
        }
        Ok(turn)
    }

    fn tend(&mut self, shell: &mut Shell) {
        let Panes { doc, view, search } = &mut self.panes;
        doc.tend(&view.scene.range, view.uncharted(), &shell.workers);
        search.tend(doc, &shell.workers);
    }

    fn draw(&self, canvas: &mut Canvas) {
        let (Panes { doc, view, search }, regions) = (&self.panes, &self.regions);
        status::draw(canvas, regions.status, doc, view, search);
        if let Some(lesson) = self.lesson {
            lesson.draw(canvas, regions.lesson);
        }
        if regions.overlay != regions.body {
            view.draw(canvas, doc, true);
        }
        if let Some(bits) = self.bits.as_ref().filter(|_| !regions.bits.is_empty()) {
            bits.draw(canvas, regions.bits, doc);
        }
        self.side.draw(canvas, regions.side, doc, view);
        self.layer.draw(canvas, regions.overlay, doc);
    }

    fn last_line(&self) -> LastLine<'_> {
        if let Some(line) = self.layer.last_line(&self.panes.doc) {
            return line;
        }
        if self.panes.doc.is_followed {
            let label = Row::default().with(say!("following"), Tone::Strong);
            return LastLine { label, ..LastLine::default() };
        }
        if let Some(lesson) = self.lesson {
            let mut hints = lessons::KEYS.hints_if(|direction| lesson.turned(direction).is_some());
            hints.extend(KEYS.hints_if(|action| matches!(action, Action::Help | Action::Quit)));
            return LastLine::hints(hints);
        }
        let mut line = LastLine::hints(KEYS.hints_if(|action| self.is_hinted(action)));
        if self.panes.doc.has_changed_on_disk {
            line.label = Row::default().with(say!("changed-on-disk"), Tone::Warning);
        }
        line
    }

    fn is_waiting(&self) -> bool {
        self.layer.is_waiting()
    }

    fn stop_waiting(&mut self, shell: &mut Shell) {
        self.layer.stop_waiting(shell);
    }

    fn look_at_disk(&mut self) -> bool {
        self.panes.doc.look_at_disk()
    }

    fn is_following(&self) -> bool {
        self.panes.doc.is_followed
    }

    fn may_quit(&mut self) -> bool {
        let would_lose_edits = self.panes.doc.would_lose_edits();
        if would_lose_edits {
            self.layer = Layer::with(Question(Then::Quit));
        }
        !would_lose_edits
    }

    fn pause(&mut self) {
        self.panes.doc.pause();
    }
}
