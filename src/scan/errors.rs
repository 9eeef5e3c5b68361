//! Finding the invalid tokens of a chunk or an input.

use std::io::{self, Read};
use std::ops::ControlFlow;

use super::chunks::{Chunk, Start, for_each_chunk};
use super::validate::{CALM_DISTANCE, skip_valid};
use crate::encoding::{Encoding, Token};

impl Chunk<'_> {
    pub fn errors(&self) -> impl Iterator<Item = Token> {
        let (mut decoder, end) = (self.decoder, self.end_offset());
        let mut calm_at = 0;
        std::iter::from_fn(move || {
            loop {
                if decoder.offset() >= calm_at {
                    let rest = self.rest(decoder.offset());
                    skip_valid(&mut decoder, rest);
                    calm_at = decoder.offset() + CALM_DISTANCE;
                }
                if decoder.offset() >= end {
                    return None;
                }

                let token = decoder.next(self.from(decoder.offset()));
                if token.is_invalid() {
                    calm_at = token.end() + CALM_DISTANCE;
                    return Some(token);
                }
            }
        })
    }
}

/// The first invalid token of an input, if it has one.
pub fn first_invalid(reader: impl Read + Send, encoding: Encoding) -> io::Result<Option<Token>> {
    for_each_chunk(
        reader,
        Start::Beginning(encoding),
        |chunk, found: &mut Option<Token>| *found = chunk.errors().next(),
        |_, found| found.map_or(ControlFlow::Continue(()), ControlFlow::Break),
    )
}
