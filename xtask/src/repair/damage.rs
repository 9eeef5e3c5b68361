//! The kinds of damage, applied with the plain encoders and decoders.

use fastrand::Rng;
use mojiscope::Encoding;

use super::Strings;

const LOST: char = char::REPLACEMENT_CHARACTER;
const ANY: &str = "fr de es pt it sv pl cs hu tr ru uk el he ar th vi hi zh_CN zh_TW ja ko";
const WESTERN: &str = "fr de es pt it sv da fi ca";
const CENTRAL: &str = "pl cs hu sk hr sl";
const CYRILLIC: &str = "ru uk bg";

/// How much of a text is damaged.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Line,
    Field,
    File,
    /// Every other line of a file.
    Half,
    /// A line, of which the decoder rejects some bytes.
    Lossy,
}

pub struct Kind {
    pub name: &'static str,
    extent: Extent,
    /// Locales, and what happens to their text.
    pub chains: &'static [(&'static str, &'static str)],
}

#[rustfmt::skip]
const COMMON_LEGACY: &[(&str, &str)] = &[
    (CYRILLIC, "windows-1251>windows-1252"), ("ru", "KOI8-R>windows-1251"), ("ru", "windows-1251>KOI8-R"),
    ("ru", "IBM866>windows-1251"), ("ru", "windows-1251>IBM866"), ("el", "windows-1253>windows-1252"),
    ("he", "windows-1255>windows-1252"), ("ar", "windows-1256>windows-1252"), ("th", "windows-874>windows-1252"),
    (CENTRAL, "windows-1250>windows-1252"), ("tr", "windows-1254>windows-1252"), (WESTERN, "IBM850>windows-1252"),
    (WESTERN, "windows-1252>IBM850"), (WESTERN, "windows-1252>IBM437"), (WESTERN, "windows-1252>ISO-8859-1"),
];

#[rustfmt::skip]
pub const KINDS: &[Kind] = &[
    Kind { name: "UTF-8, common readers", extent: Extent::Line, chains: &[
        (ANY, "UTF-8>windows-1252"), (WESTERN, "UTF-8>windows-1252"), (ANY, "UTF-8>ISO-8859-1"),
        (ANY, "UTF-8>windows-1252>UTF-8>windows-1252"), (CYRILLIC, "UTF-8>windows-1251"),
        (ANY, "UTF-8>windows-1252>UTF-8>ISO-8859-1>UTF-8>windows-1252"), (CENTRAL, "UTF-8>windows-1250"),
        (ANY, "UTF-8>macintosh"), (ANY, "UTF-8>IBM437"), (WESTERN, "UTF-8>IBM850"), (CYRILLIC, "UTF-8>IBM866"),
        ("tr", "UTF-8>windows-1254"), ("ar fa", "UTF-8>windows-1256"),
    ] },
    Kind { name: "UTF-8, other readers", extent: Extent::Line, chains: &[
        (CENTRAL, "UTF-8>ISO-8859-2"), (ANY, "UTF-8>ISO-8859-15"), (CYRILLIC, "UTF-8>KOI8-R"),
        (CENTRAL, "UTF-8>IBM852"), ("lt lv et", "UTF-8>windows-1257"), (CYRILLIC, "UTF-8>x-mac-cyrillic"),
        ("el", "UTF-8>IBM737"), (CYRILLIC, "UTF-8>ISO-8859-5"), (ANY, "UTF-8>windows-1251"), ("vi", "UTF-8>windows-1258"),
        (WESTERN, "UTF-8>GBK"), (CYRILLIC, "UTF-8>GBK"), (WESTERN, "UTF-8>Shift_JIS"), (WESTERN, "UTF-8>EUC-KR"),
        (ANY, "UTF-8>macintosh>UTF-8>windows-1252"), (CYRILLIC, "UTF-8>windows-1251>UTF-8>windows-1251"),
    ] },
    Kind { name: "8-bit, common pairs", extent: Extent::Line, chains: COMMON_LEGACY },
    Kind { name: "8-bit, other pairs", extent: Extent::Line, chains: &[
        ("ru", "KOI8-R>windows-1252"), ("ru", "IBM866>windows-1252"), (CYRILLIC, "ISO-8859-5>windows-1251"),
        (CYRILLIC, "windows-1251>macintosh"), (CYRILLIC, "windows-1251>windows-1250"), ("ru", "IBM866>IBM437"),
        ("uk", "KOI8-U>ISO-8859-1"), ("el", "ISO-8859-7>ISO-8859-1"), ("el", "windows-1253>windows-1251"),
        ("he", "windows-1255>windows-1251"), ("he", "IBM862>IBM437"), ("ar", "ISO-8859-6>windows-1252"),
        (CENTRAL, "ISO-8859-2>ISO-8859-1"), (CENTRAL, "IBM852>windows-1250"), ("pl cs", "ISO-8859-2>windows-1250"),
        ("lt lv", "windows-1257>windows-1252"), (WESTERN, "macintosh>windows-1252"), (WESTERN, "windows-1252>macintosh"),
        (WESTERN, "windows-1252>windows-1251"), (CYRILLIC, "windows-1251>windows-1252>UTF-8>windows-1252"),
    ] },
    Kind { name: "CJK, common pairs", extent: Extent::Line, chains: &[
        ("zh_CN", "GBK>windows-1252"), ("zh_TW", "Big5>windows-1252"), ("ja", "Shift_JIS>windows-1252"),
        ("ko", "EUC-KR>windows-1252"), ("zh_CN", "UTF-8>gb18030"), ("ja", "UTF-8>Shift_JIS"), ("zh_CN", "GBK>IBM437"),
        ("ja", "Shift_JIS>IBM437"), ("ko", "EUC-KR>IBM437"), ("zh_CN", "GBK>Big5"), ("zh_TW", "Big5>gb18030"),
        ("ja", "EUC-JP>Shift_JIS"),
    ] },
    Kind { name: "CJK, other pairs", extent: Extent::Line, chains: &[
        ("ja", "Shift_JIS>gb18030"), ("ja", "EUC-JP>windows-1252"), ("ja", "EUC-JP>GBK"), ("ko", "EUC-KR>GBK"),
        ("zh_CN", "GBK>EUC-KR"), ("zh_CN", "GBK>Shift_JIS"), ("ko", "EUC-KR>Shift_JIS"), ("ja", "Shift_JIS>macintosh"),
        ("zh_CN", "GBK>windows-1251"), ("zh_TW", "Big5>IBM437"), ("ja", "Shift_JIS>IBM866"), ("ja", "UTF-8>gb18030"),
        (CYRILLIC, "windows-1251>GBK"), ("zh_CN", "GBK>ISO-8859-1>UTF-8>windows-1252"),
    ] },
    Kind { name: "UTF-16", extent: Extent::Line, chains: &[
        (WESTERN, "UTF-16LE>windows-1252"), (ANY, "UTF-16LE>windows-1252"), (ANY, "UTF-16BE>ISO-8859-1"),
        (ANY, "UTF-16LE>UTF-16BE"), (WESTERN, "UTF-8>UTF-16LE"), (WESTERN, "windows-1252>UTF-16LE"),
    ] },
    Kind { name: "one field of a line", extent: Extent::Field, chains: &[
        (ANY, "UTF-8>windows-1252"), (WESTERN, "UTF-8>macintosh"), (CYRILLIC, "UTF-8>windows-1251"),
        (CYRILLIC, "windows-1251>windows-1252"), ("zh_CN", "GBK>windows-1252"), ("zh_CN", "UTF-8>gb18030"),
    ] },
    Kind { name: "8-bit, files of five lines", extent: Extent::File, chains: COMMON_LEGACY },
    Kind { name: "every other line of a file", extent: Extent::Half, chains: &[
        (ANY, "UTF-8>windows-1252"), (CYRILLIC, "UTF-8>windows-1251"), (CYRILLIC, "windows-1251>windows-1252"),
        ("ru", "KOI8-R>windows-1251"), (WESTERN, "IBM850>windows-1252"), ("zh_CN", "UTF-8>gb18030"), ("zh_CN", "GBK>Big5"),
    ] },
    Kind { name: "lossy", extent: Extent::Lossy, chains: &[
        ("zh_CN", "UTF-8>gb18030"), ("ja", "UTF-8>Shift_JIS"), ("ko", "UTF-8>EUC-KR"), ("zh_TW", "UTF-8>Big5"),
        ("el", "UTF-8>windows-1253"), ("he", "UTF-8>windows-1255"), ("th", "UTF-8>windows-874"),
        ("zh_CN", "GBK>UTF-8>UTF-8>GBK"),
    ] },
];

pub struct Case {
    pub input: String,
    pub original: String,
    is_lossy: bool,
}

impl Kind {
    /// A random string with this damage; `None` if that one cannot have it.
    pub fn case(
        &self,
        strings: &Strings,
        locales: &str,
        chain: &str,
        random: &mut Rng,
    ) -> Option<Case> {
        let locales: Vec<_> = locales.split(' ').collect();
        let own = strings.get(*random.choice(&locales)?)?;
        let mut pick = || own[random.usize(..own.len())].as_str();
        let text = match self.extent {
            Extent::File => [(); 5].map(|()| pick()).join("\n"),
            Extent::Half => [(); 3].map(|()| pick()).join("\n"),
            _ => pick().to_owned(),
        };
        let misread = misread(&text, chain).filter(|misread| *misread != text)?;
        if self.extent == Extent::Half {
            let clean = [pick(), pick(), pick()];
            let weave = |lines: &str| {
                lines.lines().zip(clean).flat_map(|(one, other)| [one, "\n", other, "\n"]).collect()
            };
            return (!misread.contains(LOST)).then(|| Case {
                input: weave(&misread),
                original: weave(&text),
                is_lossy: false,
            });
        }
        let is_lossy = misread.contains(LOST) || chain.contains(">UTF-8>UTF-8");
        let before =
            if self.extent == Extent::Field { format!("17,{},", pick()) } else { String::new() };
        let case = Case { input: before.clone() + &misread, original: before + &text, is_lossy };
        (is_lossy == (self.extent == Extent::Lossy)).then_some(case)
    }
}

pub fn misread(text: &str, chain: &str) -> Option<String> {
    let encodings: Vec<Encoding> =
        chain.split('>').map(|name| name.parse().ok()).collect::<Option<_>>()?;
    encodings
        .chunks(2)
        .try_fold(text.to_owned(), |text, pair| Some(pair[1].decode(&pair[0].encode(&text).ok()?)))
}

impl Case {
    /// A lossy repair must be called so, invent nothing, and keep half of the ASCII.
    pub fn accepts(&self, text: &str, lossy: bool) -> bool {
        if !self.is_lossy {
            return text == self.original && !lossy;
        }
        let mut original = self.original.chars();
        let ascii = |text: &str| text.bytes().filter(u8::is_ascii).count();
        lossy
            && text.chars().filter(|&c| c != LOST).all(|c| original.any(|known| known == c))
            && 2 * ascii(text) >= ascii(&self.original)
    }
}
