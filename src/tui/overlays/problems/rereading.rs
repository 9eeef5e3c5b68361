//! A row's bytes under every encoding, best first.

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use crate::encoding::Encoding;
use crate::explain::{Row, Tone, hex};
use crate::tui::overlays::{Context, encoding_list};
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::{Editor, ListCursor};
use crate::tui::words::say;
use crate::workbench::readings::{self, Reading};

/// Of a longer row, the start tells the encoding.
const MOST_BYTES: usize = 256;

pub struct Rereading {
    pub filter: Editor,
    bytes: String,
    task: Task<Vec<Reading>>,
    all: Vec<Reading>,
    /// Those that pass the filter. Of encodings that read alike, only the first.
    shown: Vec<Reading>,
    cursor: ListCursor,
}

impl Rereading {
    pub fn start(mut bytes: Vec<u8>, cx: &Context) -> Self {
        bytes.truncate(MOST_BYTES);
        let (digits, tables) = (hex(&bytes), cx.shell.tables.clone());
        let task = cx.shell.workers.start(Tag::LASTING, move |_| readings::all(&bytes, &tables));
        let (filter, all, shown, cursor) = Default::default();
        Self { filter, bytes: digits, task, all, shown, cursor }
    }

    pub fn is_waiting(&self) -> bool {
        self.task.is_running()
    }

    pub fn selected(&self) -> Option<Encoding> {
        self.shown.get(self.cursor.selected).map(|reading| reading.encoding)
    }

    pub fn refilter(&mut self) {
        (self.cursor.selected, self.shown) = (0, Vec::new());
        for encoding in
            encoding_list::filtered(self.all.iter().map(|it| it.encoding), &self.filter.text)
        {
            let own = self.all.iter().find(|it| it.encoding == encoding);
            self.shown
                .extend(own.filter(|own| self.shown.iter().all(|it| it.text != own.text)).cloned());
        }
    }

    pub fn press(&mut self, key: KeyEvent) {
        if !self.cursor.press_unless_typed(key) && self.filter.press(key) {
            self.refilter();
        }
    }

    /// True for a click on an entry.
    pub fn mouse(&mut self, event: MouseEvent) -> bool {
        self.cursor.mouse(event)
    }

    pub fn prepare(&mut self, frame: Rect) -> Result<()> {
        if let Some(all) = self.task.take(Tag::LASTING)? {
            self.all = all;
            self.refilter();
        }
        self.cursor.arrange(self.shown.len(), inside(frame), 1);
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Rect) {
        let title = say!("list-reread-title", bytes = &self.bytes);
        let area = canvas.pane(frame, &title, Tone::Strong);
        if self.shown.is_empty() && !self.is_waiting() {
            canvas.paragraphs(
                indented(area),
                &[Row::default().with(say!("list-no-encoding"), Tone::Dim)],
            );
        }
        for (index, place) in self.cursor.places() {
            encoding_list::draw_entry(
                canvas,
                &self.cursor,
                (index, place),
                &self.shown[index],
                None,
            );
        }
    }
}
