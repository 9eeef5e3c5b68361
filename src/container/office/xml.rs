//! Reads one XML part as a stream, and knows where each of its texts stands.

use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion, escape};

use crate::container::broken;
use crate::container::limits::{LONGEST_PIECE, MOST_DEPTH, past};
use crate::source::Stream;

const BOM: &[u8] = b"\xEF\xBB\xBF";

pub struct Element<'a>(&'a BytesStart<'a>);

impl Element<'_> {
    /// Without its prefix.
    pub fn name(&self) -> &str {
        self.0.local_name().into_inner()
    }

    pub fn prefix(&self) -> &str {
        self.0.name().0.split_once(':').map_or("", |it| it.0)
    }

    /// The value of the first attribute that has this name under any prefix.
    pub fn attribute(&self, name: &str) -> Option<String> {
        self.find(|key| key.rsplit(':').next() == Some(name))
    }

    /// The relationship that it names. An `id` without a prefix is something else.
    pub fn relationship(&self) -> Option<String> {
        self.find(|key| key.ends_with(":id"))
    }

    fn find(&self, is_wanted: impl Fn(&str) -> bool) -> Option<String> {
        let mut attributes = self.0.attributes();
        let found =
            attributes.with_checks(false).map_while(Result::ok).find(|it| is_wanted(it.key.0))?;
        Some(found.normalized_value(XmlVersion::Implicit1_0).ok()?.into_owned())
    }
}

pub enum Node<'a> {
    Start(Element<'a>),
    End,
    /// Unescaped, with the bytes that spell it. A reference comes apart from the text around it.
    Text(&'a str, Range<u64>),
}

/// Shows each node of the part called `name`. An empty element has a start and an end.
pub fn read(
    name: &str,
    bytes: Stream,
    mut visit: impl FnMut(Node) -> io::Result<()>,
) -> io::Result<()> {
    let malformed =
        |what: &dyn std::fmt::Display| broken("document", format_args!("{name}: {what}"));
    let mut bytes = BufReader::with_capacity(1 << 16, bytes);
    let base = if bytes.fill_buf()?.starts_with(BOM) { BOM.len() } else { 0 };
    bytes.consume(base);
    if bytes.fill_buf()?.starts_with(BOM) {
        return Err(malformed(&"it has two byte order marks"));
    }
    let (mut reader, mut buffer, mut depth) = (Reader::from_reader(bytes.take(0)), Vec::new(), 0);
    loop {
        buffer.clear();
        reader.get_mut().set_limit(LONGEST_PIECE as u64);
        let start = base as u64 + reader.buffer_position();
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(past(format_args!(
                "{name} has a text or tag of over {} MiB",
                LONGEST_PIECE >> 20
            )));
        }
        let range = start..base as u64 + reader.buffer_position();
        match event.map_err(|error| malformed(&error))? {
            Event::Start(_) if depth == MOST_DEPTH => {
                return Err(past(format_args!("{name} nests over {MOST_DEPTH} elements")));
            }
            Event::Start(element) => {
                depth += 1;
                visit(Node::Start(Element(&element)))?;
            }
            Event::Empty(element) => {
                visit(Node::Start(Element(&element)))?;
                visit(Node::End)?;
            }
            Event::End(_) => {
                depth = depth.saturating_sub(1);
                visit(Node::End)?;
            }
            Event::Text(text) => visit(Node::Text(&text.xml10_content(), range))?,
            Event::CData(text) => visit(Node::Text(&text.xml10_content(), range))?,
            Event::GeneralRef(reference) => {
                let spelled = format!("&{};", &*reference);
                let text = escape::unescape(&spelled).map_err(|error| malformed(&error))?;
                visit(Node::Text(&text, range))?;
            }
            Event::Decl(declaration) => {
                let label = declaration.encoding().and_then(Result::ok);
                if label.is_some_and(|it| !it.eq_ignore_ascii_case("UTF-8")) {
                    return Err(io::Error::other(format!(
                        "{name} is not in UTF-8; save the document again in its own program"
                    )));
                }
            }
            Event::Comment(_) | Event::PI(_) | Event::DocType(_) => {}
            Event::Eof if depth > 0 => return Err(malformed(&"it is cut short")),
            Event::Eof => return Ok(()),
        }
    }
}
