//! Keeps what a text says about its own encoding true.

use std::io;
use std::ops::Range;
use std::path::Path;

use super::compose::Cursor;
use crate::detect::{Declaration, Effort, Place};
use crate::diagnosis::HEAD;
use crate::diagnosis::recognise;
use crate::encoding::Encoding;
use crate::explain::printable;
use crate::format::Format;
use crate::scan::{Finding, Position};
use crate::source::Source;

/// The label that the bytes contradict. `read_as` need only be right enough to show it.
pub fn false_declaration(
    source: &Source,
    name: Option<&Path>,
    read_as: Encoding,
) -> io::Result<Option<Finding>> {
    let head = source.read(0, HEAD / 4)?;
    if Declaration::find(read_as.decode(&head).as_bytes()).is_none() {
        return Ok(None);
    }
    let detection = recognise(source, name, Effort::Thorough)?;
    let encoding = detection.encoding_to_read();
    let Some(note) = detection.notes.into_iter().rfind(|it| it.kind == "wrong-declaration") else {
        return Ok(None);
    };
    let (text, tokens) = with_tokens(&head, encoding);
    let labels = relabellings(&text, Format::of(name, &text), encoding, encoding);
    Ok(labels.into_iter().next().map(|(label, _)| {
        let mut cursor = Cursor::START;
        cursor.advance(text.as_bytes(), 0..label.start);
        let range = tokens[label.start].start as u64..tokens[label.end - 1].end as u64;
        Finding {
            range,
            position: Position::at(cursor.line, cursor.column),
            reason: "declaration",
            message: note.message,
            excerpt: [String::new(), printable(&text[label]).into_owned(), String::new()],
        }
    }))
}

/// The text of some bytes, and for each byte of the text the range of its token.
pub fn with_tokens(bytes: &[u8], encoding: Encoding) -> (String, Vec<Range<usize>>) {
    let (mut text, mut tokens) = (String::new(), Vec::new());
    for token in encoding.tokens(bytes) {
        token.push_lossy(&mut text);
        tokens.resize(text.len(), token.offset as usize..token.end() as usize);
    }
    (text, tokens)
}

/// The labels at the start of a text that would be false once it is in `target`, each with what it
/// should say. `read_as` is the encoding that the text came in.
pub fn relabellings(
    text: &str,
    format: Option<&Format>,
    read_as: Encoding,
    target: Encoding,
) -> Vec<(Range<usize>, String)> {
    let is = |name: &str| format.is_some_and(|format| format.is(name));
    if is("text") || is("mail") {
        return Vec::new();
    }
    let start = &text[..text.char_indices().nth(4 << 10).map_or(text.len(), |it| it.0)];
    let is_false =
        |it: &Declaration| it.encoding.resolve(target.codec().bom().unwrap_or_default()) != target;
    // A text that only quotes a page or a header, as a manual does, must keep the quotation.
    let is_its_own = |it: &Declaration| {
        let was_true = || {
            let bytes = read_as.encode(start).unwrap_or_default();
            read_as != Encoding::UTF_8 && it.encoding.decode(&bytes) == start && !start.is_ascii()
                || it.encoding == read_as
                || it.encoding.wider().any(|wider| wider == read_as && wider != Encoding::UTF_8)
        };
        match it.place {
            Place::Xml | Place::CharsetRule | Place::CodingLine => true,
            Place::Meta => is("html") || is("xml") || was_true(),
            Place::ContentType => is("po") || was_true(),
        }
    };
    let declarations = Declaration::all(text.as_bytes()).filter(is_false).filter(is_its_own);
    let mut found: Vec<_> =
        declarations.map(|it| (it.label.clone(), label(text, &it, target))).collect();
    found.sort_by_key(|it| it.0.start);
    found.dedup();
    found
}

/// The name of `target`, in the letter case that is usual in that place.
fn label(text: &str, old: &Declaration, target: Encoding) -> String {
    let name = match (old.place, target.codec().unit_length()) {
        (Place::Xml, 2) => "UTF-16",
        _ => target.name(),
    };
    let is_lower = match old.place {
        Place::Xml | Place::ContentType => false,
        Place::CodingLine => true,
        Place::CharsetRule | Place::Meta => !text[old.label.clone()].contains(char::is_uppercase),
    };
    if is_lower { name.to_ascii_lowercase() } else { name.to_owned() }
}
