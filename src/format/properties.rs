//! Java's `.properties`: keys and values with `\u` escapes, continued after a backslash.

use super::constraints::{Constraints, Key};
use super::escaping::{Escaping, Spelling, read_backslash, read_utf16, write_utf16};
use super::lexer::{Lexer, Step, pass_to, short_name, span, until_line_end};

const LETTERS: [(char, char); 5] =
    [('\\', '\\'), ('n', '\n'), ('r', '\r'), ('t', '\t'), ('f', '\u{C}')];

static VALUE: Escaping = Escaping {
    starts: &['\\'],
    read,
    protect: |c| Spelling::with_backslash(c, &LETTERS).unwrap_or(Spelling::Plain),
    imitate: write_utf16,
};
static KEY: Escaping = Escaping {
    starts: &['\\'],
    read,
    protect: |c| {
        if " =:#!".contains(c) { Spelling::As(format!("\\{c}")) } else { (VALUE.protect)(c) }
    },
    imitate: write_utf16,
};

fn read(text: &str) -> Option<(usize, Option<char>)> {
    let itself = || text[1..].chars().next().filter(|c| !c.is_alphanumeric() && c.is_ascii());
    (continuation(text.as_bytes()).map(|length| (length, None)))
        .or_else(|| read_backslash(text, &LETTERS))
        .or_else(|| read_utf16(text))
        .or_else(|| itself().map(|c| (2, Some(c))))
}

/// The length of a backslash, a line end and the next line's indent.
fn continuation(bytes: &[u8]) -> Option<usize> {
    let start = match bytes {
        [b'\\', b'\r', b'\n', ..] => 3,
        [b'\\', b'\r' | b'\n', ..] => 2,
        _ => return None,
    };
    Some(start + span(&bytes[start..], |byte| byte == b' ' || byte == b'\t'))
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    LineStart,
    Comment,
    Key,
    AfterKey,
    Value,
}

#[derive(Clone, Default)]
struct Properties {
    state: State,
    key: String,
}

/// Spells all beyond ASCII as `\uXXXX`. `before` is the text up to there: after a backslash that
/// escapes the first character, that backslash serves for the first escape.
pub fn escape_beyond_ascii(before: &str, text: &str) -> String {
    let backslashes = before.len() - before.trim_end_matches('\\').len();
    let (mut is_escaped, mut escaped) = (backslashes % 2 == 1, String::new());
    for c in text.chars() {
        match c.is_ascii() {
            true => escaped.push(c),
            false => escaped += &write_utf16(c, "")[usize::from(is_escaped)..],
        }
        is_escaped = c == '\\' && !is_escaped;
    }
    escaped
}

pub fn lexer(_: &str) -> Box<dyn Lexer> {
    Box::new(Properties::default())
}

impl Lexer for Properties {
    fn step(&mut self, rest: &[u8]) -> Step {
        let is_in_key = |byte: u8| !byte.is_ascii_whitespace() && !b"=:\\".contains(&byte);
        let (state, step) = match (self.state, rest[0]) {
            (State::LineStart, space) if space.is_ascii_whitespace() => (self.state, Step::Pass(1)),
            (State::LineStart, _) if rest.starts_with(b"\xEF\xBB\xBF") => {
                (self.state, Step::Pass(3))
            }
            (State::LineStart, first) => {
                self.key.clear();
                let is_comment = b"#!".contains(&first);
                (
                    if is_comment { State::Comment } else { State::Key },
                    Step::Open(0, if is_comment { &VALUE } else { &KEY }),
                )
            }
            (State::Comment, _) => match until_line_end(rest) {
                close @ Step::Close(_) => (State::LineStart, close),
                pass => (self.state, pass),
            },
            (State::Key | State::Value, b'\\') => {
                (self.state, Step::Pass(continuation(rest).unwrap_or(2)))
            }
            (State::Key, byte) if is_in_key(byte) => {
                (self.state, Step::Pass(span(rest, is_in_key)))
            }
            (State::Key, _) => (State::AfterKey, Step::Close(0)),
            (State::AfterKey, _) => {
                (State::Value, Step::Open(span(rest, |it| b" \t=:".contains(&it)), &VALUE))
            }
            (State::Value, b'\n' | b'\r') => (State::LineStart, Step::Close(0)),
            (State::Value, _) => {
                (self.state, pass_to(memchr::memchr3(b'\\', b'\n', b'\r', rest), rest))
            }
        };
        self.state = state;
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        (!self.key.is_empty()).then(|| (self.key.clone(), false))
    }

    fn constraints(&self) -> Option<Constraints> {
        let key = Key { scope: 0, qualifier: 0 };
        (self.state == State::AfterKey).then(|| Constraints::of_key(key))
    }

    fn open_scopes(&self) -> Vec<u64> {
        vec![0]
    }

    fn closed(&mut self, spelling: &[u8]) {
        if self.state == State::AfterKey {
            self.key = short_name(spelling);
        }
    }
}
