//! The ranked explanations of one text.

use super::channel::LOST;
use super::channel::chain::{Chain, Link};
use super::channel::decomposed::Composed;
use super::channel::edited::{Edited, GappedText};
use super::channel::recover_bytes::recover;
use super::evidence::Evidence;
use super::line::{apply, mark_losses, mend};
use super::repair::Repair;
use super::search::effort::PATIENT;
use super::search::rounds::Search;
use crate::confidence::SURE_ENOUGH;
use crate::encoding::Encoding;

/// Rivals are looked for on this many characters.
const LONGEST: usize = 1000;
const MOST_EXPLANATIONS: usize = 6;
/// A rival that is less likely is not shown.
const LEAST_CONFIDENCE: f64 = 1e-5;

/// One explanation of a text.
#[derive(Clone, Debug)]
pub struct Explanation {
    /// The repaired text.
    pub text: String,
    /// From 0 to 1. What all of them leave is the chance that the text is right as it is.
    pub confidence: f64,
    /// Whether the repair has U+FFFD for something lost.
    pub lossy: bool,
    /// Whether this is what `fix` does. If so, it is the first.
    pub is_applied: bool,
    /// Of the largest damaged part, if parts differ. It also gives the sentence and the advice.
    pub chain: Chain,
    /// How that part came about, from the original to what is seen.
    pub steps: Vec<Step>,
}

/// One link at work: `before` was written as `bytes`, which were read as `after`.
#[derive(Clone, Debug)]
pub struct Step {
    pub link: Link,
    pub before: String,
    /// `None` for each byte that is lost. Empty if the link is a loss.
    pub bytes: Vec<Option<u8>>,
    pub after: String,
}

/// The likely explanations of `text`, best first; none if nothing suggests damage. `repairs` are those
/// that its diagnosis gives.
pub fn explanations(text: &str, repairs: &[Repair]) -> Vec<Explanation> {
    let sure = repairs.iter().filter(|repair| repair.confidence >= SURE_ENOUGH);
    let applied = sure.rev().max_by_key(|repair| repair.range.len()).map(|largest| {
        let (seen, chain) = (&text[largest.range.clone()], largest.chain.clone());
        let found = Explanation::new(apply(text, repairs), seen, chain, largest.confidence);
        Explanation { is_applied: true, lossy: repairs.iter().any(|it| it.lossy), ..found }
    });
    let mut ranked = Vec::from_iter(applied);
    // The applied repair may rest on several lines, of which the rivals know nothing.
    let mut left = 1.0 - ranked.first().map_or(0.0, |applied| applied.confidence);
    for mut rival in rivals(text) {
        if ranked.len() < MOST_EXPLANATIONS && ranked.iter().all(|known| known.text != rival.text) {
            rival.confidence = rival.confidence.min(left);
            left -= rival.confidence;
            ranked.push(rival);
        }
    }
    ranked
}

/// The candidates for the text as one line, the likeliest first.
fn rivals(text: &str) -> Vec<Explanation> {
    let end = text.char_indices().nth(LONGEST).map_or(text.len(), |(at, _)| at);
    let line = text[..end].trim_end_matches(['\r', '\n']);
    let marked = mark_losses(line);
    let search = Search { evidence: &Evidence::default(), effort: &PATIENT };
    let ranking = search.rank(marked.edited.gapped());
    let mut chances: Vec<_> = ranking.chances().into_iter().enumerate().skip(1).collect();
    chances.retain(|&(_, chance)| chance >= LEAST_CONFIDENCE);
    chances.sort_by(|one, other| other.1.total_cmp(&one.1));
    let rival = |(index, chance)| {
        let mended = mend(marked.clone(), &ranking, index);
        let span = mended.spans.iter().max_by_key(|span| span.source.len())?;
        let repair = match end < text.len() {
            true => span.chain.replay(text).edited.marked(),
            false => mended.edited.marked() + &text[line.len()..],
        };
        Some(Explanation::new(repair, &line[span.source.clone()], span.chain.clone(), chance))
    };
    chances.into_iter().take(2 * MOST_EXPLANATIONS).filter_map(rival).collect()
}

impl Explanation {
    fn new(text: String, seen: &str, chain: Chain, confidence: f64) -> Self {
        let steps = chain.steps(seen);
        Self { lossy: text.contains(LOST), text, confidence, is_applied: false, chain, steps }
    }
}

impl Chain {
    /// How it led to `seen`, from the original on.
    pub fn steps(&self, seen: &str) -> Vec<Step> {
        let last = self.links.last();
        let is_fruitless = || last.is_some_and(|last| last.undo(GappedText::of(seen)).is_none());
        let composed = Composed::of(seen).filter(|_| is_fruitless());
        let mut after =
            Edited::unchanged(GappedText::of(composed.as_ref().map_or(seen, |it| &it.text)));
        let mut steps = Vec::new();
        for &link in self.links.iter().rev() {
            let before = link.undo(after.gapped()).unwrap_or_else(|| after.clone());
            let mut cells = Vec::new();
            if let Link::Misread(mistake) = link {
                recover(
                    after.gapped(),
                    mistake.read,
                    mistake.written == Encoding::UTF_8,
                    &mut cells,
                );
            }
            let bytes = cells.iter().map(|cell| cell.is_byte().then_some(cell.byte)).collect();
            steps.insert(0, Step { link, before: before.marked(), bytes, after: after.marked() });
            after = before;
        }
        steps
    }
}
