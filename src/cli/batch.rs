//! Runs a command over files and folders, and sums up what became of them.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use clap::ValueEnum;

use super::input::Input;
use super::output::{plural, warn};
use super::{Status, report};
use crate::diagnosis::{Skipped, walk};
use crate::explain::printable_name;
use crate::rewrite::{Backup, Done, Journal};

const MOST_REFUSALS_LISTED: usize = 1000;

#[derive(Clone, Copy, Default, ValueEnum)]
pub enum BackupMode {
    /// After a repair, a guess or a loss. A run on a folder keeps its originals for `undo` instead
    #[default]
    Auto,
    Always,
    Never,
}

impl From<BackupMode> for Backup {
    fn from(mode: BackupMode) -> Self {
        match mode {
            BackupMode::Auto => Self::Auto,
            BackupMode::Always => Self::Always,
            BackupMode::Never => Self::Never,
        }
    }
}

/// What became of one file.
pub enum Outcome {
    /// It is counted under this word.
    Counted(&'static str, Status),
    /// It was only met in a folder, and is a kind that is not rewritten. It is counted as this.
    Skipped(&'static str),
    /// It was left as it is for this reason, which has been explained.
    Refused(String),
}

#[derive(Default)]
pub struct Batch {
    counts: BTreeMap<&'static str, u64>,
    opaque: BTreeMap<&'static str, u64>,
    journals: Vec<Journal>,
    skipped: Skipped,
    /// The first ones, each with its reason.
    refusals: Vec<String>,
    refused: u64,
    pub status: Status,
}

impl Batch {
    /// `work` is given each file, and the journal of the folder that it was found in.
    pub fn run(
        command: &'static str,
        inputs: &[Input],
        mut work: impl FnMut(&Input, Option<&Journal>) -> Result<Outcome>,
    ) -> Result<Self> {
        let mut batch = Self::default();
        for input in Input::or_stdin(inputs) {
            let Some(folder) = input.path().filter(|path| Path::is_dir(path)) else {
                batch.add(work(&input, None), &input)?;
                continue;
            };
            let (mut files, journal) = (walk(folder), Journal::new(folder, command));
            for file in files.by_ref() {
                match file.map(|path| Input::from(path.into_os_string())) {
                    Ok(file) => batch.add(work(&file, Some(&journal)), &file)?,
                    Err(error) => batch.add(Err(error.into()), &input)?,
                }
            }
            let Skipped { ignored, backups, special } = files.skipped();
            batch.skipped.ignored += ignored;
            batch.skipped.backups += backups;
            batch.skipped.special += special;
            batch.journals.push(journal);
        }
        Ok(batch)
    }

    fn add(&mut self, outcome: Result<Outcome>, input: &Input) -> Result<()> {
        let (status, refusal) = match outcome {
            Ok(Outcome::Counted(word, status)) => {
                *self.counts.entry(word).or_default() += 1;
                (status, None)
            }
            Ok(Outcome::Skipped(noun)) => {
                *self.opaque.entry(noun).or_default() += 1;
                (Status::Fine, None)
            }
            Ok(Outcome::Refused(why)) => (Status::Fault, Some(format!("{}: {why}", input.name()))),
            Err(error) => {
                let why = format!("{error:#}");
                (report(Err(error))?, Some(why))
            }
        };
        self.refused += u64::from(refusal.is_some());
        self.refusals.extend(refusal.filter(|_| self.refused <= MOST_REFUSALS_LISTED as u64));
        self.status = self.status.max(status);
        Ok(())
    }

    pub fn warn_of_skipped(&self) {
        let Skipped { ignored, backups, special } = self.skipped;
        let walked = [("backup", backups), ("ignored path", ignored), ("special file", special)];
        let counts = self.opaque.iter().map(|(&noun, &count)| (noun, count)).chain(walked);
        let counts: Vec<_> = counts.filter(|it| it.1 > 0).map(|it| plural(it.1, it.0)).collect();
        if !counts.is_empty() {
            warn(format_args!("skipped {}", counts.join(", ")));
        }
    }

    /// Says nothing of a single file, whose own message has said it all.
    pub fn warn_of_all(&self) {
        self.warn_of_skipped();
        self.journals.iter().for_each(warn_of_undo);
        let files = self.counts.values().sum::<u64>() + self.refused;
        if files < 2 && self.journals.is_empty() {
            return;
        }
        let mut counts: Vec<_> =
            self.counts.iter().map(|(word, count)| format!("{count} {word}")).collect();
        counts.extend((self.refused > 0).then(|| format!("{} refused", self.refused)));
        let colon = if counts.is_empty() { "" } else { ": " };
        warn(format_args!("{}{colon}{}", plural(files, "file"), counts.join(", ")));
        self.refusals.iter().for_each(|refusal| warn(format_args!("  {refusal}")));
        if let more @ 1.. = self.refused - self.refusals.len() as u64 {
            warn(format_args!("  and {more} more"));
        }
    }
}

/// The end of a sentence that says that a file has been replaced.
pub fn backup_note(done: &Done) -> String {
    match done {
        Done::Replaced { backup: Some(path) } => {
            format!("; the original is kept as {}", printable_name(path))
        }
        Done::WouldReplace { with_backup: true } => ", with a backup".to_owned(),
        _ => String::new(),
    }
}

pub fn warn_of_undo(journal: &Journal) {
    if journal.is_used() {
        let folder = Input::from(journal.folder().as_os_str().to_owned());
        warn(format_args!("to take this run back: mojiscope undo {}", folder.shell_word()));
    }
}

pub fn warn_of_backup(path: &Path, backup: Option<PathBuf>) {
    if let Some(backup) = backup {
        warn(format_args!(
            "{}: the original is kept as {}",
            printable_name(path),
            printable_name(backup)
        ));
    }
}
