//! What an input is, and what happened to it. No other module decides an encoding or a cause.

mod advice;
mod damage;
pub mod decode;
mod divide;
mod findings;
mod inquiry;
mod intake;
mod neighbours;
mod opaque;
mod project;
mod recognise;
mod repaired;
mod sample;
mod sift;
mod survey;
#[cfg(test)]
mod tests;
mod walk;
mod whole_input;

pub use advice::{Advice, Remedy, advise};
pub use damage::{Damage, SMALL_INPUT, explain};
pub use divide::{Divided, Divider};
pub use intake::{Intake, gather};
pub use neighbours::Neighbours;
pub use opaque::Opaque;
pub use recognise::{Clues, HEAD, evident_encoding, recognise};
pub use repaired::{Repaired, repair};
pub use sift::Text;
#[cfg(test)]
pub use walk::is_backup;
pub use walk::{Filter, Skipped, UNDO_FOLDER, is_in_repository, is_off_limits, is_walked, walk};
pub use whole_input::{Places, Rereader};
