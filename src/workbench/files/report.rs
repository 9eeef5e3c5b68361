//! What `fix --in-place` would find in one file, in a few words.

use std::io;
use std::ops::Range;
use std::path::Path;

use crate::container::{Container, Reading};
use crate::detect::Effort;
use crate::diagnosis::{evident_encoding, recognise};
use crate::encoding::Encoding;
use crate::fix::{Cause, FindError, Finder, Options, Summary};
use crate::messages::{Phrase, phrase};
use crate::scan::{CheckOptions, check};
use crate::source::{Buffered, Source};

/// Past this many findings, suspicious characters are no longer told from parts of mojibake.
const MOST_COMPARED: usize = 10_000;

/// From the least to the most in need of a look.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Binary,
    Sound,
    /// Not examined yet.
    Unknown,
    Doubtful,
    /// Sound, but not UTF-8.
    Legacy,
    Damaged,
    Unreadable,
}

impl Severity {
    /// Whether a repair would change the file, or refuse it.
    pub fn needs_work(self) -> bool {
        matches!(self, Self::Legacy | Self::Damaged)
    }
}

#[derive(Clone)]
pub struct Report {
    pub severity: Severity,
    /// The places that are wrong or in doubt.
    pub count: u64,
    pub encoding: Phrase,
    pub problems: Phrase,
}

impl Report {
    pub(super) fn of(
        source: io::Result<Source>,
        path: &Path,
        is_on_disk: bool,
        encoding: Option<Encoding>,
    ) -> Self {
        let summarize = |source: Source| {
            let open = if is_on_disk { Container::of_file } else { Container::of_bytes };
            let container = open(&source, path, Reading { encoding, hints: &Default::default() })?;
            let container = container.filter(|it| it.holds_text().unwrap_or(true));
            let source = container.as_ref().map_or(Ok(source), Container::whole_contents)?;
            let evident = |given| {
                let detection = recognise(&source, Some(path), Effort::Thorough)?;
                evident_encoding(&source, &detection, given, Encoding::UTF_8)
            };
            let encoding = encoding.map(evident).transpose()?;
            let options = Options { encoding, ..Options::default() }.in_place(path);
            let options = container.map_or(options.clone(), |it| it.options(&options));
            let mut finder =
                Finder::new(Buffered { source: source.clone(), rest: None }, &options)?;
            let mut garbled = Vec::new();
            while let Some(block) = finder.next_block()? {
                let own =
                    block.edits.into_iter().filter(|edit| matches!(edit.cause, Cause::Mojibake(_)));
                garbled.extend(own.map(|edit| edit.range).take(MOST_COMPARED - garbled.len()));
            }
            let suspicious = match finder.summary().encodings[..] {
                [] => count_suspicious(&source, Encoding::UTF_8, &garbled)?,
                [only] if garbled.len() < MOST_COMPARED => {
                    count_suspicious(&source, only, &garbled)?
                }
                // In a mix, each part would look suspicious under the other's encoding.
                _ => 0,
            };
            Ok(Self::of_summary(finder.summary(), suspicious))
        };
        source.map_err(FindError::Read).and_then(summarize).unwrap_or_else(|error| {
            let none = Phrase::default;
            let (severity, encoding, problems) = match error {
                FindError::Opaque(kind) if kind.is_binary() => {
                    (Severity::Binary, phrase!("why-binary"), none())
                }
                FindError::Opaque(kind) => (
                    Severity::Binary,
                    none(),
                    phrase!("report-opaque", kind = Phrase::term(kind.noun)),
                ),
                error => (Severity::Unreadable, none(), Phrase::term(error.to_string())),
            };
            Self { severity, count: 0, encoding, problems }
        })
    }

    fn of_summary(summary: &Summary, suspicious: u64) -> Self {
        let &Summary { repairs, invalid, declarations, doubtful, grounds, .. } = summary;
        let is_mixed = summary.encodings.len() > 1;
        // Converting a file makes its declaration false, but that is no fault of the file.
        let declarations = if summary.is_converted { 0 } else { declarations };
        let findings = [
            (repairs > 0, phrase!("report-garbled", repairs)),
            (invalid > 0, phrase!("count-invalid", count = invalid)),
            (doubtful > 0, phrase!("report-doubtful", doubtful)),
            (suspicious > 0, phrase!("report-suspicious", suspicious)),
            (is_mixed, phrase!("why-mixed")),
            (summary.is_converted && !is_mixed, phrase!("report-legacy")),
            (!grounds.is_sure(), phrase!("report-unsure")),
            (declarations > 0, phrase!("cause-declaration")),
            (summary.lossy && invalid == 0, phrase!("report-lossy")),
        ];
        let severity = match () {
            () if summary.is_only_converted() && !is_mixed && !summary.lossy => Severity::Legacy,
            () if summary.is_damaged() => Severity::Damaged,
            () if doubtful + suspicious > 0 => Severity::Doubtful,
            () => Severity::Sound,
        };
        Self {
            severity,
            count: repairs + invalid + declarations + doubtful + suspicious,
            encoding: encodings_of(&summary.encodings).into(),
            problems: Phrase::list(findings.into_iter().filter(|it| it.0).map(|it| it.1)),
        }
    }
}

/// What `check --suspicious` finds, but for the characters that are a part of `garbled` text.
fn count_suspicious(
    source: &Source,
    encoding: Encoding,
    garbled: &[Range<u64>],
) -> io::Result<u64> {
    let most_findings = if garbled.is_empty() { 0 } else { MOST_COMPARED as u64 };
    let mut explained = 0;
    let totals = check(
        source.reader(0),
        encoding,
        CheckOptions { most_findings, suspicious: true },
        |finding| {
            let near =
                garbled.get(garbled.partition_point(|range| range.end <= finding.range.start));
            explained += u64::from(near.is_some_and(|range| range.contains(&finding.range.start)));
            io::Result::Ok(())
        },
    )??;
    Ok(totals.suspicious.saturating_sub(explained))
}

pub(super) fn encodings_of(encodings: &[Encoding]) -> String {
    let names: Vec<_> = encodings.iter().map(|it| it.name()).collect();
    if names.is_empty() { "ASCII".to_owned() } else { names.join(" + ") }
}
