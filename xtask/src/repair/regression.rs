//! Softmax regression by Newton's method: the weights under which the right candidates are likeliest.

use std::f64::consts::LN_2;

use mojiscope::internals::mojibake::Cost;

use super::priors::PRIORS;

pub const PARTS: usize = Cost::NAMES.len();
/// How hard each weight is pulled towards its prior.
const RIDGE: f64 = 2.0;
/// The chance that a label is wrong: "sound" text has some real mojibake.
const MISLABELLED: f64 = 1e-3;
const MOST_STEPS: usize = 25;
/// A smaller loss, in bits, is none.
const NEGLIGIBLE: f64 = 1e-5;

pub type Weights = [f64; PARTS];

/// The candidates for one text, and whether each is right.
pub struct Example {
    pub candidates: Vec<([f32; PARTS], bool)>,
    pub importance: f64,
}

impl Example {
    /// The chance of each candidate, and that of the right ones together.
    fn chances(&self, weights: &Weights) -> (Vec<f64>, f64) {
        let total =
            |parts: &[f32; PARTS]| parts.iter().zip(weights).map(|(&a, b)| f64::from(a) * b).sum();
        let mut chances: Vec<f64> = self.candidates.iter().map(|it| total(&it.0)).collect();
        let least = chances.iter().copied().fold(f64::INFINITY, f64::min);
        chances.iter_mut().for_each(|it| *it = (least - *it).exp2());
        let sum: f64 = chances.iter().sum();
        chances.iter_mut().for_each(|it| *it /= sum);
        let right = chances.iter().zip(&self.candidates).filter(|it| it.1.1).map(|it| it.0).sum();
        (chances, right)
    }

    /// In bits.
    pub fn loss(&self, weights: &Weights) -> f64 {
        -((self.chances(weights).1 + MISLABELLED) / (1.0 + MISLABELLED)).log2()
    }
}

fn from_priors(weights: &Weights) -> Weights {
    let priors = PRIORS.to_array();
    std::array::from_fn(|part| weights[part] - f64::from(priors[part]))
}

pub fn loss(examples: &[Example], weights: &Weights) -> f64 {
    RIDGE / 2.0 * from_priors(weights).iter().map(|apart| apart * apart).sum::<f64>()
        + surprise(examples, weights)
}

/// The loss on the examples alone, in bits.
pub fn surprise(examples: &[Example], weights: &Weights) -> f64 {
    examples.iter().map(|it| it.importance * it.loss(weights)).sum()
}

/// Improves on `weights`. The parts that are `held` keep theirs.
pub fn fit(examples: &[Example], mut weights: Weights, held: &[usize]) -> Weights {
    let mut best = loss(examples, &weights);
    for _ in 0..MOST_STEPS {
        let (slope, mut curvature) = derivatives(examples, &weights);
        held.iter().for_each(|&part| curvature[part][part] = 1e30);
        let step = solve(curvature, slope);
        let tried = (0..8).map(|halvings| {
            let moved =
                std::array::from_fn(|part| weights[part] - step[part] / f64::from(1 << halvings));
            (loss(examples, &moved), moved)
        });
        let Some((less, moved)) = tried.into_iter().find(|it| it.0 < best) else { break };
        let gain = best - less;
        (best, weights) = (less, moved);
        if gain < 0.2 {
            break;
        }
    }
    weights
}

/// The gradient of the loss, and an upper bound on its Hessian that is positive definite.
fn derivatives(examples: &[Example], weights: &Weights) -> (Weights, Vec<Weights>) {
    let mut slope = from_priors(weights).map(|apart| RIDGE * apart);
    let mut curvature = vec![[0.0; PARTS]; PARTS];
    (0..PARTS).for_each(|part| curvature[part][part] = RIDGE);
    for example in examples {
        let (chances, right) = example.chances(weights);
        if !(1e-12..1.0 - NEGLIGIBLE).contains(&right) {
            continue;
        }
        let importance = example.importance * right / (right + MISLABELLED);
        let likely = || example.candidates.iter().zip(chances.iter().copied());
        let mut mean = [0.0; PARTS];
        for ((parts, _), chance) in likely() {
            (0..PARTS).for_each(|part| mean[part] += chance * f64::from(parts[part]));
        }
        for ((parts, is_right), chance) in likely().filter(|it| it.0.1 || it.1 > NEGLIGIBLE / 10.0)
        {
            let apart: Weights = std::array::from_fn(|part| f64::from(parts[part]) - mean[part]);
            let share = if *is_right { importance * chance / right } else { 0.0 };
            for part in (0..PARTS).filter(|&part| apart[part] != 0.0) {
                slope[part] += share * apart[part];
                let factor = LN_2 * importance * chance * apart[part];
                (0..PARTS).for_each(|other| curvature[part][other] += factor * apart[other]);
            }
        }
    }
    (slope, curvature)
}

/// Gauss–Jordan elimination, which needs no pivoting for a positive definite matrix.
fn solve(mut matrix: Vec<Weights>, mut values: Weights) -> Weights {
    for pivot in 0..PARTS {
        let row = matrix[pivot];
        for other in (0..PARTS).filter(|&other| other != pivot) {
            let factor = matrix[other][pivot] / row[pivot];
            (0..PARTS).for_each(|column| matrix[other][column] -= factor * row[column]);
            values[other] -= factor * values[pivot];
        }
    }
    std::array::from_fn(|part| values[part] / matrix[part][part])
}
