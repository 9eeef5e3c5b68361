//! What the user has decided about rows and causes, and what that says about the other rows.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use super::list::{Cause, Kind, Problem};
use crate::confidence::SURE_ENOUGH;
use crate::encoding::Encoding;

/// Each accepted row multiplies the odds of the other rows of its kind by this, and each one that
/// is rejected or overruled divides them. So one accepted row lifts 40% to 73%, and it takes three
/// rejected ones to bring 99% down to 61%.
const LIKELIHOOD_RATIO: f64 = 4.0;
/// Even the surest proposal can be outweighed.
const HIGHEST_PRIOR: f64 = 0.99;
/// A proposal that is less likely than this never becomes sure, however many others are accepted.
const LOWEST_TO_PROMOTE: f64 = 0.3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Decision {
    Accepted,
    Rejected,
    /// Its bytes are in this other encoding.
    Reread(Encoding),
    /// The user has written another text, which says nothing of the cause.
    Retyped,
}

/// What the decisions say about one kind of damage.
#[derive(Clone, Copy, Default)]
struct Leaning {
    /// Decisions for it, less those against it.
    balance: i32,
    /// The encoding that the user has preferred.
    rival: Option<Encoding>,
}

#[derive(Clone, Default)]
pub struct Decisions {
    /// Oldest first: a cause, the key of one of its rows unless it is about all, and the decision.
    made: Vec<(Arc<Cause>, Option<u64>, Decision)>,
    of_rows: HashMap<u64, Decision>,
    of_causes: HashMap<Arc<Cause>, Decision>,
    evidence: HashMap<Kind, Leaning>,
}

impl PartialEq for Decisions {
    fn eq(&self, other: &Self) -> bool {
        self.made == other.made
    }
}

impl Decisions {
    pub fn is_empty(&self) -> bool {
        self.made.is_empty()
    }

    /// These with one more, or with the earlier one taken back for `None`. Rejecting or
    /// withdrawing a whole cause also sets aside what was decided about its rows.
    pub fn with(&self, cause: &Arc<Cause>, row: Option<u64>, decision: Option<Decision>) -> Self {
        let covers_rows = row.is_none() && matches!(decision, None | Some(Decision::Rejected));
        let mut made = self.made.clone();
        made.retain(|made| made.0 != *cause || made.1 != row && !covers_rows);
        made.extend(decision.map(|decision| (cause.clone(), row, decision)));
        Self { made, ..Self::default() }.indexed()
    }

    /// The same for several rows of a cause, whose keys these are.
    pub fn with_all(&self, cause: &Arc<Cause>, rows: &[u64], decision: Option<Decision>) -> Self {
        let keys: HashSet<_> = rows.iter().copied().map(Some).collect();
        let mut made = self.made.clone();
        made.retain(|made| !keys.contains(&made.1));
        made.extend(rows.iter().filter_map(|&key| Some((cause.clone(), Some(key), decision?))));
        Self { made, ..Self::default() }.indexed()
    }

    /// Fills the tables from `made`.
    fn indexed(mut self) -> Self {
        for &(ref cause, row, decision) in &self.made {
            match row {
                Some(key) => self.of_rows.insert(key, decision),
                None => self.of_causes.insert(cause.clone(), decision),
            };
            let evidence = self.evidence.entry(cause.kind.clone()).or_default();
            match decision {
                Decision::Accepted => evidence.balance += 1,
                Decision::Rejected => evidence.balance -= 1,
                Decision::Reread(rival) => {
                    *evidence = Leaning { balance: evidence.balance - 1, rival: Some(rival) }
                }
                Decision::Retyped => {}
            }
        }
        self
    }

    pub fn of_row(&self, problem: &Problem) -> Option<Decision> {
        self.of_rows.get(&problem.key).copied()
    }

    pub fn rejects_cause(&self, cause: &Cause) -> bool {
        self.of_causes.get(cause) == Some(&Decision::Rejected)
    }

    pub fn rejects(&self, problem: &Problem) -> bool {
        self.of_row(problem)
            .map_or(self.rejects_cause(&problem.cause), |own| own == Decision::Rejected)
    }

    /// The encoding that the user has preferred for other rows of this kind.
    pub fn rival_of(&self, kind: &Kind) -> Option<Encoding> {
        self.evidence.get(kind)?.rival
    }

    /// A confidence in this kind of damage, in the light of the decisions.
    pub fn posterior(&self, kind: &Kind, confidence: f64) -> f64 {
        let balance = self.evidence.get(kind).map_or(0, |evidence| evidence.balance);
        if balance == 0 {
            return confidence;
        }
        let prior = confidence.min(HIGHEST_PRIOR);
        let odds = prior / (1.0 - prior) * LIKELIHOOD_RATIO.powi(balance.clamp(-20, 20));
        let posterior = (odds / (1.0 + odds)).min(HIGHEST_PRIOR);
        if balance > 0 { posterior.max(confidence) } else { posterior }
    }

    /// A row with its confidence brought up to date.
    pub fn weigh(&self, mut problem: Problem) -> Problem {
        let Some(prior) = problem.confidence else { return problem };
        let posterior = self.posterior(&problem.cause.kind, prior);

        let only_lacks_evidence = (LOWEST_TO_PROMOTE..SURE_ENOUGH).contains(&prior)
            && !problem.is_lossy
            && problem.held_back.is_none()
            && problem.offers.first().is_some_and(|offer| !offer.is_guess);
        problem.is_sure = (problem.is_sure || only_lacks_evidence) && posterior >= SURE_ENOUGH;
        problem.confidence = Some(posterior);
        problem
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::workbench::list::Offer;

    fn row(confidence: f64, is_sure: bool) -> Problem {
        let mut problem = Problem::default();
        (problem.confidence, problem.is_sure) = (Some(confidence), is_sure);
        problem.offers.push(Offer::of("é"));
        problem
    }

    fn after(decision: Decision, count: u64) -> Decisions {
        (1..=count).fold(Decisions::default(), |all, key| {
            all.with(&Arc::default(), Some(key), Some(decision))
        })
    }

    #[test]
    fn accepted_rows_lift_only_what_lacked_evidence() {
        let is_sure = |count, problem| after(Decision::Accepted, count).weigh(problem).is_sure;
        assert!(!is_sure(0, row(0.4, false)) && is_sure(1, row(0.4, false)));
        assert!(!is_sure(9, row(0.1, false)) && !is_sure(9, row(0.99, false)));
        let mut lossy = row(0.6, false);
        lossy.is_lossy = true;
        let mut held_back = row(0.6, false);
        held_back.held_back = Some("two keys would become one".into());
        assert!(!is_sure(9, lossy) && !is_sure(9, held_back));
    }

    #[test]
    fn three_rejected_rows_put_a_sure_one_in_doubt() {
        let is_sure = |count| after(Decision::Rejected, count).weigh(row(0.999, true)).is_sure;
        assert_eq!([1, 2, 3].map(is_sure), [true, true, false]);
    }
}
