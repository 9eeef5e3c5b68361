//! The scripts and languages that the model knows. After a change here, run `cargo xtask model`.

use std::ops::{BitOr, Range};

/// A writing system with letter statistics of its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Script {
    Latin,
    Cyrillic,
    /// Han, kana and Hangul, which mix within a word.
    Cjk,
    Arabic,
    Hebrew,
    Greek,
    Thai,
    Devanagari,
    Bengali,
    Gurmukhi,
    Gujarati,
    Tamil,
    Telugu,
    Kannada,
    Malayalam,
    Sinhala,
    Georgian,
    Armenian,
    Ethiopic,
    Khmer,
    Lao,
    Myanmar,
    Tibetan,
    HalfwidthKana,
}

impl Script {
    /// Every script in the order of its number, with the bits that it costs for a text to use it.
    pub const ALL: [(Script, u8); 24] = [
        (Script::Latin, 1),
        (Script::Cyrillic, 3),
        (Script::Cjk, 2),
        (Script::Arabic, 5),
        (Script::Hebrew, 6),
        (Script::Greek, 6),
        (Script::Thai, 6),
        (Script::Devanagari, 7),
        (Script::Bengali, 10),
        (Script::Gurmukhi, 10),
        (Script::Gujarati, 10),
        (Script::Tamil, 10),
        (Script::Telugu, 10),
        (Script::Kannada, 10),
        (Script::Malayalam, 10),
        (Script::Sinhala, 10),
        (Script::Georgian, 10),
        (Script::Armenian, 10),
        (Script::Ethiopic, 10),
        (Script::Khmer, 10),
        (Script::Lao, 10),
        (Script::Myanmar, 10),
        (Script::Tibetan, 10),
        (Script::HalfwidthKana, 9),
    ];

    /// The indices of this script's languages.
    #[inline]
    pub fn languages(self) -> Range<usize> {
        FIRST_LANGUAGE[self as usize]..FIRST_LANGUAGE[self as usize + 1]
    }
}

const FIRST_LANGUAGE: [usize; Script::ALL.len() + 1] = {
    let mut first = [0; Script::ALL.len() + 1];
    let mut index = 0;
    while index < LANGUAGES.len() {
        first[LANGUAGES[index].2 as usize + 1] = index + 1;
        index += 1;
    }
    first
};

/// A language, as written in one script.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Language(pub(super) u8);

impl Language {
    pub const COUNT: usize = LANGUAGES.len();

    pub fn all() -> impl Iterator<Item = Language> {
        (0..Self::COUNT as u8).map(Language)
    }

    /// Reads a BCP 47 tag, a locale name or an English name: `ru`, `zh-TW`, `pt_BR.UTF-8`, `Greek`.
    pub fn from_tag(tag: &str) -> Option<Language> {
        let tag = tag.trim().to_ascii_lowercase();
        let known = |tag: &str| {
            Self::all().find(|it| {
                it.tag().eq_ignore_ascii_case(tag) || it.name().eq_ignore_ascii_case(tag)
            })
        };
        let parts: Vec<&str> = tag.split(['-', '_', '.', '@']).collect();
        let has = |wanted: &[&str]| parts[1..].iter().any(|part| wanted.contains(part));
        known(&tag).or_else(|| {
            known(match parts[0] {
                "zh" if has(&["hant", "tw", "hk", "mo"]) && !has(&["hans"]) => "zh-Hant",
                "zh" | "chinese" => "zh-Hans",
                "sr" if has(&["latn", "latin"]) => "hr",
                "bs" => "hr",
                "no" | "nn" => "nb",
                "ms" => "id",
                "fil" => "tl",
                "iw" => "he",
                primary => primary,
            })
        })
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }

    pub fn tag(self) -> &'static str {
        LANGUAGES[self.index()].0
    }

    pub fn name(self) -> &'static str {
        LANGUAGES[self.index()].1
    }

    pub fn script(self) -> Script {
        LANGUAGES[self.index()].2
    }

    /// The bits that it costs for a text in this script to be in this language.
    pub fn rarity(self) -> u8 {
        LANGUAGES[self.index()].3
    }
}

/// Some of the languages.
#[derive(Clone, Copy, Debug)]
pub struct LanguageSet([bool; Language::COUNT]);

impl LanguageSet {
    #[inline]
    pub fn contains(self, language: Language) -> bool {
        self.0[language.index()]
    }
}

impl FromIterator<Language> for LanguageSet {
    fn from_iter<I: IntoIterator<Item = Language>>(languages: I) -> Self {
        let mut set = [false; Language::COUNT];
        languages.into_iter().for_each(|language| set[language.index()] = true);
        Self(set)
    }
}

impl BitOr for LanguageSet {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        Self(std::array::from_fn(|index| self.0[index] | other.0[index]))
    }
}

/// Tag, name, script and rarity, grouped in the order of the scripts.
const LANGUAGES: &[(&str, &str, Script, u8)] = &[
    ("en", "English", Script::Latin, 1),
    ("es", "Spanish", Script::Latin, 3),
    ("de", "German", Script::Latin, 3),
    ("fr", "French", Script::Latin, 3),
    ("pt", "Portuguese", Script::Latin, 3),
    ("it", "Italian", Script::Latin, 4),
    ("nl", "Dutch", Script::Latin, 5),
    ("pl", "Polish", Script::Latin, 4),
    ("tr", "Turkish", Script::Latin, 4),
    ("vi", "Vietnamese", Script::Latin, 5),
    ("id", "Indonesian", Script::Latin, 5),
    ("cs", "Czech", Script::Latin, 5),
    ("sv", "Swedish", Script::Latin, 5),
    ("hu", "Hungarian", Script::Latin, 5),
    ("ro", "Romanian", Script::Latin, 5),
    ("da", "Danish", Script::Latin, 6),
    ("nb", "Norwegian", Script::Latin, 6),
    ("fi", "Finnish", Script::Latin, 6),
    ("sk", "Slovak", Script::Latin, 6),
    ("hr", "Croatian", Script::Latin, 6),
    ("sl", "Slovene", Script::Latin, 7),
    ("ca", "Catalan", Script::Latin, 7),
    ("lt", "Lithuanian", Script::Latin, 7),
    ("lv", "Latvian", Script::Latin, 7),
    ("et", "Estonian", Script::Latin, 7),
    ("is", "Icelandic", Script::Latin, 8),
    ("sq", "Albanian", Script::Latin, 8),
    ("az", "Azerbaijani", Script::Latin, 8),
    ("af", "Afrikaans", Script::Latin, 9),
    ("eu", "Basque", Script::Latin, 9),
    ("gl", "Galician", Script::Latin, 9),
    ("tl", "Tagalog", Script::Latin, 9),
    ("sw", "Swahili", Script::Latin, 9),
    ("ga", "Irish", Script::Latin, 9),
    ("cy", "Welsh", Script::Latin, 9),
    ("mt", "Maltese", Script::Latin, 9),
    ("eo", "Esperanto", Script::Latin, 9),
    ("br", "Breton", Script::Latin, 10),
    ("gd", "Scottish Gaelic", Script::Latin, 11),
    ("fo", "Faroese", Script::Latin, 11),
    ("lb", "Luxembourgish", Script::Latin, 11),
    ("uz", "Uzbek", Script::Latin, 10),
    ("tk", "Turkmen", Script::Latin, 11),
    ("ku", "Kurdish", Script::Latin, 11),
    ("se", "Northern Sami", Script::Latin, 12),
    ("hsb", "Upper Sorbian", Script::Latin, 12),
    ("mi", "Maori", Script::Latin, 12),
    ("yo", "Yoruba", Script::Latin, 12),
    ("und-Latn", "another language in Latin letters", Script::Latin, 10),
    ("und-fonipa", "phonetic transcription", Script::Latin, 12),
    ("ru", "Russian", Script::Cyrillic, 0),
    ("uk", "Ukrainian", Script::Cyrillic, 3),
    ("bg", "Bulgarian", Script::Cyrillic, 3),
    ("sr", "Serbian", Script::Cyrillic, 4),
    ("be", "Belarusian", Script::Cyrillic, 5),
    ("mk", "Macedonian", Script::Cyrillic, 5),
    ("kk", "Kazakh", Script::Cyrillic, 5),
    ("tg", "Tajik", Script::Cyrillic, 7),
    ("mn", "Mongolian", Script::Cyrillic, 7),
    ("ky", "Kyrgyz", Script::Cyrillic, 7),
    ("tt", "Tatar", Script::Cyrillic, 8),
    ("und-Cyrl", "another language in Cyrillic letters", Script::Cyrillic, 9),
    ("zh-Hans", "Simplified Chinese", Script::Cjk, 1),
    ("zh-Hant", "Traditional Chinese", Script::Cjk, 2),
    ("ja", "Japanese", Script::Cjk, 2),
    ("ko", "Korean", Script::Cjk, 2),
    ("ar", "Arabic", Script::Arabic, 0),
    ("fa", "Persian", Script::Arabic, 2),
    ("ur", "Urdu", Script::Arabic, 4),
    ("ps", "Pashto", Script::Arabic, 7),
    ("ug", "Uyghur", Script::Arabic, 8),
    ("ckb", "Central Kurdish", Script::Arabic, 8),
    ("he", "Hebrew", Script::Hebrew, 0),
    ("he-visual", "Hebrew in visual order", Script::Hebrew, 4),
    ("yi", "Yiddish", Script::Hebrew, 8),
    ("el", "Greek", Script::Greek, 0),
    ("th", "Thai", Script::Thai, 0),
    ("hi", "Hindi", Script::Devanagari, 0),
    ("mr", "Marathi", Script::Devanagari, 3),
    ("ne", "Nepali", Script::Devanagari, 4),
    ("bn", "Bengali", Script::Bengali, 0),
    ("pa", "Punjabi", Script::Gurmukhi, 0),
    ("gu", "Gujarati", Script::Gujarati, 0),
    ("ta", "Tamil", Script::Tamil, 0),
    ("te", "Telugu", Script::Telugu, 0),
    ("kn", "Kannada", Script::Kannada, 0),
    ("ml", "Malayalam", Script::Malayalam, 0),
    ("si", "Sinhala", Script::Sinhala, 0),
    ("ka", "Georgian", Script::Georgian, 0),
    ("hy", "Armenian", Script::Armenian, 0),
    ("am", "Amharic", Script::Ethiopic, 0),
    ("km", "Khmer", Script::Khmer, 0),
    ("lo", "Lao", Script::Lao, 0),
    ("my", "Burmese", Script::Myanmar, 0),
    ("bo", "Tibetan", Script::Tibetan, 0),
    ("ja-halfwidth", "Japanese in half-width katakana", Script::HalfwidthKana, 0),
];
