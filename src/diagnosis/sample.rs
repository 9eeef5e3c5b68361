//! Distinct lines in bounded memory, whatever their order: those with the smallest hashes (a
//! bottom-k sketch).

use std::collections::BTreeMap;

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::sift::Line;
use crate::mojibake::Signs;

/// How many distinct lines are kept. Each has at most 2 KiB.
pub const CAPACITY: usize = if cfg!(test) { 256 } else { 4096 };

/// One line, which stands for all that have its key.
pub struct Kept {
    pub text: String,
    pub scope: Option<String>,
    pub signs: Signs,
    pub count: u64,
}

#[derive(Default)]
pub struct Sample {
    kept: BTreeMap<u64, Kept>,
    /// The smallest hash that there was no room for.
    limit: Option<u64>,
}

impl Sample {
    /// Lines of one scope count as the same if they have the same `key`.
    pub fn add(&mut self, line: &Line, key: &str) {
        let seed = line.scope.map_or(0, |scope| xxh3_64(scope.as_bytes()));
        let hash = xxh3_64_with_seed(key.as_bytes(), seed);
        if self.limit.is_some_and(|limit| hash >= limit) {
            return;
        }
        let Line { text, scope, signs, .. } = *line;
        let new = || Kept { text: text.into(), scope: scope.map(Into::into), signs, count: 0 };
        let kept = self.kept.entry(hash).or_insert_with(new);
        kept.count += 1;
        // Which line stands for a key must not depend on which came first.
        if (text.len(), text) > (kept.text.len(), &*kept.text) {
            (kept.text, kept.signs) = (text.into(), signs);
        }
        if self.kept.len() > CAPACITY {
            self.limit = self.kept.pop_last().map(|last| last.0);
        }
    }

    /// How many distinct lines each kept one stands for: 1 unless there were too many.
    pub fn scale(&self) -> f32 {
        self.limit.map_or(1.0, |limit| u64::MAX as f32 / limit.max(1) as f32)
    }

    /// In the order of their hashes, which is as good as a random one.
    pub fn into_lines(self) -> impl Iterator<Item = Kept> {
        self.kept.into_values()
    }
}
