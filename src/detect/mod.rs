//! Ranks encodings for some bytes.
