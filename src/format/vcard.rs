//! vCard and iCalendar: a value on each line, folded at any byte, perhaps in quoted-printable.

use std::ops::Range;

use memchr::{memchr_iter, memmem};

use super::escaping::{Escaping, Spelling, read_backslash};
use super::lexer::{Lexer, Step, pass_to, short_name, span, starts_with};

const LETTERS: [(char, char); 4] = [('\\', '\\'), ('n', '\n'), (',', ','), (';', ';')];

static VALUE: Escaping = Escaping {
    starts: &['\\', '\r', '\n'],
    read: |text| {
        let fold = || fold(text.as_bytes()).map(|length| (length, None));
        read_backslash(text, &LETTERS).or_else(fold)
    },
    protect: |c| Spelling::with_backslash(c, &LETTERS).unwrap_or(Spelling::plain_unless(c < ' ')),
    imitate: |c, _| c.to_string(),
};
/// A name with its parameters, which may have text such as `CN=René`.
static PARAMETERS: Escaping = Escaping {
    starts: &['\r', '\n'],
    read: |text| fold(text.as_bytes()).map(|length| (length, None)),
    protect: |c| Spelling::plain_unless(c < ' ' || "\";:,=".contains(c)),
    imitate: |c, _| c.to_string(),
};
/// A value whose `=XX` spell UTF-8.
static QUOTED_PRINTABLE: Escaping = Escaping {
    starts: &['='],
    read: read_quoted_printable,
    protect: |c| match c {
        ' '..='<' | '>'..='~' if c != ';' => Spelling::Plain,
        _ => Spelling::As(write_quoted_printable(c, "")),
    },
    imitate: write_quoted_printable,
};

/// The length of a line end and the blank after it, which continue the line.
fn fold(bytes: &[u8]) -> Option<usize> {
    match bytes {
        [b'\r', b'\n', b' ' | b'\t', ..] => Some(3),
        [b'\n', b' ' | b'\t', ..] => Some(2),
        _ => None,
    }
}

fn soft_break(bytes: &[u8]) -> Option<usize> {
    [&b"=\r\n"[..], b"=\n"].into_iter().find(|it| bytes.starts_with(it)).map(<[u8]>::len)
}

fn read_quoted_printable(text: &str) -> Option<(usize, Option<char>)> {
    if let Some(length) = soft_break(text.as_bytes()) {
        return Some((length, None));
    }
    let (mut bytes, mut at) = (Vec::new(), 0);
    while bytes.len() < char::MAX.len_utf8() {
        let digits = text.get(at..at + 3)?.strip_prefix('=').filter(|it| !it.starts_with('+'))?;
        bytes.push(u8::from_str_radix(digits, 16).ok()?);
        at += 3;
        if let Ok(character) = str::from_utf8(&bytes) {
            return Some((at, character.chars().next()));
        }
        at += soft_break(&text.as_bytes()[at..]).unwrap_or(0);
    }
    None
}

fn write_quoted_printable(c: char, _: &str) -> String {
    c.encode_utf8(&mut [0; 4]).bytes().map(|byte| format!("={byte:02X}")).collect()
}

/// The characters of UTF-8 that a fold cuts in two. Each comes with the same bytes in an order that
/// a decoder can read: the fold first.
pub fn split_characters(bytes: &[u8]) -> impl Iterator<Item = (Range<usize>, Vec<u8>)> {
    memchr_iter(b'\n', bytes).filter_map(|line_feed| {
        let fold_start = line_feed - usize::from(bytes[..line_feed].ends_with(b"\r"));
        let fold_end = fold_start + fold(&bytes[fold_start..])?;
        let is_trail = |byte: &&u8| (0x80..0xC0).contains(*byte);
        let after = bytes[fold_end..].iter().take(3).take_while(is_trail).count();
        let before = 1 + bytes[..fold_start].iter().rev().take(2).take_while(is_trail).count();
        let range = fold_start.checked_sub(before).filter(|_| after > 0)?..fold_end + after;
        let character = [&bytes[range.start..fold_start], &bytes[fold_end..range.end]].concat();
        str::from_utf8(&character).ok()?;
        Some((range, [&bytes[fold_start..fold_end], &character].concat()))
    })
}

/// The colon of each line beyond ASCII that has no `CHARSET`, in the cards of version 2.1.
/// `is_in_old_card` is carried from one stretch of lines to the next.
pub fn unlabelled_values(text: &str, is_in_old_card: &mut bool) -> Vec<usize> {
    let (mut colons, mut start) = (Vec::new(), 0);
    for line in text.split_inclusive('\n') {
        if starts_with(line.as_bytes(), b"VERSION:") {
            *is_in_old_card = line.trim_end().ends_with("2.1");
        }
        let is_of_name = |byte: u8| byte.is_ascii_alphanumeric() || b"-.;=,".contains(&byte);
        if let Some((name, value)) = line.split_once(':').filter(|_| *is_in_old_card)
            && name.bytes().all(is_of_name)
            && !value.is_ascii()
            && !name.to_ascii_lowercase().contains(";charset=")
        {
            colons.push(start + name.len());
        }
        start += line.len();
    }
    colons
}

#[derive(Clone, Copy, Default, PartialEq)]
enum State {
    #[default]
    LineStart,
    Parameters {
        is_quoted: bool,
    },
    Colon,
    Value,
}

#[derive(Clone, Default)]
struct Card {
    state: State,
    property: String,
    /// Whether `=` at the end of a line continues the value, and whether `=XX` spell UTF-8.
    is_quoted_printable: bool,
    is_utf8: bool,
}

pub fn resembles(head: &str) -> bool {
    let head = head.trim_start().as_bytes();
    starts_with(head, b"BEGIN:VCARD") || starts_with(head, b"BEGIN:VCALENDAR")
}

pub fn lexer(_: &str) -> Box<dyn Lexer> {
    Box::new(Card::default())
}

impl Card {
    fn start_line(&mut self, rest: &[u8]) {
        let parameters = rest[..span(rest, |byte| !b":\n".contains(&byte))].to_ascii_lowercase();
        let has = |word: &str| memmem::find(&parameters, word.as_bytes()).is_some();
        self.is_quoted_printable = has("quoted-printable");
        self.is_utf8 = has("charset=utf-8");
        self.property = short_name(&rest[..span(rest, |byte| !b";:\r\n".contains(&byte))]);
    }
}

impl Lexer for Card {
    fn step(&mut self, rest: &[u8]) -> Step {
        let continued =
            fold(rest).or_else(|| soft_break(rest).filter(|_| self.is_quoted_printable));
        let (state, step) = match (self.state, rest[0], continued) {
            (State::LineStart, b'\r' | b'\n', _) => (self.state, Step::Pass(1)),
            (State::LineStart, ..) => {
                self.start_line(rest);
                (State::Parameters { is_quoted: false }, Step::Open(0, &PARAMETERS))
            }
            (State::Colon, ..) => {
                let is_spelled = self.is_quoted_printable && self.is_utf8;
                (State::Value, Step::Open(1, if is_spelled { &QUOTED_PRINTABLE } else { &VALUE }))
            }
            (_, _, Some(length)) => (self.state, Step::Pass(length)),
            (_, b'\r' | b'\n', _) => (State::LineStart, Step::Close(0)),
            (State::Parameters { is_quoted: false }, b':', _) => (State::Colon, Step::Close(0)),
            (State::Parameters { is_quoted }, first, _) => {
                (State::Parameters { is_quoted: is_quoted ^ (first == b'"') }, Step::Pass(1))
            }
            (State::Value, ..) => {
                let next = memchr::memchr3(b'\r', b'\n', b'=', &rest[1..]);
                (self.state, pass_to(next.map(|at| at + 1), rest))
            }
        };
        self.state = state;
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        Some((self.property.clone(), true))
    }
}
