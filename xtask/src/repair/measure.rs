//! How much damage is repaired, how much sound text is harmed, and how true the confidence is.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use fastrand::Rng;
use mojiscope::internals::diagnosis::Damage;
use mojiscope::{Fixer, repair};
use rayon::prelude::*;

use super::damage::{Case, KINDS};
use super::texts::Strings;
use super::{LINES_IN_A_RUN, Settings, after_damage, runs};

/// For each chain of each kind.
const CASES: usize = 100;
/// Where each band of confidence starts.
const BANDS: [f64; 4] = [0.2, 0.7, 0.9, 0.99];

#[derive(Clone, Copy, Default)]
struct Tally {
    all: u32,
    right: u32,
    wrong: u32,
}

impl Tally {
    fn add(&mut self, is_right: bool, is_changed: bool) {
        self.all += 1;
        self.right += u32::from(is_right);
        self.wrong += u32::from(!is_right && is_changed);
    }

    fn percent(self, count: u32) -> f64 {
        100.0 * f64::from(count) / f64::from(self.all.max(1))
    }

    fn print(self, name: &str) {
        let (right, wrong) = (self.percent(self.right), self.percent(self.wrong));
        println!(
            "{name:30} {:6} cases {right:6.2}% repaired {wrong:5.2}% wrongly changed",
            self.all
        );
    }
}

/// The text with every repair that is offered, whether it is lossy, and the least confidence.
fn offered(text: &str) -> Option<(String, bool, f64)> {
    let repairs = Damage::default().of_text(text);
    let confidence = repairs.iter().map(|it| it.confidence).min_by(f64::total_cmp)?;
    let mut text = text.to_owned();
    repairs.iter().rev().for_each(|it| text.replace_range(it.range.clone(), &it.replacement));
    Some((text, repairs.iter().any(|it| it.lossy), confidence))
}

pub fn damaged(strings: &Strings, settings: &Settings) -> Result<()> {
    let mut random = Rng::with_seed(settings.seed);
    let [mut misread, mut spoiled] = [Tally::default(); 2];
    let (mut bands, mut changed_again) = ([Tally::default(); BANDS.len()], 0);
    for kind in KINDS {
        let (cases, mut tally) = (kind.cases(strings, CASES, &mut random), Tally::default());
        if cases.is_empty() {
            continue;
        }
        let results = cases.par_iter().map(|case| {
            let once = repair(&case.input);
            let is_stable = !once.changed || !repair(&once.text).changed;
            (once, is_stable, offered(&case.input))
        });
        for (case, (once, is_stable, offered)) in cases.iter().zip(results.collect::<Vec<_>>()) {
            let is_right = case.accepts(&once.text, once.lossy);
            for tally in [&mut tally, if kind.is_spoiled() { &mut spoiled } else { &mut misread }] {
                tally.add(is_right, once.changed);
            }
            changed_again += u32::from(!is_stable);
            if let Some((text, lossy, confidence)) = offered {
                let band = BANDS.iter().rposition(|&start| confidence >= start).unwrap_or(0);
                bands[band].add(case.accepts(&text, lossy), true);
            }
            if settings.list_misses && !is_right {
                let verdict = if once.changed { "wrong" } else { "left" };
                let Case { input, original, label, .. } = case;
                println!("{verdict} {label}\t{input:?}\t{original:?}\t{:?}", once.text);
            }
        }
        tally.print(kind.name);
    }
    misread.print("all misread");
    spoiled.print("all spoiled");
    BANDS
        .iter()
        .zip(bands)
        .for_each(|(start, band)| band.print(&format!("offered with confidence {start}+")));
    println!("changed again by a second run: {changed_again}");
    ensure!(misread.percent(misread.right) >= settings.min_repaired, "too few are repaired");
    ensure!(
        spoiled.percent(spoiled.right) >= settings.min_spoiled,
        "too few spoiled ones are repaired"
    );
    let wrong = misread.percent(misread.wrong);
    ensure!(settings.max_wrong.is_none_or(|most| wrong <= most), "too many are wrongly changed");
    Ok(())
}

/// Gives `lines` one at a time, in runs, and in runs after a damaged one of `strings`.
pub fn sound(lines: &Strings, strings: &Strings, settings: &Settings) -> Result<()> {
    let of_length = |length| runs(lines, length, settings.one_in);
    let mut random = Rng::with_seed(settings.seed);
    let rate = harmed("lines alone", &of_length(1), settings);
    harmed("runs", &of_length(LINES_IN_A_RUN), settings);
    harmed(
        "runs after mojibake",
        &after_damage(of_length(LINES_IN_A_RUN), strings, &mut random),
        settings,
    );
    ensure!(settings.max_harmed.is_none_or(|most| rate <= most), "too many are harmed");
    Ok(())
}

/// In how many of 100,000 cases a sound line is changed.
fn harmed(name: &str, cases: &[Case], settings: &Settings) -> f64 {
    let harm = |case: &Case| {
        let after = through_fix(case.input.as_bytes());
        let lines = case.input.split('\n').zip(case.original.split('\n')).zip(after.split('\n'));
        let changed =
            lines.filter(|((before, original), after)| before == original && before != after);
        let ((before, _), after) = changed.into_iter().next()?;
        Some(format!("harmed, {name}: {}\t{before:?}\t{after:?}", case.label))
    };
    let found: Vec<_> = cases.par_iter().filter_map(harm).collect();
    if settings.list_misses {
        found.iter().for_each(|line| println!("{line}"));
    }
    let rate = 100_000.0 * found.len() as f64 / cases.len() as f64;
    println!("sound {name}: {} of {} changed ({rate:.2} in 100,000)", found.len(), cases.len());
    rate
}

/// What `fix` prints: unlike `repair`, it also decodes, and follows the format.
fn through_fix(bytes: &[u8]) -> String {
    let output = Fixer::new().fix(bytes).map_or(bytes.to_vec(), |fixed| fixed.output);
    String::from_utf8_lossy(&output).into_owned()
}

/// Gives each file whole, under its own name.
pub fn sound_files(files: &[PathBuf], settings: &Settings) {
    let harm = |path: &PathBuf| {
        let mut first = None;
        let outcome = Fixer::new().fix_file(path, std::io::sink(), |edit| {
            if edit.applied && (edit.text != edit.seen || edit.decoded_from.is_some()) {
                first.get_or_insert(edit);
            }
        });
        let edit = first.filter(|_| outcome.is_ok_and(|it| it.changed))?;
        Some(format!(
            "harmed, files: {}:{}\t{:?}\t{:?}",
            path.display(),
            edit.line,
            edit.seen,
            edit.text
        ))
    };
    let found: Vec<_> = files.par_iter().filter_map(harm).collect();
    found.iter().filter(|_| settings.list_misses).for_each(|line| println!("{line}"));
    println!("sound files: {} of {} changed", found.len(), files.len());
}
