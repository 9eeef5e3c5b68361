//! Waiting for the next invalid sequence, suspicious character or match.

use anyhow::{Result, bail};
use ratatui::layout::Rect;

use super::{Context, Overlay, Reply};
use crate::scan::{Direction, Found, Quarry, Watch};
use crate::tui::document::{Choice, Document};
use crate::tui::tasks::Task;
use crate::tui::widgets::{LastLine, Progress};
use crate::tui::words::say;

pub struct Seek {
    quarry: Quarry,
    direction: Direction,
    task: Task<Option<Found>>,
}

impl Seek {
    /// With `inclusive`, a hit at the cursor itself comes first.
    pub fn start(quarry: Quarry, direction: Direction, inclusive: bool, cx: &mut Context) -> Self {
        cx.doc.analysis.is_cancelled &= !matches!(quarry, Quarry::Invalid);
        let (atlas, origin, sought) =
            (cx.doc.analysis.atlas.clone(), cx.view.cursor, quarry.clone());
        let work = move |watch: &Watch| atlas.seek(&sought, origin, direction, inclusive, watch);
        Self { quarry, direction, task: cx.shell.workers.start(cx.doc.tag(), work) }
    }

    fn arrive(&self, Found { hit, wrapped }: Found, cx: &mut Context) -> Result<()> {
        cx.view.jump(hit.range.start);
        let mut names = hit.encodings.clone();
        if let Some(&commonest) = names.first() {
            let current = cx.doc.encoding();
            let shown = if names.contains(&current) { current } else { commonest };
            names.sort_by_key(|&encoding| encoding != shown);
            if shown != current || shown.codec().unit_length() > 1 {
                cx.view.cursor = cx.doc.read_at_as(hit.range.start, shown, Choice::Chosen)?;
            }
        }
        if matches!(self.quarry, Quarry::Pattern(_)) {
            cx.search.hit = Some(cx.view.cursor);
        }
        let names: Vec<_> = names.iter().take(3).map(|encoding| encoding.name()).collect();

        let remarks = [
            (!names.is_empty()).then(|| say!("search-found-as", encodings = names.join(", "))),
            wrapped.then(|| self::wrapped(self.direction)),
        ];
        let remarks: Vec<String> = remarks.into_iter().flatten().collect();
        if !remarks.is_empty() {
            cx.shell.tell(remarks.join(" · "));
        }
        Ok(())
    }
}

pub fn wrapped(direction: Direction) -> String {
    match direction {
        Direction::Forward => say!("wrapped-to-start"),
        Direction::Backward => say!("wrapped-to-end"),
    }
}

impl Overlay for Seek {
    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        match (self.task.take(cx.doc.tag())?, &self.quarry) {
            (None, _) if self.task.is_running() => return Ok(Reply::Stay),
            // The encoding has been detected anew.
            (None, _) => *self = Self::start(self.quarry.clone(), self.direction, true, cx),
            (Some(Some(found)), _) => self.arrive(found, cx)?,
            (Some(None), Quarry::Invalid) => cx.shell.tell(say!("seek-no-invalid")),
            (Some(None), Quarry::Suspicious) => cx.shell.tell(say!("seek-no-suspicious")),
            (Some(None), Quarry::Pattern(_)) => {
                let query = cx.search.query.clone().unwrap_or_default();
                bail!(say!(
                    "search-not-found",
                    query = &query.text,
                    syntax = query.search_syntax().name()
                ));
            }
        }
        Ok(if self.task.is_running() { Reply::Stay } else { Reply::Close })
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        let label = match self.quarry {
            Quarry::Invalid => say!("waiting-invalid"),
            Quarry::Suspicious => say!("waiting-suspicious"),
            Quarry::Pattern(_) => say!("waiting-search"),
        };
        LastLine::waiting(label, Progress { done: self.task.done(), total: doc.size() })
    }

    fn is_waiting(&self) -> bool {
        true
    }
}
