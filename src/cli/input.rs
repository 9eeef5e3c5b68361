//! The inputs and encodings that a command line names.

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};
use std::sync::mpsc;
use std::time::Duration;

use anyhow::{Result, anyhow, bail};
use clap::builder::{PossibleValue, TypedValueParser};

use super::output::warn;
pub use super::shell::shell_word;
use super::wildcards::expand;
use crate::container::{Container, Reading, gzip};
use crate::detect::Hints;
use crate::diagnosis::{Clues, gather};
use crate::encoding::Encoding;
use crate::encoding::table::{self, TableError};
use crate::explain::{printable_name, properties};
use crate::source::{Buffered, Opened};

const MOST_TABLE_WARNINGS: usize = 20;
/// A pipe that takes longer than this gets a word on a terminal.
const PATIENCE: Duration = Duration::from_secs(1);

/// A path from the command line; `-` is standard input.
#[derive(Clone)]
pub struct Input(PathBuf, Unpacking);

/// How much of a container is unpacked when an input is opened.
#[derive(Clone)]
enum Unpacking {
    Nothing,
    Gzip,
    Contents(Container),
}

impl PartialEq for Input {
    fn eq(&self, other: &Self) -> bool {
        self.0 == other.0
    }
}

impl From<OsString> for Input {
    fn from(path: OsString) -> Self {
        Self(path.into(), Unpacking::Gzip)
    }
}

impl Default for Input {
    fn default() -> Self {
        OsString::from("-").into()
    }
}

impl Input {
    /// The inputs named, or standard input if there are none.
    pub fn or_stdin(named: &[Self]) -> Vec<Self> {
        if named.is_empty() {
            return vec![Self::default()];
        }
        named
            .iter()
            .flat_map(|input| expand(&input.0))
            .map(|it| it.into_os_string().into())
            .collect()
    }

    /// `None` for standard input.
    pub fn path(&self) -> Option<&Path> {
        (self.0.as_os_str() != "-").then_some(&self.0)
    }

    /// For messages: safe to print.
    pub fn name(&self) -> String {
        self.path().map_or("<stdin>".to_owned(), printable_name)
    }

    /// For JSON: as it was given, with U+FFFD for what is not UTF-8.
    pub fn as_given(&self) -> String {
        self.0.to_string_lossy().into_owned()
    }

    /// For a suggested command: one shell word that no program takes for a flag.
    pub fn shell_word(&self) -> String {
        match self.path() {
            Some(path) if path.as_os_str().as_encoded_bytes().starts_with(b"-") => {
                shell_word(Path::new(".").join(path))
            }
            _ => shell_word(&self.0),
        }
    }

    /// The path of an input that is to be replaced.
    pub fn regular_file(&self) -> Result<&Path> {
        if let Some(Err(error)) = self.path().map(Path::metadata) {
            return Err(self.error(&error));
        }
        let path = self.path().filter(|path| path.is_file());
        path.ok_or_else(|| anyhow!("{}: --in-place needs a regular file; use -o", self.name()))
    }

    pub fn clues(&self, hints: &Hints) -> Clues<'_> {
        let hints = self.container().map_or_else(|| hints.clone(), |it| it.hints(hints));
        Clues { hints, ..Clues::named(self.inner_name()) }
    }

    /// The same input, to be read as its own bytes even if it is packed.
    pub fn packed(&self) -> Self {
        Self(self.0.clone(), Unpacking::Nothing)
    }

    /// The same input, to be read as its contents if it is a container of text.
    pub fn unpacked(&self, reading: Reading) -> Result<Self> {
        // A pipe cannot be opened twice.
        let Some(path) = self.path().filter(|it| self.opens_containers() && it.is_file()) else {
            return Ok(self.clone());
        };
        let open =
            || match Container::of_file(&Opened::path(path)?.buffer(0)?.source, path, reading)? {
                Some(container) if container.holds_text()? => Ok(Unpacking::Contents(container)),
                _ => Ok(Unpacking::Nothing),
            };
        Ok(Self(self.0.clone(), open().map_err(|error| self.error(&error))?))
    }

    pub fn opens_containers(&self) -> bool {
        !matches!(self.1, Unpacking::Nothing)
    }

    /// `None` unless it has been [`Self::unpacked`].
    pub fn container(&self) -> Option<&Container> {
        if let Unpacking::Contents(container) = &self.1 { Some(container) } else { None }
    }

    /// The name that tells the format of what is read.
    pub fn inner_name(&self) -> Option<&Path> {
        self.container().map(Container::inner_name).or(self.path())
    }

    /// Waits for up to `limit` bytes of a pipe.
    pub fn buffered(&self, limit: u64) -> Result<Buffered> {
        self.waiting_for(|opened| opened.buffer(limit))
    }

    /// Waits for a pipe only while its data keeps coming.
    pub fn gathered(&self) -> Result<Buffered> {
        self.waiting_for(gather)
    }

    /// Says on a terminal why nothing happens, if a pipe takes long.
    fn waiting_for(&self, take: impl FnOnce(Opened) -> io::Result<Buffered>) -> Result<Buffered> {
        let (opened, (_until_taken, taken)) = (self.open()?, mpsc::channel::<()>());
        if matches!(opened, Opened::Stream(_))
            && self.container().is_none()
            && io::stderr().is_terminal()
        {
            let name = self.name();
            std::thread::spawn(move || {
                if taken.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
                    warn(format_args!("{name}: waiting for more input, to tell its encoding"));
                }
            });
        }
        take(opened).map_err(|error| self.error(&error))
    }

    pub fn open(&self) -> Result<Opened> {
        let own = || self.path().map_or_else(open_stdin, Opened::path);
        let opened = match &self.1 {
            Unpacking::Nothing => own(),
            Unpacking::Gzip => own().and_then(gzip::unpacked),
            Unpacking::Contents(container) => container.contents(),
        };
        opened.map_err(|error| self.error(&error))
    }

    /// An I/O error with the input's name and the way out.
    pub fn error(&self, error: &io::Error) -> anyhow::Error {
        let cause = match error.kind() {
            io::ErrorKind::NotFound => "no such file; check the path",
            io::ErrorKind::InvalidFilename if cfg!(windows) => "no such file; check the path",
            io::ErrorKind::IsADirectory => "is a folder; name a file in it",
            io::ErrorKind::PermissionDenied => "permission denied; check its owner and mode",
            _ => &error.to_string(),
        };
        anyhow!("{}: {cause}", self.name())
    }
}

/// A file redirected to standard input is as seekable as any other.
#[cfg(unix)]
fn open_stdin() -> io::Result<Opened> {
    Opened::file(std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()?.into())
}

#[cfg(not(unix))]
fn open_stdin() -> io::Result<Opened> {
    Ok(Opened::Stream(Box::new(io::stdin())))
}

/// The encoding that an argument names. A path ending in `.tbl` is a custom table.
pub fn encoding(name: impl AsRef<OsStr>) -> Result<Encoding> {
    let path = Path::new(name.as_ref());
    if table::is_table_path(path) {
        return load_table(path);
    }
    let parsed = path.to_string_lossy().parse();
    parsed.map_err(|error| anyhow!("{error} (`mojiscope list` shows them all)"))
}

pub fn optional_encoding(name: Option<impl AsRef<OsStr>>) -> Result<Option<Encoding>> {
    name.map(encoding).transpose()
}

fn load_table(path: &Path) -> Result<Encoding> {
    let input = Input::from(path.as_os_str().to_owned());
    let name = input.name();
    let (encoding, warnings) = table::load(path, &name).map_err(|error| match error {
        TableError::Io(error) => input.error(&error),
        other => anyhow!("{name}: {other}"),
    })?;
    for warning in warnings.iter().take(MOST_TABLE_WARNINGS) {
        warn(format_args!("{name}:{}: warning: {}", warning.line, warning.problem));
    }
    if let more @ 1.. = warnings.len().saturating_sub(MOST_TABLE_WARNINGS) {
        warn(format_args!("{name}: {more} more warnings"));
    }
    Ok(encoding)
}

/// The bytes of a text argument under an encoding.
pub fn text_bytes(text: &OsStr, encoding: Encoding) -> Result<Vec<u8>> {
    // An argument that is not UTF-8 is already the bytes to look at.
    let Some(text) = text.to_str() else { return Ok(text.as_encoded_bytes().to_vec()) };
    match encoding.encode(text) {
        Ok(bytes) => Ok(bytes),
        Err(error) => {
            let lacking = properties::describe(error.character);
            bail!("{encoding} has no {lacking}; choose another encoding with -e")
        }
    }
}

/// Takes any value, and offers the built-in names to shell completions. The name is looked up
/// later with [`encoding`], so that a wrong one gets one line and not clap's usage text.
#[derive(Clone)]
pub struct EncodingName;

impl TypedValueParser for EncodingName {
    type Value = OsString;

    fn parse_ref(
        &self,
        _: &clap::Command,
        _: Option<&clap::Arg>,
        value: &OsStr,
    ) -> Result<OsString, clap::Error> {
        Ok(value.to_owned())
    }

    fn possible_values(&self) -> Option<Box<dyn Iterator<Item = PossibleValue> + '_>> {
        Some(Box::new(Encoding::all().map(|encoding| PossibleValue::new(encoding.name()))))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_name_is_not_taken_for_a_flag() {
        let expected = if cfg!(windows) { r".\-rf" } else { "./-rf" };
        assert_eq!(Input::from(OsString::from("-rf")).shell_word(), expected);
    }
}
