//! Adds the clean-ups that were asked for to the repairs of some texts.
//!
//! Each step looks at the result of those before it: the repairs, entities, the mojibake that entities
//! have hidden, the rules for single characters, and last NFC. Changes that meet become one.

use std::borrow::Cow;
use std::ops::Range;

use rayon::prelude::*;

use super::options::Options;
use super::reason::{Reason, change};
use crate::cleanup::{self, Cleanup, Cleanups, Site};
use crate::diagnosis::{Damage, Text};
use crate::escape::readers::{html_char, utf16_char};
use crate::format::Change;

type Changes = Vec<Change<Reason>>;

/// Fewer texts are cleaned in less time than it takes to hand them to a thread.
const TEXTS_TO_A_TASK: usize = 256;
/// The changes of so many texts are held at once.
const TEXTS_AT_A_TIME: usize = 16 * TEXTS_TO_A_TASK;
/// Candidates come in crowds, so this many bytes after one are taken without a look.
const STRIDE: usize = 32;
/// How many times a reference may have been escaped again, as in `&amp;amp;lt;`.
const MOST_LAYERS: usize = 8;

/// The stretches of a text, as its file spells it, in which some kinds may find something. Not in order.
pub fn places(text: &str, kinds: Cleanups) -> Vec<Range<usize>> {
    let stride = |at: usize| at..text.len().min(at + STRIDE);
    let plain = || {
        let first = cleanup::next_candidate(text, 0, kinds);
        let next = |&(at, _): &(usize, char)| cleanup::next_candidate(text, at + STRIDE, kinds);
        std::iter::successors(first, next).map(|it| stride(it.0)).collect::<Vec<_>>()
    };
    let escaped = || {
        let bytes = text.as_bytes();
        let may_hide = |&at: &usize| match bytes[at..] {
            [b'\\', b'u', ..] => {
                utf16_char(&bytes[at..]).is_some_and(|it| cleanup::kinds_of(it.1).meets(kinds))
            }
            [b'\\', next, ..] => b"01234567UZabevx".contains(&next),
            [b'=', b'0'..=b'2' | b'C'..=b'F', ..] | [b'&', ..] => true,
            _ => false,
        };
        let found = memchr::memchr3_iter(b'\\', b'&', b'=', bytes).filter(may_hide);
        found.map(|at| at..at + 1).collect::<Vec<_>>()
    };
    let (mut places, hidden) = rayon::join(plain, escaped);
    places.extend(hidden);
    places
}

/// `repairs` are in order, each with the index of its text, and so is the result. Those of further
/// texts pass as they are. If the first text `may_have_bom`, a U+FEFF at its start stays.
pub fn add<'a>(
    texts: &'a [Text],
    may_have_bom: bool,
    repairs: impl Iterator<Item = (usize, Change<Reason>)> + 'a,
    options: &'a Options,
) -> impl Iterator<Item = (usize, Change<Reason>)> + 'a {
    let texts = if options.also.is_empty() { &[] } else { texts };
    let mut chunks = (0..).step_by(TEXTS_AT_A_TIME).zip(texts.chunks(TEXTS_AT_A_TIME));
    let (mut repairs, mut ready) = (repairs.peekable(), Vec::new().into_iter());
    std::iter::from_fn(move || {
        while ready.len() == 0 {
            let Some((first, chunk)) = chunks.next() else { return repairs.next() };
            let mut by_text: Vec<Changes> = chunk.iter().map(|_| Vec::new()).collect();
            while let Some((index, change)) = repairs.next_if(|it| it.0 < first + chunk.len()) {
                by_text[index - first].push(change);
            }
            let clean = |(index, own): (usize, &mut Changes)| {
                let may_have_bom = may_have_bom && first + index == 0;
                *own = of_text(chunk[index].text, may_have_bom, std::mem::take(own), options);
            };
            match chunk.len() > 2 * TEXTS_TO_A_TASK {
                true => {
                    by_text.par_iter_mut().with_min_len(TEXTS_TO_A_TASK).enumerate().for_each(clean)
                }
                false => by_text.iter_mut().enumerate().for_each(clean),
            }
            let indexed =
                |(index, own): (usize, Changes)| own.into_iter().map(move |it| (index, it));
            ready = Vec::from_iter((first..).zip(by_text).flat_map(indexed)).into_iter();
        }
        ready.next()
    })
}

fn of_text(text: &str, may_have_bom: bool, mut changes: Changes, options: &Options) -> Changes {
    let kinds = options.also;
    if changes.is_empty() && cleanup::next_candidate(text, 0, kinds).is_none() {
        return changes;
    }
    if kinds.has(Cleanup::Entities) {
        changes = then(text, changes, |text, _| of_sites(entities(text)));
        let is_of_entity = |it: &Change<Reason>| it.reasons.iter().any(|it| it.repair().is_none());
        let are_new: Vec<_> =
            changes.iter().map(|it| is_of_entity(it) && !it.text.is_ascii()).collect();
        if are_new.contains(&true) {
            changes = then(text, changes, |text, places| {
                let new = places.iter().zip(are_new).filter(|it| it.1).map(|it| it.0.clone());
                hidden_repairs(text, &new.collect::<Vec<_>>(), options)
            });
        }
    }
    let has_bom = may_have_bom && text.starts_with('\u{FEFF}');
    changes = then(text, changes, |text, _| {
        let start = if has_bom && text.starts_with('\u{FEFF}') { '\u{FEFF}'.len_utf8() } else { 0 };
        let moved = |it: Site| Site { range: start + it.range.start..start + it.range.end, ..it };
        of_sites(cleanup::sites(&text[start..], kinds).into_iter().map(moved))
    });
    if kinds.has(Cleanup::Nfc) {
        changes = then(text, changes, |text, _| of_sites(cleanup::decomposed(text)));
    }
    changes
}

fn of_sites(sites: impl IntoIterator<Item = Site>) -> Changes {
    let change = |Site { range, text, kind }| Change {
        range,
        text,
        alternatives: Vec::new(),
        applied: true,
        reasons: vec![Reason::Cleanup(kind)],
        field: None,
        cell: None,
    };
    sites.into_iter().map(change).collect()
}

/// The references that end in `;`. One for a control, which could act on a terminal, stays.
fn entities(text: &str) -> Vec<Site> {
    let (bytes, mut sites) = (text.as_bytes(), Vec::new());
    for start in memchr::memchr_iter(b'&', bytes) {
        let Some((length, mut c)) = html_char(&bytes[start..]) else { continue };
        let mut end = start + length;
        for _ in 0..MOST_LAYERS {
            let rest = bytes[end..].iter().take(2 * STRIDE);
            let again =
                (c == '&').then(|| html_char(&Vec::from_iter(b"&".iter().chain(rest).copied())));
            let Some((length, inner)) = again.flatten() else { break };
            (end, c) = (end + length - 1, inner);
        }
        // windows-1252's five holes are controls in mojibake, and a repair needs them.
        if !c.is_ascii_control() || c.is_ascii_whitespace() {
            sites.push(Site { range: start..end, text: c.into(), kind: Cleanup::Entities });
        }
    }
    sites
}

/// The sure repairs that touch one of the `new` places, where entities have just been read.
fn hidden_repairs(text: &str, new: &[Range<usize>], options: &Options) -> Changes {
    let (mut changes, mut done) = (Vec::new(), 0);
    for place in new {
        // Mojibake has characters beyond ASCII side by side, which a lone `&rsquo;` has not.
        let mut neighbours = text[..place.start].chars().next_back().into_iter();
        let is_crowded = neighbours.any(|c| !c.is_ascii())
            || text[place.end..].starts_with(|c: char| !c.is_ascii());
        if place.start < done || !is_crowded {
            continue;
        }
        let start = text[..place.start].rfind('\n').map_or(0, |end| end + 1);
        done = text[place.end..].find('\n').map_or(text.len(), |end| place.end + end);
        let line = Text { text: &text[start..done], scope: None };
        let repairs = Damage::new(options.chain.clone()).learn(&[line]).into_iter();
        let found = repairs.map(|it| change(it.1.after(start), options));
        changes.extend(found.filter(|it| it.applied && first_met(new, &it.range).is_some()));
    }
    changes
}

/// The index of the first of some ordered places that overlaps a range.
fn first_met(places: &[Range<usize>], range: &Range<usize>) -> Option<usize> {
    let index = places.partition_point(|it| it.end <= range.start);
    places.get(index).filter(|it| it.start < range.end).map(|_| index)
}

/// A text under its applied changes, and the place of each change in that.
fn edited<'a>(text: &'a str, changes: &[Change<Reason>]) -> (Cow<'a, str>, Vec<Range<usize>>) {
    if changes.is_empty() {
        return (text.into(), Vec::new());
    }
    let (mut new, mut places, mut copied) = (String::with_capacity(text.len()), Vec::new(), 0);
    for change in changes {
        let own = if change.applied { &change.text } else { &text[change.range.clone()] };
        new.extend([&text[copied..change.range.start], own]);
        places.push(new.len() - own.len()..new.len());
        copied = change.range.end;
    }
    ((new + &text[copied..]).into(), places)
}

/// The changes to `text` that do what `first` does, and then what `find` asks for in the result. `find`
/// is also given the places of `first` there.
fn then(
    text: &str,
    first: Changes,
    find: impl FnOnce(&str, &[Range<usize>]) -> Changes,
) -> Changes {
    let (new, places) = edited(text, &first);
    let mut second = find(&new, &places);
    // A control or a soft hyphen within a doubtful repair may be a byte that it needs.
    second.retain(|it| {
        !matches!(it.reasons[..], [Reason::Cleanup(Cleanup::Controls | Cleanup::Invisible)])
            || first_met(&places, &it.range).is_none_or(|index| first[index].applied)
    });
    if second.is_empty() {
        return first;
    }
    let mut all = Vec::with_capacity(first.len() + second.len());
    let (mut first, mut second) =
        (first.into_iter().zip(places).peekable(), second.into_iter().peekable());
    // Where the latest change of `first` ends, in `text` and in `new`. From there on the two agree.
    let mut passed = (0, 0);
    while let Some(mut joined) = second.next() {
        while let Some((change, place)) = first.next_if(|it| it.1.end <= joined.range.start) {
            passed = (change.range.end, place.end);
            all.push(change);
        }
        let start = match first.peek().filter(|it| it.1.start < joined.range.start) {
            Some((change, place)) => {
                joined.text.insert_str(0, &new[place.start..joined.range.start]);
                change.range.start
            }
            None => passed.0 + (joined.range.start - passed.1),
        };
        let (mut written, mut end) = (joined.range.end, joined.range.end);
        loop {
            if let Some((change, place)) = first.next_if(|it| it.1.start < end) {
                (passed, end) = ((change.range.end, place.end), end.max(place.end));
                joined.reasons.extend(change.reasons.into_iter().filter(|_| change.applied));
            } else if let Some(change) = second.next_if(|it| it.range.start < end) {
                joined.text.extend([&new[written..change.range.start], &change.text]);
                (written, end) = (change.range.end, end.max(change.range.end));
                joined.reasons.extend(change.reasons);
            } else {
                break;
            }
        }
        joined.text.push_str(&new[written..end]);
        let range = start..passed.0 + (end - passed.1);
        all.push(Change { range, alternatives: Vec::new(), ..joined });
    }
    all.extend(first.map(|it| it.0));
    all
}

#[test]
fn two_rounds_of_changes_compose_to_one() {
    let mut random = fastrand::Rng::with_seed(2);
    let mut changes_to = |text: &str| {
        let (mut sites, mut at) = (Vec::new(), random.usize(..3));
        while at < text.len() {
            let range = at..text.len().min(at + random.usize(1..5));
            at = range.end + random.usize(..3);
            let text = (0..random.usize(..4)).map(|_| random.uppercase()).collect();
            sites.push(Site { range, text, kind: Cleanup::Nfc });
        }
        of_sites(sites)
    };
    for _ in 0..2000 {
        let (text, mut expected) = ("abcdefghijklmnopqrstuvwxyz", String::new());
        let both = then(text, changes_to(text), |text, _| {
            let second = changes_to(text);
            expected = edited(text, &second).0.into_owned();
            second
        });
        assert_eq!(edited(text, &both).0, expected);
    }
}
