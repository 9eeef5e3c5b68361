//! An input's findings and edits, in order, and the advice that follows from them.
//!
//! A [`Finder`] takes an input through three steps. `decoding` turns `batches` of its bytes into text, and notes
//! the `pieces` whose bytes are not that text's UTF-8. `repairs` finds the mojibake in the text,
//! field by field if it has a format. `compose` makes one list of edits to the bytes out of both.

pub mod accept;
mod advice;
mod batches;
mod bulk;
mod compose;
mod conversion;
mod cut_short;
mod declarations;
mod decoding;
mod edit;
#[cfg(feature = "cli")]
pub mod files;
mod finder;
pub mod guesses;
mod in_place;
mod intake;
pub mod list;
mod mail_pass;
mod options;
mod pieces;
mod plan;
mod repairs;
pub mod review;
pub mod save;
mod summary;
#[cfg(test)]
mod tests;
mod text_pass;
mod values;
mod walk;

pub use advice::{Advice, Remedy, advise};
pub use conversion::{
    Doubt, Relabelled, is_converted, needs_its_format, stays_as_it_is, sure_encoding,
};
pub use declarations::false_declaration;
pub use edit::{Alternative, Block, Cause, Edit, Warning};
pub use finder::{FindError, Finder, fix_bytes};
pub use in_place::{RewriteError, rewrite_file};
pub use intake::gather;
pub use options::{OnError, Options};
pub use summary::Summary;
pub use values::fix_values;
pub use walk::{Skipped, walk};
