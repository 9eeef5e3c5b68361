//! How likely each encoding is before the bytes are seen, and for which languages.

use std::sync::LazyLock;

use crate::encoding::{Codec, Encoding, Group};
use crate::language::{Language, LanguageSet};

const WESTERN: &str =
    "es de fr pt it nl id sv da nb fi ca et is sq af eu gl tl sw ga br gd fo lb uz";
const CENTRAL: &str = "pl cs hu ro sk hr sl sq hsb tk";
const BALTIC: &str = "lt lv et";
const TURKIC: &str = "tr az ku";
const CYRILLIC: &str = "ru uk bg sr be mk mn";
const HEBREW: &str = "he he-visual yi";
const JAPANESE: &str = "ja ja-halfwidth";
const ANY: &str = "*";

/// The bits that it costs for a text in one of these languages, or in English, to be in this encoding.
/// The language model already charges for how rare the language is. Among equals, the first is named.
const PRIORS: &[(&str, u8, &str)] = &[
    ("UTF-8", 0, ANY),
    ("UTF-16LE", 7, ANY),
    ("UTF-16BE", 8, ANY),
    ("UTF-32LE", 9, ANY),
    ("UTF-32BE", 10, ANY),
    ("UTF-7", 22, ANY),
    ("US-ASCII", 0, ANY),
    ("gb18030", 2, "zh-Hans zh-Hant"),
    ("HZ-GB-2312", 14, "zh-Hans"),
    ("Big5", 3, "zh-Hant"),
    ("Shift_JIS", 3, JAPANESE),
    ("EUC-JP", 4, JAPANESE),
    ("ISO-2022-JP", 4, JAPANESE),
    ("EUC-KR", 3, "ko"),
    ("Johab", 10, "ko"),
    ("ISO-2022-KR", 8, "ko"),
    ("windows-1252", 1, WESTERN),
    ("ISO-8859-1", 3, WESTERN),
    ("ISO-8859-15", 5, WESTERN),
    ("IBM850", 6, WESTERN),
    ("IBM437", 6, WESTERN),
    ("macintosh", 6, WESTERN),
    ("IBM00858", 9, WESTERN),
    ("IBM860", 9, "pt"),
    ("IBM861", 8, "is fo"),
    ("IBM863", 11, "fr"),
    ("IBM865", 8, "da nb"),
    ("x-mac-icelandic", 7, "is fo"),
    ("ISO-8859-10", 9, "is se fo"),
    ("ISO-8859-14", 6, "cy ga gd br"),
    ("ISO-8859-3", 4, "mt eo"),
    ("windows-1250", 3, CENTRAL),
    ("ISO-8859-2", 4, CENTRAL),
    ("IBM852", 7, CENTRAL),
    ("x-mac-ce", 8, "pl cs hu sk sl hr lt lv et"),
    ("ISO-8859-16", 7, "ro"),
    ("windows-1254", 3, TURKIC),
    ("ISO-8859-9", 4, TURKIC),
    ("IBM857", 7, TURKIC),
    ("x-mac-turkish", 8, TURKIC),
    ("windows-1257", 4, BALTIC),
    ("ISO-8859-13", 5, BALTIC),
    ("ISO-8859-4", 7, BALTIC),
    ("IBM775", 7, BALTIC),
    ("windows-1258", 5, "vi"),
    ("windows-1251", 2, CYRILLIC),
    ("KOI8-R", 4, "ru bg"),
    ("KOI8-U", 5, "uk be"),
    ("IBM866", 5, "ru uk bg be"),
    ("ISO-8859-5", 6, CYRILLIC),
    ("x-mac-cyrillic", 7, CYRILLIC),
    ("IBM855", 8, CYRILLIC),
    ("IBM1125", 8, "uk"),
    ("KZ-1048", 5, "kk"),
    ("PTCP154", 6, "kk tg mn ky tt"),
    ("KOI8-T", 6, "tg"),
    ("windows-1253", 3, "el"),
    ("ISO-8859-7", 3, "el"),
    ("IBM737", 7, "el"),
    ("x-mac-greek", 8, "el"),
    ("IBM869", 9, "el"),
    ("windows-1255", 3, HEBREW),
    ("ISO-8859-8", 4, HEBREW),
    ("ISO-8859-8-I", 5, HEBREW),
    ("IBM862", 7, HEBREW),
    ("IBM856", 9, HEBREW),
    ("windows-1256", 3, "ar fa ur"),
    ("ISO-8859-6", 6, "ar"),
    ("IBM720", 8, "ar"),
    ("IBM864", 9, "ar"),
    ("windows-874", 3, "th"),
    ("TIS-620", 4, "th"),
    ("ISO-8859-11", 6, "th"),
    ("IBM037", 12, WESTERN),
    ("IBM500", 13, WESTERN),
    ("IBM1047", 13, WESTERN),
    ("IBM1140", 14, WESTERN),
    ("IBM1026", 14, TURKIC),
    ("IBM875", 14, "el"),
    ("IBM424", 14, HEBREW),
];
/// For an encoding of the registry that has no row above.
const UNLISTED: u8 = 14;

/// How the bytes of an encoding are laid out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Layout {
    /// ASCII, and other characters from the bytes above it.
    Extended,
    /// ASCII bytes whose meaning shift sequences change.
    SevenBit,
    Wide,
    Ebcdic,
}

pub struct Prior {
    pub encoding: Encoding,
    pub layout: Layout,
    pub bits: f32,
    pub languages: LanguageSet,
    /// Whether it is at home where English is.
    pub is_western: bool,
}

/// Every encoding that can be an answer, the likeliest first.
pub static ALL: LazyLock<Vec<Prior>> = LazyLock::new(|| {
    // A strict subset never reads better than its superset, and is listed as its equivalent.
    let is_subset =
        |encoding: &Encoding| ["UCS-2LE", "UCS-2BE", "GB2312", "GBK"].contains(&encoding.name());
    let mut all: Vec<_> =
        Encoding::concrete().filter(|encoding| !is_subset(encoding)).map(prior).collect();
    all.sort_by_key(|(order, _)| *order);
    all.into_iter().map(|(_, prior)| prior).collect()
});

/// The prior of an encoding that has taken part in a contest.
pub fn of(encoding: Encoding) -> &'static Prior {
    ALL.iter().find(|prior| prior.encoding == encoding).expect("entrants come from this list")
}

fn prior(encoding: Encoding) -> ((u8, Option<usize>), Prior) {
    let row = PRIORS.iter().position(|row| row.0 == encoding.name());
    let (_, bits, tags) = row.map_or(("", UNLISTED, ANY), |row| PRIORS[row]);
    let usual = |language: &Language| {
        tags == ANY || tags.split(' ').chain(["en"]).any(|tag| tag == language.tag())
    };
    let layout = match encoding.group() {
        Group::Ebcdic => Layout::Ebcdic,
        Group::Unicode | Group::Cjk => match encoding.codec() {
            Codec::Utf16(_) | Codec::Utf32(_) => Layout::Wide,
            codec if codec.is_stateful() => Layout::SevenBit,
            _ => Layout::Extended,
        },
        _ if encoding == super::verdict::ASCII => Layout::SevenBit,
        _ => Layout::Extended,
    };
    (
        (bits, row),
        Prior {
            encoding,
            layout,
            bits: bits.into(),
            languages: Language::all().filter(usual).collect(),
            is_western: tags == WESTERN,
        },
    )
}

#[test]
fn every_row_names_an_encoding_and_languages() {
    for (name, _, tags) in PRIORS {
        assert!(Encoding::all().any(|encoding| encoding.name() == *name), "{name}");
        assert!(
            *tags == ANY || tags.split(' ').all(|tag| Language::all().any(|it| it.tag() == tag)),
            "{tags}"
        );
    }
}
