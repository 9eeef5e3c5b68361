//! `mojiscope names`: garbled names in folders and archives.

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
use crate::container;
use crate::diagnosis::Opaque;
use crate::encoding::Encoding;
use crate::explain::{printable, printable_name};
use crate::names::{self, Archive, Hindrance, Links, Restored, Tidying};
use crate::rewrite::{Done, Guard};
use crate::source::Opened;
use crate::theme::{DIM, STRONG};

/// List and repair garbled file names, in folders, zip files and tar files
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope names Downloads
  mojiscope names Downloads --apply
  mojiscope names photos.zip -o photos.utf8.zip
  mojiscope names backup.tar.gz -o backup.utf8.tar.gz
  mojiscope names photos.zip -e shift_jis

Nothing changes without --apply or -o. With them, the exit status is 1 if a name was left.")]
pub struct Args {
    /// Folders, files, zip files or tar files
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

    /// Write a copy of the zip or tar file with UTF-8 names
    #[arg(short, long, value_name = "NEW")]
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
    /// The file or folder; for a member, its archive.
    path: &'a str,
    member: Option<Cow<'a, str>>,
    /// The stored target, if it is that of a link which changes.
    #[serde(skip_serializing_if = "Option::is_none")]
    link: Option<Cow<'a, str>>,
    name: &'a str,
    encoding: &'static str,
    chain: Option<String>,
    confidence: f64,
    left: Option<&'static str>,
    applied: bool,
}

/// A member's stored name, and the stored target if a row is about its link.
type Stored<'a> = (&'a [u8], Option<&'a [u8]>);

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

/// The way out for names that `unzip` has mangled.
fn point_to(archive: Option<&Path>) {
    let here = std::env::current_dir().unwrap_or_default();
    let archive =
        archive.map_or(Path::new("ARCHIVE.zip"), |it| it.strip_prefix(&here).unwrap_or(it));
    let [old, new] =
        [archive, &archive.with_extension("utf8.zip")].map(|it| as_input(it).shell_word());
    warn("The zip file still has the names that unzip has mangled. Unpack a repaired copy of it:");
    warn(format_args!("  mojiscope names {old} -o {new}"));
}

/// `a.utf8.tar.gz` for `a.tar.gz` or `a.tgz`.
fn name_of_copy(path: &Path, archive: &Archive) -> PathBuf {
    container::gzip::inner_name(path).with_extension(format!("utf8.{}", archive.file.extension()))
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
        let renamed =
            entries.iter().filter(|it| self.args.apply && it.restored.hindrance().is_none());
        let (mut links, mut archives) = (Links::find(&roots, renamed), Vec::new());
        for mut entry in entries {
            if entry.restored.is_unzipped && !archives.contains(&entry.archive) {
                archives.push(entry.archive.clone());
            }
            if self.args.apply && entry.restored.hindrance().is_none() {
                match entry.rename(&journals) {
                    Ok(()) => links.note_renamed(&entry),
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
        for (path, outcome) in links.mend(&journals) {
            let path = printable_name(path);
            match outcome {
                Ok(_) if self.args.json => {}
                Ok(target) => warn(format_args!("{path} now links to {}", printable_name(target))),
                Err(error) => {
                    warn(format_args!("mojiscope: {path}: cannot mend this link: {error}"));
                    self.status = Status::Trouble;
                }
            }
        }
        archives.iter().filter(|_| !self.args.json).for_each(|it| point_to(it.as_deref()));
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

    /// Lists the members of `path`, if it is an archive.
    fn list_archive(&mut self, path: &Path) -> Result<()> {
        let input = as_input(path);
        let is_read =
            if self.args.apply { !path.is_symlink() && path.is_file() } else { path.is_file() };
        // A file that cannot be read still has a name.
        let Some(Ok(Opened::Seekable(source))) = is_read.then(|| Opened::path(path)) else {
            return Ok(());
        };
        if !container::Archive::is_likely(&source, Some(path)) {
            if let Some(kind) =
                source.read(0, 64).ok().and_then(|head| Opaque::unread_archive(&head))
            {
                bail!(
                    "{}: the names in a {kind} file are not read; unpack it, and name that folder",
                    input.name()
                );
            }
            return Ok(());
        }
        let archive = Archive::open_to_tidy(source, self.given, &self.args.also)
            .with_context(|| input.name())?;
        let (rows, unmarked) = rows_of(&archive);
        let sure = self.print_rows(path, &rows, false)?;
        if sure + unmarked > 0 && !self.args.json {
            let copy = as_input(&name_of_copy(path, &archive)).shell_word();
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
        let [path] = &self.paths.clone()[..] else { bail!("-o takes one archive; name only one") };
        let input = as_input(path);
        ensure!(
            !path.is_dir(),
            "{}: -o is for a zip or tar file; use --apply for a folder",
            input.name()
        );
        ensure!(output != Path::new("-"), "-o needs a file's name, since the names are printed");
        let Opened::Seekable(source) = input.packed().open()? else {
            bail!("{}: an archive cannot be read from a pipe; save it first", input.name());
        };
        if let Some(kind) = source.read(0, 64).ok().and_then(|head| Opaque::unread_archive(&head)) {
            bail!(
                "{}: a {kind} file is not read; unpack it, and use --apply on that folder",
                input.name()
            );
        }
        let archive = Archive::open_to_tidy(source, self.given, &self.args.also)
            .with_context(|| input.name())?;
        let cannot_write = |error| anyhow!("{}: {error}", printable_name(output));
        let mut copy = Guard::default().create(output, &[Some(path)]).map_err(cannot_write)?;
        let names = || format!("cannot copy {} to {}", input.name(), printable_name(output));
        archive.write_copy(&mut copy).with_context(names)?;
        // The output may be the input, and Windows refuses to replace a file that is still open.
        let (rows, unmarked) = rows_of(&archive);
        drop(archive);
        let backup = copy.commit().map_err(cannot_write)?;
        let sure = self.print_rows(path, &rows, true)?;
        if !self.args.json {
            let count = plural(sure + unmarked, "name");
            let (name, backup) = (printable_name(output), backup_note(&Done::Replaced { backup }));
            warn(format_args!("wrote {name}, with {count} changed to UTF-8{backup}"));
        }
        Ok(())
    }

    /// Returns how many of them a copy restores.
    fn print_rows(&mut self, path: &Path, rows: &[Row], is_copied: bool) -> Result<u64> {
        for Row { member, link, restored } in rows {
            self.print(path, Some((member, link.as_deref())), restored, is_copied)?;
        }
        Ok(rows.iter().filter(|it| it.restored.hindrance().is_none()).count() as u64)
    }

    /// Prints at once, so that what was renamed is on record whatever happens next.
    fn print(
        &mut self,
        path: &Path,
        member: Option<Stored>,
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
                member: member.map(|it| String::from_utf8_lossy(it.0)),
                link: member.and_then(|it| it.1).map(String::from_utf8_lossy),
                name: &restored.name,
                encoding: restored.encoding.name(),
                chain: restored.chain.as_ref().map(ToString::to_string),
                confidence: (restored.confidence * 1000.0).floor() / 1000.0,
                left: hindrance.map(Hindrance::name),
                applied: is_acted_on && hindrance.is_none(),
            };
            write_json(&mut line, &json)?;
        } else {
            let member = match member {
                Some((name, Some(link))) => {
                    format!(": {}, a link to {}", printable_bytes(name), printable_bytes(link))
                }
                Some((name, None)) => format!(": {}", printable_bytes(name)),
                None => String::new(),
            };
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

/// A name in an archive that should change.
struct Row {
    member: Vec<u8>,
    link: Option<Vec<u8>>,
    restored: Restored,
}

/// The names that a copy restores, and how many more it marks as UTF-8.
fn rows_of(archive: &Archive) -> (Vec<Row>, u64) {
    let rows = archive.members().flat_map(|member| {
        let target = member.link.as_ref().map(|it| it.target.clone());
        [(None, member.restored), (target, member.restored_link)].map(|(link, restored)| {
            Some(Row { restored: restored?.clone(), member: member.stored.clone(), link })
        })
    });
    (rows.flatten().collect(), archive.members().filter(|it| it.lacks_mark).count() as u64)
}

/// A member's stored name. Bytes that are not UTF-8 appear as `\xNN`.
pub fn printable_bytes(name: &[u8]) -> String {
    match str::from_utf8(name) {
        Ok(text) => printable_name(text),
        Err(_) => name.escape_ascii().to_string(),
    }
}
