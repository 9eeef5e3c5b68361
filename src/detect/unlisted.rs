//! Doubts the best of the user's listed encodings, if one that is not listed reads far better.

use super::answer::{Basis, Candidate, Detection, Note};
use super::contest::Contest;
use super::hints::Hints;
use crate::confidence::sureness;
use crate::encoding::Encoding;

/// Bits by which an unlisted encoding must lead, for an even chance that the list is wrong.
const WEIGHT_OF_THE_LIST: f32 = 32.0;

pub fn weigh(detection: &mut Detection, hints: &Hints) {
    let listed = detection.encoding_to_read();
    let is_from_list = detection.basis == Basis::Content && listed != Encoding::UTF_8;
    if hints.among.is_empty() || !is_from_list || detection.mixed {
        return;
    }
    let rank = |among| {
        let hints = Hints { among, ..hints.clone() };
        Contest { lacks_utf8: true, ..Contest::new(&hints) }.among_all(&detection.sample)
    };
    let Some(best) = rank(Vec::new()).swap_remove(0).candidate() else { return };
    if detection.reads_alike(best.encoding) || hints.among.contains(&best.encoding) {
        return;
    }
    // The listed one may be too rare to have entered the open contest.
    let duel = rank(vec![listed, best.encoding]);
    let behind = duel.iter().find(|it| it.encodings.contains(&listed)).map_or(0.0, |it| it.behind);
    let doubt = sureness(behind - WEIGHT_OF_THE_LIST) * best.confidence;
    detection.confidence *= 1.0 - doubt;
    detection.candidates.iter_mut().for_each(|it| it.confidence *= 1.0 - doubt);
    detection.legacy.iter_mut().for_each(|it| it.confidence *= 1.0 - doubt);
    if doubt > detection.confidence {
        let message = format!("{} is not on the list, but reads far better", best.encoding);
        detection.notes.push(Note { kind: "unlisted-encoding", message });
        detection.candidates.insert(1, Candidate { confidence: doubt, behind: None, ..best });
    }
}
