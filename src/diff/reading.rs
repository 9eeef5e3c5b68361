//! How to read each input. The detector ranks the encodings; each input is evidence for the other.

use std::collections::HashSet;
use std::io;

use crate::detect::{Basis, Detection, Effort};
use crate::diagnosis::recognise;
use crate::encoding::{Encoding, RESOLVE_HEAD};
use crate::source::Source;

/// How much of each input's start is compared, to choose among close readings.
const COMPARED_BYTES: usize = 16 << 10;
/// The confidence from which a runner-up is tried against the other input.
const WORTH_TRYING: f64 = 0.001;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    /// The encodings to read the inputs in; `None` to compare their bytes.
    pub text: Option<[Encoding; 2]>,
    /// What to call each. Plain ASCII is read in the other's encoding, and binary data has none.
    pub(super) names: [Option<Encoding>; 2],
}

impl Reading {
    pub const BYTES: Self = Self { text: None, names: [None; 2] };

    /// Detects the encodings that are not `chosen`.
    pub fn of(sources: [&Source; 2], chosen: [Option<Encoding>; 2]) -> io::Result<Self> {
        let heads = [sources[0].read(0, COMPARED_BYTES)?, sources[1].read(0, COMPARED_BYTES)?];
        let detect = |side: usize| match chosen[side] {
            Some(_) => Ok(None),
            None => recognise(sources[side], None, Effort::Thorough).map(Some),
        };
        let (a, b) = rayon::join(|| detect(0), || detect(1));
        let detections = [a?, b?];
        let mut names = [0, 1].map(|side| {
            let head = &heads[side][..heads[side].len().min(RESOLVE_HEAD)];
            let chosen = chosen[side].map(|encoding| encoding.resolve(head));
            chosen.or_else(|| detections[side].as_ref()?.encoding)
        });
        let [Some(a), Some(b)] = names else { return Ok(Self { text: None, names }) };
        // A sample may have missed the one letter beyond ASCII, which UTF-8 most likely reads.
        let mut text = [0, 1].map(|side| {
            detections[side].as_ref().map_or([a, b][side], Detection::encoding_to_read)
        });
        for (side, other) in [(1, 0), (0, 1)] {
            let Some(detection) = &detections[side] else { continue };
            if text[0] == text[1] {
                break;
            }
            if matches!(detection.basis, Basis::Ascii | Basis::Empty) {
                if text[other].codec().is_ascii_compatible() {
                    text[side] = text[other];
                }
            } else {
                text[side] =
                    best_beside(detection, &heads[side], text[other], &heads[other], text[side]);
                names[side] = Some(text[side]);
            }
        }
        Ok(Self { text: Some(text), names })
    }
}

/// Among the readings that the detector finds possible, the one that shares the most words with
/// the other input. A short GBK text is thus not taken for Korean beside its UTF-8 twin, and one
/// changed letter does not move a file to another code page.
fn best_beside(
    detection: &Detection,
    head: &[u8],
    other: Encoding,
    other_head: &[u8],
    best: Encoding,
) -> Encoding {
    // Mojibake is valid UTF-8 too, so another reading of UTF-8 would explain real damage away.
    if detection.basis == Basis::Bom || best == Encoding::UTF_8 {
        return best;
    }
    let other_text = other.decode(other_head);
    let known: HashSet<&str> = words(&other_text).collect();
    let shared = |encoding: Encoding| {
        let text = encoding.decode(head);
        words(&text).filter(|word| known.contains(word) && !word.contains('\u{FFFD}')).count()
    };
    let is_clean =
        !other.tokens(head).any(|it| it.is_invalid() && it.end() < COMPARED_BYTES as u64);
    if is_clean && detection.reads_alike(other) {
        return other;
    }
    let possible = detection.candidates.iter().filter(|it| it.confidence >= WORTH_TRYING);
    let rivals = possible.map(|candidate| candidate.encoding).chain(is_clean.then_some(other));
    let better = |(kept, most): (Encoding, usize), rival| match shared(rival) {
        count if count > most => (rival, count),
        _ => (kept, most),
    };
    // A short text may pass for anything, while its twin's UTF-8 says what to expect.
    let is_like_other =
        is_clean && other == Encoding::UTF_8 && !head.is_ascii() && !head.contains(&0);
    let first = if is_like_other { other } else { best };
    [best].into_iter().chain(rivals).fold((first, shared(first)), better).0
}

/// The runs of characters beyond ASCII.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| c.is_ascii()).filter(|word| !word.is_empty())
}
