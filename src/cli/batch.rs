//! Runs a command over files and folders, and sums up what became of them.

use std::collections::BTreeMap;
use std::io::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::ValueEnum;

use super::containers;
use super::folder_run::for_each_file;
use super::input::Input;
use super::output::{plural, warn};
use super::{Status, report};
use crate::detect::Hints;
use crate::diagnosis::{Filter, Neighbours, Skipped, walk};
use crate::encoding::Encoding;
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

/// The flags that choose a folder's files.
#[derive(clap::Args)]
#[group(id = "walk")]
pub struct WalkArgs {
    /// Leave out the files that match this, as a line of .gitignore would; also named ones
    #[arg(long, value_name = "GLOB")]
    exclude: Vec<String>,

    /// In a folder, also take the files that .gitignore and the like leave out
    #[arg(long)]
    no_ignore: bool,

    /// In a folder, also open workbooks, documents, gzip files, dBASE tables and music tags
    #[arg(long)]
    containers: bool,
}

/// One command's work on files and folders.
pub struct Run<'a> {
    pub command: &'static str,
    pub inputs: &'a [Input],
    pub walk: &'a WalkArgs,
    /// What narrows the guess at a folder's encodings; `None` if no encoding is guessed.
    pub hints: Option<&'a Hints>,
    /// Whether the files of a folder may be worked on side by side.
    pub is_parallel: bool,
}

/// The folder that a file was found in.
pub struct Folder {
    pub journal: Journal,
    pub neighbours: Neighbours,
}

/// `hints` with what the folder of a file shows.
pub fn hints_within(hints: &Hints, folder: Option<&Folder>) -> Hints {
    let company = folder.map(|it| it.neighbours.company.clone()).unwrap_or_default();
    Hints { company, ..hints.clone() }
}

/// What became of one file.
pub enum Outcome {
    /// It is counted under this word.
    Counted(&'static str, Status),
    /// The same, and under the encodings that it was read as.
    Decoded(&'static str, Vec<Encoding>, Status),
    /// It was only met in a folder, and is a kind that is not rewritten. It is counted as this.
    Skipped(&'static str),
    /// It was left as it is for this reason, which has been explained.
    Refused(String),
}

#[derive(Default)]
pub struct Batch {
    counts: BTreeMap<&'static str, u64>,
    /// For each of those words, the files by their encodings.
    encodings: BTreeMap<&'static str, BTreeMap<String, u64>>,
    opaque: BTreeMap<&'static str, u64>,
    journals: Vec<Journal>,
    skipped: Skipped,
    /// The first ones, each with its reason.
    refusals: Vec<String>,
    refused: u64,
    pub status: Status,
}

impl Run<'_> {
    /// `work` is given each file, the folder that it was found in, and where to print.
    pub fn each(
        &self,
        out: &mut (dyn Write + Send),
        work: impl Fn(&Input, Option<&Folder>, &mut (dyn Write + Send)) -> Result<Outcome> + Sync,
    ) -> Result<Batch> {
        let filter = Filter::new(&self.walk.exclude, self.walk.no_ignore).context("--exclude")?;
        let mut batch = Batch::default();
        for input in Input::or_stdin(self.inputs) {
            let Some(path) = input.path().filter(|path| Path::is_dir(path)) else {
                match input.path().is_some_and(|path| filter.excludes(path, None)) {
                    true => batch.skipped.ignored += 1,
                    false => {
                        let outcome = work(&input, None, out);
                        // A message belongs after the results before it.
                        out.flush()?;
                        batch.add(outcome, &input)?;
                    }
                }
                continue;
            };
            let (mut walk, mut files) = (walk(path, &filter), Vec::new());
            for file in walk.by_ref() {
                match file {
                    Ok(file) => files.push(file),
                    Err(error) => batch.add(Err(error.into()), &input)?,
                }
            }
            let neighbours =
                self.hints.map(|it| Neighbours::of_files(&files, it)).unwrap_or_default();
            let folder = Folder { journal: Journal::new(path, self.command), neighbours };
            let workers = if self.is_parallel { rayon::current_num_threads() } else { 1 };
            let work = |file: &Input, out: &mut (dyn Write + Send)| match self.walk.containers {
                true => work(file, Some(&folder), out),
                false => match work(&file.packed(), Some(&folder), out) {
                    Ok(Outcome::Skipped(_)) if containers::is_container(file) => {
                        Ok(Outcome::Skipped(containers::NOUN))
                    }
                    outcome => outcome,
                },
            };
            for_each_file(&files, workers, out, work, |file, outcome| batch.add(outcome, file))?;
            let Skipped { ignored, backups, special } = walk.skipped();
            batch.skipped.ignored += ignored;
            batch.skipped.backups += backups;
            batch.skipped.special += special;
            batch.journals.push(folder.journal);
        }
        Ok(batch)
    }
}

impl Batch {
    fn add(&mut self, outcome: Result<Outcome>, input: &Input) -> Result<()> {
        let (status, refusal) = match outcome {
            Ok(Outcome::Counted(word, status)) => {
                *self.counts.entry(word).or_default() += 1;
                (status, None)
            }
            Ok(Outcome::Decoded(word, encodings, status)) => {
                let names: Vec<_> = encodings.iter().map(|it| it.name()).collect();
                let name = if names.is_empty() { "ASCII".to_owned() } else { names.join(" + ") };
                *self.encodings.entry(word).or_default().entry(name).or_default() += 1;
                return self.add(Ok(Outcome::Counted(word, status)), input);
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
            let has_containers = self.opaque.contains_key(containers::NOUN);
            let hint = if has_containers {
                "; --containers opens workbooks, tables, tags and gzip"
            } else {
                ""
            };
            warn(format_args!("skipped {}{hint}", counts.join(", ")));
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
        let count = |(word, count): (&&str, &u64)| {
            let by_encoding = self.encodings.get(word).into_iter().flatten();
            let by_encoding: Vec<_> =
                by_encoding.map(|(name, count)| format!("{count} {name}")).collect();
            match by_encoding.is_empty() {
                true => format!("{count} {word}"),
                false => format!("{count} {word} ({})", by_encoding.join(", ")),
            }
        };
        let mut counts: Vec<_> = self.counts.iter().map(count).collect();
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
