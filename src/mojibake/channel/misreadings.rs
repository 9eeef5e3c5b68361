//! Every misreading that spares ASCII, and its *rarity*: the bits by which it is less likely than
//! UTF-8 read as windows-1252. They follow from `assets/model/priors.txt`.

use std::sync::LazyLock;

use super::chain::Mistake;
use crate::detect::priors::{self, Layout, Prior};
use crate::encoding::{Codec, Encoding, builtin};
use crate::language::{Language, LanguageSet, Script};

pub const WINDOWS_1252: Encoding = builtin("windows-1252");
const SIGNED_BYTES: Encoding = builtin("signed-bytes");

/// For two encodings that serve no language in common, and so seldom meet.
const STRANGERS: f32 = 4.0;
const ISO_8859_1: Encoding = builtin("ISO-8859-1");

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
        let fallback = priors::listed(&["read", encoding.name()]);
        let base = fallback.unwrap_or(1.0 + 1.2 * read.bits);
        let served =
            |language: &Language| language.tag() != "en" && read.languages.contains(*language);
        let served: Vec<_> = Language::all().filter(served).collect();
        let is_double_byte = matches!(encoding.codec(), Codec::Double(_));
        let rarities = WRITERS.iter().map(|&(name, written)| {
            let have_met = fallback.is_some()
                || name == WINDOWS_1252
                || is_double_byte && matches!(written.encoding.codec(), Codec::Double(_))
                || served.iter().any(|&language| written.languages.contains(language));
            let saved = priors::listed(&["pair", name.name(), encoding.name()]).unwrap_or(0.0);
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
        [WINDOWS_1252, ISO_8859_1].contains(&self.mistake.read)
            && self.mistake.written == Encoding::UTF_8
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
    let reader = READERS.iter().find(|reader| reader.encoding == ISO_8859_1);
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
            && priors::listed(&["pair", names.0, names.1]).is_some()
    };
    all.filter(is_shuffle).collect()
});
