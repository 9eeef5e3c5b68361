//! Shows what each search for the repair of a text has weighed.

use std::sync::Arc;

use mojiscope::internals::diagnosis::Damage;
use mojiscope::internals::mojibake::{Features, Ranking, WEIGHTS};

const CANDIDATES_SHOWN: usize = 3;

pub fn run(text: &str) {
    Damage::observed(Arc::new(|ranking: &Ranking| print!("{}", describe(ranking)))).of_text(text);
}

/// The cheapest candidates, each with the bits that its features add.
fn describe(ranking: &Ranking) -> String {
    let mut candidates: Vec<_> = ranking.candidates.iter().zip(ranking.chances()).collect();
    candidates.sort_by(|one, other| other.1.total_cmp(&one.1));
    let mut lines = format!("{:?}\n", ranking.candidates[0].edited.text);
    for (candidate, chance) in candidates.into_iter().take(CANDIDATES_SHOWN) {
        let mistake =
            candidate.undoes.map(|it| [it.0.mistake.written.name(), it.0.mistake.read.name()]);
        let (text, mistake) = (&candidate.edited.text, mistake.unwrap_or_default().join(">"));
        let bits = candidate.features.to_array().into_iter().zip(WEIGHTS.to_array());
        let named = Features::NAMES.iter().zip(bits).filter(|(_, (value, _))| *value != 0.0);
        let parts: Vec<_> =
            named.map(|(name, (value, weight))| format!("{name} {:.0}", value * weight)).collect();
        lines += &format!("  {chance:.2} {text:?} {mistake}: {}\n", parts.join(", "));
    }
    lines
}
