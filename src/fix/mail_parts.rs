//! Finds the edits of one part of a message: its headers and its text, each by its own charset.

use std::io::{Seek, Write};
use std::ops::Range;

use super::edit::{Cause, Edit};
use super::finder::{FindError, Finder, Fixed, fix_bytes};
use super::options::{OnError, Options};
use super::summary::Summary;
use crate::detect::Hints;
use crate::encoding::Encoding;
use crate::format::Format;
use crate::format::mail::{self, Header, Part, Relabelling, Text, Transfer};
use crate::source::Opened;

/// The edits of a longer text are never all held at once.
pub const LONG_TEXT: usize = if cfg!(test) { 4 << 10 } else { 1 << 20 };
const NEW_LINES: &str = "a new line could be taken for a header or a boundary";

/// A long text that is not wrapped, whose edits are still to come.
pub struct LongText {
    finder: Finder,
    start: usize,
    name: String,
}

impl LongText {
    /// The next of its edits, and the offset up to which there are no others.
    pub fn next_edits(&mut self) -> Result<Option<(Vec<Edit>, usize)>, FindError> {
        Ok(self.finder.next_block()?.map(|block| {
            let end = self.start + block.offset as usize + block.bytes.len();
            (block.edits.into_iter().map(|it| placed(it, self.start, &self.name)).collect(), end)
        }))
    }
}

/// An edit of a text that starts at `start` in its message.
fn placed(mut edit: Edit, start: usize, field: &str) -> Edit {
    let lines = |text: &str| text.matches(['\r', '\n']).count();
    if matches!(edit.cause, Cause::Mojibake(_) | Cause::Cleanup(_))
        && edit.decoded_from.is_none()
        && lines(&edit.text) > lines(&edit.seen)
    {
        (edit.applied, edit.held_back) = (false, Some(NEW_LINES.to_owned()));
    }
    let range = start as u64 + edit.range.start..start as u64 + edit.range.end;
    Edit { range, field: Some(field.to_owned()), ..edit }
}

pub fn relabelling(bytes: &[u8], (range, text): &Relabelling, field: &str) -> Edit {
    let seen = String::from_utf8_lossy(&bytes[range.clone()]).into_owned();
    let edit =
        Edit::new(range.start as u64..range.end as u64, seen, text.clone(), Cause::Declaration);
    Edit { field: Some(field.to_owned()), ..edit }
}

/// A long text goes through a temporary file, since its message is in memory already.
fn finder_of(bytes: &[u8], options: &Options) -> Result<Finder, FindError> {
    let mut file = tempfile::tempfile()?;
    file.write_all(bytes).and_then(|()| file.rewind())?;
    Finder::new(Opened::file(file)?.buffer(0)?, options)
}

/// Reads a long text, and keeps only the edits that tell what all of them rest on. Unless it
/// `is_wanted`, the output stops after its first block beyond ASCII.
fn fix_long_text(bytes: &[u8], options: &Options, is_wanted: bool) -> Result<Fixed, FindError> {
    let (mut finder, mut is_ascii) = (finder_of(bytes, options)?, true);
    let (mut output, mut edits, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(block) = finder.next_block()? {
        if is_wanted || is_ascii {
            let start = output.len();
            block.write_to(&mut output)?;
            is_ascii &= output[start..].is_ascii();
        }
        let applied = || block.edits.iter().filter(|edit| edit.applied);
        let telling = [
            applied().find(|edit| matches!(edit.cause, Cause::Mojibake(_))),
            applied().min_by(|one, other| one.confidence.total_cmp(&other.confidence)),
            applied().find(|edit| edit.guessed),
        ];
        edits.extend(telling.into_iter().flatten().cloned());
        warnings.extend(block.warnings);
    }
    Ok(Fixed { output, edits, warnings, summary: finder.summary().clone() })
}

/// Whether some bytes are ASCII without a sign that could spell other text, or a loss.
fn is_plain(bytes: &[u8], declared: Option<Encoding>) -> bool {
    let is_plain = |byte: &u8| {
        byte.is_ascii_whitespace() || byte.is_ascii_graphic() && !b"&+?\\~".contains(byte)
    };
    declared.is_none_or(|it| it.codec().is_ascii_compatible()) && bytes.iter().all(is_plain)
}

/// Offsets count from the start of the message, which `bytes` are.
pub struct Reader<'a> {
    pub bytes: &'a [u8],
    pub line_end: &'static str,
    pub options: &'a Options,
    pub summary: &'a mut Summary,
    pub edits: Vec<Edit>,
    pub warnings: Vec<(usize, String)>,
    pub long_text: Option<LongText>,
}

/// Whether a reader who believes the label of some bytes gets the text that their edits give.
fn is_sound(fixed: &Fixed, label: Option<Encoding>, bytes: &[u8]) -> bool {
    let text = fixed.output.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(&fixed.output);
    let is_read_right = |label: Encoding| label.decode(bytes).as_bytes() == text;
    fixed.summary.repairs == 0
        && label.map_or(bytes.is_ascii() && !fixed.summary.changed, is_read_right)
}

impl Reader<'_> {
    /// Bytes beyond ASCII have no label in a header, so they are likeliest in the `usual` charset.
    pub fn read(&mut self, part: &Part, usual: Option<Encoding>) -> Result<(), FindError> {
        part.text.iter().try_for_each(|text| self.read_text(text))?;
        part.headers.iter().try_for_each(|header| self.read_header(header, usual))?;
        if part.is_sealed && !self.bytes[part.range.clone()].is_ascii() {
            let warning = "a signed or encrypted part is left as it is".to_owned();
            self.warnings.push((part.range.start, warning));
        }
        Ok(())
    }

    /// The options for a part or a header as an input of its own.
    fn options_for(&self, declared: Option<Encoding>, format: &str) -> Options {
        let on_error =
            Some(self.options.on_error).filter(|&it| it != OnError::Stop).unwrap_or(OnError::Keep);
        Options {
            hints: Hints { declared, ..self.options.hints.clone() },
            format: Format::named(format),
            name: None,
            keeps_marked_encoding: false,
            // A part is relabelled as a whole, so no line of it can stay in its old charset.
            minds_comments: false,
            on_error,
            ..self.options.clone()
        }
    }

    /// `None` for binary data, and for text that needs no look.
    fn reading(
        &mut self,
        bytes: &[u8],
        declared: Option<Encoding>,
        format: &str,
        is_wrapped: bool,
    ) -> Result<Option<Fixed>, FindError> {
        if is_plain(bytes, self.options.encoding.or(declared)) {
            return Ok(None);
        }
        let options = self.options_for(declared, format);
        let read = match bytes.len() > LONG_TEXT {
            true => fix_long_text(bytes, &options, is_wrapped || bytes.is_ascii()),
            false => fix_bytes(bytes, &options),
        };
        if matches!(read, Err(FindError::Opaque(_))) { Ok(None) } else { read.map(Some) }
    }

    fn read_text(&mut self, text: &Text) -> Result<(), FindError> {
        let (body, line_end) = (&self.bytes[text.body.clone()], self.line_end);
        let Some(bytes) = text.transfer.unwrap(body) else {
            self.warnings.push((
                text.body.start,
                "this part's Base64 is malformed, so it is not repaired".to_owned(),
            ));
            return Ok(());
        };
        let is_raw = text.transfer == Transfer::Plain;
        let format = if text.is_html { "html" } else { "text" };
        let Some(reading) = self.reading(&bytes, text.declared, format, !is_raw)? else {
            return Ok(());
        };
        let of_part = reading.warnings.iter().map(|it| (text.body.start, it.message.clone()));
        self.warnings.extend(of_part);
        // What is wrapped in ASCII and truly labelled is right for any reader as it stands.
        if (!is_raw || bytes.is_ascii()) && is_sound(&reading, text.declared, &bytes) {
            return Ok(());
        }
        let is_ascii = reading.output.is_ascii();
        if is_raw && bytes.len() > LONG_TEXT {
            self.summary.add_reading(&reading.summary);
            drop(reading);
            let finder = finder_of(body, &self.options_for(text.declared, format))?;
            self.long_text =
                Some(LongText { finder, start: text.body.start, name: text.name.clone() });
        } else if is_raw {
            self.take_edits(reading, text.body.start, &text.name);
        } else if self.options.updates_declarations && reading.summary.changed {
            let range = text.body.start..text.body.start + body.trim_ascii_end().len();
            let spell = |new: &str| {
                text.transfer.wrap(
                    if text.transfer == Transfer::Base64 {
                        new
                    } else {
                        new.trim_end_matches(['\r', '\n'])
                    },
                    line_end,
                )
            };
            if !self.rewrap(reading, range, &text.name, spell) {
                return Ok(());
            }
        }
        if self.options.updates_declarations && !is_ascii {
            // A header that is merely missing does no harm to a text that stays as it is.
            let for_eight_bits = text.for_eight_bits.iter().filter(|_| is_raw && bytes.is_ascii());
            let labels = text.for_utf8.iter().chain(for_eight_bits);
            self.edits.extend(labels.map(|it| relabelling(self.bytes, it, &text.name)));
        }
        Ok(())
    }

    fn read_header(&mut self, header: &Header, usual: Option<Encoding>) -> Result<(), FindError> {
        let line_end = self.line_end;
        let (value, start) = (&self.bytes[header.value.clone()], header.value.start);
        if !value.is_ascii()
            && value.len() <= LONG_TEXT
            && let Some(reading) = self.reading(value, usual, "text", false)?
        {
            self.take_edits(reading, start, &header.name);
        }
        for words in mail::encoded_words(value) {
            let label = words.charset;
            if let Some(reading) = self.reading(&words.bytes, label, "text", true)?
                && !is_sound(&reading, label, &words.bytes)
            {
                let range = start + words.range.start..start + words.range.end;
                self.rewrap(reading, range, &header.name, |text| words.spell(text, line_end));
            }
        }
        Ok(())
    }

    fn take_edits(&mut self, reading: Fixed, start: usize, field: &str) {
        self.summary.add_reading(&reading.summary);
        self.edits.extend(reading.edits.into_iter().map(|edit| placed(edit, start, field)));
    }

    /// Replaces wrapped bytes as a whole. Returns whether that is sure enough to be applied.
    fn rewrap(
        &mut self,
        reading: Fixed,
        range: Range<usize>,
        field: &str,
        spell: impl Fn(&str) -> String,
    ) -> bool {
        let Fixed { edits, output, summary, .. } = reading;
        let Ok(text) = str::from_utf8(&output) else { return false };
        let taken = || edits.iter().filter(|edit| edit.applied);
        let main = taken().find(|edit| matches!(edit.cause, Cause::Mojibake(_))).or(taken().next());
        // A wrapped text can stay as it is, so nothing is given up for a change that loses bytes.
        let applied = summary.grounds.is_sure() && summary.invalid == 0;
        let seen = String::from_utf8_lossy(&self.bytes[range.clone()]).into_owned();
        let cause = main.map_or(Cause::Declaration, |edit| edit.cause.clone());
        if summary.invalid == 0 {
            self.edits.push(Edit {
                confidence: taken().map(|edit| edit.confidence).fold(1.0, f64::min),
                lossy: summary.lossy,
                guessed: taken().any(|edit| edit.guessed),
                restorable: summary.restorable as usize,
                applied,
                field: Some(field.to_owned()),
                ..Edit::new(range.start as u64..range.end as u64, seen, spell(text), cause)
            });
        }
        if applied {
            self.summary.add_reading(&summary);
        }
        applied
    }
}
