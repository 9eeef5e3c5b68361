//! Finding invalid tokens at full speed.

use std::io::{self, Read};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::chunks::{Chunk, Start, for_each_chunk};
use crate::encoding::double_byte::DoubleByte;
use crate::encoding::single_byte::SingleByte;
use crate::encoding::{ByteOrder, Codec, Encoding, Token};

/// Below this, filling a table for every byte pair costs more than it saves.
const WORTH_A_TABLE: usize = if cfg!(test) { 1 } else { 64 << 10 };
/// Errors come in crowds, so the plain tokenizer reads this far past one.
const CALM_DISTANCE: u64 = 16;
pub(super) const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// The length of a start of `bytes` that is whole, valid tokens. It may stop early at any token.
pub fn valid_prefix(codec: Codec, bytes: &[u8]) -> usize {
    match codec {
        Codec::Utf8 => {
            simdutf8::compat::from_utf8(bytes).map_or_else(|e| e.valid_up_to(), str::len)
        }
        Codec::Single(page) => single_byte_prefix(page, bytes),
        Codec::Double(set) => double_byte_prefix(set, bytes),
        Codec::Utf16(order) | Codec::Ucs2(order) => prefix_without_surrogates(order, bytes),
        _ => 0,
    }
}

fn single_byte_prefix(page: &SingleByte, bytes: &[u8]) -> usize {
    if page.is_total() {
        return bytes.len();
    }
    let ascii = if page.is_ascii_compatible() {
        encoding_rs::Encoding::ascii_valid_up_to(bytes)
    } else {
        0
    };
    let rest = &bytes[ascii..];
    ascii + rest.iter().position(|&byte| page.char(byte).is_none()).unwrap_or(rest.len())
}

fn prefix_without_surrogates(order: ByteOrder, bytes: &[u8]) -> usize {
    let (units, _) = bytes.as_chunks::<2>();
    let is_surrogate = |unit: &[u8; 2]| order.unit(*unit) & 0xF800 == 0xD800;
    // Without an early exit, the test of a block compiles to vector code.
    let is_clean =
        |block: &&[[u8; 2]]| !block.iter().fold(false, |any, unit| any | is_surrogate(unit));
    let clean = units.chunks_exact(32).take_while(is_clean).count() * 32;
    2 * (clean + units[clean..].iter().take_while(|unit| !is_surrogate(unit)).count())
}

/// By two bytes, the first in the low half: the length of the valid token that they start, or 0.
fn token_lengths(set: &DoubleByte, build: bool) -> Option<&'static [u8; 0x1_0000]> {
    static TABLES: [OnceLock<Box<[u8; 0x1_0000]>>; 8] = [const { OnceLock::new() }; 8];
    let length = |index: usize| match (index as u8, (index >> 8) as u8) {
        (lead, _) if set.single(lead).is_some() => 1,
        (lead, trail) => 2 * u8::from(set.pair(lead, trail).is_some()),
    };
    let table = &TABLES[set.family() as usize];
    let table = if build {
        table.get_or_init(|| Box::new(std::array::from_fn(length)))
    } else {
        table.get()?
    };
    Some(table)
}

fn double_byte_prefix(set: &DoubleByte, bytes: &[u8]) -> usize {
    let Some(lengths) = token_lengths(set, bytes.len() >= WORTH_A_TABLE) else { return 0 };
    let mut at = 0;
    while let Some(&block) = bytes[at..].first_chunk::<8>() {
        let word = u64::from_le_bytes(block);
        if word & 0x80 == 0 {
            at += (word & HIGH_BITS).trailing_zeros() as usize / 8;
            continue;
        }
        let length = |shift: u32| lengths[usize::from((word >> shift) as u16)];
        let pairs = [length(0), length(16), length(32), length(48)];
        // Bit 1 is set only in a length of 2, so this counts the pairs at the block's start.
        match (!u32::from_le_bytes(pairs) & 0x0202_0202).trailing_zeros() as usize / 8 {
            0 if pairs[0] == 0 => break,
            0 => at += 1,
            count => at += 2 * count,
        }
    }
    at
}

impl Chunk<'_> {
    pub fn errors(&self) -> impl Iterator<Item = Token> {
        let (mut decoder, end) = (self.decoder, self.end_offset());
        let mut calm_at = 0;
        std::iter::from_fn(move || {
            loop {
                if decoder.offset() >= calm_at {
                    decoder.skip(valid_prefix(decoder.codec(), self.rest(decoder.offset())));
                    calm_at = decoder.offset() + CALM_DISTANCE;
                }
                if decoder.offset() >= end {
                    return None;
                }

                let token = decoder.next(self.from(decoder.offset()));
                if token.is_invalid() {
                    calm_at = token.end() + CALM_DISTANCE;
                    return Some(token);
                }
            }
        })
    }
}

/// The first invalid token of an input, if it has one.
pub fn first_invalid(reader: impl Read + Send, encoding: Encoding) -> io::Result<Option<Token>> {
    for_each_chunk(
        reader,
        Start::Beginning(encoding),
        |chunk, found: &mut Option<Token>| *found = chunk.errors().next(),
        |_, found| found.map_or(ControlFlow::Continue(()), ControlFlow::Break),
    )
}
