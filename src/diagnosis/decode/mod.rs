//! Turns an input's bytes into text, in `batches`, and notes the `pieces` whose bytes are not that
//! text's UTF-8.

mod batches;
mod bulk;
mod decoded;
mod pieces;
mod uniformity;

pub use batches::{Batch, Batches, Decoding, ReadError, Reading};
pub use decoded::Decoded;
pub use pieces::{Kind, Piece, Pieces};
pub use uniformity::Uniformity;
