//! What the inspector works on: the list of problems, what is accepted, a folder's table, and saving.

pub mod accept;
pub mod decisions;
pub mod files;
pub mod guesses;
pub mod list;
pub mod obstacles;
pub mod readings;
pub mod records;
pub mod relative;
pub mod replace;
pub mod review;
pub mod save;
pub mod story;
