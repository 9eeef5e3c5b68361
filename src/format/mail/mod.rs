//! Mail and mbox: where a message's headers and texts are, and how each is labelled and wrapped.

mod parts;
mod transfer;
mod words;

use memchr::memmem;

pub use parts::{Header, Message, Part, Relabelling, Text};
pub use transfer::Transfer;
pub use words::encoded_words;

const USUAL_HEADERS: [&str; 9] = [
    "from",
    "to",
    "subject",
    "date",
    "received",
    "return-path",
    "message-id",
    "mime-version",
    "delivered-to",
];
const TECHNICAL_HEADERS: [&str; 4] = ["received", "message-id", "mime-version", "content-type"];
const SEPARATOR: &[u8] = b"From ";
/// How much [`next_message`] must see of a separator's line and the next.
pub const SEPARATOR_REACH: usize = 1024;

pub fn resembles(head: &str) -> bool {
    let lines = head.lines().skip(usize::from(head.as_bytes().starts_with(SEPARATOR)));
    let header =
        lines.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with([' ', '\t']));
    let name = |line: &str| {
        let name = line.split_once(':')?.0;
        name.bytes().all(|byte| byte.is_ascii_graphic()).then(|| name.to_ascii_lowercase())
    };
    let Some(names) = header.take(200).map(name).collect::<Option<Vec<_>>>() else { return false };
    // A letter in plain text may start with a sender and a subject too.
    let usual =
        USUAL_HEADERS.iter().filter(|usual| names.iter().any(|name| name == *usual)).count();
    let is_technical = |name: &String| TECHNICAL_HEADERS.contains(&name.as_str());
    usual >= 2 && (names.iter().any(is_technical) || is_mailbox(head.as_bytes()))
}

pub fn is_mailbox(head: &[u8]) -> bool {
    head.starts_with(SEPARATOR)
}

/// Where the next message of a mailbox starts, at `from` or later. Some programs do not escape a
/// paragraph that starts with "From ", so a header must follow the line.
pub fn next_message(bytes: &[u8], from: usize) -> Option<usize> {
    let precedes_header = |&at: &usize| {
        let mut lines = bytes[at..bytes.len().min(at + SEPARATOR_REACH)].split(|&it| it == b'\n');
        let line = lines.nth(1).unwrap_or_default();
        let name = line.iter().take_while(|&&it| it.is_ascii_graphic() && it != b':').count();
        name > 0 && line.get(name) == Some(&b':') && !line[name..].starts_with(b"://")
    };
    let follows_empty_line =
        |&at: &usize| bytes[..at].ends_with(b"\n\n") || bytes[..at].ends_with(b"\n\r\n");
    memmem::find_iter(&bytes[from..], SEPARATOR)
        .map(|at| from + at)
        .filter(follows_empty_line)
        .find(precedes_header)
}
