//! gzip: one input of any kind, packed.

use std::io::{self, BufRead, BufReader, Cursor, Read, Write};
use std::path::{Path, PathBuf};

use flate2::bufread::GzDecoder;
use flate2::write::GzEncoder;
use flate2::{Compression, GzBuilder};

use super::limits::check_growth;
use super::{broken, extension_of};
use crate::diagnosis::{Clues, HEAD};
use crate::source::{Opened, Source, Stream};

const MAGIC: &[u8] = b"\x1F\x8B\x08";
/// Each extension, and that of the file inside.
const EXTENSIONS: [(&str, &str); 4] = [("gz", ""), ("gzip", ""), ("tgz", "tar"), ("svgz", "svg")];

pub fn starts(head: &[u8]) -> bool {
    head.starts_with(MAGIC)
}

/// `a.csv` for `a.csv.gz`. A name that does not tell of gzip stays.
pub fn inner_name(name: &Path) -> PathBuf {
    let extension = extension_of(name);
    let inner = EXTENSIONS.iter().find(|row| row.0 == extension);
    inner.map_or_else(|| name.to_owned(), |row| name.with_extension(row.1))
}

/// Whether what it holds, under that name, does not start as binary data.
pub(super) fn holds_text(packed: &Source, inner_name: &Path) -> io::Result<bool> {
    let mut head = Vec::new();
    unpack(packed.reader(0)).take(HEAD as u64).read_to_end(&mut head)?;
    Ok(!Clues::named(Some(inner_name)).is_binary(&head))
}

/// What an input holds if it is gzip, else the input itself. A pipe is not waited for.
pub fn unpacked(opened: Opened) -> io::Result<Opened> {
    Ok(match opened {
        Opened::Seekable(source) if starts(&source.read(0, MAGIC.len())?) => {
            Opened::Stream(unpack(source.reader(0)))
        }
        Opened::Seekable(source) => Opened::Seekable(source),
        Opened::Stream(stream) => Opened::Stream(Box::new(Undecided { stream, is_decided: false })),
    })
}

/// A pipe whose first read tells whether it is gzip.
struct Undecided {
    stream: Stream,
    is_decided: bool,
}

impl Read for Undecided {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if std::mem::replace(&mut self.is_decided, true) {
            return self.stream.read(buffer);
        }
        let count = self.stream.read(buffer).inspect_err(|_| self.is_decided = false)?;
        if count == 0 || !MAGIC.starts_with(&buffer[..count.min(MAGIC.len())]) {
            return Ok(count);
        }
        let mut head = buffer[..count].to_vec();
        let missing = MAGIC.len().saturating_sub(count) as u64;
        self.stream.by_ref().take(missing).read_to_end(&mut head)?;
        let (is_gzip, rest) =
            (starts(&head), std::mem::replace(&mut self.stream, Box::new(io::empty())));
        let whole = Cursor::new(head).chain(rest);
        self.stream = if is_gzip { unpack(whole) } else { Box::new(whole) };
        self.stream.read(buffer)
    }
}

pub fn unpack(packed: impl Read + Send + 'static) -> Stream {
    // What the limit lacks of `u64::MAX` is how much has been read.
    let packed = BufReader::with_capacity(1 << 16, packed).take(u64::MAX);
    Box::new(Members { decoder: Some(GzDecoder::new(packed)), unpacked: 0 })
}

/// The members of a gzip file, one after another, as `zcat` gives them.
struct Members<R> {
    /// `None` after the last.
    decoder: Option<GzDecoder<io::Take<R>>>,
    unpacked: u64,
}

impl<R: BufRead> Read for Members<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while let Some(decoder) = self.decoder.as_mut().filter(|_| !buffer.is_empty()) {
            let count = decoder.read(buffer).map_err(in_words)?;
            self.unpacked += count as u64;
            check_growth(u64::MAX - decoder.get_ref().limit(), self.unpacked)?;
            if count > 0 {
                return Ok(count);
            }
            let goes_on = skip_padding(decoder.get_mut())?;
            let rest = self.decoder.take().filter(|_| goes_on).map(GzDecoder::into_inner);
            self.decoder = rest.map(GzDecoder::new);
        }
        Ok(0)
    }
}

/// Tape drives and some writers pad with NULs. Returns whether anything follows those.
fn skip_padding(packed: &mut impl BufRead) -> io::Result<bool> {
    loop {
        let bytes = packed.fill_buf()?;
        match bytes.iter().take_while(|&&byte| byte == 0).count() {
            0 => return Ok(!bytes.is_empty()),
            count => packed.consume(count),
        }
    }
}

fn in_words(error: io::Error) -> io::Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => broken("gzip file", "it is cut short"),
        io::ErrorKind::InvalidInput | io::ErrorKind::InvalidData => broken("gzip file", error),
        _ => error,
    }
}

/// Packs under the name, the comment and the time that `old` has. Its extra field is dropped, since
/// that usually indexes the old blocks.
pub fn packer<W: Write>(old: &Source, out: W) -> GzEncoder<W> {
    let (old, mut builder) = (GzDecoder::new(BufReader::new(old.reader(0))), GzBuilder::new());
    if let Some(header) = old.header() {
        builder = builder.mtime(header.mtime()).operating_system(header.operating_system());
        if let Some(name) = header.filename() {
            builder = builder.filename(name);
        }
        if let Some(comment) = header.comment() {
            builder = builder.comment(comment);
        }
    }
    builder.write(out, Compression::default())
}
