//! A user's own character set, read from a `.tbl` file of `HEX=text` lines. The built-in encodings
//! in which one code can start another (GSM 03.38, VNI) are such tables too.

use std::collections::HashMap;
use std::fs::File;
use std::hash::{Hash, Hasher};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, OnceLock, PoisonError};

use super::mapping::{Mapping, push_code};
use super::token::{Step, TokenKind, character, invalid};
use super::{Encoding, Reason};

const LONGEST_KEY: usize = 4;
/// Bounds how far an encoder must look ahead.
pub const LONGEST_VALUE: usize = 256;
const LARGEST_FILE: u64 = 64 << 20;
const END_MARK: &str = "<end>";

#[derive(Debug, thiserror::Error)]
pub enum TableError {
    #[error("line {line} is not {encoding}; save the table as UTF-8, or use `mojiscope convert`")]
    NotUnicode { line: usize, encoding: Encoding },
    #[error("it has no entries; each line should look like `41=A`")]
    Empty,
    #[error("over 64 MiB, too large for a table")]
    TooLarge,
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A line that was passed over, or that overrode an earlier one.
#[derive(Debug, PartialEq, Eq)]
pub struct Warning {
    pub line: usize,
    pub problem: &'static str,
}

/// A key's bytes under a leading 1 bit, so that `00` and `0000` differ.
type Key = u64;

fn key_of(bytes: &[u8]) -> Key {
    bytes.iter().fold(1, |key, &byte| key << 8 | Key::from(byte))
}

struct Entry {
    /// `None` for a bare key, which is listed but unmapped.
    text: Option<Box<str>>,
    line: u32,
}

#[derive(Default)]
struct Reverse {
    keys: HashMap<&'static str, (u32, Key)>,
    longest_from: HashMap<char, usize>,
}

pub struct Table {
    name: String,
    entries: HashMap<Key, Entry>,
    /// By first byte: bit `n` is set if a key of `n` bytes starts with it.
    lengths: [u8; 256],
    extends_ascii: bool,
    reverse: OnceLock<Reverse>,
}

/// Wherever an encoding is named, a path ending in `.tbl` is a table.
pub fn is_table_path(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("tbl"))
}

static PATHS: Mutex<Vec<(Encoding, PathBuf)>> = Mutex::new(Vec::new());

/// The encoding that a table file defines, called `name`.
pub fn load(path: &Path, name: &str) -> Result<(Encoding, Vec<Warning>), TableError> {
    let mut file = Vec::new();
    if File::open(path)?.take(LARGEST_FILE + 1).read_to_end(&mut file)? as u64 > LARGEST_FILE {
        return Err(TableError::TooLarge);
    }
    let (encoding, warnings) = intern(name, &file)?;
    let mut paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    paths.retain(|known| known.0 != encoding);
    paths.push((encoding, path.to_owned()));
    Ok((encoding, warnings))
}

/// The file that a table was loaded from.
pub fn path_of(encoding: Encoding) -> Option<PathBuf> {
    let paths = PATHS.lock().unwrap_or_else(PoisonError::into_inner);
    paths.iter().find(|known| known.0 == encoding).map(|known| known.1.clone())
}

/// A table is never freed, so the same name and bytes get the same table again.
pub fn intern(name: &str, file: &[u8]) -> Result<(Encoding, Vec<Warning>), TableError> {
    static LOADED: Mutex<Vec<(Vec<u8>, Encoding)>> = Mutex::new(Vec::new());
    let (table, warnings) = Table::parse(name, file)?;
    let mut loaded = LOADED.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some((_, known)) = loaded.iter().find(|it| it.1.name() == name && it.0 == file) {
        return Ok((*known, warnings));
    }
    let encoding = Encoding::from_table(table);
    loaded.push((file.to_vec(), encoding));
    Ok((encoding, warnings))
}

impl Table {
    fn empty(name: &str) -> Self {
        let (entries, reverse) = Default::default();
        Self { name: name.to_owned(), entries, lengths: [0; 256], extends_ascii: false, reverse }
    }

    pub(super) fn from_mapping(name: &str, mapping: &Mapping) -> Self {
        let mut table = Self::empty(name);
        for &(code, c) in &mapping.chars {
            let mut bytes = Vec::new();
            push_code(code, &mut bytes);
            let line = u32::from(!mapping.is_written(code));
            table.insert(&bytes, Entry { text: Some(c.to_string().into()), line });
        }
        let is_itself = |&&(code, c): &&(u32, char)| code == u32::from(c) && c.is_ascii();
        table.extends_ascii = mapping.chars.iter().filter(is_itself).count() == 128;
        table
    }

    fn insert(&mut self, key: &[u8], entry: Entry) -> Option<Entry> {
        self.lengths[usize::from(key[0])] |= 1 << key.len();
        self.entries.insert(key_of(key), entry)
    }

    pub fn parse(name: &str, file: &[u8]) -> Result<(Self, Vec<Warning>), TableError> {
        let text = table_text(file)?;
        let mut table = Self::empty(name);
        let mut warnings = Vec::new();
        for (line, content) in (1..).zip(lines(&text)) {
            if let Err(problem) = table.add_line(content, line as u32) {
                warnings.push(Warning { line, problem });
            }
        }
        if table.entries.is_empty() {
            return Err(TableError::Empty);
        }
        Ok((table, warnings))
    }

    fn add_line(&mut self, content: &str, line: u32) -> Result<(), &'static str> {
        let (key, value) = content.split_once('=').map_or((content, None), |(k, v)| (k, Some(v)));
        let key = key.trim();
        if key.starts_with('#') || key.is_empty() && value.is_none() {
            return Ok(());
        }
        let (digits, text) = match (key.strip_prefix('*'), key.strip_prefix('/')) {
            (Some(digits), _) => (digits, Some(format!("{}\n", value.unwrap_or_default()))),
            (_, Some(digits)) => (digits, Some(value.unwrap_or(END_MARK).to_owned())),
            _ => (key, value.map(str::to_owned)),
        };
        let length = digits.len() / 2;
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'));
        let number = number
            .filter(|_| digits.len() % 2 == 0 && length <= LONGEST_KEY)
            .ok_or("skipped: expected HEX=text with a key of 1 to 4 bytes")?;
        if text.as_ref().is_some_and(|text| text.chars().count() > LONGEST_VALUE) {
            return Err("skipped: the text is longer than 256 characters");
        }
        let bytes = &number.to_be_bytes()[LONGEST_KEY - length..];
        let entry = Entry { text: text.as_deref().map(Box::from), line };
        match self.insert(bytes, entry) {
            Some(old) if old.text.is_some() && old.text.as_deref() != text.as_deref() => {
                Err("this key is defined earlier too; this line wins")
            }
            _ => Ok(()),
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    /// Whether each ASCII byte stands for itself, unless a byte beyond ASCII follows.
    pub fn extends_ascii(&self) -> bool {
        self.extends_ascii
    }

    fn longest_match(&self, bytes: &[u8]) -> Option<(usize, &Entry)> {
        let lengths = self.lengths[usize::from(bytes[0])];
        (1..=LONGEST_KEY.min(bytes.len()))
            .rev()
            .filter(|length| lengths >> length & 1 == 1)
            .find_map(|length| Some((length, self.entries.get(&key_of(&bytes[..length]))?)))
    }

    pub(super) fn step(&'static self, bytes: &[u8]) -> Step {
        let (length, entry) = self.longest_match(bytes).unzip();
        let length = length.unwrap_or(1);
        let Some(text) = entry.and_then(|entry| entry.text.as_deref()) else {
            return invalid(length, Reason::Unassigned);
        };
        text.parse().map_or((length, TokenKind::Text(text)), |c: char| character(length, c))
    }

    /// A place that no key can span is a boundary, wherever the tokens before it start.
    pub(super) fn boundary(&self, window: &[u8], at: usize) -> Option<usize> {
        (LONGEST_KEY - 1..=at).rev().find(|&place| {
            (1..LONGEST_KEY).all(|back| {
                self.longest_match(&window[place - back..]).is_none_or(|(length, _)| length <= back)
            })
        })
    }

    fn reverse(&'static self) -> &'static Reverse {
        self.reverse.get_or_init(|| {
            let mut reverse = Reverse::default();
            for (&key, entry) in &self.entries {
                let Some(text) = entry.text.as_deref() else { continue };
                let Some(first) = text.chars().next() else { continue };
                // Of two keys for one text, the earlier line's is written.
                let earliest = reverse.keys.entry(text).or_insert((entry.line, key));
                *earliest = (*earliest).min((entry.line, key));
                let longest = reverse.longest_from.entry(first).or_default();
                *longest = text.chars().count().max(*longest);
            }
            reverse
        })
    }

    pub(super) fn longest_sequence_from(&'static self, c: char) -> usize {
        self.reverse().longest_from.get(&c).copied().unwrap_or(1)
    }

    pub(super) fn encode(&'static self, text: &str, out: &mut Vec<u8>) -> Option<()> {
        let (_, key) = self.reverse().keys.get(text)?;
        out.extend(&key.to_be_bytes()[key.leading_zeros() as usize / 8 + 1..]);
        Some(())
    }
}

fn table_text(file: &[u8]) -> Result<String, TableError> {
    // Keys are ASCII, so a zero among the first two bytes is UTF-16 without a BOM.
    let unmarked = match file {
        [0, 1..=0x7F, ..] => Encoding::UTF_16BE,
        [1..=0x7F, 0, ..] => Encoding::UTF_16LE,
        _ => Encoding::UTF_8,
    };
    let encoding = Encoding::for_bom(file).unwrap_or(unmarked);
    match encoding.tokens(file).find(|token| token.is_invalid()) {
        None => Ok(encoding.decode(file)),
        Some(bad) => {
            let line = encoding.decode(&file[..bad.offset as usize]).matches('\n').count() + 1;
            Err(TableError::NotUnicode { line, encoding })
        }
    }
}

/// Lines without their ends, except where a raw CR or LF is all of an entry's value.
fn lines(text: &str) -> impl Iterator<Item = &str> {
    let (returns, feeds) = (text.matches('\r').count(), text.matches('\n').count());
    let is_crlf = text.matches("\r\n").count() * 2 > feeds;
    let end = if returns > feeds * 2 && !is_crlf { '\r' } else { '\n' };
    let mut lines = text.split_inclusive(end).peekable();
    std::iter::from_fn(move || {
        let line = lines.next()?;
        let content = line.strip_suffix(end).unwrap_or(line);
        let value = content.split_once('=').map(|(_, value)| value);
        let next_is_blank = lines.peek().is_some_and(|next| matches!(*next, "\n" | "\r\n" | "\r"));
        Some(match value {
            Some("") if next_is_blank => line,
            Some("\r") if !is_crlf => content,
            _ => content.strip_suffix('\r').unwrap_or(content),
        })
    })
}

// A table is equal only to itself.
impl PartialEq for Table {
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other)
    }
}

impl Eq for Table {}

impl Hash for Table {
    fn hash<H: Hasher>(&self, state: &mut H) {
        std::ptr::hash(self, state);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn load(file: &str) -> (Encoding, Vec<usize>) {
        let (table, warnings) = Table::parse("t.tbl", file.as_bytes()).unwrap();
        (Encoding::from_table(table), warnings.iter().map(|warning| warning.line).collect())
    }

    #[test]
    fn unlisted_bytes_are_invalid() {
        let (table, _) = load("00=前\n01=端\n02=工\n03=程\n04=师\n");
        assert_eq!(table.decode(&[0, 1, 2, 3, 4, 5]), "前端工程师\u{FFFD}");
    }

    #[test]
    fn reads_tables_as_people_write_them() {
        let file = "\u{FEFF}# font\r\n\r\n0a==\r\n 0B = \r\n0a0b=the \r\n0C0D\r\n*FE\r\n/FF=[END]\r\n\
                    nonsense\r\n123=x\r\n0102030405=y\r\n1B=\x1B\r\n00=a\r\n0000=b";
        let (table, warned) = load(file);
        assert_eq!(warned, [9, 10, 11]);
        let bytes = b"\x0B\x0A\x0A\x0B\x0C\x0D\xFE\xFF\x1B\0\0\0";
        assert_eq!(table.decode(bytes), " =the \u{FFFD}\n[END]\x1Bba");
        assert_eq!(table.encode("the [END]=").unwrap(), b"\x0A\x0B\xFF\x0A");
    }

    #[test]
    fn raw_line_ends_can_be_values() {
        for end in ["\n", "\r\n"] {
            let file = ["41=A", "0A=\n", "0D=\r", "42=B", "43=C", ""].join(end);
            assert_eq!(load(&file).0.decode(b"A\n\rB"), "A\n\rB", "{end:?}");
        }
        assert_eq!(load("41=A\r42=B\r43=C").0.decode(b"ABC"), "ABC");
    }

    #[test]
    fn a_table_must_be_unicode() {
        let utf16 = Encoding::UTF_16LE.encode("\u{FEFF}41=あ\r\n").unwrap();
        assert!(Table::parse("t", &utf16).is_ok());
        let error = Table::parse("t", b"41=A\n42=\x82\xA0\n").err().unwrap();
        assert!(error.to_string().starts_with("line 2 is not UTF-8"));
    }
}
