//! The possible strings of one block.

use std::ops::Range;

use super::Options;
use super::alphabet::{Alphabet, BIT, COMMON, PLAIN, UTF_8, UTF_32, text_of};
use super::candidate::{Candidate, Candidates};
use super::extent::{self, Extent, is_ascii_text, is_closed, is_opened};
use super::fields;
use super::sieve::SIEVE;
use super::threshold::{ASCII_GAIN, Threshold};
use super::weigh::Scale;
use crate::encoding::{Encoding, builtin};
use crate::language;

/// Text between terminators needs no weighing if it is ASCII of this length, or UTF-8 whose longer
/// characters gain this much each, and this much with the rest.
const SURE_ASCII: usize = 12;
const SURE_UTF8: (f32, f32) = (5.0, 24.0);
const LEAST_UTF32: usize = 6;
const ISO_2022_JP: Encoding = builtin("ISO-2022-JP");

pub struct Search {
    options: Options,
    given: Option<Alphabet>,
}

impl Search {
    pub fn new(options: &Options) -> Self {
        let readable = options.encoding.filter(|it| !it.codec().is_stateful());
        // Plain `UTF-16` stands for its usual byte order here, since no BOM starts the input.
        let given = readable.map(|encoding| Alphabet::new(vec![encoding.resolve(&[])]));
        Self { options: *options, given }
    }

    pub fn candidates(&self, bytes: &[u8], threshold: Threshold) -> Candidates {
        let (mut found, mut extents) = (Candidates::default(), Vec::new());
        let mut undecided = Vec::from_iter(Some(0..bytes.len()));
        match (&self.given, self.options.encoding) {
            (Some(alphabet), _) if self.options.all => {
                every_run(bytes, alphabet, &mut found.others)
            }
            (Some(alphabet), _) => extents = seed_everywhere(bytes, alphabet),
            (None, Some(stateful)) => shifted(bytes, stateful, &mut found.others),
            (None, None) => {
                undecided = take_evident(bytes, &mut found);
                extents = sift(bytes, &undecided);
                seed_utf32(bytes, &mut extents);
                if memchr::memmem::find(bytes, b"\x1B$B").is_some() {
                    shifted(bytes, ISO_2022_JP, &mut found.others);
                }
            }
        }
        let has_ascii = self.given.as_ref().is_none_or(|it| it.has_ascii);
        let runs = if has_ascii { self.ascii_runs(bytes, &undecided) } else { Vec::new() };
        let scale = Scale::new(bytes, &undecided, extents.iter().chain(&runs));
        let runs = runs.into_iter().filter(|run| self.options.all || scale.is_ascii_string(run));
        found.ascii.extend(runs.map(|run| run.range));
        found.ascii.sort_by_key(|range| range.start);
        scale.weigh_all(extents, threshold, &mut found);
        match (&self.given, self.options.encoding) {
            (Some(alphabet), given) if alphabet.has_ascii && !self.options.all => {
                fields::padded(bytes, given, &mut found.others);
                fields::terminated(bytes, alphabet, &mut found.others);
            }
            (None, None) => {
                fields::padded(bytes, None, &mut found.others);
                fields::accented(bytes, &undecided, threshold, &mut found.others);
            }
            _ => {}
        }
        found.others.retain(|it| self.options.is_long_enough(&it.text));
        found
    }

    fn ascii_runs(&self, bytes: &[u8], parts: &[Range<usize>]) -> Vec<Extent<'static>> {
        let mut runs = Vec::new();
        for part in parts {
            extent::runs(bytes, part.clone(), self.options.least_bytes(), is_ascii_text, |range| {
                let run = Extent::of_ascii(bytes, range);
                if self.options.all || run.hope() >= ASCII_GAIN {
                    runs.push(run);
                }
            });
        }
        runs
    }
}

/// Takes out the ASCII and UTF-8 that is beyond doubt, which is most of the text in most files, and
/// returns the rest.
fn take_evident(bytes: &[u8], found: &mut Candidates) -> Vec<Range<usize>> {
    let (mut rest, mut from) = (Vec::new(), 0);
    let belongs = |byte: u8| (byte >= b' ') | (byte == b'\t');
    extent::runs(bytes, 0..bytes.len(), SURE_ASCII, belongs, |range| {
        let is_delimited =
            is_opened(bytes, range.start, &PLAIN) && is_closed(bytes, range.end, &PLAIN);
        let Some(Ok(text)) = is_delimited.then(|| str::from_utf8(&bytes[range.clone()])) else {
            return;
        };
        // In UTF-16, most hiragana are a `0` and another ASCII byte.
        let is_kana = || 4 * text.bytes().filter(|&byte| byte == b'0').count() > text.len();
        if !text.is_ascii() && is_sure_utf8(text) {
            found.others.push(Candidate::certain(range.clone(), Encoding::UTF_8, text.to_owned()));
        } else if text.bytes().all(is_ascii_text) && !is_kana() && !text.trim_ascii().is_empty() {
            found.ascii.push(range.clone());
        } else {
            return;
        }
        rest.push(std::mem::replace(&mut from, range.end)..range.start);
    });
    rest.push(from..bytes.len());
    rest
}

fn is_sure_utf8(text: &str) -> bool {
    let (alphabet, mut rest) = (&COMMON[UTF_8], text.as_bytes());
    let (mut total, mut own, mut count) = (0, 0, 0);
    while let Some((length, score)) = alphabet.step(rest) {
        (rest, total) = (&rest[length..], total + score);
        if length > 1 {
            (own, count) = (own + score, count + 1);
        }
    }
    let [own, total] = [own, total].map(|score| score as f32 / BIT as f32);
    rest.is_empty() && own >= SURE_UTF8.0 * count as f32 && total >= SURE_UTF8.1
}

fn sift(bytes: &[u8], parts: &[Range<usize>]) -> Vec<Extent<'static>> {
    let (mut extents, common) = (Vec::new(), &**COMMON);
    // Where each alphabet's last string ended. UTF-16 has one at even offsets and one at odd.
    let mut ends = vec![[0; 2]; common.len()];
    for part in parts {
        let mut grow = |index: usize, seed: usize| {
            let alphabet = &common[index];
            let end = &mut ends[index][seed & (alphabet.unit - 1)];
            if seed <= *end {
                return None;
            }
            let (range, score) = extent::around(bytes, seed, part.start, alphabet);
            *end = range.end;
            let extent = Extent::if_promising(bytes, range, score, alphabet)?;
            let range = extent.range.clone();
            extents.push(extent);
            alphabet.has_ascii.then_some(range)
        };
        SIEVE.run(bytes, part.clone(), |index, seed| {
            // The sieve stops after two bytes of a UTF-8 character.
            let is_cut = index == UTF_8 && bytes.get(seed).is_some_and(|byte| byte >> 6 == 2);
            // One `ü` is no seed for UTF-8, but must not be left to a code page that the ASCII woke.
            if let Some(range) = grow(index, seed + usize::from(is_cut)).filter(|_| index != UTF_8)
            {
                let own = &bytes[range.clone()];
                let first = own.iter().position(|byte| !byte.is_ascii()).unwrap_or(0) + range.start;
                if let Some((length, _)) = common[UTF_8].step(&bytes[first..]) {
                    grow(UTF_8, first + length);
                }
            }
        });
    }
    extents
}

/// C's wide strings on Unix. Compilers align them, so a quick look at every fourth byte finds them.
fn seed_utf32(bytes: &[u8], extents: &mut Vec<Extent>) {
    let (mut length, mut end) = (0, 0);
    for (index, unit) in bytes.as_chunks().0.iter().enumerate() {
        let is_character = (0x20..0x1_0000).contains(&u32::from_le_bytes(*unit));
        length = (length + 1) * usize::from(is_character);
        if length == LEAST_UTF32 && 4 * index >= end {
            let (range, score) = extent::around(bytes, 4 * index, end, &UTF_32);
            end = range.end;
            extents.extend(Extent::if_promising(bytes, range, score, &UTF_32));
        }
    }
}

fn seed_everywhere<'a>(bytes: &[u8], alphabet: &'a Alphabet) -> Vec<Extent<'a>> {
    let (mut extents, mut ends) = (Vec::new(), [0; 4]);
    for seed in 0..bytes.len() {
        let end = &mut ends[seed & (alphabet.unit - 1)];
        if seed >= *end && alphabet.step(&bytes[seed..]).is_some_and(|(_, score)| score > 0) {
            let (range, score) = extent::around(bytes, seed, *end, alphabet);
            *end = range.end;
            extents.extend(Extent::if_promising(bytes, range, score, alphabet));
        }
    }
    extents
}

fn every_run(bytes: &[u8], alphabet: &Alphabet, found: &mut Vec<Candidate>) {
    let encoding = alphabet.encodings[0];
    for first in 0..alphabet.unit {
        let mut start = first;
        while start < bytes.len() {
            let mut end = start;
            while let Some((length, _)) = alphabet.step(&bytes[end..]) {
                end += length;
            }
            let text = text_of(&bytes[start..end], encoding).filter(|it| !it.is_empty());
            if let Some(text) = text {
                // Of two overlapping readings of UTF-16, the likelier is kept.
                let gain = 8.0 * (end - start) as f32 - language::cost(&text);
                let certain = Candidate::certain(start..end, encoding, text);
                found.push(Candidate { gain: certain.gain + gain, ..certain });
            }
            start = end + alphabet.unit;
        }
    }
}

/// Runs of 7-bit bytes in which shifts lead to other characters. Chance makes no such run.
fn shifted(bytes: &[u8], encoding: Encoding, found: &mut Vec<Candidate>) {
    let belongs = |byte| is_ascii_text(byte) || matches!(byte, 0x0E | 0x0F | 0x1B);
    extent::runs(bytes, 0..bytes.len(), 8, belongs, |range| {
        let text = text_of(&bytes[range.clone()], encoding).filter(|it| !it.is_ascii());
        let is_likely = |text: &String| language::cost(text) + 16.0 < 8.0 * range.len() as f32;
        found.extend(text.filter(is_likely).map(|it| Candidate::certain(range, encoding, it)));
    });
}
