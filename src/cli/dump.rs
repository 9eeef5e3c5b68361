//! `mojiscope dump`: the hex and decoded panes, printed.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::{ControlFlow, Range};

use anyhow::{Result, ensure};

use super::Status;
use super::input::{self, EncodingName, Input};
use super::output::{raw_stdout, use_color, warn, write_json};
use super::token_json::TokenJson;
use crate::detect::{Basis, Effort, detect_source};
use crate::encoding::{Encoding, Token};
use crate::explain::cells::{self, Class};
use crate::scan::{Atlas, Chunk, Start, Watch, for_each_chunk_in_order};
use crate::source::{Buffered, Opened, Stream, literal};
use crate::tui::palette;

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
    dump.print(&input, input.open()?)
}

impl Dump {
    pub fn print(&self, input: &Input, opened: Opened) -> Result<Status> {
        let (reader, start) = self.start(input, opened).map_err(|error| input.error(&error))?;
        let (mut out, mut printer, mut reached) = (raw_stdout(), None, 0);
        let mut text = Vec::new();
        let stopped = for_each_chunk_in_order(reader, start, |chunk| {
            reached = chunk.end_offset();
            let printer =
                printer.get_or_insert_with(|| Printer::new(self, chunk.decoder.encoding()));
            match self.print_chunk(chunk, printer, &mut text, &mut out) {
                Ok(()) if reached < self.range.end => ControlFlow::Continue(()),
                outcome => ControlFlow::Break(outcome),
            }
        });
        stopped.map_err(|error| input.error(&error))?.transpose()?;
        let skip = self.range.start;
        ensure!(
            skip <= reached,
            "{}: offset {skip} is past the end ({reached} bytes)",
            input.name()
        );
        if let Some(printer) = &mut printer {
            printer.end_row(&mut text);
        }
        out.write_all(&text)?;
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
        let detection = detect_source(&buffered.source, Effort::Thorough)?;
        let encoding = detection.encoding_to_read();
        if encoding != Encoding::UTF_8 && detection.basis != Basis::Bom {
            warn(format_args!("{}: read as {encoding} (guessed); choose with -e", input.name()));
        }
        Ok(encoding)
    }

    fn print_chunk(
        &self,
        chunk: &Chunk,
        printer: &mut Printer,
        text: &mut Vec<u8>,
        out: &mut impl Write,
    ) -> io::Result<()> {
        if chunk.end_offset() <= self.range.start || self.range.is_empty() {
            return Ok(());
        }
        let wanted =
            chunk.part(chunk.boundary_at(self.range.start.max(chunk.offset())), chunk.end_offset());
        for token in wanted.tokens().take_while(|token| token.offset < self.range.end) {
            if self.json {
                write_json(text, &TokenJson::from(&chunk.subject(token)))?;
            } else {
                printer.push(&token, chunk.from(token.offset), text);
            }
            if text.len() > 1 << 16 {
                out.write_all(text)?;
                text.clear();
            }
        }
        out.write_all(text)?;
        text.clear();
        Ok(())
    }
}

/// An escape sequence, padded so that it is copied as one block.
#[derive(Clone, Copy)]
struct Paint([u8; 24], usize);

/// One side of a row, with the colour that is in force at its end.
#[derive(Default)]
struct Pane {
    bytes: Vec<u8>,
    class: Option<Class>,
}

impl Pane {
    #[inline]
    fn paint(&mut self, class: Class, paints: &[Paint]) {
        if let Some(Paint(bytes, length)) = paints.get(class as usize)
            && self.class.unwrap_or(Class::Ascii) != class
        {
            let end = self.bytes.len() + length;
            self.bytes.extend_from_slice(bytes);
            self.bytes.truncate(end);
            self.class = Some(class);
        }
    }
}

struct Printer {
    /// The part of the current row that is asked for.
    row: Range<u64>,
    end: u64,
    columns: usize,
    cells_per_byte: usize,
    /// By class; empty without colour.
    paints: Vec<Paint>,
    hex: Pane,
    decoded: Pane,
    bytes_used: usize,
    cells_used: usize,
}

const DIGITS: &[u8; 16] = b"0123456789ABCDEF";

impl Printer {
    fn new(dump: &Dump, encoding: Encoding) -> Self {
        let paint = |class| {
            let sequence = format!("{}{}", anstyle::Reset, palette::of_class(class));
            let mut padded = [0; 24];
            padded[..sequence.len()].copy_from_slice(sequence.as_bytes());
            Paint(padded, sequence.len())
        };
        let start = dump.range.start;
        Self {
            row: start..start.saturating_add(dump.columns.into()).min(dump.range.end),
            end: dump.range.end,
            columns: dump.columns.into(),
            cells_per_byte: cells::cells_per_byte(encoding),
            paints: Class::ALL.into_iter().filter(|_| use_color()).map(paint).collect(),
            hex: Pane::default(),
            decoded: Pane::default(),
            bytes_used: 0,
            cells_used: 0,
        }
    }

    #[inline]
    fn push(&mut self, token: &Token, bytes: &[u8], text: &mut Vec<u8>) {
        let class = if self.paints.is_empty() { Class::Ascii } else { cells::class(token) };
        while token.end() > self.row.start && !self.row.is_empty() {
            let skipped = self.row.start.saturating_sub(token.offset) as usize;
            let visible = &bytes[skipped..(token.end().min(self.row.end) - token.offset) as usize];
            for &byte in visible {
                if self.bytes_used.is_multiple_of(8) {
                    self.hex.bytes.push(b' ');
                }
                self.hex.paint(class, &self.paints);
                self.hex.bytes.extend_from_slice(&[
                    b' ',
                    DIGITS[usize::from(byte >> 4)],
                    DIGITS[usize::from(byte & 15)],
                ]);
                self.bytes_used += 1;
            }
            self.decoded.paint(class, &self.paints);
            cells::lay_out(token, &self.row, self.cells_per_byte, |c, width| {
                let (end, mut utf8) = (self.decoded.bytes.len() + c.len_utf8(), [0; 4]);
                c.encode_utf8(&mut utf8);
                self.decoded.bytes.extend_from_slice(&utf8);
                self.decoded.bytes.truncate(end);
                self.cells_used += width;
            });
            if token.end() < self.row.end {
                break;
            }
            self.end_row(text);
        }
    }

    fn end_row(&mut self, text: &mut Vec<u8>) {
        if self.bytes_used == 0 {
            return;
        }
        let digit_count = (16 - self.row.start.leading_zeros() / 4).max(8);
        text.extend(
            (0..digit_count)
                .rev()
                .map(|place| DIGITS[(self.row.start >> (4 * place)) as usize & 15]),
        );
        let hex_width = |bytes: usize| 3 * bytes + bytes.div_ceil(8);
        let hex_padding = hex_width(self.columns) - hex_width(self.bytes_used) + 1;
        let cell_padding = self.columns * self.cells_per_byte + 1 - self.cells_used;
        for (pane, padding) in [(&mut self.hex, hex_padding), (&mut self.decoded, cell_padding)] {
            pane.paint(Class::Ascii, &self.paints);
            text.append(&mut pane.bytes);
            text.resize(text.len() + padding, b' ');
            text.extend_from_slice("│".as_bytes());
        }
        text.push(b'\n');
        (self.bytes_used, self.cells_used) = (0, 0);
        self.row = self.row.end..self.row.end.saturating_add(self.columns as u64).min(self.end);
    }
}
