//! Finds the chain of misreadings behind a text, and undoes it.

mod transcode;

pub use transcode::Transcoder;
