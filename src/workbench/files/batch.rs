//! Repairs or converts several files of a list, each as the command does in place.

use std::path::Path;

use super::report::encodings_of;
use super::{FileList, Location, Origin};
use crate::convert::{Conversion, UNWATCHED};
use crate::encoding::Encoding;
use crate::fix::Options;
use crate::rewrite::{Done, Guard, Journal};
use crate::scan::Watch;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    Repair,
    /// To UTF-8, with no repairs.
    Convert,
}

/// What has become of a file, or would in a dry run. They sort with refusals last.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub enum Outcome {
    /// With what is done to it.
    Changed(String),
    Same,
    Refused(String),
}

impl FileList {
    /// Each file that is done counts as one step of `watch`. If that is cancelled, the rest is left
    /// as it is and has no outcome.
    pub fn treat(
        &self,
        indices: &[usize],
        treatment: Treatment,
        is_dry_run: bool,
        watch: &Watch,
    ) -> Vec<(Outcome, usize)> {
        let command = if treatment == Treatment::Repair { "fix" } else { "convert" };
        let journal = match &self.origin {
            Origin::Folder(folder) => Some(Journal::new(folder, command)),
            Origin::Zip(_) => None,
        };
        let guard = Guard { is_dry_run, journal: journal.as_ref(), ..Guard::default() };
        let treat = |&index: &usize| {
            let outcome = match self.get(index).location {
                Location::Path(path) => treat(&path, self.encoding, treatment, guard),
                Location::Member(..) => Err("a member of a zip file is read-only".into()),
            };
            if !is_dry_run {
                self.forget_report(index);
            }
            let _ = watch.advance(1);
            (outcome.unwrap_or_else(|why| Outcome::Refused(why.to_string())), index)
        };
        let mut outcomes: Vec<_> =
            indices.iter().take_while(|_| !watch.is_cancelled()).map(treat).collect();
        outcomes.sort();
        outcomes
    }
}

fn treat(
    path: &Path,
    encoding: Option<Encoding>,
    treatment: Treatment,
    guard: Guard,
) -> Result<Outcome, Box<dyn std::error::Error>> {
    let (done, parts) = match treatment {
        Treatment::Convert => {
            let rewritten =
                guard.convert(path, &Conversion::new(encoding, Encoding::UTF_8), UNWATCHED)?;
            (
                rewritten.done,
                vec![Some(format!("{} → UTF-8", encodings_of(&rewritten.found.encodings)))],
            )
        }
        Treatment::Repair => {
            let rewritten =
                guard.repair(path, &Options { encoding, ..Options::default() }, &mut |_| {})?;
            let summary = rewritten.found;
            let parts = vec![
                summary
                    .is_converted
                    .then(|| format!("{} → UTF-8", encodings_of(&summary.encodings))),
                (summary.repairs > 0).then(|| format!("{} repaired", summary.repairs)),
                (summary.invalid > 0).then(|| format!("{} invalid → \u{FFFD}", summary.invalid)),
                (summary.declarations > 0).then(|| "declaration updated".to_owned()),
            ];
            (rewritten.done, parts)
        }
    };
    if done == Done::Same {
        return Ok(Outcome::Same);
    }
    Ok(Outcome::Changed(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")))
}
