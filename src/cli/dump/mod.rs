//! `mojiscope dump`: the hex and decoded panes, printed.

mod rows;

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::{ControlFlow, Range};
use std::sync::OnceLock;

use anyhow::{Result, ensure};

use super::Status;
use super::input::{self, EncodingName, Input};
use super::output::{raw_stdout, stdout, use_color, warn, write_json};
use super::token_json::TokenJson;
use crate::detect::{Basis, Effort};
use crate::diagnosis::recognise;
use crate::encoding::{Decoder, Encoding, Token};
use crate::scan::{Atlas, Chunk, Output, Start, Watch, for_each_chunk, for_each_chunk_in_order};
use crate::source::{Buffered, Opened, Stream, literal};
use rows::Printer;

/// How much of a pipe is held back to guess its encoding.
const GUESS_FROM: u64 = 1 << 20;
pub const DEFAULT_COLUMNS: u16 = 16;

/// Print the bytes beside their decoded text
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope dump notes.txt
  mojiscope dump -e sjis --skip 0x1f0 --length 64 game.rom
  mojiscope dump --json -e utf-8 orders.csv | grep invalid")]
pub struct Args {
    /// The file to dump; - or none for standard input
    file: Option<Input>,

    /// An encoding, or a .tbl file [default: the detected one]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    /// Start at this offset: 496, 0x1f0 or 4K
    #[arg(short, long, value_name = "N", default_value = "0", value_parser = literal::number)]
    skip: u64,

    /// Stop after this many bytes
    #[arg(short = 'n', long, value_name = "N", value_parser = literal::number)]
    length: Option<u64>,

    /// Bytes in a row
    #[arg(long, value_name = "N", default_value_t = DEFAULT_COLUMNS, value_parser = clap::value_parser!(u16).range(1..=256))]
    columns: u16,

    /// Print one JSON object for each token
    #[arg(long)]
    json: bool,
}

pub struct Dump {
    pub encoding: Option<Encoding>,
    pub range: Range<u64>,
    pub columns: u16,
    pub json: bool,
}

pub fn run(args: &Args) -> Result<Status> {
    let input = args.file.clone().unwrap_or_default();
    let dump = Dump {
        encoding: input::optional_encoding(args.encoding.as_ref())?,
        range: args.skip..args.skip.saturating_add(args.length.unwrap_or(u64::MAX)),
        columns: args.columns,
        json: args.json,
    };
    dump.print(&input, input.packed().open()?)
}

impl Dump {
    pub fn print(&self, input: &Input, opened: Opened) -> Result<Status> {
        let (reader, start) = self.start(input, opened).map_err(|error| input.error(&error))?;
        let printed =
            if self.json { self.print_json(reader, start) } else { self.print_rows(reader, start) };
        // The outer error is the input's, the inner one the output's.
        let reached = printed.map_err(|error| input.error(&error))??;
        let skip = self.range.start;
        ensure!(
            skip <= reached,
            "{}: offset {skip} is past the end ({reached} bytes)",
            input.name()
        );
        Ok(Status::Fine)
    }

    fn start(&self, input: &Input, opened: Opened) -> io::Result<(Stream, Start)> {
        let buffered = match (opened, self.encoding) {
            (Opened::Stream(stream), Some(chosen)) => {
                return Ok((stream, Start::Beginning(chosen)));
            }
            (opened, _) => opened.buffer(GUESS_FROM)?,
        };
        let encoding = self.encoding.map_or_else(|| Self::guess(input, &buffered), Ok)?;
        if buffered.rest.is_none() {
            let atlas = Atlas::new(buffered.source.clone(), encoding)?;
            let skip = self.range.start.min(atlas.source.size());
            if let Some(decoder) = atlas.boundary(skip, &Watch::default())? {
                return Ok((Box::new(atlas.reader(decoder)), Start::At(decoder)));
            }
        }
        Ok((buffered.into_stream(), Start::Beginning(encoding)))
    }

    fn guess(input: &Input, buffered: &Buffered) -> io::Result<Encoding> {
        let detection = recognise(&buffered.source, None, Effort::Thorough)?;
        let encoding = detection.encoding_to_read();
        if encoding != Encoding::UTF_8 && detection.basis != Basis::Bom {
            warn(format_args!("{}: read as {encoding} (guessed); choose with -e", input.name()));
        }
        Ok(encoding)
    }

    fn print_json(&self, reader: Stream, start: Start) -> io::Result<io::Result<u64>> {
        let (mut out, mut reached) = (stdout(), 0);
        let stopped = for_each_chunk_in_order(reader, start, |chunk| {
            reached = chunk.end_offset();
            let is_wanted =
                |token: &Token| token.end() > self.range.start && token.offset < self.range.end;
            let mut tokens = chunk.tokens().filter(is_wanted).filter(|_| !self.range.is_empty());
            let written = tokens.try_for_each(|token| {
                write_json(&mut out, &TokenJson::from(&chunk.subject(token)))
            });
            self.goes_on(written.and_then(|()| out.flush()), reached)
        })?;
        Ok(stopped.unwrap_or(Ok(())).map(|()| reached))
    }

    /// Workers print the rows that lie within a chunk; one that spans chunks is printed in order.
    fn print_rows(&self, reader: Stream, start: Start) -> io::Result<io::Result<u64>> {
        let (printer, columns) = (OnceLock::new(), u64::from(self.columns));
        let print = |chunk: &Chunk, from: Decoder, range: Range<u64>, output: &mut Output| {
            let printer = printer
                .get_or_init(|| Printer::new(from.encoding(), self.columns.into(), use_color()));
            output.clear();
            printer.print(&chunk.part(from, chunk.end_offset()), range, output);
        };
        let wanted = |chunk: &Chunk| {
            let end = chunk.end_offset().min(self.range.end);
            chunk.offset().max(self.range.start).min(end)..end
        };
        let whole_rows = |chunk: &Chunk| {
            let Range { start, end } = wanted(chunk);
            let first =
                self.range.start + start.saturating_sub(self.range.start).next_multiple_of(columns);
            (first <= end).then(|| first..end - (end - first) % columns)
        };
        let work = |chunk: &Chunk, output: &mut Output| {
            if let Some(rows) = whole_rows(chunk) {
                print(chunk, chunk.boundary_at(rows.start), rows, output);
            }
        };

        let (mut out, mut reached, mut unfinished) = (raw_stdout(), 0, Output::default());
        let mut open_row: Option<(Decoder, u64)> = None;
        let stopped = for_each_chunk(reader, start, work, |chunk, output| {
            reached = chunk.end_offset();
            let mut written = Ok(());
            if let Some(rows) = whole_rows(chunk) {
                if let Some((from, start)) =
                    open_row.replace((chunk.boundary_at(rows.end), rows.end))
                {
                    print(chunk, from, start..rows.start, &mut unfinished);
                }
                written =
                    out.write_all(unfinished.bytes()).and_then(|()| out.write_all(output.bytes()));
            }
            if let Some((from, start)) = open_row {
                print(chunk, from, start..wanted(chunk).end, &mut unfinished);
            }
            self.goes_on(written, reached)
        })?;
        Ok(stopped
            .unwrap_or(Ok(()))
            .and_then(|()| out.write_all(unfinished.bytes()))
            .map(|()| reached))
    }

    fn goes_on(&self, written: io::Result<()>, reached: u64) -> ControlFlow<io::Result<()>> {
        match written {
            Ok(()) if reached < self.range.end => ControlFlow::Continue(()),
            outcome => ControlFlow::Break(outcome),
        }
    }
}
