//! JSON and JSON Lines, with the comments that configuration files add.

use std::ops::Range;

use super::constraints::{Constraints, Key};
use super::escaping::{Escaping, Spelling, VERBATIM, read_backslash, read_utf16, write_utf16};
use super::lexer::{Lexer, Step, short_name, span, until, until_line_end};

const LETTERS: [(char, char); 8] = [
    ('"', '"'),
    ('\\', '\\'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('b', '\u{8}'),
    ('f', '\u{C}'),
    ('/', '/'),
];
/// Deeper levels are counted, but they are no part of a field's name.
const DEEPEST_NAMED: usize = 32;
const WORDS: [&[u8]; 5] = [b"true", b"false", b"null", b"NaN", b"Infinity"];

pub static STRING: Escaping = Escaping {
    starts: &['\\'],
    read: |text| read_utf16(text).or_else(|| read_backslash(text, &LETTERS)),
    protect: |c| match Spelling::with_backslash(c, &LETTERS[..7]) {
        Some(spelling) => spelling,
        None if c < ' ' => Spelling::As(write_utf16(c, "")),
        None => Spelling::Plain,
    },
    imitate: write_utf16,
};

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Between,
    String,
    LineComment,
    BlockComment,
    /// No string goes past a line end, so the next line is safe ground again.
    BadLine,
}

#[derive(Clone, Default)]
struct Json {
    state: State,
    /// For each open object its latest key, and `None` for each open array.
    levels: Vec<Option<String>>,
    /// For each of those levels, how many brackets had opened before it.
    scopes: Vec<u64>,
    opened: u64,
    depth: usize,
    expects_key: bool,
    /// Whether each value is on a line of its own.
    is_lines: bool,
    is_malformed: bool,
    /// Whether the latest field was a comment.
    was_comment: bool,
}

pub fn lexer(head: &str) -> Box<dyn Lexer> {
    let mut lines = head.lines().map(str::trim).filter(|line| !line.is_empty());
    let is_whole = |line: &str| line.starts_with(['{', '[']) && line.ends_with(['}', ']']);
    let is_lines = lines.next().is_some_and(is_whole) && lines.next().is_some();
    Box::new(Json { is_lines, ..Json::default() })
}

pub fn resembles(head: &str) -> bool {
    let start = &head.as_bytes()[..head.len().min(2048)];
    let (mut lexer, mut at, mut has_string) = (Json::default(), 0, false);
    // The last bytes may be a word or an escape cut short.
    while at < start.len() {
        at += match lexer.step(&head.as_bytes()[at..]) {
            Step::Pass(length) | Step::Close(length) => length,
            Step::Open(length, _) if lexer.depth > 0 => {
                // Pascal puts its comments in braces, and slashes may fill them.
                has_string |= lexer.state == State::String;
                length
            }
            _ => return false,
        };
    }
    has_string && head.trim_start().starts_with(['{', '['])
}

/// The strings of a text that is sound JSON from start to end.
pub fn strings(text: &str) -> Option<Vec<(Range<usize>, &'static Escaping)>> {
    let (mut lexer, mut at, mut strings) = (Json::default(), 0, Vec::new());
    while at < text.len() {
        at += match lexer.step(&text.as_bytes()[at..]) {
            Step::Pass(length) => length,
            Step::Open(length, escaping) => {
                strings.push((at + length..at + length, escaping));
                length
            }
            Step::Close(length) => {
                strings.last_mut()?.0.end = at;
                length
            }
            _ => return None,
        };
    }
    lexer.unfinished().is_none().then_some(strings)
}

/// How far a string surely goes on: to the next quote or line end, less the backslashes before that,
/// which may escape it.
fn plain_length(rest: &[u8]) -> usize {
    let end = memchr::memchr2(b'"', b'\n', rest).unwrap_or(rest.len());
    (end - rest[..end].iter().rev().take_while(|&&byte| byte == b'\\').count()).max(1)
}

impl Json {
    fn malformed(&mut self, what: &'static str) -> Step {
        (self.state, self.is_malformed) = (State::BadLine, true);
        if self.is_lines {
            (self.depth, self.levels, self.scopes) = (0, Vec::new(), Vec::new());
        }
        Step::Malformed(what)
    }

    fn open(&mut self, state: State, skip: usize, escaping: &'static Escaping) -> Step {
        (self.state, self.was_comment) = (state, state != State::String);
        Step::Open(skip, escaping)
    }

    fn between(&mut self, rest: &[u8]) -> Step {
        match *rest {
            [b'"', ..] => return self.open(State::String, 1, &STRING),
            [b'/', b'/', ..] => return self.open(State::LineComment, 2, &VERBATIM),
            [b'/', b'*', ..] => return self.open(State::BlockComment, 2, &VERBATIM),
            [0xEF, 0xBB, 0xBF, ..] => return Step::Pass(3),
            [bracket @ (b'{' | b'['), ..] => {
                self.depth += 1;
                self.expects_key = bracket == b'{';
                if self.depth <= DEEPEST_NAMED {
                    self.levels.push(self.expects_key.then(String::new));
                    self.scopes.push(self.opened);
                    self.opened += 1;
                }
            }
            [b'}' | b']', ..] if self.depth == 0 && !self.is_malformed => {
                return self.malformed("a bracket closes that was not opened");
            }
            [b'}' | b']', ..] => {
                self.depth = self.depth.saturating_sub(1);
                self.levels.truncate(self.depth);
                self.scopes.truncate(self.depth);
            }
            [b',', ..] => self.expects_key = matches!(self.levels.last(), Some(Some(_))),
            [b':', ..] => self.expects_key = false,
            _ => {
                let is_filler =
                    |byte: u8| byte.is_ascii_whitespace() || b"0123456789+-.eE\x1E".contains(&byte);
                let word =
                    || WORDS.iter().find(|word| rest.starts_with(word)).map(|word| word.len());
                return match Some(span(rest, is_filler)).filter(|&length| length > 0).or_else(word)
                {
                    Some(length) => Step::Pass(length),
                    None => self.malformed("this is not JSON"),
                };
            }
        }
        Step::Pass(1)
    }
}

impl Lexer for Json {
    fn step(&mut self, rest: &[u8]) -> Step {
        let step = match (self.state, rest) {
            (State::Between, _) => return self.between(rest),
            (State::String, [b'"', ..]) => Step::Close(1),
            (State::String, [b'\n', ..]) => {
                return self.malformed("a string is not closed on its line");
            }
            (State::String, [b'\\', b'"' | b'\\', ..]) => Step::Pass(2),
            (State::String, _) => Step::Pass(plain_length(rest)),
            (State::BlockComment, _) => until(b"*/", rest),
            (State::LineComment | State::BadLine, _) => until_line_end(rest),
        };
        if matches!(step, Step::Close(_)) {
            self.state = State::Between;
        }
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        let own = self.levels.len().saturating_sub(usize::from(self.expects_key));
        let mut path = "$".to_owned();
        for level in &self.levels[..own] {
            path.extend(level.as_ref().map_or(["[]", ""], |key| [".", key]));
        }
        let is_repeated = self.is_lines || self.levels.contains(&None);
        Some(if self.expects_key { (path + " (a key)", false) } else { (path, is_repeated) })
    }

    fn constraints(&self) -> Option<Constraints> {
        let scope = *self.scopes.last().filter(|_| self.expects_key && !self.was_comment)?;
        Some(Constraints::of_key(Key { scope, qualifier: 0 }))
    }

    fn open_scopes(&self) -> Vec<u64> {
        self.scopes.clone()
    }

    fn closed(&mut self, spelling: &[u8]) {
        if let Some(Some(key)) = self.levels.last_mut().filter(|_| self.expects_key) {
            key.clear();
            match str::from_utf8(spelling) {
                Ok(short) if short.len() < 64 => key.push_str(short),
                _ => *key = short_name(spelling),
            }
        }
    }

    fn unfinished(&self) -> Option<&'static str> {
        match self.state {
            State::String => Some("the input ends inside this string"),
            _ if self.depth > 0 && !self.is_malformed => {
                Some("the input ends before its brackets close")
            }
            _ => None,
        }
    }
}
