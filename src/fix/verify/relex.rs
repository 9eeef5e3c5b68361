//! Lexes the edited text, and holds back each edit after which a field ends in another place.
//!
//! A field's escaping protects each character that a repair brings in. It cannot see what the
//! neighbours of a repair make together, as when `*` and `/` meet and close a comment.

use super::{edited, hold_back};
use crate::escape::readers::utf16_unit;
use crate::fix::edit::Edit;
use crate::format::Scanned;

const REASON: &str = "the file would no longer parse as it does";
/// After so many culprits in one batch, all that might be one are held back.
const MOST_ROUNDS: usize = 16;

pub fn check(edits: &mut [Edit], text: &str, scanned: &Scanned) {
    let Some(restart) = &scanned.restart else { return };
    // A garbled BOM keeps the input from lexing as it should, so its repair is meant to change that.
    let is_suspect = |edit: &&mut Edit| {
        edit.applied && edit.seen != "ï»¿" && !skeleton(&edit.seen).eq(skeleton(&edit.text))
    };
    let mut suspects: Vec<&mut Edit> = edits.iter_mut().filter(is_suspect).collect();
    if suspects.is_empty() {
        return;
    }
    let old = restart.boundaries(text);
    for _ in 0..MOST_ROUNDS {
        let new = restart.boundaries(&edited(text, 0..text.len(), suspects.iter().map(|it| &**it)));
        let Some(culprit) = first_culprit(&old, &new, &suspects, scanned.length) else { return };
        hold_back(suspects.remove(culprit), REASON);
    }
    suspects.into_iter().for_each(|edit| hold_back(edit, REASON));
}

/// The ASCII of a spelling, with `None` for each run of other characters. Every lexer steers by
/// ASCII alone, and passes over `\uXXXX`, so spellings with the same skeleton lex alike.
fn skeleton(spelling: &str) -> impl Iterator<Item = Option<u8>> {
    let (mut rest, mut is_in_run) = (spelling.as_bytes(), false);
    std::iter::from_fn(move || {
        loop {
            let (length, byte) = match rest {
                _ if utf16_unit(rest).is_some() => (6, None),
                _ => (1, Some(*rest.first()?).filter(u8::is_ascii)),
            };
            rest = &rest[length..];
            if !(std::mem::replace(&mut is_in_run, byte.is_none()) && byte.is_none()) {
                return Some(byte);
            }
        }
    })
}

/// The last edit before the first boundary that has not simply moved with the edits.
fn first_culprit(
    old: &[usize],
    new: &[usize],
    edits: &[&mut Edit],
    length: usize,
) -> Option<usize> {
    let (mut passed, mut growth) = (0, 0);
    // Each old boundary as it should be in the new text, with the number of edits before it.
    let mut expected: Vec<(usize, usize)> = Vec::new();
    for &at in old.iter().take_while(|&&at| at <= length) {
        for edit in edits[passed..].iter().take_while(|edit| edit.range.end <= at as u64) {
            growth += edit.text.len() as isize - edit.seen.len() as isize;
            passed += 1;
        }
        let moved = at.saturating_add_signed(growth);
        // A field that has become empty has no boundaries.
        match expected.last() {
            Some(&(last, before)) if last == moved && before < passed => _ = expected.pop(),
            _ => expected.push((moved, passed)),
        }
    }
    let differs = |(index, it): &(usize, &(usize, usize))| new.get(*index) != Some(&it.0);
    let (index, &(_, before)) = expected.iter().enumerate().find(differs)?;
    // Of the edits in the field that ends wrongly, the first that ends at or after a false end did it.
    let (mut shift, wrong_end) = (0, new.get(index).copied().unwrap_or(usize::MAX));
    let reaches = edits[..before].iter().position(|edit| {
        shift += edit.text.len() as isize - edit.seen.len() as isize;
        (edit.range.end as usize).saturating_add_signed(shift) >= wrong_end
    });
    reaches.or(before.checked_sub(1)).or((!edits.is_empty()).then_some(0))
}

#[test]
fn only_the_edit_that_closes_a_comment_early_is_held_back() {
    use crate::fix::edit::Cause;
    use crate::format::{Format, More};

    let text = r#"["aé", /* *é/ bé */ "é", "cé"]"#;
    let scanned = Format::named("json").unwrap().scanner(text).unwrap().scan(text, More::None);
    let deletion = |(at, found): (usize, &str)| {
        Edit::of_text(text, at..at + found.len(), String::new(), Cause::Length)
    };
    let mut edits: Vec<_> = text.match_indices('é').map(deletion).collect();
    check(&mut edits, text, &scanned);
    assert_eq!(Vec::from_iter(edits.iter().map(|it| it.applied)), [true, false, true, true, true]);
    assert_eq!(edits[1].held_back.as_deref(), Some(REASON));
}
