//! Recovered bytes in a single-byte or a double-byte encoding.

use super::recover_bytes::{Cell, Kind};
use super::spelling::{Letter, Spelling};
use super::spoilers::{HighBytes, Spoiler};
use crate::encoding::Encoding;
use crate::encoding::double_byte::DoubleByte;
use crate::encoding::single_byte::SingleByte;

/// `rejected` gives the bytes that a stand-in may hide.
pub fn single(cell: Cell, page: &SingleByte, rejected: impl Fn() -> HighBytes) -> Spelling {
    match cell.kind {
        Kind::Hole => lost(1, rejected().iter().filter_map(|it| page.char(it)), Spoiler::Replaced),
        _ if cell.byte.is_ascii() => Spelling::Plain,
        _ => page.char(cell.byte).map_or(Spelling::Impossible, |c| Spelling::Whole(c, 1)),
    }
}

pub fn double(
    cells: &[Cell],
    (written, set): (Encoding, &DoubleByte),
    rejected: impl Fn() -> HighBytes,
) -> Spelling {
    let (lead, next) = (cells[0].byte, cells.get(1));
    if cells[0].kind == Kind::Hole {
        // The byte that was lost may have been a lead, and then the next one is not a character.
        let trail = next.filter(|next| next.kind != Kind::Foreign && next.byte >= 0x40);
        let pair = |lead| set.pair(lead, trail.filter(|it| it.is_byte())?.byte);
        let length = 1 + usize::from(trail.is_some());
        return lost(length, rejected().iter().filter_map(pair), Spoiler::Replaced);
    }
    if let Some(c) = set.single(lead) {
        return if c.is_ascii() { Spelling::Plain } else { Spelling::Whole(c, 1) };
    }
    if let Some(c) = next.filter(|it| it.is_byte()).and_then(|it| set.pair(lead, it.byte)) {
        return Spelling::Whole(c, 2);
    }
    let pairs = || rejected().iter().filter_map(|trail| set.pair(lead, trail));
    match next {
        _ if !set.family().leads().iter().any(|it| it.contains(&lead)) => Spelling::Impossible,
        None => Spelling::spoiled(1, Letter::Lost, Spoiler::Cut),
        Some(Cell { kind: Kind::Hole, .. }) => lost(2, pairs(), Spoiler::Replaced),
        Some(Cell { byte: b'?', .. }) => lost(2, pairs(), Spoiler::QuestionMark),
        Some(_) => long_code(cells, written).unwrap_or(Spelling::Impossible),
    }
}

/// For an encoding that is a table of codes.
pub fn keyed(cells: &[Cell], written: Encoding) -> Spelling {
    let bytes: Vec<u8> =
        cells.iter().take(2).take_while(|cell| cell.is_byte()).map(|cell| cell.byte).collect();
    match written
        .tokens(&bytes)
        .next()
        .and_then(|token| Some((token.chars().next()?, token.length)))
    {
        Some((c, _)) if c.is_ascii() => Spelling::Plain,
        Some((c, length)) => Spelling::Whole(c, length),
        None => Spelling::Impossible,
    }
}

fn lost(length: usize, candidates: impl Iterator<Item = char>, spoiler: Spoiler) -> Spelling {
    let letter = Letter::one_of(candidates.filter(|c| !c.is_control()).collect(), true);
    Spelling::spoiled(length, letter.unwrap_or(Letter::Lost), spoiler)
}

/// The three-byte codes of EUC-JP and the four-byte codes of gb18030.
fn long_code(cells: &[Cell], written: Encoding) -> Option<Spelling> {
    let bytes = cells.iter().take(4).take_while(|cell| cell.is_byte()).map(|cell| cell.byte);
    let token = written.tokens(&bytes.collect::<Vec<_>>()).next()?;
    Some(Spelling::Whole(token.chars().next().filter(|_| token.length > 2)?, token.length))
}
