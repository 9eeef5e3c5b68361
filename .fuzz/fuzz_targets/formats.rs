//! `fix` takes any bytes in any format, and its edits come in order, within the input. The input
//! is a format's index, a byte of options, and the file.
#![no_main]

use mojiscope::Encoding;
use mojiscope::internals::fix::{Options, fix_bytes};
use mojiscope::internals::format::FORMATS;

/// `None` detects it. A backslash can be the second byte of a character in the last two.
const ENCODINGS: [Option<&str>; 4] = [None, Some("UTF-8"), Some("Shift_JIS"), Some("GBK")];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [index, choice, bytes @ ..] = input else { return };
    let options = Options {
        // One index in eleven leaves the format to the content.
        format: FORMATS.get(usize::from(*index) % (FORMATS.len() + 1)),
        encoding: ENCODINGS[usize::from(choice % 4)].map(|it| it.parse::<Encoding>().unwrap()),
        guess: choice & 4 != 0,
        ..Options::default()
    };
    let Ok(fixed) = fix_bytes(bytes, &options) else { return };
    assert!(fixed.edits.is_sorted_by(|one, next| one.range.end <= next.range.start));
    assert!(fixed.edits.iter().all(|edit| edit.range.end <= bytes.len() as u64));
    assert!(fixed.summary.changed || fixed.output == bytes);
});
