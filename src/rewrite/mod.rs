//! The only code that replaces a file: sure enough, backed up, unchanged since it was read, and
//! whole or not at all.

mod access;
mod backup;
mod in_place;
mod original;
mod repair;
mod replacement;
#[cfg(test)]
mod tests;

use std::io;

pub use backup::Backup;
pub use in_place::{Done, InPlace};
pub use original::Original;
pub use repair::{RewriteError, options_for_file, rewrite_file};
pub use replacement::Replacement;

/// Why a file was left as it is.
#[derive(Debug, thiserror::Error)]
pub enum Refusal {
    #[error("it is not a regular file; write to another path")]
    NotAFile,
    #[error("it changed after it was read; stop what writes to it, and try again")]
    Changed,
    #[error("the guess at its encoding is only {:.0}% sure", 100.0 * .0)]
    Unsure(f64),
    #[error("its {what} cannot be kept ({cause}); ask its owner, or write to another path")]
    Access { what: String, cause: io::Error },
    #[error("cannot keep a backup: {0}")]
    Backup(Box<Refusal>),
    #[error(transparent)]
    Io(#[from] io::Error),
}
