//! The reasons not to replace a file.

use std::io;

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
