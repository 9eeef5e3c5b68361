//! The chains of mistakes that could be behind one line, with their costs.
//!
//! The method is a noisy channel: the best repair is the likeliest original under the language
//! model, times the chance of the damage that would turn it into what is seen.
//!
//! | Folder | Its job |
//! | --- | --- |
//! | `channel` | What can happen to a text, and its inverse |
//! | `score` | What a candidate costs, as features with fitted weights |
//! | `search` | Which candidates are worth scoring |
//! | `sift` | Which lines are worth a search |
//!
//! Start at `line`, whose [`Judge`] gives one line its [`Verdict`] under some [`Evidence`]. Gathering
//! that evidence from a whole input is the job of `diagnosis/`.

mod channel;
mod evidence;
mod explanation;
mod line;
mod lines;
mod repair;
mod replay;
mod score;
mod search;
mod sift;
mod whole;

pub use channel::chain::{BadChain, Chain, Link, Mistake};
pub use evidence::{Evidence, Shown};
pub use explanation::{Explanation, Step, explanations};
pub use line::{Judge, Observer, Verdict, apply, has_question_marks, report_losses};
pub use lines::{lines, whole_lines};
pub use repair::Repair;
pub use search::effort::{HURRIED, SearchEffort, THOROUGH};
pub use sift::{Cue, Mesh, Signs};
pub use whole::{is_misread_wide_text, undo_wide, wide_mistake};
#[cfg(feature = "internals")]
pub use {score::Features, score::WEIGHTS, search::ranking::Candidate, search::ranking::Ranking};
