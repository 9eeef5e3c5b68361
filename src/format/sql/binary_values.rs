//! Finds the binary values in a dump's undecoded bytes.

use std::ops::Range;

use super::lexer::Sql;
use crate::encoding::Encoding;
use crate::format::lexer::{Lexer, Step};
use crate::format::scanner::More;

pub struct BinaryValues(Sql);

impl BinaryValues {
    pub fn new(head: &[u8]) -> Self {
        Self(Sql::new(head, true))
    }

    /// Reads on. Returns how many bytes it took, and the ranges of those that are binary.
    pub fn find(&mut self, bytes: &[u8], more: More) -> (usize, Vec<Range<usize>>) {
        let mut ranges = Vec::<Range<usize>>::new();
        let length = self.walk(bytes, more, |_, passed| {
            match ranges.last_mut().filter(|last| last.end == passed.start) {
                Some(last) => last.end = passed.end,
                None => ranges.push(passed),
            }
        });
        (length, ranges)
    }

    /// Reads on. Returns how many bytes it took, and where a binary value has a bare backslash. Under
    /// `SET NAMES gbk` that is the second byte of a character; under UTF-8 it would start an escape.
    pub fn bare_backslashes(&mut self, bytes: &[u8], more: More) -> (usize, Vec<usize>) {
        let mut found = Vec::new();
        let length = self.walk(bytes, more, |lexer, passed| {
            let passed_bytes = &bytes[passed.clone()];
            if matches!(passed_bytes, [_, b'\\']) && lexer.session.is_pair(passed_bytes) {
                found.push(passed.start + 1);
            }
        });
        (length, found)
    }

    /// Shows each step within a binary value to `visit`.
    fn walk(
        &mut self,
        bytes: &[u8],
        more: More,
        mut visit: impl FnMut(&Sql, Range<usize>),
    ) -> usize {
        let (mut at, limit) = (0, more.limit(bytes));
        while at < limit {
            let (start, step) = (at, self.0.step(&bytes[at..]));
            at = bytes.len().min(at + step.length());
            if matches!(step, Step::Pass(_)) && self.0.is_in_binary_value() {
                visit(&self.0, start..at);
            }
        }
        at
    }

    /// The encoding that the dump has last declared.
    pub fn declared(&self) -> Option<Encoding> {
        self.0.session.declared
    }

    /// Whether the dump's writer took each byte for a character, and so has doubled a backslash that
    /// is the second byte of one.
    pub fn doubles_trail_bytes(&self) -> bool {
        let session = &self.0.session;
        let is_told = session.declared.is_some() || session.is_binary;
        self.0.has_backslash_escapes && is_told && !session.has_pairs()
    }

    /// Whether a backslash can be the second byte of a character, as the server reads the dump.
    pub fn has_pairs(&self) -> bool {
        self.0.has_backslash_escapes && self.0.session.has_pairs()
    }

    /// Whether the server is told to store the bytes as they are.
    pub fn is_unconverted(&self) -> bool {
        self.0.session.is_binary
    }
}
