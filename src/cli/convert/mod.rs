//! `mojiscope convert`: transcode safely, with iconv's flags.

mod in_place;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::advice::{opaque_refusal, warn_of_candidates};
use super::batch::{BackupMode, Run, WalkArgs, warn_of_backup};
use super::containers::{create_output, refuse_to_print};
use super::input::{self, EncodingName, Input};
use super::output::{data_stdout, plural, stdout, warn};
use super::progress::progress;
use super::{Status, hints, list, report};
use crate::container::Reading;
use crate::convert::{Conversion, Converted, Failure};
use crate::detect::{Basis, Detection, Doubt, Effort};
use crate::diagnosis::advise;
use crate::encoding::{Encoding, Unencodable};
use crate::explain::properties::describe;
use crate::explain::{glyph, printable_name};
use crate::fix::Warning;
use crate::rewrite::{Guard, is_same_file};
use crate::scan::{Bom, Converter, OnError, Policy};
use crate::source::{STREAM_LIMIT, Source};

/// Convert text from one encoding to another
#[derive(clap::Args)]
#[command(args_override_self = true)]
#[command(after_help = "Examples:
  mojiscope convert -f gbk orders.csv -o orders.utf8.csv
  mojiscope convert -t utf-8-sig --in-place *.csv
  mojiscope convert --in-place --dry-run src/
  mojiscope convert -f utf-8 -t ascii//TRANSLIT names.txt")]
pub struct Args {
    /// Files to convert, one after another, and with --in-place folders; - or none for standard input
    #[arg(value_name = "PATH")]
    files: Vec<Input>,

    /// The input's encoding, or a .tbl file [default: the detected one]
    #[arg(short, long = "from-code", visible_alias = "from", value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    from: Option<OsString>,

    /// The output's encoding, or a .tbl file; //IGNORE and //TRANSLIT may follow
    #[arg(short, long = "to-code", visible_alias = "to", value_name = "ENC", default_value = "UTF-8", value_parser = EncodingName, hide_possible_values = true)]
    to: OsString,

    /// Write to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    /// Replace each file, whole or not at all
    #[arg(long, conflicts_with = "output", requires = "files")]
    in_place: bool,

    /// With --in-place, only say what would happen to each file
    #[arg(long, requires = "in_place")]
    dry_run: bool,

    /// When to keep a replaced file as NAME.bak
    #[arg(long, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    backup: BackupMode,

    /// What to do with a charset that the text declares [default: keep when printing with -f, else update]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    declaration: Option<DeclarationMode>,

    #[command(flatten)]
    hints: hints::Args,

    /// Convert a named file that is otherwise refused, such as a patch; take -f even for one that
    /// seems converted already
    #[arg(long)]
    force: bool,

    #[command(flatten)]
    walk: WalkArgs,

    /// Skip what cannot be converted, as --on-error skip does
    #[arg(short = 'c', conflicts_with = "on_error")]
    skip: bool,

    /// What to do with invalid bytes, and with characters that the target lacks [default: stop]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    on_error: Option<ErrorMode>,

    /// What to do with a byte order mark [default: as iconv does]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    bom: Option<BomMode>,

    /// Print errors only
    #[arg(short, long)]
    silent: bool,

    /// Name each file as it is converted, as iconv does; in a folder, say what became of each
    #[arg(long)]
    verbose: bool,

    /// List the encodings
    #[arg(short, long)]
    list: bool,
}

#[derive(Clone, Copy, ValueEnum)]
enum ErrorMode {
    /// Say where and why, and exit 1
    Stop,
    /// Write U+FFFD, or ? where the target lacks that
    Replace,
    /// Leave it out
    Skip,
    /// Write \xE9 for a byte and \u4E2D for a character
    Escape,
}

#[derive(Clone, Copy, ValueEnum)]
enum BomMode {
    /// Write one if the input has one
    Keep,
    /// Always write one
    Add,
    /// Never write one
    Strip,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DeclarationMode {
    /// Make it name the new encoding, and keep a dump's binary values
    Update,
    /// Leave it, as iconv does, and warn
    Keep,
}

struct Job<'a> {
    args: &'a Args,
    conversion: Conversion,
}

impl Args {
    /// `None` for standard output.
    fn output(&self) -> Option<&Path> {
        self.output.as_deref().filter(|path| path.as_os_str() != "-")
    }
}

pub fn run(args: &Args) -> Result<Status> {
    if args.list {
        return list::run(&list::Args::default());
    }
    let (job, inputs) = (Job::new(args)?, Input::or_stdin(&args.files));
    let paths: Vec<_> = inputs.iter().map(Input::path).collect();
    let own =
        args.output().filter(|output| matches!(paths[..], [only] if is_same_file(only, output)));
    if args.in_place || own.is_some() {
        let hints = job.conversion.from.is_none().then_some(&job.conversion.hints);
        let run =
            Run { command: "convert", inputs: &inputs, walk: &args.walk, hints, is_parallel: true };
        let batch = run.each(&mut stdout(), |input, folder, out| {
            job.in_place(input, own.map_or_else(|| input.regular_file(), Ok)?, folder, out)
        })?;
        if !args.silent {
            batch.warn_of_all();
        }
        return Ok(batch.status);
    }
    let Some(path) = args.output() else {
        return Ok(job.concatenate(&inputs, data_stdout())?.0);
    };
    let cannot_write = || format!("cannot write {}", printable_name(path));
    let file =
        create_output(job.guard(), path, &inputs, job.reading()).with_context(cannot_write)?;
    let (status, file) = job.concatenate(&inputs, file)?;
    match status {
        Status::Fine => {
            warn_of_backup(path, file.commit().with_context(cannot_write)?.filter(|_| !args.silent))
        }
        _ => warn(format_args!("{} was not written", printable_name(path))),
    }
    Ok(status)
}

/// Splits iconv's `NAME//IGNORE//TRANSLIT` into the name and whether each suffix is there.
fn split_suffixes(argument: &OsStr) -> Result<(&OsStr, bool, bool)> {
    let is_table = |text: &&str| text.to_ascii_lowercase().ends_with(".tbl");
    let Some((name, suffixes)) =
        argument.to_str().filter(|text| !is_table(text)).and_then(|text| text.split_once("//"))
    else {
        // To iconv, an empty name is the locale's encoding.
        return Ok((if argument.is_empty() { "UTF-8".as_ref() } else { argument }, false, false));
    };
    let (mut ignore, mut transliterate) = (false, false);
    for suffix in suffixes.split(['/', ',']).map(str::trim).filter(|suffix| !suffix.is_empty()) {
        match suffix.to_ascii_uppercase().as_str() {
            "IGNORE" => ignore = true,
            "TRANSLIT" => transliterate = true,
            _ => bail!("unknown suffix //{suffix}; there are //IGNORE and //TRANSLIT"),
        }
    }
    Ok((if name.is_empty() { "UTF-8" } else { name }.as_ref(), ignore, transliterate))
}

impl<'a> Job<'a> {
    fn new(args: &'a Args) -> Result<Self> {
        let from_name = args.from.as_deref().map(split_suffixes).transpose()?.map(|split| split.0);
        let (to_name, ignore, transliterate) = split_suffixes(&args.to)?;
        let (from, to) = (input::optional_encoding(from_name)?, input::encoding(to_name)?);
        let on_error = match args.on_error {
            Some(ErrorMode::Replace) => OnError::Replace,
            Some(ErrorMode::Escape) => OnError::Escape,
            Some(ErrorMode::Skip) => OnError::Skip,
            None if args.skip || ignore => OnError::Skip,
            Some(ErrorMode::Stop) | None => OnError::Stop,
        };
        let implies_bom = |name: &OsStr| Encoding::name_implies_bom(&name.to_string_lossy());
        let bom = match args.bom {
            Some(BomMode::Add) if to.codec().bom().is_none() => {
                bail!(
                    "{to} has no byte order mark; leave out --bom add, or choose a Unicode target"
                )
            }
            Some(BomMode::Add) => Some(Bom::Add),
            Some(BomMode::Keep) => Some(Bom::Keep),
            Some(BomMode::Strip) => Some(Bom::Strip),
            None if implies_bom(to_name) => Some(Bom::Add),
            // As in iconv, a mark that tells the byte order is used up by that.
            None => from_name.is_some_and(implies_bom).then_some(Bom::Strip),
        };
        let is_as_iconv = from.is_some() && !args.in_place && args.output().is_none();
        let conversion = Conversion {
            hints: args.hints.hints()?,
            policy: Policy { on_error, transliterate },
            bom,
            minds_format: args.declaration.map_or(!is_as_iconv, |it| it == DeclarationMode::Update),
            is_forced: args.force,
            ..Conversion::new(from, to)
        };
        Ok(Self { args, conversion })
    }

    fn guard(&self) -> Guard<'static> {
        let Args { backup, dry_run, force, .. } = *self.args;
        Guard { backup: backup.into(), is_dry_run: dry_run, is_forced: force, ..Guard::default() }
    }

    fn reading(&self) -> Reading<'_> {
        Reading { encoding: self.conversion.from, hints: &self.conversion.hints }
    }

    fn note(&self, input: &Input, message: impl std::fmt::Display) {
        if !self.args.silent {
            warn(format_args!("{}: {message}", input.name()));
        }
    }

    fn announce(&self, input: &Input) {
        if self.args.verbose {
            warn(format_args!("{}:", input.name()));
        }
    }

    fn concatenate<W: Write + Send>(&self, inputs: &[Input], out: W) -> Result<(Status, W)> {
        let (mut out, mut worst) = (self.conversion.writing_to(out), Status::Fine);
        for input in inputs {
            let is_alone = inputs.len() == 1 && self.args.output().is_some();
            let input = input.unpacked(self.reading());
            let status = match input
                .and_then(|it| if is_alone { Ok(it) } else { refuse_to_print(&it).map(|()| it) })
            {
                Ok(input) => self.append(&input, &mut out)?,
                Err(error) => report(Err(error))?,
            };
            worst = worst.max(status);
            if status == Status::Fault {
                break;
            }
        }
        Ok((worst, out.finish()?))
    }

    /// Only a failure to write is an error, since no later input could be written either.
    fn append<W: Write + Send>(&self, input: &Input, out: &mut Converter<W>) -> Result<Status> {
        let own = input
            .container()
            .map_or(Ok(self.conversion.clone()), |it| it.conversion(&self.conversion));
        let conversion = match own {
            Ok(conversion) => conversion,
            Err(failure) => return self.explain(input, failure, None).map(|()| Status::Fault),
        };
        let buffered = match &conversion {
            Conversion { from: None, .. } => input.buffered(STREAM_LIMIT),
            Conversion { minds_format: true, .. } => input.gathered(),
            _ => input.buffered(0),
        };
        let buffered = match buffered {
            Ok(buffered) => buffered,
            Err(error) => return report(Err(error)),
        };
        self.announce(input);
        let whole = buffered.rest.is_none().then(|| buffered.source.clone());
        let is_to_screen = self.args.output().is_none() && io::stdout().is_terminal();
        let plan = conversion.plan(&buffered.source, input.inner_name(), Effort::Thorough);
        let converted = plan.and_then(|plan| {
            plan.detection.iter().for_each(|it| self.note_reading(input, it));
            let bar =
                progress(whole.as_ref().map(Source::size), !self.args.silent && !is_to_screen);
            conversion.run(&plan, buffered, out, &bar)
        });
        match converted {
            Ok(converted) => self.report(input, &converted),
            Err(Failure::Read(error)) => return report(Err(input.error(&error))),
            Err(failure) => return self.explain(input, failure, whole).map(|()| Status::Fault),
        }
        Ok(Status::Fine)
    }

    fn note_reading(&self, input: &Input, detection: &Detection) {
        let (from, percent) = (detection.encoding_to_read(), 100.0 * detection.confidence);
        match detection.basis {
            _ if detection.sure_encoding().is_err() => {}
            Basis::Bom => self.note(input, format_args!("reading as {from}, by its BOM")),
            Basis::Ascii | Basis::Empty => self.note(input, "detected plain ASCII"),
            _ => self.note(
                input,
                format_args!("reading as {from} (guessed, {percent:.0}% sure); choose with -f"),
            ),
        }
    }

    /// Says why an input was not converted, and the way out. `source` is all of it.
    fn explain(&self, input: &Input, failure: Failure, source: Option<Source>) -> Result<()> {
        let name = input.name();
        match failure {
            Failure::Opaque(kind) => warn(opaque_refusal(input, &kind, "-f")),
            Failure::Doubt(Doubt::Unsure, detection) => warn_of_candidates(input, &detection, "-f"),
            Failure::Doubt(doubt, _) => {
                warn(format_args!("{name}: {doubt}; name one with -f, or join them:"));
                warn(format_args!("  mojiscope fix {}", input.shell_word()));
            }
            Failure::Stopped { offset, position, message, lacking } => {
                let problem = lacking.as_ref().map_or(message, |lack| self.lack_in_words(lack));
                warn(format_args!("{name}:{position}: {problem} (byte {offset})"));
                let way_out = self.way_past(offset, lacking.as_ref(), source);
                warn(format_args!("  {way_out}, or go on with --on-error replace, skip or escape"));
            }
            Failure::Unsupported(why) => warn(format_args!("{name}: {why}")),
            Failure::Read(error) => return Err(input.error(&error)),
            Failure::Write(error) => return Err(error).context("cannot write the output"),
        }
        Ok(())
    }

    fn lack_in_words(&self, lack: &Unencodable) -> String {
        let (to, character) = (self.conversion.to, describe(lack.character));
        match lack.becomes.map(glyph::glyph) {
            Some(other) => format!("{character} would silently turn into '{other}' in {to}"),
            None => format!("{to} has no {character}"),
        }
    }

    /// What to try for an obstacle at `offset`.
    fn way_past(
        &self,
        offset: u64,
        lacking: Option<&Unencodable>,
        source: Option<Source>,
    ) -> String {
        let advice = source
            .zip(self.conversion.from)
            .and_then(|(it, from)| advise(&it, true, from, offset).ok());
        if let Some((better, advice)) = advice.and_then(|it| Some((it.encoding()?, it))) {
            return format!("{}: try -f {better}", advice.sentence);
        }
        let Some(lack) = lacking else { return "name another encoding with -f".to_owned() };
        let holds = |wider: &Encoding| wider.encode(&lack.character.to_string()).is_ok();
        let wider = self.conversion.to.wider().find(holds).unwrap_or(Encoding::UTF_8);
        format!("use -t {wider}, add //TRANSLIT to the target")
    }

    /// Tells what was not converted exactly.
    fn report(&self, input: &Input, converted: &Converted) {
        let Converted { losses, stale_label, warnings, .. } = converted;
        for Warning { line, column, message } in warnings {
            warn(format_args!("{}:{line}:{column}: {message}", input.name()));
        }
        if let Some(label) = stale_label.as_ref().filter(|_| self.args.declaration.is_none()) {
            self.note(
                input,
                format_args!(
                    "the output still declares {label}; --declaration update corrects that"
                ),
            );
        }
        let done = match self.conversion.policy.on_error {
            OnError::Skip => "skipped",
            OnError::Escape => "escaped",
            OnError::Replace | OnError::Stop => "replaced",
        };
        let lacks = format!(" that {} lacks", self.conversion.to);
        let counts = [
            (losses.invalid, done, "invalid sequence", ""),
            (losses.lacking, done, "character", lacks.as_str()),
            (losses.transliterated, "transliterated", "character", ""),
        ];
        for (count, verb, noun, which) in counts.into_iter().filter(|row| row.0 > 0) {
            self.note(input, format_args!("{verb} {}{which}", plural(count, noun)));
        }
    }
}
