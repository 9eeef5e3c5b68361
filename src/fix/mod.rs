//! An input's edits, in order.
//!
//! A [`Finder`] takes an input through three steps. `decoding` turns `batches` of its bytes into text, and notes
//! the `pieces` whose bytes are not that text's UTF-8. `repairs` finds the mojibake in the text,
//! field by field if it has a format. `compose` makes one list of edits to the bytes out of both,
//! and `verify` holds back those that would break the file's structure.

mod batches;
mod bulk;
mod compose;
mod cut_short;
mod declarations;
mod decoding;
mod dump;
mod edit;
mod finder;
mod folds;
mod mail_parts;
mod mail_pass;
mod options;
mod pieces;
mod plan;
mod repairs;
mod summary;
#[cfg(test)]
mod tests;
mod text_pass;
mod values;
mod verify;

pub use declarations::{Labeller, NoTrueLabel, false_declaration, relabellings};
pub use edit::{Alternative, Block, Cause, Edit, Warning};
pub use finder::{FindError, Finder, fix_bytes};
pub use options::{OnError, Options};
pub use plan::{is_ascii, raw_format};
pub use summary::Summary;
pub use values::fix_values;
