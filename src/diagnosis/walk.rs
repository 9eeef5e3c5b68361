//! The files of a folder, as git would list them.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::io;
use std::path::{Component, Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use ignore::gitignore::{Gitignore, GitignoreBuilder};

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

/// Which files a walk leaves out, besides backups and repositories' own.
#[derive(Clone, Default)]
pub struct Filter {
    /// Whether ignore files count for nothing.
    takes_ignored: bool,
    excluded: Option<Gitignore>,
}

impl Filter {
    /// `globs` are as the lines of a `.gitignore` in the current folder.
    pub fn new(globs: &[String], takes_ignored: bool) -> Result<Self, ignore::Error> {
        let mut builder = GitignoreBuilder::new("");
        globs.iter().try_for_each(|glob| builder.add_line(None, glob).map(drop))?;
        Ok(Self {
            takes_ignored,
            excluded: (!globs.is_empty()).then(|| builder.build()).transpose()?,
        })
    }

    /// Whether a glob matches a path as it is spelled, or as it is within `folder`, or one of its folders.
    pub fn excludes(&self, path: &Path, folder: Option<&Path>) -> bool {
        let Some(excluded) = &self.excluded else { return false };
        let is_excluded = |path: &Path| {
            let names: PathBuf =
                path.components().filter(|it| matches!(it, Component::Normal(_))).collect();
            excluded.matched_path_or_any_parents(names, false).is_ignore()
        };
        is_excluded(path)
            || folder.and_then(|it| path.strip_prefix(it).ok()).is_some_and(is_excluded)
    }
}

/// Gives regular files in the order of their names, and follows no links. Those that git tracks although
/// a pattern ignores them come last.
pub struct Walk {
    entries: ignore::Walk,
    /// How many entries the folders so far hold, and how many of those the ignore files have let through.
    listed: u64,
    passed: Arc<AtomicU64>,
    skipped: Skipped,
    tracked: BTreeSet<PathBuf>,
    folder: PathBuf,
    filter: Filter,
}

/// The files of a folder that git tracks although a pattern ignores them.
fn tracked_and_ignored(folder: &Path) -> BTreeSet<PathBuf> {
    let mut git = Command::new("git");
    // A repository's own settings could name a program for git to run.
    git.args([
        "-c",
        "core.fsmonitor=false",
        "ls-files",
        "-z",
        "--cached",
        "--ignored",
        "--exclude-standard",
    ]);
    let listed = git
        .current_dir(folder)
        .stdin(Stdio::null())
        .output()
        .map(|it| it.stdout)
        .unwrap_or_default();
    let names = listed.split(|&byte| byte == 0);
    #[cfg(unix)]
    let names = names.map(<OsStr as std::os::unix::ffi::OsStrExt>::from_bytes).map(Path::new);
    #[cfg(not(unix))]
    let names = names.filter_map(|name| str::from_utf8(name).ok()).map(Path::new);
    let real = folder.canonicalize().unwrap_or_default();
    let is_own = |name: &&Path| {
        let path = real.join(name);
        path.is_file()
            && path.canonicalize().is_ok_and(|it| it == path)
            && !name.iter().any(is_off_limits)
    };
    names.filter(|it| it.is_relative()).filter(is_own).map(|name| folder.join(name)).collect()
}

pub fn walk(folder: &Path, filter: &Filter) -> Walk {
    let is_root = |folder: &Path| folder.join(".git").exists();
    let is_tracked = folder.canonicalize().is_ok_and(|it| it.ancestors().any(is_root));
    let passed = Arc::<AtomicU64>::default();
    let count = passed.clone();
    let entries = ignore::WalkBuilder::new(folder)
        .standard_filters(!filter.takes_ignored)
        .hidden(false)
        // Git stops at the root of a repository. Outside of one, only the folder's own files count.
        .require_git(is_tracked)
        .parents(is_tracked && !filter.takes_ignored)
        .git_global(is_tracked && !filter.takes_ignored)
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
    let tracked = if is_tracked && !filter.takes_ignored {
        tracked_and_ignored(folder)
    } else {
        BTreeSet::new()
    };
    let (folder, filter) = (folder.to_owned(), filter.clone());
    Walk { entries, listed: 0, passed, skipped: Skipped::default(), tracked, folder, filter }
}

impl Walk {
    /// The counts hold once the walk has ended.
    pub fn skipped(&self) -> Skipped {
        let passed = self.passed.load(Ordering::Relaxed);
        Skipped {
            ignored: self.skipped.ignored + self.listed.saturating_sub(passed),
            ..self.skipped
        }
    }
}

impl Iterator for Walk {
    type Item = io::Result<PathBuf>;

    fn next(&mut self) -> Option<Self::Item> {
        loop {
            let path = match self.entries.next() {
                Some(Ok(entry)) if entry.file_type().is_some_and(|it| it.is_file()) => {
                    self.tracked.remove(entry.path());
                    entry.into_path()
                }
                Some(Ok(entry)) => {
                    match entry.file_type().is_some_and(|it| it.is_dir()) {
                        true => {
                            self.listed += entry.path().read_dir().map_or(0, Iterator::count) as u64
                        }
                        false => self.skipped.special += 1,
                    }
                    continue;
                }
                Some(Err(error)) => return Some(Err(io::Error::other(error))),
                None => {
                    let path = self.tracked.pop_first()?;
                    self.passed.fetch_add(1, Ordering::Relaxed);
                    path
                }
            };
            match () {
                () if is_backup(&path) => self.skipped.backups += 1,
                () if self.filter.excludes(&path, Some(&self.folder)) => self.skipped.ignored += 1,
                () => return Some(Ok(path)),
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
