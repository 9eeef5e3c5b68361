//! Undoing escapes, layer by layer. What cannot be read stays as it was written.

use std::ops::Range;

use super::charset::{Charsets, LATIN_1};
use super::readers::{Flaw, Unit, any_base64, hex_byte};
use super::recognise::recognise;
use super::style::Style;
use crate::detect::{Hints, detect_bytes};
use crate::encoding::Encoding;

const MOST_LAYERS: usize = 16;
/// For one line; more would only repeat the point.
const MOST_PROBLEMS: usize = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Problem {
    /// In bytes, from the start of the text that this layer read.
    pub offset: usize,
    pub flaw: Flaw,
    /// The text from there on, cut short.
    pub excerpt: String,
}

/// One layer undone, before any charset is chosen. Reused from line to line.
#[derive(Default)]
pub(super) struct Peeled {
    pub bytes: Vec<u8>,
    /// The parts of `bytes` that are beyond ASCII and already known to be UTF-8.
    known: Vec<Range<usize>>,
    /// Whether escapes gave bytes that need a charset.
    pub has_raw: bool,
    has_code_points: bool,
    /// The charset that an escape named, or that its bytes turned out to have.
    pub named: Option<Encoding>,
    pub problems: Vec<Problem>,
    /// Whether the style was named, and not recognised.
    is_style_given: bool,
}

impl Peeled {
    pub fn peel(&mut self, text: &[u8], style: Style, charsets: &mut Charsets) {
        self.bytes.clear();
        self.known.clear();
        self.problems.clear();
        (self.has_raw, self.has_code_points, self.named) = (false, false, None);
        if style == Style::Base64 {
            let unit = any_base64(text).map(|bytes| Unit::Bytes(bytes, None));
            return self.push(
                unit.unwrap_or(Unit::Flawed(Flaw::Malformed)),
                text,
                0..text.len(),
                charsets,
            );
        }
        let introducer = style.introducer();
        let mut at = 0;
        while at < text.len() {
            if text[at] != introducer {
                let plain = memchr::memchr(introducer, &text[at..]).unwrap_or(text.len() - at);
                self.push_literal(&text[at..at + plain]);
                at += plain;
            } else if let Some(byte) = hex_byte(&text[at..]).filter(|_| style == Style::Percent) {
                self.push_byte(byte);
                at += 3;
            } else if self.is_style_given && style.ignores_backslash(&text[at..]) {
                at += 1;
            } else {
                let (length, unit) = style.read(&text[at..]).unwrap_or((1, Unit::Byte(introducer)));
                self.push(unit, text, at..at + length, charsets);
                at += length;
            }
        }
    }

    fn push(&mut self, unit: Unit, text: &[u8], place: Range<usize>, charsets: &mut Charsets) {
        let flaw = match unit {
            Unit::Byte(byte) => return self.push_byte(byte),
            Unit::Code(code) => {
                self.has_code_points |= code > 0xFF;
                let c = char::from_u32(code).unwrap_or(char::REPLACEMENT_CHARACTER);
                return self.push_literal(c.encode_utf8(&mut [0; 4]).as_bytes());
            }
            Unit::Text(meaning) => return self.push_literal(meaning.as_bytes()),
            Unit::Bytes(bytes, named) => match read_whole(&bytes, named, charsets) {
                Ok((charset, meaning)) => {
                    self.named = Some(charset);
                    return self.push_literal(meaning.as_bytes());
                }
                Err(flaw) => flaw,
            },
            Unit::Flawed(flaw) => flaw,
        };
        self.note(text, place.start, flaw);
        self.push_literal(&text[place]);
    }

    #[inline]
    fn push_byte(&mut self, byte: u8) {
        self.has_raw |= !byte.is_ascii() || byte == 0x1B;
        self.bytes.push(byte);
    }

    fn push_literal(&mut self, literal: &[u8]) {
        let start = self.bytes.len();
        self.bytes.extend_from_slice(literal);
        if literal.is_ascii() {
            return;
        }
        if str::from_utf8(literal).is_err() {
            self.has_raw = true;
            return;
        }
        // Leading ASCII may be the trail byte of an escaped lead.
        let ascii = literal.iter().take_while(|byte| byte.is_ascii()).count();
        self.known.push(start + ascii..self.bytes.len());
    }

    fn note(&mut self, text: &[u8], offset: usize, flaw: Flaw) {
        if self.problems.len() < MOST_PROBLEMS {
            let excerpt = text[offset..text.len().min(offset + 12)].utf8_chunks().next();
            let excerpt = excerpt.map_or("", |chunk| chunk.valid()).to_owned();
            self.problems.push(Problem { offset, flaw, excerpt });
        }
    }

    /// The stretches that need a charset, each with the known text that follows it.
    fn stretches(&self) -> impl Iterator<Item = (&[u8], &[u8])> {
        let end = self.bytes.len();
        let known = self.known.iter().cloned().chain(std::iter::once(end..end));
        known.scan(0, |start, known| {
            let raw = std::mem::replace(start, known.end)..known.start;
            Some((&self.bytes[raw], &self.bytes[known]))
        })
    }

    /// Appends the peeled `text` as UTF-8, and tells the charset if one was needed.
    pub fn finish(
        &mut self,
        text: &[u8],
        style: Style,
        charsets: &mut Charsets,
        out: &mut Vec<u8>,
    ) -> Option<Encoding> {
        let reads_ascii = |given: Encoding| given.codec().is_ascii_compatible();
        let is_foreign = style.writes_bytes() && !charsets.given().is_none_or(reads_ascii);
        if !self.has_raw && (!is_foreign || self.named.is_some()) {
            out.extend_from_slice(&self.bytes);
            return self.named;
        }
        let is_utf8 = || simdutf8::basic::from_utf8(&self.bytes).is_ok();
        let charset = match charsets.given() {
            // Beside `%u4E2D` or `\u4e2d`, a high byte is a Latin-1 code point.
            None if self.has_code_points && !is_utf8() => LATIN_1,
            _ if self.known.is_empty() => charsets.choose(&self.bytes),
            _ => {
                let raw: Vec<_> = self.stretches().map(|(raw, _)| raw).collect();
                charsets.choose(&raw.join(&b' '))
            }
        };
        if charset == Encoding::UTF_8 && is_utf8() {
            out.extend_from_slice(&self.bytes);
            return Some(charset);
        }
        let mut first_invalid = None;
        for (raw, known) in self.stretches() {
            for token in charset.tokens(raw) {
                for c in token.chars() {
                    out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes());
                }
                if token.is_invalid() {
                    let bytes = &raw[token.offset as usize..][..token.length];
                    let spelled =
                        style.escape_bytes(bytes).or_else(|| Style::C.escape_bytes(bytes));
                    let spelled = spelled.unwrap_or_default();
                    out.extend_from_slice(spelled.as_bytes());
                    first_invalid.get_or_insert(spelled);
                }
            }
            out.extend_from_slice(known);
        }
        if let Some(spelled) = first_invalid {
            let is_it = |window: &[u8]| window.eq_ignore_ascii_case(spelled.as_bytes());
            let offset = text.windows(spelled.len()).position(is_it);
            self.note(text, offset.unwrap_or(0), Flaw::Invalid(charset));
        }
        Some(charset)
    }
}

/// Reads bytes that are a whole text. A label is believed, and widened as mail readers do: GB2312 is
/// often GBK, and ISO-8859-1 is windows-1252.
fn read_whole(
    bytes: &[u8],
    named: Option<Encoding>,
    charsets: &mut Charsets,
) -> Result<(Encoding, String), Flaw> {
    let fits = |charset: &Encoding| !charset.tokens(bytes).any(|token| token.is_invalid());
    let widened = |named: Encoding| {
        let has_c1 = named.decode(bytes).contains(|c| matches!(c, '\u{80}'..='\u{9F}'));
        let in_browsers = encoding_rs::Encoding::for_label(named.name().as_bytes());
        let in_browsers = in_browsers.filter(|_| has_c1).and_then(|it| it.name().parse().ok());
        in_browsers.into_iter().chain([named]).chain(named.wider()).find(fits).unwrap_or(named)
    };
    let charset = match charsets.given().or_else(|| named.map(widened)) {
        Some(charset) => charset,
        None if str::from_utf8(bytes).is_ok() && !bytes.contains(&0) => charsets.choose(bytes),
        None => detect_bytes(bytes, &Hints::default()).encoding.ok_or(Flaw::Binary)?,
    };
    if !fits(&charset) {
        return Err(Flaw::Invalid(charset));
    }
    // `decode` would drop a leading U+FEFF.
    let exact = str::from_utf8(bytes).ok().filter(|_| charset == Encoding::UTF_8);
    Ok((charset, exact.map_or_else(|| charset.decode(bytes), str::to_owned)))
}

#[derive(Debug, PartialEq, Eq)]
pub struct Layer {
    pub style: Style,
    /// The charset of its bytes, if it had any beyond ASCII.
    pub encoding: Option<Encoding>,
    pub problems: Vec<Problem>,
}

#[derive(Debug)]
pub struct Unescaped {
    /// UTF-8, unless the input had no escapes and was not.
    pub text: Vec<u8>,
    /// Outermost first.
    pub layers: Vec<Layer>,
}

/// Undoes one layer of `style`, or else every layer that can be recognised.
pub fn unescape(text: &[u8], style: Option<Style>, charsets: &mut Charsets) -> Unescaped {
    let mut result = Unescaped { text: text.to_vec(), layers: Vec::new() };
    let mut peeled = Peeled { is_style_given: style.is_some(), ..Peeled::default() };
    // Bytes that one layer has had to leave must not be read in another charset by the next.
    let mut settled: Option<Charsets> = None;
    for depth in 0..if style.is_some() { 1 } else { MOST_LAYERS } {
        let Some(style) = style.or_else(|| recognise(&result.text, depth == 0)) else { break };
        let is_bytes_literal = matches!(result.text[..], [b'b', b'\'' | b'"', ..]);
        let reading = if style == Style::Python && is_bytes_literal { Style::C } else { style };
        let charsets = settled.as_mut().unwrap_or(&mut *charsets);
        peeled.peel(&result.text, reading, charsets);
        let mut inner = Vec::new();
        let encoding = peeled.finish(&result.text, reading, charsets, &mut inner);
        if peeled.has_raw && peeled.problems.iter().any(|it| matches!(it.flaw, Flaw::Invalid(_))) {
            settled = Some(Charsets::new(encoding));
        }
        let is_stuck = inner == result.text;
        // What an outer layer had to leave is no new layer.
        if !(is_stuck && result.layers.iter().any(|layer| layer.style == style)) {
            let problems = std::mem::take(&mut peeled.problems);
            result.layers.push(Layer { style, encoding, problems });
        }
        if is_stuck {
            break;
        }
        result.text = inner;
    }
    result
}

/// The text that a line spells beyond ASCII with escapes, if it does so without a flaw.
pub fn hidden_text(line: &str) -> Option<String> {
    let Unescaped { text, layers } = unescape(line.as_bytes(), None, &mut Charsets::default());
    let text = String::from_utf8(text).ok()?;
    let beyond_ascii = |text: &str| text.bytes().filter(|byte| !byte.is_ascii()).count();
    let is_flawless = layers.iter().all(|layer| layer.problems.is_empty());
    (is_flawless && beyond_ascii(&text) > beyond_ascii(line)).then_some(text)
}

/// The bytes that a text stands for.
#[derive(Debug, PartialEq, Eq)]
pub struct Bytes {
    pub bytes: Vec<u8>,
    /// Outermost first; never empty.
    pub styles: Vec<Style>,
    /// Their encoding, if the escapes fix it: `\u4e2d` does, `%B4%BA` does not.
    pub encoding: Option<Encoding>,
}

/// Peels layers until it reaches bytes or plain text. `None` if `text` has no escapes.
pub fn unescape_to_bytes(text: &str) -> Option<Bytes> {
    peel_to_bytes(text.as_bytes(), recognise(text.as_bytes(), true)?)
}

pub(super) fn peel_to_bytes(text: &[u8], outer: Style) -> Option<Bytes> {
    let mut result = Bytes { bytes: text.to_vec(), styles: Vec::new(), encoding: None };
    let (mut peeled, mut charsets) = (Peeled::default(), Charsets::default());
    let mut next = Some(outer);
    while let Some(style) = next.filter(|_| result.styles.len() < MOST_LAYERS) {
        // A whole encoded word has bytes of its own, which are the ones to look at.
        if let (Style::MimeWord, Some((length, Unit::Bytes(bytes, encoding)))) =
            (style, Style::MimeWord.read(&result.bytes))
            && length == result.bytes.len()
        {
            result.styles.push(style);
            return Some(Bytes { bytes, encoding, ..result });
        }
        peeled.peel(&result.bytes, style, &mut charsets);
        if peeled.bytes == result.bytes {
            break;
        }
        result.styles.push(style);
        if peeled.has_raw && !peeled.has_code_points {
            return Some(Bytes { bytes: peeled.bytes, encoding: None, ..result });
        }
        let outer = std::mem::take(&mut result.bytes);
        peeled.finish(&outer, style, &mut charsets, &mut result.bytes);
        result.encoding = Some(Encoding::UTF_8);
        next = recognise(&result.bytes, false);
    }
    (!result.styles.is_empty()).then_some(result)
}
