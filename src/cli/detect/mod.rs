//! `mojiscope detect`.

mod attempt;
mod browser;
mod container;
mod guess;

use std::ffi::OsString;

use anyhow::Result;

use super::batch::{Outcome, Run, WalkArgs, hints_within};
use super::input::{EncodingName, Input};
use super::{Status, hints, output};
use crate::container::Reading;
use crate::detect::Hints;

/// Name the encoding of each input, with the evidence
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  mojiscope detect *.csv
  mojiscope detect --explain notes.txt
  mojiscope detect --lang pl --json names.txt
  mojiscope detect --try ucs-bom,utf-8,gb18030,latin1 notes.txt
  mojiscope detect page.html --as html --content-type 'text/html; charset=latin1'")]
pub struct Args {
    /// Files, or folders to search; none or - is standard input
    #[arg(value_name = "PATH")]
    paths: Vec<Input>,

    /// Show each candidate with a preview, its language and why it won or lost
    #[arg(long)]
    explain: bool,

    /// The language that the text is probably in, such as ru or zh-TW; a hint, not a filter
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,

    /// Take the first of these that decodes without error, as Vim's fileencodings does;
    /// ucs-bom stands for any byte order mark. Exits with 1 if none does
    #[arg(long = "try", value_name = "ENC,ENC...", value_delimiter = ',', conflicts_with = "kind")]
    #[arg(value_parser = EncodingName, hide_possible_values = true)]
    attempts: Vec<OsString>,

    #[command(flatten)]
    walk: WalkArgs,

    /// Print one JSON object for each input
    #[arg(long)]
    json: bool,

    #[command(flatten)]
    browser: browser::Args,
}

pub fn run(args: &Args) -> Result<Status> {
    let language = args.lang.as_deref().map(hints::language).transpose()?;
    let hints = &Hints { language, ..Hints::default() };
    let attempts = attempt::parse(&args.attempts)?;
    let run = Run {
        command: "detect",
        inputs: &args.paths,
        walk: &args.walk,
        hints: Some(hints),
        is_parallel: true,
    };
    let batch = run.each(&mut output::stdout(), |input, folder, mut out| {
        let hints = &hints_within(hints, folder);
        let input = &input.unpacked(Reading { encoding: None, hints })?;
        let status = match args.browser.kind {
            Some(kind) => browser::run(input, kind, args, hints, &mut out),
            None if attempts.is_empty() => match input.container().filter(|it| it.has_transcript())
            {
                Some(container) => container::run(input, container, args, hints, &mut out),
                None => guess::run(input, args, hints, &mut out),
            },
            None => attempt::run(input, &attempts, args, hints, &mut out),
        };
        Ok(Outcome::Counted("read", status?))
    })?;
    batch.warn_of_skipped();
    Ok(batch.status)
}
