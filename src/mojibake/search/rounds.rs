//! Undoing one mistake after another, for as long as the best candidate changes.

use super::effort::SearchEffort;
use super::one_round::{OneRound, Scratch};
use super::ranking::{Candidate, Ranking};
use crate::encoding::Encoding;
use crate::language::Plausibility;
use crate::mojibake::channel::edited::{Edited, GappedText};
use crate::mojibake::channel::misreadings::SHUFFLES;
use crate::mojibake::evidence::Evidence;
use crate::mojibake::score::Features;

/// How many candidates are searched for one more round: enough for three rounds in two fields.
const MOST_SEARCHES: usize = 9;
/// A text that is this odd may hide more than one mistake.
const STILL_ODD: f32 = 20.0;
/// A longer text with many kinds of damage is better searched in parts.
const LONGEST_TANGLE: usize = 200;

pub struct Search<'a> {
    pub evidence: &'a Evidence,
    pub effort: &'a SearchEffort,
}

fn is_still_odd(plausibility: &Plausibility) -> bool {
    plausibility.oddness > STILL_ODD.max(plausibility.plain_bits / 4.0)
}

impl Search<'_> {
    pub fn rank(&self, seen: GappedText) -> Ranking {
        let mut plausibility = Plausibility::of(seen.text);
        if let Some(bits) = crate::language::respelled::bits(seen.text) {
            plausibility.bits.least = plausibility.bits.least.min(bits);
        }
        let as_it_is = Candidate {
            undoes: None,
            extends: 0,
            edited: Edited::unchanged(seen),
            plausibility,
            rounds: Features::default(),
            features: Features::default(),
            cost: 0.0,
            is_complete: false,
        };
        let mut ranking = Ranking { candidates: vec![as_it_is], is_tangled: false };
        let (mut searched, mut scratch) = (Vec::new(), Scratch::default());
        let mut is_shuffle_tried = !self.effort.is_thorough;
        loop {
            while let Some(next) = next_to_search(&ranking, &searched) {
                let Candidate { is_complete, plausibility, .. } = &ranking.candidates[next];
                let is_patchy = next > 0 && !is_complete && plausibility.oddness > 2.0 * STILL_ODD;
                if searched.len() == MOST_SEARCHES || is_patchy && seen.text.len() > LONGEST_TANGLE
                {
                    ranking.is_tangled = !is_complete;
                    return ranking;
                }
                searched.push(next);
                OneRound::new(self, &mut ranking, next, &mut scratch).run();
            }
            let best = &ranking.candidates[ranking.best()];
            let is_explained = ranking
                .rounds(ranking.best())
                .iter()
                .any(|it| it.0.mistake.written == Encoding::UTF_8)
                || !is_still_odd(&best.plausibility)
                || !is_still_odd(&ranking.candidates[0].plausibility);
            if std::mem::replace(&mut is_shuffle_tried, true) || is_explained {
                return ranking;
            }
            self.try_shuffles(&mut ranking, &mut scratch);
        }
    }

    /// Undoes each shuffle on trial, once and twice over, although it gains nothing by itself.
    fn try_shuffles(&self, ranking: &mut Ranking, scratch: &mut Scratch) {
        for &suspect in SHUFFLES.iter() {
            let mut from = 0;
            for _ in 0..2 {
                let trial = OneRound::new(self, ranking, from, scratch).force(suspect);
                let Some(trial) = trial else { break };
                OneRound::new(self, ranking, trial, scratch).run();
                from = trial;
            }
        }
    }
}

/// The best candidate; or a whole round of UTF-8, which may lead to more than it gains by itself.
fn next_to_search(ranking: &Ranking, searched: &[usize]) -> Option<usize> {
    let best = ranking.best();
    if !searched.contains(&best) {
        return Some(best);
    }
    let leads_on = |&(index, it): &(usize, &Candidate)| {
        it.undoes.is_some_and(|(suspect, parent)| {
            let before = &ranking.candidates[parent].plausibility;
            let is_sound =
                it.features.spoiled == 0.0 && it.plausibility.plain_bits < before.plain_bits;
            suspect.mistake.written == Encoding::UTF_8 && (is_sound || suspect.is_western())
        }) && it.is_complete
            && it.plausibility.oddness > STILL_ODD / 2.0
            && !searched.contains(&index)
    };
    let open = ranking.candidates.iter().enumerate().filter(leads_on);
    let next = open.min_by(|one, other| one.1.cost.total_cmp(&other.1.cost));
    next.map(|it| it.0).filter(|_| searched.len() + 3 < MOST_SEARCHES)
}
