//! Reading one escape of a style.

use super::readers::{
    Escape, MALFORMED, Unit, hex_byte, html_reference, leading, mime_words, number, paired,
    percent, utf16_unit,
};
use super::style::Style;
use crate::explain::properties;

const LONGEST_NAME: usize = 100;

impl Style {
    /// The byte that starts every escape.
    pub(super) fn introducer(self) -> u8 {
        match self {
            Self::Percent => b'%',
            Self::Html => b'&',
            Self::QuotedPrintable | Self::MimeWord | Self::Base64 => b'=',
            Self::Notation(notation) => notation.introducer(),
            _ => b'\\',
        }
    }

    /// The escape at the start of `text`, which is an introducer; `None` if that is plain text.
    /// A surrogate pair is one escape.
    #[inline]
    pub(super) fn read(self, text: &[u8]) -> Option<Escape> {
        paired(text, |text| self.read_one(text))
    }

    #[inline]
    fn read_one(self, text: &[u8]) -> Option<Escape> {
        match self {
            Self::Percent => Some(percent(text).unwrap_or(MALFORMED)),
            Self::QuotedPrintable => Some(match text {
                [_] => (1, Unit::Text("")),
                [_, b'\n', ..] => (2, Unit::Text("")),
                [_, b'\r', b'\n', ..] => (3, Unit::Text("")),
                _ => hex_byte(text).map_or(MALFORMED, |byte| (3, Unit::Byte(byte))),
            }),
            Self::MimeWord => text.starts_with(b"=?").then(|| match mime_words(text) {
                Some(words) => (words.length + words.gap, Unit::Bytes(words.bytes, words.charset)),
                None => MALFORMED,
            }),
            Self::Html => html_reference(text),
            Self::Notation(notation) => notation.read(text),
            Self::Css => Some(css(text).unwrap_or(MALFORMED)),
            Self::Base64 => None,
            _ => Some(self.backslash(text).unwrap_or(MALFORMED)),
        }
    }

    /// Whether JavaScript drops the backslash that starts `text`, as in `\d`. Where the style is only
    /// a guess, that is more likely a path or a pattern.
    pub(super) fn ignores_backslash(self, text: &[u8]) -> bool {
        let means_itself =
            |next: &u8| !next.is_ascii_punctuation() && !b"bfnrtvxu01234567".contains(next);
        self.is_javascript() && text.get(1).is_some_and(means_itself)
    }

    fn is_javascript(self) -> bool {
        matches!(self, Self::Js | Self::JsBraces)
    }

    /// One reader serves all the languages: where two of them share an escape, they agree on it,
    /// except that `\xNN` and octal are bytes in C and code points elsewhere.
    fn backslash(self, text: &[u8]) -> Option<Escape> {
        let small = |value: u32| match u8::try_from(value) {
            Ok(byte) if self == Self::C || self == Self::Rust => Unit::Byte(byte),
            _ => Unit::Code(value),
        };
        Some(match *text.get(1)? {
            // A compiler would read on, but tools that write bytes this way stop after two digits.
            b'x' if self == Self::C => {
                let digits = leading(&text[2..], 2, |byte| byte.is_ascii_hexdigit());
                (digits.len() + 2, small(number(digits, 16)?))
            }
            b'x' => (4, small(number(text.get(2..4)?, 16)?)),
            b'u' if text.get(2) == Some(&b'{') => {
                let written = braced(&text[2..]).filter(|written| !written.starts_with(b"_"))?;
                let is_digit = |&byte: &u8| byte != b'_' || self.is_javascript();
                let digits: Vec<u8> = written.iter().copied().filter(is_digit).collect();
                (written.len() + 4, Unit::Code(number(&digits, 16)?))
            }
            b'u' => (6, Unit::Code(utf16_unit(text)?.into())),
            b'U' => (10, Unit::Code(number(text.get(2..10)?, 16)?)),
            b'N' => {
                let name = str::from_utf8(braced(&text[2..])?).ok()?;
                (name.len() + 4, Unit::Code(properties::named(name)?.into()))
            }
            b'0' if self == Self::Rust => (2, Unit::Code(0)),
            b'0'..=b'7' => {
                let digits = leading(&text[1..], 3, |byte| matches!(byte, b'0'..=b'7'));
                (digits.len() + 1, small(number(digits, 8)?))
            }
            sign if self.is_javascript() && sign.is_ascii_punctuation() => {
                (2, Unit::Code(sign.into()))
            }
            letter => {
                let index = b"abfnrtv\\\"'/?`".iter().position(|&known| known == letter)?;
                (2, Unit::Code(b"\x07\x08\x0C\n\r\t\x0B\\\"'/?`"[index].into()))
            }
        })
    }
}

fn braced(text: &[u8]) -> Option<&[u8]> {
    let inside = leading(text.strip_prefix(b"{")?, LONGEST_NAME, |byte| byte != b'}');
    (text.get(inside.len() + 1) == Some(&b'}')).then_some(inside)
}

fn css(text: &[u8]) -> Option<Escape> {
    let digits = leading(&text[1..], 6, |byte| byte.is_ascii_hexdigit());
    let Some(code) = number(digits, 16) else {
        let next = text.get(1).filter(|byte| (b' '..=b'~').contains(byte))?;
        return Some((2, Unit::Code((*next).into())));
    };
    let space = matches!(text.get(digits.len() + 1), Some(b' ' | b'\t'));
    Some((digits.len() + 1 + usize::from(space), Unit::Code(code)))
}
