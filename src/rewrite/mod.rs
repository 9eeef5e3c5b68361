//! The only code that replaces a file: under the laws of its [`Guard`], unchanged since it was read,
//! and whole or not at all.

mod access;
mod backup;
mod guard;
mod in_place;
mod jobs;
mod new_file;
mod original;
mod refusal;
mod replacement;
mod sidecar;
#[cfg(test)]
mod tests;
pub mod undo;

pub use backup::Backup;
pub use guard::{Guard, Output, is_same_file};
pub use in_place::{Done, Method};
pub use jobs::{ConversionError, RepairError, Rewritten};
pub use original::Original;
pub use refusal::Refusal;
pub use undo::Journal;
