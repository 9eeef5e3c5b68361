//! Takes the edits out of the lines and files that a comment asks to leave alone.

use std::ops::Range;

use super::edit::{Cause, Edit};
use super::options::Options;
use super::plan::Plan;
use crate::encoding::Encoding;
use crate::scan::ignore::{ignored_lines, is_ignored_file};

#[derive(Default)]
pub struct Ignored {
    is_on: bool,
    pub is_whole_file: bool,
    /// The ignored lines of the text at hand, and whether the next text starts within one.
    lines: Vec<Range<usize>>,
    goes_on: bool,
    /// Whether the input as a whole must become UTF-8: it is not built on ASCII, or its label has changed.
    is_converted: bool,
    /// What other lines are decoded from. An ignored line that stayed in it would make the file a mix.
    decoded: Vec<Encoding>,
}

impl Ignored {
    pub fn new(plan: &Plan, options: &Options) -> Self {
        let is_on = options.minds_comments && options.repairs;
        Self {
            is_on,
            is_whole_file: is_on && is_ignored_file(plan.head.as_bytes()),
            is_converted: !plan.encoding.codec().is_ascii_compatible(),
            ..Self::default()
        }
    }

    /// Moves on to a text, of which `length` bytes are done with. Returns whether any of it is ignored.
    pub fn look_at(&mut self, text: &str, length: usize) -> bool {
        self.lines = match () {
            () if self.is_whole_file => std::iter::once(0..text.len()).collect(),
            () if self.is_on => ignored_lines(text.as_bytes()),
            () => Vec::new(),
        };
        if self.goes_on && self.lines.first().is_none_or(|first| first.start > 0) {
            self.lines.insert(0, 0..text.find(['\n', '\r']).unwrap_or(text.len()));
        }
        self.goes_on = self.lines.iter().any(|line| line.start < length && length <= line.end);
        !self.lines.is_empty()
    }

    pub fn meets(&self, range: &Range<usize>) -> bool {
        let next = self.lines.get(self.lines.partition_point(|it| it.end <= range.start));
        next.is_some_and(|line| line.start < range.end)
    }

    /// Whether a range of the text has such a character outside the ignored lines.
    pub fn has_elsewhere(&self, text: &str, range: Range<usize>, is_it: fn(char) -> bool) -> bool {
        let mut found = text[range.clone()].match_indices(is_it).map(|it| range.start + it.0);
        found.any(|at| !self.meets(&(at..at + 1)))
    }

    /// Takes out the edits that only decode, or that replace invalid bytes. `base` is the text's offset.
    pub fn spare(&mut self, edits: &mut Vec<Edit>, text: &str, base: u64) {
        if self.is_whole_file {
            return edits.clear();
        }
        let place = |edit: &Edit| {
            let start = (edit.text_offset - base) as usize;
            start..start + edit.seen.len()
        };
        for edit in edits.iter().filter(|it| it.applied && !it.is_of_invalid_bytes()) {
            self.is_converted |= edit.cause == Cause::Declaration;
            let new = edit.decoded_from.filter(|it| !self.decoded.contains(it));
            let is_elsewhere = |_: &Encoding| {
                let is_in_text = text.get(place(edit)).is_some();
                !is_in_text || self.has_elsewhere(text, place(edit), |c| !c.is_ascii())
            };
            self.decoded.extend(new.filter(is_elsewhere));
        }
        if !self.lines.is_empty() && !self.is_converted {
            let is_needed = |edit: &Edit| {
                edit.applied && edit.decoded_from.is_some_and(|it| self.decoded.contains(&it))
            };
            edits.retain(|edit| is_needed(edit) || !self.meets(&place(edit)));
        }
    }
}
