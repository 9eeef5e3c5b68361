//! Repair takes anything, and a second run changes nothing more.
#![no_main]

use mojiscope::Encoding;
use mojiscope::internals::diagnosis::explain;
use mojiscope::internals::fix::{Options, fix_bytes};

libfuzzer_sys::fuzz_target!(|input: (u8, &[u8])| {
    let (index, bytes) = input;
    let _ = fix_bytes(bytes, &Options::default());

    // Reading the bytes in some encoding makes the kind of text that mojibake is.
    let text = Encoding::all().nth(index.into()).unwrap_or(Encoding::UTF_8).decode(bytes);
    assert!(explain(&text).iter().all(|found| (0.0..=1.0).contains(&found.confidence)));
    let once = mojiscope::repair(&text).text;
    assert_eq!(mojiscope::repair(&once).text, once, "from {text:?}");
});
