//! Parts that several components are built of.

pub mod common_keys;
pub mod editor;
mod last_line;
pub mod list;

pub use editor::Editor;
pub use last_line::{LastLine, Progress};
pub use list::ListCursor;
