//! The fast path's inner loops. Each returns how many bytes it has read, and written.

use super::target::{BLOCK, Entry, Table, Target};
use crate::scan::units::{Units, utf8_length};
use crate::scan::validate::{HIGH_BITS, high_bits};

/// From this many high bytes in 64, a branch on the kind of each character is too often wrong.
const DENSE: u32 = 12;
/// How far text that is mostly ASCII, and other text, goes before its density is measured again.
const SPARSE_STRIDE: usize = 128;
const DENSE_STRIDE: usize = 512;

/// `look_up` gives the entry and the length of the character that starts a little-endian word.
#[inline(always)]
pub fn from_bytes<T: Target>(
    source: &[u8],
    target: &mut [u8],
    reads_ascii: bool,
    look_up: impl Fn(u32) -> (Entry, usize),
) -> (usize, usize) {
    let (mut rest, mut written) = (source, 0);
    while let Some(block) = rest.first_chunk::<BLOCK>() {
        if T::ASCII_WIDTH > 0 && reads_ascii && block[0] < 0x80 {
            T::put_ascii(block, &mut target[written..]);
            let high_bits =
                u128::from_le_bytes(*block) & (u128::from(HIGH_BITS) << 64 | u128::from(HIGH_BITS));
            // A predicted branch lets the next block load before this one's count is known.
            if high_bits == 0 {
                (rest, written) = (&rest[BLOCK..], written + BLOCK * T::ASCII_WIDTH);
                continue;
            }
            let count = high_bits.trailing_zeros() as usize / 8;
            (rest, written) = (&rest[count..], written + count * T::ASCII_WIDTH);
        }
        // After a block that ended early, this saves a branch that could not be predicted.
        let Some(&word) = rest.first_chunk() else { break };
        let (entry @ 1.., length) = look_up(u32::from_le_bytes(word)) else { break };
        (rest, written) = (&rest[length..], T::put(entry, target, written));
    }
    (source.len() - rest.len(), written)
}

#[inline(always)]
pub fn from_utf8<T: Target>(source: &[u8], target: &mut [u8], table: &Table) -> (usize, usize) {
    let (mut read, mut written, mut buffer) = (0, 0, Units::default());
    loop {
        let (rest, target) = (&source[read..], &mut target[written..]);
        let start = |stride: usize| &rest[..rest.len().min(stride)];
        let is_dense = |block: &[u8; 64]| high_bits(block, |word| word).count_ones() >= DENSE;
        // Characters that the target lacks come in crowds, so nothing is read ahead at first.
        let (more, more_written) = if read > 0 && rest.first_chunk().is_some_and(is_dense) {
            let (length, units) = buffer.of_start(start(DENSE_STRIDE));
            let (taken, written) = from_units::<T, _>(units, target, table, |unit| unit);
            (if taken < units.len() { utf8_length(&units[..taken]) } else { length }, written)
        } else {
            sparse_utf8::<T>(start(SPARSE_STRIDE), target, table)
        };
        (read, written) = (read + more, written + more_written);
        if more < SPARSE_STRIDE / 2 {
            return (read, written);
        }
    }
}

#[inline(always)]
fn sparse_utf8<T: Target>(source: &[u8], target: &mut [u8], table: &Table) -> (usize, usize) {
    from_bytes::<T>(source, target, true, |word| {
        let by = |code: u32, least, length| {
            (if code < least { 0 } else { table[code as usize & 0xFFFF] }, length)
        };
        if word & 0xC0_C0F0 == 0x80_80E0 {
            by((word & 0x0F) << 12 | (word & 0x3F00) >> 2 | word >> 16 & 0x3F, 0x800, 3)
        } else if word & 0xC0E0 == 0x80C0 {
            by((word & 0x1F) << 6 | word >> 8 & 0x3F, 0x80, 2)
        } else if word & 0x80 == 0 {
            by(word & 0x7F, 0, 1)
        } else {
            (0, 0)
        }
    })
}

/// Units have one length, so a block that is not all ASCII goes through the table without a branch
/// on the kind of character. What it has read is counted in units.
#[inline(always)]
fn from_units<T: Target, Unit: Copy>(
    source: &[Unit],
    target: &mut [u8],
    table: &Table,
    unit: impl Fn(Unit) -> u16,
) -> (usize, usize) {
    let (mut read, mut written) = (0, 0);
    let look_up = |units: &[Unit], written: &mut usize, target: &mut [u8]| {
        for (index, &it) in units.iter().enumerate() {
            let entry @ 1.. = table[usize::from(unit(it))] else { return index };
            *written = T::put(entry, target, *written);
        }
        units.len()
    };
    let (blocks, rest) = source.as_chunks::<BLOCK>();
    for block in blocks {
        if T::ASCII_WIDTH > 0 && block.iter().fold(0, |all, &it| all | unit(it)) < 0x80 {
            let mut narrow = [0; BLOCK];
            for index in 0..BLOCK {
                narrow[index] = unit(block[index]) as u8;
            }
            T::put_ascii(&narrow, &mut target[written..]);
            written += BLOCK * T::ASCII_WIDTH;
        } else if let taken @ ..BLOCK = look_up(block, &mut written, target) {
            return (read + taken, written);
        }
        read += BLOCK;
    }
    (read + look_up(rest, &mut written, target), written)
}

/// As [`from_units`], for units of `WIDTH` bytes.
#[inline(always)]
pub fn from_wide<T: Target, const WIDTH: usize>(
    source: &[u8],
    target: &mut [u8],
    table: &Table,
    unit: impl Fn([u8; WIDTH]) -> u16,
) -> (usize, usize) {
    let (read, written) = from_units::<T, _>(source.as_chunks().0, target, table, unit);
    (WIDTH * read, written)
}
