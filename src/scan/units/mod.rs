//! UTF-8 to 16-bit units, a batch at a time.

#[cfg(target_arch = "x86_64")]
mod avx2;

use super::validate::valid_prefix;
use crate::encoding::Codec;

/// The units past a text's own that a decoder may overwrite.
const SLACK: usize = 16;
const SHORT_BATCH: usize = 240;

/// A buffer that is kept from one batch to the next.
#[derive(Default)]
pub struct Units(Vec<u16>);

impl Units {
    /// The length of the start of `bytes` that is valid and has nothing beyond U+FFFF, and its units.
    pub fn of_start(&mut self, bytes: &[u8]) -> (usize, &[u16]) {
        let mut valid = &bytes[..valid_prefix(Codec::Utf8, bytes)];
        if has_long_lead(valid) {
            valid = valid.split(|&byte| byte >= 0xF0).next().unwrap_or_default();
        }
        self.0.resize(self.0.len().max(valid.len() + SLACK), 0);
        let count = decode(valid, &mut self.0);
        (valid.len(), &self.0[..count])
    }
}

/// Hands `visit` all of `text` as UTF-16, in short batches.
#[inline]
pub fn for_each_batch_of_units(mut text: &str, mut visit: impl FnMut(&[u16])) {
    let mut units = [0; SHORT_BATCH + SLACK];
    while !text.is_empty() {
        let end = (0..=SHORT_BATCH.min(text.len())).rfind(|&end| text.is_char_boundary(end));
        let batch;
        (batch, text) = text.split_at(end.unwrap_or_default());
        let count = match has_long_lead(batch.as_bytes()) {
            true => encoding_rs::mem::convert_str_to_utf16(batch, &mut units),
            false => decode(batch.as_bytes(), &mut units),
        };
        visit(&units[..count]);
    }
}

/// Whether some character is beyond U+FFFF.
fn has_long_lead(bytes: &[u8]) -> bool {
    bytes.iter().fold(0, |most, &byte| most.max(byte)) >= 0xF0
}

/// How many bytes of UTF-8 these units were.
pub fn utf8_length(units: &[u16]) -> usize {
    units.iter().map(|&unit| 1 + usize::from(unit >= 0x80) + usize::from(unit >= 0x800)).sum()
}

fn decode(valid: &[u8], units: &mut [u16]) -> usize {
    #[cfg(target_arch = "x86_64")]
    if is_x86_feature_detected!("avx2") && is_x86_feature_detected!("popcnt") {
        // SAFETY: the function is safe but for the instructions that it needs, which the processor has.
        #[allow(unsafe_code)]
        return unsafe { avx2::decode(valid, units) };
    }
    encoding_rs::mem::convert_utf8_to_utf16(valid, units)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn units_are_those_of_the_standard_library() {
        let (mut rng, mut buffer) = (fastrand::Rng::with_seed(1), Units::default());
        let ranges = ['\0'..='\x7F', '\u{80}'..='\u{7FF}', '\u{800}'..='\u{FFFF}'];
        for _ in 0..5000 {
            let kinds = &ranges[..rng.usize(1..=3)];
            let mut character = |_| {
                let kind = rng.usize(..kinds.len());
                rng.char(kinds[kind].clone())
            };
            let text: String = (0..100).map(&mut character).collect();
            let text: String = text.chars().take(rng.usize(..100)).collect();
            let after: [&[u8]; 4] = [b"", b"\xE4\xB8", b"\x80a", "😀a".as_bytes()];
            let bytes = [text.as_bytes(), after[rng.usize(..4)]].concat();
            let expected: Vec<u16> = text.encode_utf16().collect();
            assert_eq!(buffer.of_start(&bytes), (text.len(), &expected[..]));
            let (long, mut all) = ([&*text, "😀", &text, &text].concat(), Vec::<u16>::new());
            for_each_batch_of_units(&long, |units| all.extend(units));
            assert!(all.into_iter().eq(long.encode_utf16()));
            assert_eq!(utf8_length(&expected), text.len());
        }
    }
}
