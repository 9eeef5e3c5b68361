//! The mojibake of an input: what its lines show together, and the repairs that follow from that.

use std::sync::Arc;

use rayon::prelude::*;

use super::findings::Findings;
use super::sift::{Line, Text, sift};
use super::survey::Survey;
use crate::confidence::SURE_ENOUGH;
use crate::mojibake::{
    self, Chain, Evidence, Explanation, Mesh, Mistake, Observer, Repair, apply, undo_wide,
    wide_mistake,
};

/// An input of up to so many bytes is sifted with the fine mesh.
pub const SMALL_INPUT: usize = 64 << 10;
/// How much misread wide text is one repair.
const WIDE_PIECE: usize = 256 << 10;

#[derive(Default)]
pub struct Damage {
    /// The chain to undo, instead of finding one.
    given: Option<Chain>,
    pub(super) findings: Findings,
    /// How many bytes of text have been weighed.
    pub(super) size: usize,
    /// A mistake that has garbled all of the text, line ends included, and the confidence in it.
    wide: Option<(Mistake, f64)>,
    /// Is told of each ranking, while weights are fitted.
    observer: Option<Arc<Observer>>,
}

impl Damage {
    pub fn new(given: Option<Chain>) -> Self {
        Self { given, ..Self::default() }
    }

    /// The same, with what the input's neighbours have shown.
    pub fn knowing(self, evidence: Evidence) -> Self {
        Self { findings: Findings::knowing(evidence), ..self }
    }

    #[cfg(feature = "internals")]
    pub fn observed(observer: Arc<Observer>) -> Self {
        Self { observer: Some(observer), ..Self::default() }
    }

    pub fn is_given(&self) -> bool {
        self.given.is_some()
    }

    pub fn mesh(&self) -> Mesh {
        if self.size <= SMALL_INPUT { Mesh::Fine } else { Mesh::Coarse }
    }

    /// About how many distinct suspects there were, if they were too varied to weigh them all.
    pub fn skimmed(&self) -> Option<u64> {
        self.findings.skimmed
    }

    /// Weighs more texts of the input, and returns their repairs, each with its text's index.
    pub fn learn(&mut self, texts: &[Text]) -> Vec<(usize, Repair)> {
        self.size += texts.iter().map(|it| it.text.len()).sum::<usize>();
        let lines = sift(texts, self.mesh());
        if self.given.is_none() && lines.iter().any(|it| it.cue.is_some() || it.signs.may_have_lost)
        {
            let mut survey = Survey::new(self.mesh());
            survey.add(&lines);
            let mut census = survey.judge(&self.findings, self.observer.as_deref());
            census.add(&lines);
            census.conclude(&mut self.findings);
        }
        self.of_lines(&lines)
    }

    /// The repairs of texts that have been weighed, each with its text's index.
    pub fn repairs(&self, texts: &[Text]) -> Vec<(usize, Repair)> {
        self.of_lines(&sift(texts, self.mesh()))
    }

    fn of_lines(&self, lines: &[Line]) -> Vec<(usize, Repair)> {
        let Some(chain) = &self.given else {
            return self.findings.repairs(lines, self.mesh(), self.observer.as_deref());
        };
        let replay = |line: &Line| {
            let (owner, start) = (line.owner, line.start);
            chain.repairs(line.text).into_iter().map(move |it| (owner, it.after(start)))
        };
        lines.par_iter().with_min_len(64).flat_map_iter(replay).collect()
    }

    /// Looks at the start of running text for a mistake that has garbled its line ends too, as swapped
    /// UTF-16 does. Returns whether it has one.
    pub fn check_for_wide(&mut self, head: &str) -> bool {
        self.wide = match &self.given {
            Some(chain) => {
                chain.mistakes().next_back().filter(|it| !it.spares_ascii()).map(|it| (it, 1.0))
            }
            None => wide_mistake(head, self.observer.as_deref()),
        };
        self.wide.is_some()
    }

    /// The repairs of the start of a text that has that mistake, and the length of that start. If `more`
    /// follows, the rest must be given again. Where the mistake ends, it is forgotten.
    pub fn repair_wide(&mut self, text: &str, more: bool) -> (Vec<Repair>, usize) {
        // A BOM belongs to the file that the misread text was saved in.
        let has_bom = self.wide.is_some() && text.starts_with('\u{FEFF}');
        let (mut repairs, mut done) = (Vec::new(), if has_bom { '\u{FEFF}'.len_utf8() } else { 0 });
        while let Some((mistake, confidence)) = self.wide
            && text.len() - done > if more { WIDE_PIECE } else { 0 }
        {
            let rest = &text[done..];
            let end = (0..=WIDE_PIECE.min(rest.len()))
                .rfind(|&end| rest.is_char_boundary(end))
                .unwrap_or(0);
            let Some((undone, length)) = undo_wide(&rest[..end], mistake, end < rest.len()) else {
                self.wide = None;
                break;
            };
            let earlier = Self::new(self.given.as_ref().map(Chain::before_last))
                .learn(&[Text { text: &undone, scope: None }]);
            let earlier: Vec<_> = earlier.into_iter().map(|it| it.1).collect();
            let sure = earlier.iter().filter(|it| it.confidence >= SURE_ENOUGH).map(|it| &it.chain);
            let chain = sure
                .max_by_key(|it| it.mistakes().count())
                .cloned()
                .unwrap_or_default()
                .then(mistake);
            repairs.push(Repair::new(
                done..done + length,
                apply(&undone, &earlier),
                chain,
                confidence,
            ));
            done += length;
        }
        (repairs, done)
    }

    pub fn is_wide(&self) -> bool {
        self.wide.is_some()
    }

    /// The repairs of a whole running text, in order.
    pub fn of_text(mut self, text: &str) -> Vec<Repair> {
        self.check_for_wide(text);
        let (mut repairs, done) = self.repair_wide(text, false);
        let rest = self.learn(&[Text { text: &text[done..], scope: None }]);
        repairs.extend(rest.into_iter().map(|it| it.1.after(done)));
        repairs
    }
}

/// The likely explanations of `text`, best first; none if nothing suggests damage.
pub fn explain(text: &str) -> Vec<Explanation> {
    mojibake::explanations(text, &Damage::default().of_text(text))
}
