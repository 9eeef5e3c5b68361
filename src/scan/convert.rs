//! Streaming conversion from any encoding to any other.

use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::chunks::{Chunk, Start, for_each_chunk};
use super::output::Output;
use super::position::Position;
use super::transcode::Transcoder;
use crate::encoding::{Decoder, Encoder, Encoding, Token, TokenKind, Unencodable};
use crate::explain::Fault;

/// Below this, filling the fast path's table costs more than it saves.
const WORTH_A_TABLE: usize = if cfg!(test) { 1 } else { 64 << 10 };

/// What to do with an invalid sequence, or with a character that the target lacks.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OnError {
    Stop,
    /// U+FFFD, or `?` where the target lacks that.
    Replace,
    Skip,
    /// `\xE9` for bytes; `\u4E2D` and `\U0001F600` for characters.
    Escape,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bom {
    Keep,
    Add,
    Strip,
}

#[derive(Clone, Copy)]
pub struct Policy {
    pub on_error: OnError,
    /// Spell a character that the target lacks in ASCII, before `on_error` is asked.
    pub transliterate: bool,
}

/// How much was not converted exactly.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Losses {
    pub invalid: u64,
    pub lacking: u64,
    pub transliterated: u64,
}

#[derive(Debug)]
pub enum Obstacle {
    Invalid(Fault),
    Lacking(Unencodable),
}

#[derive(Debug)]
pub enum ConvertError {
    Stopped { offset: u64, position: Position, obstacle: Obstacle },
    Read(io::Error),
    Write(io::Error),
}

/// The encoder's state between tokens.
#[derive(Clone, Copy)]
struct Writer {
    encoder: Encoder,
    /// Coming characters that the last code already stands for.
    written_ahead: usize,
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
    extent: Position,
    stopped: Option<(Decoder, Obstacle)>,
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
        let (policy, fresh, fast) = (*policy, *writer, OnceLock::new());
        let in_order = fresh.encoder.needs_context();
        let fill = |chunk: &Chunk, writer: &mut Writer, piece: &mut Piece| {
            let build = || Transcoder::new(chunk.decoder.codec(), fresh.encoder);
            let is_large = chunk.end_offset() >= WORTH_A_TABLE as u64;
            let fast = is_large.then(|| fast.get_or_init(build).as_ref()).flatten();
            piece.fill(chunk, fast, writer, policy);
        };
        let (mut losses, mut position) = (Losses::default(), Position::default());
        let work = |chunk: &Chunk, piece: &mut Piece| {
            piece.extent = chunk.extent();
            if !in_order {
                fill(chunk, &mut { fresh }, piece);
            }
        };
        let mut commit = |chunk: &Chunk, piece: &mut Piece| {
            if std::mem::take(at_start) {
                let has_bom = chunk.decoder.codec().starts_with_bom(chunk.bytes());
                let wanted = bom == Bom::Add || bom == Bom::Keep && has_bom;
                let mark = fresh.encoder.codec().bom().filter(|_| wanted);
                out.write_all(mark.unwrap_or_default()).map_err(ConvertError::Write)?;
            }
            if in_order {
                fill(chunk, writer, piece);
            }
            out.write_all(piece.output.bytes()).map_err(ConvertError::Write)?;
            if let Some((decoder, obstacle)) = piece.stopped.take() {
                let offset = decoder.offset();
                let position = position.then(chunk.part(chunk.decoder, offset).extent());
                return Err(ConvertError::Stopped { offset, position, obstacle });
            }
            position = position.then(piece.extent);
            losses.invalid += piece.losses.invalid;
            losses.lacking += piece.losses.lacking;
            losses.transliterated += piece.losses.transliterated;
            Ok(())
        };
        let failure = for_each_chunk(reader, Start::Beginning(from), work, |chunk, piece| {
            commit(chunk, piece).map_or_else(ControlFlow::Break, ControlFlow::Continue)
        });
        failure.map_err(ConvertError::Read)?.map_or(Ok(losses), Err)
    }

    pub fn finish(mut self) -> io::Result<W> {
        let mut last = Vec::new();
        self.writer.encoder.finish(&mut last);
        self.out.write_all(&last)?;
        self.out.flush()?;
        Ok(self.out)
    }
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
        self.losses = Losses::default();
        let (mut decoder, mut bytes) = (chunk.decoder, Vec::new());
        let mut last_was_invalid = false;
        loop {
            // The first token may be a BOM, which the tables would take for a character.
            let may_run = decoder.offset() > 0 && writer.written_ahead == 0 && !last_was_invalid;
            if let Some(fast) = fast.filter(|_| may_run) {
                decoder.skip(fast.run(chunk.rest(decoder.offset()), &mut self.output));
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

/// One token on the plain path.
struct Step<'a> {
    chunk: &'a Chunk<'a>,
    token: Token,
    after: &'a Decoder,
    policy: Policy,
}

impl Step<'_> {
    #[inline]
    fn write(
        &self,
        writer: &mut Writer,
        out: &mut Vec<u8>,
        losses: &mut Losses,
    ) -> Result<(), Obstacle> {
        if self.token.is_invalid() {
            losses.invalid += 1;
            let subject = self.chunk.subject(self.token);
            let escaped = || subject.bytes().iter().map(|byte| format!("\\x{byte:02X}")).collect();
            if substitute(self.policy.on_error, escaped, &mut writer.encoder, out).is_none() {
                return subject.fault().map_or(Ok(()), |fault| Err(Obstacle::Invalid(fault)));
            }
        }
        for (index, c) in self.token.chars().enumerate() {
            if writer.written_ahead > 0 {
                writer.written_ahead -= 1;
            } else if self.write_char(index, c, writer, out).is_none() {
                self.write_lacking(c, &mut writer.encoder, out, losses)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn write_char(
        &self,
        index: usize,
        c: char,
        writer: &mut Writer,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let longest = writer.encoder.longest_sequence_from(c);
        if longest == 1 {
            return writer.encoder.push(c, out);
        }
        let later = self.after.tokens(self.chunk.from(self.token.end()));
        let later = later.take_while(|token| !matches!(token.kind, TokenKind::Invalid(_)));
        let coming = self.token.chars().skip(index).chain(later.flat_map(|token| token.chars()));
        let text: String = coming.take(longest).collect();
        writer.written_ahead = writer.encoder.push_longest(&text, out)?.chars().count() - 1;
        Some(())
    }

    fn write_lacking(
        &self,
        c: char,
        encoder: &mut Encoder,
        out: &mut Vec<u8>,
        losses: &mut Losses,
    ) -> Result<(), Obstacle> {
        let mut on_error = self.policy.on_error;
        if self.policy.transliterate {
            let spelled =
                deunicode::deunicode_char(c).filter(|text| !text.is_empty() || !c.is_ascii());
            if spelled.is_some_and(|text| push_whole(text, encoder, out).is_some()) {
                losses.transliterated += 1;
                return Ok(());
            }
            // iconv's //TRANSLIT never stops at a character.
            on_error = if on_error == OnError::Stop { OnError::Replace } else { on_error };
        }
        losses.lacking += 1;
        let escaped = || match u32::from(c) {
            code @ ..=0xFFFF => format!("\\u{code:04X}"),
            code => format!("\\U{code:08X}"),
        };
        substitute(on_error, escaped, encoder, out)
            .ok_or_else(|| Obstacle::Lacking(encoder.lacks(c)))
    }
}

/// `None` means stop: as asked, or because the target lacks the substitute too.
fn substitute(
    on_error: OnError,
    escaped: impl FnOnce() -> String,
    encoder: &mut Encoder,
    out: &mut Vec<u8>,
) -> Option<()> {
    match on_error {
        OnError::Stop => None,
        OnError::Skip => Some(()),
        OnError::Replace => {
            encoder.push(char::REPLACEMENT_CHARACTER, out).or_else(|| encoder.push('?', out))
        }
        OnError::Escape => push_whole(&escaped(), encoder, out),
    }
}

fn push_whole(text: &str, encoder: &mut Encoder, out: &mut Vec<u8>) -> Option<()> {
    let (before, length) = (*encoder, out.len());
    let pushed = encoder.push_str(text, out).ok();
    if pushed.is_none() {
        *encoder = before;
        out.truncate(length);
    }
    pushed
}
