//! Files as rows: name, size, encoding, problems.

use indicatif::HumanBytes;
use ratatui::layout::Rect;

use crate::explain::{Row, Tone};
use crate::tui::paint::{Canvas, cut_start, padded, width};
use crate::workbench::files::{File, Location, Severity};

const SIZE_WIDTH: usize = 11;

/// The widths that the rows in view share.
pub struct Columns {
    name: u16,
    encoding: u16,
}

impl Columns {
    pub fn of<'a>(files: impl Iterator<Item = &'a File>, room: u16) -> Self {
        let (mut name, mut encoding) = (16, 12);
        for file in files {
            name = name.max(width(&file.name));
            encoding = encoding.max(file.report.as_ref().map_or(0, |it| width(&it.encoding)));
        }
        Self { name: name.min(room * 2 / 5), encoding: encoding.min(room * 3 / 10) }
    }

    fn rest(&self, size: &str, encoding: &str) -> String {
        format!("{size:>SIZE_WIDTH$}  {}  ", padded(encoding, self.encoding))
    }

    pub fn header(&self) -> Row {
        let rest = self.rest("Size", "Encoding");
        Row::default().with(format!("   {} {rest}Problems", padded("Name", self.name)), Tone::Dim)
    }

    pub fn draw(
        &self,
        canvas: &mut Canvas,
        place: Rect,
        file: &File,
        [is_selected, is_marked]: [bool; 2],
    ) {
        let marks = Row::default()
            .plain(if is_selected { "▸" } else { " " })
            .with(if is_marked { "✓ " } else { "  " }, Tone::Good);
        let x = canvas.line(place.x, place.y, place.right(), &marks);
        let theme = canvas.theme;
        let style = if is_selected { theme.selected_entry() } else { theme.tone(Tone::Plain) };
        // The end of a path tells more than its start.
        let name = padded(&cut_start(&file.name, self.name), self.name);
        let x = canvas.fit(x, place.y, place.right(), &name, style) + 1;

        let (encoding, problems, tone) = match (&file.report, &file.location) {
            (Some(it), _) => (it.encoding.as_str(), it.problems.as_str(), tone_of(it.severity)),
            (None, Location::Member(_, None)) => ("not unpacked", "", Tone::Dim),
            (None, _) => ("…", "", Tone::Dim),
        };
        let size = file.size.map(|size| HumanBytes(size).to_string()).unwrap_or_default();
        let facts = if tone == Tone::Dim { Tone::Dim } else { Tone::Plain };
        let mut row = Row::default().with(self.rest(&size, encoding), facts).with(problems, tone);
        if let Some(fault) = &file.name_fault {
            row = row.plain(if problems.is_empty() { "" } else { "; " }).with(fault, Tone::Warning);
        }
        canvas.line(x, place.y, place.right(), &row);
    }
}

fn tone_of(severity: Severity) -> Tone {
    match severity {
        Severity::Unreadable | Severity::Damaged => Tone::Bad,
        Severity::Legacy | Severity::Doubtful => Tone::Warning,
        Severity::Sound => Tone::Plain,
        Severity::Binary | Severity::Unknown => Tone::Dim,
    }
}
