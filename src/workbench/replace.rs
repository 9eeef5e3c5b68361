//! Replacing many places of an input at once, as one version.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::accept::spell_within;
use super::list::MOST_PROBLEMS;
use crate::messages::{Phrase, phrase};
use crate::scan::{Atlas, Passage, Pattern, Quarry, Watch};
use crate::source::Version;

/// Replaces ranges of the bytes that are shown, from the first to the last.
pub struct Splicer {
    pub version: Version,
    pub count: u64,
    /// Where the last replacement ends: in the bytes as they were shown, and in the new version.
    reached: (u64, u64),
}

impl Splicer {
    /// The offsets to come leave out the first `skipped` bytes of `base`.
    pub fn new(base: &Version, skipped: u64) -> Self {
        Self { version: base.clone(), count: 0, reached: (0, skipped) }
    }

    /// A range that overlaps the last one is passed over.
    pub fn push(&mut self, range: Range<u64>, bytes: &[u8]) -> Result<(), Phrase> {
        let Some(gap) = range.start.checked_sub(self.reached.0) else { return Ok(()) };
        if self.count >= MOST_PROBLEMS as u64 {
            return Err(phrase!("replace-too-many", most = MOST_PROBLEMS));
        }
        let start = self.reached.1 + gap;
        self.version.draft =
            self.version.draft.splice(start..start + (range.end - range.start), bytes);
        if self.count == 0 {
            self.version.place = start;
        }
        (self.count, self.reached) = (self.count + 1, (range.end, start + bytes.len() as u64));
        Ok(())
    }
}

pub enum Replacement {
    Bytes(Vec<u8>),
    /// Under a regular expression it may name groups.
    Text(String),
}

pub struct ReplaceAll {
    pub pattern: Arc<Pattern>,
    pub replacement: Replacement,
    /// Only matches that lie wholly in it are replaced.
    pub within: Range<u64>,
    /// In binary data and under a game's table, what follows must stay where it is.
    pub keeps_length: bool,
}

impl ReplaceAll {
    /// It changes every match or none.
    pub fn run(&self, atlas: &Atlas, mut splicer: Splicer, watch: &Watch) -> io::Result<Splicer> {
        let (quarry, mut failure) = (Quarry::Pattern(self.pattern.clone()), None);
        atlas.for_each_hit(&quarry, self.within.clone(), watch, |range| {
            if range.end <= self.within.end {
                let bytes = self.bytes_for(&range, atlas);
                failure =
                    bytes.and_then(|it| splicer.push(range, &it).map_err(io::Error::other)).err();
            }
            failure.is_none()
        })?;
        failure.map_or(Ok(splicer), Err)
    }

    fn bytes_for(&self, range: &Range<u64>, atlas: &Atlas) -> io::Result<Vec<u8>> {
        let bytes = match &self.replacement {
            Replacement::Bytes(bytes) => bytes.clone(),
            Replacement::Text(template) => {
                let found = match template.contains('$') {
                    true => {
                        self.pattern.expand(&Passage::read(atlas, range.clone())?.text, template)
                    }
                    false => Some(template.clone()),
                };
                let text = found.ok_or(phrase!("replace-no-groups"));
                text.and_then(|text| spell_within(&text, range, atlas)).map_err(io::Error::other)?
            }
        };
        let (old, new) = (range.end - range.start, bytes.len() as u64);
        if self.keeps_length && old != new {
            return Err(io::Error::other(phrase!("replace-other-length", old, new)));
        }
        Ok(bytes)
    }
}
