//! What a token's bytes would be in another encoding.

use super::Subject;
use super::bits::marker_bits;
use super::glyph::{glyph, hex};
use super::row::{PhraseRow, Tone};
use crate::encoding::{Encoding, utf8};
use crate::messages::{Phrase, phrase};

impl Subject<'_> {
    /// As in "E9 is é in windows-1252", for a valid token.
    pub fn reading(&self) -> Option<Phrase> {
        let text: String = self.token.chars().map(glyph).collect();
        (!text.is_empty()).then(|| {
            phrase!("bits-reading", bytes = hex(self.bytes()), text, encoding = self.encoding)
        })
    }

    /// Says so if a legacy character's bytes have UTF-8's bit pattern. That is why Notepad took
    /// GBK's 联通 (`C1 AA CD A8`) for UTF-8.
    pub fn utf8_likeness(&self) -> Option<PhraseRow> {
        let is_legacy =
            self.encoding != Encoding::UTF_8 && self.encoding.codec().is_ascii_compatible();
        let bytes = self.bytes();
        if !is_legacy || self.token.is_invalid() || bytes.len() < 2 {
            return None;
        }
        let (length, value) = utf8::lax_sequence(bytes).filter(|found| found.0 == bytes.len())?;
        let c = char::from_u32(value)?;
        let tone = |bit: usize| {
            if bit % 8 < marker_bits(length, bit / 8) { Tone::Warning } else { Tone::Plain }
        };
        let verdict = match c.len_utf8() < length {
            true => phrase!("bits-like-overlong", shown = glyph(c)),
            false => phrase!("bits-like-utf8", shown = glyph(c)),
        };
        let row = PhraseRow::labelled(phrase!("label-like-utf8"));
        Some(row.bits(bytes, tone).plain("   ").plain(verdict))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::builtin;

    #[test]
    fn gbk_can_pass_for_utf8() {
        let (gbk, bytes) = (builtin("GBK"), b"\xC1\xAA\xCD\xA8\xD6\xD0");
        let likeness = |token| {
            Some(
                Subject::new(gbk, token, bytes, 0)
                    .utf8_likeness()?
                    .worded(Default::default())
                    .text(),
            )
        };
        let rows: Vec<_> = gbk.tokens(bytes).map(likeness).collect();
        let first = "like UTF-8  11000001 10101010   has UTF-8's pattern, as an overlong 'j'";
        assert_eq!(rows[0].as_deref(), Some(first));
        assert!(rows[1].is_some() && rows[2].is_none());
    }
}
