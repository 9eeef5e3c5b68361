//! The inspector.

mod opening;
pub mod palette;
