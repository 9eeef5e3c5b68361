//! Why two inputs differ at one place, in the user's words.

use super::Side;
use super::pieces::{self, Class};
use crate::explain::glyph::{Look, look};
use crate::messages::{Phrase, phrase};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Encoding,
    Bom,
    LineEndings,
    Normalization,
    Spaces,
    Invisible,
    LookAlike,
    Mojibake,
    Content,
}

impl Kind {
    /// The name that JSON output uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Encoding => "encoding",
            Self::Bom => "bom",
            Self::LineEndings => "line-endings",
            Self::Normalization => "normalization",
            Self::Spaces => "spaces",
            Self::Invisible => "invisible",
            Self::LookAlike => "look-alike",
            Self::Mojibake => "mojibake",
            Self::Content => "content",
        }
    }
}

/// What one input has and the other has not.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cause {
    pub kind: Kind,
    /// The input with the less usual form. A change of content has none.
    pub holder: Option<Side>,
    /// As in "B has a no-break space".
    one: &'static str,
    /// As in "B has 3 no-break spaces"; empty for what is not counted.
    many: &'static str,
}

/// Characters that have a name of their own in a verdict.
const NAMED: &[(char, &str, &str)] = &[
    (' ', "an extra space", "extra spaces"),
    ('\t', "a tab", "tabs"),
    ('\u{A0}', "a no-break space", "no-break spaces"),
    ('\u{202F}', "a narrow no-break space", "narrow no-break spaces"),
    ('\u{3000}', "an ideographic space", "ideographic spaces"),
    ('\u{AD}', "a soft hyphen", "soft hyphens"),
    ('\u{200B}', "a zero-width space", "zero-width spaces"),
    ('\u{200C}', "a zero-width non-joiner", "zero-width non-joiners"),
    ('\u{200D}', "a zero-width joiner", "zero-width joiners"),
    ('\u{FEFF}', "a BOM in mid-text", "BOMs in mid-text"),
    ('\0', "a NUL", "NULs"),
];

impl Cause {
    pub(super) const CONTENT: Self = Self::shared(Kind::Content, "a change", "changes");
    pub(super) const ENCODING: Self = Self::shared(Kind::Encoding, "another encoding", "");
    /// Shift_JIS and Big5 have two codes for some characters, and shifts can be placed freely.
    pub(super) const SPELLING: Self =
        Self::shared(Kind::Encoding, "other codes for the same characters", "");

    const fn shared(kind: Kind, one: &'static str, many: &'static str) -> Self {
        Self { kind, holder: None, one, many }
    }

    const fn held(kind: Kind, holder: Side, one: &'static str, many: &'static str) -> Self {
        Self { kind, holder: Some(holder), one, many }
    }

    pub(super) fn bom(holder: Side) -> Self {
        Self::held(Kind::Bom, holder, "a BOM", "")
    }

    pub(super) fn mojibake(holder: Side) -> Self {
        Self::held(Kind::Mojibake, holder, "a garbled passage", "garbled passages")
    }

    /// For two line ends, of which one may be missing.
    pub(super) fn line_end(ends: [&[u32]; 2]) -> Self {
        let oddness = |end: &[u32]| match *end {
            [0x0A] => (0, "LF"),
            [0x0D, 0x0A] => (1, "CRLF"),
            [0x0D] => (2, "CR line ends"),
            [] => (4, "no final line end"),
            _ => (3, "NEL line ends"),
        };
        let holder = odder(ends, |end| oddness(end).0);
        Self::held(Kind::LineEndings, holder, oddness(ends[holder as usize]).1, "")
    }

    /// For a space or an invisible character that one input has more.
    pub(super) fn blank(holder: Side, value: u32, class: Class) -> Self {
        let c = pieces::char_of(value);
        let (one, many) = match NAMED.iter().find(|row| row.0 == c) {
            Some(&(_, one, many)) => (one, many),
            None if class == Class::Space => ("an unusual space", "unusual spaces"),
            None if look(c) == Look::Bidi => ("a bidi control", "bidi controls"),
            None => ("an invisible character", "invisible characters"),
        };
        let kind = if class == Class::Space { Kind::Spaces } else { Kind::Invisible };
        Self::held(kind, holder, one, many)
    }

    /// For two spaces of different sorts.
    pub(super) fn space(values: [u32; 2]) -> Self {
        let holder = odder(values, |value| (value != 0x20, value));
        Self::blank(holder, values[holder as usize], Class::Space)
    }

    /// For two texts that differ, and look the same.
    pub(super) fn same_look(texts: [&[u32]; 2]) -> Self {
        let [a, b] = texts.map(pieces::composed);
        if a != b {
            let holder = odder(texts, |text| text.iter().max().copied());
            let (one, many) = ("a look-alike character", "look-alike characters");
            return Self::held(Kind::LookAlike, holder, one, many);
        }
        let holder = odder(texts, |text| (pieces::text_of(text) != a, text.len()));
        let (one, many) = match texts[holder as usize].len() {
            1 => ("a compatibility letter", "compatibility letters"),
            _ => ("a decomposed letter", "decomposed letters"),
        };
        Self::held(Kind::Normalization, holder, one, many)
    }

    /// `a no-break space`, `3 decomposed letters`, `CRLF`.
    pub fn noun(&self, count: u64) -> Phrase {
        match count {
            2.. if !self.many.is_empty() => {
                phrase!("diff-several", count = count.to_string(), things = Phrase::term(self.many))
            }
            _ => Phrase::term(self.one),
        }
    }
}

/// The side whose value ranks higher; B, if they rank alike.
fn odder<T: Copy, R: Ord>([a, b]: [T; 2], rank: impl Fn(T) -> R) -> Side {
    if rank(a) > rank(b) { Side::A } else { Side::B }
}
