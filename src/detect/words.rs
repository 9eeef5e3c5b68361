//! Cuts bytes built on ASCII into words, at places where every such encoding has a boundary.
//!
//! A *word* here has at least one byte beyond ASCII: `7,Jos\xE9 Diaz` has one, `Jos\xE9`.

use std::ops::Range;

pub const BOM: &[u8] = b"\xEF\xBB\xBF";
/// Columns beyond this many count as one.
pub const COLUMNS: usize = 32;
/// With this many continuation bytes in the right places, no legacy word is UTF-8 by chance.
const SURE_TRAILS: u32 = 8;

/// The widest thing that stands between a word and the one before it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gap {
    Space,
    /// What may part two fields, such as a comma or a tab.
    Separator,
    #[default]
    Line,
}

/// Where a word stands.
#[derive(Clone, Copy, Debug, Default)]
pub struct Setting {
    pub gap: Gap,
    /// How many separators its line has before it.
    pub column: u8,
}

impl Setting {
    fn pass(&mut self, byte: u8) {
        match byte {
            b'\n' | b'\r' => *self = Self::default(),
            b',' | b';' | b'\t' | b'|' => {
                self.gap = self.gap.max(Gap::Separator);
                self.column = (self.column + 1).min(COLUMNS as u8 - 1);
            }
            b'"' | b'<' | b'/' | b'=' => self.gap = self.gap.max(Gap::Separator),
            _ => {}
        }
    }
}

/// How well a word fits UTF-8.
#[derive(Clone, Copy, Debug, Default)]
pub struct Shape {
    /// Its whole characters beyond ASCII, and their continuation bytes.
    pub characters: u32,
    pub trails: u32,
    pub faults: u32,
    /// The length of the start of a character that it ends with, if any.
    pub cut: u8,
}

impl Shape {
    pub fn of(word: &[u8]) -> Self {
        let (mut shape, mut at) = (Self::default(), 0);
        while let Some(&lead) = word.get(at) {
            let (length, second) = match lead {
                0..=0x7F => {
                    at += 1;
                    continue;
                }
                0xC2..=0xDF => (2, 0x80..=0xBF),
                0xE0 => (3, 0xA0..=0xBF),
                0xED => (3, 0x80..=0x9F),
                0xE1..=0xEF => (3, 0x80..=0xBF),
                0xF0 => (4, 0x90..=0xBF),
                0xF1..=0xF3 => (4, 0x80..=0xBF),
                0xF4 => (4, 0x80..=0x8F),
                _ => (0, 0..=0),
            };
            let mut whole = 1;
            while whole < length
                && word.get(at + whole).is_some_and(|byte| match whole {
                    1 => second.contains(byte),
                    _ => byte & 0xC0 == 0x80,
                })
            {
                whole += 1;
            }
            at += whole;
            if whole == length {
                shape.characters += 1;
                shape.trails += whole as u32 - 1;
                continue;
            }
            shape.faults += 1;
            let is_at_end = word[at..].len() <= 1 && !word[at..].iter().any(|&it| is_in_word(it));
            shape.cut = if length > 0 && is_at_end { whole as u8 } else { 0 };
            // So far behind, it is no UTF-8 however it goes on, unless it is long enough to be two texts.
            if shape.faults > shape.characters + 2 && word.len() - at < 3 * SURE_TRAILS as usize / 2
            {
                break;
            }
        }
        shape
    }

    pub fn is_valid(self) -> bool {
        self.faults == 0
    }

    /// Whether its only fault is a last character without its end.
    pub fn is_cut(self) -> bool {
        self.faults == 1 && self.cut > 0
    }

    /// Whether it is UTF-8 but for a little damage, by design or by chance.
    pub fn is_like_utf8(self) -> bool {
        self.is_valid()
            || self.is_cut() && self.characters > 0
            || self.characters >= 2 * self.faults && self.trails >= 3
    }

    pub fn is_surely_utf8(self) -> bool {
        self.is_valid() && self.trails >= SURE_TRAILS
    }
}

#[derive(Clone, Debug)]
pub struct Word {
    pub range: Range<usize>,
    pub setting: Setting,
    pub shape: Shape,
}

#[inline]
fn is_in_word(byte: u8) -> bool {
    !byte.is_ascii() | byte.is_ascii_alphanumeric()
}

/// The words of `bytes`. `setting` is where the bytes start, and afterwards where they end.
pub fn words<'a>(bytes: &'a [u8], setting: &'a mut Setting) -> impl Iterator<Item = Word> + 'a {
    let mut at = 0;
    std::iter::from_fn(move || {
        let (start, high) = loop {
            let high = at + encoding_rs::Encoding::ascii_valid_up_to(&bytes[at..]);
            let plain = &bytes[at..high];
            let line = memchr::memrchr2(b'\n', b'\r', plain).unwrap_or(0);
            plain[line..].iter().for_each(|&byte| setting.pass(byte));
            if high == bytes.len() {
                at = high;
                return None;
            }
            if !bytes[high..].starts_with(BOM) {
                break (high - plain.iter().rev().take_while(|&&it| is_in_word(it)).count(), high);
            }
            at = high + BOM.len();
        };
        at = high + bytes[high..].iter().take_while(|&&byte| is_in_word(byte)).count();
        let own = *setting;
        setting.gap = Gap::Space;
        // From `@` up, a sign after a high byte may be the trail of a double-byte character.
        if !bytes[at - 1].is_ascii() && bytes.get(at).is_some_and(|&next| next >= b'@') {
            setting.pass(bytes[at]);
            at += 1;
        }
        Some(Word { range: start..at, setting: own, shape: Shape::of(&bytes[high..at]) })
    })
}

#[test]
fn a_word_is_valid_when_the_standard_library_says_so() {
    let mut rng = fastrand::Rng::with_seed(1);
    let pool = b"a\x80\x8F\x90\x9F\xA0\xBF\xC1\xC2\xDF\xE0\xE4\xED\xEF\xF0\xF4\xF5";
    for _ in 0..20_000 {
        let word: Vec<u8> = (0..rng.usize(1..6)).map(|_| pool[rng.usize(..pool.len())]).collect();
        assert_eq!(Shape::of(&word).is_valid(), str::from_utf8(&word).is_ok(), "{word:X?}");
    }
}
