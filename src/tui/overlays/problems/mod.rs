//! The list of problems, in which their edits are accepted.

mod entry;

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Context as _, Result, ensure};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply};
use crate::encoding::Encoding;
use crate::explain::{Row, Tone};
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::words::{counted, percent_done};
use crate::tui::widgets::{Editor, LastLine, ListCursor, Progress};
use crate::workbench::accept::{Batch, Standing, Taken};
use crate::workbench::list::{MOST_PROBLEMS, Problem, ProblemList};
use entry::Entry;

/// Entries that have been read are kept up to this many.
const MOST_KEPT: usize = 512;
const SCREENFUL: usize = 64;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Toggle,
    AcceptSure,
    AcceptCause,
    Alternative,
    Go,
    Filter,
    AsInThePanes,
    Close,
}

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap {
    title: "Problems",
    bindings: &[
        bind("accept", "Accept the edit, or withdraw it", &[("Space", Action::Toggle)]),
        bind("all sure", "Accept all sure edits", &[("A", Action::AcceptSure)]),
        bind("alternative", "Accept its next alternative", &[("Tab", Action::Alternative)]),
        bind("all of this cause", "Accept all edits with this cause, doubtful ones too", &[("a", Action::AcceptCause)]),
        bind("go there", "Go there", &[("Enter", Action::Go)]),
        bind("filter", "Filter by cause or by corrected text", &[("/", Action::Filter)]),
        bind("save", "Save, diagnose, undo, redo and help, as in the panes", &[("w", Action::AsInThePanes), ("m", Action::AsInThePanes), ("U", Action::AsInThePanes), ("Ctrl-R", Action::AsInThePanes), ("?", Action::AsInThePanes)]),
        bind("close", "Close", &[("Esc", Action::Close), ("q", Action::Close), ("p", Action::Close)]),
    ],
};

#[rustfmt::skip]
pub const FILTER_KEYS: Keymap<Action> = Keymap {
    title: "Filter of problems",
    bindings: &[
        bind("done", "Keep the filter; A and a then take only what it shows", &[("Enter", Action::Go)]),
        bind("clear", "Drop it", &[("Esc", Action::Close)]),
    ],
};

#[derive(Default)]
struct Filter {
    editor: Editor,
    is_typed_in: bool,
    /// The problems that it lets through, if there is a filter.
    shown: Option<Arc<Vec<u32>>>,
    /// How many problems it has been run on; `None` if it must be run again.
    seen: Option<usize>,
    running: Task<Vec<u32>>,
}

#[derive(Default)]
pub struct Problems {
    /// Where `Esc` puts the cursor back. `None` in a side panel that only follows the cursor.
    origin: Option<u64>,
    list: Option<Arc<ProblemList>>,
    cursor: ListCursor,
    /// Until the user moves in the list, its selection looks for the panes' cursor.
    has_moved: bool,
    /// The problem that the panes were last sent to.
    followed: Option<usize>,
    entries: HashMap<usize, Entry>,
    filter: Filter,
    /// Whether the list is about to come. Keys that are typed ahead are meant for it, and wait.
    is_imminent: bool,
    /// Waits for the end of the list.
    pending: Option<Batch>,
    accepting: Task<Taken>,
    /// Whether the batch under way has changed the encoding that is shown.
    has_become_utf8: bool,
}

impl Problems {
    pub fn open(cx: &mut Context) -> Result<Self> {
        ensure!(!cx.doc.is_binary(), "binary data has no problems to list; \" lists its text");
        ensure!(cx.doc.skipped == 0, "problems are listed only from the first byte; < goes back");
        cx.doc.listing.is_asked_for = true;
        let is_imminent = cx.doc.listing.is_imminent(cx.doc.source());
        Ok(Self { origin: Some(cx.view.cursor), is_imminent, ..Self::default() })
    }

    /// The index in the whole list of a row.
    fn index_of(&self, row: usize) -> Option<usize> {
        match &self.filter.shown {
            Some(shown) => shown.get(row).map(|&index| index as usize),
            None => Some(row).filter(|&row| row < self.list.as_ref().map_or(0, |it| it.count())),
        }
    }

    fn selected(&self) -> Result<(&ProblemList, Problem)> {
        let found = self.list.as_deref().zip(self.index_of(self.cursor.selected));
        let (list, index) = found.context("there is no problem to accept")?;
        Ok((list, list.get(index)?))
    }

    fn accept_one(&self, is_toggle: bool, cx: &mut Context) -> Result<()> {
        let (list, problem) = self.selected()?;
        let offer = match list.standing(&problem, cx.doc.draft()) {
            Standing::Accepted(_) if is_toggle => None,
            Standing::Accepted(offer) => Some((offer + 1) % problem.offers.len()),
            Standing::Open | Standing::Edited => {
                Some(usize::from(!is_toggle && problem.offers.len() > 1))
            }
        };
        cx.doc.change(list.accept(&problem, offer, cx.doc.version())?)?;
        cx.view.cursor = cx.doc.place_of(&problem);
        Ok(())
    }

    fn act(&mut self, action: Action, cx: &mut Context) -> Result<Reply> {
        match action {
            Action::Toggle | Action::Alternative => {
                self.accept_one(action == Action::Toggle, cx)?
            }
            Action::AcceptSure => {
                if cx.doc.is_to_become_utf8() && self.filter.editor.text.is_empty() {
                    cx.doc.read_as(Encoding::UTF_8, Choice::Chosen)?;
                    self.has_become_utf8 = true;
                }
                self.pending = Some(Batch::Sure);
            }
            Action::AcceptCause => self.pending = Some(Batch::Cause(self.selected()?.1.cause)),
            Action::Filter => self.filter.is_typed_in = true,
            Action::AsInThePanes => return Ok(Reply::Pass),
            Action::Go | Action::Close => {
                let there = cx.view.cursor;
                cx.view.cursor = self.origin.unwrap_or(there);
                if action == Action::Go {
                    cx.view.jump(there);
                }
                return Ok(Reply::Close);
            }
        }
        Ok(Reply::Stay)
    }

    fn type_in_filter(&mut self, key: KeyEvent) {
        match FILTER_KEYS.action(key) {
            Some(Action::Go) => self.filter.is_typed_in = false,
            Some(_) => self.filter = Filter::default(),
            None if self.cursor.press_unless_typed(key) => {}
            None if self.filter.editor.press(key) => self.refilter(),
            None => {}
        }
    }

    fn refilter(&mut self) {
        (self.filter.seen, self.filter.running) = (None, Task::default());
        (self.cursor.selected, self.has_moved) = (0, true);
    }

    fn run_filter(&mut self, list: &Arc<ProblemList>, cx: &Context) -> Result<()> {
        let filter = &mut self.filter;
        if let Some(shown) = filter.running.take(Tag::LASTING)? {
            filter.shown = Some(Arc::new(shown));
        }
        let is_stale =
            filter.seen.is_none_or(|seen| seen != list.count() && cx.doc.listing.is_finished());
        if filter.editor.text.is_empty() {
            filter.shown = None;
        } else if is_stale && !filter.running.is_running() {
            let (list, text) = (list.clone(), filter.editor.text.clone());
            filter.seen = Some(list.count());
            filter.running =
                cx.shell.workers.start(Tag::LASTING, move |it| list.matching(&text, it));
        }
        Ok(())
    }

    fn run_batch(&mut self, list: &Arc<ProblemList>, cx: &mut Context) -> Result<()> {
        let is_ready = cx.doc.listing.is_finished() && !self.filter.running.is_running();
        if let Some(batch) = self.pending.take_if(|_| is_ready) {
            let (list, among, version) =
                (list.clone(), self.filter.shown.clone(), cx.doc.version().clone());
            self.accepting = cx.shell.workers.start(cx.doc.tag(), move |watch| {
                list.accept_all(&batch, among.as_deref().map(Vec::as_slice), &version, watch)
            });
        }
        let Some(Taken { version, count, refusal }) = self.accepting.take(cx.doc.tag())? else {
            return Ok(());
        };
        if count > 0 {
            cx.doc.change(version)?;
            self.followed = None;
        }
        let totals = cx.doc.draft().totals();
        let mut left = match list.count().saturating_sub(totals.count - totals.typed) {
            0 => String::new(),
            left => format!("; {left} left for you to judge"),
        };
        if std::mem::take(&mut self.has_become_utf8) {
            left.insert_str(0, ", which make it UTF-8");
        }
        match refusal {
            Some(why) => cx.shell.complain(format_args!("accepted {count}, but not all: {why}")),
            None if count == 0 => cx.shell.tell(format_args!("nothing to accept{left}")),
            None => {
                cx.shell.tell(format_args!("accepted {}{left}; w saves", counted(count, "edit")))
            }
        }
        Ok(())
    }

    fn title(&self, doc: &Document) -> String {
        let mut title = KEYS.title.to_owned();
        let count = self.filter.shown.as_ref().map_or(doc.listing.count(), |shown| shown.len());
        if count > 0 {
            title += &format!(" · {} of {count}", self.cursor.selected + 1);
        }
        if !self.filter.editor.text.is_empty() {
            title += &format!(" with {}", self.filter.editor.text);
        }
        match &self.list {
            Some(list) if doc.listing.is_running() => {
                title + &format!(" · looking… {}%", percent_done(list.reached(), doc.size()))
            }
            _ if doc.listing.count() == MOST_PROBLEMS => {
                title + " · more follow once these are saved"
            }
            _ => title,
        }
    }
}

impl Overlay for Problems {
    fn place(&self) -> Place {
        Place::Panel
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        if self.filter.is_typed_in {
            self.type_in_filter(key);
            return Ok(Reply::Stay);
        }
        self.has_moved = true;
        match KEYS.action(key) {
            Some(action) => return self.act(action, cx),
            None => self.cursor.press(key),
        };
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        self.filter.editor.insert(text.trim())?;
        self.refilter();
        Ok(Reply::Stay)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        if self.origin.is_some() {
            self.has_moved = true;
            self.cursor.mouse(event);
        } else if self.cursor.mouse(event) {
            cx.view.jump(cx.doc.place_of(&self.selected()?.1));
        }
        Ok(Reply::Stay)
    }

    fn prepare(&mut self, frame: Rect, cx: &mut Context) -> Result<Reply> {
        let listing = &cx.doc.listing;
        self.is_imminent &= !listing.is_finished() && listing.count() < SCREENFUL;
        let current = listing.list.clone();
        if current.as_ref().map(Arc::as_ptr) != self.list.as_ref().map(Arc::as_ptr) {
            (self.list, self.filter.shown, self.filter.seen) = (current, None, None);
            self.entries.clear();
        }
        let Some(list) = self.list.clone() else {
            self.cursor.arrange(0, inside(frame), 1);
            // A closer look has found that it is binary data.
            return Ok(if cx.doc.is_binary() { Reply::Close } else { Reply::Stay });
        };
        self.run_filter(&list, cx)?;
        self.run_batch(&list, cx)?;

        if !self.has_moved {
            let place = cx.doc.draft().original_offset(self.origin.unwrap_or(cx.view.cursor));
            self.cursor.selected = list.index_from(place);
        }
        let count = self.filter.shown.as_ref().map_or(list.count(), |shown| shown.len());
        self.cursor.arrange(count, inside(frame), entry::height(inside(frame).width));
        if self.entries.len() > MOST_KEPT {
            self.entries.clear();
        }
        for index in self.cursor.visible().filter_map(|row| self.index_of(row)).collect::<Vec<_>>()
        {
            if let std::collections::hash_map::Entry::Vacant(place) = self.entries.entry(index) {
                place.insert(Entry::read(&list, index)?);
            }
        }
        let selected = self.index_of(self.cursor.selected).filter(|_| self.origin.is_some());
        if std::mem::replace(&mut self.followed, selected) != selected
            && let Some(entry) = selected.and_then(|index| self.entries.get(&index))
        {
            cx.view.cursor = cx.doc.place_of(&entry.problem);
        }
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        let tone = if self.origin.is_some() { Tone::Strong } else { Tone::Plain };
        let area = canvas.pane(frame, &self.title(doc), tone);
        if self.cursor.visible().is_empty() {
            let text = match doc.listing.is_finished() && !self.filter.running.is_running() {
                true if doc.listing.count() > 0 => "no problem matches the filter",
                true => "no problems found",
                false => "looking…",
            };
            canvas.paragraphs(indented(area), &[Row::default().with(text, Tone::Dim)]);
        }
        let Some(list) = &self.list else { return };
        let entry_of = |row| self.entries.get(&self.index_of(row)?);
        let columns = entry::Columns::of(self.cursor.visible().filter_map(entry_of), area.width);
        for (row, place) in self.cursor.places() {
            if let Some(entry) = entry_of(row) {
                let standing = list.standing(&entry.problem, doc.draft());
                let selected = (row == self.cursor.selected).then_some(self.origin.is_some());
                entry.draw(canvas, place, &columns, standing, selected);
            }
        }
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        if self.pending.is_some() || self.is_imminent {
            let done = self.list.as_ref().map_or(0, |list| list.reached());
            return LastLine::waiting("looking for problems", Progress { done, total: doc.size() });
        }
        if self.is_waiting() {
            return LastLine::waiting("working", Progress { done: 0, total: 0 });
        }
        if self.filter.is_typed_in {
            return LastLine::prompt("filter: ", &self.filter.editor, FILTER_KEYS.hints());
        }
        let entry = self.index_of(self.cursor.selected).and_then(|index| self.entries.get(&index));
        let has_alternatives = entry.is_some_and(|entry| entry.problem.offers.len() > 1);
        LastLine::hints(KEYS.hints_if(|action| action != Action::Alternative || has_alternatives))
    }

    fn topic(&self) -> Option<&'static str> {
        Some(KEYS.title)
    }

    fn is_waiting(&self) -> bool {
        let is_filtering = self.filter.running.is_running() && !self.filter.is_typed_in;
        self.is_imminent || self.pending.is_some() || self.accepting.is_running() || is_filtering
    }

    fn stop_waiting(&mut self) -> Reply {
        (self.pending, self.accepting, self.is_imminent) = Default::default();
        if self.filter.running.is_running() {
            self.filter = Filter::default();
        }
        Reply::Stay
    }
}
