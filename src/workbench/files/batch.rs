//! Repairs, converts or renames several files of a list, each as the command does in place.

use std::path::Path;

use super::report::encodings_of;
use super::{File, FileList, Location, Origin};
use crate::convert::{Conversion, UNWATCHED};
use crate::encoding::Encoding;
use crate::fix::Options;
use crate::messages::{Phrase, phrase};
use crate::rewrite::{Done, Guard, Journal, Original};
use crate::scan::Watch;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Treatment {
    Repair,
    /// To UTF-8, with no repairs.
    Convert,
    Rename,
}

/// What has become of a file, or would in a dry run.
pub enum Outcome {
    /// With what is done to it.
    Changed(Phrase),
    Same,
    Refused(Phrase),
}

impl FileList {
    /// The outcomes with their files' names, refusals last. Each file that is done counts as one
    /// step of `watch`. If that is cancelled, the rest is left as it is and has no outcome.
    /// `file` is the archive on disk, if the list is of one.
    pub fn treat(
        &self,
        file: Option<&Original>,
        indices: &[usize],
        treatment: Treatment,
        is_dry_run: bool,
        watch: &Watch,
    ) -> Vec<(Outcome, String)> {
        let mut outcomes = match (&self.origin, file) {
            (Origin::Folder(folder), _) => {
                self.treat_folder(folder, indices, treatment, is_dry_run, watch)
            }
            (Origin::Archive(_), Some(file)) => {
                self.treat_archive(file, indices, treatment, is_dry_run, watch)
            }
            (Origin::Archive(_), None) => Vec::new(),
        };
        outcomes.sort_by_key(|it| match it.0 {
            Outcome::Changed(_) => 0,
            Outcome::Same => 1,
            Outcome::Refused(_) => 2,
        });
        outcomes
    }

    fn treat_folder(
        &self,
        folder: &Path,
        indices: &[usize],
        treatment: Treatment,
        is_dry_run: bool,
        watch: &Watch,
    ) -> Vec<(Outcome, String)> {
        let journal = Journal::new(folder, ["fix", "convert", "names"][treatment as usize]);
        // The user has seen each file in the table, and so has as good as named it.
        let guard = Guard {
            is_dry_run,
            opens_containers: true,
            journal: Some(&journal),
            ..Guard::default()
        };
        let treat = |&index: &usize| {
            let File { name, location: Location::Path(path), .. } = self.get(index) else {
                return None;
            };
            let outcome = treat(&path, self.encoding, treatment == Treatment::Repair, guard);
            if !is_dry_run {
                self.forget_report(index);
            }
            let _ = watch.advance(1);
            Some((outcome.unwrap_or_else(|why| Outcome::refused(&why)), name))
        };
        match treatment {
            Treatment::Rename => {
                self.rename(indices, folder, (!is_dry_run).then_some(&journal), watch)
            }
            _ => indices.iter().take_while(|_| !watch.is_cancelled()).filter_map(treat).collect(),
        }
    }
}

pub(super) fn treat(
    path: &Path,
    encoding: Option<Encoding>,
    repairs: bool,
    guard: Guard,
) -> Result<Outcome, Box<dyn std::error::Error>> {
    let (done, parts) = match repairs {
        false => {
            let rewritten =
                guard.convert(path, &Conversion::new(encoding, Encoding::UTF_8), UNWATCHED)?;
            (
                rewritten.done,
                vec![Some(format!("{} → UTF-8", encodings_of(&rewritten.found.encodings)).into())],
            )
        }
        true => {
            let rewritten =
                guard.repair(path, &Options { encoding, ..Options::default() }, &mut |_| {})?;
            let summary = rewritten.found;
            let parts = vec![
                summary
                    .is_converted
                    .then(|| format!("{} → UTF-8", encodings_of(&summary.encodings)).into()),
                (summary.repairs > 0).then(|| phrase!("batch-repairs", count = summary.repairs)),
                (summary.invalid > 0).then(|| phrase!("batch-invalid", count = summary.invalid)),
                (summary.declarations > 0).then(|| phrase!("batch-declaration")),
            ];
            (rewritten.done, parts)
        }
    };
    if done == Done::Same {
        return Ok(Outcome::Same);
    }
    Ok(Outcome::Changed(Phrase::list(parts.into_iter().flatten())))
}
