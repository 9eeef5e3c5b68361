//! Measures detection on text that the model was not trained on.

use std::collections::BTreeMap;
use std::path::Path;

use anyhow::{Result, bail, ensure};
use fastrand::Rng;
use mojiscope::Encoding;
use mojiscope::detect;
use mojiscope::internals::language::Language;

use super::corpus::Corpus;
use super::samples::{self, Sample, Tier};
use super::translations;
use crate::packages::{Packages, Use, files};

/// Samples of each tier, for each pair of a language and an encoding.
const ROUNDS: usize = 25;
const TIERS: [(&str, Tier); 6] = [
    ("files", Tier::File),
    ("damaged files", Tier::Damaged),
    ("mixed files", Tier::Mixed),
    ("24 characters", Tier::Snippet(24)),
    ("8 characters", Tier::Snippet(8)),
    ("3 characters", Tier::Snippet(3)),
];
const FAMILIES: [&str; 3] = ["web legacy", "other legacy", "Unicode"];
const CONFIDENCE_BANDS: [f64; 5] = [0.0, 0.5, 0.7, 0.9, 0.99];
/// Of the answers at 0.9 or more, this share must be right.
const CALIBRATION_FLOOR: f64 = 0.97;

#[derive(Clone, Copy, Default)]
struct Tally {
    right: u32,
    all: u32,
}

impl Tally {
    fn add(&mut self, right: bool) {
        self.right += u32::from(right);
        self.all += 1;
    }

    fn share(self) -> f64 {
        f64::from(self.right) / f64::from(self.all)
    }
}

impl std::fmt::Display for Tally {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        if self.all == 0 {
            return write!(f, "{:17}", "");
        }
        write!(f, "{:6.2}% of {:<6}", 100.0 * self.share(), self.all)
    }
}

#[derive(Default)]
struct Results {
    list_misses: bool,
    tiers: [[Tally; FAMILIES.len()]; TIERS.len()],
    bands: [Tally; CONFIDENCE_BANDS.len()],
    sure: Tally,
    confusions: BTreeMap<String, u32>,
}

pub fn run(args: &[String]) -> Result<()> {
    let mut results = Results::default();
    let (mut catalogs, mut has_files, mut used) = (None, false, Use::Report);
    let mut args = args.iter();
    while let Some(flag) = args.next() {
        match flag.as_str() {
            "--misses" => results.list_misses = true,
            "--catalogs" => catalogs = args.next().map(Path::new),
            "--files" => has_files = true,
            "--tune" => used = Use::Tune,
            _ => bail!(
                "unknown flag {flag}; there are --misses, --catalogs FOLDER, and --files with --tune"
            ),
        }
    }
    if has_files {
        return super::legacy_files::run(used, results.list_misses);
    }
    let packages = catalogs.is_none().then(|| Packages::fetch(Use::Train)).transpose()?;
    // These two are other spellings of a language's text, and have none of their own.
    for language in Language::all().filter(|it| !["he-visual", "ja-halfwidth"].contains(&it.tag()))
    {
        let sentences = match (&packages, catalogs) {
            (Some(packages), _) => Corpus::read(packages, language)?.kept_aside,
            (None, folder) => catalog_messages(folder.unwrap_or(Path::new("")), language)?,
        };
        let [web, other] = samples::encodings_of(language.tag());
        for (family, names) in
            [web, other, samples::UNICODE.split(' ').collect()].into_iter().enumerate()
        {
            for name in names {
                results.measure(language, name.parse()?, family, &sentences)?;
            }
        }
    }
    results.print();
    ensure!(
        results.sure.share() >= CALIBRATION_FLOOR,
        "answers at 0.9 or more are right too seldom"
    );
    Ok(())
}

/// Up to 2,000 translated messages from a folder such as `/usr/share/locale`.
fn catalog_messages(folder: &Path, language: Language) -> Result<Vec<String>> {
    let locale = language.tag().replace("-Hans", "_CN").replace("-Hant", "_TW");
    let mut messages = Vec::new();
    for path in files(&folder.join(locale), &["mo"]) {
        messages.extend(
            translations(&path)?.into_iter().filter(|text| !text.contains(char::is_control)),
        );
    }
    Rng::with_seed(0).shuffle(&mut messages);
    messages.truncate(2000);
    Ok(messages)
}

impl Results {
    fn measure(
        &mut self,
        language: Language,
        encoding: Encoding,
        family: usize,
        sentences: &[String],
    ) -> Result<()> {
        let sentences: Vec<_> =
            sentences.iter().filter_map(|text| samples::spell(text, encoding)).collect();
        if sentences.len() < 10 {
            return Ok(());
        }
        let mut rng = Rng::with_seed(language.index() as u64);
        for (tier, (name, kind)) in TIERS.into_iter().enumerate() {
            for _ in 0..ROUNDS {
                let Some(Sample { text, intact, shown }) =
                    Sample::new(kind, &sentences, encoding, &mut rng)
                else {
                    continue;
                };
                let detection = detect(&shown);
                let legacy = detection
                    .candidates
                    .iter()
                    .map(|it| it.encoding)
                    .find(|&it| it != Encoding::UTF_8);
                let found = if kind == Tier::Mixed { legacy } else { detection.encoding };
                let reading = found.map(|found| found.decode(&intact)).unwrap_or_default();
                let right =
                    reading == encoding.decode(&intact) && detection.mixed == (kind == Tier::Mixed);
                self.tiers[tier][family].add(right);
                // A mixed input's confidence is a share of its text, not a chance.
                if kind != Tier::Mixed {
                    self.bands[CONFIDENCE_BANDS
                        .partition_point(|&floor| floor <= detection.confidence)
                        - 1]
                    .add(right);
                    if detection.confidence >= 0.9 {
                        self.sure.add(right);
                    }
                }
                if right {
                    continue;
                }
                let found =
                    found.or(detection.encoding).map_or("binary", Encoding::name).to_owned()
                        + if detection.mixed { ", mixed" } else { "" };
                *self.confusions.entry(format!("{encoding} as {found}")).or_default() += 1;
                if self.list_misses {
                    let at = text.chars().zip(reading.chars()).take_while(|(a, b)| a == b).count();
                    let near = |text: &str| {
                        text.chars().skip(at.saturating_sub(15)).take(36).collect::<String>()
                    };
                    let (tag, confidence) = (language.tag(), detection.confidence);
                    println!(
                        "{name}\t{tag}\t{encoding}\t{found}\t{confidence:.2}\t{:?}\t{:?}",
                        near(&text),
                        near(&reading)
                    );
                }
            }
        }
        Ok(())
    }

    fn print(&self) {
        println!("{:15}{}", "", FAMILIES.map(|family| format!("{family:19}")).concat());
        for ((name, _), tallies) in TIERS.iter().zip(&self.tiers) {
            println!("{name:15}{}", tallies.map(|tally| format!("{tally}  ")).concat());
        }
        for (floor, tally) in CONFIDENCE_BANDS.iter().zip(self.bands) {
            println!("confidence from {floor:.2}  {tally}");
        }
        println!("0.90 or more          {}", self.sure);
        let mut confusions: Vec<_> = self.confusions.iter().collect();
        confusions.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
        confusions.iter().take(12).for_each(|(pair, count)| println!("{count:5} {pair}"));
    }
}
