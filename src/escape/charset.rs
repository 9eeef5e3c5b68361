//! The charset of unescaped bytes: the one that was given, or the detector's.

pub(super) use crate::detect::LATIN_1;
use crate::detect::{Company, Snippets};
use crate::encoding::Encoding;
use crate::language::char_cost;

/// A character that costs more bits is rare enough to be another charset's bytes, valid by chance.
const RARE_BITS: f32 = 16.0;

/// Serves all the stretches of bytes in one input.
#[derive(Default)]
pub struct Charsets {
    given: Option<Encoding>,
    snippets: Snippets,
    /// Whether the input's other values are mostly in a legacy charset.
    is_among_legacy: bool,
}

impl Charsets {
    pub fn new(given: Option<Encoding>) -> Self {
        Self { given, ..Self::default() }
    }

    /// For an input whose escaped values have shown this together.
    pub fn among(company: Company) -> Self {
        let is_among_legacy = company.outweighs_utf8;
        Self { given: None, snippets: Snippets::among(company), is_among_legacy }
    }

    pub(super) fn given(&self) -> Option<Encoding> {
        self.given
    }

    /// The charset of bytes that stand among ASCII text.
    pub(super) fn choose(&mut self, bytes: &[u8]) -> Encoding {
        match self.given {
            Some(given) => given,
            None if !self.is_among_legacy && is_cut_utf8(bytes) => Encoding::UTF_8,
            None => self.snippets.encoding_of(bytes),
        }
    }
}

/// Whether some bytes are UTF-8 but for characters that are cut short, as logs cut long values.
fn is_cut_utf8(bytes: &[u8]) -> bool {
    if simdutf8::basic::from_utf8(bytes).is_ok() {
        return false;
    }
    let (mut rest, mut whole, mut cut, mut is_telling) = (bytes, 0, 0, false);
    for chunk in bytes.utf8_chunks() {
        let (text, invalid) = (chunk.valid(), chunk.invalid());
        rest = &rest[text.len() + invalid.len()..];
        let ends_word = rest.first().is_none_or(u8::is_ascii);
        cut += match invalid {
            [] => 0,
            // The rest of a character whose start is gone. Double-byte text often looks so.
            [0x80..0xC0] if text.is_ascii() => 3,
            [0xC2..=0xF4, ..] if ends_word => invalid.len(),
            _ => return false,
        };
        let is_common = |c: char| c > '\u{FFFF}' || !c.is_ascii() && char_cost(c) < RARE_BITS;
        whole += text.bytes().filter(|byte| !byte.is_ascii()).count();
        is_telling |= text.chars().any(is_common);
        // The start of an emoji, or of a character before an ellipsis, needs no company.
        let is_elided = matches!(invalid, [_, _, ..] | [0xC2 | 0xC3]) && rest.starts_with(b"...");
        if is_elided || invalid.starts_with(b"\xF0\x9F") {
            (whole, is_telling) = (whole + invalid.len(), true);
        }
    }
    is_telling && whole >= cut
}
