//! `mojiscope names`: garbled names in folders and zip files.

use std::borrow::Cow;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde::Serialize;

use super::Status;
use super::batch::{backup_note, warn_of_undo};
use super::input::{self, EncodingName, Input, shell_word};
use super::output::{paint, plural, warn, write_json};
use super::wildcards::expand;
use crate::encoding::Encoding;
use crate::explain::{printable, printable_name};
use crate::names::{self, Archive, Hindrance, Member, Restored, Tidying};
use crate::rewrite::{Done, Guard};
use crate::source::Opened;
use crate::theme::{DIM, STRONG};

/// List and repair garbled file names, in folders and zip files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope names Downloads
  mojiscope names Downloads --apply
  mojiscope names photos.zip -o photos.utf8.zip
  mojiscope names photos.zip -e shift_jis

Nothing changes without --apply or -o. With them, the exit status is 1 if a name was left.")]
pub struct Args {
    /// Folders, files or zip files
    #[arg(required = true, value_name = "PATH")]
    paths: Vec<PathBuf>,

    /// The encoding that the names were written in [default: the detected one]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    /// Also repair names that are decomposed, as macOS writes them, or escaped, as in %C3%A9
    #[arg(long, value_name = "KIND,...", value_delimiter = ',', ignore_case = true, value_parser = tidying())]
    also: Vec<Tidying>,

    /// Rename on disk. Nothing is overwritten, and no link is followed
    #[arg(long, conflicts_with = "output")]
    apply: bool,

    /// Write a copy of the zip file with UTF-8 names
    #[arg(short, long, value_name = "NEW.zip")]
    output: Option<PathBuf>,

    /// Print one JSON object for each name
    #[arg(long)]
    json: bool,
}

fn tidying() -> impl TypedValueParser<Value = Tidying> {
    PossibleValuesParser::new(Tidying::ALL.map(Tidying::name)).try_map(|name| {
        Tidying::ALL
            .into_iter()
            .find(|it| it.name().eq_ignore_ascii_case(&name))
            .ok_or("no such kind")
    })
}

#[derive(Serialize)]
struct NameJson<'a> {
    /// The file or folder; for a member, its zip file.
    path: &'a str,
    member: Option<Cow<'a, str>>,
    name: &'a str,
    encoding: &'static str,
    chain: Option<String>,
    confidence: f64,
    left: Option<&'static str>,
    applied: bool,
}

struct Report<'a> {
    args: &'a Args,
    paths: Vec<PathBuf>,
    given: Option<Encoding>,
    status: Status,
    found: u64,
    /// The encoding of the first doubtful name, to suggest.
    doubted: Option<Encoding>,
}

pub fn run(args: &Args) -> Result<Status> {
    let given = input::optional_encoding(args.encoding.as_ref())?;
    if let Some(given) = given.filter(|it| !it.codec().is_ascii_compatible()) {
        bail!("no file name is in {given}, which lacks ASCII's bytes; name another with -e");
    }
    let paths = args.paths.iter().flat_map(|path| expand(path)).collect();
    let mut report = Report { args, paths, given, status: Status::Fine, found: 0, doubted: None };
    match &args.output {
        Some(output) => report.copy_archive(output)?,
        None => report.list_or_rename()?,
    }
    if let Some(encoding) = report.doubted.filter(|_| !args.json) {
        warn(format_args!("If the doubtful names read right, add -e {encoding} to take them."));
    }
    Ok(report.status)
}

fn as_input(path: &Path) -> Input {
    Input::from(path.as_os_str().to_owned())
}

impl Report<'_> {
    fn list_or_rename(&mut self) -> Result<()> {
        for path in &self.paths.clone() {
            if let Err(error) = self.list_archive(path) {
                self.status = self.status.max(super::report(Err(error))?);
            }
        }
        let roots: Vec<&Path> = self.paths.iter().map(PathBuf::as_path).collect();
        let entries = names::entries_to_tidy(&roots, self.given, &self.args.also, |path, error| {
            warn(format_args!("mojiscope: {}", as_input(path).error(&error)));
            self.status = Status::Trouble;
        });
        let (mut sure, journals) = (0, names::journals(&roots, &entries));
        for mut entry in entries {
            if self.args.apply && entry.restored.hindrance().is_none() {
                match entry.rename(&journals) {
                    Ok(()) => {}
                    Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {
                        entry.restored.collides = true;
                    }
                    Err(error) => {
                        let (old, new) = (printable_name(&entry.path), &entry.restored.name);
                        warn(format_args!("mojiscope: {old}: cannot be renamed to {new}: {error}"));
                        (self.status, self.found) = (Status::Trouble, self.found + 1);
                        continue;
                    }
                }
            }
            sure += u64::from(entry.restored.hindrance().is_none());
            self.print(&entry.path, None, &entry.restored, self.args.apply)?;
        }
        if self.args.json {
        } else if self.found == 0 && self.status == Status::Fine {
            warn("no garbled names");
        } else if sure > 0 && self.args.apply {
            warn(format_args!("renamed {}", plural(sure, "name")));
            journals.iter().for_each(warn_of_undo);
        } else if sure > 0 {
            let paths: Vec<_> = self.paths.iter().map(|it| as_input(it).shell_word()).collect();
            warn(format_args!("{} can be repaired:", plural(sure, "name")));
            warn(format_args!("  mojiscope names {}{} --apply", self.flags(), paths.join(" ")));
        }
        Ok(())
    }

    /// Lists the members of `path`, if it is a zip file.
    fn list_archive(&mut self, path: &Path) -> Result<()> {
        let input = as_input(path);
        let is_read =
            if self.args.apply { !path.is_symlink() && path.is_file() } else { path.is_file() };
        // A file that cannot be read still has a name.
        let Some(Ok(Opened::Seekable(source))) = is_read.then(|| Opened::path(path)) else {
            return Ok(());
        };
        if !Archive::is_likely(&source, Some(path)) {
            return Ok(());
        }
        let archive = Archive::open(source, self.given).with_context(|| input.name())?;
        let (sure, unmarked) = self.list_members(path, archive.members(), false)?;
        if sure + unmarked > 0 && !self.args.json {
            let copy = as_input(&path.with_extension("utf8.zip")).shell_word();
            let what = match sure {
                0 => format!(
                    "{} not marked as UTF-8, which Windows misreads",
                    plural(unmarked, "name")
                ),
                _ => format!("{} can be repaired", plural(sure, "name")),
            };
            warn(format_args!("{}: {what}; write a copy:", input.name()));
            let (flag, file) = (self.flags(), input.shell_word());
            warn(format_args!("  mojiscope names {flag}{file} -o {copy}"));
        }
        self.found += unmarked;
        if self.args.apply && sure > 0 {
            self.status = self.status.max(Status::Fault);
        }
        Ok(())
    }

    fn copy_archive(&mut self, output: &Path) -> Result<()> {
        let [path] = &self.paths.clone()[..] else { bail!("-o takes one zip file; name only one") };
        let input = as_input(path);
        ensure!(!path.is_dir(), "{}: -o is for a zip file; use --apply for a folder", input.name());
        ensure!(output != Path::new("-"), "-o needs a file's name, since the names are printed");
        let Opened::Seekable(source) = input.open()? else {
            bail!("{}: a zip file cannot be read from a pipe; save it first", input.name());
        };
        let archive = Archive::open(source, self.given).with_context(|| input.name())?;
        let cannot_write = |error| anyhow!("{}: {error}", printable_name(output));
        let mut copy = Guard::default().create(output, &[Some(path)]).map_err(cannot_write)?;
        let names = || format!("cannot copy {} to {}", input.name(), printable_name(output));
        archive.write_copy(&mut copy).with_context(names)?;
        // The output may be the input, and Windows refuses to replace a file that is still open.
        let members = archive.members().to_vec();
        drop(archive);
        let backup = copy.commit().map_err(cannot_write)?;
        let (sure, unmarked) = self.list_members(path, &members, true)?;
        if !self.args.json {
            let count = plural(sure + unmarked, "name");
            let (name, backup) = (printable_name(output), backup_note(&Done::Replaced { backup }));
            warn(format_args!("wrote {name}, with {count} changed to UTF-8{backup}"));
        }
        Ok(())
    }

    /// Returns how many names a copy restores, and how many more it marks as UTF-8.
    fn list_members(
        &mut self,
        path: &Path,
        members: &[Member],
        is_copied: bool,
    ) -> Result<(u64, u64)> {
        let (mut sure, mut unmarked) = (0, 0);
        for member in members {
            unmarked += u64::from(member.lacks_mark());
            let Some(restored) = &member.restored else { continue };
            sure += u64::from(restored.hindrance().is_none());
            self.print(path, Some(&member.stored), restored, is_copied)?;
        }
        Ok((sure, unmarked))
    }

    /// Prints at once, so that what was renamed is on record whatever happens next.
    fn print(
        &mut self,
        path: &Path,
        member: Option<&[u8]>,
        restored: &Restored,
        is_acted_on: bool,
    ) -> Result<()> {
        let hindrance = restored.hindrance();
        self.found += 1;
        if is_acted_on && hindrance.is_some_and(|it| it != Hindrance::Unasked) {
            self.status = self.status.max(Status::Fault);
        }
        if hindrance == Some(Hindrance::Doubtful) && self.given.is_none() {
            self.doubted.get_or_insert(restored.encoding);
        }
        let mut line = Vec::new();
        if self.args.json {
            let json = NameJson {
                path: &path.to_string_lossy(),
                member: member.map(String::from_utf8_lossy),
                name: &restored.name,
                encoding: restored.encoding.name(),
                chain: restored.chain.as_ref().map(ToString::to_string),
                confidence: (restored.confidence * 1000.0).floor() / 1000.0,
                left: hindrance.map(Hindrance::name),
                applied: is_acted_on && hindrance.is_none(),
            };
            write_json(&mut line, &json)?;
        } else {
            let member = member.map_or(String::new(), |it| format!(": {}", printable_bytes(it)));
            let (new, percent) = (printable(&restored.name), (restored.confidence * 100.0).floor());
            let why = paint(DIM, format_args!("({}, {percent}%)", restored.cause()));
            let kind = restored.tidying.filter(|_| restored.is_unasked);
            let kind = kind.map_or(String::new(), |it| format!(" {}", it.name()));
            let left =
                hindrance.map_or(String::new(), |it| format!("  left: {}{kind}", it.sentence()));
            writeln!(
                line,
                "{}{member} → {}  {why}{left}",
                printable_name(path),
                paint(STRONG, new)
            )?;
        }
        Ok(io::stdout().write_all(&line)?)
    }

    fn flags(&self) -> String {
        let encoding = self.args.encoding.iter().map(|it| format!("-e {} ", shell_word(it)));
        encoding.chain(self.args.also.iter().map(|it| format!("--also {} ", it.name()))).collect()
    }
}

/// A member's stored name. Bytes that are not UTF-8 appear as `\xNN`.
pub fn printable_bytes(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(text) => printable_name(text),
        Err(_) => name.escape_ascii().to_string(),
    }
}
