//! An input's edits, in order.
//!
//! A [`Finder`] has an input diagnosed, and then reads it batch by batch. `repairs` spells what follows
//! from the diagnosis as the format wants,
//! with the `cleanups` that are asked for. `verify` holds that to the laws, and `compose` makes one list
//! of edits to the bytes out of it and the decoding.

mod causes;
mod cleanups;
mod compose;
mod cut_short;
mod declarations;
mod dump;
mod edit;
mod fields;
mod finder;
mod folds;
mod ignored;
mod mail_parts;
mod mail_pass;
mod options;
mod plan;
mod reason;
mod repairs;
mod summary;
#[cfg(test)]
mod tests;
mod text_pass;
mod values;
mod verify;

pub use causes::CauseCount;
pub use declarations::{Labeller, NoTrueLabel, false_declaration, relabellings};
pub use edit::{Alternative, Block, Cause, Edit, Warning};
pub use finder::{FindError, Finder, fix_bytes};
pub use options::{OnError, Options};
pub use plan::{is_ascii, raw_format};
pub use summary::Summary;
pub use values::{fix_plain, fix_values};
