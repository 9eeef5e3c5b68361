//! The layout of the model file, read in place. `cargo xtask model` writes it.
//!
//! The file is a run of sections, each after its length as a little-endian `u32`: the block index,
//! the character records, the class transitions, then for each script three n-gram tables of three
//! sections each, and last the filter of known words. Every cost is a byte, in eighths of a bit.

use std::sync::LazyLock;

use super::Script;

/// Cost units in one bit.
pub const BIT: u8 = 8;

/// Whole bits in cost units.
pub const fn bits(count: u8) -> i16 {
    count as i16 * BIT as i16
}

/// Code points in a block of the character table. Equal blocks are stored once.
pub const BLOCK: usize = 64;
/// The symbol before a word's first letter and after its last.
pub const BOUNDARY: u16 = b' ' as u16;
/// The script number of a character that all scripts share.
pub const NO_SCRIPT: u8 = u8::MAX;

/// What the transition table knows of a character. The other numbers are kinds of punctuation and
/// symbols, which only training tells apart.
pub mod class {
    pub const LOWER: u8 = 0;
    pub const UPPER: u8 = 1;
    pub const CASELESS: u8 = 2;
    pub const IDEOGRAPH: u8 = CASELESS + 1;
    /// The last class of letters.
    pub const HANGUL: u8 = IDEOGRAPH + 1;
    /// A mark that a word may carry or leave out: an accent, a Hebrew point, an Arabic vowel.
    pub const MARK: u8 = 5;
    pub const SPACE: u8 = 6;
    pub const NEWLINE: u8 = 7;
    pub const DIGIT: u8 = 8;
    /// The first class of ASCII punctuation, which starts with the three ends of a sentence.
    pub const PUNCTUATION: u8 = 9;
    const INNER_PUNCTUATION: u8 = PUNCTUATION + 3;
    /// The first class outside ASCII.
    pub const SYMBOL: u8 = 42;
    /// The first class of what is no text: controls, private use, unassigned.
    pub const JUNK: u8 = 84;
    pub const PRIVATE: u8 = JUNK + 1;
    pub const COUNT: usize = 88;
    pub const KINDS: usize = 8;

    /// The little that is remembered of the class before the last.
    #[inline]
    pub fn kind(class: u8) -> usize {
        match class {
            LOWER => 0,
            UPPER => 1,
            CASELESS..=MARK => 2,
            SPACE | NEWLINE => 3,
            DIGIT => 4,
            PUNCTUATION..INNER_PUNCTUATION => 5,
            INNER_PUNCTUATION..SYMBOL => 6,
            _ => KINDS - 1,
        }
    }

    /// Where the transition table holds the cost of `next` after `before` and `last`.
    #[inline]
    pub fn transition(before: u8, last: u8, next: u8) -> usize {
        (kind(before) * COUNT + usize::from(last)) * COUNT + usize::from(next)
    }
}

/// What the model knows of one code point.
#[derive(Clone, Copy)]
pub struct Character {
    pub class: u8,
    /// A [`Script`], a higher number for a script without statistics, or [`NO_SCRIPT`].
    pub script: u8,
    /// The letter as n-grams know it: in lower case, or a stand-in for a rare one.
    pub symbol: u16,
    /// The cost of this character among those of its class or symbol.
    pub extra: u8,
    /// Its whole cost when nothing is known of its neighbours.
    pub alone: u8,
    /// The small ASCII letter that it is without its accents, or 0.
    pub base: u8,
}

/// The bucket among `buckets`, and the fingerprint, of an n-gram. Shorter ones start with zeros.
#[inline]
pub fn locate([first, second, third]: [u16; 3], buckets: usize) -> (usize, u16) {
    let key = u64::from(first) << 32 | u64::from(second) << 16 | u64::from(third);
    let mixed = key.wrapping_mul(0x9E37_79B9_7F4A_7C15);
    let hash = (mixed ^ mixed >> 32).wrapping_mul(0xD6E8_FEB8_6659_FD93);
    ((((hash >> 32) * buckets as u64) >> 32) as usize, (hash >> 16) as u16)
}

/// A hash table from n-grams to rows. A row has a cost for each language of the script and then,
/// unless the n-grams are the script's longest, each language's cost of backing off from it.
pub(super) struct Grams {
    starts: &'static [[u8; 4]],
    fingerprints: &'static [[u8; 2]],
    rows: &'static [u8],
    width: usize,
}

impl Grams {
    fn read(file: &mut &'static [u8]) -> Grams {
        let (starts, fingerprints) = (section(file).as_chunks().0, section(file).as_chunks().0);
        let rows = section(file);
        Grams { starts, fingerprints, rows, width: rows.len() / fingerprints.len().max(1) }
    }

    pub fn is_empty(&self) -> bool {
        self.rows.is_empty()
    }

    #[inline]
    pub fn row(&self, gram: [u16; 3]) -> Option<&'static [u8]> {
        let (bucket, fingerprint) = locate(gram, self.starts.len() - 1);
        let start = |bucket: usize| u32::from_le_bytes(self.starts[bucket]) as usize;
        let entry = (start(bucket)..start(bucket + 1))
            .find(|&entry| self.fingerprints[entry] == fingerprint.to_le_bytes())?;
        Some(&self.rows[entry * self.width..][..self.width])
    }
}

pub(super) struct Model {
    blocks: &'static [[u8; 2]],
    characters: &'static [[u8; 7]],
    pub transitions: &'static [u8],
    /// Unigrams, bigrams and trigrams, by script.
    pub grams: [[Grams; 3]; Script::ALL.len()],
    pub words: &'static [u8],
}

pub(super) static MODEL: LazyLock<Model> = LazyLock::new(|| {
    let file = &mut &include_bytes!("../../assets/model/model.bin")[..];
    Model {
        blocks: section(file).as_chunks().0,
        characters: section(file).as_chunks().0,
        transitions: section(file),
        grams: std::array::from_fn(|_| std::array::from_fn(|_| Grams::read(file))),
        words: section(file),
    }
});

impl Model {
    #[inline]
    pub fn character(&self, character: char) -> Character {
        let code = character as usize;
        let block = usize::from(u16::from_le_bytes(self.blocks[code / BLOCK]));
        let [class, script, low, high, extra, alone, base] =
            self.characters[block * BLOCK + code % BLOCK];
        Character { class, script, symbol: u16::from_le_bytes([low, high]), extra, alone, base }
    }
}

fn section(file: &mut &'static [u8]) -> &'static [u8] {
    let (length, rest) = file.split_first_chunk().expect("the embedded model matches the catalog");
    let (section, rest) = rest.split_at(u32::from_le_bytes(*length) as usize);
    *file = rest;
    section
}
