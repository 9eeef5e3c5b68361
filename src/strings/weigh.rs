//! The language model against the background.

use std::cmp::Reverse;
use std::ops::Range;

use super::alphabet::{PLAIN, is_control_code, mid_input, text_of};
use super::background::Background;
use super::candidate::{Candidate, Candidates};
use super::extent::{Extent, HOPE, TERMINATOR, follows_bom, is_closed, is_opened};
use super::threshold::{ASCII_GAIN, LEAST_GAIN, Neighbours, Threshold};
use crate::encoding::{Encoding, TokenKind};
use crate::language;

/// With this gain against random bytes, a string is kept out of the background.
const LIKELY_TEXT: f32 = 30.0;
/// ASCII text in a string proves that a string is there, which is worth about this.
const PLACE_IS_KNOWN: f32 = 6.0;
/// The bits for supposing a tag beside a string.
const TAG: f32 = 3.0;
/// The most that evidence can favour one reading of some bytes over another.
const MOST_FAVOUR: f32 = 10.0;
/// The bytes of a long string that are weighed, and how many of them may precede its first
/// character beyond ASCII.
const WEIGHED: usize = 96;
const LEAD_IN: usize = 24;
/// ASCII of this length is a string in any case: between terminators, and anywhere.
const LONG_ASCII: (usize, usize) = (6, 32);
/// What a byte of an ASCII string loses if it is read as UTF-16, EBCDIC or by a table.
const ASCII_BYTE: f32 = 2.0;

/// Weighs the strings of one block.
pub struct Scale<'a> {
    bytes: &'a [u8],
    background: Background,
    /// What a terminator gains: little, where NULs are everywhere.
    terminator: f32,
}

impl<'a> Scale<'a> {
    /// The background is what stands in `undecided`, but for the likelier `extents`.
    pub fn new<'b>(
        bytes: &'a [u8],
        undecided: &[Range<usize>],
        extents: impl Iterator<Item = &'b Extent<'b>>,
    ) -> Self {
        let likely = extents.filter(|it| it.gain() >= LIKELY_TEXT).map(|it| it.range.clone());
        let decided = undecided.windows(2).map(|parts| parts[0].end..parts[1].start);
        let mut text: Vec<_> = likely.chain(decided).collect();
        text.sort_unstable_by_key(|range| range.start);
        let background = Background::learn(bytes, text.into_iter());
        let terminator = (background.byte_cost(0) - 1.0).clamp(TERMINATOR.start, TERMINATOR.end);
        Self { bytes, background, terminator }
    }

    pub fn is_ascii_string(&self, run: &Extent) -> bool {
        let (bytes, Range { start, end }) = (self.bytes, run.range.clone());
        let own = &bytes[start..end];
        let is_delimited = is_opened(bytes, start, &PLAIN) && is_closed(bytes, end, &PLAIN);
        if own.trim_ascii().is_empty() {
            return false;
        }
        if own.len() >= if is_delimited { LONG_ASCII.0 } else { LONG_ASCII.1 } {
            return true;
        }
        // Among other strings, as in a symbol table, the shortest name is one too.
        let is_text = |range: Range<usize>| {
            bytes.get(range).is_some_and(|it| it.iter().all(u8::is_ascii_graphic))
        };
        let has_neighbour =
            is_text(start.wrapping_sub(4)..start.wrapping_sub(1)) || is_text(end + 1..end + 4);
        let is_in_table = is_delimited && has_neighbour && bytes.get(end) == Some(&0);
        if is_in_table
            || is_delimited && own.len() >= 4 && own.iter().all(u8::is_ascii_alphanumeric)
        {
            return true;
        }
        let rough_cost = 8.0 * own.len() as f32 - run.score;
        let hoped_cost = rough_cost - HOPE * own.len() as f32;
        self.to_beat(run, start..end, hoped_cost + ASCII_GAIN).is_some_and(|to_beat| {
            let most = to_beat - ASCII_GAIN;
            rough_cost <= most || text_cost(&String::from_utf8_lossy(own)) <= most
        })
    }

    /// Adds a candidate for each reading that may be chosen. The language model is slow, so it sees
    /// the likeliest first, and then only those that can still win.
    pub fn weigh_all(
        &self,
        mut extents: Vec<Extent>,
        threshold: Threshold,
        found: &mut Candidates,
    ) {
        extents.sort_by_cached_key(|it| Reverse((4.0 * (it.gain() - it.alphabet.rarity)) as i32));
        // For each byte, the gain to the byte of the best reading so far.
        let mut best = vec![0f32; self.bytes.len()];
        let mut try_at = |extent: &Extent, needed: f32, others: &mut Vec<Candidate>| {
            if extent.hope() < needed {
                return false;
            }
            let rivals: f32 = best[extent.range.clone()].iter().sum();
            let before = others.len();
            self.weigh(extent, needed.max(rivals - MOST_FAVOUR), &found.ascii, others);
            for candidate in others[before..].iter().filter(|it| it.gain >= needed) {
                let each = candidate.gain / candidate.range.len() as f32;
                best[candidate.range.clone()].iter_mut().for_each(|it| *it = it.max(each));
            }
            others.len() > before
        };
        extents.retain(|it| {
            let (needed, before) =
                (threshold.alone(it.alphabet.rarity, it.range.start), found.others.len());
            let is_weighed = try_at(it, needed, &mut found.others);
            let has_failed = found.others[before..].iter().all(|it| it.gain < needed);
            if has_failed
                && it.gain() >= needed
                && let Some(core) = it.trimmed(self.bytes)
            {
                try_at(&core, needed, &mut found.others);
            }
            !is_weighed
        });
        found.others.sort_by_key(|it| it.range.start);
        let mut neighbours = Neighbours::default();
        neighbours.add(&found.others, threshold);
        extents.retain(|it| it.alphabet.encodings.iter().any(|&it| neighbours.has(it)));
        for extent in extents {
            let needed = |&it: &Encoding| threshold.with(&neighbours, it, extent.range.start);
            let needed = extent.alphabet.encodings.iter().map(needed).fold(f32::MAX, f32::min);
            try_at(&extent, needed, &mut found.others);
        }
    }

    /// The bits of `part` as background, with what the extent's ends gain; `None` under `least`.
    fn to_beat(&self, extent: &Extent, part: Range<usize>, least: f32) -> Option<f32> {
        // Latin letters in UTF-16BE are UTF-16LE one byte on. Both must have the same to beat.
        let has_twin = extent.alphabet.encodings[0] == Encoding::UTF_16BE
            && [part.start, part.end].iter().all(|&at| self.bytes.get(at) == Some(&0));
        let part = if has_twin { part.start + 1..part.end + 1 } else { part };
        let ends = extent.ends.gain(self.terminator);
        let cost = self.background.cost(self.bytes, part, extent.alphabet.blank, least - ends);
        cost.map(|cost| cost + ends)
    }

    /// Adds a candidate for each encoding of the alphabet, if there is hope of gaining `needed`.
    fn weigh(
        &self,
        extent: &Extent,
        needed: f32,
        ascii: &[Range<usize>],
        found: &mut Vec<Candidate>,
    ) {
        let (range, alphabet) = (extent.range.clone(), extent.alphabet);
        let ascii = &ascii[ascii.partition_point(|it| it.end <= range.start)..];
        let ascii = &ascii[..ascii.partition_point(|it| it.start < range.end)];
        let shared = || ascii.iter().map(|run| intersection(run, &range).len()).sum::<usize>();
        let is_free = alphabet.has_ascii || follows_bom(self.bytes, range.start, alphabet);
        let lost = if is_free { 0.0 } else { ASCII_BYTE * shared() as f32 };
        if extent.hope() - lost < needed {
            return;
        }
        let (part, score) = self.weighed_part(extent);
        let scale = range.len() as f32 / part.len() as f32;
        let hoped_cost = (8.0 - HOPE) * part.len() as f32 - score;
        let needed_of_part = (needed + lost) / scale;
        let Some(to_beat) = self.to_beat(extent, part.clone(), hoped_cost + needed_of_part) else {
            return;
        };
        let (first, mut inner) = (found.len(), None);
        for &encoding in &alphabet.encodings {
            let Some(text) = text_of(&self.bytes[range.clone()], encoding) else { continue };
            let alike = found[first..].iter().find(|it| it.text == text).map(|it| it.gain);
            let gain = alike.unwrap_or_else(|| {
                let mut gain = to_beat - cost_in(encoding, &self.bytes[part.clone()]);
                if alphabet.has_ascii && gain >= LEAST_GAIN {
                    gain -= *inner.get_or_insert_with(|| self.inner_ascii(&part, ascii));
                }
                gain.max(self.gain_without_tags(extent, &part, encoding)) * scale - lost
            });
            found.push(Candidate { range: range.clone(), encoding, gain, text });
        }
    }

    /// The gain of `part` without the ASCII that is glued to its ends, as tags are: `TAGКино`.
    fn gain_without_tags(&self, extent: &Extent, part: &Range<usize>, encoding: Encoding) -> f32 {
        let (bytes, alphabet) = (&self.bytes[..part.end], extent.alphabet);
        let start = part.start + bytes[part.start..].iter().take_while(|it| it.is_ascii()).count();
        let (mut at, mut end) = (start, start);
        while let Some((length, _)) = alphabet.step(&bytes[at..]) {
            end = if bytes[at].is_ascii() { end } else { at + length };
            at += length;
        }
        let glued = [
            start > part.start && bytes[start - 1] != b' ',
            bytes.get(end).is_some_and(u8::is_ascii_alphanumeric),
        ];
        let tags = glued.into_iter().filter(|&it| it).count();
        if tags == 0 || start == end || !alphabet.has_ascii || alphabet.is_latin() {
            return f32::MIN;
        }
        let cost = cost_in(encoding, &bytes[start..end]) + TAG * tags as f32;
        self.to_beat(extent, start..end, cost).map_or(f32::MIN, |to_beat| to_beat - cost)
    }

    /// Whole characters of an extent, and their score.
    fn weighed_part(&self, extent: &Extent) -> (Range<usize>, f32) {
        let Range { mut start, end } = extent.range;
        if end - start <= WEIGHED {
            return (start..end, extent.score);
        }
        if extent.alphabet.has_ascii {
            let plain = self.bytes[start..end].iter().take_while(|byte| byte.is_ascii()).count();
            start += plain.saturating_sub(LEAD_IN).min(end - start - WEIGHED);
        }
        extent.alphabet.first(&self.bytes[..end], start, WEIGHED)
    }

    /// What the ASCII strings in `part` gain by themselves, beyond what makes them strings.
    fn inner_ascii(&self, part: &Range<usize>, ascii: &[Range<usize>]) -> f32 {
        let pieces = ascii.iter().map(|run| intersection(run, part)).filter(|it| !it.is_empty());
        let surplus = |range: Range<usize>| {
            let cost = text_cost(&String::from_utf8_lossy(&self.bytes[range.clone()]));
            let to_beat = self.to_beat(&Extent::of_ascii(self.bytes, range.clone()), range, cost);
            to_beat.map_or(0.0, |to_beat| (to_beat - cost - ASCII_GAIN).max(0.0))
        };
        (pieces.map(surplus).sum::<f32>() - PLACE_IS_KNOWN).max(0.0)
    }
}

fn intersection(a: &Range<usize>, b: &Range<usize>) -> Range<usize> {
    a.start.max(b.start)..a.end.min(b.end)
}

/// The bits of some bytes as text. A table's control code ends a word, and gains nothing.
fn cost_in(encoding: Encoding, bytes: &[u8]) -> f32 {
    let (mut text, mut code_bytes) = (String::with_capacity(3 * bytes.len()), 0);
    for token in mid_input(encoding).tokens(bytes) {
        match token.kind {
            TokenKind::Text(code) if is_control_code(code) => {
                text.push(' ');
                code_bytes += token.length;
            }
            _ => token.push_lossy(&mut text),
        }
    }
    text_cost(&text) + 8.0 * code_bytes as f32
}

/// The bits of a string, without its padding and with the end of its last word.
fn text_cost(text: &str) -> f32 {
    let mut scorer = language::Scorer::new(None);
    for word in text.split(' ').filter(|word| !word.is_empty()) {
        scorer.push(word);
        scorer.push(" ");
    }
    scorer.bits()
}
