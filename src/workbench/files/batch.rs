//! Repairs or converts several files of a list, each as the command does in place.

use std::path::Path;

use super::report::encodings_of;
use super::{FileList, Location, encoding_of, open};
use crate::convert::{needs_its_format, sure_encoding};
use crate::detect::{Effort, detect_source};
use crate::encoding::Encoding;
use crate::explain::printable_name;
use crate::fix::{OnError, Options};
use crate::rewrite::rewrite_file;
use crate::rewrite::{Backup, Done};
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
        let treat = |&index: &usize| {
            let outcome = match self.get(index).location {
                Location::Path(path) => treat(&path, self.encoding, treatment, is_dry_run),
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
    is_dry_run: bool,
) -> Result<Outcome, Box<dyn std::error::Error>> {
    let source = open(path)?;
    let encoding = encoding_of(&source, encoding)?;
    let mut options = Options { encoding, ..Options::default() };
    if treatment == Treatment::Convert {
        (options.repairs, options.on_error) = (false, OnError::Stop);
        if encoding.is_none() && !needs_its_format(&source, Some(path))? {
            sure_encoding(&detect_source(&source, Effort::Exhaustive)?)?;
        }
    }
    // Windows refuses to replace a file that is still open.
    drop(source);
    let (done, summary) = rewrite_file(path, &options, Backup::Auto, is_dry_run, &mut |_| {})?;
    let backup = match done {
        Done::Same => return Ok(Outcome::Same),
        Done::WouldReplace { with_backup: true } => Some("with a backup".to_owned()),
        Done::Replaced { backup: Some(path) } => {
            path.file_name().map(|name| format!("original in {}", printable_name(name)))
        }
        _ => None,
    };
    let parts = [
        summary.is_converted.then(|| format!("{} → UTF-8", encodings_of(&summary))),
        (summary.repairs > 0).then(|| format!("{} repaired", summary.repairs)),
        (summary.invalid > 0).then(|| format!("{} invalid → \u{FFFD}", summary.invalid)),
        (summary.declarations > 0).then(|| "declaration updated".to_owned()),
        backup,
    ];
    Ok(Outcome::Changed(parts.into_iter().flatten().collect::<Vec<_>>().join(", ")))
}
