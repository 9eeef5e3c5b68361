//! The only way onto the screen. It clips, and lets no unsafe character through.

use ratatui::buffer::{Buffer, Cell};
use ratatui::layout::Rect;
use ratatui::style::Style;
use unicode_width::UnicodeWidthStr;

use super::style::{Theme, in_ascii};
use crate::explain::glyph::{Look, glyph, look};
use crate::explain::{Row, Tone, cells, cluster};

pub struct Canvas<'a> {
    pub buffer: &'a mut Buffer,
    pub theme: Theme,
}

impl Canvas<'_> {
    /// One character that [`glyph`] has passed.
    #[inline]
    pub fn put(&mut self, x: u16, y: u16, c: char, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            restyle(cell.set_char(c), style);
        }
    }

    /// One cluster that [`cluster::extends`] has passed.
    pub fn put_cluster(&mut self, x: u16, y: u16, cluster: &str, style: Style) {
        if let Some(cell) = self.buffer.cell_mut((x, y)) {
            restyle(cell.set_symbol(cluster), style);
        }
    }

    /// One of the inspector's own symbols.
    pub fn symbol(&mut self, x: u16, y: u16, c: char, style: Style) {
        self.put(x, y, if self.theme.ascii { in_ascii(c) } else { c }, style);
    }

    /// Writes any text from `x` up to `limit`. Returns where it ended, and what did not fit.
    pub fn text<'t>(
        &mut self,
        mut x: u16,
        y: u16,
        limit: u16,
        mut text: &'t str,
        style: Style,
    ) -> (u16, &'t str) {
        while let Some(first) = text.chars().next() {
            let (length, width) = first_cluster(text);
            if x + width > limit {
                break;
            }
            if length > first.len_utf8() {
                self.put_cluster(x, y, &text[..length], style);
            } else {
                self.symbol(
                    x,
                    y,
                    if look(first) == Look::Space { ' ' } else { glyph(first) },
                    style,
                );
            }
            (x, text) = (x + width, &text[length..]);
        }
        (x, text)
    }

    /// As [`Self::text`], but what does not fit gives way to an ellipsis.
    pub fn fit(&mut self, x: u16, y: u16, limit: u16, text: &str, style: Style) -> u16 {
        if x.saturating_add(width(text)) <= limit {
            return self.text(x, y, limit, text, style).0;
        }
        let end = self.text(x, y, limit.saturating_sub(1), text, style).0;
        self.ellipsis(end, y, limit, style)
    }

    fn ellipsis(&mut self, x: u16, y: u16, limit: u16, style: Style) -> u16 {
        self.text(x, y, limit, "…", style);
        limit.max(x)
    }

    /// Writes a row on one line, and returns where it ended.
    pub fn line(&mut self, mut x: u16, y: u16, limit: u16, row: &Row) -> u16 {
        let fits = x.saturating_add(row_width(row)) <= limit;
        let text_limit = if fits { limit } else { limit.saturating_sub(1) };
        for (text, tone) in &row.spans {
            let style = self.theme.tone(*tone);
            let (end, rest) = self.text(x, y, text_limit, text, style);
            if !rest.is_empty() {
                return self.ellipsis(end, y, limit, style);
            }
            x = end;
        }
        x
    }

    /// Writes rows down an area, wrapping at spaces. If they do not fit, an ellipsis ends them.
    pub fn paragraphs(&mut self, area: Rect, rows: &[Row]) {
        let lines: Vec<Row> = rows.iter().flat_map(|row| wrap(row, area.width)).collect();
        for (y, line) in (area.y..area.bottom()).zip(&lines) {
            if y + 1 == area.bottom() && lines.len() > area.height.into() {
                self.line(area.x, y, area.right(), &line.clone().with(" …", Tone::Dim));
            } else {
                self.line(area.x, y, area.right(), line);
            }
        }
    }

    /// Shows an area as the selected entry.
    pub fn reverse(&mut self, area: Rect) {
        for at in area.positions() {
            if let Some(cell) = self.buffer.cell_mut(at) {
                restyle(cell, self.theme.selected_entry());
            }
        }
    }

    /// Blanks an area, for what is drawn over other things.
    pub fn clear(&mut self, area: Rect) {
        area.positions().for_each(|at| self.put(at.x, at.y, ' ', Style::new()));
    }
}

/// Breaks a row into lines of at most `room` cells. A labelled row wraps under its own text.
pub fn wrap(row: &Row, room: u16) -> Vec<Row> {
    if row_width(row) <= room {
        return vec![row.clone()];
    }
    let label = row.spans.first().filter(|span| span.0.ends_with(' ') && row.spans.len() > 1);
    let indent = label.map_or(0, |span| width(&span.0)).min(room / 4);
    let (mut lines, mut line, mut used) = (Vec::new(), Row::default(), 0);
    for (text, tone) in &row.spans {
        for mut word in unbreakable_runs(text) {
            let needed = width(word.trim_end());
            // A word that no line can hold is cut wherever the line ends.
            let mut breaks = used + needed > room && indent + needed <= room;
            while !word.is_empty() {
                if breaks {
                    let fresh = Row::default().plain(" ".repeat(indent.into()));
                    lines.push(std::mem::replace(&mut line, fresh));
                    used = indent;
                }
                // Even the narrowest screen takes one cluster a line, or this would never end.
                let least = if breaks { first_cluster(word).0 } else { 0 };
                let (piece, rest) =
                    word.split_at(head(word, room.saturating_sub(used)).len().max(least));
                (line, used) = (line.with(piece, *tone), used + width(piece));
                (word, breaks) = (rest.trim_start(), true);
            }
        }
    }
    lines.push(line);
    lines
}

/// The pieces between which a line may break: after a space, and around a wide character, since
/// Chinese has no spaces. Closing punctuation stays with what it closes.
fn unbreakable_runs(mut text: &str) -> impl Iterator<Item = &str> {
    let may_break = |before: char, after: char| {
        let is_wide = cells::width(before) == 2 || cells::width(after) == 2;
        let is_attached = "，。；：、！？）”」 ,.;:)".contains(after) || "（“「(".contains(before);
        before == ' ' || is_wide && !is_attached && look(after) != Look::Mark
    };
    std::iter::from_fn(move || {
        let mut pairs = text.chars().zip(text.char_indices().skip(1));
        let end = pairs.find(|(before, (_, after))| may_break(*before, *after));
        let run;
        (run, text) = text.split_at(end.map_or(text.len(), |(_, (at, _))| at));
        (!run.is_empty()).then_some(run)
    })
}

/// The longest start of `text` that fits `room` cells.
pub fn head(text: &str, room: u16) -> &str {
    let (mut end, mut used) = (0, 0);
    while end < text.len() {
        let (length, width) = first_cluster(&text[end..]);
        if used + width > room {
            break;
        }
        (end, used) = (end + length, used + width);
    }
    &text[..end]
}

/// The start of `text`, and an ellipsis for what `room` cells cannot hold.
pub fn cut_end(text: &str, room: u16) -> String {
    if width(text) <= room {
        text.to_owned()
    } else {
        format!("{}…", head(text, room.max(1) - 1))
    }
}

/// The end of `text`, and an ellipsis for what `room` cells cannot hold.
pub fn cut_start(text: &str, room: u16) -> String {
    if width(text) <= room {
        return text.to_owned();
    }
    let mut used = 1;
    let fits = |(_, c): &(usize, char)| {
        used += cells::width(*c);
        used <= room.into()
    };
    let start = text.char_indices().rev().take_while(fits).last().map_or(text.len(), |it| it.0);
    format!("…{}", &text[start..])
}

/// `text` in exactly `room` cells.
pub fn padded(text: &str, room: u16) -> String {
    let text = cut_end(text, room);
    format!("{text}{:1$}", "", room.saturating_sub(width(&text)).into())
}

/// Replaces the style, where `set_style` would add to that of a border underneath.
#[inline]
fn restyle(cell: &mut Cell, style: Style) {
    (cell.fg, cell.bg) = (style.fg.unwrap_or_default(), style.bg.unwrap_or_default());
    cell.modifier = style.add_modifier;
}

/// The length in bytes and the width in cells of the first thing that [`Canvas::text`] draws.
fn first_cluster(text: &str) -> (usize, u16) {
    let mut chars = text.char_indices();
    let Some((_, first)) = chars.next() else { return (0, 0) };
    let length =
        chars.find(|&(at, c)| !cluster::extends(&text[..at], c)).map_or(text.len(), |(at, _)| at);
    let width = if length == first.len_utf8() {
        cells::width(first)
    } else {
        text[..length].width().max(1)
    };
    (length, width as u16)
}

/// The cells that [`Canvas::text`] needs, up to more than any screen has.
pub fn width(mut text: &str) -> u16 {
    let mut total = 0;
    while !text.is_empty() && total < 10_000 {
        let (length, width) = first_cluster(text);
        (total, text) = (total + width, &text[length..]);
    }
    total
}

pub fn row_width(row: &Row) -> u16 {
    row.spans.iter().fold(0, |total, span| width(&span.0).saturating_add(total))
}
