//! The edits of `fix`, as problems of the input in the encoding that it is shown in.
//!
//! `fix` writes UTF-8. Under another encoding, text in that encoding is no problem, and the UTF-8
//! that `fix` leaves alone is one.

use std::io;
use std::ops::Range;
use std::sync::Arc;

use super::problem::{self, Kind, Offer, Problem, Scope};
use crate::confidence::SURE_ENOUGH;
use crate::encoding::Encoding;
use crate::fix::relabellings;
use crate::fix::{Block, Cause, Edit, FindError, Finder, Options};
use crate::format::Format;
use crate::messages::Phrase;
use crate::scan::{Atlas, Passage};
use crate::source::{Buffered, Source};

/// The start of the input, in which it may declare a charset.
const DECLARATION_BYTES: u64 = 16 << 10;

pub struct Edits {
    source: Source,
    shown: Encoding,
    options: Options,
    finder: Option<Finder>,
    /// Where the finder has started, and where its last block ends.
    base: u64,
    reached: u64,

    /// Of an input that is not shown as UTF-8. They join the first block.
    declarations: Vec<Problem>,
}

impl Edits {
    pub fn new(source: &Source, scope: &Scope) -> io::Result<Self> {
        let (shown, is_utf8) = (scope.encoding, scope.encoding == Encoding::UTF_8);
        let atlas = Atlas::new(source.clone(), shown)?;
        let head = Passage::read(&atlas, 0..DECLARATION_BYTES)?;
        let format = Format::of(Some(&scope.path), &head.text);
        // The edits to a mail hold only together, with all of its parts in UTF-8.
        let is_plain = !is_utf8 && format.is_some_and(|it| it.is("mail"));
        let is_given = scope.is_overruled || !shown.codec().is_ascii_compatible();
        Ok(Self {
            options: Options {
                encoding: is_given.then_some(shown),
                name: Some(scope.path.clone()),
                hints: scope.hints.clone(),
                format: Format::named("text").filter(|_| is_plain),
                updates_declarations: is_utf8,
                minds_comments: is_utf8,
                ..Options::default()
            },
            declarations: if is_utf8 {
                Vec::new()
            } else {
                false_labels(&atlas, &head, &scope.path)?
            },
            source: source.clone(),
            shown,
            finder: None,
            base: 0,
            reached: 0,
        })
    }

    /// The next problems, and the offset before which there are no others.
    pub fn next_stretch(&mut self) -> io::Result<Option<(Vec<Problem>, u64)>> {
        let block = match self.next_block() {
            Ok(None) => return Ok(None),
            Ok(Some(block)) => block,
            // `fix` gives up here, but the rest is on the screen as text all the same.
            Err(FindError::Opaque(_)) if self.options.encoding.is_none() => {
                (self.options.encoding, self.finder) = (Some(self.shown), None);
                self.base = self.reached;
                return self.next_stretch();
            }
            Err(FindError::Read(error)) => return Err(error),
            Err(error) => return Err(io::Error::other(error)),
        };
        let end = block.offset + block.bytes.len() as u64;
        let (mut problems, mut passed) = (Vec::new(), block.offset);
        for edit in &block.edits {
            problems.extend(self.utf8_within(&block, passed..edit.range.start));
            problems.extend(self.of_edit(edit, block.bytes_of(edit)));
            passed = edit.range.end;
            // A block may have a great many problems, nearly all of the same cause.
            if let [.., earlier, last] = &mut problems[..]
                && earlier.cause == last.cause
            {
                last.cause = earlier.cause.clone();
            }
        }
        problems.extend(self.utf8_within(&block, passed..end));
        for Problem { range, .. } in &mut problems {
            *range = self.base + range.start..self.base + range.end;
        }
        self.reached = self.base + end;
        if !self.declarations.is_empty() {
            problems.extend(self.declarations.extract_if(.., |it| it.range.end <= self.reached));
            problems.sort_by_key(|problem| problem.range.start);
            problems.dedup_by(|next, kept| next.range.start < kept.range.end);
        }
        Ok(Some((problems, self.reached)))
    }

    fn next_block(&mut self) -> Result<Option<Block>, FindError> {
        let input = Buffered { source: self.source.tail(self.base), rest: None };
        let finder = self.finder.take().map_or_else(|| Finder::new(input, &self.options), Ok)?;
        self.finder.insert(finder).next_block()
    }

    fn of_edit(&self, edit: &Edit, bytes: &[u8]) -> Option<Problem> {
        let is_utf8 = self.shown == Encoding::UTF_8;
        let is_read_right = match edit.decoded_from.unwrap_or(Encoding::UTF_8) {
            own if own == self.shown => edit.applied || !matches!(edit.cause, Cause::Encoding(_)),
            _ => self.options.encoding.is_some() || self.shown.decode(bytes) == edit.seen,
        };
        // A length that counts UTF-8 would be wrong in any other encoding.
        let needs_nothing = match edit.cause {
            Cause::Encoding(own) if !edit.applied => own == self.shown,
            Cause::Encoding(_) => is_read_right && (edit.text == edit.seen || !is_utf8),
            Cause::Length => !is_utf8,
            Cause::Invalid(_) | Cause::CutShort => false,
            Cause::Mojibake(_) | Cause::Declaration | Cause::Cleanup(_) => {
                is_read_right && edit.text == edit.seen
            }
        };
        let (cause, confidence) = match edit.doubt().filter(|_| edit.applied && needs_nothing) {
            Some((cause, _, confidence)) => (cause, confidence),
            None if needs_nothing && !matches!(edit.cause, Cause::Mojibake(_)) => return None,
            None => (&edit.cause, edit.confidence),
        };
        let own =
            (!needs_nothing).then(|| Offer { is_guess: edit.guessed, ..Offer::of(&edit.text) });
        let others = edit.alternatives.iter();
        let others = others.map(|it| Offer { is_guess: it.guessed, ..Offer::of(&it.text) });
        let mut problem = Problem {
            range: edit.range.clone(),
            cause: cause_of(cause, edit.field.as_deref()),
            offers: own.into_iter().chain(others).collect(),
            confidence: Some(confidence),
            is_sure: edit.applied && !needs_nothing && !edit.lossy && confidence >= SURE_ENOUGH,
            is_lossy: edit.lossy,
            held_back: edit.held_back.clone(),

            other_encoding: edit
                .decoded_from
                .filter(|&it| it != self.shown)
                .map(|it| it.to_string()),
            ..Problem::default()
        };
        if edit.is_of_invalid_bytes() {
            if self.shown.encode(&edit.text).is_err() {
                problem.offers[0].text = edit.text.replace(char::REPLACEMENT_CHARACTER, "?");
            }
            (problem.is_sure, problem.is_lossy) = (false, true);
            problem.offers.push(Offer::of(""));
        }
        Some(problem)
    }

    /// The UTF-8 in a range that no edit touches, a problem for each line.
    fn utf8_within(&self, block: &Block, range: Range<u64>) -> Vec<Problem> {
        let bytes = &block.bytes[(range.start - block.offset) as usize..];
        let bytes = &bytes[..(range.end - range.start) as usize];
        let finder = self.finder.as_ref().filter(|_| self.shown != Encoding::UTF_8);
        let Some(detection) = finder.and_then(Finder::detection) else { return Vec::new() };
        let mut offset = range.start;
        let in_line = |line: &[u8]| {
            let base = offset;
            offset += line.len() as u64;
            let start = line.iter().position(|byte| !byte.is_ascii())?;
            let end = line.iter().rposition(|byte| !byte.is_ascii())? + 1;
            let text = str::from_utf8(&line[start..end]).ok()?;
            Some(Problem {
                range: base + start as u64..base + end as u64,
                cause: cause_of(&Cause::Encoding(Encoding::UTF_8), None),
                offers: vec![Offer::of(text.trim_start_matches('\u{FEFF}'))],
                confidence: Some(detection.confidence),
                is_sure: detection.confidence >= SURE_ENOUGH,
                other_encoding: Some(Encoding::UTF_8.to_string()),
                ..Problem::default()
            })
        };
        bytes.split_inclusive(|&byte| byte == b'\n').filter_map(in_line).collect()
    }
}

fn cause_of(cause: &Cause, field: Option<&str>) -> Arc<problem::Cause> {
    let kind = match cause {
        Cause::Encoding(encoding) => Kind::Encoding(*encoding),
        Cause::Invalid(_) => Kind::Invalid,
        Cause::CutShort => Kind::CutShort,
        Cause::Mojibake(chain) => Kind::Mojibake(chain.clone()),
        Cause::Declaration => Kind::Declaration,
        Cause::Length => Kind::Length,
        Cause::Cleanup(kind) => Kind::Suspicious(Phrase::term(kind.noun())),
    };
    Arc::new(problem::Cause { kind, field: field.map(without_indices) })
}

/// The items of a JSON array are one field: `$.users[7].name` is `$.users[].name`.
fn without_indices(path: &str) -> String {
    let pieces = path.split_inclusive('[').map(|piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_digit());
        if rest.starts_with(']') { rest } else { piece }
    });
    pieces.collect()
}

/// The labels under which the input would read otherwise than it is shown. `fix` would convert it
/// instead, so none is sure.
fn false_labels(atlas: &Atlas, head: &Passage, path: &std::path::Path) -> io::Result<Vec<Problem>> {
    let (shown, bytes) = (atlas.encoding(), atlas.source.read(0, DECLARATION_BYTES as usize)?);
    let misreads = |declared: Encoding| declared.decode(&bytes) != shown.decode(&bytes);
    let mut labels = relabellings(&head.text, Some(path), shown);
    labels.retain(|(range, _)| head.text[range.clone()].parse().is_ok_and(misreads));
    let problem = |(range, label): (_, String)| Problem {
        range: head.offsets_of(range),
        cause: cause_of(&Cause::Declaration, None),
        offers: vec![Offer::of(label)],
        ..Problem::default()
    };
    Ok(labels.into_iter().map(problem).collect())
}
