//! What a text says about its own encoding, read as its author meant it and not as a browser would.

use memchr::memmem;

use super::html;
use crate::encoding::Encoding;

/// How far in a declaration is looked for.
const REACH: usize = 4096;
/// Python and Emacs read two lines, Vim five.
const CODING_LINES: usize = 5;

pub struct Declaration {
    pub encoding: Encoding,
    /// What declares it, to start a sentence.
    pub place: &'static str,
}

impl Declaration {
    pub fn find(head: &[u8]) -> Option<Self> {
        let head = &head[..head.len().min(REACH)];
        let head = head.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(head).trim_ascii_start();
        let declared =
            |place, label: Option<&[u8]>| Some(Self { encoding: encoding_for(label?)?, place });
        declared("the XML declaration", html::xml_label(head))
            .or_else(|| declared("the @charset rule", head.strip_prefix(b"@charset").map(name_at)))
            .or_else(|| {
                coding_labels(head).find_map(|label| declared("the coding line", Some(label)))
            })
            .or_else(|| {
                html::meta_labels(head)
                    .find_map(|(label, _)| declared("the meta element", Some(label)))
            })
            .or_else(|| declared("the Content-Type line", content_type_label(head)))
    }
}

fn encoding_for(label: &[u8]) -> Option<Encoding> {
    let label = str::from_utf8(label).ok()?.trim();
    // Emacs names the line ends too, and calls Latin-1 `iso-latin-1`.
    let label = ["-unix", "-dos", "-mac"]
        .iter()
        .fold(label, |label, end| label.strip_suffix(end).unwrap_or(label));
    let label = if label.starts_with("iso-latin") { &label["iso-".len()..] } else { label };
    let exact = Encoding::all().find(|encoding| encoding.name().eq_ignore_ascii_case(label));
    exact.or_else(|| label.parse().ok())
}

/// The encoding name after any spaces and quotes.
fn name_at(bytes: &[u8]) -> &[u8] {
    let rest = &bytes[bytes.iter().take_while(|byte| b" \t\"'".contains(byte)).count()..];
    &rest[..rest
        .iter()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(byte))
        .count()]
}

/// `coding: NAME` as in Python, Ruby and Emacs, and Vim's `fileencoding=NAME` and `fenc=NAME`.
fn coding_labels(head: &[u8]) -> impl Iterator<Item = &[u8]> {
    let lines = head
        .split(|byte| b"\r\n".contains(byte))
        .filter(|line| !line.is_empty())
        .take(CODING_LINES);
    let is_comment = |line: &&[u8]| {
        let marks: [&[u8]; 8] = [b"#", b"//", b"/*", b";", b"--", b"%", b"\"", b"<!--"];
        marks.iter().any(|mark| line.trim_ascii_start().starts_with(mark))
    };
    lines.filter(is_comment).flat_map(|line| {
        let after = |key: &str| {
            memmem::find(line, key.as_bytes()).map(|at| name_at(&line[at + key.len()..]))
        };
        ["coding:", "coding=", "fenc="].map(after).into_iter().flatten()
    })
}

/// The header of a mail or of a gettext catalog.
fn content_type_label(head: &[u8]) -> Option<&[u8]> {
    let starts_line = |&at: &usize| at == 0 || b"\r\n\"".contains(&head[at - 1]);
    let line = &head[memmem::find_iter(head, b"Content-Type: text/").find(starts_line)?..];
    html::label_in_content(line.split(|byte| b"\r\n".contains(byte)).next()?).map(name_at)
}
