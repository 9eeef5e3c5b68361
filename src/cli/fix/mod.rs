//! `mojiscope fix`. Every way to run it is a view of the same edits.

mod code;
mod findings;
mod json;
mod patch;

use std::ffi::OsString;
use std::io::{self, BufWriter, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail};
use clap::ValueEnum;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use super::advice::{opaque_refusal, spared_note, warn_of_candidates};
use super::annotations::{Annotations, OutputFormat};
use super::batch::{BackupMode, Outcome, Run, WalkArgs, backup_note, hints_within, warn_of_backup};
use super::containers::{create_output, has_transcript, refuse_to_print};
use super::input::{self, EncodingName, Input, optional_encoding};
use super::output::{data_stdout, stdout, warn};
use super::{Status, hints};
use crate::cleanup::Cleanup;
use crate::container::Reading;
use crate::cure::Language;
use crate::encoding::Encoding;
use crate::explain::printable_name;
use crate::fix::{Block, FindError, Finder, OnError, Options, Summary};
use crate::format::{FORMATS, Format};
use crate::mojibake::Chain;
use crate::rewrite::{Done, Guard, Refusal, RepairError, Rewritten, is_same_file};
use crate::source::{Buffered, Source};
use findings::Findings;
use patch::Patch;

/// Repair mojibake: text that was decoded in the wrong encoding
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope fix --text 'cafÃ©'                     café
  mojiscope fix --explain --text '淇濆瓨'          what happened, and how to stop it
  mojiscope fix --code python --text 'cafÃ©'       code that undoes it in your program
  mojiscope fix export.csv -o clean.csv
  mojiscope fix --also nfc,pdf --field text a.jsonl
  mojiscope fix --check docs/                      exit 1 if any file is damaged
  mojiscope fix --diff src/                        see the changes first
  mojiscope fix --chain 'UTF-8>GBK' --in-place names.txt")]
pub struct Args {
    /// Files in any encoding, and folders; without one, or with `-`, standard input
    #[arg(value_name = "PATH")]
    files: Vec<Input>,

    /// Repair this text instead of a file
    #[arg(long, conflicts_with_all = ["files", "in_place"], allow_hyphen_values = true)]
    text: Option<OsString>,

    /// Tell what happened and how to stop it, instead of printing the text
    #[arg(long)]
    explain: bool,

    /// Print code that undoes the mojibake, instead of the text. With --chain it needs no input
    #[arg(long, value_name = "LANGUAGE", ignore_case = true, value_parser = language())]
    #[arg(conflicts_with_all = ["explain", "check", "diff", "edits", "json", "output", "in_place", "also"])]
    code: Option<Language>,

    /// Change nothing; list the damage, and exit 1 if there is any
    #[arg(long, conflicts_with = "in_place")]
    check: bool,

    /// Change nothing; print a unified diff, which `git apply` takes
    #[arg(long, conflicts_with_all = ["in_place", "json", "explain", "edits"])]
    diff: bool,

    /// Change nothing; print one JSON object for each edit, doubtful ones too
    #[arg(long, conflicts_with_all = ["in_place", "explain"])]
    edits: bool,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    #[arg(conflicts_with_all = ["in_place", "check", "diff", "edits", "json", "explain"])]
    output: Option<PathBuf>,

    /// Replace each file that needs it, unless its encoding is in doubt
    #[arg(long)]
    in_place: bool,

    /// When to keep a replaced file as NAME.bak
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    backup: BackupMode,

    /// Change a named file that is otherwise refused, such as a patch; take -e even for one that is
    /// evidently UTF-8
    #[arg(long)]
    force: bool,

    /// Also clean up sound text: nfc, ligatures, width, entities, controls, invisible or pdf
    #[arg(long, value_name = "KIND,...", value_delimiter = ',')]
    also: Vec<Cleanup>,

    /// Repair and clean only this column or JSON path; may be repeated
    #[arg(long, value_name = "NAME")]
    field: Vec<String>,

    /// Write the likeliest character where one is partly lost
    #[arg(long)]
    guess: bool,

    /// Apply the edits that are at least this sure, from 0 to 1 [default: 0.7]
    #[arg(long, value_name = "X", value_parser = confidence)]
    min_confidence: Option<f64>,

    /// What to do with bytes that no encoding makes text of
    #[arg(long, value_name = "MODE", default_value = "replace", ignore_case = true)]
    on_error: ErrorMode,

    /// csv, tsv, json, sql, xml, html, po, properties, vcard, mail, or text for none [default: detected]
    #[arg(long, value_name = "NAME", value_parser = format)]
    format: Option<&'static Format>,

    /// Undo this chain instead of finding one: written as > read as, once or more
    #[arg(long)]
    chain: Option<String>,

    /// The encoding of the input itself [default: detected]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    #[command(flatten)]
    hints: hints::Args,

    #[command(flatten)]
    walk: WalkArgs,

    /// With --in-place on a folder, say what became of each file
    #[arg(long)]
    verbose: bool,

    /// How --check prints the damage
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    #[arg(requires = "check", conflicts_with_all = ["json", "edits", "diff", "explain"])]
    output_format: OutputFormat,

    /// Print one JSON object for each input
    #[arg(long)]
    json: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ErrorMode {
    /// Write U+FFFD
    Replace,
    /// Pass them through
    Keep,
    /// Say where, and exit 1
    Stop,
}

fn confidence(text: &str) -> Result<f64, &'static str> {
    let (number, scale) = text.trim().strip_suffix('%').map_or((text, 1.0), |it| (it, 100.0));
    let value = number.trim().replace(',', ".").parse().map(|it: f64| it / scale).ok();
    value
        .filter(|it| (0.0..=1.0).contains(it))
        .ok_or("give a number from 0 to 1, such as 0.5 or 50%")
}

fn format(name: &str) -> Result<&'static Format, String> {
    let names = || FORMATS.iter().map(|format| format.name).collect::<Vec<_>>().join(", ");
    let known = Format::named(if name.eq_ignore_ascii_case("txt") { "text" } else { name });
    known.ok_or_else(|| format!("the formats are {}", names()))
}

fn language() -> impl TypedValueParser<Value = Language> {
    PossibleValuesParser::new(Language::all().map(Language::name)).try_map(|name| {
        Language::all().find(|it| it.name().eq_ignore_ascii_case(&name)).ok_or("no such language")
    })
}

impl Args {
    fn options(&self) -> Result<Options> {
        let chain = self.chain.as_deref().map(|it| Chain::parse(it, |name| input::encoding(name)));
        let (hints, defaults) = (self.hints.hints()?, Options::default());
        // Text that was typed or pasted is UTF-8, whatever else its bytes could be.
        let typed = self.text.as_ref().and_then(|text| text.to_str()).map(|_| Encoding::UTF_8);
        Ok(Options {
            encoding: optional_encoding(self.encoding.as_ref())?.or(typed),
            keeps_marked_encoding: self.diff || self.check && !self.edits,
            format: self.format,
            hints,
            chain: chain.transpose()?,
            min_confidence: self.min_confidence.unwrap_or(defaults.min_confidence),
            also: self.also.iter().copied().collect(),
            fields: self.field.clone(),
            guess: self.guess,
            joins_lines: !(self.explain || self.json || self.diff || self.edits || self.check),
            on_error: match self.on_error {
                ErrorMode::Replace => OnError::Replace,
                ErrorMode::Keep => OnError::Keep,
                ErrorMode::Stop => OnError::Stop,
            },
            ..defaults
        })
    }

    fn prints_text(&self) -> bool {
        !(self.check || self.explain || self.in_place || self.json || self.diff || self.edits)
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let options = args.options()?;
    if let Some(language) = args.code {
        return code::run(args, language, &options);
    }
    let output = args.output.as_deref().filter(|path| path.as_os_str() != "-");
    let inputs = Input::or_stdin(&args.files);
    let paths: Vec<_> = inputs.iter().filter(|_| args.text.is_none()).map(Input::path).collect();
    let own = output.filter(|output| matches!(paths[..], [only] if is_same_file(only, output)));
    let in_place = args.in_place || own.is_some();
    let guard = Guard { backup: args.backup.into(), is_forced: args.force, ..Guard::default() };
    let run = Run {
        command: "fix",
        inputs: &inputs,
        walk: &args.walk,
        hints: Some(&options.hints),
        is_parallel: true,
    };
    let run_all = |out: &mut (dyn Write + Send)| {
        run.each(out, |input, folder, out| {
            let (journal, opens_containers) =
                (folder.map(|it| &it.journal), input.opens_containers());
            let guard = Guard { journal, opens_containers, ..guard };
            let options = Options {
                name: input.path().map(Path::to_owned),
                hints: hints_within(&options.hints, folder),
                evidence: folder.map(|it| it.neighbours.evidence.clone()).unwrap_or_default(),
                is_forced: guard.passes_opaque(),
                ..options.clone()
            };
            let replaced = if args.in_place { Some(input.regular_file()?) } else { own };
            if replaced.is_some() || args.text.is_some() {
                return Job { args, options, input, guard, replaced }.run(out);
            }
            let input =
                &input.unpacked(Reading { encoding: options.encoding, hints: &options.hints })?;
            if args.prints_text() && (output.is_none() || inputs.len() > 1) {
                refuse_to_print(input)?;
            }
            let options = input.container().map_or(options.clone(), |it| it.options(&options));
            Job { args, options, input, guard, replaced }.run(out)
        })
    };
    let folder = args.files.iter().find(|it| it.path().is_some_and(Path::is_dir));
    if let Some(folder) = folder.filter(|_| args.prints_text()) {
        bail!(
            "{}: is a folder; add --check, --diff or --in-place, or name a file in it",
            folder.name()
        );
    }
    if let Some(path) = output.filter(|_| !in_place) {
        let cannot_write = || format!("cannot write {}", printable_name(path));
        let reading = Reading { encoding: options.encoding, hints: &options.hints };
        let files = if args.text.is_none() { &inputs[..] } else { &[] };
        let mut file = create_output(guard, path, files, reading).with_context(cannot_write)?;
        let status = run_all(&mut file)?.status;
        match status {
            Status::Fine => warn_of_backup(path, file.commit().with_context(cannot_write)?),
            _ => warn(format_args!("{} was not written", printable_name(path))),
        }
        return Ok(status);
    }
    let batch = match () {
        () if args.prints_text() => run_all(&mut data_stdout())?,
        () if args.diff => run_all(&mut BufWriter::new(data_stdout()))?,
        () => run_all(&mut stdout())?,
    };
    if in_place || folder.is_some() {
        batch.warn_of_all();
    }
    Ok(batch.status)
}

/// What is printed of each block.
enum View {
    Nothing,
    Text,
    Edits(Option<String>),
    Json(json::Report),
    Diff(Box<Patch>),
}

impl View {
    fn add(&mut self, block: &Block, mut out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Nothing => Ok(()),
            Self::Text => block.write_to(out),
            Self::Edits(path) => {
                json::write_edits(path.as_deref(), block, &mut out).and(out.flush())
            }
            Self::Json(report) => report.add(block, &mut out),
            Self::Diff(patch) => patch.add(block, &mut out),
        }
    }

    fn finish(&mut self, summary: Option<&Summary>, mut out: &mut dyn Write) -> io::Result<()> {
        match self {
            Self::Json(report) => report.finish(summary, &mut out),
            Self::Diff(patch) if summary.is_some() => patch.finish(&mut out),
            _ => Ok(()),
        }
    }
}

struct Job<'a> {
    args: &'a Args,
    options: Options,
    input: &'a Input,
    guard: Guard<'a>,
    /// The file that the result replaces, if it is the input.
    replaced: Option<&'a Path>,
}

impl Job<'_> {
    fn name(&self) -> String {
        if self.args.text.is_some() { "<text>".to_owned() } else { self.input.name() }
    }

    /// A run on a folder ends with its counts and its refusals instead.
    fn tells_each(&self) -> bool {
        self.guard.journal.is_none() || self.replaced.is_none() || self.args.verbose
    }

    fn view(&self) -> io::Result<View> {
        let path = self.args.text.is_none().then(|| self.input.as_given());
        Ok(match self.args {
            Args { edits: true, .. } => View::Edits(path),
            Args { json: true, .. } => View::Json(json::Report::new(path.as_deref())?),
            Args { diff: true, .. } => View::Diff(Box::new(Patch::new(self.input.path()))),
            args if args.prints_text() && self.replaced.is_none() => View::Text,
            _ => View::Nothing,
        })
    }

    fn run(&self, mut out: &mut dyn Write) -> Result<Outcome> {
        let (args, name) = (self.args, self.name());
        let is_transcript = self.options.is_for_transcript()
            || self.input.opens_containers() && self.replaced.is_some_and(has_transcript);
        let (mut view, mut findings) =
            (self.view()?, Findings::new(&name, &self.options, is_transcript));
        let mut visit = |block: &Block| {
            findings.add(block);
            view.add(block, out)
        };
        let found = match self.replaced {
            Some(path) => self.replace(path, &mut visit)?,
            None => self.read(&mut visit)?,
        };
        view.finish(found.as_ref().ok().map(|it| &it.1), out)?;
        let (done, summary) = match found {
            Ok(found) => found,
            Err(error) => return out.flush().map_err(Into::into).and(self.refusal(error)),
        };
        match view {
            View::Text if args.text.is_some() => out.write_all(b"\n")?,
            View::Nothing if args.explain => findings.explain(&summary, &mut out)?,
            View::Nothing if args.output_format == OutputFormat::Github => {
                findings.annotate(&Annotations::of(self.input), &summary, &mut out)?
            }
            View::Nothing if args.check => findings.list(&summary, &mut out)?,
            _ => {}
        }
        out.flush()?;
        if matches!(view, View::Text | View::Diff(_))
            || self.replaced.is_some() && !args.json && !args.explain
        {
            if self.tells_each() {
                findings.warn_of_changes(&summary);
            }
            findings.warn(&summary);
        }
        if self.replaced.is_none() && (args.explain || args.prints_text()) {
            findings.warn_of_escapes(&summary, args.text.as_deref(), self.input);
        }
        let word = match done {
            Done::Replaced { .. } if summary.is_only_converted() => "converted",
            Done::Replaced { .. } => "repaired",
            _ if summary.is_damaged() => "damaged",
            _ => "sound",
        };
        if matches!(done, Done::Replaced { .. }) && self.tells_each() {
            warn(format_args!("{name}: {word}{}", backup_note(&done)));
        }
        let is_fault = args.check && summary.is_damaged();
        Ok(Outcome::Decoded(
            word,
            summary.encodings,
            if is_fault { Status::Fault } else { Status::Fine },
        ))
    }

    fn read(&self, visit: &mut dyn FnMut(&Block) -> io::Result<()>) -> Result<Found> {
        let input = match &self.args.text {
            Some(text) => {
                Buffered { source: Source::from_bytes(text.as_encoded_bytes().into()), rest: None }
            }
            None => self.input.gathered()?,
        };
        let lacks_label = self.input.container().map(|it| it.lacks_label(&input.source));
        let lacks_label =
            lacks_label.transpose().map_err(|it| self.input.error(&it))? == Some(true);
        let unlabelled =
            lacks_label.then_some("its text is UTF-8, but no .cpg says so; --in-place writes one");
        let warnings = [
            self.input.container().and_then(|it| it.warning()),
            unlabelled.filter(|_| !self.args.prints_text()),
        ];
        warnings.iter().flatten().for_each(|it| warn(format_args!("{}: {it}", self.name())));
        let mut finder = match Finder::new(input, &self.options) {
            Ok(finder) => finder,
            Err(error) => return Ok(Err(error.into())),
        };
        loop {
            match finder.next_block() {
                Ok(Some(block)) => visit(&block).context("cannot write the repair")?,
                Ok(None) => {
                    let mut summary = finder.summary().clone();
                    summary.changed |= lacks_label;
                    return Ok(Ok((Done::Same, summary)));
                }
                Err(error) => return Ok(Err(error.into())),
            }
        }
    }

    fn replace(
        &self,
        path: &Path,
        visit: &mut dyn FnMut(&Block) -> io::Result<()>,
    ) -> Result<Found> {
        let mut printed = Ok(());
        let found = self.guard.repair(path, &self.options, &mut |block| {
            printed = std::mem::replace(&mut printed, Ok(())).and_then(|()| visit(block));
        });
        let found = found.map(|Rewritten { done, found, spared_as, warning }| {
            warning.inspect(|it| warn(format_args!("{}: {it}", self.name())));
            spared_as
                .filter(|_| self.tells_each())
                .inspect(|&it| warn(format_args!("{}: {}", self.name(), spared_note(it, "-e"))));
            (done, found)
        });
        printed.map(|()| found).context("cannot write the report")
    }

    /// Explains why the input was not dealt with.
    fn refusal(&self, error: RepairError) -> Result<Outcome> {
        let name = self.name();
        match &error {
            RepairError::Find(FindError::Opaque(kind)) => {
                let refusal = opaque_refusal(self.input, kind, "-e");
                match () {
                    () if self.guard.journal.is_some() => return Ok(Outcome::Skipped(kind.noun)),
                    () if kind.is_binary() => bail!(refusal),
                    () => warn(refusal),
                }
            }
            RepairError::Find(FindError::Read(error)) => return Err(self.input.error(error)),
            RepairError::Find(FindError::Stopped { .. }) | RepairError::Unsure(..)
                if !self.tells_each() => {}
            RepairError::Find(FindError::Stopped { .. }) => {
                warn(format_args!("{name}:{error}; go on with --on-error replace or keep"));
            }
            RepairError::Unsure(confidence, detection) => {
                match detection {
                    Some(detection) if !detection.mixed => {
                        warn_of_candidates(self.input, detection, "-e")
                    }
                    _ => warn(format_args!(
                        "{name}: {error}; see --diff, or narrow it with --try or --lang"
                    )),
                }
                let enough = findings::enough_for(*confidence);
                warn(format_args!(
                    "{name} was left as it is; --min-confidence {enough} takes the best guess"
                ));
            }
            RepairError::Refused(Refusal::Changed) => warn(format_args!("{name}: {error}")),
            RepairError::Refused(refusal) if refusal.is_unwritable() => {
                if self.tells_each() {
                    warn(format_args!("{name} was left as it is: {error}"));
                }
            }
            RepairError::Refused(_) => return Err(anyhow!(error).context(name)),
        }
        Ok(Outcome::Refused(error.to_string()))
    }
}

/// How an input's pass has ended.
type Found = Result<(Done, Summary), RepairError>;
