//! A second look at a winner that neither UTF-8's structure nor the rest of the file vouches for.

use super::judge::Reading;
use super::odds::{EXPECTED, Odds, Suspect};
use super::search::{Candidate, Searcher};
use super::{caution, ornament};
use crate::encoding::Encoding;

/// What lone letters and drawings count for, beside words that point the same way.
const LONE_LETTERS: f32 = 8.0;

/// Takes from the candidates what they gain only because `text` is no prose, and keeps them best first.
pub fn temper(found: &mut [Candidate], text: &str, reading: &Reading, odds: &Odds) {
    let is_in_doubt = |best: &&Candidate| {
        best.bits < reading.bits
            && odds.bits(&best.suspect) >= EXPECTED
            && !best.is_whole_utf8()
            && !ornament::is_mended(text, &best.edited.text)
    };
    let Some(best) = found.first().filter(is_in_doubt) else { return };
    let noise = (ornament::noise(text, reading) - best.caution).max(0.0);
    let earned = gain_in_words(text, best.suspect, odds);
    let unearned = earned.map_or(0.0, |earned| reading.bits - best.bits - earned);
    for candidate in found.iter_mut() {
        candidate.bits += match candidate.suspect.mistake.written {
            _ if candidate.is_complete && caution::is_western(candidate.suspect) => 0.0,
            Encoding::UTF_8 => noise,
            _ => noise.max(unearned),
        };
    }
    found.sort_by(|one, other| one.bits.total_cmp(&other.bits));
}

/// What a legacy mistake gains on the words of `text`, if it also has ornaments.
fn gain_in_words(text: &str, suspect: Suspect, odds: &Odds) -> Option<f32> {
    let mistake = suspect.mistake;
    let words = ornament::strip(text)
        .filter(|_| mistake.written != Encoding::UTF_8 && mistake.spares_ascii())?;
    let reading = Reading::of(&words);
    let found = Searcher::patient(LONE_LETTERS).search(&words, &reading, odds);
    // Another mistake may stand for it, once the letters that told them apart are gone.
    let same = found.iter().find(|it| it.suspect.mistake.written != Encoding::UTF_8);
    Some(same.map_or(-odds.bits(&suspect), |it| reading.bits - it.bits + LONE_LETTERS))
}
