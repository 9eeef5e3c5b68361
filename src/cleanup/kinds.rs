//! The kinds of clean-up, and sets of them.

use std::fmt;
use std::str::FromStr;

/// A change to sound text, which is made only on request.
///
/// ```
/// use mojiscope::{Cleanup, Fixer};
///
/// let fixer = Fixer::new().also([Cleanup::Ligatures, "width".parse()?]);
/// assert_eq!(fixer.fix_str("ﬁnal ＡＢ１２"), "final AB12");
/// # Ok::<(), mojiscope::UnknownCleanup>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Cleanup {
    /// Normalizes to NFC, which joins letters with their marks.
    Nfc,
    /// Spells out `ﬁ` and its kin.
    Ligatures,
    /// Narrows full-width Latin letters and digits, and widens half-width katakana.
    Width,
    /// Reads HTML's character references, such as `&amp;`.
    Entities,
    /// Removes control characters and a terminal's colour codes.
    Controls,
    /// Removes zero-width characters that the text around them does not need.
    Invisible,
    /// Mends text copied from a PDF: radicals for ideographs, loose accents and the Symbol font's codes.
    Pdf,
}

/// Each kind with its name, and what it finds.
const TABLE: [(Cleanup, &str, &str); 7] = [
    (Cleanup::Nfc, "nfc", "decomposed letters"),
    (Cleanup::Ligatures, "ligatures", "ligatures"),
    (Cleanup::Width, "width", "full-width or half-width forms"),
    (Cleanup::Entities, "entities", "HTML entities"),
    (Cleanup::Controls, "controls", "control characters"),
    (Cleanup::Invisible, "invisible", "invisible characters"),
    (Cleanup::Pdf, "pdf", "leftovers of a PDF"),
];

impl Cleanup {
    /// Every kind.
    pub fn all() -> impl Iterator<Item = Self> {
        TABLE.iter().map(|row| row.0)
    }

    /// Its name in `fix --also`.
    pub fn name(self) -> &'static str {
        TABLE[self as usize].1
    }

    /// What it finds, as a plural noun.
    pub(crate) fn noun(self) -> &'static str {
        TABLE[self as usize].2
    }
}

impl fmt::Display for Cleanup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// A name that no [`Cleanup`] has.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("unknown clean-up {0:?}; name one of {names}", names = TABLE.map(|row| row.1).join(", "))]
pub struct UnknownCleanup(String);

/// Ignores letter case and the spaces around the name.
impl FromStr for Cleanup {
    type Err = UnknownCleanup;

    fn from_str(name: &str) -> Result<Self, UnknownCleanup> {
        let found = Self::all().find(|kind| kind.name().eq_ignore_ascii_case(name.trim()));
        found.ok_or_else(|| UnknownCleanup(name.to_owned()))
    }
}

/// A set of kinds, one bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Cleanups(u8);

impl Cleanups {
    pub const ALL: Self = Self(u8::MAX);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn has(self, kind: Cleanup) -> bool {
        self.0 >> kind as u8 & 1 == 1
    }

    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

impl FromIterator<Cleanup> for Cleanups {
    fn from_iter<I: IntoIterator<Item = Cleanup>>(kinds: I) -> Self {
        Self(kinds.into_iter().fold(0, |bits, kind| bits | 1 << kind as u8))
    }
}
