//! The one error of the library.

use std::io;

use crate::fix::FindError;
use crate::scan::{ConvertError, Obstacle};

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
    pub(super) fn of_finding(error: FindError) -> Self {
        match error {
            FindError::Binary => Self::Binary,
            FindError::Stopped { offset, line, column, cause } => {
                Self::Stopped { offset, line, column, message: cause.sentence() }
            }
            FindError::Read(error) => Self::Read(error),
        }
    }

    pub(super) fn of_converting(error: ConvertError) -> Self {
        match error {
            ConvertError::Stopped { offset, position, obstacle } => {
                let message = match obstacle {
                    Obstacle::Invalid(fault) => fault.message,
                    Obstacle::Lacking(lack) => lack.to_string(),
                };
                Self::Stopped { offset, line: position.line(), column: position.column(), message }
            }
            ConvertError::Read(error) => Self::Read(error),
            ConvertError::Write(error) => Self::Write(error),
        }
    }
}
