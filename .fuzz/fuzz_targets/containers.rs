//! Any bytes are a container or an error, and one that is written back has the texts that it was
//! given. A first byte under 8 wraps the rest as one XML part, which no checksum then guards.
#![no_main]

#[path = "../../tests/folder/containers.rs"]
mod samples;

use std::io;

use mojiscope::internals::container::{Container, Reading};
use mojiscope::internals::source::Source;

fn open(name: &str, bytes: Vec<u8>) -> io::Result<(Container, Vec<u8>)> {
    let reading = Reading { encoding: None, hints: &Default::default() };
    let container = Container::of_bytes(&Source::from_bytes(bytes), name.as_ref(), reading)?;
    let container = container.ok_or(io::ErrorKind::InvalidData)?;
    let contents = container.whole_contents()?.read(0, usize::MAX)?;
    Ok((container, contents))
}

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, rest @ ..] = input else { return };
    let text = String::from_utf8_lossy(rest);
    let (name, bytes) = match choice {
        0..=3 => ("a.xlsx", samples::xlsx(&[&text], &[])),
        4..=7 => ("a.ods", samples::zip(&[("content.xml", rest)])),
        8..=15 => ("a.mp3", [&b"ID3"[..], &[2 + choice % 3, 0], rest].concat()),
        _ => (["a.dbf", "a.mp3", "a.xlsx", "a.gz"][usize::from(choice % 4)], rest.to_vec()),
    };
    let Ok((container, old)) = open(name, bytes) else { return };
    // Padding and labels may change the bytes of other kinds, and a new text may lose its pin.
    let is_exact = container.name() == "office" || container.name() == "gzip";
    let revised = String::from_utf8_lossy(&old).replace('\u{E9}', "<\u{4E2D}");
    let mut new = Vec::new();
    if container.pack(&Source::from_bytes(revised.clone().into()), &mut new).is_ok() {
        let (_, contents) = open(name, new).expect("what was written can be read");
        assert!(!is_exact || contents == revised.as_bytes() || old != revised.as_bytes());
    }
});
