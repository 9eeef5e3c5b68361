//! How sure is sure enough, for an encoding and for an edit alike.

/// At this confidence an encoding is acted on and an edit is applied. Under it both are only shown.
pub const SURE_ENOUGH: f64 = 0.7;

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
