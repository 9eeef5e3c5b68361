//! The files of a folder or an archive, as a list that is read while it is filled.
//!
//! `report` says what `fix` finds in one file, `names` what `names` finds, and `batch` treats several.

mod archive;
mod batch;
mod names;
mod report;

use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

pub use batch::{Outcome, Treatment};
pub use names::NameFault;
pub use report::{Report, Severity};

use crate::container::spool;
use crate::diagnosis::{Skipped, walk};
use crate::encoding::Encoding;
use crate::explain::printable_name;
use crate::names::{Archive, Entry, Member};
use crate::scan::Watch;
use crate::source::{Opened, Source};

/// More workers would only wait for the disk.
const MOST_WORKERS: usize = 4;

#[derive(Clone)]
pub enum Origin {
    Folder(PathBuf),
    /// A zip or a tar file.
    Archive(Source),
}

#[derive(Clone)]
pub enum Location {
    Path(PathBuf),
    /// With its index in the archive, and its bytes from being opened until they are examined.
    Member(usize, Option<Source>),
}

#[derive(Clone)]
pub struct File {
    /// Its path within the folder or the archive, safe to print.
    pub name: String,
    pub location: Location,
    /// `None` until it is examined.
    pub size: Option<u64>,
    pub report: Option<Report>,
    pub name_fault: Option<NameFault>,
}

impl File {
    /// The worst sorts last.
    fn rank(&self) -> (Severity, u64) {
        let own = self.report.as_ref().map_or((Severity::Unknown, 0), |it| (it.severity, it.count));
        let of_name = |fault: &NameFault| {
            if fault.is_certain { Severity::Legacy } else { Severity::Doubtful }
        };
        self.name_fault.as_ref().map_or(own, |fault| own.max((of_name(fault), 0)))
    }

    fn awaits_report(&self) -> bool {
        self.report.is_none() && !matches!(self.location, Location::Member(_, None))
    }
}

pub struct FileList {
    pub origin: Origin,
    /// Of a folder's files, or of an archive's names. Detected if `None`.
    pub encoding: Option<Encoding>,
    files: Mutex<Vec<File>>,
    archive: OnceLock<Archive>,
    skipped: OnceLock<Skipped>,
    /// Of a folder, the deepest first.
    garbled_names: OnceLock<Vec<Entry>>,
    revision: AtomicU64,
}

impl FileList {
    /// It is empty until [`Self::fill`] runs.
    pub fn new(origin: Origin, encoding: Option<Encoding>) -> Self {
        let (files, archive, skipped, garbled_names, revision) = Default::default();
        Self { origin, encoding, files, archive, skipped, garbled_names, revision }
    }

    fn files(&self) -> MutexGuard<'_, Vec<File>> {
        self.files.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Vec<File>)) {
        change(&mut self.files());
        self.revision.fetch_add(1, Ordering::Release);
    }

    /// It rises with each change.
    pub fn revision(&self) -> u64 {
        self.revision.load(Ordering::Acquire)
    }

    pub fn with_garbled_names(&self) -> Vec<usize> {
        let files = self.files();
        (0..files.len()).filter(|&index| files[index].name_fault.is_some()).collect()
    }

    pub fn count(&self) -> usize {
        self.files().len()
    }

    pub fn get(&self, index: usize) -> File {
        self.files()[index].clone()
    }

    pub fn skipped(&self) -> Skipped {
        self.skipped.get().copied().unwrap_or_default()
    }

    /// Lists the files, and reads none.
    pub fn fill(&self, watch: &Watch) -> io::Result<()> {
        match &self.origin {
            Origin::Folder(folder) => self.list_folder(folder, watch),
            Origin::Archive(source) => {
                let archive = Archive::open(source.clone(), self.encoding)?;
                let members = self.archive.get_or_init(|| archive).members().enumerate();
                let members: Vec<_> = members.filter(|it| !it.1.is_folder).map(of_member).collect();
                self.change(|files| *files = members);
                Ok(())
            }
        }
    }

    fn list_folder(&self, folder: &Path, watch: &Watch) -> io::Result<()> {
        let (mut paths, mut failure) = (walk(folder, &Default::default()), None);
        for path in paths.by_ref().take_while(|_| !watch.is_cancelled()) {
            let Ok(path) = path.map_err(|error| _ = failure.get_or_insert(error)) else { continue };
            let name = printable_name(path.strip_prefix(folder).unwrap_or(&path));
            let location = Location::Path(path);
            let file = File { name, location, size: None, report: None, name_fault: None };
            self.change(|files| files.push(file));
        }
        self.skipped.get_or_init(|| paths.skipped());
        if !watch.is_cancelled() {
            self.examine_names(folder);
        }
        failure.map_or(Ok(()), Err)
    }

    /// Gives each file that lacks one its report.
    pub fn examine(&self, watch: &Watch) {
        let (next, count) = (AtomicUsize::new(0), self.files().len());
        let work = || {
            let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
            for index in indices.take_while(|&index| index < count && !watch.is_cancelled()) {
                if self.files()[index].awaits_report() {
                    self.examine_one(index, watch);
                }
            }
        };
        let workers = std::thread::available_parallelism().map_or(1, usize::from);
        std::thread::scope(|scope| {
            (0..workers.min(MOST_WORKERS)).for_each(|_| _ = scope.spawn(work))
        });
    }

    fn examine_one(&self, index: usize, watch: &Watch) {
        let File { name, location, size, .. } = self.get(index);
        let is_on_disk = matches!(location, Location::Path(_));
        let (source, path, encoding) = match location {
            Location::Path(path) => (open(&path), path, self.encoding),
            Location::Member(_, Some(source)) => (Ok(source), name.into(), None),
            Location::Member(_, None) => return,
        };
        let size = size.or(source.as_ref().ok().map(Source::size));
        let report = Report::of(source.map(|it| watch.guard(&it)), &path, is_on_disk, encoding);
        if !watch.is_cancelled() {
            self.change(|files| {
                let file = &mut files[index];
                (file.size, file.report) = (size, Some(report));
                if let Location::Member(_, source) = &mut file.location {
                    *source = None;
                }
            });
        }
    }

    /// Has a file on disk examined again, since it may have changed.
    pub fn forget_report(&self, index: usize) {
        self.change(|files| {
            if let file @ File { location: Location::Path(_), .. } = &mut files[index] {
                (file.size, file.report) = (None, None);
            }
        });
    }

    /// The first `limit` bytes of the member in a row. They are examined with the other files.
    pub fn unpack(&self, index: usize, limit: u64, watch: &Watch) -> io::Result<Source> {
        let (Location::Member(number, _), Some(archive)) =
            (self.get(index).location, self.archive.get())
        else {
            return Err(io::Error::other("it is no member of an archive"));
        };
        let source = spool(watch.over(archive.file.unpack(number)?).take(limit))?;
        if self.files()[index].report.is_none() {
            let location = Location::Member(number, Some(source.clone()));
            self.change(|files| files[index].location = location);
        }
        Ok(source)
    }

    /// The files that `is_wanted` picks, worst first, with the severity of each.
    pub fn ranked(&self, is_wanted: impl Fn(&File) -> bool) -> Vec<(usize, Severity)> {
        let files = self.files();
        let found = files.iter().enumerate().filter(|it| is_wanted(it.1));
        let mut ranks: Vec<_> = found.map(|(index, file)| (index, file.rank())).collect();
        drop(files);
        ranks.sort_by_key(|it| std::cmp::Reverse(it.1));
        ranks.into_iter().map(|(index, (severity, _))| (index, severity)).collect()
    }
}

fn open(path: &Path) -> io::Result<Source> {
    Ok(Opened::path(path)?.buffer(0)?.source)
}

fn of_member((index, member): (usize, Member)) -> File {
    let name_fault =
        member.restored.or(member.restored_link).map(|restored| NameFault::of(restored, false));
    File {
        name: printable_name(member.name()),
        location: Location::Member(index, None),
        size: Some(member.size),
        report: None,
        name_fault,
    }
}
