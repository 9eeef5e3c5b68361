//! The detector's answer, for people and for scripts.

use std::io::{self, Read, Write};

use anstyle::Style;
use anyhow::Result;
use serde::Serialize;

use super::Args;
use crate::cli::Status;
use crate::cli::input::Input;
use crate::cli::output::{paint, write_json};
use crate::detect::{Basis, Candidate, Detection, Effort, Hints, Report};
use crate::encoding::Encoding;
use crate::explain::printable;
use crate::source::{Buffered, STREAM_LIMIT};
use crate::strings::main_encoding;

/// A second candidate over this confidence is named in the one-line answer.
const CLOSE_SECOND: f64 = 0.1;
/// How much of binary data is searched for text.
const SEARCHED_FOR_TEXT: u64 = 8 << 20;
const PARTS_SHOWN: usize = 10;
const EQUIVALENTS_SHOWN: usize = 8;

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    #[serde(flatten)]
    report: Report<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    text_encoding: Option<&'static str>,
    #[serde(skip_serializing_if = "Option::is_none")]
    container: Option<&'static str>,
}

pub fn run(input: &Input, args: &Args, hints: &Hints, out: &mut impl Write) -> Result<Status> {
    let Buffered { source, rest } = input.buffered(STREAM_LIMIT)?;
    let detection = input.clues(hints).recognise(&source, Effort::Thorough);
    let mut detection = detection.map_err(|error| input.error(&error))?;
    detection.sampled |= rest.is_some();
    if args.explain {
        detection = detection.with_long_shots(hints);
    }
    let in_binary = detection
        .encoding
        .is_none()
        .then(|| main_encoding(source.reader(0).take(SEARCHED_FOR_TEXT)));
    let text_encoding = in_binary.transpose().map_err(|error| input.error(&error))?.flatten();
    if args.json {
        let (report, text_encoding) =
            (detection.report(args.explain), text_encoding.map(Encoding::name));
        let container = input.container().map(|it| it.name());
        write_json(out, &Row { path: input.as_given(), report, text_encoding, container })?;
    } else if let Some(encoding) = text_encoding {
        writeln!(out, "{}: {}", input.name(), headline(&detection))?;
        writeln!(
            out,
            "  it holds text in {encoding}; `mojiscope strings {}` lists that",
            input.shell_word()
        )?;
    } else {
        write_text(out, input, &detection, args.explain)?;
    }
    Ok(Status::Fine)
}

fn percent(confidence: f64) -> String {
    format!("{:.0}%", confidence * 100.0)
}

pub(super) fn headline(detection: &Detection) -> String {
    let Some(encoding) = detection.encoding else { return "binary data, not text".to_owned() };
    let name = paint(Style::new().bold(), encoding);
    let sure = percent(detection.confidence);
    match (detection.basis, detection.candidates.get(1)) {
        (_, Some(second)) if detection.mixed => format!("mixed: {name} and {}", second.encoding),
        (Basis::Empty, _) => "empty".to_owned(),
        (Basis::Ascii, _) => {
            format!("{name} (plain ASCII, which UTF-8 and most others read alike)")
        }
        (Basis::Bom, _) => format!("{name} (by its BOM)"),
        (Basis::Declaration, _) => format!("{name} ({sure}, as declared)"),
        (_, Some(second)) if second.confidence >= CLOSE_SECOND => {
            format!("{name} ({sure}), or {} ({})", second.encoding, percent(second.confidence))
        }
        _ => format!("{name} ({sure})"),
    }
}

fn write_text(
    out: &mut impl Write,
    input: &Input,
    detection: &Detection,
    explain: bool,
) -> io::Result<()> {
    writeln!(out, "{}: {}", input.name(), headline(detection))?;
    for part in detection.parts.iter().take(PARTS_SHOWN) {
        writeln!(
            out,
            "  from line {}, bytes {}-{}: {}",
            part.line,
            part.range.start,
            part.range.end - 1,
            part.encoding
        )?;
    }
    if detection.parts.len() > PARTS_SHOWN {
        writeln!(out, "  and more; --json lists up to 10,000 ranges")?;
    }
    if detection.mixed {
        writeln!(out, "  `mojiscope fix {}` makes it all UTF-8", input.shell_word())?;
    }
    let alike = detection.equivalents();
    if !alike.is_empty()
        && !matches!(detection.basis, Basis::Ascii | Basis::Empty)
        && !detection.mixed
    {
        let shown = if explain { alike.len() } else { alike.len().min(EQUIVALENTS_SHOWN) };
        let more = if shown < alike.len() {
            format!(" and {} more", alike.len() - shown)
        } else {
            String::new()
        };
        writeln!(out, "  equivalent: {}{more}", alike[..shown].join(", "))?;
    }
    for note in &detection.notes {
        writeln!(out, "  note: {}", note.message)?;
    }
    if explain {
        if detection.sampled {
            writeln!(out, "  note: the answer rests on a sample of the input")?;
        }
        detection
            .listed(true)
            .try_for_each(|candidate| write_evidence(out, detection, candidate))?;
    }
    Ok(())
}

pub(super) fn write_evidence(
    out: &mut impl Write,
    detection: &Detection,
    candidate: &Candidate,
) -> io::Result<()> {
    let evidence = detection.reasons(candidate);
    let language =
        evidence.language.map_or(String::new(), |language| format!("{}: ", language.name()));
    writeln!(
        out,
        "  {:>4}  {:15} {}",
        percent(candidate.confidence),
        candidate.encoding,
        printable(&evidence.preview)
    )?;
    let why = format!("{language}{}", printable(&evidence.reason));
    writeln!(out, "  {:22}{}", "", paint(Style::new().dimmed(), why))
}
