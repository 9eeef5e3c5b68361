//! From a chain of mistakes to the user's own program: what probably made it, and code that undoes it.

mod code;
mod culprits;
mod trial;

pub use code::Language;
pub use culprits::culprits;
pub use trial::{Trial, Trials};
