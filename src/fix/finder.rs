//! The way in: an input goes in, and blocks with their edits come out, in flat memory.

use std::io;

use super::edit::{Block, Cause, Edit, Warning};
use super::mail_pass::MailPass;
use super::options::{OnError, Options};
use super::plan::{Plan, raw_format};
use super::summary::Summary;
use super::text_pass::TextPass;
use crate::detect::Detection;
use crate::diagnosis::decode::ReadError;
use crate::diagnosis::{HEAD, Opaque};
use crate::format::transcript::PlaceTracker;
use crate::source::{Buffered, Source};

#[derive(Debug, thiserror::Error)]
pub enum FindError {
    #[error(transparent)]
    Opaque(Opaque),
    /// At the first bytes that no reading makes text of, as [`OnError::Stop`] asks.
    #[error("{line}:{column}: {} (byte {offset})", cause.sentence())]
    Stopped { offset: u64, line: u64, column: u64, cause: Cause },
    #[error(transparent)]
    Read(#[from] io::Error),
}

impl From<ReadError> for FindError {
    fn from(error: ReadError) -> Self {
        match error {
            ReadError::Opaque(kind) => Self::Opaque(kind),
            ReadError::Io(error) => Self::Read(error),
        }
    }
}

enum Pass {
    Text(Box<TextPass>),
    Mail(Box<MailPass>),
}

pub struct Finder {
    options: Options,
    pass: Pass,
    summary: Summary,
    /// Comes after the block that leads up to it.
    stop: Option<FindError>,
    /// The input, until it is known whether it is of a kind that no edit may change.
    unchecked: Option<Source>,
    /// `None` unless the input is the transcript of a container.
    places: Option<PlaceTracker>,
}

impl Finder {
    /// Reads the input through, and diagnoses it. Of a live stream that is what has come so far.
    pub fn new(input: Buffered, options: &Options) -> Result<Self, FindError> {
        let mut summary = Summary::new(options.min_confidence);
        let head = input.source.read(0, HEAD)?;
        let unchecked = (!options.passes_opaque()).then(|| input.source.clone());
        let pass = if raw_format(options, &head).is_some_and(|format| format.is("mail")) {
            if !options.fields.is_empty() {
                let why =
                    "mail is repaired as a whole, since its parts share labels; name no field";
                return Err(io::Error::other(why).into());
            }
            Pass::Mail(Box::new(MailPass::new(input, &head)))
        } else {
            let pass = TextPass::new(input, &head, options)?;
            summary.encodings.extend(options.encoding.map(|_| pass.plan.encoding));
            Pass::Text(Box::new(pass))
        };
        let places = options.is_for_transcript().then(PlaceTracker::default);
        Ok(Self { options: options.clone(), pass, summary, stop: None, places, unchecked })
    }

    pub fn next_block(&mut self) -> Result<Option<Block>, FindError> {
        if let Some(stop) = self.stop.take() {
            return Err(stop);
        }
        let mut block = match &mut self.pass {
            Pass::Text(pass) => pass.next_block(&self.options, &mut self.summary)?,
            Pass::Mail(pass) => pass.next_block(&self.options, &mut self.summary)?,
        };
        if let Some(source) = self.unchecked.take_if(|_| self.summary.changed)
            && let Some(kind) = Opaque::textual(&source, self.options.name.as_deref())?
        {
            return Err(FindError::Opaque(kind));
        }
        if let Some((block, places)) = block.as_mut().zip(self.places.as_mut()) {
            name_places(block, places);
        }
        if let Some(block) = block.as_mut().filter(|_| self.options.on_error == OnError::Stop) {
            self.stop = cut_at_invalid(block);
        }
        Ok(block)
    }

    /// Of the blocks so far.
    pub fn summary(&self) -> &Summary {
        &self.summary
    }

    /// `None` if the encoding was not detected.
    pub fn detection(&self) -> Option<&Detection> {
        self.plan()?.detection.as_ref()
    }

    /// Whether the input's format tells its binary values from its text, as a dump's and a mail's do.
    pub fn knows_binary_values(&self) -> bool {
        self.plan().is_none_or(|plan| plan.is_dump)
    }

    /// Mail has one for each part, and none for the whole.
    fn plan(&self) -> Option<&Plan> {
        if let Pass::Text(pass) = &self.pass { Some(&pass.plan) } else { None }
    }
}

/// A whole input under its edits.
pub struct Fixed {
    pub output: Vec<u8>,
    pub edits: Vec<Edit>,
    pub warnings: Vec<Warning>,
    pub summary: Summary,
}

/// Runs a [`Finder`] over an input that is small enough to hold, with all its edits.
pub fn fix_bytes(bytes: &[u8], options: &Options) -> Result<Fixed, FindError> {
    let input = Buffered { source: Source::from_bytes(bytes.to_vec()), rest: None };
    let mut finder = Finder::new(input, options)?;
    let (mut output, mut edits, mut warnings) = (Vec::new(), Vec::new(), Vec::new());
    while let Some(block) = finder.next_block()? {
        block.write_to(&mut output)?;
        edits.extend(block.edits);
        warnings.extend(block.warnings);
    }
    Ok(Fixed { output, edits, warnings, summary: finder.summary })
}

/// Gives each edit its cell for a field. The summary has counted it by its column already.
fn name_places(block: &mut Block, places: &mut PlaceTracker) {
    let mut passed = 0;
    for edit in &mut block.edits {
        let end = (edit.range.end - block.offset) as usize;
        places.advance(&block.bytes[std::mem::replace(&mut passed, end)..end]);
        edit.field = Some(places.place());
    }
    places.advance(&block.bytes[passed..]);
}

fn cut_at_invalid(block: &mut Block) -> Option<FindError> {
    let index = block.edits.iter().position(|edit| edit.is_of_invalid_bytes() && !edit.applied)?;
    let edit = block.edits.drain(index..).next()?;
    block.bytes.truncate((edit.range.start - block.offset) as usize);
    let (offset, line, column) = (edit.range.start, edit.line, edit.column);
    Some(FindError::Stopped { offset, line, column, cause: edit.cause })
}
