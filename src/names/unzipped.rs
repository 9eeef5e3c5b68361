//! Names that Info-ZIP's `unzip` has mangled.
//!
//! It takes a name from DOS or Windows to be IBM850, and writes that as Latin-1. `東京` in Shift_JIS
//! becomes bytes that read as `ТНОв` in KOI8-R. A character that Latin-1 lacks becomes `+`, `-` or
//! the like, so in general only the archive still has the name.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::Entry;
use crate::container::Archive;
use crate::detect::{Hints, LATIN_1, read_each};
use crate::encoding::{Encoding, builtin};
use crate::language;
use crate::source::Opened;

const OEM: Encoding = builtin("IBM850");
/// What `unzip` writes for the lines, blocks and few letters that Latin-1 lacks.
const STAND_INS: &[u8] = b"+-_=i\xA6\xAF\x83";
/// The bits by which the names of a folder must read better once `unzip` is undone. It is negative,
/// since leaving a name does less harm than giving it a wrong one.
const LEAST_GAIN: f32 = -2.0;
/// How many folders around a name are searched for its archive, and how many zip files in each.
const MOST_LEVELS: usize = 8;
const MOST_ARCHIVES: usize = 256;

/// The byte that `unzip` writes for a stored one; `None` where that is a stand-in.
fn mangled(byte: u8) -> Option<u8> {
    OEM.decode(&[byte]).chars().next().and_then(|c| u8::try_from(c).ok())
}

/// The stored bytes, as far as they can be told. `None` if `unzip` cannot have written the name.
fn unmangled(name: &[u8]) -> Option<Vec<u8>> {
    OEM.encode(&LATIN_1.decode(name).replace('\u{83}', "ƒ")).ok()
}

fn could_become(stored: &[u8], name: &[u8]) -> bool {
    let fits =
        |(&old, new): (&u8, &u8)| mangled(old).map_or(STAND_INS.contains(new), |it| it == *new);
    stored.len() == name.len() && stored.iter().zip(name).all(fits)
}

fn name_of(entry: &Entry) -> &[u8] {
    entry.path.file_name().unwrap_or_default().as_encoded_bytes()
}

/// Marks the entries that `unzip` has written, and gives each its archive if that is near.
pub fn mark(entries: &mut [Entry]) {
    let mut folders = BTreeMap::<PathBuf, Vec<&mut Entry>>::new();
    let is_suspect =
        |it: &&mut Entry| str::from_utf8(name_of(it)).is_err() && unmangled(name_of(it)).is_some();
    for entry in entries.iter_mut().filter(is_suspect) {
        let path = std::path::absolute(&entry.path).unwrap_or_default();
        folders.entry(path.parent().unwrap_or(&path).to_owned()).or_default().push(entry);
    }
    let mut archives = HashMap::new();
    for (folder, mut own) in folders {
        // A Western name has come through unharmed.
        own.retain(|it| it.restored.name != LATIN_1.decode(name_of(it)) || !is_western(it));
        let is_likely = reads_better_unmangled(&own);
        for entry in own {
            entry.archive = folder.ancestors().take(MOST_LEVELS).find_map(|folder| {
                let near =
                    archives.entry(folder.to_owned()).or_insert_with(|| dos_names_in(folder));
                let same_length = near.get(&name_of(entry).len())?;
                Some(same_length.iter().find(|it| could_become(&it.0, name_of(entry)))?.1.clone())
            });
            entry.restored.is_unzipped = is_likely || entry.archive.is_some();
        }
    }
}

/// Whether most of its letters are ASCII, and none of its others stands beside a stand-in.
fn is_western(entry: &Entry) -> bool {
    let stem = entry.path.file_stem().unwrap_or_default().as_encoded_bytes();
    let count = |is_it: fn(&u8) -> bool| stem.iter().filter(|it| is_it(it)).count();
    count(u8::is_ascii_alphabetic) >= count(|it| !it.is_ascii()) && !has_stand_in(stem)
}

/// Whether a sign that `unzip` writes for a lost byte stands right beside a byte beyond ASCII.
fn has_stand_in(name: &[u8]) -> bool {
    name.windows(2)
        .any(|pair| matches!(pair, [b'+' | 0xA6, 0x80..=0xFF] | [0x80..=0xFF, b'+' | 0xA6]))
}

fn reads_better_unmangled(entries: &[&mut Entry]) -> bool {
    let stored: Vec<_> = entries.iter().filter_map(|it| unmangled(name_of(it))).collect();
    let stored: Vec<&[u8]> = stored.iter().map(Vec::as_slice).collect();
    let readings = stored.iter().zip(read_each(&stored, &Hints::default()));
    let texts: Vec<String> =
        readings.map(|(bytes, (encoding, _))| encoding.decode(bytes)).collect();
    let gain = |(entry, text): (&&mut Entry, &String)| {
        language::cost(&entry.restored.name) - language::cost(text)
    };
    let differs = entries.iter().zip(&texts).any(|(entry, text)| entry.restored.name != *text);
    // Lost bytes leave both readings poor. The stand-ins then tell, if the name as it reads has them too.
    let is_riddled =
        |it: &&&mut Entry| has_stand_in(name_of(it)) && it.restored.name.contains(['+', '¦']);
    3 * entries.iter().filter(is_riddled).count() >= entries.len()
        || differs && entries.iter().zip(&texts).map(gain).sum::<f32>() > LEAST_GAIN
}

/// The parts of the legacy names that a folder's zip files have from DOS or Windows, by their lengths.
fn dos_names_in(folder: &Path) -> HashMap<usize, Vec<(Vec<u8>, PathBuf)>> {
    let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
    let is_zip = |it: &PathBuf| {
        it.extension().is_some_and(|it| it.eq_ignore_ascii_case("zip")) && it.is_file()
    };
    let mut paths: Vec<_> = paths.filter(is_zip).collect();
    paths.sort();
    let mut found = HashMap::<usize, Vec<_>>::new();
    for path in paths.into_iter().take(MOST_ARCHIVES) {
        let source = Opened::path(&path).and_then(|it| it.buffer(0));
        let Ok(archive) = source.and_then(|it| Archive::open(it.source)) else { continue };
        let members = archive.members().iter().filter(|it| it.is_from_dos);
        let mut parts: Vec<_> =
            members.flat_map(|it| it.stored.split(|&byte| byte == b'/')).collect();
        parts.retain(|part| !part.is_ascii());
        parts.sort_unstable();
        parts.dedup();
        for part in parts {
            found.entry(part.len()).or_default().push((part.to_vec(), path.clone()));
        }
    }
    found
}
