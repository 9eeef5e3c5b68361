//! The list of the text inside binary data. Typing filters it.

use std::sync::Arc;

use anyhow::{Context as _, Result};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply};
use crate::explain::{Row, Tone, printable};
use crate::strings::ASCII;
use crate::tui::document::{Choice, Document, MOST_STRINGS, Site, StringList};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, indented, inside, width};
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::{Editor, LastLine, ListCursor, Progress};
use crate::tui::words::{self, say};

#[derive(Clone, Copy)]
pub enum Action {
    Go,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-strings",
    beneath: None,
    bindings: &[bind("go-to-string", "Enter", Action::Go), bind("cancel", "Esc", Action::Close)],
};

#[derive(Default)]
struct Filter {
    /// The strings that it lets through, of the first `seen`.
    shown: Vec<u32>,
    seen: usize,
    /// With the count that it will have seen.
    running: Task<(Vec<u32>, usize)>,
}

#[derive(Default)]
pub struct Strings {
    /// False in a side panel that only follows the cursor.
    has_keyboard: bool,
    list: Option<Arc<StringList>>,
    cursor: ListCursor,
    /// Until the user moves in the list, its selection looks for the panes' cursor.
    has_moved: bool,
    editor: Editor,
    filter: Filter,
    /// Those in view, with their texts.
    entries: Vec<(Site, String)>,
    /// Whether `Enter` waits for a string to go to.
    is_going: bool,
    is_complete: bool,
}

impl Strings {
    pub fn open() -> Self {
        Self { has_keyboard: true, ..Self::default() }
    }

    fn count(&self) -> usize {
        match &self.list {
            Some(list) if self.editor.text.is_empty() => list.sites().len(),
            _ => self.filter.shown.len(),
        }
    }

    fn site(&self, row: usize) -> Option<Site> {
        let index =
            if self.editor.text.is_empty() { row } else { *self.filter.shown.get(row)? as usize };
        self.list.as_ref()?.sites().get(index).copied()
    }

    fn refilter(&mut self) {
        (self.filter, self.cursor.selected, self.has_moved) = (Filter::default(), 0, true);
    }

    fn run_filter(&mut self, list: &Arc<StringList>, cx: &Context) -> Result<()> {
        let filter = &mut self.filter;
        if let Some((mut more, seen)) = filter.running.take(Tag::LASTING)? {
            filter.shown.append(&mut more);
            filter.seen = seen;
        }
        let unseen = filter.seen..list.sites().len();
        if !self.editor.text.is_empty() && !unseen.is_empty() && !filter.running.is_running() {
            let (list, text, end) = (list.clone(), self.editor.text.clone(), unseen.end);
            let work = move |watch: &_| Ok((list.matching(&text, unseen, watch)?, end));
            filter.running = cx.shell.workers.start(Tag::LASTING, work);
        }
        Ok(())
    }

    fn go(&self, cx: &mut Context) -> Result<Reply> {
        let site = self.site(self.cursor.selected).context(say!("strings-none-selected"))?;
        if cx.doc.skipped > 0 {
            cx.view.cursor += cx.doc.skipped;
            cx.doc.skip(0)?;
        }
        let (current, detected) = (cx.doc.encoding(), cx.doc.detection.encoding_to_read());
        let reads_it = |it: crate::Encoding| {
            site.encoding == it || site.encoding == ASCII && it.codec().is_ascii_compatible()
        };
        let (encoding, choice) = match [current, detected].map(reads_it) {
            [true, _] => (current, cx.doc.choice),
            [_, true] => (detected, Choice::Detected),
            _ => (site.encoding, Choice::Chosen),
        };
        cx.view.jump(cx.doc.read_at_as(site.offset, encoding, choice)?);
        Ok(Reply::Close)
    }
}

impl Overlay for Strings {
    fn place(&self) -> Place {
        Place::Panel
    }

    fn key(&mut self, key: KeyEvent, _: &mut Context) -> Result<Reply> {
        match KEYS.action(key) {
            Some(Action::Go) => self.is_going = true,
            Some(Action::Close) => return Ok(Reply::Close),
            None if self.cursor.press_unless_typed(key) => self.has_moved = true,
            None if self.editor.press(key) => self.refilter(),
            None => {}
        }
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        self.editor.insert(text.trim())?;
        self.refilter();
        Ok(Reply::Stay)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        self.has_moved = self.has_keyboard;
        if self.cursor.mouse(event) { self.go(cx) } else { Ok(Reply::Stay) }
    }

    fn prepare(&mut self, frame: Rect, cx: &mut Context) -> Result<Reply> {
        let list = cx.doc.find_strings(&cx.shell.workers)?;
        if self.list.replace(list.clone()).is_some_and(|earlier| !Arc::ptr_eq(&earlier, &list)) {
            self.filter = Filter::default();
        }
        self.run_filter(&list, cx)?;
        self.is_complete =
            !cx.doc.strings.filling.is_running() && !self.filter.running.is_running();
        if !self.has_moved {
            let place = cx.view.cursor + cx.doc.skipped;
            self.cursor.selected =
                list.sites().partition_point(|it| it.offset + u64::from(it.length) <= place);
        }
        self.cursor.arrange(self.count(), inside(frame), 1);
        let sites = self.cursor.visible().filter_map(|row| self.site(row));
        self.entries = sites.map(|site| Ok((site, list.text(site)?))).collect::<Result<_>>()?;
        if self.is_going && (self.is_complete || self.count() > 0) {
            self.is_going = false;
            return self.go(cx);
        }
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        let (mut title, filling) = (words::text(KEYS.title), &doc.strings.filling);
        if let count @ 1.. = self.count() {
            title += &format!(" · {}", words::rank(self.cursor.selected + 1, count));
        }
        if filling.is_running() {
            title += &format!(
                " · {} {}%",
                say!("looking"),
                words::percent_done(filling.done(), doc.size())
            );
        } else if self.count() == MOST_STRINGS {
            title += &format!(" · {}", say!("strings-more"));
        }
        let area =
            canvas.pane(frame, &title, if self.has_keyboard { Tone::Strong } else { Tone::Plain });
        if self.entries.is_empty() {
            let text = match (self.is_complete, self.editor.text.is_empty()) {
                (false, _) => say!("looking"),
                (true, true) => say!("strings-none", key "encoding"),
                (true, false) => say!("strings-none-match"),
            };
            canvas.paragraphs(indented(area), &[Row::default().with(text, Tone::Dim)]);
        }
        let widest = self.entries.iter().map(|it| width(it.0.encoding.name())).max().unwrap_or(0);
        for ((row, place), (site, text)) in self.cursor.places().zip(&self.entries) {
            let name = format!("{:08X}  {:2$}", site.offset, site.encoding, widest.into());
            let x = match self.has_keyboard {
                true => self.cursor.draw_name(canvas, row, place, &name),
                false => {
                    let mark = if row == self.cursor.selected { '▸' } else { ' ' };
                    let dim = canvas.theme.tone(Tone::Dim);
                    canvas.fit(place.x, place.y, place.right(), &format!("{mark}{name} "), dim) + 1
                }
            };
            canvas.line(x, place.y, place.right(), &Row::default().plain(printable(text)));
        }
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        if self.is_going {
            let progress = Progress { done: doc.strings.filling.done(), total: doc.size() };
            return LastLine::waiting(say!("waiting-strings"), progress);
        }
        LastLine::prompt(say!("prompt-filter"), &self.editor, KEYS.hints())
    }

    fn is_waiting(&self) -> bool {
        self.is_going
    }

    fn stop_waiting(&mut self) -> Reply {
        self.is_going = false;
        Reply::Stay
    }
}
