//! One line of typed text.

use std::ops::Range;

use anyhow::{Result, ensure};
use crossterm::event::KeyEvent;

use crate::explain::Tone;
use crate::tui::keymap::{Keymap, bind, typed_char};
use crate::tui::paint::{Canvas, cut_start};
use crate::tui::words::say;

/// More than this is a file, and should be opened as one.
const LONGEST_LINE: usize = 1 << 20;

#[derive(Clone, Copy)]
pub enum Action {
    Left,
    Right,
    Start,
    End,
    DeleteBack,
    DeleteForward,
    DeleteWord,
    DeleteToStart,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-prompt",
    beneath: None,
    bindings: &[
        bind("caret-left", "←", Action::Left),
        bind("caret-right", "→", Action::Right),
        bind("caret-start", "Home Ctrl-A", Action::Start),
        bind("caret-end", "End Ctrl-E", Action::End),
        bind("delete-back", "Backspace Ctrl-H", Action::DeleteBack),
        bind("delete-forward", "Delete", Action::DeleteForward),
        bind("delete-word", "Ctrl-W", Action::DeleteWord),
        bind("delete-to-start", "Ctrl-U", Action::DeleteToStart),
    ],
};

#[derive(Clone, Default)]
pub struct Editor {
    pub text: String,
    caret: usize,
}

impl Editor {
    pub fn with(text: String) -> Self {
        Self { caret: text.len(), text }
    }

    pub fn insert(&mut self, text: &str) -> Result<()> {
        let fits = self.text.len() + text.len() <= LONGEST_LINE;
        ensure!(fits, say!("line-too-long"));
        self.text.insert_str(self.caret, text);
        self.caret += text.len();
        Ok(())
    }

    /// True if the text has changed.
    pub fn press(&mut self, key: KeyEvent) -> bool {
        let (before, length) = (&self.text[..self.caret], self.text.len());
        let previous = before.char_indices().next_back().map_or(0, |(at, _)| at);
        let next = self.caret + self.text[self.caret..].chars().next().map_or(0, char::len_utf8);
        let word_start = before.trim_end().rfind(' ').map_or(0, |at| at + 1);
        match (typed_char(key), KEYS.action(key)) {
            (Some(c), _) => _ = self.insert(c.encode_utf8(&mut [0; 4])),
            (_, Some(Action::Left)) => self.caret = previous,
            (_, Some(Action::Right)) => self.caret = next,
            (_, Some(Action::Start)) => self.caret = 0,
            (_, Some(Action::End)) => self.caret = length,
            (_, Some(Action::DeleteBack)) => self.remove(previous..self.caret),
            (_, Some(Action::DeleteForward)) => self.remove(self.caret..next),
            (_, Some(Action::DeleteWord)) => self.remove(word_start..self.caret),
            (_, Some(Action::DeleteToStart)) => self.remove(0..self.caret),
            (None, None) => {}
        }
        self.text.len() != length
    }

    fn remove(&mut self, range: Range<usize>) {
        self.caret = range.start;
        self.text.replace_range(range, "");
    }

    /// Draws the text around the caret, and returns where it ended.
    pub fn draw(&self, canvas: &mut Canvas, x: u16, y: u16, limit: u16) -> u16 {
        let (plain, (before, after)) =
            (canvas.theme.tone(Tone::Plain), self.text.split_at(self.caret));
        let (under_caret, after) = after.split_at(after.chars().next().map_or(0, char::len_utf8));
        let caret = if under_caret.is_empty() { " " } else { under_caret };
        let x = canvas.text(x, y, limit, &cut_start(before, limit.saturating_sub(x + 3)), plain).0;
        let x = canvas.text(x, y, limit, caret, canvas.theme.selected_entry()).0;
        canvas.fit(x, y, limit, after, plain)
    }
}
