//! The outline of the problems on the screen, which keeps up with the list as that is filled.

use std::collections::{HashMap, hash_map};
use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use ratatui::layout::Rect;

use super::entry::{Entry, Sources};
use super::keys::KEYS;
use crate::explain::{Row, Tone};
use crate::tui::document::Document;
use crate::tui::overlays::Context;
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::{Editor, ListCursor};
use crate::tui::words::{self, say};
use crate::workbench::list::{Line, MOST_PROBLEMS, Outline, ProblemList};

/// Entries that have been read are kept up to this many.
const MOST_KEPT: usize = 512;
/// While the list is filled, lines change places no more often than this.
const BETWEEN_SORTS: Duration = Duration::from_millis(200);

#[derive(Default)]
pub struct View {
    pub list: Option<Arc<ProblemList>>,
    pub outline: Arc<Outline>,
    pub cursor: ListCursor,
    /// Until the user moves, the selection is not kept on its line when the order changes.
    pub has_moved: bool,
    pub filter: Editor,
    unfolded: Vec<u32>,
    sorting: Task<Outline>,
    /// When the last outline was begun, and of how many places. `None` if one is due at once.
    sorted: Option<(Instant, usize)>,
    /// Whether the outline is of another filter, or of other folds.
    is_outdated: bool,
    entries: HashMap<Line, Entry>,
    /// The revision that the entries are of.
    tag: Tag,
}

impl View {
    pub fn selected(&self) -> Option<Line> {
        self.outline.lines.get(self.cursor.selected).copied()
    }

    pub fn entry(&self) -> Option<&Entry> {
        self.entries.get(&self.selected()?)
    }

    /// Whether the lines are about to change, other than by the list's growing.
    pub fn is_stale(&self, doc: &Document) -> bool {
        let is_behind =
            self.sorting.is_running() || self.sorted.is_none_or(|it| it.1 != doc.listing.count());
        self.list.is_some() && (self.is_outdated || doc.listing.is_finished() && is_behind)
    }

    pub fn refilter(&mut self) {
        (self.sorted, self.sorting, self.is_outdated) = (None, Task::default(), true);
        (self.cursor.selected, self.has_moved) = (0, false);
    }

    pub fn unfold(&mut self, cause: u32) {
        self.unfolded.push(cause);
        (self.sorted, self.sorting, self.is_outdated) = (None, Task::default(), true);
    }

    /// Selects a row, if it has a line.
    pub fn select_row(&mut self, row: usize) {
        if self.selected() != Some(Line::Row(row as u32)) {
            let found = self.outline.lines.iter().position(|line| *line == Line::Row(row as u32));
            self.cursor.selected = found.unwrap_or(self.cursor.selected);
        }
    }

    fn start_sorting(&mut self, list: &Arc<ProblemList>, cx: &Context) {
        let (list, unfolded, wanted) =
            (list.clone(), self.unfolded.clone(), self.filter.text.to_lowercase());
        let (draft, decisions) = (cx.doc.draft().clone(), cx.doc.decisions().clone());
        self.sorted = Some((Instant::now(), list.count()));
        self.sorting = cx.shell.workers.start(Tag::LASTING, move |watch| {
            let sources = Sources { list: &list, draft: &draft, decisions: &decisions };
            let has_it = |line| {
                io::Result::Ok(Entry::read(line, sources)?.text().to_lowercase().contains(&wanted))
            };
            let mut headings = HashMap::new();
            let is_shown = |row: usize| {
                let cause = list.cause_of(row);
                if let hash_map::Entry::Vacant(unknown) = headings.entry(cause) {
                    let places = list.tally(cause).count as u32;
                    unknown.insert(
                        wanted.is_empty() || has_it(Line::Cause { index: cause as u32, places })?,
                    );
                }
                Ok(headings[&cause] || has_it(Line::Row(row as u32))?)
            };
            list.outline(is_shown, &unfolded, watch)
        });
    }

    /// Takes a finished outline, and starts the next if the list has grown.
    pub fn sort(&mut self, cx: &Context) -> Result<()> {
        let current = cx.doc.listing.shown().cloned();
        if current.as_ref().map(Arc::as_ptr) != self.list.as_ref().map(Arc::as_ptr) {
            *self = Self {
                list: current,
                filter: std::mem::take(&mut self.filter),
                is_outdated: true,
                ..Self::default()
            };
        }
        if let Some(outline) = self.sorting.take(Tag::LASTING)? {
            let kept = self.selected().filter(|_| self.has_moved);
            let found =
                kept.and_then(|kept| outline.lines.iter().position(|line| line.is_same(kept)));
            self.cursor.selected = found.unwrap_or(self.cursor.selected);
            (self.outline, self.is_outdated) = (Arc::new(outline), false);
            self.entries.clear();
        }
        let is_due = |(time, count): (Instant, usize)| {
            Some(count) != self.list.as_ref().map(|list| list.count())
                && (count == 0 || cx.doc.listing.is_finished() || time.elapsed() > BETWEEN_SORTS)
        };
        if let Some(list) = self
            .list
            .clone()
            .filter(|_| !self.sorting.is_running() && self.sorted.is_none_or(is_due))
        {
            self.start_sorting(&list, cx);
        }
        Ok(())
    }

    fn count_width(&self) -> u16 {
        2 + self.outline.most_in_a_row.checked_ilog10().unwrap_or(0) as u16
    }

    /// Reads the entries in view.
    pub fn arrange(&mut self, frame: Rect, doc: &Document) -> Result<()> {
        if std::mem::replace(&mut self.tag, doc.tag()) != doc.tag()
            || self.entries.len() > MOST_KEPT
        {
            self.entries.clear();
        }
        let (area, count_width, mut failure) = (inside(frame), self.count_width(), None);
        self.cursor.arrange_by(self.outline.lines.len(), area, |index| {
            let (Some(list), line) = (&self.list, self.outline.lines[index]) else { return 1 };
            let sources = Sources { list, draft: doc.draft(), decisions: doc.decisions() };
            let read = || {
                Entry::read(line, sources)
                    .map_err(|error| failure = Some(error))
                    .unwrap_or_default()
            };
            self.entries.entry(line).or_insert_with(read).height(area.width, count_width)
        });
        failure.map_or(Ok(()), |error| Err(error.into()))
    }

    fn title(&self, doc: &Document) -> String {
        let filtered = (!self.filter.text.is_empty()).then(|| {
            say!(
                "list-filtered",
                shown = words::rank(self.outline.places, doc.listing.count()),
                text = &self.filter.text
            )
        });
        let progress = match &doc.listing.list {
            Some(list) if doc.listing.is_running() => Some(format!(
                "{} {}%",
                say!("looking"),
                words::percent_done(list.reached(), doc.size())
            )),
            _ => (doc.listing.count() == MOST_PROBLEMS).then(|| say!("list-capped")),
        };
        let parts = [Some(words::text(KEYS.title)), filtered, progress];
        parts.into_iter().flatten().collect::<Vec<_>>().join(" · ")
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document, has_keyboard: bool) {
        let area = canvas.pane(
            frame,
            &self.title(doc),
            if has_keyboard { Tone::Strong } else { Tone::Plain },
        );
        if self.outline.lines.is_empty() {
            let text = match doc.listing.is_finished() && !self.is_stale(doc) {
                true if doc.listing.count() > 0 => say!("list-none-match"),
                true => say!("list-none"),
                false => say!("looking"),
            };
            canvas.paragraphs(indented(area), &[Row::default().with(text, Tone::Dim)]);
        }
        for (index, place) in self.cursor.places() {
            if let Some(entry) =
                self.outline.lines.get(index).and_then(|line| self.entries.get(line))
            {
                entry.draw(
                    canvas,
                    place,
                    self.count_width(),
                    (index == self.cursor.selected).then_some(has_keyboard),
                );
            }
        }
        if self.cursor.visible().end < self.outline.lines.len() && frame.height >= 2 {
            let x = frame.right().saturating_sub(5);
            canvas.title(x, frame.bottom() - 1, frame.right().saturating_sub(1), "↓", Tone::Dim);
        }
    }
}
