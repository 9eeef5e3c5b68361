//! Takes an input through repair in batches, and gives each batch's edits.

use super::batches::{Batch, BatchReader, Batches};
use super::compose::{self, Composer, Cursor};
use super::decoding::Decoded;
use super::edit::{Block, Warning};
use super::finder::FindError;
use super::folds::Folds;
use super::options::Options;
use super::plan::Plan;
use super::repairs::Repairs;
use super::summary::Summary;
use super::verify::Verifier;
use crate::detect::Basis;
use crate::diagnosis::HEAD;
use crate::encoding::Encoding;
use crate::format::More;
use crate::format::sql::BinaryValues;
use crate::source::Buffered;

/// For one batch.
const MOST_WARNINGS: usize = 20;

pub struct TextPass {
    pub plan: Plan,
    batches: Batches,
    /// The input from the start of the next block.
    bytes: Vec<u8>,
    decoded: Decoded,
    pub repairs: Repairs,
    cursor: Cursor,
    folds: Folds,
    verifier: Verifier,
}

impl TextPass {
    pub fn new(mut input: Buffered, head: &[u8], options: &Options) -> Result<Self, FindError> {
        let folds = Folds::join_characters(&mut input, head, options)?;
        let head = if folds.is_empty() { head } else { &input.source.read(0, HEAD)? };
        let (plan, reading) = Plan::new(&input, head, options)?;
        let scanner = plan.format.and_then(|format| format.scanner(&plan.head));
        let verifier = Verifier::new(&input.source, head, &plan, options)?;
        let values = plan.is_dump.then(|| BinaryValues::new(head));
        let reader = BatchReader::new(input, reading, values, options);
        Ok(Self {
            plan,
            batches: Batches::Unread(Box::new(reader)),
            bytes: Vec::new(),
            decoded: Decoded::default(),
            repairs: Repairs::new(options, scanner),
            cursor: Cursor::START,
            folds,
            verifier,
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
        let Decoded { text, base: text_base, pieces, has_utf8, has_marks, .. } = &mut self.decoded;
        let (offset, target) = (pieces.offset, self.plan.target);
        let repairs = changes.into_iter().map(|it| compose::of_change(it, text, options));
        let text_edits = self.verifier.check(repairs.collect(), text, &scanned, offset, more)?;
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
        let range = offset..pieces.offset;
        self.verifier.complete(&mut edits, text, *text_base, &self.bytes, range.clone(), more);
        // The buffer stays, as a new one would cost a page fault for every few lines.
        let mut bytes = self.bytes[..(range.end - offset) as usize].to_vec();
        self.folds.restore(&mut bytes, offset, &mut edits);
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
            scanned.warnings.into_iter().take(MOST_WARNINGS).map(warning_at).collect();
        let warning = self.verifier.take_warning();
        warnings.extend(warning.map(|message| Warning { line: 1, column: 1, message }));
        let mut counted = first;
        for edit in &mut edits {
            let at = counted.max((edit.text_offset - *text_base) as usize);
            self.cursor.advance(text.as_bytes(), counted..at);
            (edit.line, edit.column, counted) = (self.cursor.line, self.cursor.column, at);
        }
        self.cursor.advance(text.as_bytes(), counted..scanned.length);

        if *has_utf8 {
            summary.note_encoding(Encoding::UTF_8);
        }
        summary.lossy = summary.lossy || *has_marks && text[..scanned.length].contains('\u{FFFD}');
        text.drain(..scanned.length);
        *text_base += scanned.length as u64;
        let block = Block { offset, bytes, target, edits, warnings };
        summary.add(&block);
        Ok(block)
    }
}
