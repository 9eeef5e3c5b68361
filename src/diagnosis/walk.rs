//! The files of a folder, as git would list them.

use std::ffi::OsStr;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

/// Holds the originals and the record of each run on the folder around it.
pub const UNDO_FOLDER: &str = ".mojiscope-undo";
const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];

/// Whether a folder of this name belongs to a program, and not to the user.
pub fn is_off_limits(name: &OsStr) -> bool {
    // Letter case counts for nothing on Windows and macOS.
    VERSION_CONTROL.iter().chain(&[UNDO_FOLDER]).any(|it| name.eq_ignore_ascii_case(it))
}

/// Whether a walk enters this folder.
pub fn is_walked(folder: &Path) -> bool {
    !folder.file_name().is_some_and(is_off_limits) && !is_git_folder(folder)
}

/// A bare repository has any name, so git knows it by what it holds.
fn is_git_folder(folder: &Path) -> bool {
    folder.join("HEAD").is_file() && ["objects", "refs"].iter().all(|it| folder.join(it).is_dir())
}

/// Whether a file is one of a repository's own.
pub fn is_in_repository(path: &Path) -> bool {
    let is_repository = |folder: &Path| {
        VERSION_CONTROL.iter().any(|name| folder.ends_with(name)) || is_git_folder(folder)
    };
    let path = path.canonicalize().or_else(|_| std::path::absolute(path));
    path.is_ok_and(|path| path.ancestors().skip(1).any(is_repository))
}

/// What a walk has left out. A folder counts once.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Skipped {
    pub ignored: u64,
    pub backups: u64,
    /// Links, devices, sockets and pipes.
    pub special: u64,
}

/// Gives regular files in the order of their names, and follows no links.
pub struct Walk {
    entries: ignore::Walk,
    /// How many entries the folders so far hold, and how many of those the ignore files have let through.
    listed: u64,
    passed: Arc<AtomicU64>,
    skipped: Skipped,
}

pub fn walk(folder: &Path) -> Walk {
    let is_root = |folder: &Path| folder.join(".git").exists();
    let is_tracked = folder.canonicalize().is_ok_and(|it| it.ancestors().any(is_root));
    let passed = Arc::<AtomicU64>::default();
    let count = passed.clone();
    let entries = ignore::WalkBuilder::new(folder)
        .hidden(false)
        // Git stops at the root of a repository. Outside of one, only the folder's own files count.
        .require_git(is_tracked)
        .parents(is_tracked)
        .git_global(is_tracked)
        .filter_entry(move |entry| {
            let is_folder = entry.file_type().is_some_and(|it| it.is_dir());
            // A bare repository is counted as ignored, since its name does not show why it is left.
            let is_bare =
                is_folder && !is_off_limits(entry.file_name()) && !is_walked(entry.path());
            count.fetch_add(u64::from(!is_bare), Ordering::Relaxed);
            !is_bare && !is_off_limits(entry.file_name())
        })
        .sort_by_file_name(Ord::cmp)
        .build();
    Walk { entries, listed: 0, passed, skipped: Skipped::default() }
}

impl Walk {
    /// The counts hold once the walk has ended.
    pub fn skipped(&self) -> Skipped {
        let passed = self.passed.load(Ordering::Relaxed);
        Skipped { ignored: self.listed.saturating_sub(passed), ..self.skipped }
    }
}

impl Iterator for Walk {
    type Item = io::Result<PathBuf>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let entry = match self.entries.next()? {
                Ok(entry) => entry,
                Err(error) => return Some(Err(io::Error::other(error))),
            };
            match entry.file_type() {
                Some(kind) if kind.is_file() && is_backup(entry.path()) => {
                    self.skipped.backups += 1
                }
                Some(kind) if kind.is_file() => return Some(Ok(entry.into_path())),
                Some(kind) if kind.is_dir() => {
                    self.listed += entry.path().read_dir().map_or(0, Iterator::count) as u64;
                }
                _ => self.skipped.special += 1,
            }
        }
    }
}

/// Whether a path is named as backups are.
pub fn is_backup(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    let unnumbered = name.trim_end_matches(|c: char| c.is_ascii_digit());
    name.ends_with(".bak") || unnumbered.len() < name.len() && unnumbered.ends_with(".bak.")
}
