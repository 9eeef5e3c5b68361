//! The keys of the table of files, besides those that move.

use crate::tui::keymap::{Keymap, bind};
use crate::tui::widgets::list;
use crate::workbench::files::Treatment;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Open,
    Mark,
    MarkAll,
    Treat(Treatment),
    Filter,
    Bytes,
    Reload,
    Back,
    Help,
    Quit,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-files",
    beneath: Some(&list::KEYS),
    bindings: &[
        bind("open-file", "Enter", Action::Open),
        bind("mark-file", "Space", Action::Mark),
        bind("mark-all", "A", Action::MarkAll),
        bind("fix-files", "f w", Action::Treat(Treatment::Repair)),
        bind("fix-names", "n", Action::Treat(Treatment::Rename)),
        bind("convert-files", "c", Action::Treat(Treatment::Convert)),
        bind("filter", "/", Action::Filter),
        bind("zip-bytes", "b", Action::Bytes),
        bind("reload", "R", Action::Reload),
        bind("back", "Esc", Action::Back),
        bind("help", "?", Action::Help),
        bind("quit", "q", Action::Quit),
    ],
};
