//! Undoing one mistake wherever it can be undone. Which of those places to change is scored later.

use std::cell::LazyCell;
use std::ops::Range;

use super::chain::Mistake;
use super::edited::{Edited, Editor, Gap, GappedText};
use super::recover_bytes::{Cell, Kind, choose_codes, recover};
use super::spelling::{Letter, Spelling, Spoiled};
use super::spoilers::{HighBytes, STAND_INS, Spoiler, Spoilers};
use super::vendor_codes::widest;
use super::{LOST, legacy, rejected_pairs, spoiled, utf8};
use crate::encoding::{Codec, Encoding};

/// What parts the fields of a line, so that damage often starts or stops there.
pub const FIELD_ENDS: [char; 12] = [',', ';', '|', '\t', '"', '/', ':', '=', '<', '[', ']', '\n'];

/// A stretch of text that is repaired or kept as one: a word, or a spoiled character of UTF-8.
#[derive(Clone, Debug, Default)]
pub struct Site {
    pub source: Range<usize>,
    /// Its repair, within [`Undone::text`]; `None` if the mistake cannot have produced it.
    pub repair: Option<Range<usize>>,
    pub spoilers: Spoilers,
    /// How many bytes continue a whole character.
    pub trails: usize,
    /// How many characters are spoiled.
    pub spoiled: usize,
}

/// What makes one site.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    /// UTF-8 shows where it starts and stops.
    Characters,
    /// In a legacy encoding, a word stands or falls as one.
    Words,
    /// The same where an ASCII letter may start a longer code, as in VNI.
    WordsWithAsciiLeads,
}

/// One mistake, undone at every site of a text.
#[derive(Default)]
pub struct Undone {
    /// In order. Only ASCII and marks of loss lie between them.
    pub sites: Vec<Site>,
    /// Other ways to read some of them, each with that site's index.
    pub rivals: Vec<(usize, Site)>,
    pub text: String,
    pub gaps: Vec<Gap>,
    cells: Vec<Cell>,
}

impl Undone {
    pub fn gapped(&self) -> GappedText<'_> {
        GappedText { text: &self.text, gaps: &self.gaps }
    }

    /// `mistake` spares ASCII.
    pub fn undo(&mut self, seen: GappedText, mistake: Mistake) {
        let mut cells = std::mem::take(&mut self.cells);
        let is_utf8 = mistake.written == Encoding::UTF_8;
        recover(seen, mistake.read, is_utf8, &mut cells);
        if !is_utf8 && !matches!(mistake.read.codec(), Codec::Single(_)) {
            choose_codes(seen.text, mistake, &mut cells);
        }
        self.sites.clear();
        self.rivals.clear();
        self.text.clear();
        self.gaps.clear();
        let leads = LazyCell::new(|| utf8::whole_leads(&cells));
        let rejected = || match mistake.read.codec() {
            Codec::Single(page) => STAND_INS[0].bytes(page),
            _ => HighBytes::default(),
        };
        let whole = |rest: &[Cell]| utf8::whole(rest).map(|(c, length)| Spelling::Whole(c, length));
        match (mistake.written.codec(), mistake.read.codec()) {
            (Codec::Single(page), _) => self.gather(seen.text, &cells, Grouping::Words, |rest| {
                legacy::single(rest[0], page, rejected)
            }),
            (Codec::Double(set), _) => {
                let written = (mistake.written, widest(set));
                self.gather(seen.text, &cells, Grouping::Words, |rest| {
                    legacy::double(rest, written, rejected)
                })
            }
            (Codec::Table(_), _) => {
                self.gather(seen.text, &cells, Grouping::WordsWithAsciiLeads, |rest| {
                    legacy::keyed(rest, mistake.written)
                })
            }
            (_, Codec::Single(page)) => {
                self.gather(seen.text, &cells, Grouping::Characters, |rest| {
                    let spoiled =
                        || spoiled::Line { gapped: seen, page, leads: *leads }.spell(rest);
                    match whole(rest) {
                        _ if rest[0].byte.is_ascii() => Spelling::Plain,
                        // In capitals, `â€™` starts like a control and has a byte left over.
                        Some(Spelling::Whole(c, 2))
                            if c.is_control()
                                && rest.get(2).is_some_and(|it| it.is_continuation()) =>
                        {
                            spoiled()
                        }
                        found => found.unwrap_or_else(spoiled),
                    }
                })
            }
            (_, Codec::Double(set)) => {
                self.gather(seen.text, &cells, Grouping::Characters, |rest| {
                    let line =
                        || rejected_pairs::Line { gapped: seen, set: widest(set), leads: *leads };
                    match rest[0].byte {
                        ..0x80 if rest[0].byte != b'?' || rest[0].kind == Kind::Later => {
                            Spelling::Plain
                        }
                        _ => whole(rest).unwrap_or_else(|| line().spell(rest)),
                    }
                })
            }
            _ => {}
        }
        self.cells = cells;
    }

    /// The text with the chosen sites repaired.
    pub fn apply(&self, seen: GappedText, chosen: &[bool], mistake: Mistake) -> Edited {
        // A double-byte set makes characters of UTF-8's pairs too, so each field may have its story.
        let parts_fields = matches!(mistake.written.codec(), Codec::Double(_));
        let mut editor = Editor::new(seen);
        for (index, site) in self.sites.iter().enumerate().filter(|&(index, _)| chosen[index]) {
            let Some(repair) = site.repair.clone() else { continue };
            let joins = index > 0
                && chosen[index - 1]
                && !(parts_fields && self.before(index, seen.text).contains(FIELD_ENDS));
            editor.replace(site.source.clone(), (self.gapped(), repair), site.spoilers, joins);
        }
        editor.finish()
    }

    /// Every site that has a repair.
    pub fn all(&self) -> Vec<bool> {
        self.sites.iter().map(|site| site.repair.is_some()).collect()
    }

    /// What lies between a site and the one before it.
    pub fn before<'a>(&self, index: usize, seen: &'a str) -> &'a str {
        &seen[self.sites[index - 1].source.end..self.sites[index].source.start]
    }

    /// Groups characters into sites.
    fn gather(
        &mut self,
        seen: &str,
        cells: &[Cell],
        grouping: Grouping,
        spell: impl Fn(&[Cell]) -> Spelling,
    ) {
        let offset = |index: usize| cells.get(index).map_or(seen.len(), |cell| cell.at as usize);
        let (mut index, mut was_foreign) = (0, false);
        while index < cells.len() {
            let may_lead = grouping == Grouping::WordsWithAsciiLeads
                && cells.get(index + 1).is_some_and(|next| !next.byte.is_ascii());
            if cells[index].byte.is_ascii() && cells[index].byte != b'?' && !may_lead {
                index += 1;
                continue;
            }
            let (first, is_foreign) = (index, cells[index].kind == Kind::Foreign);
            let between = self.sites.last().map(|last| &seen[last.source.end..offset(first)]);
            let between = between.filter(|it| it.bytes().all(|byte| byte.is_ascii_alphabetic()));
            let (between_start, gaps_start) = (self.text.len(), self.gaps.len());
            self.text.push_str(between.unwrap_or_default());
            let (mut site, repair_start) = (Site::default(), self.text.len());
            let (mut is_plain, mut is_possible, mut rivals) = (true, true, Vec::new());
            // Go on to where a character that is seen and one of its repair end together.
            while index == first || cells.get(index).is_some_and(|it| it.kind == Kind::Later) {
                let spelling = match cells[index].kind {
                    Kind::Foreign => Spelling::Impossible,
                    _ => spell(&cells[index..]),
                };
                is_plain &= matches!(spelling, Spelling::Plain);
                index += match spelling {
                    Spelling::Plain => {
                        self.text.push(char::from(cells[index].byte));
                        1
                    }
                    Spelling::Whole(c, length) => {
                        self.text.push(c);
                        site.trails += length - 1;
                        length
                    }
                    Spelling::Spoiled(mut readings) => {
                        rivals = readings.split_off(1);
                        self.push(&readings[0], &mut site)
                    }
                    Spelling::Impossible => {
                        is_possible = false;
                        1
                    }
                };
            }
            if is_plain {
                self.text.truncate(between_start);
                self.gaps.truncate(gaps_start);
                continue;
            }
            site.source = offset(first)..offset(index);
            site.repair = is_possible.then_some(repair_start..self.text.len());
            let is_alike = is_foreign == std::mem::replace(&mut was_foreign, is_foreign);
            let joins = |last: &&mut Site| match grouping {
                Grouping::Words | Grouping::WordsWithAsciiLeads => is_alike,
                Grouping::Characters => {
                    last.repair.is_some() == is_possible && last.spoiled + site.spoiled == 0
                }
            };
            match self.sites.last_mut().filter(|_| between.is_some()).filter(joins) {
                Some(last) => last.extend(site),
                None => self.sites.push(site),
            }
            for rival in rivals {
                let (mut site, start) = (Site::default(), self.text.len());
                let end = first + self.push(&rival, &mut site);
                (site.source, site.repair) =
                    (offset(first)..offset(end), Some(start..self.text.len()));
                self.rivals.push((self.sites.len() - 1, site));
                index = index.max(end);
            }
        }
    }

    /// Adds a reading to the text and to its site, and gives its length in cells.
    fn push(&mut self, reading: &Spoiled, site: &mut Site) -> usize {
        for letter in &reading.letters {
            let c = match letter {
                Letter::Known(c) => *c,
                Letter::Lost => LOST,
                Letter::OneOf(candidates, is_lost) => {
                    let at = self.text.len();
                    self.gaps.push(Gap { at, candidates: candidates.clone(), is_lost: *is_lost });
                    candidates[0]
                }
            };
            self.text.push(c);
        }
        site.spoilers = site.spoilers | reading.spoilers;
        site.spoiled += reading.letters.len();
        reading.length
    }
}

impl Site {
    fn extend(&mut self, next: Self) {
        self.source.end = next.source.end;
        self.repair = self.repair.take().zip(next.repair).map(|(own, next)| own.start..next.end);
        self.spoilers = self.spoilers | next.spoilers;
        self.trails += next.trails;
        self.spoiled += next.spoiled;
    }

    /// Whether only a guess that bytes are missing makes it damage, as with any lone `â`.
    pub fn is_conjecture(&self) -> bool {
        self.spoiled > 0 && self.trails == 0 && self.spoilers != Spoiler::Replaced.into()
    }
}
