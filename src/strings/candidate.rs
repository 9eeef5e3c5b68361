//! What may be a string.

use std::ops::Range;

use crate::encoding::Encoding;

/// One reading of some bytes.
pub struct Candidate {
    pub range: Range<usize>,
    pub encoding: Encoding,
    /// In bits, less what the ASCII strings within it gain without it.
    pub gain: f32,
    pub text: String,
}

impl Candidate {
    pub fn certain(range: Range<usize>, encoding: Encoding, text: String) -> Self {
        Self { range, encoding, gain: 1e5, text }
    }
}

#[derive(Default)]
pub struct Candidates {
    /// Strings in plain ASCII, in order. They get what the others leave.
    pub ascii: Vec<Range<usize>>,
    pub others: Vec<Candidate>,
}
