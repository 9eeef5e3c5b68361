//! Walks both inputs: quickly over what is equal, and through ever larger windows at a mismatch.

use std::io;
use std::ops::ControlFlow;

use super::cursor::{BLOCK, Cursor, Mode, Window};
use super::refine::{Alignment, Refiner};
use super::segments::{Matching, Ranges};
use super::{Cause, Difference, Place, Reading, Side, far};
use crate::encoding::Group;
use crate::scan::Watch;
use crate::source::Source;

/// Units in the first window at a mismatch. Each next window is [`GROWTH`] times as large.
const FIRST_WINDOW: usize = if cfg!(test) { 400 } else { 4 << 10 };
const GROWTH: usize = if cfg!(test) { 4 } else { 16 };
const LARGEST_WINDOW: usize = FIRST_WINDOW * GROWTH * GROWTH;
/// Equal bytes or units that are kept before a mismatch, so that its line is seen whole.
const CONTEXT: usize = FIRST_WINDOW / 8;
/// An edit up to this size is believed if half a window is equal after it.
const SMALL_EDIT: usize = 16;
/// With less than one unit in this many aligned, the inputs are unrelated from here on.
const LEAST_ALIGNED: usize = 8;
/// Fewer units than this are a change, however different.
const LEAST_UNALIGNED: usize = 256;

pub struct Ending {
    pub same_bytes: bool,
    pub unaligned: Option<[Place; 2]>,
}

type Report<'a> = &'a mut dyn FnMut(Difference) -> ControlFlow<()>;

struct Aligner<'a> {
    cursors: [Cursor; 2],
    mode: Mode,
    refiner: Refiner,
    watch: &'a Watch,
    report: Report<'a>,
    /// The last difference, which the next may extend.
    pending: Option<Difference>,
    is_stopped: bool,
    /// Whether nearly every line differed in the last window, so that small ones are no use.
    is_dense: bool,
    unaligned: Option<[Place; 2]>,
}

/// `None` if `report` breaks.
pub fn run(
    sources: &[Source; 2],
    reading: Reading,
    watch: &Watch,
    report: Report,
) -> io::Result<Option<Ending>> {
    let encodings = reading.text.unwrap_or([far::BYTES; 2]);
    let mode = match reading.text {
        None => Mode::Bytes,
        Some(both) if both.iter().any(|it| it.group() == Group::Ebcdic) => Mode::TextWithNel,
        Some(_) => Mode::Text,
    };
    let mut aligner = Aligner {
        cursors: [0, 1].map(|side| Cursor::new(sources[side].clone(), encodings[side])),
        mode,
        refiner: Refiner::new(mode),
        watch,
        report,
        pending: None,
        is_stopped: false,
        is_dense: false,
        unaligned: None,
    };
    let same_bytes = aligner.walk(sources)?;
    aligner.flush();
    Ok((!aligner.is_stopped).then_some(Ending { same_bytes, unaligned: aligner.unaligned }))
}

impl Aligner<'_> {
    /// Returns whether the bytes are the same.
    fn walk(&mut self, sources: &[Source; 2]) -> io::Result<bool> {
        if self.cursors[0].encoding() != self.cursors[1].encoding() {
            self.found(Cause::ENCODING, self.places([0, 0]));
        }
        let mut boms = [0, 0];
        for (cursor, length) in self.cursors.iter_mut().zip(&mut boms) {
            let (codec, head) = (cursor.encoding().codec(), cursor.peek(4)?);
            *length = codec.bom().filter(|bom| head.starts_with(bom)).map_or(0, <[u8]>::len) as u64;
        }
        if (boms[0] == 0) != (boms[1] == 0) {
            self.found(Cause::bom(if boms[0] == 0 { Side::B } else { Side::A }), self.places(boms));
        }
        self.advance(boms)?;
        self.skip_equal()?;
        if self.is_at_end() && self.reads_bytes_alike() {
            return Ok(boms[0] == boms[1]);
        }
        let first_mismatch = self.places([0, 0]);
        while !self.is_at_end() && !self.is_stopped {
            self.resolve_mismatch()?;
            self.skip_equal()?;
        }
        let may_be_same = !self.is_stopped && !self.reads_bytes_alike();
        let same_bytes = may_be_same && are_same_bytes(sources)?;
        if !same_bytes && self.pending.is_none() {
            self.found(Cause::SPELLING, first_mismatch);
        }
        Ok(same_bytes)
    }

    fn is_at_end(&self) -> bool {
        self.cursors.iter().all(|cursor| cursor.remaining() == 0)
    }

    /// Whether equal bytes after the cursors are equal text.
    fn reads_bytes_alike(&self) -> bool {
        let [a, b] = self.cursors.each_ref().map(Cursor::encoding);
        a == b && !a.codec().is_stateful()
    }

    fn places(&self, lengths: [u64; 2]) -> [Place; 2] {
        [0, 1].map(|side| self.cursors[side].place(lengths[side]))
    }

    fn advance(&mut self, distances: [u64; 2]) -> io::Result<()> {
        self.count_progress(distances[0]);
        self.cursors[0].advance(distances[0])?;
        self.cursors[1].advance(distances[1])
    }

    fn count_progress(&self, bytes: u64) {
        // A cancelled watch makes the next read fail.
        let _ = self.watch.advance(bytes);
    }

    fn windows(&mut self, count: usize) -> io::Result<[Window; 2]> {
        Ok([self.cursors[0].window(count)?, self.cursors[1].window(count)?])
    }

    /// Moves to a little before the next mismatch, or to the end.
    fn skip_equal(&mut self) -> io::Result<()> {
        if self.reads_bytes_alike() { self.skip_equal_bytes() } else { self.skip_equal_units() }
    }

    fn skip_equal_bytes(&mut self) -> io::Result<()> {
        loop {
            let [a, b] = &mut self.cursors;
            let (a_bytes, b_bytes) = (a.peek(4 * CONTEXT)?, b.peek(4 * CONTEXT)?);
            let equal = common_prefix(a_bytes, b_bytes);
            let reaches_end = [a.remaining(), b.remaining()] == [equal as u64; 2];
            let from = a.place(0);
            a.advance(if reaches_end { equal } else { equal.saturating_sub(CONTEXT) } as u64)?;
            b.follow(a, &from);
            self.count_progress(self.cursors[0].offset() - from.range.start);
            if reaches_end || equal < 4 * CONTEXT {
                return Ok(());
            }
        }
    }

    fn skip_equal_units(&mut self) -> io::Result<()> {
        let mut count = 2 * CONTEXT;
        loop {
            let windows = self.windows(count)?;
            let equal = common_prefix(&windows[0].units, &windows[1].units);
            let is_whole = |window: &Window| window.len() == equal;
            let reaches_end = windows.iter().all(|window| window.is_last && is_whole(window));
            let kept = if reaches_end { 0 } else { CONTEXT };
            let can_stand = |&unit: &usize| windows.iter().all(|it| it.starts_token(unit));
            let to = (1..=equal.saturating_sub(kept)).rev().find(can_stand);
            if let Some(to) = to.or(reaches_end.then_some(0)) {
                let distance = |window: &Window, cursor: &Cursor| match reaches_end {
                    true => cursor.remaining(),
                    false => window.distance(to),
                };
                self.advance([0, 1].map(|side| distance(&windows[side], &self.cursors[side])))?;
            }
            if reaches_end || to.is_none() || equal < count {
                return Ok(());
            }
            count = (4 * count).min(BLOCK / 8).max(count);
        }
    }

    /// Reports at least the first difference ahead, and moves past what it reports.
    fn resolve_mismatch(&mut self) -> io::Result<()> {
        self.move_to_line_start()?;
        let mut count = if self.is_dense { LARGEST_WINDOW } else { FIRST_WINDOW };
        loop {
            let windows = self.windows(count)?;
            if let Some(units) = self.small_edit(&windows).filter(|_| count == FIRST_WINDOW) {
                let alignment = self.refiner.align_pair(&windows, units);
                return self.commit(windows, alignment);
            }
            let matching = Matching::of(&windows, self.mode);
            let are_last = windows.iter().all(|window| window.is_last);
            if let Some(sure_count) = matching.sure_count() {
                let count = if are_last { matching.stretches.len() } else { sure_count };
                let alignment = self.refiner.align(&windows, &matching, count);
                self.is_dense = false;
                return self.commit(windows, alignment.or_all(are_last));
            }
            if are_last || count == LARGEST_WINDOW {
                return self.resolve_dense(windows, &matching, are_last);
            }
            count *= GROWTH;
        }
    }

    /// Moves to the start of the mismatch's line, if that is ahead.
    fn move_to_line_start(&mut self) -> io::Result<()> {
        let windows = self.windows(CONTEXT + 1)?;
        let equal = common_prefix(&windows[0].units, &windows[1].units).min(CONTEXT);
        let starts_line = |window: &Window, unit: usize| {
            self.mode.line_end_at(&window.units[unit - 1..]) == 1 && window.starts_token(unit)
        };
        match (1..=equal).rfind(|&unit| windows.iter().all(|it| starts_line(it, unit))) {
            Some(unit) => self.advance(windows.map(|window| window.distance(unit))),
            None => Ok(()),
        }
    }

    /// The start of both windows, if it holds one small edit and a long equal run follows. Matching
    /// segments would misplace such an edit among equal lines, or in padding.
    fn small_edit(&self, windows: &[Window; 2]) -> Option<Ranges> {
        let [a, b] = windows.each_ref().map(|window| &window.units[..]);
        let start = common_prefix(a, b);
        let surplus = self.cursors[0].remaining() as i64 - self.cursors[1].remaining() as i64;
        let fits = |&[in_a, in_b]: &[usize; 2]| {
            let run = |units: &'_ [u32], from: usize| {
                Some(from..from + FIRST_WINDOW / 2).filter(|run| run.end <= units.len())
            };
            run(a, in_a)
                .zip(run(b, in_b))
                .is_some_and(|(own, other)| a[own.start] == b[other.start] && a[own] == b[other])
        };
        let ends = (0..=SMALL_EDIT).flat_map(|a| (0..=SMALL_EDIT).map(move |b| [a, b]));
        let [in_a, in_b] = ends.map(|ends| ends.map(|end| start + end)).filter(fits).min_by_key(
            |&[in_a, in_b]| (in_a.max(in_b), (in_a as i64 - in_b as i64 - surplus).abs()),
        )?;
        // Some of the equal run goes with it, for the marks or the rest of a garbled word.
        let can_end = |&more: &usize| {
            windows[0].starts_token(in_a + more) && windows[1].starts_token(in_b + more)
        };
        let more = (SMALL_EDIT..FIRST_WINDOW / 2).find(can_end)?;
        Some([0..in_a + more, 0..in_b + more])
    }

    /// Few segments match: a long block was added, most lines are changed, or all is different.
    fn resolve_dense(
        &mut self,
        windows: [Window; 2],
        matching: &Matching,
        are_last: bool,
    ) -> io::Result<()> {
        if !are_last && !self.is_dense && self.skip_long_block(&windows)? {
            return Ok(());
        }
        let alignment = self.refiner.align(&windows, matching, matching.stretches.len());
        let shorter = windows[0].len().min(windows[1].len());
        let is_related = alignment.aligned > 0 && alignment.aligned * LEAST_ALIGNED >= shorter;
        let is_most = self.cursors.iter().all(|it| !are_last || it.remaining() > it.offset());
        let is_hopeless = !is_related && shorter >= LEAST_UNALIGNED && is_most;
        if !is_hopeless && (is_related || are_last) {
            self.is_dense = true;
            return self.commit(windows, alignment.or_all(are_last));
        }
        if std::mem::take(&mut self.is_dense) && !are_last && self.skip_long_block(&windows)? {
            return Ok(());
        }
        let rests = self.places(self.cursors.each_ref().map(Cursor::remaining));
        self.unaligned = is_hopeless.then(|| rests.clone());
        self.found(Cause::CONTENT, rests);
        self.count_progress(self.cursors[0].remaining());
        self.cursors.iter_mut().for_each(Cursor::abandon);
        Ok(())
    }

    /// Reports and skips a block that only one input has, if the two agree after it.
    fn skip_long_block(&mut self, windows: &[Window; 2]) -> io::Result<bool> {
        let mut jumps = Vec::new();
        for (side, other) in [(0, 1), (1, 0)] {
            let seen = windows[side].distance(windows[side].len());
            let distance = far::distance(&windows[other], &self.cursors[side], seen)?;
            jumps.extend(distance.map(|distance| (distance, side)));
        }
        jumps.sort_unstable();
        for (distance, side) in jumps {
            let mut trial = self.cursors.clone();
            trial[side].advance(distance)?;
            let after = [trial[0].window(LARGEST_WINDOW)?, trial[1].window(LARGEST_WINDOW)?];
            let lengths = [0, 1].map(|side| trial[side].offset() - self.cursors[side].offset());
            if lengths != [0, 0] && Matching::of(&after, self.mode).sure_count().is_some() {
                self.found(Cause::CONTENT, self.places(lengths));
                self.count_progress(lengths[0]);
                self.cursors = trial;
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn commit(&mut self, mut windows: [Window; 2], alignment: Alignment) -> io::Result<()> {
        let ends = [0, 1].map(|side| alignment.aligned_to[side].min(windows[side].len()));
        for change in alignment.changes {
            if (0..2).all(|side| change.units[side].end <= ends[side]) {
                let places = [0, 1].map(|side| windows[side].place(&change.units[side], self.mode));
                self.found(change.cause, places);
            }
        }
        self.advance([0, 1].map(|side| windows[side].distance(ends[side])))
    }

    fn found(&mut self, cause: Cause, places: [Place; 2]) {
        if let Some(last) = &mut self.pending
            && [cause, last.cause] == [Cause::CONTENT; 2]
            && (0..2).all(|side| last.places[side].range.end >= places[side].range.start)
        {
            (0..2).for_each(|side| last.places[side].range.end = places[side].range.end);
            return;
        }
        self.flush();
        self.pending = Some(Difference { cause, places });
    }

    fn flush(&mut self) {
        if let Some(difference) = self.pending.take().filter(|_| !self.is_stopped) {
            self.is_stopped = (self.report)(difference).is_break();
        }
    }
}

impl Alignment {
    /// When both windows end their inputs, nothing can follow that would align better.
    fn or_all(self, are_last: bool) -> Self {
        if are_last { Self { aligned_to: [usize::MAX; 2], ..self } } else { self }
    }
}

fn common_prefix<T: Eq>(a: &[T], b: &[T]) -> usize {
    // Whole slices compare at the speed of memcmp.
    const STRIDE: usize = 512;
    let blocks = a.chunks_exact(STRIDE).zip(b.chunks_exact(STRIDE));
    let equal = STRIDE * blocks.take_while(|(a, b)| a == b).count();
    equal + a[equal..].iter().zip(&b[equal..]).take_while(|(a, b)| a == b).count()
}

fn are_same_bytes([a, b]: &[Source; 2]) -> io::Result<bool> {
    if a.size() != b.size() {
        return Ok(false);
    }
    for offset in (0..a.size()).step_by(BLOCK) {
        if a.read(offset, BLOCK)? != b.read(offset, BLOCK)? {
            return Ok(false);
        }
    }
    Ok(true)
}
