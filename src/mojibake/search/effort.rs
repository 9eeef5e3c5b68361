//! How hard one line is searched.

/// A repair that costs more in a stretch by itself will not win in all of its line.
pub const HOPELESS: f32 = 16.0;

/// How wide one search is. All figures are in the language model's bits.
pub struct SearchEffort {
    pub is_thorough: bool,
    /// How much more than its oddness a text can gain.
    pub slack: f32,
    /// How many of a reader's writers are scored in full.
    pub finalists: usize,
    /// How far the shortlist's estimate may fall short, in all and for each byte.
    pub estimate_error: (f32, f32),
    /// By how much a rival may lose and still be scored, to tell how sure the winner is.
    pub margin: f32,
    /// How much odder than it looks a text is taken to be.
    pub unseen_oddness: f32,
}

pub const HURRIED: SearchEffort = SearchEffort {
    is_thorough: false,
    slack: -8.0,
    finalists: 3,
    estimate_error: (0.0, 1.0),
    margin: 8.0,
    unseen_oddness: 0.0,
};
pub const THOROUGH: SearchEffort = SearchEffort {
    is_thorough: true,
    slack: 10.0,
    finalists: 6,
    estimate_error: (8.0, 3.0),
    margin: 20.0,
    unseen_oddness: 0.0,
};
/// For a sample of many lines, whose small gains add up although no stretch is odd.
pub const POOLED: SearchEffort = SearchEffort { unseen_oddness: 24.0, ..THOROUGH };
/// For showing a person the candidates that lose.
pub const PATIENT: SearchEffort = SearchEffort {
    slack: 28.0,
    estimate_error: (26.0, 3.0),
    margin: 44.0,
    unseen_oddness: f32::INFINITY,
    ..THOROUGH
};
