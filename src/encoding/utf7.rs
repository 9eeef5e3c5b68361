//! UTF-7 (RFC 2152). A character's token ends with the Base64 digit that completes it.

use super::Reason;
use super::decoder::State;
use super::token::{Step, TokenKind, character, invalid};
use super::utf16::{self, HIGH_SURROGATES};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const VALUES: [Option<u8>; 256] = {
    let (mut values, mut value) = ([None; 256], 0);
    while value < DIGITS.len() {
        values[DIGITS[value] as usize] = Some(value as u8);
        value += 1;
    }
    values
};
const BASE64: u8 = 1;

pub fn is_base64(byte: u8) -> bool {
    VALUES[usize::from(byte)].is_some()
}

pub fn step(bytes: &[u8], state: &mut State) -> Step {
    if state.mode == BASE64 {
        if is_base64(bytes[0]) {
            return encoded(bytes, state);
        }
        *state = State::default();
        if bytes[0] == b'-' {
            return (1, TokenKind::Shift);
        }
    }
    match *bytes {
        [b'+', b'-', ..] => character(2, '+'),
        [b'+', next, ..] if is_base64(next) => {
            *state = State::in_mode(BASE64);
            (1, TokenKind::Shift)
        }
        [b'+'] => invalid(1, Reason::Truncated),
        [b'+', ..] => invalid(1, Reason::BadEscape),
        [byte @ 0..=0x7F, ..] => character(1, byte),
        _ => invalid(1, Reason::InvalidByte),
    }
}

fn encoded(bytes: &[u8], state: &mut State) -> Step {
    let (mut length, unit) = read_unit(bytes, state);
    let Some(unit) = unit else {
        let reason = if length == bytes.len() { Reason::Truncated } else { Reason::BadEscape };
        return invalid(length, reason);
    };
    let mut decoded = char::from_u32(unit.into());
    if HIGH_SURROGATES.contains(&unit) {
        let mut after = *state;
        let (more, low) = read_unit(&bytes[length..], &mut after);
        decoded = low.and_then(|low| utf16::combine(unit, low));
        if decoded.is_some() {
            (length, *state) = (length + more, after);
        }
    }
    let run_ends = bytes.get(length).is_none_or(|&byte| !is_base64(byte));
    match decoded {
        None => invalid(length, Reason::UnpairedSurrogate),
        Some(_) if run_ends && state.bits != 0 => invalid(length, Reason::BadEscape),
        Some(c) => character(length, c),
    }
}

/// The digits used, and the 16-bit unit if they complete one.
fn read_unit(bytes: &[u8], state: &mut State) -> (usize, Option<u16>) {
    let (mut value, mut count) = (u32::from(state.bits), state.bit_count);
    let mut length = 0;
    for digit in bytes.iter().map_while(|&byte| VALUES[usize::from(byte)]) {
        (value, count, length) = (value << 6 | u32::from(digit), count + 6, length + 1);
        if let Some(spare) = count.checked_sub(16) {
            (state.bits, state.bit_count) = ((value & ((1 << spare) - 1)) as u8, spare);
            return (length, Some((value >> spare) as u16));
        }
    }
    (length, None)
}

pub fn encode(c: char, state: &mut State, out: &mut Vec<u8>) {
    if matches!(c, ' '..='}' | '\t' | '\r' | '\n') && c != '\\' {
        finish(state, out);
        out.push(c as u8);
        out.extend((c == '+').then_some(b'-'));
        return;
    }
    if state.mode != BASE64 {
        *state = State::in_mode(BASE64);
        out.push(b'+');
    }
    for &mut unit in c.encode_utf16(&mut [0; 2]) {
        let value = u32::from(state.bits) << 16 | u32::from(unit);
        state.bit_count += 16;
        while state.bit_count >= 6 {
            state.bit_count -= 6;
            out.push(DIGITS[(value >> state.bit_count) as usize & 0x3F]);
        }
        state.bits = (value & ((1 << state.bit_count) - 1)) as u8;
    }
}

pub fn finish(state: &mut State, out: &mut Vec<u8>) {
    if state.mode == BASE64 {
        if state.bit_count > 0 {
            out.push(DIGITS[usize::from(state.bits << (6 - state.bit_count))]);
        }
        out.push(b'-');
        *state = State::default();
    }
}
