//! The page of two inputs side by side: the verdict first, then each difference.

mod detail;
mod differences;

use std::sync::Arc;

use anyhow::{Context as _, Result};
use crossterm::event::{Event, MouseEventKind};
use ratatui::layout::Rect;

use super::document::{Choice, Document, Input};
use super::inspect::Inspect;
use super::keymap::{Keymap, bind};
use super::overlays::chooser::Chooser;
use super::overlays::command::Command;
use super::overlays::copy::CopyMenu;
use super::overlays::find::Find;
use super::overlays::seek::Seek;
use super::overlays::{Layer, Panes, Place, Reply};
use super::page::{Page, Turn};
use super::paint::{Canvas, cut_start, indented, inside, split_below, width, wrap};
use super::shell::{Settings, Shell};
use super::tasks::{Tag, Task};
use super::viewport::movement;
use super::widgets::{LastLine, Progress};
use super::words::{self, say};
use crate::diff::Comparison;
use crate::encoding::Encoding;
use crate::explain::{Row, Tone};
use crate::scan::Direction::{self, Backward, Forward};
use crate::source::Arrival;
use differences::Differences;

const LABELS: [&str; 2] = ["A", "B"];
const MOST_VERDICT_LINES: usize = 3;

#[derive(Clone, Copy)]
pub enum Action {
    Difference(Direction),
    OtherSide,
    Alone,
    PickEncoding,
    Search,
    Match(Direction),
    Command,
    Copy,
    Help,
    Quit,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-pair",
    beneath: Some(&movement::KEYS),
    bindings: &[
        bind("next-difference", "}", Action::Difference(Forward)),
        bind("previous-difference", "{", Action::Difference(Backward)),
        bind("other-side", "o", Action::OtherSide),
        bind("open-alone", "Enter", Action::Alone),
        bind("encoding", "e c", Action::PickEncoding),
        bind("search", "/", Action::Search),
        bind("next-match", "n", Action::Match(Forward)),
        bind("previous-match", "N", Action::Match(Backward)),
        bind("command", ":", Action::Command),
        bind("copy", "y", Action::Copy),
        bind("help", "?", Action::Help),
        bind("quit", "q", Action::Quit),
    ],
};

/// One comparison, under way or done.
#[derive(Default)]
struct Run {
    /// The encodings that the user had chosen, and the sizes; `None` before it starts.
    basis: Option<[(Option<Encoding>, u64); 2]>,
    differences: Arc<Differences>,
    task: Task<Comparison>,
    outcome: Option<Result<Comparison, String>>,
}

#[derive(Default)]
struct Regions {
    verdict: Rect,
    names: [Rect; 2],
    views: [Rect; 2],
    lower: Rect,
}

pub struct Pair {
    sides: [Panes; 2],
    active: usize,
    layer: Layer,
    run: Run,
    /// The index of the difference that the cursor is on.
    current: Option<usize>,
    /// A step to a difference that is still to be found. The first one comes unasked.
    wanted: Option<Direction>,
    is_first_step: bool,
    /// The cursors at the last frame, and whether they went together.
    cursors: ([u64; 2], bool),
    detail: Vec<Row>,
    regions: Regions,
}

impl Pair {
    pub fn new(inputs: [Input; 2], settings: Settings) -> Result<Self> {
        let [a, b] =
            inputs.map(|it| Document::open(it).and_then(|doc| Panes::new(doc, 0, settings)));
        Ok(Self {
            sides: [a?, b?],
            active: 0,
            layer: Layer::default(),
            run: Run::default(),
            current: None,
            wanted: Some(Forward),
            is_first_step: true,
            cursors: ([0; 2], false),
            detail: Vec::new(),
            regions: Regions::default(),
        })
    }

    fn act(&mut self, action: Action, shell: &mut Shell) -> Result<Turn> {
        let cx = &mut self.sides[self.active].with(shell);
        let reply = match action {
            Action::Difference(direction) => {
                self.wanted = Some(direction);
                Reply::Stay
            }
            Action::OtherSide => {
                self.active = 1 - self.active;
                Reply::Stay
            }
            Action::Alone => {
                let input = Input {
                    encoding: Some(cx.doc.encoding()).filter(|_| !cx.doc.is_binary()),
                    ..cx.doc.input()
                };
                Reply::Leave(
                    Inspect::new(Document::open(input)?, cx.view.cursor, cx.shell.settings)?.open(),
                )
            }
            Action::PickEncoding => Reply::switch(Chooser::new(cx)?),
            Action::Search => Reply::switch(Find::default()),
            Action::Match(direction) => {
                Reply::switch(Seek::start(cx.search.quarry(cx.doc)?, direction, false, cx))
            }
            Action::Command => Reply::switch(Command::new(false)),
            Action::Copy => Reply::switch(CopyMenu::new(cx)?),
            Action::Help => Reply::Leave(Turn::Help(Some(KEYS.title))),
            Action::Quit => Reply::Leave(Turn::Quit),
        };
        Ok(self.layer.open(reply))
    }

    /// Starts again when an input or its chosen encoding has changed, and takes the outcome.
    fn compare(&mut self, shell: &Shell) -> Result<()> {
        for Panes { doc, .. } in self.sides.iter_mut().filter(|_| !self.layer.is_open()) {
            if doc.has_changed_on_disk && doc.reload().is_ok() {
                self.run = Run::default();
            }
            // The differences count from the first byte.
            if doc.skipped > 0 {
                doc.skip(0)?;
            }
        }
        let docs = self.sides.each_ref().map(|side| &side.doc);
        let basis = Some(docs.map(|doc| (doc.chosen_encoding(), doc.size())));
        let is_arriving = docs.iter().any(|doc| doc.source().arrival() == Arrival::Arriving);
        if self.run.basis != basis && !is_arriving && !self.layer.is_open() {
            let (sources, chosen) =
                (docs.map(|doc| doc.source().clone()), docs.map(Document::chosen_encoding));
            let differences = Arc::<Differences>::default();
            let found = differences.clone();
            let task =
                shell.workers.start(Tag::LASTING, move |watch| found.find(&sources, chosen, watch));
            (self.run, self.current) = (Run { basis, differences, task, outcome: None }, None);
        }
        if let Some(outcome) = self.run.task.take(Tag::LASTING).transpose() {
            self.run.outcome = Some(
                outcome.map_err(|error| say!("pair-failed", why = words::of_error(&error.into()))),
            );
        }
        let encodings = self.run.differences.reading.get().and_then(|reading| reading.text);
        for (Panes { doc, .. }, encoding) in
            self.sides.iter_mut().zip(encodings.into_iter().flatten())
        {
            if doc.choice == Choice::Detected {
                doc.read_as(encoding, Choice::Detected)?;
            }
        }
        Ok(())
    }

    /// Takes the wanted step, once the comparison has come that far.
    fn step(&mut self) -> Result<()> {
        let Some(direction) = self.wanted else { return Ok(()) };
        let cursor = self.sides[self.active].view.cursor;
        let before = self.run.differences.count_before(self.active, cursor);
        let index = match direction {
            Forward if self.is_first_step => Some(before),
            Forward => Some(self.current.map_or(before, |index| index + 1)),
            Backward => self.current.unwrap_or(before).checked_sub(1),
        };
        let found = index.and_then(|index| self.run.differences.kept().get(index).cloned());
        if found.is_none() && direction == Forward && self.run.outcome.is_none() {
            return Ok(());
        }
        self.wanted = None;
        if std::mem::take(&mut self.is_first_step) && found.is_none() {
            return Ok(());
        }
        let found = found.context(match direction {
            Forward if !self.run.differences.are_all_kept() => say!("pair-not-kept"),
            Forward => say!("pair-no-further"),
            Backward => say!("pair-no-earlier"),
        })?;
        for (side, place) in self.sides.iter_mut().zip(&found.places) {
            side.view.jump(place.range.start.min(side.doc.size().saturating_sub(1)));
        }
        (self.current, self.cursors) =
            (index, (self.sides.each_ref().map(|it| it.view.cursor), false));
        Ok(())
    }

    /// Brings the other cursor to the same place in the text, if this one has moved.
    fn follow(&mut self) -> Result<()> {
        let (active, differences) = (self.active, &self.run.differences);
        let cursor = self.sides[active].view.cursor;
        if cursor == self.cursors.0[active] {
            return Ok(());
        }
        let index = differences.count_before(active, cursor);
        let is_on_it =
            differences.kept().get(index).is_some_and(|it| it.places[active].range.start <= cursor);
        self.current = is_on_it.then_some(index);
        let is_complete = matches!(self.run.outcome, Some(Ok(_)));
        let atlases = self.sides.each_ref().map(|side| side.doc.atlas());
        let start_of = |side: usize| -> Result<u64> {
            let offset = self.cursors.0[side];
            Ok(atlases[side].token_at(offset)?.map_or(offset, |token| token.offset))
        };
        let last = self.cursors.1.then_some([start_of(0)?, start_of(1)?]);
        let there = differences.counterpart(atlases, active, cursor, last, is_complete)?;
        let other = &mut self.sides[1 - active].view;
        other.cursor = there.unwrap_or(other.cursor);
        self.cursors =
            (self.sides.each_ref().map(|it| it.view.cursor), there.is_some() && !is_on_it);
        Ok(())
    }

    fn verdict(&self) -> Row {
        match &self.run.outcome {
            Some(Ok(comparison)) => {
                Row::default().with(words::word(&comparison.phrase()), Tone::Strong)
            }
            Some(Err(why)) => Row::default().with(why, Tone::Bad),
            None if self.run.basis.is_none() => Row::default().plain(say!("pair-pipe")),
            None => {
                let done = words::percent_done(self.run.task.done(), self.sides[0].doc.size());
                Row::default().plain(format!("{}… {done}%", say!("waiting-comparison")))
            }
        }
    }

    fn arrange(&self, area: Rect) -> Regions {
        let lines =
            wrap(&self.verdict(), area.width.saturating_sub(1)).len().min(MOST_VERDICT_LINES);
        let verdict = Rect { height: (lines as u16).min(area.height.div_ceil(6)), ..area };
        let names = Rect { y: verdict.bottom(), height: 1, ..area }.intersection(area);
        let body = Rect {
            y: verdict.bottom() + names.height,
            height: area.height - verdict.height - names.height,
            ..area
        };
        let (upper, lower) =
            split_below(body, if body.height < 10 { 0 } else { (body.height / 2).min(12) });
        let halves = |it: Rect| {
            let half = it.width / 2;
            [
                Rect { width: (half + 1).min(it.width), ..it },
                Rect { x: it.x + half, width: it.width - half, ..it },
            ]
        };
        Regions { verdict, names: halves(names), views: halves(upper), lower }
    }

    fn read(&mut self) -> Result<()> {
        let current =
            self.current.and_then(|index| self.run.differences.kept().get(index).cloned());
        let is_text =
            self.run.differences.reading.get().is_none_or(|reading| reading.text.is_some());
        let room = usize::from(inside(self.regions.lower).height / 2);
        self.detail.clear();
        for (side, Panes { doc, view, search }) in self.sides.iter_mut().enumerate() {
            doc.collect()?;
            search.prepare(doc)?;
            view.prepare(self.regions.views[side], doc, search.found())?;
            if search.query.is_none() {
                view.scene.matches = self.run.differences.within(side, &view.scene.range);
            }
            self.cursors.0[side] = view.cursor;
            let range = current.as_ref().map_or(&view.scene.unit, |it| &it.places[side].range);
            self.detail.extend(detail::rows(LABELS[side], doc, range, is_text, room)?);
        }
        Ok(())
    }

    fn title(&self) -> String {
        let kept = self.run.differences.kept();
        let more = if self.run.task.is_running() || !self.run.differences.are_all_kept() {
            "+"
        } else {
            ""
        };
        match self.current.and_then(|index| Some((index + 1, kept.get(index)?))) {
            Some((number, it)) => {
                say!(
                    "pair-difference",
                    rank = words::rank(number, kept.len()) + more,
                    what = it.phrase()
                )
            }
            None => say!("pair-at-cursors"),
        }
    }

    fn draw_name(&self, canvas: &mut Canvas, side: usize) {
        let (Panes { doc, view, .. }, area) = (&self.sides[side], self.regions.names[side]);
        let place = match view.scene.position.filter(|_| !doc.is_binary()) {
            Some(position) => format!(" · {position}"),
            None => format!(" · 0x{:X}", view.cursor),
        };
        let name = cut_start(&doc.name, area.width.saturating_sub(width(&place) + 5).max(4));
        let (mark, tone) =
            if side == self.active { ('▸', Tone::Strong) } else { (' ', Tone::Plain) };
        let label = Row::default().with(format!("{mark}{} ", LABELS[side]), Tone::Good);
        if !area.is_empty() {
            canvas.line(
                area.x,
                area.y,
                area.right() - 1,
                &label.with(name, tone).with(place, Tone::Dim),
            );
        }
    }
}

impl Page for Pair {
    fn handle(&mut self, event: &Event, shell: &mut Shell) -> Result<Turn> {
        if let Some(turn) = self.layer.handle(event, &mut self.sides[self.active].with(shell))? {
            return Ok(turn);
        }
        // The user has taken over, so a first difference that comes later must not move the cursor.
        self.wanted.take_if(|_| std::mem::take(&mut self.is_first_step));
        match event {
            Event::Key(key) => {
                if let Some(action) = KEYS.action(*key) {
                    return self.act(action, shell);
                }
                let is_for_both =
                    movement::KEYS.action(*key).is_some_and(movement::Action::changes_layout);
                for (side, Panes { doc, view, .. }) in self.sides.iter_mut().enumerate() {
                    if side == self.active || is_for_both {
                        view.press(*key, doc)?;
                    }
                }
            }
            Event::Mouse(mouse) => {
                let under = self.sides.iter().position(|side| side.view.contains(*mouse));
                let is_drag = matches!(mouse.kind, MouseEventKind::Drag(_) | MouseEventKind::Up(_));
                self.active = under.filter(|_| !is_drag).unwrap_or(self.active);
                let Panes { doc, view, .. } = &mut self.sides[self.active];
                view.mouse(*mouse, doc)?;
            }
            _ => {}
        }
        Ok(Turn::Stay)
    }

    fn prepare(&mut self, area: Rect, shell: &mut Shell) -> Result<Turn> {
        let lower = self.arrange(area).lower;
        let turn = self.layer.prepare(&mut self.sides[self.active], shell, |_, _| lower);
        let stepped = self.compare(shell).and_then(|()| self.step()).and(self.follow());
        self.regions = self.arrange(area);
        stepped.and(self.read()).map(|()| turn)
    }

    fn tend(&mut self, shell: &mut Shell) {
        for Panes { doc, view, search } in &mut self.sides {
            doc.tend_lines(view.uncharted(), &shell.workers);
            search.tend(doc, &shell.workers);
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.paragraphs(indented(self.regions.verdict), &[self.verdict()]);
        for (side, Panes { doc, view, .. }) in self.sides.iter().enumerate() {
            self.draw_name(canvas, side);
            view.draw(canvas, doc, side == self.active);
        }
        if self.layer.place().is_some_and(|place| place != Place::Line) {
            return self.layer.draw(canvas, self.regions.lower, &self.sides[self.active].doc);
        }
        let area = indented(canvas.pane(self.regions.lower, &self.title(), Tone::Plain));
        for (y, row) in (area.y..area.bottom()).zip(&self.detail) {
            canvas.line(area.x, y, area.right(), row);
        }
    }

    fn last_line(&self) -> LastLine<'_> {
        let total = self.sides[0].doc.size();
        match self.layer.last_line(&self.sides[self.active].doc) {
            Some(line) => line,
            None if self.is_waiting() => LastLine::waiting(
                say!("waiting-comparison"),
                Progress { done: self.run.task.done(), total },
            ),
            None => LastLine::hints(KEYS.hints()),
        }
    }

    fn is_waiting(&self) -> bool {
        self.layer.is_waiting() || self.wanted.is_some() && !self.is_first_step
    }

    fn stop_waiting(&mut self, shell: &mut Shell) {
        self.wanted = None;
        self.layer.stop_waiting(shell);
    }

    fn look_at_disk(&mut self) -> bool {
        self.sides.each_mut().map(|side| side.doc.look_at_disk()).contains(&true)
    }

    fn pause(&mut self) {
        self.sides.iter_mut().for_each(|side| side.doc.pause());
    }
}
