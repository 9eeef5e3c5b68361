//! A copy of a zip file, with new names or contents for some members.
//!
//! Records are patched, not written anew, so whatever else they hold survives: times, attributes,
//! encryption and fields that nobody here knows. The offsets below are those of PKWARE's APPNOTE.

use std::io::{self, Read, Write};

use flate2::write::DeflateEncoder;
use flate2::{Compression, CrcReader};
use rawzip::CompressionMethod;

use super::{Entry, UNICODE_PATH, Zip, ZipError, unicode_text};
use crate::container::archive::MemberUpdate;
use crate::container::limits::Spool;
use crate::source::Source;

/// The checksum and the sizes follow the data, and are not in the header.
const HAS_DESCRIPTOR: u16 = 1 << 3;
const IS_UTF8: u16 = 1 << 11;
const ZIP64: u16 = 0x0001;
const UNICODE_COMMENT: u16 = 0x6375;
/// A 32-bit field with this value is found among the 64-bit ones.
const IN_ZIP64: u32 = u32::MAX;
const ZIP64_VERSION: u16 = 45;
const END_LENGTH: usize = 22;
const LOCATOR: &[u8] = b"PK\x06\x07";
const LOCATOR_LENGTH: u64 = 20;

/// Where the fields of a record are.
struct Layout {
    length: usize,
    flags: usize,
    /// The checksum, which the packed and the unpacked size follow.
    crc: usize,
    /// The lengths of the name, the extra fields and, in the directory, the comment.
    lengths: &'static [usize],
}

const HEADER: Layout = Layout { length: 30, flags: 6, crc: 14, lengths: &[26, 28] };
const DIRECTORY: Layout = Layout { length: 46, flags: 8, crc: 16, lengths: &[28, 30, 32] };
const DIRECTORY_VERSION: usize = 6;
const DIRECTORY_SIZES: [usize; 2] = [20, 24];
const DIRECTORY_OFFSET: usize = 42;

struct Record {
    layout: &'static Layout,
    fixed: Vec<u8>,
    name: Vec<u8>,
    extra: Vec<u8>,
    comment: Vec<u8>,
}

/// The checksum, the packed size and the unpacked size of new contents.
type Sums = [u32; 3];

/// Packs new contents by the method that the old ones had.
fn pack(entry: &Entry, contents: impl Read) -> Result<(Source, Sums), ZipError> {
    let (mut contents, mut packed) = (CrcReader::new(contents), Spool::new()?);
    let size = match entry.method {
        CompressionMethod::STORE => io::copy(&mut contents, &mut packed)?,
        CompressionMethod::DEFLATE => {
            let mut packer = DeflateEncoder::new(&mut packed, Compression::default());
            let size = io::copy(&mut contents, &mut packer)?;
            packer.finish().map(|_| size)?
        }
        other => return Err(ZipError::Method(other)),
    };
    if size.max(packed.size()) >= IN_ZIP64.into() {
        return Err(ZipError::TooLong);
    }
    let sums = [contents.crc().sum(), packed.size() as u32, size as u32];
    Ok((packed.into_source()?, sums))
}

impl Zip {
    /// No member is unpacked.
    pub fn write(
        &self,
        changes: &[MemberUpdate],
        contents: &Source,
        out: impl Write,
    ) -> io::Result<()> {
        let mut out = Counted { out, count: 0 };
        let placed = self.copy_members(changes, contents, &mut out)?;
        let start = out.count;
        for ((entry, change), (offset, sums)) in self.entries.iter().zip(changes).zip(placed) {
            let mut record = self.record(&DIRECTORY, entry.record)?;
            record.rename(change);
            if let Some(sums) = sums {
                record.set_sums(sums);
                record.put(DIRECTORY_OFFSET, &[0; 4]);
            }
            record.set_offset(offset)?;
            record.write(&mut out)?;
        }
        Ok(self.write_end(start, &mut out)?)
    }

    /// Copies all that is before the directory. Returns where each member's header went, and the sums
    /// of its new contents.
    fn copy_members(
        &self,
        changes: &[MemberUpdate],
        contents: &Source,
        out: &mut Counted<impl Write>,
    ) -> Result<Vec<(u64, Option<Sums>)>, ZipError> {
        let mut order: Vec<usize> = (0..self.entries.len()).collect();
        order.sort_by_key(|&index| self.entries[index].header);
        // `copied` is `None` after new contents, since the old ones and their descriptor are dropped.
        let (mut placed, mut copied, mut data_end) = (vec![(0, None); order.len()], Some(0), 0);
        for index in order {
            let (entry, change) = (&self.entries[index], &changes[index]);
            let data = self.zip.get_entry(entry.place)?.compressed_data_range();
            if entry.header < data_end || data.1 > self.zip.directory_offset() {
                return Err(ZipError::Broken("its members overlap"));
            }
            self.copy(copied.unwrap_or(entry.header), entry.header, out)?;
            let new = change
                .contents
                .as_ref()
                .map(|it| contents.reader(it.start).take(it.end - it.start));
            let (packed, sums) = new.map(|it| pack(entry, it)).transpose()?.unzip();
            placed[index] = (out.count, sums);
            let mut header = self.record(&HEADER, entry.header)?;
            header.rename(change);
            sums.into_iter().for_each(|sums| header.set_sums(sums));
            header.write(out)?;
            (copied, data_end) = (packed.is_none().then_some(data.0), data.1);
            packed.map(|it| io::copy(&mut it.reader(0), out)).transpose()?;
        }
        let end = self.zip.directory_offset();
        self.copy(copied.unwrap_or(end), end, out)?;
        Ok(placed)
    }

    /// The records that say where the directory is, the archive's comment, and whatever follows.
    fn write_end(&self, start: u64, out: &mut Counted<impl Write>) -> Result<(), ZipError> {
        let (count, size) = (self.entries.len() as u64, out.count - start);
        let old_end = self.zip.eocd_offset();
        let had_zip64 = self.bytes(old_end.saturating_sub(LOCATOR_LENGTH), 4)? == LOCATOR;
        if had_zip64 || count >= 0xFFFF || start.max(size) >= IN_ZIP64.into() {
            let (at, version) = (out.count, ZIP64_VERSION.to_le_bytes());
            let [rest, count, size, start, at] = [44, count, size, start, at].map(u64::to_le_bytes);
            let record: [&[u8]; 9] =
                [b"PK\x06\x06", &rest, &version, &version, &[0; 8], &count, &count, &size, &start];
            out.write_all(&record.concat())?;
            out.write_all(&[LOCATOR, &[0; 4], &at, &1u32.to_le_bytes()].concat())?;
        }
        let count = u16::try_from(count).unwrap_or(u16::MAX).to_le_bytes();
        let [size, start] =
            [size, start].map(|it| u32::try_from(it).unwrap_or(IN_ZIP64).to_le_bytes());
        let end: [&[u8]; 6] = [b"PK\x05\x06", &[0; 4], &count, &count, &size, &start];
        out.write_all(&end.concat())?;
        // The last field of the end record is the comment's length.
        self.copy(old_end + END_LENGTH as u64 - 2, self.source().size(), out)
    }

    fn copy(&self, start: u64, end: u64, out: &mut impl Write) -> Result<(), ZipError> {
        let copied = io::copy(&mut self.source().reader(start).take(end - start), out)?;
        if copied == end - start { Ok(()) } else { Err(ZipError::Broken("it is cut short")) }
    }

    fn bytes(&self, offset: u64, length: usize) -> Result<Vec<u8>, ZipError> {
        let bytes = self.source().read(offset, length)?;
        if bytes.len() == length { Ok(bytes) } else { Err(ZipError::Broken("it is cut short")) }
    }

    fn record(&self, layout: &'static Layout, offset: u64) -> Result<Record, ZipError> {
        let fixed = self.bytes(offset, layout.length)?;
        let length =
            |part: usize| layout.lengths.get(part).map_or(0, |&at| u16_at(&fixed, at).into());
        let mut name = self.bytes(offset + layout.length as u64, (0..3).map(length).sum())?;
        let mut extra = name.split_off(length(0));
        let comment = extra.split_off(length(1));
        Ok(Record { layout, fixed, name, extra, comment })
    }
}

impl Record {
    fn set_sums(&mut self, sums: Sums) {
        let flags = u16_at(&self.fixed, self.layout.flags) & !HAS_DESCRIPTOR;
        self.put(self.layout.flags, &flags.to_le_bytes());
        self.put(self.layout.crc, &sums.map(u32::to_le_bytes).concat());
        self.take_field(ZIP64);
    }

    fn rename(&mut self, change: &MemberUpdate) {
        let Some(name) = change.name.as_ref().map(String::as_bytes) else { return };
        self.name = name.to_vec();
        let flags = u16_at(&self.fixed, self.layout.flags) | IS_UTF8;
        self.put(self.layout.flags, &flags.to_le_bytes());
        self.take_field(UNICODE_PATH);
        // Info-ZIP's unzip ignores the flag on an entry that was made on FAT, but believes this field.
        let field = [&[1], &crc32fast::hash(name).to_le_bytes()[..], name].concat();
        if let Ok(length) = u16::try_from(field.len())
            && u16::try_from(self.extra.len() + 4 + field.len()).is_ok()
        {
            // It goes first, since padding that is no field may end the others.
            let head = [UNICODE_PATH, length].map(u16::to_le_bytes).concat();
            self.extra = [head, field, std::mem::take(&mut self.extra)].concat();
        }
        // The flag speaks for the comment too, and Java refuses an archive where that is untrue.
        let restated = self.take_field(UNICODE_COMMENT);
        if let Some(text) = restated.and_then(|field| unicode_text(&field, &self.comment)) {
            self.comment = text.into_bytes();
        } else if let (Err(_), Some(encoding)) = (str::from_utf8(&self.comment), change.encoding) {
            let text = encoding.decode(&self.comment);
            if !text.contains(char::REPLACEMENT_CHARACTER) {
                self.comment = text.into_bytes();
            }
        }
    }

    /// Points a directory record at its header, which longer names may have pushed past 4 GiB.
    fn set_offset(&mut self, offset: u64) -> Result<(), ZipError> {
        let is_wide = |at: usize| self.fixed[at..at + 4] == IN_ZIP64.to_le_bytes();
        let was_wide = is_wide(DIRECTORY_OFFSET);
        if !was_wide && offset < IN_ZIP64.into() {
            self.put(DIRECTORY_OFFSET, &(offset as u32).to_le_bytes());
            return Ok(());
        }
        // The field holds only the values that need it: sizes first, then the offset.
        let at = 8 * DIRECTORY_SIZES.into_iter().filter(|&at| is_wide(at)).count();
        let replaced = at..at + if was_wide { 8 } else { 0 };
        let mut field = self.take_field(ZIP64).unwrap_or_default();
        if field.len() < replaced.end {
            return Err(ZipError::Broken("a Zip64 field is cut short"));
        }
        field.splice(replaced, offset.to_le_bytes());
        let length = u16::try_from(field.len()).map_err(|_| ZipError::TooLong)?;
        self.extra =
            [&ZIP64.to_le_bytes(), &length.to_le_bytes(), &field[..], &self.extra].concat();
        self.put(DIRECTORY_OFFSET, &IN_ZIP64.to_le_bytes());
        let version = u16_at(&self.fixed, DIRECTORY_VERSION).max(ZIP64_VERSION);
        self.put(DIRECTORY_VERSION, &version.to_le_bytes());
        Ok(())
    }

    /// Removes an extra field, and returns its data.
    fn take_field(&mut self, id: u16) -> Option<Vec<u8>> {
        let mut start = 0;
        loop {
            let head = self.extra.get(start..start + 4)?;
            let end = start + 4 + usize::from(u16_at(head, 2));
            if u16_at(head, 0) == id && end <= self.extra.len() {
                return Some(self.extra.drain(start..end).skip(4).collect());
            }
            start = end;
        }
    }

    fn put(&mut self, at: usize, value: &[u8]) {
        self.fixed[at..at + value.len()].copy_from_slice(value);
    }

    fn write(mut self, out: &mut impl Write) -> Result<(), ZipError> {
        let lengths = [self.name.len(), self.extra.len(), self.comment.len()];
        for (&at, length) in self.layout.lengths.iter().zip(lengths) {
            self.put(at, &u16::try_from(length).map_err(|_| ZipError::TooLong)?.to_le_bytes());
        }
        Ok(out.write_all(&[self.fixed, self.name, self.extra, self.comment].concat())?)
    }
}

fn u16_at(bytes: &[u8], at: usize) -> u16 {
    u16::from_le_bytes([bytes[at], bytes[at + 1]])
}

struct Counted<W> {
    out: W,
    count: u64,
}

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let written = self.out.write(bytes)?;
        self.count += written as u64;
        Ok(written)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

#[test]
fn an_offset_past_4_gib_moves_into_the_zip64_field_after_the_sizes() {
    let mut fixed = vec![0; DIRECTORY.length];
    fixed[24..28].fill(0xFF);
    let extra = [&b"UT\x01\0x\x01\0\x08\0"[..], &7u64.to_le_bytes()].concat();
    let mut record = Record { layout: &DIRECTORY, fixed, name: vec![], extra, comment: vec![] };
    for offset in [5 << 32, 9] {
        record.set_offset(offset).unwrap();
        let wide = [7, offset].map(u64::to_le_bytes).concat();
        assert_eq!(record.extra, [&b"\x01\0\x10\0"[..], &wide, b"UT\x01\0x"].concat());
        assert_eq!(record.fixed[DIRECTORY_OFFSET..], [0xFF; 4]);
    }
}
