//! The repairs of one line: marking its losses, searching it, and choosing from the ranking.

use super::channel::chain::{Chain, Link, Loss, Mistake};
use super::channel::decomposed::Composed;
use super::channel::edited::GappedText;
use super::channel::misreadings::Suspect;
use super::channel::{LOST, losses, wide};
use super::evidence::{Evidence, Shown};
use super::repair::{Mended, Repair};
use super::search::effort::{HURRIED, POOLED, SearchEffort};
use super::search::ranking::{MOST_CONFIDENCE, Ranking};
use super::search::rounds::Search;
use super::search::shortcut;
use super::sift::{Mesh, Signs};
use crate::confidence::SURE_ENOUGH;
use crate::language::Plausibility;

/// A repair that is less likely is not offered, and a rival that is less likely is not named.
const WORTH_SHOWING: f64 = 0.2;
const WORTH_NAMING: f64 = 0.02;
/// A mistake that is less likely is not looked for in the other lines.
const WORTH_FOLLOWING: f64 = 0.01;
/// The confidence in a loss that is told by rule, as debris and question marks are.
const BY_RULE: f64 = 0.95;
/// Where a line with many kinds of damage is cut, by preference.
const SEPARATORS: [&[char]; 2] = [&[',', ';', '\t'], &[' ']];
/// More parts than this are searched in a hurry, as so many lines would be.
const MANY_PARTS: usize = 64;

/// Is told of each ranking, so that weights can be fitted to them.
pub type Observer = dyn Fn(&Ranking) + Send + Sync;

#[derive(Clone, Default)]
pub struct Verdict {
    pub repairs: Vec<Repair>,
    /// The mistakes that are sure.
    pub shown: Shown,
    /// Whether no evidence would change it.
    pub is_certain: bool,
    /// The last mistake of the best repair, sure or not, and the confidence in that repair.
    pub lead: Option<(Mistake, f64)>,
}

impl Verdict {
    fn is_sure(&self) -> bool {
        self.shown[0].is_some()
    }

    /// For a repair of all of `line` by tables. `mistakes` go from the last made to the first.
    fn of_tables(line: &str, mut repair: String, mistakes: &[Suspect]) -> Self {
        let mut chain = Chain::default();
        mistakes.iter().for_each(|suspect| chain.prepend(Link::Misread(suspect.mistake)));
        // The ASCII at both ends is no part of the repair.
        let is_kept = |(old, new): &(u8, u8)| old == new && old.is_ascii();
        let start = line.bytes().zip(repair.bytes()).take_while(is_kept).count();
        let ends = line[start..].bytes().rev().zip(repair[start..].bytes().rev());
        let after = ends.take_while(is_kept).count();
        repair.truncate(repair.len() - after);
        repair.drain(..start);
        Self {
            repairs: vec![Repair::new(start..line.len() - after, repair, chain, MOST_CONFIDENCE)],
            shown: [0, 1].map(|round| mistakes.get(round).copied()),
            is_certain: true,
            lead: Some((mistakes[0].mistake, MOST_CONFIDENCE)),
        }
    }
}

pub struct Judge<'a> {
    search: Search<'a>,
    observer: Option<&'a Observer>,
}

impl<'a> Judge<'a> {
    pub fn new(
        evidence: &'a Evidence,
        effort: &'a SearchEffort,
        observer: Option<&'a Observer>,
    ) -> Self {
        Self { search: Search { evidence, effort }, observer }
    }

    /// The verdict on a line that the known mistakes explain from end to end.
    pub fn by_tables(&self, line: &str, signs: Signs) -> Option<Verdict> {
        let (repair, mistakes) = shortcut::repair(line, signs, self.search.evidence)?;
        Some(Verdict::of_tables(line, repair, &mistakes))
    }

    /// The verdict on a line that is whole UTF-8 under a Western code page, and hides nothing more.
    fn by_proof(&self, line: &str) -> Option<Verdict> {
        let evidence = self.search.evidence;
        let (repair, suspect) = shortcut::outer_repair(line, evidence)?;
        let mesh = if self.search.effort.is_thorough { Mesh::Fine } else { Mesh::Coarse };
        let is_sound = evidence.of_round(1).expected().is_none()
            && mesh.cue(&repair, Signs::of(&repair)).is_none();
        is_sound.then(|| Verdict::of_tables(line, repair, &[suspect]))
    }

    /// The sure mistakes of many lines that are judged as one text.
    pub fn of_pool(&self, lines: &str) -> Option<Shown> {
        let ranking = Self { search: Search { effort: &POOLED, ..self.search }, ..*self }
            .rank(GappedText::of(lines));
        let is_sure = |&(index, confidence): &(usize, f64)| {
            confidence >= SURE_ENOUGH && ranking.candidates[index].is_complete
        };
        let rounds = ranking.rounds(ranking.choose().filter(is_sure)?.0);
        Some([0, 1].map(|round| Some(rounds.get(round)?.0)))
    }

    pub(super) fn rank(&self, seen: GappedText) -> Ranking {
        let ranking = self.search.rank(seen);
        self.observer.inspect(|observer| observer(&ranking));
        ranking
    }

    pub fn verdict(&self, line: &str) -> Verdict {
        if let Some(verdict) = self.by_proof(line) {
            return verdict;
        }
        let plain = self.as_it_is(line);
        let Some(composed) = Composed::of(line) else { return plain };
        let mut other = self.as_it_is(&composed.text);
        // A table of decomposed letters would pass for mojibake that has lost bytes.
        if !other.is_sure() || other.repairs.iter().any(|repair| repair.lossy) {
            return plain;
        }
        // windows-1258 has marks of its own, so its mojibake only looks decomposed.
        let bits =
            |text: &str, it: &Verdict| Plausibility::of(&apply(text, &it.repairs)).bits.least;
        if plain.is_sure() && bits(line, &plain) <= bits(&composed.text, &other) {
            return plain;
        }
        for repair in &mut other.repairs {
            let Some(range) = composed.as_given(repair.range.clone()) else { return plain };
            repair.range = range;
        }
        other
    }

    fn as_it_is(&self, line: &str) -> Verdict {
        let marked = mark_losses(line);
        let is_searched = !line.is_ascii() || wide::is_marked(line);
        let ranking = is_searched.then(|| self.rank(marked.edited.gapped()));
        if ranking.as_ref().is_some_and(|ranking| ranking.is_tangled)
            && let Some(verdict) = self.in_parts(line)
        {
            return verdict;
        }
        let choice = ranking.as_ref().and_then(|it| Some((it, it.choose()?)));
        let lead = choice.filter(|it| it.1.1 >= WORTH_FOLLOWING);
        let lead = lead
            .map(|(ranking, (index, confidence))| (ranking.rounds(index)[0].0.mistake, confidence));
        let least = if marked.spans.is_empty() { WORTH_SHOWING } else { SURE_ENOUGH };
        let Some((ranking, (index, confidence))) = choice.filter(|it| it.1.1 >= least) else {
            return Verdict { repairs: marked.repairs(BY_RULE, &[]), lead, ..Verdict::default() };
        };
        let mut rivals: Vec<_> =
            ranking.chances().into_iter().zip(&ranking.candidates).skip(1).collect();
        rivals.retain(|rival| rival.0 >= WORTH_NAMING);
        rivals.sort_by(|one, other| other.0.total_cmp(&one.0));
        let mut rivals: Vec<_> = rivals.iter().map(|rival| rival.1.edited.marked()).collect();
        rivals.dedup();
        rivals.retain(|rival| *rival != ranking.candidates[index].edited.marked());
        let rounds = ranking.rounds(index);
        let sure = |round: usize| Some(rounds.get(round)?.0).filter(|_| confidence >= SURE_ENOUGH);
        Verdict {
            repairs: mend(marked, ranking, index).repairs(confidence, &rivals),
            shown: [sure(0), sure(1)],
            is_certain: confidence >= MOST_CONFIDENCE && index == ranking.best(),
            lead,
        }
    }

    /// The verdicts on its fields, or else on its words, as one.
    fn in_parts(&self, line: &str) -> Option<Verdict> {
        let parts = SEPARATORS.iter().map(|&separators| line.split_inclusive(separators));
        let parts = parts.into_iter().find(|parts| parts.clone().nth(1).is_some())?;
        let (mut all, mut offset) = (Verdict { is_certain: true, ..Verdict::default() }, 0);
        let effort =
            if parts.clone().nth(MANY_PARTS).is_some() { &HURRIED } else { self.search.effort };
        let judge = Judge { search: Search { effort, ..self.search }, ..*self };
        for part in parts {
            let Verdict { repairs, shown, lead, .. } = judge.as_it_is(part);
            all.repairs.extend(repairs.into_iter().map(|repair| repair.after(offset)));
            all.shown = if all.is_sure() { all.shown } else { shown };
            all.lead = all.lead.or(lead);
            offset += part.len();
        }
        Some(all)
    }
}

/// `line` with U+FFFD for the losses that show without any search.
pub fn mark_losses(line: &str) -> Mended {
    let mut mended = Mended::new(line);
    if let Some(edited) = losses::mark_fills(mended.edited.gapped()) {
        mended.take(Link::Lost(Loss::DebugFill), edited);
    }
    if let Some((mistake, edited)) = losses::mark_misread_marks(mended.edited.gapped()) {
        mended.take(Link::Misread(mistake), edited);
        let misread = mended.spans.iter_mut().filter(|it| it.chain.mistakes().next().is_some());
        misread.for_each(|span| span.chain.prepend(Link::Lost(Loss::Replaced)));
    } else if let Some(edited) = losses::mark_debris(mended.edited.gapped(), false) {
        mended.take(Link::Lost(Loss::Replaced), edited);
    }
    mended
}

/// `marked` with the rounds of one candidate undone.
pub fn mend(mut marked: Mended, ranking: &Ranking, index: usize) -> Mended {
    for (suspect, edited) in ranking.rounds(index) {
        marked.take(Link::Misread(suspect.mistake), edited.clone());
    }
    // U+FFFD that was itself misread, as in `ï¿½`, tells of an earlier decoder.
    let marks = |index: usize| ranking.candidates[index].edited.text.matches(LOST).count();
    let is_revealed = marks(index) > marks(0)
        && ranking.candidates[index].features.spoiled == 0.0
        && ranking.rounds(index).iter().all(|it| it.0.mistake.spares_ascii());
    if is_revealed {
        marked.blame(Link::Lost(Loss::Replaced));
    }
    if let Some(edited) = losses::mark_debris(marked.edited.gapped(), is_revealed) {
        marked.take(Link::Lost(Loss::Replaced), edited);
    }
    marked
}

/// Adds the losses that change nothing and are damage all the same: U+FFFD, and `?` for lost text.
/// `is_known` tells that other lines have such question marks.
pub fn report_losses(line: &str, repairs: &mut Vec<Repair>, is_known: bool) {
    let marks =
        line.find(LOST).zip(line.rfind(LOST)).map(|(first, last)| first..last + LOST.len_utf8());
    let is_repaired = repairs.iter().any(|repair| repair.confidence >= SURE_ENOUGH);
    let (range, loss, confidence) = match (marks, is_repaired) {
        (_, true) => return,
        (Some(range), _) => (range, Loss::Replaced, 1.0),
        (None, _) => match losses::question_marks(line, is_known) {
            Some(range) => (range, Loss::QuestionMarks, BY_RULE),
            None => return,
        },
    };
    let (seen, chain) = (line[range.clone()].to_owned(), Chain::of(vec![Link::Lost(loss)]));
    *repairs = vec![Repair { lossy: true, ..Repair::new(range, seen, chain, confidence) }];
}

/// Whether a line has lost text to `?`, on its own evidence.
pub fn has_question_marks(line: &str) -> bool {
    losses::question_marks(line, false).is_some() && !line.contains(LOST)
}

/// `text` with its sure repairs.
pub fn apply(text: &str, repairs: &[Repair]) -> String {
    let (mut out, mut done) = (String::with_capacity(text.len()), 0);
    for repair in repairs.iter().filter(|repair| repair.confidence >= SURE_ENOUGH) {
        out.extend([&text[done..repair.range.start], &repair.replacement]);
        done = repair.range.end;
    }
    out + &text[done..]
}
