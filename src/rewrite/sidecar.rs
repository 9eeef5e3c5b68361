//! The file beside a container that names its encoding, such as the `.cpg` of a dBASE table.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::Refusal;
use super::replacement::{Keeping, Replacement};
use super::undo::Journal;
use crate::container::{Container, Unwritable};

/// It is prepared before the container is replaced, so that little can fail between the two.
pub(super) struct Sidecar {
    path: PathBuf,
    bytes: &'static [u8],
    new: Replacement,
}

impl Sidecar {
    /// `None` if a copy of `container` at `path` needs none, or has the right one.
    pub fn prepare(container: &Container, path: &Path) -> Result<Option<Self>, Refusal> {
        let Some((path, bytes)) = container.sidecar(path) else { return Ok(None) };
        // The user has not named this file, so no link may lead the write elsewhere.
        if path.symlink_metadata().is_ok_and(|it| !it.is_file()) {
            let why = format!("{} is not a regular file; remove it", path.display());
            return Err(io::Error::other(Unwritable(why)).into());
        }
        let mut new = Replacement::create(&path)?;
        new.write_all(bytes)?;
        Ok(Some(Self { path, bytes, new }))
    }

    pub fn commit(self, keeping: Keeping, journal: Option<&Journal>) -> Result<(), Refusal> {
        if let Some(journal) = journal.filter(|_| keeping.journal.is_some() && !self.path.exists())
        {
            journal.note_creation(&self.path, self.bytes)?;
        }
        self.new.commit(keeping).map(drop)
    }
}

impl Refusal {
    /// Whether a container cannot take its new contents. That is no failure of the system.
    pub fn is_unwritable(&self) -> bool {
        matches!(self, Self::Io(error) if error.get_ref().is_some_and(|it| it.is::<Unwritable>()))
    }
}
