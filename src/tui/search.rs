//! The search that is in force: its pattern under the current encoding, and its count of matches.

use std::sync::Arc;

use anyhow::{Context, Result};

use super::document::Document;
use super::tasks::{Tag, Task, Workers};
use super::typed::Typed;
use super::viewport::Found;
use super::words::{self, say};
use crate::encoding::Encoding;
use crate::scan::{MatchCounts, Pattern, Quarry, Watch};

#[derive(Default)]
pub struct Search {
    pub query: Option<Typed>,
    /// `None` if the encoding cannot spell the query.
    compiled: Option<(Encoding, Option<Arc<Pattern>>)>,
    /// Where the last hit starts. Nothing is counted before one, since a miss needs no second pass.
    pub hit: Option<u64>,
    counts: Option<Arc<MatchCounts>>,
    /// A hit, and how many come before it.
    rank: Option<(u64, u64)>,
    counted: Tag,
    counting: Task<(Arc<MatchCounts>, (u64, u64))>,
}

impl Search {
    pub fn of(query: Typed) -> Self {
        Self { query: Some(query), ..Self::default() }
    }

    pub fn quarry(&self, doc: &Document) -> Result<Quarry> {
        let query = self.query.as_ref().context(say!("search-none", key "search"))?;
        Ok(Quarry::Pattern(match &self.compiled {
            Some((encoding, Some(pattern))) if *encoding == doc.encoding() => pattern.clone(),
            _ => Arc::new(query.pattern(doc.encoding())?),
        }))
    }

    pub fn found(&self) -> Found<'_> {
        Found { pattern: self.pattern().map(|it| &**it), counts: self.counts.as_deref() }
    }

    fn pattern(&self) -> Option<&Arc<Pattern>> {
        self.compiled.as_ref()?.1.as_ref()
    }

    /// `3 of 40` while the cursor is on a hit.
    pub fn summary(&self, cursor: u64) -> Option<String> {
        let total = self.counts.as_ref()?.total();
        Some(match self.rank {
            Some((hit, before)) if hit == cursor => {
                words::rank(before as usize + 1, total as usize)
            }
            _ => say!("search-found", total),
        })
    }

    pub fn prepare(&mut self, doc: &Document) -> Result<()> {
        let Some(query) = &self.query else { return Ok(()) };
        if self.compiled.as_ref().is_none_or(|it| it.0 != doc.encoding()) {
            self.compiled =
                Some((doc.encoding(), query.pattern(doc.encoding()).ok().map(Arc::new)));
        }
        if std::mem::replace(&mut self.counted, doc.tag()) != doc.tag() {
            (self.counts, self.rank) = (None, None);
        }
        if let Some((counts, rank)) =
            self.counting.take(doc.tag()).inspect_err(|_| self.hit = None)?
        {
            (self.counts, self.rank) = (Some(counts), Some(rank));
        }
        Ok(())
    }

    pub fn tend(&mut self, doc: &Document, workers: &Workers) {
        let (Some(hit), Some(pattern)) = (self.hit, self.pattern()) else { return };
        if self.counting.is_running() || self.rank.is_some_and(|rank| rank.0 == hit) {
            return;
        }
        let (atlas, quarry) = (doc.analysis.atlas.clone(), Quarry::Pattern(pattern.clone()));
        let known = self.counts.clone();
        let work = move |watch: &Watch| {
            let size = atlas.source.size();
            let counts =
                known.map_or_else(|| atlas.count(&quarry, 0..size, watch).map(Arc::new), Ok)?;
            let before = atlas.count_before(&quarry, &counts, hit.min(size), watch)?;
            Ok((counts, (hit, before)))
        };
        self.counting = workers.start(doc.tag(), work);
    }
}
