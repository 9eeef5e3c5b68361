//! Files as rows: name, size, encoding, problems.

use indicatif::HumanBytes;
use ratatui::layout::Rect;

use crate::explain::{Row, Tone};
use crate::tui::paint::{Canvas, cut_start, padded, row_width, width};
use crate::tui::words::{self, say};
use crate::workbench::files::{File, Location, Severity};

const SIZE_WIDTH: u16 = 11;

/// The widths that the rows in view share.
pub struct Columns {
    name: u16,
    encoding: u16,
}

impl Columns {
    pub fn of<'a>(files: impl Iterator<Item = &'a File>, room: u16) -> Self {
        let (mut name, mut encoding) = (16, 9);
        for file in files {
            name = name.max(width(&file.name));
            encoding = encoding
                .max(file.report.as_ref().map_or(0, |it| width(&words::word(&it.encoding))));
        }
        Self { name: name.min(room / 3), encoding: encoding.min(room / 5) }
    }

    fn rest(&self, size: &str, encoding: &str) -> String {
        format!(
            "{}{size}  {}  ",
            padded("", SIZE_WIDTH.saturating_sub(width(size))),
            padded(encoding, self.encoding)
        )
    }

    pub fn header(&self) -> Row {
        let rest = self.rest(&say!("files-size"), &say!("files-encoding"));
        let name = padded(&say!("files-name"), self.name);
        Row::default().with(format!("   {name} {rest}{}", say!("title-problems")), Tone::Dim)
    }

    /// Returns what the row says of the file, if that had to be cut.
    pub fn draw(
        &self,
        canvas: &mut Canvas,
        place: Rect,
        file: &File,
        [is_selected, is_marked]: [bool; 2],
    ) -> Option<String> {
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
            (Some(it), _) => {
                (words::word(&it.encoding), words::word(&it.problems), tone_of(it.severity))
            }
            (None, Location::Member(_, None)) => {
                (say!("files-not-unpacked"), String::new(), Tone::Dim)
            }
            (None, _) => ("…".to_owned(), String::new(), Tone::Dim),
        };
        let size = file.size.map(|size| HumanBytes(size).to_string()).unwrap_or_default();
        let facts = if tone == Tone::Dim { Tone::Dim } else { Tone::Plain };
        let mut row = Row::default().with(self.rest(&size, &encoding), facts).with(&problems, tone);
        if let Some(fault) = &file.name_fault {
            row = row
                .plain(if problems.is_empty() { "" } else { "; " })
                .with(words::word(&fault.phrase), Tone::Warning);
        }
        canvas.line(x, place.y, place.right(), &row);
        let is_cut =
            x.saturating_add(row_width(&row)) > place.right() || width(&encoding) > self.encoding;
        is_cut.then(|| {
            format!(
                "{encoding} · {}",
                row.spans[1..].iter().map(|span| span.0.as_str()).collect::<String>()
            )
        })
    }
}

/// Whether a file's row has a text, which is in lower case.
pub fn shows(file: &File, text: &str) -> bool {
    let report = file.report.iter().flat_map(|report| [&report.encoding, &report.problems]);
    let mut others =
        report.chain(file.name_fault.as_ref().map(|fault| &fault.phrase)).map(words::word);
    text.is_empty()
        || file.name.to_lowercase().contains(text)
        || others.any(|it| it.to_lowercase().contains(text))
}

fn tone_of(severity: Severity) -> Tone {
    match severity {
        Severity::Unreadable | Severity::Damaged => Tone::Bad,
        Severity::Legacy | Severity::Doubtful => Tone::Warning,
        Severity::Sound => Tone::Plain,
        Severity::Binary | Severity::Unknown => Tone::Dim,
    }
}
