//! Takes in a pipe: whole if its data is there, so that it gives a file's result, else as it comes.

use std::io::{self, Cursor, Read, Seek, Write};
use std::sync::mpsc::{Receiver, RecvTimeoutError, sync_channel};
use std::time::{Duration, Instant};

use tempfile::{SpooledData, SpooledTempFile};

use crate::format::More;
use crate::source::{Buffered, Opened, Source, Stream};

/// How much of a pipe is looked at before anything is decided. Most of it waits in a temporary file.
const MOST_GATHERED: u64 = 64 << 20;
const KEPT_IN_MEMORY: usize = 1 << 20;
/// A stream is live once its writer has rested for this long after a line, or has trickled for this long.
const REST: Duration = Duration::from_millis(300);
const TRICKLE: Duration = Duration::from_secs(2);
/// A live stream has paused when nothing more comes for this long.
const PAUSE: Duration = Duration::from_millis(20);
const CHUNK: usize = 64 << 10;

/// Makes as much of an input seekable as can be had without holding up a live stream. A read of the
/// `rest` falls short only where the stream pauses or ends.
pub fn gather(opened: Opened) -> io::Result<Buffered> {
    let Opened::Stream(stream) = opened else { return opened.buffer(0) };
    let mut live = Live::new(stream);
    let (mut kept, mut size) = (SpooledTempFile::new(KEPT_IN_MEMORY), 0);
    let (mut waited, mut has_line) = (Duration::ZERO, false);
    while size < MOST_GATHERED && waited < TRICKLE {
        let started = Instant::now();
        let Some(chunk) = live.next_chunk(has_line.then_some(REST))? else { break };
        // Only the writer's rests count, so that a slow machine does not change the result.
        waited += Some(started.elapsed()).filter(|&it| has_line && it > PAUSE).unwrap_or_default();
        has_line |= chunk.contains(&b'\n') || chunk.contains(&b'\r');
        size += chunk.len() as u64;
        kept.write_all(&chunk)?;
    }
    kept.rewind()?;
    let source = match kept.into_inner() {
        SpooledData::InMemory(bytes) => Source::from_bytes(bytes.into_inner()),
        SpooledData::OnDisk(file) => Opened::file(file)?.buffer(0)?.source,
    };
    Ok(Buffered { source, rest: (!live.has_ended).then(|| Box::new(live) as Stream) })
}

/// A stream that another thread reads, so that waiting for it can time out.
struct Live {
    chunks: Receiver<io::Result<Vec<u8>>>,
    chunk: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Live {
    fn new(mut stream: Stream) -> Self {
        let (sender, chunks) = sync_channel(16);
        std::thread::spawn(move || {
            let mut buffer = vec![0; CHUNK];
            loop {
                let chunk = match stream.read(&mut buffer) {
                    Ok(0) => return,
                    Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                    read => read.map(|count| buffer[..count].to_vec()),
                };
                let has_failed = chunk.is_err();
                if sender.send(chunk).is_err() || has_failed {
                    return;
                }
            }
        });
        Self { chunks, chunk: Cursor::default(), has_ended: false }
    }

    /// `None` at the end, and once the patience is used up.
    fn next_chunk(&mut self, patience: Option<Duration>) -> io::Result<Option<Vec<u8>>> {
        let received = self.chunks.recv_timeout(patience.unwrap_or(Duration::MAX));
        self.has_ended = matches!(received, Err(RecvTimeoutError::Disconnected));
        received.ok().transpose()
    }
}

impl Read for Live {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let mut count = self.chunk.read(buffer)?;
        while count < buffer.len()
            && let Some(chunk) = self.next_chunk((count > 0).then_some(PAUSE))?
        {
            self.chunk = Cursor::new(chunk);
            count += self.chunk.read(&mut buffer[count..])?;
        }
        Ok(count)
    }
}

/// An input's bytes in order, with word of what follows each read.
pub struct Intake {
    start: Stream,
    rest: Option<Stream>,
    is_past_start: bool,
}

impl Intake {
    pub fn new(input: Buffered) -> Self {
        Self { start: Box::new(input.source.reader(0)), rest: input.rest, is_past_start: false }
    }

    /// Appends up to `wanted` bytes; fewer only at a pause or at the end.
    pub fn read(&mut self, wanted: usize, bytes: &mut Vec<u8>) -> io::Result<More> {
        if !self.is_past_start {
            bytes.reserve(wanted);
            if self.start.by_ref().take(wanted as u64).read_to_end(bytes)? == wanted {
                return Ok(More::Follows);
            }
            self.is_past_start = true;
            return Ok(if self.rest.is_some() { More::Later } else { More::None });
        }
        let Some(rest) = &mut self.rest else { return Ok(More::None) };
        let start = bytes.len();
        bytes.resize(start + wanted, 0);
        let count = rest.read(&mut bytes[start..])?;
        bytes.truncate(start + count);
        Ok(match count {
            0 => More::None,
            _ if count < wanted => More::Later,
            _ => More::Follows,
        })
    }
}
