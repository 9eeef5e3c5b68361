//! Typing into the input: hex digits in the hex pane, text in the others.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use crossterm::event::{KeyEvent, MouseEvent};

use super::{Context, Overlay, Reply};
use crate::encoding::TokenKind;
use crate::explain::glyph::glyph;
use crate::explain::{Row, Tone};
use crate::scan::Atlas;
use crate::scan::suspicious::LineEnd;
use crate::source::{Version, literal};
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind, plain_key, typed_char};
use crate::tui::widgets::LastLine;
use crate::tui::words::{self, say};
use crate::workbench::accept::{spell, spell_within};

/// A run is written anew at each key, so a long one goes on as another.
const LONGEST_RUN: usize = 256;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Pad,
    Back,
    Delete,
    Other,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-typing",
    beneath: None,
    bindings: &[
        bind("line-end-or-pad", "Enter", Action::Pad),
        bind("delete-back", "Backspace Ctrl-H", Action::Back),
        bind("delete-forward", "Delete", Action::Delete),
        bind("type-in-other-pane", "Tab", Action::Other),
        bind("stop-typing", "Esc", Action::Close),
    ],
};

/// What has been typed since the cursor last moved. It is written as a whole, since a table may
/// have one code for several characters.
struct Run {
    base: Version,
    atlas: Atlas,
    start: u64,
    /// Where each character that may be overwritten ends, up to the line's end.
    ends: Vec<u64>,
    typed: String,
}

pub struct Typing {
    is_inserting: bool,
    is_text: bool,
    /// The selection that is being overwritten. Its length stays.
    limit: Option<Range<u64>>,
    run: Option<Run>,
    /// Where the typing has come to.
    reached: u64,
    /// Whether further keys belong to the last step of the history.
    is_in_step: bool,
}

impl Typing {
    pub fn new(is_inserting: bool, cx: &mut Context) -> Self {
        let limit = cx.view.scene.selection.clone().filter(|_| !is_inserting);
        cx.view.cursor = limit.as_ref().map_or(cx.view.scene.unit.start, |limit| limit.start);
        cx.view.anchor = None;
        let (is_text, reached) = (cx.view.is_on_text(), cx.view.cursor);
        Self { is_inserting, is_text, limit, run: None, reached, is_in_step: false }
    }

    fn begin_run(cx: &Context) -> Result<Run> {
        let start = if cx.view.is_on_text() { cx.view.scene.unit.start } else { cx.view.cursor };
        let window = cx.doc.atlas().window(start..start + 16 * LONGEST_RUN as u64)?;
        let characters = window.chunk().tokens().filter(|token| token.kind != TokenKind::Shift);
        let in_line = characters.take_while(|it| !matches!(it.kind, TokenKind::Char('\r' | '\n')));
        Ok(Run {
            base: cx.doc.version().clone(),
            atlas: Atlas::new(cx.doc.source().clone(), cx.doc.encoding())?,
            start,
            ends: in_line.map(|token| token.end()).collect(),
            typed: String::new(),
        })
    }

    /// Changes what the run holds. If that is refused, all stays as it was.
    fn retype(&mut self, cx: &mut Context, change: impl FnOnce(&mut String)) -> Result<()> {
        let is_long =
            |run: &Run| run.typed.len() >= LONGEST_RUN && run.typed.len().is_multiple_of(2);
        let mut run =
            self.run.take().filter(|run| !is_long(run)).map_or_else(|| Self::begin_run(cx), Ok)?;
        let mut typed = run.typed.clone();
        change(&mut typed);
        let outcome = self.write(&run, &typed, cx);
        if outcome.is_ok() {
            run.typed = typed;
        }
        self.run = Some(run);
        outcome
    }

    fn write(&mut self, run: &Run, typed: &str, cx: &mut Context) -> Result<()> {
        let (encoding, source) = (cx.doc.encoding(), &run.atlas.source);
        let is_half_byte = !self.is_text && typed.len() % 2 == 1;
        let bytes = if self.is_text {
            spell(typed, encoding)?
        } else {
            let old = source.read(run.start + typed.len() as u64 / 2, 1)?;
            let low_half = old.first().filter(|_| !self.is_inserting).map_or(0, |byte| byte & 15);
            let digits =
                if is_half_byte { format!("{typed}{low_half:X}") } else { typed.to_owned() };
            if digits.is_empty() { Vec::new() } else { literal::hex_bytes(&digits)? }
        };
        let written_end = run.start + bytes.len() as u64;
        if let Some(limit) = self.limit.as_ref().filter(|limit| written_end > limit.end) {
            bail!(say!("edit-no-room", room = words::bytes(limit.end - self.reached)));
        }

        let keeps_length = !self.is_text || self.limit.is_some() || cx.doc.has_fixed_offsets();
        let end = match typed.replace("\r\n", "\n").chars().count() {
            _ if self.is_inserting => run.start,
            _ if keeps_length => written_end.min(source.size()),
            count => run.ends.iter().take(count).next_back().copied().unwrap_or(run.start),
        };
        if self.is_text {
            spell_within(typed, &(run.start..end), &run.atlas)?;
        }
        let version = cx.doc.spliced(&run.base, run.start..end, &bytes);
        match std::mem::replace(&mut self.is_in_step, true) {
            true => cx.doc.amend(version)?,
            false => cx.doc.change(version)?,
        }
        self.reached = written_end - u64::from(is_half_byte);
        cx.view.cursor = self.reached;
        Ok(())
    }

    fn type_char(&mut self, c: char, cx: &mut Context) -> Result<()> {
        let c = if self.is_text { c } else { plain_key(c) };
        if !self.is_text && !c.is_ascii_hexdigit() {
            ensure!(
                c == ' ',
                say!("edit-not-hex", key "type-in-other-pane", key "stop-typing", typed = glyph(c))
            );
            return Ok(());
        }
        self.retype(cx, |typed| typed.push(c))
    }

    fn line_end(cx: &Context) -> Result<&'static str> {
        Ok(cx.doc.atlas().first_line_end()?.unwrap_or(LineEnd::Lf).text())
    }

    fn pad(&mut self, limit: &Range<u64>, cx: &mut Context) -> Result<()> {
        let filler = if self.is_text { spell(" ", cx.doc.encoding())? } else { vec![0] };
        let is_half_byte =
            self.run.as_ref().is_some_and(|it| !self.is_text && it.typed.len() % 2 == 1);
        let start = self.reached + u64::from(is_half_byte);
        let bytes = filler.repeat((limit.end - start) as usize / filler.len());
        let version = cx.doc.spliced(cx.doc.version(), start..start + bytes.len() as u64, &bytes);
        Ok(if self.is_in_step { cx.doc.amend(version) } else { cx.doc.change(version) }?)
    }

    fn delete(&mut self, range: Range<u64>, cx: &mut Context) -> Result<()> {
        ensure!(self.is_inserting, say!("edit-no-delete", key "stop-typing", key "delete"));
        self.end_run();
        let range = if self.is_text { with_whole_line_end(range, cx.doc)? } else { range };
        if !range.is_empty() {
            cx.view.cursor = range.start;
            cx.doc.change(cx.doc.spliced(cx.doc.version(), range, &[]))?;
        }
        Ok(())
    }

    fn end_run(&mut self) {
        (self.run, self.is_in_step) = (None, false);
    }

    /// After a key or a click that may have moved the cursor.
    fn follow_cursor(&mut self, cx: &mut Context) {
        self.end_run();
        if let Some(limit) = &self.limit {
            cx.view.cursor = cx.view.cursor.clamp(limit.start, limit.end);
        }
        (self.is_text, self.reached, cx.view.anchor) = (cx.view.is_on_text(), cx.view.cursor, None);
    }
}

/// Removes what the last key typed. `Enter` may have typed two characters.
fn take_back(typed: &mut String) {
    if typed.pop() == Some('\n') && typed.ends_with('\r') {
        typed.pop();
    }
}

/// Widens half of a CRLF to both, since they are one line end.
fn with_whole_line_end(range: Range<u64>, doc: &Document) -> Result<Range<u64>> {
    let Ok(pair) = spell("\r\n", doc.encoding()) else { return Ok(range) };
    let length = pair.len() as u64;
    for start in [range.start, range.end.saturating_sub(length)] {
        if 2 * (range.end - range.start) == length && doc.source().read(start, pair.len())? == pair
        {
            return Ok(start..start + length);
        }
    }
    Ok(range)
}

impl Overlay for Typing {
    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        let has_typed = self.run.as_ref().is_some_and(|run| !run.typed.is_empty());
        match (typed_char(key), KEYS.action(key), self.limit.clone()) {
            (Some(c), ..) => self.type_char(c, cx)?,
            (_, Some(Action::Close), _) => return Ok(Reply::Close),
            (_, Some(Action::Pad), Some(limit)) => {
                return self.pad(&limit, cx).map(|()| Reply::Close);
            }
            (_, Some(Action::Pad), None) if self.is_text => {
                let line_end = Self::line_end(cx)?;
                self.retype(cx, |typed| typed.push_str(line_end))?;
            }
            (_, Some(Action::Pad), None) => return Ok(Reply::Close),
            (_, Some(Action::Back), _) if has_typed => self.retype(cx, take_back)?,
            (_, Some(Action::Back), _) if cx.view.cursor > 0 => {
                self.delete(cx.view.unit_at(cx.view.cursor - 1, cx.doc)?, cx)?;
            }
            (_, Some(Action::Delete), _) => self.delete(cx.view.target(), cx)?,
            _ => {
                cx.view.press(key, cx.doc)?;
                self.follow_cursor(cx);
            }
        }
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, cx: &mut Context) -> Result<Reply> {
        let pasted = if self.is_text {
            text.replace('\n', Self::line_end(cx)?)
        } else {
            let bytes = literal::hex_bytes(text)?;
            bytes.iter().map(|byte| format!("{byte:02X}")).collect()
        };
        self.retype(cx, |typed| typed.push_str(&pasted)).map(|()| Reply::Stay)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        cx.view.mouse(event, cx.doc)?;
        self.follow_cursor(cx);
        Ok(Reply::Stay)
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        let verb = if self.is_inserting { say!("edit-insert") } else { say!("edit-overwrite") };
        let what = match self.is_text {
            true => format!(" {} {}", doc.encoding(), say!("syntax-text")),
            false => format!(" {}", say!("syntax-hex")),
        };
        let mut label = Row::default().with(verb, Tone::Good).plain(what);
        if let Some(limit) = &self.limit {
            let room = words::bytes(limit.end.saturating_sub(self.reached));
            label = label.plain(" · ").with(say!("edit-room", room), Tone::Strong);
        }
        let hints = KEYS.hints_if(|action| action != Action::Pad || self.limit.is_some());
        LastLine { label, editor: None, hints }
    }

    fn appends(&self) -> bool {
        true
    }
}
