//! Measures mojibake repair, and fits its weights, each on text of its own.

mod damage;
mod fit;
mod measure;
mod regression;
pub mod scripted;
pub mod texts;
mod why;

use anyhow::{Context, Result, bail};
use fastrand::Rng;
use mojiscope::internals::mojibake::Features;

use damage::{Case, KINDS};
use texts::Strings;

const USAGE: &str = "cargo xtask repair [harm | fit | ablate | why TEXT] [--tune] [--again] [--only FEATURE] [--one-in N] [--seed N] [--misses] \
                     [--min-repaired PCT] [--min-spoiled PCT] [--max-wrong PCT] [--max-harmed PER_100000]";
const LINES_IN_A_RUN: usize = 20;

#[derive(Default)]
struct Settings {
    /// The text to measure on, in place of the set to report on, whose misses must stay unseen.
    set: Option<&'static texts::Set>,
    /// Takes only one in this many sound lines, for a quick look.
    one_in: usize,
    /// Whether a fit skips the cases that the last one learned nothing from, which is most of its time.
    again: bool,
    /// The features whose weights a fit may move. If none is named, all may.
    only: Vec<usize>,
    seed: u64,
    list_misses: bool,
    min_repaired: f64,
    min_spoiled: f64,
    max_wrong: Option<f64>,
    max_harmed: Option<f64>,
}

pub fn run(args: &[String]) -> Result<()> {
    if let [task, texts @ ..] = args
        && task == "why"
    {
        texts.iter().for_each(|text| why::run(text));
        return Ok(());
    }
    let task = args.first().filter(|it| !it.starts_with('-'));
    let settings = parse(&args[task.iter().count()..]).context(USAGE)?;
    let set = settings.set.unwrap_or(&texts::REPORT);
    match task.map(String::as_str) {
        None => {
            let strings = set.strings()?;
            measure::damaged(&strings, &settings)?;
            measure::sound(&strings, &strings, &settings)
        }
        Some("harm") => {
            measure::sound_files(&set.package_files()?, &settings);
            measure::sound(&set.package_lines()?, &set.strings()?, &settings)
        }
        Some("fit") => fit::run(&settings),
        Some("ablate") => fit::ablate(&settings),
        Some(_) => bail!(USAGE),
    }
}

fn parse(args: &[String]) -> Result<Settings> {
    let (mut settings, mut args) = (Settings { one_in: 1, ..Settings::default() }, args.iter());
    while let Some(flag) = args.next() {
        let mut value = || args.next().with_context(|| format!("{flag} needs a value"));
        match flag.as_str() {
            "--tune" => settings.set = Some(&texts::TUNE),
            "--one-in" => settings.one_in = value()?.parse::<std::num::NonZero<usize>>()?.get(),
            "--again" => settings.again = true,
            "--only" => {
                let name = value()?;
                let feature = Features::NAMES.iter().position(|it| it == name);
                settings.only.push(feature.with_context(|| format!("there is no feature {name}"))?);
            }
            "--seed" => settings.seed = value()?.parse()?,
            "--misses" => settings.list_misses = true,
            "--min-repaired" => settings.min_repaired = value()?.parse()?,
            "--min-spoiled" => settings.min_spoiled = value()?.parse()?,
            "--max-wrong" => settings.max_wrong = Some(value()?.parse()?),
            "--max-harmed" => settings.max_harmed = Some(value()?.parse()?),
            _ => bail!("unknown flag {flag}"),
        }
    }
    Ok(settings)
}

/// Sound texts of up to `length` neighbouring lines.
fn runs(lines: &Strings, length: usize, one_in: usize) -> Vec<Case> {
    let runs =
        lines.iter().flat_map(|(label, own)| own.chunks(length).map(move |run| (label, run)));
    runs.step_by(one_in).map(|(label, run)| Case::sound(&run.join("\n"), label)).collect()
}

/// Each run after one line that has a common kind of damage.
fn after_damage(runs: Vec<Case>, strings: &Strings, random: &mut Rng) -> Vec<Case> {
    let common = KINDS.iter().filter(|kind| kind.name.contains("common"));
    let mut damaged: Vec<_> = common.flat_map(|kind| kind.cases(strings, 50, random)).collect();
    // It must be long enough to be found.
    damaged.retain(|case| case.original.chars().filter(|c| !c.is_ascii()).count() > 3);
    runs.into_iter().map(|run| run.after(&damaged[random.usize(..damaged.len())])).collect()
}
