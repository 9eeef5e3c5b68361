//! `mojiscope check`: find every bad byte.

use std::ffi::OsString;
use std::io::{self, IsTerminal, Read, Write};
use std::sync::Mutex;

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::Status;
use super::advice::command;
use super::annotations::{Annotations, OutputFormat};
use super::batch::{Outcome, Run, WalkArgs};
use super::garbled_names::{Garbled, GarbledNames};
use super::input::{self, EncodingName, Input};
use super::output::{paint, plural, stdout, use_color, warn, write_json, write_json_value};
use crate::container::Reading;
use crate::detect::Effort;
use crate::diagnosis::Clues;
use crate::diagnosis::{Advice, advise};
use crate::encoding::Encoding;
use crate::fix::false_declaration;
use crate::scan::ignore::{Blanked, is_ignored_file};
use crate::scan::{self, CheckOptions, Finding, Totals};
use crate::source::Stream;
use crate::theme::{BAD, STRONG};

/// How much of a pipe is kept, to name its encoding afterwards.
const KEPT_OF_A_STREAM: u64 = 1 << 20;
/// How much of a file tells whether it is text.
const SNIFFED_BYTES: usize = 8 << 10;

/// Find every invalid sequence in files, folders or standard input
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope check orders.csv
  mojiscope check --suspicious src/ docs/
  mojiscope check -e gbk -q export.txt || echo 'not GBK'

A line that says `mojiscope: ignore` is passed over. So is a file that says `mojiscope: ignore-file` in its
first ten lines.")]
pub struct Args {
    /// Files and folders; - or none for standard input
    #[arg(value_name = "PATH")]
    paths: Vec<Input>,

    /// The encoding to hold them to, or a .tbl file [default: the BOM's, else UTF-8]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    /// Print nothing; the exit status tells
    #[arg(short, long)]
    quiet: bool,

    /// Print one line for each file, sound ones too
    #[arg(long, conflicts_with = "quiet")]
    summary: bool,

    /// How many findings to show for each file; all are counted
    #[arg(long, value_name = "N", default_value_t = 20)]
    max_findings: u64,

    /// Also report invisible characters, look-alike letters, leftovers of PDFs, mixed line endings, garbled names and the like
    #[arg(long)]
    suspicious: bool,

    #[command(flatten)]
    walk: WalkArgs,

    /// How to print the findings
    #[arg(long, value_name = "FORMAT", default_value = "text", ignore_case = true)]
    #[arg(conflicts_with_all = ["json", "summary"])]
    output_format: OutputFormat,

    /// Print one JSON object for each file
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct TotalsJson<'a> {
    encoding: &'static str,
    valid: bool,
    errors: u64,
    suspicious: u64,
    suggested_encoding: Option<&'static str>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    garbled_names: &'a [Garbled],
}

struct Checker<'a, W> {
    args: &'a Args,
    chosen: Option<Encoding>,
    /// `None` unless they are asked for.
    names: Option<&'a Mutex<GarbledNames>>,
    out: W,
}

impl Args {
    fn annotations(&self, input: &Input) -> Option<Annotations> {
        (self.output_format == OutputFormat::Github).then(|| Annotations::of(input))
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let chosen = input::optional_encoding(args.encoding.as_ref())?;
    let names = args.suspicious.then(|| Mutex::new(GarbledNames::under(&args.paths)));
    // A garbled folder name is reported with its first file, which takes them in order.
    let run = Run {
        command: "check",
        inputs: &args.paths,
        walk: &args.walk,
        hints: None,
        is_parallel: names.is_none(),
    };
    let batch = run.each(&mut stdout(), |input, folder, out| {
        Checker { args, chosen, names: names.as_ref(), out }.check(input, folder.is_some())
    })?;
    if !args.quiet {
        batch.warn_of_skipped();
    }
    Ok(batch.status)
}

impl<W: Write + Send> Checker<'_, W> {
    fn check(&mut self, input: &Input, skip_binary: bool) -> Result<Outcome> {
        let checked = |status| Ok(Outcome::Counted("checked", status));
        let input =
            &input.unpacked(Reading { encoding: self.chosen, hints: &Default::default() })?;
        let chosen = input.container().map_or(self.chosen, |it| it.encoding(self.chosen));
        if let Some(warning) =
            input.container().and_then(|it| it.warning()).filter(|_| !self.args.quiet)
        {
            warn(format_args!("{}: {warning}", input.name()));
        }
        let read_error = |error| input.error(&error);
        let buffered = input.buffered(KEPT_OF_A_STREAM)?;
        let (source, is_whole) = (buffered.source.clone(), buffered.rest.is_none());
        let head = source.read(0, SNIFFED_BYTES).map_err(read_error)?;
        let encoding =
            chosen.or(Encoding::for_bom(&head)).unwrap_or(Encoding::UTF_8).resolve(&head);

        let names = self
            .names
            .and_then(|it| it.lock().ok())
            .map_or(Vec::new(), |mut it| it.take(input, &source));
        let clues = Clues::named(input.inner_name());
        if skip_binary && clues.is_binary(&head) {
            if !names.is_empty() && !self.args.quiet {
                let totals = self.print_findings(input, io::empty(), encoding, None)?;
                self.print_totals(input, &totals, &names, None, None)?;
            }
            return if names.is_empty() {
                Ok(Outcome::Skipped("binary file"))
            } else {
                checked(Status::Fault)
            };
        }
        let text = encoding.decode(&head);
        if is_ignored_file(text.as_bytes()) {
            return Ok(Outcome::Skipped("ignored file"));
        }
        // Only a start with odd controls can be UTF-16 that passes for UTF-8.
        let is_odd = |c: char| c.is_control() && !c.is_whitespace() && c != '\x1B';
        let guess = text
            .contains(is_odd)
            .then(|| clues.recognise(&&head[..], Effort::Thorough).ok()?.encoding);
        let disguised = guess
            .flatten()
            .filter(|guess| guess.codec().unit_length() > encoding.codec().unit_length());

        // Lines need counting only where there is something to report.
        let mut first = scan::first_invalid(source.reader(0), encoding).map_err(read_error)?;
        let heeded = |stream: Stream| match encoding.codec().is_ascii_compatible() {
            true => Box::new(Blanked::new(stream)),
            false => stream,
        };
        if first.is_some() {
            let stream = heeded(Box::new(source.reader(0)));
            first = scan::first_invalid(stream, encoding).map_err(read_error)?;
        }
        if self.args.quiet && is_whole && first.is_some() {
            return checked(Status::Fault);
        }
        let is_sound = is_whole && first.is_none() && !self.args.suspicious;
        let reader = if is_sound { Box::new(io::empty()) } else { heeded(buffered.into_stream()) };
        let declaration =
            self.args.suspicious.then(|| false_declaration(&source, input.inner_name(), encoding));
        let declaration = declaration.transpose().map_err(read_error)?.flatten();
        let totals = self.print_findings(input, reader, encoding, declaration)?;
        let at = first.map_or(u64::MAX, |token| token.offset);
        let advice = (totals.invalid > 0 && !self.args.quiet)
            .then(|| advise(&source, is_whole, encoding, at));
        let advice = advice.transpose().map_err(read_error)?;
        if !self.args.quiet {
            let suggested = advice.as_ref().map_or(disguised, Advice::encoding);
            self.print_totals(input, &totals, &names, advice, suggested)?;
        }
        let is_fault = totals.invalid + totals.suspicious > 0 || !names.is_empty();
        checked(if is_fault { Status::Fault } else { Status::Fine })
    }

    fn print_findings(
        &mut self,
        input: &Input,
        reader: impl Read + Send,
        encoding: Encoding,
        declaration: Option<Finding>,
    ) -> Result<Totals> {
        let Args { quiet, json, suspicious, summary, max_findings, .. } = *self.args;
        let options = CheckOptions {
            most_findings: if quiet || summary { 0 } else { max_findings },
            suspicious,
        };
        let (out, name) = (&mut self.out, input.name());
        // The object is written in pieces, so that any number of findings takes no memory.
        if json && !quiet {
            out.write_all(b"{\"path\":")?;
            write_json_value(out, &input.as_given())?;
            out.write_all(b",\"findings\":[")?;
        }
        let (mut separator, with_excerpt) = ("", io::stdout().is_terminal() || use_color());
        let annotations = self.args.annotations(input);
        let mut print = |finding: Finding| {
            if let Some(annotations) = &annotations {
                let place = (finding.position.line(), finding.position.column());
                return annotations.error(out, Some(place), &finding.message);
            }
            if !json {
                return print_finding(out, &name, &finding, with_excerpt);
            }
            out.write_all(std::mem::replace(&mut separator, ",").as_bytes())?;
            write_json_value(out, &finding)
        };
        let false_declarations = u64::from(declaration.is_some());
        declaration.filter(|_| options.most_findings > 0).map(&mut print).transpose()?;
        let checked = scan::check(reader, encoding, options, print);
        if checked.is_err() && json && !quiet {
            out.write_all(b"]}\n")?;
        }
        let mut totals = checked.map_err(|error| input.error(&error))??;
        totals.suspicious += false_declarations;
        Ok(totals)
    }

    fn print_totals(
        &mut self,
        input: &Input,
        totals: &Totals,
        names: &[Garbled],
        advice: Option<Advice>,
        suggested: Option<Encoding>,
    ) -> io::Result<()> {
        let (out, name) = (&mut self.out, input.name());
        if self.args.json {
            let totals = TotalsJson {
                encoding: totals.encoding.name(),
                valid: totals.invalid == 0,
                errors: totals.invalid,
                suspicious: totals.suspicious,
                suggested_encoding: suggested.map(Encoding::name),
                garbled_names: names,
            };
            let mut object = Vec::new();
            write_json(&mut object, &totals)?;
            return out.write_all(&[b"],", &object[1..]].concat());
        }
        let shown = if self.args.summary { 0 } else { self.args.max_findings as usize };
        let annotations = self.args.annotations(input);
        names.iter().take(shown).try_for_each(|it| match &annotations {
            Some(annotations) => annotations.error(out, None, &it.to_string()),
            None => writeln!(out, "{it}"),
        })?;
        let counts = [
            (totals.invalid, "invalid sequence"),
            (totals.suspicious, "suspicious character"),
            (names.len() as u64, "garbled name"),
        ];
        let counts: Vec<_> =
            counts.iter().filter(|it| it.0 > 0).map(|&(n, noun)| plural(n, noun)).collect();
        if !counts.is_empty() {
            let is_cut =
                totals.invalid + totals.suspicious > self.args.max_findings && !self.args.summary;
            let shown =
                if is_cut { format!(" ({} shown)", self.args.max_findings) } else { String::new() };
            let sentence =
                advice.as_ref().map_or(String::new(), |advice| format!("; {}", advice.sentence));
            if let Some(annotations) = annotations {
                return annotations.notice(out, &format!("{}{shown}{sentence}", counts.join(", ")));
            }
            writeln!(out, "{name}: {}{shown}{sentence}", paint(STRONG, counts.join(", ")))?;
        } else if self.args.summary {
            writeln!(out, "{name}: valid {}", totals.encoding)?;
        }
        let command = advice.as_ref().and_then(|advice| command(input, advice.remedy));
        if let Some(command) = command.filter(|_| !self.args.summary) {
            writeln!(out, "  {command}")?;
        }
        if let Some(first) = names.first().filter(|_| !self.args.summary) {
            writeln!(out, "  {}", first.command())?;
        }
        if let (None, Some(wide)) = (advice, suggested) {
            warn(format_args!(
                "{name}: valid {}, but it looks like {wide} without a BOM; check that with -e {wide}",
                totals.encoding
            ));
        }
        Ok(())
    }
}

fn print_finding(
    out: &mut impl Write,
    name: &str,
    finding: &Finding,
    with_excerpt: bool,
) -> io::Result<()> {
    let place = paint(STRONG, format_args!("{name}:{}:", finding.position));
    writeln!(out, "{place} {} (byte {})", finding.message, finding.range.start)?;
    if with_excerpt {
        let [before, own, after] = &finding.excerpt;
        writeln!(out, "  {before}{}{after}", paint(BAD, own))?;
        writeln!(out, "  {}{}", " ".repeat(before.width()), "^".repeat(own.width().max(1)))?;
    }
    Ok(())
}
