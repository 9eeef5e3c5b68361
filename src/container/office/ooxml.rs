//! Where the text is in the formats of Excel, Word and PowerPoint.

use std::collections::HashSet;
use std::io;

use super::cells::{Cell, Pins};
use super::paragraphs::{Role, Spelling, without_excel_escapes};
use super::xml::{Element, Node};
use super::{Layout, Package, Roles};
use crate::container::broken;
use crate::container::limits::{LONGEST_PIECE, past};
use crate::format::transcript::Pin;

/// The first cell of each shared string is kept in memory, at 12 bytes each.
const MOST_STRINGS: usize = 1 << 25;
/// The elements whose text is a formula.
const FORMULAS: [&str; 6] =
    ["f", "formula", "formula1", "formula2", "definedName", "calculatedColumnFormula"];
/// Each kind of Word's further parts, and what its paragraphs are called.
#[rustfmt::skip]
const WORD_PARTS: [(&str, &str); 5] = [
    ("header", "header"), ("footer", "footer"), ("footnotes", "footnote paragraph"),
    ("endnotes", "endnote paragraph"), ("comments", "comment paragraph"),
];

enum Part {
    /// Its own cells hold text only if they are inline strings.
    Sheet(usize),
    SharedStrings,
    Comments(usize),
    /// Each paragraph has this name and its number.
    Numbered(String),
    /// All paragraphs have this place.
    Named(String),
}

#[derive(Default)]
pub struct Ooxml {
    parts: Vec<(String, Part)>,
    /// The names of `parts`, in lower case.
    known: HashSet<String>,
    sheets: Vec<String>,
    /// For each shared string, the first sheet and cell that show it. Row 0 stands for none.
    first_uses: Vec<(u32, Cell)>,
    pins: Pins,
}

struct Relationship {
    id: String,
    /// The last word of its type.
    kind: String,
    target: String,
}

/// The parts that the part `owner` refers to. The package itself has the empty name.
fn relationships(package: &Package, owner: &str) -> io::Result<Vec<Relationship>> {
    let (folder, file) = owner.split_at(owner.rfind('/').map_or(0, |at| at + 1));
    let (name, mut found) = (format!("{folder}_rels/{file}.rels"), Vec::new());
    let of_element = |element: &Element| {
        let target = resolve(folder, &element.attribute("Target")?);
        let kind = element.attribute("Type")?.rsplit('/').next()?.to_owned();
        let is_inside = element.attribute("TargetMode").is_none_or(|it| it != "External");
        (is_inside && package.has(&target)).then_some(())?;
        Some(Relationship { id: element.attribute("Id")?, kind, target })
    };
    if package.has(&name) {
        package.for_each_element(&name, |element| found.extend(of_element(element)))?;
    }
    Ok(found)
}

fn resolve(folder: &str, target: &str) -> String {
    let mut path = Vec::new();
    let start = if target.starts_with('/') { "" } else { folder };
    for step in start.split('/').chain(target.split('/')) {
        match step {
            "" | "." => {}
            ".." => _ = path.pop(),
            name => path.push(name),
        }
    }
    path.join("/")
}

pub fn survey(package: &Package) -> io::Result<Ooxml> {
    let main = relationships(package, "")?.into_iter().find(|it| it.kind == "officeDocument");
    let main = main.ok_or_else(|| broken("document", "it has no main part"))?.target;
    let (mut layout, related) = (Ooxml::default(), relationships(package, &main)?);
    // The sheets or the slides, in the order that the user sees, each with its name.
    let (mut root, mut pages) = (None, Vec::new());
    package.for_each_element(&main, |element| {
        root.get_or_insert_with(|| element.name().to_owned());
        if ["sheet", "sldId"].contains(&element.name()) {
            let id = element.relationship();
            let page = related.iter().find(|it| Some(&it.id) == id.as_ref());
            pages.extend(
                page.map(|it| (&*it.target, element.attribute("name").unwrap_or_default())),
            );
        }
    })?;
    match root.as_deref() {
        Some("workbook") => {
            layout.survey_formulas_and_cells(package, &main, 0)?;
            let strings = related.iter().filter(|it| it.kind == "sharedStrings").take(1);
            strings.for_each(|it| _ = layout.add(&it.target, Part::SharedStrings));
            pages.into_iter().try_for_each(|(part, name)| layout.add_sheet(package, part, name))?;
        }
        Some("document") => {
            layout.add(&main, Part::Numbered("paragraph".to_owned()));
            for (kind, noun) in WORD_PARTS {
                for it in related.iter().filter(|it| it.kind == kind) {
                    layout.add(&it.target, Part::Numbered(noun.to_owned()));
                }
            }
        }
        Some("presentation") => {
            for (number, (part, _)) in (1u64..).zip(pages) {
                if layout.add(part, Part::Named(format!("slide {number}"))) {
                    for it in
                        relationships(package, part)?.iter().filter(|it| it.kind == "notesSlide")
                    {
                        layout.add(&it.target, Part::Named(format!("notes of slide {number}")));
                    }
                }
            }
        }
        _ => return Err(broken("document", "it is no workbook, text or presentation")),
    }
    Ok(layout)
}

impl Cell {
    /// Follows the rows and cells of a sheet, which may leave out their names.
    fn advance(&mut self, element: &Element) {
        match element.name() {
            "row" => {
                let row = element.attribute("r").and_then(|it| it.parse().ok());
                *self = Self { row: row.unwrap_or(self.row.saturating_add(1)), column: 0 };
            }
            "c" => {
                let next = Self { column: self.column.saturating_add(1), ..*self };
                *self = element.attribute("r").and_then(|it| Self::parse(&it)).unwrap_or(next);
            }
            _ => {}
        }
    }
}

impl Ooxml {
    /// Returns whether the part is new.
    fn add(&mut self, name: &str, part: Part) -> bool {
        let is_new = self.known.insert(name.to_lowercase());
        self.parts.extend(is_new.then(|| (name.to_owned(), part)));
        is_new
    }

    fn add_sheet(&mut self, package: &Package, part: &str, name: String) -> io::Result<()> {
        let sheet = self.sheets.len();
        if !self.known.insert(part.to_lowercase()) {
            return Ok(());
        }
        if self.survey_formulas_and_cells(package, part, sheet)? {
            self.parts.push((part.to_owned(), Part::Sheet(sheet)));
        }
        for Relationship { kind, target, .. } in relationships(package, part)? {
            match &*kind {
                "comments" => _ = self.add(&target, Part::Comments(sheet)),
                "drawing" => _ = self.add(&target, Part::Named(format!("{name}, text box"))),
                "table" if self.known.insert(target.to_lowercase()) => {
                    self.survey_formulas_and_cells(package, &target, sheet)?;
                }
                _ => {}
            }
        }
        self.sheets.push(name);
        Ok(())
    }

    /// Notes what a part of a workbook quotes, and the shared strings that it shows. Returns whether
    /// it has inline strings.
    fn survey_formulas_and_cells(
        &mut self,
        package: &Package,
        part: &str,
        sheet: usize,
    ) -> io::Result<bool> {
        let (mut cell, mut is_shared, mut has_inline) = (Cell::default(), false, false);
        let (mut is_formula, mut is_index, mut text) = (false, false, String::new());
        package.read(part, |node| {
            match node {
                Node::Start(element) => {
                    let name = element.name();
                    cell.advance(&element);
                    text.clear();
                    (is_formula, is_index) = (FORMULAS.contains(&name), is_shared && name == "v");
                    match name {
                        "c" => is_shared = element.attribute("t").is_some_and(|it| it == "s"),
                        "is" => has_inline = true,
                        // Excel calls a workbook corrupt if a heading differs from its column's name.
                        "tableColumn" => {
                            self.pins.add(
                                &without_excel_escapes(
                                    &element.attribute("name").unwrap_or_default(),
                                ),
                                Pin::HEADING,
                            );
                        }
                        _ => {}
                    }
                }
                Node::Text(more, _) if (is_formula || is_index) && text.len() < LONGEST_PIECE => {
                    text.push_str(more);
                }
                Node::Text(..) => {}
                Node::End => {
                    if std::mem::take(&mut is_formula) {
                        self.pins.add_formula(&without_excel_escapes(&text));
                    }
                    if let Some(Ok(index)) =
                        std::mem::take(&mut is_index).then(|| text.trim().parse())
                    {
                        self.note_use(index, (sheet as u32, cell))?;
                    }
                }
            }
            Ok(())
        })?;
        Ok(has_inline)
    }

    fn note_use(&mut self, index: usize, place: (u32, Cell)) -> io::Result<()> {
        if index >= MOST_STRINGS {
            return Err(past(format_args!("it has over {MOST_STRINGS} different strings")));
        }
        if index >= self.first_uses.len() {
            self.first_uses.resize(index + 1, Default::default());
        }
        if self.first_uses[index].1.row == 0 {
            self.first_uses[index] = place;
        }
        Ok(())
    }

    fn place_of_string(&self, index: usize) -> String {
        match self.first_uses.get(index).filter(|it| it.1.row > 0) {
            Some(&(sheet, cell)) => cell.place(self.sheets.get(sheet as usize).map_or("", |it| it)),
            None => format!("unused string {}", index + 1),
        }
    }

    fn roles<'a>(&'a self, part: &'a Part) -> Roles<'a> {
        let (mut cell, mut count) = (Cell::default(), 0);
        Box::new(move |element| {
            let place = match (part, element.name()) {
                (_, "t") => return Role::Run,
                (_, "br" | "cr" | "tab" | "ptab" | "sym" | "noBreakHyphen") => return Role::Break,
                // A phonetic guide counts the characters of its string.
                (_, "rPh") => return Role::Skipped(Some(Pin::RESTATED)),
                (Part::Sheet(sheet), "is") => cell.place(&self.sheets[*sheet]),
                (Part::SharedStrings, "si") => self.place_of_string(count),
                (Part::Comments(sheet), "comment") => {
                    let cell = element.attribute("ref").unwrap_or_default();
                    format!("comment on {}!{cell}", self.sheets[*sheet])
                }
                (Part::Numbered(noun), "p") => format!("{noun} {}", count + 1),
                (Part::Named(place), "p") => place.clone(),
                _ => {
                    cell.advance(element);
                    return Role::Other;
                }
            };
            count += 1;
            Role::Paragraph(place)
        })
    }
}

impl Layout for Ooxml {
    fn parts(&self) -> Vec<(&str, Spelling, Roles<'_>)> {
        let spelling = |part: &Part| match part {
            Part::Sheet(_) | Part::SharedStrings | Part::Comments(_) => Spelling::Excel,
            Part::Numbered(_) => Spelling::Word,
            Part::Named(_) => Spelling::Plain,
        };
        self.parts.iter().map(|(name, part)| (&**name, spelling(part), self.roles(part))).collect()
    }

    fn sheet_names(&self) -> Vec<&str> {
        self.sheets.iter().map(String::as_str).collect()
    }

    fn pins(&self) -> &Pins {
        &self.pins
    }
}
