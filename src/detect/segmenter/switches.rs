//! What it costs for a word to be in another encoding than the word before it.
//!
//! The costs are learned from the input, so a mix by row or by column soon pays little for its own
//! pattern and much for any other.

use crate::detect::words::{COLUMNS, Gap, Setting};

/// The most classes that one input can have.
pub const CLASSES: usize = 10;
/// The chance of a switch before any has been seen, after each kind of [`Gap`].
const AT_FIRST: [f32; 3] = [1.0 / 512.0, 1.0 / 32.0, 1.0 / 16.0];
/// How many words that first belief is worth.
const WEIGHT_OF_BELIEF: f32 = 2.0;
/// Taken off each count, so that a switch is no evidence for itself.
const DISCOUNT: f32 = 0.9;
/// Counts are halved at this sum, so that a later part of the input can have another pattern.
const MEMORY: f32 = 512.0;
const MOST_BITS: f32 = 18.0;

/// The bits for a word's bytes under each class.
pub type Costs = [f32; CLASSES];

/// How often each class has followed each other.
type Counts = [[f32; CLASSES]; CLASSES];

#[derive(Clone, Default)]
pub struct Switches {
    by_gap: [Counts; 3],
    /// For the first word of a field, and of a line, in each column that has been seen.
    by_column: Vec<[Counts; 2]>,
}

impl Switches {
    pub fn count(&mut self, setting: Setting, from: usize, to: usize) {
        self.by_gap[setting.gap as usize][from][to] += 1.0;
        if setting.gap != Gap::Space {
            let column = usize::from(setting.column).min(COLUMNS - 1);
            if self.by_column.len() <= column {
                self.by_column.resize(column + 1, Default::default());
            }
            self.by_column[column][usize::from(setting.gap == Gap::Line)][from][to] += 1.0;
        }
    }

    pub fn fade(&mut self) {
        let tables = self.by_gap.iter_mut().chain(self.by_column.iter_mut().flatten());
        for row in tables.flatten() {
            let sum: f32 = row.iter().sum();
            if sum > MEMORY {
                row.iter_mut().for_each(|count| *count *= MEMORY / sum);
            }
        }
    }

    /// The cost of a switch before any word has been seen.
    pub fn bits_at_first(setting: Setting) -> f32 {
        -AT_FIRST[setting.gap as usize].log2()
    }

    pub fn bits(&self, setting: Setting, from: usize, to: usize) -> f32 {
        let switch = AT_FIRST[setting.gap as usize];
        let belief = if from == to { 1.0 - switch } else { switch };
        let mut chance = blend(&self.by_gap[setting.gap as usize][from], to, belief);
        if setting.gap != Gap::Space
            && let Some(counts) = self.by_column.get(usize::from(setting.column))
        {
            chance = blend(&counts[usize::from(setting.gap == Gap::Line)][from], to, chance);
        }
        (-chance.log2()).min(MOST_BITS)
    }
}

fn blend(row: &[f32; CLASSES], to: usize, belief: f32) -> f32 {
    let seen = |count: &f32| (count - DISCOUNT).max(0.0);
    (seen(&row[to]) + WEIGHT_OF_BELIEF * belief)
        / (row.iter().map(seen).sum::<f32>() + WEIGHT_OF_BELIEF)
}
