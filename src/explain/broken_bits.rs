//! The bit pane for an invalid token: it points at the bits that break the rule.

use super::bits::{marker_bits, utf8_pattern};
use super::glyph::{INVALID, hex};
use super::row::{PhraseRow, Tone};
use super::{Fault, Subject};
use crate::encoding::{ByteOrder, Codec, Reason, utf8};
use crate::messages::{Phrase, phrase};

/// The bytes to show, which of their bits are wrong (counted from the left), and the rule.
struct Blame {
    bytes: Vec<u8>,
    bits: Vec<usize>,
    rule: Phrase,
}

impl Subject<'_> {
    pub(super) fn fault_rows(&self, fault: &Fault) -> Vec<PhraseRow> {
        let reason = Phrase::term(fault.reason.name().replace('-', " "));
        let title = phrase!("bits-invalid", encoding = self.encoding, reason);
        let title = Phrase::Sequence(vec![format!("{INVALID} ").into(), title]);
        let mut rows = vec![
            PhraseRow::default().with(title, Tone::Bad),
            PhraseRow::default().plain(&fault.phrase),
        ];
        let is_utf8 = matches!(self.encoding.codec(), Codec::Utf8);
        let blame = if is_utf8 { self.blame_utf8(fault) } else { self.blame_other(fault.reason) };
        let lead_length = blame.bytes[0].leading_ones() as usize;
        rows.extend((is_utf8 && (2..=4).contains(&lead_length)).then(|| utf8_pattern(lead_length)));
        let is_wrong = |bit: usize| blame.bits.contains(&bit);
        let tone = |bit: usize| if is_wrong(bit) { Tone::Bad } else { Tone::Plain };
        rows.push(
            PhraseRow::labelled(phrase!("label-found"))
                .bits(&blame.bytes, tone)
                .plain(format!("   {}", hex(&blame.bytes))),
        );
        rows.extend(
            (!blame.bits.is_empty()).then(|| PhraseRow::carets(blame.bytes.len(), is_wrong)),
        );
        rows.push(PhraseRow::labelled(phrase!("label-rule")).plain(blame.rule));
        rows
    }

    fn blame_utf8(&self, fault: &Fault) -> Blame {
        // Of a CESU-8 pair, show the half under the cursor.
        let is_pair = fault.reason == Reason::EncodedSurrogate && fault.span.len() == 6;
        let start =
            fault.span.start + if is_pair && self.at >= fault.span.start + 3 { 3 } else { 0 };
        let rest = &self.window[start..];
        let length = rest[0].leading_ones() as usize;
        let shown = utf8::lax_sequence(rest).map_or(self.token.length + 1, |(length, _)| length);
        let payload = |count: usize| {
            let is_payload = |bit: &usize| bit % 8 >= marker_bits(length, bit / 8);
            (0..8 * shown).filter(is_payload).take(count).collect()
        };
        let (shown, bits, rule) = match fault.reason {
            Reason::Overlong => {
                let spare = if length == 2 { 4 } else { 5 };
                (shown, payload(spare), phrase!("rule-spare-bits"))
            }
            Reason::EncodedSurrogate => (shown, payload(5), phrase!("rule-surrogate")),
            Reason::AboveMaximum => (shown, payload(5), phrase!("rule-plane-bits")),
            Reason::WrongTrail => {
                let at = 8 * self.token.length;
                (shown, vec![at, at + 1], phrase!("rule-continuation"))
            }
            Reason::StrayContinuation => (1, vec![0, 1], phrase!("rule-stray")),
            Reason::Truncated => {
                (self.token.length, (0..length).collect(), phrase!("rule-lead-counts"))
            }
            _ => (1, (0..8).collect(), phrase!("rule-lead-range")),
        };
        Blame { bytes: rest[..shown.min(rest.len())].to_vec(), bits, rule }
    }

    fn blame_other(&self, reason: Reason) -> Blame {
        let mut bytes = self.bytes().to_vec();
        let codec = self.encoding.codec();
        let is_little = matches!(
            codec,
            Codec::Utf16(ByteOrder::Little)
                | Codec::Ucs2(ByteOrder::Little)
                | Codec::Utf32(ByteOrder::Little)
        );
        // Bits by their value in the code unit, wherever the byte order puts them.
        let in_unit = |places: std::ops::Range<usize>| {
            let last = codec.unit_length() - 1;
            let byte = |place: usize| if is_little { place / 8 } else { last - place / 8 };
            places.map(|place| 8 * byte(place) + 7 - place % 8).collect()
        };
        let all = (0..8 * bytes.len()).collect();
        let (bits, rule) = match reason {
            Reason::UnpairedSurrogate if codec.unit_length() == 2 => {
                (in_unit(10..16), phrase!("rule-high-then-low"))
            }
            Reason::UnpairedSurrogate if codec.unit_length() == 1 => {
                (all, phrase!("rule-surrogate-pair"))
            }
            Reason::EncodedSurrogate if codec.unit_length() == 1 => {
                (all, phrase!("rule-four-bytes"))
            }
            Reason::Overlong => (all, phrase!("rule-fewer-bytes")),
            Reason::AboveMaximum if codec.unit_length() == 1 => (all, phrase!("rule-last-plane")),
            Reason::EncodedSurrogate => (in_unit(11..16), phrase!("rule-surrogate")),
            Reason::AboveMaximum => (in_unit(16..32), phrase!("rule-plane-units")),
            Reason::WrongTrail => {
                bytes.extend(self.next_byte().filter(|_| self.token.length == 1));
                ((8 * bytes.len() - 8..8 * bytes.len()).collect(), phrase!("rule-trail"))
            }
            Reason::Truncated | Reason::OddFinalByte => (Vec::new(), phrase!("rule-more-bytes")),
            Reason::Unassigned | Reason::InvalidByte if bytes[0] >= 0x80 && self.is_seven_bit() => {
                (vec![0], phrase!("rule-high-bit"))
            }
            Reason::Unassigned => (all, phrase!("rule-unassigned")),
            _ => (all, phrase!("rule-no-start")),
        };
        Blame { bytes, bits, rule }
    }

    fn is_seven_bit(&self) -> bool {
        match self.encoding.codec() {
            Codec::Single(page) => (0x80..=0xFF).all(|byte| page.char(byte).is_none()),
            Codec::ShiftedEbcdic(_) => false,
            codec => codec.is_stateful(),
        }
    }
}
