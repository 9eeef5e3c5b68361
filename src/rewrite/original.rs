//! A file as it was when it was read.

use std::fs::{self, Metadata};
use std::io;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use super::Refusal;

/// The kernel's own bound on a chain of symbolic links.
const MOST_LINKS: usize = 40;

/// Take one before reading a file, so that a change while it is read is seen too.
#[derive(Clone, Debug)]
pub struct Original {
    path: PathBuf,
    stamp: Stamp,
}

/// What differs once a file has been written to or replaced.
#[derive(Clone, Debug, PartialEq, Eq)]
struct Stamp {
    length: u64,
    modified: Option<SystemTime>,
    /// The device, the inode and its change time, which no program can set back.
    #[cfg(unix)]
    inode: (u64, u64, i64, i64),
}

impl Stamp {
    fn of(metadata: &Metadata) -> Self {
        #[cfg(unix)]
        use std::os::unix::fs::MetadataExt;
        Self {
            length: metadata.len(),
            modified: metadata.modified().ok(),
            #[cfg(unix)]
            inode: (metadata.dev(), metadata.ino(), metadata.ctime(), metadata.ctime_nsec()),
        }
    }
}

impl Original {
    pub fn of(path: &Path) -> Result<Self, Refusal> {
        let metadata = fs::metadata(path)?;
        if !metadata.is_file() || matches!(Target::of(path)?, Target::Descriptor(_)) {
            return Err(Refusal::NotAFile);
        }
        Ok(Self { path: path.to_owned(), stamp: Stamp::of(&metadata) })
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Whether the path now holds something else, or nothing.
    pub fn has_changed(&self) -> bool {
        fs::metadata(&self.path).map_or(true, |now| Stamp::of(&now) != self.stamp)
    }
}

/// What a path stands for, behind any symbolic links.
pub(super) enum Target {
    /// It need not exist yet.
    Path(PathBuf),
    /// A file that this process has open, such as `/dev/stdout`, by its number.
    Descriptor(u32),
}

impl Target {
    pub fn of(path: &Path) -> io::Result<Self> {
        let mut path = path.to_owned();
        for _ in 0..=MOST_LINKS {
            if let Some(number) = descriptor(&path) {
                return Ok(Self::Descriptor(number));
            }
            match fs::read_link(&path) {
                Ok(next) => path = folder_of(&path).join(next),
                Err(_) => return Ok(Self::Path(path)),
            }
        }
        Err(io::Error::other("its symbolic links form a loop"))
    }
}

fn descriptor(path: &Path) -> Option<u32> {
    let number = path.file_name()?.to_str()?.parse().ok()?;
    let folder = folder_of(path).canonicalize().ok()?;
    (folder.ends_with("fd") && (folder.starts_with("/proc") || folder.starts_with("/dev")))
        .then_some(number)
}

pub(super) fn folder_of(path: &Path) -> &Path {
    path.parent().map_or(Path::new("."), or_current)
}

/// The parent of a bare name is empty, which no system call takes for the current folder.
pub(super) fn or_current(folder: &Path) -> &Path {
    if folder.as_os_str().is_empty() { Path::new(".") } else { folder }
}
