//! The options of the save prompt.

use anyhow::Result;
use crossterm::event::KeyEvent;

use crate::encoding::{Encoding, Group};
use crate::explain::{Row, Tone};
use crate::scan::suspicious::LineEnd;
use crate::tui::document::Document;
use crate::tui::keymap::typed_char;
use crate::tui::widgets::Editor;
use crate::tui::words::say;
use crate::workbench::save::Form;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Control {
    #[default]
    Path,
    Encoding,
    Bom,
    LineEnds,
    Nfc,
    /// Only for an input of fixed records.
    Records,
}

const FIELDS: [Control; 6] = [
    Control::Path,
    Control::Encoding,
    Control::Bom,
    Control::LineEnds,
    Control::Nfc,
    Control::Records,
];
/// `Space` goes through these; any other can be typed.
const ENCODINGS: [&str; 4] = ["", "UTF-8", "UTF-16LE", "windows-1252"];
const BOMS: [Option<bool>; 3] = [None, Some(true), Some(false)];
const LINE_ENDS: [Option<LineEnd>; 3] = [None, Some(LineEnd::Lf), Some(LineEnd::CrLf)];

#[derive(Default)]
pub struct Options {
    /// The one that has the keyboard.
    pub field: Control,
    /// Empty for the document's own.
    pub encoding: Editor,
    bom: Option<bool>,
    line_end: Option<LineEnd>,
    is_nfc: bool,
    pub has_line_per_record: bool,
}

/// The value `step` places from the current one, going round.
fn stepped<T: Copy + PartialEq>(values: &[T], current: T, step: isize) -> T {
    let index = values.iter().position(|value| *value == current).unwrap_or(0);
    values[(index as isize + step).rem_euclid(values.len() as isize) as usize]
}

/// The texts of a container have only one form.
fn is_transcript(doc: &Document) -> bool {
    doc.container.as_ref().is_some_and(|it| it.has_transcript())
}

fn fields(doc: &Document) -> &'static [Control] {
    if is_transcript(doc) {
        return &FIELDS[..1];
    }
    &FIELDS[..FIELDS.len() - usize::from(doc.analysis.records.is_none())]
}

impl Options {
    pub fn form(&self, doc: &Document) -> Result<Form> {
        if is_transcript(doc) {
            return Ok(Form::plain(Encoding::UTF_8));
        }
        let name = self.encoding.text.trim();
        let is_own = name.is_empty() || name == doc.encoding().name();
        let encoding: Encoding = if is_own { doc.encoding() } else { name.parse()? };
        Ok(Form { encoding, bom: self.bom, line_end: self.line_end, is_nfc: self.is_nfc })
    }

    pub fn set_form(&mut self, form: Form) {
        self.encoding = Editor::with(form.encoding.to_string());
        (self.bom, self.line_end, self.is_nfc) = (form.bom, form.line_end, form.is_nfc);
    }

    pub fn move_field(&mut self, step: isize, doc: &Document) {
        self.field = stepped(fields(doc), self.field, step);
    }

    pub fn change_value(&mut self, step: isize, doc: &Document) {
        match self.field {
            Control::Path => {}
            Control::Encoding => {
                self.encoding = Editor::with(stepped(&ENCODINGS, &self.encoding.text, step).into())
            }
            Control::Bom => self.bom = stepped(&BOMS, self.bom, step),
            Control::LineEnds => self.line_end = stepped(&LINE_ENDS, self.line_end, step),
            Control::Nfc => self.is_nfc = !self.is_nfc,
            Control::Records => {
                self.has_line_per_record = !self.has_line_per_record;
                // Whoever wants lines wants them off the mainframe.
                if self.has_line_per_record
                    && self.encoding.text.is_empty()
                    && doc.encoding().group() == Group::Ebcdic
                {
                    self.encoding = Editor::with(Encoding::UTF_8.to_string());
                }
            }
        }
    }

    /// A typed name replaces one that `Space` has chosen.
    pub fn type_encoding(&mut self, key: KeyEvent) {
        if typed_char(key).is_some() && ENCODINGS[1..].contains(&self.encoding.text.as_str()) {
            self.encoding = Editor::default();
        }
        self.encoding.press(key);
    }

    pub fn rows(&self, doc: &Document) -> Vec<Row> {
        let kept = || say!("save-kept");
        let label_and_value = |field| match field {
            Control::Path | Control::Encoding => (
                say!("save-encoding"),
                match self.form(doc).map(|form| form.encoding) {
                    Ok(to) if to == doc.encoding() => format!("{to}, {}", kept()),
                    Ok(to) => format!("{} → {to}", doc.encoding()),
                    Err(_) => self.encoding.text.clone(),
                },
            ),
            Control::Bom => (
                "BOM".to_owned(),
                match self.bom {
                    None => kept(),
                    Some(true) => say!("save-bom-add"),
                    Some(false) => say!("save-bom-remove"),
                },
            ),
            Control::LineEnds => (
                say!("save-line-ends"),
                self.line_end.map_or_else(
                    || say!("save-line-ends-kept"),
                    |end| format!("{end:?}").to_uppercase(),
                ),
            ),
            Control::Nfc => {
                ("NFC".to_owned(), if self.is_nfc { say!("save-compose") } else { kept() })
            }
            Control::Records => (
                say!("save-records"),
                match &doc.analysis.records {
                    Some(records) if self.has_line_per_record => {
                        say!("save-lines", length = usize::from(records.length))
                    }
                    _ => say!("save-line-ends-kept"),
                },
            ),
        };
        let row = |&field: &Control| match label_and_value(field) {
            (label, value) if field == self.field => {
                Row::labelled(label).with(format!("◂ {value} ▸"), Tone::Strong)
            }
            (label, value) => Row::labelled(label).plain(value),
        };
        fields(doc)[1..].iter().map(row).collect()
    }
}
