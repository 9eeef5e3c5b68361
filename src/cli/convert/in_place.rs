//! `convert --in-place`: replace a file, keep a backup of a guess, and never convert twice.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::{Job, Prepared};
use crate::cli::Status;
use crate::cli::batch::{Outcome, backup_note};
use crate::cli::input::Input;
use crate::cli::output::{stdout, warn};
use crate::confidence::Grounds;
use crate::convert::Doubt;
use crate::detect::{Effort, is_binary_start};
use crate::encoding::Encoding;
use crate::explain::printable;
use crate::fix::{FindError, Options};
use crate::rewrite::RewriteError;
use crate::rewrite::{Done, InPlace, Original, Refusal};
use crate::scan::{Converter, OnError};
use crate::source::Source;

/// How much of a file is searched for a sample of its text, and the characters that are shown.
const SAMPLED: usize = 64 << 10;
const SAMPLE: usize = 24;

/// A file that has been converted, or would be.
struct Conversion {
    done: Done,
    from: String,
    /// `None` if the encoding was given.
    confidence: Option<f64>,
    sample: String,
    /// Whether `-f` was overruled.
    was_converted: bool,
}

impl Job<'_> {
    pub(super) fn in_place(&self, input: &Input, in_folder: bool) -> Result<Outcome> {
        let (name, path) = (input.name(), input.regular_file()?);
        let original = Original::of(path).with_context(|| name.clone())?;
        let source = input.buffered(0)?.source;
        let read_error = |error| input.error(&error);
        let is_structured = self.updates_declarations()
            && self.to == Encoding::UTF_8
            && matches!(self.policy.on_error, OnError::Stop | OnError::Replace)
            && crate::convert::needs_its_format(&source, Some(path)).map_err(read_error)?;
        if in_folder
            && !is_structured
            && is_binary_start(&source.read(0, SAMPLED).map_err(read_error)?)
        {
            return Ok(Outcome::Binary);
        }
        let was_converted = self.from.is_some_and(|from| from != self.to)
            && !self.args.force
            && crate::convert::is_converted(&source, self.to).map_err(read_error)?;
        let converted = match is_structured {
            true => self.by_format(input, path, source, was_converted)?,
            false => self.plainly(input, original, source, was_converted)?,
        };
        match converted {
            Ok(conversion) => self.tell(input, &conversion),
            Err(why) if self.args.dry_run => {
                print_line(&format!("{name}: {why}; would be refused"))?;
                Ok(Outcome::Refused(why))
            }
            Err(why) => {
                warn(format_args!("{name} was left as it is"));
                Ok(Outcome::Refused(why))
            }
        }
    }

    /// The inner error says in short why the file is refused.
    fn plainly(
        &self,
        input: &Input,
        original: Original,
        source: Source,
        was_converted: bool,
    ) -> Result<Result<Conversion, String>> {
        let (from, detection) = match self.from {
            Some(from) => (if was_converted { self.to } else { from }, None),
            None => {
                let detection = self.detect(input, &source, Effort::Exhaustive)?;
                match self.sure_encoding(input, &detection) {
                    Ok(from) => (from, Some(detection)),
                    Err(Doubt::Unsure) => {
                        let (best, percent) =
                            (detection.encoding_to_read(), 100.0 * detection.confidence);
                        return Ok(Err(format!("perhaps {best}, but only {percent:.0}% sure")));
                    }
                    Err(doubt) => return Ok(Err(doubt.to_string())),
                }
            }
        };
        let sample =
            sample(&from.decode(&source.read(0, SAMPLED).map_err(|error| input.error(&error))?));
        let file = InPlace::new(original, source.clone(), self.args.dry_run);
        let mut converter = Converter::new(file, self.to, self.policy);
        let prepared = Prepared { stream: Box::new(source.reader(0)), source: Some(source), from };
        let losses = match self
            .convert(input, prepared, &mut converter)
            .with_context(|| input.name())?
        {
            Ok(losses) => losses,
            Err(_) => return Ok(Err(format!("not all of it converts from {from} to {}", self.to))),
        };
        let grounds = Grounds {
            is_guess: detection.as_ref().is_some_and(|it| it.is_guess()),
            is_lossy: losses != Default::default(),
            ..Grounds::CERTAIN
        };
        let file = converter.finish().with_context(|| format!("cannot write {}", input.name()))?;
        let (confidence, from) = (detection.map(|it| it.confidence), from.to_string());
        let done = file.finish(grounds, self.args.backup.into());
        refused_or(
            input,
            done.map(|done| Conversion { done, from, confidence, sample, was_converted }),
        )
    }

    fn by_format(
        &self,
        input: &Input,
        path: &Path,
        source: Source,
        was_converted: bool,
    ) -> Result<Result<Conversion, String>> {
        drop(source);
        let options = Options {
            encoding: self.from.map(|from| if was_converted { self.to } else { from }),
            hints: self.hints.clone(),
            repairs: false,
            on_error: match self.policy.on_error {
                OnError::Stop => crate::fix::OnError::Stop,
                _ => crate::fix::OnError::Replace,
            },
            ..Options::default()
        };
        let (backup, mut first) = (self.args.backup.into(), None);
        let rewritten =
            crate::rewrite::rewrite_file(path, &options, backup, self.args.dry_run, &mut |block| {
                let decoded = block.edits.iter().find(|edit| edit.decoded_from.is_some());
                first = first.take().or(decoded.map(|edit| sample(&edit.text)));
                for it in &block.warnings {
                    warn(format_args!(
                        "{}:{}:{}: {}",
                        input.name(),
                        it.line,
                        it.column,
                        it.message
                    ));
                }
            });
        match rewritten {
            Ok((done, summary)) => {
                let names: Vec<_> = summary.encodings.iter().map(|it| it.name()).collect();
                let from = if names.is_empty() { self.to.to_string() } else { names.join(" and ") };
                let confidence = self.from.is_none().then_some(summary.grounds.confidence);
                Ok(Ok(Conversion {
                    done,
                    from,
                    confidence,
                    sample: first.unwrap_or_default(),
                    was_converted,
                }))
            }
            Err(RewriteError::Find(FindError::Read(error))) => Err(input.error(&error)),
            Err(RewriteError::Refused(refusal)) => refused_or(input, Err(refusal)),
            Err(error) => {
                warn(format_args!(
                    "{}: {error}; name its encoding with -f, or see `mojiscope fix --diff`",
                    input.name()
                ));
                Ok(Err(error.to_string()))
            }
        }
    }

    fn tell(&self, input: &Input, conversion: &Conversion) -> Result<Outcome> {
        let Conversion { done, from, confidence, sample, was_converted } = conversion;
        let (to, backup) = (self.to, backup_note(done));
        let overrule = if *was_converted { " (--force converts it anyway)" } else { "" };
        let (word, outcome) = match done {
            Done::Same => ("unchanged", format!("already {to}; left as it is{overrule}")),
            Done::WouldReplace { .. } => {
                ("to convert", format!("would be converted to {to}{backup}"))
            }
            Done::Replaced { .. } => {
                ("converted", format!("converted from {from} to {to}{backup}"))
            }
        };
        if self.args.dry_run {
            let confidence =
                confidence.map_or("given".to_owned(), |it| format!("{:.0}%", 100.0 * it));
            print_line(&format!(
                "{}: {from} ({confidence}) \"{sample}\": {outcome}",
                input.name()
            ))?;
        } else {
            self.note(input, outcome);
        }
        Ok(Outcome::Counted(word, Status::Fine))
    }
}

fn refused_or(
    input: &Input,
    result: Result<Conversion, Refusal>,
) -> Result<Result<Conversion, String>> {
    match result {
        Err(refusal @ Refusal::Changed) => {
            warn(format_args!("{}: {refusal}", input.name()));
            Ok(Err(refusal.to_string()))
        }
        Err(refusal) => Err(anyhow!(refusal).context(format!("cannot write {}", input.name()))),
        Ok(conversion) => Ok(Ok(conversion)),
    }
}

fn print_line(line: &str) -> std::io::Result<()> {
    use std::io::Write;
    let mut out = stdout();
    writeln!(out, "{}", printable(line)).and_then(|()| out.flush())
}

/// The text from the first word that is not plain ASCII.
fn sample(text: &str) -> String {
    let first = text.find(|c: char| !c.is_ascii()).unwrap_or(0);
    let start = text[..first].trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
    let line =
        text[start.max(first.saturating_sub(SAMPLE / 2))..].lines().next().unwrap_or_default();
    line.chars().take(SAMPLE).collect()
}
