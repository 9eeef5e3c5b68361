//! Turns the repairs that follow from a diagnosis into changes that are spelled as the format wants.

use super::cleanups;
use super::options::Options;
use super::reason::{Reason, change};
use crate::diagnosis::{Divided, Text};
use crate::format::{self, Change, Field};
use crate::mojibake::Repair;

/// Escaped mojibake in plain text is often there on purpose, as in code that repairs it.
pub const ESCAPED_CONFIDENCE: f64 = 0.5;

/// `repairs` are those of `texts`, which are [`Divided::texts`]. The changes are to `text`, in order, and
/// include the clean-ups. `is_at_start` tells whether the text starts the input.
pub fn changes(
    text: &str,
    is_at_start: bool,
    divided: &Divided,
    texts: &[Text],
    repairs: impl Iterator<Item = (usize, Repair)>,
    options: &Options,
) -> Vec<Change<Reason>> {
    let Divided { scanned, running, escaped, .. } = divided;
    let first_escaped =
        running.len() + scanned.fields.iter().map(Field::value_count).sum::<usize>();
    let found = repairs.map(|(index, repair)| {
        let most = if index < first_escaped { 1.0 } else { ESCAPED_CONFIDENCE };
        (index, change(Repair { confidence: repair.confidence.min(most), ..repair }, options))
    });
    let mut changes = Vec::new();
    let may_have_bom = is_at_start && running.first().is_some_and(|it| it.start == 0);
    let mut found = cleanups::add(&texts[..first_escaped], may_have_bom, found, options).peekable();
    while let Some((index, change)) = found.next_if(|it| it.0 < running.len()) {
        let start = running[index].start;
        let range = start + change.range.start..start + change.range.end;
        let next = scanned.fields.partition_point(|it| it.extent().end <= range.start);
        if scanned.fields.get(next).is_none_or(|it| it.extent().start >= range.end) {
            changes.push(Change { range, ..change });
        }
    }
    let is_in_order = changes.is_empty() || scanned.fields.is_empty();
    let in_fields = std::iter::from_fn(|| found.next_if(|it| it.0 < first_escaped));
    changes.extend(format::lift(
        text,
        &scanned.fields,
        in_fields.map(|it| (it.0 - running.len(), it.1)),
    ));
    if !is_in_order {
        changes.sort_by_key(|change| change.range.start);
    }
    let mut doubts = format::lift(text, escaped, found.map(|it| (it.0 - first_escaped, it.1)));
    // A clean-up may have read the same escapes.
    doubts.retain(|doubt| {
        let next = changes.get(changes.partition_point(|it| it.range.end <= doubt.range.start));
        next.is_none_or(|it| it.range.start >= doubt.range.end)
    });
    if !doubts.is_empty() {
        changes.append(&mut doubts);
        changes.sort_by_key(|change| change.range.start);
    }
    changes
}
