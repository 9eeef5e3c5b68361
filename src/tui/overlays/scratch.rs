//! The scratch line, whose bytes the panes follow as it is typed.

use anyhow::Result;
use crossterm::event::KeyEvent;

use super::diagnosis::Diagnose;
use super::{Context, Overlay, Reply};
use crate::encoding::Encoding;
use crate::tui::document::{Document, Input};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::page::Turn;
use crate::tui::typed::{Syntax, Typed};
use crate::tui::widgets::{Editor, LastLine};
use crate::tui::words::say;

const SYNTAXES: [Syntax; 4] = [Syntax::Auto, Syntax::Text, Syntax::Hex, Syntax::Escapes];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Diagnose,
    Syntax,
    Done,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-scratch",
    beneath: None,
    bindings: &[
        bind("diagnose-pasted", "m", Action::Diagnose),
        bind("scratch-syntax", "Tab", Action::Syntax),
        bind("scratch-done", "Enter", Action::Done),
        bind("scratch-close", "Esc", Action::Close),
    ],
};

pub struct Scratch {
    editor: Editor,
    syntax: Syntax,
    /// Text is written in this encoding if it can be.
    encoding: Option<Encoding>,
    has_just_pasted: bool,
}

/// The document of a scratch line.
pub fn document(typed: Typed, chosen: Option<Encoding>) -> Result<Document> {
    let (bytes, encoding) = typed.bytes(chosen)?;
    let mut doc = Document::open(Input::of_bytes("<scratch>", bytes, encoding))?;
    (doc.scratch, doc.is_disposable) = (Some(typed), true);
    Ok(doc)
}

impl Scratch {
    pub fn new(typed: Typed, encoding: Option<Encoding>, has_just_pasted: bool) -> Self {
        Self { editor: Editor::with(typed.text), syntax: typed.syntax, encoding, has_just_pasted }
    }

    fn typed(&self) -> Typed {
        Typed { text: self.editor.text.clone(), syntax: self.syntax }
    }

    fn show(&self, cx: &mut Context) -> Result<Reply> {
        // Half a hex byte is on its way to being whole: the panes keep the last good bytes.
        if let Ok(doc) = document(self.typed(), self.encoding) {
            (cx.view.cursor, *cx.doc) = (doc.size(), doc);
        }
        Ok(Reply::Stay)
    }
}

impl Overlay for Scratch {
    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        let has_just_pasted = std::mem::take(&mut self.has_just_pasted);
        match KEYS.action(key) {
            Some(Action::Diagnose) if has_just_pasted => {
                return Ok(Reply::switch(Diagnose::new(cx)));
            }
            Some(Action::Done) => return self.typed().bytes(self.encoding).map(|_| Reply::Close),
            Some(Action::Close) if self.editor.text.is_empty() => {
                return Ok(Reply::Leave(Turn::Close));
            }
            Some(Action::Close) => return Ok(Reply::Close),
            Some(Action::Syntax) => self.syntax = self.syntax.next_in(&SYNTAXES),
            Some(Action::Diagnose) | None => _ = self.editor.press(key),
        }
        self.show(cx)
    }

    fn paste(&mut self, text: &str, cx: &mut Context) -> Result<Reply> {
        self.editor.insert(text)?;
        self.has_just_pasted = true;
        self.show(cx)
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        let hints = KEYS.hints_if(|action| action != Action::Diagnose || self.has_just_pasted);
        let label = say!("prompt-scratch", syntax = self.typed().scratch_syntax().name());
        LastLine::prompt(label, &self.editor, hints)
    }
}
