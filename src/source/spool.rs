//! Copies a stream to an unnamed temporary file, so that it can be read at any offset.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek, SeekFrom, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicU64, Ordering};

use super::{Buffered, OpenFile, Source, Store, Stream};

/// How much of a stream is kept by default; an endless one must not fill the disk.
pub const STREAM_LIMIT: u64 = 1 << 30;
const KEPT_IN_MEMORY: u64 = 1 << 20;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Arrival {
    Complete,
    Arriving,
    /// The stream went on past the limit.
    Capped,
    Failed(String),
}

pub(super) struct Spool {
    pub file: File,
    length: AtomicU64,
    outcome: OnceLock<Arrival>,
}

impl Spool {
    pub fn size(&self) -> u64 {
        self.length.load(Ordering::Acquire)
    }

    pub fn arrival(&self) -> Arrival {
        self.outcome.get().cloned().unwrap_or(Arrival::Arriving)
    }

    fn fill(&self, stream: Stream, limit: u64, notify: &impl Fn()) -> io::Result<Arrival> {
        let mut stream = BufReader::with_capacity(1 << 16, stream);
        loop {
            let bytes = match stream.fill_buf() {
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                other => other?,
            };
            let kept = (limit - self.size()).min(bytes.len() as u64) as usize;
            if kept == 0 {
                return Ok(if bytes.is_empty() { Arrival::Complete } else { Arrival::Capped });
            }
            // On Windows, reading by offset moves the file's cursor.
            (&self.file).seek(SeekFrom::End(0))?;
            (&self.file).write_all(&bytes[..kept])?;
            stream.consume(kept);
            self.length.fetch_add(kept as u64, Ordering::Release);
            notify();
        }
    }
}

pub(super) fn follow(
    stream: Stream,
    limit: u64,
    notify: impl Fn() + Send + 'static,
) -> io::Result<Source> {
    let spool = Spool { file: tempfile::tempfile()?, length: 0.into(), outcome: OnceLock::new() };
    let source = Source::from(Store::Spool(spool));
    let shared = source.clone();
    std::thread::spawn(move || {
        if let Store::Spool(spool) = &*shared.store {
            let outcome = spool.fill(stream, limit, &notify);
            spool
                .outcome
                .get_or_init(|| outcome.unwrap_or_else(|e| Arrival::Failed(e.to_string())));
            notify();
        }
    });
    Ok(source)
}

pub(super) fn buffer(stream: Stream, limit: u64) -> io::Result<Buffered> {
    let mut stream = BufReader::new(stream);
    let mut head = Vec::new();
    let held = stream.by_ref().take(limit.min(KEPT_IN_MEMORY)).read_to_end(&mut head)? as u64;
    // Reading again after the end would make a terminal wait for a second Ctrl-D.
    if held < limit.min(KEPT_IN_MEMORY) {
        return Ok(Buffered { source: Source::from_bytes(head), rest: None });
    }
    let source = if held == limit {
        Source::from_bytes(head)
    } else {
        let mut file = tempfile::tempfile()?;
        let length = io::copy(&mut head.chain(stream.by_ref()).take(limit), &mut file)?;
        Source::from(Store::File(OpenFile::new(file, length)))
    };
    let goes_on = !stream.fill_buf()?.is_empty();
    Ok(Buffered { source, rest: goes_on.then(|| Box::new(stream) as Stream) })
}
