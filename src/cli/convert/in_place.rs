//! What `convert --in-place` says of each file.

use std::io::Write;
use std::path::Path;

use anyhow::{Result, anyhow};

use super::Job;
use crate::cli::Status;
use crate::cli::advice::spared_note;
use crate::cli::batch::{Folder, Outcome, backup_note, hints_within};
use crate::cli::input::Input;
use crate::cli::output::warn;
use crate::cli::progress::progress;
use crate::convert::{Conversion, Converted, Failure};
use crate::detect::Doubt;
use crate::diagnosis::HEAD;
use crate::encoding::Encoding;
use crate::explain::printable;
use crate::rewrite::{ConversionError, Done, Guard, Refusal, Rewritten};

/// The characters of a file that a dry run shows.
const SAMPLE: usize = 24;

impl Job<'_> {
    /// `path` is the file that `input` reads.
    pub(super) fn in_place(
        &self,
        input: &Input,
        path: &Path,
        folder: Option<&Folder>,
        out: &mut dyn Write,
    ) -> Result<Outcome> {
        let (name, journal) = (input.name(), folder.map(|it| &it.journal));
        // A run on a folder ends with its counts and its refusals.
        let tells_each = folder.is_none() || self.args.verbose;
        if folder.is_none() {
            self.announce(input);
        }
        let conversion = Conversion {
            hints: hints_within(&self.conversion.hints, folder),
            ..self.conversion.clone()
        };
        let bar = progress(
            path.metadata().ok().map(|it| it.len()),
            !self.args.silent && folder.is_none(),
        );
        let opens_containers = input.opens_containers();
        let rewritten =
            Guard { journal, opens_containers, ..self.guard() }.convert(path, &conversion, &bar);
        drop(bar);
        let why = match rewritten {
            Ok(rewritten) => return self.tell(input, &rewritten, tells_each, out),
            Err(ConversionError::Failed(Failure::Opaque(kind))) if journal.is_some() => {
                return Ok(Outcome::Skipped(kind.noun));
            }
            Err(ConversionError::Failed(failure)) => {
                let why = in_short(&failure);
                if tells_each && !self.args.dry_run
                    || matches!(failure, Failure::Read(_) | Failure::Write(_))
                {
                    let contents = input.unpacked(self.reading()).and_then(|it| it.buffered(0));
                    let whole = contents.ok().filter(|it| it.rest.is_none());
                    self.explain(input, failure, whole.map(|it| it.source))?;
                }
                why
            }
            Err(ConversionError::Refused(refusal @ (Refusal::Changed | Refusal::Unsure(_)))) => {
                warn(format_args!("{name}: {refusal}"));
                refusal.to_string()
            }
            Err(ConversionError::Refused(refusal)) if refusal.is_unwritable() => {
                if tells_each && !self.args.dry_run {
                    warn(format_args!("{name}: {refusal}"));
                }
                refusal.to_string()
            }
            Err(ConversionError::Refused(refusal)) => {
                return Err(anyhow!(refusal).context(format!("cannot write {name}")));
            }
        };
        match self.args.dry_run {
            true => print_line(out, &format!("{name}: {why}; would be refused"))?,
            false if !tells_each => {}
            false => warn(format_args!("{name} was left as it is")),
        }
        Ok(Outcome::Refused(why))
    }

    fn tell(
        &self,
        input: &Input,
        rewritten: &Rewritten<Converted>,
        tells_each: bool,
        out: &mut dyn Write,
    ) -> Result<Outcome> {
        let Rewritten { done, found, spared_as, warning } = rewritten;
        warning.inspect(|it| self.note(input, it));
        let (to, backup) = (self.conversion.to, backup_note(done));
        let names: Vec<_> = found.encodings.iter().map(|it| it.name()).collect();
        let from = if names.is_empty() { to.to_string() } else { names.join(" and ") };
        let is_guess = self.conversion.from.is_none();
        let confidence = format!("{:.0}%", 100.0 * found.grounds.confidence);
        let (word, outcome) = match done {
            Done::Same => ("unchanged", format!("already {to}; left as it is")),
            Done::WouldReplace { .. } => {
                ("to convert", format!("would be converted to {to}{backup}"))
            }
            Done::Replaced { .. } if found.grounds.is_guess => (
                "converted",
                format!("converted from {from} (guessed, {confidence} sure) to {to}{backup}"),
            ),
            Done::Replaced { .. } => {
                ("converted", format!("converted from {from} to {to}{backup}"))
            }
        };
        let outcome =
            outcome + &spared_as.map_or(String::new(), |it| format!("; {}", spared_note(it, "-f")));
        self.report(input, found);
        if self.args.dry_run {
            let contents = input.unpacked(self.reading())?.buffered(HEAD as u64)?;
            let head = contents.source.read(0, HEAD).map_err(|error| input.error(&error))?;
            let sample = sample(&found.encodings.last().unwrap_or(&Encoding::UTF_8).decode(&head));
            let basis = if is_guess { &confidence } else { "given" };
            print_line(
                out,
                &format!("{}: {from} ({basis}) \"{sample}\": {outcome}", input.name()),
            )?;
        } else if tells_each {
            self.note(input, outcome);
        }
        Ok(Outcome::Decoded(word, found.encodings.clone(), Status::Fine))
    }
}

/// The reason for a refusal, for the summary.
fn in_short(failure: &Failure) -> String {
    match failure {
        Failure::Doubt(Doubt::Unsure, detection) => {
            let (best, percent) = (detection.encoding_to_read(), 100.0 * detection.confidence);
            format!("perhaps {best}, but only {percent:.0}% sure")
        }
        other => other.to_string(),
    }
}

fn print_line(out: &mut dyn Write, line: &str) -> std::io::Result<()> {
    writeln!(out, "{}", printable(line))
}

/// The text from the first word that is not plain ASCII.
fn sample(text: &str) -> String {
    let first = text.find(|c: char| !c.is_ascii()).unwrap_or(0);
    let start = text[..first].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let line =
        text[start.max(first.saturating_sub(SAMPLE / 2))..].lines().next().unwrap_or_default();
    line.chars().take(SAMPLE).collect()
}
