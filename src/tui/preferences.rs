//! The language and the keys that the user has chosen.
//!
//! Nearly every component words something or looks up a key, so as with gettext these belong to the
//! thread instead of being passed around.

use std::cell::{Cell, RefCell};
use std::collections::HashMap;

use crate::messages::Locale;

/// Actions by their names, each with the keys that replace its usual ones.
pub type CustomKeys = &'static [(&'static str, Vec<String>)];

thread_local! {
    pub static LOCALE: Cell<Locale> = Cell::default();
    pub static CUSTOM_KEYS: Cell<CustomKeys> = Cell::default();
    /// The first key of each action, for messages that name it.
    pub static FIRST_KEYS: RefCell<HashMap<&'static str, &'static str>> = RefCell::default();
}
