//! The Chinese, Japanese and Korean encodings of lead and trail bytes.
//!
//! Characters come from encoding_rs, copied once into a flat table. Error boundaries are the
//! browsers': an ASCII byte that fails as a trail is its own token, any other joins the error.

use std::ops::RangeInclusive;
use std::sync::OnceLock;

use encoding_rs::{BIG5, DecoderResult, EUC_JP, EUC_KR, EncoderResult, GB18030, GBK, SHIFT_JIS};

use super::reverse_map::ReverseMap;
use super::token::{Step, TokenKind, character, invalid};
use super::{Reason, johab};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Family {
    Gb2312,
    Gbk,
    Gb18030,
    Big5,
    ShiftJis,
    EucJp,
    EucKr,
    Johab,
}

pub type ByteRanges = &'static [RangeInclusive<u8>];

/// The Big5 codes that stand for a letter and its accent.
pub const BIG5_SEQUENCES: [([u8; 2], &str); 4] = [
    ([0x88, 0x62], "Ê\u{304}"),
    ([0x88, 0x64], "Ê\u{30C}"),
    ([0x88, 0xA3], "ê\u{304}"),
    ([0x88, 0xA5], "ê\u{30C}"),
];

fn within(ranges: &[RangeInclusive<u8>], byte: u8) -> bool {
    ranges.iter().any(|range| range.contains(&byte))
}

impl Family {
    pub fn leads(self) -> ByteRanges {
        match self {
            Self::Gb2312 => &[0xA1..=0xF7],
            Self::Gbk | Self::Gb18030 | Self::Big5 | Self::EucKr => &[0x81..=0xFE],
            Self::ShiftJis => &[0x81..=0x9F, 0xE0..=0xFC],
            Self::EucJp => &[0x8E..=0x8F, 0xA1..=0xFE],
            Self::Johab => &[0x84..=0xD3, 0xD8..=0xDE, 0xE0..=0xF9],
        }
    }

    pub fn trails(self) -> ByteRanges {
        match self {
            Self::Gb2312 | Self::EucJp => &[0xA1..=0xFE],
            Self::Gbk | Self::Gb18030 => &[0x40..=0x7E, 0x80..=0xFE],
            Self::Big5 => &[0x40..=0x7E, 0xA1..=0xFE],
            Self::ShiftJis => &[0x40..=0x7E, 0x80..=0xFC],
            Self::EucKr => &[0x41..=0x5A, 0x61..=0x7A, 0x81..=0xFE],
            Self::Johab => &[0x31..=0x7E, 0x81..=0xFE],
        }
    }

    pub(super) fn web(self) -> Option<&'static encoding_rs::Encoding> {
        Some(match self {
            Self::Gb2312 | Self::Gbk => GBK,
            Self::Gb18030 => GB18030,
            Self::Big5 => BIG5,
            Self::ShiftJis => SHIFT_JIS,
            Self::EucJp => EUC_JP,
            Self::EucKr => EUC_KR,
            Self::Johab => return None,
        })
    }

    fn pair(self, lead: u8, trail: u8) -> Option<char> {
        let Some(web) = self.web() else { return johab::pair(lead, trail) };
        web_char(web, &[lead, trail]).filter(|&c| match self {
            Self::Gb2312 => within(gb2312_trails(lead), trail),
            Self::Gbk => is_strict_gbk(u16::from_be_bytes([lead, trail]), c),
            _ => true,
        })
    }
}

fn gb2312_trails(lead: u8) -> ByteRanges {
    match lead {
        0xA1 | 0xA3 | 0xB0..=0xD6 | 0xD8..=0xF7 => &[0xA1..=0xFE],
        0xA2 => &[0xB1..=0xE2, 0xE5..=0xEE, 0xF1..=0xFC],
        0xA4 => &[0xA1..=0xF3],
        0xA5 => &[0xA1..=0xF6],
        0xA6 => &[0xA1..=0xB8, 0xC1..=0xD8],
        0xA7 => &[0xA1..=0xC1, 0xD1..=0xF1],
        0xA8 => &[0xA1..=0xBA, 0xC5..=0xE9],
        0xA9 => &[0xA4..=0xEF],
        0xD7 => &[0xA1..=0xF9],
        _ => &[],
    }
}

/// GBK as glibc has it: without private use, and without what gb18030 added.
fn is_strict_gbk(code: u16, c: char) -> bool {
    let added = matches!(code, 0xA2E3 | 0xA3A0 | 0xA6D9..=0xA6DF | 0xA6EC | 0xA6ED | 0xA6F3)
        || matches!(code, 0xA8BC | 0xA8BF | 0xA989..=0xA995 | 0xFE50..=0xFEA0);
    !added && !('\u{E000}'..='\u{F8FF}').contains(&c)
}

/// The one character that `bytes` are to a browser.
pub(super) fn web_char(web: &'static encoding_rs::Encoding, bytes: &[u8]) -> Option<char> {
    let mut units = [0; 8];
    let mut decoder = web.new_decoder_without_bom_handling();
    let (result, _, written) = decoder.decode_to_utf16_without_replacement(bytes, &mut units, true);
    let c = char::decode_utf16(units).next()?.ok()?;
    (result == DecoderResult::InputEmpty && written == c.len_utf16()).then_some(c)
}

/// What a browser sends for `c`, which need not read back as `c`.
pub(super) fn web_bytes(web: &'static encoding_rs::Encoding, c: char) -> Option<Vec<u8>> {
    let mut bytes = Vec::with_capacity(16);
    let (result, _) = web.new_encoder().encode_from_utf8_to_vec_without_replacement(
        c.encode_utf8(&mut [0; 4]),
        &mut bytes,
        true,
    );
    (result == EncoderResult::InputEmpty).then_some(bytes)
}

pub struct DoubleByte {
    family: Family,
    is_lead: [bool; 256],
    singles: [Option<char>; 256],
    /// By the lead's low seven bits and the trail. Rows fill on first use, which keeps a look at a
    /// few bytes under every encoding cheap.
    rows: [OnceLock<Box<[Option<char>; 256]>>; 128],
    /// With the characters that have more than one code.
    reverse: OnceLock<(ReverseMap, Vec<char>)>,
}

impl DoubleByte {
    #[inline]
    pub fn get(family: Family) -> &'static Self {
        static SETS: [OnceLock<Box<DoubleByte>>; 8] = [const { OnceLock::new() }; 8];
        SETS[family as usize].get_or_init(|| Box::new(Self::new(family)))
    }

    fn new(family: Family) -> Self {
        // GB2312 keeps GBK's boundaries, so one GBK character does not spoil those after it.
        let shape = if family == Family::Gb2312 { Family::Gbk } else { family };
        let single = |byte: u8| match (byte, family) {
            (0..=0x7F, _) => Some(byte.into()),
            (_, Family::Gb2312) => None,
            _ => web_char(family.web()?, &[byte]),
        };
        Self {
            family,
            is_lead: std::array::from_fn(|byte| within(shape.leads(), byte as u8)),
            singles: std::array::from_fn(|byte| single(byte as u8)),
            rows: [const { OnceLock::new() }; 128],
            reverse: OnceLock::new(),
        }
    }

    pub fn family(&self) -> Family {
        self.family
    }

    #[inline]
    pub fn single(&self, byte: u8) -> Option<char> {
        self.singles[usize::from(byte)]
    }

    #[inline]
    pub fn pair(&self, lead: u8, trail: u8) -> Option<char> {
        if !self.is_lead[usize::from(lead)] {
            return None;
        }
        let fill = || Box::new(std::array::from_fn(|trail| self.family.pair(lead, trail as u8)));
        self.rows[usize::from(lead & 0x7F)].get_or_init(fill)[usize::from(trail)]
    }

    /// Whether the token that holds `byte` may go on after it.
    pub(super) fn may_continue(&self, byte: u8) -> bool {
        self.is_lead[usize::from(byte)] || self.family == Family::Gb18030 && byte.is_ascii_digit()
    }

    #[inline(always)]
    pub(super) fn common_char(&self, bytes: &[u8]) -> Option<(usize, char)> {
        match self.single(bytes[0]) {
            Some(c) => Some((1, c)),
            None => Some((2, self.pair(bytes[0], *bytes.get(1)?)?)),
        }
    }

    #[inline]
    pub(super) fn step(&self, bytes: &[u8]) -> Step {
        self.common_char(bytes)
            .map_or_else(|| self.step_rare(bytes), |(length, c)| character(length, c))
    }

    fn step_rare(&self, bytes: &[u8]) -> Step {
        let long = |web, length| {
            let c = web_char(web, &bytes[..length]);
            c.map_or(invalid(length, Reason::Unassigned), |c| character(length, c))
        };
        let fails_at = |index: usize| {
            let well_formed = within(self.family.trails(), bytes[index]);
            let reason = if well_formed { Reason::Unassigned } else { Reason::WrongTrail };
            invalid(index + usize::from(!bytes[index].is_ascii()), reason)
        };
        match (self.family, bytes) {
            _ if !self.is_lead[usize::from(bytes[0])] => invalid(1, Reason::InvalidByte),
            (_, [_])
            | (Family::Gb18030, [_, b'0'..=b'9'] | [_, b'0'..=b'9', 0x81..=0xFE])
            | (Family::EucJp, [0x8F, 0xA1..=0xFE]) => invalid(bytes.len(), Reason::Truncated),
            (Family::Gb18030, [_, b'0'..=b'9', 0x81..=0xFE, b'0'..=b'9', ..]) => long(GB18030, 4),
            (Family::EucJp, [0x8F, 0xA1..=0xFE, 0xA1..=0xFE, ..]) => long(EUC_JP, 3),
            (Family::EucJp, [0x8F, 0xA1..=0xFE, ..]) => fails_at(2),
            (Family::Big5, _) => BIG5_SEQUENCES
                .iter()
                .find(|(code, _)| bytes.starts_with(code))
                .map_or_else(|| fails_at(1), |&(_, text)| (2, TokenKind::Text(text))),
            _ => fails_at(1),
        }
    }

    /// A pair as the ISO 2022 encodings write it, with the high bits cleared.
    pub(super) fn seven_bit(&self, lead: u8, trail: u8) -> Step {
        let c = self.pair(lead | 0x80, trail | 0x80);
        c.map_or(invalid(2, Reason::Unassigned), |c| character(2, c))
    }

    pub(super) fn step_seven_bit(&self, bytes: &[u8]) -> Step {
        match bytes.get(1) {
            None => invalid(1, Reason::Truncated),
            Some(&trail @ 0x21..=0x7E) => self.seven_bit(bytes[0], trail),
            Some(_) => invalid(1, Reason::WrongTrail),
        }
    }

    pub(super) fn seven_bit_code(&self, c: char) -> Option<[u8; 2]> {
        match self.code(c)?.to_be_bytes() {
            [0, 0, lead @ 0xA1..=0xFE, trail @ 0xA1..=0xFE] => Some([lead & 0x7F, trail & 0x7F]),
            _ => None,
        }
    }

    /// The bytes that read back as `c`, as one big-endian number.
    #[inline]
    pub fn code(&self, c: char) -> Option<u32> {
        self.reverse.get_or_init(|| self.invert()).0.get(c).or_else(|| {
            let bytes = (self.family == Family::Gb18030).then(|| web_bytes(GB18030, c))??;
            (web_char(GB18030, &bytes) == Some(c)).then(|| pack(&bytes))
        })
    }

    pub fn has_twin_codes(&self, c: char) -> bool {
        self.reverse.get_or_init(|| self.invert()).1.contains(&c)
    }

    /// The code for one character, without the cost of inverting the whole table.
    pub fn spell(&self, c: char) -> Option<Vec<u8>> {
        web_bytes(self.family.web()?, c)
            .filter(|bytes| self.step(bytes) == character(bytes.len(), c))
    }

    /// Inverts the decoder instead of trusting the browsers' encoder, which refuses thousands of
    /// characters that their decoder accepts (HKSCS, JIS X 0212) and quietly changes others.
    fn invert(&self) -> (ReverseMap, Vec<char>) {
        let (mut reverse, mut twins) = (ReverseMap::new(), Vec::new());
        let mut add = |bytes: &[u8]| {
            let (length, TokenKind::Char(c)) = self.step(bytes) else { return };
            // Of two codes for one character, take the one that browsers write.
            let preferred = || self.family.web().and_then(|web| web_bytes(web, c));
            if length < bytes.len() {
                return;
            }
            twins.extend(reverse.get(c).map(|_| c));
            if reverse.get(c).is_none() || preferred().is_some_and(|code| code == bytes) {
                reverse.insert(c, pack(bytes));
            }
        };
        (0..=0xFF).for_each(|byte| add(&[byte]));
        (0x8100..=0xFEFF_u16).for_each(|code| add(&code.to_be_bytes()));
        if self.family == Family::EucJp {
            (0x8F_A1A1..=0x8F_FEFE_u32).for_each(|code| add(&code.to_be_bytes()[1..]));
        }
        (reverse, twins)
    }
}

fn pack(bytes: &[u8]) -> u32 {
    bytes.iter().fold(0, |code, &byte| code << 8 | u32::from(byte))
}
