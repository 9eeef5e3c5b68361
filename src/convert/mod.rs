//! The one conversion.

mod labels;

use std::io;

pub use labels::{Relabelled, needs_its_format, stays_as_it_is};

use crate::confidence::SURE_ENOUGH;
use crate::detect::{Basis, Detection, Effort, detect_source};
use crate::encoding::Encoding;
use crate::scan::first_invalid;
use crate::source::Source;

/// Why a detection is no ground for converting.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Doubt {
    #[error("this looks like binary data")]
    Binary,
    #[error("its parts are in different encodings")]
    Mixed,
    #[error("unsure of the encoding")]
    Unsure,
}

/// The encoding to convert from.
pub fn sure_encoding(detection: &Detection) -> Result<Encoding, Doubt> {
    match detection {
        Detection { encoding: None, .. } => Err(Doubt::Binary),
        Detection { mixed: true, .. } => Err(Doubt::Mixed),
        _ if detection.confidence < SURE_ENOUGH => Err(Doubt::Unsure),
        _ => Ok(detection.encoding_to_read()),
    }
}

/// Whether an input is plainly in the encoding `to` already, so that to convert it would garble it.
pub fn is_converted(source: &Source, to: Encoding) -> io::Result<bool> {
    if first_invalid(source.reader(0), to)?.is_some() {
        return Ok(false);
    }
    let detection = detect_source(source, Effort::Thorough)?;
    let is_plain = matches!(detection.basis, Basis::Ascii | Basis::Empty);
    // The detector names the commonest of the encodings that read a file alike.
    let to = to.resolve(&source.read(0, 4)?);
    Ok(!is_plain
        && sure_encoding(&detection).is_ok_and(|seen| seen == to || detection.reads_alike(to)))
}
