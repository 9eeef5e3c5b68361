//! The question before unsaved edits are dropped.

use anyhow::Result;
use crossterm::event::KeyEvent;

use super::save::{Save, Then};
use super::{Context, Overlay, Reply};
use crate::explain::{Row, Tone};
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind};
use crate::tui::widgets::LastLine;
use crate::tui::words::say;

#[derive(Clone, Copy)]
pub enum Answer {
    Drop,
    Save,
    Stay,
}

pub const KEYS: Keymap<Answer> = Keymap {
    title: "title-unsaved",
    beneath: None,
    bindings: &[
        bind("answer-yes", "y", Answer::Drop),
        bind("save-first", "w", Answer::Save),
        bind("answer-no", "n Esc", Answer::Stay),
    ],
};

pub struct Question(pub Then);

impl Overlay for Question {
    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        Ok(match (KEYS.action(key), self.0.turn()) {
            (Some(Answer::Drop), Some(turn)) => {
                cx.doc.is_disposable = true;
                Reply::Leave(turn)
            }
            (Some(Answer::Drop), None) => cx.doc.reload().map(|()| Reply::Close)?,
            (Some(Answer::Save), _) => Reply::switch(Save::new(self.0, cx)),
            (Some(Answer::Stay), _) => Reply::Close,
            (None, _) => Reply::Stay,
        })
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        let question = match self.0 {
            Then::Quit => say!("unsaved-quit"),
            Then::GoBack => say!("unsaved-back"),
            Then::Stay => say!("unsaved-reload"),
        };
        let label = Row::default().with(question, Tone::Warning);
        LastLine { label, editor: None, hints: KEYS.hints() }
    }
}
