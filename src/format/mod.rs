//! A structured file as fields: unescaped text with a map to its bytes, and the way back.
//!
//! Nothing is parsed and printed anew. A format's lexer only marks where fields start and end, and
//! its escapings say how their text is spelled, so all outside a change stays byte for byte.

mod capacity;
pub mod constraints;
mod csv;
mod escaping;
mod field;
pub mod http;
pub mod islands;
mod json;
pub mod keyed_lines;
mod lexer;
pub mod mail;
mod markup;
mod nested_keys;
mod php;
mod po;
mod properties;
mod scanner;
pub mod sql;
pub mod transcript;
pub mod vcard;

use std::path::Path;

pub use field::{Change, Field, Interest, Reason, lift, values};
pub use islands::hiding_places;
use lexer::Lexer;
pub use lexer::SpellLabel;
pub use nested_keys::repeated_keys;
pub use php::{counts_bytes_beyond_ascii, keys as php_keys};
pub use properties::escape_beyond_ascii;
pub use scanner::{Label, More, Scanned, Scanner};

type MakeLexer = fn(&str) -> Box<dyn Lexer>;

/// One row of [`FORMATS`].
pub struct Format {
    pub name: &'static str,
    /// Other names for it, and the ends of its files' names.
    extensions: &'static str,
    /// Whether a text that starts so is in this format.
    resembles: fn(&str) -> bool,
    /// Makes a lexer for a text that starts so. Plain text and mail have none.
    lexer: Option<MakeLexer>,
}

const fn row(
    name: &'static str,
    extensions: &'static str,
    resembles: fn(&str) -> bool,
    lexer: Option<MakeLexer>,
) -> Format {
    Format { name, extensions, resembles, lexer }
}

/// Source code and prose may start as data does, and their escapes are there on purpose.
const NEVER_STRUCTURED: &str = "c cc cpp cs css dpr go h hpp java js jsx kt less lua m md mjs pas pl \
    pp ps1 py r rb rs rst scala scss sh srt swift tcl tex toml ts tsx vtt yaml yml";

/// In the order in which a text's start is tried against them.
pub static FORMATS: [Format; 11] = [
    row("mail", "eml mbox mbx mht mhtml", mail::resembles, None),
    row("sql", "mysql", sql::resembles, Some(sql::lexer)),
    row("html", "htm xhtml shtml", markup::resembles_html, Some(markup::html_lexer)),
    row(
        "xml",
        "svg rss atom xsl xslt plist resx xlf xliff tmx kml gpx opf",
        markup::resembles_xml,
        Some(markup::xml_lexer),
    ),
    row("json", "jsonl ndjson geojson jsonc har ipynb", json::resembles, Some(json::lexer)),
    row("po", "pot gettext", po::resembles, Some(po::lexer)),
    row("vcard", "vcf ics vcs ical icalendar", vcard::resembles, Some(vcard::lexer)),
    row("properties", "", |_| false, Some(properties::lexer)),
    row("csv", "psv", csv::resembles, Some(csv::lexer)),
    row("tsv", "tab", |_| false, Some(csv::tab_lexer)),
    row("text", "", |_| false, None),
];

/// SQL whose name tells the dialect.
static POSTGRESQL: Format = row("sql", "pgsql psql", |_| false, Some(sql::postgresql_lexer));

/// The texts of a container. Only a name that the container gives has this format.
pub static TRANSCRIPT: Format =
    row("transcript", transcript::EXTENSION, |_| false, Some(transcript::lexer));

impl Format {
    pub fn named(name: &str) -> Option<&'static Self> {
        let name = name.trim().to_ascii_lowercase();
        let is_its = |format: &&Self| {
            format.name == name || format.extensions.split_whitespace().any(|it| it == name)
        };
        FORMATS.iter().chain([&POSTGRESQL]).find(is_its)
    }

    /// The format that a file's name settles, `Some(None)` being plain text. `None` if the name
    /// leaves it to the content.
    pub fn by_name(path: Option<&Path>) -> Option<Option<&'static Self>> {
        let extension = path?.extension()?.to_string_lossy();
        if extension == transcript::EXTENSION {
            return Some(Some(&TRANSCRIPT));
        }
        if NEVER_STRUCTURED.split_whitespace().any(|it| it.eq_ignore_ascii_case(&extension)) {
            return Some(None);
        }
        Self::named(&extension).filter(|format| !format.is("text")).map(Some)
    }

    /// The format of a file with this name and this start; `None` for plain text.
    pub fn of(path: Option<&Path>, head: &str) -> Option<&'static Self> {
        let head = head.trim_start_matches('\u{FEFF}');
        Self::by_name(path).unwrap_or_else(|| FORMATS.iter().find(|it| (it.resembles)(head)))
    }

    pub fn is(&self, name: &str) -> bool {
        self.name == name
    }

    /// What finds the fields of a text that starts so, if the format has fields.
    pub fn scanner(&self, head: &str) -> Option<Scanner> {
        Some(Scanner::new(self.lexer?(head.trim_start_matches('\u{FEFF}'))))
    }
}

impl std::fmt::Debug for Format {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(self.name)
    }
}
