//! Whether a text could be damaged, at a few nanoseconds a character. A large input shows only the
//! lines that could be to the language model.

use std::sync::LazyLock;

use crate::encoding::Codec;
use crate::language::{char_cost, is_latin};
use crate::mojibake::channel::misreadings::WINDOWS_1252;
use crate::mojibake::channel::{LOST, wide};
use crate::mojibake::score::is_usual_sign;
use crate::scan::for_each_batch_of_units;

/// In quarters of a bit, as are all costs here.
const ODD: i32 = 4 * 14;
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

/// What the prefilter knows of a character.
#[derive(Clone, Copy)]
#[repr(align(4))]
struct Entry {
    /// Twice its class, and one more if it may continue UTF-8.
    column: u8,
    excess: i8,
    flags: u8,
}

const BEYOND_ASCII: u8 = 1;
const MAY_BE_WIDE: u8 = 2;
const MARK_OF_LOSS: u8 = 4;

struct Tables {
    characters: Box<[Entry; 0x1_0000]>,
    /// By the columns of two neighbours.
    clashes: [[u8; COLUMNS]; COLUMNS],
}

static TABLES: LazyLock<Tables> = LazyLock::new(|| {
    let entry = |code| {
        let (class, excess) = char::from_u32(code).map_or((Class::Gap, 0.0), traits);
        let flags = match char::from_u32(code) {
            Some('?') => MARK_OF_LOSS,
            Some(LOST) => MARK_OF_LOSS | BEYOND_ASCII,
            Some(..' ') => MAY_BE_WIDE,
            Some('þ') => MAY_BE_WIDE | BEYOND_ASCII,
            Some(..'\u{80}') => 0,
            _ => BEYOND_ASCII,
        };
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

/// What the prefilter sees in a line, whatever the other lines have.
#[derive(Clone, Copy)]
pub struct Signs {
    pub is_ascii: bool,
    pub looks_odd: bool,
    /// Whether it has the controls of a wide encoding.
    pub is_wide: bool,
    /// Whether it has `?` or U+FFFD.
    pub may_have_lost: bool,
}

impl Signs {
    pub fn of(line: &str) -> Self {
        let (tables, mut walk) = (&*TABLES, Walk::default());
        for_each_batch_of_units(line, |units| walk = walk.over(units, tables));
        Self {
            is_ascii: walk.flags & BEYOND_ASCII == 0,
            looks_odd: walk.oddest > ODD,
            is_wide: walk.flags & MAY_BE_WIDE != 0 && wide::is_marked(line),
            may_have_lost: walk.flags & MARK_OF_LOSS != 0,
        }
    }
}

pub fn looks_odd(text: &str) -> bool {
    Signs::of(text).looks_odd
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
    #[inline(never)]
    fn over(mut self, units: &[u16], Tables { characters, clashes }: &Tables) -> Self {
        for &unit in units {
            let Entry { column, excess, flags } = characters[usize::from(unit)];
            let column = usize::from(column) % COLUMNS;
            // Rulers and frames repeat one symbol.
            if column / 2 == Class::Symbol as usize && unit == self.last {
                continue;
            }
            let step = i32::from(excess) + i32::from(clashes[self.last_column % COLUMNS][column]);
            let run = (self.run + step).max(0);
            let (oddest, flags) = (self.oddest.max(run), self.flags | flags);
            self = Self { last: unit, last_column: column, run, oddest, flags };
        }
        self
    }
}
