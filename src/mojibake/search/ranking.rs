//! The candidates for one text, and how sure each is.

use crate::confidence::{SURE_ENOUGH, chances};
use crate::language::Plausibility;
use crate::mojibake::channel::edited::Edited;
use crate::mojibake::channel::misreadings::Suspect;
use crate::mojibake::score::Features;

/// No weighing of a few characters makes it certain.
pub const MOST_CONFIDENCE: f64 = 0.999;

/// The text as it is, or another candidate with one more mistake undone.
pub struct Candidate {
    /// The mistake, and the index of the candidate in which it is undone.
    pub undoes: Option<(Suspect, usize)>,
    /// A candidate that this one agrees with and goes beyond: that one, or a repair of fewer sites.
    pub extends: usize,
    pub edited: Edited,
    pub plausibility: Plausibility,
    /// The features that its rounds have added up.
    pub rounds: Features,
    pub features: Features,
    pub cost: f32,
    /// Whether its last round accounts for everything beyond ASCII.
    pub is_complete: bool,
}

/// The first candidate is the text as it is.
pub struct Ranking {
    pub candidates: Vec<Candidate>,
    /// Whether the text seems to have more kinds of damage than were followed.
    pub is_tangled: bool,
}

impl Ranking {
    /// The index of the cheapest candidate, which may be the text as it is.
    pub fn best(&self) -> usize {
        self.cheapest_from(0).unwrap_or(0)
    }

    fn cheapest_from(&self, start: usize) -> Option<usize> {
        let cost = |index: &usize| self.candidates[*index].cost;
        (start..self.candidates.len()).min_by(|one, other| cost(one).total_cmp(&cost(other)))
    }

    /// The candidate and those that led to it, from the last mistake made to the first.
    pub fn rounds(&self, index: usize) -> Vec<(Suspect, &Edited)> {
        let Some((suspect, parent)) = self.candidates[index].undoes else { return Vec::new() };
        let mut rounds = self.rounds(parent);
        rounds.push((suspect, &self.candidates[index].edited));
        rounds
    }

    /// The chance that each candidate is the right one.
    pub fn chances(&self) -> Vec<f64> {
        chances(self.candidates.iter().map(|it| it.cost))
    }

    /// The repair to offer, and the chance that it is right as far as it goes.
    ///
    /// That is the cheapest one. If it is in doubt only for its last step, it is the one before.
    pub fn choose(&self) -> Option<(usize, f64)> {
        let best = self.cheapest_from(1)?;
        let chances = self.chances();
        let texts: Vec<_> = self.candidates.iter().map(|it| it.edited.marked()).collect();
        let path = |index: usize| {
            let steps = std::iter::successors(Some(index), |&it| Some(self.candidates[it].extends));
            steps.take_while(|&step| step != 0)
        };
        let confidence = |index: usize| {
            // A rival that has lost a character agrees, if it would guess the same letter.
            let letters = texts[index].to_lowercase();
            let is_same = |step: usize| {
                let Edited { text, gaps, .. } = &self.candidates[step].edited;
                texts[step] == texts[index]
                    || gaps.iter().any(|gap| gap.is_lost) && text.to_lowercase() == letters
            };
            let agrees = |&other: &usize| path(other).any(is_same);
            let sum: f64 = (1..chances.len()).filter(agrees).map(|other| chances[other]).sum();
            (index, sum.min(MOST_CONFIDENCE))
        };
        let is_better = |&step: &usize| step == best || chances[step] > 2.0 * chances[0];
        let mut steps = path(best).filter(is_better).map(confidence);
        Some(steps.find(|step| step.1 >= SURE_ENOUGH).unwrap_or_else(|| confidence(best)))
    }
}
