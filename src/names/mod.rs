//! Garbled names, in folders and in archives.
//!
//! `restore` works out what some names should be. `disk` finds and renames them in a folder, and
//! `archive` reads the members of a zip or a tar file and writes a copy with UTF-8 names.

mod archive;
mod disk;
mod links;
mod member_names;
mod one_encoding;
mod restore;
#[cfg(test)]
mod tests;
mod tidy;
mod unzipped;

pub use archive::{Archive, Member};
pub use disk::{Entry, entries, entries_to_tidy, journals};
pub use links::Links;
pub use tidy::Tidying;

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
    /// Why a name that is sound would change, and whether the user has not asked for that.
    pub tidying: Option<Tidying>,
    pub is_unasked: bool,
    /// Whether `unzip` has mangled the old name, so that `name` is likely wrong.
    pub is_unzipped: bool,
}

/// Why a name is listed and left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hindrance {
    Unasked,
    Unzipped,
    Lossy,
    Doubtful,
    Collision,
}

impl Restored {
    pub fn hindrance(&self) -> Option<Hindrance> {
        let all = [
            (self.is_unasked, Hindrance::Unasked),
            (self.is_unzipped, Hindrance::Unzipped),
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
        match (self.tidying, &self.chain) {
            (Some(kind), _) if self.encoding == Encoding::UTF_8 => kind.adjective().to_owned(),
            (Some(kind), _) => format!("{} {}", kind.adjective(), self.encoding),
            (None, Some(chain)) => chain.sentence(),
            (None, None) => self.encoding.to_string(),
        }
    }
}

impl Hindrance {
    /// Its name for scripts.
    pub fn name(self) -> &'static str {
        match self {
            Self::Unasked => "unasked",
            Self::Unzipped => "unzipped",
            Self::Lossy => "lossy",
            Self::Doubtful => "doubtful",
            Self::Collision => "collision",
        }
    }

    pub fn sentence(self) -> &'static str {
        match self {
            Self::Unasked => "only with --also",
            Self::Unzipped => "unzip has mangled it",
            Self::Lossy => "part of it cannot be restored",
            Self::Doubtful => "doubtful",
            Self::Collision => "that name is taken",
        }
    }
}
