//! One line of the outline on the screen: a cause, or a row with its before → after.

use std::io;

use ratatui::layout::Rect;

use crate::confidence::SURE_ENOUGH;
use crate::explain::glyph::{Look, glyph, look};
use crate::explain::{Row, Tone};
use crate::source::Draft;
use crate::tui::paint::{Canvas, cut_end, cut_start, padded, row_width, width, wrap};
use crate::tui::words::{self, say};
use crate::workbench::accept::Standing;
use crate::workbench::decisions::Decisions;
use crate::workbench::list::{Excerpt, Kind, Line, Offer, Problem, ProblemList};

/// Looking for another reading takes a millisecond, which a filter would pay for each row.
const ROWS_WITH_ALTERNATIVES: usize = 1000;
/// Cells of a row's line, and of its own text that does not change, to either side of the change.
const CONTEXT: u16 = 14;
/// A narrower list has no room for line numbers.
const NARROWEST_WITH_LINES: u16 = 60;

/// All that entries are read from.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub list: &'a ProblemList,
    pub draft: &'a Draft,
    pub decisions: &'a Decisions,
}

#[derive(Default)]
pub struct Entry {
    /// Of a row, with its confidence and its offers brought up to date.
    pub row: Option<(Problem, Standing)>,
    mark: Row,
    /// What it says, from the fullest form to the barest. The last is wrapped if none fits.
    forms: Vec<Row>,
    place: String,
    verdict: Row,
}

/// Invisible characters may be the problem here, so none may join a neighbour.
fn visible(text: &str) -> String {
    let is_hidden =
        |c| matches!(look(c), Look::Control | Look::Space | Look::Invisible | Look::Bidi);
    text.chars().map(|c| if is_hidden(c) { glyph(c) } else { c }).collect()
}

/// The lengths of what two texts share at their starts and at their ends.
fn shared_ends(one: &str, other: &str) -> (usize, usize) {
    let length = |pairs: &mut dyn Iterator<Item = (char, char)>| -> usize {
        pairs.take_while(|pair| pair.0 == pair.1).map(|pair| pair.0.len_utf8()).sum()
    };
    let head = length(&mut one.chars().zip(other.chars()));
    (head, length(&mut one[head..].chars().rev().zip(other[head..].chars().rev())))
}

fn verdict(confidence: Option<f64>, is_sure: bool, is_lossy: bool) -> Row {
    match confidence {
        _ if is_lossy => Row::default().with(say!("list-lost") + " ", Tone::Warning),
        Some(confidence) if is_sure => {
            Row::default().with(words::chance(confidence) + " ", Tone::Dim)
        }
        Some(confidence) => Row::default().with(words::chance(confidence) + "?", Tone::Warning),
        None => Row::default(),
    }
}

fn mark(standing: &Standing) -> Row {
    let (symbol, tone) = match standing {
        Standing::Open => (" ", Tone::Plain),
        Standing::Rejected => ("✗", Tone::Dim),
        Standing::Accepted(_) => ("✓", Tone::Good),
        Standing::InPart => ("◐", Tone::Good),
        Standing::Edited => ("*", Tone::Good),
    };
    Row::default().with(symbol, tone)
}

impl Entry {
    pub fn read(line: Line, sources: Sources) -> io::Result<Self> {
        Ok(match line {
            Line::Cause { index, places } => {
                Self::of_cause(index as usize, places as usize, sources)
            }
            Line::Row(row) => Self::of_row(row as usize, sources)?,
            Line::Folded { rows, .. } => {
                let text = say!("list-folded", key "go-there", rows = rows as usize);
                Self {
                    forms: vec![Row::default().plain("    ").with(text, Tone::Dim)],
                    ..Self::default()
                }
            }
        })
    }

    fn of_cause(index: usize, places: usize, Sources { list, decisions, .. }: Sources) -> Self {
        let tally = list.tally(index);
        let field = tally.cause.field.as_deref().map(|field| match field.strip_prefix("column ") {
            Some(column) => say!("list-column", column),
            None => field.to_owned(),
        });
        let count = say!("count-places", places);
        let is_rejected = decisions.rejects_cause(&tally.cause);
        let name = Row::default().with(
            words::word(&tally.cause.kind.phrase()),
            if is_rejected { Tone::Dim } else { Tone::Strong },
        );
        let heading = field
            .into_iter()
            .chain([count])
            .fold(name, |row, it| row.with(" · ", Tone::Dim).plain(it));
        let confidence = tally.confidence().map(|it| decisions.posterior(&tally.cause.kind, it));
        let verdict = verdict(confidence, confidence >= Some(SURE_ENOUGH), tally.is_lossy());
        Self { forms: vec![heading], verdict, ..Self::default() }
    }

    fn of_row(row: usize, Sources { list, draft, decisions }: Sources) -> io::Result<Self> {
        let mut problem = decisions.weigh(list.get(row)?);
        if row < ROWS_WITH_ALTERNATIVES {
            list.add_alternative(&mut problem, decisions)?;
        }
        let standing = list.standing(row, &problem, draft, decisions);
        let forms = forms(&problem, &standing, &list.excerpt(&problem)?);
        let is_open = matches!(standing, Standing::Open | Standing::InPart);
        let is_remarkable = is_open && !problem.is_sure && problem.held_back.is_none();
        Ok(Self {
            mark: mark(&standing),
            forms,
            place: if problem.count == 1 {
                say!("list-line", line = problem.line.to_string())
            } else {
                String::new()
            },
            verdict: if is_remarkable {
                verdict(problem.confidence, false, problem.is_lossy)
            } else {
                Row::default()
            },
            row: Some((problem, standing)),
        })
    }

    /// All that it can show, for the filter.
    pub fn text(&self) -> String {
        let forms = self.forms.iter().chain([&self.verdict]).map(Row::text);
        forms.chain([self.place.clone(), self.count()]).collect::<Vec<_>>().join("\n")
    }

    fn count(&self) -> String {
        self.row
            .as_ref()
            .filter(|row| row.0.count > 1)
            .map_or(String::new(), |row| format!("×{}", row.0.count))
    }

    /// Where its text starts, its lines, and what stands at the right of the first.
    fn lay_out(&self, list_width: u16, count_width: u16) -> (u16, Vec<Row>, Row) {
        let indent = if self.row.is_some() { 5 + count_width } else { 1 };
        let mut right = Row::default();
        if list_width >= NARROWEST_WITH_LINES && !self.place.is_empty() {
            right = right.with(format!(" {} ", self.place), Tone::Dim);
        }
        right = right.plain(" ".repeat(5u16.saturating_sub(row_width(&self.verdict)).into()));
        right.spans.extend(self.verdict.spans.clone());
        let room = list_width.saturating_sub(indent + row_width(&right)).max(2);
        let lines = match self.forms.iter().find(|form| row_width(form) <= room) {
            Some(form) => vec![form.clone()],
            None => self.forms.last().map_or(Vec::new(), |barest| wrap(barest, room)),
        };
        (indent, lines, right)
    }

    pub fn height(&self, list_width: u16, count_width: u16) -> u16 {
        self.lay_out(list_width, count_width).1.len() as u16
    }

    /// `selected` holds whether the list has the keyboard.
    pub fn draw(&self, canvas: &mut Canvas, place: Rect, count_width: u16, selected: Option<bool>) {
        let (indent, lines, right) = self.lay_out(place.width, count_width);
        let pointer = Row::default().with(if selected.is_some() { "▸" } else { " " }, Tone::Strong);
        let x = canvas.line(place.x, place.y, place.right(), &pointer);
        let x = canvas.line(x, place.y, place.right(), &self.mark);
        let count = self.count();
        let count = padded("", (count_width + 1).saturating_sub(width(&count))) + &count;
        if self.row.is_some() {
            canvas.text(x, place.y, place.right(), &count, canvas.theme.tone(Tone::Plain));
        }
        for (y, line) in (place.y..place.bottom()).zip(&lines) {
            canvas.line(place.x + indent, y, place.right(), line);
        }
        canvas.line(
            place.right().saturating_sub(row_width(&right)).max(place.x),
            place.y,
            place.right(),
            &right,
        );
        if selected == Some(true) {
            canvas.reverse(
                Rect {
                    width: if self.row.is_some() {
                        indent - 1
                    } else {
                        indent + lines.first().map_or(0, row_width)
                    },
                    height: 1,
                    ..place
                }
                .intersection(place),
            );
        }
    }
}

/// The offer after the one that is shown, going round; `None` if there is no other.
pub fn next_offer<'a>(problem: &'a Problem, standing: &Standing) -> Option<&'a Offer> {
    let shown = match standing {
        Standing::Accepted(text) => problem.offers.iter().position(|offer| offer.text == *text),
        _ => Some(0),
    };
    let next = shown.map_or(0, |index| (index + 1) % problem.offers.len().max(1));
    problem.offers.get(next).filter(|_| shown != Some(next))
}

/// Before → after, with less and less around it. What changes is in every form, whole.
fn forms(problem: &Problem, standing: &Standing, excerpt: &Excerpt) -> Vec<Row> {
    let (seen, is_rejected) =
        (visible(&problem.readable(&excerpt.seen)), *standing == Standing::Rejected);
    let text = match standing {
        Standing::Accepted(text) => Some(text),
        _ => problem.offers.first().map(|offer| &offer.text),
    };
    let alternative = next_offer(problem, standing).map(|offer| {
        match (problem.readable(&offer.text).as_str(), offer.reading) {
            ("", _) => say!("list-or-drop"),
            (text, Some(encoding)) => {
                say!("list-or-in", text = cut_end(&visible(text), 2 * CONTEXT), encoding)
            }
            (text, None) => say!("list-or", text = cut_end(&visible(text), 2 * CONTEXT)),
        }
    });
    let is_guess =
        problem.is_lossy || problem.offers.iter().any(|it| Some(&it.text) == text && it.is_guess);
    let tones = match is_rejected {
        true => [Tone::Dim; 2],
        false => [
            Tone::Bad,
            if is_guess && *standing == Standing::Open { Tone::Warning } else { Tone::Good },
        ],
    };
    let (text, kept) = (
        text.map(|text| visible(&problem.readable(text))),
        if is_rejected { Tone::Dim } else { Tone::Plain },
    );
    let (head, tail) = text.as_ref().map_or((0, 0), |text| shared_ends(&seen, text));
    let form = |context: u16| {
        let amid = |row: Row, own: &str, tone| {
            let (before, after) = (visible(&excerpt.before), visible(&excerpt.after));
            let [before, after] = match context {
                0 => Default::default(),
                _ => [cut_start(&before, context), cut_end(&after, context)],
            };
            row.with(before, Tone::Dim)
                .with(cut_start(&own[..head], 2 * CONTEXT), kept)
                .with(&own[head..own.len() - tail], tone)
                .with(cut_end(&own[own.len() - tail..], 2 * CONTEXT), kept)
                .with(after, Tone::Dim)
        };
        let row = amid(Row::default(), &seen, tones[0]);
        let row = match &text {
            Some(text) if text.is_empty() && context == 0 => {
                row.with(format!(" → {}", say!("list-nothing")), Tone::Dim)
            }
            Some(text) => amid(row.with(" → ", Tone::Dim), text, tones[1]),
            None => row,
        };
        let row = problem
            .warning()
            .iter()
            .fold(row, |row, it| row.with(format!("   {}", words::word(it)), Tone::Warning));
        alternative.iter().fold(row, |row, it| row.with(format!("   {it}"), Tone::Dim))
    };
    // A word speaks for itself, and a row's places have different lines. A lone character needs one.
    let is_word =
        !matches!(problem.cause.kind, Kind::Suspicious(_) | Kind::Declaration | Kind::Length)
            && seen.chars().nth(1).is_some();
    let contexts: &[u16] = if is_word { &[0] } else { &[CONTEXT, CONTEXT / 2, 0] };
    contexts.iter().copied().map(form).collect()
}
