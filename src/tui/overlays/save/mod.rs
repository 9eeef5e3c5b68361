//! The save prompt: where to, in what form, what that will change, and what stands in the way.

mod options;

use std::ops::Range;
use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result, bail, ensure};
use crossterm::event::KeyEvent;
use indicatif::HumanBytes;
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply, chooser};
use crate::encoding::Encoding;
use crate::explain::{Row, Tone, printable_name};
use crate::rewrite::Refusal;
use crate::source::{Source, Version};
use crate::tui::document::{Choice, Document};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::page::Turn;
use crate::tui::paint::{Canvas, indented};
use crate::tui::tasks::{Tag, Task};
use crate::tui::typed;
use crate::tui::widgets::{Editor, LastLine, Progress};
use crate::tui::words::{self, say};
use crate::workbench::obstacles::Obstacles;
use crate::workbench::replace::Splicer;
use crate::workbench::save::{Form, Job, Saved, Target};
use options::{Control, Options};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Control(isize),
    Value(isize),
    Excel,
    GoToObstacle,
    ReplaceObstacles,
    Write,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-save",
    beneath: None,
    bindings: &[
        bind("change-option", "Space →", Action::Value(1)),
        bind("change-option-back", "←", Action::Value(-1)),
        bind("next-option", "Tab ↓", Action::Control(1)),
        bind("previous-option", "Shift-Tab ↑", Action::Control(-1)),
        bind("for-excel", "Ctrl-X", Action::Excel),
        bind("go-to-obstacle", "Ctrl-G", Action::GoToObstacle),
        bind("replace-obstacles", "Ctrl-R", Action::ReplaceObstacles),
        bind("write", "Enter", Action::Write),
        bind("cancel", "Esc", Action::Close),
    ],
};

/// What follows once the edits are out of the way.
#[derive(Clone, Copy)]
pub enum Then {
    Stay,
    GoBack,
    Quit,
}

impl Then {
    pub fn turn(self) -> Option<Turn> {
        match self {
            Self::Stay => None,
            Self::GoBack => Some(Turn::Close),
            Self::Quit => Some(Turn::Quit),
        }
    }
}

/// What is written. After any but the first, the document stays with its own file.
#[derive(PartialEq, Eq)]
enum Content {
    Document,
    /// These bytes of it, as they are.
    Part(Range<u64>),
    /// The text of a `.tbl` file, which the document is then read under.
    Table(String),
}

/// The look for what would stop the conversion.
#[derive(Default)]
struct Check {
    /// The revision, the form, and whether records become lines.
    about: Option<(Tag, Form, bool)>,
    task: Task<Obstacles>,
    outcome: Option<Result<Obstacles, String>>,
}

pub struct Save {
    then: Then,
    content: Content,
    path: Editor,
    options: Options,
    check: Check,
    /// A key that waits for the check.
    pending: Option<Action>,
    replacing: Task<Splicer>,
    /// The other file that the user has been told would be replaced.
    confirmed: Option<String>,
    writing: Task<Result<Saved, Refusal>>,
}

impl Save {
    pub fn new(then: Then, cx: &Context) -> Self {
        let path =
            Editor::with(if cx.doc.file.is_some() { cx.doc.name.clone() } else { String::new() });
        let (options, check, pending, replacing, confirmed, writing) = Default::default();
        Self {
            then,
            content: Content::Document,
            path,
            options,
            check,
            pending,
            replacing,
            confirmed,
            writing,
        }
    }

    pub fn to(path: &str, cx: &Context) -> Self {
        Self { path: Editor::with(path.trim().to_owned()), ..Self::new(Then::Stay, cx) }
    }

    pub fn part(range: Range<u64>, cx: &Context) -> Self {
        Self { content: Content::Part(range), ..Self::to("", cx) }
    }

    pub fn table(text: String, cx: &Context) -> Self {
        let beside = cx.doc.file.as_ref().map(|file| file.path().with_extension("tbl"));
        let path = beside.as_deref().and_then(Path::to_str).unwrap_or_default();
        Self { content: Content::Table(text), ..Self::to(path, cx) }
    }

    /// Writes at once. If that fails, the prompt stands.
    pub fn start(mut self, cx: &mut Context) -> Result<Reply> {
        if let Err(error) = self.write(cx) {
            cx.shell.report(&error);
        }
        Ok(Reply::switch(self))
    }

    fn path(&self, doc: &Document) -> PathBuf {
        // The name that is shown stands for the path, which need not be text.
        match &doc.file {
            Some(file) if self.path.text == doc.name => file.path().to_owned(),
            _ => typed::path(&self.path.text),
        }
    }

    fn job(&self, doc: &Document) -> Result<Job> {
        ensure!(!self.path.text.trim().is_empty(), say!("save-no-path"));
        let whole = Job {
            version: doc.version().clone(),
            part: None,
            encoding: doc.encoding(),
            guess: (doc.choice == Choice::Detected).then(|| doc.detection.clone()),
            form: self.options.form(doc)?,
            container: doc.container.clone().filter(|_| self.content == Content::Document),
            records: doc.analysis.records.clone().filter(|_| self.options.has_line_per_record),
            target: Target::at(&self.path(doc), doc.file.as_ref())?
                .outside(doc.archive.as_deref())?,
        };
        let job = match &self.content {
            Content::Document => whole,
            Content::Part(part) => {
                Job { part: Some(part.start + doc.skipped..part.end + doc.skipped), ..whole }
            }
            Content::Table(text) => {
                let version = Version::unedited(Source::from_bytes(text.clone().into()), 0);
                Job {
                    version,
                    encoding: Encoding::UTF_8,
                    form: Form::plain(Encoding::UTF_8),
                    ..whole
                }
            }
        };
        job.check_input()?;
        let is_text = doc.skipped == 0 && !doc.is_binary();
        ensure!(is_text || job.is_as_shown(), say!("save-not-text"));
        ensure!(self.content == Content::Document || !job.target.is_own, say!("save-is-input"));
        ensure!(!job.target.is_own || !doc.has_changed_on_disk, changed_on_disk());
        let encoding = job.form.encoding;
        ensure!(
            job.form.bom != Some(true) || encoding.codec().bom().is_some(),
            say!("save-no-bom", encoding)
        );
        Ok(job)
    }

    fn write(&mut self, cx: &mut Context) -> Result<()> {
        let job = self.job(cx.doc)?;
        let is_confirmed =
            self.confirmed.replace(self.path.text.clone()).as_ref() == Some(&self.path.text);
        if job.target.replaces_another() && !is_confirmed {
            bail!(say!("save-exists", key "write", name = printable_name(job.target.path())));
        }
        self.writing = cx.shell.workers.start(Tag::LASTING, move |watch| Ok(job.run(watch)));
        Ok(())
    }

    fn finish(&self, saved: Saved, cx: &mut Context) -> Result<Reply> {
        let name = printable_name(&saved.path);
        cx.shell.tell(match (saved.is_written, saved.backup.map(printable_name)) {
            (false, _) => say!("save-same", name = &name),
            (true, Some(backup)) => say!("save-done-backup", name = &name, backup),
            (true, None) => say!("save-done", name = &name),
        });
        match self.content {
            Content::Part(_) => {}
            Content::Table(_) => {
                let table = chooser::load_table(&saved.path, &name, cx)?;
                cx.doc.read_as(table, Choice::Chosen)?;
                cx.shell.tell(say!("save-done-table", key "reload", name));
            }
            Content::Document => {
                let converted = (saved.encoding != cx.doc.encoding()).then_some(saved.encoding);
                let input =
                    cx.doc.read_again(&saved.path, converted.or(cx.doc.chosen_encoding()))?;
                cx.doc.note_saved(input, saved.is_as_shown)?;
                let columns = cx.view.columns().filter(|_| !self.options.has_line_per_record);
                if cx.view.columns().is_some() {
                    cx.set_columns(columns)?;
                }
            }
        }
        cx.view.anchor = None;
        Ok(self.then.turn().map_or(Reply::Close, Reply::Leave))
    }

    /// Looks again whenever the bytes or the form have changed.
    fn tend_check(&mut self, cx: &Context) {
        let job = self.job(cx.doc).ok().filter(|job| !job.is_as_shown());
        let about = job.as_ref().map(|job| (cx.doc.tag(), job.form, job.records.is_some()));
        if about != self.check.about {
            let atlas = cx.doc.analysis.atlas.clone();
            let start = |job: Job| {
                cx.shell.workers.start(Tag::LASTING, move |watch| job.obstacles(&atlas, watch))
            };
            self.check = Check { about, task: job.map(start).unwrap_or_default(), outcome: None };
        }
        if let Some(outcome) = self.check.task.take(Tag::LASTING).transpose() {
            self.check.outcome = Some(outcome.map_err(|error| words::of_error(&error.into())));
        }
    }

    fn obstacles(&self) -> Option<&Obstacles> {
        self.check.outcome.as_ref()?.as_ref().ok().filter(|found| found.first.is_some())
    }

    fn meet_obstacles(&mut self, action: Action, cx: &mut Context) -> Result<Reply> {
        let first = self.obstacles().and_then(|found| found.first.as_ref());
        let (offset, ..) = first.context(say!("save-no-obstacle"))?;
        if action == Action::GoToObstacle {
            cx.view.jump(*offset);
            return Ok(Reply::Close);
        }
        let (atlas, target) = (cx.doc.analysis.atlas.clone(), self.options.form(cx.doc)?.encoding);
        let splicer = Splicer::new(cx.doc.version(), cx.doc.skipped);
        self.replacing = cx
            .shell
            .workers
            .start(cx.doc.tag(), move |it| Obstacles::replace(&atlas, target, splicer, it));
        Ok(Reply::Stay)
    }

    /// What will change, in a few words.
    fn changes(&self, doc: &Document) -> Row {
        let writes = |what: String| Row::labelled(say!("save-writes")).plain(what);
        match &self.content {
            Content::Part(part) => return writes(words::bytes(part.end - part.start)),
            Content::Table(text) => return writes(text.lines().collect::<Vec<_>>().join("  ")),
            Content::Document => {}
        }
        let totals = doc.draft().totals();
        let (corrected, typed) = (totals.count - totals.typed, totals.typed);
        let bytes = match totals.count {
            0 if doc.is_unsaved() => say!("save-undone"),
            0 => say!("save-no-edits"),
            _ => say!(
                "save-bytes",
                removed = words::bytes(totals.removed),
                added = words::bytes(totals.added)
            ),
        };
        let changes = [
            (corrected > 0).then(|| say!("save-corrected", corrected)),
            (typed > 0).then(|| say!("save-typed", typed)),
            Some(bytes),
        ];
        let changes: Vec<_> = changes.into_iter().flatten().collect();
        Row::labelled(say!("save-changes")).with(changes.join(" · "), Tone::Strong)
    }

    /// What becomes of the file, or what stands in the way.
    fn outcome(&self, doc: &Document) -> Vec<Row> {
        let in_the_way =
            |text: String| Row::labelled(say!("save-in-the-way")).with(text, Tone::Bad);
        let job = match self.job(doc) {
            Ok(job) => job,
            Err(error) if self.path.text.trim().is_empty() => {
                return vec![Row::labelled("").with(words::of_error(&error), Tone::Dim)];
            }
            Err(error) => return vec![in_the_way(words::of_error(&error))],
        };
        if let Some(Err(why)) = &self.check.outcome {
            return vec![in_the_way(why.clone())];
        }
        if let Some(&Obstacles { invalid, lacking, first: Some((_, line, ref why)) }) =
            self.obstacles()
        {
            let counts = [
                (invalid > 0).then(|| say!("count-invalid-sequences", invalid)),
                (lacking > 0).then(|| say!("save-lacking", lacking, encoding = job.form.encoding)),
            ];
            let line = line.map_or("…".to_owned(), |line| line.to_string());
            return vec![
                in_the_way(counts.into_iter().flatten().collect::<Vec<_>>().join(" · ")),
                Row::labelled("").plain(say!("at-line", line, why)),
            ];
        }
        let verb = if job.target.exists() { say!("save-replaces") } else { say!("save-creates") };
        let detail = match job.is_as_shown() {
            true => format!(" ({})", HumanBytes(job.size())),
            false if self.check.task.is_running() => format!(" · {}", say!("save-checking")),
            false if job.form == Form::EXCEL => format!(" · {}", say!("save-for-excel")),
            false => String::new(),
        };
        let backup = Row::labelled(say!("save-backup")).plain(say!("save-keeps-original"));
        let target = Row::labelled(verb).plain(printable_name(job.target.path()) + &detail);
        [target].into_iter().chain(job.keeps_backup().then_some(backup)).collect()
    }
}

fn changed_on_disk() -> String {
    say!("save-changed", key "cancel", key "reload")
}

impl Overlay for Save {
    fn place(&self) -> Place {
        Place::Lower
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        let has_options = self.content == Content::Document;
        match KEYS.action(key) {
            Some(Action::Write) => self.write(cx)?,
            Some(Action::Close) => return Ok(Reply::Close),
            Some(Action::Control(step)) if has_options => self.options.move_field(step, cx.doc),
            Some(Action::Excel) if has_options => self.options.set_form(Form::EXCEL),
            Some(action @ (Action::GoToObstacle | Action::ReplaceObstacles)) => {
                self.pending = Some(action)
            }
            _ if self.options.field == Control::Path => _ = self.path.press(key),
            Some(Action::Value(step)) => self.options.change_value(step, cx.doc),
            _ if self.options.field == Control::Encoding => self.options.type_encoding(key),
            _ => {}
        }
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        let editor = if self.options.field == Control::Encoding {
            &mut self.options.encoding
        } else {
            &mut self.path
        };
        editor.insert(text.trim()).map(|()| Reply::Stay)
    }

    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        if let Some(Splicer { version, count, .. }) = self.replacing.take(cx.doc.tag())? {
            cx.doc.change(version)?;
            cx.shell.tell(say!("save-replaced", count));
        }
        if !self.writing.is_running() {
            self.tend_check(cx);
        }
        if let Some(action) = self.pending.take_if(|_| !self.check.task.is_running()) {
            return self.meet_obstacles(action, cx);
        }
        match self.writing.take(Tag::LASTING)? {
            None => Ok(Reply::Stay),
            Some(Ok(saved)) => self.finish(saved, cx),
            Some(Err(Refusal::Changed)) => bail!(changed_on_disk()),
            Some(Err(Refusal::Unsure(confidence))) => {
                bail!(say!("save-unsure", key "encoding", chance = words::chance(confidence)))
            }
            Some(Err(refusal)) => bail!(say!(
                "save-refused",
                name = self.path.text.trim(),
                why = words::of_error(&refusal.into())
            )),
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        let area = indented(canvas.pane(frame, &words::text(KEYS.title), Tone::Strong));
        let (changes, mut rows) = (self.changes(doc), self.outcome(doc));
        match self.content {
            Content::Document => {
                rows.insert(0, changes);
                rows.extend(self.options.rows(doc));
            }
            // A table may fill the pane.
            Content::Part(_) | Content::Table(_) => rows.push(changes),
        }
        canvas.paragraphs(area, &rows);
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        if self.is_waiting() {
            let done = self.writing.done().max(self.check.task.done()).max(self.replacing.done());
            let label =
                if self.writing.is_running() { say!("waiting-save") } else { say!("waiting-work") };
            return LastLine::waiting(label, Progress { done, total: doc.size() });
        }
        let (is_blocked, has_options) =
            (self.obstacles().is_some(), self.content == Content::Document);
        let hints = KEYS.hints_if(|action| match action {
            Action::Control(_) => has_options && !is_blocked,
            Action::Excel => has_options && !is_blocked && !doc.is_binary(),
            Action::Value(_) => self.options.field != Control::Path,
            Action::GoToObstacle | Action::ReplaceObstacles => is_blocked,
            Action::Write => !is_blocked,
            Action::Close => !is_blocked && !has_options,
        });
        match self.options.field {
            Control::Path => LastLine::prompt(say!("prompt-save"), &self.path, hints),
            Control::Encoding => {
                LastLine::prompt(say!("prompt-encoding"), &self.options.encoding, hints)
            }
            _ => LastLine::hints(hints),
        }
    }

    fn is_waiting(&self) -> bool {
        self.writing.is_running() || self.replacing.is_running() || self.pending.is_some()
    }

    /// The writing may be past its last look at this, so its result still counts.
    fn stop_waiting(&mut self) -> Reply {
        (self.replacing, self.pending) = Default::default();
        self.writing.cancel();
        Reply::Stay
    }
}
