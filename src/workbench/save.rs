//! Writing an edited input to a file, as it is or in another form.

use std::fs;
use std::io::{self, BufWriter, Read, Seek, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::confidence::Grounds;
use crate::convert::{Doubt, Relabelled, needs_its_format, stays_as_it_is, sure_encoding};
use crate::detect::{Basis, Detection, Effort, detect_source};
use crate::encoding::Encoding;
use crate::fix::{Finder, Options};
use crate::rewrite::{Backup, Done, InPlace, Original, Refusal, Replacement};
use crate::scan::suspicious::LineEnd;
use crate::scan::{Bom, ConvertError, Converter, Obstacle, OnError, Policy, Watch};
use crate::source::{Buffered, Opened, Source, Stream, Version};

const BUFFER: usize = 1 << 20;

/// How the text is written. `None` leaves a thing as it is.
#[derive(Clone, Copy)]
pub struct Form {
    pub encoding: Encoding,
    pub bom: Option<bool>,
    pub line_end: Option<LineEnd>,
    pub is_nfc: bool,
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
        let is_at = |own: &&Original| {
            let real = [own.path(), path].map(|path| fs::canonicalize(path).ok());
            own.path() == path || real[0].is_some() && real[0] == real[1]
        };
        let own = own.filter(is_at);
        let old = match Original::of(path) {
            Err(Refusal::Io(error)) if error.kind() == io::ErrorKind::NotFound => None,
            // The file that was read must still be as it was then.
            now => Some(own.cloned().unwrap_or(now?)),
        };
        Ok(Self { path: path.to_owned(), old, is_own: own.is_some() })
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
    pub target: Target,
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
        let Form { encoding, bom, line_end, is_nfc } = self.form;
        encoding == self.encoding && bom.is_none() && line_end.is_none() && !is_nfc
    }

    /// Of the bytes that are read.
    pub fn size(&self) -> u64 {
        self.part.as_ref().map_or(self.version.draft.size(), |part| part.end - part.start)
    }

    fn grounds(&self) -> Grounds {
        let is_legacy =
            |it: &&Detection| it.basis == Basis::Content && self.encoding != Encoding::UTF_8;
        let guess =
            self.guess.as_ref().filter(is_legacy).filter(|_| self.form.encoding != self.encoding);
        Grounds {
            confidence: guess.map_or(1.0, |guess| guess.confidence),
            is_guess: self.version.is_guess || guess.is_some(),
            is_lossy: self.version.is_lossy,
            ..Grounds::CERTAIN
        }
    }

    pub fn keeps_backup(&self) -> bool {
        self.target.is_own && self.target.exists() && Backup::Auto.is_wanted(&self.grounds())
    }

    pub fn run(self, watch: &Watch) -> Result<Saved, Refusal> {
        let (is_written, backup) = match &self.target.old {
            Some(old) if self.target.is_own => {
                if old.has_changed() {
                    return Err(Refusal::Changed);
                }
                let on_disk = Opened::path(old.path())?.buffer(0)?.source;
                let mut new = InPlace::new(old.clone(), on_disk, false);
                self.write(&mut new, watch)?;
                match new.finish(self.grounds(), Backup::Auto)? {
                    Done::Replaced { backup } => (true, backup),
                    Done::Same | Done::WouldReplace { .. } => (false, None),
                }
            }
            old => {
                let path = &self.target.path;
                let mut new =
                    old.as_ref().map_or_else(|| Replacement::create(path), Replacement::of)?;
                if new.is_special() {
                    return Err(Refusal::NotAFile);
                }
                self.write(&mut new, watch)?;
                (true, new.commit(false)?)
            }
        };
        let (encoding, is_as_shown) = (self.form.encoding, self.is_as_shown());
        Ok(Saved { path: self.target.path, backup, is_written, encoding, is_as_shown })
    }

    fn write(&self, out: &mut (impl Write + Send), watch: &Watch) -> io::Result<()> {
        let start = self.part.as_ref().map_or(0, |part| part.start);
        let source = self.version.draft.source().tail(start);
        if self.is_as_shown() {
            let mut out = BufWriter::with_capacity(BUFFER, out);
            io::copy(&mut watch.over(source.reader(0)).take(self.size()), &mut out)?;
            out.flush()?;
        } else if self.is_converted_by_format(&watch.guard(&source))? {
            self.write_by_format(watch.guard(&source), out, watch)?;
        } else {
            self.write_converted(watch.over(self.relabelled(&source)?), out, watch)?;
        }
        match self.size().checked_sub(1).map(|last| source.read(last, 1)).transpose()? {
            Some(last) if last.is_empty() => {
                Err(io::Error::other("the input has shrunk since it was read"))
            }
            _ => Ok(()),
        }
    }

    /// Fails where `convert` would refuse.
    fn is_converted_by_format(&self, source: &Source) -> io::Result<bool> {
        if self.form.encoding == self.encoding {
            return Ok(false);
        }
        if self.guess.as_ref().is_some_and(|it| it.mixed)
            && sure_encoding(&detect_source(source, Effort::Exhaustive)?) == Err(Doubt::Mixed)
        {
            return Err(io::Error::other(format!("{}; p lists them", Doubt::Mixed)));
        }
        Ok(self.form.encoding == Encoding::UTF_8
            && needs_its_format(source, Some(&self.target.path))?)
    }

    fn write_by_format(
        &self,
        source: Source,
        out: &mut impl Write,
        watch: &Watch,
    ) -> io::Result<()> {
        if self.form.bom.is_some() || self.form.line_end.is_some() || self.form.is_nfc {
            return Err(io::Error::other("convert a mail or a dump first, then change the rest"));
        }
        let options = Options {
            encoding: Some(self.encoding),
            name: Some(self.target.path.clone()),
            repairs: false,
            on_error: crate::fix::OnError::Stop,
            ..Options::default()
        };
        let input = Buffered { source, rest: None };
        let mut finder = Finder::new(input, &options).map_err(io::Error::other)?;
        while let Some(block) = finder.next_block().map_err(io::Error::other)? {
            block.write_to(out)?;
            let _ = watch.advance(block.bytes.len() as u64);
        }
        Ok(())
    }

    /// The bytes, with declarations that will be true in the new encoding.
    fn relabelled(&self, source: &Source) -> io::Result<Stream> {
        let (from, to) = (self.encoding, self.form.encoding);
        // An edited input reads short at each edit, and the declarations need its start at once.
        let head = source.read(0, BUFFER)?;
        let rest = source.reader(head.len() as u64);
        let mut stream: Stream = Box::new(io::Cursor::new(head).chain(rest).take(self.size()));
        if from == to || stays_as_it_is(Some(source), from, to) {
            return Ok(stream);
        }
        Ok(Relabelled::new(&mut stream, Some(&self.target.path), from, to)?.before(stream, true))
    }

    fn write_converted(
        &self,
        bytes: impl Read + Send,
        out: &mut (impl Write + Send),
        watch: &Watch,
    ) -> io::Result<()> {
        let Form { encoding, bom, line_end, is_nfc } = self.form;
        let bom = bom.map_or(Bom::Keep, |is_wanted| if is_wanted { Bom::Add } else { Bom::Strip });
        if bom == Bom::Add && encoding.codec().bom().is_none() {
            return Err(io::Error::other(format!("{encoding} has no BOM")));
        }
        if line_end.is_none() && !is_nfc {
            return convert(bytes, self.encoding, out, encoding, bom);
        }
        let mut text =
            Reshaper { out: tempfile::tempfile()?, held: String::new(), form: self.form };
        convert(bytes, self.encoding, &mut text, Encoding::UTF_8, Bom::Keep)?;
        text.pass_on(text.held.len())?;
        text.out.rewind()?;
        convert(watch.over(text.out), Encoding::UTF_8, out, encoding, bom)
    }
}

/// Stops at the first thing that cannot be converted exactly.
fn convert(
    input: impl Read + Send,
    from: Encoding,
    out: impl Write + Send,
    to: Encoding,
    bom: Bom,
) -> io::Result<()> {
    let policy = Policy { on_error: OnError::Stop, transliterate: false };
    let mut converter = Converter::new(out, to, policy);
    converter.convert(input, from, bom).map_err(|error| match error {
        ConvertError::Read(error) | ConvertError::Write(error) => error,
        ConvertError::Stopped { position, obstacle, .. } => io::Error::other(match obstacle {
            Obstacle::Invalid(fault) => {
                format!("line {position}: {}; correct that first", fault.message)
            }
            Obstacle::Lacking(lack) => format!("line {position}: {lack}"),
        }),
    })?;
    converter.finish().map(drop)
}

/// Changes the line ends and the normalization of UTF-8 that comes in whole characters.
struct Reshaper<W> {
    out: W,
    /// The end of the text so far, which may yet combine with what follows.
    held: String,
    form: Form,
}

impl<W: Write> Reshaper<W> {
    fn pass_on(&mut self, length: usize) -> io::Result<()> {
        let mut text: String = self.held.drain(..length).collect();
        if let Some(end) = self.form.line_end {
            text = text.replace("\r\n", "\n").replace(['\r', '\n'], end.text());
        }
        if self.form.is_nfc {
            text = text.nfc().collect();
        }
        self.out.write_all(text.as_bytes())
    }
}

impl<W: Write> Write for Reshaper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.push_str(str::from_utf8(bytes).map_err(io::Error::other)?);
        let stands_alone = |&(at, c): &(usize, char)| {
            let is_starter = canonical_combining_class(c) == 0;
            let ends_pair = c == '\n' && self.held[..at].ends_with('\r');
            is_starter && !ends_pair && is_nfc_quick([c].into_iter()) == IsNormalized::Yes
        };
        self.pass_on(self.held.char_indices().rfind(stands_alone).map_or(0, |it| it.0))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_or_a_letter_may_be_split_between_writes() {
        let form = Form {
            encoding: Encoding::UTF_8,
            bom: None,
            line_end: Some(LineEnd::CrLf),
            is_nfc: true,
        };
        let mut text = Reshaper { out: Vec::new(), held: String::new(), form };
        for c in "e\u{301}\r\n\u{1112}\u{1161}\u{11AB}\n\rx\r".chars() {
            text.write_all(c.to_string().as_bytes()).unwrap();
        }
        text.pass_on(text.held.len()).unwrap();
        assert_eq!(String::from_utf8(text.out).unwrap(), "é\r\n한\r\n\r\nx\r\n");
    }
}
