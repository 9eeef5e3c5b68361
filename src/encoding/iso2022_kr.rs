//! ISO-2022-KR (RFC 1557): KS X 1001 between SO and SI. Each line starts in ASCII.

use super::Reason;
use super::decoder::State;
use super::double_byte::{DoubleByte, Family};
use super::token::{Step, TokenKind, character, invalid};

const DESIGNATION: &[u8] = b"\x1B$)C";
const SHIFT_OUT: u8 = 0x0E;
const SHIFT_IN: u8 = 0x0F;
const ASCII: u8 = 0;
const KOREAN: u8 = 1;
/// The encoder's ASCII mode, once it has written the designation.
const DESIGNATED: u8 = 2;

fn mode_after(byte: u8) -> Option<State> {
    match byte {
        SHIFT_OUT => Some(State::in_mode(KOREAN)),
        SHIFT_IN | b'\n' => Some(State::in_mode(ASCII)),
        _ => None,
    }
}

pub fn step(bytes: &[u8], state: &mut State) -> Step {
    *state = mode_after(bytes[0]).unwrap_or(*state);
    match bytes[0] {
        0x1B if bytes.starts_with(DESIGNATION) => (DESIGNATION.len(), TokenKind::Shift),
        0x1B => invalid(1, Reason::BadEscape),
        SHIFT_OUT | SHIFT_IN => (1, TokenKind::Shift),
        0x80.. => invalid(1, Reason::InvalidByte),
        0x21..=0x7E if state.mode == KOREAN => DoubleByte::get(Family::EucKr).step_seven_bit(bytes),
        byte => character(1, byte),
    }
}

pub fn boundary(before: &[u8]) -> Option<(usize, State)> {
    let index = memchr::memrchr3(SHIFT_OUT, SHIFT_IN, b'\n', before)?;
    Some((index + 1, mode_after(before[index])?))
}

pub fn encode(c: char, state: &mut State, out: &mut Vec<u8>) -> Option<()> {
    let code = match c {
        '\x0E' | '\x0F' | '\x1B' => return None,
        '\0'..='\x7F' => None,
        _ => Some(DoubleByte::get(Family::EucKr).seven_bit_code(c)?),
    };
    if state.mode == ASCII {
        state.mode = DESIGNATED;
        out.extend(DESIGNATION);
    }
    if let Some(code) = code {
        out.extend((state.mode != KOREAN).then_some(SHIFT_OUT));
        state.mode = KOREAN;
        out.extend(code);
    } else {
        finish(state, out);
        out.push(c as u8);
    }
    Some(())
}

pub fn finish(state: &mut State, out: &mut Vec<u8>) {
    if state.mode == KOREAN {
        state.mode = DESIGNATED;
        out.push(SHIFT_IN);
    }
}
