//! The search prompt.

use anyhow::Result;
use crossterm::event::KeyEvent;

use super::seek::Seek;
use super::{Context, Overlay, Reply};
use crate::scan::Direction;
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind};
use crate::tui::search::Search;
use crate::tui::typed::{Syntax, Typed};
use crate::tui::widgets::{Editor, LastLine};
use crate::tui::words::say;

const SYNTAXES: [Syntax; 5] =
    [Syntax::Auto, Syntax::AnyEncoding, Syntax::Regex, Syntax::Hex, Syntax::Text];

#[derive(Clone, Copy)]
pub enum Action {
    Syntax,
    Earlier,
    Later,
    Search,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-search",
    beneath: None,
    bindings: &[
        bind("search-syntax", "Tab", Action::Syntax),
        bind("earlier-query", "↑", Action::Earlier),
        bind("later-query", "↓", Action::Later),
        bind("start-search", "Enter", Action::Search),
        bind("cancel", "Esc", Action::Close),
    ],
};

#[derive(Default)]
pub struct Find {
    editor: Editor,
    syntax: Syntax,
    /// How many queries back the line is.
    recalled: usize,
}

impl Find {
    fn typed(&self) -> Typed {
        Typed { text: self.editor.text.clone(), syntax: self.syntax }
    }

    fn recall(&mut self, back: usize, history: &[String]) {
        self.recalled = back.min(history.len());
        let text = history.get(history.len() - self.recalled);
        self.editor = Editor::with(text.cloned().unwrap_or_default());
    }
}

impl Overlay for Find {
    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        match KEYS.action(key) {
            None => _ = self.editor.press(key),
            Some(Action::Syntax) => self.syntax = self.syntax.next_in(&SYNTAXES),
            Some(Action::Earlier) => self.recall(self.recalled + 1, &cx.shell.searches),
            Some(Action::Later) => self.recall(self.recalled.saturating_sub(1), &cx.shell.searches),
            Some(Action::Close) => return Ok(Reply::Close),
            Some(Action::Search) => {
                let is_new = !self.editor.text.is_empty();
                if is_new {
                    cx.shell.searches.retain(|earlier| *earlier != self.editor.text);
                    cx.shell.searches.push(self.editor.text.clone());
                    *cx.search = Search::of(self.typed());
                }
                let quarry = cx.search.quarry(cx.doc)?;
                return Ok(Reply::switch(Seek::start(quarry, Direction::Forward, is_new, cx)));
            }
        }
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        self.editor.insert(text).map(|()| Reply::Stay)
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        let label = say!("prompt-search", syntax = self.typed().search_syntax().name());
        LastLine::prompt(
            label,
            &self.editor,
            KEYS.hints_if(|action| !matches!(action, Action::Close)),
        )
    }
}
