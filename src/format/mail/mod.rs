//! Mail and mbox: where a message's headers and texts are, and how each is labelled and wrapped.

mod mailbox;
mod parts;
mod transfer;
mod words;

pub use mailbox::{SEPARATOR_REACH, is_mailbox, next_message};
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

pub fn resembles(head: &str) -> bool {
    let lines = head.lines().skip(usize::from(is_mailbox(head.as_bytes())));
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
