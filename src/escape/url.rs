//! Whole URLs: decoding them, and one spelling for each.

use super::charset::Charsets;
use super::dialect::RFC_3986;
use super::host;
pub use super::parts::Part;
use super::parts::{decoded, spelled_bytes, split};
use super::readers::hex_byte;
use super::style::Style;
use super::unescape::{Peeled, Problem};
use crate::detect::Company;
use crate::encoding::Encoding;

/// What decoding one line found.
#[derive(Default)]
pub struct Findings {
    /// The charset of each part that had bytes beyond ASCII.
    pub charsets: Vec<(Part, Encoding)>,
    pub problems: Vec<Problem>,
    /// The offset of the first `%25` that hides another escape.
    pub double_encoding: Option<usize>,
    /// Each label of a host that was in Punycode, and its text.
    pub punycode: Vec<(String, String)>,
}

/// Decodes URLs, or lines with URLs in them.
pub struct Decoder {
    charsets: Charsets,
    plus_is_space: bool,
    peeled: Peeled,
    findings: Findings,
}

impl Decoder {
    pub fn new(charset: Option<Encoding>, plus_is_space: bool) -> Self {
        let (peeled, findings) = Default::default();
        Self { charsets: Charsets::new(charset), plus_is_space, peeled, findings }
    }

    /// The same for a log whose escaped values have shown this together.
    pub fn among(self, company: Company) -> Self {
        Self { charsets: Charsets::among(company), ..self }
    }

    /// Appends the decoded line.
    pub fn decode(&mut self, line: &[u8], out: &mut Vec<u8>) -> &Findings {
        self.findings.charsets.clear();
        self.findings.problems.clear();
        self.findings.double_encoding = None;
        let line_start = out.len();
        let spaced: Vec<u8>;
        let mut line = line;
        if self.plus_is_space {
            spaced = line.iter().map(|&byte| if byte == b'+' { b' ' } else { byte }).collect();
            line = &spaced;
        }
        let (mut done, mut part) = (0, Part::Path);
        while let Some(found) = memchr::memchr(b'%', &line[done..]) {
            // In a log, quotes set one URL apart from the next.
            let before = memchr::memrchr3(b'?', b'#', b'"', &line[done..done + found]);
            part = match before.map(|at| line[done + at]) {
                Some(b'?') => Part::Query,
                Some(b'#') => Part::Fragment,
                Some(_) => Part::Path,
                None => part,
            };
            let start = before.map_or(done, |at| done + at + 1);
            let length = memchr::memchr3(b'?', b'#', b'"', &line[start..]);
            let end = length.map_or(line.len(), |length| start + length);
            out.extend_from_slice(&line[done..start]);
            self.decode_part(&line[start..end], start, part, out);
            done = end;
        }
        out.extend_from_slice(&line[done..]);
        self.decode_hosts(line_start, out);
        &self.findings
    }

    fn decode_hosts(&mut self, line_start: usize, out: &mut Vec<u8>) {
        self.findings.punycode.clear();
        let labels = host::labels_in(&out[line_start..]);
        if labels.is_empty() {
            return;
        }
        let (line, mut done) = (out.split_off(line_start), 0);
        for (place, text) in labels {
            out.extend_from_slice(&line[done..place.start]);
            out.extend_from_slice(text.as_bytes());
            done = place.end;
            self.findings.punycode.push((String::from_utf8_lossy(&line[place]).into(), text));
        }
        out.extend_from_slice(&line[done..]);
    }

    fn decode_part(&mut self, text: &[u8], offset: usize, part: Part, out: &mut Vec<u8>) {
        let Self { peeled, charsets, findings, .. } = self;
        peeled.peel(text, Style::Percent, charsets);
        let charset = peeled.finish(text, Style::Percent, charsets, out);
        findings.charsets.extend(charset.map(|charset| (part, charset)));
        let shift = |problem: Problem| Problem { offset: offset + problem.offset, ..problem };
        findings.problems.extend(peeled.problems.drain(..).map(shift));
        if findings.double_encoding.is_none() && memchr::memchr(b'%', &peeled.bytes).is_some() {
            let hides_escape = |&at: &usize| {
                hex_byte(&text[at + 2..]).is_some()
                    || text.get(at + 3) == Some(&b'u') && hex_byte(&text[at + 3..]).is_some()
            };
            let found = memchr::memmem::find_iter(text, b"%25").find(hides_escape);
            findings.double_encoding = found.map(|at| offset + at);
        }
    }
}

/// One spelling for every way to write a URL: all but the unreserved characters are escaped, in
/// upper case. Delimiters stay as they were written, bare or escaped.
pub fn normalize(url: &[u8]) -> String {
    normalized_parts(url.trim_ascii()).concat()
}

pub(super) fn normalized_parts(url: &[u8]) -> [String; 4] {
    let [origin, path, query, fragment] = split(url);
    // In `mailto:a@b` and `data:,x`, any reserved character may be structure.
    let is_opaque = origin.ends_with(b":") && !origin.contains(&b'/') && !path.starts_with(b"/");
    let is_file = origin.get(..5).is_some_and(|scheme| scheme.eq_ignore_ascii_case(b"file:"));
    let segments = path.split(|&byte| byte == b'/').enumerate().map(|(index, segment)| {
        // Windows does not find a drive whose colon is escaped.
        if is_file
            && index == usize::from(!is_opaque)
            && let [drive @ (b'A'..=b'Z' | b'a'..=b'z'), b':' | b'|'] = decoded(segment)[..]
        {
            return format!("{}:", char::from(drive));
        }
        let parameters = segment.iter().position(|&byte| byte == b';').unwrap_or(segment.len());
        match segment.split_at(if is_opaque { 0 } else { parameters }) {
            // Unescaped, `%2E%2E` would climb out of its folder.
            (name, []) if matches!(&decoded(name)[..], b"." | b"..") => {
                let dot = |(_, spelling): (u8, &[u8])| if spelling == b"." { "." } else { "%2E" };
                spelled_bytes(name).into_iter().map(dot).collect()
            }
            (name, parameters) => respell(name, b"") + &respell(parameters, b";=,:@&+$"),
        }
    });
    let marked = |text: &[u8], part: Part| match text.split_first() {
        Some((&mark, text)) => format!("{}{}", char::from(mark), respell(text, part.delimiters())),
        None => String::new(),
    };
    [
        normalized_origin(origin),
        segments.collect::<Vec<_>>().join("/"),
        marked(query, Part::Query),
        marked(fragment, Part::Fragment),
    ]
}

/// The scheme and the host ignore case; a user name and password do not.
fn normalized_origin(origin: &[u8]) -> String {
    let user_end = memchr::memrchr(b'@', origin).unwrap_or(0);
    let user = memchr::memchr(b':', &origin[..user_end]).filter(|_| origin[0] != b'/').unwrap_or(0)
        ..user_end;
    let mut out = String::new();
    let mut at = 0;
    for (byte, spelling) in spelled_bytes(origin) {
        let byte = if user.contains(&at) { byte } else { byte.to_ascii_lowercase() };
        push_respelled(byte, spelling, b":/@[]+!$&'()*,;=", &mut out);
        at += spelling.len();
    }
    out
}

fn respell(text: &[u8], delimiters: &[u8]) -> String {
    let mut out = String::with_capacity(text.len());
    for (byte, spelling) in spelled_bytes(text) {
        push_respelled(byte, spelling, delimiters, &mut out);
    }
    out
}

fn push_respelled(byte: u8, spelling: &[u8], delimiters: &[u8], out: &mut String) {
    if spelling.len() == 1 && delimiters.contains(&byte) {
        out.push(byte.into());
    } else {
        RFC_3986.push(byte, out);
    }
}

/// The bytes that each line of a log has under its escapes.
pub fn escaped_bytes(log: &[u8]) -> impl Iterator<Item = Vec<u8>> {
    let (mut peeled, mut charsets) = (Peeled::default(), Charsets::new(Some(Encoding::UTF_8)));
    log.split(|byte| b"\r\n".contains(byte)).filter(|line| line.contains(&b'%')).map(move |line| {
        peeled.peel(line, Style::Percent, &mut charsets);
        std::mem::take(&mut peeled.bytes)
    })
}
