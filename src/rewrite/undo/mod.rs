//! Taking back a run on a folder.
//!
//! A record may have come with a download, so nothing in it is trusted: each path must stay in the
//! folder, and each file must be as the run left it.

mod journal;
mod record;

use std::fs::{self, File};
use std::io;
use std::path::{Component, Path, PathBuf};

pub use journal::Journal;
pub use record::Run;
use record::{Entry, Header, RECORD, digest, home_of, numbered_runs, write_line};

use super::replacement::{Keeping, Replacement};
use super::{Original, Refusal, new_file};
use crate::container::is_sidecar;
use crate::diagnosis::{is_in_repository, is_off_limits};

/// Why a change was not taken back.
#[derive(Debug, thiserror::Error)]
pub enum Hindrance {
    #[error("it has been edited since")]
    Edited,
    #[error("it has been moved or deleted since")]
    Missing,
    #[error("it labels a file that is left as it is")]
    Needed,
    #[error("its old name has been taken since")]
    Taken,
    #[error("the record names a place that is not one of the folder's own files")]
    OutOfBounds,
    #[error("the original that was kept is missing or damaged")]
    Damaged,
    #[error(transparent)]
    Refused(#[from] Refusal),
}

impl From<io::Error> for Hindrance {
    fn from(error: io::Error) -> Self {
        if error.kind() == io::ErrorKind::NotFound {
            Self::Missing
        } else {
            Self::Refused(error.into())
        }
    }
}

/// A change that stays.
pub struct Left {
    pub path: PathBuf,
    pub why: Hindrance,
    /// Where a replaced file's original is.
    pub original: Option<PathBuf>,
}

pub struct Undone {
    pub command: String,
    pub files: u64,
    pub names: u64,
    pub left: Vec<Left>,
}

/// The runs that can be undone, the latest first.
pub fn runs(folder: &Path) -> io::Result<impl Iterator<Item = io::Result<Run>> + use<>> {
    let numbered = home_of(folder)?.map_or(Ok(Vec::new()), |home| numbered_runs(&home))?;
    Ok(numbered.into_iter().rev().filter_map(|(_, folder)| Run::read(folder).transpose()))
}

/// Deletes all records and originals. Returns whether there were any.
pub fn forget(folder: &Path) -> io::Result<bool> {
    home_of(folder)?.map(fs::remove_dir_all).transpose().map(|it| it.is_some())
}

/// Takes back the latest run; `None` if there is none. What is left of a run stays on record, and is
/// tried again, but does not stand in the way of the runs before it.
pub fn undo(folder: &Path) -> io::Result<Option<Undone>> {
    let mut stuck = None;
    for run in runs(folder)? {
        let run = run?;
        let was_tried = run.header.is_partly_undone;
        let undone = run.undo(folder)?;
        if !was_tried || undone.files + undone.names > 0 {
            if runs(folder)?.next().is_none() {
                forget(folder)?;
            }
            return Ok(Some(undone));
        }
        stuck = stuck.or(Some(undone));
    }
    Ok(stuck)
}

impl Run {
    /// How many files it replaced, and how many names it changed.
    pub fn counts(&self) -> (u64, u64) {
        let is_file = |it: &&Entry| matches!(it, Entry::Replaced { .. } | Entry::Created { .. });
        let files = self.entries.iter().filter(is_file).count();
        (files as u64, (self.entries.len() - files) as u64)
    }

    /// Each step may be repeated, so an undo that is killed can be run again.
    fn undo(self, folder: &Path) -> io::Result<Undone> {
        let mut undone =
            Undone { command: self.header.command.clone(), files: 0, names: 0, left: Vec::new() };
        let mut remaining = Vec::new();
        // A label goes back only with the file that it speaks for, so labels come last.
        let (labels, others): (Vec<_>, Vec<_>) =
            self.entries.iter().rev().partition(|it| label_of(it).is_some());
        for entry in others.into_iter().chain(labels) {
            let is_for = |label: &Path, left: &Left| {
                left.path.with_extension("") == folder.join(label).with_extension("")
            };
            let needed =
                label_of(entry).filter(|label| undone.left.iter().any(|it| is_for(label, it)));
            let (path, original, outcome, count) = match entry {
                _ if needed.is_some() => {
                    let path = needed.map(Path::to_owned).unwrap_or_default();
                    (path, None, Err(Hindrance::Needed), &mut undone.files)
                }
                Entry::Created { path, new } => (
                    path.as_path().to_owned(),
                    None,
                    remove(folder, path.as_path(), new),
                    &mut undone.files,
                ),
                Entry::Relinked { path, old, new } => {
                    let outcome =
                        relink_back(folder, path.as_path(), [old.as_path(), new.as_path()]);
                    (path.as_path().to_owned(), None, outcome, &mut undone.names)
                }
                Entry::Replaced { path, kept, old, new } => {
                    let kept = self.folder.join(kept.to_string());
                    let outcome = restore(folder, path.as_path(), &kept, [old, new]);
                    (path.as_path().to_owned(), Some(kept), outcome, &mut undone.files)
                }
                Entry::Renamed { path, to } => {
                    let outcome = rename_back(folder, path.as_path(), to.as_path());
                    (path.as_path().with_file_name(to.as_path()), None, outcome, &mut undone.names)
                }
            };
            match outcome {
                Ok(is_changed) => *count += u64::from(is_changed),
                Err(why) => {
                    undone.left.push(Left { path: folder.join(path), why, original });
                    remaining.push(entry);
                }
            }
        }
        if remaining.is_empty() {
            return fs::remove_dir_all(&self.folder).map(|()| undone);
        }
        let mut record =
            Replacement::create(&self.folder.join(RECORD)).map_err(io::Error::other)?;
        write_line(&mut record, &Header { is_partly_undone: true, ..self.header.clone() })?;
        remaining.iter().rev().try_for_each(|entry| write_line(&mut record, entry))?;
        record.commit(Keeping::NOTHING).map_err(io::Error::other)?;
        Ok(undone)
    }
}

/// The path of a container's sidecar that the run has written.
fn label_of(entry: &Entry) -> Option<&Path> {
    match entry {
        Entry::Replaced { path, .. } | Entry::Created { path, .. } => {
            Some(path.as_path()).filter(|it| is_sidecar(it))
        }
        Entry::Renamed { .. } | Entry::Relinked { .. } => None,
    }
}

/// The place of `path` in `folder`, if no `..`, root or link on the way can lead out of it.
fn within(folder: &Path, path: &Path) -> Result<PathBuf, Hindrance> {
    let mut place = folder.to_owned();
    for (depth, component) in path.components().enumerate() {
        let is_name = matches!(component, Component::Normal(name) if !is_off_limits(name));
        if !is_name || depth > 0 && !fs::symlink_metadata(&place)?.is_dir() {
            return Err(Hindrance::OutOfBounds);
        }
        place.push(component);
    }
    if place == folder || is_in_repository(&place) {
        Err(Hindrance::OutOfBounds)
    } else {
        Ok(place)
    }
}

/// Returns whether the file had been replaced. It keeps its owner and mode, as it did then.
fn restore(
    folder: &Path,
    path: &Path,
    kept: &Path,
    [old, new]: [&String; 2],
) -> Result<bool, Hindrance> {
    let place = within(folder, path)?;
    if !fs::symlink_metadata(&place)?.is_file() {
        return Err(Hindrance::OutOfBounds);
    }
    let as_read = Original::of(&place)?;
    match digest(&place)? {
        now if now == *old => return Ok(false),
        now if now != *new => return Err(Hindrance::Edited),
        _ => {}
    }
    if !fs::symlink_metadata(kept).is_ok_and(|it| it.is_file()) || digest(kept)? != *old {
        return Err(Hindrance::Damaged);
    }
    let mut replacement = Replacement::of(&as_read)?;
    io::copy(&mut File::open(kept)?, &mut replacement)?;
    replacement.commit(Keeping::NOTHING)?;
    Ok(true)
}

/// Returns whether the name had been changed.
fn rename_back(folder: &Path, path: &Path, to: &Path) -> Result<bool, Hindrance> {
    if to.components().count() != 1 {
        return Err(Hindrance::OutOfBounds);
    }
    let (old, new) = (within(folder, path)?, within(folder, &path.with_file_name(to))?);
    match [&old, &new].map(|it| fs::symlink_metadata(it).is_ok()) {
        [true, false] => Ok(false),
        [true, true] => Err(Hindrance::Taken),
        [false, _] => Ok(new_file::rename_unless_taken(&new, &old).map(|()| true)?),
    }
}

/// Returns whether the file had been created. A run creates only sidecars, so nothing else is deleted.
fn remove(folder: &Path, path: &Path, new: &str) -> Result<bool, Hindrance> {
    let place = within(folder, path)?;
    match fs::symlink_metadata(&place) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(false),
        Ok(found) if !found.is_file() || !is_sidecar(path) => Err(Hindrance::OutOfBounds),
        _ if digest(&place)? != new => Err(Hindrance::Edited),
        _ => Ok(fs::remove_file(place).map(|()| true)?),
    }
}

/// Returns whether the link had been changed.
fn relink_back(folder: &Path, path: &Path, [old, new]: [&Path; 2]) -> Result<bool, Hindrance> {
    let place = within(folder, path)?;
    match fs::read_link(&place)? {
        now if now == old => Ok(false),
        now if now != new => Err(Hindrance::Edited),
        _ => Ok(new_file::relink(&place, old).map(|()| true)?),
    }
}
