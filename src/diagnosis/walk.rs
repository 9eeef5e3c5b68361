//! The files of a folder, as git would list them.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

const VERSION_CONTROL: [&str; 3] = [".git", ".hg", ".svn"];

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
    let is_in_repository = folder.canonicalize().is_ok_and(|it| it.ancestors().any(is_root));
    let passed = Arc::<AtomicU64>::default();
    let count = passed.clone();
    let entries = ignore::WalkBuilder::new(folder)
        .hidden(false)
        // Git stops at the root of a repository. Outside of one, only the folder's own files count.
        .require_git(is_in_repository)
        .parents(is_in_repository)
        .git_global(is_in_repository)
        .filter_entry(move |entry| {
            count.fetch_add(1, Ordering::Relaxed);
            !VERSION_CONTROL.iter().any(|name| entry.file_name() == *name)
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
