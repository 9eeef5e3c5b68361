//! ID3 tags, whose frames claim Latin-1 and often hold the code page of whoever typed them.
//!
//! Where that claim is false, the transcript has the frames' own bytes, for the diagnosis to decode.
//! Otherwise it has the text that a player shows, which may be mojibake.

mod tag;

use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, PoisonError};

use super::transcript::{Revision, Text, Visit};
use super::{Candidate, Holder, Label, Reading};
use crate::detect::{Company, Hints, LATIN_1, detect_bytes};
use crate::diagnosis::Neighbours;
use crate::encoding::{Encoding, builtin};
use crate::source::{Opened, Source};
use tag::{Frame, Tag, Texts};

/// What players and taggers take Latin-1 to mean.
const CLAIMED: Encoding = builtin("windows-1252");
/// How many tracks of a folder are heard as its album.
const MOST_TRACKS: usize = 64;
/// UTF-8 with so many bytes beyond ASCII is not taken for the legacy text around it.
const EVIDENT_UTF8: usize = 12;

/// The frames that people know by another name.
#[rustfmt::skip]
const NAMES: [(&str, &str); 8] = [
    ("TIT2 TT2", "title"), ("TPE1 TP1", "artist"), ("TALB TAL", "album"), ("TPE2 TP2", "album artist"),
    ("TCOM TCM", "composer"), ("TCON TCO", "genre"), ("COMM COM", "comment"), ("USLT ULT", "lyrics"),
];

struct Song {
    source: Source,
    tag: Tag,
    label: Label,
    /// Whether the user has named the encoding of the legacy frames.
    is_given: bool,
}

pub fn is_it(file: &Candidate) -> bool {
    let is_mpeg = matches!(file.head[..], [0xFF, 0xE2..=0xFD, ..]) || file.extension == "mp3";
    tag::starts_v2(&file.head) || is_mpeg && tag::v1_of(file.source).is_some()
}

pub fn open(file: &Candidate, reading: Reading) -> io::Result<Arc<dyn Holder>> {
    let tag = Tag::read(file.source)?;
    let legacy = legacy_lines(&tag);
    let label = if legacy.is_empty() {
        let unicode = tag.frames.iter().find_map(|frame| frame.texts.as_ref()?.encoding);
        Label::Certain(unicode.unwrap_or(LATIN_1))
    } else if str::from_utf8(&legacy).is_ok() {
        Label::Certain(Encoding::UTF_8)
    } else {
        let company = file.path.map(|path| album_of(path, reading.hints)).unwrap_or_default();
        let claimed = Some(CLAIMED);
        let hints = Hints { declared: claimed, company: company.clone(), ..reading.hints.clone() };
        let detection = detect_bytes(&legacy, &hints);
        let read_as = reading.encoding.unwrap_or(detection.encoding_to_read());
        match read_as.decode(&legacy) == CLAIMED.decode(&legacy) {
            true => Label::Certain(LATIN_1),
            // In the transcript, the English names of the frames could outweigh a short title.
            false => Label::Open { claimed, believed: detection.sure_encoding().ok(), company },
        }
    };
    let is_given = reading.encoding.is_some();
    Ok(Arc::new(Song { source: file.source.clone(), tag, label, is_given }))
}

/// The strings beyond ASCII that claim to be Latin-1.
fn legacy_lines(tag: &Tag) -> Vec<u8> {
    let texts = tag.frames.iter().filter_map(|frame| frame.texts.as_ref());
    let strings = texts.filter(|it| it.encoding.is_none()).flat_map(|it| &it.strings);
    strings.filter(|it| !it.is_ascii()).flat_map(|it| it.iter().chain(b"\n")).copied().collect()
}

/// What the tracks in the folder of `track` show together.
///
/// A folder is heard once, before the first of its tracks is rewritten. Heard again, it would have
/// less evidence for each later track, and the order of the work would change the result.
fn album_of(track: &Path, hints: &Hints) -> Company {
    static ALBUMS: Mutex<BTreeMap<PathBuf, Company>> = Mutex::new(BTreeMap::new());
    let Some(folder) = std::path::absolute(track).ok().and_then(|it| Some(it.parent()?.to_owned()))
    else {
        return Company::default();
    };
    let hear = |folder: &PathBuf| {
        let paths = folder.read_dir().into_iter().flatten().flatten().map(|entry| entry.path());
        let mut paths: Vec<_> =
            paths.filter(|it| it.extension() == track.extension() && it.is_file()).collect();
        paths.sort();
        let tracks = paths.iter().take(MOST_TRACKS).filter_map(|path| {
            let source = Opened::path(path).and_then(|it| it.buffer(0)).ok()?.source;
            Some(legacy_lines(&Tag::read(&source).ok()?))
        });
        Company { outweighs_utf8: false, ..Neighbours::of(tracks, hints).company }
    };
    ALBUMS
        .lock()
        .unwrap_or_else(PoisonError::into_inner)
        .entry(folder)
        .or_insert_with_key(hear)
        .clone()
}

fn place_of(frame: &Frame) -> String {
    let known = NAMES.iter().find(|row| row.0.split(' ').any(|id| id == frame.id));
    let name = known.map_or_else(|| format!("{} frame", frame.id), |row| row.1.to_owned());
    if frame.is_from_v1() { format!("ID3v1 {name}") } else { name }
}

impl Song {
    /// The strings of a frame as the transcript has them.
    ///
    /// Among legacy bytes, a short Unicode text could be decoded along with them. It is left out
    /// until those are repaired.
    fn listed(&self, texts: &Texts) -> Option<Vec<Vec<u8>>> {
        let is_safe = |string: &Vec<u8>| {
            let count = string.iter().filter(|byte| !byte.is_ascii()).count();
            count == 0 || count >= EVIDENT_UTF8 && !self.is_given
        };
        let as_claimed =
            |string: &Vec<u8>| String::from_iter(string.iter().map(|&it| char::from(it)));
        match (&self.label, texts.encoding) {
            (Label::Certain(_), None) => {
                Some(texts.strings.iter().map(|it| as_claimed(it).into_bytes()).collect())
            }
            (Label::Open { .. }, Some(_)) if !texts.strings.iter().all(is_safe) => None,
            _ => Some(texts.strings.clone()),
        }
    }

    /// The new strings of a frame, if it has to be written anew.
    fn revise(&self, frame: &Frame, revision: &mut Revision) -> io::Result<Option<Vec<String>>> {
        let Some((texts, old)) = frame.texts.as_ref().and_then(|it| Some((it, self.listed(it)?)))
        else {
            return Ok(None);
        };
        let place = place_of(frame);
        let new = old.iter().map(|string| revision.of(Text::new(&place, string)));
        let new = new.collect::<io::Result<Vec<_>>>()?;
        let is_mislabelled = matches!(self.label, Label::Open { .. })
            && texts.encoding.is_none()
            && !old.iter().all(|it| it.is_ascii());
        let has_changed = !new.iter().map(String::as_bytes).eq(old.iter().map(Vec::as_slice));
        Ok((has_changed || is_mislabelled).then_some(new))
    }
}

impl Holder for Song {
    fn label(&self) -> Label {
        self.label.clone()
    }

    fn texts(&self, visit: Visit) -> io::Result<()> {
        for frame in &self.tag.frames {
            let (place, strings) =
                (place_of(frame), frame.texts.as_ref().and_then(|it| self.listed(it)));
            strings.iter().flatten().try_for_each(|string| visit(Text::new(&place, string)))?;
        }
        Ok(())
    }

    fn write(&self, revised: &Source, out: &mut dyn Write) -> io::Result<()> {
        let mut revision = Revision::new(revised);
        let frames = self.tag.frames.iter().map(|frame| self.revise(frame, &mut revision));
        let frames = frames.collect::<io::Result<Vec<_>>>()?;
        revision.finish()?;
        let mut copied = 0;
        if frames.iter().any(Option::is_some) {
            self.tag.write(&frames, out)?;
            copied = self.tag.length as u64;
        }
        io::copy(&mut self.source.reader(copied), out).map(drop)
    }

    fn unread(&self) -> Option<&'static str> {
        let mut texts = self.tag.frames.iter().filter_map(|frame| frame.texts.as_ref());
        match self.tag.has_unread {
            true => Some("some frames are compressed, encrypted or malformed, and are not read"),
            false => texts
                .any(|it| self.listed(it).is_none())
                .then_some("some Unicode frames are read only once the legacy ones are repaired"),
        }
    }
}
