//! The encodings of many short texts from one input, such as the escaped values in a log of URLs.

use std::collections::HashMap;

use super::contest::Contest;
use super::excerpt::{self, ByteSet};
use super::hints::{Company, Hints};
use super::priors::Layout;
use super::ranking;
use crate::encoding::{Encoding, builtin};
use crate::language::{char_cost, cost};

pub const LATIN_1: Encoding = builtin("ISO-8859-1");
/// After this many full detections, the charsets that the input has often used are tried first.
const DETECTIONS_TO_LEARN: u32 = 64;
/// A character that costs more is rare enough to be another charset's bytes, valid by chance.
const RARE_BITS: f32 = 15.0;
/// The most that believable text costs, for each byte and for starting at all.
const BITS_A_BYTE: f32 = 8.0;
const BITS_TO_START: f32 = 12.0;
/// How much likelier another charset must make lone high bytes than `escape()`'s Latin-1 does.
const LATIN_1_MARGIN: f32 = 8.0;

/// How much likelier a usual charset must make bytes that are valid UTF-8.
const UTF_8_MARGIN: f32 = 8.0;

/// What the input has shown as a whole is evidence for each snippet, and so are earlier ones.
#[derive(Default)]
pub struct Snippets {
    detected: HashMap<Encoding, u32>,
    detections: u32,
    usual: Vec<Encoding>,
    /// Whether those are commoner than UTF-8 in the input as a whole.
    outweigh_utf8: bool,
}

impl Snippets {
    /// For an input whose snippets have shown this together.
    pub fn among(company: Company) -> Self {
        Self { usual: company.encodings, outweigh_utf8: company.outweighs_utf8, ..Self::default() }
    }

    /// The encoding of bytes that stand among ASCII text.
    pub fn encoding_of(&mut self, bytes: &[u8]) -> Encoding {
        let is_common = |c: char| c > '\x7F' && char_cost(c) < RARE_BITS && !self.outweigh_utf8;
        let is_convincing = |c: char| c > '\u{7FF}' || is_common(c);
        match simdutf8::basic::from_utf8(bytes) {
            Ok(text) if text.chars().any(is_convincing) => Encoding::UTF_8,
            Ok(text) if text.is_ascii() && !text.contains("\x1B$") => Encoding::UTF_8,
            _ => self.usual_charset(bytes).unwrap_or_else(|| self.detect(bytes)),
        }
    }

    fn usual_charset(&self, bytes: &[u8]) -> Option<Encoding> {
        // ASCII far from the other bytes reads alike in every candidate.
        let first = bytes.iter().position(|byte| !byte.is_ascii())?;
        let last = bytes.iter().rposition(|byte| !byte.is_ascii())?;
        let bytes = &bytes[first..bytes.len().min(last + 2)];
        // UTF-8 with only rare characters is still a rival.
        let utf8 = str::from_utf8(bytes)
            .ok()
            .map(|text| cost(text) - if self.outweigh_utf8 { 0.0 } else { UTF_8_MARGIN });
        let price = |text: &str| match (self.usual.len(), utf8) {
            (1, None) => text.chars().map(char_cost).sum(),
            _ => cost(text),
        };
        let readings = self.usual.iter().map(|&charset| (charset, charset.decode(bytes)));
        let valid = readings.filter(|(_, text)| !text.contains(char::REPLACEMENT_CHARACTER));
        let priced = valid.map(|(charset, text)| (charset, price(&text)));
        let (charset, bits) = priced.min_by(|one, other| one.1.total_cmp(&other.1))?;
        if utf8.is_some_and(|utf8| utf8 < bits) {
            return Some(Encoding::UTF_8);
        }
        let is_usual_rival = utf8.is_some() && self.outweigh_utf8;
        (is_usual_rival || bits <= BITS_TO_START + BITS_A_BYTE * bytes.len() as f32)
            .then_some(charset)
    }

    fn detect(&mut self, bytes: &[u8]) -> Encoding {
        let layout = if bytes.is_ascii() { Layout::SevenBit } else { Layout::Extended };
        let (excerpt, present) = (excerpt::of_extended(bytes), ByteSet::of(bytes));
        let weighed = if bytes.is_ascii() { bytes } else { &excerpt };
        let company = Company { encodings: self.usual.clone(), outweighs_utf8: false };
        let hints = Hints { company, ..Hints::default() };
        let standings = Contest {
            lacks_utf8: str::from_utf8(bytes).is_err(),
            is_snippet: true,
            ..Contest::new(&hints)
        }
        .run(|prior| prior.layout == layout, weighed, &present, false);
        let best = ranking::of_extended(standings, bytes.to_vec()).encoding_to_read();
        let are_lone = bytes.windows(2).all(|pair| pair.iter().any(u8::is_ascii));
        let price = |charset: Encoding| cost(&charset.decode(bytes));
        let is_latin_1 =
            are_lone && !bytes.is_ascii() && price(LATIN_1) < price(best) + LATIN_1_MARGIN;
        let charset = if is_latin_1 { LATIN_1 } else { best };

        self.detections = self.detections.saturating_add(1);
        let count = self.detected.entry(charset).or_default();
        *count = count.saturating_add(1);
        let is_usual = self.detections >= DETECTIONS_TO_LEARN && *count > self.detections / 8;
        if is_usual && !self.usual.contains(&charset) {
            self.usual.push(charset);
        }
        charset
    }
}
