//! URL dialects, string escapes and the notations of tools, as tables. `format/` uses its [`readers`].

mod charset;
pub mod compare;
mod dialect;
mod equivalent;
mod host;
mod notation;
mod parts;
pub mod readers;
mod recognise;
mod run;
mod style;
mod syntax;
#[cfg(test)]
mod tests;
mod unescape;
pub mod url;
mod wrapped;

pub use charset::Charsets;
pub use dialect::{DIALECTS, Dialect};
pub use run::run_at;
pub use style::Style;
pub use unescape::{Bytes, Problem, Unescaped, hidden_text, unescape, unescape_to_bytes};
pub use wrapped::{LONGEST_LINE, Line, Unwrapper};
