//! A detection as JSON: that of `detect --json`, the library and the Python package.

use serde::{Serialize, Serializer};

use super::answer::{Basis, Candidate, Detection, Note};
use crate::encoding::Encoding;
use crate::language::Language;

/// Unless the answer is explained, a candidate under this confidence is not worth listing.
const WORTH_LISTING: f64 = 0.001;
const MOST_CANDIDATES: usize = 8;

#[derive(Serialize)]
pub struct Report<'a> {
    encoding: Option<&'static str>,
    confidence: f64,
    basis: &'static str,
    equivalent: Vec<&'static str>,
    mixed: bool,
    ranges: Vec<RangeRow>,
    sampled: bool,
    notes: &'a [Note],
    candidates: Vec<CandidateRow>,
}

#[derive(Serialize)]
struct RangeRow {
    offset: u64,
    length: u64,
    line: u64,
    encoding: &'static str,
}

#[derive(Serialize)]
pub struct CandidateRow {
    encoding: &'static str,
    confidence: f64,
    #[serde(flatten)]
    reasons: Option<ReasonsRow>,
}

#[derive(Serialize)]
struct ReasonsRow {
    language: Option<&'static str>,
    preview: String,
    reason: String,
}

impl CandidateRow {
    /// The one candidate of an answer that follows from rules.
    pub fn certain(encoding: &'static str) -> Self {
        Self { encoding, confidence: 1.0, reasons: None }
    }
}

impl Detection {
    /// The candidates that are worth showing.
    pub(crate) fn listed(&self, explain: bool) -> impl Iterator<Item = &Candidate> {
        let ranked = self.candidates.iter().take(MOST_CANDIDATES).enumerate();
        ranked
            .filter(move |(rank, it)| explain || *rank == 0 || it.confidence >= WORTH_LISTING)
            .map(|(_, it)| it)
    }

    /// The names of the other encodings that give the best reading.
    pub(crate) fn equivalents(&self) -> Vec<&'static str> {
        let best = self.candidates.first();
        best.map_or(Vec::new(), |best| best.equivalent.iter().map(|it| it.name()).collect())
    }

    pub(crate) fn report(&self, explain: bool) -> Report<'_> {
        let rounded = |confidence: f64| (confidence * 1000.0).round() / 1000.0;
        let candidate = |candidate: &Candidate| CandidateRow {
            encoding: candidate.encoding.name(),
            confidence: rounded(candidate.confidence),
            reasons: explain.then(|| self.reasons(candidate)).map(|reasons| ReasonsRow {
                language: reasons.language.map(Language::tag),
                preview: reasons.preview,
                reason: reasons.reason,
            }),
        };
        let ranges = self.parts.iter().map(|part| RangeRow {
            offset: part.range.start,
            length: part.range.end - part.range.start,
            line: part.line,
            encoding: part.encoding.name(),
        });
        Report {
            encoding: self.encoding.map(Encoding::name),
            confidence: rounded(self.confidence),
            basis: match self.basis {
                Basis::Empty => "empty",
                Basis::Ascii => "ascii",
                Basis::Bom => "bom",
                Basis::Declaration => "declaration",
                Basis::Content => "content",
                Basis::Binary => "binary",
            },
            equivalent: self.equivalents(),
            mixed: self.mixed,
            ranges: ranges.collect(),
            sampled: self.sampled,
            notes: &self.notes,
            candidates: self.listed(explain).map(candidate).collect(),
        }
    }
}

/// As `detect --json` prints it.
impl Serialize for Detection {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.report(false).serialize(serializer)
    }
}
