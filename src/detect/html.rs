//! The HTML Standard's prescan for `<meta>` charsets, and its reading of an XML declaration.

use memchr::{memchr, memmem};

/// The labels that `<meta>` elements declare, in order, each with the offset at which its tag ends.
pub fn meta_labels(bytes: &[u8]) -> impl Iterator<Item = (&[u8], usize)> {
    let mut cursor = Cursor { bytes, at: 0 };
    std::iter::from_fn(move || {
        loop {
            if let Some(label) = cursor.next_tag()? {
                return Some((label, cursor.at));
            }
        }
    })
}

/// The label in an XML declaration at the very start.
pub fn xml_label(bytes: &[u8]) -> Option<&[u8]> {
    let declaration = bytes.strip_prefix(b"<?xml")?;
    let declaration = &declaration[..memchr(b'>', declaration)?];
    fn skip_blanks(rest: &[u8]) -> &[u8] {
        &rest[rest.iter().take_while(|&&byte| byte <= b' ').count()..]
    }
    let rest =
        skip_blanks(&declaration[memmem::find(declaration, b"encoding")? + "encoding".len()..]);
    let label = quoted(skip_blanks(rest.strip_prefix(b"=")?))?;
    label.iter().all(|&byte| byte > b' ').then_some(label)
}

fn quoted(bytes: &[u8]) -> Option<&[u8]> {
    let (&quote, rest) = bytes.split_first().filter(|(quote, _)| b"\"'".contains(quote))?;
    Some(&rest[..memchr(quote, rest)?])
}

/// The label in a value such as `text/html; charset=gbk`.
fn label_in_content(mut content: &[u8]) -> Option<&[u8]> {
    loop {
        let found = content.windows(7).position(|word| word.eq_ignore_ascii_case(b"charset"))?;
        content = content[found + 7..].trim_ascii_start();
        if let Some(value) = content.strip_prefix(b"=").map(<[u8]>::trim_ascii_start) {
            return match value.first()? {
                b'"' | b'\'' => quoted(value),
                _ => value.split(|&byte| byte == b';' || byte.is_ascii_whitespace()).next(),
            };
        }
    }
}

/// Its methods give `None` when the bytes run out, which ends the prescan.
struct Cursor<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Cursor<'a> {
    fn take_until(&mut self, stop: impl Fn(u8) -> bool) -> Option<&'a [u8]> {
        let rest = &self.bytes[self.at..];
        let length = rest.iter().position(|&byte| stop(byte))?;
        self.at += length;
        Some(&rest[..length])
    }

    /// Steps over one comment or tag, and gives the label that it declares, if any.
    fn next_tag(&mut self) -> Option<Option<&'a [u8]>> {
        self.at += memchr(b'<', &self.bytes[self.at..])? + 1;
        match &self.bytes[self.at..] {
            // The dashes that open a comment may also close it: `<!-->`.
            [b'!', b'-', b'-', ..] => self.at += memmem::find(&self.bytes[self.at..], b"-->")?,
            rest @ [_, _, _, _, after, ..]
                if rest[..4].eq_ignore_ascii_case(b"meta")
                    && (after.is_ascii_whitespace() || *after == b'/') =>
            {
                self.at += 4;
                return self.meta();
            }
            [b'/', first, ..] | [first, ..] if first.is_ascii_alphabetic() => {
                self.take_until(|byte| byte.is_ascii_whitespace() || byte == b'>')?;
                while self.attribute()?.is_some() {}
            }
            [b'!' | b'/' | b'?', ..] => _ = self.take_until(|byte| byte == b'>')?,
            _ => {}
        }
        Some(None)
    }

    fn meta(&mut self) -> Option<Option<&'a [u8]>> {
        let mut values = [None; 3];
        while let Some((name, value)) = self.attribute()? {
            let known = ["charset", "content", "http-equiv"]
                .iter()
                .position(|it| name.eq_ignore_ascii_case(it.as_bytes()));
            if let Some(index) = known {
                values[index].get_or_insert(value);
            }
        }
        let [charset, content, pragma] = values;
        let content =
            content.filter(|_| pragma.is_some_and(|it| it.eq_ignore_ascii_case(b"content-type")));
        Some(charset.or_else(|| label_in_content(content?)))
    }

    /// The next attribute's name and value, unless the tag ends.
    fn attribute(&mut self) -> Option<Option<(&'a [u8], &'a [u8])>> {
        self.take_until(|byte| !byte.is_ascii_whitespace() && byte != b'/')?;
        let start = self.at;
        if self.bytes[start] == b'>' {
            return Some(None);
        }
        self.at += 1;
        self.take_until(|byte| byte.is_ascii_whitespace() || b"=/>".contains(&byte))?;
        let name = &self.bytes[start..self.at];
        self.take_until(|byte| !byte.is_ascii_whitespace())?;
        if self.bytes[self.at] != b'=' {
            return Some(Some((name, b"")));
        }
        self.at += 1;
        self.take_until(|byte| !byte.is_ascii_whitespace())?;
        let value = if b"\"'".contains(&self.bytes[self.at]) {
            quoted(&self.bytes[self.at..]).inspect(|value| self.at += value.len() + 2)?
        } else {
            self.take_until(|byte| byte.is_ascii_whitespace() || byte == b'>')?
        };
        Some(Some((name, value)))
    }
}
