//! Keeps many problems in little memory: 24 bytes each, with their texts in a temporary file.

use std::io::{self, Read, Seek, SeekFrom, Write};
use std::ops::Range;

use tempfile::SpooledTempFile;

use super::problem::{Problem, Spot};

/// Texts go to the disk only beyond this many bytes.
const MOST_IN_MEMORY: usize = 4 << 20;

struct Entry {
    start: u64,
    /// Where its record ends in `records`.
    record_end: u64,
    length: u32,
    is_mojibake: bool,
}

pub struct Store {
    /// In the input's order, and without overlap.
    entries: Vec<Entry>,
    records: SpooledTempFile,
}

impl Default for Store {
    fn default() -> Self {
        Self { entries: Vec::new(), records: SpooledTempFile::new(MOST_IN_MEMORY) }
    }
}

impl Store {
    pub fn count(&self) -> usize {
        self.entries.len()
    }

    fn record_start(&self, index: usize) -> u64 {
        index.checked_sub(1).map_or(0, |previous| self.entries[previous].record_end)
    }

    pub fn append(&mut self, problems: &[Problem]) -> io::Result<()> {
        let (base, mut bytes, mut entries) = (self.record_start(self.count()), vec![], vec![]);
        for problem @ Problem { range, is_mojibake, .. } in problems {
            serde_json::to_writer(&mut bytes, problem)?;
            entries.push(Entry {
                start: range.start,
                record_end: base + bytes.len() as u64,
                length: u32::try_from(range.end - range.start).map_err(io::Error::other)?,
                is_mojibake: *is_mojibake,
            });
        }
        self.records.seek(SeekFrom::Start(base))?;
        self.records.write_all(&bytes)?;
        self.entries.append(&mut entries);
        Ok(())
    }

    /// The records of a run of problems, for [`parse`].
    pub fn records(&mut self, indices: Range<usize>) -> io::Result<Vec<u8>> {
        let [start, end] =
            [indices.start, indices.end].map(|index| self.record_start(index.min(self.count())));
        let mut bytes = vec![0; (end - start) as usize];
        self.records.seek(SeekFrom::Start(start))?;
        self.records.read_exact(&mut bytes)?;
        Ok(bytes)
    }

    /// The first problem that ends after `offset`, or the count if there is none.
    pub fn index_from(&self, offset: u64) -> usize {
        self.entries.partition_point(|it| it.start + u64::from(it.length.max(1)) <= offset)
    }

    pub fn spots_from(&self, first: usize) -> impl Iterator<Item = Spot> {
        (first..).zip(&self.entries[first..]).map(|(index, entry)| Spot {
            index,
            range: entry.start..entry.start + u64::from(entry.length),
            is_mojibake: entry.is_mojibake,
        })
    }
}

pub fn parse(records: &[u8]) -> io::Result<Vec<Problem>> {
    Ok(serde_json::Deserializer::from_slice(records).into_iter().collect::<Result<_, _>>()?)
}
