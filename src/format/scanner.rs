//! Drives a lexer over a text that comes in pieces, and collects whole fields.

use std::ops::Range;

use rayon::prelude::*;

use super::constraints::{Constrained, Constraints};
use super::escaping::{Escaping, FROZEN};
use super::field::{Field, Interest};
use super::lexer::{LONGEST_FIELD, LOOKAHEAD, Lexer, SpellLabel, Step};
use crate::encoding::Encoding;

/// Fewer fields are unescaped in less time than it takes to hand them to a thread.
const FIELDS_TO_A_TASK: usize = 32;

/// What follows the text at hand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum More {
    Follows,
    /// A live stream has paused, so its whole lines must not be kept waiting.
    Later,
    None,
}

impl More {
    /// How far a lexer may go in these bytes.
    pub(super) fn limit(self, bytes: &[u8]) -> usize {
        let safe = bytes.len().saturating_sub(LOOKAHEAD);
        match self {
            Self::Follows => safe,
            Self::Later => safe.max(memchr::memrchr(b'\n', bytes).map_or(0, |end| end + 1)),
            Self::None => bytes.len(),
        }
    }
}

/// A place where the text names its encoding.
pub struct Label {
    pub range: Range<usize>,
    pub encoding: Encoding,
    pub spell: SpellLabel,
}

/// What the start of a text holds. Offsets count from that start.
#[derive(Default)]
pub struct Scanned {
    /// How much of the text is done with. Give the rest again, with what follows.
    pub length: usize,
    pub fields: Vec<Field>,
    pub labels: Vec<Label>,
    pub warnings: Vec<(usize, String)>,
    /// Those of the fields whose text is not free to change, in order.
    pub constrained: Vec<Constrained>,
    /// The scopes in which more keys may follow.
    pub open_scopes: Vec<u64>,
    /// The lexer as it stood at the start of the text, to lex that again.
    pub restart: Option<Restart>,
}

/// A lexer's state at the start of a text.
pub struct Restart {
    interest: Interest,
    lexer: Box<dyn Lexer>,
    /// The bytes that it has passed already, and the field that it is in.
    at: usize,
    open: Option<Open>,
}

impl Restart {
    pub fn scanner(&self) -> Scanner {
        Scanner {
            interest: self.interest,
            at: self.at,
            open: self.open,
            ..Scanner::new(self.lexer.fork())
        }
    }

    /// The offsets at which fields that are not empty start and end, or the text is malformed.
    pub fn boundaries(&self, text: &str) -> Vec<usize> {
        let (mut lexer, mut at) = (self.lexer.fork(), self.at);
        let mut boundaries = Vec::from_iter(self.open.map(|_| at));
        while at < text.len() {
            let step = lexer.step(&text.as_bytes()[at..]);
            match step {
                Step::Open(skip, _) => boundaries.push(at + skip),
                Step::Close(_) if boundaries.last() == Some(&at) => _ = boundaries.pop(),
                Step::Close(_) | Step::Malformed(_) => boundaries.push(at),
                Step::Pass(_) | Step::Label { .. } => {}
            }
            at += step.length();
        }
        boundaries
    }
}

pub struct Scanner {
    pub interest: Interest,
    lexer: Box<dyn Lexer>,
    /// How far the lexer has come in the text that is not done with.
    at: usize,
    open: Option<Open>,
}

#[derive(Clone, Copy)]
enum Open {
    Held { start: usize, escaping: &'static Escaping },
    TooLong,
}

impl Scanner {
    pub(super) fn new(lexer: Box<dyn Lexer>) -> Self {
        Self { interest: Interest::Damage, lexer, at: 0, open: None }
    }

    /// The same scanner, to go on from here a second time.
    pub fn fork(&self) -> Self {
        Self { lexer: self.lexer.fork(), ..*self }
    }

    pub fn scan(&mut self, text: &str, more: More) -> Scanned {
        self.scan_within(text, more, &[0..text.len(); 1])
    }

    /// Keeps only the fields that overlap a `wanted` range. Those are in the order of their starts.
    pub fn scan_within(&mut self, text: &str, more: More, wanted: &[Range<usize>]) -> Scanned {
        let mut closed = Closed { wanted, spans: Vec::new() };
        let (mut scanned, limit) = (Scanned::default(), more.limit(text.as_bytes()));
        // A field that is held comes again from its start, where the lexer's state was the same.
        let at = if let Some(Open::Held { start, .. }) = self.open { start } else { self.at };
        scanned.restart = Some(Restart {
            interest: self.interest,
            lexer: self.lexer.fork(),
            at,
            open: self.open,
        });
        while self.at < limit {
            match self.lexer.step(&text.as_bytes()[self.at..]) {
                Step::Pass(length) => self.at = text.len().min(self.at + length),
                Step::Open(skip, escaping) => {
                    self.at += skip;
                    self.open = Some(Open::Held { start: self.at, escaping });
                }
                Step::Close(skip) => {
                    self.close(text, &mut closed, &mut scanned);
                    self.at += skip;
                }
                Step::Malformed(what) => self.freeze(what, self.at, &mut scanned),
                Step::Label { skip, length, encoding, spell } => {
                    let range = self.at + skip..self.at + skip + length;
                    scanned.labels.push(Label { range, encoding, spell });
                    self.at += 2 * skip + length;
                }
            }
        }
        if more == More::None {
            if let Some(what) = self.lexer.unfinished() {
                let place =
                    if let Some(Open::Held { start, .. }) = self.open { start } else { self.at };
                self.freeze(what, place, &mut scanned);
            }
            self.close(text, &mut closed, &mut scanned);
        } else {
            scanned.open_scopes = self.lexer.open_scopes();
        }
        self.give_up_if_too_long(&mut scanned);
        closed.into_fields(text, self.interest, &mut scanned);
        let done = if let Some(Open::Held { start, .. }) = self.open { start } else { self.at };
        scanned.length = (0..=done).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0);
        self.at -= scanned.length;
        if let Some(Open::Held { start, .. }) = &mut self.open {
            *start -= scanned.length;
        }
        scanned
    }

    fn freeze(&mut self, what: &str, place: usize, scanned: &mut Scanned) {
        let message = format!("{what}; nothing here is changed that could alter the structure");
        scanned.warnings.push((place, message));
        match &mut self.open {
            Some(Open::Held { escaping, .. }) => *escaping = &FROZEN,
            Some(Open::TooLong) => {}
            None => self.open = Some(Open::Held { start: self.at, escaping: &FROZEN }),
        }
    }

    fn give_up_if_too_long(&mut self, scanned: &mut Scanned) {
        if let Some(Open::Held { start, .. }) = self.open
            && self.at - start > LONGEST_FIELD
        {
            let limit = LONGEST_FIELD >> 20;
            let message = format!("a field of over {limit} MiB starts here, and is not repaired");
            scanned.warnings.push((start, message));
            self.open = Some(Open::TooLong);
        }
    }

    fn close(&mut self, text: &str, closed: &mut Closed, scanned: &mut Scanned) {
        self.give_up_if_too_long(scanned);
        let Some(Open::Held { start, escaping }) = self.open.take() else {
            return self.lexer.closed(b"");
        };
        let (range, is_wanted) = (start..self.at, closed.wants(start..self.at));
        let is_telling = || {
            text.get(range.clone())
                .is_some_and(|it| self.interest.is_in(it) || escaping.find(it).is_some())
        };
        // A sound key still matters, since a repair must not make another one equal to it.
        // A clean-up may even make it equal to one of plain ASCII.
        let is_plain_key = || {
            self.interest == Interest::Cleanups
                && text.get(range.clone()).is_some()
                && self.lexer.constraints().is_some_and(|it| it.key.is_some())
        };
        if (is_wanted || self.lexer.may_be_constrained()) && (is_telling() || is_plain_key()) {
            let (name, constraints) =
                (is_wanted.then(|| self.lexer.name()), self.lexer.constraints());
            closed.spans.push(Span { range: range.clone(), escaping, name, constraints });
        }
        self.lexer.closed(&text.as_bytes()[range]);
    }
}

/// A field as the lexer has marked it.
struct Span {
    range: Range<usize>,
    escaping: &'static Escaping,
    /// `None` if the field is not wanted.
    name: Option<Option<(String, bool)>>,
    constraints: Option<Constraints>,
}

/// The fields that have closed so far.
struct Closed<'a> {
    /// Without the ranges that lie behind.
    wanted: &'a [Range<usize>],
    spans: Vec<Span>,
}

impl Closed<'_> {
    fn wants(&mut self, range: Range<usize>) -> bool {
        while let [first, rest @ ..] = self.wanted
            && first.end <= range.start
        {
            self.wanted = rest;
        }
        self.wanted.first().is_some_and(|next| next.start < range.end)
    }

    fn into_fields(self, text: &str, interest: Interest, scanned: &mut Scanned) {
        let read = |span: &Span| {
            span.name
                .as_ref()
                .and_then(|_| Field::new(text, span.range.clone(), span.escaping, 0, interest))
        };
        let fields: Vec<_> = match self.spans.len() > 2 * FIELDS_TO_A_TASK {
            true => self.spans.par_iter().with_min_len(FIELDS_TO_A_TASK).map(read).collect(),
            false => self.spans.iter().map(read).collect(),
        };
        for (Span { range, escaping, name, constraints }, field) in
            self.spans.into_iter().zip(fields)
        {
            let is_nested = field.as_ref().is_some_and(Field::is_nested);
            if let Some(constraints) = constraints.or_else(|| is_nested.then(Constraints::default))
            {
                scanned.constrained.push(Constrained::new(range, escaping, constraints));
            }
            scanned.fields.extend(field.map(|field| field.named(name.flatten())));
        }
    }
}
