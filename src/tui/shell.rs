//! What every component may use: the settings, the workers, and the ways to speak to the user.

use std::fmt::Display;

use super::preferences::CustomKeys;
use super::tasks::Workers;
use super::words::{self, say};
use crate::encoding::{Encoding, Group};
use crate::explain::Tone;
use crate::messages::Locale;
use crate::theme::Palette;

#[derive(Clone, Copy, Default)]
pub struct Settings {
    /// Bytes in a row; by the width if `None`.
    pub columns: Option<u16>,
    pub color: bool,
    pub ascii: bool,
    pub mouse: bool,
    /// The most that is kept of a pipe, or unpacked of a zip member.
    pub pipe_limit: u64,
    pub locale: Locale,
    pub palette: Palette,
    pub keys: CustomKeys,
}

/// What is asked of the terminal.
#[derive(Debug, PartialEq, Eq)]
pub enum Effect {
    Copy(String),
    Suspend,
    Quit,
}

pub struct Shell {
    pub settings: Settings,
    pub workers: Workers,
    /// Stands at the bottom until the next key.
    pub notice: Option<(String, Tone)>,
    pub effects: Vec<Effect>,
    /// What has been searched for, oldest first.
    pub searches: Vec<String>,
    /// The custom tables that have been loaded.
    pub tables: Vec<Encoding>,
}

impl Shell {
    pub fn new(settings: Settings, workers: Workers) -> Self {
        let (effects, searches, tables) = Default::default();
        Self { settings, workers, notice: None, effects, searches, tables }
    }

    /// Keeps a custom table in the lists of encodings, in place of an earlier one of its name.
    pub fn keep_table(&mut self, encoding: Encoding) {
        if encoding.group() == Group::Custom {
            self.tables.retain(|table| table.name() != encoding.name());
            self.tables.push(encoding);
        }
    }

    pub fn tell(&mut self, text: impl Display) {
        self.notice = Some((text.to_string(), Tone::Strong));
    }

    pub fn complain(&mut self, text: impl Display) {
        self.notice = Some((text.to_string(), Tone::Bad));
    }

    pub fn report(&mut self, error: &anyhow::Error) {
        self.complain(words::of_error(error));
    }

    pub fn copy(&mut self, text: String) {
        self.tell(say!("copied", size = words::bytes(text.len() as u64)));
        self.effects.push(Effect::Copy(text));
    }
}
