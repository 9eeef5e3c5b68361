//! Standard output and standard error, kept safe for terminals.

use std::cell::RefCell;
use std::fmt::Display;
use std::io::{self, BufWriter, IsTerminal, Write};

use anstream::{AutoStream, ColorChoice};
use anstyle::Style;
use serde::Serialize;

use crate::explain::glyph::{self, is_printable};
use crate::explain::printable;

/// Buffered standard output, for reports. Pass users' text through `printable` first.
pub fn stdout() -> impl Write + Send {
    BufWriter::with_capacity(1 << 16, io::stdout())
}

/// Whether standard output takes colour, by `--color`, `NO_COLOR` and what it is connected to.
pub fn use_color() -> bool {
    AutoStream::choice(&io::stdout()) != ColorChoice::Never
}

/// `text` in a style if standard output takes colour.
pub fn paint(style: Style, text: impl Display) -> String {
    if use_color() { format!("{style}{text}{style:#}") } else { text.to_string() }
}

/// One line on standard error. Whatever it quotes cannot act on the terminal.
pub fn warn(message: impl Display) {
    let line = format!("{}\n", printable(&message.to_string()));
    HELD.with_borrow_mut(|held| match held {
        Some(held) => held.extend(line.bytes()),
        // With standard error closed, there is nobody left to tell.
        None => _ = io::stderr().write_all(line.as_bytes()),
    });
}

thread_local! {
    static HELD: RefCell<Option<Vec<u8>>> = const { RefCell::new(None) };
}

/// Returns what `work` warns of on this thread, instead of printing it.
pub fn holding_warnings<T>(work: impl FnOnce() -> T) -> (T, Vec<u8>) {
    HELD.set(Some(Vec::new()));
    (work(), HELD.take().unwrap_or_default())
}

/// `1 file`, `2 files`.
pub fn plural(count: u64, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// One line of JSON Lines.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    write_json_value(out, value)?;
    out.write_all(b"\n")
}

pub fn write_json_value(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, TerminalSafe))?)
}

/// Also escapes C1 controls and bidi and invisible characters, which JSON allows raw.
pub struct TerminalSafe;

impl serde_json::ser::Formatter for TerminalSafe {
    fn write_string_fragment<W: ?Sized + Write>(
        &mut self,
        out: &mut W,
        text: &str,
    ) -> io::Result<()> {
        let mut written = 0;
        for (at, unsafe_char) in text.match_indices(|c| !is_printable(c)) {
            out.write_all(&text.as_bytes()[written..at])?;
            unsafe_char.encode_utf16().try_for_each(|unit| write!(out, "\\u{unit:04x}"))?;
            written = at + unsafe_char.len();
        }
        out.write_all(&text.as_bytes()[written..])
    }
}

/// Unbuffered standard output, for data: exact into a pipe or file, made harmless on a terminal.
pub fn data_stdout() -> Box<dyn Write + Send> {
    if io::stdout().is_terminal() {
        return Box::new(Harmless { out: io::stdout(), held: Vec::new() });
    }
    raw_stdout()
}

/// Unbuffered standard output, for large blocks that are safe to print.
pub fn raw_stdout() -> Box<dyn Write + Send> {
    // `Stdout` would search every block for its last line end and write it in two parts.
    #[cfg(unix)]
    if let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdout()).try_clone_to_owned() {
        return Box::new(std::fs::File::from(descriptor));
    }
    Box::new(io::stdout())
}

struct Harmless<W: Write> {
    out: W,
    /// The start of a character, or a CR, whose meaning the next write decides.
    held: Vec<u8>,
}

impl<W: Write> Harmless<W> {
    fn show(&mut self, length: usize) -> io::Result<()> {
        let text = String::from_utf8_lossy(&self.held[..length]).replace("\r\n", "\n");
        let keeps = |c| is_printable(c) || c == '\n' || c == '\t';
        let shown: String =
            text.chars().map(|c| if keeps(c) { c } else { glyph::glyph(c) }).collect();
        self.held.drain(..length);
        self.out.write_all(shown.as_bytes())
    }
}

impl<W: Write> Write for Harmless<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.held.extend(bytes);
        let unfinished = self.held.utf8_chunks().last().map_or(0, |last| last.invalid().len());
        self.show(self.held.len() - unfinished - usize::from(self.held.ends_with(b"\r")))?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl<W: Write> Drop for Harmless<W> {
    fn drop(&mut self) {
        let _ = self.show(self.held.len()).and_then(|()| self.out.flush());
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn data_on_a_terminal_is_harmless_however_it_is_split() {
        let mut shown = Vec::new();
        let mut out = Harmless { out: &mut shown, held: Vec::new() };
        "中\r\n\x1B[2J\u{9B}\r".bytes().for_each(|byte| out.write_all(&[byte]).unwrap());
        drop(out);
        assert_eq!(String::from_utf8(shown).unwrap(), "中\n␛[2J⌧␍");
    }

    #[test]
    fn json_escapes_what_terminals_act_on() {
        let mut line = Vec::new();
        write_json(&mut line, &"中\x1B\u{9B}\u{202E}\u{E0041}").unwrap();
        assert_eq!(line, "\"中\\u001b\\u009b\\u202e\\udb40\\udc41\"\n".as_bytes());
    }
}
