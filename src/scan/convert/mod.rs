//! Streaming conversion from any encoding to any other.

mod policy;
mod step;
mod transliterate;

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::chunks::{Chunk, Start, for_each_chunk};
use super::output::Output;
use super::position::Position;
use super::transcode::Transcoder;
use crate::encoding::{Decoder, Encoder, Encoding, TokenKind};
pub use policy::{Bom, Losses, Obstacle, OnError, Policy};
use step::{Step, Writer};

/// Below this, filling the fast path's table costs more than it saves.
const WORTH_A_TABLE: usize = if cfg!(test) { 1 } else { 64 << 10 };

/// How many tokens into a chunk the end of its first line is looked for.
const LONGEST_HEAD: usize = 4096;

#[derive(Debug)]
pub enum ConvertError {
    Stopped { offset: u64, position: Position, obstacle: Obstacle },
    Read(io::Error),
    Write(io::Error),
}

/// Writes one output from one or more inputs.
pub struct Converter<W> {
    out: W,
    writer: Writer,
    policy: Policy,
    /// A BOM belongs only here.
    at_start: bool,
}

#[derive(Default)]
struct Piece {
    output: Output,
    losses: Losses,
    stopped: Option<(Decoder, Obstacle)>,
}

/// A chunk's output. Where the encoder has a state, that at the chunk's start is not known until the
/// chunks before it are done. It is nearly always the same after a line feed, so the rest of the
/// chunk is converted at once on that assumption, and only the first line waits its turn.
#[derive(Default)]
struct Converted {
    head: Piece,
    rest: Piece,
    /// Where `rest` starts, and the writer at its end.
    ahead: Option<(Decoder, Writer)>,
    extent: Position,
}

impl<W: Write + Send> Converter<W> {
    pub fn new(out: W, to: Encoding, policy: Policy) -> Self {
        let writer = Writer { encoder: Encoder::new(to), written_ahead: 0 };
        Self { out, writer, policy, at_start: true }
    }

    /// Appends one input. When it stops, all before the obstacle has been written.
    pub fn convert(
        &mut self,
        reader: impl Read + Send,
        from: Encoding,
        bom: Bom,
    ) -> Result<Losses, ConvertError> {
        let Self { out, writer, policy, at_start } = self;
        let (policy, fast) = (*policy, OnceLock::new());
        let mut assumed =
            Writer { encoder: Encoder::new(writer.encoder.encoding()), written_ahead: 0 };
        let (encoder, needs_context) = (assumed.encoder, assumed.encoder.needs_context());
        assumed.encoder.push('\n', &mut Vec::new());
        let fill = |chunk: &Chunk, writer: &mut Writer, piece: &mut Piece| {
            let build = || Transcoder::new(chunk.decoder.codec(), encoder);
            let is_large = chunk.end_offset() >= WORTH_A_TABLE as u64;
            let fast = is_large.then(|| fast.get_or_init(build).as_ref()).flatten();
            piece.fill(chunk, fast, writer, policy);
        };
        let (mut losses, mut position) = (Losses::default(), Position::default());
        let work = |chunk: &Chunk, converted: &mut Converted| {
            converted.extent = chunk.extent();
            let start = if needs_context { after_first_line(chunk) } else { Some(chunk.decoder) };
            converted.ahead = start.map(|start| {
                let mut writer = assumed;
                fill(&chunk.part(start, chunk.end_offset()), &mut writer, &mut converted.rest);
                (start, writer)
            });
        };
        let mut commit = |chunk: &Chunk, converted: &mut Converted| {
            if std::mem::take(at_start) {
                let has_bom = chunk.decoder.codec().starts_with_bom(chunk.bytes());
                let wanted = bom == Bom::Add || bom == Bom::Keep && has_bom;
                let mark = encoder.codec().bom().filter(|_| wanted);
                out.write_all(mark.unwrap_or_default()).map_err(ConvertError::Write)?;
            }
            let mut write = |piece: &mut Piece| {
                out.write_all(piece.output.bytes()).map_err(ConvertError::Write)?;
                losses.invalid += piece.losses.invalid;
                losses.lacking += piece.losses.lacking;
                losses.transliterated += piece.losses.transliterated;
                let Some((decoder, obstacle)) = piece.stopped.take() else { return Ok(()) };
                let offset = decoder.offset();
                let position = position.then(chunk.part(chunk.decoder, offset).extent());
                Err(ConvertError::Stopped { offset, position, obstacle })
            };
            let Converted { head, rest, ahead, extent } = converted;
            let head_end = ahead.map_or(chunk.end_offset(), |(start, _)| start.offset());
            fill(&chunk.part(chunk.decoder, head_end), writer, head);
            write(head)?;
            if let Some((start, after)) = *ahead {
                if *writer == assumed {
                    *writer = after;
                } else {
                    fill(&chunk.part(start, chunk.end_offset()), writer, rest);
                }
                write(rest)?;
            }
            position = position.then(*extent);
            Ok(())
        };
        let failure = for_each_chunk(reader, Start::Beginning(from), work, |chunk, converted| {
            commit(chunk, converted).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        failure.map_err(ConvertError::Read)?.map_or(Ok(losses), Err)
    }

    /// Appends whole characters that are in the target already, which is UTF-8.
    pub fn pass_utf8(&mut self, mut bytes: &[u8], bom: Bom) -> io::Result<()> {
        const MARK: &[u8] = "\u{FEFF}".as_bytes();
        if !bytes.is_empty() && std::mem::take(&mut self.at_start) && bom != Bom::Keep {
            bytes = bytes.strip_prefix(MARK).unwrap_or(bytes);
            self.out.write_all(if bom == Bom::Add { MARK } else { b"" })?;
        }
        self.out.write_all(bytes)
    }

    pub fn finish(mut self) -> io::Result<W> {
        let mut last = Vec::new();
        self.writer.encoder.finish(&mut last);
        self.out.write_all(&last)?;
        self.out.flush()?;
        Ok(self.out)
    }
}

fn after_first_line(chunk: &Chunk) -> Option<Decoder> {
    let mut decoder = chunk.decoder;
    for _ in 0..LONGEST_HEAD {
        if decoder.offset() >= chunk.end_offset() {
            break;
        }
        if decoder.next(chunk.from(decoder.offset())).kind == TokenKind::Char('\n') {
            return Some(decoder);
        }
    }
    None
}

impl Piece {
    fn fill(
        &mut self,
        chunk: &Chunk,
        fast: Option<&Transcoder>,
        writer: &mut Writer,
        policy: Policy,
    ) {
        self.output.clear();
        (self.losses, self.stopped) = (Losses::default(), None);
        let (mut decoder, mut bytes) = (chunk.decoder, Vec::new());
        let mut last_was_invalid = false;
        loop {
            // The first token may be a BOM, which the tables would take for a character.
            let may_run = decoder.offset() > 0 && writer.written_ahead == 0 && !last_was_invalid;
            if let Some(fast) = fast.filter(|_| may_run) {
                let rest = chunk.rest(decoder.offset());
                fast.run(rest, &mut decoder, &mut writer.encoder, &mut self.output);
            }
            if decoder.offset() >= chunk.end_offset() {
                return;
            }
            let before = decoder;
            let token = decoder.next(chunk.from(decoder.offset()));
            last_was_invalid = token.is_invalid();
            bytes.clear();
            let step = Step { chunk, token, after: &decoder, policy };
            let outcome = step.write(writer, &mut bytes, &mut self.losses);
            self.output.push(&bytes);
            if let Err(obstacle) = outcome {
                self.stopped = Some((before, obstacle));
                return;
            }
        }
    }
}
