//! The page that repairs, converts or renames files: first what would happen to each, then what has.

use std::sync::Arc;

use anyhow::Result;
use crossterm::event::Event;
use ratatui::layout::Rect;

use crate::explain::{Row, Tone};
use crate::rewrite::Original;
use crate::tui::keymap::{Keymap, bind};
use crate::tui::page::{Page, Turn};
use crate::tui::paint::{Canvas, cut_start, inside, padded, width};
use crate::tui::shell::Shell;
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::{LastLine, ListCursor, Progress};
use crate::tui::words::{self, say};
use crate::workbench::files::{FileList, Outcome, Treatment};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Write,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-batch",
    beneath: None,
    bindings: &[bind("write", "Enter", Action::Write), bind("close", "Esc q", Action::Close)],
};

pub struct Batch {
    list: Arc<FileList>,
    /// The archive on disk, if the list is of one.
    file: Option<Original>,
    indices: Vec<usize>,
    treatment: Treatment,
    is_dry_run: bool,
    run: Task<Vec<(Outcome, String)>>,
    /// With the names of their files.
    outcomes: Vec<(Outcome, String)>,
    is_called_off: bool,
    cursor: ListCursor,
    frame: Rect,
}

impl Batch {
    pub fn new(
        list: Arc<FileList>,
        file: Option<Original>,
        indices: Vec<usize>,
        treatment: Treatment,
        shell: &Shell,
    ) -> Self {
        let (run, outcomes, is_called_off, cursor, frame) = Default::default();
        let mut batch = Self {
            list,
            file,
            indices,
            treatment,
            is_dry_run: true,
            run,
            outcomes,
            is_called_off,
            cursor,
            frame,
        };
        batch.start(shell);
        batch
    }

    fn start(&mut self, shell: &Shell) {
        let (list, file, indices) = (self.list.clone(), self.file.clone(), self.indices.clone());
        let (treatment, is_dry_run) = (self.treatment, self.is_dry_run);
        self.outcomes.clear();
        self.run = shell.workers.start(Tag::LASTING, move |watch| {
            Ok(list.treat(file.as_ref(), &indices, treatment, is_dry_run, watch))
        });
    }

    fn can_write(&self) -> bool {
        self.is_dry_run && matches!(self.outcomes.first(), Some((Outcome::Changed(_), _)))
    }

    fn summary(&self) -> Row {
        let count =
            |is_it: fn(&Outcome) -> bool| self.outcomes.iter().filter(|it| is_it(&it.0)).count();
        let (same, refused) = (
            count(|it| matches!(it, Outcome::Same)),
            count(|it| matches!(it, Outcome::Refused(_))),
        );
        let count = self.outcomes.len() - same - refused;
        let changed = match (self.treatment, self.is_dry_run) {
            (_, true) if self.file.is_some() => say!("batch-archive-to-change", count),
            (_, false) if self.file.is_some() => say!("batch-archive-changed", count),
            (Treatment::Repair, true) => say!("batch-to-repair", count),
            (Treatment::Repair, false) => say!("batch-repaired", count),
            (Treatment::Convert, true) => say!("batch-to-convert", count),
            (Treatment::Convert, false) => say!("batch-converted", count),
            (Treatment::Rename, true) => say!("batch-to-rename", count),
            (Treatment::Rename, false) => say!("batch-renamed", count),
        };
        let others = [
            (same > 0, say!("batch-unchanged", same), Tone::Plain),
            (refused > 0, say!("batch-refused", refused), Tone::Bad),
            (self.is_called_off, say!("batch-called-off"), Tone::Warning),
        ];
        let first = Row::default().with(changed, Tone::Strong);
        others
            .into_iter()
            .filter(|it| it.0)
            .fold(first, |row, it| row.with(" · ", Tone::Dim).with(it.1, it.2))
    }
}

impl Page for Batch {
    fn handle(&mut self, event: &Event, shell: &mut Shell) -> Result<Turn> {
        match event {
            Event::Key(key) => match KEYS.action(*key) {
                Some(Action::Write) if self.can_write() => {
                    self.is_dry_run = false;
                    self.start(shell);
                }
                Some(_) => return Ok(Turn::Close),
                None => _ = self.cursor.press(*key),
            },
            Event::Mouse(mouse) => _ = self.cursor.mouse(*mouse),
            _ => {}
        }
        Ok(Turn::Stay)
    }

    fn prepare(&mut self, area: Rect, _: &mut Shell) -> Result<Turn> {
        if let Some(outcomes) = self.run.take(Tag::LASTING)? {
            self.outcomes = outcomes;
        }
        // A summary that was called off must not be taken for the whole.
        if self.is_dry_run && self.is_called_off {
            return Ok(Turn::Close);
        }
        self.frame = super::below_first_line(area);
        self.cursor.arrange(self.outcomes.len(), inside(self.frame), 1);

        Ok(Turn::Stay)
    }

    fn draw(&self, canvas: &mut Canvas) {
        if !self.is_waiting() {
            canvas.line(1, 0, self.frame.right(), &self.summary());
        }
        let title = match self.is_dry_run {
            true => say!("batch-not-yet"),
            false if self.file.is_some() => say!("batch-archive-written"),
            false => say!("batch-written"),
        };
        let area = canvas.pane(self.frame, &title, Tone::Strong);
        let room = self.outcomes[self.cursor.visible()]
            .iter()
            .map(|it| width(&it.1))
            .max()
            .unwrap_or(0)
            .min(area.width / 3);
        for (row, place) in self.cursor.places() {
            let name = &self.outcomes[row].1;
            let x =
                self.cursor.draw_name(canvas, row, place, &padded(&cut_start(name, room), room));
            let outcome = match &self.outcomes[row].0 {
                Outcome::Changed(what) => Row::default().with(words::word(what), Tone::Good),
                Outcome::Same => Row::default().with(say!("batch-same"), Tone::Dim),
                Outcome::Refused(why) => Row::default().with(say!("batch-why", why), Tone::Bad),
            };
            canvas.line(x, place.y, place.right(), &outcome);
        }
    }

    fn last_line(&self) -> LastLine<'_> {
        if self.is_waiting() {
            let progress = Progress { done: self.run.done(), total: self.indices.len() as u64 };
            return LastLine::waiting(
                if self.is_dry_run { say!("waiting-check") } else { say!("waiting-write") },
                progress,
            );
        }
        LastLine::hints(KEYS.hints_if(|action| action != Action::Write || self.can_write()))
    }

    fn is_waiting(&self) -> bool {
        self.run.is_running()
    }

    /// The file under way is finished, and the outcomes so far still come.
    fn stop_waiting(&mut self, _: &mut Shell) {
        self.is_called_off = true;
        if self.is_dry_run {
            self.run = Task::default();
        }
        self.run.cancel();
    }
}
