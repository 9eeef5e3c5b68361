//! How unlikely each mistake is, in bits: in general, and after what a file has shown so far.

use std::sync::LazyLock;

use super::Mistake;
use crate::detect::priors::{self, Layout, Prior};
use crate::encoding::{Codec, Encoding, builtin};
use crate::language::{Language, LanguageSet};

pub const WINDOWS_1252: Encoding = builtin("windows-1252");
pub const COMMONEST: Mistake = Mistake { written: Encoding::UTF_8, read: WINDOWS_1252 };

/// For a line to be damaged at all.
const ANY_DAMAGE: f32 = 13.0;
/// For two encodings that serve no language in common, and so seldom meet.
const STRANGERS: f32 = 4.0;
/// The decoders that software falls back on anywhere in the world, and how rarely. Any other
/// costs what it costs to write in, and a little more.
const FALLBACKS: [(Encoding, f32); 6] = [
    (WINDOWS_1252, 0.0),
    (builtin("ISO-8859-1"), 1.0),
    (builtin("IBM437"), 4.0),
    (builtin("IBM850"), 5.0),
    (builtin("macintosh"), 5.0),
    (Encoding::UTF_8, 8.0),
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
    ("EUC-JP", "Shift_JIS", 5.0), ("EUC-JP", "GBK", 3.0), ("Shift_JIS", "GBK", 3.0), ("GBK", "Big5", 3.0), ("Big5", "GBK", 3.0),
];
/// For a mistake that the file has made on every second line, and on every line.
const PROVEN: f32 = 5.0;
const CERTAIN: f32 = -3.0;
/// A mistake that costs less in this file is tried even on lines that look fine.
pub const EXPECTED: f32 = 8.0;
/// The most that a long file's record counts against a new mistake, and against the commonest.
const MOST_DOUBT: f32 = 12.0;
const MOST_DOUBT_OF_COMMONEST: f32 = 4.0;
/// Evidence is halved after this many lines, so that it follows a file that changes.
const MEMORY: f32 = 256.0;
const MOST_KNOWN: usize = 8;

/// The encodings built on ASCII. GBK stands for gb18030, as the name that people know.
pub static WRITERS: LazyLock<Vec<(Encoding, &Prior)>> = LazyLock::new(|| {
    let name = |encoding| if encoding == builtin("gb18030") { builtin("GBK") } else { encoding };
    let extended = priors::ALL.iter().filter(|prior| prior.layout == Layout::Extended);
    let usable = extended.filter(|prior| prior.encoding.codec().is_ascii_compatible());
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
    pub bits: Vec<f32>,
    pub is_double_byte: bool,
    /// The languages whose speakers have it as their default; `None` if anyone may.
    pub languages: Option<LanguageSet>,
}

/// The likeliest first.
pub static READERS: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    let reader = |&(encoding, read): &(Encoding, &Prior)| {
        let fallback = FALLBACKS.iter().find(|fallback| fallback.0 == encoding);
        let base = ANY_DAMAGE + fallback.map_or(1.0 + 1.2 * read.bits, |fallback| fallback.1);
        let served =
            |language: &Language| language.tag() != "en" && read.languages.contains(*language);
        let served: Vec<_> = Language::all().filter(served).collect();
        let is_double_byte = matches!(encoding.codec(), Codec::Double(_));
        let bits = WRITERS.iter().map(|&(name, written)| {
            let have_met = fallback.is_some()
                || name == WINDOWS_1252
                || is_double_byte && matches!(written.encoding.codec(), Codec::Double(_))
                || served.iter().any(|&language| written.languages.contains(language));
            let is_it = |row: &&(&str, &str, f32)| (row.0, row.1) == (name.name(), encoding.name());
            let saved = CLASSICS.iter().find(is_it).map_or(0.0, |row| row.2);
            base + written.bits + if have_met { 0.0 } else { STRANGERS } - saved
        });
        let bits: Vec<f32> = bits.collect();
        let least = bits.iter().copied().fold(base, f32::min);
        let languages = fallback.is_none().then_some(read.languages);
        Reader { encoding, least, bits, is_double_byte, languages }
    };
    let mut readers: Vec<_> = WRITERS.iter().map(reader).collect();
    readers.sort_by(|one, other| one.bits[0].total_cmp(&other.bits[0]));
    readers
});

/// A mistake, with what is known of it before any line is read.
#[derive(Clone, Copy)]
pub struct Suspect {
    pub mistake: Mistake,
    pub bits: f32,
    /// The languages in which it is usual.
    pub languages: Option<LanguageSet>,
}

impl Reader {
    /// `writer` is an index into [`WRITERS`], of which UTF-8 is the first.
    pub fn suspect(&self, writer: usize) -> Suspect {
        let (written, prior) = WRITERS[writer];
        let languages = if writer == 0 { self.languages } else { Some(prior.languages) };
        Suspect {
            mistake: Mistake { written, read: self.encoding },
            bits: self.bits[writer],
            languages,
        }
    }
}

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

#[derive(Clone)]
pub struct Known {
    pub suspect: Suspect,
    lines: f32,
    /// What it costs now.
    pub bits: f32,
}

/// What the lines so far say about the next one.
#[derive(Clone, Default)]
pub struct Odds {
    /// The most frequent first.
    known: Vec<Known>,
    /// Lines that have more than ASCII: recent ones, all, and those with a mistake not yet known.
    recent: f32,
    lines: u64,
    surprises: u64,
    doubt: f32,
}

impl Odds {
    /// What a mistake that the file has not made costs on top: the longer nothing new has turned
    /// up, the more.
    pub fn doubt(&self) -> f32 {
        self.doubt
    }

    /// The mistake that the next line is likely to have.
    pub fn expected(&self) -> Option<Mistake> {
        self.known.first().filter(|known| known.bits < EXPECTED).map(|known| known.suspect.mistake)
    }

    pub fn known(&self) -> &[Known] {
        &self.known
    }

    pub fn bits(&self, suspect: &Suspect) -> f32 {
        let most = if suspect.mistake == COMMONEST { MOST_DOUBT_OF_COMMONEST } else { MOST_DOUBT };
        let known = self.known.iter().find(|known| known.suspect.mistake == suspect.mistake);
        (suspect.bits + self.doubt.min(most)).min(known.map_or(f32::INFINITY, |known| known.bits))
    }

    /// Counts one line, with its mistake.
    pub fn learn(&mut self, suspect: Option<&Suspect>) {
        if self.recent >= MEMORY {
            self.recent /= 2.0;
            self.known.iter_mut().for_each(|known| known.lines /= 2.0);
            self.known.retain(|known| known.lines > 0.01);
        }
        (self.recent, self.lines) = (self.recent + 1.0, self.lines + 1);
        if let Some(&suspect) = suspect {
            match self.known.iter_mut().find(|known| known.suspect.mistake == suspect.mistake) {
                Some(known) => known.lines += 1.0,
                None => {
                    self.surprises += 1;
                    self.known.truncate(MOST_KNOWN - 1);
                    self.known.push(Known { suspect, lines: 1.0, bits: 0.0 });
                }
            }
            self.known.sort_by(|one, other| other.lines.total_cmp(&one.lines));
        }
        // Logarithms are dear, and one more line of many changes little.
        if self.lines < 64
            || self.lines.is_multiple_of(8)
            || self.known.iter().any(|known| known.lines == 1.0 && suspect.is_some())
        {
            let calm = (self.lines + 4) as f32 / (self.surprises + 4) as f32;
            self.doubt = calm.log2().clamp(0.0, MOST_DOUBT);
            for known in &mut self.known {
                let against = ((self.recent - known.lines).max(0.0) + 0.5) / known.lines;
                known.bits = (PROVEN + against.log2()).max(CERTAIN);
            }
        }
    }
}
