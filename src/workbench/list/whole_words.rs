//! Widens problems to whole words, which is what a person can judge and retype.
//!
//! `fix` changes as little as it can: of `JosÃ©` only `Ã©`. Grouped so, one row would stand for
//! every word with an é.

use std::ops::Range;

use super::problem::{Kind, Problem, ProblemClass};
use crate::encoding::{Codec, Encoding};

/// How many bytes are added to either side at most.
const REACH: usize = 24;

/// `bytes` are those of `bounds`, and no problem is widened beyond them or into its neighbour.
pub fn widen(problems: &mut Vec<Problem>, bytes: &[u8], bounds: &Range<u64>, encoding: Encoding) {
    let codec = encoding.codec();
    if !codec.is_ascii_compatible() || codec.is_stateful() {
        return;
    }
    let index = |offset: u64| (offset.clamp(bounds.start, bounds.end) - bounds.start) as usize;
    if encoding == Encoding::UTF_8 {
        join_invalid_runs(problems, bytes, bounds);
    }
    let mut free_from = 0;
    for at in 0..problems.len() {
        let free_to = problems.get(at + 1).map_or(bytes.len(), |next| index(next.range.start));
        let problem = &mut problems[at];
        let (start, end) = (index(problem.range.start), index(problem.range.end));
        if !matches!(problem.cause.kind, Kind::Declaration | Kind::Length | Kind::Suspicious(_)) {
            let is_letter = |byte: &&u8| byte.is_ascii_alphabetic();
            let mut lead = bytes[free_from.min(start)..start]
                .iter()
                .rev()
                .take(REACH)
                .take_while(is_letter)
                .count();
            // The first letters may belong to an escape such as \n or \u00ea, or be the trail byte of a pair.
            match bytes[..start - lead] {
                _ if bytes[start.saturating_sub(lead + 5)..start]
                    .windows(2)
                    .any(|it| it == br"\u") =>
                {
                    lead = 0
                }
                [.., b'\\'] => lead = lead.saturating_sub(1),
                [.., 0x80..=0xFF] if matches!(codec, Codec::Double(_)) => {
                    lead = lead.saturating_sub(1)
                }
                _ => {}
            }
            let tail =
                bytes[end..free_to.max(end)].iter().take(REACH).take_while(is_letter).count();
            surround(problem, &bytes[start - lead..start], &bytes[end..end + tail]);
        }
        free_from = index(problem.range.end);
    }
}

/// Adds sound bytes, which are ASCII or UTF-8, to a problem and to each of its offers.
fn surround(problem: &mut Problem, before: &[u8], after: &[u8]) {
    problem.range =
        problem.range.start - before.len() as u64..problem.range.end + after.len() as u64;
    problem.lead += before.len() as u8;
    let [before, after] = [before, after].map(String::from_utf8_lossy);
    for offer in &mut problem.offers {
        offer.text = format!("{before}{}{after}", offer.text);
    }
}

/// Some bytes of a word in a legacy encoding are valid UTF-8 by chance: GBK's 王伟 reads as two
/// invalid bytes and `ΰ`. Where over a third of a short run is invalid, the run is one problem.
fn join_invalid_runs(problems: &mut Vec<Problem>, bytes: &[u8], bounds: &Range<u64>) {
    let (mut joined, mut rest) = (Vec::<Problem>::new(), std::mem::take(problems).into_iter());
    let is_invalid =
        |it: &Problem| it.cause.kind.class() == ProblemClass::Invalid && it.offers.len() == 2;
    while let Some(mut problem) = rest.next() {
        let is_inside = bounds.start <= problem.range.start && problem.range.end <= bounds.end;
        if is_invalid(&problem) && is_inside {
            let at = (problem.range.start - bounds.start) as usize;
            let is_high = |byte: &&u8| !byte.is_ascii();
            let before = bytes[..at].iter().rev().take(REACH + 1).take_while(is_high).count();
            let run = &bytes
                [at - before..at + bytes[at..].iter().take(REACH + 1).take_while(is_high).count()];
            let start = problem.range.start - before as u64;
            let range = start..start + run.len() as u64;
            let others = rest.as_slice().iter().take_while(|it| it.range.start < range.end);
            let is_free = joined.last().is_none_or(|last| last.range.end <= start)
                && problem.range.end <= range.end
                && others.clone().all(|it| is_invalid(it) && it.range.end <= range.end);
            let invalid: usize = run.utf8_chunks().map(|chunk| chunk.invalid().len()).sum();
            if is_free && run.len() <= REACH && 3 * invalid > run.len() {
                let absorbed = others.count();
                rest.by_ref().take(absorbed).for_each(drop);
                (problem.range, problem.lead) = (range, before as u8);
                problem.offers[0].text = String::from_utf8_lossy(run).into_owned();
                problem.offers[1].text = run.utf8_chunks().map(|chunk| chunk.valid()).collect();
            }
        }
        joined.push(problem);
    }
    *problems = joined;
}
