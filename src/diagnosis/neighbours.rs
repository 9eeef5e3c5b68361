//! What the files of a folder, or the values of a log, show together. They are evidence for each other.

use std::fs::File;
use std::io::{self, Read};
use std::path::PathBuf;

use xxhash_rust::xxh3::xxh3_64;

use super::damage::{Damage, SMALL_INPUT};
use super::sift::Text;
use crate::detect::{Company, Hints, detect_bytes, has_binary_run};
use crate::encoding::Encoding;
use crate::escape::url::escaped_bytes;
use crate::mojibake::Evidence;
use crate::source::Source;

/// How many files are opened at most, and how much of each is read.
const MOST_FILES: usize = 2048;
const SAMPLE_BYTES: u64 = 32 << 10;
/// How many members of each kind are enough, and how many bytes of each one's lines are kept.
const ENOUGH: usize = 64;
const KEPT_OF_A_MEMBER: usize = SMALL_INPUT / ENOUGH;
/// The confidence that the members' pooled text must give.
const SURE: f64 = 0.9;
/// The mistakes of other files count as so many lines of a file's own.
const WEIGHT_IN_LINES: f32 = 8.0;

#[derive(Clone, Debug, Default)]
pub struct Neighbours {
    pub company: Company,
    /// The mojibake that they have.
    pub evidence: Evidence,
}

/// The lines beyond ASCII of some members.
#[derive(Default)]
struct Pool {
    lines: Vec<u8>,
    members: usize,
}

impl Pool {
    fn add(&mut self, member: &[u8]) {
        self.members += 1;
        let end = self.lines.len() + KEPT_OF_A_MEMBER;
        for line in member.split(|byte| b"\r\n".contains(byte)).filter(|it| !it.is_ascii()) {
            if self.lines.len() + line.len() <= end.min(SMALL_INPUT) {
                self.lines.extend(line.iter().chain(b"\n"));
            }
        }
    }
}

impl Neighbours {
    /// Reads the starts of a sample of the files, which their names alone decide.
    pub fn of_files(paths: &[PathBuf], hints: &Hints) -> Self {
        let mut sample: Vec<_> = paths.iter().collect();
        sample.sort_by_cached_key(|it| {
            xxh3_64(it.file_name().unwrap_or_default().as_encoded_bytes())
        });
        let heads = sample.into_iter().take(MOST_FILES).filter_map(|path| {
            let mut head = Vec::with_capacity(SAMPLE_BYTES as usize);
            // What cannot be read is reported when its turn comes.
            File::open(path).and_then(|it| it.take(SAMPLE_BYTES).read_to_end(&mut head)).ok()?;
            head.truncate(whole_lines(&head).len());
            (!head.contains(&0) && !has_binary_run(&head)).then_some(head)
        });
        Self::of(heads, hints)
    }

    /// Reads the URLs of a log, or of evenly spaced parts of a long one.
    pub fn of_log(source: &Source) -> io::Result<Self> {
        let step = (source.size() / ENOUGH as u64).max(SAMPLE_BYTES);
        let parts = (0..source.size())
            .step_by(step as usize)
            .map(|offset| source.read(offset, SAMPLE_BYTES as usize));
        let parts = parts.collect::<io::Result<Vec<_>>>()?;
        let mut values: Vec<_> = parts
            .iter()
            .flat_map(|part| escaped_bytes(whole_lines(part)))
            .filter(|it| !it.is_ascii())
            .collect();
        values.sort_by_cached_key(|it| xxh3_64(it));
        values.dedup();
        Ok(Self::of(values.iter().take(MOST_FILES), &Hints::default()))
    }

    /// `members` are texts that are built on ASCII.
    pub fn of(members: impl Iterator<Item = impl AsRef<[u8]>>, hints: &Hints) -> Self {
        let (mut legacy, mut utf8) = (Pool::default(), Pool::default());
        for member in members.filter(|it| !it.as_ref().is_ascii()) {
            let is_utf8 = simdutf8::basic::from_utf8(member.as_ref()).is_ok();
            if is_utf8 { &mut utf8 } else { &mut legacy }.add(member.as_ref());
            if legacy.members == ENOUGH {
                break;
            }
        }
        // One member alone would only be evidence for itself.
        let encodings =
            if legacy.members > 1 { sure_encodings(&legacy.lines, hints) } else { Vec::new() };
        let mut damage = Damage::default();
        if utf8.members > 1 {
            damage.learn(&[Text { text: &String::from_utf8_lossy(&utf8.lines), scope: None }]);
        }
        Self {
            company: Company { encodings, outweighs_utf8: legacy.members > utf8.members },
            evidence: damage.findings.evidence(None).weighing(WEIGHT_IN_LINES),
        }
    }
}

fn sure_encodings(lines: &[u8], hints: &Hints) -> Vec<Encoding> {
    let detection = detect_bytes(lines, hints);
    let mut found: Vec<_> = match detection.mixed {
        true => detection.parts.iter().map(|part| part.encoding).collect(),
        false => Vec::from_iter(detection.encoding.filter(|_| detection.confidence >= SURE)),
    };
    found.retain(|&it| it != Encoding::UTF_8);
    found.sort_by_key(|it| it.name());
    found.dedup();
    found
}

/// What has been read, without a last line that the reading may have cut.
fn whole_lines(part: &[u8]) -> &[u8] {
    let is_cut = part.len() as u64 == SAMPLE_BYTES;
    &part[..if is_cut { memchr::memrchr2(b'\n', b'\r', part).unwrap_or(0) } else { part.len() }]
}
