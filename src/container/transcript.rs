//! The texts of a container as the lines of one input, and the way back from a revision of those.
//!
//! A line is a place, a tab and a text. A text with line ends takes several lines, and blank ones
//! are left out. So a revision is matched to the container line by line, and no index is kept.

use std::io::{self, BufRead, BufReader, Write};

use super::limits::Spool;
use super::{Holder, unwritable};
use crate::format::transcript::{LONGEST_PLACE, Pin};
use crate::source::{Source, Stream};

#[derive(Clone, Copy)]
pub struct Text<'a> {
    /// As a user knows it, such as `People!B7`. It is ASCII unless `bytes` are surely UTF-8.
    pub place: &'a str,
    pub pin: Option<Pin>,
    pub bytes: &'a [u8],
}

pub type Visit<'a> = &'a mut dyn FnMut(Text) -> io::Result<()>;

impl<'a> Text<'a> {
    pub fn new(place: &'a str, bytes: &'a [u8]) -> Self {
        Self { place, pin: None, bytes }
    }

    /// What each of its lines starts with.
    fn label(&self) -> String {
        let whole = 0..=self.place.len().min(LONGEST_PLACE);
        let end = whole.rev().find(|&end| self.place.is_char_boundary(end)).unwrap_or(0);
        self.place[..end].replace(char::is_control, " ") + self.pin.map_or("", |it| it.mark) + "\t"
    }

    /// Each line, and the byte that ends it.
    fn lines(&self) -> impl Iterator<Item = (&'a [u8], &'a [u8])> {
        let is_end = |byte: &u8| b"\r\n".contains(byte);
        let lines = self.bytes.split_inclusive(is_end);
        lines.map(move |it| it.split_at(it.len() - usize::from(it.last().is_some_and(is_end))))
    }
}

fn is_blank(line: &[u8]) -> bool {
    line.trim_ascii().is_empty()
}

pub fn of(holder: &dyn Holder) -> io::Result<Source> {
    let mut out = Spool::new()?;
    holder.texts(&mut |text| {
        let mut label = None;
        for (line, _) in text.lines().filter(|it| !is_blank(it.0)) {
            let label = label.get_or_insert_with(|| text.label());
            [label.as_bytes(), line, b"\n"].iter().try_for_each(|part| out.write_all(part))?;
        }
        Ok(())
    })?;
    out.into_source()
}

/// Reads a revised transcript in step with the texts of its container.
pub struct Revision {
    lines: BufReader<Stream>,
    line: Vec<u8>,
}

impl Revision {
    pub fn new(revised: &Source) -> Self {
        let lines = BufReader::with_capacity(1 << 16, Box::new(revised.reader(0)) as Stream);
        Self { lines, line: Vec::new() }
    }

    /// What the next text has become.
    pub fn of(&mut self, old: Text) -> io::Result<String> {
        let (place, mut label, mut new) = (old.place, None, Vec::with_capacity(old.bytes.len()));
        for (line, end) in old.lines() {
            let revised = match is_blank(line) {
                true => line,
                false => {
                    self.line.clear();
                    self.lines.read_until(b'\n', &mut self.line)?;
                    let label = label.get_or_insert_with(|| old.label());
                    let text = self.line.strip_prefix(label.as_bytes());
                    text.and_then(|it| it.strip_suffix(b"\n")).ok_or_else(|| out_of_step(place))?
                }
            };
            new.extend([revised, end].into_iter().flatten());
        }
        if let Some(pin) = old.pin.filter(|_| new != old.bytes) {
            return Err(unwritable(format!("{place} must stay: {}", pin.reason)));
        }
        if new.contains(&0) && !old.bytes.contains(&0) {
            return Err(unwritable(format!("{place} cannot hold a NUL; remove it")));
        }
        String::from_utf8(new).map_err(|_| {
            unwritable(format!("{place} has bytes that are not UTF-8; decode or replace them"))
        })
    }

    /// Fails if lines are left over.
    pub fn finish(mut self) -> io::Result<()> {
        if self.lines.fill_buf()?.is_empty() { Ok(()) } else { Err(out_of_step("its end")) }
    }
}

fn out_of_step(place: &str) -> io::Error {
    unwritable(format!(
        "a line was added, removed or relabelled at {place}; change only the text after each tab"
    ))
}
