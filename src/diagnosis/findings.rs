//! The mistakes that an input has shown, and the repairs that follow for any of its lines.

use std::sync::{PoisonError, RwLock};

use foldhash::HashMap;
use rayon::prelude::*;

use super::sift::{Line, Scope, name_of};
use crate::encoding::Encoding;
use crate::mojibake::{Evidence, HURRIED, Judge, Mesh, Mistake, Observer, Repair, report_losses};

/// Fewer lines are repaired in less time than it takes to hand them to a thread.
const LINES_TO_A_TASK: usize = 128;
/// How many searches are remembered, beyond those of the diagnosis.
const MOST_REMEMBERED: usize = 8192;

#[derive(Default)]
pub struct ScopeFindings {
    pub evidence: Evidence,
    /// The repairs of the lines that were weighed.
    pub verdicts: HashMap<String, Vec<Repair>>,
}

#[derive(Default)]
pub struct Findings {
    scopes: HashMap<String, ScopeFindings>,
    /// For the scopes that have shown nothing.
    elsewhere: ScopeFindings,
    /// By scope and line.
    searched: RwLock<HashMap<(String, String), Vec<Repair>>>,
    /// About how many distinct suspects there were, if the causes explain too few of those that were weighed.
    pub skimmed: Option<u64>,
}

impl Findings {
    /// Nothing but what the input's neighbours have shown.
    pub fn knowing(evidence: Evidence) -> Self {
        Self {
            elsewhere: ScopeFindings { evidence, ..ScopeFindings::default() },
            ..Self::default()
        }
    }

    fn of(&self, scope: Scope) -> &ScopeFindings {
        self.scopes.get(name_of(scope)).unwrap_or(&self.elsewhere)
    }

    pub fn evidence(&self, scope: Scope) -> &Evidence {
        &self.of(scope).evidence
    }

    pub(super) fn set(&mut self, scope: String, findings: ScopeFindings) {
        self.scopes.insert(scope, findings);
    }

    pub(super) fn note_question_marks(&mut self, scope: String) {
        self.scopes.entry(scope).or_default().evidence.has_question_marks = true;
    }

    /// They rest on evidence that is about to change.
    pub(super) fn forget_verdicts(&mut self) {
        self.scopes.values_mut().for_each(|it| it.verdicts.clear());
        self.searched = RwLock::default();
    }

    /// Whether lines that look fine may need a repair.
    pub fn accuses_any_line(&self) -> bool {
        self.scopes
            .values()
            .chain([&self.elsewhere])
            .any(|it| it.evidence.has_question_marks || it.evidence.expected().next().is_some())
    }

    /// The repairs of some lines, in order. Each has the index of its text, and its range in that.
    pub fn repairs(
        &self,
        lines: &[Line],
        mesh: Mesh,
        observer: Option<&Observer>,
    ) -> Vec<(usize, Repair)> {
        let placed = |line: &Line| {
            let (owner, start) = (line.owner, line.start);
            self.of_line(line, mesh, observer).into_iter().map(move |it| (owner, it.after(start)))
        };
        match lines.len() > 2 * LINES_TO_A_TASK {
            true => lines.par_iter().with_min_len(LINES_TO_A_TASK).flat_map_iter(placed).collect(),
            false => lines.iter().flat_map(placed).collect(),
        }
    }

    fn of_line(&self, line: &Line, mesh: Mesh, observer: Option<&Observer>) -> Vec<Repair> {
        let (text, signs) = (line.text, line.signs);
        let ScopeFindings { evidence, verdicts } = self.of(line.scope);
        let is_suspect = match &line.cue {
            Some(cue) if !cue.is_weak || mesh == Mesh::Fine => true,
            Some(_) => evidence.of_round(0).all_known().any(|it| it.suspect.mistake.affects(text)),
            // In a large input, misread UTF-8 must at least have left an odd word.
            None => {
                let may_hide = |it: Mistake| {
                    it.written != Encoding::UTF_8
                        || mesh == Mesh::Fine
                        || Mesh::Fine.cue(text, signs).is_some()
                };
                !signs.is_ascii && evidence.expected().any(|it| it.affects(text) && may_hide(it))
            }
        };
        let judge = Judge::new(evidence, &HURRIED, observer);
        let search = || self.remembered(name_of(line.scope), text, || judge.verdict(text).repairs);
        let mut repairs = match is_suspect.then(|| verdicts.get(text)) {
            Some(Some(weighed)) => weighed.clone(),
            Some(None) => judge.by_tables(text, signs).map_or_else(search, |it| it.repairs),
            None => Vec::new(),
        };
        if line.signs.may_have_lost {
            report_losses(line.text, &mut repairs, evidence.has_question_marks);
        }
        repairs
    }

    fn remembered(
        &self,
        scope: &str,
        line: &str,
        search: impl FnOnce() -> Vec<Repair>,
    ) -> Vec<Repair> {
        let key = (scope.to_owned(), line.to_owned());
        if let Some(repairs) =
            self.searched.read().unwrap_or_else(PoisonError::into_inner).get(&key)
        {
            return repairs.clone();
        }
        let (repairs, mut searched) =
            (search(), self.searched.write().unwrap_or_else(PoisonError::into_inner));
        if searched.len() == MOST_REMEMBERED {
            searched.clear();
        }
        searched.insert(key, repairs.clone());
        repairs
    }
}
