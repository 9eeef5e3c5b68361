//! The search for the last mistake that was made with a line.
//!
//! Each candidate is priced in bits: those of its text under the language model, plus those of the
//! mistake and of its irregularities. Leaving the line alone costs the bits of its text. Readers are
//! tried from the commonest down, until none is left that could gain more than it costs.

use super::effort::{Care, Effort, RECURRING};
use super::judge::{Choice, Edited, Reading};
use super::odds::{DOS, EXPECTED, Odds, READERS, Reader, SHUFFLES, Suspect, WRITERS};
use super::reader::{Cell, Kind, LOST, cells};
use super::undo::{Segment, Undone};
use super::{Mistake, caution, doubt, ornament, sieve, whole};
use crate::encoding::{Codec, Encoding};

/// The most characters of the oddest stretch that are sieved.
const FOCUS: usize = 40;
/// A text that still has this excess may hide two mistakes.
const STILL_ODD: f32 = 20.0;
/// A gain that ends a hurried search, if it leaves nothing odd.
const CLEAR_GAIN: f32 = 20.0;
/// Rarer readers are not tried on part of a stretch, and none is on fewer bytes of it.
const RAREST_PARTIAL: f32 = 19.0;
const SHORTEST_PARTIAL: usize = 4;
/// In favour of a repair that joins the lines of a box, whose rules say nothing to the model.
const DRAWING: f32 = 16.0;
/// The bytes of the single and the double rule in every DOS code page.
const RULES: [u8; 2] = [0xC4, 0xCD];

pub struct Candidate {
    pub suspect: Suspect,
    pub edited: Edited,
    pub reading: Reading,
    pub bits: f32,
    /// The part of `bits` that is only caution.
    pub caution: f32,
    /// Whether it accounts for everything beyond ASCII.
    pub is_complete: bool,
    /// An earlier mistake, without which this one gains nothing. `bits` are for both.
    pub then: Option<Box<Candidate>>,
}

impl Candidate {
    fn complete(suspect: Suspect, edited: Edited, reading: Reading, bits: f32) -> Self {
        Self { suspect, edited, reading, bits, caution: 0.0, is_complete: true, then: None }
    }

    /// Whether UTF-8's own structure vouches for it.
    pub fn is_whole_utf8(&self) -> bool {
        self.suspect.mistake.written == Encoding::UTF_8
            && (self.is_complete || caution::is_western(self.suspect))
            && !self.edited.text.contains(LOST)
    }
}

/// What one search leaves for the next.
#[derive(Default)]
pub struct Searcher {
    undone: Undone,
    cells: Vec<Cell>,
    /// Bits by which a candidate may lose and still be looked for.
    patience: f32,
    pub effort: Effort,
    /// How many searches there have been.
    pub count: u64,
    /// The mistakes that have been undone on trial.
    trail: Vec<Mistake>,
}

struct Search<'a> {
    searcher: &'a mut Searcher,
    text: &'a str,
    reading: &'a Reading,
    odds: &'a Odds,
    care: &'static Care,
    tried: Vec<Suspect>,
    found: Vec<Candidate>,
    /// The bits of the best answer so far, and the least that any text here could cost.
    best: f32,
    floor: f32,
    /// The best gain that the sieve has promised.
    best_estimate: f32,
}

impl Searcher {
    pub fn patient(patience: f32) -> Self {
        Self { patience, ..Self::default() }
    }

    pub fn hurried() -> Self {
        Self { effort: Effort::spent(), ..Self::default() }
    }

    /// The candidates that were worth reading, best first. One wins if it costs less than `reading`.
    pub fn search(&mut self, text: &str, reading: &Reading, odds: &Odds) -> Vec<Candidate> {
        self.count += 1;
        let (tried, found, floor, best_estimate) = Default::default();
        let (care, best) = (self.effort.care(), reading.bits + self.patience);
        let mut search = Search {
            searcher: self,
            text,
            reading,
            odds,
            care,
            tried,
            found,
            best,
            floor,
            best_estimate,
        };
        search.floor = search.floor_under(reading);
        search.run();
        search.follow_utf8();
        search.found.sort_by(|one, other| one.bits.total_cmp(&other.bits));
        doubt::temper(&mut search.found, text, reading, odds);
        search.found
    }
}

impl<'a> Search<'a> {
    fn floor_under(&self, reading: &Reading) -> f32 {
        reading.bits - reading.excess.max(0.0) - self.care.slack
    }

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
        let (odds, doubt) = (self.odds, self.odds.doubt());
        for known in odds.known().iter().filter(|known| known.suspect.mistake.spares_ascii()) {
            let is_expected = known.bits < EXPECTED && self.best >= self.reading.bits;
            if is_expected
                || known.bits < RECURRING.max(doubt + EXPECTED) && self.can_afford(known.bits)
            {
                self.try_suspect(known.suspect);
            }
        }
        let commonest = READERS[0].suspect(0);
        if self.can_afford(odds.bits(&commonest)) {
            self.try_suspect(commonest);
        }
        if !READERS.iter().take(2).any(|reader| self.can_afford(reader.least + doubt)) {
            return;
        }
        let focus = self.focus();
        let has_wide = focus.chars().any(|c| c >= '\u{2E80}' && c != LOST);
        for reader in READERS.iter() {
            if self.can_afford(reader.least + doubt) && (has_wide || !reader.is_double_byte) {
                self.try_reader(reader, focus);
            }
        }
        if !is_marked && self.can_afford(whole::BITS + doubt) {
            self.try_whole();
        }
        let best = self.found.iter().find(|found| found.bits <= self.best);
        // What is left after a round of UTF-8 is the next round's to explain.
        if best.is_some_and(|best| best.is_complete && best.is_whole_utf8()) {
            return;
        }
        let best = best.map_or(self.reading, |best| &best.reading);
        let is_still_odd = |reading: &Reading| reading.excess > STILL_ODD.max(reading.bits / 4.0);
        if self.care.is_thorough && is_still_odd(self.reading) && is_still_odd(best) {
            self.look_further();
        }
    }

    /// A legacy mistake can make some text of all of a line at once, and so beat the round of UTF-8
    /// that only leads to the next mistake. Then that round is priced with what it leads to.
    fn follow_utf8(&mut self) {
        let best = self.found.iter().min_by(|one, other| one.bits.total_cmp(&other.bits));
        if best.is_none_or(|best| best.suspect.mistake.written == Encoding::UTF_8) {
            return;
        }
        let before = self.reading.bits;
        let is_sound =
            |it: &&mut Candidate| it.is_complete && it.is_whole_utf8() && it.bits < before;
        let Some(round) = self.found.iter_mut().find(is_sound) else { return };
        let reading = Reading::of(&round.edited.text);
        let earlier = self.searcher.search(&round.edited.text, &reading, &Odds::default());
        if let Some(earlier) = earlier.into_iter().next().filter(|it| it.bits < reading.bits) {
            round.bits -= reading.bits - earlier.bits;
            (round.reading, round.then) = (earlier.reading.clone(), Some(Box::new(earlier)));
        }
    }

    /// Undoes a shuffle on trial. Only the same one is tried again, for a third round.
    fn look_further(&mut self) {
        for &suspect in SHUFFLES.iter() {
            if !self.searcher.trail.is_empty() && self.searcher.trail != [suspect.mistake] {
                continue;
            }
            self.searcher.undone.undo(self.text, suspect.mistake);
            let choice = Choice::new(self.text, &self.searcher.undone, suspect.mistake);
            let edited = choice.apply(&choice.all());
            if choice.all().contains(&false) || edited.text == self.text {
                continue;
            }
            let reading = Reading::of(&edited.text);
            self.searcher.trail.push(suspect.mistake);
            let earlier =
                self.searcher.search(&edited.text, &reading, &Odds::default()).into_iter().next();
            self.searcher.trail.pop();
            if let Some(earlier) = earlier.filter(|earlier| earlier.is_complete) {
                let bits = earlier.bits + self.odds.bits(&suspect);
                let both = Candidate::complete(suspect, edited, earlier.reading.clone(), bits);
                self.add(Candidate { then: Some(Box::new(earlier)), ..both });
            }
        }
    }

    /// The oddest stretch, in whole words, so that pairs of bytes fall in step.
    fn focus(&self) -> &'a str {
        let in_word = |c: char| c >= '@' && c != '|' && c < '\u{2E80}';
        let before = self.text[..self.reading.focus.start].chars().rev();
        let back: usize = before.take_while(|&c| in_word(c)).take(FOCUS).map(char::len_utf8).sum();
        let rest = &self.text[self.reading.focus.start - back..];
        let mut count = 0;
        let end = rest.char_indices().find(|&(at, c)| {
            count += usize::from(!c.is_ascii());
            at >= self.reading.focus.len() + back && !in_word(c) || count > FOCUS
        });
        end.map_or(rest, |(at, _)| &rest[..at])
    }

    fn try_reader(&mut self, reader: &Reader, focus: &str) {
        let is_common = reader.bits[0] <= RAREST_PARTIAL;
        if let Codec::Single(page) = reader.encoding.codec() {
            let lacks = |c: char| c > '\u{9F}' && c != LOST && page.byte(c).is_none();
            let has = |c: char| !c.is_ascii() && page.byte(c).is_some();
            if !focus.contains(has) || !is_common && focus.contains(lacks) {
                return;
            }
        }
        let recovered = &mut self.searcher.cells;
        cells(focus, reader.encoding, true, recovered);
        let foreign = recovered.iter().filter(|cell| cell.kind == Kind::Foreign).count();
        let high = recovered.iter().filter(|cell| cell.is_byte() && !cell.byte.is_ascii()).count();
        let (good, bad) = sieve::utf8_signs(recovered);
        let may_be_utf8 = good > bad || good > 0 && is_common;
        let gains = (high > foreign || is_common && high >= SHORTEST_PARTIAL)
            .then(|| sieve::gains(focus, recovered));
        let is_rule = |three: &[Cell]| RULES.iter().any(|&it| three.iter().all(|c| c.byte == it));
        if recovered.windows(3).any(is_rule) && reader.encoding != WRITERS[*DOS].0 {
            self.try_suspect(reader.suspect(*DOS));
        }
        if may_be_utf8 && reader.encoding != Encoding::UTF_8 {
            self.try_suspect(reader.suspect(0));
        }
        let Some(gains) = gains else { return };
        let (fixed, each) = self.care.sieve_error;
        let error = fixed + each * high as f32 + self.searcher.patience;
        let estimates =
            reader.bits.iter().zip(gains).map(|(bits, gain)| gain - bits - self.odds.doubt());
        let estimates = estimates.enumerate().skip(1);
        let mut finalists: Vec<_> =
            estimates.filter(|&(_, net)| net + error > self.best_estimate).collect();
        finalists.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut room = self.care.finalists;
        for (writer, net) in finalists {
            let suspect = reader.suspect(writer);
            let is_promising =
                net + error > self.best_estimate && self.can_afford(self.odds.bits(&suspect));
            if room > 0 && is_promising && suspect.mistake.written != reader.encoding {
                let best = self.best;
                room -= usize::from(self.try_suspect(suspect));
                if self.best < best {
                    self.best_estimate = self.best_estimate.max(net);
                }
            }
        }
    }

    /// Tells whether it gave a text that had not been read.
    fn try_suspect(&mut self, suspect: Suspect) -> bool {
        if self.tried.iter().any(|tried| tried.mistake == suspect.mistake) {
            return false;
        }
        self.tried.push(suspect);
        let mut undone = std::mem::take(&mut self.searcher.undone);
        undone.undo(self.text, suspect.mistake);
        let choice = Choice::new(self.text, &undone, suspect.mistake);
        let all = choice.all();
        let mut is_new = false;
        if undone.segments.iter().any(|segment| segment.repair.is_some()) {
            is_new = self.weigh(suspect, &choice, &all);
            let is_ruin = |segment: &Segment| segment.repair.is_some() && !segment.is_solid;
            let looks_fine = |segment: &Segment| {
                let focus = &self.reading.focus;
                segment.repair.is_some()
                    && (segment.source.end <= focus.start || segment.source.start >= focus.end)
            };
            let may_be_partial = (is_new || suspect.mistake.written == Encoding::UTF_8)
                && undone.segments.len() > 1
                && (self.care.is_thorough || undone.segments.iter().any(looks_fine))
                && self.can_afford(self.odds.bits(&suspect) + choice.least_for_a_part());
            if may_be_partial || undone.segments.iter().any(is_ruin) {
                let best = choice.best();
                is_new |= best != all && self.weigh(suspect, &choice, &best);
            }
        }
        self.searcher.undone = undone;
        is_new
    }

    fn weigh(&mut self, suspect: Suspect, choice: &Choice, chosen: &[bool]) -> bool {
        let edited = choice.apply(chosen);
        let prior = self.odds.bits(&suspect);
        // The double-byte sets share their kana, and only the language tells whose they are.
        let is_twin = |found: &Candidate| {
            found.edited.text == edited.text
                && (found.is_complete || chosen.contains(&false))
                && self.odds.bits(&found.suspect) <= prior
                && !matches!(suspect.mistake.written.codec(), Codec::Double(_))
        };
        if edited.text == self.text || self.found.iter().any(is_twin) {
            return false;
        }
        let coincidences = choice.undone.coincidences;
        let evidence = caution::of_evidence(suspect, prior, self.text, &edited, coincidences);
        let bits = prior + choice.price(chosen) + evidence;
        let limit = self.best - bits + self.care.margin;
        if let Some(reading) = Reading::within(&edited.text, suspect.languages, limit) {
            let caution = match suspect.mistake.written {
                Encoding::UTF_8 => 0.0,
                _ if ornament::is_mended(self.text, &edited.text) => -DRAWING,
                _ => caution::against_legacy(
                    prior.min(suspect.bits),
                    self.text,
                    &edited.text,
                    &reading,
                ),
            };
            let (bits, is_complete) = (bits + reading.bits + caution, !chosen.contains(&false));
            self.add(Candidate {
                suspect,
                edited,
                reading,
                bits,
                caution,
                is_complete,
                then: None,
            });
        }
        true
    }

    fn try_whole(&mut self) {
        for (mistake, bits) in whole::suspects(self.text, self.reading.excess) {
            let undone = whole::undo(self.text, mistake, false);
            let Some((text, _)) = undone.filter(|(text, _)| whole::is_text(text)) else { continue };
            let (suspect, reading) =
                (Suspect { mistake, bits, languages: None }, Reading::of(&text));
            let scant = if text.contains(char::is_alphabetic) { 0.0 } else { 3.0 * caution::SCANT };
            let caution = scant + caution::ODDNESS * reading.excess.max(0.0);
            let bits = reading.bits + self.odds.bits(&suspect) + caution;
            self.add(Candidate::complete(
                suspect,
                Edited::whole(self.text.len(), text),
                reading,
                bits,
            ));
        }
    }

    fn add(&mut self, candidate: Candidate) {
        if candidate.bits + self.searcher.patience < self.best {
            self.best = candidate.bits + self.searcher.patience;
            let is_final = !self.care.is_thorough
                && candidate.is_complete
                && candidate.bits + CLEAR_GAIN < self.reading.bits
                && (candidate.is_whole_utf8()
                    || candidate.reading.excess < candidate.reading.bits / 6.0);
            self.floor =
                if is_final { f32::INFINITY } else { self.floor_under(&candidate.reading) };
        }
        self.found.push(candidate);
    }
}
