//! What `m` finds: the edits that a line could take, and how its damage came about.

use anyhow::Result;
use crossterm::event::{KeyEvent, MouseEvent};
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply};
use crate::explain::{Row, Tone, printable};
use crate::mojibake::{Link, Step};
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::paint::{Canvas, indented, inside, padded, width};
use crate::tui::tasks::Task;
use crate::tui::widgets::{LastLine, ListCursor, Progress};
use crate::tui::words::{self, say};
use crate::workbench::review::{Findings, Outcome, Question, Remedy, Verdict};

const LABEL_WIDTH: u16 = 26;
/// Of each step's bytes.
const MOST_BYTES: usize = 128;

#[derive(Clone, Copy)]
pub enum Action {
    Accept,
    Copy,
    AsInThePanes,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-diagnosis",
    beneath: None,
    bindings: &[
        bind("accept-remedy", "Enter Space", Action::Accept),
        bind("copy-remedy", "y", Action::Copy),
        bind("problems", "p", Action::AsInThePanes),
        bind("help", "?", Action::AsInThePanes),
        bind("close", "Esc q m", Action::Close),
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
            is_binary: doc.is_binary(),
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
            Verdict::Binary => cx.shell.tell(say!("diagnosis-binary", key "strings", key "select")),
            Verdict::Sound => cx.shell.tell(say!("diagnosis-sound")),
            Verdict::NothingHere => cx.shell.tell(say!("diagnosis-nothing-here", key "problems")),
            Verdict::WrongEncoding(better) => {
                let wrong = cx.doc.encoding();
                cx.doc.read_as(better, Choice::Chosen)?;
                let news = say!("diagnosis-switched", better, wrong);
                cx.shell.tell(news);
            }
            Verdict::Faulty(findings) => {
                cx.view.jump(findings.place);
                // `Enter` must not give up invalid bytes that another encoding reads.
                let mut list = ListCursor::default();
                let keeps_them = |it: &Remedy| !it.is_lossy && it.story.chain.is_none();
                if findings.remedies[0].is_lossy {
                    list.selected = findings.remedies.iter().position(keeps_them).unwrap_or(0);
                }
                return Ok(Reply::switch(Diagnosed { findings, list }));
            }
        }
        Ok(Reply::Close)
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::waiting(say!("waiting-diagnosis"), Progress { done: 0, total: 0 })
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
        match (action, &remedy.outcome) {
            (Action::Accept, Outcome::Edit(version)) => {
                cx.doc.change(version.clone()?)?;
                cx.view.anchor = None;
                cx.shell.tell(say!("diagnosis-accepted", key "undo", key "save"));
            }
            (Action::Accept, &Outcome::ReadAs(encoding)) => {
                let start =
                    cx.view.anchor.take().map_or(cx.view.cursor, |it| it.min(cx.view.cursor));
                cx.view.cursor = cx.doc.read_at_as(start, encoding, Choice::Chosen)?;
            }
            (Action::Copy, _) => cx.shell.copy(remedy.text.clone()),
            (Action::AsInThePanes, _) => return Ok(Reply::Pass),
            (Action::Close, _) => {}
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
        let area = indented(canvas.pane(upper, &words::text(KEYS.title), Tone::Strong));
        let seen = Row::default()
            .with(padded(&say!("diagnosis-seen"), 8), Tone::Dim)
            .with(printable(&self.findings.seen), Tone::Field(1));
        if !area.is_empty() {
            canvas.line(area.x, area.y, area.right(), &seen);
        }
        for (index, place) in self.list.places() {
            let remedy = &self.findings.remedies[index];
            let name = format!("{:>4}  ", remedy.confidence.map(words::chance).unwrap_or_default());
            let x = self.list.draw_name(canvas, index, place, &name);
            let loss = if remedy.is_lossy {
                format!(" · {}", say!("diagnosis-lossy"))
            } else {
                String::new()
            };
            let text = Row::default().with(printable(&remedy.text), Tone::Strong);
            let cause = Row::default().plain(words::word(&remedy.cause)).with(loss, Tone::Bad);
            for (y, row) in (place.y..place.bottom()).zip([text, cause]) {
                canvas.line(x, y, area.right(), &row);
            }
        }

        let remedy = &self.findings.remedies[self.list.selected];
        let mut area = indented(canvas.pane(lower, &say!("diagnosis-story"), Tone::Plain));
        let steps = story(&remedy.story.steps);
        for row in steps
            .iter()
            .chain((!steps.is_empty()).then_some(&Row::default()))
            .take(area.height.into())
        {
            canvas.line(area.x, area.y, area.right(), row);
            (area.y, area.height) = (area.y + 1, area.height - 1);
        }
        let mut notes: Vec<Row> =
            remedy.story.notes.iter().map(|note| Row::default().plain(words::word(note))).collect();
        if let Some(chain) = &remedy.story.chain {
            let label = say!("diagnosis-replay") + " ";
            notes.push(
                Row::default()
                    .with(label, Tone::Dim)
                    .plain(format!("mojiscope fix --chain '{chain}'")),
            );
        }
        if !remedy.is_sure && !remedy.is_lossy && remedy.confidence.is_some() {
            let doubt = say!("diagnosis-doubt", key "accept-sure");
            notes.push(Row::default().with(doubt, Tone::Warning));
        }
        canvas.paragraphs(area, &notes);
    }

    fn last_line(&self, _: &Document) -> LastLine<'_> {
        LastLine::hints(KEYS.hints_if(|action| !matches!(action, Action::AsInThePanes)))
    }

    fn topic(&self) -> Option<&'static str> {
        Some(KEYS.title)
    }
}

fn labelled(label: String) -> Row {
    let room = LABEL_WIDTH.max(width(&label) + 1);
    Row::default().with(padded(&label, room), Tone::Dim)
}

fn step_rows(step: &Step) -> Vec<Row> {
    let byte = |byte: &Option<u8>| byte.map_or("??".to_owned(), |byte| format!("{byte:02X}"));
    let bytes: Vec<String> = step.bytes.iter().take(MOST_BYTES).map(byte).collect();
    match step.link {
        Link::Misread(mistake) => vec![
            labelled(say!("story-written", encoding = mistake.written))
                .with(bytes.join(" "), Tone::Field(2)),
            labelled(say!("story-read", encoding = mistake.read)).with(&step.after, Tone::Field(1)),
        ],
        _ => vec![labelled(say!("story-lost")).with(&step.after, Tone::Bad)],
    }
}

fn story(steps: &[Step]) -> Vec<Row> {
    let original =
        steps.first().map(|it| labelled(say!("story-text")).with(&it.before, Tone::Field(0)));
    original.into_iter().chain(steps.iter().flat_map(step_rows)).collect()
}
