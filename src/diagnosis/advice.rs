//! What to do about an input that is not in the encoding it was read as.

use std::io;

use super::recognise::recognise;
use crate::detect::Effort;
use crate::encoding::{Encoding, Token};
use crate::explain::printable;
use crate::scan::{Atlas, first_invalid};
use crate::source::Source;

/// Characters of the word that is quoted as proof, on either side of the bad byte.
const QUOTE_REACH: usize = 8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Remedy {
    /// The input is binary data.
    None,
    /// Its parts are in different encodings, which only a repair joins.
    Repair,
    /// Another encoding reads it better.
    ConvertFrom(Encoding),
    /// It is in the encoding that it was read as, but for its bad bytes.
    ReplaceInvalid(Encoding),
}

pub struct Advice {
    pub sentence: String,
    pub remedy: Remedy,
}

impl Advice {
    /// The encoding that reads the input better, if another does.
    pub fn encoding(&self) -> Option<Encoding> {
        if let Remedy::ConvertFrom(encoding) = self.remedy { Some(encoding) } else { None }
    }
}

/// `source` is all of the input if `is_whole`, else its start. `at` is the first bad byte.
pub fn advise(source: &Source, is_whole: bool, read_as: Encoding, at: u64) -> io::Result<Advice> {
    let detection = recognise(source, None, Effort::Thorough)?;
    let advice = |sentence: &str, remedy| Ok(Advice { sentence: sentence.to_owned(), remedy });
    if detection.encoding.is_none() {
        return advice("it looks like binary data, not text", Remedy::None);
    }
    if detection.mixed {
        let mut names: Vec<&str> =
            detection.parts.iter().map(|part| part.encoding.name()).collect();
        names.sort_unstable();
        names.dedup();
        let mixed = if names.len() > 1 { names.join(" and ") } else { "encodings".to_owned() };
        return advice(&format!("it mixes {mixed}"), Remedy::Repair);
    }
    let mut better = detection.encoding_to_read();
    if better == read_as || at >= source.size() {
        // A superset may hold the few characters that the encoding lacks.
        let is_clean = |wider: &Encoding| {
            first_invalid(source.reader(0), *wider).is_ok_and(|bad| bad.is_none())
        };
        let Some(wider) = read_as.wider().find(is_clean).filter(|_| is_whole) else {
            return advice(&format!("the rest is {read_as}"), Remedy::ReplaceInvalid(read_as));
        };
        better = wider;
    }
    let is_clean = is_whole && first_invalid(source.reader(0), better)?.is_none();
    let claim = if is_clean { "reads cleanly as" } else { "looks like" };
    let sentence = format!("it {claim} {better} (\"{}\")", quote(source, better, at)?);
    advice(&sentence, Remedy::ConvertFrom(better))
}

/// The word around an offset.
fn quote(source: &Source, encoding: Encoding, at: u64) -> io::Result<String> {
    let reach = 4 * QUOTE_REACH as u64;
    let window =
        Atlas::new(source.clone(), encoding)?.window(at.saturating_sub(reach)..at + reach)?;
    let (before, after): (Vec<Token>, Vec<Token>) =
        window.chunk().tokens().partition(|token| token.end() <= at);
    let in_word = |token: &&Token| token.chars().all(|c| c.is_alphanumeric() || !c.is_ascii());
    let kept = before.iter().rev().take_while(in_word).take(QUOTE_REACH).count();
    let word = before[before.len() - kept..]
        .iter()
        .chain(after.iter().take_while(in_word).take(QUOTE_REACH));
    Ok(printable(&word.flat_map(Token::chars).collect::<String>()).into_owned())
}
