//! Two inputs compared, each in its own encoding.
//!
//! Text is aligned by character and binary data by byte, so one inserted byte shifts nothing after
//! it. `align` skips what is equal and looks at a window around each mismatch. `segments` matches the
//! window's lines, `refine` matches the characters of the lines that are left, and `cause` names
//! each difference. Memory is bounded by the largest window.

mod align;
mod cause;
mod chains;
mod cursor;
mod far;
mod garbling;
mod pieces;
mod reading;
mod refine;
mod segments;
#[cfg(test)]
mod tests;
mod verdict;

use std::io;
use std::ops::{ControlFlow, Range};

pub use cause::{Cause, Kind};
pub use chains::Garbled;
pub use reading::Reading;

use crate::encoding::Encoding;
use crate::scan::Watch;
use crate::source::Source;

/// One of the two inputs. As a number, it indexes any pair of values.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Side {
    A,
    B,
}

/// Some bytes of one input. They are none where the other input has something more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Place {
    pub range: Range<u64>,
    /// Counted from 1. In binary data it means nothing, and nor does the column.
    pub line: u64,
    pub column: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub cause: Cause,
    /// In A, then in B.
    pub places: [Place; 2],
}

/// All the differences that have one cause.
#[derive(Clone, Debug)]
pub struct Tally {
    pub first: Difference,
    pub count: u64,
}

#[derive(Clone, Debug)]
pub struct Comparison {
    pub reading: Reading,
    pub same_bytes: bool,
    /// Whether they are the same characters after decoding. A BOM is no character.
    pub same_text: bool,
    /// In the order of their first differences.
    pub tallies: Vec<Tally>,
    /// The rest of both inputs, if it is too different to align. It counts as one difference.
    pub unaligned: Option<[Place; 2]>,
}

/// Compares two inputs, and passes each difference to `found`, in order, as soon as it is known.
///
/// The answer is `None` if `found` breaks. `watch` counts the bytes of A that are done; once it is
/// cancelled, the comparison ends in an error.
pub fn compare(
    sources: [&Source; 2],
    reading: Reading,
    watch: &Watch,
    mut found: impl FnMut(&Difference) -> ControlFlow<()>,
) -> io::Result<Option<Comparison>> {
    let sources = sources.map(|source| watch.guard(source));
    let mut tallies: Vec<Tally> = Vec::new();
    let mut report = |difference: Difference| {
        let flow = found(&difference);
        match tallies.iter_mut().find(|tally| tally.first.cause == difference.cause) {
            Some(tally) => tally.count += 1,
            None => tallies.push(Tally { first: difference, count: 1 }),
        }
        flow
    };
    let Some(ending) = align::run(&sources, reading, watch, &mut report)? else {
        return Ok(None);
    };
    let is_in_bytes_only =
        |tally: &Tally| matches!(tally.first.cause.kind, Kind::Encoding | Kind::Bom);
    Ok(Some(Comparison {
        reading,
        same_bytes: ending.same_bytes,
        same_text: tallies.iter().all(is_in_bytes_only),
        tallies,
        unaligned: ending.unaligned,
    }))
}

impl Comparison {
    /// The encoding of each input; `None` for binary data.
    pub fn encodings(&self) -> [Option<Encoding>; 2] {
        self.reading.names
    }

    /// The chains that turn one input into the other, the likeliest first. If none does, or the inputs
    /// are long, they are those of the first mojibake. Some chain explains almost any changed letter, so
    /// without mojibake they are searched only if the user `expects_one`.
    pub fn chains(&self, sources: [&Source; 2], expects_one: bool) -> io::Result<Vec<Garbled>> {
        let Some(encodings) = self.reading.text else { return Ok(Vec::new()) };
        let mojibake = self.tallies.iter().find(|it| it.first.cause.kind == Kind::Mojibake);
        let whole = (expects_one || mojibake.is_some()).then(|| sources.map(|it| 0..it.size()));
        let first = mojibake.map(|it| it.first.places.each_ref().map(|place| place.range.clone()));
        for ranges in whole.into_iter().chain(first) {
            if ranges.iter().all(|it| it.end - it.start <= chains::LONGEST_TEXT as u64) {
                let text = |side: usize| {
                    let Range { start, end } = ranges[side];
                    io::Result::Ok(
                        encodings[side].decode(&sources[side].read(start, (end - start) as usize)?),
                    )
                };
                let found = chains::chains([&text(0)?, &text(1)?]);
                if !found.is_empty() {
                    return Ok(found);
                }
            }
        }
        Ok(Vec::new())
    }

    /// One tally for each kind, where [`Self::tallies`] has one for each cause.
    pub fn by_kind(&self) -> Vec<Tally> {
        let mut kinds: Vec<Tally> = Vec::new();
        for tally in &self.tallies {
            match kinds.iter_mut().find(|it| it.first.cause.kind == tally.first.cause.kind) {
                Some(same) => same.count += tally.count,
                None => kinds.push(tally.clone()),
            }
        }
        kinds
    }
}
