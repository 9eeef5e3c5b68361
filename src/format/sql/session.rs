//! The settings that tell the server how to read a dump's text, and the labels in them.

use super::statement::Statements;
use crate::detect::declaration::names::{MYSQL, POSTGRESQL};
use crate::encoding::Encoding;
use crate::format::capacity::Repertoire;
use crate::format::lexer::{SpellLabel, Step, span};

/// The charsets whose default collation is not called `general`.
const COLLATIONS: [(&str, &str); 7] = [
    ("gb", "chinese"),
    ("big5", "chinese"),
    ("cp932", "japanese"),
    ("eucjpms", "japanese"),
    ("euckr", "korean"),
    ("tis620", "thai"),
    ("latin5", "turkish"),
];

#[derive(Clone, Copy, PartialEq)]
enum Setting {
    /// `SET NAMES` and its kin, which hold until they are set again.
    Names,
    /// A dump sets the client's charset around each definition, and then sets it back.
    Client,
    Results,
    Connection,
    /// The collation after `SET NAMES` or a literal, which must belong to their charset.
    Collate,
}

#[derive(Clone, Default)]
pub struct Session {
    /// What `SET NAMES` has last said.
    pub declared: Option<Encoding>,
    /// What the server reads the text as at the moment.
    pub client: Option<Encoding>,
    /// The charset of literals, if it is not the client's.
    pub connection: Option<Repertoire>,
    /// Whether it was told to convert nothing.
    pub is_binary: bool,
    /// Whether the last literal has a charset of its own, which stays as it is.
    pub has_kept_introducer: bool,
}

fn spell_mysql(encoding: Encoding, _: &str) -> Option<String> {
    MYSQL.write(encoding)
}

fn spell_postgresql(encoding: Encoding, _: &str) -> Option<String> {
    POSTGRESQL.write(encoding)
}

fn spell_introducer(encoding: Encoding, _: &str) -> Option<String> {
    Some(format!("_{}", MYSQL.write(encoding)?))
}

fn spell_collation(encoding: Encoding, old: &str) -> Option<String> {
    let (charset, old) = (MYSQL.write(encoding)?, old.to_ascii_lowercase());
    let order = old.split_once('_').map_or("", |split| split.1);
    let language = COLLATIONS.iter().find(|row| charset.starts_with(row.0));
    Some(match order {
        _ if old.starts_with("utf8") && charset.starts_with("utf8") => format!("{charset}_{order}"),
        _ if order == "bin" || order.ends_with("_cs") => format!("{charset}_bin"),
        _ => format!("{charset}_{}_ci", language.map_or("general", |row| row.1)),
    })
}

/// The name at the start of some bytes, and the length of the quotes around it.
fn name_at(rest: &[u8]) -> Option<(usize, &str)> {
    let skip = usize::from(b"'\"".contains(&rest[0]));
    let length = span(&rest[skip..], |it| it.is_ascii_alphanumeric() || b"_-".contains(&it));
    let is_closed = skip == 0 || rest.get(1 + length) == Some(&rest[0]);
    let name = str::from_utf8(&rest[skip..skip + length]).ok()?;
    (is_closed && length > 0).then_some((skip, name))
}

impl Session {
    /// The step for the value of a setting, if `rest` starts with one that is a label.
    pub fn setting(
        &mut self,
        rest: &[u8],
        statements: &Statements,
        is_mysql: bool,
    ) -> Option<Step> {
        let words = statements.words();
        let (setting, is_mysql) = match words {
            [.., "collate"] if statements.is_in_a_definition() || self.has_kept_introducer => {
                return None;
            }
            [.., "collate"] if is_mysql => (Setting::Collate, true),
            // `UPDATE t SET names = 'Mac'` sets a column.
            _ if statements.is_about_a_table() => return None,
            [_, "set", "names"] => (Setting::Names, is_mysql),
            [_, "set", "charset"] | ["set", "character" | "char", "set"] => (Setting::Names, true),
            [_, "set" | "session", "client_encoding"] | [_, "client_encoding", "to"] => {
                (Setting::Names, false)
            }
            [.., "character_set_client"] => (Setting::Client, true),
            [.., "character_set_results"] => (Setting::Results, true),
            [.., "character_set_connection" | "collation_connection"] => {
                (Setting::Connection, true)
            }
            _ => return None,
        };
        // A variable restores what was saved before.
        match (rest[0], setting) {
            (b'@', Setting::Client) => self.client = self.declared,
            (b'@', Setting::Connection) => self.connection = None,
            _ => {}
        }
        self.label(rest, setting, is_mysql)
    }

    /// The step for the name in psql's `\encoding NAME`.
    pub fn psql_encoding(&mut self, rest: &[u8]) -> Option<Step> {
        self.label(rest, Setting::Names, false)
    }

    fn label(&mut self, rest: &[u8], setting: Setting, is_mysql: bool) -> Option<Step> {
        let (skip, name) = name_at(rest)?;
        let (charset, spell): (_, SpellLabel) = match name.split_once('_') {
            _ if !is_mysql => (name, spell_postgresql),
            Some((charset, _)) => (charset, spell_collation),
            None => (name, spell_mysql),
        };
        let encoding = if is_mysql { &MYSQL } else { &POSTGRESQL }.read(charset);
        if setting == Setting::Names && name.eq_ignore_ascii_case("binary") {
            *self = Self { is_binary: true, ..Self::default() };
        }
        let encoding = encoding?;
        match setting {
            Setting::Names => {
                *self =
                    Self { declared: Some(encoding), client: Some(encoding), ..Self::default() };
            }
            Setting::Client => self.client = Some(encoding),
            // The other settings say nothing of the file, but they go along with the client's.
            _ if self.client == Some(encoding) => self.connection = None,
            Setting::Connection => {
                self.connection = Repertoire::of_mysql(&charset.to_ascii_lowercase());
                return None;
            }
            Setting::Results | Setting::Collate => return None,
        }
        Some(Step::Label { skip, length: name.len(), encoding, spell })
    }

    /// The step for a word such as `_latin1`, if a literal with text beyond ASCII follows it.
    pub fn introducer(word: &[u8], after: &[u8]) -> Option<Step> {
        let encoding = MYSQL.read(str::from_utf8(word.strip_prefix(b"_")?).ok()?)?;
        let [quote @ (b'\'' | b'"'), inside @ ..] = after.trim_ascii_start() else { return None };
        let mut at = 0;
        // A literal that goes on out of sight may have such text.
        while let Some(&byte) = inside.get(at).filter(|it| it.is_ascii() && at < 512) {
            let is_escape = byte == b'\\' || byte == *quote && inside.get(at + 1) == Some(quote);
            if byte == *quote && !is_escape {
                return None;
            }
            at += 1 + usize::from(is_escape);
        }
        Some(Step::Label { skip: 0, length: word.len(), encoding, spell: spell_introducer })
    }

    /// Whether the server takes two bytes for one character, though the second may be a backslash or
    /// a backquote. It goes by their ranges alone, in a BLOB too.
    pub fn is_pair(&self, bytes: &[u8]) -> bool {
        let (Some(client), &[lead @ 0x81..=0xFE, trail, ..]) = (self.client, bytes) else {
            return false;
        };
        match client.name() {
            "GBK" | "gb18030" => matches!(trail, 0x40..=0x7E | 0x80..=0xFE),
            "Big5" => matches!((lead, trail), (0xA1..=0xF9, 0x40..=0x7E | 0xA1..=0xFE)),
            "Shift_JIS" => {
                matches!((lead, trail), (..=0x9F | 0xE0..=0xFC, 0x40..=0x7E | 0x80..=0xFC))
            }
            _ => false,
        }
    }

    /// Whether [`Self::is_pair`] holds for any bytes.
    pub fn has_pairs(&self) -> bool {
        self.is_pair(b"\xE0\\")
    }
}
