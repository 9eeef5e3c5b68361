//! Fits the weights of a cost: repairs known cases, labels every candidate that the search scores,
//! and makes the right ones likely. The search depends on the weights, so a fit starts from the last.

use std::collections::HashSet;
use std::fmt::Write;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;
use fastrand::Rng;
use mojiscope::internals::detect::bits_behind;
use mojiscope::internals::diagnosis::Damage;
use mojiscope::internals::mojibake::{Candidate, Features, Ranking, WEIGHTS};
use rayon::prelude::*;

use super::damage::{CODE, Case, FOR_THE_FIT, KINDS};
use super::regression::{Example, FEATURES, Weights, fit, surprise};
use super::texts::{Strings, TUNE};
use super::{LINES_IN_A_RUN, Settings, after_damage, runs, scripted};
use crate::model::legacy_files::{Saved, legacy_files, saved};
use crate::packages::{Use, read};

const WEIGHTS_PATH: &str = "assets/model/weights.txt";
const HEADER: &str = "# The temperature of `src/confidence.rs`, and the weight of each feature of\n\
                      # `src/mojibake/score/features.rs`, in bits. Written by `cargo xtask repair fit`.\n";
/// The hashes of the cases that gave the last fit no example.
const IDLE_PATH: &str = "target/repair-idle.txt";
/// For each chain of each kind.
const CASES: usize = 150;
/// Among so many sound lines, some look garbled by chance.
const LINES_IN_A_FILE: usize = 1000;
/// Caution: a change to sound text costs as much as this many missed repairs.
const HARM: f64 = 16.0;
/// A scripted line counts for this share of a real one, as there are far more than real text has.
const SCRIPTED: f64 = 0.2;
/// Runs of lines are many examples each, so one in this many is enough.
const RUNS_THINNED: usize = 5;
const FILES_THINNED: usize = 3;
const STRINGS_THINNED: usize = 5;
const WORDS_THINNED: usize = 2;
/// An example whose wrong candidates all lose by more bits teaches nothing.
const OUT_OF_REACH: f32 = 32.0;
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
        let files = runs(lines, LINES_IN_A_FILE, FILES_THINNED * settings.one_in).into_iter();
        cases.extend(files.filter(|it| it.input.lines().nth(2 * LINES_IN_A_RUN).is_some()));
    }
    cases.extend(single_words(&strings));
    cases.extend(
        FOR_THE_FIT.iter().flat_map(|(count, kind)| kind.cases(&sources, *count, &mut random)),
    );
    cases.extend(scripted::sound(&strings, &mut random));
    cases.extend(scripted::damaged(&strings, &mut random));
    cases.extend(single_characters());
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
    Ok(observed.into_iter().flat_map(|it| it.0).chain(of_detection(&strings)?).collect())
}

/// An example for each file and short string whose encoding is in doubt. A reading's whole cost is in
/// the language model's bits, so these bear only on the temperature.
fn of_detection(strings: &Strings) -> Result<Vec<(Example, String)>> {
    let mut texts: Vec<_> = legacy_files(Use::Tune)?.into_iter().map(|it| it.1).collect();
    texts.extend(strings.values().flatten().step_by(STRINGS_THINNED).cloned().filter_map(saved));
    let example = |text: &Saved| {
        let candidate = |it: &mojiscope::Candidate| {
            let language = bits_behind(it).filter(|&bits| bits < OUT_OF_REACH)?;
            Some((
                Features { language, ..Features::default() }.to_array(),
                text.is_read_by(it.encoding),
            ))
        };
        let candidates: Vec<_> =
            mojiscope::detect(&text.bytes).candidates.iter().filter_map(candidate).collect();
        let is_in_doubt = candidates.len() > 1 && candidates.iter().any(|it| it.1);
        let about = || {
            format!(
                "detection\t{:?}",
                text.bytes.escape_ascii().take(200).map(char::from).collect::<String>()
            )
        };
        is_in_doubt.then(|| (Example { candidates, importance: 1.0 }, about()))
    };
    Ok(texts.par_iter().filter_map(example).collect())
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

pub fn run(settings: &Settings) -> Result<()> {
    let (examples, texts): (Vec<_>, Vec<_>) = examples(settings)?.into_iter().unzip();
    let is_held = |it: &usize| !settings.only.is_empty() && !settings.only.contains(it);
    let held: Vec<_> = (0..FEATURES).filter(is_held).chain([index("log_odds")]).collect();
    let weights = fit(&examples, last_weights(), &held);
    let [before, after] = [last_weights(), weights].map(|it| surprise(&examples, &it));
    println!("{} examples; loss {before:.0} bits, now {after:.0}", examples.len());
    write(&weights)?;
    if settings.list_misses {
        for (example, texts) in examples.iter().zip(texts).filter(|it| it.0.loss(&weights) > MISS) {
            println!("miss {:.1}\t{texts}", example.loss(&weights));
        }
    }
    Ok(())
}

/// Turns off each feature in turn, and fits the others again. One that costs nothing should go.
pub fn ablate(settings: &Settings) -> Result<()> {
    let examples: Vec<_> = examples(settings)?.into_iter().map(|it| it.0).collect();
    let weights = fit(&examples, last_weights(), &[index("log_odds")]);
    let least = surprise(&examples, &weights);
    let without = |feature: usize| {
        let mut start = weights;
        start[feature] = 0.0;
        surprise(&examples, &fit(&examples, start, &[feature, index("log_odds")])) - least
    };
    let losses: Vec<_> = (0..FEATURES).into_par_iter().map(without).collect();
    println!("{:26}bits lost when it is turned off", "feature");
    Features::NAMES.iter().zip(losses).for_each(|(name, lost)| println!("{name:26}{lost:8.0}"));
    Ok(())
}

fn index(feature: &str) -> usize {
    Features::NAMES.iter().position(|&it| it == feature).expect("there is such a feature")
}

/// `log_odds` is in log-odds already, so its weight is 1 and is never fitted.
fn last_weights() -> Weights {
    WEIGHTS.to_array().map(|bits| f64::from(bits / WEIGHTS.log_odds))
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
    let is_pool = ranking.candidates[0].edited.text.contains('\n');
    // The verdict on a pool counts only if it explains all of it.
    let counts = |&(index, it): &(usize, &Candidate)| index == 0 || it.is_complete || !is_pool;
    let all: Vec<_> = ranking.candidates.iter().enumerate().filter(counts).map(|it| it.1).collect();
    // A line of a file is first judged alone, and only its last verdict matters.
    let has_evidence = |it: &&Candidate| it.features.log_odds != 0.0;
    if case.input.trim_end().contains('\n') && !is_pool && !all.iter().any(has_evidence) {
        return None;
    }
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
    labels[0] |= !labels.contains(&true) && !is_pool;
    let cheapest = |label: bool| {
        let alike = all.iter().zip(&labels).filter(|it| *it.1 == label).map(|it| it.0);
        alike.min_by(|one, other| one.cost.total_cmp(&other.cost))
    };
    let (right, wrong) = (cheapest(true)?, cheapest(false)?);
    if wrong.cost > right.cost + OUT_OF_REACH {
        return None;
    }
    let texts = [all[0], right, wrong].map(|it| &it.edited.text);
    let about = format!("{}\t{texts:?}", case.label);
    let candidates = all.iter().map(|it| it.features.to_array()).zip(labels).collect();
    let harm = if is_sound { HARM * one_in as f64 } else { 1.0 };
    let importance = harm * if scripted::has_made(case) { SCRIPTED } else { 1.0 };
    Some((Example { candidates, importance }, about))
}

/// Writes the weights in bits, the unit in which `language` has a weight of 1.
fn write(weights: &Weights) -> Result<()> {
    let temperature = 1.0 / weights[index("language")];
    let mut text = format!("{HEADER}temperature {temperature:.3}\n");
    for (name, weight) in Features::NAMES.iter().zip(weights) {
        writeln!(text, "{name} {:.3}", weight * temperature)?;
    }
    Ok(std::fs::write(WEIGHTS_PATH, text)?)
}
