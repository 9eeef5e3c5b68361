//! The keys of the table of files, besides those that move.

use crate::tui::keymap::{Keymap, bind};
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

#[rustfmt::skip]
pub const KEYS: Keymap<Action> = Keymap {
    title: "A folder or a zip",
    bindings: {
        use Action::*;
        &[
            bind("open", "Open the file; Esc returns", &[("Enter", Open)]),
            bind("mark", "Mark the file, or unmark it", &[("Space", Mark)]),
            bind("all", "Mark all that need repairing or converting, or unmark all", &[("A", MarkAll)]),
            bind("fix", "Repair the marked files, else this one, after a summary", &[("f", Treat(Treatment::Repair)), ("w", Treat(Treatment::Repair))]),
            bind("convert", "Only convert them to UTF-8, after a summary", &[("c", Treat(Treatment::Convert))]),
            bind("filter", "Filter by name", &[("/", Filter)]),
            bind("the zip's bytes", "Inspect the bytes of the zip file itself", &[("b", Bytes)]),
            bind("", "List the files again", &[("R", Reload)]),
            bind("back", "Drop the filter, go back, or unmark all", &[("Esc", Back)]),
            bind("help", "Help", &[("?", Help)]),
            bind("quit", "Quit", &[("q", Quit)]),
        ]
    },
};

#[rustfmt::skip]
pub const FILTER_KEYS: Keymap<Action> = Keymap {
    title: "Filter of files",
    bindings: &[
        bind("done", "Keep the filter; A then marks only what it shows", &[("Enter", Action::Open)]),
        bind("clear", "Drop it", &[("Esc", Action::Back)]),
    ],
};
