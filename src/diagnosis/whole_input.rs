//! Diagnoses an input that is too large to hold, by reading it through before anything is repaired.

use std::ops::Range;

use super::damage::Damage;
use super::decode::{Batch, Decoding, ReadError, Uniformity};
use super::divide::Divider;
use super::sift::{Line, Text, sift};
use super::survey::Survey;
use crate::format::{More, hiding_places};
use crate::mojibake::Mesh;
use crate::source::{Buffered, Source};

/// The bytes of text that one bit of [`Places`] stands for.
const GRAIN: u64 = 1 << 10;
const USUAL_LINE: usize = 128;

/// The stretches of an input's text in which something may need an edit.
#[derive(Default)]
pub struct Places {
    /// A bit for each [`GRAIN`].
    marks: Vec<u64>,
    /// The grains that were marked last. Each text of one long value marks all of that value.
    latest: Range<u64>,
    is_everywhere: bool,
}

impl Places {
    pub const EVERYWHERE: Self = Self { marks: Vec::new(), latest: 0..0, is_everywhere: true };

    fn mark(&mut self, base: u64, range: Range<usize>) {
        let grains = (base + range.start as u64) / GRAIN..(base + range.end as u64).div_ceil(GRAIN);
        if std::mem::replace(&mut self.latest, grains.clone()) == grains {
            return;
        }
        for grain in grains {
            let word = (grain / 64) as usize;
            self.marks.resize(self.marks.len().max(word + 1), 0);
            self.marks[word] |= 1 << (grain % 64);
        }
    }

    /// Those in `length` bytes from `base`, counted from there.
    pub fn within(&self, base: u64, length: usize) -> Vec<Range<usize>> {
        if self.is_everywhere {
            return std::iter::once(0..length).collect();
        }
        let is_marked = |&grain: &u64| {
            self.marks.get((grain / 64) as usize).is_some_and(|it| it >> (grain % 64) & 1 == 1)
        };
        let range = |grain: u64| {
            (grain * GRAIN).saturating_sub(base) as usize
                ..length.min(((grain + 1) * GRAIN - base) as usize)
        };
        (base / GRAIN..(base + length as u64).div_ceil(GRAIN))
            .filter(is_marked)
            .map(range)
            .collect()
    }
}

/// An input, and what it takes to read it from its start once more.
pub struct Rereader<'a> {
    pub source: &'a Source,
    /// It is simplified, if the first reading meets only one encoding.
    pub decoding: &'a mut Decoding,
    pub divider: &'a Divider,
}

impl Rereader<'_> {
    /// Adds the input to `damage`, and returns where that may ask for edits.
    pub fn diagnose(&mut self, damage: &mut Damage) -> Result<Places, ReadError> {
        let (mut survey, mut places) = (Survey::new(Mesh::Coarse), Places::default());
        self.for_each_batch(|divider, text, base, more| {
            let (wanted, passed) = screen(divider, text);
            let divided = divider.divide(text, more, &wanted);
            let (lines, extents) = (sift(&divided.texts(text), Mesh::Coarse), divided.extents());
            survey.add(&lines);
            // A long line of a structured text stands for several lines or cells.
            let passed = passed.iter().take_while(|it| it.start < divided.scanned.length);
            survey.unlexed += passed.map(|it| it.len().div_ceil(USUAL_LINE) as u64).sum::<u64>();
            for line in lines.iter().filter(|it| it.needs_a_look()) {
                let (extent, is_running) =
                    (&extents[line.owner], line.owner < divided.running.len());
                let start = extent.start + line.start;
                places.mark(
                    base,
                    if is_running { start..start + line.text.len() } else { extent.clone() },
                );
            }
            // A PHP string's length may need an edit although its text does not.
            let counted = divided.scanned.fields.iter().filter(|it| it.has_lengths());
            counted.for_each(|it| places.mark(base, it.extent()));
            divided.scanned.length
        })?;
        let mut census = survey.judge(&damage.findings, None);
        if census.is_worth_a_reading() {
            self.for_each_batch(|divider, text, _, more| {
                let divided = divider.divide(text, more, &Places::EVERYWHERE.within(0, text.len()));
                census.add(&sift(&divided.texts(text), Mesh::Coarse));
                divided.scanned.length
            })?;
        }
        census.conclude(&mut damage.findings);
        damage.size += self.source.size() as usize;
        places.is_everywhere = damage.findings.accuses_any_line();
        Ok(places)
    }

    /// `visit` is given the text at hand and its offset, and returns how much of it is done with.
    fn for_each_batch(
        &mut self,
        mut visit: impl FnMut(&mut Divider, &str, u64, More) -> usize,
    ) -> Result<(), ReadError> {
        let input = Buffered { source: self.source.clone(), rest: None };
        let (mut divider, mut text, mut base) = (self.divider.fork(), String::new(), 0);
        let mut uniformity = Uniformity::default();
        for batch in self.decoding.text_only().batches(input) {
            let Batch { decoded, more, .. } = batch?;
            uniformity.add(&decoded);
            text.push_str(&decoded.text);
            let done = visit(&mut divider, &text, base, more);
            text.drain(..done);
            base += done as u64;
        }
        uniformity.simplify(&mut self.decoding.reading);
        Ok(())
    }
}

/// Sifts a structured text before it is lexed. Returns the stretches whose fields need a look, and
/// the lines beyond ASCII that need none.
fn screen(divider: &Divider, text: &str) -> (Vec<Range<usize>>, Vec<Range<usize>>) {
    if divider.is_running_text() {
        return (Places::EVERYWHERE.within(0, text.len()), Vec::new());
    }
    let (lines, mut wanted) =
        rayon::join(|| sift(&[Text { text, scope: None }], Mesh::Coarse), || hiding_places(text));
    let (odd, plain): (Vec<&Line>, Vec<&Line>) = lines.iter().partition(|it| it.needs_a_look());
    wanted.extend(odd.iter().map(|it| it.start..it.start + it.text.len()));
    wanted.sort_by_key(|it| it.start);
    (
        wanted,
        plain
            .iter()
            .filter(|it| !it.signs.is_ascii)
            .map(|it| it.start..it.start + it.text.len())
            .collect(),
    )
}
