//! What a candidate repair costs: the sum of its [`Features`], each times its weight.

mod changes;
pub mod extent;
mod features;
pub mod fill;
pub mod measure;

pub use features::{Features, WEIGHTS};
