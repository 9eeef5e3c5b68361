//! The paragraphs of a part. Formatting cuts one into runs, also in the middle of a word, so its
//! text is joined for the repair and then dealt back to the runs.

use std::fmt::Write;
use std::io;
use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

use super::xml::{self, Element, Node};
use crate::container::limits::{LONGEST_PIECE, past};
use crate::container::unwritable;
use crate::format::transcript::Pin;
use crate::source::Stream;

/// What an element is to the text.
pub enum Role {
    /// Starts a paragraph or a cell at this place. Its text stands in [`Role::Run`]s.
    Paragraph(String),
    /// The same, but text stands right in it and in its children, as in OpenDocument.
    MixedParagraph(String, Option<Pin>),
    /// Holds text.
    Run,
    /// A tab or a line break: no word goes on past it.
    Break,
    /// Holds no text of the paragraph around it, but may hold other paragraphs.
    Aside,
    /// All in it is passed over. With a pin, the paragraph around it must stay as it is.
    Skipped(Option<Pin>),
    Other,
}

/// How a kind of part spells text.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Spelling {
    Plain,
    /// A run needs `xml:space` to keep the spaces at its ends.
    Word,
    /// The same, and `_x0081_` stands for U+0081.
    Excel,
}

/// The text between two tags.
struct Run {
    range: Range<u64>,
    text: String,
    /// Whether it comes right after a start tag that lacks `xml:space`.
    is_trimmed: bool,
}

#[derive(Default)]
pub struct Paragraph {
    pub place: String,
    pub pin: Option<Pin>,
    runs: Vec<Run>,
    length: usize,
}

/// What holds for an open element.
#[derive(Clone, Default)]
struct Frame {
    holds_text: bool,
    is_skipped: bool,
    /// For a paragraph: the place and the pin to return to.
    outer: Option<(String, Option<Pin>)>,
}

pub fn read(
    name: &str,
    bytes: Stream,
    spelling: Spelling,
    role_of: &mut dyn FnMut(&Element) -> Role,
    visit: &mut dyn FnMut(&Paragraph) -> io::Result<()>,
) -> io::Result<()> {
    let (mut frames, mut paragraph) = (Vec::<Frame>::new(), Paragraph::default());
    let mut is_trimmed = false;
    xml::read(name, bytes, |node| {
        let (holds_text, is_skipped) =
            frames.last().map_or((false, false), |it| (it.holds_text, it.is_skipped));
        let follows_bare_tag = std::mem::take(&mut is_trimmed);
        match node {
            Node::Start(element) => {
                let mut frame = Frame { holds_text, is_skipped, outer: None };
                let mut enter = |place, pin, holds_text| {
                    paragraph.flush(spelling, visit)?;
                    let place = std::mem::replace(&mut paragraph.place, place);
                    let outer = Some((place, std::mem::replace(&mut paragraph.pin, pin)));
                    io::Result::Ok(Frame { holds_text, is_skipped, outer })
                };
                match if is_skipped { Role::Other } else { role_of(&element) } {
                    Role::Paragraph(place) => frame = enter(place, None, false)?,
                    Role::MixedParagraph(place, pin) => frame = enter(place, pin, true)?,
                    Role::Run => {
                        frame.holds_text = true;
                        is_trimmed = spelling != Spelling::Plain
                            && element.prefix() != "a"
                            && element.attribute("space").is_none();
                    }
                    Role::Break => paragraph.flush(spelling, visit)?,
                    Role::Aside => frame.holds_text = false,
                    Role::Skipped(pin) => {
                        (frame.holds_text, frame.is_skipped) = (false, true);
                        paragraph.pin = paragraph.pin.or(pin);
                    }
                    Role::Other => {}
                }
                frames.push(frame);
            }
            Node::End => {
                if let Some(outer) = frames.pop().and_then(|frame| frame.outer) {
                    paragraph.flush(spelling, visit)?;
                    (paragraph.place, paragraph.pin) = outer;
                }
            }
            Node::Text(text, range) if holds_text => {
                paragraph.push(text, range, follows_bare_tag)?
            }
            Node::Text(..) => {}
        }
        Ok(())
    })?;
    paragraph.flush(spelling, visit)
}

impl Paragraph {
    fn push(&mut self, text: &str, range: Range<u64>, is_trimmed: bool) -> io::Result<()> {
        self.length += text.len();
        if self.length > LONGEST_PIECE || self.runs.len() > LONGEST_PIECE / size_of::<Run>() {
            return Err(past(format_args!("{} has over {} MiB", self.place, LONGEST_PIECE >> 20)));
        }
        match self.runs.last_mut().filter(|last| last.range.end == range.start) {
            Some(last) => {
                last.text.push_str(text);
                last.range.end = range.end;
            }
            None => self.runs.push(Run { range, text: text.to_owned(), is_trimmed }),
        }
        Ok(())
    }

    fn flush(
        &mut self,
        spelling: Spelling,
        visit: &mut dyn FnMut(&Self) -> io::Result<()>,
    ) -> io::Result<()> {
        if self.runs.is_empty() {
            return Ok(());
        }
        for run in
            self.runs.iter_mut().filter(|it| spelling == Spelling::Excel && it.text.contains("_x"))
        {
            run.text = without_excel_escapes(&run.text);
        }
        visit(self)?;
        self.runs.clear();
        self.length = 0;
        Ok(())
    }

    pub fn text(&self) -> String {
        self.runs.iter().map(|run| &*run.text).collect()
    }

    /// The changes to the part's bytes that give it this text, in order.
    pub fn splices(&self, new: &str, spelling: Spelling) -> io::Result<Vec<(Range<u64>, String)>> {
        let old: Vec<&str> = self.runs.iter().map(|run| &*run.text).collect();
        let changed = self.runs.iter().zip(deal(&old, new)).filter(|(run, new)| run.text != *new);
        let splice = |(run, new): (&Run, &str)| {
            let spelled = spell(new, spelling).ok_or_else(|| {
                unwritable(format!("{} cannot hold a control character; remove it", self.place))
            })?;
            Ok(match run.is_trimmed && new.trim_ascii() != new {
                // The `>` of the start tag is written anew, after the attribute.
                true => (
                    run.range.start - 1..run.range.end,
                    format!(r#" xml:space="preserve">{spelled}"#),
                ),
                false => (run.range.clone(), spelled),
            })
        };
        changed.map(splice).collect()
    }
}

/// Cuts `new` into as many runs as `old` has. What has not changed stays in its run. A changed
/// stretch is cut in proportion, which is exact for UTF-8 that was read in a code page. A character
/// that was in two runs goes to the first.
pub(super) fn deal<'a>(old: &[&str], new: &'a str) -> Vec<&'a str> {
    if old.len() == 1 {
        return vec![new];
    }
    let mut input = InternedInput::default();
    input.update_before(old.iter().flat_map(|run| run.chars()));
    input.update_after(new.chars());
    let diff = Diff::compute(Algorithm::Myers, &input);
    let offsets: Vec<usize> = new.char_indices().map(|it| it.0).chain([new.len()]).collect();
    let (mut hunks, mut passed) = (diff.hunks().peekable(), (0, 0));
    let (mut old_end, mut start) = (0, 0);
    let cut = |run: &&str| {
        old_end += run.chars().count();
        while let Some(hunk) = hunks.next_if(|it| it.before.end as usize <= old_end) {
            passed = (hunk.before.end as usize, hunk.after.end as usize);
        }
        let end = match hunks.peek().filter(|it| (it.before.start as usize) < old_end) {
            Some(hunk) => {
                let [from, to] = [hunk.after.start, hunk.after.end].map(|it| offsets[it as usize]);
                let share = (to - from) as u64 * (old_end as u64 - u64::from(hunk.before.start));
                let end = from + (share / hunk.before.len() as u64) as usize;
                offsets[offsets.partition_point(|&it| it < end)]
            }
            None => offsets[passed.1 + old_end - passed.0],
        };
        &new[std::mem::replace(&mut start, end)..end]
    };
    old.iter().map(cut).collect()
}

/// The character of the `_xHHHH_` that a text starts with.
fn excel_escape(text: &str) -> Option<char> {
    let digits = text.get(..7)?.strip_prefix("_x")?.strip_suffix('_')?;
    let is_hex = digits.bytes().all(|it| it.is_ascii_hexdigit());
    char::from_u32(u32::from_str_radix(digits, 16).ok().filter(|_| is_hex)?)
}

pub fn without_excel_escapes(mut text: &str) -> String {
    let mut plain = String::with_capacity(text.len());
    while let Some(first) = text.chars().next() {
        let (c, length) = excel_escape(text).map_or((first, first.len_utf8()), |c| (c, 7));
        plain.push(c);
        text = &text[length..];
    }
    plain
}

/// `None` if XML cannot hold one of its characters.
fn spell(text: &str, spelling: Spelling) -> Option<String> {
    let mut spelled = String::with_capacity(text.len());
    for (at, c) in text.char_indices() {
        let is_illegal = c < ' ' && !"\t\n\r".contains(c) || matches!(c, '\u{FFFE}' | '\u{FFFF}');
        let is_for_excel = || is_illegal || c == '\r' || excel_escape(&text[at..]).is_some();
        match c {
            _ if spelling == Spelling::Excel && is_for_excel() => {
                write!(spelled, "_x{:04X}_", u32::from(c)).ok()?;
            }
            _ if is_illegal => return None,
            '&' => spelled.push_str("&amp;"),
            '<' => spelled.push_str("&lt;"),
            '>' => spelled.push_str("&gt;"),
            '\r' => spelled.push_str("&#13;"),
            _ => spelled.push(c),
        }
    }
    Some(spelled)
}
