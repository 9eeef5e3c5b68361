//! The comments by which a file asks to be left alone, in one line or as a whole.

use std::io::{self, Read};
use std::ops::Range;

use memchr::{memchr2, memmem, memrchr2};

/// The comment for a whole file counts within so many lines of its start.
const FIRST_LINES: usize = 10;
/// In a stream, a longer line may be taken in pieces, and a comment then covers only its own.
const LONGEST_LINE: usize = 64 << 10;
/// Several chunks of a scan, which works on all cores only if its reads are long.
const BUFFER: usize = 1 << 20;

/// Where each comment starts, and whether it is the one for a whole file. Not in order.
fn comments(text: &[u8]) -> impl Iterator<Item = (usize, bool)> {
    fn after<'a>(text: &'a [u8], word: &str) -> Option<&'a [u8]> {
        let (start, rest) = text.split_at_checked(word.len())?;
        start.eq_ignore_ascii_case(word.as_bytes()).then_some(rest)
    }
    fn after_blanks(text: &[u8]) -> &[u8] {
        &text[text.iter().take_while(|byte| b" \t".contains(byte)).count()..]
    }
    let found = ["ojiscope", "OJISCOPE"].into_iter().flat_map(|it| memmem::find_iter(text, it));
    found.filter_map(|at| {
        let rest = after(&text[at.checked_sub(1)?..], "mojiscope")?;
        let rest = after(after_blanks(after(after_blanks(rest), ":")?), "ignore")?;
        let (rest, is_for_file) = after(rest, "-file").map_or((rest, false), |it| (it, true));
        let goes_on = matches!(rest, [next, ..] | [b'-', next, ..] if next.is_ascii_alphanumeric());
        (!goes_on).then_some((at - 1, is_for_file))
    })
}

/// Whether a file that starts so is ignored as a whole.
pub fn is_ignored_file(head: &[u8]) -> bool {
    let end = memchr::memchr_iter(b'\n', head).nth(FIRST_LINES - 1).unwrap_or(head.len());
    comments(&head[..end]).any(|(_, is_for_file)| is_for_file)
}

/// The lines that have a comment, in order and without their ends.
pub fn ignored_lines(text: &[u8]) -> Vec<Range<usize>> {
    let mut starts: Vec<usize> = comments(text).filter(|it| !it.1).map(|it| it.0).collect();
    starts.sort_unstable();
    let mut lines: Vec<Range<usize>> = Vec::new();
    for at in starts {
        if lines.last().is_none_or(|last| last.end <= at) {
            let start = memrchr2(b'\n', b'\r', &text[..at]).map_or(0, |end| end + 1);
            lines.push(start..memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |it| at + it));
        }
    }
    lines
}

/// A stream in an encoding that is built on ASCII, with spaces for the bytes of its ignored lines.
pub struct Blanked<R> {
    reader: R,
    buffer: Vec<u8>,
    /// The part of the buffer that is whole lines and has not been read yet, and the end of what follows it.
    ready: Range<usize>,
    filled: usize,
}

impl<R: Read> Blanked<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, buffer: vec![0; BUFFER], ready: 0..0, filled: 0 }
    }

    fn refill(&mut self) -> io::Result<()> {
        self.buffer.copy_within(self.ready.end..self.filled, 0);
        (self.filled, self.ready) = (self.filled - self.ready.end, 0..0);
        let end = loop {
            let start = self.filled;
            self.filled += self.reader.read(&mut self.buffer[start..])?;
            match memrchr2(b'\n', b'\r', &self.buffer[start..self.filled]) {
                Some(last) => break start + last + 1,
                None if self.filled == start || self.filled >= LONGEST_LINE => break self.filled,
                None => {}
            }
        };
        for line in ignored_lines(&self.buffer[..end]) {
            self.buffer[line].fill(b' ');
        }
        self.ready = 0..end;
        Ok(())
    }
}

impl<R: Read> Read for Blanked<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.ready.is_empty() {
            self.refill()?;
        }
        let count = (&self.buffer[self.ready.clone()]).read(buffer)?;
        self.ready.start += count;
        Ok(count)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_comment_may_be_typed_loosely_but_is_a_whole_word() {
        for text in ["a # mojiscope: ignore", "<!-- Mojiscope:ignore-->", "MOJISCOPE : IGNORE é"] {
            assert_eq!(ignored_lines(text.as_bytes()).first(), Some(&(0..text.len())));
        }
        for text in ["mojiscope: ignored", "mojiscope: ignore-file", "mojiscope ignore"] {
            assert!(ignored_lines(text.as_bytes()).is_empty(), "{text}");
        }
        let at_line = |line: usize| "\n".repeat(line - 1) + "# mojiscope: ignore-file\n";
        assert_eq!([10, 11].map(|line| is_ignored_file(at_line(line).as_bytes())), [true, false]);
    }

    #[test]
    fn a_line_is_blanked_wherever_the_reads_end() {
        let text = b"\xE9\r\n\xE9 mojiscope: ignore\r\n\xE9";
        for cut in 0..text.len() {
            let mut read = Vec::new();
            Blanked::new(text[..cut].chain(&text[cut..])).read_to_end(&mut read).unwrap();
            assert_eq!(read, [&b"\xE9\r\n"[..], &[b' '; 19], b"\r\n\xE9"].concat());
        }
    }
}
