//! How unlikely each mistake is, in bits: in general, and after what a file has shown so far.

use std::sync::LazyLock;

use super::Mistake;
use crate::detect::priors::{self, Layout, Prior};
use crate::encoding::{Codec, Encoding, builtin};
use crate::language::Language;

pub const WINDOWS_1252: Encoding = builtin("windows-1252");
pub const COMMONEST: Mistake = Mistake { written: Encoding::UTF_8, read: WINDOWS_1252 };

/// For a line to be damaged at all.
const ANY_DAMAGE: f32 = 13.0;
/// For two encodings that serve no language in common, and so seldom meet.
const STRANGERS: f32 = 7.0;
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
const OTHER_READER: f32 = 2.0;
/// For a mistake that the file has made on every second line.
const PROVEN: f32 = 5.0;
/// The most that clean lines count against a new mistake.
const MOST_DOUBT: f32 = 6.0;
/// Evidence is halved after this many lines, so that it follows a file that changes.
const MEMORY: f32 = 256.0;

/// The encodings built on ASCII. GBK stands for gb18030, as the name that people know.
pub static WRITERS: LazyLock<Vec<(Encoding, &Prior)>> = LazyLock::new(|| {
    let name = |encoding| if encoding == builtin("gb18030") { builtin("GBK") } else { encoding };
    let extended = priors::ALL.iter().filter(|prior| prior.layout == Layout::Extended);
    let usable = extended.filter(|prior| prior.encoding.codec().is_ascii_compatible());
    usable.map(|prior| (name(prior.encoding), prior)).collect()
});

pub struct Reader {
    pub encoding: Encoding,
    /// For the likeliest of its mistakes.
    pub least: f32,
    /// For each of the [`WRITERS`].
    pub bits: Vec<f32>,
    pub is_double_byte: bool,
}

/// The likeliest first.
pub static READERS: LazyLock<Vec<Reader>> = LazyLock::new(|| {
    let reader = |&(encoding, read): &(Encoding, &Prior)| {
        let fallback = FALLBACKS.iter().find(|fallback| fallback.0 == encoding);
        let least = ANY_DAMAGE + fallback.map_or(read.bits + OTHER_READER, |fallback| fallback.1);
        let served =
            |language: &Language| language.tag() != "en" && read.languages.contains(*language);
        let served: Vec<_> = Language::all().filter(served).collect();
        let is_double_byte = matches!(encoding.codec(), Codec::Double(_));
        let bits = WRITERS.iter().map(|(_, written)| {
            let have_met = fallback.is_some()
                || is_double_byte && matches!(written.encoding.codec(), Codec::Double(_))
                || served.iter().any(|&language| written.languages.contains(language));
            least + written.bits + if have_met { 0.0 } else { STRANGERS }
        });
        Reader { encoding, least, bits: bits.collect(), is_double_byte }
    };
    let mut readers: Vec<_> = WRITERS.iter().map(reader).collect();
    readers.sort_by(|one, other| one.least.total_cmp(&other.least));
    readers
});

#[derive(Clone, Copy)]
struct Known {
    mistake: Mistake,
    /// What it costs with no evidence.
    bits: f32,
    lines: f32,
}

/// What the lines so far say about the next one.
#[derive(Clone, Default)]
pub struct Odds {
    /// The most frequent first.
    known: Vec<Known>,
    /// Lines that have more than ASCII, and those of them that were damaged.
    lines: f32,
    damaged: f32,
    doubt: f32,
}

impl Odds {
    /// What every mistake that the file has not made costs on top.
    pub fn doubt(&self) -> f32 {
        self.doubt
    }

    /// The mistakes that the file has made, with what each costs now.
    pub fn known(&self) -> impl Iterator<Item = (Mistake, f32)> {
        self.known.iter().map(|known| {
            let against = ((self.lines - known.lines).max(0.0) + 0.5) / known.lines;
            (known.mistake, (PROVEN + against.log2()).clamp(0.0, known.bits + self.doubt))
        })
    }

    pub fn bits(&self, mistake: Mistake, in_general: f32) -> f32 {
        let rank = self.known.iter().position(|known| known.mistake == mistake);
        rank.and_then(|rank| self.known().nth(rank))
            .map_or(in_general + self.doubt, |known| known.1)
    }

    /// How many lines have shown a mistake.
    pub fn lines_with(&self, mistake: Mistake) -> f32 {
        self.known.iter().find(|known| known.mistake == mistake).map_or(0.0, |known| known.lines)
    }

    /// Counts one line, with its mistakes and what each costs in general. Tells if one is new.
    pub fn learn(&mut self, mistakes: &[(Mistake, f32)]) -> bool {
        if self.lines >= MEMORY {
            (self.lines, self.damaged) = (self.lines / 2.0, self.damaged / 2.0);
            self.known.iter_mut().for_each(|known| known.lines /= 2.0);
            self.known.retain(|known| known.lines > 0.01);
        }
        self.lines += 1.0;
        self.damaged += f32::from(!mistakes.is_empty());
        self.doubt = ((self.lines + 2.0) / (self.damaged + 2.0)).log2().min(MOST_DOUBT);
        let count = self.known.len();
        for &(mistake, bits) in mistakes {
            let rank = self.known.iter().position(|known| known.mistake == mistake);
            let mut rank = rank.unwrap_or_else(|| {
                self.known.push(Known { mistake, bits, lines: 0.0 });
                self.known.len() - 1
            });
            self.known[rank].lines += 1.0;
            while rank > 0 && self.known[rank].lines > self.known[rank - 1].lines {
                self.known.swap(rank, rank - 1);
                rank -= 1;
            }
        }
        self.known.len() > count
    }
}
