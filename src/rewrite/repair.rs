//! Replaces a file by itself under its edits, in one pass.

use std::path::Path;

use super::{Backup, Done, InPlace, Original, Refusal};
use crate::detect::{Detection, Effort};
use crate::fix::{Block, FindError, Finder, Options, Summary};
use crate::source::Opened;

#[derive(Debug, thiserror::Error)]
pub enum RewriteError {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Refused(#[from] Refusal),
    /// A guess at the encoding is too weak to act on. The detection has the candidates.
    #[error("the guess at its encoding is only {:.0}% sure", 100.0 * .0)]
    Unsure(f64, Option<Box<Detection>>),
}

/// A file that is to be replaced is read to its last byte, and stays in the encoding that its BOM names.
pub fn options_for_file(path: &Path, options: &Options) -> Options {
    Options {
        name: Some(path.to_owned()),
        effort: Effort::Exhaustive,
        keeps_marked_encoding: options.repairs,
        ..options.clone()
    }
}

/// Shows each block to `visit`.
pub fn rewrite_file(
    path: &Path,
    options: &Options,
    backup: Backup,
    is_dry_run: bool,
    visit: &mut dyn FnMut(&Block),
) -> Result<(Done, Summary), RewriteError> {
    let original = Original::of(path)?;
    let input = Opened::path(path).and_then(|opened| opened.buffer(0)).map_err(FindError::Read)?;
    let mut file = InPlace::new(original, input.source.clone(), is_dry_run);
    let mut finder = Finder::new(input, &options_for_file(path, options))?;
    while let Some(block) = finder.next_block()? {
        visit(&block);
        block.write_to(&mut file).map_err(Refusal::Io)?;
    }
    let (summary, detection) = (finder.summary().clone(), finder.detection().cloned());
    // Windows refuses to replace a file that is still open.
    drop(finder);
    match file.finish(summary.grounds, backup) {
        Err(Refusal::Unsure(it)) => Err(RewriteError::Unsure(it, detection.map(Box::new))),
        done => Ok((done?, summary)),
    }
}
