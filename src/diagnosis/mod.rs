//! What an input is, and what happened to it.

mod advice;
mod intake;
mod walk;

pub use advice::{Advice, Remedy, advise};
pub use intake::{Intake, gather};
#[cfg(test)]
pub use walk::is_backup;
pub use walk::{Skipped, walk};
