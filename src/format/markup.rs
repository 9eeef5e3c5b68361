//! XML and HTML: text, attribute values, CDATA, comments and scripts.

use std::collections::HashMap;
use std::sync::LazyLock;

use memchr::memchr;

use super::escaping::{Escaping, Spelling, VERBATIM};
use super::lexer::{Lexer, Step, pass_to, short_name, span, starts_with, until};
use crate::escape::readers::{html_char, xml_char};

const XML_NAMES: [(&str, char); 4] = [("lt", '<'), ("gt", '>'), ("amp", '&'), ("quot", '"')];
/// HTML 4's names for what windows-1252 adds to Latin-1.
const COMMON_NAMES: &str = "euro sbquo fnof bdquo hellip dagger Dagger circ permil Scaron lsaquo \
    OElig lsquo rsquo ldquo rdquo bull ndash mdash tilde trade scaron rsaquo oelig Yuml";

/// A named entity would have to be declared, so XML gets numbers.
static XML: Escaping = Escaping {
    starts: &['&'],
    read: read_xml,
    protect,
    imitate: |c, example| imitate(c, if example.starts_with("&#") { example } else { "&#" }),
};
pub static HTML: Escaping = Escaping { starts: &['&'], read: read_html, protect, imitate };
static UNQUOTED: Escaping = Escaping {
    starts: &['&'],
    read: read_html,
    protect: |c| if " \t\r\n=`".contains(c) { Spelling::As(imitate(c, "&#")) } else { protect(c) },
    imitate,
};

fn read_xml(text: &str) -> Option<(usize, Option<char>)> {
    xml_char(text.as_bytes()).map(|(length, c)| (length, Some(c)))
}

fn read_html(text: &str) -> Option<(usize, Option<char>)> {
    html_char(text.as_bytes()).map(|(length, c)| (length, Some(c)))
}

fn protect(c: char) -> Spelling {
    match XML_NAMES.iter().find(|row| row.1 == c) {
        Some((name, _)) => Spelling::As(format!("&{name};")),
        None if c == '\'' => Spelling::As("&#39;".to_owned()),
        None => Spelling::plain_unless(c < ' ' && !c.is_ascii_whitespace()),
    }
}

fn imitate(c: char, example: &str) -> String {
    static NAMES: LazyLock<HashMap<char, String>> = LazyLock::new(|| {
        // The names that HTML takes without a semicolon are those that HTML 4 has for Latin-1.
        let all = htmlize::ENTITIES.keys().filter_map(|key| str::from_utf8(&key[1..]).ok());
        let latin_1 = all.filter(|name| !name.ends_with(';') && !["COPY", "REG"].contains(name));
        let references =
            latin_1.chain(COMMON_NAMES.split_whitespace()).map(|name| format!("&{name};"));
        references.filter_map(|it| Some((read_html(&it)?.1?, it))).collect()
    });
    let code = u32::from(c);
    match example.as_bytes() {
        [_, b'#', b'x' | b'X', digits @ ..] if digits.iter().any(u8::is_ascii_lowercase) => {
            format!("&#x{code:x};")
        }
        [_, b'#', b'x' | b'X', ..] => format!("&#x{code:X};"),
        [_, b'#', ..] => format!("&#{code};"),
        _ => NAMES.get(&c).cloned().unwrap_or_else(|| format!("&#{code};")),
    }
}

#[derive(Clone, Copy, PartialEq)]
enum State {
    Between,
    Text,
    Tag,
    /// After an attribute's `=`.
    BeforeValue,
    Unquoted,
    /// A field that ends with these bytes, and whether a tag goes on after them.
    Until(&'static [u8], bool),
    /// A script or a style, which ends before this tag.
    Raw(&'static [u8]),
}

#[derive(Clone)]
struct Markup {
    is_html: bool,
    state: State,
    /// The last tag that opened, and its attribute if one is being read.
    element: String,
    attribute: String,
    /// The elements that are open. HTML leaves many open, so they are counted only in XML.
    depth: usize,
    opens: bool,
}

pub fn resembles_xml(head: &str) -> bool {
    let head = head.trim_start();
    let name = head.strip_prefix('<').map_or("", |rest| &rest[..span(rest.as_bytes(), is_in_name)]);
    let is_element =
        !name.is_empty() && head.contains(&format!("</{name}>")) && head.trim_end().ends_with('>');
    head.starts_with("<?xml") || is_element
}

pub fn resembles_html(head: &str) -> bool {
    let starts: [&[u8]; 5] = [b"<!doctype html", b"<html", b"<head", b"<body", b"<meta "];
    let head = head.trim_start();
    let after_prolog =
        ["?>", "-->"].iter().find_map(|end| head.split_once(end).filter(|_| head.starts_with('<')));
    let texts = [Some(head), after_prolog.map(|split| split.1.trim_start())];
    texts.into_iter().flatten().any(|text| starts.iter().any(|it| starts_with(text.as_bytes(), it)))
}

pub fn xml_lexer(_: &str) -> Box<dyn Lexer> {
    Box::new(Markup::new(false))
}

pub fn html_lexer(_: &str) -> Box<dyn Lexer> {
    Box::new(Markup::new(true))
}

fn is_in_name(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || b"_:-.".contains(&byte) || !byte.is_ascii()
}

impl Markup {
    fn new(is_html: bool) -> Self {
        let (element, attribute) = Default::default();
        Self { is_html, state: State::Between, element, attribute, depth: 0, opens: false }
    }

    fn escaping(&self) -> &'static Escaping {
        if self.is_html { &HTML } else { &XML }
    }

    fn between(&mut self, rest: &[u8]) -> (State, Step) {
        let verbatim = |skip, end| (State::Until(end, false), Step::Open(skip, &VERBATIM));
        match rest {
            [b'<', b'!', b'-', b'-', ..] => verbatim(4, b"-->"),
            _ if rest.starts_with(b"<![CDATA[") => verbatim(9, b"]]>"),
            [b'<', b'?', ..] => verbatim(2, b"?>"),
            [b'<', b'!' | b'/', ..] => {
                self.depth = self.depth.saturating_sub(usize::from(rest[1] == b'/'));
                self.opens = false;
                (State::Tag, Step::Pass(2))
            }
            [b'<', first, ..] if is_in_name(*first) && !first.is_ascii_digit() => {
                let name = &rest[1..][..span(&rest[1..], is_in_name)];
                (self.element, self.opens) = (short_name(name), true);
                (State::Tag, Step::Pass(1 + name.len()))
            }
            // In HTML, a `<` that starts no tag is text.
            _ => (State::Text, Step::Open(usize::from(rest[0] == b'<'), self.escaping())),
        }
    }

    fn tag(&mut self, rest: &[u8]) -> (State, Step) {
        match rest {
            [b'/', b'>', ..] => (State::Between, Step::Pass(2)),
            [b'>', ..] => {
                self.attribute.clear();
                self.depth += usize::from(self.opens);
                let ends: [&[u8]; 2] = [b"</script", b"</style"];
                let is_own = |end: &&[u8]| end[2..].eq_ignore_ascii_case(self.element.as_bytes());
                match ends.into_iter().find(is_own).filter(|_| self.is_html && self.opens) {
                    Some(end) => (State::Raw(end), Step::Open(1, &VERBATIM)),
                    None => (State::Between, Step::Pass(1)),
                }
            }
            // A document type holds declarations of its own.
            [b'<', ..] if !self.opens => (State::Between, Step::Pass(0)),
            [b'=', ..] => (State::BeforeValue, Step::Pass(1)),
            _ => {
                let name = span(rest, is_in_name);
                if name > 0 {
                    self.attribute = short_name(&rest[..name]);
                }
                (State::Tag, Step::Pass(name.max(1)))
            }
        }
    }
}

impl Lexer for Markup {
    fn step(&mut self, rest: &[u8]) -> Step {
        let value = |quote, escaping| (State::Until(quote, true), Step::Open(1, escaping));
        let (state, step) = match (self.state, rest[0]) {
            (State::Between, _) => {
                self.attribute.clear();
                self.between(rest)
            }
            (State::Tag, _) => self.tag(rest),
            (State::BeforeValue, b'"') => value(b"\"", self.escaping()),
            (State::BeforeValue, b'\'') => value(b"'", self.escaping()),
            (State::BeforeValue, space) if space.is_ascii_whitespace() => {
                (self.state, Step::Pass(1))
            }
            (State::BeforeValue, _) => (State::Unquoted, Step::Open(0, &UNQUOTED)),
            (State::Unquoted, _) => {
                match span(rest, |it| it != b'>' && !it.is_ascii_whitespace()) {
                    0 => (State::Tag, Step::Close(0)),
                    length => (self.state, Step::Pass(length)),
                }
            }
            (State::Text, b'<') => (State::Between, Step::Close(0)),
            (State::Raw(end), _) if starts_with(rest, end) => (State::Between, Step::Close(0)),
            (State::Raw(_), b'<') => (self.state, Step::Pass(1)),
            (State::Text | State::Raw(_), _) => (self.state, pass_to(memchr(b'<', rest), rest)),
            (State::Until(end, in_tag), _) => match until(end, rest) {
                close @ Step::Close(_) => (if in_tag { State::Tag } else { State::Between }, close),
                pass => (self.state, pass),
            },
        };
        self.state = state;
        step
    }

    fn name(&self) -> Option<(String, bool)> {
        let name = match self.attribute.as_str() {
            "" => format!("<{}>", self.element),
            attribute => format!("<{} {attribute}>", self.element),
        };
        // In XML an element is a column of a table; in HTML it is only a look.
        (!self.element.is_empty()).then_some((name, !self.is_html))
    }

    fn unfinished(&self) -> Option<&'static str> {
        match self.state {
            State::Between | State::Text if self.is_html || self.depth == 0 => None,
            State::Between | State::Text => Some("the input ends before its elements close"),
            State::Until(b"?>", _) if self.is_html => None,
            State::Until(..) | State::Raw(_) => Some("what starts here is never closed"),
            _ => Some("the input ends inside a tag"),
        }
    }
}
