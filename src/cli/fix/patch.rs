//! `fix --diff`: the edits as a unified diff that `git apply` takes.
//!
//! Lines and hunks wait in temporary files once they are large, so a dump of one line takes no memory.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Seek, Write};
use std::path::Path;

use tempfile::SpooledTempFile;

use crate::explain::printable_name;
use crate::fix::Block;

const CONTEXT: usize = 3;
const KEPT_IN_MEMORY: usize = 1 << 20;

/// One side of a stretch that starts and ends with a line on both sides.
struct Side {
    bytes: SpooledTempFile,
    last: Option<u8>,
}

impl Default for Side {
    fn default() -> Self {
        Self { bytes: SpooledTempFile::new(KEPT_IN_MEMORY), last: None }
    }
}

impl Side {
    fn push(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.last = bytes.last().copied().or(self.last);
        self.bytes.write_all(bytes)
    }

    /// Writes each line after a sign, and returns how many there were.
    fn write_lines(mut self, sign: u8, out: &mut impl Write) -> io::Result<u64> {
        self.bytes.rewind()?;
        let (mut reader, mut lines, mut is_in_line) = (BufReader::new(self.bytes), 0, false);
        while let bytes @ [_, ..] = reader.fill_buf()? {
            for part in bytes.split_inclusive(|&byte| byte == b'\n') {
                if !is_in_line {
                    out.write_all(&[sign])?;
                    lines += 1;
                }
                out.write_all(part)?;
                is_in_line = !part.ends_with(b"\n");
            }
            let length = bytes.len();
            reader.consume(length);
        }
        out.write_all(if is_in_line { b"\n\\ No newline at end of file\n" } else { b"" })?;
        Ok(lines)
    }
}

struct Hunk {
    body: io::BufWriter<SpooledTempFile>,
    /// The lines before it and the lines in it, on the old side and on the new.
    before: [u64; 2],
    lines: [u64; 2],
}

#[derive(Default)]
pub struct Patch {
    /// Goes before the first hunk.
    header: String,
    old: Side,
    new: Side,
    differs: bool,
    /// The last unchanged lines, which no hunk holds yet.
    context: VecDeque<Side>,
    hunk: Option<Hunk>,
    /// The lines before those, on each side, not counting an open hunk.
    passed: [u64; 2],
}

impl Patch {
    pub fn new(path: Option<&Path>) -> Self {
        let path = path.unwrap_or(Path::new("stdin"));
        let header = format!("--- {}\n+++ {}\n", quoted("a", path), quoted("b", path));
        Self { header, ..Self::default() }
    }

    pub fn add(&mut self, block: &Block, out: &mut impl Write) -> io::Result<()> {
        let mut copied = 0;
        for edit in block.edits.iter().filter(|edit| edit.applied && block.is_changed_by(edit)) {
            self.add_unchanged(
                &block.bytes[copied..(edit.range.start - block.offset) as usize],
                out,
            )?;
            self.old.push(block.bytes_of(edit))?;
            self.new.push(&block.replacement(edit))?;
            (self.differs, copied) = (true, (edit.range.end - block.offset) as usize);
            if [self.old.last, self.new.last] == [Some(b'\n'); 2] {
                self.end_line(out)?;
            }
        }
        self.add_unchanged(&block.bytes[copied..], out)
    }

    pub fn finish(&mut self, out: &mut impl Write) -> io::Result<()> {
        if self.differs || self.old.last.is_some() {
            self.end_line(out)?;
        }
        self.close_hunk(out)
    }

    fn add_unchanged(&mut self, bytes: &[u8], out: &mut impl Write) -> io::Result<()> {
        for part in bytes.split_inclusive(|&byte| byte == b'\n') {
            self.old.push(part)?;
            self.new.push(part)?;
            if part.ends_with(b"\n") {
                self.end_line(out)?;
            }
        }
        Ok(())
    }

    fn end_line(&mut self, out: &mut impl Write) -> io::Result<()> {
        let (old, new) = (std::mem::take(&mut self.old), std::mem::take(&mut self.new));
        if !std::mem::take(&mut self.differs) {
            self.context.push_back(old);
            if self.context.len() > 2 * CONTEXT {
                self.close_hunk(out)?;
            }
            while self.hunk.is_none() && self.context.len() > CONTEXT {
                self.context.pop_front();
                self.passed = self.passed.map(|lines| lines + 1);
            }
            return Ok(());
        }
        let hunk = self.hunk.get_or_insert_with(|| Hunk {
            body: io::BufWriter::new(SpooledTempFile::new(KEPT_IN_MEMORY)),
            before: self.passed,
            lines: [0; 2],
        });
        self.context.drain(..).try_for_each(|line| hunk.add_context(line))?;
        hunk.lines[0] += old.write_lines(b'-', &mut hunk.body)?;
        hunk.lines[1] += new.write_lines(b'+', &mut hunk.body)?;
        Ok(())
    }

    fn close_hunk(&mut self, out: &mut impl Write) -> io::Result<()> {
        let Some(mut hunk) = self.hunk.take() else { return Ok(()) };
        let trailing = self.context.len().min(CONTEXT);
        self.context.drain(..trailing).try_for_each(|line| hunk.add_context(line))?;
        self.passed = [0, 1].map(|side| hunk.before[side] + hunk.lines[side]);
        let [old, new] = [0, 1].map(|side| {
            format!("{},{}", hunk.before[side] + u64::from(hunk.lines[side] > 0), hunk.lines[side])
        });
        writeln!(out, "{}@@ -{old} +{new} @@", std::mem::take(&mut self.header))?;
        let mut body = hunk.body.into_inner()?;
        body.rewind()?;
        io::copy(&mut body, out).map(drop)
    }
}

impl Hunk {
    fn add_context(&mut self, line: Side) -> io::Result<()> {
        let count = line.write_lines(b' ', &mut self.body)?;
        self.lines = self.lines.map(|lines| lines + count);
        Ok(())
    }
}

/// A path as git writes it in a diff's header.
fn quoted(side: &str, path: &Path) -> String {
    let is_named = |part: &std::path::Component| {
        !matches!(part, std::path::Component::CurDir | std::path::Component::RootDir)
    };
    let parts = path.components().filter(is_named).map(|part| part.as_os_str().as_encoded_bytes());
    let bytes = std::iter::once(side.as_bytes()).chain(parts).collect::<Vec<_>>().join(&b'/');
    match str::from_utf8(&bytes) {
        Ok(text) if printable_name(text) == text && !text.contains(['"', '\\']) => {
            format!("{text}{}", if text.contains(' ') { "\t" } else { "" })
        }
        _ => {
            let spell = |&byte: &u8| match byte {
                b' '..=b'~' if !br#""\"#.contains(&byte) => char::from(byte).to_string(),
                _ => format!("\\{byte:03o}"),
            };
            format!("\"{}\"", bytes.iter().map(spell).collect::<String>())
        }
    }
}
