//! The search for one mistake: the last that was made with some candidate's text.
//!
//! Readers are tried from the commonest down, until none is left that could gain more than it costs.

mod western;

use super::effort::HOPELESS;
use super::pruning::PruningBound;
use super::ranking::{Candidate, Ranking};
use super::rounds::Search;
use super::twins::Twins;
use super::{shortlist, wide_shortlist};
use crate::encoding::{Codec, Encoding};
use crate::language::Plausibility;
use crate::mojibake::channel::chain::Mistake;
use crate::mojibake::channel::edited::{Edited, GappedText};
use crate::mojibake::channel::misreadings::{
    CONTROLS_FOR_SIGNS, DOS, READERS, Reader, Suspect, WRITERS,
};
use crate::mojibake::channel::recover_bytes::{Cell, Kind, recover};
use crate::mojibake::channel::sites::{Site, Undone};
use crate::mojibake::channel::{LOST, wide};
use crate::mojibake::evidence::Record;
use crate::mojibake::score::measure::{self, Round};
use crate::mojibake::score::{Features, WEIGHTS, extent};

/// The most characters of the oddest stretch from which the shortlist is made.
const FOCUS: usize = 40;
/// Rarer readers are not tried on part of a stretch, and none is on fewer bytes of it.
const RAREST_PARTIAL: f32 = 6.0;
const SHORTEST_PARTIAL: usize = 4;
/// The bytes of the single and the double rule in every DOS code page.
const RULES: [u8; 2] = [0xC4, 0xCD];
/// As rarities: what a round before the last costs at least, and a repair of only some sites.
const EARLIER_ROUND: f32 = 4.0;
const PARTIAL: f32 = 4.0;
/// The rarity of UTF-8 that was misread may pass the pruning bound by this much, as its bytes are evidence.
const FOR_UTF8: f32 = 8.0;
/// A repair of all sites that is less odd leaves nothing for a repair of fewer to gain.
const SOUND: f32 = 4.0;
/// In a text of this many bytes, the oddest stretch is first searched alone, with so many words on
/// either side.
const LONG: usize = 200;
const WORDS_AROUND: usize = 2;
/// A cost that ends a hurried search, if it leaves nothing odd.
const CLEAR_GAIN: f32 = -24.0;

/// Buffers that one round leaves for the next.
#[derive(Default)]
pub struct Scratch {
    undone: Undone,
    cells: Vec<Cell>,
}

pub struct OneRound<'a> {
    search: &'a Search<'a>,
    ranking: &'a mut Ranking,
    scratch: &'a mut Scratch,
    /// The candidate whose text is searched, a copy of that text, and what the file says of this round.
    parent: usize,
    seen: Edited,
    is_earlier: bool,
    record: &'a Record,
    new_mistake_odds: f32,
    /// Where this round's candidates start in the ranking.
    first: usize,
    tried: Vec<Mistake>,
    twins: Twins,
    /// The least cost so far, whose it is, and the greatest rarity that could still beat it.
    best: f32,
    leader: usize,
    affordable: f32,
    bound: PruningBound,
    /// The best gain that the shortlist has promised.
    best_estimate: f32,
}

impl<'a> OneRound<'a> {
    pub fn new(
        search: &'a Search,
        ranking: &'a mut Ranking,
        parent: usize,
        scratch: &'a mut Scratch,
    ) -> Self {
        let own = &ranking.candidates[parent];
        let is_earlier = own.undoes.is_some();
        let record = search.evidence.of_round(is_earlier.into());
        Self {
            seen: Edited::unchanged(own.edited.gapped()),
            best: own.cost,
            leader: parent,
            affordable: own.plausibility.oddness.max(0.0) + search.effort.slack,
            bound: PruningBound::of(&own.edited.text, &own.plausibility, search.effort)
                .less(if is_earlier { EARLIER_ROUND } else { 0.0 }),
            first: ranking.candidates.len(),
            tried: Vec::new(),
            twins: Twins::new(&own.edited.text),
            best_estimate: 0.0,
            search,
            ranking,
            scratch,
            parent,
            is_earlier,
            record,
            new_mistake_odds: record.odds_of_a_new_mistake(),
        }
    }

    fn plausibility(&self) -> &Plausibility {
        &self.ranking.candidates[self.parent].plausibility
    }

    /// Whether a mistake that the file has not shown could still win, if it is this rare.
    fn affords(&self, rarity: f32) -> bool {
        rarity + self.new_mistake_odds < self.affordable && rarity < self.bound.rarity
    }

    pub fn run(mut self) {
        let is_marked = wide::is_marked(&self.seen.text);
        if is_marked {
            self.try_wide();
        }
        if self.seen.text.is_ascii() {
            return;
        }
        let record = self.record;
        for known in record.all_known().filter(|known| known.suspect.mistake.spares_ascii()) {
            let is_open = record.is_expected(known) && self.ranking.candidates.len() == self.first;
            if is_open || record.odds(known) - 8.0 < self.affordable {
                self.try_suspect(known.suspect);
            }
        }
        self.try_western();
        // A C1 control is damage even where the rest of its word is beyond ISO-8859-1.
        if self.is_earlier && self.seen.text.contains(|c| ('\u{80}'..='\u{9F}').contains(&c)) {
            self.try_suspect(*CONTROLS_FOR_SIGNS);
        }
        if READERS.iter().take(2).all(|reader| !self.affords(reader.least)) {
            return;
        }
        if let Some(page) = self.western_page().filter(|_| self.rules_out_legacy_text()) {
            return self.try_other_pages(page);
        }
        if self.leader == self.parent && self.has_only_a_sound_oddity() {
            return;
        }
        let focus = self.focus();
        let has_wide = focus.chars().any(|c| c >= '\u{2E80}' && c != LOST);
        for reader in READERS.iter() {
            let is_possible = has_wide || !reader.is_double_byte;
            if self.affords(reader.least) && is_possible && self.bound.has_reader(reader) {
                self.try_reader(reader, &focus);
            }
        }
        if !is_marked && self.affords(wide_shortlist::SWAPPED) {
            self.try_wide();
        }
    }

    /// Adds the repair of all of the text by this mistake, whatever it costs, if there is one.
    pub fn force(mut self, suspect: Suspect) -> Option<usize> {
        let mut undone = std::mem::take(&mut self.scratch.undone);
        undone.undo(self.seen.gapped(), suspect.mistake);
        let all = undone.all();
        self.best = f32::INFINITY;
        let added =
            if all.contains(&false) { None } else { self.score(suspect, &undone, &all).ok() };
        self.scratch.undone = undone;
        added.flatten()
    }

    /// Whether a long text is odd in one short stretch only, which a search of its own finds sound.
    /// That spares scoring all of the text for each candidate.
    fn has_only_a_sound_oddity(&self) -> bool {
        let (text, Plausibility { oddest, oddness, plain_bits, .. }) =
            (&self.seen.text, self.plausibility());
        let start =
            text[..oddest.start].rmatch_indices(' ').nth(WORDS_AROUND).map_or(0, |it| it.0 + 1);
        let end = text[oddest.end..]
            .match_indices(' ')
            .nth(WORDS_AROUND)
            .map_or(text.len(), |it| oddest.end + it.0);
        let is_small_part =
            text.len() >= LONG && 2 * (end - start) < text.len() && 8.0 * oddness < *plain_bits;
        is_small_part && self.seen.gaps.is_empty() && !text.contains('\n') && {
            let ranking = self.search.rank(GappedText::of(&text[start..end]));
            ranking.candidates[1..].iter().all(|it| it.cost > HOPELESS)
        }
    }

    /// The oddest stretch, in whole words, so that pairs of bytes fall in step.
    fn focus(&self) -> String {
        let (text, oddest) = (&self.seen.text, &self.plausibility().oddest);
        let in_word = |c: char| c >= '@' && c != '|' && c < '\u{2E80}';
        let before = text[..oddest.start].chars().rev();
        let back: usize = before.take_while(|&c| in_word(c)).take(FOCUS).map(char::len_utf8).sum();
        let rest = &text[oddest.start - back..];
        let mut count = 0;
        let end = rest.char_indices().find(|&(at, c)| {
            count += usize::from(!c.is_ascii());
            at >= oddest.len() + back && !in_word(c) || count > FOCUS
        });
        end.map_or(rest, |(at, _)| &rest[..at]).to_owned()
    }

    fn try_reader(&mut self, reader: &Reader, focus: &str) {
        let is_common = reader.rarities[0] <= RAREST_PARTIAL;
        if let Codec::Single(page) = reader.encoding.codec() {
            let lacks = |c: char| c > '\u{9F}' && c != LOST && page.byte(c).is_none();
            let has = |c: char| !c.is_ascii() && page.byte(c).is_some();
            if !focus.contains(has) || !is_common && focus.contains(lacks) {
                return;
            }
        }
        recover(GappedText::of(focus), reader.encoding, true, &mut self.scratch.cells);
        let cells = &self.scratch.cells;
        let foreign = cells.iter().filter(|cell| cell.kind == Kind::Foreign).count();
        let high = cells.iter().filter(|cell| cell.is_byte() && !cell.byte.is_ascii()).count();
        let (good, bad) = shortlist::utf8_signs(cells);
        let gains = (high > foreign || is_common && high >= SHORTEST_PARTIAL)
            .then(|| shortlist::gains(focus, cells, |it| self.affords(reader.rarities[it])));
        let is_rule = |three: &[Cell]| RULES.iter().any(|&it| three.iter().all(|c| c.byte == it));
        if cells.windows(3).any(is_rule) && reader.encoding != WRITERS[*DOS].0 {
            self.try_suspect(reader.suspect(*DOS));
        }
        let may_be_utf8 = (good > bad || good > 0 && is_common)
            && reader.rarities[0] < self.bound.rarity + FOR_UTF8;
        if may_be_utf8 && reader.encoding != Encoding::UTF_8 {
            self.try_suspect(reader.suspect(0));
        }
        let Some(gains) = gains else { return };
        let (effort, new_mistake_odds) = (self.search.effort, self.new_mistake_odds);
        let error = effort.estimate_error.0 + effort.estimate_error.1 * high as f32;
        let error = error.min(self.bound.estimate_error());
        let estimates = reader
            .rarities
            .iter()
            .zip(gains)
            .map(|(rarity, gain)| gain - rarity - new_mistake_odds);
        let is_promising = |own: &Self, &(writer, estimate): &(usize, f32)| {
            estimate + error > own.best_estimate && own.affords(reader.rarities[writer])
        };
        let mut finalists: Vec<_> =
            estimates.enumerate().skip(1).filter(|it| is_promising(self, it)).collect();
        finalists.sort_by(|one, other| other.1.total_cmp(&one.1));
        let mut room = effort.finalists;
        for (writer, estimate) in finalists {
            let suspect = reader.suspect(writer);
            if room > 0
                && is_promising(self, &(writer, estimate))
                && suspect.mistake.written != reader.encoding
            {
                let best = self.best;
                room -= usize::from(self.try_suspect(suspect));
                if self.best < best {
                    self.best_estimate = self.best_estimate.max(estimate - 10.0);
                }
            }
        }
    }

    /// Scores the repair of all sites, and of the best choice of them. Tells whether any was new.
    fn try_suspect(&mut self, suspect: Suspect) -> bool {
        let mistake = suspect.mistake;
        if self.tried.contains(&mistake) {
            return false;
        }
        self.tried.push(mistake);
        let is_comparable = self.seen.gaps.is_empty() && self.record.known(mistake).is_none();
        if is_comparable && self.twins.has_had(&self.seen.text, &suspect) {
            return false;
        }
        let mut undone = std::mem::take(&mut self.scratch.undone);
        undone.undo(self.seen.gapped(), mistake);
        let mut is_new = false;
        if undone.sites.iter().any(|site| site.repair.is_some()) {
            extent::choose_readings(&mut undone, &self.seen.text, mistake);
            let all = undone.all();
            let whole = self.score(suspect, &undone, &all);
            is_new = whole.is_ok();
            let oddest = &self.plausibility().oddest;
            let is_open = |site: &&Site| site.repair.is_some();
            let looks_fine =
                |it: &Site| it.source.end <= oddest.start || it.source.start >= oddest.end;
            let open = || undone.sites.iter().filter(is_open);
            let is_sound = |it: &Candidate| it.is_complete && it.plausibility.oddness < SOUND;
            let is_sound_whole =
                matches!(whole, Ok(Some(it)) if is_sound(&self.ranking.candidates[it]));
            let may_be_partial = open().nth(1).is_some()
                && (open().any(Site::is_conjecture)
                    || (is_new || mistake.written == Encoding::UTF_8)
                        && (self.search.effort.is_thorough || open().any(looks_fine))
                        && suspect.rarity < self.affordable
                        && suspect.rarity + PARTIAL < self.bound.rarity
                        && !is_sound_whole);
            if may_be_partial {
                let chosen = extent::choose_sites(&undone, &self.seen.text);
                let part = (chosen != all).then(|| self.score(suspect, &undone, &chosen));
                is_new |= matches!(part, Some(Ok(_)));
                if let (Ok(Some(whole)), Some(Ok(Some(part)))) = (whole, part) {
                    self.ranking.candidates[whole].extends = part;
                }
            }
        }
        self.scratch.undone = undone;
        is_new
    }

    /// Gives the new candidate's index, or `None` if it is hopeless.
    fn score(
        &mut self,
        suspect: Suspect,
        undone: &Undone,
        chosen: &[bool],
    ) -> Result<Option<usize>, NothingNew> {
        let is_complete = !chosen.contains(&false);
        let edited = undone.apply(self.seen.gapped(), chosen, suspect.mistake);
        let round = Round { seen: &self.seen.text, suspect: &suspect, undone, chosen };
        if round.only_erases() {
            return Ok(None);
        }
        let rounds = self.ranking.candidates[self.parent].rounds
            + measure::of_mistake(&suspect, self.record)
            + round.of_extent();
        let so_far = rounds.cost();
        // The double-byte sets share their kana, and only the language tells whose they are.
        let is_twin = |found: &Candidate| {
            found.edited.text == edited.text
                && (found.is_complete || !is_complete)
                && found.edited.gaps.is_empty()
                && !matches!(suspect.mistake.written.codec(), Codec::Double(_))
                && found.undoes.is_some_and(|(other, _)| {
                    other.rarity <= suspect.rarity || self.record.known(other.mistake).is_some()
                })
        };
        let found = &self.ranking.candidates[self.first..];
        if edited.text == self.seen.text || found.iter().any(is_twin) {
            return Err(NothingNew);
        }
        // The features of the result are not known yet, so take those of the best candidate.
        let best = &self.ranking.candidates[self.leader];
        let limit = match is_complete && suspect.is_western() || self.best.is_infinite() {
            true => f32::INFINITY,
            false => {
                let oddness = best.features.repair_oddness * WEIGHTS.repair_oddness;
                let lead = best.rounds.cost() + oddness - so_far;
                best.plausibility.plain_bits
                    + lead.max(-suspect.rarity - 13.0)
                    + self.search.effort.margin
            }
        };
        let Some(plausibility) = Plausibility::within(&edited.text, suspect.languages, limit)
        else {
            return Ok(None);
        };
        let rounds =
            rounds + round.of_changes(&edited.text, self.plausibility().language, self.record);
        Ok(Some(self.add(suspect, edited, plausibility, rounds, is_complete)))
    }

    fn try_wide(&mut self) {
        for suspect in wide_shortlist::suspects(&self.seen.text, self.plausibility().oddness) {
            let undone = wide::undo(&self.seen.text, suspect.mistake, false);
            let Some((text, _)) = undone.filter(|(text, _)| wide::is_text(text)) else { continue };
            let rounds = self.ranking.candidates[self.parent].rounds
                + measure::of_mistake(&suspect, self.record)
                + measure::of_wide_repair(&self.seen.text, &text);
            let plausibility = Plausibility::of(&text);
            self.add(
                suspect,
                Edited::whole(self.seen.text.len(), text),
                plausibility,
                rounds,
                true,
            );
        }
    }

    fn add(
        &mut self,
        suspect: Suspect,
        edited: Edited,
        plausibility: Plausibility,
        rounds: Features,
        is_complete: bool,
    ) -> usize {
        let (effort, as_it_is) = (self.search.effort, &self.ranking.candidates[0]);
        let seen = (&*as_it_is.edited.text, &as_it_is.plausibility);
        let features = rounds + measure::of_result(&rounds, seen, (&edited.text, &plausibility));
        let cost = features.cost();
        if self.parent == 0 {
            let as_it_is = &mut self.ranking.candidates[0];
            let unearned = measure::unearned_gain(&features, &plausibility);
            as_it_is.features.unearned_gain = as_it_is.features.unearned_gain.min(-unearned);
            as_it_is.cost = as_it_is.features.cost();
        }
        if cost < self.best {
            let is_final = !effort.is_thorough
                && is_complete
                && cost < self.ranking.candidates[self.parent].cost + CLEAR_GAIN
                && (suspect.is_western() || plausibility.oddness < plausibility.plain_bits / 6.0);
            // A rival must make up for its rarity with what is still odd here, or with this one's.
            let lead = suspect.rarity + if is_complete { 0.0 } else { 20.0 } + 13.0;
            let affordable = plausibility.oddness.max(0.0) + effort.slack + lead;
            self.affordable = if is_final { f32::MIN } else { affordable.min(self.affordable) };
            if is_complete {
                let of_repair = PruningBound::of(&edited.text, &plausibility, effort);
                self.bound = self.bound.past_leader(suspect.rarity, of_repair);
            }
            if is_complete && suspect.is_western() {
                let gain = self.ranking.candidates[self.parent].cost - cost;
                self.best_estimate = self.best_estimate.max(gain / 2.0);
            }
            (self.best, self.leader) = (cost, self.ranking.candidates.len());
        }
        let (undoes, extends) = (Some((suspect, self.parent)), self.parent);
        let candidate = Candidate {
            undoes,
            extends,
            edited,
            plausibility,
            rounds,
            features,
            cost,
            is_complete,
        };
        self.ranking.candidates.push(candidate);
        self.ranking.candidates.len() - 1
    }
}

/// A repair gives the text as it is, or what a likelier mistake has given.
struct NothingNew;
