//! From a contest's standings to an answer, with each candidate under its usual name.

use super::answer::MOST_CONFIDENCE;
use super::answer::{Basis, Candidate, Detection, LegacyGuess, Note};
use super::contest::{Contest, Standing};
use super::excerpt::SMALL;
use super::words::{Setting, words};
use crate::encoding::{Encoding, builtin};
use crate::scan::is_valid;

const GBK: Encoding = builtin("GBK");
const GB_SUBSETS: [Encoding; 2] = [builtin("GB2312"), GBK];
const GB18030: Encoding = builtin("gb18030");
/// So many words that are nothing like UTF-8 are a text of their own, and no damage.
const ESTABLISHING_WORDS: usize = 8;
/// The bytes that a guess keeps, to show the language.
pub const GUESS_SAMPLE: usize = 4 << 10;

pub fn of_standings(standings: Vec<Standing>, sample: Vec<u8>) -> Detection {
    let (encoding, confidence) = (standings[0].encodings.first().copied(), standings[0].confidence);
    if encoding.is_none() {
        return Detection::unweighed(None, Basis::Binary, confidence);
    }
    let candidates = standings.into_iter().filter_map(Standing::candidate).collect();
    Detection { candidates, sample, ..Detection::unweighed(encoding, Basis::Content, confidence) }
}

/// As [`of_standings`], for text built on ASCII.
pub fn of_extended(standings: Vec<Standing>, sample: Vec<u8>) -> Detection {
    let mut detection = of_standings(standings, sample);
    let Detection { candidates, sample, notes, .. } = &mut detection;
    let is_sound = is_valid(candidates[0].encoding, sample);
    let is_named = candidates.iter().any(|it| GB_SUBSETS.contains(&it.encoding));
    match candidates.iter_mut().enumerate().find(|(_, it)| it.encoding == GB18030 && !is_named) {
        Some((0, best)) if is_sound => {
            let narrowest = GB_SUBSETS.iter().position(|&subset| is_valid(subset, sample));
            name_gbk(best, &GB_SUBSETS[narrowest.unwrap_or(GB_SUBSETS.len())..]);
        }
        // Damage throws a reader out of step, onto pairs that GBK lacks. Only long codes are proof.
        Some((rank, other)) => {
            let read = if rank == 0 { sample } else { &sample[..sample.len().min(SMALL)] };
            if !GB18030.tokens(read).any(|token| token.length == 4 && !token.is_invalid()) {
                name_gbk(other, &[GBK]);
            }
        }
        None => {}
    }
    let winner = candidates[0].encoding;
    notes.extend((!is_sound).then(|| Note::bad_bytes(winner)));
    Detection { encoding: Some(winner), ..detection }
}

/// Ranks the legacy encodings for words that are not UTF-8. `None` if the hints allow none.
pub fn of_legacy(sample: &[u8], contest: Contest) -> Option<Detection> {
    let standings = contest.among_legacy(sample)?;
    let mut detection = of_extended(standings, sample.to_vec());
    let mut setting = Setting::default();
    let unlike_utf8 = words(sample, &mut setting).filter(|word| !word.shape.is_cut());
    let is_established = unlike_utf8.take(ESTABLISHING_WORDS).count() == ESTABLISHING_WORDS;
    let kept = &sample[..sample.len().min(GUESS_SAMPLE)];
    let end = kept.iter().rposition(|&byte| byte < b'0').filter(|_| kept.len() < sample.len());
    detection.legacy = Some(LegacyGuess {
        encoding: detection.candidates[0].encoding,
        confidence: detection.confidence.min(MOST_CONFIDENCE),
        sample: kept[..end.unwrap_or(kept.len())].to_vec(),
        is_established,
    });
    Some(detection)
}

/// Renames a gb18030 candidate, if GBK is among the subsets that hold its text.
fn name_gbk(candidate: &mut Candidate, subsets: &[Encoding]) {
    if let Some((&GBK, narrower)) = subsets.split_last() {
        candidate.encoding = GBK;
        candidate.equivalent = [narrower, &[GB18030]].concat();
    }
}
