//! CSV and TSV: any usual separator, quoted cells, and a title above the header.

use memchr::{memchr, memchr3};

use super::constraints::{Constraints, Key};
use super::escaping::{Escaping, Spelling, read_doubled};
use super::lexer::{Lexer, Step, pass_to, short_name, span};

const SEPARATORS: [u8; 4] = *b"\t;,|";
/// The rows from which the separator is told.
const ROWS_SEEN: usize = 50;
const MOST_NAMES: usize = 1024;

static QUOTED: Escaping = Escaping {
    starts: &['"'],
    read: read_doubled,
    protect: |c| if c == '"' { Spelling::As("\"\"".to_owned()) } else { Spelling::Plain },
    imitate: |c, _| c.to_string(),
};
static BARE: Escaping =
    Escaping::without_escapes(|c| Spelling::plain_unless("\t;,|\"\r\n".contains(c)));

#[derive(Clone, Copy, PartialEq)]
enum State {
    CellStart,
    Bare,
    Quoted,
    CellEnd,
}

#[derive(Clone)]
struct Csv {
    separator: u8,
    state: State,
    column: usize,
    /// How many cells a row has. The first row with so many is the header.
    width: usize,
    names: Vec<String>,
    has_header: bool,
    /// How many rows have ended before the header.
    titles: u64,
}

/// How a text's first rows fit a separator.
struct Fit {
    separator: u8,
    /// The commonest number of cells, the rows that have it, and all rows.
    width: usize,
    fitting: usize,
    rows: usize,
}

fn fit(head: &str, separator: u8) -> Fit {
    let (mut widths, mut width, mut is_quoted, mut before) = (Vec::new(), 1, false, b'\n');
    for byte in head.bytes().chain([b'\n']) {
        match byte {
            b'"' if is_quoted || [separator, b'\n', b'\r', b'"'].contains(&before) => {
                is_quoted ^= true
            }
            _ if is_quoted => {}
            b'\n' | b'\r' if b"\r\n".contains(&before) => {}
            b'\n' | b'\r' => widths.push(std::mem::replace(&mut width, 1)),
            _ => width += usize::from(byte == separator),
        }
        before = byte;
        if widths.len() == ROWS_SEEN {
            break;
        }
    }
    let rows_of = |width: usize| widths.iter().filter(|&&it| it == width && it > 1).count();
    let width = widths.iter().copied().max_by_key(|&width| rows_of(width)).unwrap_or(1);
    Fit { separator, width, fitting: rows_of(width), rows: widths.len() }
}

fn best_fit(head: &str) -> Fit {
    // Excel reads the separator from a first line such as `sep=;`.
    let first = head.lines().next().unwrap_or_default().trim_matches('"').to_ascii_lowercase();
    if let Some(&[separator]) = first.strip_prefix("sep=").map(str::as_bytes) {
        return fit(head.split_once('\n').map_or("", |split| split.1), separator);
    }
    let fits = SEPARATORS.into_iter().rev().map(|separator| fit(head, separator));
    let best = fits.max_by_key(|fit| fit.fitting).filter(|fit| fit.fitting > 0);
    best.unwrap_or_else(|| fit(head, b','))
}

pub fn resembles(head: &str) -> bool {
    // Most texts that a program hands over are one line.
    if memchr::memchr2(b'\n', b'\r', head.as_bytes()).is_none() {
        return false;
    }
    let Fit { separator, width, fitting, rows } = best_fit(head);
    // In prose a space follows each comma.
    let spaced = head.as_bytes().windows(2).take(4096).filter(|pair| *pair == [separator, b' ']);
    let all = head.bytes().take(4096).filter(|&byte| byte == separator).count();
    width > 1 && fitting >= 4 && 10 * (fitting + 2) >= 9 * rows && 2 * spaced.count() < all
}

pub fn lexer(head: &str) -> Box<dyn Lexer> {
    Box::new(Csv::new(best_fit(head)))
}

pub fn tab_lexer(head: &str) -> Box<dyn Lexer> {
    Box::new(Csv::new(fit(head, b'\t')))
}

impl Csv {
    fn new(Fit { separator, width, .. }: Fit) -> Self {
        let (state, names) = (State::CellStart, Vec::new());
        Self { separator, state, column: 0, width, names, has_header: false, titles: 0 }
    }

    fn end_row(&mut self) {
        if !self.has_header {
            let filled = self.names.iter().filter(|name| !name.is_empty()).count();
            // A spreadsheet pads its title with empty cells.
            self.has_header = self.column + 1 == self.width && 2 * filled > self.names.len();
            self.titles += 1;
            self.names.truncate(if self.has_header { MOST_NAMES } else { 0 });
        }
        self.column = 0;
    }
}

impl Lexer for Csv {
    fn step(&mut self, rest: &[u8]) -> Step {
        let (state, step) = match (self.state, rest) {
            (State::CellStart, [0xEF, 0xBB, 0xBF, ..]) => (State::CellStart, Step::Pass(3)),
            (State::CellStart, _) => match span(rest, |byte| byte == b' ') {
                spaces if rest.get(spaces) == Some(&b'"') => {
                    (State::Quoted, Step::Open(spaces + 1, &QUOTED))
                }
                _ => (State::Bare, Step::Open(0, &BARE)),
            },
            (State::Bare, _) => match memchr3(self.separator, b'\n', b'\r', rest) {
                Some(0) => (State::CellEnd, Step::Close(0)),
                found => (State::Bare, pass_to(found, rest)),
            },
            (State::Quoted, [b'"', b'"', ..]) => (State::Quoted, Step::Pass(2)),
            (State::Quoted, [b'"', ..]) => (State::CellEnd, Step::Close(1)),
            (State::Quoted, _) => (State::Quoted, pass_to(memchr(b'"', rest), rest)),
            (State::CellEnd, [b'\n' | b'\r', ..]) => {
                self.end_row();
                (State::CellStart, Step::Pass(1))
            }
            (State::CellEnd, [next, ..]) if *next == self.separator => {
                self.column += 1;
                (State::CellStart, Step::Pass(1))
            }
            // As in spreadsheets, what follows a closing quote is more of the same cell.
            (State::CellEnd, _) => (State::Bare, Step::Open(0, &BARE)),
        };
        self.state = state;
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        let name = self.names.get(self.column).filter(|name| self.has_header && !name.is_empty());
        let number = self.column + 1;
        Some(match name {
            Some(name) => (format!("column {number}, {name}"), true),
            None => (format!("column {number}"), self.has_header),
        })
    }

    fn constraints(&self) -> Option<Constraints> {
        (!self.has_header).then(|| Constraints::of_key(Key { scope: self.titles, qualifier: 0 }))
    }

    fn open_scopes(&self) -> Vec<u64> {
        Vec::from_iter((!self.has_header).then_some(self.titles))
    }

    fn closed(&mut self, spelling: &[u8]) {
        if !self.has_header && self.names.len() == self.column && self.column < MOST_NAMES {
            self.names.push(short_name(spelling));
        }
    }

    fn unfinished(&self) -> Option<&'static str> {
        (self.state == State::Quoted).then_some("the quote that opens this cell is never closed")
    }
}
