//! Going to the next problem of any kind, once the list has come that far.

use anyhow::Result;
use ratatui::layout::Rect;

use super::seek::Seek;
use super::{Context, Overlay, Reply};
use crate::scan::{Direction, Quarry};
use crate::tui::document::Document;
use crate::tui::widgets::{LastLine, Progress};
use crate::tui::words::say;

pub struct NextProblem(Direction);

impl NextProblem {
    pub fn start(direction: Direction, cx: &mut Context) -> Self {
        (cx.doc.listing.is_asked_for, cx.doc.analysis.is_cancelled) = (true, false);
        Self(direction)
    }
}

impl Overlay for NextProblem {
    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        let direction = self.0;
        let seek_invalid =
            |cx: &mut Context| Reply::switch(Seek::start(Quarry::Invalid, direction, false, cx));
        if cx.doc.is_binary() || cx.doc.skipped > 0 {
            return Ok(seek_invalid(cx));
        }
        let (listing, draft) = (&cx.doc.listing, cx.doc.draft());
        let (Some(list), here) = (&listing.list, draft.original_offset(cx.view.cursor)) else {
            return Ok(Reply::Stay);
        };
        let is_known = listing.is_finished() || list.reached() > here;
        let near = is_known.then(|| list.next_open(Some(here), direction, draft)).flatten();
        if near.is_none() && !listing.is_finished() {
            return Ok(Reply::Stay);
        }
        let wrapped = near.is_none();
        match near.or_else(|| list.next_open(None, direction, draft)) {
            Some(spot) => {
                cx.view.jump(draft.edited_offset(spot.focus));
                if wrapped {
                    cx.shell.tell(super::seek::wrapped(direction));
                }
            }
            // The list knows nothing of what has been typed.
            None if draft.totals().typed > 0 => return Ok(seek_invalid(cx)),
            None => cx.shell.tell(say!("no-problems-left")),
        }
        Ok(Reply::Close)
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        let done = doc.listing.list.as_ref().map_or(0, |list| list.reached());
        LastLine::waiting(say!("waiting-problems"), Progress { done, total: doc.size() })
    }

    fn is_waiting(&self) -> bool {
        true
    }
}
