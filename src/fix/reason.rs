//! Why a text changes, before that is an edit to the input's bytes.

use super::options::Options;
use crate::cleanup::Cleanup;
use crate::format::{self, Change};
use crate::mojibake::Repair;

#[derive(Debug)]
pub enum Reason {
    Repair(Repair),
    Cleanup(Cleanup),
}

impl Reason {
    pub fn repair(&self) -> Option<&Repair> {
        if let Self::Repair(repair) = self { Some(repair) } else { None }
    }
}

impl format::Reason for Reason {
    fn covers(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Repair(own), Self::Repair(other)) => {
                let is_whole = !other.lossy && other.guess.is_none();
                is_whole && own.chain == other.chain && own.confidence <= other.confidence
            }
            (_, other) => other.repair().is_none(),
        }
    }
}

/// Decides whether a repair is applied, and whether with its guesses.
pub fn change(mut repair: Repair, options: &Options) -> Change<Reason> {
    let (mut text, mut texts) = (std::mem::take(&mut repair.replacement), Vec::new());
    if let Some(guess) = &mut repair.guess {
        let likeliest = std::mem::take(&mut guess.replacement);
        texts.push(match options.guess {
            true => (std::mem::replace(&mut text, likeliest), false),
            false => (likeliest, true),
        });
        texts.extend(guess.runners_up.drain(..).map(|text| (text, true)));
    }
    texts.extend(repair.alternatives.drain(..).map(|text| (text, false)));
    Change {
        range: repair.range.clone(),
        text,
        alternatives: texts,
        applied: repair.confidence >= options.min_confidence,
        reasons: vec![Reason::Repair(repair)],
        field: None,
        cell: None,
    }
}
