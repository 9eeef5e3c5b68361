//! The one error of the library.

use std::io;

use crate::convert::Failure;

/// Why a job was not done.
///
/// ```
/// use mojiscope::{Error, Fixer};
///
/// let program = b"\x7FELF\x02\x01\x01\0\0\0\0\0\0\0\0\0";
/// assert!(matches!(Fixer::new().fix(program), Err(Error::Binary)));
/// ```
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The input is not text. Naming its encoding overrules that.
    #[error("binary data, not text; if it is text, name its encoding")]
    Binary,
    /// The input looks like text, but counts, signs or quotes its bytes, as a patch does. Naming its
    /// encoding overrules that.
    #[error("{kind}; {way_out}")]
    #[non_exhaustive]
    Opaque {
        /// What it is.
        kind: String,
        /// What to do instead.
        way_out: String,
    },
    /// Something cannot be converted. All before it has been written.
    #[error("{line}:{column}: {message} (byte {offset})")]
    #[non_exhaustive]
    Stopped {
        /// In bytes of the input.
        offset: u64,
        /// From 1.
        line: u64,
        /// From 1, in characters.
        column: u64,
        /// What is wrong there.
        message: String,
    },
    /// A language, format, confidence or table is not valid. The message says what would be.
    #[error("{0}")]
    BadOption(String),
    /// The reader failed.
    #[error("cannot read the input")]
    Read(#[source] io::Error),
    /// The writer failed.
    #[error("cannot write the output")]
    Write(#[source] io::Error),
}

impl Error {
    pub(super) fn of(failure: impl Into<Failure>) -> Self {
        match failure.into() {
            Failure::Opaque(kind) if kind.is_binary() => Self::Binary,
            Failure::Opaque(kind) => {
                Self::Opaque { kind: kind.to_string(), way_out: kind.way_out("FILE") }
            }
            Failure::Stopped { offset, position, message, .. } => {
                Self::Stopped { offset, line: position.line(), column: position.column(), message }
            }
            Failure::Read(error) => Self::Read(error),
            Failure::Write(error) => Self::Write(error),
            other @ (Failure::Doubt(..) | Failure::Unsupported(_)) => {
                Self::BadOption(other.to_string())
            }
        }
    }
}
