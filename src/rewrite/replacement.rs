//! New contents for a path, written beside it and renamed over it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::new_file::NewFile;
use super::original::Target;
use super::{Original, Refusal, access, backup};

/// Dropped or killed before [`Self::commit`], it leaves the path as it was.
pub struct Replacement(Sink);

enum Sink {
    File {
        new_file: NewFile,
        path: PathBuf,
        old: Option<Original>,
    },
    /// A device, a pipe or an open descriptor, which must be written to, not renamed over.
    Special(File),
}

/// Where the original of a replaced file is kept.
#[derive(Clone, Copy)]
pub struct Keeping<'a> {
    pub with_backup: bool,
    pub journal: Option<&'a dyn Keeper>,
}

impl Keeping<'_> {
    pub const NOTHING: Self = Self { with_backup: false, journal: None };
}

/// Keeps the originals of a whole run.
pub trait Keeper {
    /// `path` is about to be replaced by the file `new`.
    fn keep(&self, path: &Path, new: &Path) -> Result<(), Refusal>;
}

impl Replacement {
    /// For any output. If the path holds a file, that must still be the same at the commit.
    pub fn create(path: &Path) -> Result<Self, Refusal> {
        let target = match Target::of(path)? {
            Target::Descriptor(number) => {
                return Ok(Self(Sink::Special(descriptor(number, path)?)));
            }
            Target::Path(target) => target,
        };
        match Original::of(path) {
            Ok(original) => Self::of(&original),
            Err(Refusal::NotAFile) => {
                Ok(Self(Sink::Special(File::options().write(true).open(path)?)))
            }
            Err(Refusal::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
                Ok(Self(Sink::File {
                    new_file: NewFile::beside(&target, false)?,
                    path: target,
                    old: None,
                }))
            }
            Err(other) => Err(other),
        }
    }

    /// For a file that was read, and must not have changed since.
    pub fn of(original: &Original) -> Result<Self, Refusal> {
        let Target::Path(path) = Target::of(original.path())? else {
            return Err(Refusal::NotAFile);
        };
        if original.has_changed() {
            return Err(Refusal::Changed);
        }
        // Renaming would get around a read-only file's protection, so ask for write access.
        File::options().write(true).open(&path)?;
        Ok(Self(Sink::File {
            new_file: NewFile::beside(&path, true)?,
            path,
            old: Some(original.clone()),
        }))
    }

    /// Whether the bytes go straight to a device or a pipe.
    pub fn is_special(&self) -> bool {
        matches!(self.0, Sink::Special(_))
    }

    /// Puts the new contents in place. Returns the backup's path, if one is wanted and there was a
    /// file to keep.
    pub fn commit(self, keeping: Keeping) -> Result<Option<PathBuf>, Refusal> {
        let Sink::File { new_file, path, old } = self.0 else { return Ok(None) };
        let Some(old) = old else {
            new_file.seal()?.persist(&path).map_err(io::Error::from)?;
            return Ok(None);
        };
        if old.has_changed() {
            return Err(Refusal::Changed);
        }
        access::copy(&File::options().write(true).open(&path)?, new_file.file.as_file())?;
        let cannot_keep = |refusal| Refusal::Backup(Box::new(refusal));
        let kept =
            keeping.with_backup.then(|| backup::make(&path)).transpose().map_err(cannot_keep)?;
        let renamed = new_file.seal().map_err(Refusal::from).and_then(|sealed| {
            keeping.journal.map(|it| it.keep(&path, &sealed)).transpose().map_err(cannot_keep)?;
            // The last look comes after all slow work, to leave a writer the least time to slip in.
            if old.has_changed() {
                return Err(Refusal::Changed);
            }
            Ok(sealed.persist(&path).map_err(io::Error::from)?)
        });
        if let (Err(_), Some(kept)) = (&renamed, &kept) {
            // The original is still there, so a copy that cannot be removed does no harm.
            let _ = fs::remove_file(kept);
        }
        renamed.map(|()| kept)
    }
}

/// An open file keeps what it has: `-o /dev/stdout >> log` must append.
fn descriptor(number: u32, path: &Path) -> io::Result<File> {
    #[cfg(unix)]
    use std::os::fd::AsFd;
    match number {
        // A duplicate shares the shell's offset, so what the shell writes next comes after.
        #[cfg(unix)]
        1 => Ok(io::stdout().as_fd().try_clone_to_owned()?.into()),
        #[cfg(unix)]
        2 => Ok(io::stderr().as_fd().try_clone_to_owned()?.into()),
        _ => File::options().append(true).open(path),
    }
}

impl Write for Replacement {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.0 {
            Sink::File { new_file, .. } => new_file.file.write(bytes),
            Sink::Special(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
