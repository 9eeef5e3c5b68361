//! The clean-ups: sound text that is still unwanted, such as ligatures and what PDFs leave behind.
//!
//! `kinds` is the table of them, and `rules` says what becomes of one character. `check --suspicious`
//! and the inspector ask those rules about a stream of tokens, and `fix --also` through `search`.

mod kinds;
mod pdf;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use kinds::{Cleanup, Cleanups, UnknownCleanup};
pub use rules::{Flag, LineFacts, Setting, composed, cure, may_be_reported};
pub use search::{Site, decomposed, kinds_of, next_candidate, sites};
