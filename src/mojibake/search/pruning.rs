//! Which new mistakes could explain a text at all. The less odd it is, the less a repair can gain,
//! so the commoner its mistake must be. Each bound lies just past the winners on the tuning set.

use super::effort::SearchEffort;
use crate::language::Plausibility;
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::misreadings::Reader;

/// Half-width katakana and marks of loss say so little that they can hide this much oddness.
const HIDDEN: f32 = 20.0;
/// A reader that is the default in some countries only leaves a text at least this odd: with Latin
/// letters, and with others.
const LEFT_BY_LOCAL_READER: [f32; 2] = [6.0, 12.0];
/// How much rarer than the leader's a rival's mistake may be, with nothing to gain.
const RIVALS: f32 = 7.0;

#[derive(Clone, Copy)]
pub struct PruningBound {
    oddness: f32,
    /// Of the rarest mistake.
    pub rarity: f32,
}

impl PruningBound {
    pub fn of(text: &str, plausibility: &Plausibility, effort: &SearchEffort) -> Self {
        let is_mute = |c| matches!(c, '\u{FF61}'..='\u{FF9F}' | LOST);
        let hidden = if text.contains(is_mute) { HIDDEN } else { 0.0 };
        let oddness = plausibility.oddness.max(0.0) + hidden + effort.unseen_oddness;
        Self { oddness, rarity: (1.7 + 0.35 * oddness).max(0.7 * oddness - 7.0) }
    }

    /// The same for a round before the last, which costs this much more, as a rarity.
    pub fn less(self, fee: f32) -> Self {
        Self { rarity: self.rarity - fee, ..self }
    }

    /// What is left once a mistake of this rarity has explained all of the text. `of_repair` is
    /// the bound for its result.
    pub fn past_leader(self, rarity: f32, of_repair: Self) -> Self {
        Self { rarity: self.rarity.min(rarity.max(0.0) + RIVALS + of_repair.rarity), ..self }
    }

    pub fn has_reader(self, reader: &Reader) -> bool {
        reader.languages.is_none()
            || self.oddness > LEFT_BY_LOCAL_READER[usize::from(!reader.is_latin)]
    }

    /// By how much the shortlist's estimate of a winner can fall short.
    pub fn estimate_error(self) -> f32 {
        3.0 + 0.45 * self.oddness
    }
}
