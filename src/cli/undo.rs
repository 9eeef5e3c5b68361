//! `mojiscope undo`: take back the last run on a folder.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::{Context, Result, ensure};
use indicatif::HumanDuration;

use super::Status;
use super::output::{plural, stdout, warn};
use crate::explain::{printable, printable_name};
use crate::rewrite::undo::{self, Left};

/// Take back the last run of fix, convert or names on a folder
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope undo src/
  mojiscope undo --list src/
  mojiscope undo --forget src/

A file that has been edited since is left as it is, and the exit status is 1.")]
pub struct Args {
    /// The folder that the run was given
    #[arg(default_value = ".")]
    folder: PathBuf,

    /// List the runs that can be undone, the latest first
    #[arg(long)]
    list: bool,

    /// Delete the originals of all runs, and keep the files as they are
    #[arg(long, conflicts_with = "list")]
    forget: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let (folder, name) = (&args.folder, printable_name(&args.folder));
    ensure!(
        folder.is_dir(),
        "{name}: not a folder; a file that was named has its original in NAME.bak"
    );
    let mut out = stdout();
    let status = match args {
        Args { list: true, .. } => list(folder, &mut out),
        Args { forget: true, .. } => forget(folder, &mut out),
        _ => restore(folder, &mut out),
    };
    out.flush()?;
    status.context(name)
}

fn changes(files: u64, names: u64) -> String {
    match (files, names) {
        (_, 0) => plural(files, "file"),
        (0, _) => plural(names, "name"),
        _ => format!("{} and {}", plural(files, "file"), plural(names, "name")),
    }
}

fn list(folder: &Path, out: &mut impl Write) -> Result<Status> {
    for run in undo::runs(folder)? {
        let run = run?;
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let age = HumanDuration(now.saturating_sub(Duration::from_secs(run.header.time)));
        let ((files, names), command) = (run.counts(), printable(&run.header.command));
        let rest = if run.header.is_partly_undone { " left by undo" } else { "" };
        writeln!(out, "{command}, {age} ago: {}{rest}", changes(files, names))?;
    }
    Ok(Status::Fine)
}

fn forget(folder: &Path, out: &mut impl Write) -> Result<Status> {
    let said =
        if undo::forget(folder)? { "deleted the originals" } else { "no originals are kept" };
    writeln!(out, "{}: {said}", printable_name(folder))?;
    Ok(Status::Fine)
}

fn restore(folder: &Path, out: &mut impl Write) -> Result<Status> {
    let name = printable_name(folder);
    let Some(undone) = undo::undo(folder)? else {
        warn(format_args!("{name}: nothing to undo; name the folder that the run was given"));
        return Ok(Status::Fault);
    };
    for Left { path, why, original } in undone.left.iter().rev() {
        let kept = original.as_ref().filter(|it| it.is_file());
        let kept =
            kept.map_or(String::new(), |it| format!("; its original is {}", printable_name(it)));
        warn(format_args!("{} was left as it is: {why}{kept}", printable_name(path)));
    }
    let (command, restored) = (printable(&undone.command), changes(undone.files, undone.names));
    writeln!(out, "{name}: undid {command}, and restored {restored}")?;
    Ok(if undone.left.is_empty() { Status::Fine } else { Status::Fault })
}
