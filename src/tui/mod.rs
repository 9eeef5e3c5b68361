//! The inspector: a message, an update, a frame.
//!
//! `app` keeps a stack of pages and hands events to the top one. A page is built of components,
//! each with its own state, keymap and drawing: viewports, panes and overlays. Whatever a frame
//! needs is read in `prepare`, so drawing changes nothing and never waits for the input.

mod app;
mod config;
mod document;
mod files;
#[cfg(any(test, feature = "internals"))]
mod harness;
mod help;
mod inspect;
mod keymap;
mod overlays;
mod page;
mod paint;
mod pair;
mod preferences;
mod screen;
mod search;
mod sections;
mod shell;
mod subject;
mod tasks;
mod terminal;
#[cfg(test)]
mod tests;
mod typed;
mod viewport;
mod widgets;
mod words;

use std::io;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, Instant};

use crossterm::clipboard::CopyToClipboard;

pub use document::Input;
pub use inspect::lessons::FIRST_LESSON;
pub use shell::Settings;
pub use subject::Subject;
#[cfg(feature = "internals")]
pub use {
    harness::Harness,
    typed::{Destination, destination},
};

use crate::source::{Arrival, Opened, Source};
use app::App;
use screen::Screen;
use shell::{Effect, Shell};
use tasks::{Message, Workers};
use terminal::Terminal;

/// How often progress and a growing pipe are shown.
const TICK: Duration = Duration::from_millis(80);
/// How often an idle inspector looks whether its file has changed.
const LOOK_AT_DISK: Duration = Duration::from_secs(1);
const LOOK_WHILE_FOLLOWING: Duration = Duration::from_millis(200);

/// The inspector before the screen is taken.
pub struct Inspector {
    inbox: Sender<Message>,
    messages: Receiver<Message>,
    /// Keeps a fast pipe from flooding the inbox.
    arrival_announced: Arc<AtomicBool>,
    settings: Settings,
}

impl Inspector {
    pub fn new(settings: Settings) -> Self {
        let (inbox, messages) = mpsc::channel();
        Self { inbox, messages, arrival_announced: Arc::default(), settings }
    }

    /// Makes an input seekable. A pipe is shown while it arrives.
    pub fn follow(&self, opened: Opened) -> io::Result<Source> {
        let (sender, announced) = (self.inbox.clone(), self.arrival_announced.clone());
        opened.follow(self.settings.pipe_limit, move || {
            if !announced.swap(true, Ordering::SeqCst) {
                let _ = sender.send(Message::Arrived);
            }
        })
    }

    /// A followed input's size, once it is known to pass `offset` or has ended.
    pub fn size_reaching(&self, source: &Source, offset: u64) -> u64 {
        loop {
            self.arrival_announced.store(false, Ordering::SeqCst);
            if source.arrival() != Arrival::Arriving || source.size() > offset {
                return source.size();
            }
            let _ = self.messages.recv();
        }
    }

    pub fn run(self, subject: Subject) -> anyhow::Result<()> {
        self.settings.install();
        let mut shell = Shell::new(self.settings, Workers::new(self.inbox.clone()));
        let mut app = App::new(subject.page(&mut shell)?, shell, terminal_size()?.into());
        #[cfg_attr(not(unix), expect(unused_variables, reason = "it is only held"))]
        let terminal = Terminal::take(self.settings.mouse, &self.inbox)?;
        let (mut screen, mut next_tick) = (Screen::default(), None);
        loop {
            Terminal::write(screen.frame(&app))?;
            app.tend();
            if app.shell.workers.are_busy() {
                next_tick.get_or_insert_with(|| Instant::now() + TICK);
            }
            let first = self.wait(&mut app, next_tick);
            if next_tick.take_if(|tick| *tick <= Instant::now()).is_some() {
                self.arrival_announced.store(false, Ordering::SeqCst);
            }
            if first.is_none() {
                if app.top().is_following() {
                    app.look_at_disk();
                }
                app.advance();
            }
            let mut messages = first.into_iter().chain(self.messages.try_iter());
            loop {
                for effect in app.shell.effects.drain(..) {
                    match effect {
                        Effect::Quit => return Ok(()),
                        Effect::Suspend => Terminal::request_suspension()?,
                        Effect::Copy(text) => crossterm::execute!(
                            io::stdout(),
                            CopyToClipboard::to_clipboard_from(text)
                        )?,
                    }
                }
                match messages.next() {
                    None => break,
                    Some(Message::InputFailed(error)) => return Err(error.into()),
                    #[cfg(unix)]
                    Some(Message::Suspend) => {
                        terminal.suspend()?;
                        let (width, height) = terminal_size()?;
                        app.input(crossterm::event::Event::Resize(width, height));
                        screen.forget();
                    }
                    Some(Message::Arrived) => {
                        next_tick.get_or_insert_with(|| Instant::now() + TICK);
                        app.advance();
                    }
                    Some(Message::TaskEnded) => app.note_task_ended(),
                    Some(Message::Input(event)) => {
                        if event.is_resize() {
                            screen.forget();
                        }
                        app.input(event);
                    }
                }
            }
        }
    }

    /// Sleeps until a message comes, until the tick, or until the file has changed.
    fn wait(&self, app: &mut App, tick: Option<Instant>) -> Option<Message> {
        loop {
            let idle = if app.top().is_following() { LOOK_WHILE_FOLLOWING } else { LOOK_AT_DISK };
            let longest = tick.map_or(idle, |it| it.saturating_duration_since(Instant::now()));
            let message = self.messages.recv_timeout(longest).ok();
            if message.is_some() || tick.is_some() || app.look_at_disk() {
                return message;
            }
        }
    }
}

/// A pseudo-terminal that nobody has sized reports 0 by 0.
fn terminal_size() -> io::Result<(u16, u16)> {
    crossterm::terminal::size().map(|size| if size.0 == 0 || size.1 == 0 { (80, 24) } else { size })
}
