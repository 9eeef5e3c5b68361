//! What a column can hold, and the statement that makes it hold more.

use std::sync::Arc;

use crate::detect::declaration::names::{MYSQL, POSTGRESQL};
use crate::encoding::Encoding;

/// The characters that a charset has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repertoire {
    Unicode,
    /// MySQL's `utf8`, of up to three bytes, and its `ucs2`.
    BasicPlane,
    Of(Encoding),
}

impl Repertoire {
    /// By MySQL's name for a charset, or for a collation of it.
    pub(super) fn of_mysql(name: &str) -> Option<Self> {
        match name.split('_').next()? {
            "utf8" | "utf8mb3" | "ucs2" => Some(Self::BasicPlane),
            "utf8mb4" | "utf16" | "utf16le" | "utf32" | "gb18030" => Some(Self::Unicode),
            charset => MYSQL.read(charset).map(Self::Of),
        }
    }

    pub(super) fn of_postgresql(name: &str) -> Option<Self> {
        let encoding = POSTGRESQL.read(name)?;
        Some(if encoding == Encoding::UTF_8 { Self::Unicode } else { Self::Of(encoding) })
    }

    fn first_lacking(self, text: &str) -> Option<char> {
        match self {
            Self::Unicode => None,
            Self::BasicPlane => text.chars().find(|&c| c > '\u{FFFF}'),
            Self::Of(encoding) => encoding.encode(text).err().map(|lack| lack.character),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Length {
    Characters(usize),
    Bytes(usize),
}

/// What limits the characters of a literal.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Limit {
    Column(Repertoire),
    /// PostgreSQL has one encoding for a whole database.
    Database(Repertoire),
    /// MySQL converts each literal to the connection's charset first.
    Connection(Repertoire),
    /// Under `SET NAMES binary`, bytes go into a column as they are, so UTF-8 needs a UTF-8 column.
    Unconverted,
}

#[derive(Clone)]
pub struct Capacity {
    pub table: Arc<str>,
    pub(super) column: Option<Arc<str>>,
    pub(super) limit: Option<Limit>,
    pub(super) length: Option<Length>,
}

impl Capacity {
    /// Why a text cannot be stored here for the characters that it has, and the way out.
    pub fn lack(&self, text: &str) -> Option<String> {
        let table = &self.table;
        Some(match self.limit? {
            Limit::Column(repertoire) => format!(
                "the column's charset lacks {}; it needs ALTER TABLE `{table}` CONVERT TO CHARACTER \
                 SET utf8mb4 before the rows",
                repertoire.first_lacking(text)?
            ),
            Limit::Database(repertoire) => format!(
                "the database's encoding lacks {}; it needs CREATE DATABASE with ENCODING = 'UTF8'",
                repertoire.first_lacking(text)?
            ),
            Limit::Connection(repertoire) => format!(
                "the connection's charset lacks {}; it needs SET collation_connection = \
                 utf8mb4_general_ci",
                repertoire.first_lacking(text)?
            ),
            Limit::Unconverted if text.is_ascii() => return None,
            Limit::Unconverted => format!(
                "under SET NAMES binary, UTF-8 would go into `{table}` unconverted; dump it with \
                 --default-character-set=utf8mb4"
            ),
        })
    }

    /// Whether a text that is in the dump could not have been in a column that is defined so.
    pub fn is_outgrown_by(&self, text: &str) -> bool {
        // U+FFFD may stand for bytes that are invalid in the dump.
        let is_lacking = |it: Repertoire| it.first_lacking(text).is_some_and(|c| c != '\u{FFFD}');
        matches!(self.limit, Some(Limit::Column(own)) if is_lacking(own))
    }

    /// Why a text that has grown no longer fits, and the way out.
    pub fn excess(&self, old: &str, new: &str) -> Option<String> {
        let (most, measure, unit): (_, fn(&str) -> usize, _) = match self.length? {
            Length::Characters(most) => (most, |text| text.chars().count(), "characters"),
            Length::Bytes(most) => (most, str::len, "bytes"),
        };
        let (table, column) = (&self.table, self.column.as_deref()?);
        (measure(new) > most.max(measure(old))).then(|| {
            format!(
                "the column holds only {most} {unit}; it needs ALTER TABLE {table} with a longer \
                 type for {column} before the rows"
            )
        })
    }
}
