//! Where the messages of a mailbox start.

use memchr::memmem;

const SEPARATOR: &[u8] = b"From ";
/// How much [`next_message`] must see of a separator's line and the next.
pub const SEPARATOR_REACH: usize = 1024;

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
