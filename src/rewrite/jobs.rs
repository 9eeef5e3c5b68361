//! The two jobs that replace a file by itself: repairing it, and converting it.

use std::path::Path;

use super::{Done, Guard, Method, Refusal};
use crate::container::Reading;
use crate::convert::{Conversion, Converted, Failure, Progress};
use crate::detect::{Detection, Effort};
use crate::diagnosis::{Clues, HEAD, Opaque};
use crate::encoding::Encoding;
use crate::fix::{Block, FindError, Finder, Options, Summary};
use crate::source::Buffered;

#[derive(Debug, thiserror::Error)]
pub enum RepairError {
    #[error(transparent)]
    Find(#[from] FindError),
    #[error(transparent)]
    Refused(Refusal),
    /// A guess at the encoding is too weak to act on. The detection has the candidates.
    #[error("the guess at its encoding is only {:.0}% sure", 100.0 * .0)]
    Unsure(f64, Option<Box<Detection>>),
}

impl From<Refusal> for RepairError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Opaque(kind) => Self::Find(FindError::Opaque(kind)),
            other => Self::Refused(other),
        }
    }
}

#[derive(Debug, thiserror::Error)]
pub enum ConversionError {
    #[error(transparent)]
    Failed(#[from] Failure),
    #[error(transparent)]
    Refused(Refusal),
}

impl From<Refusal> for ConversionError {
    fn from(refusal: Refusal) -> Self {
        match refusal {
            Refusal::Opaque(kind) => Self::Failed(Failure::Opaque(kind)),
            other => Self::Refused(other),
        }
    }
}

/// What became of a file. `T` tells what was found in it.
pub struct Rewritten<T> {
    pub done: Done,
    pub found: T,
    /// What it was read as, if that is not the encoding that the user named.
    pub spared_as: Option<Encoding>,
    /// What a container holds besides the texts that were read.
    pub warning: Option<&'static str>,
}

impl Guard<'_> {
    /// Shows each block to `visit`. A file stays in the encoding that its BOM names.
    pub fn repair(
        self,
        path: &Path,
        options: &Options,
        visit: &mut dyn FnMut(&Block),
    ) -> Result<Rewritten<Summary>, RepairError> {
        let mut file = self.open(path)?;
        let reading = Reading { encoding: options.encoding, hints: &options.hints };
        let container = file.unpack(reading).map_err(FindError::Read)?;
        let given = options
            .encoding
            .filter(|_| container.as_ref().is_none_or(|it| it.certain_encoding().is_none()));
        let encoding = given.map(|given| file.encoding(given, Encoding::UTF_8));
        let encoding = encoding.transpose().map_err(FindError::Read)?;
        let spared_as = encoding.filter(|_| encoding != given);
        let options =
            Options { encoding, is_forced: self.passes_opaque(), ..options.clone() }.in_place(path);
        let options = container.as_ref().map_or(options.clone(), |it| it.options(&options));
        let warning = container.and_then(|it| it.warning());
        let mut finder =
            Finder::new(Buffered { source: file.source().clone(), rest: None }, &options)?;
        while let Some(block) = finder.next_block()? {
            visit(&block);
            block.write_to(&mut file).map_err(Refusal::Io)?;
        }
        let (summary, detection) = (finder.summary().clone(), finder.detection().cloned());
        let method = if finder.knows_binary_values() { Method::ByFormat } else { Method::AsText };
        // Windows refuses to replace a file that is still open.
        drop(finder);
        let mut grounds = summary.grounds;
        grounds.is_guess |= !summary.is_only_converted();
        match file.finish(grounds, method) {
            Err(Refusal::Unsure(it)) => Err(RepairError::Unsure(it, detection.map(Box::new))),
            done => Ok(Rewritten { done: done?, found: summary, spared_as, warning }),
        }
    }

    pub fn convert(
        self,
        path: &Path,
        conversion: &Conversion,
        progress: Progress,
    ) -> Result<Rewritten<Converted>, ConversionError> {
        let mut file = self.open(path)?;
        let reading = Reading { encoding: conversion.from, hints: &conversion.hints };
        let container = file.unpack(reading).map_err(Failure::Read)?;
        let conversion = Conversion { is_forced: self.passes_opaque(), ..conversion.clone() };
        let conversion =
            &container.as_ref().map_or(Ok(conversion.clone()), |it| it.conversion(&conversion))?;
        let warning = container.and_then(|it| it.warning());
        let (source, path) = (file.source().clone(), &*file.name().to_owned());
        let head = source.read(0, HEAD).map_err(Failure::Read)?;
        if !conversion.is_forced && Clues::named(Some(path)).is_binary(&head) {
            return Err(Refusal::Opaque(Opaque::binary(&head)).into());
        }
        let from = conversion.from.map(|given| file.encoding(given, conversion.to));
        let from = from.transpose().map_err(Failure::Read)?;
        let spared_as = from.filter(|_| from != conversion.from);
        // A BOM that has overruled the named encoding is used up, as if it had been detected.
        let from = from.filter(|_| spared_as.is_none() || Encoding::for_bom(&head) != from);
        let conversion = Conversion { from, ..conversion.clone() };
        let plan = conversion.plan(&source, Some(path), Effort::Exhaustive)?;
        let method = if plan.has_binary_values() { Method::ByFormat } else { Method::AsText };
        let mut out = conversion.writing_to(file);
        let converted = conversion.run(&plan, Buffered { source, rest: None }, &mut out, progress);
        let file = out.finish().map_err(Failure::Write)?;
        if converted.is_err() {
            // Its kind says more than its first bad byte does.
            file.check_kind(method)?;
        }
        let found = converted?;
        Ok(Rewritten { done: file.finish(found.grounds, method)?, found, spared_as, warning })
    }
}
