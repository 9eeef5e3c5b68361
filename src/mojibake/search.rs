//! The search for the last mistake that was made with a line.
//!
//! Each candidate is priced in bits: those of its text under the language model, plus those of the
//! mistake and of its irregularities. Leaving the line alone costs the bits of its text. Readers are
//! tried from the commonest down, until none is left that could gain more than it costs.

use super::judge::{Choice, Edit, Edited, Reading};
use super::odds::{COMMONEST, Odds, READERS, Reader, WRITERS};
use super::reader::{Cell, Kind, cells};
use super::undo::Undone;
use super::{Mistake, sieve, whole};
use crate::encoding::Encoding;

/// How much more than its [`Reading::excess`] a text can gain.
const SLACK: f32 = 4.0;
/// The most characters of the oddest stretch that are sieved.
const FOCUS: usize = 40;
/// How many of a reader's writers are read in full.
const FINALISTS: usize = 4;
/// How far the sieve's estimate may fall short, in all and for each character.
const SIEVE_ERROR: [f32; 2] = [10.0, 2.0];
/// A legacy encoding turns any bytes into something, so its repairs pay for each character that
/// they change, and for a share of what still looks odd.
const LEGACY_CHANGE: f32 = 0.5;
const LEGACY_ODDNESS: f32 = 0.4;
/// Text that is valid UTF-8 at this many places, and nowhere else, needs no weighing.
const PROOF: usize = 4;
/// A mistake that costs less in this file is tried even on lines that look fine.
const EXPECTED: f32 = 8.0;
/// Rare readers are not tried on part of a stretch.
const RAREST_PARTIAL: f32 = 19.0;

pub struct Candidate {
    pub mistake: Mistake,
    /// What the mistake costs with no evidence from the file.
    pub general_bits: f32,
    pub edited: Edited,
    pub reading: Reading,
    pub bits: f32,
    /// Whether it accounts for everything beyond ASCII.
    pub is_complete: bool,
}

/// Buffers that one search leaves for the next.
#[derive(Default)]
pub struct Searcher {
    undone: Undone,
    cells: Vec<Cell>,
    /// Bits by which a candidate may lose and still be looked for.
    pub patience: f32,
}

struct Search<'a> {
    searcher: &'a mut Searcher,
    text: &'a str,
    reading: &'a Reading,
    odds: &'a Odds,
    tried: Vec<Mistake>,
    found: Vec<Candidate>,
    /// The bits of the best answer so far, and the least that any text here could cost.
    best: f32,
    floor: f32,
}

impl Searcher {
    /// The repair of a line that is UTF-8 from end to end, under the likeliest reader.
    pub fn obvious(&mut self, text: &str, odds: &Odds) -> Option<(Mistake, Edited)> {
        let proven = odds.known().take(1).filter(|&(known, bits)| {
            known != COMMONEST
                && known.written == Encoding::UTF_8
                && bits < EXPECTED
                && known.spares_ascii()
        });
        let may_be_commonest =
            text.chars().find(|c| !c.is_ascii()).is_some_and(|c| matches!(c, 'Â'..='ô'));
        let commonest = may_be_commonest.then_some((COMMONEST, PROOF));
        commonest.into_iter().chain(proven.map(|(known, _)| (known, 4 * PROOF))).find_map(
            |(mistake, proof)| {
                self.undone.undo(text, mistake);
                let choice = Choice { text, undone: &self.undone, is_legacy: false };
                (self.undone.coincidences >= proof && self.undone.is_seamless())
                    .then(|| (mistake, choice.apply(&choice.all())))
            },
        )
    }

    /// The candidates that were worth reading, best first. One wins if it costs less than `reading`.
    pub fn search(&mut self, text: &str, reading: &Reading, odds: &Odds) -> Vec<Candidate> {
        let floor = reading.bits - reading.excess.max(0.0) - SLACK - self.patience;
        let (tried, found) = Default::default();
        let mut search =
            Search { searcher: self, text, reading, odds, tried, found, best: reading.bits, floor };
        search.run();
        search.found.sort_by(|one, other| one.bits.total_cmp(&other.bits));
        search.found
    }
}

impl Search<'_> {
    fn can_afford(&self, bits: f32) -> bool {
        self.floor + bits < self.best
    }

    fn run(&mut self) {
        let is_marked = whole::is_marked(self.text);
        if is_marked {
            self.try_whole();
        }
        if self.text.is_ascii() {
            return;
        }
        let odds = self.odds;
        for (mistake, _) in odds.known().take(2).filter(|known| known.1 < EXPECTED) {
            if mistake.spares_ascii()
                && self.found.iter().all(|found| !found.is_complete || found.bits > self.best)
            {
                self.try_mistake(mistake, f32::INFINITY);
            }
        }
        if !self.can_afford(READERS[0].least + odds.doubt()) {
            return;
        }
        self.try_mistake(COMMONEST, READERS[0].least);
        let focus = self.focus();
        let has_wide = focus.chars().any(|c| c >= '\u{2E80}');
        for reader in READERS.iter() {
            if !self.can_afford(reader.least + odds.doubt()) {
                break;
            }
            if has_wide || !reader.is_double_byte {
                self.try_reader(reader, &focus);
            }
        }
        if !is_marked && self.can_afford(READERS[0].least + SLACK + odds.doubt()) {
            self.try_whole();
        }
    }

    /// The oddest stretch, from the start of its word, so that pairs of bytes fall in step.
    fn focus(&self) -> String {
        let before = self.text[..self.reading.focus.start].chars().rev();
        let in_word = |&c: &char| c >= '@' && c != '|' && c < '\u{2E80}';
        let back: usize = before.take_while(in_word).take(FOCUS).map(char::len_utf8).sum();
        let mut count = 0;
        let stretch = self.text[self.reading.focus.start - back..].char_indices();
        let end = self.reading.focus.len() + back;
        let mut is_done = false;
        let taken = stretch.take_while(|&(at, c)| {
            count += usize::from(!c.is_ascii());
            is_done |= at >= end && !in_word(&c) || count > FOCUS;
            !is_done
        });
        taken.map(|(_, c)| c).collect()
    }

    fn try_reader(&mut self, reader: &Reader, focus: &str) {
        let read = reader.encoding;
        let recovered = &mut self.searcher.cells;
        if let crate::encoding::Codec::Single(page) = read.codec() {
            let mut others =
                focus.chars().filter(|&c| !c.is_ascii() && c != '\u{FFFD}' && c > '\u{9F}');
            if reader.least > RAREST_PARTIAL && others.any(|c| page.byte(c).is_none()) {
                return;
            }
        }
        cells(focus, read, true, recovered);
        let foreign = recovered.iter().filter(|cell| cell.kind == Kind::Foreign).count();
        let high = recovered.iter().filter(|cell| cell.is_byte() && !cell.byte.is_ascii()).count();
        if high == 0 {
            return;
        }
        let (good, bad) = sieve::utf8_signs(recovered);
        let mut finalists: Vec<(f32, Mistake, f32)> = Vec::new();
        if high > foreign {
            let gains = sieve::gains(focus, recovered);
            let error = SIEVE_ERROR[0] + SIEVE_ERROR[1] * high as f32 + self.searcher.patience;
            for ((&(written, _), &bits), gain) in WRITERS.iter().zip(&reader.bits).zip(gains) {
                if gain + error > bits - EXPECTED && written != read && written != Encoding::UTF_8 {
                    let mistake = Mistake { written, read };
                    let net = gain - self.odds.bits(mistake, bits);
                    if net + error > 0.0 {
                        finalists.push((net, mistake, bits));
                    }
                }
            }
            finalists.sort_by(|one, other| other.0.total_cmp(&one.0));
            let best = finalists.first().map_or(0.0, |first| first.0);
            finalists.retain(|finalist| finalist.0 + error > best);
        }
        if good > bad && read != Encoding::UTF_8 || good > 0 && reader.least <= RAREST_PARTIAL {
            self.try_mistake(Mistake { written: Encoding::UTF_8, read }, reader.least);
        }
        let mut room = FINALISTS;
        for (_, mistake, bits) in finalists {
            if room > 0 && self.can_afford(self.odds.bits(mistake, bits)) {
                room -= usize::from(self.try_mistake(mistake, bits));
            }
        }
    }

    /// Tells whether it gave a text that had not been read.
    fn try_mistake(&mut self, mistake: Mistake, general_bits: f32) -> bool {
        if self.tried.contains(&mistake) {
            return false;
        }
        self.tried.push(mistake);
        let mut undone = std::mem::take(&mut self.searcher.undone);
        undone.undo(self.text, mistake);
        let is_new = self.weigh(mistake, general_bits, &undone);
        self.searcher.undone = undone;
        is_new
    }

    fn weigh(&mut self, mistake: Mistake, general_bits: f32, undone: &Undone) -> bool {
        let is_legacy = mistake.written != Encoding::UTF_8;
        let choice = Choice { text: self.text, undone, is_legacy };
        let prior = self.odds.bits(mistake, general_bits);
        let mut chosen = choice.all();
        let is_ruin =
            |segment: &super::undo::Segment| segment.repair.is_some() && !segment.is_solid;
        let has_ruins = undone
            .segments
            .iter()
            .any(|segment| is_ruin(segment) && (segment.bits < 6.0 || chosen.contains(&true)));
        if !chosen.contains(&true) && !has_ruins {
            return false;
        }
        let count = self.found.len();
        let mut is_settled = false;
        for is_last in [false, true] {
            if chosen.contains(&true) {
                let edited = choice.apply(&chosen);
                let twin = self.found.iter().position(|found| found.edited.text == edited.text);
                if edited.text == self.text
                    || twin.is_some_and(|twin| {
                        self.odds.bits(self.found[twin].mistake, self.found[twin].general_bits)
                            <= prior
                    })
                {
                    is_settled = !has_ruins;
                } else {
                    let reading = twin.map_or_else(
                        || Reading::of(&edited.text),
                        |twin| self.found.swap_remove(twin).reading,
                    );
                    let bits = prior
                        + choice.price(&chosen)
                        + if is_legacy { self.legacy_price(&edited, &reading) } else { 0.0 };
                    let headroom = reading.excess.max(0.0) + SLACK;
                    is_settled = !has_ruins
                        && (chosen.iter().filter(|&&chosen| chosen).count() < 2
                            || headroom < if is_legacy { 20.0 } else { 12.0 }
                            || reading.bits + prior - headroom > self.best);
                    let is_complete = !chosen.contains(&false);
                    self.add(Candidate {
                        mistake,
                        general_bits,
                        bits: reading.bits + bits,
                        edited,
                        reading,
                        is_complete,
                    });
                }
            }
            if is_last || is_settled {
                break;
            }
            let best = choice.best();
            if best == chosen {
                break;
            }
            chosen = best;
        }
        self.found.len() > count
    }

    fn legacy_price(&self, edited: &Edited, reading: &Reading) -> f32 {
        let changed = edited.edits.iter().flat_map(|edit| self.text[edit.source.clone()].chars());
        let changed = changed.filter(|c| !c.is_ascii() && !edited.text.contains(*c)).count();
        LEGACY_CHANGE * changed as f32 + LEGACY_ODDNESS * reading.excess.max(0.0)
    }

    fn try_whole(&mut self) {
        for (mistake, general_bits) in whole::suspects(self.text, self.reading.excess) {
            let Some((text, _)) = whole::undo(self.text, mistake, false) else { continue };
            let reading = Reading::of(&text);
            let bits = reading.bits
                + self.odds.bits(mistake, general_bits)
                + LEGACY_ODDNESS * reading.excess.max(0.0);
            let edited = Edited {
                edits: vec![Edit { source: 0..self.text.len(), length: text.len() }],
                text,
            };
            self.add(Candidate { mistake, general_bits, edited, reading, bits, is_complete: true });
        }
    }

    fn add(&mut self, candidate: Candidate) {
        if candidate.bits < self.best {
            self.best = candidate.bits;
            let headroom = candidate.reading.excess.max(0.0) + SLACK + self.searcher.patience;
            self.floor = candidate.reading.bits - headroom;
        }
        self.found.push(candidate);
    }
}
