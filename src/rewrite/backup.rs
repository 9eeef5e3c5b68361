//! Keeping the original as `NAME.bak`, or `NAME.bak.2` and so on.

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};

use super::Refusal;
use super::new_file::copy_of;
use crate::confidence::Grounds;

/// The bytes in a file's name, on the common file systems.
const LONGEST_NAME: usize = 255;

/// When to keep the original.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Backup {
    /// When the way back is not certain: something was repaired, guessed or lost.
    #[default]
    Auto,
    Always,
    Never,
}

impl Backup {
    pub fn is_wanted(self, grounds: &Grounds) -> bool {
        self == Self::Always || self == Self::Auto && (grounds.is_guess || grounds.is_lossy)
    }
}

/// Copies a file, with its access and its time. An older backup is never overwritten.
pub(super) fn make(path: &Path) -> Result<PathBuf, Refusal> {
    let (mut sealed, mut number) = (copy_of(path, path)?, 1);
    loop {
        let backup = numbered(path, number);
        match sealed.persist_noclobber(&backup) {
            Ok(()) => return Ok(backup),
            Err(taken) if taken.error.kind() == io::ErrorKind::AlreadyExists => sealed = taken.path,
            Err(other) => return Err(other.error.into()),
        }
        number += 1;
    }
}

/// A name with no room for the suffix loses its end.
fn numbered(path: &Path, number: u32) -> PathBuf {
    let suffix = if number == 1 { ".bak".to_owned() } else { format!(".bak.{number}") };
    let mut name = path.file_name().unwrap_or_default().to_owned();
    if name.len() + suffix.len() > LONGEST_NAME {
        let mut short = name.to_string_lossy().into_owned();
        while short.len() + suffix.len() > LONGEST_NAME {
            short.pop();
        }
        name = OsString::from(short);
    }
    name.push(suffix);
    path.with_file_name(name)
}
