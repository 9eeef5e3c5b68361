//! The help: the main jobs on one screen, then every keymap and what the symbols and colours mean.

use anyhow::Result;
use crossterm::event::{Event, MouseEventKind};
use ratatui::layout::Rect;

use super::page::{Page, Turn};
use super::paint::{Canvas, Highlight, indented, inside, padded, wrap};
use super::sections::SECTIONS;
use super::shell::Shell;
use super::widgets::LastLine;
use super::widgets::common_keys::{HELP, Help as Action};
use super::words::{self, key_for};
use crate::explain::cells::Class;
use crate::explain::{Row, Tone};

const KEYS_WIDTH: u16 = 20;
/// Each column of a wide screen is this wide at least.
const COLUMN_WIDTH: u16 = 76;
const LEGEND: &str = "title-legend";

/// Each job's heading, and its lines: the actions whose keys are shown, and a message.
#[rustfmt::skip]
const JOBS: [(&str, &[(&str, &str)]); 4] = [
    ("job-repair", &[
        ("problems accept-sure save", "job-four-keys"),
        ("next-problem diagnose", "job-diagnose"),
    ]),
    ("job-read", &[
        ("encoding", "job-encoding"),
        ("reading-view follow", "job-text"),
        ("strings", "job-strings"),
    ]),
    ("job-find", &[
        ("search next-match", "job-search"),
        ("command", "job-command"),
        ("switch-pane", "job-pane"),
    ]),
    ("job-edit", &[
        ("overwrite insert delete undo", "job-type"),
        ("select copy", "job-copy"),
        ("scratch", "job-scratch"),
    ]),
];
/// The message of a place on the screen, and that of its symbols.
#[rustfmt::skip]
const SYMBOLS: [(&str, &str); 4] = [
    ("legend-decoded", "legend-decoded-symbols"),
    ("legend-gutter", "legend-gutter-symbols"),
    ("legend-bar", "legend-bar-symbols"),
    ("legend-list", "legend-list-symbols"),
];
type Sample = (&'static str, Class, Highlight);
#[rustfmt::skip]
const COLOURS: [[Sample; 4]; 2] = [
    [
        ("colour-invalid", Class::Invalid, Highlight::None),
        ("colour-mojibake", Class::Ascii, Highlight::Mojibake),
        ("colour-suspicious", Class::Ascii, Highlight::Suspicious),
        ("colour-control", Class::Control, Highlight::None),
    ],
    [
        ("colour-changed", Class::Ascii, Highlight::Changed),
        ("colour-match", Class::Ascii, Highlight::Match),
        ("colour-selection", Class::Ascii, Highlight::Selection),
        ("colour-cursor", Class::Ascii, Highlight::Cursor),
    ],
];

enum Line {
    /// With the name of its message.
    Heading(&'static str),
    Text(Row),
    Colours([Sample; 4]),
}

const BLANK: Line = Line::Text(Row { spans: Vec::new() });

pub struct Help {
    /// The heading to scroll to.
    topic: Option<&'static str>,
    lines: Vec<Line>,
    first: usize,
    frame: Rect,
}

impl Help {
    pub fn at(topic: Option<&'static str>) -> Self {
        Self { topic, lines: Vec::new(), first: 0, frame: Rect::default() }
    }

    fn columns(&self) -> u16 {
        (inside(self.frame).width / COLUMN_WIDTH).max(1)
    }

    fn room(&self) -> usize {
        usize::from(inside(self.frame).height * self.columns())
    }
}

fn entry(keys: &str, message: &str, width: u16) -> Vec<Line> {
    let text = words::text(message);
    let [keys, text] = [(keys, KEYS_WIDTH - 1), (&text, width.saturating_sub(KEYS_WIDTH).max(10))]
        .map(|(words, room)| wrap(&Row::default().plain(words), room));
    let part = |rows: &[Row], index: usize| rows.get(index).map(Row::text).unwrap_or_default();
    let line = |index| {
        let keys = padded(part(&keys, index).trim(), KEYS_WIDTH);
        Line::Text(Row::default().with(keys, Tone::Strong).plain(part(&text, index).trim()))
    };
    (0..keys.len().max(text.len())).map(line).collect()
}

/// On a low screen, the main jobs have the first `height` lines to themselves.
fn lines(width: u16, height: u16) -> Vec<Line> {
    let mut lines = Vec::new();
    for (title, steps) in JOBS {
        lines.push(Line::Heading(title));
        for (actions, message) in steps {
            let keys: Vec<_> = actions.split(' ').map(key_for).collect();
            lines.extend(entry(&keys.join(" "), message, width));
        }
        lines.push(BLANK);
    }
    if usize::from(height) < lines.len() + 8 {
        lines.resize_with(lines.len().max(height.into()), || BLANK);
    }
    for section in SECTIONS {
        lines.push(Line::Heading(section.title()));
        for name in section.names() {
            lines.extend(entry(&section.keys_of(name).join(" "), &format!("key-{name}"), width));
        }
        lines.push(BLANK);
    }
    lines.push(Line::Heading(LEGEND));
    lines.extend(
        SYMBOLS.iter().flat_map(|(place, symbols)| entry(&words::text(place), symbols, width)),
    );
    lines.extend(COLOURS.map(Line::Colours));
    lines
}

impl Page for Help {
    fn handle(&mut self, event: &Event, _: &mut Shell) -> Result<Turn> {
        let action = match event {
            Event::Key(key) => HELP.action(*key),
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollDown => {
                Some(Action::Scroll(3))
            }
            Event::Mouse(mouse) if mouse.kind == MouseEventKind::ScrollUp => {
                Some(Action::Scroll(-3))
            }
            _ => None,
        };
        match action {
            Some(Action::Scroll(lines)) => self.first = self.first.saturating_add_signed(lines),
            Some(Action::Page(pages)) => {
                self.first = self.first.saturating_add_signed(pages * self.room() as isize);
            }
            Some(Action::Legend) => self.topic = Some(LEGEND),
            Some(Action::Close) => return Ok(Turn::Close),
            None => {}
        }
        Ok(Turn::Stay)
    }

    fn prepare(&mut self, area: Rect, _: &mut Shell) -> Result<Turn> {
        if std::mem::replace(&mut self.frame, area) != area || self.lines.is_empty() {
            self.lines =
                lines((inside(area).width / self.columns()).saturating_sub(2), inside(area).height);
        }
        if let Some(topic) = self.topic.take() {
            let is_topic = |line: &Line| matches!(line, Line::Heading(title) if *title == topic);
            self.first = self.lines.iter().position(is_topic).unwrap_or(0);
        }
        self.first = self.first.min(self.lines.len().saturating_sub(self.room()));
        Ok(Turn::Stay)
    }

    fn draw(&self, canvas: &mut Canvas) {
        let last = self.lines.len().min(self.first + self.room());
        let title =
            format!("{} · {}%", words::text(HELP.title), 100 * last / self.lines.len().max(1));
        let area = canvas.pane(self.frame, &title, Tone::Strong);
        let width = area.width / self.columns();
        let columns =
            (0..self.columns()).map(|it| indented(Rect { x: area.x + it * width, width, ..area }));
        for (place, line) in columns.flat_map(|column| column.rows()).zip(&self.lines[self.first..])
        {
            let (x, y, limit) = (place.x, place.y, place.right());
            match line {
                Line::Heading(title) => {
                    _ = canvas.fit(x, y, limit, &words::text(title), canvas.theme.tone(Tone::Good))
                }
                Line::Text(row) => _ = canvas.line(x, y, limit, row),
                Line::Colours(samples) => {
                    samples.iter().fold(x + KEYS_WIDTH, |x, (name, class, highlight)| {
                        let style = canvas.theme.bytes(*class, *highlight);
                        canvas.fit(x, y, limit, &words::text(name), style) + 2
                    });
                }
            }
        }
    }

    fn last_line(&self) -> LastLine<'_> {
        LastLine::hints(HELP.hints())
    }
}
