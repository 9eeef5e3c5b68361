//! Makes files and short strings in legacy encodings out of sentences.

use fastrand::Rng;
use mojiscope::Encoding;
use unicode_normalization::UnicodeNormalization;

pub const UNICODE: &str = "UTF-8 UTF-16LE UTF-16BE UTF-32LE UTF-7";
/// Languages, the encodings of the web that they were written in, and the others.
const USES: &[(&str, &str, &str)] = &[
    (
        "en es de fr pt it nl sv da nb fi ca",
        "windows-1252 ISO-8859-1 ISO-8859-15 macintosh",
        "IBM850 IBM437 IBM00858 IBM037 IBM500 IBM1047 IBM1140",
    ),
    ("id sq af eu gl br ga gd", "windows-1252 macintosh", "IBM850"),
    ("pt", "", "IBM860"),
    ("fr", "", "IBM863"),
    ("da nb", "", "IBM865"),
    ("is fo", "windows-1252 ISO-8859-10", "IBM861 x-mac-icelandic"),
    ("cy ga", "ISO-8859-14", ""),
    ("mt eo", "ISO-8859-3", ""),
    ("pl cs hu sk hr sl", "windows-1250 ISO-8859-2", "IBM852 x-mac-ce"),
    ("ro", "windows-1250 ISO-8859-2 ISO-8859-16", "IBM852"),
    ("pl hu hr", "ISO-8859-16", ""),
    ("lt lv et", "windows-1257 ISO-8859-13 ISO-8859-4", "IBM775"),
    ("tr", "windows-1254 ISO-8859-9 ISO-8859-3", "IBM857 x-mac-turkish IBM1026"),
    ("vi", "windows-1258", ""),
    ("ru bg uk be sr mk", "windows-1251 ISO-8859-5 x-mac-cyrillic", "IBM855"),
    ("ru bg", "KOI8-R IBM866", ""),
    ("uk", "KOI8-U", "IBM1125"),
    ("kk", "", "KZ-1048 PTCP154"),
    ("tg", "", "KOI8-T PTCP154"),
    ("el", "windows-1253 ISO-8859-7", "IBM737 IBM869 x-mac-greek IBM875"),
    ("he", "windows-1255 ISO-8859-8", "IBM862 IBM856 IBM424"),
    ("ar", "windows-1256 ISO-8859-6", "IBM720"),
    ("fa ur", "windows-1256", ""),
    ("th", "windows-874 TIS-620", ""),
    ("zh-Hans", "GB2312 GBK gb18030", "HZ-GB-2312"),
    ("zh-Hant", "Big5 GBK", ""),
    ("ja", "Shift_JIS EUC-JP ISO-2022-JP", ""),
    ("ko", "EUC-KR", "Johab ISO-2022-KR"),
];
/// What people typed when an encoding lacked a character.
const STAND_INS: [(&str, &str); 9] = [
    ("‘’‚", "'"),
    ("“”„«»", "\""),
    ("–—‐", "-"),
    ("…", "..."),
    ("ș", "ş"),
    ("ț", "ţ"),
    ("ş", "ș"),
    ("ţ", "ț"),
    ("ی", "ي"),
];

/// The names of a language's encodings of the web, and of its others.
pub fn encodings_of(tag: &str) -> [Vec<&'static str>; 2] {
    let rows = || USES.iter().filter(|row| row.0.split(' ').any(|it| it == tag));
    [
        rows().flat_map(|row| row.1.split_whitespace()).collect(),
        rows().flat_map(|row| row.2.split_whitespace()).collect(),
    ]
}

/// The text as it can be written in an encoding, if it can.
pub fn spell(text: &str, encoding: Encoding) -> Option<String> {
    let fits = |text: &String| encoding.encode(text).is_ok();
    let spelling = |c: char| {
        let stand_in =
            || STAND_INS.iter().find(|row| row.0.contains(c)).map(|row| row.1.to_owned());
        let with_tone_apart = || {
            let (tone, rest): (String, String) =
                c.nfd().partition(|&mark| "\u{300}\u{301}\u{303}\u{309}\u{323}".contains(mark));
            Some(rest.nfc().chain(tone.chars()).collect())
        };
        Some(c.to_string())
            .filter(fits)
            .or_else(|| stand_in().filter(fits))
            .or_else(|| with_tone_apart().filter(fits))
    };
    text.chars().map(spelling).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum Tier {
    File,
    /// A file with two bytes overwritten and its last two cut off.
    Damaged,
    /// A legacy file with a UTF-8 one after it.
    Mixed,
    /// A string with this many characters outside ASCII.
    Snippet(usize),
}

pub struct Sample {
    pub text: String,
    /// The text in its encoding.
    pub intact: Vec<u8>,
    /// What the detector is given.
    pub shown: Vec<u8>,
}

impl Sample {
    pub fn new(
        tier: Tier,
        sentences: &[String],
        encoding: Encoding,
        rng: &mut Rng,
    ) -> Option<Sample> {
        let text = match tier {
            Tier::Snippet(count) => snippet(sentences, count, rng)?,
            _ => spell(&file(sentences, rng), encoding)?,
        };
        let intact = encoding.encode(&text).ok().filter(|_| !text.is_ascii())?;
        let mut shown = intact.clone();
        match tier {
            Tier::Damaged => {
                // Two bytes are not few beside fewer than ten that tell the encoding.
                text.chars().filter(|c| !c.is_ascii()).nth(9)?;
                (0..2).for_each(|_| shown[rng.usize(..intact.len())] = rng.u8(..));
                shown.truncate(intact.len() - 2);
            }
            Tier::Mixed => {
                let is_legacy = encoding != Encoding::UTF_8
                    && !intact.is_ascii()
                    && encoding.decode(b"a b") == "a b";
                shown.extend(
                    Some(file(sentences, rng))
                        .filter(|more| is_legacy && !more.is_ascii())?
                        .bytes(),
                );
            }
            Tier::File | Tier::Snippet(_) => {}
        }
        Some(Sample { text, intact, shown })
    }
}

/// About a dozen sentences as prose, a page, source code, or a table of capitalized words.
fn file(sentences: &[String], rng: &mut Rng) -> String {
    let start = rng.usize(..sentences.len());
    let chosen = sentences.iter().cycle().skip(start).take(rng.usize(4..20)).enumerate();
    let shape = rng.u8(..5);
    let line = |(index, text): (usize, &String)| match shape {
        0 => format!(
            "<li class=\"item-{index}\"><a href=\"/news/view.php?id={index}\">{text}</a></li>\n"
        ),
        1 => {
            format!("    // {text}\n    if (count[{index}] != limit || !ready) {{ return -1; }}\n")
        }
        2 => {
            let words: Vec<_> = text.split(' ').take(3).collect();
            format!("{index};{};{}.50\r\n", words.join(";").to_uppercase(), index * 7)
        }
        _ => format!("{text}\n"),
    };
    chosen.map(line).collect()
}

/// From the start of a word through `count` characters outside ASCII.
fn snippet(sentences: &[String], count: usize, rng: &mut Rng) -> Option<String> {
    let following = sentences.iter().skip(rng.usize(..sentences.len())).take(40);
    let text: Vec<char> = following.flat_map(|sentence| sentence.chars().chain([' '])).collect();
    let marks = |from: usize| (from..text.len()).filter(|&at| !text[at].is_ascii());
    let inside = marks(0).nth(rng.usize(..10))?;
    let start = text[..inside].iter().rposition(|c| !c.is_alphabetic()).map_or(0, |at| at + 1);
    let last = marks(start).nth(count - 1)?;
    let end = last + 1 + text[last + 1..].iter().take_while(|c| c.is_ascii_alphabetic()).count();
    Some(text[start..end].iter().collect())
}
