//! The numbers that the bytes at a place would be: integers, floats and packed decimal.

use super::row::{PhraseRow, Tone};
use crate::messages::{Phrase, phrase};

/// COBOL's widest packed field: 31 digits and a sign.
pub const WIDEST: usize = 16;
/// Longer numbers get a row for each byte order.
const ONE_ORDER_WIDTH: usize = 28;

/// One row for each size of number that `bytes` has room for, then packed decimal if it is that.
pub fn rows(bytes: &[u8]) -> Vec<PhraseRow> {
    let both_orders = |label: Phrase, size: usize, show: &dyn Fn(u64) -> String| {
        let Some(own) = bytes.get(..size).map(<[u8]>::iter) else { return Vec::new() };
        let append = |value: u64, &byte: &u8| value << 8 | u64::from(byte);
        let (little, big) = (show(own.clone().rev().fold(0, append)), show(own.fold(0, append)));
        let (first, second) =
            (PhraseRow::labelled(label).with("LE ", Tone::Dim), |row: PhraseRow| {
                row.with("BE ", Tone::Dim).plain(&big)
            });
        match little.len().max(big.len()) > ONE_ORDER_WIDTH {
            true => vec![first.plain(little), second(PhraseRow::labelled(""))],
            false => vec![second(first.plain(format!("{little:ONE_ORDER_WIDTH$} ")))],
        }
    };
    let bits = |count: u8| phrase!("label-bits", count);
    let float = |count: u8| phrase!("label-float", count);
    let byte = bytes.first().map(|&byte| {
        PhraseRow::labelled(bits(8)).plain(format!("{}   {byte:08b}", integer(byte.into(), 8)))
    });
    let rows = [
        Vec::from_iter(byte),
        both_orders(bits(16), 2, &|value| integer(value, 16)),
        both_orders(bits(32), 4, &|value| integer(value, 32)),
        both_orders(bits(64), 8, &|value| integer(value, 64)),
        both_orders(float(32), 4, &|bits| format!("{:?}", f32::from_bits(bits as u32))),
        both_orders(float(64), 8, &|bits| format!("{:?}", f64::from_bits(bits))),
        Vec::from_iter(packed_row(bytes)),
    ];
    rows.into_iter().flatten().collect()
}

/// Unsigned, and signed too where that differs.
fn integer(value: u64, bits: u32) -> String {
    match ((value << (64 - bits)) as i64) >> (64 - bits) {
        signed @ ..0 => format!("{value} / {signed}"),
        _ => value.to_string(),
    }
}

pub fn packed_row(bytes: &[u8]) -> Option<PhraseRow> {
    let (number, count) = packed_decimal(bytes)?;
    let form = phrase!("bits-packed", count);
    let row = PhraseRow::labelled(phrase!("label-packed"));
    Some(row.plain(number + "   ").plain(form))
}

/// Two digits a byte, up to a last half byte that holds the sign: `12 34 5D` is -12345. Returns
/// the number, and how many digits it is stored in.
pub fn packed_decimal(bytes: &[u8]) -> Option<(String, usize)> {
    let halves: Vec<u8> =
        bytes.iter().take(WIDEST).flat_map(|byte| [byte >> 4, byte & 15]).collect();
    let count = halves.iter().position(|&half| half > 9).filter(|count| count % 2 == 1)?;
    let sign = match halves[count] {
        0xC => "+",
        0xD => "-",
        0xF => "",
        _ => return None,
    };
    let number = halves[..count].iter().fold(0, |sum, &digit| 10 * sum + u128::from(digit));
    Some((format!("{sign}{number}"), count))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn lines(bytes: &[u8]) -> Vec<String> {
        let words = |row: &PhraseRow| {
            row.worded(Default::default()).text().split_whitespace().collect::<Vec<_>>().join(" ")
        };
        rows(bytes).iter().map(words).collect()
    }

    #[test]
    fn numbers_in_both_orders() {
        let expected = [
            "8 bits 0 00000000",
            "16 bits LE 0 BE 0",
            "32 bits LE 3217031168 / -1077936128 BE 49343",
            "float 32 LE -1.5 BE 6.9144e-41",
        ];
        assert_eq!(lines(b"\0\0\xC0\xBF"), expected);
        assert_eq!(
            lines(&1e100f64.to_be_bytes()).last().unwrap().rsplit(' ').next(),
            Some("1e100")
        );
        assert_eq!(
            lines(&[0xFF; 8])[3..5].concat().matches("18446744073709551615 / -1").count(),
            2
        );
    }

    #[test]
    fn packed_decimals_end_in_a_sign() {
        assert_eq!(packed_decimal(b"\x00\x12\x34\x5D\x99"), Some(("-12345".into(), 7)));
        assert_eq!(
            [b"\x12\x34", b"\x12\xC4", b"\x12\x3A"].map(|it| packed_decimal(it)),
            [None, None, None]
        );
    }
}
