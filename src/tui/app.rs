//! The stack of pages, and the way of an event to the one on top.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use anyhow::Result;
use crossterm::event::{Event, KeyCode, KeyEventKind, KeyModifiers, MouseEventKind};
use ratatui::buffer::Buffer;
use ratatui::layout::{Rect, Size};

use super::help::Help;
use super::keymap::Keymap;
use super::page::{Page, Turn};
use super::paint::{Canvas, Theme};
use super::shell::{Effect, Shell};
use super::widgets::common_keys::{self, Anywhere};

/// An `Esc` that comes sooner was typed ahead: it is meant for what follows the work.
const TIME_TO_NOTICE: Duration = Duration::from_millis(300);

pub struct App {
    pub shell: Shell,
    pub size: Size,
    /// Never empty. The last is shown.
    pages: Vec<Box<dyn Page>>,
    /// Events wait here while the user waits for work, so `p A w Enter` may be typed at once.
    queue: VecDeque<Event>,
    waiting_since: Option<Instant>,
}

impl App {
    pub fn new(page: Box<dyn Page>, shell: Shell, size: Size) -> Self {
        let mut app =
            Self { shell, size, pages: vec![page], queue: VecDeque::new(), waiting_since: None };
        app.advance();
        app
    }

    pub fn top(&self) -> &dyn Page {
        &*self.pages[self.pages.len() - 1]
    }

    fn top_mut(&mut self) -> (&mut dyn Page, &mut Shell) {
        let last = self.pages.len() - 1;
        (&mut *self.pages[last], &mut self.shell)
    }

    pub fn input(&mut self, event: Event) {
        match event {
            Event::Resize(width, height) => self.size = Size::new(width, height),
            // Windows also reports releases.
            Event::Key(key) if key.kind == KeyEventKind::Release => {}
            // Esc with a key right behind it reaches us as Alt with that key.
            Event::Key(key) if key.modifiers - KeyModifiers::SHIFT == KeyModifiers::ALT => {
                if key.code.as_char().is_some() {
                    self.input(Event::Key(KeyCode::Esc.into()));
                }
                self.input(Event::Key(key.code.into()));
            }
            // Terminals send a pasted line end as CR.
            Event::Paste(text) => {
                self.queue.push_back(Event::Paste(text.replace("\r\n", "\n").replace('\r', "\n")));
            }
            Event::Key(_) if self.calls_off_work(&event) => {
                self.queue.clear();
                let (page, shell) = self.top_mut();
                page.stop_waiting(shell);
                self.waiting_since = None;
            }
            _ => self.queue.push_back(event),
        }
        self.advance();
    }

    pub fn note_task_ended(&mut self) {
        self.shell.workers.note_ended();
        self.advance();
    }

    fn calls_off_work(&self, event: &Event) -> bool {
        let is_seen = self.waiting_since.is_some_and(|since| since.elapsed() > TIME_TO_NOTICE);
        is_seen && action_of(&common_keys::WAITING, event).is_some()
    }

    /// Takes finished work and the events that wait, and leaves all ready for a frame.
    pub fn advance(&mut self) {
        if self.queue.is_empty() || self.top().is_waiting() {
            self.prepare();
        }
        while !self.top().is_waiting() {
            self.waiting_since = None;
            let Some(event) = self.queue.pop_front() else { return };
            self.handle(&event);
            self.prepare();
        }
        self.waiting_since.get_or_insert_with(Instant::now);
    }

    fn prepare(&mut self) {
        let area = Rect::new(0, 0, self.size.width, self.size.height.saturating_sub(1));
        loop {
            let (page, shell) = self.top_mut();
            let (turn, depth) = (page.prepare(area, shell), self.pages.len());
            self.turn(turn);
            if self.pages.len() == depth {
                return;
            }
        }
    }

    fn handle(&mut self, event: &Event) {
        if !matches!(event, Event::Mouse(mouse) if matches!(mouse.kind, MouseEventKind::Up(_))) {
            self.shell.notice = None;
        }
        // The event must find the cursor and the selection within a file that has shrunk.
        if self.look_at_disk() {
            self.prepare();
        }
        match action_of(&common_keys::ANYWHERE, event) {
            Some(Anywhere::Quit) => self.quit(),
            Some(Anywhere::Suspend) => self.shell.effects.push(Effect::Suspend),
            None => {
                let (page, shell) = self.top_mut();
                let turn = page.handle(event, shell);
                self.turn(turn);
            }
        }
    }

    fn turn(&mut self, turn: Result<Turn>) {
        match turn {
            Ok(Turn::Stay) => {}
            Ok(Turn::Open(page)) => {
                self.top_mut().0.pause();
                self.pages.push(page);
            }
            Ok(Turn::Close) => self.pages.truncate((self.pages.len() - 1).max(1)),
            Ok(Turn::Help(title)) => self.pages.push(Box::new(Help::at(title))),
            Ok(Turn::Quit) => self.quit(),
            Err(error) => self.shell.report(&error),
        }
    }

    fn quit(&mut self) {
        match self.pages.iter_mut().rposition(|page| !page.may_quit()) {
            Some(asking) => self.pages.truncate(asking + 1),
            None => {
                self.queue.clear();
                self.shell.effects.push(Effect::Quit);
            }
        }
    }

    /// True if the screen has to show something new.
    pub fn look_at_disk(&mut self) -> bool {
        // A save under way changes the file itself.
        !self.top().is_waiting() && self.top_mut().0.look_at_disk()
    }

    pub fn tend(&mut self) {
        let (page, shell) = self.top_mut();
        page.tend(shell);
    }

    pub fn draw(&self, buffer: &mut Buffer) {
        let canvas = &mut Canvas { buffer, theme: Theme::new(self.shell.settings) };
        self.top().draw(canvas);
        self.top().last_line().draw(canvas, self.shell.notice.as_ref());
    }
}

fn action_of<A: Copy>(keymap: &Keymap<A>, event: &Event) -> Option<A> {
    keymap.action(event.as_key_event()?)
}
