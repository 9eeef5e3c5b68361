//! The picker: every encoding, tried on the bytes at the cursor. The panes follow its selection.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Context as _, Result};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply, encoding_list};
use crate::encoding::{Encoding, table};
use crate::explain::{Row, Tone, printable_name};
use crate::messages::Phrase;
use crate::scan::Atlas;
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::typed;
use crate::tui::widgets::common_keys::Prompt;
use crate::tui::widgets::{Editor, LastLine, ListCursor};
use crate::tui::words::{self, say};
use crate::workbench::guesses::Guesses;
use crate::workbench::readings::Reading;

/// The bytes on which errors are counted.
const SAMPLE: u64 = 1024;
/// A preview starts this many bytes before the cursor at most, so that the cursor's are in view.
const LEAD: u64 = 16;

pub const KEYS: Keymap<Prompt> = Keymap {
    title: "title-encodings",
    beneath: None,
    bindings: &[
        bind("take-encoding", "Enter", Prompt::Done),
        bind("cancel", "Esc", Prompt::Cancel),
    ],
};

pub struct Chooser {
    filter: Editor,
    guesses: Guesses,
    ranked: Vec<Encoding>,
    shown: Vec<Encoding>,
    list: ListCursor,
    previews: HashMap<Encoding, Reading>,
    /// What `Esc` restores.
    earlier: (Encoding, Choice),
    start: u64,
}

/// The encodings to try at the cursor, best first. Loaded tables follow the best.
pub fn guesses(cx: &Context) -> Result<Guesses> {
    let mut guesses = Guesses::at(cx.doc.atlas(), cx.view.cursor, &cx.doc.detection)?;
    guesses.ranked.splice(1..1, cx.shell.tables.iter().copied());
    Ok(guesses)
}

/// Reads a `.tbl` file, and tells of its first faulty line.
pub fn load_table(path: &Path, name: &str, cx: &mut Context) -> Result<Encoding> {
    let (encoding, warnings) = table::load(path, name).context(name.to_owned())?;
    if let Some(first) = warnings.first() {
        let (problem, rank) =
            (words::word(&Phrase::term(first.problem)), words::rank(1, warnings.len()));
        cx.shell.complain(format_args!("{name}:{}: {problem} ({rank})", first.line));
    }
    cx.shell.keep_table(encoding);
    Ok(encoding)
}

impl Chooser {
    pub fn new(cx: &Context) -> Result<Self> {
        let (current, guesses) = (cx.doc.encoding(), guesses(cx)?);
        let mut ranked = guesses.ranked.clone();
        for other in [current].into_iter().chain(Encoding::all()) {
            if !ranked.contains(&other) {
                ranked.push(other);
            }
        }
        let mut list = ListCursor::default();
        list.selected = ranked.iter().position(|&encoding| encoding == current).unwrap_or(0);
        let start = guesses.weighed.as_ref().map_or(cx.view.row_start(), |range| range.start);
        Ok(Self {
            filter: Editor::default(),
            start: start.max(cx.view.cursor.saturating_sub(LEAD)),
            guesses,
            shown: ranked.clone(),
            ranked,
            list,
            previews: HashMap::new(),
            earlier: (current, cx.doc.choice),
        })
    }

    fn current(&self) -> Option<Encoding> {
        self.shown.get(self.list.selected).copied()
    }

    fn refilter(&mut self) {
        self.shown = encoding_list::filtered(self.ranked.iter().copied(), &self.filter.text);
        self.list.selected = 0;
    }

    fn show(&self, cx: &mut Context) -> Result<Reply> {
        let (earlier, choice) = self.earlier;
        let shown = self.current().unwrap_or(earlier);
        cx.doc.read_as(shown, if shown == earlier { choice } else { Choice::Chosen })?;
        Ok(Reply::Stay)
    }

    fn take(&self, cx: &mut Context) -> Result<Reply> {
        let (text, path) = (self.filter.text.trim(), typed::path(&self.filter.text));
        let encoding =
            match table::is_table_path(&path) && (path.exists() || self.current().is_none()) {
                true => load_table(&path, &printable_name(text), cx)?,
                false => self.current().map_or_else(|| text.parse(), Ok)?,
            };
        cx.doc.read_as(encoding, Choice::Chosen)?;
        Ok(Reply::Close)
    }
}

impl Overlay for Chooser {
    fn place(&self) -> Place {
        Place::Wide
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        match KEYS.action(key) {
            Some(Prompt::Done) => return self.take(cx),
            Some(Prompt::Cancel) => {
                cx.doc.read_as(self.earlier.0, self.earlier.1)?;
                return Ok(Reply::Close);
            }
            None if self.list.press_unless_typed(key) => {}
            None if self.filter.press(key) => self.refilter(),
            None => {}
        }
        self.show(cx)
    }

    fn paste(&mut self, text: &str, cx: &mut Context) -> Result<Reply> {
        self.filter.insert(text.trim())?;
        self.refilter();
        self.show(cx)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        if self.list.mouse(event) { self.take(cx) } else { self.show(cx) }
    }

    fn prepare(&mut self, frame: Rect, cx: &mut Context) -> Result<Reply> {
        self.list.arrange(self.shown.len(), inside(frame), 1);
        let end = self
            .guesses
            .weighed
            .as_ref()
            .map_or(self.start + SAMPLE, |range| range.end.max(self.start));
        for &encoding in &self.shown[self.list.visible()] {
            if !self.previews.contains_key(&encoding) {
                let window =
                    Atlas::new(cx.doc.source().clone(), encoding)?.window(self.start..end)?;
                let (mut text, errors) = (String::new(), window.chunk().errors().count());
                window.chunk().tokens().for_each(|token| token.push_lossy(&mut text));
                self.previews.insert(encoding, Reading { encoding, text, errors });
            }
        }
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, _: &Document) {
        let title = say!("picker-title");
        let area = canvas.pane(frame, &title, Tone::Strong);
        if self.shown.is_empty() {
            let advice = say!("picker-none");
            canvas.paragraphs(indented(area), &[Row::default().with(advice, Tone::Dim)]);
        }
        for (index, place) in self.list.places() {
            if let Some(reading) = self.shown.get(index).and_then(|it| self.previews.get(it)) {
                let confidence = self.guesses.confidence_in(reading.encoding);
                encoding_list::draw_entry(canvas, &self.list, (index, place), reading, confidence);
            }
        }
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::prompt(say!("prompt-filter"), &self.filter, KEYS.hints())
    }
}
