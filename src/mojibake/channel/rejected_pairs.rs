//! UTF-8 that a double-byte decoder read, where it rejected some of the bytes.
//!
//! One stand-in takes the place of one byte or, on Windows, of both bytes of a bad pair. Those may
//! end one character and start the next, or the second may be ASCII: `录.` is E5 BD 95 2E, of which
//! GBK reads E5 BD as `褰` and rejects 95 2E. What survives around a stand-in tells which it was.

use super::LOST;
use super::edited::GappedText;
use super::recover_bytes::{Cell, Kind};
use super::spelling::{Letter, Spelling, Spoiled};
use super::spoilers::{HighBytes, Spoiler};
use super::utf8::length_after;
use crate::encoding::double_byte::DoubleByte;

/// The most cells that are explained together.
const LONGEST: usize = 24;

/// What a rejected byte was.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Continuation,
    /// The start of a character of this length.
    Lead(usize),
    Ascii,
}

impl Role {
    /// The roles that a byte can have while a character lacks `missing` bytes. Each comes with what
    /// is then missing, and a rank among the others.
    fn options(missing: usize) -> Vec<(Self, usize, u8)> {
        match missing {
            0 => vec![(Self::Lead(3), 2, 0), (Self::Lead(2), 1, 2), (Self::Lead(4), 3, 5)],
            _ => vec![(Self::Continuation, missing - 1, 0)],
        }
    }
}

/// The roles of the bytes behind each stand-in, how many cells they explain, and the sum of ranks.
#[derive(Clone)]
struct Parse {
    roles: Vec<Vec<Role>>,
    length: usize,
    rank: u8,
}

pub struct Line<'a> {
    pub gapped: GappedText<'a>,
    pub set: &'a DoubleByte,
    /// The leads of its whole characters.
    pub leads: HighBytes,
}

fn is_stand_in(cell: &Cell) -> bool {
    cell.kind == Kind::Hole || cell.kind == Kind::First && cell.byte == b'?'
}

impl Line<'_> {
    /// The characters from the start of `cells`, which is not a whole one, to the next that may be.
    pub fn spell(&self, cells: &[Cell]) -> Spelling {
        let lead = length_after(cells[0].byte);
        let start = usize::from(lead.is_some());
        let belongs = |cell: &&Cell| cell.is_continuation() || is_stand_in(cell);
        let end = start + cells[start..].iter().take(LONGEST).take_while(belongs).count();
        let survivors = cells[start..end].iter().filter(|cell| cell.is_continuation()).count();
        let stand_in = cells[..end].iter().find(|cell| is_stand_in(cell));
        let (Some(stand_in), true) = (stand_in, start + survivors > 0) else {
            return match lead {
                Some(length) if end < length => self.unmarked(cells, end, length),
                None if is_stand_in(&cells[0]) => Spelling::Plain,
                _ => Spelling::Impossible,
            };
        };
        let Some(parse) = self.parse(cells, start..end, lead.map_or(0, |length| length - 1)) else {
            return if is_stand_in(&cells[0]) { Spelling::Plain } else { Spelling::Impossible };
        };
        let spoiler = if stand_in.is_byte() { Spoiler::QuestionMark } else { Spoiler::Replaced };
        let letters = self.letters(cells, &parse);
        Spelling::Spoiled(vec![Spoiled { length: parse.length, letters, spoilers: spoiler.into() }])
    }

    /// A character that stops after `found` of its bytes, with no stand-in for the rest.
    fn unmarked(&self, cells: &[Cell], found: usize, length: usize) -> Spelling {
        let spoiler = match cells.get(found) {
            None => Spoiler::Cut,
            Some(next) if next.kind == Kind::First && found + 1 == length => Spoiler::Dropped,
            Some(_) => return Spelling::Impossible,
        };
        let mut bytes: Vec<_> = cells[..found].iter().map(|it| HighBytes::one(it.byte)).collect();
        bytes.resize(length, HighBytes::CONTINUATIONS);
        let letter = Letter::fitting(&[bytes], true);
        letter.map_or(Spelling::Impossible, |letter| Spelling::spoiled(found, letter, spoiler))
    }

    /// The likeliest parse, found from right to left.
    fn parse(
        &self,
        cells: &[Cell],
        range: std::ops::Range<usize>,
        missing: usize,
    ) -> Option<Parse> {
        let ending = |length, rank| Some(Parse { roles: Vec::new(), length, rank });
        let mut after: [Option<Parse>; 4] = [ending(range.end, 0), None, None, None];
        for index in range.clone().rev() {
            let (cell, next) = (cells[index], cells.get(index + 1));
            after = std::array::from_fn(|missing| {
                if cell.is_continuation() {
                    return after[missing.checked_sub(1)?].clone();
                }
                // Decoders that write U+FFFD keep an ASCII trail, and any that follows shows as much.
                let is_windows = !self.gapped.text[cell.at as usize..].starts_with(LOST);
                let is_alone = next.is_none_or(|next| next.byte < b'@' && !is_stand_in(next));
                let mut ways = Vec::new();
                for (first, missing, rank) in Role::options(missing) {
                    ways.push((vec![first], missing, rank + if is_alone { 0 } else { 2 }));
                    let ascii = (missing == 0 && is_windows).then_some((Role::Ascii, 0, 1));
                    for (second, missing, more) in Role::options(missing).into_iter().chain(ascii) {
                        ways.push((vec![first, second], missing, rank + more));
                    }
                }
                let parses = ways.into_iter().filter_map(|(roles, missing, rank)| {
                    let mut parse = after[missing].clone()?;
                    parse.roles.insert(0, roles);
                    Some(Parse { rank: parse.rank.saturating_add(rank), ..parse })
                });
                let real_mark = ending(index, 1).filter(|_| missing == 0 && index > 0);
                real_mark.into_iter().chain(parses).min_by_key(|parse| parse.rank)
            });
        }
        after[missing].take()
    }

    fn letters(&self, cells: &[Cell], parse: &Parse) -> Vec<Letter> {
        let (mut characters, mut roles) = (Vec::<Vec<HighBytes>>::new(), parse.roles.iter());
        for (index, cell) in cells[..parse.length].iter().enumerate() {
            let bytes = match is_stand_in(cell) {
                true => self.rejected(roles.next().map_or(&[], |it| it), cells.get(index + 1)),
                false => vec![HighBytes::one(cell.byte)],
            };
            for bytes in bytes {
                match characters.last_mut() {
                    Some(last) if !bytes.and(HighBytes::CONTINUATIONS).is_empty() => {
                        last.push(bytes)
                    }
                    _ => characters.push(vec![bytes]),
                }
            }
        }
        let letter = |bytes: Vec<HighBytes>| {
            // The leads of CJK and one byte of 64 leave too much to chance.
            let is_faint = bytes.iter().filter(|it| it.len() > 1).count() > 1;
            let is_guessable = bytes.len() > 1 && !is_faint;
            is_guessable.then(|| Letter::fitting(&[bytes], true)).flatten().unwrap_or(Letter::Lost)
        };
        characters.into_iter().map(letter).collect()
    }

    /// What the bytes behind a stand-in may be, given that the decoder rejected them.
    fn rejected(&self, roles: &[Role], next: Option<&Cell>) -> Vec<HighBytes> {
        let any = |role: &Role| match *role {
            Role::Continuation => HighBytes::CONTINUATIONS,
            Role::Lead(length) => HighBytes::leads(length),
            Role::Ascii => HighBytes::default(),
        };
        let mut bytes: Vec<_> = roles.iter().map(any).collect();
        let trails = match bytes.get(1) {
            Some(second) => second.and(self.leads).or_else(*second),
            None => {
                next.filter(|it| it.is_byte()).map(|it| HighBytes::one(it.byte)).unwrap_or_default()
            }
        };
        let is_rejected = |lead: u8| {
            self.set.single(lead).is_none()
                && (trails.is_empty() || trails.iter().any(|it| self.set.pair(lead, it).is_none()))
        };
        if let Some(first) = bytes.first_mut() {
            *first = first.and(HighBytes::such_that(is_rejected)).or_else(*first);
        }
        bytes
    }
}
