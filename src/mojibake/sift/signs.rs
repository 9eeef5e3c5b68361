//! How odd a line's characters are beside each other, at a table look-up a character.
//!
//! Each character costs what it is rarer than is usual in its class, plus a penalty for a clash with
//! its neighbour's class. The oddness is the cost of the dearest stretch.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::LazyLock;

use crate::encoding::{Codec, builtin};
use crate::language::{char_cost, is_latin, is_usual_sign};
use crate::mojibake::channel::misreadings::WINDOWS_1252;
use crate::mojibake::channel::wide;
use crate::scan::for_each_batch_of_units;

/// The oddness that sound text seldom has, in bits.
pub const ODD: i32 = 14;
/// The least oddness that matters anywhere.
pub const FAINT: i32 = 8;
/// An oddness that needs no closer look. Beyond it, the walk may stop.
pub const GLARING: i32 = 48;
/// The tables count in quarters of a bit.
const BIT: i32 = 4;
/// At least twice the classes.
const COLUMNS: usize = 32;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Class {
    Gap,
    Small,
    Capital,
    AccentedSmall,
    AccentedCapital,
    /// The capitals that windows-1252 makes of the leads of two-byte UTF-8.
    Lead,
    OtherSmall,
    OtherCapital,
    Caseless,
    Cjk,
    Punctuation,
    Symbol,
}

const CLASSES: [Class; 12] = {
    use Class::*;
    [
        Gap,
        Small,
        Capital,
        AccentedSmall,
        AccentedCapital,
        Lead,
        OtherSmall,
        OtherCapital,
        Caseless,
        Cjk,
        Punctuation,
        Symbol,
    ]
};

/// A character's class, and by how much it costs more than is usual in that class.
fn traits(c: char) -> (Class, f32) {
    let cased = |small, capital| if c.is_uppercase() { capital } else { small };
    let (class, usual) = match c {
        'A'..='Z' | 'a'..='z' => return (cased(Class::Small, Class::Capital), -0.5),
        ..='\x7F' | '\u{FFFD}' => return (Class::Gap, -1.0),
        // No code page has these scripts, and swapped UTF-16 does not stay within them.
        '\u{530}'..='\u{58F}' | '\u{900}'..='\u{DFF}' | '\u{E80}'..='\u{1DFF}' => {
            return (Class::Gap, -1.0);
        }
        '\u{300}'..='\u{36F}' | '\u{200B}'..='\u{200F}' | '\u{FE0F}' => return (Class::Gap, 0.0),
        'Â'..='Ö' | 'Ø'..='Þ' => (Class::Lead, 9.0),
        _ if is_latin(c) => (cased(Class::AccentedSmall, Class::AccentedCapital), 9.0),
        _ if is_usual_sign(c) || c == '·' => (Class::Punctuation, 9.0),
        '\u{370}'..='\u{52F}' => (cased(Class::OtherSmall, Class::OtherCapital), 6.0),
        '\u{590}'..='\u{8FF}' | '\u{E00}'..='\u{E7F}' => (Class::Caseless, 6.5),
        '\u{FF61}'..='\u{FF9F}' => (Class::Cjk, 5.0),
        '\u{3041}'..='\u{30FA}' => (Class::Cjk, 9.0),
        '\u{AC00}'..='\u{D7A3}' => (Class::Cjk, 10.5),
        '\u{2E80}'.. => (Class::Cjk, 12.0),
        _ => (Class::Symbol, 9.0),
    };
    (class, char_cost(c) - usual)
}

/// What it costs for one class to follow another.
fn clash(before: Class, after: Class) -> u8 {
    use Class::*;
    let is_accented = |class| matches!(class, AccentedSmall | AccentedCapital | Lead);
    let is_latin = |class| is_accented(class) || matches!(class, Small | Capital);
    let is_other = |class| matches!(class, OtherSmall | OtherCapital | Caseless);
    let either = |test: &dyn Fn(Class, Class) -> bool| test(before, after) || test(after, before);
    let is_case_broken = matches!(before, Small | AccentedSmall | OtherSmall)
        && matches!(after, Capital | AccentedCapital | Lead | OtherCapital)
        && (before, after) != (Small, Capital);
    let kinds = [
        (is_case_broken, 10),
        (either(&|one, other| is_latin(one) && is_other(other)), 9),
        (either(&|one, other| one == Cjk && (is_accented(other) || is_other(other))), 9),
        (either(&|one, other| one == Symbol && !matches!(other, Gap | Cjk)), 8),
        (is_accented(before) && is_accented(after), 5),
        (before == Small && after == Cjk, 3),
    ];
    kinds.iter().filter(|kind| kind.0).map(|kind| 4 * kind.1).sum()
}

/// What the walk knows of a character.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Entry {
    /// Twice its class, and one more if it may continue UTF-8.
    column: u8,
    excess: i8,
    flags: u8,
}

const MAY_BE_EXCHANGED: u8 = 1;
/// A symbol, which may repeat, or a backslash.
const MAY_BE_EXCUSED: u8 = 2;
const BEYOND_ASCII: u8 = 4;
/// A control, or half of a misread BOM.
const MAY_BE_WIDE: u8 = 8;
const MAY_BE_LOST: u8 = 16;

/// Whether a character is so usual in sound text, or has so fixed a place in the Latin code pages, that
/// its word need not be looked at for a mix-up of those.
fn is_beyond_suspicion(c: char) -> bool {
    let byte_in = |name| match builtin(name).codec() {
        Codec::Single(page) => page.byte(c),
        _ => None,
    };
    let pages = ["windows-1252", "windows-1250", "ISO-8859-2"].map(byte_in);
    matches!(c, '\u{A0}' | '«' | '»' | '’' | '“' | '”')
        || c.is_alphabetic() && pages.iter().all(|&it| it == pages[0])
}

struct Tables {
    characters: Box<[Entry; 0x1_0000]>,
    /// By the columns of two neighbours.
    clashes: [[u8; COLUMNS]; COLUMNS],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let entry = |code| {
        let (class, excess) = char::from_u32(code).map_or((Class::Gap, 0.0), traits);
        let flags = match char::from_u32(code) {
            Some(..'\u{80}') | None => 0,
            Some(c @ (..'\u{2E0}' | '\u{2018}'..='\u{203A}')) if !is_beyond_suspicion(c) => {
                MAY_BE_EXCHANGED
            }
            _ => 0,
        };
        let others = [
            (MAY_BE_EXCUSED, class == Class::Symbol || code == u32::from(b'\\')),
            (BEYOND_ASCII, code >= 0x80),
            (MAY_BE_WIDE, code < 0x20 || matches!(code, 0xFE | 0xFF)),
            (MAY_BE_LOST, code == u32::from(b'?') || code == 0xFFFD),
        ];
        let flags =
            others.iter().fold(flags, |all, &(flag, is_set)| if is_set { all | flag } else { all });
        Entry { column: 2 * class as u8, excess: (4.0 * excess) as i8, flags }
    };
    let mut characters: Box<[Entry]> = (0..=0xFFFF).map(entry).collect();
    if let Codec::Single(page) = WINDOWS_1252.codec() {
        let trails = (0x80..=0xBF).filter_map(|byte| page.char(byte));
        trails.for_each(|c| characters[c as usize].column |= 1);
    }
    let class = |column: usize| CLASSES.get(column / 2).copied().unwrap_or(Class::Gap);
    let clash = |before, after| match class(before) {
        Class::Lead if after % 2 == 1 => u8::MAX,
        before => clash(before, class(after)),
    };
    Tables {
        characters: characters.try_into().ok().expect("it has every unit"),
        clashes: std::array::from_fn(|before| std::array::from_fn(|after| clash(before, after))),
    }
});

/// What the walk sees in a line, whatever the other lines have.
#[derive(Clone, Copy, Debug)]
pub struct Signs {
    pub is_ascii: bool,
    /// Whether it has a character that a mix-up of Latin code pages can leave.
    pub may_be_exchanged: bool,
    /// Whether it has the controls of a wide encoding.
    pub is_wide: bool,
    /// Whether it has `?` or U+FFFD.
    pub may_have_lost: bool,
    oddness: i32,
}

impl Signs {
    pub fn of(line: &str) -> Self {
        let mut walk = Walk::of_line::<false>(line);
        if walk.flags & MAY_BE_EXCUSED != 0 && walk.oddest > BIT * FAINT {
            walk = Walk::of_line::<true>(line);
        }
        // The walk has not seen the rest of a glaring line.
        let is_cut_short = walk.oddest > BIT * GLARING;
        let has = |flag: u8| walk.flags & flag != 0;
        let has_mark = || {
            memchr::memchr2(b'?', 0xEF, line.as_bytes()).is_some()
                && line.contains(['?', char::REPLACEMENT_CHARACTER])
        };
        Self {
            is_ascii: !has(BEYOND_ASCII),
            may_be_exchanged: has(MAY_BE_EXCHANGED),
            is_wide: (is_cut_short || has(MAY_BE_WIDE)) && wide::is_marked(line),
            may_have_lost: has(MAY_BE_LOST) || is_cut_short && has_mark(),
            oddness: walk.oddest,
        }
    }

    pub fn is_odder_than(self, bits: i32) -> bool {
        self.oddness > BIT * bits
    }

    pub fn looks_odd(self) -> bool {
        self.is_odder_than(ODD)
    }
}

/// The stretches of a line that are odder than so many bits, each up to where it is oddest.
pub fn odd_stretches(line: &str, bits: i32) -> Vec<Range<usize>> {
    let (tables, mut walk) = (&*TABLES, Walk::default());
    let (mut stretches, mut start) = (Vec::<Range<usize>>::new(), 0);
    for (at, c) in line.char_indices() {
        if walk.run == 0 {
            (start, walk.oddest) = (at, 0);
        }
        let before = walk.oddest;
        walk = walk.over::<true>(c.encode_utf16(&mut [0; 2]), tables);
        if walk.oddest > before.max(BIT * bits) {
            stretches.pop_if(|last| last.start == start);
            stretches.push(start..at + c.len_utf8());
        }
    }
    stretches
}

#[derive(Clone, Copy, Default)]
struct Walk {
    last: u16,
    last_column: usize,
    /// The cost of the stretch that ends here, and of the dearest so far.
    run: i32,
    oddest: i32,
    flags: u8,
}

impl Walk {
    #[inline]
    fn of_line<const EXCUSES: bool>(line: &str) -> Self {
        let (tables, mut walk) = (&*TABLES, Self::default());
        for_each_batch_of_units(line, |units| {
            // Garbled text is soon so odd that the rest makes no difference.
            let (start, rest) = units.split_at(units.len().min(16));
            for part in [start, rest] {
                if walk.oddest <= BIT * GLARING {
                    walk = walk.over::<EXCUSES>(part, tables);
                }
            }
        });
        walk
    }

    /// Without `EXCUSES` for rulers and escapes it takes half the time, and may find more oddness.
    #[inline]
    fn over<const EXCUSES: bool>(
        mut self,
        units: &[u16],
        Tables { characters, clashes }: &Tables,
    ) -> Self {
        for &unit in units {
            let Entry { column, excess, flags } = characters[usize::from(unit)];
            // The `n` of `\n` is no part of the word after it.
            let is_escaped = EXCUSES & (self.last == u16::from(b'\\')) & (unit < 0x80);
            let column = if is_escaped { 0 } else { usize::from(column) % COLUMNS };
            let step = i32::from(excess) + i32::from(clashes[self.last_column % COLUMNS][column]);
            // Rulers and frames repeat one symbol.
            let is_ruler = EXCUSES & (column / 2 == Class::Symbol as usize) & (unit == self.last);
            let run = self.run + if is_ruler { 0 } else { step };
            // As a branch, this would be mispredicted at most words.
            let run = select_unpredictable(run > 0, run, 0);
            let (oddest, flags) = (self.oddest.max(run), self.flags | flags);
            self = Self { last: unit, last_column: column, run, oddest, flags };
        }
        self
    }
}
