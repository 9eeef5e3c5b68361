//! The repair of a line that a mistake explains from end to end, by tables and without any scoring.

use crate::encoding::Codec;
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::chain::Mistake;
use crate::mojibake::channel::misreadings::{READERS, Suspect};
use crate::mojibake::channel::recover_bytes::byte_in;
use crate::mojibake::evidence::{Evidence, Known, Record};
use crate::mojibake::sift::Signs;
use crate::scan::for_each_batch_of_units;

/// Misread text that is valid UTF-8 at this many bytes, and wrong at none, is no accident.
const PROOF: usize = 4;
const MOST_ROUNDS: usize = 3;
/// The odds of a mistake that hardly a line lacks, if it could have it.
const UNIVERSAL: f32 = -5.0;

/// The repair by known mistakes, and those from the last made to the first; `None` if it takes a search.
pub fn repair(line: &str, signs: Signs, evidence: &Evidence) -> Option<(String, Vec<Suspect>)> {
    let (mut text, mut mistakes, mut was_odd) = (None::<String>, Vec::new(), signs.looks_odd());
    while mistakes.len() < MOST_ROUNDS {
        let (seen, record) = (text.as_deref().unwrap_or(line), evidence.of_round(mistakes.len()));
        let explains =
            |known: &Known| Some((known.suspect, explains(known, record, seen, was_odd)?));
        let (suspect, (repair, is_odd)) = record.all_known().take(2).find_map(explains)?;
        mistakes.push(suspect);
        let may_hide_more =
            evidence.of_round(1).expected().is_some_and(|it| !it.suspect.is_western());
        if !is_odd && (!may_hide_more || mistakes.len() > 1) {
            return Some((repair, mistakes));
        }
        (text, was_odd) = (Some(repair), is_odd);
    }
    None
}

/// The repair of UTF-8 that was read in a Western code page, if the line proves that by itself, or
/// if most lines have had it. The repair may still hide an earlier mistake.
pub fn outer_repair(line: &str, evidence: &Evidence) -> Option<(String, Suspect)> {
    let record = evidence.of_round(0);
    let habit = record.expected().filter(|it| it.suspect.is_western() && record.is_habitual(it));
    let by_habit = habit.and_then(|it| Some((undo(line, it.suspect.mistake)?, it.suspect)));
    let by_proof = || {
        let mut western = READERS[..2].iter().map(|reader| reader.suspect(0));
        let (repair, suspect) = western.find_map(|it| Some((undo(line, it.mistake)?, it)))?;
        // Code that mends mojibake quotes single characters.
        let is_in_word = |(one, next): (char, char)| {
            one.is_alphabetic() && next.is_alphabetic() && !(one.is_ascii() && next.is_ascii())
        };
        let has_word = repair.chars().zip(repair.chars().skip(1)).any(is_in_word);
        (is_proven(&repair) && has_word).then_some((repair, suspect))
    };
    by_habit.or_else(by_proof).filter(|(repair, _)| repair != line && !repair.contains(LOST))
}

fn is_proven(repair: &str) -> bool {
    repair.bytes().filter(|byte| byte & 0xC0 == 0x80).nth(PROOF - 1).is_some()
}

/// The repair, and whether it still looks odd.
fn explains(known: &Known, record: &Record, seen: &str, was_odd: bool) -> Option<(String, bool)> {
    let (suspect, is_habitual) = (known.suspect, record.is_habitual(known));
    if !(suspect.mistake.spares_ascii() && (is_habitual || suspect.is_western())) {
        return None;
    }
    let repair = undo(seen, suspect.mistake)?;
    let signs = Signs::of(&repair);
    let is_sure = match suspect.mistake.written.codec() {
        Codec::Utf8 => suspect.is_western() && is_habitual || is_proven(&repair),
        _ => !signs.looks_odd() && (was_odd || record.odds(known) <= UNIVERSAL),
    };
    let has_lost = signs.may_have_lost && repair.contains(LOST);
    (is_sure && repair != seen && !has_lost).then_some((repair, signs.looks_odd()))
}

/// The inverse of a mistake, if every character has it.
pub fn undo(seen: &str, mistake: Mistake) -> Option<String> {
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

impl Mistake {
    /// Whether both of its encodings have one byte a character, so that most text cannot show it.
    pub fn is_between_code_pages(self) -> bool {
        matches!((self.written.codec(), self.read.codec()), (Codec::Single(_), Codec::Single(_)))
    }

    /// Whether some word of a line beyond ASCII could have come from this mistake, and would be
    /// changed by undoing it. Other lines are no evidence against it.
    pub fn affects(self, line: &str) -> bool {
        let (Codec::Single(written), Codec::Single(read)) =
            (self.written.codec(), self.read.codec())
        else {
            return true;
        };
        let is_changed = |word: &str| {
            let step = |is_changed, c: char| {
                let original = written.char(byte_in(read, c)?).filter(|it| !it.is_control())?;
                Some(is_changed | (original != c))
            };
            word.chars().filter(|c| !c.is_ascii()).try_fold(false, step) == Some(true)
        };
        line.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).any(is_changed)
    }
}
