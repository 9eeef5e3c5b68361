//! Collects what the lines of an input show, scope by scope. The result does not depend on their order.

use std::collections::BTreeMap;

use super::findings::{Findings, ScopeFindings};
use super::inquiry::Inquiry;
use super::sample::{CAPACITY, Kept, Sample};
use super::sift::{Line, name_of};
use crate::encoding::Encoding;
use crate::mojibake::{Mesh, Observer, has_question_marks};

/// The lines of further scopes are counted with those that have none.
const MOST_SCOPES: usize = 4096;

/// What is counted of a scope's lines.
#[derive(Clone, Copy, Default)]
struct Tally {
    /// The lines beyond ASCII that are no suspects, or that a census has not sampled.
    others: u64,
    has_question_marks: bool,
}

/// By the scope's name.
type ByScope<T> = BTreeMap<String, T>;

fn entry<'a>(tallies: &'a mut ByScope<Tally>, scope: Option<&str>) -> &'a mut Tally {
    let name = name_of(scope.filter(|it| tallies.len() < MOST_SCOPES || tallies.contains_key(*it)));
    if !tallies.contains_key(name) {
        tallies.insert(name.to_owned(), Tally::default());
    }
    tallies.get_mut(name).expect("it has just been added")
}

fn by_scope(sample: Sample) -> ByScope<Vec<Kept>> {
    let mut groups = ByScope::<Vec<_>>::new();
    sample
        .into_lines()
        .for_each(|it| groups.entry(name_of(it.scope.as_deref()).to_owned()).or_default().push(it));
    groups
}

/// The first look at an input, which keeps its suspects.
pub struct Survey {
    mesh: Mesh,
    suspects: Sample,
    tallies: ByScope<Tally>,
    /// Lines beyond ASCII that passed before they were lexed, so that their scope is not known.
    pub unlexed: u64,
}

impl Survey {
    pub fn new(mesh: Mesh) -> Self {
        Self { mesh, suspects: Sample::default(), tallies: ByScope::new(), unlexed: 0 }
    }

    pub fn add(&mut self, lines: &[Line]) {
        for same in lines.chunk_by(|one, next| one.scope == next.scope) {
            let tally = entry(&mut self.tallies, same[0].scope);
            for line in same {
                tally.has_question_marks |=
                    line.signs.may_have_lost && line.cue.is_none() && has_question_marks(line.text);
                match &line.cue {
                    // In a large input, one line speaks for all that have its odd word.
                    Some(cue) if self.mesh == Mesh::Coarse => {
                        self.suspects.add(line, &line.text[cue.range.clone()])
                    }
                    Some(_) => self.suspects.add(line, line.text),
                    None => tally.others += u64::from(!line.signs.is_ascii),
                }
            }
        }
    }

    /// Judges the suspects. `known` is what earlier parts of the input, or its neighbours, have shown.
    pub fn judge<'a>(self, known: &Findings, observer: Option<&'a Observer>) -> Census<'a> {
        let scale = self.suspects.scale();
        let open = |(scope, suspects): (String, Vec<Kept>)| {
            let mut inquiry =
                Inquiry::open(suspects, scale, known.evidence(Some(&scope)).clone(), observer);
            inquiry.others =
                (self.unlexed + self.tallies.get(&scope).map_or(0, |it| it.others)) as f32;
            (scope, inquiry)
        };
        let inquiries = by_scope(self.suspects).into_iter().map(open).collect();
        Census {
            mesh: self.mesh,
            inquiries,
            tallies: self.tallies,
            affected: Sample::default(),
            is_taken: false,
            scale,
        }
    }
}

/// The second look, at the lines that seem fine but that a suspected mistake would change. They tell
/// how far the mistake reaches.
pub struct Census<'a> {
    mesh: Mesh,
    inquiries: ByScope<Inquiry<'a>>,
    tallies: ByScope<Tally>,
    affected: Sample,
    is_taken: bool,
    /// How many distinct suspects each kept one stands for.
    scale: f32,
}

impl Census<'_> {
    /// Whether it is worth reading a large input once more. It is not for misread UTF-8, which shows
    /// in each line that has it, nor if nearly all lines are suspects already.
    pub fn is_worth_a_reading(&self) -> bool {
        self.inquiries.values().any(|inquiry| {
            let (suspects, sure) = inquiry.counts();
            let hints = inquiry.cases.iter().filter_map(|it| it.verdict.as_ref()?.lead);
            let strength: f64 =
                hints.filter(|it| it.0.written != Encoding::UTF_8).map(|it| it.1).sum();
            (sure > 0.0 || strength >= 1.5) && inquiry.others > suspects / 8.0
        })
    }

    /// It must be given all lines of the input, or none.
    pub fn add(&mut self, lines: &[Line]) {
        if !std::mem::replace(&mut self.is_taken, true) {
            self.tallies.values_mut().for_each(|it| it.others = 0);
        }
        for same in lines.chunk_by(|one, next| one.scope == next.scope) {
            let Some(inquiry) = self.inquiries.get(name_of(same[0].scope)) else { continue };
            let tally = entry(&mut self.tallies, same[0].scope);
            for line in same.iter().filter(|it| !it.signs.is_ascii) {
                let is_affected = inquiry.leads.iter().any(|lead| lead.affects(line.text));
                match &line.cue {
                    Some(cue) if !cue.is_weak || self.mesh == Mesh::Fine => {}
                    _ if is_affected => self.affected.add(line, line.text),
                    _ => tally.others += 1,
                }
            }
        }
    }

    pub fn conclude(self, known: &mut Findings) {
        let scale = self.affected.scale();
        let mut affected = by_scope(self.affected);
        known.forget_verdicts();
        let mut unexplained = 0;
        for (scope, mut inquiry) in self.inquiries {
            if self.is_taken {
                inquiry.add_census(affected.remove(&scope).unwrap_or_default(), scale);
                inquiry.others = self.tallies.get(&scope).map_or(0.0, |it| it.others as f32);
            }
            let evidence = inquiry.conclude();
            let verdicts =
                inquiry.cases.into_iter().filter_map(|it| Some((it.line.text, it.verdict?)));
            let verdicts =
                verdicts.inspect(|it| unexplained += usize::from(it.1.shown[0].is_none()));
            known.set(
                scope,
                ScopeFindings {
                    evidence,
                    verdicts: verdicts.map(|it| (it.0, it.1.repairs)).collect(),
                },
            );
        }
        for (scope, _) in self.tallies.into_iter().filter(|it| it.1.has_question_marks) {
            known.note_question_marks(scope);
        }
        if self.scale > 1.0 && unexplained > CAPACITY / 4 {
            known.skimmed = Some((self.scale * CAPACITY as f32) as u64);
        }
    }
}
