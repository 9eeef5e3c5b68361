//! Several rounds of edits as one set of changes to the text that was given.

use std::ops::Range;

use super::chain::{Chain, Link};
use super::edited::Substitution;

/// A damaged part of a text, and where its repair stands after the rounds so far.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Range<usize>,
    pub repair: Range<usize>,
    pub chain: Chain,
}

/// Follows `spans` through one more round of `edits`, which undo `link`. What overlaps becomes one.
pub fn follow(spans: &mut Vec<Span>, link: Link, edits: &[Substitution]) {
    let mut earlier = std::mem::take(spans).into_iter().peekable();
    let mut edits = edits.iter().peekable();
    // Corresponding offsets in the given text, the current one and the edited one.
    let (mut given, mut current, mut next) = (0, 0, 0);
    loop {
        let starts =
            [earlier.peek().map(|it| it.repair.start), edits.peek().map(|it| it.source.start)];
        let Some(start) = starts.into_iter().flatten().min() else { break };
        let (source_start, repair_start) = (given + start - current, next + start - current);
        let (mut end, mut chain, mut spoilers) = (start, Chain::default(), None);
        let (mut source_growth, mut repair_growth) = (0, 0);
        loop {
            let reach = end.max(start + 1);
            if let Some(span) = earlier.next_if(|span| span.repair.start < reach) {
                end = end.max(span.repair.end);
                source_growth += span.source.len() as isize - span.repair.len() as isize;
                chain = if span.chain.links.len() > chain.links.len() { span.chain } else { chain };
            } else if let Some(edit) = edits.next_if(|edit| edit.source.start < reach) {
                end = end.max(edit.source.end);
                spoilers = Some(edit.spoilers | spoilers.unwrap_or_default());
                repair_growth += edit.length as isize - edit.source.len() as isize;
            } else {
                break;
            }
        }
        if let Some(spoilers) = spoilers {
            chain.prepend(link);
            chain.spoilers = chain.spoilers | spoilers;
        }
        current = end;
        given = (source_start + end - start).saturating_add_signed(source_growth);
        next = (repair_start + end - start).saturating_add_signed(repair_growth);
        spans.push(Span { source: source_start..given, repair: repair_start..next, chain });
    }
}
