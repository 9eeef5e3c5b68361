//! The ways in which a part's bytes are wrapped for the journey.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use quoted_printable::ParseMode;

use crate::escape::readers;

const LONGEST_LINE: usize = 76;
/// A line that starts so would end a part, or start a message of a mailbox.
const DANGEROUS_STARTS: [&str; 2] = ["--", "From "];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Transfer {
    Plain,
    Base64,
    QuotedPrintable,
}

impl Transfer {
    /// `None` if the body is malformed.
    pub fn unwrap(self, body: &[u8]) -> Option<Cow<'_, [u8]>> {
        match self {
            Self::Plain => Some(body.into()),
            Self::Base64 => readers::base64(body).map(Cow::Owned),
            // The decoder would drop bytes beyond ASCII, which careless senders leave as they are.
            Self::QuotedPrintable => {
                let spell = |&byte: &u8| match byte {
                    0x7F.. | ..=0x08 | 0x0B..=0x0C | 0x0E..=0x1F => {
                        format!("={byte:02X}").into_bytes()
                    }
                    _ => vec![byte],
                };
                let spelled: Vec<u8> = body.iter().flat_map(spell).collect();
                quoted_printable::decode(spelled, ParseMode::Robust).ok().map(Cow::Owned)
            }
        }
    }

    pub fn wrap(self, text: &str, line_end: &str) -> String {
        match self {
            Self::Plain => text.to_owned(),
            Self::Base64 => {
                let lines =
                    text.as_bytes().chunks(LONGEST_LINE / 4 * 3).map(|it| STANDARD.encode(it));
                lines.collect::<Vec<_>>().join(line_end)
            }
            Self::QuotedPrintable => {
                let wrapped = quoted_printable::encode_to_str(text);
                let lines = wrapped.split("\r\n").map(|line| with_safe_start(line, line_end));
                lines.collect::<Vec<_>>().join(line_end)
            }
        }
    }
}

/// Escapes the first character of a line of quoted-printable, if that could be taken for structure.
fn with_safe_start<'a>(line: &'a str, line_end: &str) -> Cow<'a, str> {
    if !DANGEROUS_STARTS.iter().any(|start| line.starts_with(start)) {
        return line.into();
    }
    let (first, rest) = (line.as_bytes()[0], &line[1..]);
    match rest.len() + "=XX".len() <= LONGEST_LINE {
        true => format!("={first:02X}{rest}").into(),
        false => format!("={first:02X}={line_end}{}", with_safe_start(rest, line_end)).into(),
    }
}
