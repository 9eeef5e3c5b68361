//! Judges each character of a stream of tokens by its neighbours.

use super::suspicion::{Kind, LineEnd, Placed, Suspicion};
use super::twice_escaped::TwiceEscaped;
use super::words::{LONGEST_WORD, Words};
use super::{calm, display_order};
use crate::cleanup::{self, Cleanup, Cleanups, Flag, LineFacts, Setting};
use crate::encoding::{Encoding, Group, Token, TokenKind};
use crate::explain::glyph::{Look, look};
use crate::explain::properties::is_noncharacter;
use crate::scan::chunks::Chunk;
use crate::scan::validate::CALM_DISTANCE;

/// How far before a place a scan must start, and past it go on, to judge it as a whole scan does.
pub const CONTEXT: u64 = 4 * LONGEST_WORD as u64 + 64;

/// Takes tokens in order, and collects suspicions in order, each as soon as what follows allows.
#[derive(Clone)]
pub struct Scanner {
    pub found: Vec<Suspicion>,
    /// The ending of the input's first line. Set it when a scan starts in mid-input.
    pub first_line_end: Option<LineEnd>,
    newline_is_nel: bool,
    /// Whether the encoding has no choice but to write some letters with separate marks.
    needs_marks: bool,
    previous: Placed,
    /// The character that waits to see the next.
    current: Option<Placed>,
    words: Words,
    flag: Flag,
    reference: TwiceEscaped,
}

impl Scanner {
    pub fn new(encoding: Encoding) -> Self {
        Self {
            found: Vec::new(),
            first_line_end: None,
            newline_is_nel: encoding.group() == Group::Ebcdic,
            needs_marks: encoding.group() != Group::Unicode,
            previous: Placed { c: ' ', start: 0, end: 0 },
            current: None,
            words: Words::default(),
            flag: Flag::default(),
            reference: TwiceEscaped::default(),
        }
    }

    #[inline]
    pub fn push(&mut self, token: Token) {
        let placed = |c| Some(Placed { c, start: token.offset, end: token.end() });
        match token.kind {
            TokenKind::Char(c) => self.advance(placed(c)),
            TokenKind::Invalid(_) => self.advance(placed(' ')),
            _ => token.chars().for_each(|c| self.advance(placed(c))),
        }
    }

    pub fn finish(&mut self) {
        self.advance(None);
        self.words.end(false, &mut self.found);
    }

    /// The suspicions that start in the chunk. The scanner has taken the tokens before it, and takes
    /// the chunk's.
    pub fn scan(&mut self, chunk: &Chunk) -> Vec<Suspicion> {
        let (mut decoder, end) = (chunk.decoder, chunk.end_offset());
        let mut calm_at = 0;
        while decoder.offset() < end {
            let token = decoder.next(chunk.from(decoder.offset()));
            self.push(token);
            let is_fresh_start =
                || matches!(token.kind, TokenKind::Char(c) if calm::is_fresh_start(c));
            if token.offset >= calm_at && is_fresh_start() {
                self.advance(None);
                calm::pass(self.first_line_end, &mut decoder, chunk.rest(token.end().min(end)));
                calm_at = decoder.offset() + CALM_DISTANCE;
            }
        }
        // A copy reads on into the context, to judge a word or a joiner at the chunk's end.
        let mut found = std::mem::take(&mut self.found);
        let mut ahead = self.clone();
        let context = decoder.tokens(chunk.from(decoder.offset()));
        context
            .take_while(|token| token.offset < end + CONTEXT)
            .for_each(|token| ahead.push(token));
        ahead.finish();
        found.extend(ahead.found);
        found.retain(|found| (chunk.offset()..end).contains(&found.range.start));
        found
    }

    #[inline]
    fn advance(&mut self, next: Option<Placed>) {
        let Some(current) = std::mem::replace(&mut self.current, next) else { return };
        let next = next.unwrap_or(Placed { c: ' ', ..current });
        let is_letter = self.words.push(current, next.c, &mut self.found);
        self.found.extend(self.reference.push(self.previous.c, current));
        if !is_letter {
            let found = match (current.c, next.c) {
                (' '..='~', _) => None,
                ('\n', _) if self.previous.c == '\r' => None,
                ('\n', _) => self.line_end(current, LineEnd::Lf),
                ('\r', '\n') => self.line_end(Placed { end: next.end, ..current }, LineEnd::CrLf),
                ('\r', _) => self.line_end(current, LineEnd::Cr),
                _ => self.judge(current, next),
            };
            self.found.extend(found);
        }
        (self.flag, self.previous) = (self.flag.after(current.c), current);
    }

    fn line_end(&mut self, placed: Placed, found: LineEnd) -> Option<Suspicion> {
        let first = *self.first_line_end.get_or_insert(found);
        (found != first).then(|| Suspicion::new(placed, Kind::LineEnd { found, first }, None))
    }

    fn judge(&self, placed: Placed, next: Placed) -> Option<Suspicion> {
        let (c, with_next) = (placed.c, Placed { end: next.end, ..placed });
        match c {
            '\u{85}' if self.newline_is_nel => return None,
            '\u{FFFD}' => return Some(Suspicion::new(placed, Kind::Replacement, None)),
            _ if is_noncharacter(c) => {
                return Some(Suspicion::new(placed, Kind::Noncharacter, None));
            }
            _ if display_order::may_show(c) => {
                let kind = display_order::judge(self.previous.c, c, next.c)?;
                return Some(Suspicion::new(placed, kind, None));
            }
            _ if cleanup::kinds_of(c).is_empty() => return None,
            _ => {}
        }
        if let Some(letter) = cleanup::composed(self.previous.c, c).filter(|_| !self.needs_marks) {
            let (letter, last) =
                cleanup::composed(letter, next.c).map_or((letter, placed), |it| (it, next));
            let whole = Placed { end: last.end, ..self.previous };
            return Some(Suspicion::new(whole, Kind::Leftover(Cleanup::Nfc), Some(letter.into())));
        }
        let setting = Setting {
            previous: self.previous.c,
            next: next.c,
            starts_line: false,
            flag: self.flag,
            line: LineFacts::UNKNOWN,
        };
        let (kind, cure) =
            cleanup::cure(Cleanups::ALL, c, &setting).filter(|it| !it.1.is_ordinary)?;
        let kind = match kind {
            Cleanup::Controls if c.is_ascii() => Kind::Control,
            Cleanup::Controls => Kind::C1Control,
            Cleanup::Invisible if c == '\u{FEFF}' => Kind::InnerBom,
            Cleanup::Invisible if look(c) == Look::Bidi => Kind::Bidi,
            Cleanup::Invisible => Kind::Invisible,
            other => Kind::Leftover(other),
        };
        Some(Suspicion::new(
            if cure.takes_next { with_next } else { placed },
            kind,
            Some(cure.text),
        ))
    }
}
