//! Divides decoded text into the texts that are judged: running text, and the values of its format.

use std::ops::Range;

use super::sift::Text;
use crate::format::{self, Field, Format, Interest, More, Scanned, Scanner, islands};
use crate::mojibake::whole_lines;

/// The scope of words with escapes in plain text. They are no evidence for the text around them.
const ESCAPED: &str = "\\";

pub struct Divider {
    scanner: Option<Scanner>,
    /// Whether PHP strings and escapes count in a text without a scanner.
    has_islands: bool,
    interest: Interest,
}

/// The start of a text, as far as it is whole lines or fields.
#[derive(Default)]
pub struct Divided {
    /// In plain text, its fields are the PHP strings.
    pub scanned: Scanned,
    /// The stretches of plain text, and its words with escapes.
    pub running: Vec<Range<usize>>,
    pub escaped: Vec<Field>,
    /// The plain text with spaces for its PHP strings, if it has any.
    blanked: Option<String>,
}

impl Divider {
    /// `asked` is the format that the user has named, and `format` the one that the text has.
    pub fn new(asked: Option<&Format>, format: Option<&Format>, head: &str) -> Self {
        let scanner = format.and_then(|it| it.scanner(head));
        Self {
            scanner,
            has_islands: asked.is_none_or(|it| !it.is("text")),
            interest: Interest::Damage,
        }
    }

    /// The same, for other fields than those that can be damaged.
    pub fn with_interest(mut self, interest: Interest) -> Self {
        self.scanner.iter_mut().for_each(|it| it.interest = interest);
        Self { interest, ..self }
    }

    /// The same divider, to go on from here a second time.
    pub fn fork(&self) -> Self {
        Self { scanner: self.scanner.as_ref().map(Scanner::fork), ..*self }
    }

    pub fn is_running_text(&self) -> bool {
        self.scanner.is_none()
    }

    /// Keeps only what overlaps the `wanted` ranges, which are in order.
    pub fn divide(&mut self, text: &str, more: More, wanted: &[Range<usize>]) -> Divided {
        if let Some(scanner) = &mut self.scanner {
            return Divided {
                scanned: scanner.scan_within(text, more, wanted),
                ..Divided::default()
            };
        }
        let mut text = match more {
            More::Follows => &text[..whole_lines(text)],
            More::Later => &text[..text.rfind(['\n', '\r']).map_or(0, |end| end + 1)],
            More::None => text,
        };
        let mut fields = Vec::new();
        if self.has_islands && !wanted.is_empty() {
            let unfinished;
            (fields, unfinished) = islands::php_strings(text, more != More::None, self.interest);
            text = &text[..unfinished.unwrap_or(text.len())];
        }
        let blanked = (!fields.is_empty()).then(|| blank(text, &fields));
        let (plain, running) = (blanked.as_deref().unwrap_or(text), lines_over(text, wanted));
        let searched = running.iter().filter(|_| self.has_islands);
        let escaped = searched.flat_map(|it| islands::escaped_words(plain, it.clone())).collect();
        Divided {
            scanned: Scanned { length: text.len(), fields, ..Scanned::default() },
            running,
            escaped,
            blanked,
        }
    }
}

impl Divided {
    /// The stretches of running text, then the innermost texts of the fields, then the escaped words.
    pub fn texts<'a>(&'a self, text: &'a str) -> Vec<Text<'a>> {
        let plain = self.blanked.as_deref().unwrap_or(text);
        let running = self.running.iter().map(|it| Text { text: &plain[it.clone()], scope: None });
        let values = format::values(text, &self.scanned.fields)
            .into_iter()
            .map(|it| Text { text: it.text, scope: it.column });
        let escaped = format::values(text, &self.escaped)
            .into_iter()
            .map(|it| Text { text: it.text, scope: Some(ESCAPED) });
        running.chain(values).chain(escaped).collect()
    }

    /// Where each of [`Self::texts`] stands in the text. Values within one field have its extent.
    pub fn extents(&self) -> Vec<Range<usize>> {
        let fields = self.scanned.fields.iter().chain(&self.escaped);
        let values = fields.flat_map(|it| std::iter::repeat_n(it.extent(), it.value_count()));
        self.running.iter().cloned().chain(values).collect()
    }
}

/// The ranges, each grown to whole lines and joined with those that it then meets.
fn lines_over(text: &str, ranges: &[Range<usize>]) -> Vec<Range<usize>> {
    let (bytes, mut grown) = (text.as_bytes(), Vec::<Range<usize>>::new());
    // A NUL may be the other half of a line end in UTF-16.
    let starts_a_line = |&at: &usize| bytes.get(at) != Some(&0);
    for range in ranges.iter().filter(|it| it.start < bytes.len()) {
        let done = grown.last().map_or(0, |last| last.end);
        if range.end <= done {
            continue;
        }
        let mut before = memchr::memrchr_iter(b'\n', &bytes[done..range.start.max(done)])
            .map(|at| done + at + 1);
        let start = before.find(starts_a_line).unwrap_or(done);
        let last = range.end.min(bytes.len()) - 1;
        let mut after = memchr::memchr_iter(b'\n', &bytes[last..]).map(|at| last + at + 1);
        let end = after.find(starts_a_line).unwrap_or(bytes.len());
        match grown.last_mut().filter(|last| last.end == start) {
            Some(last) => last.end = end,
            None => grown.push(start..end),
        }
    }
    grown
}

/// The text with spaces for some of its fields, which are repaired on their own.
fn blank(text: &str, fields: &[Field]) -> String {
    let mut blanked = String::with_capacity(text.len());
    for extent in fields.iter().map(Field::extent) {
        blanked.push_str(&text[blanked.len()..extent.start]);
        blanked.extend(std::iter::repeat_n(' ', extent.len()));
    }
    blanked.push_str(&text[blanked.len()..]);
    blanked
}
