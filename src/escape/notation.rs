//! The ways in which tools print what they cannot show. These are read, and never written unasked.

use super::readers::{Escape, Unit, hex_byte, leading, number, utf16_char, utf16_unit};

/// The longest name of a charset, a language or a parameter in a header.
const LONGEST_LABEL: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Notation {
    /// `filename*=UTF-8''%E4%B8%AD`, a header's parameter with its charset.
    Rfc2231,
    /// `M-^@`, from `cat -v` and syslog.
    Cat,
    /// `\#303`.
    Rsync,
    /// `\udce9`, Python's stand-in for a byte that it could not decode.
    SurrogateEscape,
    /// `<E6>`, from less and git.
    Less,
    /// `<U+1EAB>`.
    R,
    /// `#U00e4` and `#L01f600`.
    Unzip,
}

impl Notation {
    /// In the order in which a text is tried against them.
    pub const ALL: [Self; 7] = [
        Self::Rfc2231,
        Self::Cat,
        Self::Rsync,
        Self::SurrogateEscape,
        Self::Less,
        Self::R,
        Self::Unzip,
    ];

    pub(super) fn name(self) -> &'static str {
        ["rfc2231", "cat", "rsync", "surrogateescape", "less", "r", "unzip"][self as usize]
    }

    pub(super) fn introducer(self) -> u8 {
        br"*M\\<<#"[self as usize]
    }

    /// The escape at the start of `text`, which is an introducer; `None` if that is plain text.
    pub(super) fn read(self, text: &[u8]) -> Option<Escape> {
        let byte = |length, value: u32| Some((length, Unit::Byte(value.try_into().ok()?)));
        match (self, text) {
            (Self::Rfc2231, _) => parameter(text),
            (Self::Cat, [_, b'-', b'^', sign @ b'?'..=b'_', ..]) => byte(4, (sign ^ 0xC0).into()),
            (Self::Cat, [_, b'-', sign @ b' '..=b'~', ..]) => byte(3, (sign | 0x80).into()),
            (Self::Rsync, [_, b'#', ..]) => byte(5, number(text.get(2..5)?, 8)?),
            // An escaped backslash belongs to an outer layer.
            (Self::SurrogateEscape, [_, b'\\', ..]) => Some((2, Unit::Text(r"\\"))),
            (Self::SurrogateEscape, _) => match utf16_unit(text)? {
                unit @ 0xDC80..=0xDCFF => byte(6, (unit & 0xFF).into()),
                // The second half of a pair may look like a byte.
                0xD800..0xDC00 => {
                    utf16_char(text).map(|(length, c)| (length, Unit::Code(c.into())))
                }
                _ => None,
            },
            (Self::Less, [_, _, _, b'>', ..]) => {
                byte(4, hex_byte(text).filter(|it| !it.is_ascii())?.into())
            }
            (Self::R, [_, b'U', b'+', rest @ ..]) => {
                let digits = leading(rest, 8, |byte| byte.is_ascii_hexdigit());
                let is_whole = digits.len() >= 4 && rest.get(digits.len()) == Some(&b'>');
                is_whole.then_some((digits.len() + 4, Unit::Code(number(digits, 16)?)))
            }
            (Self::Unzip, [_, b'U', ..]) => Some((6, Unit::Code(number(text.get(2..6)?, 16)?))),
            (Self::Unzip, [_, b'L', ..]) => {
                // `#L123456` is also a link to a line, and nothing is assigned in the higher planes.
                let code = number(text.get(2..8)?, 16).filter(|it| (1..4).contains(&(it >> 16)))?;
                Some((8, Unit::Code(code)))
            }
            _ => None,
        }
    }

    /// Whether a text has it, and not only something like `<dd>` or `IBM-PC`.
    pub(super) fn is_in(self, text: &[u8]) -> bool {
        let mut at = 0;
        while let Some(start) = memchr::memchr(self.introducer(), &text[at..]).map(|it| at + it) {
            let escape = self.read(&text[start..]);
            at = start + escape.as_ref().map_or(1, |it| it.0);
            let Some((_, unit)) = escape else { continue };
            let (before, own, after) = (text[..start].last(), &text[start..at], &text[at..]);
            let is_in_a_row = after.first() == own.first() && self.read(after).is_some();
            let is_in_a_word = before.into_iter().chain(after.first()).any(u8::is_ascii_lowercase);
            let is_telling = match self {
                Self::Cat => {
                    is_in_a_row || own.len() == 4 || before.is_some_and(u8::is_ascii_lowercase)
                }
                Self::Less => (is_in_a_row || is_in_a_word) && !own.eq_ignore_ascii_case(b"<dd>"),
                Self::SurrogateEscape => matches!(unit, Unit::Byte(_)),
                _ => true,
            };
            if is_telling {
                return true;
            }
        }
        false
    }

    /// How it writes a byte beyond ASCII; `None` if it writes no bytes one by one.
    pub(super) fn spell(self, byte: u8) -> Option<String> {
        Some(match (self, byte) {
            (Self::Rfc2231 | Self::R | Self::Unzip, _) => return None,
            (_, ..0x80) => char::from(byte).into(),
            (Self::Cat, ..0xA0 | 0xFF) => format!("M-^{}", char::from(byte ^ 0xC0)),
            (Self::Cat, _) => format!("M-{}", char::from(byte & 0x7F)),
            (Self::Rsync, _) => format!("\\#{byte:03o}"),
            (Self::SurrogateEscape, _) => format!("\\udc{byte:02x}"),
            (Self::Less, _) => format!("<{byte:02X}>"),
        })
    }
}

fn label(text: &[u8]) -> &[u8] {
    leading(text, LONGEST_LABEL, |byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte))
}

/// Reads `*=CHARSET'LANGUAGE'VALUE`, or `*0*=…` with its continuations, as `=` and the value.
fn parameter(text: &[u8]) -> Option<Escape> {
    let rest = text.strip_prefix(b"*=").or_else(|| text.strip_prefix(b"*0*="))?;
    let (is_continued, is_quoted) = (text[1] == b'0', rest.starts_with(b"\""));
    let rest = &rest[usize::from(is_quoted)..];
    let charset = label(rest);
    let rest = rest[charset.len()..].strip_prefix(b"'")?;
    let mut rest = rest[label(rest).len()..].strip_prefix(b"'")?;
    let charset = str::from_utf8(charset).ok()?.parse().ok()?;
    // The quotes are against the standard, and they stay.
    let mut bytes = Vec::from(&b"=\""[..1 + usize::from(is_quoted)]);
    for index in 1.. {
        while let Some(&first) = rest.first().filter(|it| !b"; \t\r\n\"".contains(it)) {
            let escaped = hex_byte(rest).filter(|_| first == b'%');
            bytes.push(escaped.unwrap_or(first));
            rest = &rest[if escaped.is_some() { 3 } else { 1 }..];
        }
        let next = rest.strip_prefix(b";").filter(|_| is_continued).map(<[u8]>::trim_ascii_start);
        let mark = format!("*{index}*=");
        match next.and_then(|it| it[label(it).len()..].strip_prefix(mark.as_bytes())) {
            Some(value) => rest = value,
            None => break,
        }
    }
    Some((text.len() - rest.len(), Unit::Bytes(bytes, Some(charset))))
}
