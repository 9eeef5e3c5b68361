//! UTF-32.

use super::token::{Step, character, invalid};
use super::{ByteOrder, Reason};

impl ByteOrder {
    #[inline]
    pub fn word(self, bytes: &[u8]) -> Option<u32> {
        let word = *bytes.first_chunk()?;
        Some(match self {
            Self::Little => u32::from_le_bytes(word),
            Self::Big => u32::from_be_bytes(word),
        })
    }

    pub fn word_bytes(self, word: u32) -> [u8; 4] {
        match self {
            Self::Little => word.to_le_bytes(),
            Self::Big => word.to_be_bytes(),
        }
    }
}

#[inline]
pub fn step(bytes: &[u8], order: ByteOrder) -> Step {
    match order.word(bytes) {
        None => invalid(bytes.len(), Reason::Truncated),
        Some(0x11_0000..) => invalid(4, Reason::AboveMaximum),
        Some(value) => {
            char::from_u32(value).map_or(invalid(4, Reason::EncodedSurrogate), |c| character(4, c))
        }
    }
}
