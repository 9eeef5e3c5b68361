//! Softmax regression by Newton's method: the weights under which the right candidates are likeliest.

use std::f64::consts::LN_2;

use mojiscope::internals::mojibake::Features;

pub const FEATURES: usize = Features::NAMES.len();
/// How hard each weight is pulled towards where it started. A feature whose examples are all out of
/// reach under that weight then keeps it.
const RIDGE: f64 = 1.0;
/// The chance that a label is wrong: "sound" text has some real mojibake.
const MISLABELLED: f64 = 1e-3;
const MOST_STEPS: usize = 25;
/// A smaller loss, in bits, is none.
const NEGLIGIBLE: f64 = 1e-5;

/// In log-odds: a weight of `weights.txt`, over the temperature.
pub type Weights = [f64; FEATURES];

/// The candidates for one text, and whether each is right.
pub struct Example {
    pub candidates: Vec<([f32; FEATURES], bool)>,
    pub importance: f64,
}

impl Example {
    /// The chance of each candidate, and that of the right ones together.
    fn chances(&self, weights: &Weights) -> (Vec<f64>, f64) {
        let cost = |values: &[f32; FEATURES]| {
            values.iter().zip(weights).map(|(&a, b)| f64::from(a) * b).sum()
        };
        let mut chances: Vec<f64> = self.candidates.iter().map(|it| cost(&it.0)).collect();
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

/// The loss on the examples, in bits.
pub fn surprise(examples: &[Example], weights: &Weights) -> f64 {
    examples.iter().map(|it| it.importance * it.loss(weights)).sum()
}

/// Improves on `weights`. The features that are `held` keep theirs.
pub fn fit(examples: &[Example], start: Weights, held: &[usize]) -> Weights {
    let moved_by =
        |weights: &Weights| -> Weights { std::array::from_fn(|it| weights[it] - start[it]) };
    let loss = |weights: &Weights| {
        let squares: f64 = moved_by(weights).iter().map(|apart| apart * apart).sum();
        RIDGE / 2.0 * squares + surprise(examples, weights)
    };
    let (mut weights, mut best) = (start, loss(&start));
    for _ in 0..MOST_STEPS {
        let (slope, mut curvature) = derivatives(examples, &weights, moved_by(&weights));
        held.iter().for_each(|&feature| curvature[feature][feature] = 1e30);
        let step = solve(curvature, slope);
        let tried = (0..8).map(|halvings| {
            let moved = std::array::from_fn(|feature| {
                weights[feature] - step[feature] / f64::from(1 << halvings)
            });
            (loss(&moved), moved)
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
fn derivatives(
    examples: &[Example],
    weights: &Weights,
    moved_by: Weights,
) -> (Weights, Vec<Weights>) {
    let mut slope = moved_by.map(|apart| RIDGE * apart);
    let mut curvature = vec![[0.0; FEATURES]; FEATURES];
    (0..FEATURES).for_each(|feature| curvature[feature][feature] = RIDGE);
    for example in examples {
        let (chances, right) = example.chances(weights);
        if !(1e-12..1.0 - NEGLIGIBLE).contains(&right) {
            continue;
        }
        let importance = example.importance * right / (right + MISLABELLED);
        let likely = || example.candidates.iter().zip(chances.iter().copied());
        let mut mean = [0.0; FEATURES];
        for ((values, _), chance) in likely() {
            (0..FEATURES).for_each(|feature| mean[feature] += chance * f64::from(values[feature]));
        }
        for ((values, is_right), chance) in likely().filter(|it| it.0.1 || it.1 > NEGLIGIBLE / 10.0)
        {
            let apart: Weights =
                std::array::from_fn(|feature| f64::from(values[feature]) - mean[feature]);
            let share = if *is_right { importance * chance / right } else { 0.0 };
            for feature in (0..FEATURES).filter(|&feature| apart[feature] != 0.0) {
                slope[feature] += share * apart[feature];
                let factor = LN_2 * importance * chance * apart[feature];
                (0..FEATURES).for_each(|other| curvature[feature][other] += factor * apart[other]);
            }
        }
    }
    (slope, curvature)
}

/// Gauss–Jordan elimination, which needs no pivoting for a positive definite matrix.
fn solve(mut matrix: Vec<Weights>, mut values: Weights) -> Weights {
    for pivot in 0..FEATURES {
        let row = matrix[pivot];
        for other in (0..FEATURES).filter(|&other| other != pivot) {
            let factor = matrix[other][pivot] / row[pivot];
            (0..FEATURES).for_each(|column| matrix[other][column] -= factor * row[column]);
            values[other] -= factor * values[pivot];
        }
    }
    std::array::from_fn(|feature| values[feature] / matrix[feature][feature])
}
