//! The seven-bit encodings of ISO 2022. G0 outlasts a line feed; the shift and G1 to G3 do not.
//!
//! ESC, SO, SI and LF are never part of another token, which is what makes a start in mid-input
//! possible.

pub(super) mod sets;
pub(super) mod variants;

pub use variants::Variant;

use super::mapping::{Sequence, push_code, sequence_text};
use super::state::{SHIFT_IN, SHIFT_OUT, State};
use super::token::{Step, TokenKind, character, invalid};
use super::{Reason, runs};
use crate::messages::{Phrase, phrase};
use sets::{HIGH_BITS, Set, is_graphic};
use variants::Designation;

const ESC: u8 = 0x1B;

/// The code at the start of `bytes`, whose first byte is in the set's range.
pub(super) fn step_in(set: &Set, bytes: &[u8]) -> Step {
    let (lead, trail) = match (set.width, bytes) {
        (1, _) => (0, bytes[0]),
        (_, &[lead, trail, ..]) if is_graphic(trail) => (lead, trail),
        (_, [_]) => return invalid(1, Reason::Truncated),
        _ => return invalid(1, Reason::WrongTrail),
    };
    if let Some(c) = set.char(lead, trail) {
        return character(set.width, c);
    }
    match sequence_text(set.sequences(), u32::from_be_bytes([0, 0, lead, trail]) | HIGH_BITS) {
        Some(text) => (set.width, TokenKind::Text(text)),
        None if set.width == 1 => invalid(1, Reason::InvalidByte),
        None => invalid(2, Reason::Unassigned),
    }
}

impl Variant {
    /// The index of the designation whose escape starts `bytes`.
    #[inline(always)]
    fn designation_at(&self, bytes: &[u8]) -> Option<usize> {
        let rest = bytes.strip_prefix(&[ESC])?;
        // A call to compare two or three bytes would cost more than the comparison.
        self.designations.iter().position(|known| match (known.escape, rest) {
            ([a, b], [x, y, ..]) => (a, b) == (x, y),
            ([a, b, c], [x, y, z, ..]) => (a, b, c) == (x, y, z),
            _ => false,
        })
    }

    #[inline]
    fn index_in(&self, register: usize, state: &State) -> Option<usize> {
        let index = match state.designated[register] {
            0 if register == 1 => self.preset,
            index => index,
        };
        (register == 0 || index > 0).then_some(index.into())
    }

    #[inline]
    fn index_in_force(&self, state: &State) -> usize {
        self.index_in(state.shifted.into(), state).unwrap_or(0)
    }

    #[inline]
    fn uses(&self, register: usize) -> bool {
        self.designations[1..].iter().any(|known| known.register == register)
    }

    #[inline(always)]
    pub(super) fn step(&self, bytes: &[u8], state: &mut State) -> Step {
        match bytes[0] {
            ESC => match self.designation_at(bytes) {
                Some(index) => {
                    let Designation { escape, register, .. } = self.designations[index];
                    state.designated[register] = index as u8;
                    (1 + escape.len(), TokenKind::Shift)
                }
                None => self.single_shift(bytes, state).unwrap_or(invalid(1, Reason::BadEscape)),
            },
            SHIFT_OUT | SHIFT_IN if !self.uses(1) => invalid(1, Reason::InvalidByte),
            SHIFT_OUT if self.index_in(1, state).is_none() => invalid(1, Reason::BadEscape),
            shift @ (SHIFT_OUT | SHIFT_IN) => {
                state.shifted = shift == SHIFT_OUT;
                (1, TokenKind::Shift)
            }
            b'\n' => {
                *state = State { designated: [state.designated[0], 0, 0, 0], ..State::default() };
                character(1, '\n')
            }
            0x80.. => invalid(1, Reason::InvalidByte),
            0x21..=0x7E => step_in(self.designations[self.index_in_force(state)].set, bytes),
            control_or_space => character(1, control_or_space),
        }
    }

    fn single_shift(&self, bytes: &[u8], state: &State) -> Option<Step> {
        let [ESC, letter @ (b'N' | b'O'), code @ ..] = bytes else { return None };
        let set = self.designations[self.index_in(usize::from(letter - b'N') + 2, state)?].set;
        let is_in_range =
            |byte: &u8| is_graphic(*byte) || set.width == 1 && b" \x7F".contains(byte);
        let code = code.get(..set.width).filter(|code| code.iter().all(is_in_range))?;
        Some((2 + set.width, step_in(set, code).1))
    }

    #[inline(always)]
    pub(super) fn run(
        &self,
        bytes: &[u8],
        state: &State,
        accept: &mut impl FnMut(char) -> bool,
    ) -> usize {
        match self.index_in_force(state) {
            0 => runs::of_singles(bytes, accept, |byte| {
                (0x20..0x80).contains(&byte).then_some(byte.into())
            }),
            index => {
                let set = self.designations[index].set;
                let is_wide = set.width == 2;
                runs::of_pairs(bytes, accept, |lead, trail| {
                    set.char(lead, trail).filter(|_| is_wide)
                })
            }
        }
    }

    /// The last control before `window[at]`, and the state before that, found by replaying the
    /// controls from far enough back. `first` is the state at the window's start, if that is known.
    pub(super) fn boundary(
        &self,
        window: &[u8],
        at: usize,
        first: Option<State>,
    ) -> Option<(usize, State)> {
        let before = &window[..at];
        let sets_g0 = |&index: &usize| {
            let found = self.designation_at(&window[index..]);
            found.is_some_and(|found| self.designations[found].register == 0)
        };
        let for_g0 = match self.uses(0) {
            true => memchr::memrchr_iter(ESC, before).find(sets_g0),
            false => Some(at),
        };
        let for_the_rest = match self.preset {
            1.. => memchr::memrchr3(SHIFT_OUT, SHIFT_IN, b'\n', before),
            0 if (1..4).any(|register| self.uses(register)) => memchr::memrchr(b'\n', before),
            0 => Some(at),
        };
        let far_enough = for_g0.zip(for_the_rest).map(|(one, other)| one.min(other));
        let (start, mut state) = match far_enough {
            Some(start) => (start, State::default()),
            None => (0, first?),
        };
        let mut found = (start, state);
        for index in start..at {
            if matches!(window[index], ESC | SHIFT_OUT | SHIFT_IN | b'\n') {
                found = (index, state);
                self.step(&window[index..], &mut state);
            }
        }
        Some(found)
    }

    #[inline]
    pub(super) fn encode(&self, c: char, state: &mut State, out: &mut Vec<u8>) -> Option<()> {
        if c.is_ascii() {
            if matches!(c as u8, ESC | SHIFT_OUT | SHIFT_IN) {
                return None;
            }
            self.announce(state, out);
            self.finish(state, out);
            out.push(c as u8);
            if c == '\n' && self.preset == 0 {
                *state = State::default();
            }
            return Some(());
        }
        let in_force = self.index_in_force(state);
        if let Some(code) =
            (in_force > 0).then(|| self.designations[in_force].set.code(c)).flatten()
        {
            push_code(code, out);
            return Some(());
        }
        let (index, code) =
            self.written().find_map(|(index, known)| Some((index, known.set.code(c)?)))?;
        self.write(index, code, state, out);
        Some(())
    }

    pub(super) fn sequences(&self) -> &'static [Sequence] {
        let mut all = self.designations.iter().map(|known| known.set.sequences());
        all.find(|sequences| !sequences.is_empty()).unwrap_or_default()
    }

    /// Writes one of [`Self::sequences`].
    pub(super) fn encode_sequence(&self, code: u32, state: &mut State, out: &mut Vec<u8>) {
        if let Some((index, _)) = self.written().find(|(_, it)| !it.set.sequences().is_empty()) {
            self.write(index, code & !HIGH_BITS, state, out);
        }
    }

    fn written(&self) -> impl Iterator<Item = (usize, &Designation)> {
        self.designations.iter().enumerate().skip(1).filter(|(_, known)| known.is_written)
    }

    fn write(&self, index: usize, code: u32, state: &mut State, out: &mut Vec<u8>) {
        self.designate(index, state, out);
        match self.designations[index].register {
            register @ (0 | 1) => state.shift(register == 1, out),
            register => out.extend([ESC, b'N' + (register - 2) as u8]),
        }
        push_code(code, out);
    }

    /// ISO-2022-KR names its set once, before all text.
    #[inline]
    fn announce(&self, state: &mut State, out: &mut Vec<u8>) {
        if self.preset > 0 {
            self.designate(self.preset.into(), state, out);
        }
    }

    #[inline]
    fn designate(&self, index: usize, state: &mut State, out: &mut Vec<u8>) {
        let Designation { escape, register, .. } = self.designations[index];
        if usize::from(state.designated[register]) != index {
            state.designated[register] = index as u8;
            if !escape.is_empty() {
                out.push(ESC);
                escape.iter().for_each(|&byte| out.push(byte));
            }
        }
    }

    #[inline]
    pub(super) fn finish(&self, state: &mut State, out: &mut Vec<u8>) {
        state.shift(false, out);
        if state.designated[0] != 0 {
            self.designate(0, state, out);
        }
    }

    /// What a shift token does, in words.
    pub fn effect_of(&self, shift: &[u8]) -> Phrase {
        let switch_to = |set: &Set| match set.width {
            1 => phrase!("shift-to-set", set = set.name),
            _ => phrase!("shift-to-wide-set", set = set.name),
        };
        match (self.designation_at(shift).map(|index| &self.designations[index]), shift) {
            (Some(Designation { register: 0, set, .. }), _) => switch_to(set),
            (Some(Designation { register, set, .. }), _) => {
                let caller = ["SO", "ESC N", "ESC O"][register - 1];
                phrase!("shift-announces", set = set.name, caller)
            }
            (_, [SHIFT_OUT]) if self.preset > 0 => {
                switch_to(self.designations[self.preset as usize].set)
            }
            (_, [SHIFT_OUT]) => phrase!("shift-to-announced"),
            _ if self.uses(0) => phrase!("shift-back"),
            _ => phrase!("shift-to-set", set = "ASCII"),
        }
    }

    /// The name of a set in which a pair is this character.
    pub fn set_with(&self, lead: u8, trail: u8, c: char) -> Option<&'static str> {
        let mut sets = self.designations.iter().map(|known| known.set);
        sets.find(|set| set.char(lead, trail) == Some(c)).map(|set| set.name)
    }
}
