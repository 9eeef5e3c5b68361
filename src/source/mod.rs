//! Bytes by offset, from a file, a device, a pipe or a literal, or from any of these under edits.
//! Nothing here writes to the input.

mod draft;
mod file;
mod history;
pub mod literal;
mod patches;
mod spool;

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

pub use draft::{Draft, Fate};
pub use file::LARGEST_PINNED;
pub use history::{History, Version};
pub use spool::{Arrival, STREAM_LIMIT};

use file::{OpenFile, pread};
use spool::Spool;

pub type Stream = Box<dyn Read + Send>;

/// Clones share the same bytes.
#[derive(Clone)]
pub struct Source {
    store: Arc<Store>,
    /// Reads fail once this is set.
    cancelled: Option<Arc<AtomicBool>>,
}

impl From<Store> for Source {
    fn from(store: Store) -> Self {
        Self { store: Arc::new(store), cancelled: None }
    }
}

enum Store {
    Memory(Vec<u8>),
    File(OpenFile),
    Spool(Spool),
    Edited(Draft),
    Tail { whole: Source, skipped: u64 },
}

/// An input, sorted by whether it can be read at any offset.
pub enum Opened {
    Seekable(Source),
    Stream(Stream),
}

impl Opened {
    pub fn path(path: &Path) -> io::Result<Self> {
        // Windows denies access to a folder, which would hide the cause.
        if cfg!(windows) && path.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        Self::file(File::open(path)?)
    }

    pub fn file(mut file: File) -> io::Result<Self> {
        if file.metadata()?.is_dir() {
            return Err(io::ErrorKind::IsADirectory.into());
        }
        // Seeking also sizes block devices. Pipes cannot; /proc files and /dev/zero claim 0 bytes.
        let at_start = file.stream_position().is_ok_and(|position| position == 0);
        Ok(match at_start.then(|| file.seek(SeekFrom::End(0))) {
            Some(Ok(length @ 1..)) => {
                Self::Seekable(Source::from(Store::File(OpenFile::new(file, length))))
            }
            _ if at_start && is_empty_file(&file) => {
                Self::Seekable(Source::from(Store::File(OpenFile::new(file, 0))))
            }
            _ => Self::Stream(Box::new(file)),
        })
    }

    /// The bytes in order, without copying a stream anywhere.
    pub fn into_stream(self) -> Stream {
        match self {
            Self::Seekable(source) => Box::new(source.reader(0)),
            Self::Stream(stream) => stream,
        }
    }

    /// Makes up to `limit` bytes of a stream seekable, waiting for them.
    pub fn buffer(self, limit: u64) -> io::Result<Buffered> {
        match self {
            Self::Seekable(source) => Ok(Buffered { source, rest: None }),
            Self::Stream(stream) => spool::buffer(stream, limit),
        }
    }

    /// Returns at once. A stream is copied in the background, and `notify` tells of new bytes.
    pub fn follow(self, limit: u64, notify: impl Fn() + Send + 'static) -> io::Result<Source> {
        match self {
            Self::Seekable(source) => Ok(source),
            Self::Stream(stream) => spool::follow(stream, limit, notify),
        }
    }
}

fn is_empty_file(file: &File) -> bool {
    file.metadata().is_ok_and(|meta| meta.is_file()) && matches!(pread(file, &mut [0], 0), Ok(0))
}

/// An input whose start can be looked at before all of it is read.
pub struct Buffered {
    /// All of the input, unless there is a `rest`.
    pub source: Source,
    /// What a stream still holds past the limit.
    pub rest: Option<Stream>,
}

impl Buffered {
    /// The whole input from byte 0.
    pub fn into_stream(self) -> Stream {
        match self.rest {
            Some(rest) => Box::new(self.source.reader(0).chain(rest)),
            None => Box::new(self.source.reader(0)),
        }
    }
}

impl Source {
    pub fn from_bytes(bytes: Vec<u8>) -> Self {
        Self::from(Store::Memory(bytes))
    }

    /// The same bytes, for long work that another thread may call off.
    pub fn until(&self, cancelled: Arc<AtomicBool>) -> Self {
        Self { store: self.store.clone(), cancelled: Some(cancelled) }
    }

    /// The bytes from `skipped` on, counted from 0 again.
    pub fn tail(&self, skipped: u64) -> Self {
        if skipped == 0 {
            self.clone()
        } else {
            Store::Tail { whole: self.clone(), skipped }.into()
        }
    }

    /// Whether one is a clone of the other.
    pub fn is_same(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.store, &other.store)
    }

    /// The length at opening, or at the last [`Self::refresh`]; for a stream, what has arrived.
    pub fn size(&self) -> u64 {
        match &*self.store {
            Store::Memory(bytes) => bytes.len() as u64,
            Store::File(file) => file.size(),
            Store::Spool(spool) => spool.size(),
            Store::Edited(draft) => draft.size(),
            Store::Tail { whole, skipped } => whole.size().saturating_sub(*skipped),
        }
    }

    /// Measures a file again, in case it has grown or shrunk. True if it has been written to since
    /// the last time.
    pub fn refresh(&self) -> bool {
        matches!(&*self.store, Store::File(file) if file.refresh())
    }

    /// Keeps a small file's bytes as they are now, whatever is written to it later. Edits are tied
    /// to offsets, and would land in other text. If the copy fails, [`Self::is_intact`] still tells.
    pub fn pin(&self) {
        if let Store::File(file) = &*self.store {
            let _ = file.pin();
        }
    }

    /// Whether it still has the bytes that edits were made to.
    pub fn is_intact(&self) -> bool {
        !matches!(&*self.store, Store::File(file) if !file.is_intact())
    }

    pub fn arrival(&self) -> Arrival {
        match &*self.store {
            Store::Spool(spool) => spool.arrival(),
            Store::Edited(draft) => draft.original().arrival(),
            Store::Tail { whole, .. } => whole.arrival(),
            Store::Memory(_) | Store::File(_) => Arrival::Complete,
        }
    }

    /// Up to `length` bytes from `offset`; fewer only at the end.
    pub fn read(&self, offset: u64, length: usize) -> io::Result<Vec<u8>> {
        let available = self.size().saturating_sub(offset).min(length as u64);
        let mut bytes = Vec::with_capacity(available as usize);
        self.reader(offset).take(available).read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Reads on from `offset` to the end.
    pub fn reader(&self, offset: u64) -> impl Read + Send + use<> {
        Reader { source: self.clone(), offset }
    }
}

struct Reader {
    source: Source,
    offset: u64,
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.source.cancelled.as_ref().is_some_and(|flag| flag.load(Ordering::Relaxed)) {
            return Err(io::Error::other("cancelled"));
        }
        let available = self.source.size().saturating_sub(self.offset).min(buffer.len() as u64);
        let buffer = &mut buffer[..available as usize];
        let count = match &*self.source.store {
            _ if buffer.is_empty() => 0,
            Store::Memory(bytes) => (&bytes[self.offset as usize..]).read(buffer)?,
            Store::File(file) => file.read_at(buffer, self.offset)?,
            Store::Spool(spool) => pread(&spool.file, buffer, self.offset)?,
            Store::Edited(draft) => draft.read_at(buffer, self.offset)?,
            Store::Tail { whole, skipped } => whole.reader(skipped + self.offset).read(buffer)?,
        };
        self.offset += count as u64;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_shrinks_reads_short() {
        let file = tempfile::NamedTempFile::new().unwrap();
        std::fs::write(&file, b"abcdef").unwrap();
        let source = Opened::path(file.path()).unwrap().buffer(0).unwrap().source;
        file.as_file().set_len(2).unwrap();
        assert_eq!(source.read(1, 10).unwrap(), b"b");
        source.refresh();
        assert_eq!(source.size(), 2);
    }

    #[test]
    fn reads_fail_once_called_off() {
        let cancelled = Arc::<AtomicBool>::default();
        let source = Source::from_bytes(b"ab".to_vec()).until(cancelled.clone());
        assert_eq!(source.read(0, 2).unwrap(), b"ab");
        cancelled.store(true, Ordering::Relaxed);
        assert!(source.read(0, 2).is_err());
    }

    #[test]
    fn a_buffered_stream_loses_nothing() {
        let bytes: Vec<u8> = (0..3_000_000u32).map(|n| (n % 251) as u8).collect();
        for limit in [10, 2_000_000, 3_000_000, 4_000_000] {
            let stream = Opened::Stream(Box::new(io::Cursor::new(bytes.clone())));
            let buffered = stream.buffer(limit).unwrap();
            assert_eq!(buffered.source.size(), limit.min(3_000_000));
            assert_eq!(buffered.rest.is_some(), limit < 3_000_000);
            let mut all = Vec::new();
            buffered.into_stream().read_to_end(&mut all).unwrap();
            assert!(all == bytes);
        }
    }

    #[test]
    fn an_endless_stream_stops_at_the_limit() {
        let (sender, receiver) = std::sync::mpsc::channel();
        let endless = Opened::Stream(Box::new(io::repeat(b'y')));
        let source = endless.follow(200_000, move || _ = sender.send(())).unwrap();
        receiver.iter().for_each(drop);
        assert_eq!((source.size(), source.arrival()), (200_000, Arrival::Capped));
    }
}
