//! Measures detection on source and data files, which are mostly ASCII and seldom prose.

use std::path::PathBuf;

use anyhow::Result;
use mojiscope::Encoding;
use mojiscope::internals::language::identify;
use rayon::prelude::*;

use super::samples::encodings_of;
use crate::packages::{Packages, Use, files, read};

/// The most files of one package, so that none outweighs the rest.
const MOST_OF_A_PACKAGE: usize = 150;
const LONGEST: usize = 256 << 10;
/// For a file whose language has no encoding that holds its signs.
const FOR_SIGNS: [&str; 2] = ["windows-1252", "IBM437"];

/// A text, as it is saved in the commonest legacy encoding of its language that holds it.
pub struct Saved {
    pub encoding: Encoding,
    pub bytes: Vec<u8>,
}

impl Saved {
    pub fn is_read_by(&self, encoding: Encoding) -> bool {
        encoding.decode(&self.bytes) == self.encoding.decode(&self.bytes)
    }
}

/// The files of the packages that can be saved so.
pub fn legacy_files(used: Use) -> Result<Vec<(PathBuf, Saved)>> {
    let (packages, mut all) = (Packages::fetch(used)?, Vec::new());
    for name in &packages.names {
        let paths = files(&packages.path(name), &[]).into_par_iter();
        let own: Vec<_> =
            paths.filter_map(|it| Some((it.clone(), saved(read(&it).ok()?)?))).collect();
        let step = own.len().div_ceil(MOST_OF_A_PACKAGE).max(1);
        all.extend(own.into_iter().step_by(step));
    }
    Ok(all)
}

pub fn run(used: Use, list_misses: bool) -> Result<()> {
    let files = legacy_files(used)?;
    let detections: Vec<_> = files.par_iter().map(|it| mojiscope::detect(&it.1.bytes)).collect();
    let (mut right, mut sure_and_wrong, all) = (0, 0, files.len());
    for ((path, saved), detection) in files.iter().zip(detections) {
        let found = detection.encoding.filter(|_| !detection.mixed);
        let is_right = found.is_some_and(|it| saved.is_read_by(it));
        right += u32::from(is_right);
        sure_and_wrong += u32::from(!is_right && detection.confidence >= 0.9);
        if list_misses && !is_right {
            let Saved { encoding, bytes } = saved;
            let text = encoding.decode(bytes).replace(|c: char| c.is_ascii(), "");
            let (found, start) = (found.map_or("mixed", Encoding::name), text.chars().take(30));
            let (path, start) = (path.display(), start.collect::<String>());
            println!("{path}\t{encoding}\t{found}\t{:.2}\t{start:?}", detection.confidence);
        }
    }
    let percent = 100.0 * f64::from(right) / all as f64;
    println!("{percent:.2}% of {all} files right; {sure_and_wrong} wrong at 0.9 or more");
    Ok(())
}

pub fn saved(text: String) -> Option<Saved> {
    let text =
        Some(text).filter(|it| it.len() <= LONGEST && !it.is_ascii() && !it.contains('\0'))?;
    // A file that names its charset would now name it falsely.
    let start = text.as_bytes()[..text.len().min(1024)].to_ascii_lowercase();
    if start.windows(5).any(|it| it == b"utf-8") {
        return None;
    }
    let [own, _] = encodings_of(identify(&text).map_or("en", |it| it.tag()));
    let encodings =
        own.into_iter().chain(FOR_SIGNS).filter_map(|name| name.parse::<Encoding>().ok());
    encodings
        .into_iter()
        .find_map(|encoding| Some(Saved { encoding, bytes: encoding.encode(&text).ok()? }))
}
