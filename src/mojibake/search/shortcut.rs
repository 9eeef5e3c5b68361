//! The repair of a line that a recurring mistake explains from end to end, without any scoring.

use super::prefilter::looks_odd;
use crate::encoding::Codec;
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::chain::Mistake;
use crate::mojibake::channel::misreadings::Suspect;
use crate::mojibake::channel::recover_bytes::byte_in;
use crate::mojibake::evidence::{Evidence, Known, Record};
use crate::scan::for_each_batch_of_units;

/// Misread text that is valid UTF-8 at this many bytes, and wrong at none, is no accident.
const PROOF: usize = 4;
const MOST_ROUNDS: usize = 3;

/// The repair, and the mistakes from the last made to the first; `None` if it takes a search.
pub fn repair(line: &str, evidence: &Evidence) -> Option<(String, Vec<Suspect>)> {
    let (mut text, mut mistakes) = (None::<String>, Vec::new());
    while mistakes.len() < MOST_ROUNDS {
        let (seen, record) = (text.as_deref().unwrap_or(line), evidence.of_round(mistakes.len()));
        let explains = |known: &Known| Some((known.suspect, explains(known, record, seen)?));
        let (suspect, (repair, is_odd)) = record.all_known().take(2).find_map(explains)?;
        mistakes.push(suspect);
        let may_hide_more =
            evidence.of_round(1).expected().is_some_and(|it| !it.suspect.is_western());
        if !is_odd && (!may_hide_more || mistakes.len() > 1) {
            return Some((repair, mistakes));
        }
        text = Some(repair);
    }
    None
}

/// The repair by a habitual mistake of UTF-8, even if it still looks odd, unless some line has had two.
pub fn outer_repair(line: &str, evidence: &Evidence) -> Option<(String, Suspect)> {
    let known = habit(evidence).filter(|_| evidence.of_round(1).expected().is_none())?;
    Some((explains(known, evidence.of_round(0), line)?.0, known.suspect))
}

/// UTF-8 read in a Western code page, if most lines have had that.
pub fn habit(evidence: &Evidence) -> Option<&Known> {
    let record = evidence.of_round(0);
    record.expected().filter(|known| known.suspect.is_western() && record.is_habitual(known))
}

/// The repair, and whether it still looks odd.
fn explains(known: &Known, record: &Record, seen: &str) -> Option<(String, bool)> {
    let (suspect, is_habitual) = (known.suspect, record.is_habitual(known));
    if !(suspect.mistake.spares_ascii() && (is_habitual || suspect.is_western())) {
        return None;
    }
    let repair = undo(seen, suspect.mistake)?;
    let is_odd = looks_odd(&repair);
    let is_sure = match suspect.mistake.written.codec() {
        Codec::Utf8 if suspect.is_western() && is_habitual => true,
        Codec::Utf8 => repair.bytes().filter(|byte| byte & 0xC0 == 0x80).nth(PROOF - 1).is_some(),
        _ => !is_odd && looks_odd(seen),
    };
    (is_sure && repair != seen && !repair.contains(LOST)).then_some((repair, is_odd))
}

/// The inverse of a mistake, if every character has it.
fn undo(seen: &str, mistake: Mistake) -> Option<String> {
    let mut bytes = Vec::with_capacity(seen.len());
    match mistake.read.codec() {
        Codec::Single(page) => {
            // Without a branch on the kind of each character, which would be wrong at every word.
            let mut is_whole = true;
            for_each_batch_of_units(seen, |units| {
                bytes.extend(units.iter().map(|&unit| {
                    let byte = char::from_u32(unit.into()).and_then(|c| byte_in(page, c));
                    is_whole &= byte.is_some();
                    byte.unwrap_or_default()
                }));
            });
            is_whole.then_some(())?;
        }
        _ => bytes = mistake.read.encode(seen).ok()?,
    }
    match mistake.written.codec() {
        Codec::Utf8 => Some(simdutf8::basic::from_utf8(&bytes).ok()?.to_owned()),
        Codec::Single(page) => {
            let mut repair = String::with_capacity(seen.len());
            bytes.iter().try_for_each(|&byte| page.char(byte).map(|c| repair.push(c)))?;
            Some(repair)
        }
        _ => Some(mistake.written.decode(&bytes)),
    }
}
