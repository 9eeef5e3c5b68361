//! Telling escapes from plain text that happens to hold `%`, `\`, `&` or `=`.

use super::notation::Notation;
use super::readers::{Escape, Flaw, Unit, hex_byte, leading};
use super::style::Style;

/// The escapes of a style, each with its offset.
pub(super) fn escapes(text: &[u8], style: Style) -> impl Iterator<Item = (usize, Escape)> {
    let mut at = 0;
    std::iter::from_fn(move || {
        loop {
            let start = at + memchr::memchr(style.introducer(), &text[at..])?;
            let escape = style.read(&text[start..]);
            at = start + escape.as_ref().map_or(1, |(length, _)| *length);
            if let Some(escape) = escape {
                return Some((start, escape));
            }
        }
    })
}

pub(super) fn is_well_formed((_, (_, unit)): &(usize, Escape)) -> bool {
    !matches!(unit, Unit::Flawed(Flaw::Malformed | Flaw::UnknownEntity))
}

pub(super) fn has_escapes(text: &[u8], style: Style) -> bool {
    escapes(text, style).any(|escape| is_well_formed(&escape))
}

/// The style of the outermost layer; never Base64, which any word could be. Weak signs such as
/// `\n` count only in the text as given, since an inner `C:\new` is more likely a path.
pub(super) fn recognise(text: &[u8], as_given: bool) -> Option<Style> {
    candidates(text, as_given).next()
}

pub(super) fn candidates(text: &[u8], as_given: bool) -> impl Iterator<Item = Style> {
    let has = move |style| has_escapes(text, style).then_some(style);
    let mail = std::iter::once_with(move || {
        has(Style::MimeWord).map(|it| if has_escaped_gap(text) { Style::Percent } else { it })
    });
    // A notation may hold the signs of the other styles, as `M-%` does.
    let notations = Notation::ALL.into_iter().filter(|it| it.is_in(text)).map(Style::Notation);
    let others = (0..4).filter_map(move |rank| match rank {
        0 => backslash_style(text, as_given),
        1 => is_quoted_printable(text).then_some(Style::QuotedPrintable),
        2 => has(Style::Percent),
        _ => has(Style::Html),
    });
    mail.flatten().chain(notations).chain(others)
}

/// Whether the space between two MIME words has been escaped for a URL, as in some attachments' names.
fn has_escaped_gap(text: &[u8]) -> bool {
    memchr::memmem::find_iter(text, b"?=%").any(|at| {
        let is_space = |it: &&[u8]| it[0] == b'%' && hex_byte(it).is_some_and(|it| it <= b' ');
        let gap = text[at + 2..].chunks(3).take_while(is_space).count();
        text[at + 2 + 3 * gap..].starts_with(b"=?")
    })
}

fn backslash_style(text: &[u8], as_given: bool) -> Option<Style> {
    memchr::memchr(b'\\', text)?;
    let starts_path = |at: usize| {
        matches!(text[..at], [.., drive, b':'] if drive.is_ascii_alphabetic())
            && (at < 3 || !text[at - 3].is_ascii_alphanumeric())
            && text.get(at + 1) != Some(&b'\\')
    };
    let is_path = memchr::memchr_iter(b'\\', text).any(starts_path);
    let (mut found, mut has_bytes, mut all_valid) = (None, false, true);
    let mut weak = Style::Js;
    for escape in escapes(text, Style::C) {
        let (at, (length, _)) = escape;
        match text[at..at + length] {
            _ if !is_well_formed(&escape) => all_valid = false,
            [_, b'U' | b'N', ..] => found = Some(Style::Python),
            [_, b'u', b'{', ref digits @ ..] if digits.contains(&b'_') => found = Some(Style::Rust),
            [_, b'u', b'{', ..] => found = found.or(Some(Style::JsBraces)),
            [_, b'u', ..] => found = found.or(Some(Style::Js)),
            // One digit is C's alone, and too little to tell it from `\xampp`.
            [_, b'x', _] => weak = Style::C,
            [_, b'x', b'0'..=b'7', _] if is_path => {}
            [_, b'x', ..] => has_bytes = true,
            [_, b'2' | b'3', _, _] if !is_path && !is_css(&text[at..]) => has_bytes = true,
            _ => {}
        }
    }
    let is_all_css = || {
        let mut long = escapes(text, Style::Css).filter(|(_, (length, _))| *length > 2).peekable();
        long.peek().is_some() && long.all(|(at, _)| is_css(&text[at..]))
    };
    match found {
        // C's reader takes `\u` too, and leaves the bytes for charset detection.
        _ if has_bytes => Some(Style::C),
        Some(style) => Some(style),
        None if is_path => None,
        None if is_all_css() => Some(Style::Css),
        None if as_given && text.windows(2).any(|pair| pair == b"\\u") => Some(Style::Js),
        None => (as_given && all_valid).then_some(weak),
    }
}

/// Whether an escape reads better as CSS than as octal or as a folder's name.
fn is_css(text: &[u8]) -> bool {
    let digits = leading(&text[1..], 6, |byte| byte.is_ascii_hexdigit());
    let is_octal = matches!(digits, [b'0'..=b'3', b'0'..=b'7', b'0'..=b'7']);
    let is_closed = text.get(digits.len() + 1).is_none_or(|next| b" \\\"';".contains(next));
    let has_digit = digits.iter().any(u8::is_ascii_digit) || text.get(3) == Some(&b' ');
    digits.len() >= 2 && !is_octal && has_digit && (is_closed || digits.len() == 6)
}

/// `state=CA` and `width=80` are not, so it takes two escapes in a row or one inside a word.
fn is_quoted_printable(text: &[u8]) -> bool {
    let is_telling = |at: usize| {
        let after = &text[text.len().min(at + 3)..];
        hex_byte(&text[at..]).is_some_and(|byte| !byte.is_ascii())
            && text[at + 1].is_ascii_uppercase()
            && !text[at + 2].is_ascii_lowercase()
            && after.first().is_some_and(|&next| next == b'=' || next.is_ascii_lowercase())
    };
    memchr::memchr_iter(b'=', text).any(is_telling)
        && escapes(text, Style::QuotedPrintable).all(|escape| is_well_formed(&escape))
}
