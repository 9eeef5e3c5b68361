//! Repairs separate values that belong together, such as a column that a program holds.

use std::borrow::Cow;

use super::options::Options;
use super::repairs::Repairs;
use crate::format::Field;

/// So many values are copied and repaired at a time.
const BATCH: usize = 16 << 10;

/// Each value under its sure repairs.
pub fn fix_values<'a>(values: &[&'a str], options: &Options) -> Vec<Cow<'a, str>> {
    let mut repairs = Repairs::new(options, None);
    let mut fixed = Vec::with_capacity(values.len());
    for batch in values.chunks(BATCH) {
        let (text, mut end) = (batch.concat(), 0);
        let range_of = |value: &&str| {
            end += value.len();
            end - value.len()..end
        };
        let ranges: Vec<_> = batch.iter().map(range_of).collect();
        let fields: Vec<_> =
            ranges.iter().filter_map(|it| Field::plain(&text, it.clone())).collect();
        let changes = repairs.in_fields(&text, &fields).into_iter();
        let mut changes = changes.filter(|change| change.applied).peekable();
        for (&value, range) in batch.iter().zip(ranges) {
            let (mut new, mut copied) = (String::new(), range.start);
            while let Some(change) = changes.next_if(|it| it.range.end <= range.end) {
                new.extend([&text[copied..change.range.start], &change.text]);
                copied = change.range.end;
            }
            let is_changed = copied > range.start;
            fixed.push(if is_changed {
                (new + &text[copied..range.end]).into()
            } else {
                value.into()
            });
        }
    }
    fixed
}
