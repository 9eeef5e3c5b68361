//! Choosing the likeliest candidate for each gap, by the characters on both sides of it.

use std::ops::Range;

use crate::language::{AT_START, Scorer};
use crate::mojibake::channel::edited::{Edited, Gap};

/// How many of a gap's candidates are scored while searching, and for the guess that is written.
const QUICK: usize = 10;
const CAREFUL: usize = 96;
/// So few are all scored: the letters that `Ã` and a lost control may be.
const FEW: usize = 33;
/// The model's longest n-gram reaches this many characters past a gap.
const CONTEXT: usize = 3;

/// The start of `text` that can tell what stands before it.
pub fn context(text: &str) -> &str {
    &text[..text.char_indices().nth(CONTEXT).map_or(text.len(), |(at, _)| at)]
}

/// The bits of `left` with each of the first candidates and then `right`.
fn price<'a>(
    left: &'a Scorer,
    candidates: &'a [char],
    count: usize,
    right: &'a str,
) -> impl Iterator<Item = (f32, char)> {
    candidates.iter().take(count).map(move |&c| {
        let mut scorer = left.clone();
        scorer.push(c.encode_utf8(&mut [0; 4]));
        scorer.push(right);
        (scorer.bits(), c)
    })
}

fn write(text: &mut String, gap: &Gap, c: char) {
    text.replace_range(gap.range(), c.encode_utf8(&mut [0; 4]));
}

/// Fills the `gaps` within `range` of `text`, and adds that range to `scorer`. `after` follows it.
pub fn push_filled(
    scorer: &mut Scorer,
    text: &mut String,
    range: Range<usize>,
    gaps: &[Gap],
    after: &str,
) {
    let mut done = range.start;
    for gap in gaps {
        scorer.push(&text[done..gap.at]);
        let right = [context(&text[gap.range().end..range.end]), after].concat();
        let count = if gap.candidates.len() <= FEW { FEW } else { QUICK };
        let priced = price(scorer, &gap.candidates, count, context(&right));
        if let Some((_, best)) = priced.min_by(|one, other| one.0.total_cmp(&other.0)) {
            write(text, gap, best);
        }
        done = gap.at;
    }
    scorer.push(&text[done..range.end]);
}

/// A candidate that lost, and by how many bits.
pub struct RunnerUp {
    pub place: Range<usize>,
    pub character: char,
    pub behind: f32,
}

/// Fills every gap anew, with effort. Gives the closest runners-up of each.
pub fn guess(edited: &mut Edited) -> Vec<RunnerUp> {
    let (mut scorer, mut done, mut runners_up) = (AT_START.clone(), 0, Vec::new());
    for gap in &edited.gaps {
        scorer.push(&edited.text[done..gap.at]);
        let right = context(&edited.text[gap.range().end..]).to_owned() + "\n";
        let mut priced: Vec<_> =
            price(&scorer, &gap.candidates, CAREFUL, context(&right)).collect();
        priced.sort_by(|one, other| one.0.total_cmp(&other.0));
        write(&mut edited.text, gap, priced[0].1);
        runners_up.extend(priced.iter().skip(1).take(3).map(|&(bits, character)| RunnerUp {
            place: gap.range(),
            character,
            behind: bits - priced[0].0,
        }));
        done = gap.at;
    }
    runners_up.sort_by(|one, other| one.behind.total_cmp(&other.behind));
    runners_up
}
