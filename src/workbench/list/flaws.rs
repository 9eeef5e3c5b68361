//! The problems that no edit covers: suspicious characters. The same walk counts the lines of all
//! problems.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::io;
use std::ops::Range;
use std::sync::Arc;

use unicode_script::{Script, UnicodeScript};

use super::problem::{Cause, Kind, Offer, Problem};
use super::whole_words::widen;
use crate::encoding::{Decoder, Encoding, LOOKAHEAD, RESOLVE_HEAD};
use crate::explain::properties;
use crate::messages::{Phrase, phrase};
use crate::scan::suspicious::{CONTEXT, LineEnd, Scanner, Suspicion};
use crate::scan::{Chunk, Position};
use crate::source::Source;

/// The letters that may take the place of a look-alike.
const LETTERS: [std::ops::RangeInclusive<char>; 4] = ['A'..='Z', 'a'..='z', 'Α'..='ω', 'Ѐ'..='џ'];

pub struct Flaws {
    source: Source,
    decoder: Decoder,
    position: Position,
    scanner: Scanner,
    /// Where the last problem ends.
    covered: u64,
}

impl Flaws {
    pub fn new(source: &Source, encoding: Encoding) -> io::Result<Self> {
        Ok(Self {
            decoder: Decoder::new(encoding, &source.read(0, RESOLVE_HEAD)?),
            source: source.clone(),
            position: Position::default(),
            scanner: Scanner::new(encoding),
            covered: 0,
        })
    }

    /// All problems from the last call's `end` to this one's, in order and with their lines.
    pub fn add_to(&mut self, repairs: Vec<Problem>, end: u64) -> io::Result<Vec<Problem>> {
        let start = self.decoder.offset();
        let base = start.saturating_sub(CONTEXT);
        let wanted = end.max(start) + CONTEXT + 2 * LOOKAHEAD as u64 - base;
        let bytes = self.source.read(base, wanted as usize)?;
        let limit = base + bytes.len() as u64;
        if limit < end.max(start) {
            return Err(io::Error::other("it has shrunk while it was read"));
        }
        let all = Chunk::within(&bytes, base, self.decoder, limit);
        let mut last = all.boundary_at(end.max(start));
        if last.offset() < end {
            last.next(all.from(last.offset()));
        }
        let chunk = all.part(self.decoder, last.offset());

        let is_free = |range: &Range<u64>| {
            let next = repairs.get(repairs.partition_point(|it| it.range.end <= range.start));
            range.start >= self.covered && next.is_none_or(|next| next.range.start >= range.end)
        };
        let mut flaws = Vec::new();
        let (mut rest, suspicions) = (all, self.scanner.scan(&chunk));
        for suspicion in suspicions.iter().filter(|it| is_free(&it.range)) {
            let before = rest;
            rest = all.part(rest.boundary_at(suspicion.range.start), limit);
            flaws.push(suspicious(suspicion, &before, &rest, self.scanner.first_line_end));
        }
        flaws.sort_by_key(|flaw| flaw.range.start);
        flaws.dedup_by(|next, run| next.range.start < run.range.end || join(run, next));

        let mut problems = repairs;
        problems.append(&mut flaws);
        problems.sort_by_key(|problem| (problem.range.start, problem.range.end));
        let free = self.covered.clamp(start, chunk.end_offset())..chunk.end_offset();
        widen(&mut problems, chunk.rest(free.start), &free, self.decoder.encoding());
        let mut rest = chunk;
        for problem in &mut problems {
            let at = rest.boundary_at(problem.range.start.max(rest.offset()));
            self.position = self.position.then(rest.part(rest.decoder, at.offset()).extent());
            (problem.line, rest) = (self.position.line(), rest.part(at, chunk.end_offset()));
            problem.key = self.key_of(problem, &bytes, base)?;
            self.covered = self.covered.max(problem.range.end);
        }
        (self.position, self.decoder) = (self.position.then(rest.extent()), last);
        Ok(problems)
    }

    /// `window` starts at `base`, and nearly always holds the problem's bytes.
    fn key_of(&self, problem: &Problem, window: &[u8], base: u64) -> io::Result<u64> {
        let Range { start, end } = problem.range;
        let held =
            start.checked_sub(base).and_then(|at| window.get(at as usize..(end - base) as usize));
        let bytes = held.map_or_else(
            || self.source.read(start, (end - start) as usize),
            |it| Ok(it.to_vec()),
        )?;
        let proposal = problem.offers.first().map(|offer| &offer.text);
        let shared = (
            &problem.cause,
            bytes,
            proposal,
            problem.is_sure,
            problem.is_lossy,
            &problem.held_back,
        );
        Ok(BuildHasherDefault::<DefaultHasher>::default().hash_one(shared))
    }
}

/// The bytes of one fault are one row. True if `next` has become a part of `run`.
fn join(run: &mut Problem, next: &Problem) -> bool {
    let is_one = run.range.end == next.range.start && run.cause == next.cause;
    let is_line_end = next.offers.first().is_some_and(|it| it.text.contains(['\n', '\r']));
    if !is_one || is_line_end || run.offers.len() != next.offers.len() {
        return false;
    }
    run.range.end = next.range.end;
    if !run.is_lossy {
        run.offers.iter_mut().zip(&next.offers).for_each(|(own, more)| own.text += &more.text);
    }
    true
}

/// `rest` starts at the suspicion, and `before` somewhere ahead of it.
fn suspicious(found: &Suspicion, before: &Chunk, rest: &Chunk, first: Option<LineEnd>) -> Problem {
    let own = rest.tokens().flat_map(|token| token.chars()).next().unwrap_or(' ');
    let (named, cure) = (Kind::Suspicious, found.cure.clone());
    let (kind, offer) = match found.reason() {
        "mixed-line-endings" => {
            (named(phrase!("cause-line-end")), first.map(|end| end.text().into()))
        }
        "look-alike" => {
            let original = script_around(own, before, rest).and_then(|it| passed_for(own, it));
            (Kind::LookAlike, original.map(String::from))
        }
        "replacement-character" => (named(phrase!("cause-lost")), None),
        "visual-hebrew" => (named(phrase!("cause-visual-hebrew")), None),
        "zawgyi" => (named(phrase!("cause-zawgyi")), None),
        "inner-bom" => (named(phrase!("cause-inner-bom")), cure),
        "control" | "c1-control" => (named(phrase!("cause-control")), cure),
        _ => {
            let name = found.leftover().map(|kind| kind.noun().to_owned());
            let name = name.unwrap_or_else(|| properties::name(own).to_lowercase());
            (named(Phrase::term(name)), cure.or(Some(String::new())))
        }
    };
    Problem {
        range: found.range.clone(),
        cause: Arc::new(Cause { kind, field: None }),
        offers: offer.into_iter().map(Offer::of).collect(),
        is_lossy: own == char::REPLACEMENT_CHARACTER,
        ..Problem::default()
    }
}

/// The script of the other letters in the word of a look-alike.
fn script_around(own: char, before: &Chunk, rest: &Chunk) -> Option<Script> {
    let near = before.boundary_at(rest.offset().saturating_sub(CONTEXT).max(before.offset()));
    let earlier: Vec<char> =
        before.part(near, rest.offset()).tokens().flat_map(|it| it.chars()).collect();
    let earlier = earlier.into_iter().rev().take_while(|c| c.is_alphabetic());
    let later = rest.tokens().flat_map(|token| token.chars()).take_while(|c| c.is_alphabetic());
    earlier.chain(later).map(|c| c.script()).find(|&script| script != own.script())
}

/// By Unicode's table of confusables (UTS #39).
fn passed_for(own: char, script: Script) -> Option<char> {
    let shape = |c: char| unicode_security::skeleton(&c.to_string()).collect::<String>();
    let (wanted, mut letters) = (shape(own), LETTERS.into_iter().flatten());
    letters.find(|&c| {
        c.script() == script && c.is_uppercase() == own.is_uppercase() && shape(c) == wanted
    })
}
