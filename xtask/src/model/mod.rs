//! Trains the language model from pinned packages, and measures detection on text kept aside.

mod characters;
mod corpus;
mod counts;
mod evaluate;
mod grams;
pub mod legacy_files;
mod messages;
mod samples;
mod transitions;
mod words;

use anyhow::{Result, bail};
use mojiscope::internals::language::format::BIT;
use mojiscope::internals::language::{Language, Script};

use crate::packages::{Packages, Use};
use corpus::Corpus;
pub use messages::translations;

const MODEL_PATH: &str = "assets/model/model.bin";
const SIZE_LIMIT: usize = 6_000_000;

pub fn run(args: &[String]) -> Result<()> {
    match args.first().map(String::as_str) {
        None => train(&Packages::fetch(Use::Train)?),
        Some("evaluate") => evaluate::run(&args[1..]),
        Some(_) => bail!("usage: cargo xtask model [evaluate [--misses] [--catalogs FOLDER]]"),
    }
}

fn train(packages: &Packages) -> Result<()> {
    let corpora: Vec<Corpus> =
        Language::all().map(|language| Corpus::read(packages, language)).collect::<Result<_>>()?;
    let counts: Vec<_> =
        corpora.iter().map(|corpus| counts::count(packages, corpus)).collect::<Result<_>>()?;
    let scripts =
        Script::ALL.map(|(script, _)| grams::estimate(script, &counts[script.languages()]));
    let usage = transitions::Usage::count(packages, &corpora)?;

    let mut sections = Vec::from(characters::table(&scripts, &usage));
    sections.push(usage.transitions());
    sections.extend(scripts.into_iter().flat_map(|script| script.sections));
    sections.push(words::filter(&corpora));
    let mut file = Vec::new();
    for section in sections {
        file.extend(u32::try_from(section.len())?.to_le_bytes());
        file.extend(section);
    }
    println!("{MODEL_PATH}: {} bytes", file.len());
    if file.len() > SIZE_LIMIT {
        bail!("the model is over {SIZE_LIMIT} bytes; lower the budgets in grams.rs");
    }
    Ok(std::fs::write(MODEL_PATH, file)?)
}

/// Bits as the model stores them.
fn quantize(bits: f64) -> u8 {
    (bits * f64::from(BIT)).round() as u8
}
