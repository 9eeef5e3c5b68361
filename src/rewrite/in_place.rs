//! Rewriting a file from itself, in one pass. Nothing is opened for writing until a byte differs.

use std::io::{self, Read, Write};
use std::path::PathBuf;

use super::{Backup, Original, Refusal, Replacement};
use crate::confidence::Grounds;
use crate::source::Source;

/// How a rewrite ended.
#[derive(Debug, PartialEq, Eq)]
pub enum Done {
    /// The new contents are the old ones, so the file was not touched.
    Same,
    Replaced {
        backup: Option<PathBuf>,
    },
    /// A dry run found that the file would be replaced.
    WouldReplace {
        with_backup: bool,
    },
}

/// Takes the whole new contents of a file.
pub struct InPlace {
    original: Original,
    source: Source,
    is_dry_run: bool,
    state: State,
}

enum State {
    /// This many bytes have been written, and they repeat the original.
    Same(u64),
    Writing(Replacement),
    /// They differ, and are thrown away: in a dry run, or for a reason that matters only if the
    /// caller goes on to [`InPlace::finish`].
    Discarding(Option<Refusal>),
}

impl InPlace {
    /// `source` reads the file of `original`, and was opened after that was taken.
    pub fn new(original: Original, source: Source, is_dry_run: bool) -> Self {
        Self { original, source, is_dry_run, state: State::Same(0) }
    }

    /// Starts the new file with the bytes that were the same.
    fn diverge(&self, same: u64) -> State {
        if self.is_dry_run {
            return State::Discarding(None);
        }
        let started = Replacement::of(&self.original).and_then(|mut new| {
            io::copy(&mut self.source.reader(0).take(same), &mut new)?;
            Ok(new)
        });
        started.map_or_else(|refusal| State::Discarding(Some(refusal)), State::Writing)
    }

    pub fn finish(self, grounds: Grounds, backup: Backup) -> Result<Done, Refusal> {
        let state = match self.state {
            State::Same(length) if length == self.source.size() => return Ok(Done::Same),
            State::Same(length) => self.diverge(length),
            other => other,
        };
        if !grounds.is_sure() {
            return Err(Refusal::Unsure(grounds.confidence));
        }
        let with_backup = backup.is_wanted(&grounds);
        // Windows refuses to replace a file that is still open.
        drop(self.source);
        match state {
            State::Writing(new) => Ok(Done::Replaced { backup: new.commit(with_backup)? }),
            State::Discarding(Some(refusal)) => Err(refusal),
            State::Discarding(None) | State::Same(_) => Ok(Done::WouldReplace { with_backup }),
        }
    }
}

impl Write for InPlace {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let State::Same(length) = self.state {
            self.state = if self.source.read(length, bytes.len())? == bytes {
                State::Same(length + bytes.len() as u64)
            } else {
                self.diverge(length)
            };
        }
        if let State::Writing(new) = &mut self.state {
            new.write_all(bytes)?;
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
