//! Relative search: finding a word in an unknown character set by the differences of its codes.
//!
//! A game's font may start anywhere, but it nearly always has its letters in their usual order. So
//! wherever `cab` is written, the second code is two less than the first, and the third one less.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Write as _;
use std::io;

use crate::messages::phrase;
use crate::scan::Watch;
use crate::source::Source;

const SMALL: &str = "abcdefghijklmnopqrstuvwxyz";
const CAPITALS: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
/// A word is tried with each of these orders that has its letters. Kana come in the order of the
/// syllabary, as in most games, and in that of JIS, with the small and voiced ones between.
const ALPHABETS: [&str; 9] = [
    SMALL,
    CAPITALS,
    "0123456789",
    "абвгдежзийклмнопрстуфхцчшщъыьэюя",
    "АБВГДЕЖЗИЙКЛМНОПРСТУФХЦЧШЩЪЫЬЭЮЯ",
    "あいうえおかきくけこさしすせそたちつてとなにぬねのはひふへほまみむめもやゆよらりるれろわをん",
    "アイウエオカキクケコサシスセソタチツテトナニヌネノハヒフヘホマミムメモヤユヨラリルレロワヲン",
    "ぁあぃいぅうぇえぉおかがきぎくぐけげこごさざしじすずせぜそぞただちぢっつづてでとどなにぬねのはばぱひびぴふぶぷへべぺほぼぽまみむめもゃやゅゆょよらりるれろゎわゐゑをん",
    "ァアィイゥウェエォオカガキギクグケゲコゴサザシジスズセゼソゾタダチヂッツヅテデトドナニヌネノハバパヒビピフブプヘベペホボポマミムメモャヤュユョヨラリルレロヮワヰヱヲン",
];
/// With fewer letters of one alphabet, chance finds the word everywhere.
const FEWEST_LETTERS: usize = 4;
const LONGEST_WORD: usize = 64;
const MOST_CANDIDATES: usize = 50;
/// Around this many hits, this many bytes to either side are searched for spaces and capitals.
const HITS_STUDIED: usize = 16;
const STUDIED: u64 = 512;
const BLOCK: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
enum Unit {
    Byte,
    Little,
    Big,
}

impl Unit {
    fn length(self) -> usize {
        if self == Self::Byte { 1 } else { 2 }
    }

    #[inline]
    fn code(self, bytes: &[u8], index: usize) -> i32 {
        match self {
            Self::Byte => bytes[index].into(),
            Self::Little => u16::from_le_bytes([bytes[2 * index], bytes[2 * index + 1]]).into(),
            Self::Big => u16::from_be_bytes([bytes[2 * index], bytes[2 * index + 1]]).into(),
        }
    }

    /// A code's bytes, in the order of the input.
    fn hex(self, code: i32) -> String {
        match self {
            Self::Byte => format!("{code:02X}"),
            Self::Little => format!("{:04X}", (code as u16).swap_bytes()),
            Self::Big => format!("{code:04X}"),
        }
    }
}

/// One character set in which the word is there.
pub struct Candidate {
    /// Its first letter and that letter's code, such as `a=1A`.
    pub name: String,
    pub count: u64,
    pub first: u64,
    /// The table that follows, as a `.tbl` file.
    pub table: String,
}

/// An alphabet, and which of the word's characters are in it: their index in the word and in it.
struct Spelling {
    alphabet: &'static str,
    letters: Vec<(usize, i32)>,
}

impl Spelling {
    /// The code of the alphabet's first letter, if the word starts here.
    #[inline]
    fn base_at(&self, bytes: &[u8], unit: Unit) -> Option<i32> {
        let base_of = |&(index, rank): &(usize, i32)| unit.code(bytes, index) - rank;
        let base = base_of(&self.letters[0]);
        (self.letters[1..].iter().all(|letter| base_of(letter) == base) && base >= 0)
            .then_some(base)
    }
}

#[derive(Default)]
struct Hits {
    count: u64,
    offsets: Vec<u64>,
}

/// The character sets in which `word` is in `source`, the one with most hits first.
pub fn search(source: &Source, word: &str, watch: &Watch) -> io::Result<Vec<Candidate>> {
    let word: Vec<char> = word.chars().collect();
    let spellings = spellings(&word);
    if spellings.is_empty() || word.len() > LONGEST_WORD {
        return Err(io::Error::other(phrase!(
            "relative-bad-word",
            fewest = FEWEST_LETTERS,
            most = LONGEST_WORD
        )));
    }
    let mut found = HashMap::<(Unit, usize, i32), Hits>::new();
    for start in (0..source.size()).step_by(BLOCK) {
        let bytes = watch.guard(source).read(start, BLOCK + 2 * word.len())?;
        for (which, spelling) in spellings.iter().enumerate() {
            for unit in [Unit::Byte, Unit::Little, Unit::Big] {
                for (offset, window) in
                    (start..).zip(bytes.windows(word.len() * unit.length()).take(BLOCK))
                {
                    if let Some(base) = spelling.base_at(window, unit) {
                        let hits = found.entry((unit, which, base)).or_default();
                        hits.count += 1;
                        hits.offsets.extend((hits.offsets.len() < HITS_STUDIED).then_some(offset));
                    }
                }
            }
        }
        let _ = watch.advance(BLOCK as u64);
    }
    let mut found: Vec<_> = found.into_iter().collect();
    // Two-byte text also reads in the other order one byte on, so the aligned reading goes first.
    found.sort_by_key(|&((unit, which, base), ref hits)| {
        (std::cmp::Reverse(hits.count), unit != Unit::Byte, hits.offsets[0] % 2, unit, which, base)
    });
    let candidate = |((unit, which, base), hits): ((Unit, usize, i32), Hits)| {
        let alphabet = spellings[which].alphabet;
        let table = table_of(source, &word, alphabet, base, unit, &hits)?;
        let name = format!("{}={}", alphabet.chars().next().unwrap_or_default(), unit.hex(base));
        Ok(Candidate { name, count: hits.count, first: hits.offsets[0], table })
    };
    found.into_iter().take(MOST_CANDIDATES).map(candidate).collect()
}

fn spellings(word: &[char]) -> Vec<Spelling> {
    let spelling = |alphabet: &'static str| {
        let rank = |c: &char| alphabet.chars().position(|letter| letter == *c);
        let mut letters: Vec<_> =
            word.iter().enumerate().filter_map(|(at, c)| Some((at, rank(c)? as i32))).collect();
        // The input may have the word with a capital, so a long one does without its first letter.
        if alphabet == SMALL && letters.len() > FEWEST_LETTERS + 1 && letters[0].0 == 0 {
            letters.remove(0);
        }
        let is_varied = letters.iter().any(|letter| letter.1 != letters[0].1);
        (letters.len() >= FEWEST_LETTERS && is_varied).then_some(Spelling { alphabet, letters })
    };
    ALPHABETS.into_iter().filter_map(spelling).collect()
}

/// The alphabet from `base` on, with the space and the capitals if the text near the hits shows them.
fn table_of(
    source: &Source,
    word: &[char],
    alphabet: &str,
    base: i32,
    unit: Unit,
    hits: &Hits,
) -> io::Result<String> {
    let limit = 1 << (8 * unit.length());
    let mut table: BTreeMap<i32, char> = (base..limit).zip(alphabet.chars()).collect();
    let letters = base..base + table.len() as i32;
    let (mut spaces, mut initials, mut own) = (BTreeMap::<i32, u32>::new(), Vec::new(), Vec::new());
    for &offset in &hits.offsets {
        let before = offset.min(STUDIED) as usize / unit.length();
        let bytes = source.read(offset - (before * unit.length()) as u64, 2 * STUDIED as usize)?;
        let codes: Vec<i32> =
            (0..bytes.len() / unit.length()).map(|it| unit.code(&bytes, it)).collect();
        own.extend(word.iter().copied().zip(codes.iter().skip(before).copied()));
        for run in codes.windows(5) {
            match std::array::from_fn(|at| letters.contains(&run[at])) {
                [true, true, false, true, true] => *spaces.entry(run[2]).or_default() += 1,
                [_, false, false, true, true] => initials.push(run[2]),
                _ => {}
            }
        }
    }
    if alphabet == SMALL {
        let typed = own.iter().filter(|it| it.0.is_ascii_alphabetic() && !letters.contains(&it.1));
        let shown =
            typed.map(|&(c, code)| code - (c.to_ascii_uppercase() as i32 - 'A' as i32)).next();
        // Fonts put their capitals just before or after the small letters, or as ASCII does.
        let votes = |start: &i32| {
            initials.iter().filter(|code| (*start..start + 26).contains(code)).count()
        };
        let usual =
            [32, -32, 26, -26].map(|distance| base + distance).into_iter().max_by_key(votes);
        let start = shown.or(usual.filter(|start| votes(start) >= 2)).filter(|&start| start >= 0);
        for (code, capital) in
            start.into_iter().flat_map(|start| (start..limit).zip(CAPITALS.chars()))
        {
            table.entry(code).or_insert(capital);
        }
    }
    let space =
        spaces.into_iter().max_by_key(|it| it.1).filter(|it| it.1 >= 2 && alphabet.is_ascii());
    for (c, code) in own.into_iter().take(word.len()).chain(space.map(|it| (' ', it.0))) {
        table.entry(code).or_insert(c);
    }
    Ok(table.into_iter().fold(String::new(), |mut file, (code, c)| {
        let _ = writeln!(file, "{}={c}", unit.hex(code));
        file
    }))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::encoding::table::intern;

    /// What the best table makes of bytes that hold `word`.
    fn read(bytes: Vec<u8>, word: &str) -> String {
        let found = search(&Source::from_bytes(bytes.clone()), word, &Watch::default()).unwrap();
        intern("found", found[0].table.as_bytes()).unwrap().0.decode(&bytes)
    }

    const TEXT: &str = "Thank you Mario but our Princess is in another castle";

    fn code(c: char) -> u8 {
        match c {
            'A'..='Z' => c as u8 - b'A' + 0x80,
            'a'..='z' => c as u8 - b'a' + 0x9A,
            _ => 0xFF,
        }
    }

    #[test]
    fn a_word_gives_both_cases_and_the_space() {
        for word in ["princess", "castle"] {
            assert_eq!(read(TEXT.chars().map(code).collect(), word), TEXT);
        }
    }

    #[test]
    fn codes_may_have_two_bytes_or_be_kana() {
        assert_eq!(read(TEXT.chars().flat_map(|c| [code(c), 3]).collect(), "another"), TEXT);
        assert_eq!(read(vec![0x15, 0x12, 0x18, 0x1B, 0x11], "かうけしい"), "かうけしい");
    }
}
