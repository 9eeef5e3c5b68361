//! One suspicious place, and the words for it.

use std::ops::Range;

use unicode_script::Script;

use crate::cleanup::Cleanup;
use crate::explain::printable;
use crate::explain::properties::describe;
use crate::messages::{Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    Lf,
    CrLf,
    Cr,
}

impl LineEnd {
    pub fn text(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
            Self::Cr => "\r",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Bidi,
    Invisible,
    InnerBom,
    C1Control,
    Control,
    Replacement,
    Noncharacter,
    /// Any other clean-up.
    Leftover(Cleanup),
    /// In a word of this script.
    LookAlike(Script),
    VisualHebrew,
    Zawgyi,
    LineEnd {
        found: LineEnd,
        first: LineEnd,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspicion {
    pub range: Range<u64>,
    /// What a clean-up would put there, if one applies.
    pub cure: Option<String>,
    character: char,
    kind: Kind,
}

impl Suspicion {
    pub(super) fn new(placed: Placed, kind: Kind, cure: Option<String>) -> Self {
        Self { range: placed.start..placed.end, cure, character: placed.c, kind }
    }

    /// The clean-up that it is named for, if it has no reason of its own.
    pub fn leftover(&self) -> Option<Cleanup> {
        if let Kind::Leftover(kind) = self.kind { Some(kind) } else { None }
    }

    pub fn reason(&self) -> &'static str {
        match self.kind {
            Kind::Bidi => "bidi-control",
            Kind::Invisible => "invisible",
            Kind::InnerBom => "inner-bom",
            Kind::C1Control => "c1-control",
            Kind::Control => "control",
            Kind::Replacement => "replacement-character",
            Kind::Noncharacter => "noncharacter",
            Kind::Leftover(kind) => kind.name(),
            Kind::LookAlike(_) => "look-alike",
            Kind::VisualHebrew => "visual-hebrew",
            Kind::Zawgyi => "zawgyi",
            Kind::LineEnd { .. } => "mixed-line-endings",
        }
    }

    pub fn message(&self) -> String {
        self.phrase().to_string()
    }

    pub fn phrase(&self) -> Phrase {
        let it = describe(self.character);
        match self.kind {
            Kind::Bidi => phrase!("suspicious-bidi", it),
            Kind::Invisible => phrase!("suspicious-invisible", it),
            Kind::InnerBom => phrase!("suspicious-bom", it),
            Kind::C1Control => phrase!("suspicious-c1", it),
            Kind::Control => phrase!("suspicious-control", it),
            Kind::Replacement => phrase!("suspicious-replacement", it),
            Kind::Noncharacter => phrase!("suspicious-noncharacter", it),
            Kind::Leftover(kind) => {
                let cure = printable(self.cure.as_deref().unwrap_or_default());
                match kind {
                    Cleanup::Nfc => phrase!("suspicious-nfc", cure),
                    Cleanup::Entities => phrase!("suspicious-entities"),
                    Cleanup::Pdf => phrase!("suspicious-pdf", it, cure),
                    _ => phrase!("suspicious-form", it, cure, kind = kind.name()),
                }
            }
            Kind::LookAlike(script) => {
                phrase!("suspicious-look-alike", it, script = Phrase::term(script.full_name()))
            }
            Kind::VisualHebrew => phrase!("suspicious-visual-hebrew", it),
            Kind::Zawgyi => phrase!("suspicious-zawgyi", it),
            Kind::LineEnd { found, first } => {
                let [found, first] = [found, first].map(|end| format!("{end:?}").to_uppercase());
                phrase!("suspicious-line-end", found, first)
            }
        }
    }
}

#[derive(Clone, Copy)]
pub(super) struct Placed {
    pub c: char,
    pub start: u64,
    pub end: u64,
}
