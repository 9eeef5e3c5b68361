//! Trains the kinds of text besides prose, by expectation-maximization over lines of sound text.
//! Only the scripted lines are labelled with a kind. Each kind starts from a guess at its favourite steps.

use std::collections::BTreeMap;
use std::fmt::Write;

use anyhow::Result;
use mojiscope::internals::language::Scorer;
use mojiscope::internals::language::mixture::{ByKind, Costs, KINDS, Piece, Reader};
use mojiscope::internals::language::steps::{Context, EVENTS, Group, Relation};
use rayon::prelude::*;

use crate::repair::scripted;
use crate::repair::texts::{TUNE, thinned};

const PATH: &str = "assets/model/kinds.txt";
/// The most lines of a locale, of a file and of a package, so that none outweighs the rest.
const MOST_OF_A_LOCALE: usize = 300;
const MOST_OF_A_FILE: usize = 20;
const MOST_OF_A_PACKAGE: usize = 1500;
/// The fit of the weights has other scripted texts.
const SEED: u64 = 1000;
const PASSES: usize = 12;
/// The share of each context's steps that is spread over all events, which bounds their cost.
const SMOOTHING: f64 = 0.01;
/// The events that each of the [`KINDS`] favours at first.
const SEEDS: [&str; KINDS.len()] = [
    "SameGroup Earlier End Han Hangul HalfWidthKana OtherLetter Arabic Hebrew Thai",
    "SameGroup Soon End WesternSmall WesternCapital LatinSmall CyrillicSmall Greek Sign Punctuation",
    "Next Soon Near End WesternSmall WesternCapital CyrillicSmall Greek Han Hangul Sign",
    "Same Earlier SameGroup End Box",
    "End Sign Math Punctuation Greek CjkSign OtherSign",
    "AsciiSmall AsciiCapital Same Earlier SameGroup End WesternSmall LatinSmall",
];

/// A word beyond ASCII: its bits in prose less the choices of its steps, and those steps.
struct Word {
    prose_less_choices: f32,
    steps: Vec<[u8; 2]>,
}

#[derive(Default)]
struct Line {
    /// The only one of the [`KINDS`] that it may be of, if it is scripted.
    kind: Option<usize>,
    ascii_words: f32,
    words: Vec<Word>,
}

/// How often each thing is expected to have happened, in the shape of [`Costs`].
struct Counts {
    prose: f64,
    start: [f64; KINDS.len()],
    as_prose: [f64; KINDS.len()],
    as_steps: [f64; KINDS.len()],
    steps: [[[f64; KINDS.len()]; EVENTS]; Context::NAMES.len()],
    /// The bits that the kinds save against prose alone.
    saved: f64,
}

fn events() -> impl Iterator<Item = &'static str> {
    Relation::NAMES.iter().chain(Group::NAMES).copied()
}

pub fn run(_: &[String]) -> Result<()> {
    let mut costs = seeds();
    let mut lines: Vec<_> = texts()?.par_iter().map(|text| read(text, &costs)).collect();
    for case in scripted::without_words(&mut fastrand::Rng::with_seed(SEED)) {
        let kind = KINDS.iter().position(|&name| name == case.label);
        lines.push(Line { kind, ..read(&case.input, &costs) });
    }
    for _ in 0..PASSES {
        let counts = expect(&lines, &costs);
        costs = maximize(&counts, costs);
        println!(
            "{:.2} bits saved on each of {} lines",
            counts.saved / lines.len() as f64,
            lines.len()
        );
    }
    Ok(std::fs::write(PATH, table(&costs))?)
}

/// Translated strings, and lines of source and data files.
fn texts() -> Result<Vec<String>> {
    let mut packages = BTreeMap::<String, Vec<String>>::new();
    for (path, lines) in TUNE.package_lines()? {
        let package = path.split('/').next().unwrap_or_default().to_owned();
        packages.entry(package).or_default().extend(thinned(lines, MOST_OF_A_FILE));
    }
    let strings = TUNE.strings()?.into_values().flat_map(|own| thinned(own, MOST_OF_A_LOCALE));
    let lines = packages.into_values().flat_map(|own| thinned(own, MOST_OF_A_PACKAGE));
    Ok(strings.chain(lines).collect())
}

fn seeds() -> Costs {
    let mut sums = [0.0f64; Group::NAMES.len()];
    for (group, bits) in ('\u{80}'..=char::MAX).map(Group::of) {
        sums[group as usize] += f64::from(-bits).exp2();
    }
    let events: Vec<_> = events().collect();
    let seed = |event: usize| {
        SEEDS.map(|own| if own.split(' ').any(|it| it == events[event]) { 2.5 } else { 8.0 })
    };
    Costs {
        groups: sums.map(|sum| sum.log2() as f32),
        start: [3.0; KINDS.len()],
        as_prose: [1.0; KINDS.len()],
        as_steps: [1.0; KINDS.len()],
        steps: [std::array::from_fn(seed); Context::NAMES.len()],
    }
}

fn read(text: &str, costs: &Costs) -> Line {
    let (mut line, mut steps, mut choices) = (Line::default(), Vec::new(), 0.0);
    Reader::new(Scorer::new(None)).read(&format!("{text}\n"), costs, |piece| match piece {
        Piece::AsciiWords(count) => line.ascii_words += count as f32,
        Piece::Step(step) => {
            steps.push([step.context as u8, step.event as u8]);
            choices += step.choice;
        }
        Piece::End(bits) => line.words.push(Word {
            prose_less_choices: bits - std::mem::take(&mut choices),
            steps: std::mem::take(&mut steps),
        }),
        Piece::EndOfRepeat(_) => (steps, choices) = (Vec::new(), 0.0),
    });
    line
}

/// The bits of "one of these happens", and the chance that it is each.
fn either<const N: usize>(bits: [f32; N]) -> (f32, [f32; N]) {
    let least = bits.into_iter().fold(f32::MAX, f32::min);
    let odds = bits.map(|it| (least - it).exp2());
    let sum: f32 = odds.iter().sum();
    (least - sum.log2(), odds.map(|it| it / sum))
}

fn expect(lines: &[Line], costs: &Costs) -> Counts {
    let none = [0.0; KINDS.len()];
    let steps = [[none; EVENTS]; Context::NAMES.len()];
    let mut counts =
        Counts { prose: 0.0, start: none, as_prose: none, as_steps: none, steps, saved: 0.0 };
    for line in lines {
        // Against prose, which comes last and costs 0.
        let mut totals = [0.0; KINDS.len() + 1];
        let price = |word: &Word, kind: usize| {
            let cost =
                |step: &[u8; 2]| costs.steps[usize::from(step[0])][usize::from(step[1])][kind];
            let as_steps = costs.as_steps[kind] + word.steps.iter().map(cost).sum::<f32>();
            either([costs.as_prose[kind], as_steps - word.prose_less_choices])
        };
        for (kind, total) in totals[..KINDS.len()].iter_mut().enumerate() {
            *total = costs.start[kind]
                + costs.as_prose[kind] * line.ascii_words
                + line.words.iter().map(|word| price(word, kind).0).sum::<f32>();
            if line.kind.is_some_and(|own| own != kind) {
                *total = f32::INFINITY;
            }
        }
        let (total, chances) = either(totals);
        let prior = either::<{ KINDS.len() + 1 }>(std::array::from_fn(|kind| {
            costs.start.get(kind).copied().unwrap_or(0.0)
        }));
        counts.saved += f64::from(prior.0 - total);
        counts.prose += f64::from(chances[KINDS.len()]);
        for kind in (0..KINDS.len()).filter(|&kind| chances[kind] > 1e-3) {
            let chance = f64::from(chances[kind]);
            counts.start[kind] += chance;
            counts.as_prose[kind] += chance * f64::from(line.ascii_words);
            for word in &line.words {
                let [as_prose, as_steps] = price(word, kind).1.map(|it| chance * f64::from(it));
                counts.as_prose[kind] += as_prose;
                counts.as_steps[kind] += as_steps;
                for &[context, event] in &word.steps {
                    counts.steps[usize::from(context)][usize::from(event)][kind] += as_steps;
                }
            }
        }
    }
    counts
}

fn maximize(counts: &Counts, mut costs: Costs) -> Costs {
    let bits = |part: f64, whole: f64| (whole / part).log2() as f32;
    for kind in 0..KINDS.len() {
        let words = counts.as_prose[kind] + counts.as_steps[kind];
        costs.start[kind] = bits(counts.start[kind], counts.prose);
        costs.as_prose[kind] = bits(counts.as_prose[kind], words);
        costs.as_steps[kind] = bits(counts.as_steps[kind], words);
        for (costs, counts) in costs.steps.iter_mut().zip(&counts.steps) {
            let all: f64 = counts.iter().map(|it| it[kind]).sum();
            let added = 1.0 + SMOOTHING * all / EVENTS as f64;
            for (costs, counts) in costs.iter_mut().zip(counts) {
                costs[kind] = bits(counts[kind] + added, all + added * EVENTS as f64);
            }
        }
    }
    costs
}

fn table(costs: &Costs) -> String {
    let mut text =
        "# The kinds of text besides prose, in bits. `cargo xtask kinds` writes this file, and\n\
                    # src/language/mixture.rs reads its numbers in order.\n\n\
                    # What makes the chances of each group's characters sum to 1.\n"
            .to_owned();
    let mut row = |name: &str, bits: &[f32]| {
        let numbers = bits.iter().map(|it| format!("{it:9.2}"));
        _ = writeln!(text, "{name:30}{}", numbers.collect::<String>());
    };
    Group::NAMES.iter().zip(costs.groups).for_each(|(name, bits)| row(name, &[bits]));
    row(&format!("\n{:30}{}", "#", KINDS.map(|name| format!("{name:>9}")).concat()), &[]);
    let rows: [(&str, &ByKind); 3] =
        [("start", &costs.start), ("as_prose", &costs.as_prose), ("as_steps", &costs.as_steps)];
    rows.into_iter().for_each(|(name, bits)| row(name, bits));
    for (context, costs) in Context::NAMES.iter().zip(&costs.steps) {
        events().zip(costs).for_each(|(event, bits)| row(&format!("{context} {event}"), bits));
    }
    text
}
