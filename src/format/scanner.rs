//! Drives a lexer over a text that comes in pieces, and collects whole fields.

use std::collections::HashMap;
use std::ops::Range;

use super::constraints::{Constrained, Constraints};
use super::escaping::{Escaping, FROZEN};
use super::field::Field;
use super::lexer::{LOOKAHEAD, Lexer, SpellLabel, Step};
use crate::encoding::Encoding;

/// A longer field is passed through, since it would have to be held in memory.
pub const LONGEST_FIELD: usize = if cfg!(test) { 32 << 10 } else { 8 << 20 };
/// Further columns share one group.
const MOST_COLUMNS: usize = 1024;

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
    lexer: Box<dyn Lexer>,
    /// The bytes that it has passed already, and the field that it is in.
    at: usize,
    open: Option<Open>,
}

impl Restart {
    pub fn scanner(&self) -> Scanner {
        Scanner { at: self.at, open: self.open, ..Scanner::new(self.lexer.fork()) }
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
    lexer: Box<dyn Lexer>,
    /// How far the lexer has come in the text that is not done with.
    at: usize,
    open: Option<Open>,
    groups: HashMap<String, u32>,
}

#[derive(Clone, Copy)]
enum Open {
    Held { start: usize, escaping: &'static Escaping },
    TooLong,
}

impl Scanner {
    pub(super) fn new(lexer: Box<dyn Lexer>) -> Self {
        Self { lexer, at: 0, open: None, groups: HashMap::new() }
    }

    pub fn scan(&mut self, text: &str, more: More) -> Scanned {
        let (mut scanned, limit) = (Scanned::default(), more.limit(text.as_bytes()));
        // A field that is held comes again from its start, where the lexer's state was the same.
        let at = if let Some(Open::Held { start, .. }) = self.open { start } else { self.at };
        scanned.restart = Some(Restart { lexer: self.lexer.fork(), at, open: self.open });
        while self.at < limit {
            match self.lexer.step(&text.as_bytes()[self.at..]) {
                Step::Pass(length) => self.at = text.len().min(self.at + length),
                Step::Open(skip, escaping) => {
                    self.at += skip;
                    self.open = Some(Open::Held { start: self.at, escaping });
                }
                Step::Close(skip) => {
                    self.close(text, &mut scanned);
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
            self.close(text, &mut scanned);
        } else {
            scanned.open_scopes = self.lexer.open_scopes();
        }
        self.give_up_if_too_long(&mut scanned);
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

    fn close(&mut self, text: &str, scanned: &mut Scanned) {
        self.give_up_if_too_long(scanned);
        let Some(Open::Held { start, escaping }) = self.open.take() else {
            return self.lexer.closed(b"");
        };
        let field =
            text.get(start..self.at).and_then(|_| Field::new(text, start..self.at, escaping, 0));
        if let Some(mut field) = field {
            if field.name_by(&*self.lexer) {
                field.group = self.group(field.name.as_deref().unwrap_or_default());
            }
            let own = self.lexer.constraints();
            if let Some(constraints) = own.or_else(|| field.is_nested().then(Constraints::default))
            {
                scanned.constrained.push(Constrained::new(start..self.at, escaping, constraints));
            }
            scanned.fields.push(field);
        }
        self.lexer.closed(&text.as_bytes()[start..self.at]);
    }

    /// Group 0 is for the fields that are in no column.
    fn group(&mut self, column: &str) -> u32 {
        if let Some(&group) = self.groups.get(column) {
            return group;
        }
        if self.groups.len() == MOST_COLUMNS {
            return 0;
        }
        let group = self.groups.len() as u32 + 1;
        self.groups.insert(column.to_owned(), group);
        group
    }
}
