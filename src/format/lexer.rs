//! What a format has to provide: a state machine that says where fields start and end.

use super::constraints::Constraints;
use super::escaping::Escaping;
use crate::encoding::Encoding;

/// A step may look this many bytes ahead. It is given fewer only at the end of the input, or at the
/// end of a line on a stream that has paused.
pub const LOOKAHEAD: usize = 1024;
/// A longer field is passed through, since it would have to be held in memory.
pub const LONGEST_FIELD: usize = if cfg!(test) { 32 << 10 } else { 8 << 20 };

pub enum Step {
    /// Moves on by so many bytes, inside a field or outside. Zero only changes the lexer's state.
    Pass(usize),
    /// A field starts after so many bytes.
    Open(usize, &'static Escaping),
    /// The field ends here, and so many bytes close it.
    Close(usize),
    /// The input is not as its format says. A field that no change can restructure starts here,
    /// unless one is open, which becomes such a field.
    Malformed(&'static str),
    /// `length` bytes name the input's encoding. Quotes of `skip` bytes stand on either side.
    Label { skip: usize, length: usize, encoding: Encoding, spell: SpellLabel },
}

/// Gives the label for an encoding in place of an old label, if the reader has a name for it.
pub type SpellLabel = fn(Encoding, &str) -> Option<String>;

impl Step {
    /// How many bytes it moves on.
    pub fn length(&self) -> usize {
        match *self {
            Self::Pass(length) | Self::Open(length, _) | Self::Close(length) => length,
            Self::Label { skip, length, .. } => 2 * skip + length,
            Self::Malformed(_) => 0,
        }
    }
}

/// `Clone`, for a boxed lexer.
pub trait Fork {
    fn fork(&self) -> Box<dyn Lexer>;
}

impl<T: Lexer + Clone + 'static> Fork for T {
    fn fork(&self) -> Box<dyn Lexer> {
        Box::new(self.clone())
    }
}

pub trait Lexer: Send + Fork {
    /// `rest` is not empty.
    fn step(&mut self, rest: &[u8]) -> Step;

    /// The name of the field that has just closed, and whether it is a column: one of many fields
    /// of that name, which are evidence for each other.
    fn name(&self) -> Option<(String, bool)> {
        None
    }

    /// What the format demands of the text of the field that has just closed.
    fn constraints(&self) -> Option<Constraints> {
        None
    }

    /// Whether [`Self::constraints`] is worth asking. It must be quick, as every field is asked.
    fn may_be_constrained(&self) -> bool {
        self.constraints().is_some()
    }

    /// The scopes in which more keys may follow.
    fn open_scopes(&self) -> Vec<u64> {
        Vec::new()
    }

    /// Tells the spelling of the field that has just closed, after [`Self::name`].
    fn closed(&mut self, _spelling: &[u8]) {}

    /// What is missing, if the input may not end here.
    fn unfinished(&self) -> Option<&'static str> {
        None
    }
}

/// Passes to what a search has found, or over all of `rest`.
pub fn pass_to(found: Option<usize>, rest: &[u8]) -> Step {
    Step::Pass(found.unwrap_or(rest.len()))
}

/// The step inside a field that ends with `end`, which the field leaves behind.
pub fn until(end: &[u8], rest: &[u8]) -> Step {
    if starts_with(rest, end) {
        return Step::Close(end.len());
    }
    pass_to(memchr::memchr(end[0], &rest[1..]).map(|at| at + 1), rest)
}

/// The step inside a field that ends with its line.
pub fn until_line_end(rest: &[u8]) -> Step {
    match memchr::memchr2(b'\n', b'\r', rest) {
        Some(0) => Step::Close(0),
        found => pass_to(found, rest),
    }
}

/// Ignores the case of letters.
pub fn starts_with(bytes: &[u8], start: &[u8]) -> bool {
    bytes.get(..start.len()).is_some_and(|it| it.eq_ignore_ascii_case(start))
}

/// How many of the first bytes are `wanted`, as far as a step may look.
pub fn span(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take(LOOKAHEAD / 2).take_while(|&&byte| wanted(byte)).count()
}

/// A name for messages, which need not be whole.
pub fn short_name(spelling: &[u8]) -> String {
    String::from_utf8_lossy(&spelling[..spelling.len().min(64)]).trim().to_owned()
}
