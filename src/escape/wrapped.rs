//! Putting together what was wrapped over several lines: a folded mail header, quoted-printable with
//! soft breaks, and Base64.

use super::readers::{any_base64, leading};
use super::recognise::{has_escapes, recognise};
use super::style::Style;

/// The widths at which MIME, PEM, Ruby and some mailers wrap Base64.
const USUAL_WIDTHS: [usize; 4] = [76, 64, 60, 72];
/// In bytes. More than this is not held together.
pub const LONGEST_LINE: usize = 16 << 20;

#[derive(Clone, Copy)]
pub struct Line<'a> {
    pub text: &'a [u8],
    /// As the input had it; empty at the end of the input and after a piece of a long line.
    pub end: &'a [u8],
    pub number: u64,
}

/// How the lines that are held may go on.
#[derive(Clone, Copy, PartialEq)]
enum Wrap {
    Fold,
    SoftBreak,
    Base64 { width: usize },
}

/// Takes lines as they were written, and gives each whole one to a callback.
pub struct Unwrapper {
    style: Option<Style>,
    wrap: Option<Wrap>,
    /// Without the last line's end.
    held: Vec<u8>,
    end: Vec<u8>,
    first_number: u64,
}

impl Unwrapper {
    pub fn new(style: Option<Style>) -> Self {
        Self { style, wrap: None, held: Vec::new(), end: Vec::new(), first_number: 0 }
    }

    pub fn push<E>(
        &mut self,
        line: Line,
        mut whole: impl FnMut(Line) -> Result<(), E>,
    ) -> Result<(), E> {
        if !self.is_continued_by(line.text) {
            self.release(line.text.is_empty(), &mut whole)?;
            self.wrap = self.wrap_from(line.text);
            if self.wrap.is_none() {
                return whole(line);
            }
            self.first_number = line.number;
        } else if self.wrap != Some(Wrap::Fold) {
            self.held.extend_from_slice(&self.end);
        }
        self.held.extend_from_slice(line.text);
        line.end.clone_into(&mut self.end);
        Ok(())
    }

    pub fn finish<E>(&mut self, mut whole: impl FnMut(Line) -> Result<(), E>) -> Result<(), E> {
        self.release(true, &mut whole)
    }

    fn wrap_from(&self, text: &[u8]) -> Option<Wrap> {
        match self.style {
            Some(Style::Base64) => {
                let width = text.trim_ascii().len();
                (width > 0 && !is_padded(text)).then_some(Wrap::Base64 { width })
            }
            style if text.ends_with(b"=") && is_quoted_printable(text, style) => {
                Some(Wrap::SoftBreak)
            }
            None | Some(Style::MimeWord) => {
                (is_header(text) || text.trim_ascii_end().ends_with(b"?=")).then_some(Wrap::Fold)
            }
            _ => None,
        }
    }

    fn is_continued_by(&self, next: &[u8]) -> bool {
        let (Some(wrap), ..LONGEST_LINE) = (self.wrap, self.held.len()) else { return false };
        match wrap {
            Wrap::SoftBreak => self.held.ends_with(b"="),
            Wrap::Fold if !matches!(next, [b' ' | b'\t', ..]) => false,
            Wrap::Fold if is_header(&self.held) => {
                [next, &self.held].iter().any(|text| has_escapes(text, Style::MimeWord))
            }
            Wrap::Fold => {
                self.held.trim_ascii_end().ends_with(b"?=") && next.trim_ascii().starts_with(b"=?")
            }
            Wrap::Base64 { width } => {
                let last = self.held.rsplit(is_line_end).next().unwrap_or_default().trim_ascii();
                let next = next.trim_ascii();
                last.len() == width
                    && (1..=width).contains(&next.len())
                    // A line's end can part the two signs of padding.
                    && (!last.ends_with(b"=") || next == b"=")
            }
        }
    }

    fn release<E>(
        &mut self,
        ends_paragraph: bool,
        whole: &mut impl FnMut(Line) -> Result<(), E>,
    ) -> Result<(), E> {
        let Some(wrap) = self.wrap.take() else { return Ok(()) };
        let (held, number) = (std::mem::take(&mut self.held), self.first_number);
        let stands_alone = number == 1 && ends_paragraph;
        match wrap {
            Wrap::Base64 { width } if !is_one_text(&held, width, stands_alone) => (number..)
                .zip(lines(&held))
                .try_for_each(|(number, text)| whole(Line { text, end: &self.end, number })),
            _ => whole(Line { text: &held, end: &self.end, number }),
        }
    }
}

fn is_quoted_printable(text: &[u8], style: Option<Style>) -> bool {
    style.or_else(|| recognise(text, true)) == Some(Style::QuotedPrintable)
}

fn is_padded(text: &[u8]) -> bool {
    let digits = text.trim_ascii();
    digits.ends_with(b"=") && digits.len().is_multiple_of(4)
}

fn is_header(text: &[u8]) -> bool {
    let name = leading(text, 78, |byte| byte.is_ascii_alphanumeric() || byte == b'-');
    name.first().is_some_and(u8::is_ascii_alphabetic)
        && matches!(text[name.len()..], [b':'] | [b':', b' ' | b'\t' | b'=', ..])
}

fn is_line_end(byte: &u8) -> bool {
    matches!(byte, b'\n' | b'\r')
}

fn lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.split(is_line_end).filter(|line| !line.is_empty())
}

/// Whether lines of Base64 in the shape of a wrapped text are one. A list of values has that shape
/// by chance, so the bytes decide where they can.
fn is_one_text(text: &[u8], width: usize, stands_alone: bool) -> bool {
    let is_utf8 =
        |digits: &[u8]| any_base64(digits).is_some_and(|bytes| str::from_utf8(&bytes).is_ok());
    match (is_utf8(text), lines(text).all(is_utf8)) {
        (together, apart) if together != apart => together,
        _ => stands_alone || USUAL_WIDTHS.contains(&width) || lines(text).nth(2).is_some(),
    }
}
