//! HZ-GB-2312 (RFC 1843): GB2312 between `~{` and `~}`. Each line starts in ASCII.

use super::Reason;
use super::decoder::State;
use super::double_byte::{DoubleByte, Family};
use super::token::{Step, TokenKind, character, invalid};

const ASCII: u8 = 0;
const CHINESE: u8 = 1;

pub fn resets(byte: u8) -> bool {
    byte == b'\n'
}

pub fn step(bytes: &[u8], state: &mut State) -> Step {
    let mut shift = |length, mode| {
        state.mode = mode;
        (length, TokenKind::Shift)
    };
    match *bytes {
        [b'~', b'{', ..] => shift(2, CHINESE),
        [b'~', b'}' | b'\n', ..] => shift(2, ASCII),
        [b'~', b'\r', b'\n', ..] => shift(3, ASCII),
        [b'~', b'~', ..] if state.mode == ASCII => character(2, '~'),
        [b'~'] => invalid(1, Reason::Truncated),
        [b'~', ..] => invalid(1, Reason::BadEscape),
        [0x21..=0x7E, ..] if state.mode == CHINESE => {
            DoubleByte::get(Family::Gb2312).step_seven_bit(bytes)
        }
        [byte @ 0..=0x7F, ..] => {
            if resets(byte) {
                state.mode = ASCII;
            }
            character(1, byte)
        }
        _ => invalid(1, Reason::InvalidByte),
    }
}

pub fn encode(c: char, state: &mut State, out: &mut Vec<u8>) -> Option<()> {
    if c.is_ascii() {
        finish(state, out);
        out.push(c as u8);
        out.extend((c == '~').then_some(b'~'));
    } else {
        let code = DoubleByte::get(Family::Gb2312).seven_bit_code(c)?;
        if state.mode != CHINESE {
            state.mode = CHINESE;
            out.extend(b"~{");
        }
        out.extend(code);
    }
    Some(())
}

pub fn finish(state: &mut State, out: &mut Vec<u8>) {
    if state.mode == CHINESE {
        state.mode = ASCII;
        out.extend(b"~}");
    }
}
