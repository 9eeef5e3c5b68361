//! The kinds of damage, applied with the plain encoders and decoders.

use fastrand::Rng;
use mojiscope::Encoding;

use super::texts::Strings;

const LOST: char = char::REPLACEMENT_CHARACTER;
const ANY: &str = "fr de es pt it sv pl cs hu tr ru uk el he ar th vi hi zh_CN zh_TW ja ko";
const WESTERN: &str = "fr de es pt it sv da fi ca";
const CENTRAL: &str = "pl cs hu sk hr sl";
const LATIN: &str = "fr de es pt it ca pl cs hu tr ro en@quot";
/// The "locale" of lines from source and data packages, which only the fit has.
pub const CODE: &str = "code";
const CYRILLIC: &str = "ru uk bg";

/// How much of a text is damaged.
#[derive(Clone, Copy, PartialEq)]
enum Extent {
    Line,
    Field,
    /// The last words of a line.
    Words,
    File,
    /// A column of single words. Now and then a sound one from another language follows it.
    Column,
    /// A few lines among many sound ones.
    Few,
    /// Every other line of a file.
    Half,
    /// A line, of which the decoder rejects some bytes.
    Lossy,
    /// A line that is spoiled after it is misread.
    Spoiled,
    /// Five such lines.
    SpoiledFile,
}

pub struct Kind {
    pub name: &'static str,
    extent: Extent,
    /// Locales, and what happens to their text: chains and [`SPOILERS`], with spaces between them.
    chains: &'static [(&'static str, &'static str)],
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
const SPOILED: &[(&str, &str)] = &[
    ("zh_CN", "dotnet:gb18030"), ("zh_TW", "dotnet:Big5"), ("ko", "dotnet:EUC-KR"), ("ja", "dotnet:Shift_JIS"),
    (LATIN, "UTF-8>windows-1252 drop-invisible"), (ANY, "UTF-8>windows-1252 drop-invisible"),
    (WESTERN, "UTF-8>ISO-8859-1 drop-c1"), (LATIN, "UTF-8>ISO-8859-1 drop-c1"),
    ("fr", "UTF-8>ISO-8859-1 drop-c1"),
    (WESTERN, "UTF-8>ISO-8859-1 mark-c1"), (LATIN, "UTF-8>ISO-8859-1 mark-c1"),
    (ANY, "UTF-8>windows-1252 mark-c1"), (ANY, "UTF-8>windows-1252 replace-c1"),
    (ANY, "UTF-8>windows-1252 flatten-quotes"), (LATIN, "UTF-8>windows-1252 flatten-quotes"),
    (CYRILLIC, "UTF-8>windows-1251 flatten-quotes"), (LATIN, "UTF-8>windows-1252 spell-signs"),
    (ANY, "UTF-8>windows-1252 flatten-spaces"), ("fr it ca pt", "UTF-8>windows-1252 flatten-spaces"),
    ("fr it ca pt", "UTF-8>windows-1252 merge-spaces"), (CYRILLIC, "UTF-8>windows-1251 flatten-spaces"),
    (WESTERN, "UTF-8>ISO-8859-1>UTF-8>ISO-8859-1 mark-c1"), (WESTERN, "UTF-8>windows-1252 lower"),
    (WESTERN, "UTF-8>windows-1252 lower UTF-8>windows-1252"), (WESTERN, "UTF-8>windows-1252 upper"),
    (ANY, "UTF-8>windows-1252 cut"),
];

type Spoil = fn(&str) -> String;

fn is_c1(c: char) -> bool {
    ('\u{80}'..='\u{9F}').contains(&c)
}

const SPOILERS: &[(&str, Spoil)] = &[
    ("drop-invisible", |text| text.replace(|c| is_c1(c) || c == '\u{AD}', "")),
    ("drop-c1", |text| text.replace(is_c1, "")),
    ("mark-c1", |text| text.replace(is_c1, "?")),
    ("replace-c1", |text| text.replace(is_c1, "\u{FFFD}")),
    ("flatten-quotes", |text| {
        text.replace(['‘', '’'], "'").replace(['“', '”'], "\"").replace('™', "TM")
    }),
    ("spell-signs", |text| text.replace('™', "(TM)").replace('©', "(c)").replace('®', "(R)")),
    ("flatten-spaces", |text| text.replace('\u{A0}', " ")),
    ("merge-spaces", |text| text.replace("\u{A0} ", " ").replace('\u{A0}', " ")),
    ("lower", str::to_lowercase),
    ("upper", str::to_uppercase),
    ("cut", |text| text.strip_suffix(|c: char| !c.is_ascii()).unwrap_or(text).to_owned()),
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
    Kind { name: "some words of a line", extent: Extent::Words, chains: &[
        (ANY, "UTF-8>windows-1252"), (LATIN, "UTF-8>windows-1252"), (WESTERN, "UTF-8>ISO-8859-1"),
        (CYRILLIC, "UTF-8>windows-1251"), (CYRILLIC, "windows-1251>windows-1252"), ("zh_CN", "GBK>windows-1252"),
    ] },
    Kind { name: "spoiled", extent: Extent::Spoiled, chains: SPOILED },
    Kind { name: "spoiled, files of five lines", extent: Extent::SpoiledFile, chains: SPOILED },
];

#[rustfmt::skip]
const IN_LONG_FILES: &[(&str, &str)] = &[
    (CENTRAL, "windows-1250>windows-1252"), ("tr", "windows-1254>windows-1252"), ("lt lv", "windows-1257>windows-1252"),
    (CENTRAL, "ISO-8859-2>windows-1250"), (WESTERN, "windows-1252>macintosh"), (WESTERN, "IBM850>windows-1252"),
    (CYRILLIC, "windows-1251>windows-1252"), ("ru", "KOI8-R>windows-1251"), ("zh_CN", "GBK>windows-1252"),
    ("zh_CN", "GBK>Big5"), ("zh_CN", "UTF-8>gb18030"), (ANY, "UTF-8>windows-1252"), (ANY, "UTF-8>macintosh"),
];

/// More cases for the fit, each kind with its number for each chain. The long files teach it what the
/// other lines are worth. The rest is the damage that people meet most, far more often than any other.
#[rustfmt::skip]
pub const FOR_THE_FIT: &[(usize, Kind)] = &[
    (12, Kind { name: "a column", extent: Extent::Column, chains: IN_LONG_FILES }),
    (20, Kind { name: "a few lines of many", extent: Extent::Few, chains: IN_LONG_FILES }),
    (150, Kind { name: "code and data", extent: Extent::Line, chains: &[
        (CODE, "UTF-8>macintosh"), (CODE, "UTF-8>IBM437"), (CODE, "IBM437>windows-1252"),
    ] }),
    (4000, Kind { name: "the commonest", extent: Extent::Line, chains: &[
        (CODE, "UTF-8>windows-1252"), (CODE, "UTF-8>windows-1252"), (CODE, "UTF-8>ISO-8859-1"),
        (LATIN, "UTF-8>windows-1252"), (WESTERN, "UTF-8>windows-1252"),
    ] }),
    (1000, Kind { name: "the commonest, in a part", extent: Extent::Words, chains: &[
        (CODE, "UTF-8>windows-1252"), (LATIN, "UTF-8>windows-1252"),
    ] }),
    (300, Kind { name: "lost, then misread", extent: Extent::Lossy, chains: &[
        (CYRILLIC, "windows-1251>UTF-8>UTF-8>windows-1251"), (WESTERN, "windows-1252>UTF-8>UTF-8>windows-1252"),
    ] }),
    (250, Kind { name: "spoiled", extent: Extent::Spoiled, chains: SPOILED }),
    (500, Kind { name: "controls for signs", extent: Extent::Line, chains: &[(CODE, "windows-1252>ISO-8859-1")] }),
];

#[derive(Clone)]
pub struct Case {
    pub input: String,
    pub original: String,
    /// What happened to it; for sound text, where it is from.
    pub label: String,
    /// Whether a repair may have to leave something out.
    may_lose: bool,
}

impl Kind {
    /// Whether it goes beyond misreading.
    pub fn is_spoiled(&self) -> bool {
        matches!(self.extent, Extent::Spoiled | Extent::SpoiledFile)
    }

    /// Up to `count` cases of each of its chains.
    pub fn cases(&self, strings: &Strings, count: usize, random: &mut Rng) -> Vec<Case> {
        let count = if self.extent == Extent::SpoiledFile { count.div_ceil(4) } else { count };
        let mut all = Vec::new();
        for (locales, chain) in self.chains {
            let cases = std::iter::repeat_with(|| self.case(strings, locales, chain, random));
            all.extend(cases.take(50 * count).flatten().take(count));
        }
        all
    }

    /// A random string with this damage; `None` if that one cannot have it.
    fn case(
        &self,
        strings: &Strings,
        locales: &str,
        chain: &str,
        random: &mut Rng,
    ) -> Option<Case> {
        let locales: Vec<_> = locales.split(' ').collect();
        let own = strings.get(*random.choice(&locales)?)?;
        if matches!(self.extent, Extent::Column | Extent::Few) {
            return self.long_case(strings, own, chain, random);
        }
        let mut pick = || own[random.usize(..own.len())].as_str();
        let text = match self.extent {
            Extent::File | Extent::SpoiledFile => [(); 5].map(|()| pick()).join("\n"),
            Extent::Half => [(); 3].map(|()| pick()).join("\n"),
            _ => pick().to_owned(),
        };
        let seen = damage(&text, chain).filter(|seen| *seen != text)?;
        let is_lossy = seen.contains(LOST) || chain.contains(">UTF-8>UTF-8");
        let (input, original) = match self.extent {
            Extent::Half => {
                let sound = [pick(), pick(), pick()];
                let weave = |lines: &str| {
                    lines
                        .lines()
                        .zip(sound)
                        .flat_map(|(one, other)| [one, "\n", other, "\n"])
                        .collect()
                };
                (weave(&seen), weave(&text))
            }
            Extent::Field => {
                let before = format!("17,{},", pick());
                (before.clone() + &seen, before + &text)
            }
            Extent::Words => {
                let before = format!("{} ", pick());
                (before.clone() + &seen, before + &text)
            }
            _ => (seen, text),
        };
        let is_wanted = match chain.split_once(' ') {
            Some((misreading, _)) => {
                damage(&original, misreading)? != input && !original.contains('?')
            }
            None => self.is_spoiled() || is_lossy == (self.extent == Extent::Lossy),
        };
        let may_lose = is_lossy || self.is_spoiled();
        is_wanted.then(|| Case { input, original, label: chain.to_owned(), may_lose })
    }

    /// `own` are the strings of one locale.
    fn long_case(
        &self,
        strings: &Strings,
        own: &[String],
        chain: &str,
        random: &mut Rng,
    ) -> Option<Case> {
        let (damaged, sound, source) = match self.extent {
            Extent::Column => {
                let other = strings.get(random.choice(ANY.split(' ').collect::<Vec<_>>())?)?;
                (random.usize(8..80), usize::from(random.u8(..8) == 0), &other[..])
            }
            _ => (random.usize(1..12), random.usize(20..300), own),
        };
        let mut pick = |texts: &[String]| {
            let text = random.choice(texts)?;
            let words: Vec<_> = text.split(' ').filter(|word| !word.is_ascii()).collect();
            Some(
                if self.extent == Extent::Column { random.choice(words)? } else { text }.to_owned(),
            )
        };
        let (mut input, mut original) = (String::new(), String::new());
        for index in 0..damaged + sound {
            let text = pick(if index < damaged { own } else { source })?;
            let seen = if index < damaged { damage(&text, chain) } else { Some(text.clone()) };
            if let Some(seen) = seen.filter(|seen| !seen.contains(LOST)) {
                input.extend([&seen, "\n"]);
                original.extend([&text, "\n"]);
            }
        }
        (input != original).then(|| Case {
            input,
            original,
            label: chain.to_owned(),
            may_lose: false,
        })
    }
}

/// `None` if some encoding cannot write the text.
pub fn damage(text: &str, steps: &str) -> Option<String> {
    steps.split(' ').try_fold(text.to_owned(), |text, step| {
        if let Some((_, spoil)) = SPOILERS.iter().find(|row| row.0 == step) {
            return Some(spoil(&text));
        }
        if let Some(name) = step.strip_prefix("dotnet:") {
            return Some(read_as_dotnet(text.as_bytes(), name.parse().ok()?));
        }
        let encodings: Vec<Encoding> =
            step.split('>').map(|it| it.parse().ok()).collect::<Option<_>>()?;
        encodings
            .chunks(2)
            .try_fold(text, |text, pair| Some(pair[1].decode(&pair[0].encode(&text).ok()?)))
    })
}

/// Windows reads a lone 80 as a character, and gives one `?` for both bytes of a bad pair.
fn read_as_dotnet(mut bytes: &[u8], encoding: Encoding) -> String {
    let mut text = String::new();
    while let Some(&first) = bytes.first() {
        let read = |length: usize| {
            Some(encoding.decode(bytes.get(..length)?)).filter(|it| !it.contains(LOST))
        };
        let single = read(1).or_else(|| (first == 0x80).then(|| "\u{80}".to_owned()));
        // The line end is spared, so that lines still pair up with their originals.
        let length =
            if single.is_some() || bytes.get(1).is_none_or(|&it| it == b'\n') { 1 } else { 2 };
        let mark = if encoding.name() == "Shift_JIS" { "・" } else { "?" };
        text += single.or_else(|| read(length)).as_deref().unwrap_or(mark);
        bytes = &bytes[length..];
    }
    text
}

impl Case {
    pub fn sound(text: &str, label: &str) -> Self {
        Self {
            input: text.to_owned(),
            original: text.to_owned(),
            label: label.to_owned(),
            may_lose: false,
        }
    }

    /// `original` as it looks when it is written in one encoding and read in another.
    pub fn misread(original: &str, [written, read]: [&str; 2], label: &str) -> Option<Self> {
        let input = damage(original, &format!("{written}>{read}"))?;
        Some(Self { input, ..Self::sound(original, label) })
    }

    /// The same after a line of another case.
    pub fn after(self, first: &Self) -> Self {
        let input = format!("{}\n{}", first.input, self.input);
        Self { input, original: format!("{}\n{}", first.original, self.original), ..self }
    }

    /// No repair can bring back the case of the letters that were not garbled.
    fn comparable(&self, text: &str) -> String {
        let is_recased = self.label.contains(" lower") || self.label.contains(" upper");
        if is_recased { text.to_lowercase() } else { text.to_owned() }
    }

    /// A lossy repair must be called so, invent nothing, and keep half of the ASCII.
    pub fn accepts(&self, text: &str, lossy: bool) -> bool {
        let ascii = |text: &str| text.bytes().filter(u8::is_ascii).count();
        self.comparable(text) == self.comparable(&self.original) && (!lossy || self.may_lose)
            || lossy && self.invents_nothing(text) && 2 * ascii(text) >= ascii(&self.original)
    }

    fn invents_nothing(&self, text: &str) -> bool {
        let (text, original) = (self.comparable(text), self.comparable(&self.original));
        let mut rest = original.chars();
        self.may_lose
            && text.chars().filter(|&c| c != LOST && c != '?').all(|c| rest.any(|it| it == c))
    }

    /// Whether `text` is right as a line or a field of it, or as a sample of its words.
    pub fn has(&self, text: &str) -> bool {
        let original = self.comparable(&self.original);
        let has_piece = |piece: &str| {
            original.contains(&self.comparable(piece))
                || piece.contains(LOST) && self.invents_nothing(piece)
        };
        if text.contains('\n') {
            text.split(|c: char| c.is_ascii() && !c.is_ascii_alphabetic()).all(has_piece)
        } else {
            has_piece(text)
        }
    }
}
