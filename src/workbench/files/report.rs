//! What `fix --in-place` would find in one file, in a few words.

use std::io;
use std::path::Path;

use crate::detect::Effort;
use crate::diagnosis::{evident_encoding, recognise};
use crate::encoding::Encoding;
use crate::fix::{FindError, Finder, Options, Summary};
use crate::source::{Buffered, Source};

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
    pub encoding: String,
    pub problems: String,
}

impl Report {
    pub(super) fn of(source: io::Result<Source>, path: &Path, encoding: Option<Encoding>) -> Self {
        let summarize = |source: Source| {
            let evident = |given| {
                let detection = recognise(&source, Some(path), Effort::Thorough)?;
                evident_encoding(&source, &detection, given, Encoding::UTF_8)
            };
            let encoding = encoding.map(evident).transpose()?;
            let options = Options { encoding, ..Options::default() }.in_place(path);
            let mut finder = Finder::new(Buffered { source, rest: None }, &options)?;
            while finder.next_block()?.is_some() {}
            Ok(Self::of_summary(finder.summary()))
        };
        source.map_err(FindError::Read).and_then(summarize).unwrap_or_else(|error| {
            let (severity, encoding, problems) = match error {
                FindError::Opaque(kind) if kind.is_binary() => {
                    (Severity::Binary, "binary", String::new())
                }
                FindError::Opaque(kind) => (Severity::Binary, "", kind.to_string()),
                error => (Severity::Unreadable, "", error.to_string()),
            };
            Self { severity, count: 0, encoding: encoding.to_owned(), problems }
        })
    }

    fn of_summary(summary: &Summary) -> Self {
        let &Summary { repairs, invalid, declarations, doubtful, grounds, .. } = summary;
        let is_mixed = summary.encodings.len() > 1;
        // Converting a file makes its declaration false, but that is no fault of the file.
        let declarations = if summary.is_converted { 0 } else { declarations };
        let counts = [(repairs, "garbled"), (invalid, "invalid"), (doubtful, "in doubt")];
        let states = [
            (is_mixed, "mixed"),
            (summary.is_converted && !is_mixed, "not UTF-8"),
            (!grounds.is_sure(), "encoding in doubt"),
            (declarations > 0, "false declaration"),
            (summary.lossy && invalid == 0, "lost characters"),
        ];
        let counted = counts.iter().filter(|it| it.0 > 0).map(|it| format!("{} {}", it.0, it.1));
        let stated = states.iter().filter(|it| it.0).map(|it| it.1.to_owned());
        let severity = match () {
            () if summary.is_only_converted() && !is_mixed && !summary.lossy => Severity::Legacy,
            () if summary.is_damaged() => Severity::Damaged,
            () if doubtful > 0 => Severity::Doubtful,
            () => Severity::Sound,
        };
        Self {
            severity,
            count: repairs + invalid + declarations + doubtful,
            encoding: encodings_of(&summary.encodings),
            problems: counted.chain(stated).collect::<Vec<_>>().join(", "),
        }
    }
}

pub(super) fn encodings_of(encodings: &[Encoding]) -> String {
    let names: Vec<_> = encodings.iter().map(|it| it.name()).collect();
    if names.is_empty() { "ASCII".to_owned() } else { names.join(" + ") }
}
