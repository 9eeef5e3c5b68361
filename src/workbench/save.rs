//! Writing an edited input to a file, as it is or in another form.

use std::io::{self, BufWriter, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::obstacles::Obstacles;
use super::records::Records;
use crate::confidence::Grounds;
use crate::container::Container;
use crate::convert::{Conversion, Failure, Shape};
use crate::detect::{Basis, Detection, Effort};
use crate::diagnosis::recognise;
use crate::encoding::Encoding;
use crate::messages::phrase;
use crate::rewrite::{Backup, Done, Guard, Method, Original, Refusal, is_same_file};
use crate::scan::suspicious::LineEnd;
use crate::scan::{Atlas, Bom, Watch};
use crate::source::{Arrival, Buffered, Source, Version};

const BUFFER: usize = 1 << 20;

/// How the text is written. `None` leaves a thing as it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Form {
    pub encoding: Encoding,
    pub bom: Option<bool>,
    pub line_end: Option<LineEnd>,
    pub is_nfc: bool,
}

impl Form {
    /// Excel reads a CSV file in the system's code page, unless it starts with UTF-8's BOM.
    pub const EXCEL: Self = Self { bom: Some(true), ..Self::plain(Encoding::UTF_8) };

    pub const fn plain(encoding: Encoding) -> Self {
        Self { encoding, bom: None, line_end: None, is_nfc: false }
    }
}

/// A path that may be written: a regular file, or none yet.
pub struct Target {
    path: PathBuf,
    old: Option<Original>,
    /// Whether it is the file that was read.
    pub is_own: bool,
}

impl Target {
    pub fn at(path: &Path, own: Option<&Original>) -> Result<Self, Refusal> {
        let own = own.filter(|own| own.path() == path || is_same_file(Some(own.path()), path));
        let old = match Original::of(path) {
            Err(Refusal::Io(error)) if error.kind() == io::ErrorKind::NotFound => None,
            // The file that was read must still be as it was then.
            now => Some(own.cloned().unwrap_or(now?)),
        };
        Ok(Self { path: path.to_owned(), old, is_own: own.is_some() })
    }

    /// Fails if it is the archive that the input is a member of.
    pub fn outside(self, archive: Option<&Path>) -> io::Result<Self> {
        if archive.is_some_and(|archive| is_same_file(Some(archive), &self.path)) {
            return Err(io::Error::other(phrase!("save-is-archive")));
        }
        Ok(self)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn exists(&self) -> bool {
        self.old.is_some()
    }

    pub fn replaces_another(&self) -> bool {
        self.exists() && !self.is_own
    }
}

pub struct Job {
    pub version: Version,
    /// Only these bytes are written.
    pub part: Option<Range<u64>>,
    /// What the bytes are in.
    pub encoding: Encoding,
    /// What `encoding` rests on, unless the user has named it.
    pub guess: Option<Detection>,
    pub form: Form,
    /// Each of these is written as a line.
    pub records: Option<Arc<Records>>,
    pub target: Target,
    /// What the bytes are the contents of.
    pub container: Option<Container>,
}

pub struct Saved {
    pub path: PathBuf,
    pub backup: Option<PathBuf>,
    /// False if the file had these bytes already.
    pub is_written: bool,
    pub encoding: Encoding,
    pub is_as_shown: bool,
}

impl Job {
    /// Whether the bytes are written as they are.
    pub fn is_as_shown(&self) -> bool {
        self.form == Form::plain(self.encoding) && self.records.is_none()
    }

    /// Of the bytes that are read.
    pub fn size(&self) -> u64 {
        self.part.as_ref().map_or(self.version.draft.size(), |part| part.end - part.start)
    }

    /// The name that tells the format of the bytes.
    fn name(&self) -> &Path {
        self.container.as_ref().map_or(&self.target.path, Container::inner_name)
    }

    fn grounds(&self) -> Grounds {
        let is_legacy =
            |it: &&Detection| it.basis == Basis::Content && self.encoding != Encoding::UTF_8;
        let guess =
            self.guess.as_ref().filter(is_legacy).filter(|_| self.form.encoding != self.encoding);
        Grounds {
            confidence: guess.map_or(1.0, |guess| guess.confidence),
            is_guess: self.version.is_guess || guess.is_some() || self.records.is_some(),
            is_lossy: self.version.is_lossy,
            ..Grounds::CERTAIN
        }
    }

    pub fn keeps_backup(&self) -> bool {
        self.target.is_own && self.target.exists() && Backup::Auto.is_wanted(&self.grounds())
    }

    /// Fails if the bytes that the edits were made to are gone. No path helps then.
    pub fn check_input(&self) -> io::Result<()> {
        let draft = &self.version.draft;
        if self.container.is_some() && draft.original().arrival() != Arrival::Complete {
            return Err(io::Error::other(phrase!("save-not-unpacked")));
        }
        if draft.is_edited() && !draft.original().is_intact() {
            return Err(io::Error::other(phrase!("save-input-changed")));
        }
        Ok(())
    }

    /// What would stop the conversion. `atlas` reads the version that is to be written.
    pub fn obstacles(&self, atlas: &Atlas, watch: &Watch) -> io::Result<Obstacles> {
        let (source, conversion) = (watch.guard(&atlas.source), self.conversion());
        let plan =
            conversion.plan(&source, Some(self.name()), Effort::Thorough).map_err(in_words)?;
        // A dump's binary values and packed decimals look like obstacles, and are not converted as text.
        if self.is_as_shown() || plan.has_binary_values() || self.records.is_some() {
            return Ok(Obstacles::default());
        }
        self.refuse_a_mix(&source)?;
        Obstacles::find(atlas, self.form.encoding, watch)
    }

    fn conversion(&self) -> Conversion {
        let Form { encoding, bom, line_end, is_nfc } = self.form;
        Conversion {
            bom: bom.map(|is_wanted| if is_wanted { Bom::Add } else { Bom::Strip }),
            shape: Shape { line_end, is_nfc },
            minds_format: !self.container.as_ref().is_some_and(Container::has_transcript),
            ..Conversion::new(Some(self.encoding), encoding)
        }
    }

    pub fn run(self, watch: &Watch) -> Result<Saved, Refusal> {
        let guard = Guard::default();
        let (is_written, backup) = match &self.target.old {
            Some(old) if self.target.is_own => {
                let mut new = guard.reopen(old.clone())?;
                if let Some(container) = &self.container {
                    new.take_contents(container, container.whole_contents()?)?;
                }
                let method = self.write(&mut new, watch)?;
                match new.finish(self.grounds(), method)? {
                    Done::Replaced { backup } => (true, backup),
                    Done::Same | Done::WouldReplace { .. } => (false, None),
                }
            }
            old => {
                let path = &self.target.path;
                let mut new =
                    old.as_ref().map_or_else(|| guard.create(path, &[]), |it| guard.replace(it))?;
                if new.is_special() {
                    return Err(Refusal::NotAFile);
                }
                if let Some(container) = &self.container {
                    new = new.packing(container, path)?;
                }
                self.write(&mut new, watch)?;
                (true, new.commit()?)
            }
        };
        let (encoding, is_as_shown) = (self.form.encoding, self.is_as_shown());
        Ok(Saved { path: self.target.path, backup, is_written, encoding, is_as_shown })
    }

    fn write(&self, out: &mut (impl Write + Send), watch: &Watch) -> io::Result<Method> {
        let start = self.part.as_ref().map_or(0, |part| part.start);
        let shown = watch.guard(&self.version.draft.source().tail(start));
        self.check_input()?;
        let source = match &self.records {
            Some(records) => watch.guard(&records.as_lines(&shown, self.encoding, watch)?),
            None => shown.clone(),
        };
        let conversion = self.conversion();
        let plan =
            conversion.plan(&source, Some(self.name()), Effort::Thorough).map_err(in_words)?;
        if self.is_as_shown() {
            let mut out = BufWriter::with_capacity(BUFFER, out);
            io::copy(&mut watch.over(source.reader(0)).take(self.size()), &mut out)?;
            out.flush()?;
        } else {
            self.refuse_a_mix(&source)?;
            let input = match self.part {
                Some(_) => {
                    let part = Box::new(source.reader(0).take(self.size()));
                    Buffered { source: Source::from_bytes(Vec::new()), rest: Some(part) }
                }
                None => Buffered { source: source.clone(), rest: None },
            };
            let mut out = conversion.writing_to(out);
            let progress = |count| Ok(_ = watch.advance(count));
            conversion.run(&plan, input, &mut out, &progress).map_err(in_words)?;
            out.finish()?;
        }
        let last = self.size().checked_sub(1).map(|last| shown.read(last, 1)).transpose()?;
        if last.is_some_and(|last| last.is_empty()) {
            return Err(io::Error::other(phrase!("save-input-shrunk")));
        }
        self.check_input()?;
        Ok(match () {
            () if self.is_as_shown() && !self.version.is_guess => Method::ByHand,
            // The packed decimals that bar a conversion have been written out, by a layout that the user has seen.
            () if self.records.as_ref().is_some_and(|it| it.has_packed()) => Method::ByHand,
            () if plan.has_binary_values() => Method::ByFormat,
            () => Method::AsText,
        })
    }

    /// What is shown of a mixed input is only the encoding of most of it.
    fn refuse_a_mix(&self, source: &Source) -> io::Result<()> {
        let may_mix =
            self.form.encoding != self.encoding && self.guess.as_ref().is_some_and(|it| it.mixed);
        if may_mix && recognise(source, Some(self.name()), Effort::Exhaustive)?.mixed {
            return Err(io::Error::other(phrase!("save-mixed")));
        }
        Ok(())
    }
}

fn in_words(failure: Failure) -> io::Error {
    match failure {
        Failure::Read(error) | Failure::Write(error) => error,
        Failure::Stopped { position, message, lacking, .. } => {
            let why = lacking.map_or(message.into(), super::accept::lacking);
            io::Error::other(phrase!("at-line", line = position.to_string(), why))
        }
        other => io::Error::other(other),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::source::Opened;

    include!("../../tests/folder/conversions.rs");

    #[test]
    fn saving_as_utf8_gives_what_the_commands_give() {
        for (name, from, input, wanted) in conversions() {
            let folder = tempfile::tempdir().unwrap();
            let path = folder.path().join(name);
            std::fs::write(&path, input).unwrap();
            let (original, source) = (Original::of(&path).unwrap(), Opened::path(&path).unwrap());
            let job = Job {
                version: Version::unedited(source.buffer(0).unwrap().source, 0),
                part: None,
                encoding: from.parse().unwrap(),
                guess: None,
                records: None,
                container: None,
                form: Form::plain(Encoding::UTF_8),
                target: Target::at(&path, Some(&original)).unwrap(),
            };
            job.run(&Watch::default()).unwrap();
            assert_eq!(std::fs::read(&path).unwrap(), wanted, "{name}");
        }
    }
}
