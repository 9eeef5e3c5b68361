//! Whole screens, as a terminal emulator shows them.

mod containers;
mod editing;
mod files;
mod habits;
mod languages;
mod pair;
mod problems;
mod safety;
mod strings;
mod viewing;

use std::path::{Path, PathBuf};

use crossterm::event::{Event, KeyModifiers, MouseEvent, MouseEventKind};

use super::harness::Harness;
use super::shell::{Effect, Settings};
use super::{Input, Subject};
use crate::encoding::builtin;
use crate::messages::Locale;
use crate::theme::Palette;
use crate::workbench::files::Origin;

const NOTES: &[u8] = b"Hi \xE4\xB8\xAD \xF0\x9F\x98\x80 \xC1\xAA\r\n";
const COLOR: Settings = Settings {
    columns: None,
    color: true,
    ascii: false,
    mouse: true,
    pipe_limit: 1 << 20,
    locale: Locale::ENGLISH,
    palette: Palette::Auto,
    keys: &[],
};

struct Session {
    harness: Harness,
    terminal: vt100::Parser,
}

fn emulator((width, height): (u16, u16)) -> vt100::Parser {
    vt100::Parser::new(height.try_into().unwrap(), width.try_into().unwrap(), 0)
}

fn notes(bytes: impl AsRef<[u8]>, encoding: Option<&str>) -> Subject {
    Subject::One(Input::of_bytes("notes.txt", bytes.as_ref().to_vec(), encoding.map(builtin)), 0)
}

impl Session {
    fn with(subject: Subject, size: (u16, u16), settings: Settings) -> Self {
        let harness = Harness::new(subject, size, settings);
        let mut session = Self { harness, terminal: emulator(size) };
        session.keys("");
        session
    }

    fn new(bytes: impl AsRef<[u8]>, encoding: Option<&str>) -> Self {
        Self::with(notes(bytes, encoding), (80, 24), COLOR)
    }

    fn of_file(path: &Path, encoding: Option<&str>) -> Self {
        let input = Input::of_file(path, encoding.map(builtin)).unwrap();
        let name = path.file_name().unwrap().to_str().unwrap().to_owned();
        Self::with(Subject::One(Input { name, ..input }, 0), (80, 24), COLOR)
    }

    /// Presses keys, apart by spaces, and returns the screen.
    fn keys(&mut self, keys: &str) -> String {
        for key in keys.split_whitespace() {
            self.harness.wait_for_jobs();
            self.harness.press(key);
        }
        self.harness.wait_for_jobs();
        self.terminal.process(self.harness.frame());
        self.terminal
            .screen()
            .rows(0, u16::MAX)
            .map(|row| row.trim_end().to_owned() + "\n")
            .collect()
    }

    /// Presses a key that opens a prompt, types a line and enters it.
    fn enter(&mut self, keys: &str, text: &str) -> String {
        self.keys(keys);
        text.chars().for_each(|c| self.harness.press(&c.to_string()));
        self.keys("Enter")
    }

    fn mouse(&mut self, kind: MouseEventKind, column: u16, row: u16) {
        self.harness.app.input(Event::Mouse(MouseEvent {
            kind,
            column,
            row,
            modifiers: KeyModifiers::NONE,
        }));
        self.keys("");
    }

    /// As the status line has it.
    fn cursor(&mut self) -> u64 {
        let screen = self.keys("");
        let digits = screen.lines().next().unwrap().rsplit("0x").next().unwrap();
        u64::from_str_radix(digits.split(' ').next().unwrap(), 16).unwrap()
    }

    fn has_quit(&self) -> bool {
        self.harness.app.shell.effects.contains(&Effect::Quit)
    }

    fn copied(&mut self) -> String {
        let Some(Effect::Copy(text)) = self.harness.app.shell.effects.pop() else {
            panic!("nothing was copied")
        };
        text
    }
}

#[track_caller]
fn shows(screen: &str, text: &str) {
    assert!(screen.contains(text), "no {text:?} on\n{screen}");
}

/// A file with these bytes, in a folder of its own.
fn file(name: &str, bytes: impl AsRef<[u8]>) -> (tempfile::TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join(name);
    std::fs::write(&path, bytes).unwrap();
    (folder, path)
}
