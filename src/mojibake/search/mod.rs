//! Which candidates are worth scoring.
//!
//! The `shortcut` repairs the lines that a known mistake
//! plainly explains. For the rest, `rounds` undoes one mistake after another: `one_round` tries the
//! mistakes on the `shortlist`, as far as the `effort` and `pruning` allow, and the result is a `ranking`.

pub mod effort;
mod one_round;
mod pruning;
pub mod ranking;
pub mod rounds;
pub mod shortcut;
mod shortlist;
mod twins;
mod wide_shortlist;
