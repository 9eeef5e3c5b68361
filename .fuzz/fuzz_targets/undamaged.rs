//! `fix` changes nothing in sound text, however malformed its structure. The input is a format's
//! index, and the file, in which each byte beyond ASCII stands for a sound word.
#![no_main]

use mojiscope::internals::fix::{Cause, Options, fix_bytes};
use mojiscope::internals::format::FORMATS;

const WORDS: [&str; 8] =
    ["café", "Größe", "mañana", "Привет", "Ελλάδα", "文件", "ファイル", "한국어"];
/// What can spell any bytes in ASCII, and so can spell damage.
const ESCAPES: [&str; 11] =
    ["\\u", "&#", "tilde;", "circ;", "uml;", "=?", "??", "~{", "+", "base64", "quoted-printable"];

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [index, bytes @ ..] = input else { return };
    let spell = |&byte: &u8| match byte {
        b'\t' | b'\n' | b'\r' | b' '..=b'~' => char::from(byte).to_string(),
        0x80.. => WORDS[usize::from(byte) % WORDS.len()].to_owned(),
        _ => " ".to_owned(),
    };
    let text: String = bytes.iter().map(spell).collect();
    if ESCAPES.iter().any(|escape| text.to_ascii_lowercase().contains(escape)) {
        return;
    }
    let format = FORMATS.get(usize::from(*index) % (FORMATS.len() + 1));
    let fixed = fix_bytes(text.as_bytes(), &Options { format, ..Options::default() }).unwrap();
    // A false label and a false length are damage too.
    let is_due = |cause: &Cause| matches!(cause, Cause::Declaration | Cause::Length);
    let harm = fixed.edits.iter().find(|it| it.applied && it.text != it.seen && !is_due(&it.cause));
    assert_eq!(harm, None, "{format:?}: {text:?}");
    assert!(!fixed.edits.is_empty() || fixed.output == text.as_bytes(), "{format:?}: {text:?}");
});
