//! UTF-8, with the invalid boundaries of browsers and Python (maximal subparts).

use super::Reason;
use super::token::{Step, character, invalid};

#[inline]
pub fn is_continuation(byte: u8) -> bool {
    byte & 0xC0 == 0x80
}

/// A character of one of the commonest shapes, and its length.
#[inline(always)]
pub(super) fn common_char(bytes: &[u8]) -> Option<(usize, char)> {
    let payload = |byte: u8| u32::from(byte & 0x3F);
    let (length, value) = match *bytes {
        [byte @ ..0x80, ..] => return Some((1, byte.into())),
        [lead @ 0xE1..=0xEF, middle @ 0x80..=0xBF, last @ 0x80..=0xBF, ..] => {
            (3, u32::from(lead & 0x0F) << 12 | payload(middle) << 6 | payload(last))
        }
        [lead @ 0xC2..=0xDF, last @ 0x80..=0xBF, ..] => (2, payload(lead) << 6 | payload(last)),
        _ => return None,
    };
    Some((length, char::from_u32(value)?))
}

pub(super) fn step(bytes: &[u8]) -> Step {
    let lead = bytes[0];
    // The second byte's range is what rules out overlong forms, surrogates and values too large.
    let (length, second, outside) = match lead {
        0x00..=0x7F => return character(1, lead),
        0x80..=0xBF => return invalid(1, Reason::StrayContinuation),
        0xE0 => (3, 0xA0..=0xBF, Reason::Overlong),
        0xED => (3, 0x80..=0x9F, Reason::EncodedSurrogate),
        0xF0 => (4, 0x90..=0xBF, Reason::Overlong),
        0xF4 => (4, 0x80..=0x8F, Reason::AboveMaximum),
        0xC2..=0xF3 => (lead.leading_ones() as usize, 0x80..=0xBF, Reason::WrongTrail),
        _ => return invalid(1, forbidden_lead(bytes)),
    };
    let mut value = u32::from(lead & (0x7F >> length));
    for index in 1..length {
        match bytes.get(index) {
            None => return invalid(index, Reason::Truncated),
            Some(&byte) if !is_continuation(byte) => return invalid(index, Reason::WrongTrail),
            Some(byte) if index == 1 && !second.contains(byte) => return invalid(1, outside),
            Some(&byte) => value = value << 6 | u32::from(byte & 0x3F),
        }
    }
    char::from_u32(value).map_or(invalid(length, outside), |c| character(length, c))
}

/// C0, C1 and F5..FF start nothing, but may have the shape of something.
fn forbidden_lead(bytes: &[u8]) -> Reason {
    match lax_sequence(bytes) {
        Some((_, 0x11_0000..)) => Reason::AboveMaximum,
        Some(_) => Reason::Overlong,
        None => Reason::InvalidByte,
    }
}

/// The length and value that a decoder which checks only the bit pattern would read.
pub fn lax_sequence(bytes: &[u8]) -> Option<(usize, u32)> {
    let lead = *bytes.first()?;
    let length = lead.leading_ones() as usize;
    let trails = bytes.get(1..length).filter(|_| (2..=6).contains(&length))?;
    let value = trails.iter().try_fold(u32::from(lead & (0x7F >> length)), |value, &byte| {
        is_continuation(byte).then_some(value << 6 | u32::from(byte & 0x3F))
    })?;
    Some((length, value))
}

/// Any byte but a continuation starts a token, and so does a fourth continuation in a row.
pub(super) fn boundary(window: &[u8], at: usize) -> Option<usize> {
    let starts = |index: &usize| window.get(*index).is_none_or(|&byte| !is_continuation(byte));
    (at.saturating_sub(3)..=at).rev().find(starts).or((at >= 3).then_some(at))
}
