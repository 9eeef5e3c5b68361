//! The mistakes that garble a text as a whole, line ends included, as swapped UTF-16 does.

use super::channel::chain::Mistake;
use super::channel::edited::GappedText;
use super::channel::wide;
use super::evidence::Evidence;
use super::line::{Judge, Observer};
use super::search::effort::THOROUGH;
use super::sift::Signs;
use crate::confidence::SURE_ENOUGH;

/// How many characters tell whether all of an input is misread wide text.
const SAMPLE: usize = 256;

/// Such a mistake and the confidence in it, if a text starts with one.
pub fn wide_mistake(text: &str, observer: Option<&Observer>) -> Option<(Mistake, f64)> {
    // Wide text that follows a first line of 8-bit text is repaired line by line.
    let near = &text.as_bytes()[..text.len().min(4 * SAMPLE)];
    let first_line = memchr::memchr(b'\n', near).filter(|&end| end >= 4).map(|end| &text[..end]);
    if !wide::is_marked(first_line.unwrap_or(text.get(..SAMPLE).unwrap_or(text)))
        && (first_line.is_some() || text.len() <= SAMPLE)
    {
        return None;
    }
    let start = &text[..text.char_indices().nth(SAMPLE).map_or(text.len(), |(at, _)| at)];
    if !wide::is_marked(start) && (start.len() == text.len() || !Signs::of(start).looks_odd()) {
        return None;
    }
    let ranking = Judge::new(&Evidence::default(), &THOROUGH, observer).rank(GappedText::of(start));
    let (index, confidence) = ranking.choose().filter(|it| it.1 >= SURE_ENOUGH)?;
    let mistake = ranking.rounds(index).first()?.0.mistake;
    (!mistake.spares_ascii()).then_some((mistake, confidence))
}

/// Whether `text` starts as wide text does that was misread and saved, NULs and all.
pub fn is_misread_wide_text(text: &str) -> bool {
    !text.is_ascii() && wide_mistake(text, None).is_some()
}

/// The text before such a mistake, and how many bytes of `text` that stands for. If `more` follows, a
/// last character may be left for later.
pub fn undo_wide(text: &str, mistake: Mistake, more: bool) -> Option<(String, usize)> {
    wide::undo(text, mistake, more).filter(|it| it.1 > 0)
}
