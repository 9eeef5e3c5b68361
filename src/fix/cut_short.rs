//! Guesses at a character whose last byte a limit has cut off.

use crate::encoding::{Encoding, TokenKind};
use crate::language::Scorer;

/// The characters before the cut that are weighed.
const CONTEXT: usize = 40;
const OFFERED: usize = 4;

/// The likeliest characters that have one more byte than `bytes`, after the text `before`.
pub fn completions(before: &str, bytes: &[u8], encoding: Encoding) -> Vec<char> {
    let start = before.char_indices().rev().take(CONTEXT).last().map_or(0, |first| first.0);
    let mut scorer = Scorer::new(None);
    scorer.push(&before[start..]);
    let complete = |last: u8| {
        let code = [bytes, &[last]].concat();
        let token = encoding.tokens(&code).next().filter(|token| token.length == code.len())?;
        let TokenKind::Char(c) = token.kind else { return None };
        let mut scorer = scorer.clone();
        scorer.push(c.encode_utf8(&mut [0; 4]));
        (!c.is_control()).then(|| (scorer.bits(), c))
    };
    let mut priced: Vec<_> = (0x40..=0xFF).filter_map(complete).collect();
    priced.sort_by(|one, other| one.0.total_cmp(&other.0));
    priced.into_iter().take(OFFERED).map(|it| it.1).collect()
}
