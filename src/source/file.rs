//! A regular file or a device, which another program may change while it is open.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::SystemTime;

/// A larger file would take a noticeable time to copy.
pub const LARGEST_PINNED: u64 = 16 << 20;

/// The length and the time of the last write. Unlike the change time, neither moves when another
/// file is renamed over this one, which leaves its bytes as they are.
type Stamp = Option<(u64, SystemTime)>;

// Read with `pread`, not mapped: a map of a file that shrinks raises SIGBUS.
pub(super) struct OpenFile {
    file: File,
    length: AtomicU64,
    at_opening: Stamp,
    at_last_refresh: Mutex<Stamp>,
    /// A private copy, which is read instead once it is there.
    pinned: OnceLock<File>,
}

fn stamp(file: &File) -> Stamp {
    let metadata = file.metadata().ok()?;
    Some((metadata.len(), metadata.modified().ok()?))
}

impl OpenFile {
    pub fn new(file: File, length: u64) -> Self {
        let at_opening = stamp(&file);
        Self {
            file,
            length: length.into(),
            at_opening,
            at_last_refresh: at_opening.into(),
            pinned: OnceLock::new(),
        }
    }

    pub fn size(&self) -> u64 {
        self.length.load(Ordering::Relaxed)
    }

    pub fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        pread(self.pinned.get().unwrap_or(&self.file), buffer, offset)
    }

    /// True if it has been written to since the last call.
    pub fn refresh(&self) -> bool {
        if self.pinned.get().is_some() {
            return false;
        }
        let now = stamp(&self.file);
        if let Ok(length) = (&self.file).seek(SeekFrom::End(0)) {
            self.length.store(length, Ordering::Relaxed);
        }
        let mut last = self.at_last_refresh.lock().unwrap_or_else(PoisonError::into_inner);
        std::mem::replace(&mut *last, now) != now
    }

    pub fn pin(&self) -> io::Result<()> {
        if self.pinned.get().is_none() && self.size() <= LARGEST_PINNED {
            let (mut copy, mut buffer, mut offset) = (tempfile::tempfile()?, vec![0; 1 << 16], 0);
            while offset < self.size()
                && let count @ 1.. = self.read_at(&mut buffer, offset)?
            {
                copy.write_all(&buffer[..count])?;
                offset += count as u64;
            }
            if stamp(&self.file)
                == *self.at_last_refresh.lock().unwrap_or_else(PoisonError::into_inner)
            {
                self.pinned.get_or_init(|| copy);
            }
        }
        Ok(())
    }

    pub fn is_intact(&self) -> bool {
        self.pinned.get().is_some() || stamp(&self.file) == self.at_opening
    }
}

#[cfg(unix)]
pub(super) fn pread(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::unix::fs::FileExt::read_at(file, buffer, offset)
}

#[cfg(windows)]
pub(super) fn pread(file: &File, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
    std::os::windows::fs::FileExt::seek_read(file, buffer, offset)
}
