//! A zip file's directory, and the bytes of its members.

mod copy;

use std::io::{self, Read};

use flate2::CrcReader;
use flate2::read::DeflateDecoder;
use rawzip::{CompressionMethod, ReaderAt, ZipArchive, ZipArchiveEntryWayfinder, ZipLocator};

use super::archive::Member;
use super::limits::check_growth;
use crate::source::{Source, Stream};

/// The numbers of FAT, HPFS, NTFS (in two lists) and VFAT, as the system that added a member.
const DOS_SYSTEMS: [u8; 5] = [0, 6, 10, 11, 14];
/// The extra field that holds a UTF-8 name beside a legacy one.
const UNICODE_PATH: u16 = 0x7075;

#[derive(Debug, thiserror::Error)]
enum ZipError {
    #[error("it is no zip file, or its end is cut off; fetch it again, or try zip -FF")]
    NoDirectory,
    #[error("the zip file is broken: {0}; fetch it again, or try zip -FF")]
    Broken(&'static str),
    #[error("it is one part of a split zip file; join the parts with zip -s 0")]
    Split,
    #[error("it is encrypted; unpack it with its password first")]
    Encrypted,
    #[error("it is packed with {0}, and only Deflate is read here; unpack it first")]
    Method(CompressionMethod),
    #[error("a name, a comment or a member would be too long for a zip file")]
    TooLong,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl From<rawzip::Error> for ZipError {
    fn from(error: rawzip::Error) -> Self {
        use rawzip::ErrorKind::{Eof, IO, MissingEndOfCentralDirectory};
        match error.into_kind() {
            MissingEndOfCentralDirectory => Self::NoDirectory,
            IO(error) if error.kind() != io::ErrorKind::UnexpectedEof => Self::Io(error),
            IO(_) | Eof => Self::Broken("a record is cut short"),
            _ => Self::Broken("a record is not where the directory says"),
        }
    }
}

impl From<ZipError> for io::Error {
    fn from(error: ZipError) -> Self {
        if let ZipError::Io(error) = error { error } else { Self::other(error) }
    }
}

pub struct Zip {
    zip: ZipArchive<Bytes>,
    entries: Vec<Entry>,
}

/// How and where a member is stored.
struct Entry {
    size: u64,
    is_encrypted: bool,
    method: CompressionMethod,
    crc: u32,
    place: ZipArchiveEntryWayfinder,
    /// Where its header and its record in the directory start.
    header: u64,
    record: u64,
}

impl Zip {
    /// Reads the directory, and unpacks nothing.
    pub fn open(source: Source) -> io::Result<(Self, Vec<Member>)> {
        Ok(Self::read_directory(source)?)
    }

    fn read_directory(source: Source) -> Result<(Self, Vec<Member>), ZipError> {
        let mut buffer = vec![0; rawzip::MAX_CENTRAL_DIRECTORY_RECORD_SIZE];
        let located =
            ZipLocator::new().locate_in_reader(Bytes(source.clone()), &mut buffer, source.size());
        let zip = located.map_err(|(_, error)| error)?;
        // The end record numbers its own disk; all ones defers to the Zip64 record.
        if !matches!(source.read(zip.eocd_offset() + 4, 2)?[..], [0, 0] | [0xFF, 0xFF]) {
            return Err(ZipError::Split);
        }
        let (mut members, mut entries) = (Vec::new(), Vec::new());
        let mut records = zip.entries(&mut buffer);
        while let Some(record) = records.next_entry()? {
            let stored = record.file_path().as_bytes().to_vec();
            let mut fields = record.extra_fields();
            let field = fields.find(|(id, _)| id.as_u16() == UNICODE_PATH).map(|it| it.1);
            members.push(Member {
                unicode_path: field.and_then(|field| unicode_text(field, &stored)),
                size: record.uncompressed_size_hint(),
                is_folder: stored.ends_with(b"/"),
                stored,
                link: None,
                is_marked: record.flags().is_utf8(),
                is_from_dos: DOS_SYSTEMS
                    .contains(&record.version_made_by().creator_system().as_u8()),
            });
            entries.push(Entry {
                size: record.uncompressed_size_hint(),
                is_encrypted: record.flags().is_encrypted(),
                method: record.compression_method(),
                crc: record.crc32(),
                place: record.wayfinder(),
                header: record.local_header_offset(),
                record: record.central_directory_offset(),
            });
        }
        // Old programs let the count wrap around at 16 bits.
        if members.len() as u16 != zip.entries_hint() as u16 && zip.entries_hint() != 0xFFFF {
            return Err(ZipError::Broken("its directory lacks some members"));
        }
        Ok((Self { zip, entries }, members))
    }

    /// A member's bytes, unpacked as they are read. Reading fails at the end if they are damaged.
    pub fn unpack(&self, index: usize) -> io::Result<Stream> {
        let member = &self.entries[index];
        if member.is_encrypted {
            return Err(ZipError::Encrypted.into());
        }
        let (start, end) =
            self.zip.get_entry(member.place).map_err(ZipError::from)?.compressed_data_range();
        check_growth(end - start, member.size)?;
        let packed = self.source().reader(start).take(end - start);
        let bytes: Stream = match member.method {
            CompressionMethod::STORE => Box::new(packed),
            CompressionMethod::DEFLATE => Box::new(DeflateDecoder::new(packed)),
            other => return Err(ZipError::Method(other).into()),
        };
        Ok(Box::new(Checked { bytes: CrcReader::new(bytes.take(member.size)), crc: member.crc }))
    }

    fn source(&self) -> &Source {
        &self.zip.get_ref().0
    }
}

/// The text of an extra field that restates `legacy` in UTF-8: a version, the CRC of `legacy`, and
/// the text. A program that changes `legacy` alone leaves the CRC wrong.
fn unicode_text(field: &[u8], legacy: &[u8]) -> Option<String> {
    let (&[1, crc @ ..], text) = field.split_first_chunk::<5>()? else { return None };
    let is_current = u32::from_le_bytes(crc) == crc32fast::hash(legacy) && !text.is_empty();
    String::from_utf8(text.to_vec()).ok().filter(|_| is_current)
}

struct Bytes(Source);

impl ReaderAt for Bytes {
    fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        self.0.reader(offset).read(buffer)
    }
}

struct Checked {
    bytes: CrcReader<io::Take<Stream>>,
    crc: u32,
}

impl Read for Checked {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.bytes.read(buffer)?;
        if count == 0 && !buffer.is_empty() && self.bytes.crc().sum() != self.crc {
            return Err(io::Error::other(ZipError::Broken("a member fails its checksum")));
        }
        Ok(count)
    }
}
