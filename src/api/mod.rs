//! The library's front end: what the commands do, on slices, readers and writers. It holds no policy.

mod checker;
mod converter;
mod detector;
mod error;
mod fixer;
mod table;
#[cfg(test)]
mod tests;

use std::io::{self, Read, Seek};

use tempfile::{SpooledData, SpooledTempFile};

pub use checker::Checker;
pub use converter::Converter;
pub use detector::{Detector, detect};
pub use error::Error;
pub use fixer::{Fixed, FixedText, Fixer, Outcome};

use crate::source::{Opened, Source};

const KEPT_IN_MEMORY: usize = 1 << 20;

/// All of a reader, to be read at any offset. A long one waits in a temporary file.
fn spooled(mut reader: impl Read) -> io::Result<Source> {
    let mut kept = SpooledTempFile::new(KEPT_IN_MEMORY);
    io::copy(&mut reader, &mut kept)?;
    kept.rewind()?;
    Ok(match kept.into_inner() {
        SpooledData::InMemory(bytes) => Source::from_bytes(bytes.into_inner()),
        SpooledData::OnDisk(file) => Opened::file(file)?.buffer(0)?.source,
    })
}
