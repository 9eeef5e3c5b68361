//! What the commands share about containers.

use std::path::Path;

use anyhow::{Result, anyhow};

use super::input::Input;
use crate::container::{Container, Reading};
use crate::rewrite::{Guard, Output};
use crate::source::{Opened, Source};

/// What a summary counts them as.
pub const NOUN: &str = "container";

fn source_of(path: &Path) -> Option<Source> {
    Some(Opened::path(path).ok()?.buffer(0).ok()?.source)
}

/// Whether a file that a run has skipped would be opened by `--containers`.
pub fn is_container(input: &Input) -> bool {
    let is_it = |path| source_of(path).is_some_and(|it| Container::is_likely(&it, path));
    input.path().is_some_and(is_it)
}

pub fn has_transcript(path: &Path) -> bool {
    source_of(path).is_some_and(|it| Container::is_likely_transcribed(&it, path))
}

/// A transcript that was redirected to a file would pass for the repaired container.
pub fn refuse_to_print(input: &Input) -> Result<()> {
    match input.container().filter(|it| it.has_transcript()) {
        Some(container) => Err(anyhow!(
            "{}: is {}, which is not printed as text; name it alone with -o NEW, or add --in-place",
            input.name(),
            container.noun()
        )),
        None => Ok(()),
    }
}

/// Opens the output of `-o`. That of a single container is a container too, if its name fits.
pub fn create_output(
    guard: Guard,
    path: &Path,
    inputs: &[Input],
    reading: Reading,
) -> Result<Output> {
    let paths: Vec<_> = inputs.iter().map(Input::path).collect();
    // An input that cannot be opened is reported when its turn comes.
    let only = if let [only] = inputs { only.unpacked(reading).ok() } else { None };
    let output = guard.create(path, &paths)?;
    Ok(match only.as_ref().and_then(Input::container) {
        Some(container) => output.packing(container, path)?,
        None => output,
    })
}
