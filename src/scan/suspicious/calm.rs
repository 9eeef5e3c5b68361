//! The fast path of the scan: passing over text in which nothing can be suspicious.

use std::sync::OnceLock;

use super::display_order;
use super::suspicion::LineEnd;
use super::words::alphabet;
use crate::cleanup::may_be_reported;
use crate::encoding::Decoder;
use crate::explain::properties::is_noncharacter;

/// In bytes. The last one is read twice, to find the place where the plain scan goes on.
const BATCH: usize = if cfg!(test) { 23 } else { 512 };

/// A letter's class is the bit of its alphabet. This one ends a word, and may be part of an escape.
const SIGN: u8 = 0;
/// A space or a character like 中, after which the scan owes nothing to what came before.
const FRESH_START: u8 = 0x40;
/// Two bits, like a word of two alphabets.
const TROUBLE: u8 = 0x03;

#[inline(always)]
fn class(c: char) -> u8 {
    static PAGES: [OnceLock<[u8; 256]>; 256] = [const { OnceLock::new() }; 256];
    let Some(page) = PAGES.get(c as usize >> 8) else { return TROUBLE };
    let at = |low: usize| char::from_u32(c as u32 & !0xFF | low as u32);
    page.get_or_init(|| std::array::from_fn(|low| at(low).map_or(TROUBLE, look_up)))
        [c as usize & 0xFF]
}

fn look_up(c: char) -> u8 {
    match alphabet(c) {
        _ if matches!(c, '\r' | '\n' | '&' | '\u{FFFD}') => TROUBLE,
        _ if may_be_reported(c) || display_order::may_show(c) || is_noncharacter(c) => TROUBLE,
        Some(index) => 1 << index,
        None if c.is_ascii_graphic() || c == '\x1B' => SIGN,
        None => FRESH_START,
    }
}

#[inline]
pub fn is_fresh_start(c: char) -> bool {
    class(c) == FRESH_START
}

/// Moves `decoder`, which is just past a fresh start, on to a later one, if all between is calm.
pub fn pass(first_line_end: Option<LineEnd>, decoder: &mut Decoder, bytes: &[u8]) {
    let (start, mut ahead, mut chars) = (decoder.offset(), *decoder, ['\0'; BATCH]);
    let batch = |at: &Decoder, size: usize| {
        let rest = &bytes[(at.offset() - start) as usize..];
        &rest[..rest.len().min(size)]
    };
    let (mut word, mut after_return, mut passed, mut size) = (0, false, 0, BATCH / 8 + 16);
    loop {
        let before = ahead;
        let count = ahead.read_chars(batch(&before, size), &mut chars);
        let mut calm = count;
        for (index, &c) in chars[..count].iter().enumerate() {
            let mut class = class(c);
            if c < ' ' || after_return {
                class = match (first_line_end, after_return, c) {
                    (Some(LineEnd::Lf), _, '\n')
                    | (Some(LineEnd::CrLf), false, '\r')
                    | (_, true, '\n') => SIGN,
                    (_, true, _) => TROUBLE,
                    _ => class,
                };
                after_return = c == '\r';
            }
            let letter = class & !FRESH_START;
            word = (word | letter) & u8::from(letter != 0).wrapping_neg();
            if word & word.wrapping_sub(1) != 0 {
                calm = index;
                break;
            }
        }
        if let Some(index) = chars[..calm].iter().rposition(|&c| is_fresh_start(c)) {
            (*decoder, passed) = (before, index);
        }
        if calm < count || ahead.offset() == before.offset() {
            break;
        }
        size = (2 * size).min(BATCH);
    }
    if passed > 0 {
        decoder.read_chars(batch(decoder, BATCH), &mut chars[..passed]);
    }
}
