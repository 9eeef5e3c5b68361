//! The only code that replaces a file: under the laws of its [`Guard`], unchanged since it was read,
//! and whole or not at all.

mod access;
mod backup;
mod draft;
mod guard;
mod in_place;
mod jobs;
mod original;
mod replacement;
#[cfg(test)]
mod tests;
pub mod undo;

use std::io;

pub use backup::Backup;
pub use guard::{Guard, is_same_file};
pub use in_place::{Done, Method};
pub use jobs::{ConversionError, RepairError, Rewritten};
pub use original::Original;
pub use undo::Journal;

use crate::diagnosis::Opaque;

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is not a regular file; write to another path")]
    NotAFile,
    #[error("it changed after it was read; stop what writes to it, and try again")]
    Changed,
    #[error("the guess at its encoding is only {:.0}% sure", 100.0 * .0)]
    Unsure(f64),
    #[error("it is {0}; write to another path")]
    Opaque(Opaque),
    #[error("its {what} cannot be kept ({cause}); ask its owner, or write to another path")]
    Access { what: String, cause: io::Error },
    #[error("cannot keep the original: {0}")]
    Backup(Box<Refusal>),
    #[error(transparent)]
    Io(#[from] io::Error),
}
