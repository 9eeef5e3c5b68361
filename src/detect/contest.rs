//! Encodings read the same bytes side by side, and those that fall far behind drop out.

use super::answer::{Candidate, MOST_CONFIDENCE};
use super::entrant::{Entrant, Terms};
use super::excerpt::{self, ByteSet, SMALL};
use super::hints::Hints;
use super::priors::{self, Layout, Prior, WINDOWS_1252, required};
use crate::confidence::chances;
use crate::encoding::{Codec, Encoding, Token, builtin};
use crate::language::{self, LanguageSet, Scorer};
use crate::scan::count;
use crate::scan::is_valid;

/// Bytes read between two eliminations, at least.
const ROUND: usize = 20;
/// How far a reading may fall behind. Early on, one damaged word must not decide.
const BEAM: f32 = 35.0;
const EARLY_BEAM: f32 = 60.0;
const EARLY_ROUNDS: usize = 2;
/// Most files today are UTF-8, and many hold a symbol that the model has never met.
const VALID_UTF8_BONUS: f32 = 20.0;
const DECLARED_BONUS: f32 = 22.0;
const COMPANY_BONUS: f32 = 16.0;
/// So many bytes beyond ASCII are not valid and fluent in a double-byte encoding by chance.
const TELLING_BYTES: u64 = 128;
/// Editors and templates write these labels unasked.
const DEFAULT_LABEL_BONUS: f32 = 10.0;

#[derive(Clone, Copy)]
pub struct Contest<'a> {
    pub hints: &'a Hints,
    /// Whether the input is more than a short string, and all of it valid UTF-8.
    pub is_valid_utf8: bool,
    /// Whether it is known to have no line of UTF-8 beyond ASCII.
    pub lacks_utf8: bool,
    /// Whether it is one value from a larger text, such as a query in a URL.
    pub is_snippet: bool,
}

/// How one reading did.
pub struct Standing {
    /// The encodings that give this reading, the likeliest first; none for binary data.
    pub encodings: Vec<Encoding>,
    /// Bits behind the leader, at the end or when it dropped out.
    pub behind: f32,
    pub confidence: f64,
}

impl Standing {
    fn of(entrant: Entrant, lead: f32) -> Self {
        Self { encodings: entrant.encodings, behind: entrant.bits - lead, confidence: 0.0 }
    }

    pub fn candidate(self) -> Option<Candidate> {
        let (&encoding, equivalent) = self.encodings.split_first()?;
        Some(Candidate {
            encoding,
            confidence: self.confidence,
            equivalent: equivalent.to_vec(),
            behind: Some(self.behind),
        })
    }
}

impl<'a> Contest<'a> {
    pub fn new(hints: &'a Hints) -> Self {
        Self { hints, is_valid_utf8: false, lacks_utf8: false, is_snippet: false }
    }

    /// Ranks the encodings built on ASCII for lines of text.
    pub fn among_extended(self, lines: &[u8]) -> Vec<Standing> {
        let enters = |prior: &Prior| prior.layout == Layout::Extended;
        self.run(enters, &excerpt::of_extended(lines), &ByteSet::of(lines), false)
    }

    /// The same without UTF-8. `None` if the hints allow no other.
    pub fn among_legacy(self, lines: &[u8]) -> Option<Vec<Standing>> {
        let enters =
            |prior: &Prior| prior.layout == Layout::Extended && prior.encoding != Encoding::UTF_8;
        if let Some(standings) = self.among_company(lines) {
            return Some(standings);
        }
        let has_entrants = self.hints.entrants().into_iter().any(enters);
        has_entrants
            .then(|| self.run(enters, &excerpt::of_extended(lines), &ByteSet::of(lines), false))
    }

    /// The ranking of the double-byte encodings that take all of a long text, if its company's wins it
    /// clearly. That spares each file of a folder the contest of all code pages.
    fn among_company(self, lines: &[u8]) -> Option<Vec<Standing>> {
        let is_double_byte = |encoding: Encoding| matches!(encoding.codec(), Codec::Double(_));
        let start = &lines[..lines.len().min(4 * TELLING_BYTES as usize)];
        let start = &start[..start.iter().rposition(|&byte| byte < b'0').map_or(0, |end| end + 1)];
        let company = &self.hints.company;
        if !company.encodings.iter().copied().any(is_double_byte)
            || count(start, |byte| byte >= 0x80) < TELLING_BYTES
        {
            return None;
        }
        let enters =
            |prior: &Prior| is_double_byte(prior.encoding) && is_valid(prior.encoding, start);
        self.hints
            .entrants()
            .into_iter()
            .any(|it| company.has(it.encoding) && enters(it))
            .then_some(())?;
        let standings = self.run(enters, start, &ByteSet::of(start), false);
        let best = standings[0].encodings[0];
        (company.has(best) && standings[0].confidence >= MOST_CONFIDENCE && is_valid(best, lines))
            .then_some(standings)
    }

    /// Ranks all encodings, as well as can be done when they have no excerpt in common.
    pub fn among_all(self, sample: &[u8]) -> Vec<Standing> {
        let has_text = sample.len() > SMALL && !sample.is_ascii() && !sample.contains(&0);
        let bytes = if has_text {
            excerpt::of_extended(sample)
        } else {
            sample[..sample.len().min(SMALL)].to_vec()
        };
        let enters = |prior: &Prior| match prior.layout {
            Layout::SevenBit => false,
            Layout::Wide => !is_mostly_invalid(prior.encoding, &bytes),
            Layout::Extended | Layout::Ebcdic => true,
        };
        self.run(enters, &bytes, &ByteSet::of(sample), false)
    }

    /// Ranks readings of `bytes`, best first. Encodings that agree on the bytes `present` read as one.
    pub fn run(
        self,
        enters: impl Fn(&Prior) -> bool,
        bytes: &[u8],
        present: &ByteSet,
        or_binary: bool,
    ) -> Vec<Standing> {
        let entrants = self.hints.entrants().into_iter().filter(|prior| enters(prior));
        let mut field = self.field(entrants, present);
        let shares_ascii =
            field.iter().all(|it| priors::of(it.encodings[0]).layout == Layout::Extended);
        let not_prose = required(&["not-prose", if self.is_snippet { "snippet" } else { "file" }]);
        let terms = Terms { shares_ascii, not_prose };
        field.extend(or_binary.then(Entrant::binary));
        let (mut out, mut text, mut read) = (Vec::new(), String::new(), 0);
        for round in 0.. {
            let end = round_end(bytes, read);
            field.iter_mut().for_each(|entrant| entrant.read(bytes, read..end, terms, &mut text));
            read = end;
            let lead = field.iter().map(|entrant| entrant.bits).fold(f32::MAX, f32::min);
            let beam = if round < EARLY_ROUNDS { EARLY_BEAM } else { BEAM };
            let dropped = field.extract_if(.., |entrant| entrant.bits > lead + beam);
            out.extend(dropped.map(|entrant| (round, Standing::of(entrant, lead))));
            if read == bytes.len() || field.len() == 1 {
                out.extend(
                    field.into_iter().map(|entrant| (round + 1, Standing::of(entrant, lead))),
                );
                out.sort_by(|a, b| b.0.cmp(&a.0).then(a.1.behind.total_cmp(&b.1.behind)));
                let mut standings: Vec<_> = out.into_iter().map(|it| it.1).collect();
                let unknown = self.unknown_encoding(&bytes[..read], &standings[0]) - lead;
                let chances = chances(standings.iter().map(|it| it.behind).chain([unknown]));
                for (standing, chance) in standings.iter_mut().zip(chances) {
                    standing.confidence = chance.min(MOST_CONFIDENCE);
                }
                return standings;
            }
        }
        unreachable!("the bytes run out")
    }

    /// The cost of the rival that every reading has: the bytes are in an encoding that we do not know.
    fn unknown_encoding(self, bytes: &[u8], winner: &Standing) -> f32 {
        // Whoever names the encodings vouches for one of them, if it takes the bytes.
        let is_vouched_for = |it: &Encoding| {
            *it == Encoding::UTF_8 || !self.hints.among.is_empty() && is_valid(*it, bytes)
        };
        let Some(best) = winner.encodings.first().copied().filter(|it| !is_vouched_for(it)) else {
            return f32::INFINITY;
        };
        let bits = |what| required(&["unknown", what]);
        let ascii: String =
            bytes.iter().filter(|it| it.is_ascii()).map(|&it| char::from(it)).collect();
        let high_bytes = bytes.len() - ascii.len();
        let is_wordless = high_bytes > 0
            && priors::of(best).layout == Layout::Extended
            && !language::has_word(&best.decode(bytes));
        let is_double_byte = matches!(best.codec(), Codec::Double(_));
        let each = bits(if is_double_byte { "double-byte" } else { "single-byte" });
        let runs = bytes.split(u8::is_ascii).filter(|run| !run.is_empty()).count();
        let starts_cell = |pair: &&[u8]| b",;\t|".contains(&pair[0]) && !pair[1].is_ascii();
        let cells = bytes.windows(2).filter(starts_cell).count();
        let text = language::cost(&ascii) + each * high_bytes as f32;
        bits(if is_wordless { "wordless" } else { "words" })
            + bits("run") * runs as f32
            + bits("cell") * cells as f32
            + text.min(8.0 * bytes.len() as f32)
    }

    /// One entrant for each distinct reading.
    fn field(
        self,
        entrants: impl Iterator<Item = &'static Prior>,
        present: &ByteSet,
    ) -> Vec<Entrant> {
        let present: Vec<u8> = present.descending().collect();
        let mut groups: Vec<(Codec, Vec<Encoding>, f32, LanguageSet)> = Vec::new();
        for prior in entrants {
            let (codec, bits) =
                (prior.encoding.codec(), self.hints.prior_bits(prior) - self.bonus(prior.encoding));
            let reads_alike = |other: Codec| match (codec, other) {
                (Codec::Single(own), Codec::Single(other)) => {
                    present.iter().all(|&it| own.char(it) == other.char(it))
                }
                // A lone 0x80 is the euro in GBK too.
                (Codec::Double(own), Codec::Single(other)) => present
                    .iter()
                    .all(|&it| own.single(it).is_some() && own.single(it) == other.char(it)),
                _ => false,
            };
            match groups.iter_mut().find(|group| reads_alike(group.0)) {
                Some((_, encodings, best, languages)) => {
                    encodings.push(prior.encoding);
                    (*best, *languages) = (best.min(bits), *languages | prior.languages);
                }
                None => groups.push((codec, vec![prior.encoding], bits, prior.languages)),
            }
        }
        let start = Scorer::new(self.hints.language);
        let enter = |(_, encodings, prior, languages): (_, Vec<_>, _, _)| {
            let without_words =
                encodings.iter().map(|&it| self.without_words(it)).fold(f32::INFINITY, f32::min);
            Entrant::text(encodings, prior, without_words, start.clone().expecting(languages))
        };
        groups.into_iter().map(enter).collect()
    }

    /// What a reading in this encoding pays if it has no words of its languages, unless something
    /// besides the bytes speaks for it.
    fn without_words(self, encoding: Encoding) -> f32 {
        let is_expected = self.hints.language.is_some() || self.bonus(encoding) > 0.0;
        let bits = priors::of(encoding).without_words;
        if is_expected && bits.is_finite() { 0.0 } else { bits }
    }

    fn bonus(self, encoding: Encoding) -> f32 {
        const DEFAULTS: [Encoding; 3] = [Encoding::UTF_8, builtin("ISO-8859-1"), WINDOWS_1252];
        match self.hints.declared {
            _ if self.is_valid_utf8 && encoding == Encoding::UTF_8 => VALID_UTF8_BONUS,
            Some(declared) if declared == encoding && DEFAULTS.contains(&declared) => {
                DEFAULT_LABEL_BONUS
            }
            Some(declared) if declared == encoding => DECLARED_BONUS,
            Some(declared)
                if declared != const { builtin("US-ASCII") }
                    && declared.wider().any(|it| it == encoding) =>
            {
                DEFAULT_LABEL_BONUS
            }
            _ if self.hints.company.has(encoding) && self.lacks_utf8 => COMPANY_BONUS,
            _ => 0.0,
        }
    }
}

pub fn is_mostly_invalid(encoding: Encoding, bytes: &[u8]) -> bool {
    encoding.tokens(bytes).take(16).filter(Token::is_invalid).count() > 8
}

/// A round ends before a space where it can, so that no letter is parted from its marks.
fn round_end(bytes: &[u8], start: usize) -> usize {
    let earliest = bytes.len().min(start + ROUND);
    let beyond = &bytes[earliest..bytes.len().min(earliest + ROUND)];
    earliest + beyond.iter().position(|&byte| byte == b' ').unwrap_or(beyond.len())
}
