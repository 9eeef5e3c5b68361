//! Bytes to tokens: the plain tokenizer that every fast path is held to.

use super::double_byte::DoubleByte;
use super::single_byte::SingleByte;
use super::table::Table;
use super::{ByteOrder, Encoding, Token, TokenKind};
use super::{hz, iso2022_jp, iso2022_kr, utf7, utf8, utf16, utf32};

/// Bytes from a token's start that are enough to read it and to explain it.
pub const LOOKAHEAD: usize = 16;

/// The machinery behind an encoding, one variant a family.
#[derive(Clone, Copy)]
pub enum Codec {
    Utf8,
    Utf16(ByteOrder),
    Ucs2(ByteOrder),
    Utf32(ByteOrder),
    Utf7,
    Single(&'static SingleByte),
    Double(&'static DoubleByte),
    Iso2022Jp,
    Iso2022Kr,
    Hz,
    Table(&'static Table),
}

impl Codec {
    pub fn bom(self) -> Option<&'static [u8]> {
        use ByteOrder::{Big, Little};
        Some(match self {
            Self::Utf8 => b"\xEF\xBB\xBF",
            Self::Utf16(Little) | Self::Ucs2(Little) => b"\xFF\xFE",
            Self::Utf16(Big) | Self::Ucs2(Big) => b"\xFE\xFF",
            Self::Utf32(Little) => b"\xFF\xFE\0\0",
            Self::Utf32(Big) => b"\0\0\xFE\xFF",
            _ => return None,
        })
    }

    pub fn starts_with_bom(self, head: &[u8]) -> bool {
        self.bom().is_some_and(|bom| head.starts_with(bom))
    }

    /// Bytes in one code unit.
    pub fn unit_length(self) -> usize {
        match self {
            Self::Utf16(_) | Self::Ucs2(_) => 2,
            Self::Utf32(_) => 4,
            _ => 1,
        }
    }

    /// Whether the meaning of a byte depends on shift sequences before it.
    pub fn is_stateful(self) -> bool {
        matches!(self, Self::Utf7 | Self::Iso2022Jp | Self::Iso2022Kr | Self::Hz)
    }

    /// Whether a token that starts with a byte under 0x80 is always that ASCII character.
    pub fn is_ascii_compatible(self) -> bool {
        match self {
            Self::Utf8 | Self::Double(_) => true,
            Self::Single(page) => page.is_ascii_compatible(),
            _ => false,
        }
    }
}

/// What earlier shift sequences have left in force. Each family gives the fields its own meaning.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct State {
    pub mode: u8,
    /// UTF-7 only: bits of the last Base64 digit that belong to the next character.
    pub bits: u8,
    pub bit_count: u8,
}

impl State {
    pub const fn in_mode(mode: u8) -> Self {
        Self { mode, bits: 0, bit_count: 0 }
    }
}

/// A token boundary, with all that is needed to read on from it. Copy it to keep a checkpoint.
#[derive(Clone, Copy)]
pub struct Decoder {
    encoding: Encoding,
    pub(super) codec: Codec,
    pub(super) state: State,
    pub(super) offset: u64,
}

impl Decoder {
    /// A decoder at byte 0. `head` is the input's start, which settles plain `UTF-16` and its kin.
    pub fn new(encoding: Encoding, head: &[u8]) -> Self {
        let encoding = encoding.resolve(head);
        Self { encoding, codec: encoding.codec(), state: State::default(), offset: 0 }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn codec(&self) -> Codec {
        self.codec
    }

    #[inline]
    pub fn offset(&self) -> u64 {
        self.offset
    }

    /// Steps over bytes that a fast path has read as whole tokens without shifts.
    pub fn skip(&mut self, length: usize) {
        self.offset += length as u64;
    }

    /// Reads one token. `bytes` starts at [`Self::offset`] and is not empty; it holds
    /// [`LOOKAHEAD`] bytes or more, unless it runs to the end of the input.
    #[inline(always)]
    pub fn next(&mut self, bytes: &[u8]) -> Token {
        self.next_if_common(bytes).unwrap_or_else(|| self.next_of_any_kind(bytes))
    }

    /// Reads the next token if it is an everyday character. This much is inlined into every loop
    /// over tokens, where it stays in registers.
    #[inline(always)]
    pub fn next_if_common(&mut self, bytes: &[u8]) -> Option<Token> {
        let (length, c) = match self.codec {
            _ if self.offset == 0 => return None,
            Codec::Utf8 => utf8::common_char(bytes)?,
            Codec::Single(page) => (1, page.char(bytes[0])?),
            Codec::Double(set) => set.common_char(bytes)?,
            Codec::Utf16(order) => (2, char::from_u32(order.unit_at(bytes, 0)?.into())?),
            _ => return None,
        };
        let offset = self.offset;
        self.offset += length as u64;
        Some(Token { offset, length, kind: TokenKind::Char(c) })
    }

    fn next_of_any_kind(&mut self, bytes: &[u8]) -> Token {
        let (length, mut kind) = match self.codec {
            Codec::Utf8 => utf8::step(bytes),
            Codec::Single(page) => page.step(bytes[0]),
            Codec::Double(set) => set.step(bytes),
            Codec::Utf16(order) => utf16::step(bytes, order),
            Codec::Ucs2(order) => utf16::step_ucs2(bytes, order),
            Codec::Utf32(order) => utf32::step(bytes, order),
            Codec::Utf7 => utf7::step(bytes, &mut self.state),
            Codec::Iso2022Jp => iso2022_jp::step(bytes, &mut self.state),
            Codec::Iso2022Kr => iso2022_kr::step(bytes, &mut self.state),
            Codec::Hz => hz::step(bytes, &mut self.state),
            Codec::Table(table) => table.step(bytes),
        };
        let offset = self.offset;
        if offset == 0 && self.codec.starts_with_bom(bytes) {
            kind = TokenKind::Bom;
        }
        self.offset += length as u64;
        Token { offset, length, kind }
    }

    /// The tokens of `bytes`, which start at [`Self::offset`] and are taken to end the input.
    pub fn tokens(self, bytes: &[u8]) -> Tokens<'_> {
        Tokens { decoder: self, rest: bytes }
    }
}

#[derive(Clone)]
pub struct Tokens<'a> {
    decoder: Decoder,
    rest: &'a [u8],
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        if self.rest.is_empty() {
            return None;
        }
        let token = self.decoder.next(self.rest);
        self.rest = &self.rest[token.length..];
        Some(token)
    }
}
