//! Rows that follow the text: tokens to lines of grapheme clusters.

use std::fmt::Write as _;
use std::io;
use std::ops::Range;

use unicode_width::UnicodeWidthStr;

use crate::encoding::{Group, Token, TokenKind};
use crate::explain::cells::{self, Class};
use crate::explain::cluster;
use crate::explain::glyph::{self, Look, look};
use crate::scan::{Atlas, Chunk};

/// Bytes read for each cell of a line; a line that holds more ends early.
const BYTES_PER_CELL: u64 = 4;
/// How far back the start of a paragraph is looked for.
const PARAGRAPH: u64 = 4096;

/// Where a line ends.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Shape {
    /// At a line end, or at the last word that fits this many cells.
    Words(u16),
    /// At a line end, or at the last token that fits this many bytes. A cluster is then one token,
    /// as wide as it is long, and has no text.
    Bytes(u16),
    /// At each multiple of this many bytes.
    Records(u16),
}

impl Shape {
    /// The most bytes that a line is taken to hold.
    fn line_bytes(self) -> u64 {
        match self {
            Self::Words(width) => u64::from(width.max(16)) * BYTES_PER_CELL,
            Self::Bytes(length) | Self::Records(length) => length.max(16).into(),
        }
    }
}

pub struct Cluster {
    pub range: Range<u64>,
    /// Within its line's text.
    pub text: Range<usize>,
    pub width: u16,
    pub class: Class,
}

#[derive(Default)]
pub struct Line {
    /// Safe to print.
    pub text: String,
    pub clusters: Vec<Cluster>,
    /// Whether the next line has a new number.
    pub ends_numbered_line: bool,
}

impl Line {
    fn with_room(width: u16) -> Self {
        Self {
            text: String::with_capacity(2 * usize::from(width)),
            clusters: Vec::with_capacity(width.into()),
            ends_numbered_line: false,
        }
    }

    pub fn range(&self) -> Range<u64> {
        let start = self.clusters.first().map_or(0, |first| first.range.start);
        start..self.clusters.last().map_or(0, |last| last.range.end)
    }

    pub fn column_of(&self, offset: u64) -> u16 {
        self.clusters.iter().take_while(|it| it.range.end <= offset).map(|it| it.width).sum()
    }

    pub fn offset_at(&self, column: u16) -> u64 {
        let mut end = 0;
        let holds = |cluster: &&Cluster| {
            end += cluster.width;
            end > column
        };
        self.clusters.iter().find(holds).or(self.clusters.last()).map_or(0, |it| it.range.start)
    }

    /// Moves the last word to a new line, unless it takes up most of this one.
    fn split_at_word(&mut self) -> Self {
        let is_gap = |cluster: &Cluster| cluster.class == Class::Blank || cluster.width == 2;
        let kept = self.clusters.iter().rposition(is_gap).map_or(0, |gap| gap + 1);
        if kept * 2 <= self.clusters.len() {
            return Self::default();
        }
        let cut = self.clusters[kept - 1].text.end;
        let (text, clusters) = (self.text.split_off(cut), self.clusters.split_off(kept));
        let mut next = Self { text, clusters, ends_numbered_line: false };
        next.clusters.iter_mut().for_each(|it| it.text = it.text.start - cut..it.text.end - cut);
        next
    }
}

#[inline(always)]
fn ends_line(token: &Token, next: Option<&Token>) -> bool {
    match token.kind {
        TokenKind::Char('\r') => next.is_none_or(|next| next.kind != TokenKind::Char('\n')),
        TokenKind::Char(c) => matches!(c, '\n' | '\u{85}' | '\u{2028}' | '\u{2029}'),
        TokenKind::Text(text) => text.ends_with('\n'),
        _ => false,
    }
}

/// Lays out up to `most` lines.
pub fn wrap(chunk: &Chunk, shape: Shape, most: usize) -> Vec<Line> {
    let (Shape::Words(width) | Shape::Bytes(width) | Shape::Records(width)) = shape;
    let is_ebcdic = chunk.decoder.encoding().group() == Group::Ebcdic;
    let (mut lines, mut line, mut used) = (Vec::new(), Line::default(), 0);
    let (mut tokens, mut text) = (chunk.tokens().peekable(), String::new());
    while let Some(mut token) = tokens.next().filter(|_| lines.len() < most) {
        let (start, class) = (token.offset, cells::class(&token));
        text.clear();
        match token.kind {
            _ if shape == Shape::Bytes(width) => {}
            TokenKind::Char(c) if matches!(look(c), Look::Narrow | Look::Wide) => {
                text.push(c);
                while let Some(TokenKind::Char(next)) = tokens.peek().map(|next| next.kind)
                    && cluster::extends(&text, next)
                {
                    text.push(next);
                    token = tokens.next().unwrap_or(token);
                }
            }
            TokenKind::Invalid(_) => {
                chunk
                    .subject(token)
                    .bytes()
                    .iter()
                    .for_each(|byte| _ = write!(text, "\\x{byte:02X}"));
            }
            TokenKind::Bom => text.push_str("BOM"),
            TokenKind::Shift => text.push(glyph::SHIFT),
            TokenKind::Text("") => text.push(glyph::INVISIBLE),
            _ => text.extend(token.chars().map(glyph::glyph)),
        }
        let cells = match token.kind {
            _ if shape == Shape::Bytes(width) => token.length,
            TokenKind::Char(c) if text.len() == c.len_utf8() && start == token.offset => {
                cells::width(c)
            }
            _ => text.width().max(1),
        } as u16;
        if used + cells > width && used > 0 && shape != Shape::Records(width) {
            let next =
                if shape == Shape::Words(width) { line.split_at_word() } else { Line::default() };
            lines.push(std::mem::replace(&mut line, next));
            used = line.column_of(u64::MAX);
        }
        let at = line.text.len();
        line.text.push_str(&text);
        line.clusters.push(Cluster {
            range: start..token.end(),
            text: at..line.text.len(),
            width: cells,
            class,
        });
        used += cells;
        let is_last = match shape {
            Shape::Records(length) => start / u64::from(length) < token.end() / u64::from(length),
            _ => ends_line(&token, tokens.peek()),
        };
        if is_last {
            line.ends_numbered_line = match token.kind {
                TokenKind::Char('\u{85}') => is_ebcdic,
                TokenKind::Char(c) => !matches!(c, '\u{2028}' | '\u{2029}'),
                _ => true,
            };
            lines.push(std::mem::replace(&mut line, Line::with_room(width)));
            used = 0;
        }
    }
    lines.extend((used > 0).then_some(line));
    lines.truncate(most);
    lines
}

/// Whether the input starts with several lines, nearly all of which fill only a few rows.
pub fn has_short_lines(atlas: &Atlas) -> io::Result<bool> {
    const SHORT: u16 = 64;
    let window = atlas.window(0..PARAGRAPH)?;
    let lines = wrap(&window.chunk(), Shape::Bytes(SHORT), usize::MAX);
    let whole = lines.iter().filter(|line| line.ends_numbered_line).count();
    Ok(whole >= 2 && 10 * whole >= 9 * (lines.len() - 1))
}

/// Up to `count` lines from `start`.
pub fn lines_from(atlas: &Atlas, start: u64, shape: Shape, count: usize) -> io::Result<Vec<Line>> {
    let reach = (count as u64 + 1) * shape.line_bytes();
    Ok(wrap(&atlas.window(start..start + reach)?.chunk(), shape, count))
}

/// The start of the line that is `back` lines above the one that holds `offset`.
pub fn line_start(atlas: &Atlas, offset: u64, shape: Shape, back: usize) -> io::Result<u64> {
    if let Shape::Records(length) = shape {
        let token_start = atlas.token_at(offset)?.map_or(offset, |token| token.offset);
        let length = u64::from(length);
        let start = (token_start / length).saturating_sub(back as u64) * length;
        // A token that crosses into a record belongs to the one before.
        let crossing = atlas.token_at(start)?.filter(|token| token.offset < start);
        return Ok(crossing.map_or(start, |token| token.end()));
    }
    let line_bytes = shape.line_bytes();
    let furthest = back as u64 * line_bytes + PARAGRAPH;
    // Most text needs far less than the most, so the look back starts short.
    let mut reach = furthest.div_ceil(8);
    loop {
        let is_last_try = reach >= furthest.min(offset);
        // In an endless paragraph, wrapping from a round offset keeps the lines steady.
        let from = offset.saturating_sub(reach) / PARAGRAPH * PARAGRAPH;
        let window = atlas.window(from..offset + line_bytes)?;
        let chunk = window.chunk();
        let mut paragraphs = Vec::from_iter(is_last_try.then(|| chunk.offset()));
        let mut tokens = chunk.tokens().peekable();
        while let Some(token) = tokens.next_if(|token| token.end() <= offset) {
            if ends_line(&token, tokens.peek()) {
                paragraphs.push(token.end());
            }
        }
        // Each paragraph is a line at least, so this many are sure to be enough.
        if is_last_try || paragraphs.len() > back {
            return Ok(count_back(&chunk, &paragraphs, offset, shape, back));
        }
        reach = if paragraphs.len() * 3 > back { 3 * reach } else { furthest };
    }
}

/// Wraps paragraphs from the last backwards, and only as many as it takes.
fn count_back(chunk: &Chunk, paragraphs: &[u64], offset: u64, shape: Shape, back: usize) -> u64 {
    let (mut end, mut left) = (chunk.end_offset(), back);
    for &start in paragraphs.iter().rev() {
        let lines = wrap(&chunk.part(chunk.boundary_at(start), end), shape, usize::MAX);
        let starts: Vec<u64> =
            lines.iter().map(|line| line.range().start).filter(|&at| at <= offset).collect();
        if let Some(&found) = starts.iter().rev().nth(left) {
            return found;
        }
        (end, left) = (start, left - starts.len());
    }
    chunk.offset()
}
