//! Takes mail message by message, and a long message in several blocks.

use super::compose::Cursor;
use super::edit::{Block, Edit, Warning};
use super::finder::FindError;
use super::mail_parts::{LONG_TEXT, LongText, Reader, relabelling};
use super::options::Options;
use super::summary::Summary;
use crate::detect::BLOCK;
use crate::diagnosis::Intake;
use crate::encoding::Encoding;
use crate::format::More;
use crate::format::mail::{self, Message};
use crate::source::Buffered;

/// A longer message is passed through, since it would have to be held in memory.
const LONGEST_MESSAGE: usize = if cfg!(test) { 64 << 10 } else { 32 << 20 };
/// For one message.
const MOST_WARNINGS: usize = 20;

pub struct MailPass {
    intake: Intake,
    /// What has been read beyond the current message.
    unread: Vec<u8>,
    is_mailbox: bool,
    /// Whether `unread` starts within a message that is too long.
    is_passing: bool,
    has_ended: bool,
    /// The current message, how much of it has been given, and the cursor at its start.
    bytes: Vec<u8>,
    given: usize,
    start: Cursor,
    walk: Walk,
    /// Where the next block starts.
    offset: u64,
    cursor: Cursor,
}

/// How far the edits of one message have been found.
#[derive(Default)]
struct Walk {
    /// `None` once all of its parts are done.
    message: Option<Message>,
    /// The first charset that one of its texts declares.
    usual: Option<Encoding>,
    long_text: Option<LongText>,
    /// Where a signature stands that the first change will void.
    signature: Option<usize>,
    /// What has been found and not yet given.
    edits: Vec<Edit>,
    warnings: Vec<(usize, String)>,
    warned: usize,
}

impl Walk {
    fn of(bytes: &[u8]) -> Self {
        match Message::parse(bytes) {
            Ok(message) => {
                let mut ahead = message.clone();
                let mut parts = std::iter::from_fn(|| ahead.next_part(bytes)).flatten();
                let usual = parts.find_map(|part| part.text?.declared);
                Self { message: Some(message), usual, ..Self::default() }
            }
            Err(error) => {
                Self::only(format!("this message is malformed, and is not repaired: {error}"))
            }
        }
    }

    fn only(warning: String) -> Self {
        Self { warnings: vec![(0, warning)], ..Self::default() }
    }

    /// Finds the edits from `from` on, and returns the offset up to which they are complete.
    fn advance(
        &mut self,
        bytes: &[u8],
        from: usize,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<usize, FindError> {
        if let Some(text) = &mut self.long_text
            && let Some((edits, end)) = text.next_edits()?
        {
            self.edits.extend(edits);
            return Ok(end);
        }
        self.long_text = None;
        let Some(message) = &mut self.message else { return Ok(bytes.len()) };
        let (line_end, edits, warnings) = (message.line_end, Vec::new(), Vec::new());
        let mut reader =
            Reader { bytes, line_end, options, summary, edits, warnings, long_text: None };
        let end = loop {
            let part = match message.next_part(bytes) {
                None => break bytes.len(),
                Some(Ok(part)) => part,
                Some(Err(at)) => {
                    let warning = "this part's headers are malformed, so it is not repaired";
                    reader.warnings.push((at, warning.to_owned()));
                    reader.warnings.truncate(MOST_WARNINGS);
                    continue;
                }
            };
            reader.read(&part, self.usual)?;
            let signature = part.headers.iter().find(|header| header.is_signature);
            self.signature = self.signature.or(signature.map(|header| header.value.start));
            match part.text {
                Some(text) if reader.long_text.is_some() => break text.body.start,
                _ if part.range.end > from + LONG_TEXT => break part.range.end,
                _ => {}
            }
        };
        self.edits.append(&mut reader.edits);
        self.warnings.append(&mut reader.warnings);
        self.long_text = reader.long_text;
        Ok(end)
    }
}

/// By how many bytes some edits lengthen what lies from `start` on.
fn growth(edits: &[Edit], start: usize) -> i64 {
    let counted = edits.iter().filter(|it| it.applied && it.range.start >= start as u64);
    counted.map(|it| it.text.len() as i64 - (it.range.end - it.range.start) as i64).sum()
}

impl MailPass {
    pub fn new(input: Buffered, head: &[u8]) -> Self {
        Self {
            intake: Intake::new(input),
            unread: Vec::new(),
            is_mailbox: mail::is_mailbox(head),
            is_passing: false,
            has_ended: false,
            bytes: Vec::new(),
            given: 0,
            start: Cursor::START,
            walk: Walk::default(),
            offset: 0,
            cursor: Cursor::START,
        }
    }

    pub fn next_block(
        &mut self,
        options: &Options,
        summary: &mut Summary,
    ) -> Result<Option<Block>, FindError> {
        let is_first = self.given == self.bytes.len();
        if is_first && !self.start_message()? {
            return Ok(None);
        }
        let message = self.walk.message.as_ref().filter(|_| is_first);
        let counted = message.and_then(|it| Some((it.length.clone()?, it.body_start)));
        let mut foreseen = None;
        if let Some((_, body_start)) = counted.as_ref().filter(|_| self.bytes.len() > LONG_TEXT) {
            foreseen = Some(self.foresee_growth(*body_start, options)?);
        }
        let end = self.walk.advance(&self.bytes, self.given, options, summary)?;
        if let Some(((digits, length), body_start)) = counted {
            let growth = foreseen.unwrap_or_else(|| growth(&self.walk.edits, body_start));
            let label = (digits, (length as i64 + growth).to_string());
            let edit = (growth != 0).then(|| relabelling(&self.bytes, &label, "Content-Length"));
            self.walk.edits.extend(edit);
        }
        let block = self.block(end);
        summary.add(&block);
        Ok(Some(block))
    }

    /// A long message's `Content-Length` is written before its body has been seen, so the message is
    /// repaired twice. Both runs start afresh, and so they agree.
    fn foresee_growth(&mut self, body_start: usize, options: &Options) -> Result<i64, FindError> {
        let mut walk = Walk::of(&self.bytes);
        let (mut summary, mut at, mut total) = (Summary::new(options.min_confidence), 0, 0);
        while at < self.bytes.len() {
            at = walk.advance(&self.bytes, at, options, &mut summary)?;
            total += growth(&std::mem::take(&mut walk.edits), body_start);
        }
        Ok(total)
    }

    /// The current message up to `end`, with what has been found in it.
    fn block(&mut self, end: usize) -> Block {
        let (mut edits, mut warnings) =
            (std::mem::take(&mut self.walk.edits), std::mem::take(&mut self.walk.warnings));
        warnings.truncate(MOST_WARNINGS.saturating_sub(self.walk.warned));
        self.walk.warned += warnings.len();
        let signature = self.walk.signature.take_if(|_| edits.iter().any(|edit| edit.applied));
        let voided = "this signature will not hold for the changed message";
        warnings.extend(signature.map(|at| (at, voided.to_owned())));
        let warning_at = |(at, message): (usize, String)| {
            let mut cursor = self.start;
            cursor.advance(&self.bytes, 0..at);
            Warning { line: cursor.line, column: cursor.column, message }
        };
        let warnings = warnings.into_iter().map(warning_at).collect();
        edits.sort_by_key(|edit| (edit.range.start, edit.range.end));
        edits.dedup_by(|next, kept| next.range.start < kept.range.end);
        let (mut counted, base) = (self.given, self.offset - self.given as u64);
        for edit in &mut edits {
            self.cursor.advance(&self.bytes, counted..edit.range.start as usize);
            (edit.line, edit.column, counted) =
                (self.cursor.line, self.cursor.column, edit.range.start as usize);
            edit.range = base + edit.range.start..base + edit.range.end;
            edit.text_offset = edit.range.start;
        }
        self.cursor.advance(&self.bytes, counted..end);
        let (offset, bytes) = (self.offset, self.bytes[self.given..end].to_vec());
        (self.offset, self.given) = (base + end as u64, end);
        Block { offset, bytes, target: Encoding::UTF_8, edits, warnings }
    }

    /// Returns whether there is one.
    fn start_message(&mut self) -> std::io::Result<bool> {
        let (length, is_whole) = self.read_message()?;
        let rest = self.unread.split_off(length);
        self.bytes = std::mem::replace(&mut self.unread, rest);
        (self.given, self.start) = (0, self.cursor);
        let limit = LONGEST_MESSAGE >> 20;
        self.walk = match (std::mem::replace(&mut self.is_passing, !is_whole), is_whole) {
            (true, _) => Walk::default(),
            (false, true) => Walk::of(&self.bytes),
            (false, false) => Walk::only(format!(
                "a message of over {limit} MiB starts here, and is not repaired"
            )),
        };
        Ok(length > 0)
    }

    /// The length of the next message, or of a part of one that is too long, and whether it ends there.
    fn read_message(&mut self) -> std::io::Result<(usize, bool)> {
        // The empty line before a separator must stay in sight too.
        const OVERLAP: usize = mail::SEPARATOR_REACH + 8;
        let mut searched = 0;
        loop {
            let next =
                self.is_mailbox.then(|| mail::next_message(&self.unread, searched)).flatten();
            if let Some(end) = next.or(self.has_ended.then_some(self.unread.len())) {
                return Ok((end, true));
            }
            searched = self.unread.len().saturating_sub(OVERLAP);
            if searched > if self.is_passing { BLOCK } else { LONGEST_MESSAGE } {
                return Ok((searched, false));
            }
            self.has_ended = self.intake.read(BLOCK, &mut self.unread)? == More::None;
        }
    }
}
