//! The candidates for one text, and how sure each is.

use crate::confidence::SURE_ENOUGH;
use crate::encoding::Codec;
use crate::mojibake::channel::edited::Edited;
use crate::mojibake::channel::misreadings::Suspect;
use crate::mojibake::score::parts::FEW_CHANGES;
use crate::mojibake::score::{Cost, Plausibility};

/// No weighing of a few characters makes it certain.
pub const MOST_CONFIDENCE: f64 = 0.999;
/// A repair that rests on spelling alone must be this likely, or else it is only shown: rare words,
/// flags and names gain nearly as much by chance as garbled words do.
const PROVEN_BY_SPELLING: f64 = 0.97;
/// A sample in which no more different characters change is a coincidence or two, however long.
const FEW_KINDS: f32 = 3.0;
const UNPROVEN: f64 = SURE_ENOUGH - 0.1;

/// The text as it is, or another candidate with one more mistake undone.
pub struct Candidate {
    /// The mistake, and the index of the candidate in which it is undone.
    pub undoes: Option<(Suspect, usize)>,
    /// A candidate that this one agrees with and goes beyond: that one, or a repair of fewer sites.
    pub extends: usize,
    pub edited: Edited,
    pub plausibility: Plausibility,
    /// The parts of `cost` that its rounds have added up.
    pub rounds: Cost,
    pub cost: Cost,
    pub total: f32,
    /// Whether its last round accounts for everything beyond ASCII.
    pub is_complete: bool,
}

impl Candidate {
    /// The confidence in it, if it has this chance of being right.
    fn confidence(&self, chance: f64) -> f64 {
        let Cost { sample, changes, sameness, known_words, .. } = self.cost;
        let is_unproven = self.rests_on_spelling()
            && match sample > 0.0 {
                // Many lines of a language would show a known word. Those of a table need not.
                true => sameness >= 1.0 / FEW_KINDS && known_words <= 0.0,
                false => changes <= FEW_CHANGES && chance < PROVEN_BY_SPELLING,
            };
        chance.min(if is_unproven { UNPROVEN } else { MOST_CONFIDENCE })
    }

    /// Whether it exchanges characters by a code page, and no telling word, stray control, drawing
    /// or other line vouches for that.
    fn rests_on_spelling(&self) -> bool {
        let Cost { utf8_round, wide_round, junk_changed, drawing_mended, known, .. } = self.cost;
        let is_single_byte =
            self.undoes.is_some_and(|it| matches!(it.0.mistake.written.codec(), Codec::Single(_)));
        is_single_byte
            && [utf8_round, wide_round, junk_changed, drawing_mended, known] == [0.0; 5]
            && !self.has_telling_word()
    }

    /// Whether a known word comes to light. One that is only respelled must fit the language of the
    /// words around it, since languages share words but for an accent: Friulian `personâls` is
    /// Latvian `personāls`.
    fn has_telling_word(&self) -> bool {
        let Cost { known_words, respelling_alone, respelling_at_home, .. } = self.cost;
        known_words > 0.0 && (respelling_alone == 0.0 || respelling_at_home > 0.0)
    }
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
        let total = |index: &usize| self.candidates[*index].total;
        (start..self.candidates.len()).min_by(|one, other| total(one).total_cmp(&total(other)))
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
        let least = self.candidates[self.best()].total;
        let odds = self.candidates.iter().map(|it| f64::from(least - it.total).exp2());
        let sum: f64 = odds.clone().sum();
        odds.map(|odds| odds / sum).collect()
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
            (index, self.candidates[index].confidence(sum))
        };
        let is_better = |&step: &usize| step == best || self.candidates[step].total < -1.0;
        let mut steps = path(best).filter(is_better).map(confidence);
        Some(steps.find(|step| step.1 >= SURE_ENOUGH).unwrap_or_else(|| confidence(best)))
    }
}
