//! ISO-2022-JP, as browsers read it. Line ends do not reset the mode.

use super::Reason;
use super::decoder::State;
use super::double_byte::{DoubleByte, Family};
use super::token::{Step, TokenKind, character, invalid};

const ESC: u8 = 0x1B;
const ASCII: u8 = 0;
const ROMAN: u8 = 1;
const KANJI: u8 = 2;
const KATAKANA: u8 = 3;

const ESCAPES: [(&[u8], u8); 5] = [
    (b"\x1B(B", ASCII),
    (b"\x1B(J", ROMAN),
    (b"\x1B$B", KANJI),
    (b"\x1B(I", KATAKANA),
    (b"\x1B$@", KANJI),
];

fn escape(bytes: &[u8]) -> Option<u8> {
    ESCAPES.iter().find(|(escape, _)| bytes.starts_with(escape)).map(|&(_, mode)| mode)
}

pub fn step(bytes: &[u8], state: &mut State) -> Step {
    match (state.mode, bytes[0]) {
        (_, ESC) => match escape(bytes) {
            // Escapes with nothing between them can hide text from filters, so browsers object.
            Some(_) if escape(&bytes[3..]).is_some() => invalid(3, Reason::BadEscape),
            Some(mode) => {
                state.mode = mode;
                (3, TokenKind::Shift)
            }
            None => invalid(1, Reason::BadEscape),
        },
        (KANJI, lead @ 0x21..=0x7E) => match bytes.get(1) {
            None => invalid(1, Reason::Truncated),
            Some(&ESC) => invalid(1, Reason::WrongTrail),
            Some(&trail @ 0x21..=0x7E) => DoubleByte::get(Family::EucJp).seven_bit(lead, trail),
            Some(_) => invalid(2, Reason::WrongTrail),
        },
        (KATAKANA, byte @ 0x21..=0x5F) => {
            (1, DoubleByte::get(Family::EucJp).step(&[0x8E, byte | 0x80]).1)
        }
        (KANJI | KATAKANA, _) | (_, 0x0E | 0x0F | 0x80..) => invalid(1, Reason::InvalidByte),
        (ROMAN, b'\\') => character(1, '¥'),
        (ROMAN, b'~') => character(1, '‾'),
        (_, byte) => character(1, byte),
    }
}

/// An escape is never part of another token, and the mode before it does not matter.
pub fn last_escape(window: &[u8], at: usize) -> Option<usize> {
    memchr::memrchr_iter(ESC, &window[..at]).find(|&index| escape(&window[index..]).is_some())
}

pub fn encode(c: char, state: &mut State, out: &mut Vec<u8>) -> Option<()> {
    let (mode, code) = match c {
        '\x0E' | '\x0F' | '\x1B' => return None,
        '\0'..='\x7F' => (ASCII, [c as u8, 0]),
        '¥' => (ROMAN, *b"\\\0"),
        '‾' => (ROMAN, *b"~\0"),
        _ => (KANJI, DoubleByte::get(Family::EucJp).seven_bit_code(c)?),
    };
    switch(mode, state, out);
    out.extend(&code[..if mode == KANJI { 2 } else { 1 }]);
    Some(())
}

pub fn finish(state: &mut State, out: &mut Vec<u8>) {
    switch(ASCII, state, out);
}

fn switch(mode: u8, state: &mut State, out: &mut Vec<u8>) {
    if state.mode != mode {
        state.mode = mode;
        out.extend(ESCAPES[usize::from(mode)].0);
    }
}
