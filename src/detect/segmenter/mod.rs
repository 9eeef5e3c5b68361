//! Gives each word of an input its encoding.
//!
//! An input is most likely in one encoding, so a word departs from its neighbours only when its text
//! pays for the switch. Being valid UTF-8 by chance, as `D2 B6 D3 A2` (叶英 in GBK) is, does not pay.

mod chance;
mod classes;
mod familiar;
mod path;
mod readings;
mod switches;
#[cfg(test)]
mod tests;

use std::ops::Range;

use memchr::memmem;

use super::answer::LegacyGuess;
use super::hints::Hints;
use super::wide_lines;
use super::words::{BOM, Setting, Word, words};
use crate::confidence::{SURE_ENOUGH, sureness};
use crate::encoding::{Codec, Encoding};
use crate::language::Scorer;
use crate::scan::count;
use crate::scan::is_valid;
use classes::{Class, Classes, DAMAGED, FIRST_LEGACY, USUAL_STRAYS, UTF8};
use path::{Lattice, NEVER, Open, Path};
use readings::Reader;
use switches::{CLASSES, Costs, Switches};

/// A valid block with this many bytes beyond ASCII is UTF-8 throughout.
const SURE_BLOCK: u64 = 256;
/// Bits by which established UTF-8 must lead at a glance, to need no closer look: against a code
/// page, and against a double-byte encoding, whose words are UTF-8 by chance far more often.
const PLAIN_LEAD: [f32; 2] = [10.0, 28.0];

/// Bytes in one encoding. What lies between segments is ASCII or a BOM.
#[derive(Clone, Debug, PartialEq)]
pub struct Segment {
    pub range: Range<usize>,
    pub encoding: Encoding,
    /// The chance that the encoding is right.
    pub confidence: f64,
    /// Whether the bytes are valid UTF-8 too, and may well be that.
    pub may_be_utf8: bool,
}

/// Takes an input's blocks in order. Earlier ones are evidence for later ones.
#[derive(Clone)]
pub struct Segmenter(Mode);

#[derive(Clone)]
enum Mode {
    /// Every block is this segment.
    Fixed(Segment),
    ByWord(Box<ByWord>),
}

#[derive(Clone)]
struct ByWord {
    classes: Classes,
    switches: Switches,
    setting: Setting,
    /// The class of the last word.
    last: Option<usize>,
    /// The bytes that have started whole characters of UTF-8.
    leads: [bool; 256],
}

impl Segmenter {
    /// For an input that is known to be in one encoding.
    pub fn fixed(encoding: Encoding, confidence: f64, may_be_utf8: bool) -> Self {
        Self(Mode::Fixed(Segment { range: 0..0, encoding, confidence, may_be_utf8 }))
    }

    /// For an input that has not been read, and may never end.
    pub fn unprepared(hints: Hints) -> Self {
        Self::new(hints, None)
    }

    pub(super) fn new(hints: Hints, legacy: Option<LegacyGuess>) -> Self {
        Self(Mode::ByWord(Box::new(ByWord {
            classes: Classes::new(hints, legacy),
            switches: Switches::default(),
            setting: Setting::default(),
            last: None,
            leads: [false; 256],
        })))
    }

    /// `block` starts and ends between characters.
    pub fn segments(&mut self, block: &[u8]) -> Vec<Segment> {
        let by_word = match &mut self.0 {
            Mode::Fixed(segment) => return vec![Segment { range: 0..block.len(), ..*segment }],
            Mode::ByWord(by_word) => by_word,
        };
        let wide = wide_lines::runs(block);
        let mut segments = by_word.segments(&wide_lines::without(block, &wide), !wide.is_empty());
        if !wide.is_empty() {
            segments.extend(wide.into_iter().map(|run| sure(run, Encoding::UTF_16LE)));
            segments.sort_by_key(|segment| segment.range.start);
        }
        segments
    }
}

fn sure(range: Range<usize>, encoding: Encoding) -> Segment {
    Segment { range, encoding, confidence: 1.0, may_be_utf8: false }
}

impl ByWord {
    /// With `has_holes`, no segment may reach over a line end.
    fn segments(&mut self, block: &[u8], has_holes: bool) -> Vec<Segment> {
        if !has_holes
            && let Some(segments) = self.if_plain(block).or_else(|| self.if_familiar(block))
        {
            return segments;
        }
        let words: Vec<Word> = words(block, &mut self.setting).collect();
        let sure_words = words.iter().filter(|it| self.classes.is_surely_utf8(it.shape));
        for word in sure_words.take(64).collect::<Vec<_>>() {
            self.learn_utf8(&block[word.range.clone()]);
        }
        self.classes.prepare(block, &words);

        let (mut assigned, mut open, mut patches) = (Vec::new(), Vec::new(), Vec::new());
        let (mut scorer, mut before) = (None, self.last);
        for (index, word) in words.iter().enumerate() {
            let reader = Reader { block, word };
            let evident = self.evident_class(reader);
            match (before, evident) {
                (Some(from), Some(to)) => self.switches.count(word.setting, from, to),
                (_, Some(_)) => {}
                (_, None) => {
                    let scorer = scorer.get_or_insert_with(|| self.classes.scorer());
                    let (costs, patch) = self.costs(reader, scorer);
                    open.push(Open { index, costs });
                    patches.push(patch);
                }
            }
            before = evident;
            assigned.push(evident.unwrap_or(UTF8));
        }

        let mut sureness_of = vec![1.0; words.len()];
        let mut patch_of = vec![None; if open.is_empty() { 0 } else { words.len() }];
        if !open.is_empty() {
            let (path, leads) = self.choose(block, &words, &assigned, &open);
            for ((word, (class, lead)), patch) in open.iter().zip(path.choices).zip(patches) {
                assigned[word.index] = class;
                sureness_of[word.index] = sureness(lead.min(leads[class]));
                patch_of[word.index] = patch.filter(|_| class == DAMAGED);
            }
            self.switches = path.switches;
        }
        self.switches.fade();
        self.last = assigned.last().copied().or(self.last);

        let mut segments: Vec<Segment> = Vec::new();
        for (index, word) in words.iter().enumerate() {
            let sureness = sureness_of[index];
            // Else each later block with this word would be weighed word by word again.
            if word.shape.is_like_utf8()
                && assigned[index] == FIRST_LEGACY
                && sureness >= SURE_ENOUGH
            {
                self.classes.familiar.add(&block[word.range.clone()]);
            }
            let class = &mut self.classes.all[assigned[index]];
            class.is_established = true;
            class.keep(&block[word.range.clone()]);
            if let Some(&Some(strays)) = patch_of.get(index) {
                let strays = &self.classes.all[strays];
                let confidence = sureness.min(strays.confidence);
                let patches = Reader { block, word }.patches(strays.encoding).into_iter();
                segments.extend(patches.map(|it| Segment { confidence, ..sure(it.0, it.1) }));
                continue;
            }
            let segment = Segment {
                range: word.range.clone(),
                encoding: class.encoding,
                confidence: sureness.min(class.confidence),
                may_be_utf8: word.shape.is_valid() && sureness < SURE_ENOUGH,
            };
            match segments.last_mut().filter(|_| !has_holes) {
                Some(last) if last.goes_on_as(&segment, block) => last.range.end = word.range.end,
                _ => segments.push(segment),
            }
        }
        self.classes.drop_unused();
        segments
    }

    /// The segments of a block that can only be ASCII or UTF-8.
    fn if_plain(&mut self, block: &[u8]) -> Option<Vec<Segment>> {
        let first = encoding_rs::Encoding::ascii_valid_up_to(block);
        if first == block.len() {
            self.setting = Setting::default();
            return Some(Vec::new());
        }
        simdutf8::basic::from_utf8(&block[first..]).ok()?;
        let has_rival = self.classes.legacy().any(|it| self.classes.all[it].is_established);
        if has_rival && count(block, |byte| byte >= 0x80) < SURE_BLOCK {
            return None;
        }
        self.learn_utf8(&block[first..block.len().min(first + 1024)]);
        (self.setting, self.last) = (Setting::default(), Some(UTF8));
        let last = block.iter().rposition(|byte| !byte.is_ascii()).unwrap_or(first);
        Some(vec![sure(first..last + 1, Encoding::UTF_8)])
    }

    /// The one segment of a block that goes on in the only encoding so far. Only the lines that
    /// have something new are looked at, and any doubt leaves the block to be weighed word by word.
    fn if_familiar(&mut self, block: &[u8]) -> Option<Vec<Segment>> {
        let &Class { encoding, confidence, .. } = self.classes.sole()?;
        if self.last != Some(FIRST_LEGACY)
            || !is_valid(encoding, block)
            || memmem::find(block, BOM).is_some()
        {
            return None;
        }
        let mut news = Vec::new();
        for line in self.classes.familiar.lines_with_news(block) {
            let (start, setting) = (line.start, &mut Setting::default());
            let in_block = |word: Word| Word {
                range: start + word.range.start..start + word.range.end,
                ..word
            };
            news.extend(words(&block[line], setting).map(in_block));
        }
        let may_be_utf8 = |word: &Word| {
            word.shape.is_like_utf8()
                && self.classes.familiar.count(&block[word.range.clone()]).1 > 0
        };
        if news.iter().any(may_be_utf8) || !self.classes.odd_lines(block, &news).is_empty() {
            return None;
        }
        self.setting = Setting::default();
        let first = encoding_rs::Encoding::ascii_valid_up_to(block);
        // The last byte beyond ASCII may have a trail.
        let end = block.iter().rposition(|byte| !byte.is_ascii())? + 2;
        Some(vec![Segment { confidence, ..sure(first..end.min(block.len()), encoding) }])
    }

    fn learn_utf8(&mut self, text: &[u8]) {
        let class = &mut self.classes.all[UTF8];
        class.is_established = true;
        class.keep(text);
        text.iter().for_each(|&byte| self.leads[usize::from(byte)] = true);
    }

    /// The class of a word that needs no weighing.
    fn evident_class(&mut self, reader: Reader) -> Option<usize> {
        let (shape, legacy) = (reader.word.shape, self.classes.legacy());
        let has_utf8 = self.classes.all[UTF8].is_established;
        if shape.is_valid() {
            reader.bytes().iter().for_each(|&byte| self.leads[usize::from(byte)] = true);
            let leads_clearly = |class: usize| {
                let rival = self.classes.all[class].encoding;
                let lead = reader.at_a_glance(rival) - reader.at_a_glance(Encoding::UTF_8);
                lead > PLAIN_LEAD[usize::from(!matches!(rival.codec(), Codec::Single(_)))]
            };
            let is_plain =
                self.classes.is_surely_utf8(shape) || has_utf8 && legacy.clone().all(leads_clearly);
            return is_plain.then_some(UTF8);
        }
        let mut takers = legacy.filter(|&class| self.classes.all[class].takes(reader.bytes()));
        let (taker, rival, second_rival) = (takers.next()?, takers.next(), takers.next());
        let is_idle = |class: &usize| {
            let Class { encoding, is_established, .. } = self.classes.all[*class];
            encoding == USUAL_STRAYS && !is_established && !reader.looks_western()
        };
        let rival = rival.filter(|it| !is_idle(it)).or(second_rival);
        let may_be_damage = match has_utf8 {
            true => shape.characters >= shape.faults || shape.is_cut() || shape.trails >= 6,
            false => shape.is_like_utf8() && shape.trails >= 4,
        };
        (rival.is_none() && self.classes.all[taker].is_established && !may_be_damage)
            .then_some(taker)
    }

    /// The cost of a word in each class, and the class of its stray bytes if it is best patched.
    fn costs(&self, reader: Reader, scorer: &Scorer) -> (Costs, Option<usize>) {
        let (shape, mut costs, mut patch) = (reader.word.shape, [NEVER; CLASSES], None);
        costs[if shape.is_valid() { UTF8 } else { DAMAGED }] = reader.as_utf8(scorer, &self.leads);
        let may_be_patched =
            !shape.is_valid() && shape.characters > 0 && !reader.has_only_remnants();
        for class in self.classes.legacy() {
            let encoding = self.classes.all[class].encoding;
            // Valid UTF-8 is not CESU-8, though that reads it alike.
            if !shape.is_valid() || matches!(encoding.codec(), Codec::Single(_) | Codec::Double(_))
            {
                costs[class] = reader.as_legacy(scorer, encoding);
            }
            if may_be_patched {
                let bits = reader.as_patched(scorer, encoding)
                    + self.classes.entry_bits(|it| it == class)
                    - self.classes.entry_bits(|_| false);
                if bits < costs[DAMAGED] {
                    (costs[DAMAGED], patch) = (bits, Some(class));
                }
            }
        }
        (costs, patch)
    }

    /// The best path, once the classes that do not pay their entry are left out. With it, the bits
    /// by which each new class has paid.
    fn choose(
        &self,
        block: &[u8],
        words: &[Word],
        evident: &[usize],
        open: &[Open],
    ) -> (Path, Costs) {
        let lattice = Lattice { words, evident, open, before: self.last, switches: &self.switches };
        let unfounded = |path: &Path| {
            let in_utf8 = open.iter().zip(&path.choices).filter(|it| it.1.0 <= DAMAGED);
            self.classes
                .unfounded_bits(|class| path.uses(class), in_utf8.map(|it| words[it.0.index].shape))
        };
        let total = |path: &Path| {
            let uses = |class| path.uses(class);
            let mut in_utf8 = open.iter().zip(&path.choices).filter(|it| it.1.0 <= DAMAGED);
            let reader = |word: &Open| Reader { block, word: &words[word.index] };
            let is_unproven = in_utf8.all(|it| reader(it.0).may_pass_for_utf8());
            let chance = if is_unproven { self.classes.chance_bits(uses) } else { 0.0 };
            let chance_leads = open.iter().zip(&path.choices);
            let chance_leads: f32 = chance_leads
                .map(|(word, choice)| self.classes.chance_lead(reader(word), &word.costs, choice.0))
                .sum();
            path.bits + self.classes.entry_bits(uses) + chance + chance_leads + unfounded(path)
        };
        let mut classes: Vec<usize> = (0..self.classes.all.len()).collect();
        let (mut best, mut leads) = (lattice.solve(&classes), [f32::MAX; CLASSES]);
        // Unfounded damage goes first, or else the legacy class would be left out in its favour.
        let first = (unfounded(&best) > 0.0).then_some(DAMAGED);
        for class in first.into_iter().chain((0..self.classes.all.len()).rev()) {
            let is_used = best.uses(class) || class == UTF8 && best.uses(DAMAGED);
            if self.classes.all[class].is_established || !is_used {
                continue;
            }
            // Without UTF-8 there is no damaged UTF-8 either.
            let stays = |&it: &usize| it != class && (class, it) != (UTF8, DAMAGED);
            let others: Vec<usize> = classes.iter().copied().filter(stays).collect();
            if others.is_empty() {
                continue;
            }
            let without = lattice.solve(&others);
            let lead = total(&without) - total(&best);
            if lead > 0.0 {
                leads[class] = lead;
            } else {
                (best, classes) = (without, others);
            }
        }
        (best, leads)
    }
}

impl Segment {
    /// Whether `next` differs only in its place, with nothing but ASCII between.
    fn goes_on_as(&self, next: &Self, block: &[u8]) -> bool {
        (self.encoding, self.confidence, self.may_be_utf8)
            == (next.encoding, next.confidence, next.may_be_utf8)
            && block[self.range.end..next.range.start].is_ascii()
    }
}
