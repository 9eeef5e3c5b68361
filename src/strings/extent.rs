//! Where a string starts and ends.

use std::ops::Range;

use super::alphabet::{Alphabet, BIT, PLAIN, mid_input};
use super::threshold::LEAST_GAIN;
use crate::encoding::LOOKAHEAD;

/// What it is worth to reach a terminator, rather than stop among printable characters.
const REACHING_TERMINATOR: i32 = 12 * BIT;
/// A search ends when it has fallen this far behind its best.
const GIVING_UP: i32 = 26 * BIT;
const LOST: i32 = i32::MIN / 2;
/// How far before its seed a string may start.
const REACH: usize = 1024;
/// The most bytes of noise that pass for letters at one end of a string.
const MOST_NOISE: usize = 20;

/// The most that knowing its neighbours is hoped to save on a byte.
pub const HOPE: f32 = 1.25;
/// The gain of an end that is a terminator, at least and at most; and of any other end.
pub const TERMINATOR: Range<f32> = 3.0..7.0;
const OPEN_END: f32 = -2.0;
const BOM: f32 = 9.0;
/// A key, a hash or a mangled name is any printable ASCII: the bits of each character, and of that
/// supposition.
const ANY_ASCII: (f32, f32) = (6.6, 2.0);

/// A possible string, before the language model has seen it.
pub struct Extent<'a> {
    pub range: Range<usize>,
    pub alphabet: &'a Alphabet,
    /// Its characters' scores, in bits.
    pub score: f32,
    pub ends: Ends,
}

/// What stands around a string.
#[derive(Clone, Copy)]
pub struct Ends {
    terminators: u8,
    /// The gain of all else.
    bits: f32,
}

impl Ends {
    fn of(bytes: &[u8], range: &Range<usize>, alphabet: &Alphabet) -> Self {
        if !alphabet.has_rare_terminators() {
            return Self { terminators: 0, bits: 0.0 };
        }
        let is_counted = range.len() >= 4
            && bytes[..range.start].last() == u8::try_from(range.len()).ok().as_ref();
        let (is_opened, is_closed) =
            (is_opened(bytes, range.start, alphabet), is_closed(bytes, range.end, alphabet));
        let terminators = u8::from(is_opened) + u8::from(is_closed);
        let bits = match follows_bom(bytes, range.start, alphabet) {
            true => BOM,
            // A length byte is as telling as the rarest terminator.
            false if is_counted => TERMINATOR.end,
            false => OPEN_END * f32::from(2 - terminators),
        };
        Self { terminators, bits }
    }

    /// Their gain, if a terminator gains `terminator`.
    pub fn gain(self, terminator: f32) -> f32 {
        self.bits + terminator * f32::from(self.terminators)
    }
}

impl<'a> Extent<'a> {
    /// `None` if it gains too little, or is plain ASCII, which is found another way.
    pub fn if_promising(
        bytes: &[u8],
        range: Range<usize>,
        score: i32,
        alphabet: &'a Alphabet,
    ) -> Option<Self> {
        if range.is_empty() || alphabet.has_ascii && bytes[range.clone()].is_ascii() {
            return None;
        }
        let (ends, score) = (Ends::of(bytes, &range, alphabet), score as f32 / BIT as f32);
        Some(Self { range, alphabet, score, ends }).filter(|it| it.gain() >= LEAST_GAIN)
    }

    pub fn of_ascii(bytes: &[u8], range: Range<usize>) -> Self {
        let alphabet = &*PLAIN;
        let scores =
            bytes[range.clone()].iter().map(|&it| i32::from(alphabet.singles[usize::from(it)]));
        let any = range.len() as f32 * (8.0 - ANY_ASCII.0) - ANY_ASCII.1;
        let score = (scores.sum::<i32>() as f32 / BIT as f32).max(any);
        Self { ends: Ends::of(bytes, &range, alphabet), range, alphabet, score }
    }

    /// Without the noise that may have stuck to its ends. A seam is where a word turns to capitals,
    /// or between ASCII and another script.
    pub fn trimmed(&self, bytes: &[u8]) -> Option<Self> {
        let (Range { start, end }, alphabet) = (self.range.clone(), self.alphabet);
        let tokens = mid_input(alphabet.encodings[0]).tokens(&bytes[start..end]);
        let (mut at, mut last, mut kept) = (start, ' ', start..end);
        let (reach, is_latin) = (MOST_NOISE.min((end - start) * 2 / 3), alphabet.is_latin());
        for token in tokens {
            let c = token.chars().next().unwrap_or(' ');
            let is_seam = c.is_uppercase() && !last.is_uppercase()
                || c.is_ascii() != last.is_ascii() && !is_latin;
            if is_seam && c != ' ' && last != ' ' {
                if at - start <= reach && c.is_alphabetic() {
                    kept.start = at;
                } else if end - at <= reach && at - kept.start >= MOST_NOISE / 2 {
                    kept.end = at;
                    break;
                }
            }
            (at, last) = (at + token.length, c);
        }
        let (kept, score) = alphabet.first(&bytes[..kept.end], kept.start, kept.len());
        let is_shorter = kept != self.range;
        Self::if_promising(bytes, kept, (score * BIT as f32) as i32, alphabet)
            .filter(|_| is_shorter)
    }

    /// Against random bytes.
    pub fn gain(&self) -> f32 {
        self.score + self.ends.gain(TERMINATOR.end)
    }

    /// The most that the language model is likely to make of that gain.
    pub fn hope(&self) -> f32 {
        self.gain() + HOPE * self.range.len() as f32
    }
}

/// Whether a string that starts at `at` follows a terminator, a BOM or the start of the input.
#[inline]
pub fn is_opened(bytes: &[u8], at: usize, alphabet: &Alphabet) -> bool {
    let Some(from) = at.checked_sub(alphabet.unit) else { return at == 0 };
    alphabet.is_terminator(&bytes[from..at]) || follows_bom(bytes, at, alphabet)
}

#[inline]
pub fn follows_bom(bytes: &[u8], at: usize, alphabet: &Alphabet) -> bool {
    alphabet.bom.is_some_and(|bom| bytes[..at].last() == bom.last() && bytes[..at].ends_with(bom))
}

#[inline]
pub fn is_closed(bytes: &[u8], at: usize, alphabet: &Alphabet) -> bool {
    bytes.get(at..at + alphabet.unit).map_or(at == bytes.len(), |it| alphabet.is_terminator(it))
}

/// The range and the score of the best string that has a character boundary at `seed`, and starts at `earliest` or later.
pub fn around(
    bytes: &[u8],
    seed: usize,
    earliest: usize,
    alphabet: &Alphabet,
) -> (Range<usize>, i32) {
    let (start, before) = start(bytes, seed, earliest.max(seed.saturating_sub(REACH)), alphabet);
    let (mut at, mut sum, mut best) = (seed, 0, (seed, 0));
    while let Some((length, score)) = alphabet.step_at(bytes, at) {
        (at, sum) = (at + length, sum + score);
        if sum >= best.1 {
            best = (at, sum);
        } else if sum < best.1 - GIVING_UP {
            break;
        }
    }
    // In UTF-16, an ASCII tag after the string reads as rare ideographs.
    let rest = &bytes[best.0..at];
    let is_tag =
        alphabet.unit == 2 && rest.len() >= 4 && rest.iter().all(u8::is_ascii_alphanumeric);
    if sum + REACHING_TERMINATOR >= best.1 && is_closed(bytes, at, alphabet) && !is_tag {
        best = (at, sum);
    } else if alphabet.has_ascii && bytes[start..best.0].last().is_some_and(u8::is_ascii_graphic) {
        // A number gains nothing, but is not to be cut in two.
        best.0 += rest.iter().take_while(|byte| matches!(byte, b'0'..=b'9' | b'.')).count();
    }
    (start..best.0, before + best.1)
}

/// Characters cannot be read backwards, so each earlier byte is tried as the start of one.
fn start(bytes: &[u8], seed: usize, earliest: usize, alphabet: &Alphabet) -> (usize, i32) {
    // For the last few offsets, the score of the bytes from there to the seed.
    let mut sums = [LOST; LOOKAHEAD];
    sums[seed % LOOKAHEAD] = 0;
    let worth = |at: usize| if is_opened(bytes, at, alphabet) { REACHING_TERMINATOR } else { 0 };
    let (mut best, mut best_worth, mut last_hope) = ((seed, 0), worth(seed), seed);
    for at in (earliest..seed).rev() {
        if last_hope - at > alphabet.longest {
            break;
        }
        let step = alphabet.step_at(bytes, at).filter(|(length, _)| at + length <= seed);
        let sum = step.map_or(LOST, |(length, score)| sums[(at + length) % LOOKAHEAD] + score);
        let is_hopeful = sum > best.1 - GIVING_UP && !is_last_of_ascii(bytes, at, alphabet);
        sums[at % LOOKAHEAD] = if is_hopeful { sum } else { LOST };
        if is_hopeful {
            last_hope = at;
            if sum + REACHING_TERMINATOR >= best_worth && sum + worth(at) >= best_worth {
                (best, best_worth) = ((at, sum), sum + worth(at));
            }
        }
    }
    best
}

/// The last letter of an ASCII string and its NUL are also a character in UTF-16LE.
fn is_last_of_ascii(bytes: &[u8], at: usize, alphabet: &Alphabet) -> bool {
    alphabet.unit == 2
        && at >= 3
        && bytes.get(at + 1) == Some(&0)
        && bytes[at - 3..=at].iter().all(|&byte| is_ascii_text(byte))
        && alphabet.step(&bytes[at - 2..]).is_none_or(|(_, score)| score < 4 * BIT)
}

#[inline]
pub fn is_ascii_text(byte: u8) -> bool {
    (b' '..=b'~').contains(&byte) | (byte == b'\t')
}

/// Calls `found` with each longest run of at least `least` bytes that `belongs` takes.
pub fn runs(
    bytes: &[u8],
    part: Range<usize>,
    least: usize,
    belongs: impl Fn(u8) -> bool,
    mut found: impl FnMut(Range<usize>),
) {
    let mut length = 0;
    for (at, &byte) in part.clone().zip(&bytes[part.clone()]) {
        // In random bytes a branch on `belongs` alone would be mispredicted half of the time.
        let next = (length + 1) * usize::from(belongs(byte));
        if length >= next + least {
            found(at - length..at);
        }
        length = next;
    }
    if length >= least {
        found(part.end - length..part.end);
    }
}
