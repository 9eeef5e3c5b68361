//! Text whose characters beyond ASCII are written as `\uXXXX`, as in JSON and Java properties.
//!
//! The user reads and types the characters, and the file keeps its escapes. Any other escape stays
//! as it is, since it guards the file's structure.

use std::fmt::Write as _;

use super::problem::{Kind, Offer, Problem};
use crate::escape::readers::utf16_char;

/// With the characters in place of their escapes.
fn unescaped(text: &str) -> String {
    let (mut read, mut rest) = (String::new(), text);
    while let Some(first) = rest.chars().next() {
        let escape = utf16_char(rest.as_bytes()).filter(|it| !it.1.is_ascii());
        let plain = if rest.starts_with(r"\\") { 2 } else { first.len_utf8() };
        match escape {
            Some((_, c)) => read.push(c),
            None => read.push_str(&rest[..plain]),
        }
        rest = &rest[escape.map_or(plain, |it| it.0)..];
    }
    read
}

fn escaped(text: &str) -> String {
    text.encode_utf16().fold(String::new(), |mut all, unit| {
        match u8::try_from(unit) {
            Ok(byte @ ..0x80) => all.push(byte.into()),
            _ => _ = write!(all, r"\u{unit:04x}"),
        }
        all
    })
}

impl Problem {
    fn is_escaped(&self) -> bool {
        let has_escapes =
            |offer: &Offer| offer.text.is_ascii() && !unescaped(&offer.text).is_ascii();
        matches!(self.cause.kind, Kind::Mojibake(_)) && self.offers.first().is_some_and(has_escapes)
    }

    /// A text that stands here, or could, as the user should read it.
    pub fn readable(&self, text: &str) -> String {
        if self.is_escaped() { unescaped(text) } else { text.to_owned() }
    }

    /// An offer of readable text, as it is to be written here.
    pub fn writable(&self, offer: Offer) -> Offer {
        if self.is_escaped() { Offer { text: escaped(&offer.text), ..offer } } else { offer }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_escapes_of_characters_beyond_ascii_are_read() {
        let text = r#"\u00e9\ud83d\ude00 \\u00e9 \u0022\" \u12"#;
        assert_eq!(unescaped(text), r#"é😀 \\u00e9 \u0022\" \u12"#);
        assert_eq!(escaped(&unescaped(text)), text);
        assert_eq!(unescaped(r"\u00e9\ud83d"), r"é\ud83d");
    }
}
