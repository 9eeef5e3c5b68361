//! Waiting for the letter of a mark, to set it or to go to it.

use anyhow::Result;
use crossterm::event::KeyEvent;

use super::{Context, Overlay, Reply};
use crate::explain::{Row, Tone};
use crate::tui::document::Document;
use crate::tui::keymap::{plain_key, typed_char};
use crate::tui::widgets::LastLine;
use crate::tui::words::say;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Mark {
    Set,
    Go,
}

impl Overlay for Mark {
    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        let Some(letter) = typed_char(key).map(plain_key).filter(char::is_ascii_alphabetic) else {
            return Ok(Reply::Close);
        };
        match (*self, cx.doc.mark(letter)) {
            (Self::Set, _) => {
                cx.doc.set_mark(letter, cx.view.cursor);
                cx.shell.tell(say!("mark-set", key "go-to-mark", letter));
            }
            (Self::Go, Some(offset)) => cx.view.jump(offset),
            (Self::Go, None) => cx.shell.complain(say!("mark-unset", key "set-mark", letter)),
        }
        Ok(Reply::Close)
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        let text = match self {
            Self::Set => say!("mark-ask-set"),
            Self::Go => say!("mark-ask-go"),
        };
        LastLine { label: Row::default().with(text, Tone::Strong), ..LastLine::default() }
    }
}
