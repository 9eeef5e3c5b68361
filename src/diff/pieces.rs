//! Text as a reader sees it. A piece is one thing on the page: `é`, `e` with U+0301, or CR with LF.

use std::collections::HashMap;
use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use super::cursor::Mode;
use crate::explain::glyph::{Look, look};
use crate::language::composes;

/// In pieces: a text in which short runs may agree by chance, and a run that never does.
const LONG_TEXT: usize = 16 << 10;
const LONG_RUN: usize = 32;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Visible,
    Space,
    Invisible,
    LineEnd,
}

pub struct Piece {
    /// Its units in the window.
    pub units: Range<usize>,
    pub class: Class,
    /// Equal for pieces that look the same.
    pub key: u32,
}

/// Cuts units into pieces, and remembers the keys that it has worked out.
pub struct Cutter {
    mode: Mode,
    ascii_keys: [u32; 128],
    keys: HashMap<u32, u32>,
}

impl Cutter {
    pub fn new(mode: Mode) -> Self {
        let ascii_keys = std::array::from_fn(|value| key_of(&[value as u32]));
        Self { mode, ascii_keys, keys: HashMap::new() }
    }

    pub fn cut(&mut self, window: &[u32], range: Range<usize>) -> Vec<Piece> {
        let (mut pieces, mut at) = (Vec::with_capacity(range.len()), range.start);
        while at < range.end {
            let (length, class, key) = self.first(&window[at..range.end]);
            pieces.push(Piece { units: at..at + length, class, key });
            at += length;
        }
        pieces
    }

    fn first(&mut self, units: &[u32]) -> (usize, Class, u32) {
        let value = units[0];
        if self.mode == Mode::Bytes || char::from_u32(value).is_none() {
            return (1, Class::Visible, value);
        }
        if let length @ 1.. = self.mode.line_end_at(units) {
            return (length, Class::LineEnd, u32::from('\n'));
        }
        match class_of(char_of(value)) {
            Class::Space => return (1, Class::Space, u32::from(' ')),
            Class::Invisible => return (1, Class::Invisible, value),
            _ => {}
        }
        let length = 1 + units[1..].iter().take_while(|&&next| attaches(next)).count();
        let key = match self.ascii_keys.get(value as usize) {
            _ if length > 1 => key_of(&units[..length]),
            Some(&key) => key,
            None => *self.keys.entry(value).or_insert_with(|| key_of(&[value])),
        };
        (length, Class::Visible, key)
    }
}

fn class_of(c: char) -> Class {
    match (c, look(c)) {
        (' ' | '\t', _) | (_, Look::Space) => Class::Space,
        // Variation selectors and the grapheme joiner are marks by category, and have no shape.
        ('\u{34F}' | '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}', _) => Class::Invisible,
        (_, Look::Control | Look::Invisible | Look::Bidi) => Class::Invisible,
        _ => Class::Visible,
    }
}

fn attaches(value: u32) -> bool {
    let c = char_of(value);
    value >= 0x300 && (composes(c) || look(c) == Look::Mark) && class_of(c) == Class::Visible
}

/// The character of a unit; U+FFFD for an invalid byte.
pub fn char_of(value: u32) -> char {
    char::from_u32(value).unwrap_or(char::REPLACEMENT_CHARACTER)
}

pub fn text_of(units: &[u32]) -> String {
    units.iter().map(|&value| char_of(value)).collect()
}

/// The text in NFC.
pub fn composed(units: &[u32]) -> String {
    text_of(units).nfc().collect()
}

/// What the text looks like: its compatibility form, through Unicode's table of confusables.
pub fn shape(units: &[u32]) -> String {
    let plain = text_of(units).replace('\u{2014}', "-").nfkc().collect::<String>();
    unicode_security::skeleton(&plain).collect()
}

fn key_of(units: &[u32]) -> u32 {
    let shape = shape(units);
    let mut characters = shape.chars();
    match (characters.next(), characters.next()) {
        (Some(only), None) => only.into(),
        // The top bit keeps a hash apart from any one character.
        _ => (hash(shape.chars().map(u32::from)) >> 32) as u32 | 1 << 31,
    }
}

/// A quick hash whose high bits are the well-mixed ones.
pub fn hash(values: impl Iterator<Item = u32>) -> u64 {
    values.fold(1, |hash: u64, value| {
        (hash.rotate_left(23) ^ u64::from(value)).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    })
}

/// The share of short runs of pieces that two texts have in common, from 0 to 1.
pub fn resemblance([a, b]: [&[Piece]; 2]) -> f32 {
    // Any two long texts share most pairs of letters, so longer texts are held to longer runs.
    let run = match a.len().min(b.len()) {
        0 => return 0.0,
        1..8 => 1,
        8..24 => 2,
        24..1000 => 3,
        _ => 8,
    };
    let [a, b] = [a, b].map(|pieces| Vec::from_iter(pieces.iter().map(|piece| piece.key)));
    let shared = shared_runs(&a, &b, run);
    if a.len().min(b.len()) < LONG_TEXT || shared == 0.0 {
        return shared;
    }
    // Very long texts in a small alphabet, such as DNA, have all short runs in common by chance. What
    // one shares with the other backwards measures that. Only a symmetric text needs the long runs.
    let by_chance = shared_runs(&a, &Vec::from_iter(b.iter().rev().copied()), run);
    let beyond_chance = (shared - by_chance) / (1.0 - by_chance).max(f32::EPSILON);
    beyond_chance.max(shared_runs(&a, &b, LONG_RUN))
}

fn shared_runs(a: &[u32], b: &[u32], run: usize) -> f32 {
    let [a, b] = [a, b].map(|keys| {
        let hash_of = |run: &[u32]| (hash(run.iter().copied()) >> 32) as u32;
        let mut runs: Vec<u32> = keys.windows(run).map(hash_of).collect();
        runs.sort_unstable();
        runs
    });
    let (mut in_a, mut in_b, mut shared) = (0, 0, 0);
    while let (Some(own), Some(other)) = (a.get(in_a), b.get(in_b)) {
        shared += usize::from(own == other);
        in_a += usize::from(own <= other);
        in_b += usize::from(own >= other);
    }
    2.0 * shared as f32 / (a.len() + b.len()) as f32
}
