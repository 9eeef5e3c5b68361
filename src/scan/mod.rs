//! Whole-input work at full speed: validate, convert, search, count.

mod chunks;
mod position;
mod replace;
mod validate;

pub use chunks::{Chunk, Start, for_each_chunk, for_each_chunk_in_order};
pub use position::Position;
pub use replace::{Replacement, back_up};
pub use validate::{first_invalid, valid_prefix};
