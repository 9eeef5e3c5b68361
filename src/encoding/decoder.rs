//! Bytes to tokens: the plain tokenizer that every fast path is held to.

use super::double_byte::DoubleByte;
use super::shifted_ebcdic::ShiftedEbcdic;
use super::single_byte::SingleByte;
use super::state::State;
use super::table::Table;
use super::token::character;
use super::utf8_kin::{Utf8Kin, surrogate_at};
use super::utf8_mac;
use super::{ByteOrder, Encoding, Reason, Token, TokenKind};
use super::{hz, iso2022, runs, utf7, utf8, utf16, utf32};

/// Bytes from a token's start that are enough to read it and to explain it.
pub const LOOKAHEAD: usize = 16;

/// The machinery behind an encoding, one variant a family.
#[derive(Clone, Copy)]
pub enum Codec {
    Utf8,
    Utf16(ByteOrder),
    Ucs2(ByteOrder),
    Utf16TextMode,
    Utf32(ByteOrder),
    Utf8Kin(Utf8Kin),
    Utf8Mac,
    Utf7,
    Utf7Imap,
    Single(&'static SingleByte),
    Double(&'static DoubleByte),
    Iso2022(&'static iso2022::Variant),
    Hz,
    ShiftedEbcdic(&'static ShiftedEbcdic),
    Table(&'static Table),
}

impl Codec {
    pub fn bom(self) -> Option<&'static [u8]> {
        use ByteOrder::{Big, Little};
        Some(match self {
            Self::Utf8 | Self::Utf8Kin(_) | Self::Utf8Mac => b"\xEF\xBB\xBF",
            Self::Utf16(Little) | Self::Ucs2(Little) | Self::Utf16TextMode => b"\xFF\xFE",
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
        matches!(
            self,
            Self::Utf7 | Self::Utf7Imap | Self::Iso2022(_) | Self::Hz | Self::ShiftedEbcdic(_)
        )
    }

    /// Whether a token that starts with a byte under 0x80 is always that ASCII character.
    pub fn is_ascii_compatible(self) -> bool {
        match self {
            Self::Utf8 => true,
            Self::Utf8Kin(kin) => kin != Utf8Kin::Modified,
            Self::Double(set) => set.is_ascii_compatible(),
            Self::Single(page) => page.is_ascii_compatible(),
            _ => false,
        }
    }

    /// Whether text that is all ASCII has its usual bytes. Unlike [`Self::is_ascii_compatible`], this
    /// allows an ASCII letter to start a longer code, as in VNI.
    pub fn extends_ascii(self) -> bool {
        matches!(self, Self::Table(table) if table.extends_ascii()) || self.is_ascii_compatible()
    }

    /// The surrogate that an invalid token with these bytes stands for, if it is one on its own.
    pub fn lone_surrogate(self, reason: Reason, bytes: &[u8]) -> Option<u16> {
        match (self, reason, bytes.len()) {
            (Self::Utf8Kin(Utf8Kin::Wtf8 | Utf8Kin::Modified), Reason::UnpairedSurrogate, _) => {
                surrogate_at(bytes)
            }
            (Self::Utf16(order), _, 2) => order.unit_at(bytes, 0),
            _ => None,
        }
    }

    /// The form of UTF-7 that it is, if any.
    pub fn utf7_form(self) -> Option<&'static utf7::Form> {
        match self {
            Self::Utf7 => Some(&utf7::MAIL),
            Self::Utf7Imap => Some(&utf7::IMAP),
            _ => None,
        }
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
    /// A decoder at byte 0. `head` is the input's start, which resolves plain `UTF-16` and its kin.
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
            Codec::Utf16TextMode => utf16::step_in_text_mode(bytes),
            Codec::Utf32(order) => utf32::step(bytes, order),
            Codec::Utf8Kin(kin) => kin.step(bytes),
            Codec::Utf8Mac => utf8_mac::step(bytes),
            Codec::Utf7 => utf7::MAIL.step(bytes, &mut self.state),
            Codec::Utf7Imap => utf7::IMAP.step(bytes, &mut self.state),
            Codec::Iso2022(variant) => variant.step(bytes, &mut self.state),
            Codec::ShiftedEbcdic(page) => page.step(bytes, &mut self.state),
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

    /// Reads characters and shifts several times faster than [`Self::next`], until `accept` refuses
    /// a character or some other token comes. It may stop earlier, at any token. `bytes` starts at
    /// [`Self::offset`] and may end anywhere. A refused character can be offered twice.
    #[inline(always)]
    pub fn read_while<A: FnMut(char) -> bool>(&mut self, bytes: &[u8], mut accept: A) {
        let (accept, state) = (&mut accept, &mut self.state);
        let no_run = |_: &[u8], _: &mut State, _: &mut A| 0;
        let length = match self.codec {
            // The first token may be a BOM.
            _ if self.offset == 0 => 0,
            Codec::Utf8 => runs::of_steps(bytes, accept, |bytes| {
                let common = utf8::common_char(bytes);
                common.map_or_else(|| utf8::step(bytes), |(length, c)| character(length, c))
            }),
            Codec::Single(page) => runs::of_singles(bytes, accept, |byte| page.char(byte)),
            Codec::Double(set) => runs::of_steps(bytes, accept, |bytes| set.step(bytes)),
            Codec::Utf16(order) | Codec::Ucs2(order) => {
                runs::of_pairs(bytes, accept, |a, b| char::from_u32(order.unit([a, b]).into()))
            }
            Codec::Utf32(order) => runs::of_steps(bytes, accept, |bytes| utf32::step(bytes, order)),
            Codec::Utf8Kin(kin) => runs::of_steps(bytes, accept, |bytes| kin.step(bytes)),
            // Near the end of `bytes`, a letter's marks may be out of sight.
            Codec::Utf8Mac => runs::of_steps(bytes, accept, |bytes| match bytes.len() {
                ..LOOKAHEAD => (0, TokenKind::Shift),
                _ => utf8_mac::step(bytes),
            }),
            Codec::Utf7 | Codec::Utf7Imap => {
                let form = self.codec.utf7_form().unwrap_or(&utf7::MAIL);
                let run = |bytes: &[u8], state: &mut State, to: &mut A| form.run(bytes, state, to);
                runs::with_steps(bytes, state, accept, run, |bytes, state| form.step(bytes, state))
            }
            Codec::Iso2022(it) => {
                let run = |bytes: &[u8], state: &mut State, to: &mut A| it.run(bytes, state, to);
                runs::with_steps(bytes, state, accept, run, |bytes, state| it.step(bytes, state))
            }
            Codec::ShiftedEbcdic(it) => {
                let run = |bytes: &[u8], state: &mut State, to: &mut A| it.run(bytes, state, to);
                runs::with_steps(bytes, state, accept, run, |bytes, state| it.step(bytes, state))
            }
            Codec::Hz => runs::with_steps(bytes, state, accept, no_run, hz::step),
            // Where `bytes` ends, a key might be the start of a longer one.
            Codec::Table(_) | Codec::Utf16TextMode => 0,
        };
        self.skip(length);
    }

    /// As [`Self::read_while`], into `chars` until that is full. Returns how many it has read.
    #[inline(never)]
    pub fn read_chars(&mut self, bytes: &[u8], chars: &mut [char]) -> usize {
        let room = chars.len();
        let mut slots = chars.iter_mut();
        self.read_while(bytes, |c| slots.next().map(|slot| *slot = c).is_some());
        room - slots.len()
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
