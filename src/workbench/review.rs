//! A close look at one line: what is wrong with it, and each edit that it could take.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::accept::{note_grounds, nothing_to_offer, spell_within};
use super::decisions::Decisions;
use super::list::{Kind, Problem, ProblemClass, ProblemList, Scope};
use super::readings;
use super::story::Story;
use crate::confidence::SURE_ENOUGH;
use crate::detect::{Basis, Detection};
use crate::diagnosis::explain;
use crate::encoding::Encoding;
use crate::fix::{Cause, Options, fix_bytes};
use crate::format::Format;
use crate::messages::Phrase;
use crate::mojibake::Explanation;
use crate::scan::{Atlas, Direction, Passage, Watch};
use crate::source::{Fate, Source, Version};

/// How far a line is followed to either side of the cursor.
const LINE_REACH: u64 = 2048;
/// The most text that is diagnosed, or searched for damage, in one piece.
pub const PIECE: u64 = 32 << 10;
const MOST_REMEDIES: usize = 8;
/// Some code page changes any line. Under this confidence, that is no reason to doubt a sound one.
const WORTH_ASKING: f64 = 0.02;

/// One way to correct the line.
pub struct Remedy {
    /// The whole line under it.
    pub text: String,
    pub cause: Phrase,
    pub confidence: Option<f64>,
    pub is_sure: bool,
    pub is_lossy: bool,
    pub story: Story,
    pub outcome: Outcome,
}

/// What taking a remedy does.
pub enum Outcome {
    /// The input under it, or why it cannot be written.
    Edit(Result<Version, Phrase>),
    /// Text inside binary data is not rewritten, only shown in its own encoding.
    ReadAs(Encoding),
}

pub struct Findings {
    /// Where the trouble starts.
    pub place: u64,
    pub seen: String,
    /// Best first, and never empty.
    pub remedies: Vec<Remedy>,
}

pub enum Verdict {
    Binary,
    /// The whole input has no problems.
    Sound,
    NothingHere,
    /// The whole input is in this encoding.
    WrongEncoding(Encoding),
    Faulty(Findings),
}

/// Offsets are those of `atlas`, which reads `version` without its first `skipped` bytes.
pub struct Question {
    pub selection: Option<Range<u64>>,
    pub cursor: u64,
    pub atlas: Arc<Atlas>,
    pub detection: Detection,
    pub is_binary: bool,
    pub scope: Scope,
    pub version: Version,
    pub skipped: u64,
    /// The whole list of the unedited input, if there is one.
    pub list: Option<Arc<ProblemList>>,
}

/// A problem, and where its bytes are now.
struct Placed {
    problem: Problem,
    range: Range<u64>,
    /// Whether it comes from the whole list, which then shows it as accepted.
    is_listed: bool,
}

impl Question {
    pub fn answer(&self) -> io::Result<Verdict> {
        if self.is_binary {
            match &self.selection {
                Some(range) => return self.in_binary_data(range),
                None if self.atlas.encoding() == self.detection.encoding_to_read() => {
                    return Ok(Verdict::Binary);
                }
                None => {}
            }
        }
        if let Some(better) = self.better_encoding()? {
            return Ok(Verdict::WrongEncoding(better));
        }
        let range = match &self.selection {
            Some(range) => range.start..range.end.min(range.start + PIECE),
            None => self.atlas.line_at(self.cursor, LINE_REACH)?,
        };
        let here = self.findings(range)?;
        let is_telling =
            |it: &Findings| !it.seen.is_ascii() || it.remedies[0].story.chain.is_none();
        let elsewhere = self.next_open().filter(|_| self.selection.is_none());
        let found = match (here, elsewhere) {
            (Some(here), _) if here.remedies[0].is_sure || is_telling(&here) => Some(here),
            (_, Some(place)) => self.findings(self.atlas.line_at(place, LINE_REACH)?)?,
            (here, None) => here,
        };
        // Typing may have brought problems that the list knows nothing of.
        let is_known = self.list.is_some() && self.version.draft.totals().typed == 0;
        Ok(match found {
            Some(findings) => Verdict::Faulty(findings),
            None if is_known && self.next_open().is_none() => Verdict::Sound,
            None => Verdict::NothingHere,
        })
    }

    /// The selected bytes as text in each likely encoding, repaired if they are mojibake too.
    fn in_binary_data(&self, range: &Range<u64>) -> io::Result<Verdict> {
        let bytes =
            self.atlas.source.read(range.start, (range.end - range.start).min(PIECE) as usize)?;
        let (shown, mut remedies) = (self.atlas.encoding(), Vec::<Remedy>::new());
        for reading in readings::likely(&bytes)?.into_iter().take(MOST_REMEDIES) {
            let remedy = |text, cause, confidence, story| Remedy {
                text,
                cause,
                confidence,
                is_sure: true,
                is_lossy: false,
                story,
                outcome: Outcome::ReadAs(reading.encoding),
            };
            let repair = remedies.is_empty().then(|| explain(&reading.text));
            if let Some(it) = repair.into_iter().flatten().find(|it| it.is_applied) {
                remedies.push(remedy(
                    it.text,
                    it.chain.phrase(),
                    Some(it.confidence),
                    Story::of_chain(&it.chain, it.steps),
                ));
            }
            if remedies.iter().all(|known| known.text != reading.text) {
                let story = Story::of_encoding(&bytes, reading.encoding, shown);
                remedies.push(remedy(
                    reading.text.clone(),
                    Kind::Encoding(reading.encoding).phrase(),
                    None,
                    story,
                ));
            }
        }
        let findings = Findings { place: self.cursor, seen: shown.decode(&bytes), remedies };
        Ok(if findings.remedies.is_empty() { Verdict::Binary } else { Verdict::Faulty(findings) })
    }

    fn better_encoding(&self) -> io::Result<Option<Encoding>> {
        let (whole, current) = (&self.detection, self.atlas.encoding());
        let is_evident = !matches!(whole.basis, Basis::Ascii | Basis::Empty) && !whole.mixed;
        // Edits were written in the encoding that is shown.
        let is_free = !self.version.draft.is_edited() && self.skipped == 0;
        let better = whole.encoding.filter(|&it| it != current && is_evident && is_free);
        let Some(better) = better.filter(|_| whole.confidence >= SURE_ENOUGH) else {
            return Ok(None);
        };
        let around = self.cursor.saturating_sub(PIECE)..self.cursor + PIECE;
        let other = Passage::read(&Atlas::new(self.atlas.source.clone(), better)?, around.clone())?;
        Ok((other.text != Passage::read(&self.atlas, around)?.text).then_some(better))
    }

    /// Where the next open problem is, going round the end if need be.
    fn next_open(&self) -> Option<u64> {
        let (list, draft) = (self.list.as_ref()?, &self.version.draft);
        let from = [Some(draft.original_offset(self.cursor)), None];
        let open =
            from.into_iter().find_map(|from| list.next_open(from, Direction::Forward, draft))?;
        Some(draft.edited_offset(open.focus))
    }

    /// The open problems of a line, its end included.
    fn problems(&self, line: &Range<u64>) -> io::Result<Vec<Placed>> {
        let (draft, mut found) = (&self.version.draft, Vec::new());
        let end = line.end + u64::from(self.selection.is_none());
        if let Some(list) = &self.list {
            let original = draft.original_offset(line.start)..draft.original_offset(end);
            for spot in list.spots(original, usize::MAX) {
                if draft.fate(&spot.range) == Fate::Untouched {
                    let start = draft.edited_offset(spot.range.start);
                    let range = start..start + (spot.range.end - spot.range.start);
                    let mut problem = list.get(spot.row)?;
                    problem.range = spot.range;
                    list.add_alternative(&mut problem, &Decisions::default())?;
                    found.push(Placed { problem, range, is_listed: true });
                }
            }
            if !found.is_empty() || draft.changes(line.clone()).next().is_none() {
                return Ok(found);
            }
        }
        // The lines before it are evidence, so they are looked at too.
        let base = self.atlas.line_at(line.start.saturating_sub(PIECE / 2), LINE_REACH)?.start;
        let bytes = self.atlas.source.read(base, (line.end - base) as usize)?;
        // The whole input tells a legacy encoding better than these few lines do.
        let is_all_legacy = self.scope.encoding != Encoding::UTF_8 && !self.detection.mixed;
        let is_overruled = self.scope.is_overruled || is_all_legacy;
        let scope = Scope { is_overruled, records: None, ..self.scope.clone() };
        let list = ProblemList::new(Source::from_bytes(bytes), scope);
        list.fill(&Watch::default())?;
        for spot in list.spots(line.start - base..line.end - base, usize::MAX) {
            let range = base + spot.range.start..base + spot.range.end;
            found.push(Placed { problem: list.get(spot.row)?, range, is_listed: false });
        }
        Ok(found)
    }

    fn findings(&self, line: Range<u64>) -> io::Result<Option<Findings>> {
        let problems = self.problems(&line)?;
        let line = problems
            .iter()
            .fold(line, |line, it| line.start.min(it.range.start)..line.end.max(it.range.end));
        let passage = Passage::read(&self.atlas, line.clone())?;
        let most_offers = problems.iter().map(|it| it.problem.offers.len().max(1)).max();
        let mut remedies: Vec<Remedy> = (0..most_offers.unwrap_or(0))
            .map(|rank| self.of_offers(&passage, &problems, rank))
            .collect::<io::Result<_>>()?;
        // Invalid bytes read as U+FFFD here, but they are not lost: the input still has them.
        if self.atlas.window(line.clone())?.chunk().errors().next().is_none() {
            for diagnosis in explain(&passage.text) {
                let is_idle = remedies.is_empty() && diagnosis.confidence < WORTH_ASKING;
                match remedies.iter_mut().find(|known| known.text == diagnosis.text) {
                    Some(known) => known.story = Story::of_chain(&diagnosis.chain, diagnosis.steps),
                    None if is_idle => {}
                    None => remedies.push(self.of_diagnosis(&passage, diagnosis)),
                }
            }
        }
        remedies.truncate(MOST_REMEDIES);
        let is_on_it = (line.start..=line.end).contains(&self.cursor);
        let place = problems.first().filter(|_| !is_on_it).map_or(self.cursor, |it| it.range.start);
        let seen = passage.marked(0..passage.text.len());
        Ok((!remedies.is_empty()).then_some(Findings { place, seen, remedies }))
    }

    /// The line with each problem's offer of this rank, else its first.
    fn of_offers(&self, line: &Passage, problems: &[Placed], rank: usize) -> io::Result<Remedy> {
        let (mut text, mut version) = (line.text.clone(), Ok(self.version.clone()));
        // From the last to the first, so that the places of the others hold.
        for Placed { problem, range, is_listed } in problems.iter().rev() {
            let index = if rank < problem.offers.len() { rank } else { 0 };
            let Some(offer) = problem.offers.get(index) else { continue };
            text.replace_range(line.index_of(range.start)..line.index_of(range.end), &offer.text);
            version = version.and_then(|base| match self.list.as_ref().filter(|_| *is_listed) {
                Some(list) => list.accept_at(problem, offer, &base),
                None => self.spliced(&base, range, &offer.text).map(|mut version| {
                    note_grounds(&mut version, problem);
                    version
                }),
            });
        }
        let all = || problems.iter().map(|it| &it.problem);
        if all().all(|problem| problem.offers.is_empty()) {
            version = Err(nothing_to_offer());
        }
        let reading_of = |problem: &Problem| problem.offers.get(rank)?.reading;
        let is_invalid = all().any(|it| it.cause.kind.class() == ProblemClass::Invalid);
        // One story for each kind, told of its first place.
        let (mut kinds, mut story) = (Vec::new(), Story::default());
        for Placed { problem, range, .. } in problems {
            let is_misread = problem.cause.kind.class() != ProblemClass::Mojibake;
            let kind = reading_of(problem)
                .filter(|_| is_misread)
                .map_or(problem.cause.kind.clone(), Kind::Encoding);
            story.notes.extend(problem.warning().filter(|it| !story.notes.contains(it)));
            if !kinds.contains(&kind) {
                let own = Story::of_problem(&kind, problem, range, &self.atlas)?;
                kinds.push(kind);
                story.notes.extend(own.notes);
                if story.steps.is_empty() {
                    (story.steps, story.chain) = (own.steps, own.chain);
                }
            }
        }
        Ok(Remedy {
            text,
            cause: Phrase::list(kinds.iter().map(Kind::phrase)),
            confidence: all()
                .filter_map(|it| it.confidence)
                .reduce(f64::min)
                .filter(|_| rank == 0 && !is_invalid),
            is_sure: rank == 0 && all().all(|it| it.is_sure),
            is_lossy: all().any(|it| it.is_lossy && reading_of(it).is_none()),
            story,
            outcome: Outcome::Edit(version),
        })
    }

    fn of_diagnosis(&self, line: &Passage, diagnosis: Explanation) -> Remedy {
        // Only what differs is written, so that a BOM and other codes stay as they are.
        let (old, new) = (line.text.as_str(), diagnosis.text.as_str());
        let same = |pair: &(char, char)| pair.0 == pair.1;
        let head: usize =
            old.chars().zip(new.chars()).take_while(same).map(|it| it.0.len_utf8()).sum();
        let ends = old[head..].chars().rev().zip(new[head..].chars().rev());
        let tail: usize = ends.take_while(same).map(|it| it.0.len_utf8()).sum();
        let range = line.offsets_of(head..old.len() - tail);
        let version = match old == new {
            true => Err(nothing_to_offer()),
            false => self.spliced(&self.version, &range, &new[head..new.len() - tail]),
        };
        let is_lossy = diagnosis.lossy;
        let version =
            version.map(|it| Version { is_guess: true, is_lossy: it.is_lossy || is_lossy, ..it });
        Remedy {
            text: diagnosis.text.clone(),
            cause: diagnosis.chain.phrase(),
            confidence: Some(diagnosis.confidence),
            is_sure: false,
            is_lossy,
            story: Story::of_chain(&diagnosis.chain, diagnosis.steps),
            outcome: Outcome::Edit(version),
        }
    }

    fn spliced(&self, base: &Version, range: &Range<u64>, text: &str) -> Result<Version, Phrase> {
        let bytes = spell_within(text, range, &self.atlas)?;
        let range = range.start + self.skipped..range.end + self.skipped;
        Ok(Version { place: range.start, draft: base.draft.splice(range, &bytes), ..*base })
    }
}

/// The bytes within `range` that look garbled, for where the list has not come.
pub fn mojibake_within(atlas: &Atlas, range: Range<u64>) -> io::Result<Vec<Range<u64>>> {
    let passage = Passage::read(atlas, range)?;
    let options = Options {
        encoding: Some(Encoding::UTF_8),
        format: Format::named("text"),
        ..Options::default()
    };
    let mut edits = fix_bytes(passage.text.as_bytes(), &options).map_err(io::Error::other)?.edits;
    edits.retain(|edit| edit.applied && matches!(edit.cause, Cause::Mojibake(_)));
    let ranges = edits.iter().map(|edit| edit.range.start as usize..edit.range.end as usize);
    // Invalid bytes read as U+FFFD, which would pass for damage; they have a style of their own.
    let valid = ranges.filter(|range| passage.invalid_within(range).is_empty());
    Ok(valid.map(|range| passage.offsets_of(range)).collect())
}
