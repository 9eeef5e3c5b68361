//! Passing over valid tokens at full speed.

use crate::encoding::double_byte::{DoubleByte, Family};
use crate::encoding::single_byte::SingleByte;
use crate::encoding::{ByteOrder, Codec, Decoder, Encoding, utf8};

/// Below this, filling a table for every byte pair costs more than it saves.
const WORTH_A_TABLE: usize = if cfg!(test) { 1 } else { 16 << 10 };
/// Errors come in crowds, so the plain tokenizer reads this far past one.
pub(super) const CALM_DISTANCE: u64 = 16;
pub(super) const HIGH_BITS: u64 = 0x8080_8080_8080_8080;

/// The length of a start of `bytes` that is whole, valid tokens. It may stop early at any token.
pub fn valid_prefix(codec: Codec, bytes: &[u8]) -> usize {
    match codec {
        Codec::Utf8 => {
            simdutf8::compat::from_utf8(bytes).map_or_else(|e| e.valid_up_to(), str::len)
        }
        Codec::Single(page) => single_byte_prefix(page, bytes),
        Codec::Double(set) => double_byte_prefix(set, bytes).0,
        Codec::Utf16(order) | Codec::Ucs2(order) => prefix_without_surrogates(order, bytes),
        Codec::Utf32(order) => {
            let is_char = |word: &&[u8; 4]| order.word(*word).and_then(char::from_u32).is_some();
            4 * bytes.as_chunks().0.iter().take_while(is_char).count()
        }
        _ => 0,
    }
}

pub fn is_valid(encoding: Encoding, bytes: &[u8]) -> bool {
    let codec = encoding.codec();
    let mut at = valid_prefix(codec, bytes);
    while let (Codec::Double(set), [lead, rest @ ..]) = (codec, &bytes[at..]) {
        at += match rest.first() {
            _ if lead.is_ascii() => 1,
            Some(&trail) if set.pair(*lead, trail).is_some() => 2,
            _ => break,
        };
    }
    let decoder = Decoder::new(encoding, &[]).assuming_boundary(at as u64);
    !decoder.tokens(&bytes[at..]).any(|token| token.is_invalid())
}

/// Counting in bytes, a block at a time, lets the compiler use vectors.
pub fn count(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> u64 {
    let in_piece = |piece: &[u8]| {
        piece.iter().fold(0u8, |sum, &byte| sum.wrapping_add(u8::from(wanted(byte))))
    };
    bytes.chunks(224).map(|piece| u64::from(in_piece(piece))).sum()
}

/// Moves `decoder` over a start of `bytes` that is whole, valid tokens, shifts included.
pub(super) fn skip_valid(decoder: &mut Decoder, bytes: &[u8]) {
    match decoder.codec() {
        codec if codec.is_stateful() || matches!(codec, Codec::Utf8Kin(_) | Codec::Utf8Mac) => {
            decoder.read_while(bytes, |_| true);
        }
        codec => decoder.skip(valid_prefix(codec, bytes)),
    }
}

/// As [`valid_prefix`], with the number of characters in it.
pub(super) fn valid_chars(codec: Codec, bytes: &[u8]) -> (usize, usize) {
    if let Codec::Double(set) = codec {
        let (length, pairs) = double_byte_prefix(set, bytes);
        return (length, length - pairs);
    }
    let length = valid_prefix(codec, bytes);
    match codec {
        Codec::Utf8 => {
            (length, count_where(&bytes[..length], |&byte| !utf8::is_continuation(byte)))
        }
        _ => (length, length / codec.unit_length()),
    }
}

/// Sums in bytes, a block at a time, which compiles to vector code.
pub(super) fn count_where<T>(items: &[T], test: impl Fn(&T) -> bool) -> usize {
    let count = |block: &[T]| block.iter().map(|item| u8::from(test(item))).sum::<u8>();
    items.chunks(192).map(|block| usize::from(count(block))).sum()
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

/// The prefix's length, and how many of its tokens are pairs.
fn double_byte_prefix(set: &DoubleByte, bytes: &[u8]) -> (usize, usize) {
    let Some(lengths) = set.token_lengths(bytes.len() >= WORTH_A_TABLE) else { return (0, 0) };
    let length_at = |bytes: &[u8], at: usize| {
        lengths[usize::from(u16::from_le_bytes([bytes[at], bytes[at + 1]]))]
    };
    let has_high_singles = set.family() == Family::ShiftJis;
    let (mut at, mut pairs) = (0, 0);
    // Stepping from token to token would make each look-up wait for the last. Masks tell where the
    // tokens of a block start, so that all its look-ups run side by side.
    while let Some(block) = bytes[at..].first_chunk::<65>() {
        let high = high_bits(block, |word| word);
        // In Shift_JIS, A0..DF stand alone: their bits 5 and 6 differ.
        let singles = if has_high_singles {
            high & high_bits(block, |word| word << 1 ^ word << 2)
        } else {
            0
        };
        let trails = trail_bits(high & !singles);
        let leads = high & !singles & !trails;
        let differs =
            |mask, wanted| set_bits(mask).fold(0, |any, at| any | length_at(block, at) ^ wanted);
        if differs(leads, 2) | differs(singles & !trails, 1) != 0 {
            break;
        }
        at += 64 + (leads >> 63) as usize;
        pairs += leads.count_ones() as usize;
    }
    let end = bytes.len().min(at + 65);
    while at + 1 < end && length_at(bytes, at) > 0 {
        let length = usize::from(length_at(bytes, at));
        (at, pairs) = (at + length, pairs + length / 2);
    }
    (at, pairs)
}

/// The first of the pairs that start beyond ASCII to pass a test, by its index. In a double-byte
/// encoding those are the characters.
#[inline]
pub fn find_pair(bytes: &[u8], is_wanted: impl Fn([u8; 2]) -> bool) -> Option<usize> {
    let mut at = 0;
    while at < bytes.len() {
        let mut padded = [0; 65];
        let block = bytes[at..].first_chunk().unwrap_or_else(|| {
            padded[..bytes.len() - at].copy_from_slice(&bytes[at..]);
            &padded
        });
        let high = high_bits(block, |word| word);
        let leads = high & !trail_bits(high);
        if let Some(found) = set_bits(leads).find(|&it| is_wanted([block[it], block[it + 1]])) {
            return Some(at + found);
        }
        at += 64 + (leads >> 63) as usize;
    }
    None
}

/// One bit for each of a block's first 64 bytes: its top bit, after `change` to its word.
#[inline(always)]
pub(super) fn high_bits<const N: usize>(block: &[u8; N], change: impl Fn(u64) -> u64) -> u64 {
    const GATHER: u64 = 0x0002_0408_1020_4081;
    block.as_chunks::<8>().0.iter().rfold(0, |mask, &word| {
        mask << 8 | (change(u64::from_le_bytes(word)) & HIGH_BITS).wrapping_mul(GATHER) >> 56
    })
}

/// In a run of bytes that could lead, every second one trails, and so may the byte after the run.
#[inline(always)]
fn trail_bits(could_lead: u64) -> u64 {
    const EVEN: u64 = 0x5555_5555_5555_5555;
    let run_starts = could_lead & !(could_lead << 1);
    // Adding a run's first bit carries through the run and clears it.
    let odd_runs = could_lead & !could_lead.wrapping_add(run_starts & !EVEN);
    (odd_runs & !EVEN | could_lead & !odd_runs & EVEN) << 1
}

#[inline(always)]
pub(super) fn set_bits(mut mask: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let index = std::num::NonZero::new(mask)?.trailing_zeros();
        mask &= mask - 1;
        Some(index as usize)
    })
}
