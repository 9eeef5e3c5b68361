//! What the inspector works on: the list of problems, what is accepted, a folder's table, and saving.

pub mod accept;
pub mod files;
pub mod guesses;
pub mod list;
pub mod review;
pub mod save;
