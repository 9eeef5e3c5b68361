//! Bytes and numbers as people type them.

#[derive(Debug, PartialEq, Eq, thiserror::Error)]
pub enum LiteralError {
    #[error("{0:?} has an odd number of hex digits; each byte needs two, as in E4 B8 AD")]
    OddDigits(String),
    #[error("{0:?} is not a hex digit; write bytes as e4b8ad, E4 B8 AD, 0xE4,0xB8 or \\xe4\\xb8")]
    NotHex(char),
    #[error("{0:?} is not a number; write 496, 0x1f0 or 4K")]
    NotNumber(String),
}

/// Reads `e4b8ad`, `E4 B8 AD`, `0xE4,0xB8` or `\xe4\xb8`.
pub fn hex_bytes(text: &str) -> Result<Vec<u8>, LiteralError> {
    hex_pattern(text)?.into_iter().map(|byte| byte.ok_or(LiteralError::NotHex('?'))).collect()
}

/// As [`hex_bytes`], with `??` for any byte.
pub fn hex_pattern(text: &str) -> Result<Vec<Option<u8>>, LiteralError> {
    let spaced = text.to_ascii_lowercase().replace("\\x", " ").replace("0x", " 0x");
    let is_separator = |c: char| c.is_whitespace() || ",;:-%[]{}\u{FEFF}".contains(c);
    let mut bytes = Vec::new();
    for group in spaced.split(is_separator) {
        let digits = group.strip_prefix("0x").unwrap_or(group);
        if let Some(other) = digits.chars().find(|&c| !c.is_ascii_hexdigit() && c != '?') {
            return Err(LiteralError::NotHex(other));
        }
        // `0xA` is unmistakably one byte, while a bare `A` may be a slip.
        let width = if group.len() == 3 && digits.len() == 1 { 1 } else { 2 };
        if digits.len() % width != 0 {
            return Err(LiteralError::OddDigits(group.to_owned()));
        }
        for pair in (0..digits.len()).step_by(width).map(|at| &digits[at..at + width]) {
            let byte = u8::from_str_radix(pair, 16).map_err(|_| LiteralError::NotHex('?'));
            bytes.push(if pair == "??" { None } else { Some(byte?) });
        }
    }
    Ok(bytes)
}

/// Reads `496`, `0x1f0`, `1_000` or `4K` (binary units, up to `T`).
pub fn number(text: &str) -> Result<u64, LiteralError> {
    let plain = text.trim().to_ascii_lowercase().replace(['_', ','], "");
    let parsed = || {
        if let Some(digits) = plain.strip_prefix("0x") {
            return u64::from_str_radix(digits, 16).ok();
        }
        let digits_end = plain.find(|c: char| !c.is_ascii_digit()).unwrap_or(plain.len());
        let (digits, unit) = plain.split_at(digits_end);
        let unit = unit.trim_start().trim_end_matches("ib").trim_end_matches('b');
        let power = ["", "k", "m", "g", "t"].iter().position(|&known| known == unit)?;
        digits.parse::<u64>().ok()?.checked_mul(1 << (10 * power))
    };
    parsed().ok_or_else(|| LiteralError::NotNumber(text.to_owned()))
}

/// Reads `U+4E2D`, or several apart by spaces or commas. `None` if the text is anything else.
pub fn code_points(text: &str) -> Option<Vec<u32>> {
    let words = text.split([' ', ',']).filter(|word| !word.is_empty());
    let values = words.map(|word| {
        let digits = word.strip_prefix(['U', 'u'])?.strip_prefix('+')?;
        u32::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
    });
    values.collect::<Option<Vec<_>>>().filter(|values| !values.is_empty())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hex_in_every_spelling() {
        for text in ["e4b8ad", " E4 B8 AD\n", "0xE4,0xB8, 0XAD", r"\xe4\xb8\xad", "0xe40xb80xad"] {
            assert_eq!(hex_bytes(text).unwrap(), [0xE4, 0xB8, 0xAD], "{text}");
        }
        assert_eq!(hex_bytes("{0x0, 0xA}").unwrap(), [0, 10]);
        assert_eq!(hex_pattern("e4 ?? ad").unwrap(), [Some(0xE4), None, Some(0xAD)]);
        assert_eq!(hex_bytes("e4 b a d"), Err(LiteralError::OddDigits("b".into())));
        assert_eq!(hex_bytes("e4中"), Err(LiteralError::NotHex('中')));
    }

    #[test]
    fn numbers_and_code_points() {
        let numbers = ["496", " 0X1F0 ", "4K", "2 MiB", "1,000"].map(|text| number(text).unwrap());
        assert_eq!(numbers, [496, 496, 4096, 2 << 20, 1000]);
        assert!(["", "x", "-1", "99999999999T"].iter().all(|text| number(text).is_err()));
        assert_eq!(code_points("U+4E2D, u+41"), Some(vec![0x4E2D, 0x41]));
        assert_eq!(code_points("U+4E2D is"), None);
    }
}
