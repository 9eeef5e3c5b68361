//! The one reader of each escape that several styles and formats share: `\u`, `%`, HTML's references,
//! Base64 and MIME words. Each reads the start of its text.

use base64::Engine;
use base64::engine::general_purpose::{STANDARD_PAD_INDIFFERENT, URL_SAFE_PAD_INDIFFERENT};

use crate::encoding::{Codec, Encoding, builtin, utf16};

/// The longest name of an entity has 31 letters, but a number may have leading zeros.
const LONGEST_REFERENCE: usize = 100;
/// The most white space between two MIME words that are read together.
const LONGEST_GAP: usize = 100;

/// Why an escape was left as it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Flaw {
    #[error("malformed escape")]
    Malformed,
    #[error("lone surrogate, half of a UTF-16 pair")]
    LoneSurrogate,
    #[error("code point above U+10FFFF")]
    AboveMaximum,
    #[error("unknown entity")]
    UnknownEntity,
    #[error("bytes that are not valid {0}")]
    Invalid(Encoding),
    #[error("binary data, not text")]
    Binary,
}

impl Flaw {
    /// The name that JSON output uses.
    pub fn name(self) -> &'static str {
        match self {
            Self::Malformed => "malformed",
            Self::LoneSurrogate => "lone-surrogate",
            Self::AboveMaximum => "above-maximum",
            Self::UnknownEntity => "unknown-entity",
            Self::Invalid(_) => "invalid-bytes",
            Self::Binary => "binary",
        }
    }
}

/// What an escape stands for.
#[derive(Debug, PartialEq, Eq)]
pub(super) enum Unit {
    Byte(u8),
    /// A code point, or half of a surrogate pair.
    Code(u32),
    Text(&'static str),
    /// Bytes, and the encoding that the escape names for them.
    Bytes(Vec<u8>, Option<Encoding>),
    Flawed(Flaw),
}

/// An escape's length and meaning.
pub(super) type Escape = (usize, Unit);

pub(super) const MALFORMED: Escape = (1, Unit::Flawed(Flaw::Malformed));

/// The value of each hex digit. Any other byte has one that four digits cannot reach.
static HEX_DIGITS: [u32; 256] = {
    let (mut values, mut byte) = ([1 << 16; 256], 0);
    while byte < 128 {
        if let Some(value) = (byte as u8 as char).to_digit(16) {
            values[byte] = value;
        }
        byte += 1;
    }
    values
};

#[inline]
fn hex_value(digits: &[u8]) -> u32 {
    digits.iter().fold(0, |value, &digit| value << 4 | HEX_DIGITS[usize::from(digit)])
}

/// The byte that the two digits after an introducer spell.
#[inline]
pub(super) fn hex_byte(text: &[u8]) -> Option<u8> {
    u8::try_from(hex_value(&text.first_chunk::<3>()?[1..])).ok()
}

pub(super) fn number(digits: &[u8], radix: u32) -> Option<u32> {
    digits.first()?;
    digits.iter().try_fold(0u32, |value, &digit| {
        Some(value.saturating_mul(radix).saturating_add(char::from(digit).to_digit(radix)?))
    })
}

pub(super) fn leading(text: &[u8], most: usize, belongs: impl Fn(u8) -> bool) -> &[u8] {
    &text[..text.iter().take(most).take_while(|&&byte| belongs(byte)).count()]
}

/// What `read_one` reads, but with a surrogate pair as one escape, and with every code a character.
#[inline]
pub(super) fn paired(text: &[u8], read_one: impl Fn(&[u8]) -> Option<Escape>) -> Option<Escape> {
    let (length, unit) = read_one(text)?;
    let Unit::Code(code) = unit else { return Some((length, unit)) };
    let rest = &text[length..];
    let may_pair = matches!(code, 0xD800..0xDC00) && rest.first() == text.first();
    Some(match (code, may_pair.then(|| read_one(rest)).flatten()) {
        (_, Some((more, Unit::Code(low @ 0xDC00..0xE000)))) => {
            (length + more, Unit::Code(utf16::combine(code as u16, low as u16)?.into()))
        }
        (0xD800..0xE000, _) => (length, Unit::Flawed(Flaw::LoneSurrogate)),
        (0x11_0000.., _) => (length, Unit::Flawed(Flaw::AboveMaximum)),
        _ => (length, unit),
    })
}

/// Reads `\u00e9`, which has six bytes and may be a surrogate.
#[inline]
pub fn utf16_unit(text: &[u8]) -> Option<u16> {
    let [b'\\', b'u', digits @ ..] = text.first_chunk::<6>()? else { return None };
    u16::try_from(hex_value(digits)).ok()
}

/// Reads `\u00e9`, or two such for a surrogate pair. Returns the length and the character.
#[inline]
pub fn utf16_char(text: &[u8]) -> Option<(usize, char)> {
    let first = utf16_unit(text)?;
    match char::from_u32(first.into()) {
        Some(c) => Some((6, c)),
        None => Some((12, utf16::combine(first, utf16_unit(&text[6..])?)?)),
    }
}

/// Reads `%E9`, or JavaScript's `%u4E2D`.
#[inline]
pub(super) fn percent(text: &[u8]) -> Option<Escape> {
    match hex_byte(text) {
        Some(byte) => Some((3, Unit::Byte(byte))),
        None => Some((6, Unit::Code(number(text.strip_prefix(b"%u")?.get(..4)?, 16)?))),
    }
}

/// Reads `&eacute;` or `&#233;`, with or without the semicolon. `None` if the `&` is plain text.
fn reference(text: &[u8]) -> Option<Escape> {
    let (start, radix) = match text {
        [_, b'#', b'x' | b'X', ..] => (3, Some(16)),
        [_, b'#', ..] => (2, Some(10)),
        _ => (1, None),
    };
    let is_digit = |byte| char::from(byte).is_digit(radix.unwrap_or(36));
    let body = leading(&text[start..], LONGEST_REFERENCE, is_digit);
    let is_closed = text.get(start + body.len()) == Some(&b';');
    let length = start + body.len() + usize::from(is_closed);
    if let Some(radix) = radix {
        return Some(number(body, radix).map_or(MALFORMED, |code| (length, Unit::Code(code))));
    }
    // `&copy=1` is a query's parameter, and `R&D` is plain text.
    if body.is_empty() || !is_closed && text.get(length) == Some(&b'=') {
        return None;
    }
    match htmlize::ENTITIES.get(&text[..length]) {
        Some(meaning) => Some((length, Unit::Text(str::from_utf8(meaning).ok()?))),
        None => is_closed.then_some((length, Unit::Flawed(Flaw::UnknownEntity))),
    }
}

/// As [`reference`], but as in HTML the numbers 128 to 159 are bytes of windows-1252.
pub(super) fn html_reference(text: &[u8]) -> Option<Escape> {
    const WESTERN: Encoding = builtin("windows-1252");
    Some(match reference(text)? {
        (length, Unit::Code(code @ 0x80..0xA0)) => {
            (length, Unit::Code(WESTERN.decode(&[code as u8]).chars().next()?.into()))
        }
        escape => escape,
    })
}

/// Reads a reference that ends in `;` and stands for one character, as HTML does.
pub fn html_char(text: &[u8]) -> Option<(usize, char)> {
    closed_char(text, paired(text, html_reference)?)
}

/// The same as XML does. Feeds use HTML's names without declaring them, so those count.
pub fn xml_char(text: &[u8]) -> Option<(usize, char)> {
    closed_char(text, paired(text, reference)?)
}

fn closed_char(text: &[u8], (length, unit): Escape) -> Option<(usize, char)> {
    let c = match unit {
        Unit::Code(code) => char::from_u32(code)?,
        Unit::Text(meaning) => meaning.parse().ok()?,
        _ => return None,
    };
    (text[length - 1] == b';').then_some((length, c))
}

/// All of a text, with or without padding and white space.
pub fn base64(text: &[u8]) -> Option<Vec<u8>> {
    STANDARD_PAD_INDIFFERENT.decode(without_spaces(text)).ok()
}

/// The same in either alphabet.
pub(super) fn any_base64(text: &[u8]) -> Option<Vec<u8>> {
    base64(text).or_else(|| URL_SAFE_PAD_INDIFFERENT.decode(without_spaces(text)).ok())
}

fn without_spaces(text: &[u8]) -> Vec<u8> {
    text.iter().copied().filter(|byte| !byte.is_ascii_whitespace()).collect()
}

/// Adjacent MIME words in one charset, such as `=?KOI8-R?B?8NLJ18XU?=` (RFC 2047). They are read
/// together, since mailers split characters between them.
pub struct MimeWords {
    pub length: usize,
    /// The white space after them, if a word in another charset follows it. It is no part of the text.
    pub gap: usize,
    /// `None` if the label is unknown.
    pub charset: Option<Encoding>,
    pub bytes: Vec<u8>,
    /// Whether the first is written in Base64, and not in the Q form.
    pub is_base64: bool,
}

pub fn mime_words(text: &[u8]) -> Option<MimeWords> {
    let Word { mut length, label, mut bytes, is_base64 } = word(text)?;
    let charset: Option<Encoding> = label.parse().ok();
    loop {
        let gap = leading(&text[length..], LONGEST_GAP, |byte| byte.is_ascii_whitespace()).len();
        let next = word(&text[length + gap..]);
        let goes_on = |next: &Word| {
            // In UTF-7 a word's end also ends its Base64, and in UTF-16 each word may have a BOM.
            let starts_afresh =
                |codec: Codec| matches!(codec, Codec::Utf7) || codec.starts_with_bom(&next.bytes);
            let is_same = next.label.eq_ignore_ascii_case(label)
                || charset.is_some() && next.label.parse().ok() == charset;
            is_same && !charset.is_some_and(|it| starts_afresh(it.codec()))
        };
        match next {
            Some(next) if goes_on(&next) => {
                length += gap + next.length;
                bytes.extend(next.bytes);
            }
            other => {
                let gap = if other.is_some() { gap } else { 0 };
                return Some(MimeWords { length, gap, charset, bytes, is_base64 });
            }
        }
    }
}

struct Word<'a> {
    length: usize,
    label: &'a str,
    bytes: Vec<u8>,
    is_base64: bool,
}

/// RFC 2047 allows 75 characters, but mailers write whole subjects as one word.
fn word(text: &[u8]) -> Option<Word<'_>> {
    let mut fields = text.strip_prefix(b"=?")?.splitn(4, |&byte| byte == b'?');
    let [label, method, data] = [fields.next()?, fields.next()?, fields.next()?];
    fields.next()?.strip_prefix(b"=")?;
    let (bytes, is_base64) = match method {
        b"B" | b"b" => (any_base64(data)?, true),
        b"Q" | b"q" => (q_bytes(data), false),
        _ => return None,
    };
    let length = label.len() + data.len() + "=??B??=".len();
    // RFC 2231 lets a language follow the charset.
    Some(Word { length, label: str::from_utf8(label).ok()?.split('*').next()?, bytes, is_base64 })
}

/// Bytes that should have been escaped stand for themselves.
fn q_bytes(mut data: &[u8]) -> Vec<u8> {
    let mut bytes = Vec::with_capacity(data.len());
    while let Some(&first) = data.first() {
        let escaped = hex_byte(data).filter(|_| first == b'=');
        bytes.push(escaped.unwrap_or(if first == b'_' { b' ' } else { first }));
        data = &data[if escaped.is_some() { 3 } else { 1 }..];
    }
    bytes
}
