//! A file that holds texts: its members, and the way back.
//!
//! A [`Container`] has *contents* that the rest of the program takes for an ordinary input: what a
//! gzip file holds, or the `transcript` of a workbook, a table or a tag. It is written back from
//! revised contents. To add a kind, implement [`Holder`] in one file and add a row to [`KINDS`].
//!
//! An [`Archive`] holds named files instead: `zip` and `tar`.

mod archive;
mod dbase;
pub mod gzip;
mod id3;
mod limits;
mod office;
#[cfg(test)]
#[path = "../../tests/folder/containers.rs"]
pub mod samples;
mod tar;
#[cfg(test)]
mod tests;
mod transcript;
mod zip;

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use archive::{Archive, Member, MemberUpdate};
pub use limits::{Spool, spool};
use transcript::Visit;

use crate::convert::{Conversion, Failure};
use crate::detect::{Company, Effort, Hints};
use crate::diagnosis::Clues;
use crate::encoding::Encoding;
use crate::fix::Options;
use crate::format::{TRANSCRIPT, transcript::EXTENSION};
use crate::source::{Opened, Source};

/// Why a container that can be read cannot be written back. It travels in an `io::Error`.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Unwritable(pub String);

fn unwritable(why: impl Into<String>) -> io::Error {
    io::Error::other(Unwritable(why.into()))
}

fn broken(noun: &str, what: impl std::fmt::Display) -> io::Error {
    let message = format!("the {noun} is broken: {what}; fetch or export it again");
    io::Error::new(io::ErrorKind::InvalidData, message)
}

/// What a kind is given to open a file by.
struct Candidate<'a> {
    source: &'a Source,
    /// `None` unless it is on disk, where the files beside it may tell more.
    path: Option<&'a Path>,
    /// In lower case.
    extension: String,
    head: Vec<u8>,
}

/// What the user has said of the text.
#[derive(Clone, Copy)]
pub struct Reading<'a> {
    pub encoding: Option<Encoding>,
    pub hints: &'a Hints,
}

/// What a container says of the encoding of its texts.
#[derive(Clone, Debug)]
enum Label {
    /// They are stored in this encoding beyond doubt, and the transcript has them in UTF-8.
    Certain(Encoding),
    /// The transcript has their own bytes, which need not be as `claimed`. `believed` is what the
    /// detector is told to expect.
    Open { claimed: Option<Encoding>, believed: Option<Encoding>, company: Company },
}

/// One file of a kind that has a transcript.
trait Holder: Send + Sync {
    fn label(&self) -> Label;

    /// Shows each text, in an order that never changes.
    fn texts(&self, visit: Visit) -> io::Result<()>;

    /// Writes the whole file, with the texts of a revised transcript.
    fn write(&self, revised: &Source, out: &mut dyn Write) -> io::Result<()>;

    /// What holds text too, but is not in the transcript.
    fn unread(&self) -> Option<&'static str> {
        None
    }

    /// The file that must say that a copy at `path` is UTF-8, and what it must hold.
    fn sidecar(&self, _path: &Path) -> Option<(PathBuf, &'static [u8])> {
        None
    }
}

type Open = fn(&Candidate, Reading) -> io::Result<Arc<dyn Holder>>;

struct Kind {
    /// Its name for scripts, and for people.
    name: &'static str,
    noun: &'static str,
    /// It must be quick, since every binary file of a folder is asked.
    is_it: fn(&Candidate) -> bool,
    /// `None` for gzip, which holds any text.
    open: Option<Open>,
}

#[rustfmt::skip]
static KINDS: [Kind; 4] = [
    Kind { name: "gzip", noun: "a gzip file", is_it: |it| gzip::starts(&it.head), open: None },
    Kind { name: "office", noun: "an office document", is_it: office::is_it, open: Some(office::open) },
    Kind { name: "dbase", noun: "a dBASE table", is_it: dbase::is_it, open: Some(dbase::open) },
    Kind { name: "id3", noun: "audio with an ID3 tag", is_it: id3::is_it, open: Some(id3::open) },
];

/// Clones share the open file.
#[derive(Clone)]
pub struct Container {
    kind: &'static Kind,
    packed: Source,
    holder: Option<Arc<dyn Holder>>,
    inner_name: PathBuf,
}

impl<'a> Candidate<'a> {
    /// Enough for every kind's marks, but those that tell one zip file from another.
    const SIGNATURE_BYTES: usize = 8 << 10;

    fn new(source: &'a Source, name: &'a Path, is_on_disk: bool) -> io::Result<Self> {
        let (extension, head) = (extension_of(name), source.read(0, Self::SIGNATURE_BYTES)?);
        Ok(Self { source, path: is_on_disk.then_some(name), extension, head })
    }

    fn kind(&self) -> Option<&'static Kind> {
        KINDS.iter().find(|kind| (kind.is_it)(self))
    }
}

fn extension_of(name: &Path) -> String {
    name.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// Whether a file of this name labels the container that has the same stem.
pub fn is_sidecar(path: &Path) -> bool {
    extension_of(path) == "cpg"
}

impl Container {
    /// Whether a file presents itself as a container of text. At most its start is unpacked.
    pub fn is_likely(source: &Source, name: &Path) -> bool {
        let is_gzip = source.read(0, 3).is_ok_and(|head| gzip::starts(&head));
        is_gzip && gzip::holds_text(source, &gzip::inner_name(name)).unwrap_or(true)
            || Self::is_likely_transcribed(source, name)
    }

    /// The same for the kinds that have a transcript.
    pub fn is_likely_transcribed(source: &Source, name: &Path) -> bool {
        let kind = Candidate::new(source, name, false).ok().and_then(|it| it.kind());
        kind.is_some_and(|it| it.open.is_some())
    }

    /// The container that the file at `path` is, if it is one.
    pub fn of_file(source: &Source, path: &Path, reading: Reading) -> io::Result<Option<Self>> {
        Self::open(&Candidate::new(source, path, true)?, path, reading)
    }

    /// The same for bytes that have a name, but no folder.
    pub fn of_bytes(source: &Source, name: &Path, reading: Reading) -> io::Result<Option<Self>> {
        Self::open(&Candidate::new(source, name, false)?, name, reading)
    }

    fn open(candidate: &Candidate, name: &Path, reading: Reading) -> io::Result<Option<Self>> {
        let Some(kind) = candidate.kind() else { return Ok(None) };
        let holder = kind.open.map(|open| open(candidate, reading)).transpose()?;
        let inner_name = match holder {
            Some(_) => name.with_extension(EXTENSION),
            None => gzip::inner_name(name),
        };
        Ok(Some(Self { kind, packed: candidate.source.clone(), holder, inner_name }))
    }

    /// Its kind, for scripts.
    pub fn name(&self) -> &'static str {
        self.kind.name
    }

    /// Its kind, with an article.
    pub fn noun(&self) -> &'static str {
        self.kind.noun
    }

    /// The file's own bytes.
    pub fn packed(&self) -> &Source {
        &self.packed
    }

    /// The name that tells the format of its contents.
    pub fn inner_name(&self) -> &Path {
        &self.inner_name
    }

    pub fn has_transcript(&self) -> bool {
        self.holder.is_some()
    }

    /// False for a gzip file of binary data. Only its start is unpacked.
    pub fn holds_text(&self) -> io::Result<bool> {
        Ok(self.holder.is_some() || gzip::holds_text(&self.packed, &self.inner_name)?)
    }

    /// A stream for gzip, and seekable otherwise.
    pub fn contents(&self) -> io::Result<Opened> {
        Ok(match &self.holder {
            Some(holder) => Opened::Seekable(transcript::of(&**holder)?),
            None => Opened::Stream(gzip::unpack(self.packed.reader(0))),
        })
    }

    /// All of its contents, in a temporary file.
    pub fn whole_contents(&self) -> io::Result<Source> {
        match self.contents()? {
            Opened::Seekable(source) => Ok(source),
            Opened::Stream(stream) => spool(stream),
        }
    }

    /// What its texts are stored in, if no detection is needed to tell.
    pub fn certain_encoding(&self) -> Option<Encoding> {
        match self.holder.as_ref()?.label() {
            Label::Certain(encoding) => Some(encoding),
            Label::Open { .. } => None,
        }
    }

    /// What its readers take its texts to be in.
    pub fn claimed_encoding(&self) -> Option<Encoding> {
        match self.holder.as_ref()?.label() {
            Label::Certain(encoding) => Some(encoding),
            Label::Open { claimed, .. } => claimed,
        }
    }

    /// What to read its contents as, if the user has named `given`.
    pub fn encoding(&self, given: Option<Encoding>) -> Option<Encoding> {
        self.certain_encoding().map(|_| Encoding::UTF_8).or(given)
    }

    /// `hints`, with what the container and the files beside it say.
    pub fn hints(&self, hints: &Hints) -> Hints {
        match self.holder.as_ref().map(|it| it.label()) {
            Some(Label::Open { believed: declared, company, .. }) => {
                Hints { declared, company, ..hints.clone() }
            }
            _ => hints.clone(),
        }
    }

    /// The options that repair its contents.
    pub fn options(&self, options: &Options) -> Options {
        let (name, hints) = (Some(self.inner_name.clone()), self.hints(&options.hints));
        let options = Options { name, hints, ..options.clone() };
        if self.holder.is_none() {
            return options;
        }
        // A transcript declares nothing, and is of no other kind, whatever its texts look like.
        Options {
            encoding: self.encoding(options.encoding),
            format: Some(&TRANSCRIPT),
            updates_declarations: false,
            minds_comments: false,
            is_forced: true,
            ..options
        }
    }

    /// The same for converting them.
    pub fn conversion(&self, conversion: &Conversion) -> Result<Conversion, Failure> {
        if self.holder.is_none() {
            return Ok(conversion.clone());
        }
        if conversion.to != Encoding::UTF_8 {
            let why = format!("{} is only converted to Unicode; leave out -t", self.noun());
            return Err(Failure::Unsupported(why));
        }
        Ok(Conversion {
            from: self.encoding(conversion.from),
            hints: self.hints(&conversion.hints),
            bom: None,
            minds_format: false,
            is_forced: true,
            ..conversion.clone()
        })
    }

    /// What a reader must know besides its contents.
    pub fn warning(&self) -> Option<&'static str> {
        self.holder.as_ref()?.unread()
    }

    /// Whether its texts are UTF-8 already, and it needs a label that says so.
    pub fn lacks_label(&self, contents: &Source) -> io::Result<bool> {
        let label = self.holder.as_ref().map(|it| it.label());
        if !matches!(label, Some(Label::Open { claimed, .. }) if claimed != Some(Encoding::UTF_8)) {
            return Ok(false);
        }
        let clues = Clues { hints: self.hints(&Hints::default()), ..Clues::default() };
        let detection = clues.recognise(contents, Effort::Thorough)?;
        Ok(!detection.is_plain() && detection.sure_encoding() == Ok(Encoding::UTF_8))
    }

    /// Whether a copy at `path` is to be a container too. Otherwise it is the bare contents.
    pub fn is_packed_at(&self, path: &Path) -> bool {
        match self.holder {
            Some(_) => !["txt", "tsv"].contains(&&*extension_of(path)),
            None => gzip::inner_name(path) != path,
        }
    }

    /// Fails if a copy at `path` would share its sidecar with the original, and so relabel that.
    pub fn check_copy_at(&self, path: &Path) -> io::Result<()> {
        let stem = |path: &Path| {
            let absolute = std::path::absolute(path).ok()?;
            Some((absolute.parent()?.canonicalize().ok()?, absolute.file_stem()?.to_owned()))
        };
        match self.sidecar(path).filter(|_| stem(path) == stem(&self.inner_name)) {
            Some((shared, _)) => Err(unwritable(format!(
                "it would share {} with the original; choose another name",
                shared.display()
            ))),
            None => Ok(()),
        }
    }

    /// Writes the whole file, with `revised` for its contents.
    pub fn pack(&self, revised: &Source, out: &mut dyn Write) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        match &self.holder {
            Some(holder) => holder.write(revised, &mut out)?,
            None => {
                let mut packer = gzip::packer(&self.packed, &mut out);
                io::copy(&mut revised.reader(0), &mut packer)?;
                packer.finish()?;
            }
        }
        out.flush()
    }

    /// The file that must be written beside a copy at `path`, and its bytes.
    pub fn sidecar(&self, path: &Path) -> Option<(PathBuf, &'static [u8])> {
        self.holder.as_ref()?.sidecar(path)
    }
}
