//! Turns the repairs that follow from a diagnosis into changes that are spelled as the format wants.

use super::options::Options;
use crate::diagnosis::Divided;
use crate::format::{self, Change, Field};
use crate::mojibake::Repair;

/// Escaped mojibake in plain text is often there on purpose, as in code that repairs it.
pub const ESCAPED_CONFIDENCE: f64 = 0.5;

/// `repairs` are those of [`Divided::texts`], in order. The changes are to `text`, in order.
pub fn changes(
    text: &str,
    divided: &Divided,
    repairs: impl Iterator<Item = (usize, Repair)>,
    options: &Options,
) -> Vec<Change<Repair>> {
    let Divided { scanned, running, escaped, .. } = divided;
    let first_escaped =
        running.len() + scanned.fields.iter().map(Field::value_count).sum::<usize>();
    let (mut changes, mut repairs) = (Vec::new(), repairs.peekable());
    while let Some((index, repair)) = repairs.next_if(|it| it.0 < running.len()) {
        let repair = repair.after(running[index].start);
        let next = scanned.fields.partition_point(|it| it.extent().end <= repair.range.start);
        if scanned.fields.get(next).is_none_or(|it| it.extent().start >= repair.range.end) {
            changes.push(change(repair, options));
        }
    }
    let is_in_order = changes.is_empty() || scanned.fields.is_empty();
    let in_fields = std::iter::from_fn(|| repairs.next_if(|it| it.0 < first_escaped));
    changes.extend(format::lift(
        text,
        &scanned.fields,
        in_fields.map(|it| (it.0 - running.len(), change(it.1, options))),
    ));
    let doubt = |(index, repair): (usize, Repair)| {
        let confidence = repair.confidence.min(ESCAPED_CONFIDENCE);
        (index - first_escaped, change(Repair { confidence, ..repair }, options))
    };
    changes.extend(format::lift(text, escaped, repairs.map(doubt)));
    if !is_in_order || !escaped.is_empty() {
        changes.sort_by_key(|change| change.range.start);
    }
    changes
}

/// Decides whether a repair is applied, and whether with its guesses.
pub fn change(mut repair: Repair, options: &Options) -> Change<Repair> {
    let (mut text, mut texts) = (std::mem::take(&mut repair.replacement), Vec::new());
    if let Some(guess) = &mut repair.guess {
        let likeliest = std::mem::take(&mut guess.replacement);
        texts.push(match options.guess {
            true => (std::mem::replace(&mut text, likeliest), false),
            false => (likeliest, true),
        });
        texts.extend(guess.runners_up.drain(..).map(|text| (text, true)));
    }
    texts.extend(repair.alternatives.drain(..).map(|text| (text, false)));
    Change {
        range: repair.range.clone(),
        text,
        alternatives: texts,
        applied: repair.confidence >= options.min_confidence,
        reasons: vec![repair],
        field: None,
        cell: None,
    }
}

impl format::Reason for Repair {
    fn covers(&self, other: &Self) -> bool {
        let is_whole = !other.lossy && other.guess.is_none();
        is_whole && self.chain == other.chain && self.confidence <= other.confidence
    }
}
