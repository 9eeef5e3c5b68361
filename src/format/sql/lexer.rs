//! The strings, names and comments of SQL.

use memchr::{memchr, memchr2, memchr3, memmem};

use super::quoting::{
    BACKQUOTED_NAME, COPY, MYSQL, MYSQL_DOUBLE_QUOTED, QUOTED_NAME, STANDARD, WITH_ESCAPES,
};
use super::session::Session;
use super::statement::Statements;
use crate::encoding::Encoding;
use crate::format::capacity::{Capacity, Limit, Repertoire};
use crate::format::constraints::{Constraints, Key, hash};
use crate::format::escaping::{Escaping, FROZEN, VERBATIM};
use crate::format::lexer::{
    LOOKAHEAD, Lexer, Step, pass_to, span, starts_with, until, until_line_end,
};

const MYSQL_SIGNS: [&str; 5] = ["MySQL dump", "MariaDB dump", "/*!40", "INTO `", "TABLE `"];
const STANDARD_SIGNS: [&str; 8] = [
    "\\encoding ",
    "SET NAMES 'LATIN",
    "SET NAMES 'WIN",
    "PostgreSQL database",
    "SET client_encoding",
    "FROM stdin;",
    "PRAGMA ",
    "BEGIN TRANSACTION;",
];

#[derive(Clone, Copy, PartialEq)]
enum State {
    Code,
    Quoted {
        quote: u8,
        has_escapes: bool,
        is_binary: bool,
    },
    LineComment,
    /// After psql's `\encoding`.
    EncodingName,
    BlockComment,
    /// Between two of PostgreSQL's `$tag$`.
    DollarQuoted,
    /// In the rows of `COPY`: before a value, in it, and after it.
    CopyStart,
    CopyValue,
    CopyEnd,
}

#[derive(Clone)]
pub struct Sql {
    state: State,
    /// Whether the bytes are as the file has them, and not decoded.
    is_raw: bool,
    pub has_backslash_escapes: bool,
    /// Whether a program wrote it that gives valid text for each text column.
    is_mysqldump: bool,
    pub session: Session,
    statements: Statements,
    /// Whether the last thing was a bare word, such as `_binary`, that a quote may follow.
    has_prefix: bool,
    dollar_tag: Vec<u8>,
    /// Whether the field that has just opened may name a table or a column.
    is_name: bool,
    /// Whether the latest field was a literal or a value of `COPY`.
    was_value: bool,
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

impl Sql {
    pub fn new(head: &[u8], is_raw: bool) -> Self {
        let first =
            |signs: &[&str]| signs.iter().filter_map(|it| memmem::find(head, it.as_bytes())).min();
        let has_backslash_escapes = match (first(&MYSQL_SIGNS), first(&STANDARD_SIGNS)) {
            (Some(mysql), standard) => standard.is_none_or(|standard| mysql < standard),
            (None, Some(_)) => false,
            (None, None) => Self::slips(head, true) <= Self::slips(head, false),
        };
        let is_mysqldump = first(&MYSQL_SIGNS[..2]).is_some();
        Self { is_raw, is_mysqldump, ..Self::of_dialect(has_backslash_escapes) }
    }

    pub fn of_dialect(has_backslash_escapes: bool) -> Self {
        Self {
            state: State::Code,
            is_raw: false,
            has_backslash_escapes,
            is_mysqldump: false,
            session: Session::default(),
            statements: Statements::default(),
            has_prefix: false,
            dollar_tag: Vec::new(),
            is_name: false,
            was_value: false,
        }
    }

    /// How often a dialect has a word follow a string at once, as it does when it is the wrong one.
    fn slips(head: &[u8], has_backslash_escapes: bool) -> usize {
        let (mut lexer, mut at, mut slips) = (Self::of_dialect(has_backslash_escapes), 0, 0);
        while at < head.len() {
            let step = lexer.step(&head[at..]);
            at += step.length();
            slips += usize::from(
                matches!(step, Step::Close(1)) && head.get(at).is_some_and(|&it| is_in_word(it)),
            );
        }
        slips + usize::from(lexer.unfinished().is_some() && head.trim_ascii_end().ends_with(b";"))
    }

    pub fn is_in_binary_value(&self) -> bool {
        matches!(self.state, State::Quoted { is_binary: true, .. })
    }

    fn open(&mut self, state: State, skip: usize, escaping: &'static Escaping) -> Step {
        self.was_value = matches!(state, State::Quoted { quote, .. } if quote != b'`');
        self.state = state;
        Step::Open(skip, escaping)
    }

    fn code(&mut self, rest: &[u8]) -> Step {
        if let Some(step) = self.session.setting(rest, &self.statements, self.has_backslash_escapes)
        {
            self.statements.bare_word(b"0");
            return step;
        }
        let has_prefix = std::mem::take(&mut self.has_prefix);
        match *rest {
            [quote @ (b'\'' | b'"' | b'`'), ..] => {
                return self.quote(quote, has_prefix, &rest[1..]);
            }
            // No server is so new, so this one is a mere comment.
            _ if rest.starts_with(b"/*M!999999") => {
                return self.open(State::BlockComment, 2, &VERBATIM);
            }
            // MySQL runs what these comments hold.
            [b'/', b'*', b'!', ..] | [b'/', b'*', b'M', b'!', ..] => {
                return Step::Pass(
                    2 + span(&rest[2..], |it| it.is_ascii_digit() || b"M!".contains(&it)),
                );
            }
            [b'/', b'*', ..] => return self.open(State::BlockComment, 2, &VERBATIM),
            [b'-', b'-', ..] => return self.open(State::LineComment, 2, &VERBATIM),
            [b'#', ..] if self.has_backslash_escapes => {
                return self.open(State::LineComment, 1, &VERBATIM);
            }
            [b'\\', ..] if starts_with(rest, b"\\encoding ") => {
                self.state = State::EncodingName;
                return Step::Pass(b"\\encoding".len());
            }
            // A command to psql.
            [b'\\', ..] if !self.has_backslash_escapes => {
                return self.open(State::LineComment, 1, &FROZEN);
            }
            [b'$', ..] if !self.has_backslash_escapes => {
                let length = 1 + span(&rest[1..], |it| it.is_ascii_alphabetic() || it == b'_');
                if rest.get(length) == Some(&b'$') {
                    self.dollar_tag = rest[..=length].to_vec();
                    return self.open(State::DollarQuoted, length + 1, &VERBATIM);
                }
            }
            [b';', ..] if self.statements.is_copy_from_stdin() => {
                self.state = State::CopyEnd;
            }
            [b';', ..] => self.statements.end(),
            [sign @ (b'(' | b')' | b','), ..] => self.statements.sign(sign, has_prefix),
            // With this sign, `names` is a variable or a column.
            [b'=', ..] if self.statements.words()[2] == "names" => self.statements.bare_word(b"0"),
            [0xEF, 0xBB, 0xBF, ..] => return Step::Pass(3),
            [first, ..] if is_in_word(first) => {
                let length = span(rest, is_in_word);
                return self.word(rest, length);
            }
            [space, ..] => self.has_prefix = has_prefix && space.is_ascii_whitespace(),
            [] => {}
        }
        Step::Pass(1)
    }

    fn word(&mut self, rest: &[u8], mut length: usize) -> Step {
        // The last byte of a word may lead a character whose second byte is a sign.
        length += usize::from(self.is_raw && self.ends_with_lead(rest, length));
        let (word, after) = rest.split_at(length);
        self.statements.bare_word(word);
        self.has_prefix = true;
        match self.statements.words() {
            [_, "standard_conforming_strings", "off"] => self.has_backslash_escapes = true,
            [.., "collate"] => {}
            _ if word[0] == b'_' && self.has_backslash_escapes => {
                let label = Session::introducer(word, after);
                self.session.has_kept_introducer = label.is_none();
                return label.unwrap_or(Step::Pass(length));
            }
            _ => self.session.has_kept_introducer = false,
        }
        Step::Pass(length)
    }

    fn ends_with_lead(&self, rest: &[u8], length: usize) -> bool {
        let mut at = 0;
        while at < length {
            at += 1 + usize::from(self.session.is_pair(&rest[at..]));
        }
        at > length
    }

    fn quote(&mut self, quote: u8, has_prefix: bool, inside: &[u8]) -> Step {
        if self.statements.expects_charset() {
            self.statements.bare_word(&inside[..span(inside, |byte| byte != quote)]);
        }
        let prefix = if has_prefix { self.statements.words()[2] } else { "" };
        let is_marked_binary = ["_binary", "x", "b"].contains(&prefix);
        let (has_escapes, escaping) = match (quote, self.has_backslash_escapes) {
            (b'`', _) => (false, &BACKQUOTED_NAME),
            (b'"', false) => (false, &QUOTED_NAME),
            (b'"', true) => (true, &MYSQL_DOUBLE_QUOTED),
            (_, true) => (true, &MYSQL),
            (_, false) if prefix == "e" => (true, &WITH_ESCAPES),
            (_, false) => (false, &STANDARD),
        };
        self.is_name = quote != b'\'';
        let is_strict = self.is_mysqldump && self.session.declared == Some(Encoding::UTF_8);
        let is_binary = is_marked_binary
            || quote != b'`'
                && self.has_backslash_escapes
                && match self.statements.enter_column() {
                    Some(column) if column.is_binary.is_none() && self.is_raw => {
                        column.is_binary = looks_binary(inside, quote, is_strict).then_some(true);
                        column.is_binary.is_some()
                    }
                    column => column.is_some_and(|column| column.is_binary == Some(true)),
                };
        self.statements.enter_column();
        self.open(
            State::Quoted { quote, has_escapes, is_binary },
            1,
            if is_binary { &FROZEN } else { escaping },
        )
    }

    fn quoted(&mut self, rest: &[u8], quote: u8, has_escapes: bool) -> Step {
        match *rest {
            [b'\\', ..] if has_escapes => Step::Pass(2),
            [first, second, ..] if first == quote && second == quote => Step::Pass(2),
            [first, ..] if first == quote => Step::Close(1),
            _ if self.is_raw && self.session.has_pairs() => {
                Step::Pass(1 + usize::from(self.session.is_pair(rest)))
            }
            _ if has_escapes => pass_to(memchr2(quote, b'\\', rest), rest),
            _ => pass_to(memchr(quote, rest), rest),
        }
    }

    /// What the server that imports a literal here would limit its characters by.
    fn limit(&self) -> Option<Limit> {
        let column = self.statements.column().map(|column| column.repertoire);
        match (column, self.session.connection) {
            (Some(None | Some(Repertoire::Of(_))), _) if self.session.is_binary => {
                Some(Limit::Unconverted)
            }
            (Some(Some(own)), _) if own != Repertoire::Unicode => Some(Limit::Column(own)),
            (_, Some(connection)) => Some(Limit::Connection(connection)),
            _ => self.statements.database_limit,
        }
    }

    fn copy(&mut self, rest: &[u8]) -> Step {
        let (state, step) = match (self.state, rest) {
            (State::CopyStart, [b'\\', b'.', ..]) if self.statements.index == 0 => {
                self.statements.end();
                (State::Code, Step::Pass(2))
            }
            (State::CopyStart, _) => {
                self.statements.enter_column();
                self.was_value = true;
                (State::CopyValue, Step::Open(0, &COPY))
            }
            (State::CopyValue, [b'\t' | b'\n' | b'\r', ..]) => (State::CopyEnd, Step::Close(0)),
            (State::CopyValue, _) => {
                (self.state, pass_to(memchr3(b'\t', b'\n', b'\r', rest), rest))
            }
            (_, [end @ (b'\t' | b'\n'), ..]) => {
                self.statements.index = if *end == b'\t' { self.statements.index + 1 } else { 0 };
                (State::CopyStart, Step::Pass(1))
            }
            _ => (State::CopyEnd, Step::Pass(1)),
        };
        self.state = state;
        step
    }
}

/// Whether a value of unknown type is no text. With `is_strict`, all text is valid UTF-8.
fn looks_binary(inside: &[u8], quote: u8, is_strict: bool) -> bool {
    let (mut length, mut has_controls) = (0, false);
    while let Some(&byte) =
        inside.get(length).filter(|&&byte| byte != quote && length < LOOKAHEAD - 8)
    {
        let is_escape = byte == b'\\';
        has_controls |= byte < b' ' && !byte.is_ascii_whitespace() && byte != 0x1B
            || is_escape && matches!(inside.get(length + 1), Some(b'0' | b'Z'));
        length += 1 + usize::from(is_escape);
    }
    let is_cut = inside.get(length) != Some(&quote);
    let error = str::from_utf8(&inside[..length.min(inside.len())]).err();
    error.is_some_and(|it| it.error_len().is_some() || !is_cut) && (has_controls || is_strict)
}

impl Lexer for Sql {
    fn step(&mut self, rest: &[u8]) -> Step {
        let step = match self.state {
            State::Code => return self.code(rest),
            State::CopyStart | State::CopyValue | State::CopyEnd => return self.copy(rest),
            State::Quoted { quote, has_escapes, .. } => {
                // A name is short, so all of it is in sight at its start.
                if std::mem::take(&mut self.is_name) {
                    self.statements.name(&rest[..span(rest, |byte| byte != quote)]);
                }
                self.quoted(rest, quote, has_escapes)
            }
            State::EncodingName if rest[0] == b' ' => Step::Pass(1),
            State::EncodingName => {
                self.state = State::Code;
                self.session.psql_encoding(rest).unwrap_or(Step::Pass(0))
            }
            State::LineComment => until_line_end(rest),
            State::BlockComment => until(b"*/", rest),
            State::DollarQuoted => until(&self.dollar_tag, rest),
        };
        if matches!(step, Step::Close(_)) {
            self.state = State::Code;
        }
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        Some(([&*self.statements.table, ".", &self.statements.column()?.name].concat(), true))
    }

    fn may_be_constrained(&self) -> bool {
        self.was_value
    }

    fn constraints(&self) -> Option<Constraints> {
        let (column, table) = (self.statements.column(), &self.statements.table);
        let (limit, length) = (self.limit(), column.and_then(|it| it.length));
        let capacity = (limit.is_some() || length.is_some()).then(|| Capacity {
            table: table.clone(),
            column: column.map(|it| it.name.clone()),
            limit,
            length,
        });
        let key = column.filter(|it| it.is_unique);
        let key = key.map(|it| Key { scope: hash(table), qualifier: hash(&it.name) });
        let is_pattern = self.statements.is_in_a_pattern();
        let is_constrained = capacity.is_some() || key.is_some() || is_pattern;
        (self.was_value && is_constrained).then_some(Constraints {
            key,
            capacity,
            is_pattern,
            pinned: None,
        })
    }

    /// A dump keeps the rows of a table together.
    fn open_scopes(&self) -> Vec<u64> {
        vec![hash(&self.statements.table)]
    }

    fn unfinished(&self) -> Option<&'static str> {
        match self.state {
            State::Code if self.statements.is_in_a_row() => Some("the input ends inside a row"),
            State::Code | State::LineComment | State::EncodingName => None,
            State::Quoted { .. } | State::DollarQuoted => Some("the input ends inside this string"),
            State::BlockComment => Some("the input ends inside this comment"),
            _ => Some("the input ends inside the rows of COPY"),
        }
    }
}
