//! Weighs the suspects of one scope together, and finds the few mistakes that explain them.
//!
//! 1. Each suspect is judged alone. A few scouts go first, as they may show a mistake that explains
//!    the rest by tables.
//! 2. A census adds the lines that look fine, but that a mistake found so far would change.
//! 3. The lines of each such mistake are judged as one text, in which small gains add up, and in
//!    which one cause that explains every word beats a near one that explains most.
//! 4. Each line that is not certain is judged again, by the evidence of all the others.

use std::collections::HashSet;

use rayon::prelude::*;

use super::sample::Kept;
use crate::encoding::Encoding;
use crate::mojibake::{
    Evidence, HURRIED, Judge, Mistake, Observer, SearchEffort, Shown, THOROUGH, Verdict,
};

/// Of more suspects than this, [`SCOUTS`] go first.
const MANY: usize = 64;
const SCOUTS: usize = 16;
/// Of more suspects than this, only the scouts get a thorough search.
const MOST_SEARCHED_THOROUGHLY: usize = 512;
/// Fewer lines are judged in less time than it takes to hand them to a thread.
const LINES_TO_A_TASK: usize = 8;
/// How many mistakes a census is taken for.
const MOST_LEADS: usize = 4;
/// How many bytes of words are judged as one text.
const POOL: usize = 600;
/// How often the lines are judged again, if their verdicts keep changing.
const MOST_ROUNDS: usize = 3;

/// A distinct line, and what is known of it.
pub struct Case {
    pub line: Kept,
    /// How many distinct lines it stands for.
    weight: f32,
    /// `None` until it is judged.
    pub verdict: Option<Verdict>,
    /// What it adds to the evidence: its verdict's mistakes, or those of its pool.
    shown: Shown,
}

pub struct Inquiry<'a> {
    pub cases: Vec<Case>,
    /// The lines beyond ASCII that no case stands for.
    pub others: f32,
    /// The mistakes that the suspects show or hint at, the strongest first.
    pub leads: Vec<Mistake>,
    /// Whether the cases have every line that a lead affects.
    has_census: bool,
    /// What is known besides these lines.
    prior: Evidence,
    effort: &'static SearchEffort,
    observer: Option<&'a Observer>,
}

impl<'a> Inquiry<'a> {
    /// Judges each suspect alone. Each stands for `scale` distinct lines.
    pub fn open(
        suspects: Vec<Kept>,
        scale: f32,
        prior: Evidence,
        observer: Option<&'a Observer>,
    ) -> Self {
        let effort = if suspects.len() <= MOST_SEARCHED_THOROUGHLY { &THOROUGH } else { &HURRIED };
        let case = |line| Case { line, weight: scale, verdict: None, shown: Shown::default() };
        let cases: Vec<_> = suspects.into_iter().map(case).collect();
        let mut inquiry = Self {
            cases,
            others: 0.0,
            leads: Vec::new(),
            has_census: false,
            prior,
            effort,
            observer,
        };
        let first = if inquiry.cases.len() > MANY { SCOUTS } else { inquiry.cases.len() };
        let (scouts, rest) = inquiry.cases.split_at_mut(first);
        let prior = &inquiry.prior;
        judge_all(scouts, |case| {
            Some(Judge::new(prior, &THOROUGH, observer).verdict(&case.line.text))
        });
        if !rest.is_empty() {
            let mut scouted = prior.clone();
            scouts.iter().for_each(|case| scouted.add(&case.shown, 1.0));
            judge_all(rest, |Case { line, .. }| {
                let by_tables =
                    Judge::new(&scouted, effort, observer).by_tables(&line.text, line.signs);
                by_tables.or_else(|| Some(Judge::new(prior, effort, observer).verdict(&line.text)))
            });
        }
        inquiry.leads = inquiry.strongest_leads();
        inquiry
    }

    /// The mistakes by the sum of their confidences.
    fn strongest_leads(&self) -> Vec<Mistake> {
        let mut leads: Vec<(Mistake, f64)> = Vec::new();
        for (mistake, confidence) in self.cases.iter().filter_map(|it| it.verdict.as_ref()?.lead) {
            match leads.iter_mut().find(|it| it.0 == mistake) {
                Some(lead) => lead.1 += confidence,
                None => leads.push((mistake, confidence)),
            }
        }
        leads.sort_by(|one, other| other.1.total_cmp(&one.1));
        leads.into_iter().take(MOST_LEADS).map(|it| it.0).collect()
    }

    /// How many lines the suspects are, and how many of those surely have a mistake that most sound
    /// text cannot show.
    pub fn counts(&self) -> (f32, f32) {
        let is_lax =
            |case: &&Case| case.shown[0].is_some_and(|it| it.mistake.written != Encoding::UTF_8);
        let lines = |case: &Case| case.weight * case.line.count as f32;
        (self.cases.iter().map(lines).sum(), self.cases.iter().filter(is_lax).map(lines).sum())
    }

    /// Adds a sample of the other lines that the leads affect. Each stands for `scale` distinct ones.
    pub fn add_census(&mut self, lines: Vec<Kept>, scale: f32) {
        let known: HashSet<_> = self.cases.iter().map(|it| it.line.text.clone()).collect();
        let new = lines.into_iter().filter(|it| !known.contains(&it.text));
        self.cases.extend(new.map(|line| Case {
            line,
            weight: scale,
            verdict: None,
            shown: Shown::default(),
        }));
        self.has_census = true;
    }

    /// Judges the lines by each other's evidence, and returns that.
    pub fn conclude(&mut self) -> Evidence {
        if self.cases.len() == 1 && self.others == 0.0 {
            return self.evidence();
        }
        self.leads.clone().into_iter().for_each(|lead| self.pool(lead));
        self.discount_chance_hits();
        let mut evidence = self.evidence();
        for _ in 0..MOST_ROUNDS {
            let before: Vec<_> = self.cases.iter().map(|it| mistakes(&it.shown)).collect();
            let (effort, observer, evidence_so_far) = (self.effort, self.observer, &evidence);
            judge_all(&mut self.cases, |case| case.judge_again(evidence_so_far, effort, observer));
            evidence = self.evidence();
            if self.cases.iter().map(|it| mistakes(&it.shown)).eq(before) {
                break;
            }
        }
        evidence
    }

    /// Judges the lines that a lead affects as one text. If that has a sure mistake, they all show it.
    fn pool(&mut self, lead: Mistake) {
        // Misread UTF-8 that one line proves by itself shows as plainly in each line that has it.
        let shows_lead = |case: &Case| mistakes(&case.shown)[0] == Some(lead);
        if lead.written == Encoding::UTF_8 && self.cases.iter().any(shows_lead) {
            return;
        }
        // Between code pages, a sure verdict on one line may still name a near miss.
        let is_open = |case: &Case| match case.shown[0] {
            Some(own) => own.mistake.is_between_code_pages() && lead.is_between_code_pages(),
            None => true,
        };
        let mut members: Vec<_> =
            self.cases.iter_mut().filter(|it| is_open(it) && lead.affects(&it.line.text)).collect();
        if members.iter().all(|it| shows_lead(it)) {
            return;
        }
        let Some(pool) = pool(members.iter().map(|it| &*it.line.text), lead) else { return };
        let Some(shown) = Judge::new(&self.prior, &THOROUGH, self.observer).of_pool(&pool) else {
            return;
        };
        for case in &mut members {
            if mistakes(&case.shown)[0] != mistakes(&shown)[0] {
                case.verdict.iter_mut().for_each(|it| it.is_certain = false);
                case.shown = shown;
            }
        }
    }

    /// A few lines among many pass for some legacy mistake by chance, and would vouch for each other.
    /// So a mistake that is rare in its scope is shown only by the lines that are certain.
    fn discount_chance_hits(&mut self) {
        let evidence = self.evidence();
        let is_rare = |mistake: Mistake| {
            mistake.written != Encoding::UTF_8 && evidence.expected().all(|it| it != mistake)
        };
        for case in &mut self.cases {
            let is_certain = case.verdict.as_ref().is_some_and(|it| it.is_certain);
            if !is_certain && mistakes(&case.shown)[0].is_some_and(is_rare) {
                case.shown = Shown::default();
            }
        }
    }

    fn evidence(&self) -> Evidence {
        let mut evidence = Evidence::default();
        evidence.add(&Shown::default(), self.others);
        self.cases.iter().for_each(|case| evidence.add(&case.shown, case.weight));
        evidence.set_unaffected(|mistake| {
            if !mistake.is_between_code_pages() {
                return 0.0;
            }
            let is_unaffected = |it: &&Case| {
                mistakes(&it.shown)[0] != Some(mistake) && !mistake.affects(&it.line.text)
            };
            let is_counted = self.has_census
                && self.leads.iter().any(|it| {
                    it.is_between_code_pages() && it.read == mistake.read || *it == mistake
                });
            self.cases.iter().filter(is_unaffected).map(|it| it.weight).sum::<f32>()
                + if is_counted { self.others } else { 0.0 }
        });
        evidence.merge(&self.prior);
        evidence
    }
}

impl Case {
    /// `None` if no evidence could change its verdict.
    fn judge_again(
        &self,
        evidence: &Evidence,
        effort: &SearchEffort,
        observer: Option<&Observer>,
    ) -> Option<Verdict> {
        let (Kept { text, signs, .. }, verdict) = (&self.line, self.verdict.as_ref());
        let hides_more = self.shown[1].is_none() && evidence.of_round(1).expected().is_some();
        let is_accused = || evidence.expected().any(|it| it.affects(text));
        let has_known = evidence.of_round(0).all_known().next().is_some();
        let is_open = match verdict {
            Some(it) if it.is_certain => hides_more,
            Some(it) => has_known || !it.repairs.is_empty(),
            None => self.shown[0].is_some() || is_accused(),
        };
        is_open.then(|| {
            let mut others = evidence.clone();
            others.add(&self.shown, -self.weight.min(1.0));
            let judge = Judge::new(&others, effort, observer);
            let by_tables = (!effort.is_thorough).then(|| judge.by_tables(text, *signs)).flatten();
            by_tables.unwrap_or_else(|| judge.verdict(text))
        })
    }
}

fn mistakes(shown: &Shown) -> [Option<Mistake>; 2] {
    shown.map(|it| it.map(|suspect| suspect.mistake))
}

/// Gives each case the verdict that `judge` has for it, if it has one.
fn judge_all(cases: &mut [Case], judge: impl Fn(&Case) -> Option<Verdict> + Sync) {
    let take = |case: &mut Case| {
        if let Some(verdict) = judge(case) {
            (case.shown, case.verdict) = (verdict.shown, Some(verdict));
        }
    };
    match cases.len() > LINES_TO_A_TASK {
        true => cases.par_iter_mut().with_min_len(LINES_TO_A_TASK / 2).for_each(take),
        false => cases.iter_mut().for_each(take),
    }
}

/// The different words of some lines, or `None` for under two lines. Lines that bring a new character
/// come first, as those tell near mistakes apart.
fn pool<'a>(lines: impl Iterator<Item = &'a str>, lead: Mistake) -> Option<String> {
    // The signs from `@` on may be the second bytes of characters.
    let last_sign = if lead.is_between_code_pages() { '~' } else { '?' };
    let is_between_words = |c: char| c <= last_sign && !c.is_ascii_alphabetic();
    let mut characters = HashSet::new();
    let brings_new = |line: &&str| {
        line.chars().filter(|c| !c.is_ascii()).fold(false, |any, c| any | characters.insert(c))
    };
    let (telling, other): (Vec<_>, Vec<_>) =
        lines.take(MOST_SEARCHED_THOROUGHLY).partition(brings_new);
    let (mut text, mut count, mut seen) = (String::new(), 0, HashSet::new());
    for line in telling.into_iter().chain(other) {
        // A word that comes again is no new evidence.
        let words = line.split_inclusive(is_between_words);
        let new: String =
            words.filter(|word| seen.insert(word.trim_end_matches(is_between_words))).collect();
        if !new.is_ascii() {
            text.extend([&new, "\n"]);
            count += 1;
        }
        if text.len() >= POOL && count > 1 {
            break;
        }
    }
    (count > 1).then_some(text)
}
