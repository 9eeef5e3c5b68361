//! `--try`: the first encoding of a list that decodes without error.

use std::ffi::OsString;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;

use anyhow::{Result, ensure};
use serde::Serialize;

use super::Args;
use crate::cli::Status;
use crate::cli::hints::BY_BOM;
use crate::cli::input::{self, Input};
use crate::cli::output::write_json;
use crate::confidence::SURE_ENOUGH;
use crate::detect::CandidateRow;
use crate::detect::{Detection, Effort, Hints, Note};
use crate::encoding::Encoding;
use crate::explain::printable;
use crate::scan::{Position, Start, for_each_chunk_in_order};
use crate::source::{STREAM_LIMIT, Source};

#[derive(Serialize)]
struct Row {
    path: String,
    encoding: Option<&'static str>,
    confidence: f64,
    candidates: Vec<CandidateRow>,
    tried: Vec<Trial>,
    notes: Vec<Note>,
}

#[derive(Serialize)]
struct Trial {
    encoding: &'static str,
    valid: bool,
    #[serde(flatten)]
    failure: Option<Failure>,
}

#[derive(Serialize)]
pub struct Failure {
    pub offset: u64,
    pub line: u64,
    pub column: u64,
    pub message: String,
}

/// `None` stands for `ucs-bom`.
pub fn parse(names: &[OsString]) -> Result<Vec<Option<Encoding>>> {
    let entry = |name: &OsString| match name.to_str().map(str::trim) {
        Some(name) if name.eq_ignore_ascii_case(BY_BOM) => Ok(None),
        _ => input::encoding(name).map(Some),
    };
    names.iter().map(entry).collect()
}

pub fn run(
    input: &Input,
    list: &[Option<Encoding>],
    args: &Args,
    hints: &Hints,
    out: &mut impl Write,
) -> Result<Status> {
    let source = whole(input)?;
    let (tried, taken) = try_in_turn(&source, list).map_err(|error| input.error(&error))?;
    let detection = input
        .clues(hints)
        .recognise(&source, Effort::Thorough)
        .map_err(|error| input.error(&error))?;
    let notes: Vec<_> = second_opinion(&detection, taken).into_iter().collect();
    if args.json {
        let encoding = taken.map(Encoding::name);
        let candidates = encoding.map(CandidateRow::certain).into_iter().collect();
        let confidence = if taken.is_some() { 1.0 } else { 0.0 };
        write_json(
            out,
            &Row { path: input.as_given(), encoding, confidence, candidates, tried, notes },
        )?;
    } else {
        writeln!(
            out,
            "{}: {}",
            input.name(),
            taken.map_or("none of these decodes it", Encoding::name)
        )?;
        for Trial { encoding, failure, .. } in &tried {
            let outcome =
                failure.as_ref().map_or("decodes without error".to_owned(), |it| match *encoding {
                    BY_BOM => it.message.clone(),
                    _ => format!(
                        "fails at {}:{} (byte {}): {}",
                        it.line, it.column, it.offset, it.message
                    ),
                });
            writeln!(out, "  {encoding:15} {}", printable(&outcome))?;
        }
        notes.iter().try_for_each(|note| writeln!(out, "  note: {}", note.message))?;
    }
    Ok(if taken.is_some() { Status::Fine } else { Status::Fault })
}

/// An input that can be read more than once.
pub fn whole(input: &Input) -> Result<Source> {
    let buffered = input.buffered(STREAM_LIMIT)?;
    ensure!(
        buffered.rest.is_none(),
        "{}: a pipe of over 1 GiB cannot be read twice; save it to a file",
        input.name()
    );
    Ok(buffered.source)
}

fn try_in_turn(
    source: &Source,
    list: &[Option<Encoding>],
) -> io::Result<(Vec<Trial>, Option<Encoding>)> {
    let marked = Encoding::for_bom(&source.read(0, 4)?);
    let mut tried = Vec::new();
    for entry in list {
        let Some(encoding) = entry.or(marked) else {
            let failure =
                Failure { offset: 0, line: 1, column: 1, message: "no byte order mark".to_owned() };
            tried.push(Trial { encoding: BY_BOM, valid: false, failure: Some(failure) });
            continue;
        };
        let failure = first_failure(source.reader(0), encoding)?;
        let valid = failure.is_none();
        tried.push(Trial { encoding: encoding.name(), valid, failure });
        if valid {
            return Ok((tried, Some(encoding)));
        }
    }
    Ok((tried, None))
}

pub fn first_failure(reader: impl Read, encoding: Encoding) -> io::Result<Option<Failure>> {
    let mut position = Position::default();
    for_each_chunk_in_order(reader, Start::Beginning(encoding), |chunk| {
        let Some(token) = chunk.errors().next() else {
            position = position.then(chunk.extent());
            return ControlFlow::Continue(());
        };
        let at = position.then(chunk.part(chunk.decoder, token.offset).extent());
        let message = chunk.subject(token).fault().map_or(String::new(), |fault| fault.message);
        ControlFlow::Break(Failure {
            offset: token.offset,
            line: at.line(),
            column: at.column(),
            message,
        })
    })
}

/// A note if the detector is sure of a reading other than the one `taken`.
pub fn second_opinion(detection: &Detection, taken: Option<Encoding>) -> Option<Note> {
    let message = match &detection.candidates[..] {
        [best, second, ..] if detection.mixed => {
            format!("the bytes are a mix of {} and {}", best.encoding, second.encoding)
        }
        _ if detection.confidence < SURE_ENOUGH => return None,
        [] => "the bytes are binary data".to_owned(),
        [best, ..] => {
            if taken.is_some_and(|taken| detection.reads_alike(taken)) {
                return None;
            }
            format!("the bytes are really in {}", best.encoding)
        }
    };
    Some(Note { kind: "wrong-encoding", message })
}
