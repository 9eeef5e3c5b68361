//! A page fills the screen: some inputs, or a table of files. `Esc` returns to the page beneath.

use anyhow::Result;
use crossterm::event::Event;
use ratatui::layout::Rect;

use super::paint::Canvas;
use super::shell::Shell;
use super::widgets::LastLine;

/// What a page asks for, after an event.
pub enum Turn {
    Stay,
    Open(Box<dyn Page>),
    Close,
    /// Show the help: the keymap with this title, else the main jobs.
    Help(Option<&'static str>),
    Quit,
}

pub trait Page {
    /// A key, a click or a paste.
    fn handle(&mut self, event: &Event, shell: &mut Shell) -> Result<Turn>;

    /// Takes finished work, and reads what the next frame needs. `area` lacks the last line.
    fn prepare(&mut self, area: Rect, shell: &mut Shell) -> Result<Turn>;

    /// Starts background work. It is called after a frame, so that it delays none.
    fn tend(&mut self, _shell: &mut Shell) {}

    /// Paints without changing anything.
    fn draw(&self, canvas: &mut Canvas);

    fn last_line(&self) -> LastLine<'_>;

    /// Whether the user waits for some work. Keys are then kept until it is done.
    fn is_waiting(&self) -> bool {
        false
    }

    /// Calls off the work that the user waits for.
    fn stop_waiting(&mut self, _shell: &mut Shell) {}

    /// Looks whether a file has changed on disk. True if the screen has to show that.
    fn look_at_disk(&mut self) -> bool {
        false
    }

    /// Whether it keeps to the end of a growing input.
    fn is_following(&self) -> bool {
        false
    }

    /// False if quitting would lose edits; the page then asks the user.
    fn may_quit(&mut self) -> bool {
        true
    }

    /// Stops the background work while another page is in front. It resumes by itself.
    fn pause(&mut self) {}
}
