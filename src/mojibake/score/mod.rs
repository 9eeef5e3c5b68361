//! What a candidate repair costs. The chance that it is right is proportional to 2^-total, where the
//! total is the sum of its [`Cost`]'s parts, each times its weight, and the text as it is costs 0.

mod changes;
mod chart;
mod cost;
pub mod extent;
pub mod fill;
pub mod parts;
mod plausibility;
mod quotation;
mod weights;

pub use cost::Cost;
pub use plausibility::{Plausibility, is_usual_sign};
pub use weights::WEIGHTS;
