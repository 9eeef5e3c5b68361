//! The URL encoders of browsers, languages and servers, one row each.

use std::fmt::Write;

use super::parts::{decoded, split};
use crate::encoding::{Codec, Encoder, Encoding};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Rule {
    Bytes,
    /// As `Bytes`, with `+` for a space.
    Form,
    /// `%XX` for Latin-1 and `%uXXXX` for the rest, whatever the charset.
    CodeUnits,
    /// Parses a whole URL, and escapes only the parts that do not look escaped.
    GoUrl,
}

#[derive(Debug)]
pub struct Dialect {
    pub name: &'static str,
    /// The functions that write it.
    pub aliases: &'static [&'static str],
    /// The punctuation left as it is. No dialect escapes ASCII letters and digits.
    pub keeps: &'static str,
    rule: Rule,
}

const fn row(
    name: &'static str,
    keeps: &'static str,
    rule: Rule,
    aliases: &'static [&'static str],
) -> Dialect {
    Dialect { name, aliases, keeps, rule }
}

pub(super) const RFC_3986: Dialect = row("rfc3986", "-._~", Rule::Bytes, &[]);
const GO_PATH: Dialect = row("go-path", "$&+,-./:;=@_~", Rule::Bytes, &["EscapedPath"]);
const GO_FRAGMENT: Dialect = row("", "!$&()*+,-./:;=?@_~", Rule::Bytes, &[]);

#[rustfmt::skip]
pub static DIALECTS: &[Dialect] = &[
    RFC_3986,
    row("rfc1738", "!$'()*+,-._", Rule::Bytes, &[]),
    row("js-escape", "*+-./@_", Rule::CodeUnits, &["escape"]),
    row("js-uri", "!#$&'()*+,-./:;=?@_~", Rule::Bytes, &["encodeURI"]),
    row("js-component", "!'()*-._~", Rule::Bytes, &["encodeURIComponent"]),
    row("form", "*-._", Rule::Form, &["URLSearchParams", "URI.encode_www_form_component"]),
    row("whatwg-path", "!$%&'()*+,-./:;=@[\\]_|~", Rule::Bytes, &["URL.pathname"]),
    row("whatwg-query", "!$%&()*+,-./:;=?@[\\]^_`{|}~", Rule::Bytes, &["URL.search"]),
    GO_PATH,
    row("go-segment", "$&+-.:=@_~", Rule::Bytes, &["url.PathEscape"]),
    row("go-query", "-._~", Rule::Form, &["url.QueryEscape", "CGI.escape"]),
    row("go-url", GO_PATH.keeps, Rule::GoUrl, &["url.Parse"]),
    row("python-quote", "-./_~", Rule::Bytes, &["urllib.parse.quote"]),
    row("python-quote-plus", "-._~", Rule::Form, &["urllib.parse.quote_plus"]),
    row("php-urlencode", "-._", Rule::Form, &["urlencode"]),
    row("php-rawurlencode", "-._~", Rule::Bytes, &["rawurlencode", "ERB::Util.url_encode"]),
    row("java", "*-._", Rule::Form, &["URLEncoder.encode", "URLEncoder"]),
    row("ngx-lua", "!'()*-._~", Rule::Bytes, &["ngx.escape_uri"]),
];

impl Dialect {
    /// By its name, or by a function's with or without the module.
    pub fn named(name: &str) -> Option<&'static Self> {
        let find = |shorten: fn(&'static str) -> &'static str| {
            DIALECTS.iter().find(|dialect| {
                let mut names = dialect.aliases.iter().chain([&dialect.name]);
                names.any(|known| same_name(shorten(known), name))
            })
        };
        find(|whole| whole).or_else(|| find(|whole| whole.rsplit('.').next().unwrap_or(whole)))
    }

    pub fn space_as_plus(&self) -> bool {
        self.rule == Rule::Form
    }

    /// Whether it parses its input, and so needs all of it at once.
    pub fn takes_whole_url(&self) -> bool {
        self.rule == Rule::GoUrl
    }

    pub fn encode(&self, text: &str, charset: Encoding) -> String {
        if self.rule == Rule::CodeUnits {
            let mut out = String::with_capacity(text.len());
            for unit in text.encode_utf16() {
                match u8::try_from(unit) {
                    Ok(byte) => self.push(byte, &mut out),
                    Err(_) => _ = write!(out, "%u{unit:04X}"),
                }
            }
            return out;
        }
        if self.rule == Rule::GoUrl {
            return through_go(text, charset);
        }
        let mut out = String::with_capacity(text.len());
        as_browsers_send(text, charset, |bytes, is_reference| {
            // Even a dialect that keeps `&` and `#` must not let a reference split the URL.
            let dialect = if is_reference { &RFC_3986 } else { self };
            bytes.iter().for_each(|&byte| dialect.push(byte, &mut out));
        });
        out
    }

    /// Escapes bytes as they are, whatever they mean.
    pub fn encode_bytes(&self, bytes: &[u8]) -> String {
        let mut out = String::with_capacity(bytes.len());
        bytes.iter().for_each(|&byte| self.push(byte, &mut out));
        out
    }

    fn leaves(&self, byte: u8) -> bool {
        byte.is_ascii_alphanumeric() || byte.is_ascii() && self.keeps.as_bytes().contains(&byte)
    }

    pub(super) fn push(&self, byte: u8, out: &mut String) {
        match byte {
            _ if self.leaves(byte) => out.push(byte.into()),
            b' ' if self.space_as_plus() => out.push('+'),
            _ => {
                let digit = |value: u8| char::from(b"0123456789ABCDEF"[usize::from(value)]);
                out.extend(['%', digit(byte >> 4), digit(byte & 15)]);
            }
        }
    }
}

/// Whether two names are the same but for case and punctuation.
pub(super) fn same_name(one: &str, other: &str) -> bool {
    let letters = |name: &str| name.to_ascii_lowercase().replace(['-', '_', '.', ' '], "");
    letters(one) == letters(other)
}

/// Go's `url.Parse`, then `String()`. A path or fragment that has nothing which must be escaped is
/// trusted as it is; any other is decoded and escaped afresh. The query is never touched.
pub(super) fn through_go(url: &str, charset: Encoding) -> String {
    let rewrite = |text: &[u8], dialect: &Dialect| {
        let text = String::from_utf8_lossy(text);
        if text.bytes().all(|byte| dialect.leaves(byte) || b"!'()*[]%".contains(&byte)) {
            return text.into_owned();
        }
        let mut bytes = Vec::new();
        as_browsers_send(&text, charset, |more, _| bytes.extend_from_slice(more));
        dialect.encode_bytes(&decoded(&bytes))
    };
    let [origin, path, query, fragment] = split(url.as_bytes());
    let [origin, query] = [origin, query].map(String::from_utf8_lossy);
    let mut out = format!("{origin}{}{query}", rewrite(path, &GO_PATH));
    if let [_, fragment @ ..] = fragment
        && !fragment.is_empty()
    {
        out = format!("{out}#{}", rewrite(fragment, &GO_FRAGMENT));
    }
    out
}

/// The bytes of `text` in stretches, with `&#N;` (flagged) for each character the charset lacks.
fn as_browsers_send(text: &str, charset: Encoding, mut send: impl FnMut(&[u8], bool)) {
    // A UTF-16 page submits UTF-8.
    if matches!(charset.codec(), Codec::Utf8) || charset.codec().unit_length() > 1 {
        return send(text.as_bytes(), false);
    }
    let web = encoding_rs::Encoding::for_label_no_replacement(charset.name().as_bytes());
    let mut bytes = Vec::new();
    // The browsers' own encoders fold some characters (¥ to 5C) and refuse others (HKSCS).
    if let Some(web) = web.filter(|web| web.name() == charset.name()) {
        let (mut encoder, mut rest) = (web.new_encoder(), text);
        loop {
            bytes.clear();
            bytes.reserve(1024);
            let (result, read) =
                encoder.encode_from_utf8_to_vec_without_replacement(rest, &mut bytes, true);
            rest = &rest[read..];
            send(&bytes, false);
            match result {
                encoding_rs::EncoderResult::InputEmpty => return,
                encoding_rs::EncoderResult::OutputFull => {}
                encoding_rs::EncoderResult::Unmappable(c) => send(&reference(c), true),
            }
        }
    }
    let mut encoder = Encoder::new(charset);
    for c in text.chars() {
        if encoder.push(c, &mut bytes).is_none() {
            encoder.finish(&mut bytes);
            send(&std::mem::take(&mut bytes), false);
            send(&reference(c), true);
        }
    }
    encoder.finish(&mut bytes);
    send(&bytes, false);
}

fn reference(c: char) -> Vec<u8> {
    format!("&#{};", u32::from(c)).into_bytes()
}

/// What RFC 3986 calls a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CharClass {
    Unreserved,
    GenDelim,
    SubDelim,
    Other,
}

impl CharClass {
    pub fn of(c: char) -> Self {
        match c {
            _ if u8::try_from(c).is_ok_and(|byte| RFC_3986.leaves(byte)) => Self::Unreserved,
            _ if ":/?#[]@".contains(c) => Self::GenDelim,
            _ if "!$&'()*+,;=".contains(c) => Self::SubDelim,
            _ => Self::Other,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Self::Unreserved => "unreserved",
            Self::GenDelim => "gen-delim",
            Self::SubDelim => "sub-delim",
            Self::Other => "other",
        }
    }
}
