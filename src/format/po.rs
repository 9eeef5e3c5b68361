//! gettext catalogs. A message is one field, over however many lines it is wrapped.

use super::constraints::{Constraints, Key, hash};
use super::escaping::{Escaping, Spelling, VERBATIM, read_backslash};
use super::lexer::{Lexer, Step, pass_to, span, until_line_end};

const LETTERS: [(char, char); 9] = [
    ('"', '"'),
    ('\\', '\\'),
    ('n', '\n'),
    ('r', '\r'),
    ('t', '\t'),
    ('a', '\u{7}'),
    ('b', '\u{8}'),
    ('f', '\u{C}'),
    ('v', '\u{B}'),
];

static MESSAGE: Escaping = Escaping {
    starts: &['\\', '"'],
    read: |text| {
        let continuation = || continuation(text.as_bytes()).map(|length| (length, None));
        read_backslash(text, &LETTERS).or_else(continuation)
    },
    protect: |c| Spelling::with_backslash(c, &LETTERS).unwrap_or(Spelling::Plain),
    imitate: |c, _| c.to_string(),
};

/// The length from a closing quote past the opening quote of the same message's next line.
fn continuation(bytes: &[u8]) -> Option<usize> {
    let length = 1 + span(bytes.strip_prefix(b"\"")?, |byte| byte.is_ascii_whitespace());
    (bytes.get(length) == Some(&b'"')).then_some(length + 1)
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    Between,
    Message,
    /// A comment, or what is left of a malformed line.
    Line,
}

#[derive(Clone, Default)]
struct Po {
    state: State,
    keyword: &'static str,
    /// The hash of the entry's `msgctxt`. Entries with different ones may have the same `msgid`.
    context: u64,
}

pub fn resembles(head: &str) -> bool {
    let mut lines = head.lines().map(str::trim).filter(|it| !it.is_empty() && !it.starts_with('#'));
    lines.next().is_some_and(|line| line.starts_with("msgid \"") || line.starts_with("msgctxt \""))
}

pub fn lexer(_: &str) -> Box<dyn Lexer> {
    Box::new(Po::default())
}

impl Lexer for Po {
    fn step(&mut self, rest: &[u8]) -> Step {
        let (state, step) = match (self.state, rest) {
            (State::Between, [b'"', ..]) => (State::Message, Step::Open(1, &MESSAGE)),
            (State::Between, [b'#', ..]) => {
                self.keyword = "comment";
                (State::Line, Step::Open(1, &VERBATIM))
            }
            (State::Between, _) => {
                let keyword = ["msgid_plural", "msgid", "msgstr", "msgctxt"]
                    .into_iter()
                    .find(|it| rest.starts_with(it.as_bytes()));
                self.keyword = keyword.unwrap_or(self.keyword);
                (State::Between, Step::Pass(keyword.map_or(1, str::len)))
            }
            (State::Message, [b'"', ..]) => match continuation(rest) {
                Some(length) => (State::Message, Step::Pass(length)),
                None => (State::Between, Step::Close(1)),
            },
            (State::Message, [b'\n', ..]) => {
                (State::Line, Step::Malformed("a string is not closed on its line"))
            }
            (State::Message, [b'\\', ..]) => (State::Message, Step::Pass(2)),
            (State::Message, _) => {
                (State::Message, pass_to(memchr::memchr3(b'"', b'\\', b'\n', rest), rest))
            }
            (State::Line, _) => match until_line_end(rest) {
                close @ Step::Close(_) => (State::Between, close),
                pass => (State::Line, pass),
            },
        };
        self.state = state;
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        Some((self.keyword.trim_end_matches("_plural").to_owned(), true))
    }

    fn constraints(&self) -> Option<Constraints> {
        let key = Key { scope: 0, qualifier: self.context };
        (self.keyword == "msgid").then(|| Constraints::of_key(key))
    }

    fn open_scopes(&self) -> Vec<u64> {
        vec![0]
    }

    fn closed(&mut self, spelling: &[u8]) {
        match self.keyword {
            "msgctxt" => self.context = hash(spelling),
            "msgstr" => self.context = 0,
            _ => {}
        }
    }

    fn unfinished(&self) -> Option<&'static str> {
        (self.state == State::Message).then_some("the input ends inside this string")
    }
}
