//! Takes mail message by message, and each part and header of a message by its own charset.

use std::ops::Range;

use super::compose::Cursor;
use super::edit::{Block, Cause, Edit, Warning};
use super::finder::{FindError, Fixed, fix_part};
use super::options::{OnError, Options};
use super::summary::Summary;
use crate::detect::{BLOCK, Hints};
use crate::diagnosis::Intake;
use crate::encoding::Encoding;
use crate::format::mail::{self, Header, Message, Relabelling, Text, Transfer};
use crate::format::{Format, More};
use crate::mojibake::Repairer;
use crate::source::Buffered;

/// A longer message is passed through, since it would have to be held in memory.
const LONGEST_MESSAGE: usize = if cfg!(test) { 64 << 10 } else { 32 << 20 };

pub struct MailPass {
    intake: Intake,
    bytes: Vec<u8>,
    offset: u64,
    cursor: Cursor,
    is_mailbox: bool,
    /// Whether `bytes` start within a message that is too long.
    is_passing: bool,
    has_ended: bool,
    repairer: Repairer,
}

impl MailPass {
    pub fn new(input: Buffered, head: &[u8], options: &Options) -> Self {
        let (intake, is_mailbox) = (Intake::new(input), mail::is_mailbox(head));
        let (bytes, cursor) = (Vec::new(), Cursor::START);
        Self {
            intake,
            bytes,
            offset: 0,
            cursor,
            is_mailbox,
            is_passing: false,
            has_ended: false,
            repairer: Repairer::new(options.chain.clone()),
        }
    }

    pub fn next_block(
        &mut self,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<Option<Block>, FindError> {
        let (length, is_whole) = self.read_message()?;
        if length == 0 {
            return Ok(None);
        }
        let bytes: Vec<u8> = self.bytes.drain(..length).collect();
        let mut reader = Reader {
            bytes: &bytes,
            options,
            summary,
            repairer: &mut self.repairer,
            edits: Vec::new(),
            warnings: Vec::new(),
        };
        match (std::mem::replace(&mut self.is_passing, !is_whole), is_whole) {
            (true, _) => {}
            (false, true) => reader.read()?,
            (false, false) => {
                let limit = LONGEST_MESSAGE >> 20;
                reader.warnings.push((
                    0,
                    format!("a message of over {limit} MiB starts here, and is not repaired"),
                ));
            }
        }
        let Reader { mut edits, warnings, .. } = reader;
        let warning_at = |(at, message): (usize, String)| {
            let mut cursor = self.cursor;
            cursor.advance(&bytes, 0..at);
            Warning { line: cursor.line, column: cursor.column, message }
        };
        let warnings = warnings.into_iter().map(warning_at).collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        let (mut counted, mut end) = (0, 0);
        edits.retain(|edit| {
            edit.range.start >= end && {
                end = edit.range.end;
                true
            }
        });
        for edit in &mut edits {
            self.cursor.advance(&bytes, counted..edit.range.start as usize);
            (edit.line, edit.column, counted) =
                (self.cursor.line, self.cursor.column, edit.range.start as usize);
            edit.range = self.offset + edit.range.start..self.offset + edit.range.end;
            edit.text_offset = edit.range.start;
        }
        self.cursor.advance(&bytes, counted..length);
        let block = Block { offset: self.offset, bytes, target: Encoding::UTF_8, edits, warnings };
        self.offset += length as u64;
        summary.add(&block);
        Ok(Some(block))
    }

    /// The length of the next block, and whether a message ends with it.
    fn read_message(&mut self) -> std::io::Result<(usize, bool)> {
        // The end of a line and the start of a separator may lie on either side of a read.
        const OVERLAP: usize = 8;
        let mut searched = 0;
        loop {
            let next = self.is_mailbox.then(|| mail::next_message(&self.bytes, searched)).flatten();
            if let Some(end) = next.or(self.has_ended.then_some(self.bytes.len())) {
                return Ok((end, true));
            }
            searched = self.bytes.len().saturating_sub(OVERLAP);
            if searched > if self.is_passing { BLOCK } else { LONGEST_MESSAGE } {
                return Ok((searched, false));
            }
            self.has_ended = self.intake.read(BLOCK, &mut self.bytes)? == More::None;
        }
    }
}

/// Finds the edits of one message. Their ranges count from its start.
struct Reader<'a> {
    bytes: &'a [u8],
    options: &'a Options,
    summary: &'a mut Summary,
    repairer: &'a mut Repairer,
    edits: Vec<Edit>,
    warnings: Vec<(usize, String)>,
}

/// Whether a reader who believes the label of some bytes gets the text that their edits give.
fn is_sound(fixed: &Fixed, label: Option<Encoding>, bytes: &[u8]) -> bool {
    let text = fixed.output.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&fixed.output);
    let is_read_right = |label: Encoding| label.decode(bytes).as_bytes() == text;
    fixed.summary.repairs == 0
        && label.map_or(bytes.is_ascii() && !fixed.summary.changed, is_read_right)
}

impl Reader<'_> {
    fn read(&mut self) -> Result<(), FindError> {
        let message = match Message::parse(self.bytes) {
            Ok(message) => message,
            Err(error) => {
                self.warnings
                    .push((0, format!("this message is malformed, and is not repaired: {error}")));
                return Ok(());
            }
        };
        message.texts.iter().try_for_each(|text| self.read_text(text, message.line_end))?;
        let usual = message.texts.iter().find_map(|text| text.declared);
        message.headers.iter().try_for_each(|it| self.read_header(it, usual, message.line_end))?;
        for &start in message.sealed.iter().filter(|&&start| !self.bytes[start..].is_ascii()) {
            self.warnings.push((start, "a signed or encrypted part is left as it is".to_owned()));
        }
        let signature = message.headers.iter().find(|it| it.is_signature);
        if let Some(signature) = signature.filter(|_| self.edits.iter().any(|it| it.applied)) {
            let warning = "this signature will not hold for the changed message".to_owned();
            self.warnings.push((signature.value.start, warning));
        }
        if let Some((digits, length)) = message.length {
            let in_body = self
                .edits
                .iter()
                .filter(|it| it.applied && it.range.start >= message.body_start as u64);
            let growth: i64 = in_body
                .map(|it| it.text.len() as i64 - (it.range.end - it.range.start) as i64)
                .sum();
            if growth != 0 {
                self.relabel(&(digits, (length as i64 + growth).to_string()), "Content-Length");
            }
        }
        Ok(())
    }

    /// Reads a part or a header as an input of its own. `None` for binary data.
    fn reading(
        &mut self,
        bytes: &[u8],
        declared: Option<Encoding>,
        format: &str,
    ) -> Result<Option<Fixed>, FindError> {
        let on_error =
            Some(self.options.on_error).filter(|&it| it != OnError::Stop).unwrap_or(OnError::Keep);
        let options = Options {
            hints: Hints { declared, ..self.options.hints.clone() },
            format: Format::named(format),
            name: None,
            keeps_marked_encoding: false,
            on_error,
            ..self.options.clone()
        };
        let read = fix_part(bytes, &options, self.repairer);
        if matches!(read, Err(FindError::Opaque(_))) { Ok(None) } else { read.map(Some) }
    }

    fn read_text(&mut self, text: &Text, line_end: &str) -> Result<(), FindError> {
        let body = &self.bytes[text.body.clone()];
        let Some(bytes) = text.transfer.unwrap(body) else {
            self.warnings.push((
                text.body.start,
                "this part's Base64 is malformed, so it is not repaired".to_owned(),
            ));
            return Ok(());
        };
        let format = if text.is_html { "html" } else { "text" };
        let Some(reading) = self.reading(&bytes, text.declared, format)? else { return Ok(()) };
        let of_part = reading.warnings.iter().map(|it| (text.body.start, it.message.clone()));
        self.warnings.extend(of_part);
        let is_raw = text.transfer == Transfer::Plain;
        // What is wrapped in ASCII and truly labelled is right for any reader as it stands.
        if (!is_raw || bytes.is_ascii()) && is_sound(&reading, text.declared, &bytes) {
            return Ok(());
        }
        let is_ascii = reading.output.is_ascii();
        if is_raw {
            self.take_edits(reading, text.body.start, &text.name);
        } else if self.options.updates_declarations && reading.summary.changed {
            let range = text.body.start..text.body.start + body.trim_ascii_end().len();
            let spell = |new: &str| {
                text.transfer.wrap(
                    if text.transfer == Transfer::Base64 {
                        new
                    } else {
                        new.trim_end_matches(['\r', '\n'])
                    },
                    line_end,
                )
            };
            if !self.rewrap(reading, range, &text.name, spell) {
                return Ok(());
            }
        }
        if self.options.updates_declarations && !is_ascii {
            // A header that is merely missing does no harm to a text that stays as it is.
            let for_eight_bits = text.for_eight_bits.iter().filter(|_| is_raw && bytes.is_ascii());
            text.for_utf8.iter().chain(for_eight_bits).for_each(|it| self.relabel(it, &text.name));
        }
        Ok(())
    }

    /// Bytes beyond ASCII have no label in a header, so they are likeliest in the `usual` charset.
    fn read_header(
        &mut self,
        header: &Header,
        usual: Option<Encoding>,
        line_end: &str,
    ) -> Result<(), FindError> {
        let (value, start) = (&self.bytes[header.value.clone()], header.value.start);
        if !value.is_ascii()
            && let Some(reading) = self.reading(value, usual, "text")?
        {
            self.take_edits(reading, start, &header.name);
        }
        for words in mail::encoded_words(value) {
            let label = words.label.parse().ok();
            if let Some(reading) = self.reading(&words.bytes, label, "text")?
                && !is_sound(&reading, label, &words.bytes)
            {
                let range = start + words.range.start..start + words.range.end;
                self.rewrap(reading, range, &header.name, |text| words.spell(text, line_end));
            }
        }
        Ok(())
    }

    fn take_edits(&mut self, reading: Fixed, start: usize, field: &str) {
        self.summary.add_reading(&reading.summary);
        self.edits.extend(reading.edits.into_iter().map(|edit| Edit {
            range: start as u64 + edit.range.start..start as u64 + edit.range.end,
            field: Some(field.to_owned()),
            ..edit
        }));
    }

    /// Replaces wrapped bytes as a whole. Returns whether that is sure enough to be applied.
    fn rewrap(
        &mut self,
        reading: Fixed,
        range: Range<usize>,
        field: &str,
        spell: impl Fn(&str) -> String,
    ) -> bool {
        let Fixed { edits, output, summary, .. } = reading;
        let Ok(text) = str::from_utf8(&output) else { return false };
        let taken = || edits.iter().filter(|edit| edit.applied);
        let main = taken().find(|edit| matches!(edit.cause, Cause::Mojibake(_))).or(taken().next());
        // A wrapped text can stay as it is, so nothing is given up for a change that loses bytes.
        let applied = summary.grounds.is_sure() && summary.invalid == 0;
        let seen = String::from_utf8_lossy(&self.bytes[range.clone()]).into_owned();
        let cause = main.map_or(Cause::Declaration, |edit| edit.cause.clone());
        if summary.invalid == 0 {
            self.edits.push(Edit {
                confidence: taken().map(|edit| edit.confidence).fold(1.0, f64::min),
                lossy: summary.lossy,
                guessed: taken().any(|edit| edit.guessed),
                restorable: summary.restorable as usize,
                applied,
                field: Some(field.to_owned()),
                ..Edit::new(range.start as u64..range.end as u64, seen, spell(text), cause)
            });
        }
        if applied {
            self.summary.add_reading(&summary);
        }
        applied
    }

    fn relabel(&mut self, (range, text): &Relabelling, field: &str) {
        let seen = String::from_utf8_lossy(&self.bytes[range.clone()]).into_owned();
        let edit =
            Edit::new(range.start as u64..range.end as u64, seen, text.clone(), Cause::Declaration);
        self.edits.push(Edit { field: Some(field.to_owned()), ..edit });
    }
}
