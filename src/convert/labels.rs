//! What becomes of the charset that an input declares, when the input is converted.

use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::diagnosis::HEAD;
use crate::encoding::{Decoder, Encoding, LOOKAHEAD, builtin};
use crate::fix::{Labeller, NoTrueLabel, Options, is_ascii, raw_format};
use crate::format::sql::BinaryValues;
use crate::format::vcard::split_characters;
use crate::format::{Format, More, Scanner, counts_bytes_beyond_ascii, escape_beyond_ascii};
use crate::source::{Source, Stream};

/// More than the start of a PHP string takes.
const OVERLAP: usize = 16;

/// Whether a file has parts that a plain conversion would damage: those of a mail, the binary values
/// of a dump, characters that a fold has split, and PHP strings with their counts.
pub fn needs_its_format(source: &Source, name: Option<&Path>) -> io::Result<bool> {
    let options = Options { name: name.map(Path::to_owned), ..Options::default() };
    let format = raw_format(&options, &source.read(0, HEAD)?);
    Ok(match format.map(|it| it.name) {
        Some("mail" | "sql") => true,
        Some("vcard") => any_stretch(source, |it| split_characters(it).next().is_some())?,
        _ => has_counted_strings(source)?,
    })
}

/// Whether a file has PHP strings whose counts hold only in the encoding that it is in.
pub fn has_counted_strings(source: &Source) -> io::Result<bool> {
    any_stretch(source, counts_bytes_beyond_ascii)
}

fn any_stretch(source: &Source, is_it: impl Fn(&[u8]) -> bool) -> io::Result<bool> {
    for offset in (0..source.size()).step_by(HEAD) {
        if is_it(&source.read(offset, HEAD + OVERLAP)?) {
            return Ok(true);
        }
    }
    Ok(false)
}

/// Whether an input is plain ASCII in both encodings, so that any label of it stays as true as it was.
pub fn stays_as_it_is(source: Option<&Source>, from: Encoding, to: Encoding) -> bool {
    let spares_ascii = from.codec().is_ascii_compatible() && to.codec().is_ascii_compatible();
    spares_ascii && source.is_some_and(|source| is_ascii(source).unwrap_or(false))
}

/// The start of an input, and the means to make its declarations true of its conversion.
pub struct Relabelled {
    head: Vec<u8>,
    /// `None` if nothing can need a change.
    editor: Option<Editor>,
    /// The first label that would be false.
    pub false_label: Option<String>,
    /// Whether the file's reader needs a BOM before the converted text.
    pub needs_bom: bool,
    /// What the user must know of the file's reader.
    pub warning: Option<&'static str>,
}

impl Relabelled {
    pub fn new(head: Vec<u8>, name: Option<&Path>, from: Encoding, to: Encoding) -> Self {
        let editor = || Editor::new(&head, name, from.resolve(&head), to);
        let false_label = editor().and_then(|mut trial| {
            trial.bytes.clone_from(&head);
            trial.advance(More::None).ok();
            trial.first_false_label
        });
        let editor = editor();
        let labeller = editor.as_ref().and_then(|it| it.labeller.as_ref());
        let needs_bom = labeller.is_some_and(Labeller::needs_bom);
        let warning = labeller.and_then(Labeller::warning);
        Self { head, editor, false_label, needs_bom, warning }
    }

    /// The whole input again, with or without the changes. Reading fails with a [`NoTrueLabel`] where
    /// no change would make the conversion readable.
    pub fn before(self, rest: Stream, updates: bool) -> Stream {
        match self.editor.filter(|_| updates) {
            Some(editor) => {
                let editor = Editor { bytes: self.head, ..editor };
                Box::new(Edited { editor, rest, ready: Cursor::default(), has_ended: false })
            }
            None => Box::new(Cursor::new(self.head).chain(rest)),
        }
    }
}

/// Changes the labels of an input that stays in its old encoding.
struct Editor {
    /// `None` for mail, which cannot be converted as one text.
    labeller: Option<Labeller>,
    decoder: Decoder,
    to: Encoding,
    /// For a dump: what finds its labels, and its binary values.
    dump: Option<(Scanner, BinaryValues)>,
    /// What has been read and not passed on, and how much of it is known to have no binary value.
    bytes: Vec<u8>,
    searched: usize,
    first_false_label: Option<String>,
}

impl Editor {
    fn new(head: &[u8], name: Option<&Path>, from: Encoding, to: Encoding) -> Option<Self> {
        let text = from.decode(head);
        let format = Format::of(name, &text);
        let scanner = format.filter(|it| it.is("sql")).and_then(|it| it.scanner(&text));
        let labeller = Labeller::new(name, format, &text, from, to);
        (labeller.is_some() || from != to && to != Encoding::UTF_8).then(|| Self {
            labeller,
            decoder: Decoder::new(from, head),
            to,
            dump: scanner.map(|scanner| (scanner, BinaryValues::new(head))),
            bytes: Vec::new(),
            searched: 0,
            first_false_label: None,
        })
    }

    /// Whether all that is left passes as it is.
    fn is_done(&self) -> bool {
        let is_done =
            |it: &Labeller| !it.is_at_start() && !it.has_late_labels() && !it.needs_escapes();
        self.dump.is_none() && self.labeller.as_ref().is_some_and(is_done)
    }

    /// Takes whole lines from the start of `bytes`, and returns them with their changes.
    fn advance(&mut self, more: More) -> Result<Vec<u8>, NoTrueLabel> {
        let (from, to) = (self.decoder.encoding(), self.to);
        let refuse = |what: &str| {
            NoTrueLabel(format!(
                "{what} would not survive a conversion to {to}; convert it to UTF-8"
            ))
        };
        let labeller = self.labeller.as_mut().ok_or_else(|| refuse("the parts of a mail"))?;
        let (text, starts) = decode_start(self.decoder, &self.bytes, more);
        let (length, labels) = match &mut self.dump {
            Some((scanner, _)) => {
                let scanned = scanner.scan(&text, more);
                (scanned.length, scanned.labels)
            }
            None if more == More::None => (text.len(), Vec::new()),
            None => (text.rfind('\n').map_or(text.len(), |end| end + 1), Vec::new()),
        };
        let (text, end) = (&text[..length], starts[length]);
        let mut changes = labeller.changes(text, &labels, more == More::None)?;
        let mut replaced = changes.iter().map(|change| &text[change.0.clone()]);
        let first_replaced = replaced.find(|old| !old.is_empty()).map(str::to_owned);
        self.first_false_label = self.first_false_label.take().or(first_replaced);
        if let Some((_, values)) =
            self.dump.as_mut().filter(|_| from != to && from.codec().is_ascii_compatible())
        {
            let unsearched = &self.bytes[self.searched..];
            let (length, ranges) = values.find(unsearched, more);
            if ranges.into_iter().any(|range| !unsearched[range].is_ascii()) {
                return Err(refuse("the binary values of a dump"));
            }
            self.searched = (self.searched + length).saturating_sub(end);
        }
        if labeller.needs_escapes() && from != to {
            // Java's own encoding for these files needs no escapes for what it has.
            let most_plain =
                if to == const { builtin("ISO-8859-1") } { '\u{FF}' } else { '\u{7F}' };
            let escaped = text.char_indices().filter(|&(_, c)| c > most_plain && c != '\u{FFFD}');
            changes.extend(escaped.map(|(at, c)| {
                let range = at..at + c.len_utf8();
                (range.clone(), escape_beyond_ascii(&text[..at], &text[range]))
            }));
            changes.sort_by_key(|change| change.0.start);
        }
        let (mut edited, mut copied) = (Vec::with_capacity(end), 0);
        for (range, new) in changes {
            edited.extend(self.bytes.get(copied..starts[range.start]).unwrap_or_default());
            edited.extend(from.encode(&new).map_err(|lack| NoTrueLabel(lack.to_string()))?);
            copied = starts[range.end];
        }
        edited.extend(&self.bytes[copied..end]);
        let start = self.decoder.offset();
        while self.decoder.offset() < start + end as u64 {
            self.decoder.next(&self.bytes[(self.decoder.offset() - start) as usize..]);
        }
        self.bytes.drain(..end);
        Ok(edited)
    }
}

/// The text of the tokens that are surely whole. For each of its bytes, and for its end, also the
/// index at which that token starts.
fn decode_start(mut decoder: Decoder, bytes: &[u8], more: More) -> (String, Vec<usize>) {
    let limit = bytes.len().saturating_sub(if more == More::None { 0 } else { LOOKAHEAD });
    let (mut text, mut starts, mut at) = (String::new(), Vec::new(), 0);
    while at < limit {
        let token = decoder.next(&bytes[at..]);
        token.push_lossy(&mut text);
        starts.resize(text.len(), at);
        at += token.length;
    }
    starts.push(at);
    (text, starts)
}

struct Edited {
    editor: Editor,
    rest: Stream,
    ready: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl Read for Edited {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            let count = self.ready.read(buffer)?;
            if count > 0 || buffer.is_empty() || self.has_ended {
                return Ok(count);
            }
            // A long field is held whole, so the reads grow with it.
            let wanted = self.editor.bytes.len().max(HEAD);
            let ready = match self.editor.is_done() {
                true if self.editor.bytes.is_empty() => return self.rest.read(buffer),
                true => std::mem::take(&mut self.editor.bytes),
                false => {
                    let mut next = self.rest.by_ref().take(wanted as u64);
                    self.has_ended = next.read_to_end(&mut self.editor.bytes)? < wanted;
                    self.editor.advance(if self.has_ended { More::None } else { More::Follows })?
                }
            };
            self.ready = Cursor::new(ready);
        }
    }
}
