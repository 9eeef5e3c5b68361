//! Describes text that has no spelling, one character at a time: as a relative of the characters
//! before it, or as a new member of some group. The kinds of text differ only in how often they take
//! each such step.

use super::format::{BIT, Character, MODEL, class};
use super::scorer::CASE_BREAK;
use super::{Script, is_usual_sign};

/// How many distinct characters beyond ASCII are remembered. That is about an alphabet.
const REMEMBERED: usize = 32;
/// How far a character may lie from the last one, to follow it soon, and to be near it.
const SOON: u32 = 8;
const NEAR: u32 = 128;
/// About this many letters share a base letter.
const ACCENTS: u32 = 8;
/// Lists favour common characters less than prose does, so a choice within a group costs only this
/// share of a character's bits in prose.
const SHARE_OF_PROSE: f32 = 0.5;

macro_rules! named {
    ($(#[$about:meta])* $name:ident { $($(#[$own:meta])* $variant:ident,)* }) => {
        $(#[$about])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum $name { $($(#[$own])* $variant,)* }

        impl $name {
            pub const NAMES: &[&str] = &[$(stringify!($variant)),*];
        }
    };
}

named! {
    /// What stands before a character in its word.
    Context {
        /// Nothing, and the text has had only ASCII.
        Opening,
        Start,
        AsciiSmall,
        AsciiCapital,
        /// A letter beyond ASCII that is no capital.
        Letter,
        Capital,
        Sign,
        /// Two characters of one group.
        Run,
    }
}

named! {
    /// How a character follows those before it.
    Relation {
        /// It is the ASCII sign or space that ends the word.
        End,
        AsciiSmall,
        AsciiCapital,
        /// It is the last character beyond ASCII again, or an earlier one, in either case.
        Same,
        Earlier,
        /// It comes just after the last one in Unicode, soon after it, or near it.
        Next,
        Soon,
        Near,
        /// It is the last letter with another accent.
        SameBase,
        SameGroup,
    }
}

named! {
    /// Characters that are listed together. Each script that has a legacy encoding has its own.
    Group {
        /// The letters of ISO-8859-1, and then the other Latin ones.
        WesternSmall,
        WesternCapital,
        LatinSmall,
        LatinCapital,
        CyrillicSmall,
        CyrillicCapital,
        Greek,
        Hebrew,
        Arabic,
        Thai,
        Han,
        Hangul,
        HalfWidthKana,
        OtherLetter,
        Punctuation,
        Sign,
        Math,
        Box,
        CjkSign,
        OtherSign,
        /// Controls, private use and unassigned code points.
        Junk,
    }
}

/// The relations, and then a new character of each group.
pub const EVENTS: usize = Relation::NAMES.len() + Group::NAMES.len();

impl Group {
    /// The group of a character beyond ASCII, and the bits of choosing it there, but for a constant.
    #[cfg(feature = "internals")]
    pub fn of(character: char) -> (Self, f32) {
        let record = MODEL.character(character);
        (Self::of_record(character, record), weight(record))
    }

    #[inline]
    fn of_record(character: char, record: Character) -> Self {
        let cased = |small, capital| if record.class == class::UPPER { capital } else { small };
        if record.class <= class::MARK {
            return match Script::ALL.get(usize::from(record.script)).map(|row| row.0) {
                Some(Script::Latin) if character <= 'ÿ' => {
                    cased(Self::WesternSmall, Self::WesternCapital)
                }
                Some(Script::Latin) => cased(Self::LatinSmall, Self::LatinCapital),
                Some(Script::Cyrillic) => cased(Self::CyrillicSmall, Self::CyrillicCapital),
                Some(Script::Greek) => Self::Greek,
                Some(Script::Hebrew) => Self::Hebrew,
                Some(Script::Arabic) => Self::Arabic,
                Some(Script::Thai) => Self::Thai,
                Some(Script::Cjk) if record.class == class::HANGUL => Self::Hangul,
                Some(Script::Cjk) => Self::Han,
                Some(Script::HalfwidthKana) => Self::HalfWidthKana,
                _ => Self::OtherLetter,
            };
        }
        match character {
            _ if record.class >= class::JUNK => Self::Junk,
            _ if is_usual_sign(character) => Self::Punctuation,
            ..='ÿ' | '‐'..='›' | '€' | '™' => Self::Sign,
            '\u{2200}'..='\u{23FF}' => Self::Math,
            '─'..='▟' => Self::Box,
            '\u{3000}'..='\u{33FF}' | '\u{FE30}'..='\u{FFEF}' => Self::CjkSign,
            _ => Self::OtherSign,
        }
    }
}

/// Whether it is no text in any font: a control, U+FFFD, or unassigned. Such a character is never a
/// relative of another, and so costs as much each time.
fn is_junk(record: Character) -> bool {
    record.class >= class::JUNK && record.class != class::PRIVATE
}

fn bits_alone(record: Character) -> f32 {
    f32::from(record.alone) / f32::from(BIT)
}

fn weight(record: Character) -> f32 {
    SHARE_OF_PROSE * bits_alone(record)
}

/// One character, as the kinds of text see it.
#[derive(Clone, Copy)]
pub struct Step {
    pub context: Context,
    /// An index among the [`EVENTS`].
    pub event: usize,
    /// The bits that tell which character it is, given the event. They are the same in every kind.
    pub choice: f32,
}

impl Step {
    /// Whether its character is ASCII or new junk. These cost their choice even in a repeated word.
    pub fn is_never_free(self) -> bool {
        self.event <= Relation::AsciiCapital as usize
            || self.event == Relation::NAMES.len() + Group::Junk as usize
    }
}

/// The characters that a text has had.
#[derive(Clone)]
pub struct History {
    context: Context,
    /// Whether the last character of the word is a small letter.
    is_small: bool,
    /// Of the last character beyond ASCII: its code without its case, its base letter and its group.
    last: (u32, u8, Group),
    /// A ring of distinct codes without their case, and how many have been put into it.
    earlier: [u32; REMEMBERED],
    count: usize,
}

impl History {
    pub const EMPTY: Self = Self {
        context: Context::Opening,
        is_small: false,
        last: (0, 0, Group::Junk),
        earlier: [0; REMEMBERED],
        count: 0,
    };

    /// `group_bits` has, for each group, the constant that makes the chances of its choices sum to 1.
    #[inline]
    pub fn step(&mut self, character: char, group_bits: &[f32]) -> Step {
        let (relation, choice, next) = match character {
            'a'..='z' => (Relation::AsciiSmall, character, Context::AsciiSmall),
            'A'..='Z' => {
                (Relation::AsciiCapital, character.to_ascii_lowercase(), Context::AsciiCapital)
            }
            ..='\x7F' => (Relation::End, character, Context::Start),
            _ => return self.step_beyond_ascii(character, group_bits),
        };
        let context = std::mem::replace(&mut self.context, next);
        self.is_small = next == Context::AsciiSmall;
        Step { context, event: relation as usize, choice: bits_alone(MODEL.character(choice)) }
    }

    #[inline]
    fn step_beyond_ascii(&mut self, character: char, group_bits: &[f32]) -> Step {
        let record = MODEL.character(character);
        let group = Group::of_record(character, record);
        let is_in_run = self.context as u8 >= Context::Letter as u8 && group == self.last.2;
        let next = match record.class {
            _ if is_in_run => Context::Run,
            class::UPPER => Context::Capital,
            ..=class::MARK => Context::Letter,
            _ => Context::Sign,
        };
        let context = std::mem::replace(&mut self.context, next);
        let small =
            (record.class == class::UPPER).then(|| character.to_lowercase().next()).flatten();
        let code = u32::from(small.unwrap_or(character));
        let (last, last_base, last_group) =
            std::mem::replace(&mut self.last, (code, record.base, group));

        let remembered = self.count.min(REMEMBERED) as u32;
        let is_earlier = self.earlier.iter().fold(false, |found, &it| found | (it == code));
        if !is_earlier {
            self.earlier[self.count % REMEMBERED] = code;
            self.count += 1;
        }
        let in_group = group_bits[group as usize] + weight(record);
        let was_small = std::mem::replace(&mut self.is_small, record.class == class::LOWER);
        let breaks_case = was_small && record.class == class::UPPER;
        let choice = in_group + f32::from(breaks_case) * f32::from(CASE_BREAK) / f32::from(BIT);
        let new = Step { context, event: Relation::NAMES.len() + group as usize, choice };
        let among = |count: u32| (count as f32).log2();
        let (relation, choice) = match code.wrapping_sub(last) {
            _ if is_junk(record) => return new,
            0 => (Relation::Same, 0.0),
            _ if is_earlier => (Relation::Earlier, among((remembered - 1).max(1))),
            1 => (Relation::Next, 0.0),
            _ if group != last_group || remembered == 0 => return new,
            2..=SOON => (Relation::Soon, among(SOON - 1)),
            _ if record.base != 0 && record.base == last_base => {
                (Relation::SameBase, among(ACCENTS))
            }
            _ if code.abs_diff(last) <= NEAR && among(2 * NEAR) < in_group => {
                (Relation::Near, among(2 * NEAR))
            }
            _ => (Relation::SameGroup, in_group),
        };
        Step { context, event: relation as usize, choice }
    }
}
