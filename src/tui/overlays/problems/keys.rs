//! The keys of the list of problems, besides those that move.

use crate::scan::Direction::{self, Backward, Forward};
use crate::tui::keymap::{Keymap, bind};
use crate::tui::widgets::list;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Action {
    Toggle,
    Reject,
    Reread,
    Retype,
    AcceptSure,
    AcceptCause,
    Alternative,
    Cause(Direction),
    NextPlace,
    Go,
    Filter,
    Diagnose,
    Save,
    AsInThePanes,
    Close,
}

pub const KEYS: Keymap<Action> = Keymap {
    title: "title-problems",
    beneath: Some(&list::KEYS),
    bindings: &[
        bind("accept", "Space", Action::Toggle),
        bind("reject", "x", Action::Reject),
        bind("reread", "e", Action::Reread),
        bind("retype", "r", Action::Retype),
        bind("accept-sure", "A", Action::AcceptSure),
        bind("alternative", "Tab", Action::Alternative),
        bind("filter", "/", Action::Filter),
        bind("accept-cause", "a", Action::AcceptCause),
        bind("next-cause", "]", Action::Cause(Forward)),
        bind("previous-cause", "[", Action::Cause(Backward)),
        bind("next-place", "n", Action::NextPlace),
        bind("go-there", "Enter", Action::Go),
        bind("diagnose", "m", Action::Diagnose),
        bind("save", "w", Action::Save),
        bind("undo", "u U", Action::AsInThePanes),
        bind("redo", "Ctrl-R", Action::AsInThePanes),
        bind("help", "?", Action::AsInThePanes),
        bind("close", "Esc q p", Action::Close),
    ],
};
