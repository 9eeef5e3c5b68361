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
use crate::explain::properties::code_points;
use crate::explain::{Row, Tone, hex, printable};
use crate::scan::Passage;
use crate::tui::document::Document;
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, cut_end, inside, padded};
use crate::tui::widgets::{LastLine, ListCursor};
use crate::tui::words::{self, say};

/// Terminals commonly refuse less than this; larger stretches can be saved to a file.
const LARGEST_COPY: u64 = 256 << 10;
const PREVIEW_BYTES: u64 = 192;

#[derive(Clone, Copy)]
pub enum Action {
    Copy,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-copy",
    beneath: None,
    bindings: &[bind("copy-this", "Enter y", Action::Copy), bind("close", "Esc q", Action::Close)],
};

#[derive(Clone, Copy)]
enum Format {
    Text,
    Hex,
    CodePoints,
    Array(&'static Array),
    Style(Style),
    Dialect(&'static Dialect),
}

/// How a programming language writes an array of bytes. `#` stands for their count.
struct Array {
    language: &'static str,
    open: &'static str,
    close: &'static str,
}

const ARRAYS: [Array; 3] = [
    Array { language: "C", open: "unsigned char data[#] = {", close: "};" },
    Array { language: "Rust", open: "const DATA: [u8; #] = [", close: "];" },
    Array { language: "Python", open: "data = bytes([", close: "])" },
];
const BYTES_IN_A_LINE: usize = 12;

impl Array {
    /// `count` is that of all the bytes, of which `bytes` may be only the first.
    fn written(&self, bytes: &[u8], count: u64) -> String {
        let line = |bytes: &[u8]| {
            bytes.iter().map(|it| format!("0x{it:02X}")).collect::<Vec<_>>().join(", ")
        };
        let items = match bytes.len() {
            ..=BYTES_IN_A_LINE => line(bytes),
            _ => bytes
                .chunks(BYTES_IN_A_LINE)
                .fold("\n".to_owned(), |all, it| all + "    " + &line(it) + ",\n"),
        };
        self.open.replace('#', &count.to_string()) + &items + self.close
    }
}

impl Format {
    fn name(self) -> String {
        match self {
            Self::Text => say!("syntax-text"),
            Self::Hex => say!("syntax-hex"),
            Self::CodePoints => say!("copy-code-points"),
            Self::Array(array) => say!("copy-array", language = array.language),
            Self::Style(style) => style.name().to_owned(),
            Self::Dialect(dialect) => dialect.name.to_owned(),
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

    /// `length` is that of the whole stretch, of which this may be the start.
    fn written(&self, format: Format, length: u64) -> Result<String> {
        let Self { bytes, text, has_invalid, charset } = self;
        if let Format::Style(style) = format
            && let Some(escaped) = style.escape_bytes(bytes)
        {
            return Ok(escaped);
        }
        match format {
            Format::Text => Ok(text.clone()),
            Format::Hex => Ok(hex(bytes)),
            Format::Array(array) => Ok(array.written(bytes, length)),
            Format::Dialect(dialect) if *has_invalid => Ok(dialect.encode_bytes(bytes)),
            Format::Dialect(dialect) => Ok(dialect.encode(text, *charset)),
            _ if *has_invalid => Err(anyhow!(say!("copy-no-invalid"))),
            Format::CodePoints => Ok(code_points(text)),
            Format::Style(style) => Ok(style.escape(text, *charset)?),
        }
    }
}

struct Item {
    /// `None` saves the bytes.
    format: Option<Format>,
    spelling: String,
    /// The other formats that spell it so.
    alike: Vec<String>,
}

pub struct CopyMenu {
    title: String,
    range: Range<u64>,
    items: Vec<Item>,
    list: ListCursor,
}

impl CopyMenu {
    pub fn new(cx: &Context) -> Result<Self> {
        let range = cx.view.scene.selection.clone();
        let range = range.or(cx.view.scene.token.map(|token| token.offset..token.end()));
        let range = range.ok_or_else(|| anyhow!(say!("copy-nothing")))?;
        let start = Stretch::read(cx.doc, range.start..range.end.min(range.start + PREVIEW_BYTES))?;
        // Formats that agree on the start of a longer stretch may differ after it.
        let is_whole = range.end - range.start <= PREVIEW_BYTES;
        let item = |format: Format| {
            let spelling = start
                .written(format, range.end - range.start)
                .unwrap_or_else(|why| words::of_error(&why));
            let spelling = if matches!(format, Format::Array(_)) {
                spelling.replace("\n    ", " ")
            } else {
                spelling
            };
            Item { format: Some(format), spelling, alike: Vec::new() }
        };
        let mut items = Vec::from([Format::Text, Format::Hex, Format::CodePoints].map(item));
        let spelling = say!("copy-to-file");
        items.push(Item { format: None, spelling, alike: Vec::new() });
        items.extend(ARRAYS.iter().map(Format::Array).map(item));
        // The dialects cover the percent style.
        let styles = Style::ALL.into_iter().filter(|&style| style != Style::Percent);
        for format in styles.map(Format::Style).chain(DIALECTS.iter().map(Format::Dialect)) {
            let new = item(format);
            match items.iter_mut().find(|known| is_whole && known.spelling == new.spelling) {
                Some(same) => same.alike.push(format.name()),
                None => items.push(new),
            }
        }
        let title =
            format!("{} · {}", words::text(KEYS.title), words::bytes(range.end - range.start));
        Ok(Self { title, range, items, list: ListCursor::default() })
    }

    fn take(&self, cx: &mut Context) -> Result<Reply> {
        let Some(format) = self.items[self.list.selected].format else {
            return Ok(Reply::switch(Save::part(self.range.clone(), cx)));
        };
        let length = self.range.end - self.range.start;
        ensure!(length <= LARGEST_COPY, say!("copy-too-much"));
        cx.shell.copy(Stretch::read(cx.doc, self.range.clone())?.written(format, length)?);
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
            let name = padded(&format.map_or_else(|| say!("copy-save"), Format::name), 17);
            let x = self.list.draw_name(canvas, index, place, &name);
            let mut row = Row::default().plain(printable(spelling));
            if !alike.is_empty() {
                let shown = cut_end(&printable(spelling), area.right().saturating_sub(x) * 2 / 3);
                row = Row::default().plain(shown).with(
                    format!("   {}", say!("copy-alike", names = alike.join(", "))),
                    Tone::Dim,
                );
            }
            canvas.line(x, place.y, area.right(), &row);
        }
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::hints(KEYS.hints())
    }
}
