//! Decoding without a branch on the length of each character, which in most languages but English
//! is wrong at every word. It decodes at every byte as if a character started there, and then
//! moves the true starts together.

use std::arch::x86_64::*;

const BLOCK: usize = 16;

/// For each set of eight units, the byte shuffle that moves them to the front.
static GATHERS: [[u8; 16]; 256] = {
    let (mut gathers, mut set) = ([[0; 16]; 256], 0);
    while set < 256 {
        let (mut from, mut to) = (0, 0);
        while from < 16 {
            gathers[set][to] = from;
            to += set >> (from / 2) & 1;
            from += 1;
        }
        set += 1;
    }
    gathers
};

/// `bytes` are valid, with nothing beyond U+FFFF. Returns how many units they are.
#[target_feature(enable = "avx2,popcnt")]
pub fn decode(mut bytes: &[u8], units: &mut [u16]) -> usize {
    let mut count = 0;
    while let Some(block) = bytes.first_chunk() {
        count += decode_block(block, &mut units[count..]);
        bytes = &bytes[BLOCK..];
    }
    for start in (0..bytes.len()).step_by(BLOCK) {
        // Continuation bytes start no character.
        let mut block = [0x80; BLOCK + 2];
        block[..bytes.len() - start].copy_from_slice(&bytes[start..]);
        count += decode_block(&block, &mut units[count..]);
    }
    count
}

#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn decode_block(block: &[u8; BLOCK + 2], units: &mut [u16]) -> usize {
    let widened = |start: usize| _mm256_cvtepu8_epi16(load(&block[start..]));
    let low_bits = |lanes, mask| _mm256_and_si256(lanes, _mm256_set1_epi16(mask));
    let append = |code, trail| _mm256_or_si256(_mm256_slli_epi16::<6>(code), low_bits(trail, 0x3F));
    let leads = widened(0);
    let of_two = append(low_bits(leads, 0x1F), widened(1));
    let of_three = append(of_two, widened(2));
    let is_above = |byte| _mm256_cmpgt_epi16(leads, _mm256_set1_epi16(byte));
    let long = _mm256_blendv_epi8(of_two, of_three, is_above(0xDF));
    let all = _mm256_blendv_epi8(leads, long, is_above(0x7F));

    // As signed numbers, continuation bytes are the least.
    let starts = _mm_movemask_epi8(_mm_cmpgt_epi8(load(block), _mm_set1_epi8(0xBF_u8 as i8)));
    let [low, high] = (starts as u16).to_le_bytes();
    let count = gather(_mm256_castsi256_si128(all), low, units);
    count + gather(_mm256_extracti128_si256::<1>(all), high, &mut units[count..])
}

/// Stores those of eight units whose bits are set, and returns how many they are.
#[inline]
#[target_feature(enable = "avx2,popcnt")]
fn gather(eight: __m128i, set: u8, units: &mut [u16]) -> usize {
    let gathered = _mm_shuffle_epi8(eight, load(&GATHERS[usize::from(set)]));
    *units.first_chunk_mut::<8>().expect("the buffer has slack") = bytemuck::cast(gathered);
    set.count_ones() as usize
}

#[inline]
fn load(bytes: &[u8]) -> __m128i {
    bytemuck::pod_read_unaligned(&bytes[..BLOCK])
}
