//! From costs to confidence, and how sure is sure enough, for an encoding and for an edit alike.

use std::sync::LazyLock;

/// At this confidence an encoding is acted on and an edit is applied. Under it both are only shown.
pub const SURE_ENOUGH: f64 = 0.7;

/// The bits of cost that halve a candidate's odds. It is over 1, as the model is surer than it should be.
pub static TEMPERATURE: LazyLock<f32> = LazyLock::new(|| fitted("temperature"));

/// A number of `assets/model/weights.txt`.
pub fn fitted(name: &str) -> f32 {
    let mut lines = include_str!("../assets/model/weights.txt").lines();
    let number = lines.find_map(|line| line.strip_prefix(name)?.strip_prefix(' ')?.parse().ok());
    number.unwrap_or_else(|| panic!("weights.txt has no number for {name}"))
}

/// The chance that each of some candidates is the right one, given their costs in bits:
/// 2^(-cost / temperature), over the sum of that for all.
pub fn chances(costs: impl Iterator<Item = f32> + Clone) -> Vec<f64> {
    let least = costs.clone().fold(f32::MAX, f32::min);
    let odds: Vec<_> = costs.map(|cost| f64::from((least - cost) / *TEMPERATURE).exp2()).collect();
    let sum: f64 = odds.iter().sum();
    odds.into_iter().map(|it| it / sum).collect()
}

/// The chance that a candidate is right, if it leads its only rival by so many bits.
pub fn sureness(lead: f32) -> f64 {
    chances([0.0, lead].into_iter())[0]
}

/// What the new contents rest on.
#[derive(Clone, Copy, Debug)]
pub struct Grounds {
    /// The confidence of the least sure guess that went into them.
    pub confidence: f64,
    /// The confidence that is enough.
    pub threshold: f64,
    /// Whether a legacy encoding was guessed.
    pub is_guess: bool,
    pub is_lossy: bool,
}

impl Grounds {
    /// For contents that the user named or typed.
    pub const CERTAIN: Self =
        Self { confidence: 1.0, threshold: SURE_ENOUGH, is_guess: false, is_lossy: false };

    pub fn is_sure(&self) -> bool {
        self.confidence >= self.threshold
    }
}
