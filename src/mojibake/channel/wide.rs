//! Mistakes that garble ASCII and line ends too, as with UTF-16: they are undone whole or not at all.

use super::LOST;
use super::chain::Mistake;
use super::edited::GappedText;
use super::recover_bytes::{Cell, Kind, recover};
use crate::encoding::{Decoder, Reason, TokenKind};

pub fn is_odd_control(byte: u8) -> bool {
    byte < 0x20 && !matches!(byte, b'\t' | b'\n' | 0x0C | b'\r' | 0x1B)
}

/// Whether `text` has the controls or the misread BOM of a wide or shifting encoding.
pub fn is_marked(text: &str) -> bool {
    text.bytes().fold(false, |found, byte| found | (byte < 0x20))
        && (text.bytes().any(is_odd_control) || text.contains("\x1B$"))
        || text.starts_with("ÿþ")
        || text.starts_with("þÿ")
}

/// Whether a repair is more than another kind of junk. Any bytes are some UTF-16.
pub fn is_text(repair: &str) -> bool {
    let count = repair.chars().count();
    let controls = repair.bytes().filter(|&byte| is_odd_control(byte)).count();
    count > 1 && controls * 32 <= count && repair.matches(LOST).count() * 4 <= count
}

/// The repair of all of `text`, or if `more` follows, of as much as ends on a whole character.
/// With it, the length of what it replaces.
pub fn undo(text: &str, mistake: Mistake, more: bool) -> Option<(String, usize)> {
    let mut recovered = Vec::new();
    recover(GappedText::of(text), mistake.read, false, &mut recovered);
    let holes = recovered.iter().filter(|cell| cell.kind == Kind::Hole).count();
    if holes > 1 + recovered.len() / 16 || recovered.iter().any(|cell| cell.kind == Kind::Foreign) {
        return None;
    }
    let bytes: Vec<u8> = recovered.iter().map(|cell| cell.byte).collect();
    let (mut repair, mut whole) = (String::with_capacity(text.len()), (0, 0));
    let mut faults = 0;
    for token in Decoder::new(mistake.written, &bytes).tokens(&bytes) {
        let (start, end) = (token.offset as usize, token.end() as usize);
        let has_hole = recovered[start..end].iter().any(|cell| cell.kind == Kind::Hole);
        match token.kind {
            TokenKind::Invalid(Reason::Truncated | Reason::OddFinalByte) if more => break,
            _ if has_hole => repair.push(LOST),
            _ => {
                faults += usize::from(token.is_invalid());
                token.push_lossy(&mut repair);
            }
        }
        match recovered.get(end) {
            Some(Cell { kind: Kind::Later, .. }) => {}
            next => whole = (repair.len(), next.map_or(text.len(), |cell| cell.at as usize)),
        }
    }
    repair.truncate(whole.0);
    (faults <= 1 + bytes.len() / 64).then_some((repair, whole.1))
}
