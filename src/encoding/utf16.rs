//! UTF-16, and UCS-2, which is UTF-16 without surrogates.

use std::ops::RangeInclusive;

use super::Reason;
use super::token::{Step, character, invalid};

pub const HIGH_SURROGATES: RangeInclusive<u16> = 0xD800..=0xDBFF;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ByteOrder {
    Little,
    Big,
}

impl ByteOrder {
    #[inline]
    pub fn unit_at(self, bytes: &[u8], index: usize) -> Option<u16> {
        Some(self.unit(*bytes.get(index..)?.first_chunk()?))
    }

    #[inline]
    pub fn unit(self, pair: [u8; 2]) -> u16 {
        match self {
            Self::Little => u16::from_le_bytes(pair),
            Self::Big => u16::from_be_bytes(pair),
        }
    }

    #[inline]
    pub fn unit_bytes(self, unit: u16) -> [u8; 2] {
        match self {
            Self::Little => unit.to_le_bytes(),
            Self::Big => unit.to_be_bytes(),
        }
    }
}

/// The character of a high and a low surrogate.
pub fn combine(high: u16, low: u16) -> Option<char> {
    char::decode_utf16([high, low]).next()?.ok().filter(|c| c.len_utf16() == 2)
}

#[inline]
pub(super) fn step(bytes: &[u8], order: ByteOrder) -> Step {
    let Some(unit) = order.unit_at(bytes, 0) else {
        return invalid(1, Reason::OddFinalByte);
    };
    if let Some(c) = char::from_u32(unit.into()) {
        return character(2, c);
    }
    match order.unit_at(bytes, 2) {
        // An odd last byte joins the high surrogate before it, as in browsers.
        None if HIGH_SURROGATES.contains(&unit) => invalid(bytes.len(), Reason::Truncated),
        next => next
            .and_then(|low| combine(unit, low))
            .map_or(invalid(2, Reason::UnpairedSurrogate), |c| character(4, c)),
    }
}

pub(super) fn step_ucs2(bytes: &[u8], order: ByteOrder) -> Step {
    match order.unit_at(bytes, 0).map(|unit| char::from_u32(unit.into())) {
        None => invalid(1, Reason::OddFinalByte),
        Some(None) => invalid(2, Reason::EncodedSurrogate),
        Some(Some(c)) => character(2, c),
    }
}

/// Reads UTF-16LE that a program took for 8-bit text, and so gave a 0D before each byte 0A.
pub(super) fn step_in_text_mode(bytes: &[u8]) -> Step {
    let kept = (0..bytes.len()).filter(|&at| !bytes[at..].starts_with(b"\r\n")).take(4);
    let (ends, units): (Vec<usize>, Vec<u8>) = kept.map(|at| (at + 1, bytes[at])).unzip();
    let (length, kind) = step(&units, ByteOrder::Little);
    (ends[length - 1], kind)
}

/// `at` is on a unit. A high surrogate always starts a token, and any other unit ends one.
pub(super) fn boundary(window: &[u8], at: usize, order: ByteOrder) -> Option<usize> {
    let previous = at.checked_sub(2)?;
    let is_high = HIGH_SURROGATES.contains(&order.unit_at(window, previous)?);
    Some(if is_high { previous } else { at })
}
