//! What people type: hex, numbers, code points, places and names.
#![no_main]

use mojiscope::Encoding;
use mojiscope::internals::explain::hex;
use mojiscope::internals::source::literal;
use mojiscope::internals::tui::{Destination, destination};

libfuzzer_sys::fuzz_target!(|input: (u64, u64, &str)| {
    let (cursor, size, text) = input;
    if let Ok(bytes) = literal::hex_bytes(text) {
        assert_eq!(literal::hex_bytes(&hex(&bytes)), Ok(bytes));
    }
    if let Ok(Destination::Offset(offset)) = destination(text, cursor, size) {
        assert!(offset < size.max(1));
    }
    let _ = literal::code_points(text);
    if text.len() < 8 {
        let _ = text.parse::<Encoding>();
    }
});
