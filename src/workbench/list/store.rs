//! Groups problems as they come: by cause, and then by equal bytes.
//!
//! A place takes 24 bytes of memory and a row about 50. The rows' texts go to a temporary file.

use std::collections::HashMap;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

use tempfile::SpooledTempFile;

use super::problem::{Cause, Problem, Spot};

/// Texts go to the disk only beyond this many bytes.
const MOST_IN_MEMORY: usize = 4 << 20;
/// Further causes are not told apart by their field, since JSON may have any number of paths.
const MOST_CAUSES_WITH_FIELDS: usize = 1000;

struct Place {
    start: u64,
    length: u32,
    row: u32,
    /// The row's next place; 0 after the last.
    next: u32,
    lead: u8,
}

pub struct Row {
    pub cause: u32,
    pub count: u32,
    first: u32,
    last: u32,
    /// Where its record ends in `records`.
    record_end: u64,
}

/// A cause, with sums over its places.
#[derive(Clone)]
pub struct Tally {
    pub cause: Arc<Cause>,
    pub first_row: usize,
    pub count: usize,
    lossy: usize,
    confidence_sum: Option<f64>,
}

impl Tally {
    /// The mean of its places.
    pub fn confidence(&self) -> Option<f64> {
        self.confidence_sum.map(|sum| sum / self.count as f64)
    }

    pub fn is_lossy(&self) -> bool {
        self.lossy == self.count
    }
}

pub struct Store {
    /// In the input's order, and without overlap.
    places: Vec<Place>,
    pub rows: Vec<Row>,
    pub tallies: Vec<Tally>,
    rows_by_key: HashMap<u64, u32>,
    tallies_by_cause: HashMap<Arc<Cause>, u32>,
    records: SpooledTempFile,
}

impl Default for Store {
    fn default() -> Self {
        let (places, rows, tallies, rows_by_key, tallies_by_cause) = Default::default();
        Self {
            places,
            rows,
            tallies,
            rows_by_key,
            tallies_by_cause,
            records: SpooledTempFile::new(MOST_IN_MEMORY),
        }
    }
}

impl Store {
    /// Of places.
    pub fn count(&self) -> usize {
        self.places.len()
    }

    fn record_start(&self, row: usize) -> u64 {
        row.checked_sub(1).map_or(0, |previous| self.rows[previous].record_end)
    }

    pub fn append(&mut self, problems: &[Problem]) -> io::Result<()> {
        let (base, mut bytes) = (self.record_start(self.rows.len()), Vec::new());
        for problem @ Problem { range, lead, .. } in problems {
            let length = u32::try_from(range.end - range.start).map_err(io::Error::other)?;
            let (place, fresh) = (self.places.len() as u32, self.rows.len() as u32);
            let row = *self.rows_by_key.entry(problem.key).or_insert(fresh);
            if row == fresh {
                serde_json::to_writer(&mut bytes, problem)?;
                let (cause, record_end) =
                    (self.tally_of(&problem.cause), base + bytes.len() as u64);
                self.rows.push(Row { cause, count: 0, first: place, last: place, record_end });
            } else {
                self.places[self.rows[row as usize].last as usize].next = place;
            }
            self.places.push(Place { start: range.start, length, row, next: 0, lead: *lead });
            let row = &mut self.rows[row as usize];
            (row.count, row.last) = (row.count + 1, place);
            let tally = &mut self.tallies[row.cause as usize];
            tally.count += 1;
            tally.lossy += usize::from(problem.is_lossy);
            if let Some(confidence) = problem.confidence {
                *tally.confidence_sum.get_or_insert(0.0) += confidence;
            }
        }
        self.records.seek(SeekFrom::Start(base))?;
        self.records.write_all(&bytes)
    }

    /// The index of a cause, for a row that is about to be added.
    fn tally_of(&mut self, cause: &Arc<Cause>) -> u32 {
        let has_room = self.tallies.len() < MOST_CAUSES_WITH_FIELDS
            || self.tallies_by_cause.contains_key(cause);
        let cause = if has_room {
            cause.clone()
        } else {
            Arc::new(Cause { kind: cause.kind.clone(), field: None })
        };
        *self.tallies_by_cause.entry(cause.clone()).or_insert_with(|| {
            self.tallies.push(Tally {
                cause,
                first_row: self.rows.len(),
                count: 0,
                lossy: 0,
                confidence_sum: None,
            });
            self.tallies.len() as u32 - 1
        })
    }

    pub fn get(&mut self, row: usize) -> io::Result<Problem> {
        let (start, own) = (self.record_start(row), &self.rows[row]);
        let mut bytes = vec![0; (own.record_end - start) as usize];
        self.records.seek(SeekFrom::Start(start))?;
        self.records.read_exact(&mut bytes)?;
        let cause = self.tallies[own.cause as usize].cause.clone();
        Ok(Problem { cause, count: own.count as usize, ..serde_json::from_slice(&bytes)? })
    }

    /// The first place that ends after `offset`, or the count if there is none.
    pub fn index_from(&self, offset: u64) -> usize {
        self.places.partition_point(|it| it.start + u64::from(it.length.max(1)) <= offset)
    }

    pub fn spot(&self, index: usize) -> Spot {
        let Place { start, length, row, lead, .. } = self.places[index];
        let cause = &self.tallies[self.rows[row as usize].cause as usize].cause;
        let range = start..start + u64::from(length);
        Spot { row: row as usize, range, focus: start + u64::from(lead), class: cause.kind.class() }
    }

    pub fn spots_of(&self, row: usize) -> impl Iterator<Item = Spot> {
        let next = |&index: &u32| Some(self.places[index as usize].next).filter(|&next| next > 0);
        std::iter::successors(Some(self.rows[row].first), next)
            .map(|index| self.spot(index as usize))
    }
}
