//! Writing text in each style of escape.

use std::fmt::Write;

use base64::prelude::{BASE64_STANDARD, Engine};

use super::dialect::{RFC_3986, same_name};
use super::notation::Notation;
use crate::encoding::{Encoding, Unencodable};

/// RFC 2047's limit on one encoded word.
const LONGEST_WORD: usize = 75;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Style {
    Js,
    JsBraces,
    Json,
    Python,
    Rust,
    C,
    Css,
    Html,
    QuotedPrintable,
    Base64,
    MimeWord,
    Percent,
    Notation(Notation),
}

impl Style {
    /// Those that can be written.
    pub const ALL: [Self; 12] = [
        Self::Js,
        Self::JsBraces,
        Self::Json,
        Self::Python,
        Self::Rust,
        Self::C,
        Self::Css,
        Self::Html,
        Self::QuotedPrintable,
        Self::Base64,
        Self::MimeWord,
        Self::Percent,
    ];

    /// Those that can be read.
    pub fn readable() -> impl Iterator<Item = Self> {
        Self::ALL.into_iter().chain(Notation::ALL.map(Self::Notation))
    }

    /// Whether each escape names the charset of its own bytes.
    pub(super) fn is_labelled(self) -> bool {
        matches!(self, Self::MimeWord | Self::Notation(Notation::Rfc2231))
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Js => "js",
            Self::JsBraces => "js-braces",
            Self::Json => "json",
            Self::Python => "python",
            Self::Rust => "rust",
            Self::C => "c",
            Self::Css => "css",
            Self::Html => "html",
            Self::QuotedPrintable => "quoted-printable",
            Self::Base64 => "base64",
            Self::MimeWord => "mime-word",
            Self::Percent => "percent",
            Self::Notation(notation) => notation.name(),
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::readable().find(|style| same_name(style.name(), name))
    }

    /// Whether it writes bytes, and so depends on an encoding. The others write code points.
    pub fn writes_bytes(self) -> bool {
        use Style::{Base64, C, MimeWord, Percent, QuotedPrintable};
        matches!(self, C | QuotedPrintable | Base64 | MimeWord | Percent)
            || matches!(self, Self::Notation(notation) if notation.spell(0xFF).is_some())
    }

    pub fn escape(self, text: &str, encoding: Encoding) -> Result<String, Unencodable> {
        if self == Self::MimeWord {
            return mime_words(text, encoding);
        }
        if self.writes_bytes() {
            return Ok(self.escape_bytes(&encoding.encode(text)?).unwrap_or_default());
        }
        let mut out = String::with_capacity(text.len());
        text.chars().for_each(|c| self.push(c, &mut out));
        Ok(out)
    }

    /// `None` in the styles that must know the characters.
    pub fn escape_bytes(self, bytes: &[u8]) -> Option<String> {
        match self {
            Self::C => Some(c_bytes(bytes)),
            Self::QuotedPrintable => Some(quoted_printable::encode_binary_to_str(bytes)),
            Self::Base64 => Some(BASE64_STANDARD.encode(bytes)),
            Self::Percent => Some(RFC_3986.encode_bytes(bytes)),
            Self::Notation(notation) => bytes.iter().map(|&byte| notation.spell(byte)).collect(),
            _ => None,
        }
    }

    fn push(self, c: char, out: &mut String) {
        let code = u32::from(c);
        let _ = match (self, c) {
            (Self::Html, '&') => out.write_str("&amp;"),
            (Self::Html, '<') => out.write_str("&lt;"),
            (Self::Html, '>') => out.write_str("&gt;"),
            (Self::Html, '"') => out.write_str("&quot;"),
            // HTML has no reference for these: `&#x80;` means the euro sign.
            (Self::Html, '\0' | '\t' | '\n' | '\u{80}'..='\u{9F}') => out.write_char(c),
            (Self::Html, '\\') | (Self::Json, '\'') => out.write_char(c),
            (Self::Html, '\'' | ..' ' | '\x7F'..) => write!(out, "&#x{code:X};"),
            (_, '\\' | '"' | '\'') => write!(out, "\\{c}"),
            (_, ' '..='~') => out.write_char(c),
            // The space ends the escape, so that any text may follow.
            (Self::Css, _) => write!(out, "\\{code:x} "),
            (_, '\n') => out.write_str("\\n"),
            (_, '\r') => out.write_str("\\r"),
            (_, '\t') => out.write_str("\\t"),
            (Self::JsBraces | Self::Rust, _) => write!(out, "\\u{{{code:x}}}"),
            (Self::Python, ..='\u{FF}') => write!(out, "\\x{code:02x}"),
            (Self::Python, '\u{10000}'..) => write!(out, "\\U{code:08x}"),
            _ => c.encode_utf16(&mut [0; 2]).iter().try_for_each(|u| write!(out, "\\u{u:04x}")),
        };
    }
}

fn c_bytes(bytes: &[u8]) -> String {
    let mut out = String::with_capacity(bytes.len());
    let mut after_hex = false;
    for (at, &byte) in bytes.iter().enumerate() {
        let is_plain = matches!(byte, b'\t' | b'\n' | b'\r' | b' '..=b'~');
        // C's `\x` swallows every hex digit that follows, so such a digit is escaped as well.
        after_hex = !is_plain || after_hex && byte.is_ascii_hexdigit();
        if after_hex {
            let _ = write!(out, "\\x{byte:02x}");
        } else if at > 0 && starts_trigraph(&bytes[at - 1..]) {
            out.push_str("\\?");
        } else {
            out.extend(byte.escape_ascii().map(char::from));
        }
    }
    out
}

/// Before C23, a compiler may read `??/` as a backslash, even in a string.
fn starts_trigraph(bytes: &[u8]) -> bool {
    matches!(bytes, [b'?', b'?', last, ..] if b"=/'()!<>-".contains(last))
}

/// Each word holds whole characters, as RFC 2047 requires.
fn mime_words(text: &str, encoding: Encoding) -> Result<String, Unencodable> {
    let room = LONGEST_WORD.saturating_sub("=??B??=".len() + encoding.name().len()) / 4 * 3;
    let mut words = Vec::new();
    let mut rest = text;
    while !rest.is_empty() {
        let (mut taken, mut bytes) = (0, Vec::new());
        for end in rest.char_indices().map(|(at, c)| at + c.len_utf8()) {
            let longer = encoding.encode(&rest[..end])?;
            if longer.len() > room && taken > 0 {
                break;
            }
            (taken, bytes) = (end, longer);
        }
        words.push(format!("=?{encoding}?B?{}?=", BASE64_STANDARD.encode(bytes)));
        rest = &rest[taken..];
    }
    Ok(words.join(" "))
}
