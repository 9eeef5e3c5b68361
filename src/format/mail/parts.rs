//! Walks the parts of a message one at a time, so that their number costs no memory.

use std::ops::Range;

use mailparse::{DispositionType, MailHeader, MailHeaderMap, MailParseError};
use memchr::{memchr, memmem};

use super::mailbox::is_mailbox;
use super::transfer::Transfer;
use crate::encoding::Encoding;

/// How deep parts may lie in parts, and messages be forwarded in messages.
const MOST_NESTING: usize = 16;

/// A change to a header. Offsets count from the start of the message, here and below.
pub type Relabelling = (Range<usize>, String);

pub struct Header {
    pub name: String,
    pub value: Range<usize>,
    pub is_signature: bool,
}

/// A part that is text to be read, and no attachment.
pub struct Text {
    pub name: String,
    pub body: Range<usize>,
    pub transfer: Transfer,
    pub is_html: bool,
    /// `None` if its charset is unknown or not named.
    pub declared: Option<Encoding>,
    /// What makes its headers say UTF-8.
    pub for_utf8: Option<Relabelling>,
    /// What makes them allow bytes beyond ASCII.
    pub for_eight_bits: Option<Relabelling>,
}

#[derive(Default)]
pub struct Part {
    /// Its headers, and its body unless that has parts of its own.
    pub range: Range<usize>,
    pub headers: Vec<Header>,
    pub text: Option<Text>,
    /// Whether it is signed or encrypted. Its parts are passed over, since any change would void them.
    pub is_sealed: bool,
}

/// What is left to walk of a body with parts, or a message.
#[derive(Clone)]
struct Pending {
    range: Range<usize>,
    /// The line that divides its parts; `None` if it is one entity.
    delimiter: Option<String>,
    /// Empty for a whole message, else like `2.1`.
    number: String,
    passed: usize,
    is_digest: bool,
    depth: usize,
}

#[derive(Clone)]
pub struct Message {
    /// The value of a true `Content-Length` header, and the number that it holds.
    pub length: Option<(Range<usize>, usize)>,
    /// Where its body starts.
    pub body_start: usize,
    pub line_end: &'static str,
    pending: Vec<Pending>,
}

impl Message {
    pub fn parse(bytes: &[u8]) -> Result<Self, MailParseError> {
        let first_line = memchr(b'\n', bytes).map_or(bytes.len(), |end| end + 1);
        let line_end = if bytes[..first_line].ends_with(b"\r\n") { "\r\n" } else { "\n" };
        let own = &bytes[if is_mailbox(bytes) { first_line } else { 0 }..];
        let own = own.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(own);
        let (headers, header_length) = mailparse::parse_headers(own)?;
        let range = bytes.len() - own.len()..bytes.len();
        let body_start = range.start + header_length;
        let length = headers.get_first_header("Content-Length").and_then(|header| {
            let digits = header.get_value_raw().trim_ascii();
            let length: usize = str::from_utf8(digits).ok()?.parse().ok()?;
            (length.abs_diff(bytes.len() - body_start) <= 2)
                .then(|| (range_of(bytes, digits), length))
        });
        let number = String::new();
        let whole =
            Pending { range, delimiter: None, number, passed: 0, is_digest: false, depth: 0 };
        Ok(Self { length, body_start, line_end, pending: vec![whole] })
    }

    /// The next part of the message in `bytes`, in the order in which they stand. The error is the
    /// offset of a part whose headers are malformed.
    pub fn next_part(&mut self, bytes: &[u8]) -> Option<Result<Part, usize>> {
        loop {
            let mut outer = self.pending.pop()?;
            let Some(delimiter) = &outer.delimiter else {
                return Some(self.read(bytes, &outer).map_err(|_| outer.range.start));
            };
            let Some(range) = first_part(bytes, outer.range.clone(), delimiter) else { continue };
            (outer.range.start, outer.passed) = (range.end, outer.passed + 1);
            let dot = if outer.number.is_empty() { "" } else { "." };
            let number = format!("{}{dot}{}", outer.number, outer.passed);
            let part = Pending { range, delimiter: None, number, passed: 0, ..outer };
            self.pending.extend([outer, part]);
        }
    }

    fn read(&mut self, bytes: &[u8], entity: &Pending) -> Result<Part, MailParseError> {
        let Pending { range, number, .. } = entity;
        let (headers, header_length) = mailparse::parse_headers(&bytes[range.clone()])?;
        let body = range.start + header_length..range.end;
        let value = |name: &str| headers.get_first_value(name);
        let usual_type = if entity.is_digest { "message/rfc822" } else { "text/plain" };
        let mut content_type =
            mailparse::parse_content_type(value("Content-Type").as_deref().unwrap_or(usual_type));
        let kind = content_type.mimetype.as_str();
        let is_multipart = kind.starts_with("multipart/");
        let is_text = |it: &&MailHeader| {
            !is_multipart || !it.get_key_ref().eq_ignore_ascii_case("content-type")
        };
        let header = |header: &MailHeader| Header {
            name: header.get_key(),
            value: range_of(bytes, header.get_value_raw()),
            is_signature: header.get_key_ref().eq_ignore_ascii_case("DKIM-Signature"),
        };
        let mut part = Part {
            range: range.clone(),
            headers: headers.iter().filter(is_text).map(header).collect(),
            text: None,
            is_sealed: ["multipart/signed", "multipart/encrypted"].contains(&kind),
        };
        let disposition =
            mailparse::parse_content_disposition(&value("Content-Disposition").unwrap_or_default());
        let is_attached = disposition.disposition == DispositionType::Attachment
            || disposition.params.contains_key("filename")
            || content_type.params.contains_key("name");
        let label = value("Content-Transfer-Encoding").map(|it| it.trim().to_ascii_lowercase());
        let transfer = match label.as_deref() {
            Some("base64") => Transfer::Base64,
            Some("quoted-printable") => Transfer::QuotedPrintable,
            _ => Transfer::Plain,
        };
        let boundary = content_type.params.remove("boundary").filter(|_| is_multipart);
        let is_forwarded = kind == "message/rfc822" && transfer == Transfer::Plain && !is_attached;
        if (boundary.is_some() || is_forwarded) && !part.is_sealed && entity.depth < MOST_NESTING {
            part.range.end = body.start;
            self.pending.push(Pending {
                range: body,
                delimiter: boundary.map(|it| format!("--{it}")),
                number: number.clone(),
                passed: 0,
                is_digest: kind == "multipart/digest",
                depth: entity.depth + 1,
            });
        } else if kind.starts_with("text/") && !is_attached && !body.is_empty() {
            let block = &bytes[range.start..body.start];
            let labels = Labels { bytes, headers: &headers, block, line_end: self.line_end };
            part.text = Some(Text {
                name: if number.is_empty() {
                    "the body".to_owned()
                } else {
                    format!("part {number}")
                },
                body,
                transfer,
                is_html: kind == "text/html",
                declared: content_type.params.get("charset").and_then(|name| name.parse().ok()),
                for_utf8: labels.for_utf8(number.is_empty()),
                for_eight_bits: label
                    .is_none_or(|it| it == "7bit")
                    .then(|| labels.for_eight_bits()),
            });
        }
        Ok(part)
    }
}

/// The part after the first delimiter line in a range, unless that line closes the body.
fn first_part(bytes: &[u8], range: Range<usize>, delimiter: &str) -> Option<Range<usize>> {
    let bytes = &bytes[..range.end];
    let find = |from: usize| {
        memmem::find_iter(&bytes[from..], delimiter).map(|at| from + at).find(|&at| {
            let after = &bytes[at + delimiter.len()..];
            let is_whole =
                after.first().is_none_or(u8::is_ascii_whitespace) || after.starts_with(b"--");
            bytes[..at].ends_with(b"\n") && is_whole
        })
    };
    let after = find(range.start)? + delimiter.len();
    let start =
        after + memchr(b'\n', &bytes[after..]).filter(|_| !bytes[after..].starts_with(b"--"))? + 1;
    // The line end before a delimiter belongs to the delimiter.
    let end =
        find(start).map_or(bytes.len(), |at| at - 1 - usize::from(bytes[..at].ends_with(b"\r\n")));
    Some(start..end.max(start))
}

/// The headers of one part.
struct Labels<'a> {
    bytes: &'a [u8],
    headers: &'a [MailHeader<'a>],
    /// The headers with the empty line after them.
    block: &'a [u8],
    line_end: &'static str,
}

impl Labels<'_> {
    fn value(&self, name: &str) -> Option<&[u8]> {
        Some(self.headers.get_first_header(name)?.get_value_raw().trim_ascii_end())
    }

    /// Adds lines after the last header.
    fn adding(&self, lines: &[&str]) -> Relabelling {
        let all = self.block;
        let without_empty_line =
            all.strip_suffix(b"\n").map_or(all, |it| it.strip_suffix(b"\r").unwrap_or(it));
        let end = range_of(self.bytes, without_empty_line).end;
        (end..end, lines.iter().flat_map(|line| [line, self.line_end]).collect())
    }

    fn for_eight_bits(&self) -> Relabelling {
        match self.value("Content-Transfer-Encoding") {
            Some(value) => (range_of(self.bytes, value), "8bit".to_owned()),
            None => self.adding(&["Content-Transfer-Encoding: 8bit"]),
        }
    }

    fn for_utf8(&self, is_whole_message: bool) -> Option<Relabelling> {
        let Some(value) = self.value("Content-Type") else {
            let lines = ["MIME-Version: 1.0", "Content-Type: text/plain; charset=utf-8"];
            let has_version = !is_whole_message || self.value("MIME-Version").is_some();
            return Some(self.adding(&lines[usize::from(has_version)..]));
        };
        let Some(key) = memmem::find(&value.to_ascii_lowercase(), b"charset") else {
            let end = range_of(self.bytes, value).end;
            let semicolon = if value.ends_with(b";") { "" } else { ";" };
            return Some((end..end, format!("{semicolon} charset=utf-8")));
        };
        let rest = value[key + "charset".len()..]
            .trim_ascii_start()
            .strip_prefix(b"=")?
            .trim_ascii_start();
        let rest = rest.strip_prefix(b"\"").unwrap_or(rest);
        let name = &rest[..rest.iter().take_while(|byte| !b"\"; \t\r\n(".contains(byte)).count()];
        let is_true = str::from_utf8(name).is_ok_and(|it| it.parse().ok() == Some(Encoding::UTF_8));
        (!is_true).then(|| (range_of(self.bytes, name), "utf-8".to_owned()))
    }
}

fn range_of(whole: &[u8], part: &[u8]) -> Range<usize> {
    let start = part.as_ptr().addr().saturating_sub(whole.as_ptr().addr()).min(whole.len());
    start..whole.len().min(start + part.len())
}
