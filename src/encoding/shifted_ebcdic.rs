//! IBM's EBCDIC for Chinese, Japanese and Korean: single bytes, and pairs between SO and SI.

use std::sync::OnceLock;

use super::mapping::{Mapping, Sequence, push_code, sequence_text};
use super::pair_rows::PairRows;
use super::reverse_map::ReverseMap;
use super::single_byte::SingleByte;
use super::state::{SHIFT_IN, SHIFT_OUT, State};
use super::token::{Step, TokenKind, character, invalid};
use super::{Reason, runs};

pub struct ShiftedEbcdic {
    singles: SingleByte,
    mapping: &'static Mapping,
    rows: PairRows,
    /// Single bytes and pairs together.
    codes: OnceLock<ReverseMap>,
}

impl ShiftedEbcdic {
    pub(super) fn new(singles: SingleByte, mapping: &'static Mapping) -> Self {
        Self { singles, mapping, rows: PairRows::new(), codes: OnceLock::new() }
    }

    #[inline(always)]
    fn pair(&self, lead: u8, trail: u8) -> Option<char> {
        self.rows.get(lead, trail, |trail| {
            self.mapping.char(u16::from_be_bytes([lead, trail]).into()).filter(|_| lead > 0)
        })
    }

    #[inline(always)]
    pub(super) fn step(&self, bytes: &[u8], state: &mut State) -> Step {
        match *bytes {
            [shift @ (SHIFT_OUT | SHIFT_IN), ..] => {
                state.shifted = shift == SHIFT_OUT;
                (1, TokenKind::Shift)
            }
            _ if !state.shifted => self.singles.step(bytes[0]),
            [lead @ 0x40..=0xFE, trail @ 0x40..=0xFE, ..] => match self.pair(lead, trail) {
                Some(c) => character(2, c),
                None => sequence_text(self.sequences(), u16::from_be_bytes([lead, trail]).into())
                    .map_or(invalid(2, Reason::Unassigned), |text| (2, TokenKind::Text(text))),
            },
            [0x40..=0xFE] => invalid(1, Reason::Truncated),
            [0x40..=0xFE, ..] => invalid(1, Reason::WrongTrail),
            _ => invalid(1, Reason::InvalidByte),
        }
    }

    #[inline(always)]
    pub(super) fn run(
        &self,
        bytes: &[u8],
        state: &State,
        accept: &mut impl FnMut(char) -> bool,
    ) -> usize {
        if state.shifted {
            runs::of_pairs(bytes, accept, |lead, trail| self.pair(lead, trail))
        } else {
            runs::of_singles(bytes, accept, |byte| self.singles.char(byte))
        }
    }

    /// `first` is the state at the start of `before`, if that is known.
    pub(super) fn boundary(before: &[u8], first: Option<State>) -> Option<(usize, State)> {
        let (start, shifted) = match memchr::memrchr2(SHIFT_OUT, SHIFT_IN, before) {
            Some(index) => (index + 1, before[index] == SHIFT_OUT),
            None => (0, first?.shifted),
        };
        Some(if shifted { (start, State::SHIFTED) } else { (before.len(), State::default()) })
    }

    pub(super) fn sequences(&self) -> &'static [Sequence] {
        &self.mapping.sequences
    }

    fn codes(&self) -> &ReverseMap {
        self.codes.get_or_init(|| {
            let singles = (0..=255).filter_map(|byte| self.singles.char(byte));
            let all = singles.chain(self.mapping.chars.iter().map(|entry| entry.1));
            let code = |c| self.singles.byte(c).map(u32::from).or_else(|| self.mapping.code(c));
            all.filter_map(|c| Some((c, code(c)?))).collect()
        })
    }

    #[inline(always)]
    pub(super) fn encode(&self, c: char, state: &mut State, out: &mut Vec<u8>) -> Option<()> {
        self.codes().get(c).map(|code| Self::write(code, state, out))
    }

    /// As [`Self::encode`] until a character is lacking, without a branch on the shifts, which come
    /// too often to be predicted. Returns how many it has written.
    pub(super) fn encode_all(&self, chars: &[char], state: &mut State, out: &mut Vec<u8>) -> usize {
        let (codes, mut at, mut shifted, mut count) = (self.codes(), out.len(), state.shifted, 0);
        out.resize(at + 3 * chars.len(), 0);
        let room = &mut out[..];
        for code in chars.iter().map_while(|&c| codes.get(c)) {
            let is_pair = code > 0xFF;
            room[at] = if is_pair { SHIFT_OUT } else { SHIFT_IN };
            at += usize::from(is_pair != shifted);
            room[at] = (code >> 8) as u8;
            at += usize::from(is_pair);
            room[at] = code as u8;
            (at, shifted, count) = (at + 1, is_pair, count + 1);
        }
        out.truncate(at);
        state.shifted = shifted;
        count
    }

    #[inline(always)]
    pub(super) fn write(code: u32, state: &mut State, out: &mut Vec<u8>) {
        state.shift(code > 0xFF, out);
        push_code(code, out);
    }
}
