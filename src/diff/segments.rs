//! Two windows matched by their segments: lines, or parts of a long line or of binary data.

use std::hash::Hash;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::cursor::{Mode, Window};
use super::pieces::hash;

/// The least and the most units of a segment that does not end a line.
const TEXT_PART: Range<usize> = 96..1024;
const BINARY_PART: Range<usize> = 8..256;

/// How many items of each side [`stretches_in_steps`] matches at a time.
const STEP: usize = 2048;

/// A range in A and one in B.
pub type Ranges = [Range<usize>; 2];

/// Stretches that tile two sequences: those that are equal, and those between them.
pub enum Stretch {
    Equal(Ranges),
    Changed(Ranges),
}

fn stretches<T: Eq + Hash + Default>(sides: [impl Iterator<Item = T>; 2]) -> Vec<Stretch> {
    let [a, b] = sides;
    let mut input = InternedInput::default();
    input.update_before(a);
    input.update_after(b);
    let mut diff = Diff::compute(Algorithm::Myers, &input);
    diff.postprocess_no_heuristic(&input);
    let (mut all, mut done) = (Vec::new(), [0, 0]);
    let hunks = diff.hunks().map(|hunk| [hunk.before, hunk.after]);
    let ends = [input.before.len(), input.after.len()].map(|end| end..end);
    for hunk in hunks.map(|it| it.map(|it| it.start as usize..it.end as usize)).chain([ends]) {
        if hunk[0].start > done[0] {
            all.push(Stretch::Equal([done[0]..hunk[0].start, done[1]..hunk[1].start]));
        }
        done = [hunk[0].end, hunk[1].end];
        if !hunk.iter().all(Range::is_empty) {
            all.push(Stretch::Changed(hunk));
        }
    }
    all
}

/// As [`stretches`], in linear time. Myers' algorithm takes the product of the length and the number
/// of differences, so it is given a step of each side at a time. The first half of its answer stands.
pub fn stretches_in_steps(sides: [&[u32]; 2]) -> Vec<Stretch> {
    let (mut all, mut done) = (Vec::new(), [0, 0]);
    loop {
        let steps = [0, 1].map(|it| &sides[it][done[it]..sides[it].len().min(done[it] + STEP)]);
        let is_last = (0..2).all(|it| done[it] + steps[it].len() == sides[it].len());
        let base = done;
        for stretch in stretches(steps.map(|step| step.iter().copied())) {
            if !is_last && (0..2).any(|it| done[it] - base[it] >= STEP / 2) {
                break;
            }
            let (Stretch::Equal(own) | Stretch::Changed(own)) = &stretch;
            let own = [0, 1].map(|it| base[it] + own[it].start..base[it] + own[it].end);
            done = [own[0].end, own[1].end];
            all.push(match stretch {
                Stretch::Equal(_) => Stretch::Equal(own),
                Stretch::Changed(_) => Stretch::Changed(own),
            });
        }
        if is_last {
            return all;
        }
    }
}

pub struct Matching {
    /// The units at which each window's segments start, and at which the last ends.
    cuts: [Vec<usize>; 2],
    /// In segments. Equal ones may differ in their line ends.
    pub stretches: Vec<Stretch>,
}

impl Matching {
    pub fn of(windows: &[Window; 2], mode: Mode) -> Self {
        let cuts = windows.each_ref().map(|window| cuts(window, mode));
        let hashes = [0, 1].map(|side| {
            let units = &windows[side].units;
            let text = move |cut: &[usize]| mode.split_line(&units[cut[0]..cut[1]]).0;
            cuts[side].windows(2).map(move |cut| hash(text(cut).iter().copied()))
        });
        let stretches = stretches(hashes);
        Self { cuts, stretches }
    }

    /// The units of some segments.
    pub fn units(&self, segments: &Ranges) -> Ranges {
        [0, 1].map(|it| self.cuts[it][segments[it].start]..self.cuts[it][segments[it].end])
    }

    /// How many of the stretches will stand whatever follows the windows: none unless half of the
    /// units match, since a few equal lines are as likely to be chance.
    pub fn sure_count(&self) -> Option<usize> {
        let equal_units = |stretch: &Stretch| match stretch {
            Stretch::Equal(segments) => self.units(segments)[0].len(),
            Stretch::Changed(_) => 0,
        };
        let lengths = || self.stretches.iter().map(equal_units);
        let shorter = self.cuts.iter().filter_map(|cuts| cuts.last()).min()?;
        let longest = lengths().max().filter(|&longest| longest > 0)?;
        let last_long = lengths().rposition(|length| 2 * length >= longest)?;
        (2 * lengths().sum::<usize>() >= *shorter).then_some(last_long + 1)
    }
}

/// Where no line ends, a cut depends on the last few units alone, so that both inputs cut equal
/// content at the same places. What follows the last cut is left out, unless the input ends there.
fn cuts(window: &Window, mode: Mode) -> Vec<usize> {
    let part = if mode == Mode::Bytes { BINARY_PART } else { TEXT_PART };
    let (mut cuts, mut start, mut recent) = (vec![0], 0, 0u64);
    for end in 1..window.len() {
        let rest = &window.units[end - 1..];
        recent = recent << 8 ^ u64::from(rest[0]);
        let is_due = || {
            let length = end - start;
            let is_marked = recent.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 59 == 1;
            (length >= part.start && is_marked || length >= part.end)
                && mode.line_end_at(&rest[1..]) == 0
        };
        if (mode.line_end_at(rest) == 1 || is_due()) && window.starts_token(end) {
            cuts.push(end);
            start = end;
        }
    }
    if window.is_last && start < window.len() {
        cuts.push(window.len());
    }
    cuts
}
