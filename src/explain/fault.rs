//! Why a token is invalid, in a sentence. The explanation looks past the token's boundaries.

use std::ops::Range;

use super::Subject;
use super::glyph::{glyph, hex};
use super::properties::code_point;
use crate::encoding::double_byte::{ByteRanges, Family};
use crate::encoding::utf8_kin::surrogate_at;
use crate::encoding::utf16::{self, HIGH_SURROGATES};
use crate::encoding::{Codec, Decoder, Group, Reason, TokenKind, utf8};
use crate::messages::{Phrase, phrase};

#[derive(Debug, PartialEq, Eq)]
pub struct Fault {
    /// The cause of the whole sequence: the `AA` of `C1 AA` is part of an overlong form.
    pub reason: Reason,
    /// The bytes explained together, as indices into the subject's window.
    pub span: Range<usize>,
    pub phrase: Phrase,
    /// `phrase` in English, for the commands and the library.
    pub message: String,
}

/// A fault's reason, span and sentence.
type Finding = (Reason, Range<usize>, Phrase);

fn byte(value: u8) -> String {
    format!("0x{value:02X}")
}

impl Subject<'_> {
    /// `None` for a valid token.
    pub fn fault(&self) -> Option<Fault> {
        let TokenKind::Invalid(reason) = self.token.kind else { return None };
        let own = |sentence| (reason, self.at..self.at + self.token.length, sentence);
        let of_utf8 = || self.forbidden_utf8().unwrap_or_else(|| own(self.broken_utf8(reason)));
        let (reason, span, sentence) = match self.encoding.codec() {
            Codec::Utf8 | Codec::Utf8Mac => of_utf8(),
            Codec::Utf8Kin(_) => self.broken_utf8_kin(reason).map_or_else(of_utf8, own),
            _ => own(self.sentence(reason)),
        };
        let phrase = Phrase::clauses([sentence].into_iter().chain(self.wider_reading()));
        Some(Fault { reason, span, message: phrase.to_string(), phrase })
    }

    /// A sequence with a sound bit pattern and a value that UTF-8 forbids.
    fn forbidden_utf8(&self) -> Option<Finding> {
        let lax = |start: usize| utf8::lax_sequence(self.window.get(start..)?);
        let is_lead = |&index: &usize| !utf8::is_continuation(self.window[index]);
        let start = (self.at.saturating_sub(5)..=self.at).rev().find(is_lead)?;
        let (length, value) = lax(start).filter(|(length, _)| start + length > self.at)?;
        let bytes = |span: &Range<usize>| hex(&self.window[span.clone()]);
        let mut span = start..start + length;
        let (reason, message) = if let Some(c) = char::from_u32(value) {
            let (shown, shortest) = (glyph(c), hex(c.encode_utf8(&mut [0; 4]).as_bytes()));
            let message = phrase!(
                "fault-overlong",
                bytes = bytes(&span),
                shown,
                code = code_point(c),
                shortest
            );
            (Reason::Overlong, message)
        } else if value > 0xFFFF {
            (Reason::AboveMaximum, above_maximum(bytes(&span), value))
        } else {
            let unit = |start| lax(start).filter(|found| found.0 == 3).map(|found| found.1 as u16);
            let pair_at = |first| Some((first, utf16::combine(unit(first)?, unit(first + 3)?)?));
            let message = match pair_at(start).or_else(|| pair_at(start.checked_sub(3)?)) {
                Some((first, c)) => {
                    span = first..first + 6;
                    let proper = hex(c.encode_utf8(&mut [0; 4]).as_bytes());
                    phrase!(
                        "fault-cesu",
                        bytes = bytes(&span),
                        shown = glyph(c),
                        code = code_point(c),
                        proper
                    )
                }
                None => phrase!(
                    "fault-encoded-surrogate",
                    bytes = bytes(&span),
                    value = format!("{value:X}")
                ),
            };
            (Reason::EncodedSurrogate, message)
        };
        Some((reason, span, message))
    }

    fn broken_utf8(&self, reason: Reason) -> Phrase {
        let (lead, length) = (byte(self.bytes()[0]), self.bytes()[0].leading_ones() as usize);
        let starts = phrase!("fault-starts", lead = &lead, length);
        let next = byte(self.next_byte().unwrap_or_default());
        match reason {
            Reason::StrayContinuation => phrase!("fault-stray", lead),
            Reason::Truncated => phrase!("fault-truncated-utf8", starts),
            Reason::WrongTrail if self.token.length == 1 => phrase!("fault-follows", starts, next),
            Reason::WrongTrail => {
                phrase!("fault-follows-bytes", starts, next, bytes = hex(self.bytes()))
            }
            Reason::Overlong => phrase!("fault-would-be-overlong", starts, next),
            Reason::EncodedSurrogate => phrase!("fault-would-be-surrogate", starts, next),
            Reason::AboveMaximum => phrase!("fault-would-be-above", starts, next),
            _ => phrase!("fault-never", lead),
        }
    }

    /// The faults that UTF-8 itself does not have.
    fn broken_utf8_kin(&self, reason: Reason) -> Option<Phrase> {
        let (name, bytes) = (self.encoding, hex(self.bytes()));
        Some(match (reason, self.bytes()) {
            (Reason::UnpairedSurrogate, own) => {
                phrase!("fault-lone-surrogate", bytes, value = format!("{:X}", surrogate_at(own)?))
            }
            (Reason::EncodedSurrogate, [_, _, _, _, _, _]) => {
                phrase!("fault-surrogates-for-four", bytes, name)
            }
            (Reason::InvalidByte, [0]) => phrase!("fault-plain-nul", name),
            (Reason::InvalidByte, [0xF0..=0xF4]) => {
                phrase!("fault-four-for-surrogates", bytes, name)
            }
            _ => return None,
        })
    }

    fn sentence(&self, reason: Reason) -> Phrase {
        let (name, codec) = (self.encoding, self.encoding.codec());
        let lead = self.bytes()[0];
        let bytes = if self.token.length == 1 { byte(lead) } else { hex(self.bytes()) };
        let value = self.unit_value().unwrap_or_default();
        let unit = format!("{value:04X}");
        match (reason, codec) {
            (Reason::Truncated, _) => phrase!("fault-truncated", bytes, name),
            (Reason::OddFinalByte, _) => phrase!("fault-odd-byte", bytes, name),
            (Reason::UnpairedSurrogate, Codec::Utf7 | Codec::Utf7Imap) => {
                phrase!("fault-base64-surrogate", bytes)
            }
            (Reason::UnpairedSurrogate, _) if HIGH_SURROGATES.contains(&(value as u16)) => {
                phrase!("fault-no-low", unit)
            }
            (Reason::UnpairedSurrogate, _) => phrase!("fault-no-high", unit),
            (Reason::EncodedSurrogate, _) => phrase!("fault-surrogate", unit, name),
            (Reason::AboveMaximum, _) => above_maximum(bytes, value),
            (Reason::WrongTrail, _) => {
                let trails = match codec {
                    Codec::Double(set) => trail_choices(set.family()),
                    Codec::ShiftedEbcdic(_) => "40-FE".into(),
                    _ => "21-7E".into(),
                };
                let last = self.bytes()[self.token.length - 1];
                let joined = self.token.length > 1 && !self.is_cut_long_code();
                let wrong = if joined { last } else { self.next_byte().unwrap_or_default() };
                phrase!("fault-wrong-trail", lead = byte(lead), name, wrong = byte(wrong), trails)
            }
            (Reason::BadEscape, Codec::Utf7) => phrase!("fault-utf7-escape", bytes),
            (Reason::BadEscape, Codec::Utf7Imap) => phrase!("fault-imap-escape", bytes, name),
            (Reason::BadEscape, _) => {
                let start = &self.window[self.at..self.window.len().min(self.at + 3)];
                phrase!("fault-escape", bytes = hex(start), name)
            }
            (Reason::Unassigned, Codec::Single(_) | Codec::Table(_)) => {
                phrase!("fault-unassigned", bytes, name)
            }
            (Reason::Unassigned, _) => phrase!("fault-well-formed", bytes, name),
            _ if lead.is_ascii() => phrase!("fault-wrong-mode", bytes, name),
            _ => phrase!("fault-no-lead", bytes, name),
        }
    }

    /// A three- or four-byte code of EUC, broken off by an ASCII byte.
    fn is_cut_long_code(&self) -> bool {
        let Codec::Double(set) = self.encoding.codec() else { return false };
        matches!(
            (set.family(), self.bytes()),
            (Family::EucJp, [0x8F, 0xA1..=0xFE])
                | (Family::EucTw, [0x8E, 0xA1..=0xB0] | [0x8E, 0xA1..=0xB0, 0xA1..=0xFE])
        )
    }

    fn wider_reading(&self) -> Option<Phrase> {
        self.encoding.wider().find_map(|wider| {
            let base = self.token.offset - self.at as u64;
            let own_start = Decoder::new(wider, &[]).assuming_boundary(self.token.offset);
            // In UTF-8 and UTF-16 the character may have started in an earlier token.
            let earlier = (wider.group() == Group::Unicode)
                .then(|| own_start.at_sure_boundary(self.window, base, self.at));
            let start = earlier.flatten().unwrap_or(own_start);
            let mut tokens = start.tokens(&self.window[(start.offset() - base) as usize..]);
            let c = tokens.find(|token| token.contains(self.token.offset))?.chars().next()?;
            Some(phrase!("fault-wider", wider, shown = glyph(c), code = code_point(c)))
        })
    }
}

/// Byte ranges as `40-7E, 80-FE`.
pub fn ranges(ranges: ByteRanges) -> String {
    let each = ranges.iter().map(|range| format!("{:02X}-{:02X}", range.start(), range.end()));
    each.collect::<Vec<_>>().join(", ")
}

fn trail_choices(family: Family) -> Phrase {
    let usual = ranges(family.trails());
    match family {
        Family::Gb18030 => phrase!("fault-long-trails", usual),
        _ => usual.into(),
    }
}

fn above_maximum(bytes: String, value: u32) -> Phrase {
    phrase!("fault-above-maximum", bytes, value = format!("{value:X}"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::builtin;

    fn faults(encoding: &str, bytes: &[u8]) -> Vec<Fault> {
        let encoding = builtin(encoding);
        let subjects = encoding.tokens(bytes).map(|token| Subject::new(encoding, token, bytes, 0));
        subjects.filter_map(|subject| subject.fault()).collect()
    }

    #[test]
    fn each_reason_has_its_sentence() {
        use Reason::*;
        #[rustfmt::skip]
        let cases: &[(&str, &[u8], usize, Reason, &str)] = &[
            ("UTF-8", b"\xC1\xAA\xCD\xA8", 2, Overlong, "C1 AA is an overlong 'j' (U+006A) that lax"),
            ("UTF-8", b"\xE0\x80\xAF", 3, Overlong, "overlong '/'"),
            ("UTF-8", b"\xED\xA0\x80!", 3, EncodedSurrogate, "surrogate U+D800"),
            ("UTF-8", b"\xED\xA0\xBD\xED\xB8\x80", 6, EncodedSurrogate, "CESU-8 for 😀"),
            ("UTF-8", b"\xF4\x90\x80\x80", 4, AboveMaximum, "U+110000"),
            ("UTF-8", b"\xC3\xA9\xA9", 1, StrayContinuation, "0xA9 is a stray"),
            ("UTF-8", b"\xE4\xB8", 1, Truncated, "end of the input"),
            ("UTF-8", b"\xE9 ", 1, WrongTrail, "0xE9 starts a 3-byte UTF-8 sequence, but 0x20 follows"),
            ("UTF-8", b"\xFF", 1, InvalidByte, "never appears"),
            ("UTF-16BE", b"\xD8\x3D\0a", 1, UnpairedSurrogate, "D83D is an unpaired"),
            ("UTF-16LE", b"a\0b", 1, OddFinalByte, "odd final byte"),
            ("UCS-2BE", b"\xD8\x3D\xDE\0", 2, EncodedSurrogate, "UTF-16BE accepts it as 😀"),
            ("UTF-32LE", b"\0\0\x11\0", 1, AboveMaximum, "U+110000"),
            ("GB2312", b"\xC8\x41", 1, WrongTrail, "GBK accepts it as 華"),
            ("GB2312", b"\xA2\xA1", 1, Unassigned, "well-formed but unassigned"),
            ("GBK", b"\x81\x30\x81\x30", 2, WrongTrail, "0x30 follows"),
            ("US-ASCII", b"\x80", 1, Unassigned, "windows-1252 accepts it as €"),
            ("ISO-2022-JP", b"\x1B(Z", 1, BadEscape, "1B 28 5A is a bad escape"),
        ];
        for &(encoding, bytes, count, reason, words) in cases {
            let found = faults(encoding, bytes);
            assert_eq!(found.len(), count, "{found:?}");
            assert!(
                found.iter().all(|f| f.reason == reason && f.message.contains(words)),
                "{found:?}"
            );
        }
        assert!(faults("GBK", b"\x94\x39\xFC\x36")[0].message.contains("gb18030 accepts it as 😀"));
    }
}
