//! The guard that every write passes.
//!
//! | Law | Held by |
//! | --- | --- |
//! | 1. Sound text stays | The detector, for a guess; `InPlace::encoding`, for a named encoding |
//! | 2. What we cannot parse, we do not rewrite | `InPlace::finish`, by the table in `diagnosis/opaque.rs` |
//! | 3. Labels stay true; 4. the structure survives | The edits, which `fix/` verifies |
//! | 5. Every guess can be taken back | [`Guard::keeping`] |

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::replacement::{Keeping, Replacement};
use super::sidecar::Sidecar;
use super::{Backup, Journal, Original, Refusal};
use crate::confidence::Grounds;
use crate::container::{Container, Spool};

/// What the user has allowed for the files of one run.
#[derive(Clone, Copy, Default)]
pub struct Guard<'a> {
    pub backup: Backup,
    pub is_dry_run: bool,
    /// Whether the user insists, against laws 1 and 2.
    pub is_forced: bool,
    /// Whether a container is rewritten by its contents. Otherwise it is binary data.
    pub opens_containers: bool,
    /// The record of the folder that the file was found in. A file that was named has none.
    pub journal: Option<&'a Journal>,
}

impl<'a> Guard<'a> {
    /// Opens the output of some inputs, of which `None` is standard input. If it is one of them, that
    /// one's original is kept.
    pub fn create(self, path: &Path, inputs: &[Option<&Path>]) -> Result<Output, Refusal> {
        let is_input = inputs.iter().any(|input| is_same_file(*input, path));
        let grounds = Grounds { is_guess: is_input, ..Grounds::CERTAIN };
        Ok(Output {
            replacement: Replacement::create(path)?,
            with_backup: self.backup.is_wanted(&grounds),
            packing: None,
        })
    }

    /// The same for an output that was seen earlier, and must not have changed since.
    pub fn replace(self, seen: &Original) -> Result<Output, Refusal> {
        Ok(Output {
            replacement: Replacement::of(seen)?,
            with_backup: self.backup == Backup::Always,
            packing: None,
        })
    }

    /// Whether law 2 is waived. A folder has files that the user has not thought of.
    pub fn passes_opaque(&self) -> bool {
        self.is_forced && self.journal.is_none()
    }

    /// Where the original of a replaced file goes.
    pub(super) fn keeping(&self, grounds: &Grounds) -> Keeping<'a> {
        let grounds = Grounds { is_guess: grounds.is_guess || self.is_forced, ..*grounds };
        let journal = self.journal.filter(|_| self.backup != Backup::Never);
        let is_wanted = self.backup.is_wanted(&grounds) && journal.is_none();
        Keeping {
            with_backup: is_wanted || self.backup == Backup::Always,
            journal: journal.map(|it| it as _),
        }
    }
}

/// Whether `output` is the regular file that an input reads. `None` is standard input.
pub fn is_same_file(input: Option<&Path>, output: &Path) -> bool {
    let is_regular = Original::of(output).is_ok() && input.is_none_or(Path::is_file);
    let handles = || {
        io::Result::Ok(
            input.map_or_else(Handle::stdin, Handle::from_path)? == Handle::from_path(output)?,
        )
    };
    is_regular && handles().unwrap_or(false)
}

/// A file that is written whole or not at all, or a device.
pub struct Output {
    replacement: Replacement,
    with_backup: bool,
    /// The container that the bytes are the contents of, and the file that goes beside it.
    packing: Option<(Container, Spool, Option<Sidecar>)>,
}

impl Output {
    /// Whether the bytes go straight to a device or a pipe.
    pub fn is_special(&self) -> bool {
        self.replacement.is_special()
    }

    /// Takes the bytes for the new contents of `container`, if a copy at `path` is to be one too.
    pub fn packing(self, container: &Container, path: &Path) -> Result<Self, Refusal> {
        if !container.is_packed_at(path) {
            return Ok(self);
        }
        container.check_copy_at(path)?;
        let sidecar = if self.is_special() { None } else { Sidecar::prepare(container, path)? };
        Ok(Self { packing: Some((container.clone(), Spool::new()?, sidecar)), ..self })
    }

    /// Returns the backup's path, if one was made.
    pub fn commit(mut self) -> Result<Option<PathBuf>, Refusal> {
        let keeping = Keeping { with_backup: self.with_backup, journal: None };
        let Some((container, contents, sidecar)) = self.packing else {
            return self.replacement.commit(keeping);
        };
        container.pack(&contents.into_source()?, &mut self.replacement)?;
        let backup = self.replacement.commit(keeping)?;
        sidecar.map(|it| it.commit(keeping, None)).transpose().map(|_| backup)
    }
}

impl Write for Output {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.packing {
            Some((_, contents, _)) => contents.write(bytes),
            None => self.replacement.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        self.replacement.flush()
    }
}
