//! How odd a text looks, and which of a mistake's segments to repair.

use std::ops::Range;
use std::sync::LazyLock;

use super::Mistake;
use super::reader::LOST;
use super::undo::{Segment, Undone};
use crate::encoding::{Codec, Encoding};
use crate::language::{LanguageSet, Scorer};

/// Long words are judged in parts of this many characters.
const LONGEST_CHUNK: usize = 8;
/// Bits for a line that is only partly damaged, and for each edge of the damage: at a field's end,
/// between words, and in the middle of a run of characters beyond ASCII.
const PARTIAL: [f32; 2] = [3.0, 8.0];
const EDGES: [[f32; 3]; 2] = [[1.0, 3.0, 8.0], [2.0, 12.0, 18.0]];

const FIELD_ENDS: [char; 12] = [',', ';', '|', '\t', '"', '/', ':', '=', '<', '[', ']', '\n'];
/// No text costs less, except for its runs of one character.
const LEAST_BITS_A_BYTE: f32 = 1.0;

static AT_START: LazyLock<Scorer> = LazyLock::new(|| Scorer::new(None));

/// What the language model makes of a text.
#[derive(Clone, Debug, Default)]
pub struct Reading {
    pub bits: f32,
    /// By how much its oddest stretch costs more than ordinary text: about what a repair can gain.
    pub excess: f32,
    /// That stretch.
    pub focus: Range<usize>,
}

/// The punctuation beyond ASCII that any prose may have.
pub fn is_usual_sign(c: char) -> bool {
    matches!(c, '\u{A0}' | '«' | '»' | '–' | '—' | '‘' | '’' | '“' | '”' | '„' | '…')
}

/// The bits that a character of ordinary text costs, a little generously.
fn allowance(c: char) -> f32 {
    match c {
        LOST => 16.0,
        _ if is_usual_sign(c) => 9.0,
        '\u{3040}'..='\u{30FF}' => 6.0,
        '\u{AC00}'..='\u{D7AF}' => 8.0,
        '\u{2E80}'.. => 9.5,
        _ => 4.0,
    }
}

/// The length of the characters that equal the one before them.
fn repeated_bytes(text: &str) -> usize {
    let pairs = text.chars().zip(text.chars().skip(1));
    pairs.filter(|(before, c)| before == c).map(|(_, c)| c.len_utf8()).sum()
}

impl Reading {
    pub fn of(text: &str) -> Self {
        Self::within(text, None, f32::INFINITY).unwrap_or_default()
    }

    /// Gives up once the text is sure to cost more than `limit`.
    pub fn within(text: &str, languages: Option<LanguageSet>, limit: f32) -> Option<Self> {
        let mut scorer = AT_START.clone();
        if let Some(languages) = languages {
            scorer = scorer.expecting(languages);
        }
        let mut reading = Self::default();
        let mut repeated = None;
        let (mut done, mut run_start, mut run_excess) = (0, 0, 0.0f32);
        while let Some(found) = text.as_bytes()[done..].iter().position(|byte| !byte.is_ascii()) {
            let plain = &text[done..done + found];
            let start = done + plain.trim_end_matches(|c: char| c.is_ascii_alphabetic()).len();
            if start > done {
                scorer.push(&text[done..start]);
                reading.bits = scorer.bits();
            }
            let (mut allowed, mut count) = (0.0, 0);
            done = start;
            for c in text[start..].chars() {
                (allowed, done) = (allowed + allowance(c), done + c.len_utf8());
                count += usize::from(!c.is_ascii());
                if count == LONGEST_CHUNK || c.is_ascii() && !c.is_ascii_alphabetic() {
                    break;
                }
            }
            scorer.push(&text[start..done]);
            if done == text.len() {
                scorer.push("\n");
                allowed += allowance('\n');
            }
            let before = std::mem::replace(&mut reading.bits, scorer.bits());
            let is_hopeless =
                |bytes: usize| reading.bits + LEAST_BITS_A_BYTE * bytes as f32 > limit;
            let rest = &text[done..];
            if is_hopeless(rest.len())
                && is_hopeless(
                    rest.len()
                        .saturating_sub(*repeated.get_or_insert_with(|| repeated_bytes(rest))),
                )
            {
                return None;
            }
            if run_excess <= 0.0 {
                (run_start, run_excess) = (start, 0.0);
            }
            run_excess += reading.bits - before - allowed;
            if run_excess > reading.excess || reading.focus.is_empty() {
                (reading.excess, reading.focus) = (run_excess, run_start..done);
            }
        }
        if done < text.len() || text.is_empty() {
            scorer.push(&text[done..]);
            scorer.push("\n");
            reading.bits = scorer.bits();
        }
        Some(reading)
    }
}

/// Part of a text, and the length of what replaces it.
#[derive(Clone, Debug)]
pub struct Edit {
    pub source: Range<usize>,
    pub length: usize,
}

/// A text with some of its parts replaced.
#[derive(Clone, Debug, Default)]
pub struct Edited {
    pub text: String,
    pub edits: Vec<Edit>,
    /// Whether it brings to light the bytes of U+FFFD.
    pub reveals_loss: bool,
}

impl Edited {
    /// `text` for all of a source of this length.
    pub fn whole(length: usize, text: String) -> Self {
        Self {
            edits: vec![Edit { source: 0..length, length: text.len() }],
            text,
            reveals_loss: false,
        }
    }

    /// `parts` are in order. One that is flagged joins the edit before it.
    pub fn new<'a>(text: &str, parts: impl Iterator<Item = (Range<usize>, &'a str, bool)>) -> Self {
        let mut edited = Self { text: String::with_capacity(text.len()), ..Self::default() };
        let mut done = 0;
        for (source, repair, joins) in parts {
            edited.text.push_str(&text[done..source.start]);
            edited.text.push_str(repair);
            let gap = source.start - std::mem::replace(&mut done, source.end);
            match edited.edits.last_mut().filter(|_| joins) {
                Some(last) => {
                    (last.source.end, last.length) = (done, last.length + gap + repair.len())
                }
                None => edited.edits.push(Edit { source, length: repair.len() }),
            }
        }
        edited.text.push_str(&text[done..]);
        edited
    }
}

/// A mistake's segments in one text.
pub struct Choice<'a> {
    pub text: &'a str,
    pub undone: &'a Undone,
    /// Whether correct text often passes for this damage by chance, so that a part needs more evidence.
    is_lax: bool,
    /// Whether it makes characters of UTF-8's pairs too, so that a field may have another story.
    parts_fields: bool,
}

impl<'a> Choice<'a> {
    pub fn new(text: &'a str, undone: &'a Undone, mistake: Mistake) -> Self {
        let is_lax =
            mistake.written != Encoding::UTF_8 || matches!(mistake.read.codec(), Codec::Double(_));
        let parts_fields = matches!(mistake.written.codec(), Codec::Double(_));
        Self { text, undone, is_lax, parts_fields }
    }

    fn repair(&self, segment: &Segment) -> Option<&str> {
        segment.repair.clone().map(|range| &self.undone.text[range])
    }

    /// Every segment that holds a whole character, or shows a loss.
    pub fn all(&self) -> Vec<bool> {
        let segments = self.undone.segments.iter();
        segments
            .map(|segment| {
                segment.repair.is_some()
                    && (segment.is_solid || self.text[segment.source.clone()].contains(LOST))
            })
            .collect()
    }

    pub fn apply(&self, chosen: &[bool]) -> Edited {
        let segments = self.undone.segments.iter().enumerate().filter(|&(index, _)| chosen[index]);
        let parts = segments.filter_map(|(index, segment)| {
            let joins = index > 0
                && chosen[index - 1]
                && !(self.parts_fields && self.gap(index).contains(FIELD_ENDS));
            Some((segment.source.clone(), self.repair(segment)?, joins))
        });
        Edited { reveals_loss: self.undone.reveals_loss, ..Edited::new(self.text, parts) }
    }

    /// The ASCII between a segment and the one before it.
    fn gap(&self, index: usize) -> &str {
        let segments = &self.undone.segments;
        &self.text[segments[index - 1].source.end..segments[index].source.start]
    }

    /// The bits for damage to start or stop there.
    fn edge(&self, index: usize) -> f32 {
        let gap = self.gap(index);
        let ends_field = gap.contains(FIELD_ENDS);
        EDGES[usize::from(self.is_lax)][usize::from(!ends_field) + usize::from(gap.is_empty())]
    }

    /// The least that it costs to repair only some segments.
    pub fn least_for_a_part(&self) -> f32 {
        PARTIAL[usize::from(self.is_lax)] + EDGES[usize::from(self.is_lax)][0]
    }

    /// The bits that a choice costs, besides those of its text.
    pub fn price(&self, chosen: &[bool]) -> f32 {
        let own = self.undone.segments.iter().zip(chosen).filter(|(_, chosen)| **chosen);
        let edges = (1..chosen.len()).filter(|&index| chosen[index] != chosen[index - 1]);
        let partial = if chosen.contains(&false) { PARTIAL[usize::from(self.is_lax)] } else { 0.0 };
        own.map(|(segment, _)| segment.bits).sum::<f32>()
            + edges.map(|index| self.edge(index)).sum::<f32>()
            + partial
    }

    /// The cheapest choice, by Viterbi's algorithm over "kept" and "repaired".
    pub fn best(&self) -> Vec<bool> {
        let segments = &self.undone.segments;
        let mut start = AT_START.clone();
        start.push(&self.text[..segments.first().map_or(0, |first| first.source.start)]);
        // Each path has its scorer, its other bits, and its total.
        let mut paths = [(start.clone(), 0.0, 0.0), (start, 0.0, 0.0f32)];
        let mut came_from = Vec::with_capacity(segments.len());
        for (index, segment) in segments.iter().enumerate() {
            let edge = if index == 0 { 0.0 } else { self.edge(index) };
            let switches = [0, 1].map(|state| paths[1 - state].2 + edge < paths[state].2);
            if let Some(state) = switches.iter().position(|&switches| switches) {
                paths[state] = paths[1 - state].clone();
                paths[state].1 += edge;
            }
            came_from.push([switches[0], !switches[1]]);
            let next = segments.get(index + 1).map(|next| next.source.start);
            let gap = &self.text[segment.source.end..next.unwrap_or(self.text.len())];
            let texts = [Some(&self.text[segment.source.clone()]), self.repair(segment)];
            paths[1].1 += segment.bits;
            for ((scorer, other, total), text) in paths.iter_mut().zip(texts) {
                *total = text.map_or(f32::INFINITY, |text| {
                    scorer.push(text);
                    scorer.push(gap);
                    scorer.push(if next.is_none() { "\n" } else { "" });
                    scorer.bits() + *other
                });
            }
        }
        let mut state = paths[1].2 < paths[0].2;
        let mut chosen = vec![false; segments.len()];
        for (chosen, came_from) in chosen.iter_mut().zip(came_from).rev() {
            (*chosen, state) = (state, came_from[usize::from(state)]);
        }
        chosen
    }
}
