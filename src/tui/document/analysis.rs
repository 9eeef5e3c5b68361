//! What is known of one revision under one encoding. Replacing it cancels the work on it.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use crate::encoding::Encoding;
use crate::explain::cells::cells_per_byte;
use crate::scan::{Atlas, Census, Feature, Watch};
use crate::source::{Arrival, Source};
use crate::tui::tasks::{Tag, Task, Workers};
use crate::workbench::records::Records;
use crate::workbench::review::{PIECE, mojibake_within};

/// Text around the screen is marked too, so that scrolling seldom waits.
const MARGIN: u64 = 4096;
/// An input whose problems are not listed is sampled in this many places for the overview.
const SAMPLES: u64 = 256;

pub struct Analysis {
    pub atlas: Arc<Atlas>,
    pub census: Arc<Census>,
    pub cells_per_byte: u16,
    /// Of the length that is set, else of the one that is suggested.
    pub records: Option<Arc<Records>>,
    /// Mojibake near the screen, where the list of problems has not come.
    pub mojibake: Vec<Range<u64>>,
    pub has_mojibake: bool,
    /// Whether the user has stopped the passes over the whole input.
    pub is_cancelled: bool,
    work: Work,
}

/// Each task, and what it was last started for.
#[derive(Default)]
struct Work {
    count: Task<()>,
    counted_size: Option<u64>,
    chart: Task<()>,
    charted_place_and_size: Option<(u64, u64)>,
    mark: Task<Vec<Range<u64>>>,
    marked: Range<u64>,
    sample: Task<bool>,
    sampled_size: Option<u64>,
}

impl Analysis {
    pub fn new(
        source: &Source,
        encoding: Encoding,
        record_length: Option<u16>,
    ) -> io::Result<Self> {
        let atlas = Atlas::new(source.clone(), encoding)?;
        Ok(Self {
            cells_per_byte: cells_per_byte(atlas.encoding()) as u16,
            atlas: Arc::new(atlas),
            records: Records::of(source, encoding, record_length)?.map(Arc::new),
            census: Arc::new(Census::new(source.size())),
            mojibake: Vec::new(),
            has_mojibake: false,
            is_cancelled: false,
            work: Work::default(),
        })
    }

    /// Moves on to an edited input, and keeps what is known of its first `unchanged` bytes.
    pub(super) fn follow_edit(&mut self, source: Source, unchanged: u64) -> io::Result<()> {
        let sampled_size = self.work.sampled_size.map(|_| source.size());
        self.work = Work { sampled_size, ..Work::default() };
        self.atlas = Arc::new(self.atlas.after_edit(source, unchanged)?);
        self.census = Arc::new(self.census.after_edit(unchanged));
        self.mojibake.retain(|range| range.end <= unchanged);
        Ok(())
    }

    pub fn is_counting(&self) -> bool {
        !self.is_cancelled && (self.work.counted_size.is_none() || self.work.count.is_running())
    }

    pub(super) fn pause(&mut self) {
        let sampled_size = self.work.sampled_size.filter(|_| !self.work.sample.is_running());
        self.work = Work { sampled_size, ..Work::default() };
    }

    pub(super) fn collect(&mut self, tag: Tag) -> io::Result<()> {
        self.work.count.take(tag)?;
        self.work.chart.take(tag)?;
        if let Some(ranges) = self.work.mark.take(tag)? {
            self.has_mojibake |= !ranges.is_empty();
            self.mojibake = ranges;
        }
        self.has_mojibake |= self.work.sample.take(tag)?.unwrap_or(false);
        Ok(())
    }

    pub(super) fn count(&mut self, tag: Tag, workers: &Workers) {
        let (size, work) = (self.atlas.source.size(), &mut self.work);
        if work.counted_size != Some(size) && !self.is_cancelled && !work.count.is_running() {
            let (atlas, census) = (self.atlas.clone(), self.census.clone());
            work.counted_size = Some(size);
            work.count = workers.start(tag, move |watch| census.count(&atlas, watch));
        }
    }

    pub(super) fn chart(&mut self, offset: u64, tag: Tag, workers: &Workers) {
        let (wanted, work) = (Some((offset, self.atlas.source.size())), &mut self.work);
        let is_free = work.charted_place_and_size != wanted && !work.chart.is_running();
        if is_free && self.atlas.is_quick_to_chart(offset) {
            let atlas = self.atlas.clone();
            work.charted_place_and_size = wanted;
            work.chart = workers.start(tag, move |watch| atlas.chart(offset, watch));
        }
    }

    pub(super) fn look_for_mojibake(&mut self, seen: &Range<u64>, tag: Tag, workers: &Workers) {
        let (source, work) = (&self.atlas.source, &mut self.work);
        let size = source.size();
        let is_covered = work.marked.start <= seen.start && seen.end <= work.marked.end;
        if !is_covered && !work.mark.is_running() {
            work.marked =
                seen.start.saturating_sub(MARGIN)..(seen.end + MARGIN).min(size).max(seen.end);
            let (atlas, range) = (self.atlas.clone(), work.marked.clone());
            work.mark = workers.start(tag, move |_| mojibake_within(&atlas, range));
        }

        let is_complete = source.arrival() != Arrival::Arriving;
        if work.sampled_size != Some(size) && is_complete && !self.is_cancelled {
            work.sampled_size = Some(size);
            let (atlas, census) = (self.atlas.clone(), self.census.clone());
            work.sample = workers.start(tag, move |watch| sample(&atlas, &census, watch));
        }
    }
}

/// Marks the overview. True if there is any mojibake.
fn sample(atlas: &Atlas, census: &Census, watch: &Watch) -> io::Result<bool> {
    let size = atlas.source.size();
    let (stride, mut found) = ((size / SAMPLES).max(PIECE), false);
    let starts = (0..size.div_ceil(stride)).map(|index| index * stride);
    for start in starts.take_while(|_| !watch.is_cancelled()) {
        for range in mojibake_within(atlas, start..start + PIECE)? {
            census.mark(range.start, Feature::Mojibake);
            found = true;
        }
    }
    Ok(found)
}
