//! Garbled names, in folders and in zip files.
//!
//! `restore` works out what some names should be. `disk` finds and renames them in a folder, and
//! `zip` reads an archive's members and writes a copy with UTF-8 names.

mod disk;
mod restore;
#[cfg(test)]
mod tests;
mod zip;

pub use disk::{Entry, entries, journals};
pub use zip::{Archive, Member};

use crate::confidence::SURE_ENOUGH;
use crate::encoding::Encoding;
use crate::mojibake::Chain;

/// What a name should be.
#[derive(Clone, Debug, PartialEq)]
pub struct Restored {
    pub name: String,
    /// The encoding that the name was first written in.
    pub encoding: Encoding,
    /// The mistakes that it went through; `None` if it only needs decoding.
    pub chain: Option<Chain>,
    /// The chance that `name` is right.
    pub confidence: f64,
    /// Whether `name` has U+FFFD for something that is lost, or that no name may gain.
    pub lossy: bool,
    /// Whether something else has, or is to get, the same name.
    pub collides: bool,
}

/// Why a name is listed and left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Lossy,
    Doubtful,
    Collision,
}

impl Restored {
    pub fn hindrance(&self) -> Option<Hindrance> {
        let all = [
            (self.lossy, Hindrance::Lossy),
            (self.confidence < SURE_ENOUGH, Hindrance::Doubtful),
            (self.collides, Hindrance::Collision),
        ];
        all.into_iter().find_map(|(holds, hindrance)| holds.then_some(hindrance))
    }

    /// Whether the old name is wrong beyond doubt: it is not UTF-8, or its repair is sure.
    pub fn is_needed(&self) -> bool {
        self.chain.is_none() || self.confidence >= SURE_ENOUGH
    }

    /// `GBK`, or `UTF-8 read as windows-1252`.
    pub fn cause(&self) -> String {
        self.chain.as_ref().map_or_else(|| self.encoding.to_string(), Chain::sentence)
    }
}

impl Hindrance {
    /// Its name for scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lossy => "lossy",
            Self::Doubtful => "doubtful",
            Self::Collision => "collision",
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Lossy => "part of it cannot be restored",
            Self::Doubtful => "doubtful",
            Self::Collision => "that name is taken",
        }
    }
}
