//! What an input is, and what happened to it. No other module decides an encoding or a cause.

mod advice;
mod intake;
mod opaque;
mod recognise;
mod walk;

pub use advice::{Advice, Remedy, advise};
pub use intake::{Intake, gather};
pub use opaque::Opaque;
pub use recognise::{Clues, HEAD, evident_encoding, mask, recognise};
#[cfg(test)]
pub use walk::is_backup;
pub use walk::{Skipped, UNDO_FOLDER, is_in_repository, is_off_limits, is_walked, walk};
