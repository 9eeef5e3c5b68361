//! Undoing one mistake wherever it can be undone. Which of those places to change is judged later.

use std::ops::Range;

use super::Mistake;
use super::reader::{Cell, Kind, LOST, cells, choose_codes, widest};
use crate::encoding::{Codec, Encoding};
use crate::language::{char_cost, cost};

/// Bits for each irregularity. The language model charges 16 more for U+FFFD, though a character
/// that is lost needs no spelling, so a loss that the text itself shows earns some back.
const SHOWN_LOSS: f32 = -8.0;
const QUESTION_MARK: f32 = -4.0;
const CUT_OFF: f32 = -2.0;
const DROPPED_BYTE: f32 = 6.0;
const FLATTENED_SPACE: f32 = 5.0;
/// A letter that costs more is not worth a flattened space.
const RARE: f32 = 18.0;
const MERGED_SPACE: f32 = 1.0;
/// For each byte of a ruined character that is still there.
const REMNANT: f32 = 4.0;
/// For a loss in a legacy encoding, whose bytes cannot confirm it.
const LEGACY_LOSS: f32 = 8.0;
/// The bytes of U+FFFD and of a BOM do not come about by chance.
const TELLTALE: f32 = -24.0;

/// A stretch of text that the mistake either explains or does not.
#[derive(Clone, Debug)]
pub struct Segment {
    pub source: Range<usize>,
    /// Its repair, within [`Undone::text`]; `None` if the mistake cannot have produced it.
    pub repair: Option<Range<usize>>,
    pub bits: f32,
    /// Whether it holds a whole character, rather than just what may be the ruin of one.
    pub is_solid: bool,
}

#[derive(Default)]
pub struct Undone {
    /// In order. Only ASCII lies between them.
    pub segments: Vec<Segment>,
    pub text: String,
    /// How many UTF-8 continuation bytes stood just where they had to.
    pub coincidences: usize,
    pub reveals_loss: bool,
    /// How many characters are whole, how many ruined, and of those, how many with no sign of it.
    whole: usize,
    ruined: usize,
    unmarked: usize,
    /// The ruins that have a stand-in after two bytes that fit.
    telling: usize,
    cells: Vec<Cell>,
}

/// What the bytes at some place spell.
enum Spelled {
    Ascii,
    Char(char, f32),
    Ruin(f32),
    Nothing,
}

impl Undone {
    pub fn is_seamless(&self) -> bool {
        self.segments
            .iter()
            .all(|segment| segment.repair.is_some() && segment.bits <= 0.0 && segment.is_solid)
    }

    /// Ruins would explain anything, so they need whole characters beside them, or else the look of
    /// a Western letter or quote that lost its last byte.
    fn doubt_ruins(&mut self, text: &str) {
        let allows_marked = self.ruined - self.unmarked <= 2 * (self.whole + self.telling);
        let allows_unmarked = self.unmarked <= self.whole.div_ceil(2);
        for segment in self.segments.iter_mut().filter(|segment| !segment.is_solid) {
            let source = &text[segment.source.clone()];
            let is_marked = source.contains([LOST, '?', '・']);
            let is_typical = source.starts_with("â€")
                || source.starts_with('Ã') && (is_marked || segment.source.end == text.len());
            if !(is_typical || if is_marked { allows_marked } else { allows_unmarked }) {
                segment.repair = None;
            }
        }
    }

    /// The A0 of `à`, once flattened, may also have merged with the space after the word.
    fn keep_merged_spaces(&mut self, text: &str) {
        let is_letter = |c: char| c.is_ascii_alphabetic();
        for Segment { source, .. } in
            self.segments.iter_mut().filter(|it| it.bits > 0.0 && it.is_solid)
        {
            let (before, after) = text.split_at(source.end);
            let Some(before) = before.strip_suffix("Ã ").filter(|_| after.starts_with(is_letter))
            else {
                continue;
            };
            let before = &before[before.trim_end_matches(is_letter).len()..];
            let after = &after[..after.len() - after.trim_start_matches(is_letter).len()];
            let [joined, apart] =
                ["à", "à "].map(|middle| cost(&format!("{before}{middle}{after} ")));
            source.end -= usize::from(apart + MERGED_SPACE < joined);
        }
    }

    /// `mistake` spares ASCII.
    pub fn undo(&mut self, text: &str, mistake: Mistake) {
        let is_utf8 = mistake.written == Encoding::UTF_8;
        cells(text, mistake.read, is_utf8, &mut self.cells);
        self.segments.clear();
        self.text.clear();
        self.reveals_loss = false;
        (self.coincidences, self.whole, self.ruined, self.unmarked, self.telling) = (0, 0, 0, 0, 0);
        let mut cells = std::mem::take(&mut self.cells);
        let is_wide = !matches!(mistake.read.codec(), Codec::Single(_));
        if is_wide && !is_utf8 {
            choose_codes(text, mistake, &mut cells);
            // Nothing tells where the next character starts after a loss of one or two bytes.
            let holes = cells.iter_mut().filter(|cell| {
                cell.kind == Kind::Hole && cell.at as usize + LOST.len_utf8() < text.len()
            });
            holes.for_each(|hole| hole.kind = Kind::Foreign);
        }
        match mistake.written.codec() {
            Codec::Single(page) => self.gather(text, &cells, true, |rest| match rest[0] {
                Cell { kind: Kind::Hole, .. } => (1, Spelled::Ruin(0.0)),
                Cell { byte, .. } => {
                    (1, page.char(byte).map_or(Spelled::Nothing, |c| Spelled::Char(c, 0.0)))
                }
            }),
            Codec::Double(_) => {
                self.gather(text, &cells, true, |rest| double(rest, mistake.written))
            }
            _ => self.gather(text, &cells, false, |rest| utf8(rest, is_wide)),
        }
        self.cells = cells;
        if self.ruined > 0 {
            self.doubt_ruins(text);
        }
        if is_utf8 {
            self.keep_merged_spaces(text);
        }
    }

    /// Groups characters into segments. UTF-8 shows where it starts and stops; in the other
    /// encodings a word stands or falls `by_word`.
    fn gather(
        &mut self,
        text: &str,
        cells: &[Cell],
        by_word: bool,
        spell: impl Fn(&[Cell]) -> (usize, Spelled),
    ) {
        let offset = |index: usize| cells.get(index).map_or(text.len(), |cell| cell.at as usize);
        let (mut index, mut is_after_foreign) = (0, false);
        while index < cells.len() {
            if cells[index].byte.is_ascii() && cells[index].byte != b'?' {
                index += 1;
                continue;
            }
            let start = offset(index);
            let is_foreign = cells[index].kind == Kind::Foreign;
            let gap = self.segments.last().map(|last| &text[last.source.end..start]);
            let is_in_word = |gap: &&str| gap.bytes().all(|byte| byte.is_ascii_alphabetic());
            let gap = gap.filter(is_in_word);
            let gap_start = self.text.len();
            self.text.push_str(gap.unwrap_or_default());
            let repair_start = self.text.len();
            let (mut bits, mut is_solid, mut is_valid, mut is_plain) = (0.0, false, true, true);
            // Go on to where a character of the text and one of its repair end together.
            loop {
                let (length, spelled) = match cells[index] {
                    Cell { kind: Kind::Foreign, .. } => (1, Spelled::Nothing),
                    Cell { byte: ..0x80, .. } if by_word => (1, Spelled::Ascii),
                    _ => spell(&cells[index..]),
                };
                is_plain &= matches!(spelled, Spelled::Ascii);
                match spelled {
                    Spelled::Ascii => self.text.push(cells[index].byte.into()),
                    Spelled::Char(c, extra) => {
                        self.text.push(c);
                        self.reveals_loss |= c == LOST;
                        self.coincidences += if extra <= 0.0 { length - 1 } else { 0 };
                        self.whole += usize::from(extra <= 0.0);
                        (bits, is_solid) = (bits + extra, true);
                    }
                    Spelled::Ruin(extra) => {
                        self.text.push(LOST);
                        let ruin = cells[index..index + length].iter();
                        let remnants =
                            ruin.filter(|cell| cell.is_byte() && !cell.byte.is_ascii()).count();
                        bits += extra + REMNANT * remnants as f32;
                        self.ruined += usize::from(remnants > 0);
                        self.unmarked += usize::from(remnants == length);
                        self.telling += usize::from((2..length).contains(&remnants));
                    }
                    Spelled::Nothing => is_valid = false,
                }
                index += length;
                if cells.get(index).is_none_or(|next| next.kind != Kind::Later) {
                    break;
                }
            }
            if is_plain {
                self.text.truncate(gap_start);
                continue;
            }
            let (end, repair_end) = (offset(index), self.text.len());
            let was_foreign = std::mem::replace(&mut is_after_foreign, is_foreign);
            let joins = |last: &&mut Segment| match (gap, by_word) {
                (None, _) => false,
                (Some(_), true) => is_foreign == was_foreign,
                (Some(gap), false) => {
                    last.repair.is_some() == is_valid
                        && (gap.is_empty() && is_solid == last.is_solid
                            || last.is_solid && is_solid && bits <= 0.0)
                }
            };
            match self.segments.last_mut().filter(joins) {
                Some(last) => {
                    last.source.end = end;
                    last.repair =
                        last.repair.take().filter(|_| is_valid).map(|old| old.start..repair_end);
                    last.bits += bits;
                    last.is_solid |= is_solid;
                }
                None => {
                    let repair = is_valid.then_some(repair_start..repair_end);
                    self.segments.push(Segment { source: start..end, repair, bits, is_solid });
                }
            }
        }
    }
}

fn double(cells: &[Cell], written: Encoding) -> (usize, Spelled) {
    let Codec::Double(set) = written.codec() else { return (1, Spelled::Nothing) };
    let (set, lead) = (widest(set), cells[0].byte);
    let is_lead = || set.family().leads().iter().any(|leads| leads.contains(&lead));
    if cells[0].kind == Kind::Hole {
        // The byte that was lost may have been a lead, and then the next one is not a character.
        let may_trail = |next: &Cell| next.kind != Kind::Foreign && next.byte >= 0x40;
        return (1 + usize::from(cells.get(1).is_some_and(may_trail)), Spelled::Ruin(REMNANT));
    }
    if let Some(c) = set.single(lead) {
        return (1, Spelled::Char(c, 0.0));
    }
    match cells.get(1) {
        None if is_lead() => (1, Spelled::Ruin(LEGACY_LOSS)),
        Some(Cell { kind: Kind::Hole, .. }) if is_lead() => (2, Spelled::Ruin(REMNANT)),
        Some(trail) if trail.is_byte() => match set.pair(lead, trail.byte) {
            Some(c) => (2, Spelled::Char(c, 0.0)),
            None if trail.byte == b'?' && is_lead() => (2, Spelled::Ruin(LEGACY_LOSS)),
            None => long_code(cells, written).unwrap_or((1, Spelled::Nothing)),
        },
        _ => (1, Spelled::Nothing),
    }
}

/// The three-byte codes of EUC-JP and the four-byte codes of gb18030.
fn long_code(cells: &[Cell], written: Encoding) -> Option<(usize, Spelled)> {
    let bytes = cells.iter().take(4).take_while(|cell| cell.is_byte()).map(|cell| cell.byte);
    let token = written.tokens(&bytes.collect::<Vec<_>>()).next()?;
    Some((token.length, Spelled::Char(token.chars().next().filter(|_| token.length > 2)?, 0.0)))
}

/// `is_wide` tells that one stand-in may have swallowed two bytes.
#[inline]
fn utf8(cells: &[Cell], is_wide: bool) -> (usize, Spelled) {
    let lead = cells[0];
    let wanted = match lead.byte {
        0xC2..=0xDF => 1,
        0xE0..=0xEF => 2,
        0xF0..=0xF4 => 3,
        _ => {
            let strays = cells[1..].iter().take(3).take_while(|cell| cell.is_continuation());
            let strays = if is_wide { strays.count() } else { 0 };
            return match lead {
                Cell { kind: Kind::Hole, .. } => {
                    (1 + strays, Spelled::Ruin(SHOWN_LOSS * f32::from(strays > 0)))
                }
                Cell { byte: b'?', .. } if strays > 0 => (1 + strays, Spelled::Ruin(QUESTION_MARK)),
                Cell { byte: ..0x80, .. } => (1, Spelled::Ascii),
                _ => (1, Spelled::Nothing),
            };
        }
    };
    let (mut code, mut bits) = (u32::from(lead.byte & 0x3F >> wanted), 0.0);
    for found in 0..wanted {
        let byte = match cells.get(1 + found) {
            Some(next) if next.is_continuation() => next.byte,
            Some(Cell { byte: b' ', .. }) if !is_wide && fits_flattened(cells, found, wanted) => {
                bits = FLATTENED_SPACE;
                0xA0
            }
            _ => return ruin(cells, found, wanted, is_wide),
        };
        code = code << 6 | u32::from(byte & 0x3F);
    }
    if code < [0x80, 0x800, 0x10000][wanted - 1] {
        return (1, Spelled::Nothing);
    }
    match char::from_u32(code) {
        Some(c @ (LOST | '\u{FEFF}')) => (3, Spelled::Char(c, TELLTALE)),
        // `Ñ ` is less likely to be Old Slavonic `Ѡ` than a letter whose second byte was dropped.
        Some(c) if wanted == 1 && bits > 0.0 && c.is_alphabetic() && char_cost(c) > RARE => {
            ruin(cells, 0, wanted, is_wide)
        }
        Some(c) => (1 + wanted, Spelled::Char(c, bits)),
        None => cesu_pair(cells).map_or((1, Spelled::Nothing), |c| (6, Spelled::Char(c, 0.0))),
    }
}

/// Whether a space after `found` continuation bytes leaves no other byte missing.
fn fits_flattened(cells: &[Cell], found: usize, wanted: usize) -> bool {
    // `â€` and a space is more often a closing quote whose 9D was dropped than a dagger.
    let is_quote = found == 1 && [cells[0].byte, cells[1].byte] == [0xE2, 0x80];
    let rest = cells.get(found + 2..=wanted).filter(|_| !is_quote);
    rest.is_some_and(|rest| {
        rest.iter().all(|cell| cell.is_continuation() || cell.kind == Kind::Hole)
    })
}

/// A sequence that stops after `found` of its `wanted` continuation bytes.
fn ruin(cells: &[Cell], found: usize, wanted: usize, is_wide: bool) -> (usize, Spelled) {
    let is_stand_in =
        |cell: &Cell| cell.kind == Kind::Hole || cell.byte == b'?' && cell.kind == Kind::First;
    let bits = match cells.get(1 + found) {
        Some(Cell { kind: Kind::Hole, .. }) => SHOWN_LOSS,
        Some(next) if is_stand_in(next) => QUESTION_MARK,
        None => return (1 + found, Spelled::Ruin(CUT_OFF)),
        Some(_) => return (1 + found, Spelled::Ruin(DROPPED_BYTE * (wanted - found) as f32)),
    };
    let after = &cells[2 + found..];
    let rest = if is_wide {
        // The stand-in may also have taken the next character's lead, whose strays are a second loss.
        // Other decoders put one for each byte.
        let more = after.iter().take(wanted - found - 1).take_while(|it| is_stand_in(it)).count();
        more + after[more..].iter().take(3).take_while(|cell| cell.is_continuation()).count()
    } else {
        let belongs = |cell: &&Cell| cell.is_continuation() || is_stand_in(cell);
        after.iter().take(wanted - found - 1).take_while(belongs).count()
    };
    (2 + found + rest, Spelled::Ruin(bits))
}

/// CESU-8 writes each half of a surrogate pair as if it were a character.
fn cesu_pair(cells: &[Cell]) -> Option<char> {
    cesu_char(cells.first_chunk::<6>()?.map(|cell| cell.byte))
}

pub fn cesu_char(bytes: [u8; 6]) -> Option<char> {
    let [0xED, a @ 0xA0..=0xAF, b @ 0x80..=0xBF, 0xED, c @ 0xB0..=0xBF, d @ 0x80..=0xBF] = bytes
    else {
        return None;
    };
    let half = |high: u8, low: u8| u32::from(high & 0xF) << 6 | u32::from(low & 0x3F);
    char::from_u32(0x10000 + (half(a, b) << 10 | half(c, d)))
}
