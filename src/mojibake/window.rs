//! Lines that are judged together, on all cores, as evidence for each other.
//!
//! Each is first judged by what earlier windows have shown. If this one shows more, those that are
//! not certain are judged again, each by the evidence of all the others.

use std::collections::{HashMap, HashSet};

use rayon::prelude::*;

use super::channel::chain::{Chain, Link};
use super::channel::edited::Draft;
use super::channel::misreadings::Suspect;
use super::evidence::{Evidence, Shown, sample};
use super::line::{self, Judge, Observer, Verdict};
use super::repair::Repair;
use super::score::Cost;
use super::search::budget::{Care, HURRIED, POOLED};
use super::search::prefilter::Signs;
use super::search::ranking::MOST_CONFIDENCE;
use super::search::rounds::Search;
use super::search::shortcut;
use crate::confidence::SURE_ENOUGH;
use crate::encoding::Codec;

const MOST_PASSES: usize = 4;
/// Of more lines than this, a few go first, as they may show a mistake that explains them all.
const MANY_LINES: usize = 64;
const SCOUTS: usize = 16;
/// Fewer lines are not worth a thread of their own, unless they take a search.
const QUICK_LINES_TO_A_TASK: usize = 64;

pub struct Line<'a> {
    pub text: &'a str,
    /// Its index into the window's evidence.
    pub group: usize,
    pub care: &'static Care,
    pub signs: Signs,
}

pub struct Window<'a> {
    pub lines: &'a [Line<'a>],
    pub weights: &'a Cost,
    pub observer: Option<&'a Observer>,
    /// Whether to judge a sample of each group as one text.
    pub is_sampled: bool,
}

#[derive(Default)]
enum State {
    /// Nothing speaks against the line.
    #[default]
    Sound,
    NeedsSearch,
    Judged(Box<Verdict>),
    /// It repeats the line with this index, which counts for both.
    Repeats(usize),
}

impl State {
    fn shown(&self) -> Option<&Shown> {
        match self {
            Self::Judged(verdict) if verdict.shown[0].is_some() => Some(&verdict.shown),
            _ => None,
        }
    }
}

/// What each line has added to the evidence.
#[derive(Default)]
struct Counted {
    /// By index.
    damaged: Vec<(usize, Shown)>,
    is_counted: Vec<bool>,
}

impl Counted {
    fn of(&self, index: usize) -> Option<Shown> {
        let found = self.damaged.binary_search_by_key(&index, |it| it.0);
        let shown = found.map_or(Shown::default(), |found| self.damaged[found].1);
        self.is_counted.get(index).is_some_and(|&it| it).then_some(shown)
    }
}

/// The lines that show a mistake, with their indices.
fn damaged(states: &[State]) -> Vec<(usize, Shown)> {
    states.iter().enumerate().filter_map(|(index, it)| Some((index, *it.shown()?))).collect()
}

impl Window<'_> {
    /// The repairs of each line, with its index. Adds what the lines show to `evidence`.
    pub fn repair(&self, evidence: &mut [Evidence]) -> Vec<(usize, Repair)> {
        let mut states: Vec<_> = self.lines.iter().map(|_| State::Sound).collect();
        let (mut used, mut counted) = (evidence.to_vec(), Counted::default());
        let scouted = self.scout(evidence);
        let mut is_open = vec![true; self.lines.len()];
        for pass in 0..MOST_PASSES {
            let habits = scouted.as_deref().filter(|_| pass == 0).unwrap_or(&used);
            self.pass(&mut states, &is_open, [&used, habits], &counted);
            let mut shown = damaged(&states);
            if pass == 0 && self.is_sampled {
                self.add_samples(&mut shown, &states, evidence);
            }
            let mut learned = evidence.to_vec();
            counted = self.count(shown, &states, &mut learned);
            let accuses: Vec<_> =
                learned.iter().zip(&used).map(|(new, old)| new.accuses_more_than(old)).collect();
            used = learned;
            for (index, (state, line)) in states.iter().zip(self.lines).enumerate() {
                let is_doubtful =
                    matches!(state, State::Judged(it) if !it.repairs.is_empty() && pass == 0);
                let is_certain = matches!(state, State::Judged(it) if it.is_certain && !hides_more(it, line, &used));
                is_open[index] = (accuses[line.group] || is_doubtful) && !is_certain;
            }
            if self.lines.len() < 2 || !is_open.contains(&true) {
                break;
            }
        }
        self.count(damaged(&states), &states, evidence);
        evidence.iter_mut().for_each(Evidence::fade);
        self.collect(states, evidence)
    }

    /// Judges the doubtful lines as a second run would, among the others as they are repaired. In a
    /// text with many kinds of damage, those kinds are rivals that a second run no longer has.
    pub fn reconsider(&self, found: &mut Vec<(usize, Repair)>, groups: usize) {
        let is_sure = |own: &[(usize, Repair)]| own.iter().any(|it| it.1.confidence >= SURE_ENOUGH);
        for _ in 0..MOST_PASSES {
            let (sure, doubtful): (Vec<_>, Vec<_>) =
                found.chunk_by(|one, next| one.0 == next.0).partition(|own| is_sure(own));
            if sure.is_empty() || doubtful.is_empty() {
                return;
            }
            let mut texts: Vec<_> = self.lines.iter().map(|line| line.text.to_owned()).collect();
            for own in sure {
                let repairs: Vec<_> = own.iter().map(|it| it.1.clone()).collect();
                texts[own[0].0] = line::apply(self.lines[own[0].0].text, &repairs);
            }
            let lines = self.lines.iter().zip(&texts).map(|(line, text)| Line {
                text,
                signs: Signs::of(text),
                ..*line
            });
            let repaired = Window { lines: &lines.collect::<Vec<_>>(), observer: None, ..*self };
            let doubtful: HashSet<usize> = doubtful.iter().map(|own| own[0].0).collect();
            let mut later = repaired.repair(&mut vec![Evidence::default(); groups]);
            later.retain(|it| doubtful.contains(&it.0) && it.1.confidence >= SURE_ENOUGH);
            if later.is_empty() {
                return;
            }
            found.retain(|it| later.binary_search_by_key(&it.0, |new| new.0).is_err());
            found.extend(later);
            found.sort_by_key(|it| it.0);
        }
    }

    /// What the first few lines show, if many more would each take a thorough search.
    fn scout(&self, evidence: &[Evidence]) -> Option<Vec<Evidence>> {
        self.lines.get(MANY_LINES).filter(|line| line.care.is_thorough)?;
        let mut scouted = evidence.to_vec();
        Window { lines: &self.lines[..SCOUTS], is_sampled: false, ..*self }.repair(&mut scouted);
        Some(scouted)
    }

    /// Judges the open lines. `counted` is what each has added to `evidence`, if it has. Shortcuts
    /// go by `habits`.
    fn pass(
        &self,
        states: &mut [State],
        is_open: &[bool],
        [evidence, habits]: [&[Evidence]; 2],
        counted: &Counted,
    ) {
        // Without a known mistake there is no shortcut to try, and nothing that is worth a thread.
        let has_known = habits.iter().any(|it| it.of_round(0).all_known().next().is_some());
        let task = if has_known { QUICK_LINES_TO_A_TASK } else { usize::MAX };
        let quick = states.par_iter_mut().zip(self.lines).zip(is_open).with_min_len(task);
        quick.for_each(|((state, line), &is_open)| {
            if is_open && !matches!(state, State::Repeats(_)) {
                let was_damaged = matches!(state, State::Judged(it) if !it.repairs.is_empty());
                *state = match self.shortcut(line, &habits[line.group]) {
                    Some(verdict) => State::Judged(Box::new(verdict)),
                    None => triage(line, &evidence[line.group], was_damaged),
                };
            }
        });
        let (mut firsts, mut searched) = (HashMap::new(), Vec::new());
        for (index, (state, line)) in states.iter_mut().zip(self.lines).enumerate() {
            if matches!(state, State::NeedsSearch) {
                match *firsts.entry((line.text, line.group)).or_insert(index) {
                    first if first < index => *state = State::Repeats(first),
                    _ => searched.push((index, state)),
                }
            }
        }
        let search = |(index, state): (usize, &mut State)| {
            let Line { text, group, care, .. } = self.lines[index];
            let mut others = evidence[group].clone();
            counted.of(index).inspect(|own| others.add(own, -1.0));
            *state = State::Judged(Box::new(self.judge(&others, care).verdict(text)));
        };
        searched.into_par_iter().for_each(search);
    }

    /// The verdict on a line that the mistakes of the others explain.
    fn shortcut(&self, line: &Line, evidence: &Evidence) -> Option<Verdict> {
        let is_habit = self.lines.len() > MANY_LINES && shortcut::habit(evidence).is_some();
        if line.care.is_thorough && !is_habit {
            return None;
        }
        // Sound text often looks odd, and takes less of a search than its mojibake does.
        let (repair, mistakes) = shortcut::repair(line.text, evidence).or_else(|| {
            let (repair, suspect) = shortcut::outer_repair(line.text, evidence)?;
            let is_sound = self.judge(evidence, &HURRIED).verdict(&repair).repairs.is_empty();
            is_sound.then(|| (repair, vec![suspect]))
        })?;
        let mut chain = Chain::default();
        mistakes.iter().for_each(|suspect| chain.prepend(Link::Misread(suspect.mistake)));
        let shown = [0, 1].map(|round| mistakes.get(round).copied());
        Some(Verdict { repairs: vec![trimmed(line.text, repair, chain)], shown, is_certain: true })
    }

    fn judge<'a>(&'a self, evidence: &'a Evidence, care: &'a Care) -> Judge<'a> {
        Judge { search: Search { weights: self.weights, evidence, care }, observer: self.observer }
    }

    /// Where a sample of the lines that show nothing alone has a mistake, lets them all show it.
    fn add_samples(
        &self,
        shown: &mut Vec<(usize, Shown)>,
        states: &[State],
        evidence: &[Evidence],
    ) {
        let mut groups = vec![Vec::new(); evidence.len()];
        for (index, line) in self.lines.iter().enumerate() {
            let is_new = !matches!(states[index], State::Repeats(_)) && !line.signs.is_ascii;
            if is_new && states[index].shown().is_none() {
                groups[line.group].push(index);
            }
        }
        let sampled = groups.par_iter().zip(evidence).filter_map(|(lines, evidence)| {
            let (sample, count) = sample::pool(lines.iter().map(|&index| self.lines[index].text))?;
            let ranking = self.judge(evidence, &POOLED).rank(Draft::of(&sample));
            let is_sure = |&(index, confidence): &(usize, f64)| {
                confidence >= SURE_ENOUGH && ranking.candidates[index].is_complete
            };
            let rounds = ranking.rounds(ranking.choose().filter(is_sure)?.0);
            Some((&lines[..count], [0, 1].map(|round| Some(rounds.get(round)?.0))))
        });
        for (lines, mistakes) in sampled.collect::<Vec<_>>() {
            shown.extend(lines.iter().map(|&index| (index, mistakes)));
        }
        shown.sort_by_key(|it| it.0);
    }

    /// Adds the lines to `evidence`, and tells what was added for each.
    fn count(
        &self,
        damaged: Vec<(usize, Shown)>,
        states: &[State],
        evidence: &mut [Evidence],
    ) -> Counted {
        let mut is_counted = vec![false; states.len()];
        for (index, shown) in &damaged {
            evidence[self.lines[*index].group].add(shown, 1.0);
            is_counted[*index] = true;
        }
        let commonest =
            |it: &Evidence| it.of_round(0).all_known().next().map(|known| known.suspect);
        let commonest: Vec<_> = evidence.iter().map(commonest).collect();
        let mut sound = vec![0.0; evidence.len()];
        for ((line, state), is_counted) in self.lines.iter().zip(states).zip(&mut is_counted) {
            let is_spared = || commonest[line.group].is_some_and(|it| spares(it, line.text));
            let is_new = !*is_counted && !matches!(state, State::Repeats(_));
            if is_new && !line.signs.is_ascii && !is_spared() {
                sound[line.group] += 1.0;
                *is_counted = true;
            }
        }
        evidence.iter_mut().zip(sound).for_each(|(own, count)| own.add(&Shown::default(), count));
        Counted { damaged, is_counted }
    }

    fn collect(&self, mut states: Vec<State>, evidence: &mut [Evidence]) -> Vec<(usize, Repair)> {
        let repeated: HashSet<usize> = states
            .iter()
            .filter_map(|state| if let State::Repeats(first) = state { Some(*first) } else { None })
            .collect();
        for (index, line) in self.lines.iter().enumerate().filter(|it| it.1.signs.may_have_lost) {
            let is_plain =
                states[index].shown().is_none() && !matches!(states[index], State::Repeats(_));
            evidence[line.group].has_question_marks |=
                is_plain && line::report_losses(line.text, &mut Vec::new(), false);
        }
        let mut found = Vec::new();
        for (index, line) in self.lines.iter().enumerate() {
            let mut first = index;
            while let State::Repeats(earlier) = states[first] {
                first = earlier;
            }
            let mut repairs = match &mut states[first] {
                State::Judged(verdict) if !repeated.is_empty() && repeated.contains(&first) => {
                    verdict.repairs.clone()
                }
                State::Judged(verdict) => std::mem::take(&mut verdict.repairs),
                _ => Vec::new(),
            };
            if line.signs.may_have_lost {
                line::report_losses(
                    line.text,
                    &mut repairs,
                    evidence[line.group].has_question_marks,
                );
            }
            found.extend(repairs.into_iter().map(|repair| (index, repair)));
        }
        found
    }
}

/// Whether the other lines have an earlier mistake that this one may have too.
fn hides_more(verdict: &Verdict, line: &Line, evidence: &[Evidence]) -> bool {
    verdict.shown[1].is_none() && evidence[line.group].of_round(1).expected().is_some()
}

/// Whether a mistake leaves `text` as it is, so that the text is no evidence against it.
fn spares(suspect: Suspect, text: &str) -> bool {
    match (suspect.mistake.written.codec(), suspect.mistake.read.codec()) {
        (Codec::Single(written), Codec::Single(read)) => {
            text.chars().all(|c| read.byte(c).and_then(|byte| written.char(byte)) == Some(c))
        }
        _ => false,
    }
}

/// What can be told of a line without a search.
fn triage(line: &Line, evidence: &Evidence, was_damaged: bool) -> State {
    let Line { text, care, signs, .. } = *line;
    let is_expected =
        || evidence.of_round(0).expected().is_some_and(|it| !spares(it.suspect, text));
    let is_suspect = care.is_thorough || was_damaged || signs.looks_odd || is_expected();
    if is_suspect && !signs.is_ascii || signs.is_wide { State::NeedsSearch } else { State::Sound }
}

/// The repair of all of `line`, without the ASCII at its ends.
fn trimmed(line: &str, mut repair: String, chain: Chain) -> Repair {
    let is_kept = |(old, new): &(u8, u8)| old == new && old.is_ascii();
    let start = line.bytes().zip(repair.bytes()).take_while(is_kept).count();
    let ends = line[start..].bytes().rev().zip(repair[start..].bytes().rev());
    let after = ends.take_while(is_kept).count();
    repair.truncate(repair.len() - after);
    repair.drain(..start);
    Repair::new(start..line.len() - after, repair, chain, MOST_CONFIDENCE)
}
