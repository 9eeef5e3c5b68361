//! Every misreading that spares ASCII, and its *rarity*: the bits by which it is less likely than
//! UTF-8 read as windows-1252. The rarities are estimates; their weight in a score is fitted.

use std::sync::LazyLock;

use super::chain::Mistake;
use crate::detect::priors::{self, Layout, Prior};
use crate::encoding::{Codec, Encoding, builtin};
use crate::language::{Language, LanguageSet, Script};

pub const WINDOWS_1252: Encoding = builtin("windows-1252");
const SIGNED_BYTES: Encoding = builtin("signed-bytes");

/// For two encodings that serve no language in common, and so seldom meet.
const STRANGERS: f32 = 4.0;
/// The decoders that software falls back on anywhere in the world, and how rarely. Any other
/// costs what it costs to write in, and a little more.
const FALLBACKS: [(Encoding, f32); 7] = [
    (WINDOWS_1252, 0.0),
    (builtin("ISO-8859-1"), 1.0),
    (builtin("IBM437"), 4.0),
    (builtin("IBM850"), 5.0),
    (builtin("macintosh"), 5.0),
    (Encoding::UTF_8, 8.0),
    (SIGNED_BYTES, 9.0),
];
/// The mix-ups that whole countries have lived with, and the bits that they save: each is made
/// wherever two systems of one language meet.
#[rustfmt::skip]
const CLASSICS: &[(&str, &str, f32)] = &[
    ("windows-1252", "ISO-8859-1", 11.0), ("windows-1250", "windows-1252", 6.5),
    ("windows-1254", "windows-1252", 7.0),
    ("ISO-8859-2", "windows-1252", 3.0), ("ISO-8859-2", "windows-1250", 5.0),
    ("windows-1250", "ISO-8859-2", 5.0), ("IBM852", "windows-1250", 8.0),
    ("windows-1250", "IBM852", 8.0), ("IBM850", "windows-1252", 6.0), ("IBM437", "windows-1252", 2.0),
    ("windows-1252", "IBM850", 5.0), ("windows-1252", "IBM437", 4.0), ("macintosh", "windows-1252", 3.0),
    ("windows-1252", "macintosh", 3.0), ("windows-1252", "windows-1251", 5.0),
    ("windows-1251", "windows-1252", 1.0), ("windows-1252", "windows-1250", 3.0), ("windows-1252", "windows-1253", 3.0),
    ("windows-1251", "IBM866", 6.0), ("IBM866", "windows-1251", 6.0),
    ("windows-1251", "KOI8-R", 4.0), ("KOI8-R", "windows-1251", 4.0),
    ("TCVN3", "windows-1252", 3.0), ("VNI", "windows-1252", 3.0), ("UTF-8", "signed-bytes", 4.0),
    ("EUC-JP", "Shift_JIS", 5.0), ("EUC-JP", "GBK", 3.0), ("Shift_JIS", "GBK", 3.0), ("GBK", "Big5", 3.0), ("Big5", "GBK", 3.0),
];

/// The encodings built on ASCII. GBK stands for gb18030, as the name that people know.
pub static WRITERS: LazyLock<Vec<(Encoding, &Prior)>> = LazyLock::new(|| {
    let name = |encoding| if encoding == builtin("gb18030") { builtin("GBK") } else { encoding };
    let extended = priors::ALL.iter().filter(|prior| prior.layout == Layout::Extended);
    let usable = extended.filter(|prior| prior.encoding.codec().extends_ascii());
    usable.map(|prior| (name(prior.encoding), prior)).collect()
});

/// The index of IBM437 among the [`WRITERS`].
pub static DOS: LazyLock<usize> = LazyLock::new(|| {
    WRITERS.iter().position(|writer| writer.0 == builtin("IBM437")).expect("it is built on ASCII")
});

pub struct Reader {
    pub encoding: Encoding,
    /// For the likeliest of its mistakes.
    pub least: f32,
    /// For each of the [`WRITERS`].
    pub rarities: Vec<f32>,
    pub is_double_byte: bool,
    /// Whether its letters are Latin.
    pub is_latin: bool,
    /// The languages whose speakers have it as their default; `None` if anyone may.
    pub languages: Option<&'static LanguageSet>,
}

/// The likeliest first.
pub static READERS: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    let reader = |(encoding, read): (Encoding, &'static Prior)| {
        let fallback = FALLBACKS.iter().find(|fallback| fallback.0 == encoding);
        let base = fallback.map_or(1.0 + 1.2 * read.bits, |fallback| fallback.1);
        let served =
            |language: &Language| language.tag() != "en" && read.languages.contains(*language);
        let served: Vec<_> = Language::all().filter(served).collect();
        let is_double_byte = matches!(encoding.codec(), Codec::Double(_));
        let rarities = WRITERS.iter().map(|&(name, written)| {
            let have_met = fallback.is_some()
                || name == WINDOWS_1252
                || is_double_byte && matches!(written.encoding.codec(), Codec::Double(_))
                || served.iter().any(|&language| written.languages.contains(language));
            let is_it = |row: &&(&str, &str, f32)| (row.0, row.1) == (name.name(), encoding.name());
            let saved = CLASSICS.iter().find(is_it).map_or(0.0, |row| row.2);
            base + written.bits + if have_met { 0.0 } else { STRANGERS } - saved
        });
        let rarities: Vec<f32> = rarities.collect();
        let least = rarities.iter().copied().fold(base, f32::min);
        let is_latin = served.iter().all(|language| language.script() == Script::Latin);
        let languages = fallback.is_none().then_some(&read.languages);
        Reader { encoding, least, rarities, is_double_byte, is_latin, languages }
    };
    // No program decodes with the encoding of a font, and none writes signed bytes.
    let decoders = WRITERS.iter().copied().filter(|it| !["TCVN3", "VNI"].contains(&it.0.name()));
    let decoders = decoders.chain([(SIGNED_BYTES, priors::of(SIGNED_BYTES))]);
    let mut readers: Vec<_> = decoders.map(reader).collect();
    readers.sort_by(|one, other| one.rarities[0].total_cmp(&other.rarities[0]));
    readers
});

/// A mistake, with what is known of it before any line is read.
#[derive(Clone, Copy, Debug)]
pub struct Suspect {
    pub mistake: Mistake,
    pub rarity: f32,
    /// The languages in which it is usual.
    pub languages: Option<&'static LanguageSet>,
}

impl Suspect {
    /// Whether it is UTF-8 read as windows-1252 or ISO-8859-1.
    pub fn is_western(&self) -> bool {
        let is_reader = FALLBACKS[..2].iter().any(|reader| reader.0 == self.mistake.read);
        is_reader && self.mistake.written == Encoding::UTF_8
    }
}

impl Reader {
    /// `writer` is an index into [`WRITERS`], of which UTF-8 is the first.
    pub fn suspect(&self, writer: usize) -> Suspect {
        let (written, prior) = WRITERS[writer];
        let languages = if writer == 0 { self.languages } else { Some(&prior.languages) };
        Suspect {
            mistake: Mistake { written, read: self.encoding },
            rarity: self.rarities[writer],
            languages,
        }
    }
}

/// windows-1252 read as ISO-8859-1, which has C1 controls where that has quotes and dashes.
pub static CONTROLS_FOR_SIGNS: LazyLock<Suspect> = LazyLock::new(|| {
    let reader = READERS.iter().find(|reader| reader.encoding == builtin("ISO-8859-1"));
    let writer = WRITERS.iter().position(|writer| writer.0 == WINDOWS_1252);
    reader.zip(writer).map(|(reader, writer)| reader.suspect(writer)).expect("both are guessed")
});

/// The mistakes that shuffle one alphabet, so that two in a row look no worse than one.
pub static SHUFFLES: LazyLock<Vec<Suspect>> = LazyLock::new(|| {
    let all =
        READERS.iter().flat_map(|reader| (1..WRITERS.len()).map(|writer| reader.suspect(writer)));
    let is_shuffle = |suspect: &Suspect| {
        let names = (suspect.mistake.written.name(), suspect.mistake.read.name());
        [names.0, names.1].contains(&"windows-1251")
            && CLASSICS.iter().any(|row| (row.0, row.1) == names)
    };
    all.filter(is_shuffle).collect()
});
