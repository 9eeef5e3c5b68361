//! The bit pane: the token under the cursor, taken apart.

use std::io;

use ratatui::layout::Rect;

use crate::detect::{Hints, detect_bytes};
use crate::encoding::{Encoding, Token};
use crate::escape::{self, Bytes};
use crate::explain::{Row, Tone, cluster, hex, printable, values};
use crate::scan::suspicious::CONTEXT;
use crate::scan::{Atlas, Passage};
use crate::tui::document::Document;
use crate::tui::paint::{Canvas, cut_end, indented};
use crate::tui::viewport::Viewport;
use crate::tui::words::{self, say};
use crate::workbench::guesses::Guesses;
use crate::workbench::story::note_at;

/// How far an escaped run is followed to either side of the cursor.
pub const RUN_REACH: u64 = 1024;
const RUN_PREVIEW: u16 = 28;

#[derive(Default)]
pub struct Bits(Vec<Row>);

fn warning(label: String, text: impl Into<String>) -> Row {
    Row::labelled(label).with(text, Tone::Warning)
}

impl Bits {
    pub fn prepare(&mut self, doc: &Document, view: &Viewport) -> io::Result<()> {
        self.0.clear();
        let (Some(window), Some(token)) = (&view.scene.window, view.scene.token) else {
            let text = match view.allows_end {
                true => say!("bits-at-end"),
                false => say!("bits-empty", key "insert", key "scratch"),
            };
            self.0.push(Row::default().with(text, Tone::Dim));
            return Ok(());
        };
        let subject = window.chunk().subject(token);
        let mut rows = words::worded(subject.rows());
        if let Some(field) = view.scene.packed.iter().find(|field| field.contains(&view.cursor)) {
            let bytes = doc.source().read(field.start, (field.end - field.start) as usize)?;
            let digits = Row::labelled("").plain(hex(&bytes));
            rows = words::worded(values::packed_row(&bytes)).into_iter().chain([digits]).collect();
        } else if doc.is_binary() {
            let numbers =
                words::worded(values::rows(&doc.source().read(view.cursor, values::WIDEST)?));
            let is_text = token.chars().any(|c| !c.is_control());
            rows.truncate(if is_text { rows.len() } else { 0 });
            // In the hex pane the numbers matter most, and in the text the character does.
            let at = if view.is_on_text() { rows.len() } else { rows.len().min(1) };
            rows.splice(at..at, numbers);
        } else {
            // Notes go right under the headline, where a low pane still shows them.
            let after_headline = rows.len().min(if token.is_invalid() { 2 } else { 1 });
            let notes =
                notes(doc, view, token)?.into_iter().chain(words::worded(subject.utf8_likeness()));
            rows.splice(after_headline..after_headline, notes);
            if token.is_invalid() {
                rows.splice(..0, likely_reading(doc, token)?);
            }
        }
        self.0 = rows;
        Ok(())
    }

    pub fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        let area = canvas.pane(
            frame,
            &if doc.is_binary() { say!("pane-values") } else { say!("pane-bits") },
            Tone::Plain,
        );
        canvas.paragraphs(indented(area), &self.0);
    }
}

/// "E9 is é in windows-1252", as the list of problems reads it if that has come so far.
fn likely_reading(doc: &Document, token: Token) -> io::Result<Option<Row>> {
    let listed = doc.open_problems(&(token.offset..token.end()), 1).pop();
    let likely: Option<Encoding> = match listed.zip(doc.listing.list.as_ref()) {
        Some((spot, list)) if doc.chosen_encoding().is_none() => {
            let mut problem = list.get(spot.row)?;
            list.add_alternative(&mut problem, doc.decisions())?;
            problem.decoded_from().or(problem.offers.iter().find_map(|offer| offer.reading))
        }
        _ => Guesses::of_line(doc.atlas(), token.offset)?.other_than(doc.encoding()),
    };
    let Some(other) = likely else { return Ok(None) };
    let window = Atlas::new(doc.source().clone(), other)?.window(token.offset..token.offset + 1)?;
    let reading =
        window.chunk().tokens().next().and_then(|it| window.chunk().subject(it).reading());
    Ok(reading.map(|it| {
        Row::default()
            .with(words::word(&it), Tone::Good)
            .with(format!(" · {}", say!("bits-offers", key "diagnose")), Tone::Dim)
    }))
}

/// What the text around the token has to say about it.
fn notes(doc: &Document, view: &Viewport, token: Token) -> io::Result<Vec<Row>> {
    let mut notes = Vec::new();
    if view.scene.mojibake.iter().any(|range| range.contains(&token.offset)) {
        notes.push(warning(say!("colour-mojibake"), say!("bits-mojibake", key "diagnose")));
    }
    if let Some(run) = escaped_run(doc, view.cursor, RUN_REACH)? {
        let encoding = run
            .encoding
            .unwrap_or_else(|| detect_bytes(&run.bytes, &Hints::default()).encoding_to_read());
        let preview = cut_end(&printable(&encoding.decode(&run.bytes)), RUN_PREVIEW);
        let styles: Vec<_> = run.styles.iter().map(|style| style.name()).collect();
        let styles = styles
            .into_iter()
            .map(str::to_owned)
            .reduce(|inner, outer| say!("bits-style-in", inner, outer))
            .unwrap_or_default();
        notes.push(warning(
            say!("bits-stands-for"),
            say!("bits-escaped", key "unescape", preview, styles, encoding),
        ));
    }

    let window = doc.atlas().window(token.offset.saturating_sub(CONTEXT)..token.end() + CONTEXT)?;
    if !token.is_invalid() {
        notes.extend(
            note_at(doc.atlas(), token.offset)?
                .map(|it| warning(say!("colour-suspicious"), words::word(&it))),
        );
    }
    notes.extend(words::worded(cluster::rows(window.chunk().tokens(), token.offset)));
    Ok(notes)
}

/// What the escaped run at `offset` stands for.
pub fn escaped_run(doc: &Document, offset: u64, reach: u64) -> io::Result<Option<Bytes>> {
    let passage = Passage::read(doc.atlas(), offset.saturating_sub(reach)..offset + reach)?;
    Ok(escape::run_at(&passage.text, passage.index_of(offset)).map(|run| run.meaning))
}
