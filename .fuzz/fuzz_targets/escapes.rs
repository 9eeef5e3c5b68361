//! Unescaping takes anything, undoes escaping, and normalising a URL settles at once.
#![no_main]

use mojiscope::Encoding;
use mojiscope::internals::escape::{Charsets, Style, compare, run_at, unescape, url};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (choice, bytes) = input;
    let style = Style::ALL.get(usize::from(choice % 32)).copied();
    unescape(bytes, style, &mut Charsets::new(None));
    url::Decoder::new(None, choice > 127).decode(bytes, &mut Vec::new());
    let normal = url::normalize(bytes);
    assert_eq!(url::normalize(normal.as_bytes()), normal);

    let Ok(text) = std::str::from_utf8(bytes) else { return };
    compare::differences(text, &normal);
    let index = text.char_indices().nth(choice.into()).map_or(0, |(at, _)| at);
    if let Some(run) = run_at(text, index) {
        assert!(text.get(run.range).is_some());
    }
    // CSS cannot write U+0000.
    if let Some(style) = style.filter(|_| !text.contains('\0')) {
        let escaped = style.escape(text, Encoding::UTF_8).unwrap();
        let back =
            unescape(escaped.as_bytes(), Some(style), &mut Charsets::new(Some(Encoding::UTF_8)));
        assert_eq!(back.text, text.as_bytes(), "{}", style.name());
    }
});
