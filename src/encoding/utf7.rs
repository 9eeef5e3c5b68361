//! UTF-7 (RFC 2152), and the form that IMAP uses for mailbox names (RFC 3501). A character's token
//! ends with the Base64 digit that completes it.

use super::state::State;
use super::token::{Step, TokenKind, character, invalid};
use super::utf16::{self, HIGH_SURROGATES};
use super::{Reason, runs};

/// How one of the two forms spells its Base64.
pub struct Form {
    opener: u8,
    digits: [u8; 64],
    values: [Option<u8>; 256],
    /// Base64 must end with `-`, and must not hold printable ASCII.
    is_strict: bool,
}

pub static MAIL: Form = Form::new(b'+', b'/', false);
pub static IMAP: Form = Form::new(b'&', b',', true);

impl Form {
    const fn new(opener: u8, last_digit: u8, is_strict: bool) -> Self {
        let mut digits = *b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
        digits[63] = last_digit;
        let (mut values, mut value) = ([None; 256], 0);
        while value < digits.len() {
            values[digits[value] as usize] = Some(value as u8);
            value += 1;
        }
        Self { opener, digits, values, is_strict }
    }

    #[inline]
    fn is_digit(&self, byte: u8) -> bool {
        self.values[usize::from(byte)].is_some()
    }

    /// Whether what follows `byte` is outside Base64, whatever came before.
    pub fn resets(&self, byte: u8) -> bool {
        !self.is_digit(byte) && byte != self.opener
    }

    #[inline(always)]
    pub fn step(&self, bytes: &[u8], state: &mut State) -> Step {
        if state.shifted {
            if self.is_digit(bytes[0]) {
                return self.encoded(bytes, state);
            }
            *state = State::default();
            if bytes[0] == b'-' {
                return (1, TokenKind::Shift);
            }
        }
        match *bytes {
            [0x80..=0xFF, ..] => invalid(1, Reason::InvalidByte),
            [byte, ..] if byte != self.opener => character(1, byte),
            [_, b'-', ..] => character(2, self.opener),
            [_, next, ..] if self.is_digit(next) => {
                *state = State::SHIFTED;
                (1, TokenKind::Shift)
            }
            [_] => invalid(1, Reason::Truncated),
            _ => invalid(1, Reason::BadEscape),
        }
    }

    #[inline(always)]
    pub fn run(
        &self,
        bytes: &[u8],
        state: &mut State,
        accept: &mut impl FnMut(char) -> bool,
    ) -> usize {
        if state.shifted {
            return self.run_encoded(bytes, state, accept);
        }
        runs::of_singles(bytes, accept, |byte| {
            (byte.is_ascii() && byte != self.opener).then_some(byte.into())
        })
    }

    /// Reads the characters of one unit each that more Base64 or a clean end follows.
    #[inline(always)]
    fn run_encoded(
        &self,
        bytes: &[u8],
        state: &mut State,
        accept: &mut impl FnMut(char) -> bool,
    ) -> usize {
        let (mut read, mut bits, mut count) = (0, u32::from(state.bits), state.bit_count);
        while let Some(next) = bytes[read..].first_chunk::<4>() {
            let digit = |index: usize| self.value_of(next[index]).map(u32::from);
            let (Some(first), Some(second)) = (digit(0), digit(1)) else { break };
            let two = bits << 12 | first << 6 | second;
            let (value, spare, length) = match (count, digit(2)) {
                (4, _) => (two, 0, 2),
                (_, Some(third)) => (two << 6 | third, count + 2, 3),
                _ => break,
            };
            let left = value & ((1 << spare) - 1);
            let is_sound = self.is_digit(next[length]) || next[length] == b'-' && left == 0;
            let c = char::from_u32(value >> spare).filter(|&c| is_sound && !is_printable(c));
            if !c.is_some_and(&mut *accept) {
                break;
            }
            (read, bits, count) = (read + length, left, spare);
        }
        (state.bits, state.bit_count) = (bits as u8, count);
        read
    }

    #[inline(never)]
    fn encoded(&self, bytes: &[u8], state: &mut State) -> Step {
        let (mut length, unit) = self.read_unit(bytes, state);
        let Some(unit) = unit else {
            let reason = if length == bytes.len() { Reason::Truncated } else { Reason::BadEscape };
            return invalid(length, reason);
        };
        let mut decoded = char::from_u32(unit.into());
        if HIGH_SURROGATES.contains(&unit) {
            let mut after = *state;
            let (more, low) = self.read_unit(&bytes[length..], &mut after);
            decoded = low.and_then(|low| utf16::combine(unit, low));
            if decoded.is_some() {
                (length, *state) = (length + more, after);
            }
        }
        let next = bytes.get(length).copied();
        let ends_badly = next.is_none_or(|byte| !self.is_digit(byte))
            && (state.bits != 0 || self.is_strict && next != Some(b'-'));
        match decoded {
            None => invalid(length, Reason::UnpairedSurrogate),
            Some(c) if ends_badly || self.is_strict && is_printable(c) => {
                invalid(length, Reason::BadEscape)
            }
            Some(c) => character(length, c),
        }
    }

    /// The digits used, and the 16-bit unit if they complete one.
    #[inline]
    fn read_unit(&self, bytes: &[u8], state: &mut State) -> (usize, Option<u16>) {
        let (mut value, mut count) = (u32::from(state.bits), state.bit_count);
        let mut length = 0;
        for digit in bytes.iter().map_while(|&byte| self.values[usize::from(byte)]) {
            (value, count, length) = (value << 6 | u32::from(digit), count + 6, length + 1);
            if let Some(spare) = count.checked_sub(16) {
                (state.bits, state.bit_count) = ((value & ((1 << spare) - 1)) as u8, spare);
                return (length, Some((value >> spare) as u16));
            }
        }
        (length, None)
    }

    #[inline(always)]
    fn is_direct(&self, c: char) -> bool {
        match self.is_strict {
            true => is_printable(c),
            false => matches!(c, ' '..='}' | '\t' | '\r' | '\n') && c != '\\',
        }
    }

    /// Returns how many characters it has written, which is all.
    #[inline(always)]
    pub fn encode_all(&self, chars: &[char], state: &mut State, out: &mut Vec<u8>) -> usize {
        let (mut rest, mut own) = (chars, *state);
        while let [first, after @ ..] = rest {
            self.encode(*first, &mut own, out);
            let is_plain = |&&c: &&char| self.is_direct(c) && c != char::from(self.opener);
            let plain = if own.shifted { 0 } else { after.iter().take_while(is_plain).count() };
            out.extend(after[..plain].iter().map(|&c| c as u8));
            rest = &after[plain..];
        }
        *state = own;
        chars.len()
    }

    #[inline(always)]
    pub fn encode(&self, c: char, state: &mut State, out: &mut Vec<u8>) {
        if self.is_direct(c) {
            self.finish(state, out);
            out.push(c as u8);
            if c as u8 == self.opener {
                out.push(b'-');
            }
            return;
        }
        if !state.shifted {
            *state = State::SHIFTED;
            out.push(self.opener);
        }
        for &mut unit in c.encode_utf16(&mut [0; 2]) {
            let value = u32::from(state.bits) << 16 | u32::from(unit);
            // A unit completes two digits, or three with the bits that were left over.
            let (count, has_third) = (state.bit_count + 16, state.bit_count > 0);
            let digit =
                |index: u8| self.digits[(value << 2 >> (count + 2 - 6 * index)) as usize & 0x3F];
            out.extend_from_slice(&[digit(1), digit(2), digit(3)]);
            out.truncate(out.len() - usize::from(!has_third));
            state.bit_count = count - 12 - 6 * u8::from(has_third);
            state.bits = (value & ((1 << state.bit_count) - 1)) as u8;
        }
    }

    #[inline]
    pub fn finish(&self, state: &mut State, out: &mut Vec<u8>) {
        if state.shifted {
            if state.bit_count > 0 {
                out.push(self.digits[usize::from(state.bits << (6 - state.bit_count))]);
            }
            out.push(b'-');
            *state = State::default();
        }
    }

    /// The six bits that a byte stands for inside Base64.
    #[inline]
    pub fn value_of(&self, byte: u8) -> Option<u8> {
        self.values[usize::from(byte)]
    }
}

fn is_printable(c: char) -> bool {
    matches!(c, ' '..='~')
}
