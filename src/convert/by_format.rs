//! Converts an input whose format has binary values, counted strings or labels beyond its start.

use std::io::Write;

use super::{Conversion, Converted, Failure, Plan, Progress};
use crate::fix::{self, FindError, Finder, Options};
use crate::scan::{Bom, Converter, Losses, OnError, Position};
use crate::source::Buffered;

const MOST_WARNINGS: usize = 100;

impl From<FindError> for Failure {
    fn from(error: FindError) -> Self {
        match error {
            FindError::Opaque(kind) => Self::Opaque(kind),
            FindError::Read(error) => error.into(),
            FindError::Stopped { offset, line, column, cause } => {
                let (position, message) = (Position::at(line, column), cause.sentence());
                Self::Stopped { offset, position, message, lacking: None }
            }
        }
    }
}

/// The target is UTF-8.
pub fn convert<W: Write + Send>(
    conversion: &Conversion,
    plan: &Plan,
    input: Buffered,
    out: &mut Converter<W>,
    bom: Bom,
    progress: Progress,
) -> Result<Converted, Failure> {
    let on_error = conversion.policy.on_error;
    let options = Options {
        encoding: conversion.from.map(|_| plan.from),
        name: plan.name.clone(),
        hints: conversion.hints.clone(),
        repairs: false,
        is_forced: conversion.is_forced,
        on_error: if on_error == OnError::Stop {
            fix::OnError::Stop
        } else {
            fix::OnError::Replace
        },
        ..Options::default()
    };
    let (mut finder, mut warnings, mut bytes) =
        (Finder::new(input, &options)?, Vec::new(), Vec::new());
    while let Some(mut block) = finder.next_block()? {
        let escaped = |bytes: &[u8]| bytes.iter().map(|byte| format!("\\x{byte:02X}")).collect();
        for index in 0..block.edits.len() {
            match on_error {
                _ if !block.edits[index].is_of_invalid_bytes() => {}
                OnError::Skip => block.edits[index].text.clear(),
                OnError::Escape => {
                    block.edits[index].text = escaped(block.bytes_of(&block.edits[index]))
                }
                OnError::Stop | OnError::Replace => {}
            }
        }
        bytes.clear();
        block
            .write_to(&mut bytes)
            .and_then(|()| out.pass_utf8(&bytes, bom))
            .map_err(Failure::Write)?;
        progress(block.bytes.len() as u64)?;
        warnings.extend(block.warnings.into_iter().take(MOST_WARNINGS - warnings.len()));
    }
    let summary = finder.summary();
    Ok(Converted {
        encodings: summary.encodings.clone(),
        grounds: summary.grounds,
        losses: Losses { invalid: summary.invalid, ..Losses::default() },
        stale_label: None,
        warnings,
    })
}
