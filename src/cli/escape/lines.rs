//! What `url`, `escape` and `unescape` share: an argument or standard input, answered line by line.

use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Read, Write};

use anyhow::{Result, ensure};
use serde_json::{Value, json};

use super::transcoder::Transcoder;
use crate::cli::input::Input;
use crate::cli::output::{data_stdout, warn, write_json};
use crate::diagnosis::repair;
use crate::escape::{LONGEST_LINE, Line, Problem};
use crate::source::Buffered;

const BLOCK: usize = 1 << 16;
/// A longer line is handled in pieces, where the command allows.
const PIECE: usize = 1 << 20;
const MOST_NOTES: u64 = 20;
/// Without `--json`, only so many lines are searched for mojibake, as that is slower than reading escapes.
const MOST_LINES_SEARCHED: u64 = 1000;

#[derive(clap::Args)]
pub struct Lines {
    /// The text; without it, or with `-`, each line of standard input
    #[arg(value_name = "TEXT")]
    pub text: Option<OsString>,

    /// Print one JSON object for each line
    #[arg(long)]
    pub json: bool,
}

/// Where a very long line may be cut without changing the answer.
#[derive(Clone, Copy)]
pub enum Cut {
    BetweenCharacters,
    BetweenWords,
    Never,
}

impl Cut {
    fn find(self, text: &[u8]) -> Option<usize> {
        let found = match self {
            Self::BetweenCharacters => text.iter().rposition(|byte| byte & 0xC0 != 0x80),
            Self::BetweenWords => text
                .windows(3)
                .rposition(|around| around[0] != b'=' && b" ,".contains(&around[1]))
                .map(|at| at + 2),
            Self::Never => None,
        };
        found.filter(|&at| at > 0)
    }
}

pub fn not_utf8(line: Line) -> String {
    format!("line {} is not UTF-8; pass the text through `mojiscope convert` first", line.number)
}

pub fn column(line: Line, offset: usize) -> usize {
    String::from_utf8_lossy(&line.text[..offset]).chars().count() + 1
}

impl Lines {
    /// Calls `answer` with each line and a buffer for its output. An argument is one line.
    pub fn for_each(
        &self,
        cut: Cut,
        answer: impl FnMut(Line, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        self.for_each_of(None, cut, answer)
    }

    /// The same for a command that spells bytes, which are meant as they are even if they are gzip.
    pub fn for_each_raw(
        &self,
        cut: Cut,
        answer: impl FnMut(Line, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let is_piped = self.text.as_ref().is_none_or(|text| text == "-");
        self.for_each_of(
            is_piped.then(|| Input::default().packed().buffered(0)).transpose()?,
            cut,
            answer,
        )
    }

    /// Standard input, as far as it can be had without holding up a live stream. `None` for an argument.
    pub fn gathered(&self) -> Result<Option<Buffered>> {
        self.text
            .as_ref()
            .is_none_or(|text| text == "-")
            .then(|| Input::default().gathered())
            .transpose()
    }

    /// The same for standard input that has been [`Self::gathered`].
    pub fn for_each_of(
        &self,
        gathered: Option<Buffered>,
        cut: Cut,
        mut answer: impl FnMut(Line, &mut Vec<u8>) -> Result<()>,
    ) -> Result<()> {
        let (mut stdout, mut out) = (data_stdout(), Vec::new());
        if let Some(text) = self.text.as_ref().filter(|text| *text != "-") {
            answer(Line { text: text.as_encoded_bytes(), end: b"\n", number: 1 }, &mut out)?;
            return Ok(stdout.write_all(&out)?);
        }
        let input = Input::default();
        let failed = |error: io::Error| input.error(&error);
        let stream = gathered.map_or_else(|| input.buffered(0), Ok)?.into_stream();
        let mut stream = Transcoder::by_bom(stream).map_err(failed)?;
        let (mut held, mut block) = (Vec::new(), vec![0; BLOCK]);
        let mut number = 1;
        loop {
            let count = stream.read(&mut block).map_err(failed)?;
            // A CR at the end of a block waits to see whether an LF follows.
            let mut searched = held.len().saturating_sub(1);
            held.extend_from_slice(&block[..count]);
            let mut done = 0;
            let outcome = loop {
                let found =
                    memchr::memchr2(b'\n', b'\r', &held[searched..]).map(|at| searched + at);
                let (stop, next) = match found.map(|at| (at, &held[at..])) {
                    Some((_, b"\r")) if count > 0 => break Ok(()),
                    Some((at, [b'\r', b'\n', ..])) => (at, at + 2),
                    Some((at, _)) => (at, at + 1),
                    None if count == 0 && done < held.len() => (held.len(), held.len()),
                    None if held.len() - done < PIECE || self.json => break Ok(()),
                    None => match cut.find(&held[held.len() - BLOCK..]) {
                        Some(at) => (held.len() - BLOCK + at, held.len() - BLOCK + at),
                        None => break Ok(()),
                    },
                };
                let line = Line { text: &held[done..stop], end: &held[stop..next], number };
                if let Err(error) = answer(line, &mut out) {
                    break Err(error);
                }
                number += u64::from(next > stop);
                (done, searched) = (next, next);
            };
            held.drain(..done);
            stdout.write_all(&out)?;
            stdout.flush()?;
            out.clear();
            if outcome.is_err() || count == 0 {
                return outcome;
            }
            ensure!(held.len() <= LONGEST_LINE, "line {number} is over 16 MiB; split it first");
        }
    }

    /// Writes the answer to a line: the text alone, or JSON with the keys that `details` adds.
    pub fn answer(
        &self,
        line: Line,
        text: &[u8],
        out: &mut Vec<u8>,
        details: impl FnOnce() -> Value,
    ) -> Result<()> {
        if self.json {
            let mut object = details();
            object["input"] = String::from_utf8_lossy(line.text).into();
            object["text"] = String::from_utf8_lossy(text).into();
            return Ok(write_json(out, &object)?);
        }
        out.extend_from_slice(text);
        out.extend_from_slice(line.end);
        Ok(())
    }
}

/// What a text means, if it is mojibake.
pub fn repaired(text: &[u8]) -> Option<String> {
    let repaired = repair(str::from_utf8(text).ok().filter(|it| !it.is_ascii())?);
    repaired.changed.then_some(repaired.text)
}

pub fn problem_json(problem: &Problem) -> Value {
    let Problem { offset, flaw, .. } = problem;
    json!({ "offset": offset, "reason": flaw.name(), "message": flaw.to_string() })
}

/// Remarks on standard error, of which a large input gets only the first few.
#[derive(Default)]
pub struct Notes {
    count: u64,
    searched: u64,
}

impl Notes {
    pub fn add<D: Display>(&mut self, note: impl FnOnce() -> D) {
        self.count += 1;
        if self.count <= MOST_NOTES {
            warn(note());
        }
    }

    /// Tells what the `text` under a line's escapes means, if it is mojibake.
    pub fn mojibake(&mut self, line: Line, text: &[u8]) {
        if self.searched == MOST_LINES_SEARCHED || text.is_ascii() || text == line.text {
            return;
        }
        self.searched += 1;
        if let Some(meant) = repaired(text) {
            self.add(|| {
                format!("line {}: mojibake, which `mojiscope fix` repairs to {meant}", line.number)
            });
        }
    }

    pub fn problem(&mut self, line: Line, problem: &Problem) {
        self.add(|| {
            let Problem { offset, flaw, excerpt } = problem;
            let column = column(line, *offset);
            format!("line {}, column {column}: {flaw} at `{excerpt}`; left as it is", line.number)
        });
    }
}

impl Drop for Notes {
    fn drop(&mut self) {
        if self.count > MOST_NOTES {
            warn(format_args!("and {} more; --json lists them by line", self.count - MOST_NOTES));
        }
    }
}
