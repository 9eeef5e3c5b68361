//! The encoding of the texts in a workbook, a table or a tag.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;

use super::Args;
use super::guess::{headline, write_evidence};
use crate::cli::Status;
use crate::cli::input::Input;
use crate::cli::output::write_json;
use crate::container::Container;
use crate::detect::{Effort, Hints, Report};
use crate::diagnosis::recognise;

/// The usual keys are about the file as a whole, which is binary data.
#[derive(Serialize)]
struct Row<'a> {
    path: String,
    #[serde(flatten)]
    report: Report<'a>,
    container: &'static str,
    text_encoding: Option<&'static str>,
    text_confidence: f64,
    declared_encoding: Option<&'static str>,
}

pub fn run(
    input: &Input,
    container: &Container,
    args: &Args,
    hints: &Hints,
    out: &mut impl Write,
) -> Result<Status> {
    let (failed, clues) = (|error| input.error(&error), input.clues(hints));
    let contents = container.whole_contents().map_err(failed)?;
    let mut detection = clues.recognise(&contents, Effort::Thorough).map_err(failed)?;
    let certain = container.certain_encoding();
    let declared = container.claimed_encoding().filter(|_| certain.is_none());
    if args.json {
        let whole = recognise(container.packed(), None, Effort::Glance).map_err(failed)?;
        let row = Row {
            path: input.as_given(),
            report: whole.report(false),
            container: container.name(),
            text_encoding: certain.or(detection.encoding).map(|it| it.name()),
            text_confidence: if certain.is_some() { 1.0 } else { detection.confidence },
            declared_encoding: certain.or(declared).map(|it| it.name()),
        };
        write_json(out, &row)?;
        return Ok(Status::Fine);
    }
    let answer = certain.map_or_else(|| headline(&detection), |it| it.to_string());
    writeln!(out, "{}: {}; its text is {answer}", input.name(), container.noun())?;
    if let Some(declared) = declared.filter(|&it| !detection.reads_alike(it)) {
        writeln!(out, "  note: it claims to be {declared}, and its readers believe that")?;
    }
    container.warning().iter().try_for_each(|warning| writeln!(out, "  note: {warning}"))?;
    if args.explain && certain.is_none() {
        detection = detection.with_long_shots(&clues.hints);
        detection.listed(true).try_for_each(|it| write_evidence(out, &detection, it))?;
    }
    Ok(Status::Fine)
}
