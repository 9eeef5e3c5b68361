//! How much a string must gain. Sure ones are evidence for their neighbours in the same encoding.

use std::collections::{BTreeMap, HashMap};

use super::candidate::Candidate;
use crate::detect::priors;
use crate::encoding::Encoding;

/// What a string in plain ASCII must gain.
pub const ASCII_GAIN: f32 = 18.0;
/// No evidence makes a string of less.
pub const LEAST_GAIN: f32 = 9.0;
/// Chance gains n bits once in 2^n bytes. A string must gain this much more than chance does in
/// the bytes that it takes to find one.
const MARGIN: f32 = 6.0;
/// Without evidence, a string is expected at least once in this many bytes.
const SPARSEST: f32 = (1 << 20) as f32;
/// The most that a rare encoding must gain more, without evidence.
const RAREST: f32 = 7.0;
/// How many sure strings on either side are evidence.
const NEIGHBOURS: usize = 6;
/// Strings count as no closer than this many bytes.
const CLOSEST: f32 = 32.0;

/// Text files are seldom in UTF-16, but the text in programs often is.
const UTF16_FAVOUR: f32 = 5.0;

/// The bits for supposing an encoding without evidence.
pub fn rarity(encoding: Encoding) -> f32 {
    let bits = priors::of(encoding).bits;
    if encoding.codec().unit_length() == 2 { bits - UTF16_FAVOUR } else { bits.min(RAREST) }
}

/// The gain that strings need in one window of an input. Places are offsets in that window.
#[derive(Clone, Copy)]
pub struct Threshold {
    /// Where the window starts.
    pub offset: u64,
    /// That of the input, once it is known.
    pub size: Option<u64>,
    pub is_encoding_given: bool,
}

impl Threshold {
    pub fn alone(self, rarity: f32, place: usize) -> f32 {
        self.at_density(rarity, place, 0.0)
    }

    pub fn with(self, neighbours: &Neighbours, encoding: Encoding, place: usize) -> f32 {
        let density = neighbours.density(encoding, self.offset + place as u64);
        self.at_density(rarity(encoding), place, density)
    }

    fn at_density(self, rarity: f32, place: usize, density: f32) -> f32 {
        // Headers and tags put text near the ends of a file.
        let offset = self.offset + place as u64;
        let depth = self.size.map_or(offset, |size| offset.min(size - offset));
        let apart = (2.0 * (depth as f32 + CLOSEST)).min(SPARSEST);
        // Whoever names an encoding expects more than one string in it.
        let (expected, rarity) =
            if self.is_encoding_given { (4.0, 0.0) } else { ((-rarity).exp2(), rarity) };
        // The last term lets the commoner encoding win where the evidence is the same.
        MARGIN - (density + expected / apart).log2() + rarity / 8.0
    }
}

/// The offsets of sure strings, in order, by encoding.
#[derive(Default)]
pub struct Neighbours(HashMap<Encoding, Vec<u64>>);

impl Neighbours {
    /// Adds the candidates of a window that need no evidence. Each counts for every
    /// encoding that reads it alike. They are sorted by their starts.
    pub fn add(&mut self, all: &[Candidate], threshold: Threshold) {
        let mut ends = BTreeMap::new();
        for index in
            best_first(all, |it| it.gain - threshold.alone(rarity(it.encoding), it.range.start))
        {
            let (range, text) = (&all[index].range, &all[index].text);
            if ends.range(..range.end).next_back().is_some_and(|(_, &end)| end > range.start) {
                continue;
            }
            ends.insert(range.start, range.end);
            // UTF-16 of the other byte order starts one byte off.
            let near = &all[all.partition_point(|it| it.range.start + 1 < range.start)..];
            let near = near.iter().take_while(|it| it.range.start <= range.start + 1);
            for alike in near.filter(|it| it.text == *text) {
                self.0
                    .entry(alike.encoding)
                    .or_default()
                    .push(threshold.offset + alike.range.start as u64);
            }
        }
        for offsets in self.0.values_mut() {
            offsets.sort_unstable();
            offsets.dedup();
        }
    }

    /// Keeps only what bears on strings from `offset` on.
    pub fn forget_before(&mut self, offset: u64) {
        for offsets in self.0.values_mut() {
            offsets.drain(..offsets.partition_point(|&it| it < offset).saturating_sub(NEIGHBOURS));
        }
    }

    pub fn has(&self, encoding: Encoding) -> bool {
        self.0.contains_key(&encoding)
    }

    /// About how many strings to the byte there are around `offset`, but for one that starts there.
    fn density(&self, encoding: Encoding, offset: u64) -> f32 {
        let Some(sure) = self.0.get(&encoding) else { return 0.0 };
        let index = sure.partition_point(|&it| it < offset);
        let near = &sure[index.saturating_sub(NEIGHBOURS)..sure.len().min(index + NEIGHBOURS + 1)];
        let distances = near.iter().map(|it| it.abs_diff(offset)).filter(|&distance| distance > 1);
        distances.map(|distance| 0.5 / (CLOSEST + distance as f32)).sum()
    }
}

/// The indices of those with a surplus, the largest first.
pub fn best_first(all: &[Candidate], surplus: impl Fn(&Candidate) -> f32) -> Vec<usize> {
    let mut ranked: Vec<_> = all.iter().map(surplus).enumerate().filter(|it| it.1 >= 0.0).collect();
    ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
    ranked.into_iter().map(|it| it.0).collect()
}
