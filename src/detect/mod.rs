//! Ranks encodings for some bytes, with evidence.

use std::io;

use crate::encoding::{Encoding, builtin};
use crate::source::Source;

/// What the answer rests on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Basis {
    /// There are no bytes.
    Empty,
    /// Only ASCII was seen, which most encodings read alike.
    Ascii,
    /// A byte order mark.
    Bom,
    /// A declaration in the text that the bytes bear out.
    Declaration,
    /// The bytes' structure and the plausibility of the text.
    Content,
    /// The bytes are not text.
    Binary,
}

/// One way to read the bytes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Candidate {
    /// The encoding.
    pub encoding: Encoding,
    /// The chance that its text is the right one, from 0 to 1.
    pub confidence: f64,
}

/// The detector's answer.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Detection {
    /// The best reading; `None` for binary data.
    pub encoding: Option<Encoding>,
    /// The chance that it is right, from 0 to 1.
    pub confidence: f64,
    /// What the answer rests on.
    pub basis: Basis,
    /// Readings that differ from each other, best first, long shots included.
    pub candidates: Vec<Candidate>,
    /// Whether parts of the input are in different encodings.
    pub mixed: bool,
}

/// How much of a large input to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A bounded look, whose time does not depend on the size.
    Glance,
    /// As far as it takes to find the evidence.
    Thorough,
}

/// Ranks the encodings that `bytes` may be in.
pub fn detect(bytes: &[u8]) -> Detection {
    let (encoding, basis, confidence) = match Encoding::for_bom(bytes) {
        Some(encoding) => (encoding, Basis::Bom, 1.0),
        None if bytes.is_empty() => (builtin("US-ASCII"), Basis::Empty, 1.0),
        None if bytes.is_ascii() => (builtin("US-ASCII"), Basis::Ascii, 1.0),
        None if std::str::from_utf8(bytes).is_ok() => (Encoding::UTF_8, Basis::Content, 0.9),
        None => (builtin("windows-1252"), Basis::Content, 0.1),
    };
    let candidates = vec![Candidate { encoding, confidence }];
    Detection { encoding: Some(encoding), confidence, basis, candidates, mixed: false }
}

pub fn detect_source(source: &Source, effort: Effort) -> io::Result<Detection> {
    let length = if effort == Effort::Glance { 1 << 10 } else { 1 << 20 };
    Ok(detect(&source.read(0, length)?))
}
