//! Takes an input through repair in batches, and gives each batch's edits.

use memchr::memmem;

use super::batches::{BATCH, Batch, BatchReader, Batches};
use super::compose::{self, Composer, Cursor};
use super::declarations::relabellings;
use super::decoding::Decoded;
use super::edit::{Block, Cause, Edit, Warning};
use super::finder::FindError;
use super::options::Options;
use super::plan::Plan;
use super::repairs::Repairs;
use super::summary::Summary;
use crate::detect::Basis;
use crate::encoding::Encoding;
use crate::format::sql::BinaryValues;
use crate::format::{Label, More};
use crate::source::{Buffered, Source};

/// How emoji start once they have been read as windows-1252 and as Latin-1.
const GARBLED_EMOJI: [&str; 2] = ["ðŸ", "ð\u{9F}"];
const MOST_CAUTIONS: usize = 20;

pub struct TextPass {
    pub plan: Plan,
    source: Source,
    batches: Batches,
    /// The input from the start of the next block.
    bytes: Vec<u8>,
    decoded: Decoded,
    pub repairs: Repairs,
    cursor: Cursor,
    /// Warnings that wait to see whether the input changes.
    cautions: Vec<Warning>,
    /// Whether a dump's charset is UTF-8 of up to three bytes, once it has said so.
    has_narrow_utf8: Option<bool>,
}

impl TextPass {
    pub fn new(input: Buffered, head: &[u8], options: &Options) -> Result<Self, FindError> {
        let (plan, reading) = Plan::new(&input, head, options)?;
        let scanner = plan.format.and_then(|format| format.scanner(&plan.head));
        let (source, values) =
            (input.source.clone(), plan.is_dump.then(|| BinaryValues::new(head)));
        let reader = BatchReader::new(input, reading, values, options);
        Ok(Self {
            plan,
            source,
            batches: Batches::Unread(Box::new(reader)),
            bytes: Vec::new(),
            decoded: Decoded::default(),
            repairs: Repairs::new(options, scanner),
            cursor: Cursor::START,
            cautions: Vec::new(),
            has_narrow_utf8: None,
        })
    }

    pub fn next_block(
        &mut self,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<Option<Block>, FindError> {
        while let Some(Batch { bytes, decoded, more }) = self.batches.next().transpose()? {
            self.bytes.extend(bytes);
            self.decoded.append(decoded);
            let block = self.repair_batch(more, options, summary)?;
            if !block.bytes.is_empty() || !block.warnings.is_empty() {
                return Ok(Some(block));
            }
        }
        Ok(None)
    }

    fn repair_batch(
        &mut self,
        more: More,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<Block, FindError> {
        let (changes, scanned) = self.repairs.find(&self.decoded.text, more);
        let mut text_edits = self.declarations(scanned.length, &scanned.labels, options)?;
        let Decoded { text, base: text_base, pieces, has_utf8, has_marks, .. } = &mut self.decoded;
        text_edits.extend(changes.into_iter().map(|it| compose::of_change(it, text, options)));
        text_edits.sort_by_key(|edit| edit.range.start);

        let (offset, target) = (pieces.offset, self.plan.target);
        let composer = Composer {
            options,
            target,
            text: &text[..scanned.length],
            text_base: *text_base,
            bytes: &self.bytes,
            base: offset,
            pieces,
            summary,
            is_guess: self.plan.detection.as_ref().is_some_and(|it| it.basis != Basis::Bom),
            confidence_of_loss: (self.plan.detection.as_ref().filter(|it| !it.mixed))
                .map_or(1.0, |it| it.confidence),
        };
        let mut edits = composer.compose(text_edits);
        // The buffer stays, as a new one would cost a page fault for every few lines.
        let bytes = self.bytes[..(pieces.offset - offset) as usize].to_vec();
        self.bytes.drain(..bytes.len());

        // A BOM takes up no column.
        let first =
            if offset == 0 && text.starts_with('\u{FEFF}') { 3.min(scanned.length) } else { 0 };
        let warning_at = |(at, message): (usize, String)| {
            let mut cursor = self.cursor;
            cursor.advance(text.as_bytes(), first.min(at)..at);
            Warning { line: cursor.line, column: cursor.column, message }
        };
        let mut warnings: Vec<_> =
            scanned.warnings.into_iter().take(MOST_CAUTIONS).map(warning_at).collect();
        let room = MOST_CAUTIONS.saturating_sub(self.cautions.len());
        self.cautions.extend(scanned.cautions.into_iter().take(room).map(warning_at));
        let mut counted = first;
        for edit in &mut edits {
            let at = counted.max((edit.text_offset - *text_base) as usize);
            self.cursor.advance(text.as_bytes(), counted..at);
            (edit.line, edit.column, counted) = (self.cursor.line, self.cursor.column, at);
        }
        self.cursor.advance(text.as_bytes(), counted..scanned.length);

        let is_too_wide = |it: &&Edit| it.applied && it.text.contains(|c: char| c > '\u{FFFF}');
        if self.has_narrow_utf8 == Some(true)
            && let Some(&Edit { line, column, .. }) = edits.iter().find(is_too_wide)
        {
            let message =
                "MySQL's utf8 cannot hold this character; import it as utf8mb4".to_owned();
            warnings.push(Warning { line, column, message });
            self.has_narrow_utf8 = Some(false);
        }
        if *has_utf8 {
            summary.note_encoding(Encoding::UTF_8);
        }
        summary.lossy = summary.lossy || *has_marks && text[..scanned.length].contains('\u{FFFD}');
        text.drain(..scanned.length);
        *text_base += scanned.length as u64;
        let mut block = Block { offset, bytes, target, edits, warnings };
        summary.add(&block);
        if summary.changed {
            block.warnings.append(&mut self.cautions);
        }
        Ok(block)
    }

    /// Edits to the first `length` bytes of the text at hand, for the labels that would be false.
    fn declarations(
        &mut self,
        length: usize,
        labels: &[Label],
        options: &Options,
    ) -> Result<Vec<Edit>, FindError> {
        let Plan { format, encoding, target, is_ascii, .. } = self.plan;
        if !options.updates_declarations || is_ascii || target != Encoding::UTF_8 {
            return Ok(Vec::new());
        }
        let (text, mut found) = (&self.decoded.text[..length], Vec::new());
        if self.decoded.base == 0 {
            found = relabellings(text, format, encoding, target);
        }
        for label in labels {
            let is_narrow = label.encoding == target
                && !text[label.range.clone()].eq_ignore_ascii_case(label.for_utf8)
                && label.for_utf8.ends_with("mb4");
            if is_narrow && self.has_narrow_utf8.is_none() {
                self.has_narrow_utf8 = Some(!options.repairs || !has_garbled_emoji(&self.source)?);
            }
            if label.encoding != target || is_narrow && self.has_narrow_utf8 == Some(false) {
                found.push((label.range.clone(), label.for_utf8.to_owned()));
            }
        }
        let edit = |(range, label)| Edit::of_text(text, range, label, Cause::Declaration);
        Ok(found.into_iter().map(edit).collect())
    }
}

fn has_garbled_emoji(source: &Source) -> std::io::Result<bool> {
    for offset in (0..source.size()).step_by(BATCH) {
        let bytes = source.read(offset, BATCH + 3)?;
        if GARBLED_EMOJI.iter().any(|start| memmem::find(&bytes, start.as_bytes()).is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}
