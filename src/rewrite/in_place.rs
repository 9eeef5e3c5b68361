//! Rewriting a file from itself, in one pass. Nothing is opened for writing until a byte differs.

use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use super::replacement::Replacement;
use super::sidecar::Sidecar;
use super::{Guard, Original, Refusal};
use crate::confidence::Grounds;
use crate::container::{Container, Reading, Spool};
use crate::detect::{Basis, Effort};
use crate::diagnosis::{Clues, Opaque, evident_encoding};
use crate::encoding::Encoding;
use crate::source::{Opened, Source};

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

/// How new contents were made from the old.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    /// The user typed each change, as in a hex editor.
    ByHand,
    AsText,
    /// By a format that knows where its binary values are.
    ByFormat,
}

/// Takes the whole new contents of a file.
pub struct InPlace<'a> {
    guard: Guard<'a>,
    original: Original,
    source: Source,
    state: State,
    /// If there is a container, `source` and the written bytes are its contents.
    unpacked: Option<(Container, Spool)>,
}

enum State {
    /// This many bytes have been written, and they repeat the original.
    Same(u64),
    Writing(Replacement),
    /// They differ, and are thrown away: in a dry run, or for a reason that matters only if the
    /// caller goes on to [`InPlace::finish`].
    Discarding(Option<Refusal>),
}

impl<'a> Guard<'a> {
    /// Opens a file that is to be rewritten from itself.
    pub fn open(self, path: &Path) -> Result<InPlace<'a>, Refusal> {
        self.reopen(Original::of(path)?)
    }

    /// The same for a file that was read earlier, and must not have changed since.
    pub fn reopen(self, original: Original) -> Result<InPlace<'a>, Refusal> {
        if original.has_changed() {
            return Err(Refusal::Changed);
        }
        let source = Opened::path(original.path())?.buffer(0)?.source;
        Ok(InPlace { guard: self, original, source, state: State::Same(0), unpacked: None })
    }
}

impl InPlace<'_> {
    /// Goes on with the contents of the file, if it is a container of text and may be opened.
    pub(super) fn unpack(&mut self, reading: Reading) -> io::Result<Option<Container>> {
        let opened = self
            .guard
            .opens_containers
            .then(|| Container::of_file(&self.source, self.original.path(), reading));
        match opened.transpose()?.flatten() {
            Some(container) if container.holds_text()? => {
                self.take_contents(&container, container.whole_contents()?)?;
                Ok(Some(container))
            }
            _ => Ok(None),
        }
    }

    /// The same for a container that has been opened and unpacked already.
    pub fn take_contents(&mut self, container: &Container, contents: Source) -> io::Result<()> {
        (self.source, self.unpacked) = (contents, Some((container.clone(), Spool::new()?)));
        Ok(())
    }

    /// The name that tells the format of the contents.
    pub(super) fn name(&self) -> &Path {
        self.unpacked.as_ref().map_or(self.original.path(), |it| it.0.inner_name())
    }

    /// The old contents.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// Law 1: what to read the file as, if the user has named `given` and wants `target`.
    pub fn encoding(&self, given: Encoding, target: Encoding) -> io::Result<Encoding> {
        if self.guard.is_forced {
            return Ok(given);
        }
        let detection =
            Clues::named(Some(self.name())).recognise(&self.source, Effort::Thorough)?;
        // An encoding that was named for a whole folder is no word about its ASCII files.
        let is_in_folder = self.guard.journal.is_some();
        if detection.basis == Basis::Ascii && is_in_folder && !given.codec().is_ascii_compatible() {
            return Ok(Encoding::UTF_8);
        }
        evident_encoding(&self.source, &detection, given, target)
    }

    /// Law 2: the reason not to rewrite the file by this method, if there is one.
    pub(super) fn check_kind(&self, method: Method) -> Result<(), Refusal> {
        let is_transcript = self.unpacked.as_ref().is_some_and(|it| it.0.has_transcript());
        if method == Method::ByHand || is_transcript || self.guard.passes_opaque() {
            return Ok(());
        }
        let kind = Opaque::of(&self.source, Some(self.name()), method == Method::ByFormat)?;
        kind.map_or(Ok(()), |kind| Err(Refusal::Opaque(kind)))
    }

    /// Starts the new file with the bytes that were the same.
    fn diverge(&self, same: u64) -> State {
        if self.guard.is_dry_run {
            return State::Discarding(None);
        }
        let started = Replacement::of(&self.original).and_then(|mut new| {
            io::copy(&mut self.source.reader(0).take(same), &mut new)?;
            Ok(new)
        });
        started.map_or_else(|refusal| State::Discarding(Some(refusal)), State::Writing)
    }

    /// Packs the new contents, and then replaces the container and its sidecar.
    fn finish_packed(
        mut self,
        revised: Source,
        container: Container,
        grounds: Grounds,
        method: Method,
    ) -> Result<Done, Refusal> {
        if are_equal(&self.source, &revised)? && !container.lacks_label(&revised)? {
            return Ok(Done::Same);
        }
        self.check_kind(method)?;
        if !grounds.is_sure() {
            return Err(Refusal::Unsure(grounds.confidence));
        }
        (self.source, self.unpacked) = (container.packed().clone(), None);
        container.pack(&revised, &mut self)?;
        let (guard, keeping) = (self.guard, self.guard.keeping(&grounds));
        let sidecar = if guard.is_dry_run {
            None
        } else {
            Sidecar::prepare(&container, self.original.path())?
        };
        drop(container);
        let done =
            self.finish(grounds, if method == Method::ByHand { method } else { Method::ByFormat })?;
        let has_sidecar =
            sidecar.map(|it| it.commit(keeping, guard.journal)).transpose()?.is_some();
        Ok(match done {
            Done::Same if guard.is_dry_run => Done::WouldReplace { with_backup: false },
            Done::Same if has_sidecar => Done::Replaced { backup: None },
            done => done,
        })
    }

    pub fn finish(mut self, grounds: Grounds, method: Method) -> Result<Done, Refusal> {
        if let Some((container, revised)) = &mut self.unpacked {
            let (container, revised) =
                (container.clone(), std::mem::replace(revised, Spool::new()?));
            return self.finish_packed(revised.into_source()?, container, grounds, method);
        }
        match self.state {
            State::Same(length) if length == self.source.size() => return Ok(Done::Same),
            State::Same(length) => self.state = self.diverge(length),
            _ => {}
        }
        self.check_kind(method)?;
        if !grounds.is_sure() {
            return Err(Refusal::Unsure(grounds.confidence));
        }
        let keeping = self.guard.keeping(&grounds);
        // Windows refuses to replace a file that is still open.
        drop(self.source);
        match self.state {
            State::Writing(new) => Ok(Done::Replaced { backup: new.commit(keeping)? }),
            State::Discarding(Some(refusal)) => Err(refusal),
            State::Discarding(None) | State::Same(_) => Ok(Done::WouldReplace {
                with_backup: keeping.with_backup || keeping.journal.is_some(),
            }),
        }
    }
}

fn are_equal(one: &Source, other: &Source) -> io::Result<bool> {
    const STEP: usize = 1 << 20;
    let mut is_equal = one.size() == other.size();
    for offset in (0..one.size()).step_by(STEP) {
        is_equal = is_equal && one.read(offset, STEP)? == other.read(offset, STEP)?;
    }
    Ok(is_equal)
}

impl Write for InPlace<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if let Some((_, revised)) = &mut self.unpacked {
            return revised.write(bytes);
        }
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
