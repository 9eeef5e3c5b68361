//! URL dialects and string escapes, as tables.

mod charset;
pub mod compare;
mod dialect;
mod recognise;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
mod unescape;
pub mod url;

pub use charset::Charsets;
pub use dialect::{CharClass, DIALECTS, Dialect};
pub use recognise::run_at;
pub use style::Style;
pub use unescape::{Bytes, Flaw, Problem, continues, unescape, unescape_to_bytes};

use crate::encoding::{Encoding, Unencodable};

/// One way to write a text.
pub struct Spelling {
    /// The name of a style or of a URL dialect.
    pub name: &'static str,
    /// Fails in a style of bytes, if the encoding lacks a character.
    pub text: Result<String, Unencodable>,
}

/// `text` in every style, then in every URL dialect.
pub fn spellings(text: &str, encoding: Encoding) -> Vec<Spelling> {
    let styles = Style::ALL.into_iter().filter(|&style| style != Style::Percent);
    let styles =
        styles.map(|style| Spelling { name: style.name(), text: style.escape(text, encoding) });
    let dialects = DIALECTS
        .iter()
        .map(|dialect| Spelling { name: dialect.name, text: Ok(dialect.encode(text, encoding)) });
    styles.chain(dialects).collect()
}

/// Whether two names are the same but for case and punctuation.
fn same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_ascii_lowercase().replace(['-', '_', '.', ' '], "");
    letters(one) == letters(other)
}
