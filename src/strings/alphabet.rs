//! What each character of an encoding gains by itself: the bits of its bytes, less its cost as text.

use std::ops::Range;
use std::sync::LazyLock;

use super::threshold::rarity;
use crate::detect::priors;
use crate::encoding::{Codec, Decoder, Encoding, LOOKAHEAD, Reason, TokenKind, builtin};
use crate::language::char_cost;

/// Scores are in quarters of a bit.
pub const BIT: i32 = 4;
/// The bytes are no printable character.
pub const NONE: i8 = i8::MIN;
/// The character needs more bytes than the table is indexed by.
pub const LONGER: i8 = i8::MIN + 1;
/// The most that one character loses, so that a rare one does not end a string.
const WORST: f32 = -8.0;
const WORST_ASCII: f32 = -0.5;

/// The encodings that are looked for unless one is given. Those of a row put their letters at much
/// the same bytes, and share an alphabet. The first [`MULTIBYTE`] rows have longer characters.
const ROWS: [&[&str]; 20] = [
    &["UTF-8"],
    &["UTF-16LE"],
    &["UTF-16BE"],
    &["gb18030"],
    &["Big5"],
    &["Shift_JIS"],
    &["EUC-JP"],
    &["EUC-KR"],
    &["windows-1252", "windows-1250", "ISO-8859-2", "windows-1254", "windows-1257"],
    &["IBM850", "IBM852", "macintosh"],
    &["windows-1251"],
    &["KOI8-R", "KOI8-U"],
    &["IBM866"],
    &["ISO-8859-5"],
    &["windows-1253", "ISO-8859-7"],
    &["windows-1255"],
    &["windows-1256"],
    &["ISO-8859-6"],
    &["windows-874"],
    &["IBM037"],
];
pub const MULTIBYTE: usize = 8;
/// The row of UTF-8.
pub const UTF_8: usize = 0;

pub static PLAIN: LazyLock<Alphabet> = LazyLock::new(|| Alphabet::new(vec![super::ASCII]));

pub static UTF_32: LazyLock<Alphabet> = LazyLock::new(|| Alphabet::new(vec![builtin("UTF-32LE")]));

pub static COMMON: LazyLock<Vec<Alphabet>> = LazyLock::new(|| {
    let of_row = |names: &&[&str]| Alphabet::new(names.iter().map(|it| builtin(it)).collect());
    ROWS.iter().map(of_row).collect()
});

pub struct Alphabet {
    /// Not empty. With several, a byte scores as the best of them.
    pub encodings: Vec<Encoding>,
    pub singles: [i8; 256],
    /// By two bytes as a big-endian number; empty if no character needs them.
    pub pairs: Vec<i8>,
    /// The bytes of a code unit.
    pub unit: usize,
    pub has_ascii: bool,
    /// The bytes of its longest character.
    pub longest: usize,
    /// The byte of a space, if it has one byte.
    pub blank: Option<u8>,
    /// That of its commonest encoding.
    pub rarity: f32,
    pub bom: Option<&'static [u8]>,
    /// The code units that stand between strings, as big-endian numbers.
    terminators: Vec<u32>,
    decoder: Decoder,
}

impl Alphabet {
    pub fn new(encodings: Vec<Encoding>) -> Self {
        let (codec, decoder) = (encodings[0].codec(), mid_input(encodings[0]));
        // A table's longest key wins, and UTF-32 has nothing to say of two bytes.
        let is_opaque = matches!(codec, Codec::Table(_) | Codec::Utf32(_));
        let look_up = |mut decoder: Decoder, bytes: &[u8]| match decoder.next(bytes) {
            _ if is_opaque => LONGER,
            token if token.length < bytes.len() => NONE,
            token => match token.kind {
                TokenKind::Invalid(Reason::Truncated | Reason::OddFinalByte) => LONGER,
                kind => score(kind, bytes.len()),
            },
        };
        let best = |byte: u8| encodings.iter().map(|&it| look_up(mid_input(it), &[byte])).max();
        let singles: [i8; 256] = std::array::from_fn(|byte| best(byte as u8).unwrap_or(NONE));
        let pair = |bytes: [u8; 2]| match singles[usize::from(bytes[0])] {
            LONGER => look_up(decoder, &bytes),
            _ => NONE,
        };
        let pairs = match singles.contains(&LONGER) {
            true if is_opaque => vec![LONGER; 1 << 16],
            true => (0..=u16::MAX).map(|bytes| pair(bytes.to_be_bytes())).collect(),
            false => Vec::new(),
        };
        let (unit, has_ascii) = (codec.unit_length(), codec.is_ascii_compatible());
        let longest = match codec {
            Codec::Table(_) => LOOKAHEAD - 1,
            Codec::Single(_) => 1,
            _ => 4,
        };
        let blank = encodings[0].encode(" ").ok().filter(|it| it.len() == 1).map(|it| it[0]);
        let rarity = encodings.iter().map(|&it| rarity(it)).fold(f32::MAX, f32::min);
        let (bom, terminators) = (codec.bom(), terminators(encodings[0]));
        Self {
            rarity,
            bom,
            terminators,
            encodings,
            singles,
            pairs,
            unit,
            has_ascii,
            longest,
            blank,
            decoder,
        }
    }

    /// As [`Self::step`], at an offset. A space after a space only pads a field: it gains nothing,
    /// and in EBCDIC, whose fields have no other end, it soon ends the string.
    #[inline(always)]
    pub fn step_at(&self, bytes: &[u8], at: usize) -> Option<(usize, i32)> {
        let is_blank = |at: usize| self.blank.is_some() && bytes.get(at).copied() == self.blank;
        match is_blank(at) && is_blank(at.wrapping_sub(1)) {
            true => Some((1, if self.has_ascii { 0 } else { -3 * BIT })),
            false => self.step(&bytes[at..]),
        }
    }

    /// The length and the score of the printable character that starts `bytes`, if one does.
    #[inline(always)]
    pub fn step(&self, bytes: &[u8]) -> Option<(usize, i32)> {
        let (length, score) = match self.singles[usize::from(*bytes.first()?)] {
            LONGER => {
                match bytes.first_chunk().map(|&it| self.pairs[usize::from(u16::from_be_bytes(it))])
                {
                    Some(LONGER) | None => self.long_step(bytes),
                    Some(score) => (2, score),
                }
            }
            score => (1, score),
        };
        (score != NONE).then_some((length, score.into()))
    }

    fn long_step(&self, bytes: &[u8]) -> (usize, i8) {
        let token = { self.decoder }.next(&bytes[..bytes.len().min(LOOKAHEAD)]);
        (token.length, score(token.kind, token.length))
    }

    /// The characters from `start` on that fill about `length` bytes, and their score in bits.
    pub fn first(&self, bytes: &[u8], start: usize, length: usize) -> (Range<usize>, f32) {
        let (mut end, mut sum) = (start, 0);
        while let Some((step, score)) = self.step_at(bytes, end).filter(|_| end < start + length) {
            (end, sum) = (end + step, sum + score);
        }
        (start..end, sum as f32 / BIT as f32)
    }

    /// Whether its words are mostly ASCII letters.
    pub fn is_latin(&self) -> bool {
        priors::of(self.encodings[0]).is_western && self.has_ascii
    }

    /// Whether a terminator says anything, as it does not if a table lacks many bytes.
    pub fn has_rare_terminators(&self) -> bool {
        self.terminators.len() <= 4
    }

    #[inline(always)]
    pub fn is_terminator(&self, unit: &[u8]) -> bool {
        match *unit {
            [byte] if self.has_ascii => matches!(byte, 0 | b'\n' | b'\r'),
            [high, low] if high.min(low) > 0 => false,
            _ => self.terminators.contains(&number(unit)),
        }
    }
}

fn number(unit: &[u8]) -> u32 {
    unit.iter().fold(0, |number, &byte| number << 8 | u32::from(byte))
}

/// NUL and the line ends. Each game has its own end mark, which is any byte that its table lacks.
fn terminators(encoding: Encoding) -> Vec<u32> {
    if let Codec::Table(_) = encoding.codec() {
        let ends = |&byte: &u8| text_of(&[byte], encoding).is_none();
        return (0..=u8::MAX).filter(ends).map(u32::from).collect();
    }
    let units = ["\0", "\n", "\r", "\u{85}"].into_iter().filter_map(|it| encoding.encode(it).ok());
    units.map(|unit| number(&unit)).collect()
}

/// A decoder that takes nothing for a BOM.
pub fn mid_input(encoding: Encoding) -> Decoder {
    let mut decoder = Decoder::new(encoding, &[]);
    decoder.skip(4);
    decoder
}

fn score(kind: TokenKind, length: usize) -> i8 {
    let (cost, worst) = match kind {
        TokenKind::Char(c) if !is_text(c) => return NONE,
        TokenKind::Char(c) => (cost(c), if c.is_ascii() { WORST_ASCII } else { WORST }),
        TokenKind::Text(text) if !text.chars().all(is_text) => return NONE,
        TokenKind::Text(text) if is_control_code(text) => return 0,
        // A table gives codes to its commonest words and pairs, so each is likelier than its letters.
        TokenKind::Text(text) => {
            (text.chars().map(cost).sum::<f32>().min(7.0 * length as f32), WORST)
        }
        _ => return NONE,
    };
    ((8.0 * length as f32 - cost).max(worst) * BIT as f32) as i8
}

/// Whether a table's entry is a name such as `<END>` or `[wait]`, and no text.
pub fn is_control_code(text: &str) -> bool {
    text.starts_with(['<', '[', '{']) && text.ends_with(['>', ']', '}'])
}

pub fn is_text(c: char) -> bool {
    let is_unusable = matches!(c, '\u{E000}'..='\u{F8FF}' | '\u{FEFF}' | '\u{FFFD}'..='\u{FFFF}');
    c == '\t' || !c.is_control() && !is_unusable && c < '\u{40000}'
}

/// Old records are all in capitals, which are rare only in running text.
fn cost(c: char) -> f32 {
    let small = c.is_uppercase().then(|| c.to_lowercase().next()).flatten();
    small.map_or(char_cost(c), |small| char_cost(c).min(char_cost(small) + 1.5))
}

/// `None` unless all of it is printable.
pub fn text_of(bytes: &[u8], encoding: Encoding) -> Option<String> {
    let mut text = String::with_capacity(bytes.len());
    for token in mid_input(encoding).tokens(bytes) {
        token.push_lossy(&mut text);
    }
    text.chars().all(is_text).then_some(text)
}
