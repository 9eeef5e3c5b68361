//! Fits the weights of a cost: repairs known cases, labels every candidate that the search scores,
//! and makes the right ones likely. The search depends on the weights, so a fit starts from the last.

use std::collections::HashSet;
use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use fastrand::Rng;
use mojiscope::internals::diagnosis::Damage;
use mojiscope::internals::mojibake::{Cost, Ranking, WEIGHTS};
use rayon::prelude::*;

use super::damage::{CODE, Case, KINDS};
use super::regression::{Example, PARTS, Weights, fit, loss, surprise};
use super::texts::{Strings, TUNE};
use super::{LINES_IN_A_RUN, Settings, after_damage, runs};
use crate::packages::read;

const WEIGHTS_PATH: &str = "src/mojibake/score/weights.rs";
/// The hashes of the cases that gave the last fit no example.
const IDLE_PATH: &str = "target/repair-idle.txt";
/// The tests' cases. Each stands for a kind of text that the catalogs lack, and so counts for many.
const RECORDED_CASES: [&str; 2] = ["tests/cases/damaged.jsonl", "tests/cases/sound.jsonl"];
const RECORDED_COPIES: usize = 16;
/// For each chain of each kind.
const CASES: usize = 150;
/// A sound line counts for this many damaged ones: most text is sound, and harm is worse than a miss.
const SOUND: f64 = 10.0;
/// Runs of lines are many examples each, so one in this many is enough.
const RUNS_THINNED: usize = 5;
const WORDS_THINNED: usize = 2;
/// An example whose wrong candidates all lose by more bits teaches nothing.
const OUT_OF_REACH: f32 = 14.0;
/// `--misses` lists the examples that lose more bits.
const MISS: f64 = 1.0;

fn examples(settings: &Settings) -> Result<Vec<(Example, String)>> {
    let (strings, packages) = (TUNE.strings()?, TUNE.package_lines()?);
    let mut random = Rng::with_seed(settings.seed);
    let mut sources = strings.clone();
    // Programs' messages have straight apostrophes, and most other text has curly ones.
    let elided = sources.iter_mut().filter(|it| ["fr", "it", "ca"].contains(&it.0.as_str()));
    elided.flat_map(|it| it.1.iter_mut().step_by(2)).for_each(|it| *it = it.replace('\'', "’"));
    sources.insert(
        CODE.to_owned(),
        packages.values().flat_map(|lines| lines.iter().take(30)).cloned().collect(),
    );
    let mut cases: Vec<_> =
        KINDS.iter().flat_map(|kind| kind.cases(&sources, CASES, &mut random)).collect();
    for lines in [&strings, &packages] {
        cases.extend(runs(lines, 1, settings.one_in));
        let mut long = runs(lines, LINES_IN_A_RUN, RUNS_THINNED * settings.one_in);
        cases.extend(after_damage(
            long.extract_if(.., |_| random.u8(..3) > 0).collect(),
            &strings,
            &mut random,
        ));
        cases.append(&mut long);
    }
    cases.extend(single_words(&strings));
    cases.extend(rulers());
    cases.extend(single_characters());
    for path in RECORDED_CASES {
        for line in read(Path::new(path))?.lines() {
            cases.extend(std::iter::repeat_n(Case::recorded(line)?, RECORDED_COPIES));
        }
    }
    cases.extend(with_look_alikes(&strings, &mut random));
    let idle = if settings.again { read(Path::new(IDLE_PATH))? } else { String::new() };
    let idle: HashSet<&str> = idle.lines().collect();
    let observed = cases.into_par_iter().map(|case| {
        let key =
            format!("{:x}", BuildHasherDefault::<DefaultHasher>::default().hash_one(&case.input));
        (if idle.contains(&*key) { Vec::new() } else { observe(case, settings) }, key)
    });
    let observed: Vec<_> = observed.collect();
    let idle: Vec<_> = observed.iter().filter(|it| it.0.is_empty()).map(|it| &*it.1).collect();
    std::fs::write(IDLE_PATH, idle.join("\n"))?;
    Ok(observed.into_iter().flat_map(|it| it.0).collect())
}

/// Words as the cells of a table hold them, with nothing around them to show their language.
fn single_words(strings: &Strings) -> Vec<Case> {
    let mut seen = HashSet::new();
    let words = strings.iter().flat_map(|(locale, own)| {
        own.iter().flat_map(|text| text.split(' ')).map(move |word| (word, locale))
    });
    let new = words.filter(|(word, _)| !word.is_ascii() && seen.insert(*word));
    new.step_by(WORDS_THINNED).map(|(word, locale)| Case::sound(word, locale)).collect()
}

/// Characters as the rows of a dictionary or a code chart hold them.
fn single_characters() -> impl Iterator<Item = Case> {
    let ranges =
        [('\u{A1}'..='\u{6FF}', 1), ('\u{2010}'..='\u{33FF}', 5), ('\u{4E00}'..='\u{D7A3}', 7)];
    let characters = ranges.into_iter().flat_map(|(range, step)| range.step_by(step));
    characters.map(|c| Case::sound(&format!("'{c}',"), "single character"))
}

/// One letter many times over, as in padding and test data. `Ä` and `Í` are the rules of DOS.
fn rulers() -> impl Iterator<Item = Case> {
    let letters =
        ('À'..='ÿ').chain('А'..='я').filter(|c| c.is_alphabetic() && !"ÄÍÌДН".contains(*c));
    letters.flat_map(|c| [6, 20].map(|length| Case::sound(&c.to_string().repeat(length), "ruler")))
}

/// Latin text with one letter typed in Cyrillic. That is a slip or a trick, and no mojibake.
fn with_look_alikes(strings: &Strings, random: &mut Rng) -> Vec<Case> {
    let twins = [("a", "а"), ("e", "е"), ("o", "о"), ("c", "с"), ("p", "р")];
    let western = ["fr", "de", "es", "sv", "da"].iter().filter_map(|&locale| strings.get(locale));
    let disguise = |text: &String| {
        let words: Vec<_> = text.split(' ').filter(|word| word.is_ascii()).collect();
        let (latin, cyrillic) = twins[random.usize(..twins.len())];
        Case::sound(&words.join(" ").replacen(latin, cyrillic, 1), "look-alike")
    };
    western.flat_map(|own| own.iter().step_by(20)).map(disguise).collect()
}

pub fn run(settings: &Settings) -> Result<()> {
    let (examples, texts): (Vec<_>, Vec<_>) = examples(settings)?.into_iter().unzip();

    let start = WEIGHTS.to_array().map(f64::from);
    let is_held = |part: &usize| !settings.only.is_empty() && !settings.only.contains(part);
    let weights = fit(&examples, start, &(0..PARTS).filter(is_held).collect::<Vec<_>>());
    let least = loss(&examples, &weights);
    println!(
        "{} examples; loss {:.0} bits, now {least:.0}",
        examples.len(),
        loss(&examples, &start)
    );
    write(&weights)?;
    if settings.list_misses {
        for (example, texts) in examples.iter().zip(texts).filter(|it| it.0.loss(&weights) > MISS) {
            println!("miss {:.1}\t{texts}", example.loss(&weights));
        }
    }
    Ok(())
}

/// Turns off each part in turn, and fits the others again. One that costs nothing should go.
pub fn ablate(settings: &Settings) -> Result<()> {
    let examples: Vec<_> = examples(settings)?.into_iter().map(|it| it.0).collect();
    let weights = fit(&examples, WEIGHTS.to_array().map(f64::from), &[]);
    let least = surprise(&examples, &weights);
    println!("{:24}{:>8}  bits lost when it is turned off", "part", "weight");
    let without = |part: usize| {
        let mut start = weights;
        start[part] = 0.0;
        surprise(&examples, &fit(&examples, start, &[part])) - least
    };
    for (part, lost) in
        (0..PARTS).into_par_iter().map(without).collect::<Vec<_>>().iter().enumerate()
    {
        println!("{:24}{:8.2}{lost:8.0}", Cost::NAMES[part], weights[part]);
    }
    Ok(())
}

/// An example for each search that repairing the case takes, each with a line that describes it.
fn observe(case: Case, settings: &Settings) -> Vec<(Example, String)> {
    let (input, found) = (case.input.clone(), Arc::new(Mutex::new(Vec::new())));
    let (sink, one_in) = (Arc::clone(&found), settings.one_in);
    let observer = move |ranking: &Ranking| {
        sink.lock().expect("no observer panics").extend(example(&case, ranking, one_in));
    };
    Damage::observed(Arc::new(observer)).of_text(&input);
    std::mem::take(&mut *found.lock().expect("no observer panics"))
}

fn example(case: &Case, ranking: &Ranking, one_in: usize) -> Option<(Example, String)> {
    let all = &ranking.candidates;
    let is_sound = case.has(&all[0].edited.text) && !all[0].edited.text.contains('\u{FFFD}');
    let is_right =
        |index: usize| if is_sound { index == 0 } else { case.has(&all[index].edited.marked()) };
    let mut labels: Vec<_> = (0..all.len()).map(is_right).collect();
    // A repair that gives up characters is wrong beside one that brings them all back.
    let is_whole = |index: usize| !all[index].edited.marked().contains('\u{FFFD}');
    if (1..all.len()).any(|index| labels[index] && is_whole(index)) {
        labels.iter_mut().enumerate().for_each(|(index, label)| *label &= is_whole(index));
    }
    // Where the search has missed the original, the right thing is to leave the text alone.
    labels[0] |= !labels.contains(&true);
    let cheapest = |label: bool| {
        let alike = all.iter().zip(&labels).filter(|it| *it.1 == label).map(|it| it.0);
        alike.min_by(|one, other| one.total.total_cmp(&other.total))
    };
    let (right, wrong) = (cheapest(true)?, cheapest(false)?);
    if wrong.total > right.total + OUT_OF_REACH {
        return None;
    }
    let texts = [&all[0], right, wrong].map(|it| it.edited.marked());
    let about = format!("{} {}\t{texts:?}", if is_sound { "sound" } else { "damaged" }, case.label);
    let candidates = all.iter().map(|it| it.cost.to_array()).zip(labels).collect();
    Some((
        Example { candidates, importance: if is_sound { SOUND * one_in as f64 } else { 1.0 } },
        about,
    ))
}

fn write(weights: &Weights) -> Result<()> {
    let mut source = "//! The weight of each part of a cost, in bits. Written by `cargo xtask repair fit`.\n\n\
                      use super::Cost;\n\n#[allow(clippy::approx_constant)]\npub const WEIGHTS: Cost = Cost {\n"
        .to_owned();
    for (name, weight) in Cost::NAMES.iter().zip(weights) {
        writeln!(source, "    {name}: {weight:.3},")?;
    }
    Ok(std::fs::write(WEIGHTS_PATH, source + "};\n")?)
}
