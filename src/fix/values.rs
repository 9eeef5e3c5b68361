//! Repairs text that a program holds: one string, or values that belong together, such as a column.

use std::borrow::Cow;

use super::cleanups;
use super::options::Options;
use super::reason::{Reason, change};
use super::repairs::ESCAPED_CONFIDENCE;
use super::verify::merges_keys;
use crate::diagnosis::{Damage, HEAD, Text};
use crate::format::{self, Change, Field, Format, islands};
use crate::scan::ignore::{ignored_lines, is_ignored_file};

/// Each value under its sure repairs and the clean-ups.
pub fn fix_values<'a>(values: &[&'a str], options: &Options) -> Vec<Cow<'a, str>> {
    let fields: Vec<_> = values
        .iter()
        .map(|value| Field::plain(value, 0..value.len(), options.interest()))
        .collect();
    let inner = values
        .iter()
        .zip(&fields)
        .flat_map(|(value, field)| format::values(value, field.as_slice()));
    let texts: Vec<_> = inner.map(|it| Text { text: it.text, scope: None }).collect();
    let repairs = Damage::new(options.chain.clone()).learn(&texts).into_iter();
    let repairs = repairs.map(|(index, repair)| (index, change(repair, options)));
    let mut repairs = cleanups::add(&texts, false, repairs, options).peekable();
    let mut end = 0;
    let fix = |(&value, field): (&&'a str, &Option<Field>)| {
        let first = end;
        end += field.as_ref().map_or(0, Field::value_count);
        let own = std::iter::from_fn(|| repairs.next_if(|it| it.0 < end));
        let new = applied(
            value,
            format::lift(value, field.as_slice(), own.map(|it| (it.0 - first, it.1))),
        );
        if merges_keys(value, &new) { value.into() } else { new }
    };
    values.iter().zip(&fields).map(fix).collect()
}

/// A text under its sure repairs, unless it has a structure or a comment that they must mind.
pub fn fix_plain<'a>(text: &'a str, options: &Options) -> Option<Cow<'a, str>> {
    let is_plain = options.format.is_none()
        && options.fields.is_empty()
        && options.min_confidence > ESCAPED_CONFIDENCE
        && Format::of(
            None,
            &text[..(0..=HEAD.min(text.len())).rfind(|&at| text.is_char_boundary(at)).unwrap_or(0)],
        )
        .is_none()
        && islands::php_strings(text, false, options.interest()).0.is_empty();
    let repairs = is_plain.then(|| Damage::new(options.chain.clone()).of_text(text))?;
    let repairs = repairs.into_iter().map(|it| (0, change(it, options)));
    let texts = [Text { text, scope: None }];
    let changes = cleanups::add(&texts, true, repairs, options);
    let fixed = applied(text, changes.map(|it| it.1));
    let has_comment =
        || is_ignored_file(text.as_bytes()) || !ignored_lines(text.as_bytes()).is_empty();
    (matches!(fixed, Cow::Borrowed(_)) || !has_comment()).then_some(fixed)
}

fn applied(text: &str, changes: impl IntoIterator<Item = Change<Reason>>) -> Cow<'_, str> {
    let (mut new, mut copied) = (String::new(), 0);
    for change in changes.into_iter().filter(|it| it.applied) {
        new.extend([&text[copied..change.range.start], &change.text]);
        copied = change.range.end;
    }
    if copied == 0 { text.into() } else { (new + &text[copied..]).into() }
}
