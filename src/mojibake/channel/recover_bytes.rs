//! From misread text back to the bytes that the decoder was given.

use super::LOST;
use super::chain::Mistake;
use super::edited::GappedText;
use super::vendor_codes::{code, other_codes, widest};
use crate::encoding::double_byte::{DoubleByte, Family};
use crate::encoding::single_byte::SingleByte;
use crate::encoding::{Codec, Encoder, Encoding};
use crate::language::char_cost;

/// Each costs a reading of the line.
const MOST_DOUBTS: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// The first or only byte of a character.
    First,
    Later,
    /// The decoder's stand-in for one or two bytes that it rejected, or a gap of a later round.
    Hole,
    /// A character that this decoder cannot have produced.
    Foreign,
}

/// One recovered byte.
#[derive(Clone, Copy, Debug)]
pub struct Cell {
    pub byte: u8,
    pub kind: Kind,
    /// Where its character starts in the text.
    pub at: u32,
}

impl Cell {
    pub fn is_byte(self) -> bool {
        matches!(self.kind, Kind::First | Kind::Later)
    }

    pub fn is_continuation(self) -> bool {
        self.is_byte() && self.byte & 0xC0 == 0x80
    }
}

/// The bytes behind `seen`. Where a character has two codes, `were_utf8` picks the one that fits.
pub fn recover(seen: GappedText, read: Encoding, were_utf8: bool, out: &mut Vec<Cell>) {
    let (text, mut gaps) = (seen.text, seen.gaps.iter().peekable());
    out.clear();
    out.reserve(text.len());
    let codec = read.codec();
    let is_ascii_compatible = codec.is_ascii_compatible();
    let (mut encoder, mut bytes) = (Encoder::new(read), Vec::new());
    for (index, c) in text.char_indices() {
        let cell = |byte, kind| Cell { byte, kind, at: index as u32 };
        match codec {
            _ if c.is_ascii() && is_ascii_compatible => out.push(cell(c as u8, Kind::First)),
            _ if gaps.next_if(|gap| gap.at == index).is_some() || c == LOST => {
                out.push(cell(0xFF, Kind::Hole))
            }
            Codec::Single(page) => {
                let byte = byte_in(page, c);
                out.push(byte.map_or(cell(0xFF, Kind::Foreign), |byte| cell(byte, Kind::First)));
            }
            Codec::Double(set) => {
                let set = widest(set);
                let rest = &text[index + c.len_utf8()..];
                let fitting = |code| if were_utf8 { fit(set, c, code, out, rest) } else { code };
                match code(set, c).map(fitting).map(u16::to_be_bytes) {
                    None => out.push(cell(0xFF, Kind::Foreign)),
                    // Windows' stand-in for invalid Shift_JIS.
                    Some([0x81, 0x45]) if c == '・' && were_utf8 => {
                        out.push(cell(0xFF, Kind::Hole))
                    }
                    Some([0, byte]) => out.push(cell(byte, Kind::First)),
                    Some([lead, trail]) => {
                        out.extend([cell(lead, Kind::First), cell(trail, Kind::Later)]);
                    }
                }
            }
            _ => {
                bytes.clear();
                if encoder.push(c, &mut bytes).is_none() {
                    out.push(cell(0xFF, Kind::Foreign));
                }
                let kinds = std::iter::once(Kind::First).chain(std::iter::repeat(Kind::Later));
                out.extend(bytes.iter().zip(kinds).map(|(&byte, kind)| cell(byte, kind)));
            }
        }
    }
}

/// Many decoders pass a byte that their page leaves out as the code point of its value.
#[inline]
pub fn byte_in(page: &SingleByte, c: char) -> Option<u8> {
    page.byte(c).or_else(|| u8::try_from(c).ok().filter(|&byte| page.char(byte).is_none()))
}

/// Gives each of the first characters that have two codes the one that reads best as legacy text.
pub fn choose_codes(text: &str, mistake: Mistake, cells: &mut [Cell]) {
    // Nothing tells where the next character starts after a loss of one or two bytes.
    let inner = cells.len().saturating_sub(1);
    let holes = cells[..inner].iter_mut().filter(|cell| cell.kind == Kind::Hole);
    holes.for_each(|hole| hole.kind = Kind::Foreign);
    let Codec::Double(set) = mistake.read.codec() else { return };
    let table = other_codes(widest(set));
    let price = |cells: &[Cell]| {
        let bytes: Vec<u8> = cells.iter().map(|cell| cell.byte).collect();
        let price = |c| char_cost(c) * if c == LOST { 3.0 } else { 1.0 };
        mistake.written.decode(&bytes).chars().map(price).sum::<f32>()
    };
    let mut doubts = 0;
    for index in 1..cells.len() {
        let c = text[cells[index].at as usize..].chars().next();
        let others = c.filter(|_| cells[index].kind == Kind::Later).and_then(|c| table.get(&c));
        for other in others.into_iter().flatten().filter(|&&code| code > 0xFF) {
            let (usual, bits) = ([cells[index - 1].byte, cells[index].byte], price(cells));
            [cells[index - 1].byte, cells[index].byte] = other.to_be_bytes();
            if price(cells) >= bits {
                [cells[index - 1].byte, cells[index].byte] = usual;
            }
            doubts += 1;
        }
        if doubts >= MOST_DOUBTS {
            return;
        }
    }
}

/// Of the codes of `c`, the one that best continues UTF-8: GBK's `€` is both 80 and A2 E3.
fn fit(set: &'static DoubleByte, c: char, usual: u16, before: &[Cell], rest: &str) -> u16 {
    let may_have_others = set.family() != Family::Gb18030 || matches!(c, '€' | '\u{3000}');
    let Some(others) = may_have_others.then(|| other_codes(set).get(&c)).flatten() else {
        return usual;
    };
    let faults = |candidate: &u16| {
        let before = before[before.len().saturating_sub(3)..].iter().map(|cell| cell.byte);
        let after = rest.chars().take(2).map(|next| code(set, next).unwrap_or(0xFF));
        let codes = std::iter::once(*candidate).chain(after).flat_map(u16::to_be_bytes);
        let bytes: Vec<u8> = before.chain(codes.filter(|&byte| byte != 0)).collect();
        // The window's own end cuts a sequence, which is no fault of the candidate.
        let mut lengths: Vec<_> = bytes.utf8_chunks().map(|chunk| chunk.invalid().len()).collect();
        lengths.pop_if(|_| rest.chars().nth(2).is_some());
        lengths.iter().sum::<usize>()
    };
    std::iter::once(usual).chain(others.iter().copied()).min_by_key(faults).unwrap_or(usual)
}
