//! A lexer takes any text, finds the same fields wherever its reads end, and spells an unchanged
//! text as it was. The input is a format's index, a place to cut, and the text.
#![no_main]

use std::ops::Range;

use mojiscope::internals::format::{Change, FORMATS, Field, More, Reason, Scanner, lift, values};

/// More than a lexer looks ahead.
const PADDING: usize = 1024;

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let [index, cut, bytes @ ..] = input else { return };
    let (format, own) =
        (&FORMATS[usize::from(*index) % FORMATS.len()], String::from_utf8_lossy(bytes));
    let Some(mut scanner) = format.scanner(&own) else { return };
    let whole = scanner.scan(&own, More::None);
    assert_eq!(whole.length, own.len());
    assert!(whole.fields.is_sorted_by(|one, next| one.extent().end <= next.extent().start));
    assert!(whole.labels.iter().all(|label| own.get(label.range.clone()).is_some()));
    for change in rewritten_as_they_are(&own, &whole.fields) {
        // A PHP string's length is put right even so.
        let is_counted = change.text.contains(':');
        assert!(is_counted || change.text == own[change.range], "{format:?}");
    }

    let text = format!("{own}{}", " ".repeat(PADDING));
    let cut =
        (0..=PADDING + usize::from(*cut).min(own.len())).rfind(|&at| text.is_char_boundary(at));
    let read = |cut| format.scanner(&own).map(|scanner| extents(scanner, &text, cut));
    assert_eq!(read(cut.unwrap_or(0)), read(0), "{format:?}");
});

struct Unchanged;

impl Reason for Unchanged {
    fn covers(&self, _: &Self) -> bool {
        true
    }
}

/// The changes that replace each innermost text by itself.
fn rewritten_as_they_are(text: &str, fields: &[Field]) -> Vec<Change<Unchanged>> {
    let change = |text: &str| Change {
        range: 0..text.len(),
        text: text.to_owned(),
        alternatives: Vec::new(),
        applied: true,
        reasons: vec![Unchanged],
        field: None,
        cell: None,
    };
    lift(text, fields, values(text, fields).iter().map(|value| change(value.text)).enumerate())
}

/// Where the fields are, if the first read ends at `cut`.
fn extents(mut scanner: Scanner, text: &str, cut: usize) -> Vec<Range<usize>> {
    let first = scanner.scan(&text[..cut], More::Follows);
    let second = scanner.scan(&text[first.length..], More::None);
    let moved = |it: Range<usize>| first.length + it.start..first.length + it.end;
    let later = second.fields.iter().map(Field::extent).map(moved);
    first.fields.iter().map(Field::extent).chain(later).collect()
}
