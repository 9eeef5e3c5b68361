//! A header's encoded words, such as `=?KOI8-R?B?8NLJ18XU?=` (RFC 2047).

use std::ops::Range;

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use memchr::memmem;

use crate::encoding::Encoding;
use crate::escape::readers::{MimeWords, mime_words};

/// The bytes of text in one word, which keep it within the 75 characters allowed, for B and for Q.
const LONGEST_WORD: [usize; 2] = [39, 18];

/// Adjacent words with one label. A character may be cut between them.
pub struct EncodedWords {
    pub range: Range<usize>,
    /// `None` if the label is unknown.
    pub charset: Option<Encoding>,
    pub bytes: Vec<u8>,
    is_base64: bool,
}

pub fn encoded_words(value: &[u8]) -> Vec<EncodedWords> {
    let mut runs: Vec<EncodedWords> = Vec::new();
    for start in memmem::find_iter(value, b"=?") {
        let is_new = runs.last().is_none_or(|last| last.range.end <= start);
        if let Some(MimeWords { length, charset, bytes, is_base64, .. }) =
            is_new.then(|| mime_words(&value[start..])).flatten()
        {
            runs.push(EncodedWords { range: start..start + length, charset, bytes, is_base64 });
        }
    }
    runs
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
