//! Whole-input work at full speed: validate, convert, search, count.

mod atlas;
mod census;
mod check;
mod chunks;
mod convert;
mod errors;
pub mod ignore;
mod output;
mod passage;
mod position;
mod search;
mod seek;
pub mod suspicious;
#[cfg(test)]
mod tests;
mod transcode;
mod units;
mod validate;
mod watch;

pub use atlas::{Atlas, Window};
pub use census::{Census, Feature};
pub use check::{CheckOptions, Finding, Totals, check};
pub use chunks::{Chunk, Start, for_each_chunk, for_each_chunk_in_order};
pub use convert::{Bom, ConvertError, Converter, Losses, Obstacle, OnError, Policy};
pub use errors::first_invalid;
pub use output::Output;
pub use passage::Passage;
pub use position::Position;
pub use search::{Case, Pattern, PatternError};
pub use seek::{Direction, Found, MatchCounts, Quarry};
pub use transcode::Transcoder;
pub use units::for_each_batch_of_units;
pub use validate::{count, find_pair, is_valid, valid_prefix};
pub use watch::Watch;
