//! The keys that no one component owns.

use crate::tui::keymap::{Keymap, bind};

#[derive(Clone, Copy)]
pub enum Anywhere {
    Quit,
    Suspend,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Prompt {
    Done,
    Cancel,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Help {
    Scroll(isize),
    Page(isize),
    Legend,
    Close,
}

pub const ANYWHERE: Keymap<Anywhere> = Keymap {
    title: "title-anywhere",
    beneath: None,
    bindings: &[
        bind("interrupt", "Ctrl-C", Anywhere::Quit),
        bind("suspend", "Ctrl-Z", Anywhere::Suspend),
    ],
};

pub const WAITING: Keymap<()> = Keymap {
    title: "title-waiting",
    beneath: None,
    bindings: &[bind("stop-work", "Esc q Ctrl-C", ())],
};

pub const FILTER: Keymap<Prompt> = Keymap {
    title: "title-filter",
    beneath: None,
    bindings: &[bind("confirm", "Enter", Prompt::Done), bind("cancel", "Esc", Prompt::Cancel)],
};

pub const HELP: Keymap<Help> = Keymap {
    title: "title-help",
    beneath: None,
    bindings: &[
        bind("more-help", "Space PgDn", Help::Page(1)),
        bind("page-up", "b PgUp", Help::Page(-1)),
        bind("down", "j ↓", Help::Scroll(1)),
        bind("up", "k ↑", Help::Scroll(-1)),
        bind("start", "g", Help::Scroll(isize::MIN)),
        bind("end", "G", Help::Scroll(isize::MAX)),
        bind("legend", "l", Help::Legend),
        bind("close", "Esc q ? Enter", Help::Close),
    ],
};
