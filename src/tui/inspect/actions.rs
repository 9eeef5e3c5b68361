//! What the keys of the panes do. Most open an overlay.

use anyhow::{Context as _, Result, ensure};

use super::keys::Action;
use super::{Inspect, bits};
use crate::encoding::{Encoding, table};
use crate::scan::{Direction, Quarry};
use crate::tui::document::{Choice, Document, Input};
use crate::tui::overlays::chooser::{self, Chooser};
use crate::tui::overlays::command::Command;
use crate::tui::overlays::copy::CopyMenu;
use crate::tui::overlays::diagnosis::Diagnose;
use crate::tui::overlays::edit::Typing;
use crate::tui::overlays::find::Find;
use crate::tui::overlays::next_problem::NextProblem;
use crate::tui::overlays::problems::Problems;
use crate::tui::overlays::question::Question;
use crate::tui::overlays::save::{Save, Then};
use crate::tui::overlays::scratch::{self, Scratch};
use crate::tui::overlays::seek::Seek;
use crate::tui::overlays::strings::Strings;
use crate::tui::overlays::{Context, Layer, Reply};
use crate::tui::page::Turn;
use crate::tui::search::Search;
use crate::tui::shell::Shell;
use crate::tui::typed::Typed;
use crate::tui::widgets::Editor;
use crate::tui::words::{self, say};
use crate::workbench::records::LONGEST_RECORD;

/// The widest code unit has four bytes.
const MOST_SKIPPED: u64 = 3;

impl Inspect {
    pub(super) fn act(&mut self, action: Action, shell: &mut Shell) -> Result<Turn> {
        let cx = &mut self.panes.with(shell);
        let seek = |quarry, direction, cx: &mut Context| {
            Reply::switch(Seek::start(quarry, direction, false, cx))
        };
        let stay = |()| Reply::Stay;
        let reply = match action {
            Action::Problems => Reply::switch(Problems::open(cx)?),
            Action::Strings => Reply::switch(Strings::open()),
            Action::Diagnose => Reply::switch(Diagnose::new(cx)),
            Action::Problem(direction) => Reply::switch(NextProblem::start(direction, cx)),
            Action::Invalid(direction) => seek(Quarry::Invalid, direction, cx),
            Action::Suspicious(direction) => seek(Quarry::Suspicious, direction, cx),
            Action::Match(direction) => seek(cx.search.quarry(cx.doc)?, direction, cx),
            Action::Overwrite | Action::Insert => {
                Reply::switch(Typing::new(action == Action::Insert, cx))
            }
            Action::Save => Reply::switch(Save::new(Then::Stay, cx)),
            Action::PickEncoding => Reply::switch(Chooser::new(cx)?),
            Action::Search => Reply::switch(Find::default()),
            Action::Command => Reply::switch(Command::new(true)),
            Action::Mark(mark) => Reply::switch(mark),
            Action::Copy => Reply::switch(CopyMenu::new(cx)?),
            Action::Reload => reload(cx)?,
            Action::Follow => follow(cx).map(stay)?,
            Action::Columns(step) => {
                let length = cx.view.row_length().saturating_add_signed(step);
                cx.set_columns(Some(length.clamp(1, LONGEST_RECORD))).map(stay)?
            }
            Action::Delete => delete(cx).map(stay)?,
            Action::Undo | Action::Redo => retrace(action == Action::Undo, cx).map(stay)?,
            Action::Guess(direction) => next_guess(direction, cx).map(stay)?,
            Action::Skip(direction) => skip(direction, cx).map(stay)?,
            Action::Back => back(self.is_nested, cx),
            Action::Unescape => Reply::Leave(open_escaped_run(cx)?),
            Action::Packed => Reply::Leave(open_packed(cx)?),
            Action::Quit => Reply::Leave(Turn::Quit),
            Action::Scratch => return self.open_scratch(None, shell),
            Action::Bits => {
                self.bits = self.bits.take().xor(Some(Default::default()));
                Reply::Stay
            }
            Action::Help => return Ok(Turn::Help(self.layer.topic())),
        };
        Ok(self.layer.open(reply))
    }

    /// The scratch line has a page of its own, and comes back with its text there.
    pub(super) fn open_scratch(&mut self, pasted: Option<String>, shell: &Shell) -> Result<Turn> {
        let (doc, has_pasted) = (&self.panes.doc, pasted.is_some());
        // Typed text is UTF-8 unless asked otherwise, which says nothing of later hex.
        let encoding =
            doc.chosen_encoding().filter(|&it| it != Encoding::UTF_8 || doc.scratch.is_none());
        let mut typed = doc.scratch.clone().filter(|_| !has_pasted).unwrap_or_default();
        if let Some(text) = pasted {
            let mut editor = Editor::default();
            editor.insert(&text)?;
            typed = Typed { text: editor.text, ..typed };
        }
        let doc = scratch::document(typed.clone(), encoding)?;
        let mut page = Self::new(doc, u64::MAX, shell.settings)?;
        page.layer = Layer::with(Scratch::new(typed, encoding, has_pasted));
        if self.panes.doc.scratch.is_none() {
            return Ok(page.open());
        }
        (self.panes, self.layer) = (page.panes, page.layer);
        Ok(Turn::Stay)
    }
}

/// Under a table that has been edited, only the table is read again, so the edits stay.
fn reload(cx: &mut Context) -> Result<Reply> {
    let earlier = cx.doc.encoding();
    if let Some(path) = table::path_of(earlier) {
        cx.shell.tell(say!("reload-table", name = earlier));
        let table = chooser::load_table(&path, earlier.name(), cx)?;
        cx.doc.read_as(table, Choice::Chosen)?;
        if table != earlier || !cx.doc.has_changed_on_disk {
            return Ok(Reply::Stay);
        }
    }
    if cx.doc.would_lose_edits() && cx.doc.file.is_some() {
        return Ok(Reply::switch(Question(Then::Stay)));
    }
    cx.doc.reload().map(|()| Reply::Stay)
}

fn follow(cx: &mut Context) -> Result<()> {
    ensure!(!cx.doc.is_unsaved(), say!("follow-unsaved", key "save", key "reload"));
    if cx.doc.has_changed_on_disk {
        cx.doc.reload()?;
    }
    cx.doc.is_followed = true;
    cx.view.jump(cx.doc.size().saturating_sub(1));
    Ok(())
}

fn delete(cx: &mut Context) -> Result<()> {
    let range = cx.view.target();
    ensure!(!range.is_empty(), say!("delete-nothing"));
    (cx.view.cursor, cx.view.anchor) = (range.start, None);
    Ok(cx.doc.change(cx.doc.spliced(cx.doc.version(), range, &[]))?)
}

fn retrace(is_undo: bool, cx: &mut Context) -> Result<()> {
    cx.view.cursor = match is_undo {
        true => cx.doc.undo()?.context(say!("undo-nothing"))?,
        false => cx.doc.redo()?.context(say!("redo-nothing"))?,
    };
    Ok(())
}

fn next_guess(direction: Direction, cx: &mut Context) -> Result<()> {
    let guesses = chooser::guesses(cx)?.ranked;
    let current = guesses.iter().position(|&guess| guess == cx.doc.encoding());
    let step = if direction == Direction::Forward { 1 } else { guesses.len() - 1 };
    // The best guess for the bytes at the cursor comes first, if the whole input has another.
    let is_first_try = cx.doc.choice == Choice::Detected && current != Some(0);
    let index = current.filter(|_| !is_first_try).map_or(0, |index| (index + step) % guesses.len());
    let (guess, count) = (guesses[index], guesses.len());
    cx.doc.read_as(guess, Choice::Chosen)?;
    cx.shell.tell(say!(
        "guess-rank",
        rank = words::rank(index + 1, count),
        guess,
        about = words::about(guess)
    ));
    Ok(())
}

fn skip(direction: Direction, cx: &mut Context) -> Result<()> {
    let place = cx.view.cursor + cx.doc.skipped;
    let skipped = match direction {
        Direction::Forward => (cx.doc.skipped + 1) % (MOST_SKIPPED + 1),
        // One byte before the first is, for wide characters, the last byte of a unit.
        Direction::Backward => {
            let unit = cx.doc.encoding().codec().unit_length() as u64;
            cx.doc.skipped.checked_sub(1).unwrap_or(unit - 1)
        }
    };
    cx.doc.skip(skipped)?;
    (cx.view.cursor, cx.view.anchor) = (place.saturating_sub(skipped), None);
    cx.shell.tell(say!("skip-done", skipped));
    Ok(())
}

/// `Esc` undoes the most pressing thing.
fn back(is_nested: bool, cx: &mut Context) -> Reply {
    if cx.view.anchor.is_some() {
        cx.view.anchor = None;
    } else if cx.search.query.is_some() {
        *cx.search = Search::default();
    } else if is_nested && cx.doc.would_lose_edits() {
        return Reply::switch(Question(Then::GoBack));
    } else if is_nested {
        return Reply::Leave(Turn::Close);
    } else if cx.doc.cancel_long_work() {
        cx.shell.tell(say!("count-cancelled", key "next-invalid"));
    }
    Reply::Stay
}

fn open_packed(cx: &Context) -> Result<Turn> {
    let source = cx.doc.container.as_ref().context(say!("packed-none"))?.packed().clone();
    let doc = Document::open(Input { source, container: None, encoding: None, ..cx.doc.input() })?;
    Ok(Inspect::new(doc, 0, cx.shell.settings)?.open())
}

fn open_escaped_run(cx: &Context) -> Result<Turn> {
    let Some(run) = bits::escaped_run(cx.doc, cx.view.cursor, 256 * bits::RUN_REACH)? else {
        return Ok(Turn::Stay);
    };
    let name =
        say!("unescaped-name", style = run.styles.first().map_or("text", |style| style.name()));
    let doc = Document::open(Input::of_bytes(name, run.bytes, run.encoding))?;
    Ok(Inspect::new(doc, 0, cx.shell.settings)?.open())
}
