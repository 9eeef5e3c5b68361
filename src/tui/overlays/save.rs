//! The save prompt: where to, in what form, and what that will change.

use std::ops::Range;

use anyhow::{Result, bail, ensure};
use crossterm::event::KeyEvent;
use indicatif::HumanBytes;
use ratatui::layout::Rect;

use super::{Context, Overlay, Place, Reply};
use crate::encoding::Encoding;
use crate::explain::{Row, Tone, printable_name};
use crate::rewrite::Refusal;
use crate::scan::suspicious::LineEnd;
use crate::tui::document::{Choice, Document, Input};
use crate::tui::keymap::{Keymap, bind, typed_char};
use crate::tui::page::Turn;
use crate::tui::paint::{Canvas, indented};
use crate::tui::tasks::{Tag, Task};
use crate::tui::typed;
use crate::tui::widgets::words::counted;
use crate::tui::widgets::{Editor, LastLine, Progress};
use crate::workbench::save::{Form, Job, Saved, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Field(usize),
    Value(usize),
    Write,
    Close,
}

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap {
    title: "Save",
    bindings: &[
        bind("options", "Next and previous of path, encoding, BOM, line ends and NFC", &[("Tab", Action::Field(1)), ("Shift-Tab", Action::Field(FIELDS.len() - 1)), ("↓", Action::Field(1)), ("↑", Action::Field(FIELDS.len() - 1))]),
        bind("change", "Change the option; an encoding can also be typed", &[("Space", Action::Value(1)), ("→", Action::Value(1)), ("←", Action::Value(usize::MAX))]),
        bind("write", "Write", &[("Enter", Action::Write)]),
        bind("cancel", "Close, and keep the edits", &[("Esc", Action::Close)]),
    ],
};

#[derive(Clone, Copy, PartialEq, Eq)]
enum Field {
    Path,
    Encoding,
    Bom,
    LineEnds,
    Nfc,
}

const FIELDS: [Field; 5] = [Field::Path, Field::Encoding, Field::Bom, Field::LineEnds, Field::Nfc];
/// `Space` goes through these; any other can be typed.
const ENCODINGS: [&str; 4] = ["", "UTF-8", "UTF-16LE", "windows-1252"];
const BOMS: [(Option<bool>, &str); 3] =
    [(None, "as it is"), (Some(true), "add"), (Some(false), "remove")];
const LINE_ENDS: [(Option<LineEnd>, &str); 3] =
    [(None, "as they are"), (Some(LineEnd::Lf), "LF"), (Some(LineEnd::CrLf), "CRLF")];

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

pub struct Save {
    then: Then,
    /// Only these bytes are written, as they are, and the document stays with its file.
    part: Option<Range<u64>>,
    field: Field,
    path: Editor,
    /// Empty for the document's own.
    encoding: Editor,
    /// Indices into their tables.
    bom: usize,
    line_ends: usize,
    is_nfc: bool,
    /// The other file that the user has been told would be replaced.
    confirmed: Option<String>,
    writing: Task<Result<Saved, Refusal>>,
}

impl Save {
    pub fn new(then: Then, cx: &Context) -> Self {
        Self {
            then,
            part: None,
            field: Field::Path,
            path: Editor::with(if cx.doc.file.is_some() {
                cx.doc.name.clone()
            } else {
                String::new()
            }),
            encoding: Editor::default(),
            bom: 0,
            line_ends: 0,
            is_nfc: false,
            confirmed: None,
            writing: Task::default(),
        }
    }

    pub fn to(path: &str, cx: &Context) -> Self {
        Self { path: Editor::with(path.trim().to_owned()), ..Self::new(Then::Stay, cx) }
    }

    pub fn part(range: Range<u64>, cx: &Context) -> Self {
        Self { part: Some(range), ..Self::to("", cx) }
    }

    /// Writes at once. If that fails, the prompt stands.
    pub fn start(mut self, cx: &mut Context) -> Result<Reply> {
        if let Err(error) = self.write(cx) {
            cx.shell.complain(error);
        }
        Ok(Reply::switch(self))
    }

    fn form(&self, doc: &Document) -> Result<Form> {
        let name = self.encoding.text.trim();
        let known = name.is_empty() || name == doc.encoding().name();
        let encoding: Encoding = if known { doc.encoding() } else { name.parse()? };
        let (bom, line_end) = (BOMS[self.bom].0, LINE_ENDS[self.line_ends].0);
        Ok(Form { encoding, bom, line_end, is_nfc: self.is_nfc })
    }

    fn job(&self, doc: &Document) -> Result<Job> {
        ensure!(!self.path.text.trim().is_empty(), "type the path to write to");
        // The name that is shown stands for the path, which need not be text.
        let path = match &doc.file {
            Some(file) if self.path.text == doc.name => file.path().to_owned(),
            _ => typed::path(&self.path.text),
        };
        let is_guess = doc.choice == Choice::Detected;
        let job = Job {
            version: doc.version().clone(),
            part: self.part.clone().map(|part| part.start + doc.skipped..part.end + doc.skipped),
            encoding: doc.encoding(),
            guess: is_guess.then(|| doc.detection.clone()),
            form: self.form(doc)?,
            target: Target::at(&path, doc.file.as_ref())?,
        };
        let is_text = doc.skipped == 0 && !doc.is_binary();
        ensure!(
            is_text || job.is_as_shown(),
            "only text that is read from its start can be converted"
        );
        ensure!(
            job.part.is_none() || !job.target.is_own,
            "that is the input itself; choose a new name"
        );
        Ok(job)
    }

    fn write(&mut self, cx: &mut Context) -> Result<()> {
        let job = self.job(cx.doc)?;
        let is_confirmed =
            self.confirmed.replace(self.path.text.clone()).as_ref() == Some(&self.path.text);
        if job.target.replaces_another() && !is_confirmed {
            bail!("{} exists already; Enter again replaces it", printable_name(job.target.path()));
        }
        self.writing = cx.shell.workers.start(Tag::LASTING, move |watch| Ok(job.run(watch)));
        Ok(())
    }

    fn finish(&self, saved: Saved, cx: &mut Context) -> Result<Reply> {
        let name = printable_name(&saved.path);
        let backup =
            saved.backup.map(|it| format!("; the original is kept as {}", printable_name(it)));
        match saved.is_written {
            true => cx.shell.tell(format_args!("saved {name}{}", backup.unwrap_or_default())),
            false => cx.shell.tell(format_args!("nothing to save: {name} has these bytes already")),
        }
        if self.part.is_none() {
            let converted = (saved.encoding != cx.doc.encoding()).then_some(saved.encoding);
            let input = Input::of_file(&saved.path, converted.or(cx.doc.chosen_encoding()))?;
            cx.doc.note_saved(input, saved.is_as_shown)?;
        }
        cx.view.anchor = None;
        Ok(self.then.turn().map_or(Reply::Close, Reply::Leave))
    }

    fn change_value(&mut self, step: usize) {
        let next = |index: usize, count: usize| (index + count).wrapping_add(step) % count;
        match self.field {
            Field::Path => {}
            Field::Encoding => {
                let index = ENCODINGS.iter().position(|name| *name == self.encoding.text);
                self.encoding =
                    Editor::with(ENCODINGS[next(index.unwrap_or(0), ENCODINGS.len())].into());
            }
            Field::Bom => self.bom = next(self.bom, BOMS.len()),
            Field::LineEnds => self.line_ends = next(self.line_ends, LINE_ENDS.len()),
            Field::Nfc => self.is_nfc = !self.is_nfc,
        }
    }

    /// What will change, in a few words.
    fn summary(&self, doc: &Document) -> Vec<Row> {
        let totals = doc.draft().totals();
        let mut changes = Vec::new();
        if let accepted @ 1.. = totals.count - totals.typed {
            changes.push(format!("{} corrected", counted(accepted as u64, "problem")));
        }
        if totals.typed > 0 {
            changes.push(format!("{} edited by hand", counted(totals.typed as u64, "place")));
        }
        if totals.count > 0 {
            changes.push(format!("{} out, {} in", counted(totals.removed, "byte"), totals.added));
        } else {
            changes
                .push(if doc.is_unsaved() { "the last save is undone" } else { "no edits" }.into());
        }
        let mut first = Row::labelled("changes").with(changes.join(" · "), Tone::Strong);
        if let Some(part) = &self.part {
            first = Row::labelled("writes").plain(counted(part.end - part.start, "byte"));
        }
        let outcome = match self.job(doc) {
            Err(error) => Row::labelled("").with(error.to_string(), Tone::Dim),
            Ok(_) if doc.has_changed_on_disk && self.path.text == doc.name => Row::labelled("file")
                .with("it has changed on disk: choose another path, or Esc and R", Tone::Bad),
            Ok(job) => {
                let verb = if job.target.exists() { "replaces" } else { "creates" };
                let size = job.is_as_shown().then(|| format!(" ({})", HumanBytes(job.size())));
                let name = printable_name(job.target.path());
                Row::labelled(verb).plain(format!("{name}{}", size.unwrap_or_default()))
            }
        };
        let keeps_backup = self.job(doc).is_ok_and(|job| job.keeps_backup());
        let backup = Row::labelled("backup").plain("the original stays, as a .bak beside it");
        [first, outcome].into_iter().chain(keeps_backup.then_some(backup)).collect()
    }
}

impl Overlay for Save {
    fn place(&self) -> Place {
        Place::Lower
    }

    fn key(&mut self, key: KeyEvent, cx: &mut Context) -> Result<Reply> {
        let is_in_path = self.field == Field::Path;
        match KEYS.action(key) {
            Some(Action::Write) => self.write(cx)?,
            Some(Action::Close) => return Ok(Reply::Close),
            Some(Action::Field(step)) if self.part.is_none() => {
                self.field = FIELDS[(self.field as usize + step) % FIELDS.len()];
            }
            _ if is_in_path => _ = self.path.press(key),
            Some(Action::Value(step)) => self.change_value(step),
            _ if self.field == Field::Encoding => {
                if typed_char(key).is_some()
                    && ENCODINGS[1..].contains(&self.encoding.text.as_str())
                {
                    self.encoding = Editor::default();
                }
                self.encoding.press(key);
            }
            _ => {}
        }
        Ok(Reply::Stay)
    }

    fn paste(&mut self, text: &str, _: &mut Context) -> Result<Reply> {
        let editor =
            if self.field == Field::Encoding { &mut self.encoding } else { &mut self.path };
        editor.insert(text.trim()).map(|()| Reply::Stay)
    }

    fn prepare(&mut self, _: Rect, cx: &mut Context) -> Result<Reply> {
        match self.writing.take(Tag::LASTING)? {
            None => Ok(Reply::Stay),
            Some(Ok(saved)) => self.finish(saved, cx),
            Some(Err(Refusal::Changed)) => {
                bail!(
                    "cannot save: the file has changed on disk; choose another path, or reload with R"
                )
            }
            Some(Err(refusal @ Refusal::Unsure(_))) => {
                bail!("cannot save: {refusal}; choose the encoding with e first")
            }
            Some(Err(refusal)) => bail!("cannot save {}: {refusal}", self.path.text.trim()),
        }
    }

    fn draw(&self, canvas: &mut Canvas, frame: Rect, doc: &Document) {
        let area = indented(canvas.pane(frame, "Save", Tone::Strong));
        let encoding = match self.form(doc).map(|form| form.encoding) {
            Ok(to) if to == doc.encoding() => format!("{to}, as it is"),
            Ok(to) => format!("{} → {to}", doc.encoding()),
            Err(_) => self.encoding.text.clone(),
        };
        let options = [
            (Field::Encoding, "encoding", encoding.as_str()),
            (Field::Bom, "BOM", BOMS[self.bom].1),
            (Field::LineEnds, "line ends", LINE_ENDS[self.line_ends].1),
            (Field::Nfc, "NFC", if self.is_nfc { "compose" } else { "as it is" }),
        ];
        let option = |(field, label, value): (Field, &str, &str)| match field == self.field {
            true => Row::labelled(label).with(format!("◂ {value} ▸"), Tone::Warning),
            false => Row::labelled(label).plain(value),
        };
        let mut rows = self.summary(doc);
        rows.extend(options.map(option).into_iter().filter(|_| self.part.is_none()));
        canvas.paragraphs(area, &rows);
    }

    fn last_line(&self, doc: &Document) -> LastLine<'_> {
        if self.is_waiting() {
            return LastLine::waiting(
                "saving",
                Progress { done: self.writing.done(), total: doc.size() },
            );
        }
        let hints = KEYS.hints_if(|action| match action {
            Action::Field(_) => self.part.is_none(),
            Action::Value(_) => self.field != Field::Path,
            Action::Write | Action::Close => true,
        });
        match self.field {
            Field::Path => LastLine::prompt("save to: ", &self.path, hints),
            Field::Encoding => LastLine::prompt("encoding: ", &self.encoding, hints),
            _ => LastLine::hints(hints),
        }
    }

    fn is_waiting(&self) -> bool {
        self.writing.is_running()
    }

    /// The work may be past its last look at this, so its result still counts.
    fn stop_waiting(&mut self) -> Reply {
        self.writing.cancel();
        Reply::Stay
    }
}
