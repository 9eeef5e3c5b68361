//! The hex pane and the decoded pane, which share their rows.

use std::ops::Range;

use super::highlights::Highlights;
use super::{Pane, Viewport};
use crate::encoding::Token;
use crate::explain::Tone;
use crate::explain::cells::{self, Class};
use crate::tui::document::Document;
use crate::tui::paint::{Canvas, FILLER, Highlight, in_ascii};

fn digit(value: u64) -> char {
    b"0123456789ABCDEF"[value as usize & 15].into()
}

struct Painter<'a, 'c> {
    view: &'a Viewport,
    canvas: &'a mut Canvas<'c>,
    highlights: Highlights<'a>,
    is_binary: bool,
    /// The pane that has the cursor, if this viewport has the keyboard.
    focus: Option<Pane>,
}

pub fn draw(view: &Viewport, canvas: &mut Canvas, doc: &Document, is_active: bool) {
    let Some(window) = &view.scene.window else { return };
    let (highlights, focus) = (Highlights::new(&view.scene), is_active.then_some(view.focus));
    let mut painter = Painter { view, canvas, highlights, is_binary: doc.is_binary(), focus };
    painter.header(doc.skipped);
    painter.offsets(doc.skipped);

    let visible = |row: &Range<u64>| {
        let start = (row.start + u64::from(view.left)).min(row.end);
        start..(start + u64::from(view.layout.shown)).min(row.end)
    };
    let rows = view.scene.rows.iter().take(view.layout.area.height.into());
    let (rows, chunk, mut first) = (rows.map(visible).collect::<Vec<_>>(), window.chunk(), 0);
    for token in chunk.tokens() {
        while rows.get(first).is_some_and(|row| row.end <= token.offset) {
            first += 1;
        }
        // A token that crosses rows is drawn in pieces.
        let crossed = rows[first..].iter().take_while(|row| row.start < token.end());
        for (y, row) in (view.layout.area.y + first as u16..).zip(crossed) {
            if !row.is_empty() {
                painter.piece(&token, row, y, chunk.from(token.offset.max(row.start)));
            }
        }
    }
    if let Some(row) = rows.last().filter(|_| view.allows_end && view.cursor == doc.size()) {
        painter
            .end_cursor((row.end - row.start) as u16, view.layout.area.y + rows.len() as u16 - 1);
    }
}

impl Painter<'_, '_> {
    /// The columns' numbers, in the top border.
    fn header(&mut self, skipped: u64) {
        let (view, layout, theme) = (self.view, &self.view.layout, self.canvas.theme);
        // With round rows, a column's number is the last digit of its bytes' offsets.
        let is_round = layout.columns.is_power_of_two() && !view.starts_rows_at_lines;
        let shift = if is_round { skipped } else { 0 };
        let (y, dim) = (layout.frame.y, theme.tone(Tone::Dim));
        if layout.hex_x(0) < layout.area.x + " Hex  ".len() as u16 {
            return;
        }
        (layout.hex_x(0)..layout.divider_x()).for_each(|x| self.canvas.put(x, y, ' ', dim));
        for shown in 0..layout.shown {
            let column = u64::from(view.left + shown);
            let is_current = view.row_start() + column == view.cursor;
            let style = if is_current { theme.tone(Tone::Strong) } else { dim };
            let number = (column + shift) % u64::from(layout.columns);
            if number > 15 {
                self.canvas.put(layout.hex_x(shown), y, digit(number >> 4), style);
            }
            self.canvas.put(layout.hex_x(shown) + 1, y, digit(number), style);
        }
        if view.left > 0 {
            self.canvas.symbol(layout.hex_x(0) - 1, y, '◂', theme.tone(Tone::Warning));
        }
        if view.left + layout.shown < layout.columns {
            self.canvas.symbol(layout.divider_x() - 1, y, '▸', theme.tone(Tone::Warning));
        }
    }

    fn offsets(&mut self, skipped: u64) {
        let (view, layout, theme) = (self.view, &self.view.layout, self.canvas.theme);
        let current = view.row_start();
        for (y, row) in (layout.area.y..layout.area.bottom()).zip(&view.scene.rows) {
            let style = theme.tone(if row.start == current { Tone::Plain } else { Tone::Dim });
            for (x, place) in (layout.area.x..).zip((0..layout.offset_digits).rev()) {
                self.canvas.put(x, y, digit((row.start + skipped) >> (4 * place)), style);
            }
            if layout.offset_digits > 0 && view.scene.is_edited(row) {
                self.canvas.symbol(
                    layout.area.x + layout.offset_digits,
                    y,
                    '*',
                    theme.tone(Tone::Good),
                );
            }
        }
    }

    /// The part of a token that lies in one row. `bytes` start with that part.
    #[inline]
    fn piece(&mut self, token: &Token, row: &Range<u64>, y: u16, bytes: &[u8]) {
        let (layout, theme, cursor) = (&self.view.layout, self.canvas.theme, self.view.cursor);
        let (start, end) = (token.offset.max(row.start), token.end().min(row.end));
        let (own_class, is_current) = (cells::class(token), token.contains(cursor));
        let packed = &self.view.scene.packed;
        let is_packed = packed
            .get(packed.partition_point(|it| it.end <= start))
            .is_some_and(|it| it.start <= start);
        let is_mere_data =
            is_packed || self.is_binary && matches!(own_class, Class::Invalid | Class::Control);
        let class = match is_mere_data {
            true if is_packed => Class::Odd,
            true => cells::class_of_byte(bytes[0]),
            false => own_class,
        };
        let mut strongest = Highlight::None;
        for (offset, &byte) in (start..end).zip(bytes) {
            let own = self.highlights.of(&(offset..offset + 1));
            strongest = strongest.max(own);
            let highlight = match own {
                _ if offset == cursor && self.focus == Some(Pane::Hex) => Highlight::Cursor,
                _ if is_current => Highlight::Token,
                Highlight::Suspicious | Highlight::Mojibake => Highlight::None,
                other => other,
            };
            let style = match highlight {
                Highlight::None if is_mere_data => theme.data(class),
                // Faint trail bytes show where each character starts, without a colour.
                Highlight::None if offset > token.offset && class != Class::Invalid => {
                    theme.tone(Tone::Dim)
                }
                _ => theme.bytes(class, highlight),
            };
            let column = (offset - row.start) as u16;
            let x = layout.hex_x(column);
            self.canvas.put(x, y, digit(u64::from(byte) >> 4), style);
            self.canvas.put(x + 1, y, digit(byte.into()), style);
            // The gaps inside a token are lit too, so that it reads as one piece.
            if offset + 1 < end
                && (is_current || class == Class::Invalid || own >= Highlight::Changed)
            {
                let gap = theme.bytes(class, highlight.min(Highlight::Token));
                (x + 2..layout.hex_x(column + 1)).for_each(|x| self.canvas.put(x, y, ' ', gap));
            }
        }

        let highlight = match is_current {
            true if self.focus == Some(Pane::Decoded) => Highlight::Cursor,
            true => Highlight::Token,
            false => strongest,
        };
        let is_blank_data = is_mere_data || self.is_binary && class == Class::Null;
        let style = theme.bytes(if is_blank_data { Class::Null } else { class }, highlight);
        let (mut x, mut own_chars) = (layout.cell_x((start - row.start) as u16), token.chars());
        cells::lay_out(token, row, layout.cells_per_byte.into(), FILLER, |c, width| {
            let is_own = own_chars.next() == Some(c);
            let is_quiet_filler =
                c == FILLER && !is_own && highlight < Highlight::Changed && class != Class::Invalid;
            let style = if is_quiet_filler { theme.tone(Tone::Dim) } else { style };
            let c = match c {
                _ if is_packed => '#',
                _ if is_blank_data => '.',
                _ if theme.ascii && !is_own => in_ascii(c),
                _ => c,
            };
            if x + width as u16 <= layout.area.right() {
                self.canvas.put(x, y, c, style);
            }
            x += width as u16;
        });
    }

    /// The cursor after the last byte.
    fn end_cursor(&mut self, column: u16, y: u16) {
        let (layout, theme) = (&self.view.layout, self.canvas.theme);
        let style = |pane| {
            let is_focus = self.focus == Some(pane);
            theme.bytes(Class::Ascii, if is_focus { Highlight::Cursor } else { Highlight::Token })
        };
        if column < layout.shown {
            let (hex, decoded) = (style(Pane::Hex), style(Pane::Decoded));
            self.canvas.text(layout.hex_x(column), y, layout.area.right(), "__", hex);
            self.canvas.text(layout.cell_x(column), y, layout.area.right(), " ", decoded);
        }
    }
}
