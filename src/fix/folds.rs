//! vCard and iCalendar may fold a line in the middle of a character, which no decoder can read.
//!
//! The input is therefore read with each such fold moved before its character. That keeps every
//! offset, and the file's own bytes are put back before anything is written.

use std::collections::VecDeque;
use std::io;
use std::ops::Range;

use super::edit::Edit;
use super::options::Options;
use super::plan::raw_format;
use crate::diagnosis::HEAD;
use crate::format::vcard::split_characters;
use crate::source::{Buffered, Draft};

/// More than a character and a fold take together.
const OVERLAP: usize = 8;

/// A split character's range, and the bytes that the file has there.
struct Split {
    range: Range<u64>,
    original: Vec<u8>,
}

#[derive(Default)]
pub struct Folds(VecDeque<Split>);

impl Folds {
    pub fn join_characters(
        input: &mut Buffered,
        head: &[u8],
        options: &Options,
    ) -> io::Result<Self> {
        let (mut splits, mut joined) = (VecDeque::new(), Vec::new());
        if !raw_format(options, head).is_some_and(|format| format.is("vcard")) {
            return Ok(Self(splits));
        }
        for offset in (0..input.source.size()).step_by(HEAD) {
            let bytes = input.source.read(offset, HEAD + OVERLAP)?;
            for (within, moved) in split_characters(&bytes).filter(|it| it.0.start < HEAD) {
                let range = offset + within.start as u64..offset + within.end as u64;
                splits.push_back(Split { range: range.clone(), original: bytes[within].to_vec() });
                joined.push((range, Some(moved)));
            }
        }
        if !joined.is_empty() {
            input.source = Draft::new(input.source.clone()).set_all(joined.into_iter()).source();
        }
        Ok(Self(splits))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Puts the file's own bytes back into a block. An edit that starts at a split character takes in
    /// the fold, since that lies within the character's bytes.
    pub fn restore(&mut self, bytes: &mut [u8], offset: u64, edits: &mut [Edit]) {
        let end = offset + bytes.len() as u64;
        while let Some(Split { range, original }) = self.0.front().filter(|it| it.range.start < end)
        {
            let index = |at: u64| (at.clamp(offset, end) - offset) as usize;
            let next = edits.partition_point(|edit| edit.range.start <= range.start);
            if let Some(edit) = edits.get_mut(next).filter(|edit| edit.range.start < range.end) {
                let fold =
                    String::from_utf8_lossy(&bytes[index(range.start)..index(edit.range.start)]);
                let texts = edit.alternatives.iter_mut().map(|it| &mut it.text);
                texts
                    .chain([&mut edit.seen, &mut edit.text])
                    .for_each(|it| it.insert_str(0, &fold));
                edit.range.start = range.start.max(offset);
            }
            let within = &mut bytes[index(range.start)..index(range.end)];
            let skipped = offset.saturating_sub(range.start) as usize;
            within.copy_from_slice(&original[skipped..skipped + within.len()]);
            if range.end > end {
                return;
            }
            self.0.pop_front();
        }
    }
}
