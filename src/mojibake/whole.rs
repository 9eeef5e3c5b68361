//! Mistakes that garble ASCII and line ends too, as with UTF-16: they are undone whole or not at all.

use super::Mistake;
use super::odds::{READERS, WRITERS};
use super::reader::{Cell, Kind, LOST, cells};
use crate::detect::priors::{self, Layout};
use crate::encoding::{Decoder, Encoding, Reason, TokenKind};
use crate::language::char_cost;

const UTF_16: [Encoding; 2] = [Encoding::UTF_16LE, Encoding::UTF_16BE];
/// How many characters are enough to rule a mistake out.
const GLANCE: usize = 24;
/// For a line to be damaged so, besides the rarity of what it was written in.
pub const BITS: f32 = 20.0;
/// For 8-bit text to have no sign of having been wide or shifted.
const UNMARKED: f32 = 10.0;
/// The encodings that cost more to write in are not tried behind UTF-16.
const RAREST_WRITER: f32 = 3.0;
/// The readers that cost more are not tried on wide text.
const RAREST_READER: f32 = 19.0;
/// Text with no control in it must be this odd to be taken for UTF-16.
const ODD_ENOUGH: f32 = 40.0;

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

/// The mistakes that make the start of `text` look better at a glance, with their bits.
pub fn suspects(text: &str, excess: f32) -> Vec<(Mistake, f32)> {
    let start = &text[..text.char_indices().nth(GLANCE).map_or(text.len(), |(at, _)| at)];
    let mut suspects = Vec::new();
    let is_wide = |c: char| c >= '\u{900}';
    let is_marked = is_marked(text);
    if start.chars().filter(|&c| is_wide(c)).count() * 5 >= start.chars().count() * 4
        && !text.contains(' ')
    {
        for (read, other) in UTF_16.into_iter().zip(UTF_16.into_iter().rev()) {
            suspects.push((Mistake { written: other, read }, BITS));
            let is_text = |unit: u16| !unit.to_le_bytes().into_iter().any(is_odd_control);
            let writers = WRITERS.iter().filter(|(_, prior)| prior.bits <= RAREST_WRITER);
            if start.encode_utf16().all(is_text) {
                suspects.extend(
                    writers.map(|&(written, prior)| {
                        (Mistake { written, read }, BITS + 2.0 * prior.bits)
                    }),
                );
            }
        }
    }
    if is_marked || excess > ODD_ENOUGH {
        let readers = READERS.iter().filter(|reader| reader.bits[0] <= RAREST_READER);
        let mut recovered = Vec::new();
        let covers = |read: &Encoding| {
            cells(text, *read, false, &mut recovered);
            recovered.iter().all(|cell| cell.kind != Kind::Foreign)
        };
        let readers = readers.filter(|reader| !reader.is_double_byte).map(|reader| reader.encoding);
        let read = readers.into_iter().find(covers).or(is_marked.then_some(Encoding::UTF_8));
        let writers = priors::ALL.iter().filter(|prior| match prior.layout {
            Layout::Wide => is_marked || UTF_16.contains(&prior.encoding),
            Layout::SevenBit => text.contains("\x1B$"),
            Layout::Ebcdic => is_marked || text.contains('@'),
            Layout::Extended => false,
        });
        let bits = if is_marked { BITS / 2.0 } else { BITS + UNMARKED };
        let mistake = |prior: &priors::Prior| {
            Some((Mistake { written: prior.encoding, read: read? }, bits + prior.bits))
        };
        suspects.extend(writers.filter_map(mistake));
    }
    let price = |text: &str| text.chars().map(char_cost).sum::<f32>();
    let before = if suspects.is_empty() { 0.0 } else { price(start) };
    suspects.retain(|&(mistake, bits)| {
        let after = undo(start, mistake, start.len() < text.len());
        after.is_some_and(|(after, _)| {
            price(&after) + bits / 2.0 < before + 2.0 * after.chars().count() as f32
        })
    });
    suspects
}

/// The repair of all of `text`, or if `more` follows, of as much as ends on a whole character.
/// With it, the length of what it replaces.
pub fn undo(text: &str, mistake: Mistake, more: bool) -> Option<(String, usize)> {
    let mut recovered = Vec::new();
    cells(text, mistake.read, false, &mut recovered);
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
