//! dBASE tables, as in shapefiles: fixed records, whose text columns are padded with spaces.
//!
//! A table's encoding is named by a byte of its header, or by a `.cpg` file beside it, which wins.

use std::fs::{self, File};
use std::io::{self, BufReader, Read, Write};
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::transcript::{Revision, Text, Visit};
use super::{Candidate, Holder, Label, Reading, broken, unwritable};
use crate::detect::Company;
use crate::encoding::Encoding;
use crate::source::Source;

/// The size of the fixed header, and of each column's descriptor.
const ROW: usize = 32;
// Offsets in the header.
const RECORD_LENGTH: usize = 10;
const IS_ENCRYPTED: usize = 15;
const FLAGS: usize = 28;
const CODE_PAGE: usize = 29;
// Offsets in a descriptor.
const TYPE: usize = 11;
const DISPLACEMENT: usize = 12;
const WIDTH: usize = 16;
const COLUMN_FLAGS: usize = 18;

const VERSIONS: &[u8] = b"\x03\x30\x31\x32\x43\x63\x83\x8B\xCB\xE5\xF5\xFB";
const VISUAL_FOXPRO: Range<u8> = 0x30..0x33;
const TYPES: &[u8] = b"CNFDLMBGPYTIVQWO@+0";
const HAS_INDEX: u8 = 1;
/// Visual FoxPro marks so a text column that holds bytes.
const IS_BINARY: u8 = 4;
/// In bytes.
const WIDEST: usize = 254;
const LONGEST_NAME: usize = 10;

/// Each code page, and the values of the header's byte that stand for it.
#[rustfmt::skip]
const CODE_PAGES: [(&str, &[u8]); 24] = [
    ("cp437", &[0x01, 0x09, 0x0B, 0x0D, 0x0F, 0x11, 0x15, 0x18, 0x19, 0x1B]),
    ("cp850", &[0x02, 0x0A, 0x0E, 0x10, 0x12, 0x14, 0x16, 0x1A, 0x1D, 0x25, 0x37]),
    ("cp852", &[0x1F, 0x22, 0x23, 0x40, 0x64, 0x87]), ("cp737", &[0x6A, 0x86]),
    ("cp857", &[0x6B, 0x88]), ("cp860", &[0x24]), ("cp861", &[0x67]), ("cp863", &[0x1C, 0x6C]),
    ("cp865", &[0x08, 0x17, 0x66]), ("cp866", &[0x26, 0x65]), ("cp874", &[0x50, 0x7C]),
    ("cp932", &[0x13, 0x7B]), ("cp936", &[0x4D, 0x7A]), ("cp949", &[0x4E, 0x79]),
    ("cp950", &[0x4F, 0x78]), ("cp1250", &[0xC8]), ("cp1251", &[0xC9]),
    ("cp1252", &[0x03, 0x57, 0x58, 0x59]), ("cp1253", &[0xCB]), ("cp1254", &[0xCA]),
    ("cp1255", &[0x7D]), ("cp1256", &[0x7E]), ("cp1257", &[0xCC]), ("macintosh", &[0x04]),
];

struct Table {
    source: Source,
    /// All that is before the first record.
    header: Vec<u8>,
    columns: Vec<Column>,
    records: u32,
    declared: Option<Encoding>,
}

struct Column {
    name: Vec<u8>,
    /// Its name if that is ASCII, else its number.
    label: String,
    kind: u8,
    is_text: bool,
    /// Within a record.
    range: Range<usize>,
}

pub fn is_it(file: &Candidate) -> bool {
    let Some(head) = file.head.first_chunk::<{ 2 * ROW }>() else { return false };
    let is_dated = head[2] <= 12 && head[3] <= 31;
    let has_column = head[ROW] > b' ' && TYPES.contains(&head[ROW + TYPE]);
    let is_marked = file.extension == "dbf" || head[12..14] == [0, 0] && head[ROW + TYPE - 1] == 0;
    VERSIONS.contains(&head[0]) && is_dated && has_column && is_marked
}

pub fn open(file: &Candidate, _: Reading) -> io::Result<Arc<dyn Holder>> {
    let broken = |what| broken("dBASE table", what);
    let (head, source) = (&file.head, file.source.clone());
    let records = u32::from_le_bytes([head[4], head[5], head[6], head[7]]);
    let (header_length, record_length) = (u16_at(head, 8), u16_at(head, RECORD_LENGTH));
    if head[IS_ENCRYPTED] == 1 {
        return Err(io::Error::other("the dBASE table is encrypted; export it from its program"));
    }
    if header_length as u64 + u64::from(records) * record_length as u64 > source.size() {
        return Err(broken("it is cut short"));
    }
    let header = source.read(0, header_length)?;
    let fits = |it: &Vec<Column>| it.last().is_some_and(|last| last.range.end == record_length);
    let columns = [false, true].into_iter().map(|is_wide| columns(&header, is_wide)).find(fits);
    let columns = columns.ok_or_else(|| broken("its columns do not add up to its records"))?;
    let in_header = CODE_PAGES.iter().find(|row| row.1.contains(&header[CODE_PAGE]));
    let declared = file.path.and_then(|path| read_cpg(&cpg_path(path)));
    let declared = declared.or_else(|| in_header?.0.parse().ok());
    Ok(Arc::new(Table { source, header, columns, records, declared }))
}

fn u16_at(bytes: &[u8], at: usize) -> usize {
    u16::from_le_bytes([bytes[at], bytes[at + 1]]).into()
}

/// With `is_wide`, the width of a text column has two bytes, as Clipper writes it.
fn columns(header: &[u8], is_wide: bool) -> Vec<Column> {
    // A record starts with a byte that says whether it is deleted.
    let mut end = 1;
    let descriptors = header.chunks_exact(ROW).skip(1).take_while(|it| it[0] != b'\r');
    let column = |(index, descriptor): (usize, &[u8])| {
        let (kind, start) = (descriptor[TYPE], end);
        end += match is_wide && kind == b'C' {
            true => u16_at(descriptor, WIDTH),
            false => descriptor[WIDTH].into(),
        };
        let name = value_of(&descriptor[..TYPE]).to_vec();
        let label = match name.is_ascii() {
            true => String::from_utf8_lossy(&name).into_owned(),
            false => format!("column {}", index + 1),
        };
        let is_binary =
            VISUAL_FOXPRO.contains(&header[0]) && descriptor[COLUMN_FLAGS] & IS_BINARY != 0;
        Column { name, label, kind, is_text: kind == b'C' && !is_binary, range: start..end }
    };
    descriptors.enumerate().map(column).collect()
}

/// Without its padding. Some writers end a value with a NUL, and leave old bytes after that.
fn value_of(field: &[u8]) -> &[u8] {
    let value = &field[..memchr::memchr(0, field).unwrap_or(field.len())];
    &value[..value.iter().rposition(|&byte| byte != b' ').map_or(0, |last| last + 1)]
}

/// The `.cpg` that exists, else the one in the letter case of the table's own extension.
fn cpg_path(table: &Path) -> PathBuf {
    let mut paths = ["cpg", "CPG"].map(|extension| table.with_extension(extension));
    if table.extension().is_some_and(|it| it == "DBF") {
        paths.reverse();
    }
    paths.iter().find(|it| fs::symlink_metadata(it).is_ok()).unwrap_or(&paths[0]).clone()
}

fn read_cpg(path: &Path) -> Option<Encoding> {
    let mut text = String::new();
    path.is_file().then(|| File::open(path))?.ok()?.take(256).read_to_string(&mut text).ok()?;
    parse_cpg(&text)
}

/// Programs write `UTF-8`, `1251`, `ANSI 1251`, `OEM 866`, `88592` or `8859-2`.
pub(super) fn parse_cpg(text: &str) -> Option<Encoding> {
    let name = text.trim_start_matches('\u{FEFF}').trim().to_ascii_uppercase();
    let name = name.trim_start_matches("ANSI").trim_start_matches("OEM").trim();
    let spelled = match name.strip_prefix("8859") {
        Some(part) => format!("ISO-8859-{}", part.trim_start_matches(['-', '_'])),
        None if name == "65001" => "UTF-8".to_owned(),
        None if name.bytes().all(|byte| byte.is_ascii_digit()) => format!("cp{name}"),
        None => name.to_owned(),
    };
    spelled.parse().ok().filter(|it: &Encoding| it.codec().is_ascii_compatible())
}

impl Column {
    fn name_place(index: usize) -> String {
        format!("name of column {}", index + 1)
    }

    fn place(&self, record: u32) -> String {
        format!("{}[{}]", self.label, record + 1)
    }
}

impl Table {
    fn record_length(&self) -> usize {
        u16_at(&self.header, RECORD_LENGTH)
    }

    fn for_each_record(
        &self,
        mut visit: impl FnMut(u32, &[u8]) -> io::Result<()>,
    ) -> io::Result<()> {
        let records = self.source.reader(self.header.len() as u64);
        let (mut records, mut record) =
            (BufReader::with_capacity(1 << 16, records), vec![0; self.record_length()]);
        (0..self.records).try_for_each(|number| {
            records.read_exact(&mut record)?;
            visit(number, &record)
        })
    }

    fn revised_names(&self, revision: &mut Revision) -> io::Result<Vec<String>> {
        let revise = |(index, column): (usize, &Column)| {
            let name = revision.of(Text::new(&Column::name_place(index), &column.name))?;
            if name.as_bytes() != column.name && !(1..=LONGEST_NAME).contains(&name.len()) {
                return Err(unwritable(format!(
                    "the column name \"{name}\" takes {} bytes in UTF-8, and dBASE has room for 1 to \
                     {LONGEST_NAME}; shorten it in the inspector, or export to GeoPackage or CSV",
                    name.len()
                )));
            }
            Ok(name)
        };
        self.columns.iter().enumerate().map(revise).collect()
    }

    /// The width that each column needs. None gets narrower.
    fn revised_widths(&self, mut revision: Revision) -> io::Result<Vec<usize>> {
        let mut widths: Vec<usize> = self.columns.iter().map(|it| it.range.len()).collect();
        self.for_each_record(|number, record| {
            for (column, width) in self.columns.iter().zip(&mut widths).filter(|it| it.0.is_text) {
                let place = column.place(number);
                let length =
                    revision.of(Text::new(&place, value_of(&record[column.range.clone()])))?.len();
                if length > WIDEST.max(*width) {
                    return Err(unwritable(format!(
                        "{place} takes {length} bytes in UTF-8, and dBASE has room for {WIDEST}; \
                         shorten it in the inspector, or export to GeoPackage or CSV"
                    )));
                }
                *width = length.max(*width);
            }
            Ok(())
        })?;
        revision.finish().map(|()| widths)
    }

    fn revised_header(&self, names: &[String], widths: &[usize]) -> io::Result<Vec<u8>> {
        let (mut header, mut end) = (self.header.clone(), 1);
        let has_displacements = VISUAL_FOXPRO.contains(&header[0]);
        let descriptors = header.chunks_exact_mut(ROW).skip(1);
        for ((descriptor, column), (name, &width)) in
            descriptors.zip(&self.columns).zip(names.iter().zip(widths))
        {
            if name.as_bytes() != column.name {
                if names.iter().filter(|it| it.eq_ignore_ascii_case(name)).count() > 1 {
                    return Err(unwritable(format!("two columns would be named \"{name}\"")));
                }
                descriptor[..TYPE].fill(0);
                descriptor[..name.len()].copy_from_slice(name.as_bytes());
            }
            if width != column.range.len() {
                descriptor[WIDTH] = width as u8;
            }
            let displacement = &mut descriptor[DISPLACEMENT..DISPLACEMENT + 4];
            if has_displacements || *displacement == (column.range.start as u32).to_le_bytes() {
                displacement.copy_from_slice(&(end as u32).to_le_bytes());
            }
            end += width;
        }
        let length = u16::try_from(end).map_err(|_| {
            unwritable("its records would pass 65,535 bytes; export it to GeoPackage or CSV")
        })?;
        header[RECORD_LENGTH..RECORD_LENGTH + 2].copy_from_slice(&length.to_le_bytes());
        // No value of this byte means UTF-8, and some readers prefer it to the `.cpg`.
        header[CODE_PAGE] = 0;
        Ok(header)
    }
}

impl Holder for Table {
    fn label(&self) -> Label {
        Label::Open { claimed: self.declared, believed: self.declared, company: Company::default() }
    }

    fn texts(&self, visit: Visit) -> io::Result<()> {
        for (index, column) in self.columns.iter().enumerate() {
            visit(Text::new(&Column::name_place(index), &column.name))?;
        }
        self.for_each_record(|number, record| {
            self.columns.iter().filter(|it| it.is_text).try_for_each(|column| {
                visit(Text::new(&column.place(number), value_of(&record[column.range.clone()])))
            })
        })
    }

    fn write(&self, revised: &Source, out: &mut dyn Write) -> io::Result<()> {
        if self.unread().is_some() {
            return Err(unwritable(
                "its memo or varchar columns would stay in the old encoding; export it to CSV, and repair that",
            ));
        }
        if self.header[FLAGS] & HAS_INDEX != 0 {
            return Err(unwritable(
                "its index (.cdx or .mdx) would no longer match; delete the index in its program first",
            ));
        }
        let [mut measuring, mut revision] = [(); 2].map(|()| Revision::new(revised));
        self.revised_names(&mut measuring)?;
        let (widths, names) = (self.revised_widths(measuring)?, self.revised_names(&mut revision)?);
        out.write_all(&self.revised_header(&names, &widths)?)?;
        let mut new = Vec::new();
        self.for_each_record(|number, record| {
            record[..1].clone_into(&mut new);
            for (column, width) in self.columns.iter().zip(&widths) {
                let (field, end) = (&record[column.range.clone()], new.len() + width);
                let revise = || revision.of(Text::new(&column.place(number), value_of(field)));
                let text = column.is_text.then(revise).transpose()?;
                let changed =
                    text.as_ref().map(String::as_bytes).filter(|it| *it != value_of(field));
                new.extend(changed.unwrap_or(field));
                new.resize(end, b' ');
            }
            out.write_all(&new)
        })?;
        let end = self.header.len() as u64 + u64::from(self.records) * self.record_length() as u64;
        io::copy(&mut self.source.reader(end), out).map(drop)
    }

    fn unread(&self) -> Option<&'static str> {
        let has_more = self.columns.iter().any(|it| b"MV".contains(&it.kind));
        has_more.then_some("its memo and varchar columns are not read")
    }

    fn sidecar(&self, path: &Path) -> Option<(PathBuf, &'static [u8])> {
        let path = cpg_path(path);
        (read_cpg(&path) != Some(Encoding::UTF_8)).then_some((path, b"UTF-8"))
    }
}
