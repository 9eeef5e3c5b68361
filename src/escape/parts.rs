//! A URL's parts, and the bytes under their escapes.

use super::readers::{Unit, leading, paired, percent};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Part {
    /// The scheme and the authority.
    Origin,
    Path,
    Query,
    Fragment,
}

impl Part {
    pub const ALL: [Self; 4] = [Self::Origin, Self::Path, Self::Query, Self::Fragment];

    pub fn name(self) -> &'static str {
        ["origin", "path", "query", "fragment"][self as usize]
    }

    /// The characters that mean one thing bare and another escaped.
    pub(super) fn delimiters(self) -> &'static [u8] {
        [&b""[..], b"/;", b"&=+;", b"/?&=+;!"][self as usize]
    }
}

/// A URL's [`Part`]s, which tile it: the query keeps its `?` and the fragment its `#`.
pub(super) fn split(url: &[u8]) -> [&[u8]; 4] {
    let cut_at = |text: &[u8], byte| memchr::memchr(byte, text).unwrap_or(text.len());
    let (rest, fragment) = url.split_at(cut_at(url, b'#'));
    let (rest, query) = rest.split_at(cut_at(rest, b'?'));
    let scheme = leading(rest, 32, |byte| byte.is_ascii_alphanumeric() || b"+-.".contains(&byte));
    let is_scheme = scheme.first().is_some_and(u8::is_ascii_alphabetic)
        && rest.get(scheme.len()) == Some(&b':');
    let mut end = if is_scheme { scheme.len() + 1 } else { 0 };
    if let Some(authority) = rest[end..].strip_prefix(b"//") {
        end += 2 + cut_at(authority, b'/');
    }
    [&rest[..end], &rest[end..], query, fragment]
}

/// The bytes that `text` stands for, each with its spelling. Of the bytes of one `%uXXXX`, the
/// first has all the spelling.
pub(super) fn spelled_bytes(text: &[u8]) -> Vec<(u8, &[u8])> {
    let (mut bytes, mut rest) = (Vec::with_capacity(text.len()), text);
    while let Some(&first) = rest.first() {
        let (length, unit) = match (first == b'%').then(|| paired(rest, percent)).flatten() {
            None | Some((_, Unit::Flawed(_))) => (1, Unit::Byte(first)),
            Some(escape) => escape,
        };
        let mut spelling;
        (spelling, rest) = rest.split_at(length);
        match unit {
            Unit::Byte(byte) => bytes.push((byte, spelling)),
            Unit::Code(code) => {
                let utf8 = String::from_iter(char::from_u32(code)).into_bytes();
                bytes.extend(utf8.into_iter().map(|byte| (byte, std::mem::take(&mut spelling))));
            }
            _ => {}
        }
    }
    bytes
}

pub(super) fn decoded(text: &[u8]) -> Vec<u8> {
    spelled_bytes(text).into_iter().map(|(byte, _)| byte).collect()
}
