//! Strings that their surroundings set off, and that are too short or too plain to be found by
//! their gain alone: padded values, words with an accent, and any text in a named encoding.

use std::ops::Range;

use super::alphabet::{Alphabet, PLAIN, text_of};
use super::candidate::Candidate;
use super::extent::{self, is_closed, is_opened};
use super::threshold::{Threshold, rarity};
use crate::detect::{Hints, detect_bytes};
use crate::encoding::{Encoding, builtin};
use crate::language;

const PADDING: &[u8] = b"  ";
/// A longer run is no field, and gains enough by itself.
const LONGEST: usize = 256;
/// So many padded values are a column, whose values are evidence for each other.
const LEAST_VALUES: usize = 3;
/// How much of a block's values the detector is shown.
const SAMPLE: usize = 4 << 10;
/// The most bits a byte that the values of a column take together. Random bytes take 8.
const COLUMN_BITS: f32 = 7.25;
/// What one value may take beyond its bytes' bits, if its column or the user vouches for it.
const SLACK: f32 = 8.0;
/// What a string with an accent must save over random bytes: between terminators, and elsewhere.
const ACCENTED_GAIN: f32 = 6.0;
const UNTERMINATED_GAIN: f32 = 20.0;
/// The encodings of a lone accent, each with the bits for supposing it.
const LATIN: [(Encoding, f32); 4] = [
    (Encoding::UTF_8, 0.0),
    (builtin("windows-1252"), 0.0),
    (builtin("IBM850"), 3.0),
    (builtin("windows-1250"), 4.0),
];

fn is_printable(byte: u8) -> bool {
    byte >= b' ' && byte != 0x7F
}

fn gain(text: &str, length: usize) -> f32 {
    8.0 * length as f32 - language::cost(text)
}

/// The runs of printable bytes that padding follows, and that are not all ASCII.
fn padded_values(bytes: &[u8]) -> Vec<Range<usize>> {
    let (mut values, mut done) = (Vec::new(), 0);
    while let Some(end) = memchr::memmem::find(&bytes[done..], PADDING).map(|at| done + at) {
        let before = bytes[done..end].iter().rev().take(LONGEST + 1);
        let length = before.take_while(|&&byte| is_printable(byte)).count();
        let value = bytes[end - length..end].trim_ascii_start();
        done = end + bytes[end..].iter().take_while(|&&byte| byte == b' ').count();
        // Typists put two spaces after a sentence.
        let is_prose =
            done - end == PADDING.len() && value.last().is_some_and(|it| b".!?:".contains(it));
        values.extend(
            (length <= LONGEST && !is_prose && !value.is_ascii()).then(|| end - value.len()..end),
        );
    }
    values
}

/// Adds the padded values of a block, if they are text together.
pub fn padded(bytes: &[u8], given: Option<Encoding>, found: &mut Vec<Candidate>) {
    let values = padded_values(bytes);
    if values.len() < if given.is_some() { 1 } else { LEAST_VALUES } {
        return;
    }
    let mut sample = Vec::new();
    for value in values.iter().step_by(values.len().div_ceil(SAMPLE / 16)) {
        sample.extend(bytes[value.clone()].iter().chain(b"\n").take(if sample.len() < SAMPLE {
            usize::MAX
        } else {
            0
        }));
    }
    let detected = || {
        let encoding = detect_bytes(&sample, &Hints::default()).sure_encoding().ok()?;
        let text = encoding.decode(&sample);
        let bits: f32 = text.lines().map(language::cost).sum();
        let is_text = bits <= COLUMN_BITS * sample.len() as f32;
        (is_text && encoding.codec().is_ascii_compatible()).then_some(encoding)
    };
    let Some(encoding) = given.or_else(detected) else { return };
    for range in values {
        let text = text_of(&bytes[range.clone()], encoding);
        let text = text.filter(|it| gain(it, range.len()) > -SLACK - range.len() as f32);
        found.extend(text.map(|it| Candidate::certain(range, encoding, it)));
    }
}

/// Adds the text between terminators that reads well in the encoding that the user has named.
pub fn terminated(bytes: &[u8], alphabet: &Alphabet, found: &mut Vec<Candidate>) {
    let encoding = alphabet.encodings[0];
    extent::runs(bytes, 0..bytes.len(), 4, is_printable, |range| {
        let own = &bytes[range.clone()];
        let is_set_off =
            is_opened(bytes, range.start, alphabet) && is_closed(bytes, range.end, alphabet);
        if is_set_off
            && own.len() <= LONGEST
            && !own.is_ascii()
            && memchr::memmem::find(own, PADDING).is_none()
        {
            let text = text_of(own, encoding).filter(|it| gain(it, own.len()) > 0.0);
            found.extend(text.map(|it| Candidate::certain(range, encoding, it)));
        }
    });
}

/// Whether all of a run's few bytes beyond ASCII stand in words of ASCII letters.
fn has_only_accents(run: &[u8]) -> bool {
    let is_word = |word: &[u8]| {
        let (letters, high) = (
            word.iter().filter(|it| it.is_ascii()).count(),
            word.iter().filter(|it| !it.is_ascii()).count(),
        );
        high == 0 || letters >= high.max(2)
    };
    !run.is_ascii() && run.split(|byte| byte.is_ascii() && !byte.is_ascii_alphabetic()).all(is_word)
}

/// Adds the strings of Latin letters that an accent would cut into pieces of ASCII.
pub fn accented(
    bytes: &[u8],
    parts: &[Range<usize>],
    threshold: Threshold,
    found: &mut Vec<Candidate>,
) {
    let mut add = |range: Range<usize>| {
        let own = &bytes[range.clone()];
        let is_opened = is_opened(bytes, range.start, &PLAIN);
        let is_closed = is_closed(bytes, range.end, &PLAIN) || own.ends_with(PADDING);
        // Without a terminator, the accent must be deep in a word.
        let is_inside = |it: &[u8]| {
            !it[2].is_ascii() && [0, 1, 3, 4].iter().all(|&at| it[at].is_ascii_lowercase())
        };
        let is_set_off = is_opened && is_closed;
        if own.len() > LONGEST
            || !(is_set_off || own.windows(5).any(is_inside))
            || !has_only_accents(own)
        {
            return;
        }
        let own = own.trim_ascii_end();
        let read = |(encoding, bits): (Encoding, f32)| {
            let text = text_of(own, encoding)?;
            let is_lettered = text.chars().all(|c| c.is_ascii() || c.is_alphabetic());
            is_lettered.then(|| (gain(&text, own.len()) - bits, encoding, text))
        };
        let least = if is_set_off { ACCENTED_GAIN } else { UNTERMINATED_GAIN };
        let best =
            LATIN.into_iter().filter_map(read).max_by(|one, other| one.0.total_cmp(&other.0));
        if let Some((_, encoding, text)) = best.filter(|it| it.0 >= least) {
            // It just clears the threshold, so a reading that has been weighed and is sure comes first.
            let gain = threshold.alone(rarity(encoding), range.start) + 0.5;
            found.push(Candidate {
                range: range.start..range.start + own.len(),
                encoding,
                gain,
                text,
            });
        }
    };
    parts.iter().for_each(|part| extent::runs(bytes, part.clone(), 4, is_printable, &mut add));
}
