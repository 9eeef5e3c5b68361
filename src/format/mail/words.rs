//! A header's encoded words, such as `=?KOI8-R?B?8NLJ18XU?=` (RFC 2047).

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem;

use super::Transfer;

/// The bytes of text in one word, which keep it within the 75 characters allowed, for B and for Q.
const LONGEST_WORD: [usize; 2] = [39, 18];

/// Adjacent words with one label. A character may be cut between them.
pub struct EncodedWords {
    pub range: Range<usize>,
    pub label: String,
    pub bytes: Vec<u8>,
    is_base64: bool,
}

pub fn encoded_words(value: &[u8]) -> Vec<EncodedWords> {
    let mut runs: Vec<EncodedWords> = Vec::new();
    for start in memmem::find_iter(value, b"=?") {
        let is_new = runs.last().is_none_or(|last| last.range.end <= start);
        let Some(word) = is_new.then(|| word_at(value, start)).flatten() else { continue };
        let goes_on = |last: &&mut EncodedWords| {
            last.label.eq_ignore_ascii_case(&word.label)
                && value[last.range.end..start].trim_ascii().is_empty()
        };
        match runs.last_mut().filter(goes_on) {
            Some(last) => {
                last.range.end = word.range.end;
                last.bytes.extend(word.bytes);
            }
            None => runs.push(word),
        }
    }
    runs
}

fn word_at(value: &[u8], start: usize) -> Option<EncodedWords> {
    let mut parts = value[start + 2..].splitn(4, |&byte| byte == b'?');
    let (label, method, digits) = (parts.next()?, parts.next()?, parts.next()?);
    parts.next()?.strip_prefix(b"=")?;
    let bytes = match method {
        b"B" | b"b" => Transfer::Base64.unwrap(digits)?.into_owned(),
        b"Q" | b"q" => {
            let spaced =
                digits.split(|byte| b"_ ".contains(byte)).collect::<Vec<_>>().join(&b"=20"[..]);
            Transfer::QuotedPrintable.unwrap(&spaced)?.into_owned()
        }
        _ => return None,
    };
    Some(EncodedWords {
        range: start..start + label.len() + digits.len() + "=??B??=".len(),
        // A language may follow the charset.
        label: str::from_utf8(label).ok()?.split('*').next()?.to_owned(),
        bytes,
        is_base64: method.eq_ignore_ascii_case(b"B"),
    })
}

impl EncodedWords {
    /// Another text in the same style, as UTF-8.
    pub fn spell(&self, mut text: &str, line_end: &str) -> String {
        let mut words = Vec::new();
        while !text.is_empty() {
            let most = LONGEST_WORD[usize::from(!self.is_base64)].min(text.len());
            let end = (0..=most).rfind(|&at| text.is_char_boundary(at)).unwrap_or(most);
            let quote = |byte: u8| match byte {
                b' ' => "_".to_owned(),
                _ if byte.is_ascii_alphanumeric() => char::from(byte).to_string(),
                _ => format!("={byte:02X}"),
            };
            words.push(match self.is_base64 {
                true => format!("=?UTF-8?B?{}?=", STANDARD.encode(&text[..end])),
                false => {
                    format!("=?UTF-8?Q?{}?=", text[..end].bytes().map(quote).collect::<String>())
                }
            });
            text = &text[end..];
        }
        words.join(&format!("{line_end} "))
    }
}
