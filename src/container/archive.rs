//! A zip or a tar file: members with names, and a copy with some of them changed.

use std::io::{self, Read, Write};
use std::ops::Range;
use std::path::Path;

use super::tar::{self, Tar};
use super::zip::Zip;
use super::{extension_of, gzip};
use crate::encoding::Encoding;
use crate::source::{Source, Stream};

/// Is given a member's index, and its bytes or why it has none.
pub type VisitMember<'a> = &'a mut dyn FnMut(usize, io::Result<&mut dyn Read>) -> io::Result<()>;

pub struct Archive {
    format: Format,
    members: Vec<Member>,
}

enum Format {
    Zip(Box<Zip>),
    Tar(Tar),
}

#[derive(Clone, Debug, Default)]
pub struct Member {
    /// Its whole path, as it is stored.
    pub stored: Vec<u8>,
    /// Unpacked, as the archive claims.
    pub size: u64,
    pub is_folder: bool,
    /// In a tar file, what it points to.
    pub link: Option<Link>,
    /// Whether the archive says that `stored` is UTF-8.
    pub is_marked: bool,
    /// From the extra field that a zip file has for it, unless that is stale.
    pub unicode_path: Option<String>,
    /// Whether DOS or Windows added it, whose archivers write names in the OEM code page.
    pub is_from_dos: bool,
}

#[derive(Clone, Debug)]
pub struct Link {
    pub target: Vec<u8>,
    /// A hard link names a member by its whole path, and a symbolic one starts from its own folder.
    pub is_hard: bool,
}

/// What is new about one member in a copy.
#[derive(Clone, Default)]
pub struct MemberUpdate {
    /// It is marked as UTF-8.
    pub name: Option<String>,
    /// What its comment is in, if that is not UTF-8.
    pub encoding: Option<Encoding>,
    pub link: Option<String>,
    /// Where its bytes are, among all new contents.
    pub contents: Option<Range<u64>>,
}

impl Archive {
    /// Whether a file presents itself as an archive, by its first bytes or by its name.
    pub fn is_likely(source: &Source, name: Option<&Path>) -> bool {
        let starts: [&[u8]; 3] = [b"PK\x03\x04", b"PK\x05\x06", b"PK\x07\x08"];
        name.is_some_and(|it| extension_of(it) == "zip")
            || source.read(0, 4).is_ok_and(|head| starts.contains(&&head[..]))
            || tar::is_it(source)
    }

    /// Lists the members, and keeps none of their contents.
    pub fn open(source: Source) -> io::Result<Self> {
        if tar::is_it(&source) {
            let (tar, members) = Tar::open(source)?;
            return Ok(Self { format: Format::Tar(tar), members });
        }
        let (zip, members) = Zip::open(source)?;
        Ok(Self { format: Format::Zip(zip.into()), members })
    }

    /// In the archive's order, folders included.
    pub fn members(&self) -> &[Member] {
        &self.members
    }

    /// Whether names must be marked as UTF-8, for Windows to read them so.
    pub fn has_marks(&self) -> bool {
        matches!(self.format, Format::Zip(_))
    }

    /// What the name of a copy ends with.
    pub fn extension(&self) -> &'static str {
        match &self.format {
            Format::Zip(_) => "zip",
            Format::Tar(tar) if tar.is_gzipped => "tar.gz",
            Format::Tar(_) => "tar",
        }
    }

    /// Whether it holds a signature of its members, as office documents and Java's archives can.
    pub fn is_signed(&self) -> bool {
        self.members.iter().filter(|it| it.size > 0).any(|member| {
            let name = member.stored.to_ascii_lowercase();
            let is_signature = name.ends_with(b"documentsignatures.xml") || name.ends_with(b".sf");
            name.starts_with(b"_xmlsignatures/") || name.starts_with(b"meta-inf/") && is_signature
        })
    }

    /// A member's bytes, unpacked as they are read. Reading fails if they are damaged.
    pub fn unpack(&self, index: usize) -> io::Result<Stream> {
        match &self.format {
            Format::Zip(zip) => zip.unpack(index),
            Format::Tar(tar) => tar.unpack(index),
        }
    }

    /// Shows the bytes of some members, whose indices rise. A packed tar file is unpacked only once.
    pub fn unpack_each(&self, indices: &[usize], visit: VisitMember) -> io::Result<()> {
        match &self.format {
            Format::Zip(zip) => indices.iter().try_for_each(|&index| match zip.unpack(index) {
                Ok(mut bytes) => visit(index, Ok(&mut bytes)),
                Err(error) => visit(index, Err(error)),
            }),
            Format::Tar(tar) => tar.unpack_each(indices, visit),
        }
    }

    /// Writes a copy. `changes` has an entry for each member, and all else is copied as it stands.
    pub fn write(
        &self,
        changes: &[MemberUpdate],
        contents: &Source,
        out: &mut dyn Write,
    ) -> io::Result<()> {
        let mut out = io::BufWriter::with_capacity(1 << 16, out);
        match &self.format {
            Format::Zip(zip) => zip.write(changes, contents, &mut out)?,
            Format::Tar(tar) if tar.is_gzipped => {
                let mut packer = gzip::packer(&tar.source, &mut out);
                tar.write(changes, contents, &mut packer)?;
                packer.finish()?;
            }
            Format::Tar(tar) => tar.write(changes, contents, &mut out)?,
        }
        out.flush()
    }
}
