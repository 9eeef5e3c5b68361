//! How a field's text is spelled in its file, and how a change to the text is spelled back.

use std::ops::Range;

use crate::escape::readers::utf16_char;

/// How many characters of the old text are searched for the spelling of a new one.
const REACH: usize = 64;

/// Gives the length of the escape that a text starts with, and its character. An escape that only
/// continues the field on the next line has none.
pub type ReadEscape = fn(&str) -> Option<(usize, Option<char>)>;

pub struct Escaping {
    /// The characters that an escape can start with.
    pub starts: &'static [char],
    pub read: ReadEscape,
    /// How to write a character of ASCII that a change brings in.
    pub protect: fn(char) -> Spelling,
    /// Writes a character beyond ASCII in the style of an escape.
    pub imitate: fn(char, &str) -> String,
}

pub enum Spelling {
    Plain,
    As(String),
    Impossible,
}

impl Spelling {
    /// Looks a character up among those that a backslash and a letter stand for.
    pub fn with_backslash(c: char, table: &[(char, char)]) -> Option<Self> {
        table.iter().find(|row| row.1 == c).map(|row| Self::As(format!("\\{}", row.0)))
    }

    pub fn plain_unless(is_impossible: bool) -> Self {
        if is_impossible { Self::Impossible } else { Self::Plain }
    }
}

/// Text without escapes, in which a change may bring in anything.
pub static PLAIN: Escaping = Escaping::without_escapes(|_| Spelling::Plain);
/// A comment, a script or the like: a change may bring in nothing that could end it.
pub static VERBATIM: Escaping = Escaping::without_escapes(|c| {
    Spelling::plain_unless(c.is_control() || "<>*/-]$\"'`".contains(c))
});
/// A stretch whose structure is not understood: no change may add or take away any ASCII.
pub static FROZEN: Escaping = Escaping::without_escapes(|_| Spelling::Impossible);

/// One character of a field's text, or one continuation.
#[derive(Clone, Copy)]
struct Unit<'a> {
    spelling: &'a str,
    character: Option<char>,
}

impl Escaping {
    pub const fn without_escapes(protect: fn(char) -> Spelling) -> Self {
        Self { starts: &[], read: |_| None, protect, imitate: |c, _| c.to_string() }
    }

    pub fn is_frozen(&self) -> bool {
        std::ptr::eq(self, &FROZEN)
    }

    /// Where the first escape may start.
    pub fn find(&self, spelling: &str) -> Option<usize> {
        let bytes = spelling.as_bytes();
        match *self.starts {
            [] => None,
            [one] => memchr::memchr(one as u8, bytes),
            [one, other] => memchr::memchr2(one as u8, other as u8, bytes),
            _ => spelling.find(self.starts),
        }
    }

    /// `None` if the spelling is the text.
    pub fn unescape(&self, spelling: &str) -> Option<String> {
        self.find(spelling)?;
        let (mut text, mut rest) = (String::with_capacity(spelling.len()), spelling);
        while let Some(at) = self.find(rest) {
            text.push_str(&rest[..at]);
            rest = &rest[at..];
            // Escapes come in crowds, and a search for the next would take longer than reading it.
            loop {
                let start = rest.as_bytes()[0];
                let (length, character) = (self.read)(rest).unwrap_or((1, Some(start.into())));
                character.into_iter().for_each(|c| text.push(c));
                rest = &rest[length..];
                if rest.as_bytes().first() != Some(&start) {
                    break;
                }
            }
        }
        Some(text + rest)
    }

    fn unit<'a>(&self, rest: &'a str) -> Unit<'a> {
        let first = rest.chars().next().expect("a unit has a character");
        let escape = self.starts.contains(&first).then(|| (self.read)(rest)).flatten();
        let (length, character) = escape.unwrap_or((first.len_utf8(), Some(first)));
        Unit { spelling: &rest[..length], character }
    }
}

/// Walks a field's spelling from left to right, to spell changes to its text.
pub struct Speller<'a> {
    escaping: &'static Escaping,
    spelling: &'a str,
    /// How far the walk has come, in the spelling and in the text.
    at: usize,
    in_text: usize,
    /// The units that the current change replaces.
    old: Vec<Unit<'a>>,
}

impl<'a> Speller<'a> {
    pub fn new(escaping: &'static Escaping, spelling: &'a str) -> Self {
        Self { escaping, spelling, at: 0, in_text: 0, old: Vec::new() }
    }

    /// Moves to a later range of the text, and returns its range in the spelling.
    pub fn select(&mut self, range: Range<usize>) -> Range<usize> {
        self.old.clear();
        let mut start = None;
        while self.in_text < range.end {
            let unit = self.escaping.unit(&self.spelling[self.at..]);
            if start.is_some() || self.in_text >= range.start && unit.character.is_some() {
                start.get_or_insert(self.at);
                self.old.push(unit);
            }
            self.at += unit.spelling.len();
            self.in_text += unit.character.map_or(0, char::len_utf8);
        }
        start.unwrap_or(self.at)..self.at
    }

    /// A new text for the selected range, as the file would have spelled it. A character that was
    /// there keeps its spelling. `None` if the field cannot hold the text.
    pub fn spell(&self, text: &str) -> Option<String> {
        let old_text = || self.old.iter().filter_map(|unit| unit.character);
        if old_text().eq(text.chars()) {
            return Some(self.old.iter().map(|unit| unit.spelling).collect());
        }
        if self.escaping.is_frozen() {
            let has_same_ascii =
                old_text().filter(char::is_ascii).eq(text.chars().filter(char::is_ascii));
            return has_same_ascii.then(|| text.to_owned());
        }
        let mut beyond_ascii =
            self.old.iter().filter(|it| it.character.is_some_and(|c| !c.is_ascii()));
        let style = beyond_ascii.clone().next().map(|unit| unit.spelling);
        let style = style.filter(|_| beyond_ascii.all(|unit| unit.spelling.is_ascii()));
        let (mut new, mut rest) = (String::new(), &self.old[..]);
        let keep_continuations = |new: &mut String, passed: &[Unit]| {
            new.extend(passed.iter().filter(|it| it.character.is_none()).map(|it| it.spelling));
        };
        for c in text.chars() {
            if !c.is_ascii() {
                match style {
                    Some(example) => new += &(self.escaping.imitate)(c, example),
                    None => new.push(c),
                }
                continue;
            }
            // A lone sign that starts escapes could join what now follows it.
            let is_safe =
                |unit: &Unit| unit.spelling.len() > 1 || !self.escaping.starts.contains(&c);
            let same = rest.iter().take(REACH).position(|unit| unit.character == Some(c));
            let kept = same.map(|at| {
                keep_continuations(&mut new, &rest[..at]);
                let unit = rest[at];
                rest = &rest[at + 1..];
                unit
            });
            match (kept, (self.escaping.protect)(c)) {
                (Some(unit), _) if is_safe(&unit) => new += unit.spelling,
                (_, Spelling::As(escape)) => new += &escape,
                (Some(_), _) | (_, Spelling::Plain) => new.push(c),
                (None, Spelling::Impossible) => return None,
            }
        }
        keep_continuations(&mut new, rest);
        Some(new)
    }
}

/// Reads a backslash and one of the letters in a table.
pub fn read_backslash(text: &str, table: &[(char, char)]) -> Option<(usize, Option<char>)> {
    let letter = text.strip_prefix('\\')?.chars().next()?;
    table.iter().find(|row| row.0 == letter).map(|row| (2, Some(row.1)))
}

/// Reads a quote that is written twice.
pub fn read_doubled(text: &str) -> Option<(usize, Option<char>)> {
    matches!(text.as_bytes(), [one, two, ..] if one == two).then(|| (2, text.chars().next()))
}

/// Reads `\u00e9`, or two such for a surrogate pair.
#[inline]
pub fn read_utf16(text: &str) -> Option<(usize, Option<char>)> {
    utf16_char(text.as_bytes()).map(|(length, c)| (length, Some(c)))
}

/// Writes `\u00e9`, with the letter case of `example`.
pub fn write_utf16(c: char, example: &str) -> String {
    let is_upper = example.contains(|c: char| c.is_ascii_uppercase());
    let spell =
        |unit: &u16| if is_upper { format!("\\u{unit:04X}") } else { format!("\\u{unit:04x}") };
    c.encode_utf16(&mut [0; 2]).iter().map(spell).collect()
}
