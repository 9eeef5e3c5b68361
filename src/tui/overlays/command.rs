//! The `:` prompt: a place, or a command.

use anyhow::{Context as _, Result, ensure};
use crossterm::event::KeyEvent;
use ratatui::layout::Rect;

use super::relative::Relative;
use super::replace::Replace;
use super::save::{Save, Then};
use super::{Context, Overlay, Reply};
use crate::source::literal;
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind, plain_key};
use crate::tui::page::Turn;
use crate::tui::tasks::Task;
use crate::tui::typed::{Destination, destination};
use crate::tui::widgets::{Editor, LastLine, Progress};
use crate::tui::words::say;
use crate::workbench::records::{LONGEST_RECORD, suggested_length};

#[derive(Clone, Copy)]
pub enum Action {
    Go,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-command",
    beneath: None,
    bindings: &[bind("run-command", "Enter", Action::Go), bind("cancel", "Esc", Action::Close)],
};

#[derive(Default)]
pub struct Command {
    /// False where two inputs are compared, which are not edited there.
    may_edit: bool,
    editor: Editor,
    line: u64,
    counting: Task<Option<u64>>,
}

impl Command {
    pub fn new(may_edit: bool) -> Self {
        Self { may_edit, ..Self::default() }
    }

    fn submit(&mut self, cx: &mut Context) -> Result<Reply> {
        // An input method may have widened the command, but its argument is meant as it was typed.
        let line = self.editor.text.trim_start();
        let name_end = line.find(|c| !plain_key(c).is_ascii_alphabetic()).unwrap_or(line.len());
        let (name, rest): (String, _) =
            (line[..name_end].chars().map(plain_key).collect(), &line[name_end..]);
        match name.as_str() {
            "w" if rest.starts_with(char::is_whitespace) && !rest.trim().is_empty() => {
                return Save::to(rest, cx).start(cx);
            }
            "s" => {
                ensure!(self.may_edit, say!("command-not-here", key "open-alone"));
                return Ok(Reply::switch(Replace::start(rest, cx)?));
            }
            "relative" => return Ok(Reply::switch(Relative::start(rest.trim(), cx))),
            "columns" => {
                return set_columns(&rest.trim().chars().map(plain_key).collect::<String>(), cx);
            }
            _ => {}
        }
        let text: String = line.trim().chars().map(plain_key).collect();
        let skipped = cx.doc.skipped;
        match text.as_str() {
            "" => {}
            "q" | "q!" => {
                cx.doc.is_disposable |= text == "q!";
                return Ok(Reply::Leave(Turn::Quit));
            }
            "w" => return Save::new(Then::Stay, cx).start(cx),
            "wq" | "x" => return Save::new(Then::Quit, cx).start(cx),
            _ => match destination(&text, cx.view.cursor + skipped, cx.doc.size() + skipped) {
                Ok(Destination::Offset(offset)) => cx.view.jump(offset.saturating_sub(skipped)),
                Ok(Destination::Line(line)) => {
                    self.line = line;
                    self.count(cx);
                    return Ok(Reply::Stay);
                }
                Err(why) => cx.shell.complain(why),
            },
        }
        Ok(Reply::Close)
    }

    fn count(&mut self, cx: &Context) {
        let (atlas, line) = (cx.doc.analysis.atlas.clone(), self.line);
        self.counting = cx.shell.workers.start(cx.doc.tag(), move |it| atlas.line_start(line, it));
    }
}

/// Without a number it takes the suggested length, and with 0 the screen's width decides again.
fn set_columns(number: &str, cx: &mut Context) -> Result<Reply> {
    let length = match number {
        "" => suggested_length(cx.doc.source())?.context(say!("columns-no-suggestion"))?,
        _ => u16::try_from(literal::number(number)?).unwrap_or(u16::MAX),
    };
    ensure!(length <= LONGEST_RECORD, say!("columns-too-many", most = usize::from(LONGEST_RECORD)));
    cx.set_columns((length > 0).then_some(length))?;
    if length > 0 {
        cx.shell.tell(say!("columns-set", key "longer-rows", key "shorter-rows", length = usize::from(length)));
    }
    Ok(Reply::Close)
}

impl Overlay for Command {
    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        match KEYS.action(key) {
            Some(Action::Go) => return self.submit(cx),
            Some(Action::Close) => return Ok(Reply::Close),
            None => self.editor.press(key),
        };
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        self.editor.insert(text).map(|()| Reply::Stay)
    }

    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        let was_counting = self.counting.is_running();
        if let Some(start) = self.counting.take(cx.doc.tag())? {
            let missing = || say!("place-no-line", key "end", line = self.line.to_string());
            cx.view.jump(start.with_context(missing)?);
            return Ok(Reply::Close);
        }
        // The encoding has been detected anew.
        if was_counting && !self.counting.is_running() {
            self.count(cx);
        }
        Ok(Reply::Stay)
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        if self.is_waiting() {
            let progress = Progress { done: self.counting.done(), total: doc.size() };
            return LastLine::waiting(say!("waiting-lines"), progress);
        }
        LastLine::prompt(
            ":".to_owned(),
            &self.editor,
            KEYS.hints_if(|action| matches!(action, Action::Go)),
        )
    }

    fn is_waiting(&self) -> bool {
        self.counting.is_running()
    }
}
