//! The one idea: under any encoding, tokens tile the input.

/// A run of bytes that an encoding reads as one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Token {
    /// Where it starts, in bytes from the start of the input.
    pub offset: u64,
    /// How many bytes it covers; never 0.
    pub length: usize,
    /// What the bytes are.
    pub kind: TokenKind,
}

/// What the bytes of a [`Token`] are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum TokenKind {
    /// One character.
    Char(char),
    /// One code that stands for several characters, as in Big5 and custom tables.
    Text(&'static str),
    /// A byte order mark at the very start of the input.
    Bom,
    /// A sequence that only changes how later bytes are read.
    Shift,
    /// Bytes that the encoding does not allow.
    Invalid(Reason),
}

/// Why a sequence is invalid.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
// As wide as a `char`: at an odd offset, it made every copy of a token stall the processor.
#[repr(u32)]
#[non_exhaustive]
pub enum Reason {
    /// More bytes than the character needs.
    Overlong,
    /// A UTF-16 surrogate where only characters may stand.
    EncodedSurrogate,
    /// A value above U+10FFFF.
    AboveMaximum,
    /// A continuation byte with no lead byte.
    StrayContinuation,
    /// The input ends inside the sequence.
    Truncated,
    /// A lead byte followed by a byte that cannot continue it.
    WrongTrail,
    /// Half of a UTF-16 surrogate pair.
    UnpairedSurrogate,
    /// One byte left over after the last 16-bit unit.
    OddFinalByte,
    /// Well-formed, but no character has this code.
    Unassigned,
    /// An escape or shift sequence that the encoding does not define.
    BadEscape,
    /// A byte that can start nothing.
    InvalidByte,
}

impl Reason {
    /// The name that JSON output uses, such as `wrong-trail-byte`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Overlong => "overlong",
            Self::EncodedSurrogate => "encoded-surrogate",
            Self::AboveMaximum => "above-maximum",
            Self::StrayContinuation => "stray-continuation",
            Self::Truncated => "truncated",
            Self::WrongTrail => "wrong-trail-byte",
            Self::UnpairedSurrogate => "unpaired-surrogate",
            Self::OddFinalByte => "odd-final-byte",
            Self::Unassigned => "unassigned",
            Self::BadEscape => "bad-escape",
            Self::InvalidByte => "invalid-byte",
        }
    }
}

impl Token {
    /// The offset just past the token.
    #[inline]
    pub fn end(&self) -> u64 {
        self.offset + self.length as u64
    }

    /// Whether the encoding rejects these bytes.
    #[inline]
    pub fn is_invalid(&self) -> bool {
        matches!(self.kind, TokenKind::Invalid(_))
    }

    /// The characters that the token stands for: none for a BOM, a shift or an invalid sequence.
    pub fn chars(&self) -> impl Iterator<Item = char> + Clone + use<> {
        let (one, many) = match self.kind {
            TokenKind::Char(c) => (Some(c), ""),
            TokenKind::Text(text) => (None, text),
            _ => (None, ""),
        };
        one.into_iter().chain(many.chars())
    }

    pub(crate) fn contains(&self, offset: u64) -> bool {
        (self.offset..self.end()).contains(&offset)
    }

    /// Appends the token's text, with U+FFFD for an invalid sequence.
    #[inline]
    pub(crate) fn push_lossy(&self, text: &mut String) {
        match self.kind {
            TokenKind::Char(c) => text.push(c),
            TokenKind::Text(many) => text.push_str(many),
            TokenKind::Invalid(_) => text.push(char::REPLACEMENT_CHARACTER),
            TokenKind::Bom | TokenKind::Shift => {}
        }
    }
}

/// A token without its offset: what each family's `step` returns.
pub type Step = (usize, TokenKind);

#[inline]
pub fn invalid(length: usize, reason: Reason) -> Step {
    (length, TokenKind::Invalid(reason))
}

#[inline]
pub fn character(length: usize, c: impl Into<char>) -> Step {
    (length, TokenKind::Char(c.into()))
}
