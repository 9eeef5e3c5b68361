//! The lists and prompts that take the keyboard from a document's panes. Each has its own state,
//! keymap and drawing.

pub mod chooser;
pub mod command;
pub mod copy;
pub mod diagnosis;
pub mod edit;
mod encoding_list;
pub mod find;

mod layer;
pub mod mark;
pub mod next_problem;
mod overlay;
pub mod problems;
pub mod question;
pub mod relative;
pub mod replace;
pub mod save;
pub mod scratch;
pub mod seek;
pub mod strings;

pub use layer::Layer;
pub use overlay::{Context, Overlay, Panes, Place, Reply};
