//! What `m` finds: the edits that a line could take, and how its damage came about.

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply};
use crate::explain::{Row, Tone, printable};
use crate::mojibake::{Diagnosis, Link, Step};
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, indented, inside};
use crate::tui::tasks::Task;
use crate::tui::widgets::words::chance;
use crate::tui::widgets::{LastLine, ListCursor, Progress};
use crate::workbench::review::{Findings, Question, Verdict};

const LABEL_WIDTH: usize = 26;
/// Of each step's bytes.
const MOST_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub enum Action {
    Accept,
    Copy,
    AsInThePanes,
    Close,
}

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap {
    title: "Diagnosis",
    bindings: &[
        bind("accept", "Accept the selected edit", &[("Enter", Action::Accept), ("Space", Action::Accept)]),
        bind("copy", "Copy the corrected text", &[("y", Action::Copy)]),
        bind("all problems", "All problems, and help, as in the panes", &[("p", Action::AsInThePanes), ("?", Action::AsInThePanes)]),
        bind("close", "Close", &[("Esc", Action::Close), ("q", Action::Close), ("m", Action::Close)]),
    ],
};

/// The wait for an answer.
pub struct Diagnose(Task<Verdict>);

impl Diagnose {
    pub fn new(cx: &mut Context) -> Self {
        cx.doc.analysis.is_cancelled = false;
        Self(Task::default())
    }

    fn ask(&mut self, cx: &Context) {
        let doc = &cx.doc;
        let question = Question {
            selection: cx.view.scene.selection.clone(),
            cursor: cx.view.cursor,
            atlas: doc.analysis.atlas.clone(),
            detection: doc.detection.clone(),
            scope: doc.scope(),
            version: doc.version().clone(),
            skipped: doc.skipped,
            list: doc.listing.list.clone().filter(|_| doc.listing.is_finished()),
        };
        self.0 = cx.shell.workers.start(doc.tag(), move |_| question.answer());
    }
}

impl Overlay for Diagnose {
    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        let Some(verdict) = self.0.take(cx.doc.tag())? else {
            if !self.0.is_running() && !cx.doc.awaits_list() {
                self.ask(cx);
            }
            return Ok(Reply::Stay);
        };
        match verdict {
            Verdict::Binary => {
                cx.shell.tell("this is binary data: \" lists its text, c ranks these bytes")
            }
            Verdict::Sound => cx.shell.tell("this looks right as it is: no problems found"),
            Verdict::NothingHere => {
                cx.shell.tell("nothing to correct here; p lists the problems of the rest")
            }
            Verdict::WrongEncoding(better) => {
                let wrong = cx.doc.encoding();
                cx.doc.read_as(better, Choice::Chosen)?;
                let news =
                    format!("only the encoding was wrong: this is {better}, not {wrong}; switched");
                cx.shell.tell(news);
            }
            Verdict::Faulty(findings) => {
                cx.view.jump(findings.place);
                return Ok(Reply::switch(Diagnosed { findings, list: ListCursor::default() }));
            }
        }
        Ok(Reply::Close)
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::waiting("diagnosing", Progress { done: 0, total: 0 })
    }

    fn is_waiting(&self) -> bool {
        true
    }
}

struct Diagnosed {
    findings: Findings,
    list: ListCursor,
}

impl Diagnosed {
    /// The frames of the edits, and of the story beneath them.
    fn frames(&self, frame: Rect) -> (Rect, Rect) {
        let shown = (self.findings.remedies.len() as u16).min(frame.height / 6).max(1);
        let upper = Rect { height: (2 * shown + 3).min(frame.height), ..frame };
        let y = upper.bottom().saturating_sub(1);
        (upper, Rect { y, height: frame.bottom() - y, ..frame })
    }

    fn act(&self, action: Action, cx: &mut Context) -> Result<Reply> {
        let remedy = &self.findings.remedies[self.list.selected];
        match action {
            Action::Accept => {
                cx.doc.change(remedy.version.clone().map_err(anyhow::Error::msg)?)?;
                cx.view.anchor = None;
                cx.shell.tell("accepted: U undoes it, w saves, p lists all problems");
            }
            Action::Copy => cx.shell.copy(remedy.text.clone(), "the repair"),
            Action::AsInThePanes => return Ok(Reply::Pass),
            Action::Close => {}
        }
        Ok(Reply::Close)
    }
}

impl Overlay for Diagnosed {
    fn place(&self) -> Place {
        Place::Body
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        match KEYS.action(key) {
            Some(action) => return self.act(action, cx),
            None => self.list.press(key),
        };
        Ok(Reply::Stay)
    }

    fn mouse(&mut self, event: MouseEvent, _: &mut Context) -> Result<Reply> {
        self.list.mouse(event);
        Ok(Reply::Stay)
    }

    fn prepare(&mut self, frame: Rect, _: &mut Context) -> Result<Reply> {
        let area = inside(self.frames(frame).0);
        let below_seen = Rect { y: area.y + 1, height: area.height.saturating_sub(1), ..area };
        self.list.arrange(self.findings.remedies.len(), below_seen, 2);
        Ok(Reply::Stay)
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, _: &Document) {
        let (upper, lower) = self.frames(frame);
        let area = indented(canvas.pane(upper, KEYS.title, Tone::Strong));
        let seen = Row::default()
            .with("seen    ", Tone::Dim)
            .with(printable(&self.findings.seen), Tone::Field(1));
        if !area.is_empty() {
            canvas.line(area.x, area.y, area.right(), &seen);
        }
        for (index, place) in self.list.places() {
            let remedy = &self.findings.remedies[index];
            let name = format!("{:>4}  ", remedy.confidence.map(chance).unwrap_or_default());
            let x = self.list.draw_name(canvas, index, place, &name);
            let loss = if remedy.is_lossy { " · lossy" } else { "" };
            let text = Row::default().with(printable(&remedy.text), Tone::Strong);
            let cause = Row::default().plain(&remedy.cause).with(loss, Tone::Bad);
            for (y, row) in (place.y..place.bottom()).zip([text, cause]) {
                canvas.line(x, y, area.right(), &row);
            }
        }

        let remedy = &self.findings.remedies[self.list.selected];
        let mut area = indented(canvas.pane(lower, "How it happened", Tone::Plain));
        let mut notes: Vec<Row> =
            remedy.notes.iter().map(|note| Row::default().plain(note)).collect();
        if let Some(diagnosis) = &remedy.diagnosis {
            for row in story(diagnosis).iter().chain([&Row::default()]).take(area.height.into()) {
                canvas.line(area.x, area.y, area.right(), row);
                (area.y, area.height) = (area.y + 1, area.height - 1);
            }
            let replay = format!("mojiscope fix --chain '{}'", diagnosis.chain);
            notes.push(Row::default().plain(diagnosis.chain.advice()));
            notes.push(Row::default().with("To replay: ", Tone::Dim).plain(replay));
        }
        if !remedy.is_sure && remedy.confidence.is_some() {
            notes.push(
                Row::default()
                    .with("This is in doubt, so fix and A leave it alone.", Tone::Warning),
            );
        }
        canvas.paragraphs(area, &notes);
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::hints(KEYS.hints())
    }

    fn topic(&self) -> Option<&'static str> {
        Some(KEYS.title)
    }
}

fn labelled(label: &str) -> Row {
    Row::default().with(format!("{label:0$} ", LABEL_WIDTH - 1), Tone::Dim)
}

fn step_rows(step: &Step) -> Vec<Row> {
    let byte = |byte: &Option<u8>| byte.map_or("??".to_owned(), |byte| format!("{byte:02X}"));
    let bytes: Vec<String> = step.bytes.iter().take(MOST_BYTES).map(byte).collect();
    match step.link {
        Link::Misread(mistake) => vec![
            labelled(&format!("→ written as {}", mistake.written))
                .with(bytes.join(" "), Tone::Field(2)),
            labelled(&format!("→ read as {}", mistake.read)).with(&step.after, Tone::Field(1)),
        ],
        _ => vec![labelled("→ lost").with(&step.after, Tone::Bad)],
    }
}

fn story(diagnosis: &Diagnosis) -> Vec<Row> {
    let original =
        diagnosis.steps.first().map(|it| labelled("the text").with(&it.before, Tone::Field(0)));
    original.into_iter().chain(diagnosis.steps.iter().flat_map(step_rows)).collect()
}
