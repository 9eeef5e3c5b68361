//! The bit pane: the token under the cursor, taken apart.

use std::io;

use ratatui::layout::Rect;

use crate::detect::{Hints, detect_bytes};
use crate::encoding::{Encoding, Token};
use crate::escape::{self, Bytes};
use crate::explain::{Row, Tone, cluster, printable, values};
use crate::scan::suspicious::{CONTEXT, Scanner};
use crate::scan::{Atlas, Passage};
use crate::tui::document::Document;
use crate::tui::paint::{Canvas, cut_end, indented};
use crate::tui::viewport::Viewport;
use crate::workbench::guesses::Guesses;

/// How far an escaped run is followed to either side of the cursor.
pub const RUN_REACH: u64 = 1024;
const RUN_PREVIEW: u16 = 28;

#[derive(Default)]
pub struct Bits(Vec<Row>);

fn warning(label: &str, text: impl Into<String>) -> Row {
    Row::labelled(label).with(text, Tone::Warning)
}

impl Bits {
    pub fn prepare(&mut self, doc: &Document, view: &Viewport) -> io::Result<()> {
        self.0.clear();
        let (Some(window), Some(token)) = (&view.scene.window, view.scene.token) else {
            let text = match view.allows_end {
                true => "the end of the input: typing appends",
                false => "no bytes here; a inserts some, and i opens a scratch line",
            };
            self.0.push(Row::default().with(text, Tone::Dim));
            return Ok(());
        };
        let subject = window.chunk().subject(token);
        let worded = |rows: Vec<crate::explain::PhraseRow>| {
            rows.iter().map(|it| it.worded(Default::default())).collect::<Vec<_>>()
        };
        let mut rows = worded(subject.rows());
        if doc.is_binary() {
            let numbers = worded(values::rows(&doc.source().read(view.cursor, values::WIDEST)?));
            let is_text = token.chars().any(|c| !c.is_control());
            rows.truncate(if is_text { rows.len() } else { 0 });
            // In the hex pane the numbers matter most, and in the text the character does.
            let at = if view.is_on_text() { rows.len() } else { rows.len().min(1) };
            rows.splice(at..at, numbers);
        } else {
            // Notes go right under the headline, where a low pane still shows them.
            let after_headline = rows.len().min(if token.is_invalid() { 2 } else { 1 });
            let notes = notes(doc, view, token)?
                .into_iter()
                .chain(worded(Vec::from_iter(subject.utf8_likeness())));
            rows.splice(after_headline..after_headline, notes);
            if token.is_invalid() {
                rows.splice(..0, likely_reading(doc, token)?);
            }
        }
        self.0 = rows;
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        let area = canvas.pane(frame, if doc.is_binary() { "Values" } else { "Bits" }, Tone::Plain);
        canvas.paragraphs(indented(area), &self.0);
    }
}

/// "E9 is é in windows-1252", as the list of problems reads it if that has come so far.
fn likely_reading(doc: &Document, token: Token) -> io::Result<Option<Row>> {
    let listed = doc.open_problems(&(token.offset..token.end()), 1).pop();
    let listed = listed.zip(doc.listing.list.as_ref()).map(|(spot, list)| list.get(spot.index));
    let likely: Option<Encoding> = match listed.transpose()? {
        Some(problem) if doc.chosen_encoding().is_none() || problem.decoded_from().is_some() => {
            problem.decoded_from()
        }
        _ => Guesses::of_line(doc.atlas(), token.offset)?.other_than(doc.encoding()),
    };
    let Some(other) = likely else { return Ok(None) };
    let window = Atlas::new(doc.source().clone(), other)?.window(token.offset..token.offset + 1)?;
    let reading =
        window.chunk().tokens().next().and_then(|it| window.chunk().subject(it).reading());
    Ok(reading.map(|it| {
        Row::default().with(it.to_string(), Tone::Good).with(" · m offers the edit", Tone::Dim)
    }))
}

/// What the text around the token has to say about it.
fn notes(doc: &Document, view: &Viewport, token: Token) -> io::Result<Vec<Row>> {
    let mut notes = Vec::new();
    if view.scene.mojibake.iter().any(|range| range.contains(&token.offset)) {
        notes.push(warning("mojibake", "this looks garbled; m shows how it happened"));
    }
    if let Some(run) = escaped_run(doc, view.cursor, RUN_REACH)? {
        let encoding = run
            .encoding
            .unwrap_or_else(|| detect_bytes(&run.bytes, &Hints::default()).encoding_to_read());
        let preview = cut_end(&printable(&encoding.decode(&run.bytes)), RUN_PREVIEW);
        let styles: Vec<_> = run.styles.iter().map(|style| style.name()).collect();
        let styles = styles.join(" in ");
        notes.push(warning(
            "stands for",
            format!("{preview} ({styles}, {encoding}) · Enter opens it"),
        ));
    }

    let window = doc.atlas().window(token.offset.saturating_sub(CONTEXT)..token.end() + CONTEXT)?;
    let mut scanner = Scanner::new(doc.encoding());
    if token.chars().any(|c| c == '\n' || c == '\r') {
        scanner.first_line_end = doc.atlas().first_line_end()?;
    }
    let suspicions = window.chunk().suspicions(&mut scanner);
    let here = suspicions.iter().find(|found| found.range.contains(&token.offset));
    notes.extend(here.map(|found| warning("suspicious", found.message())));
    notes.extend(
        cluster::rows(window.chunk().tokens(), token.offset)
            .iter()
            .map(|it| it.worded(Default::default())),
    );
    Ok(notes)
}

/// What the escaped run at `offset` stands for.
pub fn escaped_run(doc: &Document, offset: u64, reach: u64) -> io::Result<Option<Bytes>> {
    let passage = Passage::read(doc.atlas(), offset.saturating_sub(reach)..offset + reach)?;
    Ok(escape::run_at(&passage.text, passage.index_of(offset)).map(|run| run.meaning))
}
