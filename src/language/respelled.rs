//! One more kind of text: prose that is spelled otherwise. It may have accents that no known language
//! has there, as in a language that the model lacks, a transcription, a name or a slip of the keyboard.
//! Or its words are joined in camel case, as in a program's names.

use super::format::MODEL;
use super::{AT_START, Mixture, is_latin};

/// For a text to be of this kind, for each distinct letter that is respelled, and for each use of one
/// or each joint between words.
const START: f32 = 8.0;
const DISTINCT_LETTER: f32 = 2.0;
const EACH_LETTER: f32 = 2.0;

/// The bits of a line as prose in plain letters and with spaces, and of what it has in place of those.
/// `None` if it is spelled so already.
pub fn bits(line: &str) -> Option<f32> {
    let (mut plain, mut letters) = (String::with_capacity(line.len() + 1), Vec::new());
    let (mut before, mut joints) = (' ', 0);
    for (at, c) in line.char_indices() {
        if !c.is_ascii() && is_joint(before, &line[at..]) {
            plain.push(' ');
            plain.extend(c.to_lowercase());
            joints += 1;
        } else {
            let letter = plain_letter(before, c);
            letters.extend(letter.and_then(|_| c.to_lowercase().next()));
            plain.push(letter.unwrap_or(c));
        }
        before = c;
    }
    let uses = Some(letters.len() + joints).filter(|&count| count > 0)?;
    letters.sort_unstable();
    letters.dedup();
    let mut mixture = Mixture::new(AT_START.clone());
    mixture.push(&(plain + "\n"));
    let respelling = DISTINCT_LETTER * letters.len() as f32 + EACH_LETTER * uses as f32;
    Some(START + respelling + mixture.bits().as_prose)
}

/// Whether a capitalised word starts `rest`, right after a small letter. In Latin letters that is the
/// mark of misread UTF-8.
fn is_joint(before: char, rest: &str) -> bool {
    let mut rest = rest.chars();
    before.is_lowercase()
        && rest.next().is_some_and(|c| c.is_uppercase() && !is_latin(c))
        && rest.take(2).filter(|c| c.is_lowercase() && !c.is_ascii()).count() == 2
}

/// The ASCII letter that `c` is without its accents.
fn plain_letter(before: char, c: char) -> Option<char> {
    let base = char::from(MODEL.character(c).base);
    match c.is_uppercase() {
        _ if c.is_ascii() || base == '\0' => None,
        // Elsewhere than among capitals, one with a strange accent is the mark of misread UTF-8.
        true => before.is_uppercase().then(|| base.to_ascii_uppercase()),
        false => Some(base),
    }
}
