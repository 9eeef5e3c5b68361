//! The changes that go along with a conversion on request: line ends and normalization.

use std::io::{self, Write};

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use crate::scan::suspicious::LineEnd;

/// The default leaves the text as it is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Shape {
    pub line_end: Option<LineEnd>,
    pub is_nfc: bool,
}

/// Changes the line ends and the normalization of UTF-8 that comes in whole characters.
pub struct Reshaper<W> {
    out: W,
    /// The end of the text so far, which may yet combine with what follows.
    held: String,
    shape: Shape,
}

impl<W: Write> Reshaper<W> {
    pub fn new(out: W, shape: Shape) -> Self {
        Self { out, held: String::new(), shape }
    }

    pub fn finish(mut self) -> io::Result<W> {
        self.pass_on(self.held.len()).map(|()| self.out)
    }

    fn pass_on(&mut self, length: usize) -> io::Result<()> {
        let mut text: String = self.held.drain(..length).collect();
        if let Some(end) = self.shape.line_end {
            text = text.replace("\r\n", "\n").replace(['\r', '\n'], end.text());
        }
        if self.shape.is_nfc {
            text = text.nfc().collect();
        }
        self.out.write_all(text.as_bytes())
    }
}

impl<W: Write> Write for Reshaper<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.push_str(str::from_utf8(bytes).map_err(io::Error::other)?);
        let stands_alone = |&(at, c): &(usize, char)| {
            let is_starter = canonical_combining_class(c) == 0;
            let ends_pair = c == '\n' && self.held[..at].ends_with('\r');
            is_starter && !ends_pair && is_nfc_quick([c].into_iter()) == IsNormalized::Yes
        };
        self.pass_on(self.held.char_indices().rfind(stands_alone).map_or(0, |it| it.0))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_end_or_a_letter_may_be_split_between_writes() {
        let mut text =
            Reshaper::new(Vec::new(), Shape { line_end: Some(LineEnd::CrLf), is_nfc: true });
        for c in "e\u{301}\r\n\u{1112}\u{1161}\u{11AB}\n\rx\r".chars() {
            text.write_all(c.to_string().as_bytes()).unwrap();
        }
        assert_eq!(String::from_utf8(text.finish().unwrap()).unwrap(), "é\r\n한\r\n\r\nx\r\n");
    }
}
