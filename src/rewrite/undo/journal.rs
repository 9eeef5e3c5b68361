//! Recording a run on a folder. Each change is on the disk before it is made, so that a run that is
//! killed can be undone too.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::{Mutex, PoisonError};
use std::time::SystemTime;

use super::record::{self, Entry, Header, Name, RECORD, VERSION, digest, write_line};
use crate::diagnosis::UNDO_FOLDER;
use crate::rewrite::original::or_current;
use crate::rewrite::replacement::Keeper;
use crate::rewrite::{Refusal, new_file};

/// Nothing is created until something changes.
pub struct Journal {
    folder: PathBuf,
    command: &'static str,
    run: Mutex<Option<OpenRun>>,
}

struct OpenRun {
    folder: PathBuf,
    record: File,
    originals: u64,
}

impl Journal {
    pub fn new(folder: &Path, command: &'static str) -> Self {
        Self { folder: folder.to_owned(), command, run: Mutex::new(None) }
    }

    pub fn folder(&self) -> &Path {
        or_current(&self.folder)
    }

    /// Whether a path lies in its folder, as both are spelled.
    pub fn covers(&self, path: &Path) -> bool {
        let is_name = |it: Component| matches!(it, Component::Normal(_));
        path.strip_prefix(&self.folder)
            .is_ok_and(|rest| rest.file_name().is_some() && rest.components().all(is_name))
    }

    /// Whether there is something to undo.
    pub fn is_used(&self) -> bool {
        self.run.lock().unwrap_or_else(PoisonError::into_inner).is_some()
    }

    /// Gives a file, folder or link another name. If that is taken, this fails with `AlreadyExists`.
    pub fn rename(&self, path: &Path, name: &str) -> io::Result<()> {
        let new_path = path.with_file_name(name);
        if fs::symlink_metadata(&new_path).is_ok() {
            return Err(io::ErrorKind::AlreadyExists.into());
        }
        self.record(&Entry::Renamed {
            path: self.name_of(path)?,
            to: Name::Text(name.to_owned()),
        })?;
        new_file::rename_unless_taken(path, &new_path)
    }

    /// Gives a symbolic link another target.
    pub fn relink(&self, path: &Path, target: &Path) -> io::Result<()> {
        let (old, new) = (Name::of(&fs::read_link(path)?), Name::of(target));
        self.record(&Entry::Relinked { path: self.name_of(path)?, old, new })?;
        new_file::relink(path, target)
    }

    /// Notes that a new file with these bytes is about to appear.
    pub(in crate::rewrite) fn note_creation(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        self.record(&Entry::Created { path: self.name_of(path)?, new: record::digest_of(bytes) })
    }

    fn name_of(&self, path: &Path) -> io::Result<Name> {
        path.strip_prefix(&self.folder).map(Name::of).map_err(io::Error::other)
    }

    fn record(&self, entry: &Entry) -> io::Result<()> {
        self.with_run(|run| {
            write_line(&mut run.record, entry).and_then(|()| run.record.sync_data())
        })
    }

    fn with_run<T>(&self, work: impl FnOnce(&mut OpenRun) -> io::Result<T>) -> io::Result<T> {
        let mut run = self.run.lock().unwrap_or_else(PoisonError::into_inner);
        match &mut *run {
            Some(open) => work(open),
            None => work(run.insert(self.start()?)),
        }
    }

    fn start(&self) -> io::Result<OpenRun> {
        let home = self.folder.join(UNDO_FOLDER);
        if record::home_of(self.folder())?.is_none() {
            unless_it_exists(create_private(&home))?;
        }
        unless_it_exists(
            File::create_new(home.join(".gitignore")).and_then(|mut it| it.write_all(b"*\n")),
        )?;
        // Another run may start at the same time.
        let mut number = record::numbered_runs(&home)?.last().map_or(0, |last| last.0);
        let folder = loop {
            number = number
                .checked_add(1)
                .ok_or_else(|| io::Error::other("the runs' numbers are used up"))?;
            let folder = home.join(number.to_string());
            if unless_it_exists(create_private(&folder))? {
                break folder;
            }
        };
        let time = SystemTime::UNIX_EPOCH.elapsed().map_or(0, |it| it.as_secs());
        let header = Header {
            version: VERSION,
            command: self.command.into(),
            time,
            is_partly_undone: false,
        };
        let mut record = File::create_new(folder.join(RECORD))?;
        write_line(&mut record, &header)?;
        Ok(OpenRun { folder, record, originals: 0 })
    }
}

impl Keeper for Journal {
    fn keep(&self, path: &Path, new: &Path) -> Result<(), Refusal> {
        let (kept, place) = self.with_run(|run| {
            run.originals += 1;
            Ok((run.originals, run.folder.join(run.originals.to_string())))
        })?;
        new_file::copy_of(path, &place)?.persist(&place).map_err(io::Error::from)?;
        let (old, new) = (digest(&place)?, digest(new)?);
        Ok(self.record(&Entry::Replaced { path: self.name_of(path)?, kept, old, new })?)
    }
}

/// Whether something was created.
fn unless_it_exists(created: io::Result<()>) -> io::Result<bool> {
    match created {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        other => other.map(|()| true),
    }
}

/// The originals may come from folders that others cannot enter.
fn create_private(folder: &Path) -> io::Result<()> {
    #[cfg_attr(not(unix), allow(unused_mut))]
    let mut builder = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.create(folder)
}
