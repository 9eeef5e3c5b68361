//! What each of some names should be. A name is short, so the others are its evidence.

use std::collections::HashMap;

use rayon::prelude::*;

use super::Restored;
use crate::detect::{Hints, Snippets, read_each};
use crate::diagnosis::{Damage, Text};
use crate::encoding::{Encoding, builtin};
use crate::explain::glyph::{Look, look};
use crate::language;
use crate::mojibake::Chain;

const LOST: char = char::REPLACEMENT_CHARACTER;
/// What divides a path on some system. `:` ends a drive or starts a stream on Windows.
const SEPARATORS: [char; 3] = ['/', '\\', ':'];
/// The encodings that archivers and file servers take a name to be in when nothing says.
const READERS: [Encoding; 8] = [
    Encoding::UTF_8,
    builtin("IBM437"),
    builtin("windows-1252"),
    builtin("ISO-8859-1"),
    builtin("IBM850"),
    builtin("IBM866"),
    builtin("macintosh"),
    builtin("gb18030"),
];
/// The bits by which a reading in the user's encoding must beat a name that is valid as it stands.
const CLEAR_GAIN: f32 = 6.0;

/// One part of a path, beyond ASCII.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Name<'a> {
    pub bytes: &'a [u8],
    /// Whether an archive says that it is UTF-8.
    pub is_marked: bool,
}

/// For each name, given with the number of its folder, what it should be if it is not that already.
pub fn in_folders(names: &[(usize, Name)], given: Option<Encoding>) -> Vec<Option<Restored>> {
    let mut answers = together(&names.iter().map(|it| it.1).collect::<Vec<_>>(), given);
    let mut folders = HashMap::<usize, Vec<usize>>::new();
    for (index, (folder, _)) in names.iter().enumerate() {
        folders.entry(*folder).or_default().push(index);
    }
    if folders.len() < 2 || given.is_some() {
        return answers;
    }
    // One tree can hold folders from several machines, so each folder is heard by itself too.
    let damaged = folders.into_values().filter(|own| own.iter().any(|&it| answers[it].is_some()));
    let heard: Vec<_> = (damaged.collect::<Vec<_>>().into_par_iter())
        .flat_map_iter(|own| {
            let found = together(&own.iter().map(|&it| names[it].1).collect::<Vec<_>>(), None);
            own.into_iter().zip(found)
        })
        .collect();
    for (index, of_folder) in heard {
        if let Some(of_folder) = of_folder {
            let of_tree = answers[index].take();
            answers[index] = of_tree.map(|of_tree| surer(of_tree, of_folder));
        }
    }
    answers
}

/// The surer of two answers. If they differ, the other's odds count against it.
fn surer(a: Restored, b: Restored) -> Restored {
    let (best, other) = if b.confidence > a.confidence { (b, a) } else { (a, b) };
    if best.name == other.name || other.confidence < 0.5 {
        return best;
    }
    let odds = |it: &Restored| it.confidence / (1.0 - it.confidence).max(1e-9);
    Restored { confidence: odds(&best) / (odds(&best) + odds(&other)), ..best }
}

/// For each name, what it should be if it is not that already.
pub fn together(names: &[Name], given: Option<Encoding>) -> Vec<Option<Restored>> {
    let mut all = match given {
        Some(given) => names.iter().map(|name| read_as_told(name, given)).collect(),
        None => read_as_detected(names),
    };
    undo_mojibake(&mut all);
    names.iter().zip(all).map(|(name, restored)| finished(name, restored)).collect()
}

/// A reading that is safe to give as a name. `None` if it is the old one.
pub fn finished(name: &Name, mut restored: Restored) -> Option<Restored> {
    restored.name = without_new_powers(&restored.name, name.bytes);
    restored.lossy = restored.name.contains(LOST);
    (restored.name.as_bytes() != name.bytes).then_some(restored)
}

pub fn decoded(bytes: &[u8], encoding: Encoding, confidence: f64) -> Restored {
    let name = match str::from_utf8(bytes) {
        // Decoding would drop a BOM, which is part of a name.
        Ok(text) if encoding == Encoding::UTF_8 => text.to_owned(),
        _ => encoding.decode(bytes),
    };
    Restored {
        name,
        encoding,
        chain: None,
        confidence,
        lossy: false,
        collides: false,
        tidying: None,
        is_unasked: false,
        is_unzipped: false,
    }
}

fn read_as_detected(names: &[Name]) -> Vec<Restored> {
    let is_known_utf8 = |name: &Name| name.is_marked && str::from_utf8(name.bytes).is_ok();
    // `图片` in GBK is valid UTF-8, so one invalid name puts its unmarked neighbours in doubt.
    let is_all_utf8 = names.iter().all(|name| str::from_utf8(name.bytes).is_ok());
    let is_open = |name: &Name| !is_all_utf8 && !is_known_utf8(name);
    let open: Vec<&[u8]> = names.iter().filter(|it| is_open(it)).map(|it| it.bytes).collect();
    let mut readings = read_each(&open, &Hints::default()).into_iter();
    let read = |name: &Name| {
        let reading = is_open(name).then(|| readings.next()).flatten();
        let (encoding, confidence) = reading.unwrap_or((Encoding::UTF_8, 1.0));
        match encoding.codec().is_ascii_compatible() {
            true => decoded(name.bytes, encoding, confidence),
            // A name that repeats one character can look like UTF-16, which no name is in.
            false => decoded(name.bytes, Snippets::default().encoding_of(name.bytes), 0.5),
        }
    };
    names.iter().map(read).collect()
}

/// The user's encoding holds for every name that is not UTF-8. One that is may be sound, as after
/// an earlier run, so it changes only for a reading that is clearly better.
fn read_as_told(name: &Name, given: Encoding) -> Restored {
    let Ok(text) = str::from_utf8(name.bytes) else { return decoded(name.bytes, given, 1.0) };
    let misread_as = |reader: Encoding| {
        let restored = decoded(&reader.encode(text).ok()?, given, 1.0);
        let chain = format!("{given}>{reader}").parse::<Chain>().ok();
        let chain = chain.filter(|_| reader != Encoding::UTF_8);
        let is_whole = !restored.name.contains(LOST);
        is_whole.then(|| (language::cost(&restored.name), Restored { chain, ..restored }))
    };
    let best = READERS.into_iter().filter_map(misread_as).min_by(|a, b| a.0.total_cmp(&b.0));
    match best {
        Some((cost, restored)) if cost + CLEAR_GAIN < language::cost(text) => restored,
        _ => decoded(name.bytes, Encoding::UTF_8, 1.0),
    }
}

fn undo_mojibake(all: &mut [Restored]) {
    let texts: Vec<_> = all.iter().map(|it| Text { text: &it.name, scope: None }).collect();
    let repairs = Damage::default().learn(&texts);
    // From the end, so that the ranges of earlier repairs still hold.
    for (index, repair) in repairs.into_iter().rev() {
        let restored = &mut all[index];
        let is_only_decoded = restored.chain.is_none() && restored.encoding != Encoding::UTF_8;
        let is_needless = is_only_decoded && repair.confidence < crate::confidence::SURE_ENOUGH;
        if is_needless || restored.name[repair.range.clone()] == repair.replacement {
            continue;
        }
        restored.name.replace_range(repair.range, &repair.replacement);
        restored.confidence = restored.confidence.min(repair.confidence);
        let first = repair.chain.mistakes().next();
        restored.encoding = first.map_or(restored.encoding, |mistake| mistake.written);
        restored.chain = Some(repair.chain);
    }
}

/// `new`, with U+FFFD for each separator, control and `..` that `old` did not have: these could
/// move a file elsewhere, or act on a terminal.
pub fn without_new_powers(new: &str, old: &[u8]) -> String {
    let old = String::from_utf8_lossy(old);
    let has_power =
        |c: char| SEPARATORS.contains(&c) || matches!(look(c), Look::Control | Look::Bidi);
    let is_added = |c: char| has_power(c) && new.matches(c).count() > old.matches(c).count();
    let new: String = new.chars().map(|c| if is_added(c) { LOST } else { c }).collect();
    let is_special = |part: &&str| part.trim_matches(['.', ' ']).is_empty();
    let special_parts = |path: &str| path.split(SEPARATORS).filter(is_special).count();
    if special_parts(&new) <= special_parts(&old) {
        return new;
    }
    let parts = new.split_inclusive(SEPARATORS).chain(new.is_empty().then_some(""));
    let mark = |part: &str| match is_special(&part.trim_end_matches(SEPARATORS)) {
        true => format!("{LOST}{part}"),
        false => part.to_owned(),
    };
    let ends_anew = new.ends_with(SEPARATORS) && !old.ends_with(SEPARATORS);
    parts.map(mark).chain(ends_anew.then(|| LOST.to_string())).collect()
}
