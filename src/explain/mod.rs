//! A token as data: bit fields, Unicode properties, why it is invalid, a glyph that is safe to print.

mod bits;
mod broken_bits;
pub mod cells;
pub mod cluster;
mod fault;
pub mod glyph;
mod other_readings;
pub mod properties;
mod row;
pub mod values;

pub use bits::utf16_bytes;
pub use fault::Fault;
pub use glyph::{hex, printable, printable_name};
pub use row::{PhraseRow, Row, Tone, binary};

use crate::encoding::{Codec, Encoding, Token};
use crate::messages::Phrase;

impl From<Encoding> for Phrase {
    fn from(encoding: Encoding) -> Self {
        encoding.name().into()
    }
}

/// A token with the bytes around it.
#[derive(Clone, Copy)]
pub struct Subject<'a> {
    pub encoding: Encoding,
    pub token: Token,
    window: &'a [u8],
    /// The token's index in the window.
    at: usize,
}

impl<'a> Subject<'a> {
    /// `window` starts at offset `base`. It should reach [`crate::encoding::LOOKAHEAD`] bytes to
    /// either side of the token's start, where the input does.
    pub fn new(encoding: Encoding, token: Token, window: &'a [u8], base: u64) -> Self {
        Self { encoding, token, window, at: (token.offset - base) as usize }
    }

    pub fn bytes(&self) -> &'a [u8] {
        &self.window[self.at..][..self.token.length]
    }

    fn next_byte(&self) -> Option<u8> {
        self.window.get(self.at + self.token.length).copied()
    }

    /// The first code unit, in an encoding whose units are wider than a byte.
    fn unit_value(&self) -> Option<u32> {
        match self.encoding.codec() {
            Codec::Utf16(order) | Codec::Ucs2(order) => {
                order.unit_at(self.bytes(), 0).map(u32::from)
            }
            Codec::Utf32(order) => order.word(self.bytes()),
            _ => None,
        }
    }
}
