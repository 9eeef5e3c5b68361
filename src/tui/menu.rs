//! The ways to copy a stretch of the input.

use std::io;
use std::ops::Range;

use super::document::Document;
use super::passage::Passage;
use crate::encoding::{Encoding, Group};
use crate::escape::spellings;
use crate::explain::properties::{code_point, describe};
use crate::explain::{hex, printable};

/// Terminals refuse far less than this; larger stretches can be saved to a file.
pub const LARGEST_COPY: u64 = 1 << 20;
const PREVIEW_BYTES: u64 = 192;
const PLAIN_FORMATS: usize = 3;

pub struct Item {
    pub label: &'static str,
    /// Safe to print.
    pub preview: String,
    /// An index into [`formats`]; `None` saves the bytes.
    pub format: Option<usize>,
}

pub struct Menu {
    pub title: &'static str,
    pub range: Range<u64>,
    pub items: Vec<Item>,
    pub selected: usize,
}

/// The stretch in every format: its name, and the result or why there is none.
pub fn formats(
    doc: &Document,
    range: Range<u64>,
) -> io::Result<Vec<(&'static str, Result<String, String>)>> {
    let bytes = doc.source.read(range.start, (range.end - range.start) as usize)?;
    let text = Passage::read(&doc.view.atlas, range)?.text;
    let code_points = text.chars().map(code_point).collect::<Vec<_>>().join(" ");
    // No URL or mail header is written in UTF-16.
    let is_charset =
        !matches!(doc.encoding().group(), Group::Unicode | Group::Custom | Group::Ebcdic);
    let charset = if is_charset { doc.encoding() } else { Encoding::UTF_8 };
    let escaped = spellings(&text, charset).into_iter().map(|spelling| {
        (
            spelling.name,
            spelling.text.map_err(|lack| format!("{charset} has no {}", describe(lack.character))),
        )
    });
    let plain: [_; PLAIN_FORMATS] =
        [("text", Ok(text.clone())), ("hex", Ok(hex(&bytes))), ("code points", Ok(code_points))];
    Ok(plain.into_iter().chain(escaped).collect())
}

impl Menu {
    pub fn new(doc: &Document, range: Range<u64>, escapes_only: bool) -> io::Result<Self> {
        let previews = formats(doc, range.start..range.end.min(range.start + PREVIEW_BYTES))?;
        let items = previews.into_iter().enumerate().map(|(index, (label, text))| {
            let preview = printable(&text.unwrap_or_else(|why| why)).into_owned();
            Item { label, preview, format: Some(index) }
        });
        let mut items: Vec<Item> =
            items.skip(if escapes_only { PLAIN_FORMATS } else { 0 }).collect();
        if !escapes_only {
            let preview = "write the bytes to a new file".to_owned();
            items.insert(PLAIN_FORMATS, Item { label: "save", preview, format: None });
        }
        Ok(Self {
            title: if escapes_only { "Escapes" } else { "Copy as" },
            range,
            items,
            selected: 0,
        })
    }
}

/// The entries of a list to show in `room` lines, with the selected one among them.
pub fn visible(selected: usize, count: usize, room: u16) -> Range<usize> {
    let room = usize::from(room.max(1));
    let first = selected.saturating_sub(room / 2).min(count.saturating_sub(room));
    first..count.min(first + room)
}
