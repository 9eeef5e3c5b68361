//! One problem as a row: line, cause, before → after, confidence.

use std::io;

use ratatui::layout::Rect;

use crate::explain::glyph::glyph;
use crate::explain::{Row, Tone};
use crate::tui::paint::{Canvas, cut_end, cut_start, padded, width};
use crate::tui::widgets::words::chance;
use crate::workbench::accept::Standing;
use crate::workbench::list::{Excerpt, Problem, ProblemList};

/// A narrower list gives the texts a line of their own.
const NARROWEST_IN_ONE_LINE: u16 = 70;
const CONFIDENCE_WIDTH: u16 = 6;
/// More of a line would only part before from after.
const WIDEST_TEXT: u16 = 36;

pub fn height(list_width: u16) -> u16 {
    if list_width < NARROWEST_IN_ONE_LINE { 2 } else { 1 }
}

/// The widths that the entries in view share.
pub struct Columns {
    line: usize,
    cause: u16,
}

impl Columns {
    pub fn of<'a>(entries: impl Iterator<Item = &'a Entry>, list_width: u16) -> Self {
        let (mut line, mut cause) = (4, 0);
        for Entry { problem, .. } in entries {
            line = line.max(problem.line.to_string().len());
            cause = cause.max(width(&problem.cause));
        }
        let rest = list_width.saturating_sub(line as u16 + 5 + CONFIDENCE_WIDTH);
        Self { line, cause: cause.min(if height(list_width) == 1 { rest * 3 / 7 } else { rest }) }
    }
}

pub struct Entry {
    pub problem: Problem,
    excerpt: Excerpt,
}

/// Invisible characters are the problem here, so none may join a neighbour.
fn visible(text: &str) -> String {
    let is_hidden = |c: &char| !crate::explain::glyph::is_printable(*c) || c.is_whitespace();
    text.chars()
        .map(|c| if is_hidden(&c) || matches!(c, '\u{200C}' | '\u{200D}') { glyph(c) } else { c })
        .collect()
}

impl Entry {
    pub fn read(list: &ProblemList, index: usize) -> io::Result<Self> {
        let problem = list.get(index)?;
        Ok(Self { excerpt: list.excerpt(&problem)?, problem })
    }

    /// As much of the line as fits `room` cells beside an own text of that width. Some of what is
    /// before it always stays, since a word is known by its start.
    fn context(&self, own_width: u16, room: u16) -> [String; 2] {
        let (before, after) = (visible(&self.excerpt.before), visible(&self.excerpt.after));
        let spare = room.saturating_sub(own_width);
        let share = (spare / 2).max(spare.saturating_sub(width(&after))).max((room / 3).min(6));
        let before = if share == 0 { String::new() } else { cut_start(&before, share) };
        let rest = spare.saturating_sub(width(&before));
        [before, if rest == 0 { String::new() } else { cut_end(&after, rest) }]
    }

    fn change(&self, standing: Standing, room: u16) -> Row {
        let (offers, seen) = (&self.problem.offers, visible(&self.excerpt.seen));
        let amid = |row: Row, [before, after]: &[String; 2], own: &str, tone, room: u16| {
            let own = cut_end(own, room.saturating_sub(width(before)));
            row.plain(before).with(own, tone).plain(after)
        };
        let taken = if let Standing::Accepted(offer) = standing { offer } else { 0 };
        let Some(offer) = offers.get(taken) else {
            let note = self.problem.note.as_deref().unwrap_or_default();
            let room = if note.is_empty() { room } else { room / 2 };
            let row =
                amid(Row::default(), &self.context(width(&seen), room), &seen, Tone::Bad, room);
            return row.with(format!("  {note}"), Tone::Dim);
        };
        let other = (offers.len() > 1).then(|| &offers[(taken + 1) % offers.len()]);
        let other = other.map_or(String::new(), |it| match it.text.as_str() {
            "" => "  or drop?".to_owned(),
            text => format!("  or {}?", cut_end(&visible(text), room / 5)),
        });
        let (text, each) = (visible(&offer.text), room.saturating_sub(3 + width(&other)) / 2);
        let context = self
            .context(width(&seen).max(width(&text)), each.min(WIDEST_TEXT.max(width(&seen) + 12)));
        let row = amid(Row::default(), &context, &seen, Tone::Bad, each).with(" → ", Tone::Dim);
        let tone = if offer.is_guess { Tone::Warning } else { Tone::Good };
        amid(row, &context, &text, tone, each).with(other, Tone::Dim)
    }

    /// `selected` holds whether the list has the keyboard.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        place: Rect,
        columns: &Columns,
        standing: Standing,
        selected: Option<bool>,
    ) {
        let (problem, theme) = (&self.problem, canvas.theme);
        let (mark, tone) = match standing {
            Standing::Accepted(_) => ("✓", Tone::Good),
            Standing::Edited => ("*", Tone::Good),
            Standing::Open => (" ", Tone::Plain),
        };
        let marks =
            Row::default().plain(if selected.is_some() { "▸" } else { " " }).with(mark, tone);
        let x = canvas.line(place.x, place.y, place.right(), &marks);
        let name = format!(" {:>1$}  ", problem.line, columns.line)
            + &padded(&problem.cause, columns.cause);
        let style =
            if selected == Some(true) { theme.selected_entry() } else { theme.tone(Tone::Plain) };
        let x = canvas.fit(x, place.y, place.right(), &name, style) + 2;

        let limit = place.right().saturating_sub(CONFIDENCE_WIDTH).max(place.x);
        let (verdict, tone) = match problem.confidence {
            _ if problem.is_lossy => ("lost".to_owned(), Tone::Warning),
            Some(confidence) if problem.is_sure => (chance(confidence), Tone::Dim),
            Some(confidence) => (chance(confidence) + "?", Tone::Warning),
            None => (String::new(), Tone::Dim),
        };
        canvas.text(limit, place.y, place.right(), &format!("{verdict:>5}"), theme.tone(tone));
        let (x, y, limit) = match height(place.width) {
            1 => (x, place.y, limit),
            _ => (place.x + 4, place.y + 1, place.right()),
        };
        if y < place.bottom() {
            canvas.line(x, y, limit, &self.change(standing, limit.saturating_sub(x)));
        }
    }
}
