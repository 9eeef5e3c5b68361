//! The ways to copy a stretch of the input.

use std::io;
use std::ops::Range;

use anyhow::{Result, anyhow, ensure};
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::save::Save;
use super::{Context, Overlay, Place, Reply};
use crate::encoding::{Encoding, Group};
use crate::escape::{DIALECTS, Dialect, Style};
use crate::explain::properties::{code_points, describe};
use crate::explain::{Row, Tone, hex, printable};
use crate::scan::Passage;
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, cut_end, inside};
use crate::tui::widgets::words::counted;
use crate::tui::widgets::{LastLine, ListCursor};

/// Terminals commonly refuse less than this; larger stretches can be saved to a file.
const LARGEST_COPY: u64 = 256 << 10;
const PREVIEW_BYTES: u64 = 192;

#[derive(Clone, Copy)]
pub enum Action {
    Copy,
    Close,
}

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap {
    title: "Copy as",
    bindings: &[
        bind("copy", "Copy in that spelling", &[("Enter", Action::Copy), ("y", Action::Copy)]),
        bind("close", "Close", &[("Esc", Action::Close), ("q", Action::Close), ("u", Action::Close)]),
    ],
};

#[derive(Clone, Copy)]
enum Format {
    Text,
    Hex,
    CodePoints,
    Style(Style),
    Dialect(&'static Dialect),
}

impl Format {
    fn name(self) -> &'static str {
        match self {
            Self::Text => "text",
            Self::Hex => "hex",
            Self::CodePoints => "code points",
            Self::Style(style) => style.name(),
            Self::Dialect(dialect) => dialect.name,
        }
    }
}

/// A stretch of the input, ready to be written in any format.
struct Stretch {
    bytes: Vec<u8>,
    text: String,
    /// Whether `text` has U+FFFD for bytes that are no characters.
    has_invalid: bool,
    charset: Encoding,
}

impl Stretch {
    fn read(doc: &Document, range: Range<u64>) -> io::Result<Self> {
        // No URL or mail header is written in UTF-16.
        let is_charset =
            !matches!(doc.encoding().group(), Group::Unicode | Group::Custom | Group::Ebcdic);
        let passage = Passage::read(doc.atlas(), range.clone())?;
        Ok(Self {
            bytes: doc.source().read(range.start, (range.end - range.start) as usize)?,
            has_invalid: !passage.invalid_within(&(0..passage.text.len())).is_empty(),
            text: passage.text,
            charset: if is_charset { doc.encoding() } else { Encoding::UTF_8 },
        })
    }

    fn written(&self, format: Format) -> Result<String> {
        let Self { bytes, text, has_invalid, charset } = self;
        if let Format::Style(style) = format
            && let Some(escaped) = style.escape_bytes(bytes)
        {
            return Ok(escaped);
        }
        match format {
            Format::Text => Ok(text.clone()),
            Format::Hex => Ok(hex(bytes)),
            Format::Dialect(dialect) if *has_invalid => Ok(dialect.encode_bytes(bytes)),
            Format::Dialect(dialect) => Ok(dialect.encode(text, *charset)),
            _ if *has_invalid => Err(anyhow!("this form cannot hold invalid bytes")),
            Format::CodePoints => Ok(code_points(text)),
            Format::Style(style) => style
                .escape(text, *charset)
                .map_err(|lack| anyhow!("{charset} has no {}", describe(lack.character))),
        }
    }
}

struct Item {
    /// `None` saves the bytes.
    format: Option<Format>,
    spelling: String,
    /// The other formats that spell it so.
    alike: Vec<&'static str>,
}

pub struct CopyMenu {
    title: String,
    range: Range<u64>,
    items: Vec<Item>,
    list: ListCursor,
}

impl CopyMenu {
    pub fn new(escapes_only: bool, cx: &Context) -> Result<Self> {
        let range = cx.view.scene.selection.clone();
        let range = range.or(cx.view.scene.token.map(|token| token.offset..token.end()));
        let range = range.ok_or_else(|| anyhow!("there is nothing to copy"))?;
        let start = Stretch::read(cx.doc, range.start..range.end.min(range.start + PREVIEW_BYTES))?;
        // Formats that agree on the start of a longer stretch may differ after it.
        let is_whole = range.end - range.start <= PREVIEW_BYTES;
        let item = |format: Format| {
            let spelling = start.written(format).unwrap_or_else(|why| why.to_string());
            Item { format: Some(format), spelling, alike: Vec::new() }
        };
        let mut items = Vec::new();
        if !escapes_only {
            items.extend([Format::Text, Format::Hex, Format::CodePoints].map(item));
            let spelling = "write the bytes to a file".to_owned();
            items.push(Item { format: None, spelling, alike: Vec::new() });
        }
        // The dialects cover the percent style.
        let styles = Style::ALL.into_iter().filter(|&style| style != Style::Percent);
        for format in styles.map(Format::Style).chain(DIALECTS.iter().map(Format::Dialect)) {
            let new = item(format);
            match items.iter_mut().find(|known| is_whole && known.spelling == new.spelling) {
                Some(same) => same.alike.push(format.name()),
                None => items.push(new),
            }
        }
        let title = if escapes_only { "Escapes" } else { KEYS.title };
        let title = format!("{title} · {}", counted(range.end - range.start, "byte"));
        Ok(Self { title, range, items, list: ListCursor::default() })
    }

    fn take(&self, cx: &mut Context) -> Result<Reply> {
        let Some(format) = self.items[self.list.selected].format else {
            return Ok(Reply::switch(Save::part(self.range.clone(), cx)));
        };
        let fits = self.range.end - self.range.start <= LARGEST_COPY;
        ensure!(fits, "over 256 KiB is too much to copy; y, then save, writes it to a file");
        cx.shell.copy(Stretch::read(cx.doc, self.range.clone())?.written(format)?, format.name());
        cx.view.anchor = None;
        Ok(Reply::Close)
    }
}

impl Overlay for CopyMenu {
    fn place(&self) -> Place {
        Place::Body
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        match KEYS.action(key) {
            Some(Action::Copy) => return self.take(cx),
            Some(Action::Close) => return Ok(Reply::Close),
            None => self.list.press(key),
        };
        Ok(Reply::Stay)
    }

    fn mouse(&mut self, event: MouseEvent, cx: &mut Context) -> Result<Reply> {
        if self.list.mouse(event) { self.take(cx) } else { Ok(Reply::Stay) }
    }

    fn prepare(&mut self, frame: Rect, _: &mut Context) -> Result<Reply> {
        self.list.arrange(self.items.len(), inside(frame), 1);
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, _: &Document) {
        let area = canvas.pane(frame, &self.title, Tone::Strong);
        for (index, place) in self.list.places() {
            let Item { format, spelling, alike } = &self.items[index];
            let name = format!("{:17}", format.map_or("save", Format::name));
            let x = self.list.draw_name(canvas, index, place, &name);
            let mut row = Row::default().plain(printable(spelling));
            if !alike.is_empty() {
                let shown = cut_end(&printable(spelling), area.right().saturating_sub(x) * 2 / 3);
                row = Row::default()
                    .plain(shown)
                    .with(format!("   also {}", alike.join(", ")), Tone::Dim);
            }
            canvas.line(x, place.y, area.right(), &row);
        }
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::hints(KEYS.hints())
    }
}
