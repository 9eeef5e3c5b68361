//! Drives the inspector without a terminal, for tests and benchmarks.

use std::sync::mpsc::{self, Receiver};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};

use super::app::App;
use super::keymap::NAMED_KEYS;
use super::screen::Screen;
use super::shell::{Settings, Shell};
use super::subject::Subject;
use super::tasks::{Message, Workers};

pub struct Harness {
    pub(super) app: App,
    messages: Receiver<Message>,
    screen: Screen,
}

impl Harness {
    pub fn new(subject: Subject, size: (u16, u16), settings: Settings) -> Self {
        settings.install();
        let (inbox, messages) = mpsc::channel();
        let mut shell = Shell::new(settings, Workers::new(inbox));
        let page = subject.page(&mut shell).expect("the subject can be read");
        Self { app: App::new(page, shell, size.into()), messages, screen: Screen::default() }
    }

    /// Presses one key: a character, or a name such as `PgDn` or `Ctrl-R`.
    pub fn press(&mut self, key: &str) {
        let character =
            |text: &str| KeyCode::Char(text.parse().expect("a key's name or one character"));
        let event =
            match (NAMED_KEYS.iter().find(|named| named.0 == key), key.strip_prefix("Ctrl-")) {
                (Some(named), _) => named.1.into(),
                (_, Some(letter)) => KeyEvent::new(character(letter), KeyModifiers::CONTROL),
                _ => character(key).into(),
            };
        self.app.input(Event::Key(event));
    }

    /// What the terminal would be sent now.
    pub fn frame(&mut self) -> &[u8] {
        self.screen.frame(&self.app)
    }

    /// Waits until no background work is left.
    pub fn wait_for_jobs(&mut self) {
        self.app.tend();
        while self.app.shell.workers.are_busy() {
            self.messages.recv().expect("the app holds a sender");
            self.app.note_task_ended();
            self.app.tend();
        }
    }
}
