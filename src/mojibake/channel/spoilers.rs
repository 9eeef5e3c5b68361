//! What happens to mojibake after the misreading, and what each thing that is seen may have been.

use std::ops::BitOr;
use std::sync::LazyLock;

use crate::detect::priors;
use crate::encoding::single_byte::SingleByte;

/// A change to misread text that hides some of its bytes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Spoiler {
    Replaced,
    QuestionMark,
    Dropped,
    Cut,
    FlattenedQuote,
    Transliterated,
    FlattenedSpace,
    MergedSpace,
    ChangedCase,
}

impl Spoiler {
    /// Each with its words for a sentence.
    pub const ALL: [(Self, &str); 9] = [
        (Self::Replaced, "rejected bytes became U+FFFD"),
        (Self::QuestionMark, "some bytes became ?"),
        (Self::Dropped, "some bytes were dropped"),
        (Self::Cut, "the end was cut off"),
        (Self::FlattenedQuote, "quotes were made straight"),
        (Self::Transliterated, "signs were spelled in ASCII"),
        (Self::FlattenedSpace, "no-break spaces became spaces"),
        (Self::MergedSpace, "spaces were merged"),
        (Self::ChangedCase, "letter case was changed"),
    ];

    /// The bits against it, from `assets/model/priors.txt`.
    pub fn rarity(self) -> f32 {
        static RARITIES: LazyLock<[f32; Spoiler::ALL.len()]> = LazyLock::new(|| {
            Spoiler::ALL.map(|row| priors::required(&["spoiler", &format!("{:?}", row.0)]))
        });
        RARITIES[self as usize]
    }
}

/// Some of the spoilers.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Spoilers(u16);

impl Spoilers {
    /// Those that leave no trace of which byte it was.
    const DESTRUCTIVE: Self = Self(0b1111);

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    pub fn has(self, spoiler: Spoiler) -> bool {
        self.0 & Self::from(spoiler).0 != 0
    }

    pub fn destroy(self) -> bool {
        self.0 & Self::DESTRUCTIVE.0 != 0
    }

    pub fn iter(self) -> impl Iterator<Item = Spoiler> {
        Spoiler::ALL.into_iter().map(|row| row.0).filter(move |&it| self.has(it))
    }
}

impl From<Spoiler> for Spoilers {
    fn from(spoiler: Spoiler) -> Self {
        Self(1 << spoiler as u16)
    }
}

impl BitOr for Spoilers {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}

/// The characters of misread text that a spoiler acts on.
pub enum Was {
    /// A C1 control, which is also what many decoders give for a byte that their page leaves out.
    Control,
    /// A C1 control or a soft hyphen.
    Invisible,
    OneOf(&'static str),
}

impl Was {
    fn chars(&self) -> impl Iterator<Item = char> {
        let (has_controls, others) = match *self {
            Self::Control => (true, ""),
            Self::Invisible => (true, "\u{AD}"),
            Self::OneOf(all) => (false, all),
        };
        has_controls.then_some('\u{80}'..='\u{9F}').into_iter().flatten().chain(others.chars())
    }
}

/// What a spoiler leaves in place of one misread byte.
pub struct StandIn {
    pub spoiler: Spoiler,
    pub seen: &'static str,
    was: Was,
}

const fn row(spoiler: Spoiler, seen: &'static str, was: Was) -> StandIn {
    StandIn { spoiler, seen, was }
}

/// A changed case and a cut end need no row: the other case, or any byte, may have stood there.
pub const STAND_INS: [StandIn; 17] = [
    row(Spoiler::Replaced, "\u{FFFD}", Was::Control),
    row(Spoiler::QuestionMark, "?", Was::Control),
    row(Spoiler::Dropped, "", Was::Invisible),
    row(Spoiler::FlattenedSpace, " ", Was::OneOf("\u{A0}")),
    row(Spoiler::MergedSpace, "", Was::OneOf("\u{A0}")),
    row(Spoiler::FlattenedQuote, "'", Was::OneOf("‘’")),
    row(Spoiler::FlattenedQuote, "\"", Was::OneOf("“”")),
    row(Spoiler::FlattenedQuote, "TM", Was::OneOf("™")),
    row(Spoiler::FlattenedQuote, "tm", Was::OneOf("™")),
    row(Spoiler::Transliterated, "(TM)", Was::OneOf("™")),
    row(Spoiler::Transliterated, "(c)", Was::OneOf("©")),
    row(Spoiler::Transliterated, "(R)", Was::OneOf("®")),
    row(Spoiler::Transliterated, "...", Was::OneOf("…")),
    row(Spoiler::Transliterated, "-", Was::OneOf("–—")),
    row(Spoiler::Transliterated, "\"", Was::OneOf("„")),
    row(Spoiler::Transliterated, "oe", Was::OneOf("œ")),
    row(Spoiler::Transliterated, "~", Was::OneOf("˜")),
];

impl StandIn {
    /// The bytes that it may stand for in text that was read as `page`.
    pub fn bytes(&self, page: &SingleByte) -> HighBytes {
        let own = self.was.chars().filter_map(|c| page.byte(c)).map(HighBytes::one);
        let left_out = match self.was {
            Was::OneOf(_) => HighBytes::default(),
            _ => HighBytes(page.unassigned_high_bytes()),
        };
        own.fold(left_out, BitOr::bitor)
    }
}

/// Some of the bytes from 80 to FF.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct HighBytes(u128);

impl HighBytes {
    /// 80 to BF, which continue a character of UTF-8.
    pub const CONTINUATIONS: Self = Self(u64::MAX as u128);

    /// The bytes that start a character of UTF-8 of this length.
    pub fn leads(length: usize) -> Self {
        let (first, count) = [(0xC2, 30), (0xE0, 16), (0xF0, 5)][length - 2];
        Self(((1 << count) - 1) << (first - 0x80))
    }

    pub fn one(byte: u8) -> Self {
        Self(u128::from(byte >> 7) << (byte & 0x7F))
    }

    pub fn such_that(test: impl Fn(u8) -> bool) -> Self {
        (0x80..=0xFF).filter(|&byte| test(byte)).map(Self::one).fold(Self(0), Self::bitor)
    }

    pub fn and(self, other: Self) -> Self {
        Self(self.0 & other.0)
    }

    /// These bytes, or the others if there are none.
    pub fn or_else(self, others: Self) -> Self {
        if self.is_empty() { others } else { self }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = u8> + Clone {
        let rests = std::iter::successors(Some(self.0), |rest| Some(rest & rest.wrapping_sub(1)));
        rests.take_while(|&rest| rest != 0).map(|rest| 0x80 + rest.trailing_zeros() as u8)
    }
}

impl BitOr for HighBytes {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }
}
