//! Is one text the other one garbled? With both at hand, a misreading can be tried and checked.

use super::Side;
use super::pieces::text_of;
use crate::diagnosis::repair;
use crate::encoding::{Encoding, builtin};
use crate::language;

/// The encodings whose mix-ups are tried. Rarer and repeated ones are left to the repairer.
const USUAL: [Encoding; 15] = [
    Encoding::UTF_8,
    builtin("windows-1252"),
    builtin("ISO-8859-1"),
    builtin("gb18030"),
    builtin("Shift_JIS"),
    builtin("windows-1251"),
    builtin("Big5"),
    builtin("EUC-KR"),
    builtin("EUC-JP"),
    builtin("KOI8-R"),
    builtin("IBM866"),
    builtin("windows-1250"),
    builtin("IBM437"),
    builtin("IBM850"),
    builtin("macintosh"),
];
/// Some pair of code pages turns almost any one letter into any other, so it takes this many.
const ENOUGH_LETTERS: usize = 3;
/// The repairer is slow, and is asked no more once it has failed this often in a row.
const MOST_FAILED_REPAIRS: u32 = 24;
const LONGEST_FOR_REPAIR: usize = 2000;

#[derive(Clone, Copy)]
struct Misreading {
    garbled: Side,
    written: Encoding,
    read: Encoding,
}

#[derive(Default)]
pub struct Garbling {
    /// What explained the last garbled text, and likely explains the next.
    last: Option<Misreading>,
    failed_repairs: u32,
}

impl Garbling {
    /// The side whose text is the other's, garbled.
    pub fn garbled_side(&mut self, units: [&[u32]; 2]) -> Option<Side> {
        let is_ascii = |units: &[u32]| units.iter().all(|&unit| unit < 0x80);
        let pairs = || units[0].iter().zip(units[1]);
        let shared = pairs().take_while(|(a, b)| a == b && **a < 0x80).count();
        let rests = units.map(|units| &units[shared..]);
        let firsts = [rests[0].first()?, rests[1].first()?];
        if firsts.iter().all(|&&first| first < 0x80) || rests[0] == rests[1] {
            return None;
        }
        let texts = rests.map(text_of);
        if let Some(last) = self.last.filter(|last| last.explains(&texts)) {
            return Some(last.garbled);
        }
        let sides = || [Side::B, Side::A].into_iter();
        if let Some(side) = sides().find(|&side| is_blanked(original_first(side, &texts))) {
            return Some(side);
        }
        if rests.iter().any(|rest| is_ascii(rest)) {
            return None;
        }
        if let Some(found) = sides().find_map(|side| Misreading::find(side, &texts)) {
            return Some(self.last.insert(found.or_mirrored(&texts)).garbled);
        }
        let is_short = texts.iter().all(|text| text.len() <= LONGEST_FOR_REPAIR);
        if self.failed_repairs >= MOST_FAILED_REPAIRS || !is_short {
            return None;
        }
        let side = sides().find(|&side| {
            let (original, garbled) = original_first(side, &texts);
            repair(garbled).text == original
        });
        self.failed_repairs = if side.is_some() { 0 } else { self.failed_repairs + 1 };
        side
    }
}

impl Misreading {
    fn find(garbled: Side, texts: &[String; 2]) -> Option<Self> {
        let (original, seen) = original_first(garbled, texts);
        let has_enough = original.chars().filter(|c| !c.is_ascii()).count() >= ENOUGH_LETTERS;
        let start: String = original.chars().take(4).collect();
        USUAL.into_iter().find_map(|written| {
            let start = written.encode(&start).ok()?;
            let could_be = |&read: &Encoding| {
                let first = read.tokens(&start).next().and_then(|token| token.chars().next());
                (has_enough || [written, read].contains(&Encoding::UTF_8))
                    && seen.starts_with(first.unwrap_or(char::REPLACEMENT_CHARACTER))
            };
            let candidates = USUAL.into_iter().filter(could_be);
            candidates.map(|read| Self { garbled, written, read }).find(|it| it.explains(texts))
        })
    }

    /// `café` is also `cafÃ©` written as windows-1252 and read as UTF-8. The likelier text is the
    /// original.
    fn or_mirrored(self, texts: &[String; 2]) -> Self {
        let (original, seen) = original_first(self.garbled, texts);
        let garbled = if self.garbled == Side::A { Side::B } else { Side::A };
        let mirrored = Self { garbled, written: self.read, read: self.written };
        let is_better = language::cost(seen) < language::cost(original) && mirrored.explains(texts);
        if is_better { mirrored } else { self }
    }

    fn explains(&self, texts: &[String; 2]) -> bool {
        let (original, seen) = original_first(self.garbled, texts);
        self.written.encode(original).is_ok_and(|bytes| self.read.decode(&bytes) == seen)
    }
}

fn original_first(garbled: Side, [a, b]: &[String; 2]) -> (&str, &str) {
    if garbled == Side::B { (a, b) } else { (b, a) }
}

/// Whether letters beyond ASCII were replaced by `?` or U+FFFD, and nothing else changed.
pub fn is_blanked((original, seen): (&str, &str)) -> bool {
    let is_lost = |own: char, other| {
        !own.is_ascii() && own.is_alphabetic() && matches!(other, '?' | '\u{FFFD}')
    };
    original != seen
        && original.chars().count() == seen.chars().count()
        && original
            .chars()
            .zip(seen.chars())
            .all(|(own, other)| own == other || is_lost(own, other))
}
