//! The head of an HTTP response, as `curl -i` prints it before the body.

use memchr::memchr;

pub struct Head {
    pub content_type: Option<String>,
    /// Where the body starts.
    pub length: usize,
}

/// The last head at the start of some bytes. Those before it are of redirects, proxies or `100 Continue`.
pub fn head(bytes: &[u8]) -> Option<Head> {
    let mut last: Option<Head> = None;
    loop {
        let start = last.as_ref().map_or(0, |it| it.length);
        match one_head(&bytes[start..]) {
            Some(head) => last = Some(Head { length: start + head.length, ..head }),
            None => return last,
        }
    }
}

fn one_head(bytes: &[u8]) -> Option<Head> {
    bytes.strip_prefix(b"HTTP/")?.first().filter(|it| it.is_ascii_digit())?;
    let (mut length, mut content_type) = (0, None);
    loop {
        let line = &bytes[length..][..=memchr(b'\n', &bytes[length..])?];
        length += line.len();
        match String::from_utf8_lossy(line).split_once(':') {
            Some((name, value)) if name.eq_ignore_ascii_case("content-type") => {
                content_type = Some(value.trim().to_owned());
            }
            None if line.trim_ascii().is_empty() => return Some(Head { content_type, length }),
            _ => {}
        }
    }
}

#[test]
fn the_last_response_counts() {
    let redirect = "HTTP/1.1 301 Moved\r\nContent-Type: text/html; charset=gbk\r\n\r\n";
    for (last, wanted) in [("content-type: text/css\n", Some("text/css")), ("", None)] {
        let text = format!("{redirect}HTTP/2 200\n{last}\nbody");
        let head = head(text.as_bytes()).unwrap();
        assert_eq!((head.content_type.as_deref(), &text[head.length..]), (wanted, "body"));
    }
    assert!(head(b"HTTP/2 is a protocol").is_none());
}
