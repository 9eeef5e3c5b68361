//! Segments that do not match, aligned piece by piece, with a cause for each difference.

use std::ops::Range;

use super::cursor::{Mode, Window};
use super::garbling::Garbling;
use super::pieces::{self, Class, Cutter, Piece, resemblance};
use super::segments::{Matching, Ranges, Stretch, stretches_in_steps};
use super::{Cause, Kind, Side};

/// Changes with fewer equal units between them are one: so few agree by chance.
const LEAST_GAP: usize = 3;
/// The resemblance from which two lines are versions of each other.
const RELATED: f32 = 0.5;
/// The same for blocks of lines that may have been joined or split, and their largest size.
const REWRAPPED: f32 = 0.8;
const LONGEST_REWRAPPED: usize = 4000;
/// Texts up to this size are aligned however little they resemble each other.
const ALWAYS_ALIGNED: usize = 200;
/// How many added or removed lines are looked past, for a line's other version.
const LINES_AHEAD: usize = 8;
/// Looking ahead stops when it has been in vain this often in a row.
const MOST_MISSES: usize = 16;

/// A difference, in units of the windows.
pub struct Difference {
    pub units: Ranges,
    pub cause: Cause,
}

#[derive(Default)]
pub struct Alignment {
    pub changes: Vec<Difference>,
    /// The end of the last lines that were found in both windows.
    pub aligned_to: [usize; 2],
    /// The units of A in such lines.
    pub aligned: usize,
}

pub struct Refiner {
    mode: Mode,
    cutter: Cutter,
    garbling: Garbling,
    misses: usize,
    result: Alignment,
}

type Windows = [Window; 2];

fn slices<'a>(windows: &'a Windows, units: &Ranges) -> [&'a [u32]; 2] {
    [0, 1].map(|side| &windows[side].units[units[side].clone()])
}

impl Refiner {
    pub fn new(mode: Mode) -> Self {
        let (cutter, garbling) = (Cutter::new(mode), Garbling::default());
        Self { mode, cutter, garbling, misses: 0, result: Alignment::default() }
    }

    /// The differences within the first `count` stretches of a matching.
    pub fn align(&mut self, windows: &Windows, matching: &Matching, count: usize) -> Alignment {
        for stretch in &matching.stretches[..count] {
            match stretch {
                Stretch::Changed(segments) => self.block(windows, matching.units(segments)),
                Stretch::Equal([a, b]) => {
                    for (a, b) in a.clone().zip(b.clone()) {
                        self.same_text(windows, matching.units(&[a..a + 1, b..b + 1]));
                    }
                }
            }
        }
        std::mem::take(&mut self.result)
    }

    /// The differences between two short ranges that are known to correspond.
    pub fn align_pair(&mut self, windows: &Windows, units: Ranges) -> Alignment {
        let pieces = self.cut(windows, &units);
        self.pair(windows, units, &pieces, None);
        std::mem::take(&mut self.result)
    }

    fn cut(&mut self, windows: &Windows, units: &Ranges) -> [Vec<Piece>; 2] {
        [0, 1].map(|side| self.cutter.cut(&windows[side].units, units[side].clone()))
    }

    fn note_aligned(&mut self, units: &Ranges) {
        self.result.aligned += units[0].len();
        self.result.aligned_to = [units[0].end, units[1].end];
    }

    /// Two segments with equal hashes.
    fn same_text(&mut self, windows: &Windows, units: Ranges) {
        let [(a, a_end), (b, b_end)] = slices(windows, &units).map(|it| self.mode.split_line(it));
        if a != b {
            return self.block(windows, units);
        }
        self.note_aligned(&units);
        if a_end != b_end {
            let units = units.map(|range| range.start + a.len()..range.end);
            self.result.changes.push(Difference { units, cause: Cause::line_end([a_end, b_end]) });
        }
    }

    /// Any number of lines on either side. Each is paired with its other version, if it has one.
    fn block(&mut self, windows: &Windows, units: Ranges) {
        let lines = [0, 1].map(|side| self.lines(&windows[side], units[side].clone()));
        if lines[0].len() != lines[1].len() && units.iter().all(|it| it.len() <= LONGEST_REWRAPPED)
        {
            let pieces = self.cut(windows, &units);
            if resemblance([&pieces[0], &pieces[1]]) >= REWRAPPED {
                return self.pair(windows, units, &pieces, None);
            }
        }
        let (mut next, mut unpaired_from) = ([0, 0], [units[0].start, units[1].start]);
        while next[0] < lines[0].len() && next[1] < lines[1].len() {
            let reach = if self.misses < MOST_MISSES { LINES_AHEAD } else { 0 };
            let skips = [[0, 0]].into_iter().chain((1..=reach).flat_map(|n| [[n, 0], [0, n]]));
            let found = skips.map(|skip| [next[0] + skip[0], next[1] + skip[1]]).find_map(|at| {
                let pair = [lines[0].get(at[0])?.clone(), lines[1].get(at[1])?.clone()];
                let (pieces, garbled) = self.related(windows, &pair)?;
                Some((at, pair, pieces, garbled))
            });
            let Some((at, pair, pieces, garbled)) = found else {
                (next, self.misses) = (next.map(|line| line + 1), self.misses + 1);
                continue;
            };
            self.unpaired(windows, [0, 1].map(|side| unpaired_from[side]..pair[side].start));
            (next, self.misses) = (at.map(|line| line + 1), 0);
            unpaired_from = [pair[0].end, pair[1].end];
            self.pair(windows, pair, &pieces, garbled);
        }
        self.unpaired(windows, [0, 1].map(|side| unpaired_from[side]..units[side].end));
    }

    fn lines(&self, window: &Window, units: Range<usize>) -> Vec<Range<usize>> {
        let ends_line = |&end: &usize| {
            end == units.end
                || self.mode.line_end_at(&window.units[end - 1..]) == 1 && window.starts_token(end)
        };
        let (ends, mut start) = ((units.start + 1..=units.end).filter(ends_line), units.start);
        ends.map(|end| std::mem::replace(&mut start, end)..end).collect()
    }

    /// If two lines are versions of each other: their pieces, and which is wholly garbled, if one is.
    fn related(
        &mut self,
        windows: &Windows,
        lines: &Ranges,
    ) -> Option<([Vec<Piece>; 2], Option<Side>)> {
        let pieces = self.cut(windows, lines);
        if resemblance([&pieces[0], &pieces[1]]) >= RELATED {
            return Some((pieces, None));
        }
        self.garbled_side(windows, lines).map(|side| (pieces, Some(side)))
    }

    fn garbled_side(&mut self, windows: &Windows, units: &Ranges) -> Option<Side> {
        let texts = slices(windows, units).map(|units| self.mode.split_line(units).0);
        (self.mode != Mode::Bytes).then(|| self.garbling.garbled_side(texts))?
    }

    fn unpaired(&mut self, windows: &Windows, units: Ranges) {
        if units.iter().any(|range| range.len() > ALWAYS_ALIGNED) {
            self.result.changes.push(Difference { units, cause: Cause::CONTENT });
        } else if !units.iter().all(Range::is_empty) {
            let pieces = self.cut(windows, &units);
            let changes = self.changes(windows, &units, &pieces, None);
            self.result.changes.extend(changes);
        }
    }

    fn pair(
        &mut self,
        windows: &Windows,
        units: Ranges,
        pieces: &[Vec<Piece>; 2],
        garbled: Option<Side>,
    ) {
        self.note_aligned(&units);
        let changes = self.changes(windows, &units, pieces, garbled);
        self.result.changes.extend(changes);
    }

    fn changes(
        &mut self,
        windows: &Windows,
        units: &Ranges,
        pieces: &[Vec<Piece>; 2],
        mut garbled: Option<Side>,
    ) -> Vec<Difference> {
        let keys = pieces.each_ref().map(|pieces| Vec::from_iter(pieces.iter().map(|it| it.key)));
        let mut changes = Vec::new();
        for stretch in stretches_in_steps([&keys[0], &keys[1]]) {
            match stretch {
                Stretch::Equal([a, b]) => {
                    let pairs = pieces[0][a].iter().zip(&pieces[1][b]);
                    changes.extend(pairs.filter_map(|(a, b)| same_look(windows, [a, b])));
                }
                Stretch::Changed(changed) => {
                    let start_of = |side: usize, piece: usize| {
                        pieces[side].get(piece).map_or(units[side].end, |piece| piece.units.start)
                    };
                    let units = [0, 1]
                        .map(|it| start_of(it, changed[it].start)..start_of(it, changed[it].end));
                    let own = [0, 1].map(|side| &pieces[side][changed[side].clone()]);
                    self.name_changed(windows, units, own, &mut changes);
                }
            }
        }
        // Mojibake is full of no-break spaces, soft hyphens and controls, which are not to be
        // counted apart.
        let is_in_text = |change: &Difference| change.cause.kind != Kind::LineEndings;
        if garbled.is_none() && changes.iter().any(|it| it.cause == Cause::CONTENT) {
            garbled = self.garbled_side(windows, units);
        }
        if garbled.is_some() {
            changes.iter_mut().filter(|it| is_in_text(it)).for_each(|it| it.cause = Cause::CONTENT);
        }
        let mut changes = joined(changes);
        for change in changes.iter_mut().filter(|it| it.cause == Cause::CONTENT) {
            let side = garbled.or_else(|| self.garbled_side(windows, &change.units));
            change.cause = side.map_or(Cause::CONTENT, Cause::mojibake);
        }
        changes
    }

    /// Names a stretch of pieces that have no like on the other side.
    fn name_changed(
        &self,
        windows: &Windows,
        units: Ranges,
        pieces: [&[Piece]; 2],
        changes: &mut Vec<Difference>,
    ) {
        let all = || pieces.iter().copied().flatten();
        if all().all(|piece| matches!(piece.class, Class::Space | Class::Invisible)) {
            let mut at = [units[0].start, units[1].start];
            for side in [Side::A, Side::B] {
                for piece in pieces[side as usize] {
                    let mut units = at.map(|at| at..at);
                    (units[side as usize], at[side as usize]) =
                        (piece.units.clone(), piece.units.end);
                    let value = windows[side as usize].units[piece.units.start];
                    changes
                        .push(Difference { units, cause: Cause::blank(side, value, piece.class) });
                }
            }
            return;
        }
        let texts = slices(windows, &units);
        let ends_input = |side: usize| {
            let (before, after) = windows[side].units.split_at(units[side].start);
            windows[side].is_last
                && after.len() == units[side].len()
                && !before.is_empty()
                && self.mode.split_line(before).1.is_empty()
        };
        let is_one_line_end = all().count() == 1 && all().all(|it| it.class == Class::LineEnd);
        let is_character = |&unit: &u32| char::from_u32(unit).is_some();
        let cause = if is_one_line_end && ends_input(0) && ends_input(1) {
            Cause::line_end(texts)
        } else if self.mode != Mode::Bytes
            && texts.iter().all(|text| text.len() <= 8 && text.iter().all(is_character))
            && pieces::shape(texts[0]) == pieces::shape(texts[1])
        {
            Cause::same_look(texts)
        } else {
            Cause::CONTENT
        };
        changes.push(Difference { units, cause });
    }
}

/// The difference, if any, between two pieces with one key.
fn same_look(windows: &Windows, pieces: [&Piece; 2]) -> Option<Difference> {
    let units = pieces.map(|piece| piece.units.clone());
    let texts = slices(windows, &units);
    let cause = match pieces.map(|piece| piece.class) {
        _ if texts[0] == texts[1] => return None,
        [Class::LineEnd, Class::LineEnd] => Cause::line_end(texts),
        [Class::Space, Class::Space] => Cause::space(texts.map(|text| text[0])),
        _ => Cause::same_look(texts),
    };
    Some(Difference { units, cause })
}

/// Makes one of changes of content that stand close together, and of whatever is between them.
fn joined(changes: Vec<Difference>) -> Vec<Difference> {
    let mut kept: Vec<Difference> = Vec::with_capacity(changes.len());
    let mut last_content: Option<usize> = None;
    for change in changes {
        let gap = |earlier: &Difference| {
            (0..2).map(|side| change.units[side].start - earlier.units[side].end).min()
        };
        if change.cause != Cause::CONTENT {
            kept.push(change);
        } else if let Some(last) = last_content.filter(|&it| gap(&kept[it]) < Some(LEAST_GAP)) {
            kept.truncate(last + 1);
            (0..2).for_each(|side| kept[last].units[side].end = change.units[side].end);
        } else {
            last_content = Some(kept.len());
            kept.push(change);
        }
    }
    kept
}
