//! Notices that an input has one encoding throughout, so that no word of it is weighed twice.

use super::batches::Reading;
use super::decoded::Decoded;
use super::pieces::Kind;
use crate::detect::Segmenter;
use crate::encoding::Encoding;

#[derive(Default)]
pub struct Uniformity {
    /// The encoding and the confidence of the first piece.
    first: Option<(Encoding, f64)>,
    is_mixed: bool,
}

impl Uniformity {
    pub fn add(&mut self, decoded: &Decoded) {
        self.is_mixed |= decoded.has_utf8;
        for piece in &decoded.pieces.waiting {
            let own = (piece.decoder.encoding(), piece.confidence);
            self.is_mixed |=
                !matches!(piece.kind, Kind::Decoded) || *self.first.get_or_insert(own) != own;
        }
    }

    /// Makes a reading of the same input as plain as it can be with the same result.
    pub fn simplify(&self, reading: &mut Reading) {
        if let (Some((encoding, confidence)), false, Reading::ByWord(segmenter)) =
            (self.first, self.is_mixed, reading)
            && encoding.codec().is_ascii_compatible()
        {
            *segmenter = Segmenter::fixed(encoding, confidence, false);
        }
    }
}
