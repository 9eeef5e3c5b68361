//! One program wrote an archive, so its names are in one encoding unless they show otherwise.

use super::Restored;
use super::restore::{Name, decoded, finished};
use crate::confidence::SURE_ENOUGH;
use crate::detect::{Candidate, Hints, detect_bytes};
use crate::encoding::Encoding;
use crate::language;

/// The bits that some names must gain by an encoding of their own.
const SWITCH_BITS: f32 = 24.0;
/// Text in its right encoding takes fewer bits a byte than this. A longer name that takes more is
/// heard by itself.
const POOR_BITS_A_BYTE: f32 = 7.0;
const TELLING_LENGTH: usize = 12;
/// The odds by which DOS and Windows prefer an OEM code page for the names in a zip file.
const OEM_ODDS: f64 = 8.0;
/// These are the OEM and the ANSI code page at once. The other OEM pages are named `IBM…`.
const ALSO_OEM: [&str; 6] = ["Shift_JIS", "GBK", "gb18030", "Big5", "EUC-KR", "windows-874"];

/// The names that are read in one encoding.
struct Group {
    encoding: Encoding,
    confidence: f64,
    members: Vec<usize>,
}

/// Revises the answers that only decode a name. Mojibake has evidence of its own.
pub fn settle(names: &[Name], answers: &mut [Option<Restored>], is_from_dos: bool) {
    let mut groups = Vec::<Group>::new();
    for (index, answer) in answers.iter().enumerate() {
        let is_decoded = |it: &&Restored| it.chain.is_none() && it.encoding != Encoding::UTF_8;
        let Some(answer) = answer.as_ref().filter(is_decoded) else { continue };
        let (encoding, confidence) =
            own_reading(names[index].bytes, answer).unwrap_or((answer.encoding, answer.confidence));
        match groups.iter_mut().find(|it| it.encoding == encoding) {
            Some(group) => {
                group.members.push(index);
                group.confidence = group.confidence.max(confidence);
            }
            None => groups.push(Group { encoding, confidence, members: vec![index] }),
        }
    }
    while let Some((from, into)) = cheapest_merger(names, &groups) {
        let moved = std::mem::take(&mut groups[from].members);
        groups[into].members.extend(moved);
        groups.remove(from);
    }
    for mut group in groups {
        let is_reweighed = is_from_dos && prefer_oem(names, &mut group);
        for &index in &group.members {
            if is_reweighed
                || answers[index].as_ref().is_some_and(|it| it.encoding != group.encoding)
            {
                let name = &names[index];
                answers[index] =
                    finished(name, decoded(name.bytes, group.encoding, group.confidence));
            }
        }
    }
}

/// Infinite if the bytes are not valid.
fn bits(bytes: &[u8], encoding: Encoding) -> f32 {
    let text = encoding.decode(bytes);
    if text.contains(char::REPLACEMENT_CHARACTER) { f32::INFINITY } else { language::cost(&text) }
}

/// The encoding that a long name shows by itself, if that pays for leaving the others'.
fn own_reading(bytes: &[u8], answer: &Restored) -> Option<(Encoding, f64)> {
    let as_others = (bytes.len() >= TELLING_LENGTH).then(|| bits(bytes, answer.encoding))?;
    let alone = (as_others > POOR_BITS_A_BYTE * bytes.len() as f32)
        .then(|| detect_bytes(bytes, &Hints::default()))?;
    let own = alone.sure_encoding().ok().filter(|it| it.codec().is_ascii_compatible())?;
    (bits(bytes, own) + SWITCH_BITS < as_others).then_some((own, alone.confidence))
}

/// The group that loses least by being read as another, and that other, unless it loses too much.
fn cheapest_merger(names: &[Name], groups: &[Group]) -> Option<(usize, usize)> {
    let loss = |(from, into): (usize, usize)| {
        let (own, other) = (groups[from].encoding, groups[into].encoding);
        let mut loss = 0.0;
        for bytes in groups[from].members.iter().map(|&it| names[it].bytes) {
            loss += bits(bytes, other) - bits(bytes, own);
            // A large group that clearly differs need not be weighed to its end.
            if loss.is_nan() || loss > 8.0 * SWITCH_BITS {
                return None;
            }
        }
        (loss < SWITCH_BITS).then_some((loss, (from, into)))
    };
    let pairs = (0..groups.len()).flat_map(|from| (0..groups.len()).map(move |into| (from, into)));
    let mergers = pairs.filter(|pair| pair.0 != pair.1).filter_map(loss);
    mergers.min_by(|one, other| one.0.total_cmp(&other.0)).map(|it| it.1)
}

/// The OEM code page that gives a candidate's text, if one does.
fn oem_of(candidate: &Candidate) -> Option<Encoding> {
    let mut alike = [candidate.encoding].into_iter().chain(candidate.equivalent.iter().copied());
    let is_both = ALSO_OEM.contains(&candidate.encoding.name());
    alike.find(|it| is_both || it.name().starts_with("IBM"))
}

/// Weighs the readings of a group anew, with the odds of its system. Returns whether that changes it.
fn prefer_oem(names: &[Name], group: &mut Group) -> bool {
    let lines = group.members.iter().flat_map(|&it| names[it].bytes.iter().chain(b"\n"));
    let lines = Vec::from_iter(lines.copied());
    let detection = detect_bytes(&lines, &Hints::default());
    let weight = |it: &Candidate| it.confidence * oem_of(it).map_or(1.0, |_| OEM_ODDS);
    let candidates = || detection.candidates.iter().filter(|it| it.confidence > 0.0);
    let best = candidates().max_by(|one, other| weight(one).total_cmp(&weight(other)));
    let Some(encoding) = best.and_then(oem_of).filter(|_| !detection.mixed) else { return false };
    let text = encoding.decode(&lines);
    // Many programs write the ANSI code page all the same, so the odds speak only for plain words.
    let is_wordlike = text.chars().all(|c| c.is_ascii() || c.is_alphabetic());
    let is_settled = group.confidence >= SURE_ENOUGH && group.encoding.decode(&lines) == text;
    if is_settled || !is_wordlike || !encoding.codec().is_ascii_compatible() {
        return false;
    }
    // The doubt that any candidate is right stays as it is.
    let belief = candidates().map(|it| it.confidence).sum::<f64>().min(0.99);
    let share = best.map_or(0.0, weight) / candidates().map(weight).sum::<f64>();
    (group.encoding, group.confidence) = (encoding, belief * share);
    true
}
