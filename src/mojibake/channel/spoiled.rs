//! A character of UTF-8 that was read in a single-byte code page and then spoiled.

use super::edited::GappedText;
use super::recover_bytes::{Cell, Kind, byte_in};
use super::spelling::{Letter, Spelling, Spoiled};
use super::spoilers::{HighBytes, STAND_INS, Spoiler, Spoilers};
use super::utf8::length_after;
use crate::encoding::single_byte::SingleByte;

/// The leads of Latin letters and of punctuation, which a text may have just once.
const COMMON_LEADS: [u8; 5] = [0xC2, 0xC3, 0xC4, 0xC5, 0xE2];
const MOST_SPOILERS_IN_A_CHARACTER: u32 = 2;

pub struct Line<'a> {
    pub gapped: GappedText<'a>,
    pub page: &'a SingleByte,
    /// The leads of its whole characters.
    pub leads: HighBytes,
}

/// The bytes of a character so far.
#[derive(Clone)]
struct Pattern {
    bytes: Vec<HighBytes>,
    /// How many cells they take, and how many of those after the first are more than ASCII.
    length: usize,
    survivors: usize,
    spoilers: Spoilers,
}

impl Pattern {
    fn then(&self, bytes: HighBytes, length: usize, spoilers: Spoilers) -> Self {
        let bytes = self.bytes.iter().copied().chain([bytes]).collect();
        Self { bytes, length: self.length + length, spoilers: self.spoilers | spoilers, ..*self }
    }
}

impl Line<'_> {
    /// Every way to read a character from the start of `cells`.
    pub fn spell(&self, cells: &[Cell]) -> Spelling {
        let mut patterns = Vec::new();
        for (leads, spoilers) in self.bytes_of(cells[0]).into_iter().flatten() {
            for length in 2..=4 {
                let leads = leads.and(HighBytes::leads(length));
                if !leads.is_empty() && self.may_go_on(leads, spoilers, cells) {
                    let start = Pattern { bytes: vec![leads], length: 1, survivors: 0, spoilers };
                    self.complete(start, length, cells, &mut patterns);
                }
            }
        }
        patterns.retain(|pattern| self.is_credible(pattern, cells));
        // What follows C2 is a control or a sign, so a stand-in after it is no coincidence.
        if cells[0].byte == 0xC2 && patterns.iter().any(|pattern| pattern.length > 1) {
            patterns.retain(|pattern| pattern.length > 1);
        }
        let key = |it: &Pattern| (it.spoilers.len(), usize::MAX - it.length, it.bytes.len());
        patterns.sort_by_key(|it| (key(it), it.spoilers.iter().map(|it| it as u8).max()));
        let groups = patterns.chunk_by(|a, b| key(a) == key(b) && a.spoilers == b.spoilers);
        let readings: Vec<_> = groups.filter_map(|group| reading(group, cells[0])).collect();
        match cells[0].kind {
            _ if !readings.is_empty() => Spelling::Spoiled(readings),
            Kind::Hole => Spelling::Plain,
            _ => Spelling::Impossible,
        }
    }

    /// What a cell may be as it stands, and in the other letter case.
    fn bytes_of(&self, cell: Cell) -> [Option<(HighBytes, Spoilers)>; 2] {
        let at = cell.at as usize;
        let byte = |c| byte_in(self.page, c).map(HighBytes::one);
        if let [gap] = self.gapped.gaps_in(at..at + 1) {
            let all = gap.candidates.iter().filter_map(|&c| byte(c)).reduce(|a, b| a | b);
            return [all.map(|all| (all, Spoilers::default())), None];
        }
        let Some(c) = self.gapped.text[at..].chars().next().filter(|c| !c.is_ascii()) else {
            return [None; 2];
        };
        let other = c.to_uppercase().chain(c.to_lowercase()).find(|&other| other != c);
        [
            byte(c).map(|it| (it, Spoilers::default())),
            other.and_then(byte).map(|it| (it, Spoiler::ChangedCase.into())),
        ]
    }

    /// Spares the work on most accented letters of sound text.
    fn may_go_on(&self, leads: HighBytes, spoilers: Spoilers, cells: &[Cell]) -> bool {
        cells.get(1).is_some_and(|next| !next.byte.is_ascii())
            || spoilers.is_empty() && cells[0].is_byte() && self.is_expected(leads)
            || spoilers.has(Spoiler::ChangedCase) && cells.get(1).is_some_and(|it| it.byte == b' ')
    }

    /// Whether a lead is worth following although nothing but ASCII comes after it.
    fn is_expected(&self, leads: HighBytes) -> bool {
        let family = |lead: u8| match length_after(lead) {
            Some(2) => HighBytes::one(lead) | HighBytes::one(lead ^ 1),
            _ => HighBytes::such_that(|other| other >> 4 == lead >> 4 && other != 0xE2),
        };
        leads.iter().any(|it| COMMON_LEADS.contains(&it) || !self.leads.and(family(it)).is_empty())
    }

    fn complete(&self, start: Pattern, wanted: usize, cells: &[Cell], found: &mut Vec<Pattern>) {
        if start.spoilers.len() > MOST_SPOILERS_IN_A_CHARACTER {
            return;
        }
        if start.bytes.len() == wanted {
            return found.push(start);
        }
        let mut go_on = |bytes: HighBytes, length, spoilers: Spoilers, survives: bool| {
            let bytes = bytes.and(HighBytes::CONTINUATIONS);
            if !bytes.is_empty() {
                let mut longer = start.then(bytes, length, spoilers);
                longer.survivors += usize::from(survives);
                self.complete(longer, wanted, cells, found);
            }
        };
        let next = cells.get(start.length);
        let rest = next.map_or("", |next| &self.gapped.text[next.at as usize..]);
        for (bytes, spoilers) in next.into_iter().flat_map(|&it| self.bytes_of(it)).flatten() {
            go_on(bytes, 1, spoilers, true);
        }
        let is_last = start.bytes.len() + 1 == wanted;
        for row in STAND_INS.iter().filter(|row| starts_with(rest, row.seen)) {
            let is_one_space = rest.starts_with(' ') && !rest.starts_with("  ");
            if row.spoiler != Spoiler::MergedSpace || is_last && is_one_space {
                let (bytes, is_hole) = (row.bytes(self.page), row.spoiler == Spoiler::Replaced);
                // A stricter decoder than this page may have rejected any byte.
                let bytes = if is_hole { bytes.or_else(HighBytes::CONTINUATIONS) } else { bytes };
                go_on(bytes, row.seen.chars().count(), row.spoiler.into(), is_hole);
            }
        }
        if next.is_none() {
            go_on(HighBytes::CONTINUATIONS, 0, Spoiler::Cut.into(), false);
        }
    }

    fn is_credible(&self, pattern: &Pattern, cells: &[Cell]) -> bool {
        let has = |spoiler| pattern.spoilers.has(spoiler);
        let invents_a_byte = has(Spoiler::Dropped) || has(Spoiler::MergedSpace);
        let leaves_a_stray = cells.get(pattern.length).is_some_and(|next| {
            next.is_continuation() || next.kind == Kind::Hole && invents_a_byte
        });
        let is_only_case = pattern.spoilers == Spoiler::ChangedCase.into();
        let is_vouched_for = match has(Spoiler::ChangedCase) {
            true if pattern.survivors == 0 => {
                pattern.bytes == [HighBytes::one(0xC3), HighBytes::one(0xA0)]
            }
            true => is_only_case || has(Spoiler::FlattenedQuote),
            false if cells[0].kind == Kind::Hole => pattern.survivors + 1 == pattern.bytes.len(),
            false => pattern.survivors > 0 || self.is_expected(pattern.bytes[0]),
        };
        is_vouched_for
            && !(invents_a_byte && leaves_a_stray)
            && !(has(Spoiler::Cut) && invents_a_byte)
    }
}

/// For so few bytes, this is far quicker than the library's call of `memcmp`.
fn starts_with(text: &str, start: &str) -> bool {
    text.len() >= start.len() && text.bytes().zip(start.bytes()).all(|(one, other)| one == other)
}

/// The one reading of patterns that differ only in which byte is missing.
fn reading(group: &[Pattern], lead: Cell) -> Option<Spoiled> {
    let Pattern { length, spoilers, .. } = group[0];
    let patterns: Vec<_> = group.iter().map(|pattern| pattern.bytes.clone()).collect();
    // Which of a few leads it was is like which encoding it was: the words around it tell.
    let is_open = patterns.len() > 1 || patterns[0][1..].iter().any(|bytes| bytes.len() > 1);
    let is_lost = spoilers.destroy() && lead.is_byte() || is_open;
    Some(Spoiled { length, letters: vec![Letter::fitting(&patterns, is_lost)?], spoilers })
}
