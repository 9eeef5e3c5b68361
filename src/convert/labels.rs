//! What becomes of the charset that an input declares, when the input is converted.

use std::io::{self, Cursor, Read};
use std::path::Path;

use crate::diagnosis::HEAD;
use crate::encoding::Encoding;
use crate::fix::{Options, is_ascii, raw_format, relabellings, with_tokens};
use crate::format::Format;
use crate::source::{Source, Stream};

/// Whether a file has parts that a plain conversion would damage, or labels beyond its start: mail,
/// and dumps with their binary values and counted strings.
pub fn needs_its_format(source: &Source, name: Option<&Path>) -> io::Result<bool> {
    let options = Options { name: name.map(Path::to_owned), ..Options::default() };
    Ok(raw_format(&options, &source.read(0, HEAD)?).is_some_and(|it| it.is("mail") || it.is("sql")))
}

/// Whether an input is plain ASCII in both encodings, so that any label of it stays as true as it was.
pub fn stays_as_it_is(source: Option<&Source>, from: Encoding, to: Encoding) -> bool {
    let spares_ascii = from.codec().is_ascii_compatible() && to.codec().is_ascii_compatible();
    spares_ascii && source.is_some_and(|source| is_ascii(source).unwrap_or(false))
}

/// The start of an input, and the same bytes with declarations that will be true after a conversion.
pub struct Relabelled {
    old: Vec<u8>,
    new: Vec<u8>,
    /// The first label that would be false.
    pub false_label: Option<String>,
}

impl Relabelled {
    /// Reads the start of `stream`.
    pub fn new(
        stream: &mut Stream,
        name: Option<&Path>,
        from: Encoding,
        to: Encoding,
    ) -> io::Result<Self> {
        let mut old = vec![0; HEAD];
        let count = stream.read(&mut old)?;
        old.truncate(count);
        let from = from.resolve(&old);
        let (text, offsets) = with_tokens(&old, from);
        let (mut new, mut copied, mut false_label) = (Vec::new(), 0, None);
        for (range, label) in relabellings(&text, Format::of(name, &text), from, to) {
            let Ok(bytes) = from.encode(&label) else { continue };
            new.extend([&old[copied..offsets[range.start].start], &bytes].concat());
            copied = offsets[range.end - 1].end;
            false_label.get_or_insert_with(|| text[range].to_owned());
        }
        new.extend(&old[copied..]);
        Ok(Self { old, new, false_label })
    }

    /// The whole input again, with or without the new labels.
    pub fn before(self, rest: Stream, updates: bool) -> Stream {
        Box::new(Cursor::new(if updates { self.new } else { self.old }).chain(rest))
    }
}
