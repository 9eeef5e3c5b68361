//! The browsers' prescan of HTML and CSS, and the detector with its search for declarations.
#![no_main]

use mojiscope::internals::detect::browser::{Kind, Resource};

libfuzzer_sys::fuzz_target!(|input: (Option<&str>, &[u8])| {
    let (content_type, body) = input;
    for kind in [Kind::Html, Kind::Css, Kind::Script] {
        Resource { kind, body, content_type, attribute: None, page: None }.ruling();
    }
    assert!((0.0..=1.0).contains(&mojiscope::detect(body).confidence));
});
