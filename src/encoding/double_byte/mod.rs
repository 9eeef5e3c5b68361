//! The Chinese, Japanese and Korean encodings of lead and trail bytes.
//!
//! Error boundaries are the browsers': an ASCII byte that fails as a trail is its own token, any
//! other joins the error.

mod family;
mod johab;

use std::sync::OnceLock;

pub use family::{ByteRanges, Family};
pub(super) use family::{is_jis_vendor_row, web_bytes, web_char};

use super::Reason;
use super::mapping::{Mapping, Sequence, Source, pack, push_code, sequence_text};
use super::pair_rows::PairRows;
use super::reverse_map::ReverseMap;
use super::token::{Step, TokenKind, character, invalid};
use family::within;

pub(super) const EUC_TW_TABLE: Source = Source::Icu("euc-tw-2014");
/// The Big5 codes that stand for a letter and its accent.
const BIG5_SEQUENCES: &[Sequence] =
    &[(0x8862, "Ê\u{304}"), (0x8864, "Ê\u{30C}"), (0x88A3, "ê\u{304}"), (0x88A5, "ê\u{30C}")];

/// Where an encoding's characters come from.
#[derive(Clone, Copy)]
pub(super) enum Repertoire {
    /// The browsers' table for the family, or Johab's rules.
    Usual,
    /// The same, but for the codes in this table.
    Amended(Source),
    Generated(Source),
}

pub struct DoubleByte {
    family: Family,
    /// Asked first.
    mapping: Option<&'static Mapping>,
    has_usual_chars: bool,
    is_lead: [bool; 256],
    singles: [Option<char>; 256],
    ascii_compatible: bool,
    rows: PairRows,
    /// With the characters that have more than one code.
    reverse: OnceLock<(ReverseMap, Vec<char>)>,
    reverse_without_vendor_rows: OnceLock<ReverseMap>,
    token_lengths: OnceLock<Box<[u8; 0x1_0000]>>,
}

impl DoubleByte {
    /// The encoding that the family is named for.
    #[inline]
    pub fn get(family: Family) -> &'static Self {
        static SETS: [OnceLock<Box<DoubleByte>>; Family::COUNT] =
            [const { OnceLock::new() }; Family::COUNT];
        SETS[family as usize].get_or_init(|| match family {
            Family::EucTw => Box::new(Self::new(family, Repertoire::Generated(EUC_TW_TABLE))),
            _ => Box::new(Self::new(family, Repertoire::Usual)),
        })
    }

    pub(super) fn new(family: Family, repertoire: Repertoire) -> Self {
        let mut set = Self {
            family,
            mapping: match repertoire {
                Repertoire::Usual => None,
                Repertoire::Amended(table) | Repertoire::Generated(table) => Some(table.mapping()),
            },
            has_usual_chars: !matches!(repertoire, Repertoire::Generated(_)),
            is_lead: [false; 256],
            singles: [None; 256],
            ascii_compatible: false,
            rows: PairRows::new(),
            reverse: OnceLock::new(),
            reverse_without_vendor_rows: OnceLock::new(),
            token_lengths: OnceLock::new(),
        };
        // GB2312 keeps GBK's boundaries, so one GBK character does not spoil those after it.
        let leads = if family == Family::Gb2312 { Family::Gbk } else { family }.leads();
        for byte in 0..=0xFF {
            let single = set.look_up(&[byte]);
            set.singles[usize::from(byte)] = single;
            set.is_lead[usize::from(byte)] = single.is_none() && within(leads, byte);
        }
        set.ascii_compatible = (0..0x80).all(|byte| set.single(byte) == Some(byte.into()));
        set
    }

    fn look_up(&self, code: &[u8]) -> Option<char> {
        let usual = || match (self.family, code) {
            // The first plane may also be named like the others.
            (Family::EucTw, &[0x8E, 0xA1, lead, trail]) => self.pair(lead, trail),
            _ if !self.has_usual_chars => None,
            (_, &[byte @ ..0x80]) => Some(byte.into()),
            (Family::Johab, &[lead, trail]) => johab::pair(lead, trail),
            (_, &[_, ..0x40]) => None,
            (family, _) => family.web_char(code),
        };
        self.mapping.and_then(|mapping| mapping.char(pack(code))).or_else(usual)
    }

    pub fn family(&self) -> Family {
        self.family
    }

    /// Whether this is [`Self::get`]'s encoding for its family, with the table that browsers have.
    pub fn is_usual(&self) -> bool {
        self.mapping.is_none()
    }

    pub(super) fn is_ascii_compatible(&self) -> bool {
        self.ascii_compatible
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
        self.rows.get(lead, trail, |trail| self.look_up(&[lead, trail]))
    }

    /// The character of a code of any length.
    pub(super) fn char(&self, code: u32) -> Option<char> {
        let padding = (code.leading_zeros() as usize / 8).min(3);
        self.look_up(&code.to_be_bytes()[padding..])
    }

    pub(super) fn sequences(&self) -> &'static [Sequence] {
        match self.mapping {
            Some(mapping) => &mapping.sequences,
            None if self.family == Family::Big5 => BIG5_SEQUENCES,
            None => &[],
        }
    }

    /// By two bytes, the first in the low half: the length of the character that they start, or 0.
    /// `None` if the table is not there yet and is not worth `build`ing.
    pub fn token_lengths(&self, build: bool) -> Option<&[u8; 0x1_0000]> {
        let length = |index: usize| match (index as u8, (index >> 8) as u8) {
            (lead, _) if self.single(lead).is_some() => 1,
            (lead, trail) => 2 * u8::from(self.pair(lead, trail).is_some()),
        };
        if build {
            self.token_lengths.get_or_init(|| Box::new(std::array::from_fn(length)));
        }
        self.token_lengths.get().map(|table| &**table)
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
        let long = |length| {
            let c = self.look_up(&bytes[..length]);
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
            | (Family::EucJp, [0x8F, 0xA1..=0xFE])
            | (Family::EucTw, [0x8E, 0xA1..=0xB0] | [0x8E, 0xA1..=0xB0, 0xA1..=0xFE]) => {
                invalid(bytes.len(), Reason::Truncated)
            }
            (Family::Gb18030, [_, b'0'..=b'9', 0x81..=0xFE, b'0'..=b'9', ..])
            | (Family::EucTw, [0x8E, 0xA1..=0xB0, 0xA1..=0xFE, 0xA1..=0xFE, ..]) => long(4),
            (Family::EucJp, [0x8F, 0xA1..=0xFE, 0xA1..=0xFE, ..]) => long(3),
            (Family::EucTw, [0x8E, 0xA1..=0xB0, 0xA1..=0xFE, ..]) => fails_at(3),
            (Family::EucJp, [0x8F, 0xA1..=0xFE, ..]) | (Family::EucTw, [0x8E, 0xA1..=0xB0, ..]) => {
                fails_at(2)
            }
            _ => sequence_text(self.sequences(), pack(&bytes[..2]))
                .map_or_else(|| fails_at(1), |text| (2, TokenKind::Text(text))),
        }
    }

    /// The bytes that read back as `c`, as one big-endian number.
    #[inline]
    pub fn code(&self, c: char) -> Option<u32> {
        self.reverse().0.get(c).or_else(|| {
            let bytes = (self.family == Family::Gb18030).then(|| self.spell(c))??;
            Some(pack(&bytes))
        })
    }

    /// Writes [`Self::code`]. EUC-JP keeps out of the vendors' rows, which only browsers read.
    #[inline(always)]
    pub(super) fn encode(&self, c: char, out: &mut Vec<u8>) -> Option<()> {
        let code = if self.family == Family::EucJp && self.is_usual() {
            let invert = || self.invert(|code| !is_jis_vendor_row(code)).0;
            self.reverse_without_vendor_rows.get_or_init(invert).get(c)
        } else {
            self.code(c)
        };
        code.map(|code| push_code(code, out))
    }

    pub fn has_twin_codes(&self, c: char) -> bool {
        let is_in_first_plane = || matches!(self.code(c), Some(0xA1A1..=0xFEFE));
        self.family == Family::EucTw && is_in_first_plane() || self.reverse().1.contains(&c)
    }

    /// The code for one character, without the cost of inverting the whole table.
    pub fn spell(&self, c: char) -> Option<Vec<u8>> {
        web_bytes(self.family.web()?, c)
            .filter(|bytes| self.step(bytes) == character(bytes.len(), c))
    }

    #[inline]
    fn reverse(&self) -> &(ReverseMap, Vec<char>) {
        self.reverse.get_or_init(|| self.invert(|_| true))
    }

    /// Inverts the decoder instead of trusting the browsers' encoder, which refuses thousands of
    /// characters that their decoder accepts (HKSCS, JIS X 0212) and quietly changes others.
    fn invert(&self, is_wanted: impl Fn(u32) -> bool) -> (ReverseMap, Vec<char>) {
        let (mut reverse, mut twins) = (ReverseMap::new(), Vec::new());
        let mut add = |code: u32, c: Option<char>| {
            let Some(c) = c.filter(|_| is_wanted(code)) else { return };
            let is_preferred = || match self.mapping.filter(|_| !self.has_usual_chars) {
                Some(mapping) => mapping.is_written(code),
                None => self.spell(c).is_some_and(|bytes| pack(&bytes) == code),
            };
            let other = reverse.get(c);
            twins.extend(other.filter(|&other| other != code).map(|_| c));
            if other.is_none() || is_preferred() {
                reverse.insert(c, code);
            }
        };
        if self.has_usual_chars {
            (0..=0xFF).for_each(|byte| add(byte.into(), self.single(byte)));
            (0x8100..=0xFEFF).for_each(|code| add(code, self.pair((code >> 8) as u8, code as u8)));
            if self.family == Family::EucJp {
                let codes = (0x8F_A1A1..=0x8F_FEFE).filter(|code| code & 0xFF >= 0xA1);
                codes.for_each(|code| add(code, self.char(code)));
            }
        }
        self.mapping.iter().flat_map(|it| &it.chars).for_each(|&(code, c)| add(code, Some(c)));
        (reverse, twins)
    }
}
