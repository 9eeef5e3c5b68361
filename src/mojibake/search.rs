//! The search for the last mistake that was made with a line.
//!
//! Each candidate is priced in bits: those of its text under the language model, plus those of the
//! mistake and of its irregularities. Leaving the line alone costs the bits of its text. Readers are
//! tried from the commonest down, until none is left that could gain more than it costs.

use unicode_script::UnicodeScript;

use super::glance::looks_odd;
use super::judge::{Choice, Edit, Edited, Reading, noise};
use super::odds::{EXPECTED, Odds, READERS, Reader, SHUFFLES, Suspect};
use super::reader::{Cell, Kind, LOST, cells};
use super::undo::Undone;
use super::{Mistake, sieve, whole};
use crate::encoding::{Codec, Encoding};

/// Lines that get a thorough search before any is skipped at a glance. One more is earned by every
/// so many lines, and several by each repair that a glance would have missed.
const CREDIT: u32 = 256;
const LINES_TO_A_CREDIT: u32 = 256;
const REWARD: u32 = 16;
/// How much more than its [`Reading::excess`] a text can gain: in a hurry, and otherwise.
const SLACK: [f32; 2] = [2.0, 22.0];
/// The most characters of the oddest stretch that are sieved.
const FOCUS: usize = 40;
/// How many of a reader's writers are read in full.
const FINALISTS: [usize; 2] = [3, 6];
/// How far the sieve's estimate may fall short, in all and for each byte.
const SIEVE_ERROR: [(f32, f32); 2] = [(6.0, 1.0), (18.0, 3.0)];
/// A legacy encoding turns any bytes into something, so its repairs pay for each character that
/// they change, the more the rarer the mistake, and for a share of what still looks odd.
const LEGACY_CHANGE: f32 = 0.1;
const LEGACY_ODDNESS: f32 = 0.4;
/// They also pay for turning a letter into a sign, and again for their rarity if all they do is
/// exchange a few letters within one alphabet.
const LETTER_TO_SIGN: f32 = 4.0;
const RESPELLING: f32 = 1.5;
/// Text that is valid UTF-8 at this many places, and nowhere else, needs no weighing.
const PROOF: usize = 4;
/// With a mistake that costs less, nearly every line of the file has it.
const HABITUAL: f32 = 2.0;
/// For a repair that rests on one rare character, or that finds no letter.
const SCANT: f32 = 8.0;
/// A text that still has this excess may hide two mistakes.
const STILL_ODD: f32 = 20.0;
/// Rarer readers are not tried on part of a stretch.
const RAREST_PARTIAL: f32 = 19.0;

pub struct Candidate {
    pub suspect: Suspect,
    pub edited: Edited,
    pub reading: Reading,
    pub bits: f32,
    /// The part of `bits` that is only caution.
    caution: f32,
    /// Whether it accounts for everything beyond ASCII.
    pub is_complete: bool,
    /// An earlier mistake, without which this one gains nothing. `bits` are for both.
    pub then: Option<Box<Candidate>>,
}

/// What one search leaves for the next.
#[derive(Default)]
pub struct Searcher {
    undone: Undone,
    cells: Vec<Cell>,
    /// Bits by which a candidate may lose and still be looked for.
    patience: f32,
    /// How much of the [`CREDIT`] is gone.
    spent: u32,
    lines: u32,
    is_hurried: bool,
    /// The mistakes that have been undone on trial.
    trail: Vec<Mistake>,
}

struct Search<'a> {
    searcher: &'a mut Searcher,
    text: &'a str,
    reading: &'a Reading,
    odds: &'a Odds,
    /// An index into the pairs of constants.
    care: usize,
    tried: Vec<Suspect>,
    found: Vec<Candidate>,
    /// The bits of the best answer so far, and the least that any text here could cost.
    best: f32,
    floor: f32,
    /// The best gain that the sieve has promised.
    best_estimate: f32,
}

/// Whether only a few letters differ, each for another of its alphabet.
fn respells(text: &str, repair: &str) -> bool {
    let mut changes = text.chars().zip(repair.chars()).filter(|(old, new)| old != new);
    changes.clone().count() * 2 <= text.chars().count()
        && changes.all(|(old, new)| old.is_alphabetic() && old.script() == new.script())
}

impl Searcher {
    pub fn patient(patience: f32) -> Self {
        Self { patience, ..Self::default() }
    }

    pub fn hurried() -> Self {
        Self { spent: CREDIT, ..Self::default() }
    }

    pub fn start_line(&mut self) {
        self.lines = (self.lines + 1) % LINES_TO_A_CREDIT;
        self.is_hurried = self.spent >= CREDIT && self.lines > 0;
        self.spent = CREDIT.min(self.spent + 1);
    }

    /// Takes note that `text` was damaged.
    pub fn reward(&mut self, text: &str) {
        if !self.is_hurried && self.spent + REWARD >= CREDIT && !looks_odd(text) {
            self.spent -= REWARD;
        }
    }

    pub fn is_worth_searching(&self, text: &str, odds: &Odds) -> bool {
        !self.is_hurried
            || odds.known().first().is_some_and(|known| known.bits < EXPECTED)
            || looks_odd(text)
            || whole::is_marked(text)
    }

    /// In a hurry, the repair of a line that a usual mistake explains from end to end.
    pub fn obvious(&mut self, text: &str, odds: &Odds) -> Option<(Suspect, Edited)> {
        let first = text.chars().find(|c| !c.is_ascii()).filter(|_| self.is_hurried)?;
        let known = odds.known().iter().take_while(|known| known.bits < EXPECTED + PROOF as f32);
        known.filter(|known| known.suspect.mistake.spares_ascii()).find_map(|known| {
            let mistake = known.suspect.mistake;
            let (is_legacy, is_habitual) = (mistake.written != Encoding::UTF_8, known.bits < HABITUAL);
            let may_lead = match mistake.read.codec() {
                Codec::Single(page) => page.byte(first).is_some_and(|byte| is_legacy || byte >= 0xC2),
                _ => first >= '\u{2E80}',
            };
            if !may_lead || is_legacy && !(is_habitual && looks_odd(text)) {
                return None;
            }
            self.undone.undo(text, mistake);
            let is_proven = is_legacy || self.undone.coincidences >= if is_habitual { 1 } else { PROOF };
            let choice = Choice::new(text, &self.undone, mistake);
            let edited = (is_proven && self.undone.is_seamless()).then(|| choice.apply(&choice.all()))?;
            let is_safe = mistake == super::odds::COMMONEST || !is_legacy && is_habitual && self.undone.coincidences >= PROOF;
            (is_safe || !looks_odd(&edited.text) && looks_odd(text)).then_some((known.suspect, edited))
        })
    }

    /// The candidates that were worth reading, best first. One wins if it costs less than `reading`.
    pub fn search(&mut self, text: &str, reading: &Reading, odds: &Odds) -> Vec<Candidate> {
        let (tried, found, floor, best_estimate) = Default::default();
        let (care, best) = (usize::from(!self.is_hurried), reading.bits + self.patience);
        let mut search = Search { searcher: self, text, reading, odds, care, tried, found, best, floor, best_estimate };
        search.floor = search.floor_under(reading);
        search.run();
        search.found.sort_by(|one, other| one.bits.total_cmp(&other.bits));
        // UTF-8 that is whole vouches for itself, and so does a mistake that the file has proven.
        let is_in_doubt = |best: &&Candidate| {
            let is_utf8 = best.suspect.mistake.written == Encoding::UTF_8;
            best.bits < reading.bits && odds.bits(&best.suspect) >= EXPECTED && !(is_utf8 && best.is_complete && !best.edited.text.contains(LOST))
        };
        if let Some(best) = search.found.first().filter(is_in_doubt) {
            let noise = (noise(text) - best.caution).max(0.0);
            search.found.iter_mut().for_each(|candidate| candidate.bits += noise);
        }
        search.found
    }
}

impl<'a> Search<'a> {
    fn floor_under(&self, reading: &Reading) -> f32 {
        reading.bits - reading.excess.max(0.0) - SLACK[self.care]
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
            if is_expected || known.bits + PROOF as f32 <= doubt + EXPECTED && self.can_afford(known.bits) {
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
        if self.care > 0 && self.reading.excess > STILL_ODD && self.best - self.floor > 2.0 * STILL_ODD {
            self.look_further();
        }
    }

    /// Undoes a shuffle on trial. Only the same one is tried again, for a third round.
    fn look_further(&mut self) {
        for &suspect in SHUFFLES.iter() {
            if !matches!(self.searcher.trail[..], []) && self.searcher.trail != [suspect.mistake] {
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
            let earlier = self.searcher.search(&edited.text, &reading, &Odds::default()).into_iter().next();
            self.searcher.trail.pop();
            if let Some(earlier) = earlier.filter(|earlier| earlier.is_complete) {
                let (bits, reading) = (earlier.bits + self.odds.bits(&suspect), earlier.reading.clone());
                self.add(Candidate { suspect, edited, reading, bits, caution: 0.0, is_complete: true, then: Some(Box::new(earlier)) });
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
            if if is_common { !focus.contains(has) } else { focus.contains(lacks) } {
                return;
            }
        }
        let recovered = &mut self.searcher.cells;
        cells(focus, reader.encoding, true, recovered);
        let foreign = recovered.iter().filter(|cell| cell.kind == Kind::Foreign).count();
        let high = recovered.iter().filter(|cell| cell.is_byte() && !cell.byte.is_ascii()).count();
        let (good, bad) = sieve::utf8_signs(recovered);
        let may_be_utf8 = good > bad || good > 0 && is_common;
        let gains = (high > foreign || is_common && high >= PROOF).then(|| sieve::gains(focus, recovered));
        if may_be_utf8 && reader.encoding != Encoding::UTF_8 {
            self.try_suspect(reader.suspect(0));
        }
        let Some(gains) = gains else { return };
        let (fixed, each) = SIEVE_ERROR[self.care];
        let error = fixed + each * high as f32 + self.searcher.patience;
        let estimates = reader.bits.iter().zip(gains).map(|(bits, gain)| gain - bits - self.odds.doubt());
        let estimates = estimates.enumerate().skip(1);
        let mut finalists: Vec<_> = estimates.filter(|&(_, net)| net + error > self.best_estimate).collect();
        finalists.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut room = FINALISTS[self.care];
        for (writer, net) in finalists {
            let suspect = reader.suspect(writer);
            let is_promising = net + error > self.best_estimate && self.can_afford(self.odds.bits(&suspect));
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
            let is_ruin = |segment: &super::undo::Segment| segment.repair.is_some() && !segment.is_solid;
            let looks_fine = |segment: &super::undo::Segment| {
                let focus = &self.reading.focus;
                segment.repair.is_some() && (segment.source.end <= focus.start || segment.source.start >= focus.end)
            };
            let may_be_partial = (is_new || suspect.mistake.written == Encoding::UTF_8) && undone.segments.len() > 1 && (self.care > 0 || undone.segments.iter().any(looks_fine))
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
                && self.odds.bits(&found.suspect) <= prior
                && !matches!(suspect.mistake.written.codec(), Codec::Double(_))
        };
        if edited.text == self.text || self.found.iter().any(is_twin) {
            return false;
        }
        let mut bits = prior + choice.price(chosen);
        let repaired = || edited.text.chars().filter(|&c| !c.is_ascii() && !self.text.contains(c));
        let is_scant = match suspect.mistake.written.codec() {
            Codec::Utf8 => choice.undone.coincidences == 1 && repaired().any(|c| c > 'ž' && c != LOST),
            Codec::Double(_) => !repaired().any(char::is_alphabetic),
            _ => false,
        };
        let is_lone = suspect.mistake.written != Encoding::UTF_8 && self.text.chars().filter(|c| c.is_alphabetic() || !c.is_ascii()).nth(2).is_none();
        bits += if (is_scant || is_lone) && prior >= EXPECTED { SCANT } else { 0.0 };
        let is_complete = !chosen.contains(&false);
        // A rival that loses narrowly is kept, to tell how sure the winner is.
        let limit = self.best - bits + if self.care > 0 { 2.0 * SLACK[1] } else { 0.0 };
        if let Some(reading) = Reading::within(&edited.text, suspect.languages, limit) {
            let caution = self.caution(suspect, &edited.text, &reading);
            self.add(Candidate { suspect, bits: bits + reading.bits + caution, caution, edited, reading, is_complete, then: None });
        }
        true
    }

    fn caution(&self, suspect: Suspect, repair: &str, reading: &Reading) -> f32 {
        // What the file has proven needs less of it.
        let prior = self.odds.bits(&suspect).min(suspect.bits);
        if suspect.mistake.written == Encoding::UTF_8 || prior < EXPECTED / 2.0 {
            return 0.0;
        }
        // Of the first few characters beyond ASCII, how many are new, and how many there are.
        let count = |part: &str| {
            let beyond = part.chars().filter(|c| !c.is_ascii()).take(FOCUS / 4);
            beyond.fold((0.0, 0.0f32), |(new, all), c| (new + f32::from(!self.text.contains(c)), all + 1.0))
        };
        let (new, all) = count(&repair[reading.focus.clone()]);
        let oddness = reading.excess.max(0.0) * new / all.max(1.0);
        let changes = (prior - EXPECTED).max(0.0) * count(repair).0;
        // A text that looks ordinary may be in a language that the model lacks.
        let letters = |text: &str| text.chars().filter(|c| c.is_alphabetic()).count();
        let is_letter_for_letter = repair.chars().count() == self.text.chars().count();
        let unwritten = if is_letter_for_letter { letters(self.text).saturating_sub(letters(repair)) } else { 0 };
        let is_respelling = is_letter_for_letter && respells(self.text, repair);
        let rarity = if is_respelling { RESPELLING * (prior - READERS[0].bits[0]).max(0.0) } else { 0.0 };
        rarity + LETTER_TO_SIGN * unwritten as f32 + LEGACY_CHANGE * changes + LEGACY_ODDNESS * oddness * (prior / READERS[0].bits[0]).min(1.0)
    }

    fn try_whole(&mut self) {
        for (mistake, bits) in whole::suspects(self.text, self.reading.excess) {
            let Some((text, _)) = whole::undo(self.text, mistake, false) else { continue };
            let (suspect, reading) = (Suspect { mistake, bits, languages: None }, Reading::of(&text));
            let bits = reading.bits + self.odds.bits(&suspect) + LEGACY_ODDNESS * reading.excess.max(0.0);
            let bits = bits + if text.contains(char::is_alphabetic) { 0.0 } else { 3.0 * SCANT };
            let edits = vec![Edit { source: 0..self.text.len(), length: text.len() }];
            self.add(Candidate { suspect, edited: Edited { text, edits }, reading, bits, caution: 0.0, is_complete: true, then: None });
        }
    }

    fn add(&mut self, candidate: Candidate) {
        if *DBG && self.searcher.trail.is_empty() { eprintln!("{:?} {:?} {} lm {} ex {} | orig {} ex {} noise {}", candidate.suspect.mistake, candidate.edited.text, candidate.bits, candidate.reading.bits, candidate.reading.excess, self.reading.bits, self.reading.excess, noise(self.text)); } //DBG
        if candidate.bits + self.searcher.patience < self.best {
            self.best = candidate.bits + self.searcher.patience;
            self.floor = self.floor_under(&candidate.reading);
        }
        self.found.push(candidate);
    }
}
static DBG: std::sync::LazyLock<bool> = std::sync::LazyLock::new(|| std::env::var("DBG").is_ok()); //DBG
