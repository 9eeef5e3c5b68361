//! The bits of both sides: of the current difference, else of what is under the cursors.

use std::io;
use std::ops::Range;

use crate::encoding::TokenKind;
use crate::explain::glyph::{INVALID, glyph};
use crate::explain::{Row, Tone, binary, hex, properties};
use crate::messages::Phrase;
use crate::tui::document::Document;
use crate::tui::paint::padded;
use crate::tui::words::{self, say};

/// Bytes on one row, where the inputs are compared by byte.
const BYTES_IN_A_ROW: usize = 4;

/// At most `room` rows, and at least one. The first has `label`.
pub fn rows(
    label: &str,
    doc: &Document,
    range: &Range<u64>,
    is_text: bool,
    room: usize,
) -> io::Result<Vec<Row>> {
    let (room, mut rows, mut reached) = (room.max(1), Vec::new(), range.start);
    let window = doc.atlas().window(range.start..range.end.min(range.start + 16 * room as u64))?;
    let bits = |bytes: &[u8]| {
        Row::default()
            .with(format!("{:12}", hex(bytes)), Tone::Field(0))
            .plain(format!("{:27} ", binary(bytes)))
    };
    if is_text && !range.is_empty() {
        for token in window.chunk().tokens().take(room) {
            let text: String = token.chars().collect();
            let (shown, name) = match (token.kind, text.parse::<char>()) {
                (TokenKind::Invalid(reason), _) => (
                    INVALID.to_string(),
                    words::word(&Phrase::term(reason.name().replace('-', " "))),
                ),
                (TokenKind::Bom, _) => (String::new(), say!("pair-bom")),
                (TokenKind::Shift, _) => (String::new(), say!("pair-shift")),
                (_, Ok(only)) => (glyph(only).to_string(), properties::describe(only)),
                _ => (text.chars().map(glyph).collect(), properties::code_points(&text)),
            };
            let mut row = Row::default().with(padded(&shown, 3), Tone::Strong);
            row.spans.extend(bits(window.chunk().subject(token).bytes()).spans);
            rows.push(row.with(name, Tone::Dim));
            reached = token.end();
        }
    } else {
        let length = (range.end - range.start).min((room * BYTES_IN_A_ROW) as u64);
        rows.extend(
            doc.source().read(range.start, length as usize)?.chunks(BYTES_IN_A_ROW).map(bits),
        );
        reached += length;
    }
    if rows.is_empty() {
        rows.push(Row::default().with(say!("pair-nothing"), Tone::Dim));
    } else if reached < range.end {
        rows.truncate(room.max(2) - 1);
        let whole = say!("pair-in-all", size = words::bytes(range.end - range.start));
        rows.extend((room > 1).then(|| Row::default().with(whole, Tone::Dim)));
    }
    for (index, row) in rows.iter_mut().enumerate() {
        row.spans.insert(0, (padded(if index == 0 { label } else { "" }, 3), Tone::Good));
    }
    Ok(rows)
}
