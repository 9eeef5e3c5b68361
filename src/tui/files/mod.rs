//! The page of a folder or an archive: a table of its files, worst first.

pub mod batch;
pub mod keys;
mod table;

use std::collections::BTreeSet;
use std::io::{self, Read};
use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, ensure};
use crossterm::event::{Event, KeyEvent};
use indicatif::HumanBytes;
use ratatui::layout::Rect;

use super::document::{Document, Input};
use super::inspect::Inspect;
use super::page::{Page, Turn};
use super::paint::{Canvas, cut_start, indented, inside};
use super::shell::Shell;
use super::tasks::{Tag, Task};
use super::widgets::common_keys::{FILTER, Prompt};
use super::widgets::{Editor, LastLine, ListCursor, Progress};
use super::words::{self, say};
use crate::container::{Container, spool};
use crate::diagnosis::Skipped;
use crate::encoding::Encoding;
use crate::explain::{Row, Tone};
use crate::rewrite::Original;
use crate::scan::Watch;
use crate::source::Opened;
use crate::workbench::files::{File, FileList, Location, Origin, Severity, Treatment};
use batch::Batch;
use keys::{Action, KEYS};
use table::Columns;

/// While the work goes on, rows change places no more often than this.
const BETWEEN_SORTS: Duration = Duration::from_millis(250);

#[derive(Default)]
struct Work {
    fill: Task<()>,
    /// Why the list is not whole.
    failure: Option<String>,
    examine: Task<()>,
    /// Whether `examine` has been started since a file may have lost its report.
    is_examined: bool,
    /// With the file that it is for.
    unpack: Task<Input>,
    unpacked: usize,
    /// Whether `A` waits for the last report.
    marks_all: bool,
}

pub struct Files {
    /// Safe to print.
    name: String,
    list: Arc<FileList>,
    work: Work,
    /// The files that pass the filter, worst first.
    rows: Vec<(usize, Severity)>,
    /// When `rows` was made, and from which revision of the list.
    sorted: Option<(Instant, u64)>,
    in_view: Vec<File>,
    cursor: ListCursor,
    /// Until the user moves, the selection stays on the worst file.
    has_moved: bool,
    marked: BTreeSet<usize>,
    filter: Editor,
    is_filtering: bool,
    /// The file whose page is in front, and which may be saved there.
    opened: Option<usize>,
    is_nested: bool,
    /// The archive itself, if it is on disk.
    file: Option<Original>,
    /// The archive on disk that it was unpacked from.
    outer_archive: Option<PathBuf>,
    /// Whether names may have been repaired, so that the paths no longer hold.
    is_outdated: bool,
    frame: Rect,
}

impl Files {
    pub fn new(name: String, origin: Origin, encoding: Option<Encoding>, shell: &Shell) -> Self {
        let list = Arc::new(FileList::new(origin, encoding));
        let shared = list.clone();
        let fill = shell.workers.start(Tag::LASTING, move |watch| shared.fill(watch));
        Self {
            name,
            list,
            work: Work { fill, ..Work::default() },
            rows: Vec::new(),
            sorted: None,
            in_view: Vec::new(),
            cursor: ListCursor::default(),
            has_moved: false,
            marked: BTreeSet::new(),
            filter: Editor::default(),
            is_filtering: false,
            opened: None,
            is_nested: false,
            file: None,
            outer_archive: None,
            is_outdated: false,
            frame: Rect::default(),
        }
    }

    pub fn of_archive(self, file: Option<Original>, outer_archive: Option<PathBuf>) -> Self {
        Self { file, outer_archive, ..self }
    }

    /// The file on disk that its members are in.
    fn archive(&self) -> Option<PathBuf> {
        self.file.as_ref().map(|file| file.path().to_owned()).or(self.outer_archive.clone())
    }

    fn reload(&mut self, shell: &Shell) {
        let mut origin = self.list.origin.clone();
        if let Some(Ok(input)) = self.file.as_ref().map(|it| Input::of_file(it.path(), None)) {
            (origin, self.file) = (Origin::Archive(input.source), input.file);
        }
        let fresh = Self::new(self.name.clone(), origin, self.list.encoding, shell);
        *self = Self {
            is_nested: self.is_nested,
            ..fresh.of_archive(self.file.take(), self.outer_archive.take())
        };
    }

    fn is_archive(&self) -> bool {
        matches!(self.list.origin, Origin::Archive(_))
    }

    /// An archive within another has no file that could be replaced.
    fn is_writable(&self) -> bool {
        !self.is_archive() || self.file.is_some()
    }

    fn is_at_work(&self) -> bool {
        self.work.fill.is_running() || self.work.examine.is_running() || !self.work.is_examined
    }

    fn selected(&self) -> Result<usize> {
        Ok(self.rows.get(self.cursor.selected).context(say!("files-none-selected"))?.0)
    }

    fn act(&mut self, action: Action, shell: &mut Shell) -> Result<Turn> {
        let is_change = matches!(action, Action::Mark | Action::MarkAll | Action::Treat(_));
        ensure!(!is_change || self.is_writable(), say!("files-archive-read-only"));
        match action {
            Action::Open => return self.open(self.selected()?, shell),
            Action::Mark => {
                let index = self.selected()?;
                if !self.marked.insert(index) {
                    self.marked.remove(&index);
                }
                (self.cursor.selected, self.has_moved) = (self.cursor.selected + 1, true);
            }
            Action::MarkAll if self.marked.is_empty() => self.work.marks_all = true,
            Action::MarkAll => self.marked.clear(),
            Action::Treat(treatment) => return self.treat(treatment, shell),
            Action::Filter => self.is_filtering = true,
            Action::Bytes => {
                let Origin::Archive(source) = &self.list.origin else { return Ok(Turn::Stay) };
                let (name, source) = (self.name.clone(), source.clone());
                let (file, archive) = (self.file.clone(), self.outer_archive.clone());
                return inspect(
                    Input { name, source, file, archive, container: None, encoding: None },
                    shell,
                );
            }
            Action::Reload => self.reload(shell),
            Action::Back if !self.filter.text.is_empty() => self.drop_filter(),
            Action::Back if self.is_nested => return Ok(Turn::Close),
            Action::Back => self.marked.clear(),
            Action::Help => return Ok(Turn::Help(Some(KEYS.title))),
            Action::Quit => return Ok(Turn::Quit),
        }
        Ok(Turn::Stay)
    }

    fn open(&mut self, index: usize, shell: &Shell) -> Result<Turn> {
        let File { mut name, location, size, .. } = self.list.get(index);
        let (list, archive, limit) = (self.list.clone(), self.archive(), shell.settings.pipe_limit);
        (self.has_moved, self.work.unpacked) = (true, index);
        self.work.unpack = match location {
            Location::Path(path) => {
                let input = Input::of_file(&path, self.list.encoding).context(name)?;
                if !Container::is_likely(&input.source, &path) {
                    self.opened = Some(index);
                    return show(input, shell);
                }
                shell.workers.start(Tag::LASTING, move |watch| Ok(unpacked(input, limit, watch)))
            }
            Location::Member(..) => {
                let capped = say!("status-capped", size = HumanBytes(limit).to_string());
                shell.workers.start(Tag::LASTING, move |watch| {
                    let source = list.unpack(index, limit, watch)?;
                    if size.is_some_and(|size| size > source.size()) {
                        name += &format!(", {capped}");
                    }
                    let input = Input {
                        name,
                        source,
                        file: None,
                        archive,
                        container: None,
                        encoding: None,
                    };
                    Ok(unpacked(input, limit, watch))
                })
            }
        };
        Ok(Turn::Stay)
    }

    fn show_unpacked(&mut self, shell: &mut Shell) -> Result<Turn> {
        let unpacked = self.work.unpack.take(Tag::LASTING);
        let name = || self.list.get(self.work.unpacked).name;
        let Some(input) = unpacked.with_context(name)? else { return Ok(Turn::Stay) };
        self.opened = Some(self.work.unpacked);
        show(input, shell)
    }

    fn treat(&mut self, treatment: Treatment, shell: &Shell) -> Result<Turn> {
        let mut indices: Vec<usize> = self.marked.iter().copied().collect();
        if self.is_archive() {
            ensure!(!self.work.fill.is_running(), say!("files-names-wait"));
            if indices.is_empty() {
                indices.extend(0..self.list.count());
            }
            self.is_outdated = true;
        } else if treatment == Treatment::Rename {
            ensure!(!self.work.fill.is_running(), say!("files-names-wait"));
            let is_wanted = |index: &usize| match self.marked.is_empty() {
                true => table::shows(&self.list.get(*index), &self.filter.text.to_lowercase()),
                false => self.marked.contains(index),
            };
            indices = self.list.with_garbled_names().into_iter().filter(is_wanted).collect();
            ensure!(!indices.is_empty(), say!("files-no-garbled-names"));
            self.is_outdated = true;
        } else if indices.is_empty() {
            indices.push(self.selected()?);
        }
        Ok(Turn::Open(Box::new(Batch::new(
            self.list.clone(),
            self.file.clone(),
            indices,
            treatment,
            shell,
        ))))
    }

    fn type_in_filter(&mut self, key: KeyEvent) {
        match FILTER.action(key) {
            Some(Prompt::Done) => self.is_filtering = false,
            Some(Prompt::Cancel) => self.drop_filter(),
            None if self.cursor.press_unless_typed(key) => self.has_moved = true,
            None if self.filter.press(key) => (self.sorted, self.has_moved) = (None, false),
            None => {}
        }
    }

    fn drop_filter(&mut self) {
        (self.filter, self.is_filtering, self.sorted) = Default::default();
    }

    fn sort(&mut self) {
        let revision = self.list.revision();
        let is_due = |(time, seen): (Instant, u64)| {
            seen != revision
                && (!self.is_at_work() || self.rows.is_empty() || time.elapsed() > BETWEEN_SORTS)
        };
        if self.sorted.is_none_or(is_due) {
            let selected = self.selected().ok().filter(|_| self.has_moved);
            let text = self.filter.text.to_lowercase();
            self.rows = self.list.ranked(|file| table::shows(file, &text));
            self.sorted = Some((Instant::now(), revision));
            self.cursor.selected =
                self.rows.iter().position(|it| Some(it.0) == selected).unwrap_or(0);
        }
    }

    fn status(&self) -> Row {
        let count = |is_it: fn(Severity) -> bool| self.rows.iter().filter(|it| is_it(it.1)).count();
        let waiting = if self.is_archive() { 0 } else { count(|it| it == Severity::Unknown) };
        let Skipped { ignored, backups, special } = self.list.skipped();
        let (needy, marked, skipped) =
            (count(Severity::needs_work), self.marked.len(), ignored + backups + special);
        let facts = [
            (needy > 0, say!("files-needy", needy), Tone::Warning),
            (marked > 0, say!("files-marked", marked), Tone::Good),
            (waiting > 0, say!("files-waiting", waiting), Tone::Plain),
            (skipped > 0, say!("files-skipped", skipped), Tone::Dim),
        ];
        let more = if self.work.fill.is_running() { "…" } else { "" };
        let row = Row::default()
            .with(cut_start(&self.name, self.frame.width / 3), Tone::Strong)
            .with(" · ", Tone::Dim)
            .plain(say!("files-count", count = self.rows.len()) + more);
        facts
            .into_iter()
            .filter(|it| it.0)
            .fold(row, |row, it| row.with(" · ", Tone::Dim).with(it.1, it.2))
    }
}

/// A container that cannot be unpacked within `limit` bytes shows its own bytes instead.
fn unpacked(input: Input, limit: u64, watch: &Watch) -> Input {
    let keep = |opened: Opened| {
        let source = spool(watch.over(opened.into_stream()).take(limit.saturating_add(1)))?;
        if source.size() > limit { Err(io::ErrorKind::FileTooLarge.into()) } else { Ok(source) }
    };
    if input.is_archive() { input } else { input.clone().unpacked(keep).unwrap_or(input) }
}

/// An archive opens as a table, and anything else in the panes.
fn show(input: Input, shell: &Shell) -> Result<Turn> {
    if !input.is_archive() {
        return inspect(input, shell);
    }
    let files = Files::new(input.name, Origin::Archive(input.source), None, shell)
        .of_archive(input.file, input.archive);
    Ok(Turn::Open(Box::new(Files { is_nested: true, ..files })))
}

fn inspect(input: Input, shell: &Shell) -> Result<Turn> {
    Ok(Inspect::new(Document::open(input)?, 0, shell.settings)?.open())
}

fn below_first_line(area: Rect) -> Rect {
    Rect { y: area.y + 1, height: area.height.saturating_sub(1), ..area }
}

impl Page for Files {
    fn handle(&mut self, event: &Event, shell: &mut Shell) -> Result<Turn> {
        match event {
            Event::Key(key) if self.is_filtering => self.type_in_filter(*key),
            Event::Key(key) => match KEYS.action(*key) {
                Some(action) => return self.act(action, shell),
                None => self.has_moved |= self.cursor.press(*key),
            },
            Event::Mouse(mouse) => {
                self.cursor.mouse(*mouse);
                self.has_moved = true;
            }
            Event::Paste(text) => {
                self.filter.insert(text.trim())?;
                (self.sorted, self.has_moved) = (None, false);
            }
            _ => {}
        }
        Ok(Turn::Stay)
    }

    fn prepare(&mut self, area: Rect, shell: &mut Shell) -> Result<Turn> {
        if self.is_outdated {
            self.reload(shell);
        }
        if let Some(index) = self.opened.take() {
            self.list.forget_report(index);
            self.work.is_examined = false;
        }
        if let Err(error) = self.work.fill.take(Tag::LASTING) {
            self.work.failure = Some(error.to_string());
            if !self.is_archive() {
                shell.complain(say!("files-not-all", why = error.to_string()));
            }
        }
        self.work.examine.take(Tag::LASTING)?;
        self.sort();
        if !self.is_at_work() && std::mem::take(&mut self.work.marks_all) {
            self.marked.extend(self.rows.iter().filter(|it| it.1.needs_work()).map(|it| it.0));
            if self.marked.is_empty() {
                shell.tell(say!("files-all-sound"));
            }
        }
        self.frame = below_first_line(area);
        self.cursor.arrange(self.rows.len(), below_first_line(inside(self.frame)), 1);
        self.in_view = self.cursor.visible().map(|row| self.list.get(self.rows[row].0)).collect();
        self.show_unpacked(shell)
    }

    fn tend(&mut self, shell: &mut Shell) {
        if !self.work.is_examined && !self.work.fill.is_running() {
            let list = self.list.clone();
            self.work.is_examined = true;
            self.work.examine = shell.workers.start(Tag::LASTING, move |watch| {
                list.examine(watch);
                Ok(())
            });
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        canvas.line(1, 0, self.frame.right(), &self.status());
        let mut title = if self.is_archive() { say!("files-members") } else { say!("files-title") };
        let shown = words::rank(self.rows.len().min(self.cursor.selected + 1), self.rows.len());
        if !self.filter.text.is_empty() {
            title += &format!(" · {}", say!("list-filtered", shown, text = &self.filter.text));
        } else if !self.rows.is_empty() {
            title += &format!(" · {shown}");
        }
        let area = canvas.pane(self.frame, &title, Tone::Strong);
        if self.rows.is_empty() {
            let row = match &self.work.failure {
                Some(failure) => Row::default().with(failure, Tone::Bad),
                None if self.work.fill.is_running() => {
                    Row::default().with(say!("looking"), Tone::Dim)
                }
                None => Row::default().with(say!("files-none"), Tone::Dim),
            };
            return canvas.paragraphs(indented(area), &[row]);
        }
        let columns = Columns::of(self.in_view.iter(), area.width);
        if !area.is_empty() {
            canvas.line(area.x, area.y, area.right(), &columns.header());
        }
        for ((row, place), file) in self.cursor.places().zip(&self.in_view) {
            let is_marked = self.marked.contains(&self.rows[row].0);
            let is_selected = row == self.cursor.selected;
            if let Some(whole) =
                columns.draw(canvas, place, file, [is_selected, is_marked]).filter(|_| is_selected)
            {
                canvas.title(area.x, area.bottom(), area.right(), &whole, Tone::Plain);
            }
        }
    }

    fn last_line(&self) -> LastLine<'_> {
        if self.work.unpack.is_running() {
            let total = self.list.get(self.work.unpacked).size.unwrap_or(0);
            return LastLine::waiting(
                say!("waiting-unpack"),
                Progress { done: self.work.unpack.done(), total },
            );
        }
        if self.work.marks_all {
            return LastLine::waiting(say!("waiting-files"), Progress { done: 0, total: 0 });
        }
        if self.is_filtering {
            return LastLine::prompt(say!("prompt-filter"), &self.filter, FILTER.hints());
        }
        LastLine::hints(KEYS.hints_if(|action| match action {
            Action::Mark | Action::MarkAll => !self.is_archive(),
            Action::Treat(treatment) => match treatment {
                Treatment::Repair => self.is_writable(),
                Treatment::Convert | Treatment::Rename => !self.is_archive(),
            },
            Action::Bytes => self.is_archive(),
            Action::Reload => false,
            Action::Back => self.is_nested,
            _ => true,
        }))
    }

    fn is_waiting(&self) -> bool {
        self.work.unpack.is_running() || self.work.marks_all
    }

    fn stop_waiting(&mut self, shell: &mut Shell) {
        (self.work.unpack, self.work.marks_all) = Default::default();
        shell.tell(say!("cancelled"));
    }

    fn pause(&mut self) {
        (self.work.examine, self.work.is_examined) = Default::default();
    }
}
