//! tar files, bare or in gzip, in the formats of V7, POSIX and GNU.
//!
//! A copy has new headers only for the members that change. The `tar` crate would write all of them
//! anew, and drop the records that it does not know.

use std::io::{self, Read, Write};
use std::ops::Range;

use super::archive::{Link, Member, MemberUpdate, VisitMember};
use super::limits::{LONGEST_PIECE, past};
use super::{gzip, unwritable};
use crate::source::{Source, Stream};

const BLOCK: usize = 512;
// The fields of a header.
const NAME: Range<usize> = 0..100;
const SIZE: Range<usize> = 124..136;
const CHECKSUM: Range<usize> = 148..156;
const TYPE: usize = 156;
const LINK: Range<usize> = 157..257;
const MAGIC: Range<usize> = 257..263;
const PREFIX: Range<usize> = 345..500;
/// Whether more blocks map a sparse file: in its header, and in such a block.
const MAP_GOES_ON: [usize; 2] = [482, 504];
/// The list of members is held in memory, and each takes this much besides its names.
const LARGEST_LIST: usize = 512 << 20;
const MEMBER_OVERHEAD: usize = size_of::<Member>() + size_of::<Entry>();
/// The key that holds the name of a sparse file in a pax header.
const SPARSE_NAME: &[u8] = b"GNU.sparse.name";

type Block = [u8; BLOCK];
/// The keys and values of a pax header.
type Records = Vec<(Vec<u8>, Vec<u8>)>;

pub struct Tar {
    pub source: Source,
    pub is_gzipped: bool,
    entries: Vec<Entry>,
}

/// Where a member stands in the unpacked file.
struct Entry {
    /// Of the first header that is about it.
    start: u64,
    data: Range<u64>,
    is_plain_file: bool,
}

/// All headers of one member.
struct Headers {
    main: Block,
    long_name: Option<Vec<u8>>,
    long_link: Option<Vec<u8>>,
    records: Records,
    sparse_map: Vec<u8>,
}

/// Goes through the unpacked file once.
struct Cursor<'a> {
    tar: &'a Tar,
    bytes: Stream,
    at: u64,
}

fn broken(what: &str) -> io::Error {
    super::broken("tar file", what)
}

fn stream_of(source: &Source, is_gzipped: bool) -> Stream {
    if is_gzipped { gzip::unpack(source.reader(0)) } else { Box::new(source.reader(0)) }
}

fn is_gzipped(source: &Source) -> bool {
    source.read(0, 3).is_ok_and(|head| gzip::starts(&head))
}

pub fn is_it(source: &Source) -> bool {
    let mut first = [0; BLOCK];
    stream_of(source, is_gzipped(source)).read_exact(&mut first).is_ok() && is_header(&first)
}

/// Octal, or big-endian binary after a first byte of 0x80.
fn number(field: &[u8]) -> Option<u64> {
    match field {
        [0x80, rest @ ..] => {
            rest.iter().try_fold(0u64, |sum, &it| Some(sum.checked_mul(256)? + u64::from(it)))
        }
        _ => match str::from_utf8(until_nul(field.trim_ascii_start())).ok()?.trim() {
            "" => Some(0),
            digits => u64::from_str_radix(digits, 8).ok(),
        },
    }
}

fn until_nul(field: &[u8]) -> &[u8] {
    &field[..memchr::memchr(0, field).unwrap_or(field.len())]
}

fn checksum(header: &Block, value: impl Fn(u8) -> i64) -> i64 {
    let byte = |at: usize| if CHECKSUM.contains(&at) { b' ' } else { header[at] };
    (0..BLOCK).map(|at| value(byte(at))).sum()
}

/// Some old programs summed signed bytes, which differs for just the names that matter here.
fn is_header(block: &Block) -> bool {
    let sums = [checksum(block, i64::from), checksum(block, |byte| i64::from(byte as i8))];
    let is_ended = block[CHECKSUM].contains(&0) || block[SIZE].contains(&0);
    is_ended
        && number(&block[CHECKSUM])
            .is_some_and(|stored| stored > 0 && sums.contains(&(stored as i64)))
}

fn padded(length: u64) -> io::Result<u64> {
    length.checked_next_multiple_of(BLOCK as u64).ok_or_else(|| broken("a size is impossible"))
}

/// Each record is its own length, a space, `key=value` and a line feed.
fn parse_records(mut bytes: &[u8]) -> Option<Records> {
    let mut records = Vec::new();
    while bytes.first().is_some_and(|&byte| byte != 0) {
        let space = memchr::memchr(b' ', bytes)?;
        let (record, rest) =
            bytes.split_at_checked(str::from_utf8(&bytes[..space]).ok()?.parse().ok()?)?;
        let record = record.get(space + 1..)?.strip_suffix(b"\n")?;
        let equals = memchr::memchr(b'=', record)?;
        records.push((record[..equals].to_vec(), record[equals + 1..].to_vec()));
        bytes = rest;
    }
    Some(records)
}

fn spell_record((key, value): &(Vec<u8>, Vec<u8>)) -> Vec<u8> {
    let rest = key.len() + value.len() + 3;
    let digits = (rest + rest.to_string().len()).to_string().len();
    [format!("{} ", rest + digits).as_bytes(), key, b"=", value, b"\n"].concat()
}

impl Cursor<'_> {
    fn copy_to(&mut self, end: u64, out: &mut dyn Write) -> io::Result<()> {
        self.at += io::copy(&mut self.bytes.by_ref().take(end.saturating_sub(self.at)), out)?;
        if self.at < end { Err(broken("it is cut short")) } else { Ok(()) }
    }

    fn skip_to(&mut self, end: u64) -> io::Result<()> {
        if self.tar.is_gzipped || end > self.tar.source.size() {
            return self.copy_to(end, &mut io::sink());
        }
        (self.bytes, self.at) = (Box::new(self.tar.source.reader(end)), end);
        Ok(())
    }

    fn read(&mut self, length: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy_to(self.at + length, &mut bytes).map(|()| bytes)
    }

    /// `None` at the end of the archive, which may lack its closing blocks.
    fn headers(&mut self) -> io::Result<Option<Headers>> {
        let (start, (long_name, long_link, records, sparse_map)) = (self.at, Default::default());
        let mut all = Headers { main: [0; BLOCK], long_name, long_link, records, sparse_map };
        let check_length = |end: u64| match end - start > LONGEST_PIECE as u64 {
            true => {
                Err(past(format_args!("a member has over {} MiB of headers", LONGEST_PIECE >> 20)))
            }
            false => Ok(()),
        };
        loop {
            let mut block = Vec::with_capacity(BLOCK);
            self.at += self.bytes.by_ref().take(BLOCK as u64).read_to_end(&mut block)? as u64;
            if block.iter().all(|&byte| byte == 0) {
                return Ok(None);
            }
            all.main = block.try_into().map_err(|_| broken("it is cut short"))?;
            let size = number(&all.main[SIZE]).filter(|_| is_header(&all.main));
            let size = size.ok_or_else(|| broken("a header fails its checksum"))?;
            if !b"LKxX".contains(&all.main[TYPE]) {
                break;
            }
            check_length(self.at.saturating_add(size))?;
            let mut data = self.read(padded(size)?)?;
            data.truncate(size as usize);
            match all.main[TYPE] {
                b'L' => all.long_name = Some(until_nul(&data).to_vec()),
                b'K' => all.long_link = Some(until_nul(&data).to_vec()),
                _ => all.records.extend(
                    parse_records(&data).ok_or_else(|| broken("a pax header is malformed"))?,
                ),
            }
        }
        let mut goes_on = all.main[TYPE] == b'S' && all.main[MAP_GOES_ON[0]] != 0;
        while goes_on {
            check_length(self.at)?;
            let block = self.read(BLOCK as u64)?;
            goes_on = block[MAP_GOES_ON[1]] != 0;
            all.sparse_map.extend(block);
        }
        Ok(Some(all))
    }
}

impl Headers {
    fn record(&self, key: &[u8]) -> Option<&[u8]> {
        self.records.iter().rfind(|it| it.0 == key).map(|it| &*it.1)
    }

    fn is_posix(&self) -> bool {
        self.main[MAGIC] == *b"ustar\0"
    }

    fn name(&self) -> Vec<u8> {
        let stated =
            self.record(SPARSE_NAME).or(self.record(b"path")).or(self.long_name.as_deref());
        let (prefix, name) = (until_nul(&self.main[PREFIX]), until_nul(&self.main[NAME]));
        match stated {
            Some(name) => name.to_vec(),
            None if self.is_posix() && !prefix.is_empty() => [prefix, name].join(&b'/'),
            None => name.to_vec(),
        }
    }

    fn link(&self) -> Option<Link> {
        let target = self.record(b"linkpath").or(self.long_link.as_deref());
        let target = target.unwrap_or(until_nul(&self.main[LINK])).to_vec();
        b"12"
            .contains(&self.main[TYPE])
            .then_some(Link { target, is_hard: self.main[TYPE] == b'1' })
    }

    fn size(&self) -> Option<u64> {
        match self.record(b"size") {
            _ if b"15".contains(&self.main[TYPE]) => Some(0),
            Some(digits) => str::from_utf8(digits).ok()?.parse().ok(),
            None => number(&self.main[SIZE]),
        }
    }

    fn is_plain_file(&self) -> bool {
        b"0\x007".contains(&self.main[TYPE])
            && !self.records.iter().any(|it| it.0.starts_with(b"GNU.sparse"))
    }

    /// Puts a name into its field. Returns it if it needs a long header besides.
    fn set(&mut self, field: Range<usize>, key: &[u8], name: &str) -> Option<Vec<u8>> {
        let (bytes, fitting) = (name.as_bytes(), name.len().min(field.len()));
        self.main[field.clone()].fill(0);
        self.main[field.start..][..fitting].copy_from_slice(&bytes[..fitting]);
        if !self.is_posix() && self.record(key).is_none() {
            return (bytes.len() > fitting).then(|| bytes.to_vec());
        }
        self.records.retain(|it| it.0 != key);
        self.records.push((key.to_vec(), bytes.to_vec()));
        None
    }

    fn apply(&mut self, change: &MemberUpdate) -> io::Result<()> {
        if let Some(name) = &change.name {
            let key = if self.record(SPARSE_NAME).is_some() { SPARSE_NAME } else { b"path" };
            if self.is_posix() {
                self.main[PREFIX].fill(0);
            }
            self.long_name = self.set(NAME, key, name);
        }
        if let Some(target) = &change.link {
            self.long_link = self.set(LINK, b"linkpath", target);
        }
        if let Some(contents) = &change.contents {
            self.records.retain(|it| it.0 != b"size");
            set_size(&mut self.main, contents.end - contents.start)?;
        }
        // This record says that the names are not UTF-8.
        let is_name = |key: &[u8]| key.ends_with(b"path") || key.ends_with(b"name");
        if self.records.iter().all(|it| !is_name(&it.0) || str::from_utf8(&it.1).is_ok()) {
            self.records.retain(|it| it.0 != b"hdrcharset");
        }
        Ok(())
    }

    fn write(mut self, out: &mut dyn Write) -> io::Result<()> {
        let records: Vec<u8> = self.records.iter().flat_map(spell_record).collect();
        let terminated = |name: Option<Vec<u8>>| name.map(|it| [it, vec![0]].concat());
        let extensions = [
            (b'x', "././@PaxHeader", Some(records).filter(|it| !it.is_empty())),
            (b'K', "././@LongLink", terminated(self.long_link.take())),
            (b'L', "././@LongLink", terminated(self.long_name.take())),
        ];
        for (kind, name, data) in extensions {
            let Some(data) = data else { continue };
            let mut header = self.main;
            [NAME, LINK, PREFIX].into_iter().for_each(|field| header[field].fill(0));
            header[..name.len()].copy_from_slice(name.as_bytes());
            header[TYPE] = kind;
            set_size(&mut header, data.len() as u64)?;
            out.write_all(&sealed(header))?;
            write_padded(&data[..], out)?;
        }
        out.write_all(&sealed(self.main))?;
        out.write_all(&self.sparse_map)
    }
}

fn set_size(header: &mut Block, size: u64) -> io::Result<()> {
    let digits = format!("{size:011o}\0");
    if digits.len() > SIZE.len() {
        return Err(unwritable("a member would pass 8 GiB; unpack it, and repair it there"));
    }
    header[SIZE].copy_from_slice(digits.as_bytes());
    Ok(())
}

fn sealed(mut header: Block) -> Block {
    let digits = format!("{:06o}\0 ", checksum(&header, i64::from));
    header[CHECKSUM].copy_from_slice(digits.as_bytes());
    header
}

fn write_padded(mut data: impl Read, out: &mut dyn Write) -> io::Result<()> {
    let length = io::copy(&mut data, out)?;
    out.write_all(&[0; BLOCK][..(padded(length)? - length) as usize])
}

impl Tar {
    pub fn open(source: Source) -> io::Result<(Self, Vec<Member>)> {
        let tar = Self { is_gzipped: is_gzipped(&source), source, entries: Vec::new() };
        let (mut cursor, mut entries, mut members) = (tar.cursor(), Vec::new(), Vec::new());
        let (mut start, mut list_size) = (0, 0);
        while let Some(headers) = cursor.headers()? {
            let impossible = || broken("a size is impossible");
            let size = headers.size().ok_or_else(impossible)?;
            let end = cursor.at.checked_add(padded(size)?).ok_or_else(impossible)?;
            // A global header and a volume's label are no members.
            if !b"gV".contains(&headers.main[TYPE]) {
                let (stored, link) = (headers.name(), headers.link());
                list_size +=
                    MEMBER_OVERHEAD + stored.len() + link.as_ref().map_or(0, |it| it.target.len());
                if list_size > LARGEST_LIST {
                    return Err(past(format_args!(
                        "its list of members has over {} MiB",
                        LARGEST_LIST >> 20
                    )));
                }
                let is_folder = b"5D".contains(&headers.main[TYPE]) || stored.ends_with(b"/");
                members.push(Member { stored, size, is_folder, link, ..Member::default() });
                let (data, is_plain_file) = (cursor.at..cursor.at + size, headers.is_plain_file());
                entries.push(Entry { start, data, is_plain_file });
            }
            cursor.skip_to(end)?;
            start = end;
        }
        drop(cursor);
        Ok((Self { entries, ..tar }, members))
    }

    fn cursor(&self) -> Cursor<'_> {
        Cursor { tar: self, bytes: stream_of(&self.source, self.is_gzipped), at: 0 }
    }

    fn data_of(&self, index: usize) -> io::Result<Range<u64>> {
        let Entry { data, is_plain_file, .. } = &self.entries[index];
        let no_file =
            || io::Error::other("it is a link, a device or a sparse file; unpack it with tar");
        is_plain_file.then(|| data.clone()).ok_or_else(no_file)
    }

    pub fn unpack(&self, index: usize) -> io::Result<Stream> {
        let (data, mut cursor) = (self.data_of(index)?, self.cursor());
        cursor.skip_to(data.start)?;
        Ok(Box::new(cursor.bytes.take(data.end - data.start)))
    }

    pub fn unpack_each(&self, indices: &[usize], visit: VisitMember) -> io::Result<()> {
        let mut cursor = self.cursor();
        indices.iter().try_for_each(|&index| {
            let data = match self.data_of(index) {
                Ok(data) => data,
                Err(error) => return visit(index, Err(error)),
            };
            cursor.skip_to(data.start)?;
            let mut bytes = cursor.bytes.by_ref().take(data.end - data.start);
            visit(index, Ok(&mut bytes))?;
            cursor.at = data.end - bytes.limit();
            Ok(())
        })
    }

    pub fn write(
        &self,
        changes: &[MemberUpdate],
        contents: &Source,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut cursor = self.cursor();
        let changes_something =
            |it: &MemberUpdate| it.name.is_some() || it.link.is_some() || it.contents.is_some();
        for (entry, change) in self.entries.iter().zip(changes).filter(|it| changes_something(it.1))
        {
            cursor.copy_to(entry.start, out)?;
            let mut headers =
                cursor.headers()?.ok_or_else(|| broken("it has changed since it was read"))?;
            headers.apply(change)?;
            headers.write(out)?;
            if let Some(range) = &change.contents {
                write_padded(contents.reader(range.start).take(range.end - range.start), out)?;
                cursor.skip_to(padded(entry.data.end)?)?;
            }
        }
        io::copy(&mut cursor.bytes, out).map(drop)
    }
}
