//! Where the text is in OpenDocument, the format of LibreOffice.

use std::io;

use super::cells::{Cell, Pins};
use super::paragraphs::{Role, Spelling};
use super::xml::Element;
use super::{Layout, Package, Roles};
use crate::format::transcript::Pin;

pub const CONTENT: &str = "content.xml";
/// Holds the headers and footers.
const STYLES: &str = "styles.xml";
const MANIFEST: &str = "META-INF/manifest.xml";

#[derive(Default)]
pub struct OpenDocument {
    is_spreadsheet: bool,
    has_styles: bool,
    sheets: Vec<String>,
    pins: Pins,
}

/// Whether the manifest says that some member is encrypted.
pub fn is_encrypted(package: &Package) -> io::Result<bool> {
    let mut is_encrypted = false;
    if package.has(MANIFEST) {
        package.for_each_element(MANIFEST, |it| is_encrypted |= it.name() == "encryption-data")?;
    }
    Ok(is_encrypted)
}

pub fn survey(package: &Package) -> io::Result<OpenDocument> {
    let mut layout = OpenDocument { has_styles: package.has(STYLES), ..OpenDocument::default() };
    package.for_each_element(CONTENT, |element| match element.name() {
        "spreadsheet" => layout.is_spreadsheet = true,
        "table" if layout.is_spreadsheet => layout.sheets.extend(element.attribute("name")),
        "table-cell" | "content-validation" | "named-expression" => {
            let formulas = ["formula", "condition", "expression"].map(|it| element.attribute(it));
            formulas.iter().flatten().for_each(|formula| layout.pins.add_formula(formula));
        }
        _ => {}
    })?;
    Ok(layout)
}

/// Where a walk through a part has come to.
#[derive(Default)]
struct Walk {
    /// What a paragraph outside of a sheet or a slide is called.
    noun: &'static str,
    is_spreadsheet: bool,
    paragraphs: u64,
    slides: u64,
    sheet: Option<String>,
    cell: Cell,
    /// One element may stand for many equal rows or cells. This is the last that it covers.
    reached: Cell,
    pin: Option<Pin>,
}

impl Walk {
    fn role_of(&mut self, element: &Element) -> Role {
        let repeats = |name| element.attribute(name).and_then(|it| it.parse().ok()).unwrap_or(1);
        match element.name() {
            "p" | "h" => {
                self.paragraphs += 1;
                let place = match &self.sheet {
                    Some(sheet) => self.cell.place(sheet),
                    None if self.slides > 0 => format!("slide {}", self.slides),
                    None => format!("{} {}", self.noun, self.paragraphs),
                };
                return Role::MixedParagraph(place, self.pin);
            }
            "s" | "tab" | "line-break" => return Role::Break,
            "annotation" | "note" | "frame" | "custom-shape" | "ruby-text" => return Role::Aside,
            "binary-data" | "script" => return Role::Skipped(None),
            "page" => self.slides += 1,
            "table" if self.is_spreadsheet => {
                (self.sheet, self.reached) = (element.attribute("name"), Cell::default());
            }
            "table-row" => {
                self.cell.row = self.reached.row.saturating_add(1);
                let row = self.reached.row.saturating_add(repeats("number-rows-repeated"));
                self.reached = Cell { row, column: 0 };
            }
            "table-cell" | "covered-table-cell" if self.is_spreadsheet => {
                self.cell.column = self.reached.column.saturating_add(1);
                self.reached.column =
                    self.reached.column.saturating_add(repeats("number-columns-repeated"));
                // The text of a formula or a number only shows its value.
                let is_text = element.attribute("value-type").is_none_or(|it| it == "string");
                if !is_text || element.attribute("formula").is_some() {
                    return Role::Skipped(None);
                }
                self.pin = element.attribute("string-value").map(|_| Pin::RESTATED);
            }
            _ => {}
        }
        Role::Other
    }
}

impl Layout for OpenDocument {
    fn parts(&self) -> Vec<(&str, Spelling, Roles<'_>)> {
        let part = |(name, noun): (&'static str, &'static str)| {
            let is_spreadsheet = self.is_spreadsheet && name == CONTENT;
            let mut walk = Walk { noun, is_spreadsheet, ..Walk::default() };
            (name, Spelling::Plain, Box::new(move |it: &Element| walk.role_of(it)) as Roles)
        };
        let styles = self.has_styles.then_some((STYLES, "header or footer"));
        [(CONTENT, "paragraph")].into_iter().chain(styles).map(part).collect()
    }

    fn sheet_names(&self) -> Vec<&str> {
        self.sheets.iter().map(String::as_str).collect()
    }

    fn pins(&self) -> &Pins {
        &self.pins
    }
}
