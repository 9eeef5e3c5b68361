//! The stored form of a run: `FOLDER/.mojiscope-undo/RUN/record.jsonl`, beside the originals.
//!
//! Its first line is a [`Header`], and each further line an [`Entry`]. Users keep these files, so a
//! change to them needs a new [`VERSION`], and the old one must stay readable.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::Xxh3;

use crate::diagnosis::UNDO_FOLDER;

pub const VERSION: u32 = 1;
pub const RECORD: &str = "record.jsonl";

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Header {
    pub version: u32,
    /// The subcommand that made the run.
    pub command: String,
    /// In seconds since 1970.
    pub time: u64,
    /// Whether `undo` has been here, and has left the entries that follow.
    #[serde(default)]
    pub is_partly_undone: bool,
}

/// One change. It is recorded before it is made, so it may not have happened.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(tag = "change", rename_all = "lowercase")]
pub enum Entry {
    /// `kept` names the original in the run's folder. `old` and `new` are digests.
    Replaced { path: Name, kept: u64, old: String, new: String },
    /// `to` is the new last component of `path`.
    Renamed { path: Name, to: Name },
    /// A file that did not exist. `new` is its digest.
    Created { path: Name, new: String },
    /// A symbolic link, with its two targets.
    Relinked { path: Name, old: Name, new: Name },
}

/// A path within the folder, which need not be Unicode.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(untagged)]
pub enum Name {
    Text(String),
    Raw(OsString),
}

impl Name {
    pub fn of(path: &Path) -> Self {
        path.to_str().map_or_else(|| Self::Raw(path.into()), |text| Self::Text(text.into()))
    }

    pub fn as_path(&self) -> &Path {
        match self {
            Self::Text(text) => Path::new(text),
            Self::Raw(raw) => Path::new(raw),
        }
    }
}

/// XXH3's 128 bits, in hex. It tells whether a file has been edited, and guards against no forger.
pub fn digest(path: &Path) -> io::Result<String> {
    let mut hasher = Xxh3::new();
    io::copy(&mut BufReader::with_capacity(1 << 16, File::open(path)?), &mut hasher)?;
    Ok(format!("{:032x}", hasher.digest128()))
}

pub fn digest_of(bytes: &[u8]) -> String {
    format!("{:032x}", xxhash_rust::xxh3::xxh3_128(bytes))
}

pub fn write_line(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    out.write_all(&line)
}

/// A run as it is stored.
pub struct Run {
    pub folder: PathBuf,
    pub header: Header,
    pub entries: Vec<Entry>,
}

impl Run {
    /// `None` for a run that was killed before it changed anything.
    pub fn read(folder: PathBuf) -> io::Result<Option<Self>> {
        let path = folder.join(RECORD);
        let damaged =
            |why: String| io::Error::other(format!("its record {} {why}", path.display()));
        match fs::symlink_metadata(&path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            found => found?
                .is_file()
                .then_some(())
                .ok_or_else(|| damaged("is no regular file".into()))?,
        }
        let mut reader = BufReader::new(File::open(&path)?);
        // A line without its end was cut off by a kill, before its change was made.
        let mut lines = std::iter::from_fn(|| {
            let mut line = Vec::new();
            reader
                .read_until(b'\n', &mut line)
                .map(|_| line.ends_with(b"\n").then_some(line))
                .transpose()
        });
        let Some(first) = lines.next().transpose()? else { return Ok(None) };
        let malformed = |error: serde_json::Error| damaged(format!("is damaged ({error})"));
        let version =
            serde_json::from_slice::<serde_json::Value>(&first).map_err(malformed)?["version"]
                .take();
        if version != VERSION {
            return Err(damaged(format!("has format {version}, which needs a newer mojiscope")));
        }
        let header = serde_json::from_slice(&first).map_err(malformed)?;
        let entries: Vec<_> = lines
            .map(|line| serde_json::from_slice(&line?).map_err(malformed))
            .collect::<io::Result<_>>()?;
        Ok((!entries.is_empty()).then_some(Self { folder, header, entries }))
    }
}

/// The folder of a folder's runs, if it has one. A link could lead anywhere, and is refused.
pub fn home_of(folder: &Path) -> io::Result<Option<PathBuf>> {
    let home = folder.join(UNDO_FOLDER);
    match fs::symlink_metadata(&home) {
        Ok(found) if found.is_dir() => Ok(Some(home)),
        Ok(_) => Err(io::Error::other(format!("its {UNDO_FOLDER} is not a folder; remove that"))),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => Err(error),
    }
}

/// The numbers and folders of the runs, the oldest first.
pub fn numbered_runs(home: &Path) -> io::Result<Vec<(u64, PathBuf)>> {
    let mut runs = Vec::new();
    for entry in fs::read_dir(home)? {
        let entry = entry?;
        let number = entry.file_name().to_str().and_then(|name| name.parse().ok());
        if let Some(number) = number.filter(|_| entry.file_type().is_ok_and(|it| it.is_dir())) {
            runs.push((number, entry.path()));
        }
    }
    runs.sort();
    Ok(runs)
}
