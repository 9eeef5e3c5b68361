//! What `:relative WORD` finds: the tables in which the word is there. The panes preview each.

use anyhow::{Result, ensure};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::save::Save;
use super::{Context, Overlay, Place, Reply};
use crate::encoding::{Encoding, table};
use crate::explain::{Row, Tone};
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, inside, padded};
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::common_keys::Prompt;
use crate::tui::widgets::{LastLine, ListCursor, Progress};
use crate::tui::words::{self, say};
use crate::workbench::relative::{Candidate, search};

/// The bytes of a preview, before the word and from it on.
const PREVIEW: (u64, usize) = (12, 160);

pub const KEYS: Keymap<Prompt> = Keymap {
    title: "title-relative",
    beneath: None,
    bindings: &[bind("take-table", "Enter", Prompt::Done), bind("cancel", "Esc", Prompt::Cancel)],
};

/// The wait for the search.
pub struct Relative {
    word: String,
    task: Task<Vec<Candidate>>,
}

impl Relative {
    pub fn start(word: &str, cx: &Context) -> Self {
        let (source, sought) = (cx.doc.source().clone(), word.to_owned());
        let task =
            cx.shell.workers.start(Tag::LASTING, move |watch| search(&source, &sought, watch));
        Self { word: word.to_owned(), task }
    }
}

impl Overlay for Relative {
    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        let Some(found) = self.task.take(Tag::LASTING)? else { return Ok(Reply::Stay) };
        ensure!(!found.is_empty(), say!("relative-none", word = &self.word));
        let entry = |candidate: Candidate| {
            let encoding = table::intern(&candidate.name, candidate.table.as_bytes())?.0;
            let bytes =
                cx.doc.source().read(candidate.first.saturating_sub(PREVIEW.0), PREVIEW.1)?;
            let preview = encoding.decode(&bytes).replace(char::REPLACEMENT_CHARACTER, ".");
            Ok((candidate, encoding, preview))
        };
        let entries = found.into_iter().map(entry).collect::<Result<_>>()?;
        let earlier = (cx.doc.encoding(), cx.doc.choice, cx.view.cursor);
        let tables = Tables { entries, list: ListCursor::default(), earlier };
        tables.show(cx)?;
        Ok(Reply::switch(tables))
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        LastLine::waiting(
            say!("waiting-search"),
            Progress { done: self.task.done(), total: doc.size() },
        )
    }

    fn is_waiting(&self) -> bool {
        true
    }
}

struct Tables {
    /// Never empty. Each has its table, and the text around its first hit.
    entries: Vec<(Candidate, Encoding, String)>,
    list: ListCursor,
    /// What `Esc` restores, with the cursor.
    earlier: (Encoding, Choice, u64),
}

impl Tables {
    fn show(&self, cx: &mut Context) -> Result<Reply> {
        let (candidate, encoding, _) = &self.entries[self.list.selected];
        cx.doc.read_as(*encoding, Choice::Chosen)?;
        cx.view.cursor = candidate.first;
        Ok(Reply::Stay)
    }
}

impl Overlay for Tables {
    fn place(&self) -> Place {
        Place::Lower
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        let (candidate, encoding, _) = &self.entries[self.list.selected];
        match KEYS.action(key) {
            Some(Prompt::Done) => {
                cx.shell.keep_table(*encoding);
                cx.view.cursor = self.earlier.2;
                cx.view.jump(candidate.first);
                Ok(Reply::switch(Save::table(candidate.table.clone(), cx)))
            }
            Some(Prompt::Cancel) => {
                cx.doc.read_as(self.earlier.0, self.earlier.1)?;
                cx.view.cursor = self.earlier.2;
                Ok(Reply::Close)
            }
            None => {
                self.list.press(key);
                self.show(cx)
            }
        }
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        self.list.mouse(event);
        self.show(cx)
    }

    fn prepare(&mut self, frame: Rect, _: &mut Context) -> Result<Reply> {
        self.list.arrange(self.entries.len(), inside(frame), 1);
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, _: &Document) {
        let rank = words::rank(self.list.selected + 1, self.entries.len());
        canvas.pane(frame, &format!("{} · {rank}", words::text(KEYS.title)), Tone::Strong);
        for (index, place) in self.list.places() {
            let (Candidate { name, count, first, .. }, _, preview) = &self.entries[index];
            let x = self.list.draw_name(canvas, index, place, &padded(name, 7));
            let facts = format!("{:>6}  {first:08X}  ", format!("×{count}"));
            canvas.line(
                x,
                place.y,
                place.right(),
                &Row::default().with(facts, Tone::Dim).plain(preview),
            );
        }
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::hints(KEYS.hints())
    }
}
