//! What changing a dump's charset means for the server that imports it.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use memchr::memmem;

use super::edit::{Cause, Edit};
use crate::diagnosis::HEAD;
use crate::format::More;
use crate::format::sql::BinaryValues;
use crate::source::Source;

/// How emoji start once they have been read as windows-1252 and as Latin-1.
const GARBLED_EMOJI: [&str; 2] = ["ðŸ", "ð\u{9F}"];

pub fn has_garbled_emoji(source: &Source) -> io::Result<bool> {
    for offset in (0..source.size()).step_by(HEAD) {
        let bytes = source.read(offset, HEAD + 3)?;
        if GARBLED_EMOJI.iter().any(|start| memmem::find(&bytes, start.as_bytes()).is_some()) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Escapes the backslashes in binary values that were the second byte of a character under the
/// dump's old charset, so that each value imports as the same bytes under UTF-8.
pub struct BareBackslashes {
    values: BinaryValues,
    /// How far the input has been lexed.
    reached: u64,
    offsets: VecDeque<u64>,
}

impl BareBackslashes {
    pub fn new(head: &[u8]) -> Self {
        Self { values: BinaryValues::new(head), reached: 0, offsets: VecDeque::new() }
    }

    /// Adds to the edits of the block at `range`. `bytes` are all that has been read from its start,
    /// and `text_base` is the offset of that in the text.
    pub fn escape(
        &mut self,
        edits: &mut Vec<Edit>,
        bytes: &[u8],
        range: Range<u64>,
        text_base: u64,
        more: More,
    ) {
        let unread = bytes.get(self.reached.saturating_sub(range.start) as usize..);
        let (length, found) = self.values.bare_backslashes(unread.unwrap_or_default(), more);
        self.offsets.extend(found.into_iter().map(|at| self.reached + at as u64));
        self.reached += length as u64;
        let count = self.offsets.partition_point(|&offset| offset < range.end);
        let escape = |offset: u64| {
            // Between edits, the text and the bytes are the same.
            let before = edits[..edits.partition_point(|it| it.range.end <= offset)].last();
            let (end, text_end) = before.map_or((range.start, text_base), |it| {
                (it.range.end, it.text_offset + it.seen.len() as u64)
            });
            let edit = Edit::new(offset..offset + 1, r"\".into(), r"\\".into(), Cause::Declaration);
            Edit { text_offset: text_end + offset - end, ..edit }
        };
        let escapes: Vec<_> = self.offsets.drain(..count).map(escape).collect();
        edits.extend(escapes);
        edits.sort_by_key(|edit| edit.range.start);
    }
}
