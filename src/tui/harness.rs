//! Drives the inspector without a terminal, for tests and benchmarks.

use std::sync::mpsc::{self, Receiver};

use crossterm::event::{Event, KeyCode};

use super::document::Document;
use super::screen::Screen;
use super::state::{App, Settings};
use super::tasks::Message;
use crate::encoding::Encoding;
use crate::source::Source;

pub struct Harness {
    pub(super) app: App,
    messages: Receiver<Message>,
    screen: Screen,
}

impl Harness {
    pub fn new(
        name: &str,
        source: Source,
        encoding: Option<Encoding>,
        size: (u16, u16),
        settings: Settings,
    ) -> Self {
        let (inbox, messages) = mpsc::channel();
        let doc =
            Document::open(name.to_owned(), source, encoding).expect("the source can be read");
        Self {
            app: App::new(doc, settings, size.into(), inbox),
            messages,
            screen: Screen::default(),
        }
    }

    pub(super) fn send(&mut self, event: Event) {
        self.app.update(Message::Input(event));
    }

    /// Presses one key: a character, or a name such as `PgDn`.
    pub fn press(&mut self, key: &str) {
        use KeyCode::{
            Backspace, Down, End, Enter, Esc, Home, Left, PageDown, PageUp, Right, Tab, Up,
        };
        let names = "Enter Esc Tab Backspace Left Right Up Down PgUp PgDn Home End".split(' ');
        let codes =
            [Enter, Esc, Tab, Backspace, Left, Right, Up, Down, PageUp, PageDown, Home, End];
        let named = names.zip(codes).find(|(name, _)| *name == key).map(|(_, code)| code);
        let code = named
            .unwrap_or_else(|| KeyCode::Char(key.parse().expect("a key's name or one character")));
        self.send(Event::Key(code.into()));
    }

    /// What the terminal would be sent now.
    pub fn frame(&mut self) -> &[u8] {
        self.screen.frame(&self.app)
    }

    /// Waits until no background work is left.
    pub fn settle(&mut self) {
        self.app.tend();
        while self.app.is_busy() {
            self.app.update(self.messages.recv().expect("the app holds a sender"));
            self.app.tend();
        }
    }
}
