//! The page that repairs or converts files: first what would happen to each, then what has.

use std::sync::Arc;

use anyhow::Result;
use crossterm::event::Event;
use ratatui::layout::Rect;

use crate::explain::{Row, Tone};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::page::{Page, Turn};
use crate::tui::paint::{Canvas, cut_start, inside, padded, width};
use crate::tui::shell::Shell;
use crate::tui::tasks::{Tag, Task};
use crate::tui::widgets::words::counted;
use crate::tui::widgets::{LastLine, ListCursor, Progress};
use crate::workbench::files::{FileList, Outcome, Treatment};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Write,
    Close,
}

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap {
    title: "Before files are replaced",
    bindings: &[
        bind("write", "Replace the files as listed", &[("Enter", Action::Write)]),
        bind("back", "Back to the table", &[("Esc", Action::Close), ("q", Action::Close)]),
    ],
};

pub struct Batch {
    list: Arc<FileList>,
    indices: Vec<usize>,
    treatment: Treatment,
    is_dry_run: bool,
    run: Task<Vec<(Outcome, usize)>>,
    outcomes: Vec<(Outcome, usize)>,
    /// Of the outcomes in view.
    names: Vec<String>,
    cursor: ListCursor,
    frame: Rect,
}

impl Batch {
    pub fn new(
        list: Arc<FileList>,
        indices: Vec<usize>,
        treatment: Treatment,
        shell: &Shell,
    ) -> Self {
        let (run, outcomes, names, cursor, frame) = Default::default();
        let mut batch = Self {
            list,
            indices,
            treatment,
            is_dry_run: true,
            run,
            outcomes,
            names,
            cursor,
            frame,
        };
        batch.start(shell);
        batch
    }

    fn start(&mut self, shell: &Shell) {
        let (list, indices) = (self.list.clone(), self.indices.clone());
        let (treatment, is_dry_run) = (self.treatment, self.is_dry_run);
        self.outcomes.clear();
        self.run = shell.workers.start(Tag::LASTING, move |watch| {
            Ok(list.treat(&indices, treatment, is_dry_run, watch))
        });
    }

    fn can_write(&self) -> bool {
        self.is_dry_run && matches!(self.outcomes.first(), Some((Outcome::Changed(_), _)))
    }

    fn summary(&self) -> Row {
        let verb = match (self.treatment, self.is_dry_run) {
            (Treatment::Repair, true) => "to repair",
            (Treatment::Repair, false) => "repaired",
            (Treatment::Convert, true) => "to convert",
            (Treatment::Convert, false) => "converted",
        };
        let changed = self.outcomes.partition_point(|it| it.0 < Outcome::Same);
        let passed = self.outcomes.partition_point(|it| it.0 <= Outcome::Same);
        let others = [
            (passed - changed, "unchanged", Tone::Plain),
            (self.outcomes.len() - passed, "refused", Tone::Bad),
            (self.indices.len() - self.outcomes.len(), "not reached", Tone::Warning),
        ];
        let first = Row::default()
            .with(format!("{} {verb}", counted(changed as u64, "file")), Tone::Strong);
        others.into_iter().filter(|it| it.0 > 0).fold(first, |row, (count, word, tone)| {
            row.with(" · ", Tone::Dim).with(format!("{count} {word}"), tone)
        })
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
        if self.is_dry_run && !self.run.is_running() && self.outcomes.len() < self.indices.len() {
            return Ok(Turn::Close);
        }
        self.frame = super::below_first_line(area);
        self.cursor.arrange(self.outcomes.len(), inside(self.frame), 1);
        self.names =
            self.cursor.visible().map(|row| self.list.get(self.outcomes[row].1).name).collect();
        Ok(Turn::Stay)
    }

    fn draw(&self, canvas: &mut Canvas) {
        if !self.is_waiting() {
            canvas.line(1, 0, self.frame.right(), &self.summary());
        }
        let title = if self.is_dry_run { "Nothing is written yet" } else { "Written" };
        let area = canvas.pane(self.frame, title, Tone::Strong);
        let room = self.names.iter().map(|name| width(name)).max().unwrap_or(0).min(area.width / 3);
        for ((row, place), name) in self.cursor.places().zip(&self.names) {
            let x =
                self.cursor.draw_name(canvas, row, place, &padded(&cut_start(name, room), room));
            let outcome = match &self.outcomes[row].0 {
                Outcome::Changed(what) => Row::default().with(what, Tone::Good),
                Outcome::Same => Row::default().with("stays as it is", Tone::Dim),
                Outcome::Refused(why) => Row::default().with(format!("refused: {why}"), Tone::Bad),
            };
            canvas.line(x, place.y, place.right(), &outcome);
        }
    }

    fn last_line(&self) -> LastLine<'_> {
        if self.is_waiting() {
            let progress = Progress { done: self.run.done(), total: self.indices.len() as u64 };
            return LastLine::waiting(
                if self.is_dry_run { "checking" } else { "writing" },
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
        if self.is_dry_run {
            self.run = Task::default();
        }
        self.run.cancel();
    }
}
