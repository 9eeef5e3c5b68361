//! Any bytes are a zip file, a tar file or an error, and a renamed copy has the same members. A first
//! byte under 8 makes the rest a pax header or a long name, which no checksum then guards.
#![no_main]

#[path = "../../tests/folder/containers.rs"]
mod samples;

use mojiscope::internals::container::{Archive, MemberUpdate};
use mojiscope::internals::source::Source;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [choice, rest @ ..] = input else { return };
    let bytes = match b"xxxxLLKg".get(usize::from(*choice)) {
        Some(&kind) => samples::tar(&[(kind, b"header", rest), (b'0', b"a", b"data")]),
        None => rest.to_vec(),
    };
    let Ok(archive) = Archive::open(Source::from_bytes(bytes)) else { return };
    let name = "\u{E9}".repeat(usize::from(*choice) + 1);
    let change = MemberUpdate { name: Some(name.clone()), ..MemberUpdate::default() };
    let (changes, mut copy) = (vec![change; archive.members().len()], Vec::new());
    if archive.write(&changes, &Source::from_bytes(Vec::new()), &mut copy).is_ok() {
        let copy = Archive::open(Source::from_bytes(copy)).expect("what was written can be read");
        assert_eq!(copy.members().len(), changes.len());
        assert!(copy.members().iter().all(|member| member.stored == name.as_bytes()));
    }
});
