//! `mojiscope convert`: transcode safely, with iconv's flags.

mod in_place;

use std::ffi::{OsStr, OsString};
use std::io::{self, IsTerminal, Write};
use std::path::PathBuf;

use anyhow::{Context, Result, bail};
use clap::ValueEnum;

use super::advice::warn_of_candidates;
use super::batch::{BackupMode, Batch};
use super::input::{self, EncodingName, Input};
use super::output::{data_stdout, plural, warn};
use super::progress::Progress;
use super::{Status, hints, list, report};
use crate::confidence::Grounds;
use crate::convert::{Doubt, Relabelled};
use crate::detect::{Basis, Detection, Effort, Hints, detect_with};
use crate::diagnosis::advise;
use crate::encoding::Encoding;
use crate::explain::properties::describe;
use crate::explain::{glyph, printable_name};
use crate::rewrite::Replacement;
use crate::scan::{Bom, ConvertError, Converter, Losses, Obstacle, OnError, Policy};
use crate::source::{Opened, STREAM_LIMIT, Source, Stream};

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

    /// What to do with a charset that the text declares [default: update with --in-place, else keep]
    #[arg(long, value_name = "MODE", ignore_case = true)]
    declaration: Option<DeclarationMode>,

    #[command(flatten)]
    hints: hints::Args,

    /// With --in-place and -f, convert even a file that seems converted already
    #[arg(long, requires_all = ["in_place", "from"])]
    force: bool,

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

    /// Name each file as it is converted, as iconv does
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
    /// Make it name the new encoding
    Update,
    /// Leave it, as iconv does, and warn
    Keep,
}

struct Job<'a> {
    args: &'a Args,
    from: Option<Encoding>,
    to: Encoding,
    hints: Hints,
    policy: Policy,
    bom: Bom,
}

/// An input that is ready to convert.
struct Prepared {
    stream: Stream,
    /// All of the input, where it can be read again.
    source: Option<Source>,
    from: Encoding,
}

pub fn run(args: &Args) -> Result<Status> {
    if args.list {
        return list::run(&list::Args::default());
    }
    let (job, inputs) = (Job::new(args)?, Input::or_stdin(&args.files));
    if args.in_place {
        let batch = Batch::run(&inputs, |input, in_folder| job.in_place(input, in_folder))?;
        if !args.silent {
            batch.warn_of_all();
        }
        return Ok(batch.status);
    }
    let Some(path) = args.output.as_deref().filter(|path| path.as_os_str() != "-") else {
        return Ok(job.concatenate(&inputs, data_stdout())?.0);
    };
    let name = printable_name(path);
    let replacement = Replacement::create(path).with_context(|| format!("cannot write {name}"))?;
    let (status, replacement) = job.concatenate(&inputs, replacement)?;
    match status {
        Status::Fine => {
            // An input that is written over is a file replaced on a guess, unless -f is given.
            let is_guess = job.from.is_none() && inputs.iter().any(|input| input.is_file_at(path));
            let wants_backup = crate::rewrite::Backup::from(args.backup)
                .is_wanted(&Grounds { is_guess, ..Grounds::CERTAIN });
            let backup =
                replacement.commit(wants_backup).with_context(|| format!("cannot write {name}"))?;
            if let Some(backup) = backup.filter(|_| !args.silent) {
                warn(format_args!("{name}: the original is kept as {}", printable_name(backup)));
            }
        }
        _ => warn(format_args!("{name} was not written")),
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
            Some(BomMode::Add) => Bom::Add,
            Some(BomMode::Keep) => Bom::Keep,
            Some(BomMode::Strip) => Bom::Strip,
            None if implies_bom(to_name) => Bom::Add,
            // As in iconv, a mark that tells the byte order is used up by that.
            None if from_name.is_some_and(implies_bom) => Bom::Strip,
            None => Bom::Keep,
        };
        let (hints, policy) = (args.hints.hints()?, Policy { on_error, transliterate });
        Ok(Self { args, from, to, hints, policy, bom })
    }

    fn updates_declarations(&self) -> bool {
        self.args.declaration.map_or(self.args.in_place, |mode| mode == DeclarationMode::Update)
    }

    fn note(&self, input: &Input, message: impl std::fmt::Display) {
        if !self.args.silent {
            warn(format_args!("{}: {message}", input.name()));
        }
    }

    fn concatenate<W: Write + Send>(&self, inputs: &[Input], out: W) -> Result<(Status, W)> {
        let (mut converter, mut worst) = (Converter::new(out, self.to, self.policy), Status::Fine);
        for input in inputs {
            let status = match self.prepare(input) {
                Ok(Some(prepared)) => {
                    self.convert(input, prepared, &mut converter)?.err().unwrap_or(Status::Fine)
                }
                Ok(None) => Status::Fault,
                Err(error) => report(Err(error))?,
            };
            worst = worst.max(status);
            if status == Status::Fault {
                break;
            }
        }
        Ok((worst, converter.finish()?))
    }

    /// `None` when the encoding cannot be told, which has been explained.
    fn prepare(&self, input: &Input) -> Result<Option<Prepared>> {
        if let Some(from) = self.from {
            let opened = input.open()?;
            let source =
                if let Opened::Seekable(source) = &opened { Some(source.clone()) } else { None };
            return Ok(Some(Prepared { stream: opened.into_stream(), source, from }));
        }
        let buffered = input.buffered(STREAM_LIMIT)?;
        let detection = self.detect(input, &buffered.source, Effort::Thorough)?;
        let Ok(from) = self.sure_encoding(input, &detection) else { return Ok(None) };
        let source = buffered.rest.is_none().then(|| buffered.source.clone());
        Ok(Some(Prepared { stream: buffered.into_stream(), source, from }))
    }

    fn detect(&self, input: &Input, source: &Source, effort: Effort) -> Result<Detection> {
        detect_with(source, &self.hints, effort).map_err(|error| input.error(&error))
    }

    /// Says what the input is read as, or why the guess is too weak to convert by.
    fn sure_encoding(&self, input: &Input, detection: &Detection) -> Result<Encoding, Doubt> {
        let (name, sure) = (input.name(), crate::convert::sure_encoding(detection));
        match (sure, detection.basis) {
            _ if self.args.dry_run => {}
            (Err(doubt @ Doubt::Binary), _) => {
                warn(format_args!("{name}: {doubt}; if it is text, name its encoding with -f"));
            }
            (Err(doubt @ Doubt::Mixed), _) => {
                warn(format_args!("{name}: {doubt}; name one with -f, or join them:"));
                warn(format_args!("  mojiscope fix {}", input.shell_word()));
            }
            (Err(Doubt::Unsure), _) => warn_of_candidates(input, detection, "-f"),
            (Ok(from), _) if self.args.in_place && from == self.to => {}
            (Ok(from), Basis::Bom) => {
                self.note(input, format_args!("reading as {from}, by its BOM"))
            }
            (Ok(_), Basis::Ascii | Basis::Empty) => self.note(input, "detected plain ASCII"),
            (Ok(from), _) => {
                let percent = 100.0 * detection.confidence;
                self.note(
                    input,
                    format_args!("reading as {from} (guessed, {percent:.0}% sure); choose with -f"),
                );
            }
        }
        sure
    }

    /// The input with its declarations as they are to be converted.
    fn relabel(&self, input: &Input, prepared: &mut Prepared) -> io::Result<Stream> {
        let Prepared { stream, source, from } = prepared;
        let relabelled = Relabelled::new(stream, input.path(), *from, self.to)?;
        let is_harmless = || crate::convert::stays_as_it_is(source.as_ref(), *from, self.to);
        let false_label = relabelled.false_label.as_ref().filter(|_| !is_harmless());
        let updates = false_label.is_some() && self.updates_declarations();
        if let Some(label) = false_label.filter(|_| !updates && self.args.declaration.is_none()) {
            self.note(
                input,
                format_args!(
                    "the output still declares {label}; --declaration update corrects that"
                ),
            );
        }
        Ok(relabelled.before(std::mem::replace(stream, Box::new(io::empty())), updates))
    }

    /// Only a failure to write is an error, since no later input could be written either.
    fn convert<W: Write + Send>(
        &self,
        input: &Input,
        mut prepared: Prepared,
        converter: &mut Converter<W>,
    ) -> Result<Result<Losses, Status>> {
        if self.args.verbose {
            warn(format_args!("{}:", input.name()));
        }
        let stream = match self.relabel(input, &mut prepared) {
            Ok(stream) => stream,
            Err(error) => return report(Err(input.error(&error))).map(Err),
        };
        let Prepared { source, from, .. } = prepared;
        let to_screen =
            self.args.output.is_none() && !self.args.in_place && io::stdout().is_terminal();
        let reader = Progress::new(
            stream,
            source.as_ref().map(Source::size),
            !self.args.silent && !to_screen,
        );
        let names_the_order = self.from.is_none()
            && self.args.bom.is_none()
            && from.codec().unit_length() > 1
            && from != self.to;
        let bom = if names_the_order && self.bom == Bom::Keep { Bom::Strip } else { self.bom };
        match converter.convert(reader, from, bom) {
            Ok(losses) => {
                self.report_losses(input, losses);
                Ok(Ok(losses))
            }
            Err(ConvertError::Stopped { offset, position, obstacle }) => {
                let (problem, way_out) = self.explain(obstacle, source, from, offset);
                warn(format_args!("{}:{position}: {problem} (byte {offset})", input.name()));
                warn(format_args!("  {way_out}"));
                Ok(Err(Status::Fault))
            }
            Err(ConvertError::Read(error)) => report(Err(input.error(&error))).map(Err),
            Err(ConvertError::Write(error)) => Err(error).context("cannot write the output"),
        }
    }

    fn explain(
        &self,
        obstacle: Obstacle,
        source: Option<Source>,
        from: Encoding,
        offset: u64,
    ) -> (String, String) {
        const GO_ON: &str = "go on with --on-error replace, skip or escape";
        match obstacle {
            Obstacle::Invalid(fault) => {
                let advice = source.and_then(|source| advise(&source, true, from, offset).ok());
                let way_out = match advice
                    .and_then(|advice| Some((advice.encoding()?, advice.sentence)))
                {
                    Some((better, sentence)) => format!("{sentence}: try -f {better}, or {GO_ON}"),
                    None => format!("name another encoding with -f, or {GO_ON}"),
                };
                (fault.message, way_out)
            }
            Obstacle::Lacking(lack) => {
                let (to, character) = (self.to, describe(lack.character));
                let problem = match lack.becomes.map(glyph::glyph) {
                    Some(other) => {
                        format!("{character} would silently turn into '{other}' in {to}")
                    }
                    None => format!("{to} has no {character}"),
                };
                let holds = |wider: &Encoding| wider.encode(&lack.character.to_string()).is_ok();
                let wider = to.wider().find(holds).unwrap_or(Encoding::UTF_8);
                let advice = source.and_then(|source| advise(&source, true, from, offset).ok());
                if let Some((better, advice)) = advice.and_then(|it| Some((it.encoding()?, it))) {
                    return (problem, format!("{}: try -f {better}, or {GO_ON}", advice.sentence));
                }
                (problem, format!("use -t {wider}, add //TRANSLIT to the target, or {GO_ON}"))
            }
        }
    }

    fn report_losses(&self, input: &Input, losses: Losses) {
        let done = match self.policy.on_error {
            OnError::Skip => "skipped",
            OnError::Escape => "escaped",
            OnError::Replace | OnError::Stop => "replaced",
        };
        let lacks = format!(" that {} lacks", self.to);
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
