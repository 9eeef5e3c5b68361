//! The list of problems, in which the user decides about causes and rows.

mod entry;
pub mod keys;
mod rereading;
mod view;

use std::sync::Arc;

use anyhow::{Context as _, Result, bail, ensure};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::diagnosis::Diagnose;
use super::{Context, Overlay, Place, Reply};
use crate::encoding::Encoding;
use crate::scan::Direction;
use crate::tui::document::{Choice, Document};
use crate::tui::paint::Canvas;
use crate::tui::tasks::Task;
use crate::tui::widgets::common_keys::{FILTER, Prompt};
use crate::tui::widgets::{Editor, LastLine, Progress};
use crate::tui::words::{self, say};
use crate::workbench::accept::{Case, Ruled, Ruling, Standing, Target};
use crate::workbench::decisions::Decision;
use crate::workbench::list::{Line, Offer, ProblemList};
use keys::{Action, KEYS};
use rereading::Rereading;
pub use view::View;

/// What has the keyboard.
#[derive(Default)]
enum Mode {
    #[default]
    List,
    Filter,
    Retype(Editor),
    Reread(Box<Rereading>),
}

#[derive(Default)]
pub struct Problems {
    view: View,
    mode: Mode,
    /// Where `Esc` puts the cursor back.
    origin: u64,
    /// The line that the panes were last sent to.
    followed: Option<Line>,
    /// Whether lines are about to come. Keys that are typed ahead are meant for them, and wait.
    awaits_lines: bool,
    /// It waits for the end of the list, since a row's last place may be the input's last.
    pending: Option<(Target, Ruling)>,
    /// With whether it is about everything that is sure.
    ruling: Task<(Ruled, bool)>,
    /// Whether the ruling under way has changed the encoding that is shown.
    has_become_utf8: bool,
}

/// The row of a line, or the first row of its cause.
pub fn first_row(line: Line, list: &ProblemList) -> usize {
    match line {
        Line::Row(row) => row as usize,
        Line::Cause { index, .. } | Line::Folded { cause: index, .. } => {
            list.tally(index as usize).first_row
        }
    }
}

/// Where the first wrong byte of a line's first place is now.
pub fn place_of(line: Line, list: &ProblemList, doc: &Document) -> u64 {
    let first = list.spots_of(first_row(line, list), 0, 1).pop();
    first.map_or(0, |spot| doc.draft().edited_offset(spot.focus))
}

impl Problems {
    pub fn open(cx: &mut Context) -> Result<Self> {
        ensure!(!cx.doc.is_binary(), say!("list-binary", key "strings"));
        ensure!(cx.doc.skipped == 0, say!("list-skipped", key "skip-back"));
        cx.doc.listing.is_asked_for = true;
        Ok(Self { origin: cx.view.cursor, awaits_lines: true, ..Self::default() })
    }

    fn selected(&self) -> Result<(Line, &ProblemList)> {
        let found = self.view.selected().zip(self.view.list.as_deref());
        found.context(say!("list-nothing-selected"))
    }

    /// Has a ruling carried out on the selected row or cause.
    fn rule(&mut self, ruling: Ruling) -> Result<()> {
        let target = match self.selected()?.0 {
            Line::Row(row) => Target::Row(row as usize),
            Line::Cause { index, .. } => Target::Cause(index as usize),
            Line::Folded { .. } => bail!(say!("list-unfold-first", key "go-there")),
        };
        self.pending = Some((target, ruling));
        Ok(())
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<Reply> {
        let row = self.view.entry().and_then(|entry| entry.row.as_ref());
        match action {
            Action::Toggle => self.rule(Ruling::Toggle)?,
            Action::Reject => self.rule(Ruling::Reject)?,
            Action::Alternative => {
                if let Some(offer) =
                    row.and_then(|(problem, standing)| entry::next_offer(problem, standing))
                {
                    self.rule(Ruling::Write(offer.clone()))?;
                }
            }
            Action::Retype => {
                let (problem, standing) = row.context(say!("list-retype-row"))?;
                let text = match (standing, problem.offers.first()) {
                    (Standing::Accepted(text), _) | (_, Some(Offer { text, .. })) => text.clone(),
                    _ => cx.doc.encoding().decode(&self.selected()?.1.bytes_of(problem)?),
                };
                self.mode = Mode::Retype(Editor::with(problem.readable(&text)));
            }
            Action::Reread => {
                let (line, list) = self.selected()?;
                let bytes = list.original_bytes(&list.get(first_row(line, list))?)?;
                self.mode = Mode::Reread(Box::new(Rereading::start(bytes, cx)));
            }
            Action::AcceptSure => {
                if cx.doc.is_to_become_utf8() && self.view.filter.text.is_empty() {
                    cx.doc.read_as(Encoding::UTF_8, Choice::Chosen)?;
                    self.has_become_utf8 = true;
                }
                self.pending = Some((Target::All, Ruling::AcceptSure));
            }
            Action::AcceptCause => {
                let (line, list) = self.selected()?;
                self.pending =
                    Some((Target::Cause(list.cause_of(first_row(line, list))), Ruling::Accept));
            }
            Action::Cause(direction) => self.step_to_cause(direction),
            Action::NextPlace => {
                let ((line, list), draft) = (self.selected()?, cx.doc.draft());
                let after = [draft.original_offset(cx.view.cursor) + 1, 0].into_iter();
                let next =
                    after.flat_map(|offset| list.spots_of(first_row(line, list), offset, 1)).next();
                cx.view.cursor =
                    next.map_or(cx.view.cursor, |spot| draft.edited_offset(spot.focus));
            }
            Action::Filter => self.mode = Mode::Filter,
            Action::Diagnose => return Ok(Reply::Push(Box::new(Diagnose::new(cx)))),
            Action::Save | Action::AsInThePanes => return Ok(Reply::Pass),
            Action::Go | Action::Close => {
                if let (Action::Go, Some(Line::Folded { cause, .. })) =
                    (action, self.view.selected())
                {
                    self.view.unfold(cause);
                    return Ok(Reply::Stay);
                }
                let there = std::mem::replace(&mut cx.view.cursor, self.origin);
                if action == Action::Go {
                    cx.view.jump(there);
                }
                return Ok(Reply::Close);
            }
        }
        Ok(Reply::Stay)
    }

    fn step_to_cause(&mut self, direction: Direction) {
        let (lines, selected) = (&self.view.outline.lines, self.view.cursor.selected);
        let is_cause = |index: &usize| matches!(lines[*index], Line::Cause { .. });
        let found = match direction {
            Direction::Forward => (selected + 1..lines.len()).find(is_cause),
            Direction::Backward => (0..selected.min(lines.len())).rfind(is_cause),
        };
        self.view.cursor.selected = found.unwrap_or(selected);
    }

    /// Ends a prompt with what has been typed or picked there.
    fn confirm(&mut self) -> Result<()> {
        match std::mem::take(&mut self.mode) {
            Mode::List | Mode::Filter => Ok(()),
            Mode::Retype(editor) => {
                let (line, list) = self.selected()?;
                let offer = list.get(first_row(line, list))?.writable(Offer::of(editor.text));
                self.rule(Ruling::Write(offer))
            }
            Mode::Reread(readings) => {
                self.rule(Ruling::Reread(readings.selected().context(say!("list-no-encoding"))?))
            }
        }
    }

    fn carry_out(&mut self, cx: &mut Context) -> Result<()> {
        let is_ready =
            cx.doc.listing.is_finished() && !cx.doc.is_detecting() && !self.view.is_stale(cx.doc);
        if let Some(list) = self.view.list.clone()
            && let Some((target, ruling)) = self.pending.take_if(|_| is_ready)
        {
            let outline = (!self.view.filter.text.is_empty()).then(|| self.view.outline.clone());
            let (base, decisions) = (cx.doc.version().clone(), cx.doc.decisions().clone());
            self.ruling = cx.shell.workers.start(cx.doc.tag(), move |watch| {
                let among = outline.as_ref().map(|outline| outline.rows.as_slice());
                let ruled = Case { list: &list, target, among, base: &base, decisions: &decisions }
                    .rule(&ruling, watch)?;
                Ok((ruled, matches!(target, Target::All)))
            });
        }
        let Some((ruled, is_of_all)) = self.ruling.take(cx.doc.tag())? else { return Ok(()) };
        let Ruled { version, decisions, decision, count, refusal } = ruled;
        if count > 0 || refusal.is_none() && decisions != **cx.doc.decisions() {
            cx.doc.decide(version, decisions.into())?;
            self.followed = None;
        }
        let left = cx.doc.open_count();
        match refusal {
            Some(why) if count == 0 => cx.shell.complain(words::word(&why)),
            Some(why) => cx.shell.complain(say!("list-in-part", count, why)),
            None if std::mem::take(&mut self.has_become_utf8) => {
                cx.shell.tell(say!("list-became-utf8", key "save", count, left))
            }
            None if is_of_all && count == 0 => cx.shell.tell(say!("list-none-sure", left)),
            None if is_of_all && left > 0 => {
                cx.shell.tell(say!("list-accepted-some", key "save", count, left))
            }
            None if count > 0 && left == 0 && decision != Some(Decision::Rejected) => {
                cx.shell.tell(say!("list-accepted-all", key "save", count))
            }
            None => {}
        }
        Ok(())
    }
}

impl Overlay for Problems {
    fn place(&self) -> Place {
        Place::Wide
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        self.view.has_moved = true;
        match (&mut self.mode, FILTER.action(key)) {
            (Mode::List, _) => match KEYS.action(key) {
                Some(action) => return self.act(action, cx),
                None => _ = self.view.cursor.press(key),
            },
            (_, Some(Prompt::Done)) => self.confirm()?,
            (mode, Some(Prompt::Cancel)) => {
                if matches!(std::mem::take(mode), Mode::Filter) {
                    self.view.filter = Editor::default();
                    self.view.refilter();
                }
            }
            (Mode::Filter, None) => {
                if !self.view.cursor.press_unless_typed(key) && self.view.filter.press(key) {
                    self.view.refilter();
                }
            }
            (Mode::Retype(editor), None) => _ = editor.press(key),
            (Mode::Reread(readings), None) => readings.press(key),
        }
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        match &mut self.mode {
            Mode::Retype(editor) => editor.insert(text)?,
            Mode::Reread(readings) => {
                readings.filter.insert(text.trim()).map(|()| readings.refilter())?
            }
            Mode::List | Mode::Filter => {
                self.view.filter.insert(text.trim()).map(|()| self.view.refilter())?
            }
        }
        Ok(Reply::Stay)
    }

    fn mouse(&mut self, event: MouseEvent, _: &mut Context) -> Result<Reply> {
        self.view.has_moved = true;
        match &mut self.mode {
            Mode::List | Mode::Filter => _ = self.view.cursor.mouse(event),
            Mode::Reread(readings) => {
                if readings.mouse(event) {
                    self.confirm()?;
                }
            }
            Mode::Retype(_) => {}
        }
        Ok(Reply::Stay)
    }

    fn prepare(&mut self, frame: Rect, cx: &mut Context) -> Result<Reply> {
        // A closer look has found that it is binary data.
        if cx.doc.is_binary() {
            return Ok(Reply::Close);
        }
        let earlier = self.view.list.clone();
        self.view.sort(cx)?;
        // Rows and causes are numbered anew in a new list, so a key for the old one must not reach it.
        if earlier
            .is_some_and(|it| self.view.list.as_ref().is_none_or(|now| !Arc::ptr_eq(&it, now)))
        {
            self.pending.take_if(|pending| !matches!(pending.0, Target::All));
            (self.mode, self.followed) = Default::default();
        }
        self.carry_out(cx)?;
        // A small input's list is whole in a moment, and then its order is final.
        let listing = &cx.doc.listing;
        let is_coming = !listing.is_finished()
            && (listing.is_imminent(cx.doc.source())
                || self.view.outline.lines.is_empty()
                || listing.is_previewing());
        let is_stale = self.view.is_stale(cx.doc) && !matches!(self.mode, Mode::Filter);
        self.awaits_lines = self.awaits_lines && is_coming || is_stale;
        if !self.view.has_moved && self.origin > 0 && self.view.filter.text.is_empty() {
            let here = cx.doc.open_problems(&(self.origin..self.origin + 1), 1).pop();
            here.into_iter().for_each(|spot| self.view.select_row(spot.row));
        }
        self.view.arrange(frame, cx.doc)?;
        if let Mode::Reread(readings) = &mut self.mode {
            readings.prepare(frame)?;
        }
        if let Ok((line, list)) = self.selected()
            && self.followed.is_none_or(|followed| !followed.is_same(line))
        {
            cx.view.cursor = place_of(line, list, cx.doc);
            self.followed = Some(line);
        }
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        match &self.mode {
            Mode::Reread(readings) => readings.draw(canvas, frame),
            _ => self.view.draw(canvas, frame, doc, true),
        }
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        if self.is_waiting() {
            let done = doc.listing.list.as_ref().map_or(0, |list| list.reached());
            return match doc.listing.is_finished() {
                true => LastLine::waiting(say!("waiting-work"), Progress { done: 0, total: 0 }),
                false => LastLine::waiting(
                    say!("waiting-problems"),
                    Progress { done, total: doc.size() },
                ),
            };
        }
        let row = self.view.entry().and_then(|entry| entry.row.as_ref());
        match &self.mode {
            Mode::Filter => {
                LastLine::prompt(say!("prompt-filter"), &self.view.filter, FILTER.hints())
            }
            Mode::Reread(readings) => {
                LastLine::prompt(say!("prompt-filter"), &readings.filter, FILTER.hints())
            }
            Mode::Retype(editor) => LastLine::prompt(say!("prompt-retype"), editor, FILTER.hints()),
            Mode::List => {
                // The last two hints are those that a narrow screen keeps.
                let is_last = |action| matches!(action, Action::AcceptSure | Action::Save);
                let mut hints = KEYS.hints_if(|action| match action {
                    Action::Alternative => {
                        row.is_some_and(|it| entry::next_offer(&it.0, &it.1).is_some())
                    }
                    Action::AsInThePanes => false,
                    other => !is_last(other),
                });
                hints.extend(KEYS.hints_if(is_last));
                LastLine::hints(hints)
            }
        }
    }

    fn topic(&self) -> Option<&'static str> {
        Some(KEYS.title)
    }

    fn is_waiting(&self) -> bool {
        let is_reading = matches!(&self.mode, Mode::Reread(readings) if readings.is_waiting());
        self.awaits_lines || self.pending.is_some() || self.ruling.is_running() || is_reading
    }

    fn stop_waiting(&mut self) -> Reply {
        let had_work = self.pending.is_some()
            || self.ruling.is_running()
            || matches!(self.mode, Mode::Reread(_));
        (self.pending, self.ruling, self.mode) = Default::default();
        if had_work { Reply::Stay } else { Reply::Close }
    }
}
