//! The encodings that an input's words may be in, and how new ones are found.
//!
//! A *class* is one of them: UTF-8, damaged UTF-8, or a legacy encoding. It is *established* once
//! some words have paid the price of bringing it in.

use super::chance;
use super::familiar::Familiar;
use super::readings::{Reader, tokens};
use super::switches::{CLASSES, Costs};
use crate::confidence::SURE_ENOUGH;
use crate::detect::answer::LegacyGuess;
use crate::detect::answer::MOST_CONFIDENCE;
use crate::detect::contest::Contest;
use crate::detect::hints::Hints;
use crate::detect::priors;
use crate::detect::ranking::{self, GUESS_SAMPLE};
use crate::detect::words::{Gap, Shape, Word};
use crate::encoding::{Codec, Encoding, builtin};
use crate::language::{Scorer, has_word};
use crate::scan::is_valid;

pub const UTF8: usize = 0;
pub const DAMAGED: usize = 1;
pub const FIRST_LEGACY: usize = 2;

/// The price of bringing in UTF-8, damage, and a legacy encoding besides its own rarity.
const ENTRY: [f32; 3] = [6.0, 2.0, 3.0];
/// More for UTF-8 beside a double-byte encoding, if all its words may have their shape by chance.
const UTF8_BY_CHANCE: f32 = 24.0;
/// Penalty for each damaged UTF-8 word when the input has no valid one.
const UNFOUNDED: f32 = 40.0;
/// More for a legacy encoding beside another; and for the usual strays there.
const SECOND_LEGACY: [f32; 2] = [20.0, 8.0];
/// Stray bytes in UTF-8 are most often from here.
pub const USUAL_STRAYS: Encoding = builtin("windows-1252");
/// The bytes of each class's words that show the scorer their language.
const PRIMER: usize = 240;
/// What believable words cost at most, for each byte beyond ASCII and for each other.
const BELIEVABLE: [f32; 2] = [7.5, 4.0];
/// Bits beyond that, which make a line worth a contest of its own.
const ODD: f32 = 20.0;
/// How many such contests may come to nothing at first. Each block earns one more.
const FIRST_CONTESTS: u32 = 2;
const MOST_CONTESTS: u32 = 6;

#[derive(Clone)]
pub struct Class {
    pub encoding: Encoding,
    /// The chance that its words are in this encoding, if they are not in another class's.
    pub confidence: f64,
    pub is_established: bool,
    /// Its first words.
    pub sample: Vec<u8>,
    /// The size of the sample at the last contest, while that is too small to end the matter.
    contested: Option<usize>,
}

#[derive(Clone)]
pub struct Classes {
    pub hints: Hints,
    pub all: Vec<Class>,
    pub familiar: Familiar,
    contests_left: u32,
}

impl Class {
    fn new(encoding: Encoding, confidence: f64) -> Self {
        Self { encoding, confidence, is_established: false, sample: Vec::new(), contested: None }
    }

    fn of(guess: LegacyGuess) -> Self {
        let LegacyGuess { encoding, confidence, sample, is_established } = guess;
        Self { sample, is_established, ..Self::new(encoding, confidence) }
    }

    pub fn keep(&mut self, word: &[u8]) {
        if self.sample.len() < GUESS_SAMPLE {
            self.sample.extend([b" ", word].concat());
        }
    }

    /// Whether it takes a word, if need be by turning to a superset.
    pub fn takes(&mut self, word: &[u8]) -> bool {
        let supersets = self.encoding.wider().filter(|it| !matches!(it.codec(), Codec::Utf8));
        let mut choices = std::iter::once(self.encoding).chain(supersets);
        let taker = choices.find(|&it| is_valid(it, word));
        self.encoding = taker.unwrap_or(self.encoding);
        taker.is_some()
    }
}

impl Classes {
    pub fn new(hints: Hints, legacy: Option<LegacyGuess>) -> Self {
        let mut all = vec![Class::new(Encoding::UTF_8, 1.0); FIRST_LEGACY];
        all.extend(legacy.map(Class::of));
        Self { hints, all, familiar: Familiar::default(), contests_left: FIRST_CONTESTS }
    }

    pub fn legacy(&self) -> std::ops::Range<usize> {
        FIRST_LEGACY..self.all.len()
    }

    /// The price of bringing in those of some classes that are not yet established.
    pub fn entry_bits(&self, uses: impl Fn(usize) -> bool) -> f32 {
        let is_in = |class: usize| self.all[class].is_established || uses(class);
        let is_new = |class: usize| !self.all[class].is_established && uses(class);
        let own = |class: usize| self.hints.prior_bits(priors::of(self.all[class].encoding));
        let legacy: f32 = self.legacy().filter(|&it| is_new(it)).map(|it| ENTRY[2] + own(it)).sum();
        let fee =
            |class: usize| SECOND_LEGACY[usize::from(self.all[class].encoding == USUAL_STRAYS)];
        let others: f32 = self.legacy().filter(|&it| is_in(it)).skip(1).map(fee).sum();
        legacy
            + others
            + if self.brings_utf8(&uses) { ENTRY[UTF8] } else { 0.0 }
            + if is_new(DAMAGED) { ENTRY[DAMAGED] } else { 0.0 }
    }

    /// The class that all text so far has been in, once no other can take its place.
    pub fn sole(&self) -> Option<&Class> {
        let [utf8, damaged, only] = &self.all[..] else { return None };
        let is_alone = !utf8.is_established && !damaged.is_established;
        Some(only).filter(|it| is_alone && it.is_established && it.contested.is_none())
    }

    fn brings_utf8(&self, uses: impl Fn(usize) -> bool) -> bool {
        !self.all[UTF8].is_established && (uses(UTF8) || uses(DAMAGED))
    }

    pub fn has_double_byte(&self) -> bool {
        self.legacy().any(|class| matches!(self.all[class].encoding.codec(), Codec::Double(_)))
    }

    /// Whether a word is UTF-8 without weighing. In a large double-byte text, even a long word may
    /// be valid by chance, but only with characters of two bytes.
    pub fn is_surely_utf8(&self, shape: Shape) -> bool {
        let is_unchallenged = self.all[UTF8].is_established || !self.has_double_byte();
        shape.is_surely_utf8() && (shape.trails > shape.characters || is_unchallenged)
    }

    /// What UTF-8 pays besides, if none of its words proves anything.
    pub fn chance_bits(&self, uses: impl Fn(usize) -> bool) -> f32 {
        if self.brings_utf8(uses) && self.has_double_byte() { UTF8_BY_CHANCE } else { 0.0 }
    }

    /// How much of a word's lead in a new class, over the established legacy ones, may be chance.
    pub fn chance_lead(&self, reader: Reader, costs: &Costs, class: usize) -> f32 {
        let is_utf8 = class <= DAMAGED;
        if self.all[if is_utf8 { UTF8 } else { class }].is_established {
            return 0.0;
        }
        let is_rival = |&it: &usize| {
            let Class { encoding, is_established, .. } = self.all[it];
            is_established && (!is_utf8 || matches!(encoding.codec(), Codec::Double(_)))
        };
        let rival = self.legacy().filter(is_rival).map(|it| costs[it]).min_by(f32::total_cmp);
        let may_be_chance = || match is_utf8 {
            true => reader.may_pass_for_utf8(),
            false => chance::may_pass_for_legacy(reader.bytes()),
        };
        let rival = rival.filter(|_| may_be_chance());
        rival.map_or(0.0, |rival| (rival - costs[class]).clamp(0.0, chance::LEAD))
    }

    /// What new UTF-8 pays beside a legacy encoding, if more of its words are nothing but bad bytes
    /// than have a whole character. `karyè` in windows-1252 ends as a cut character does.
    pub fn unfounded_bits(
        &self,
        uses: impl Fn(usize) -> bool,
        words: impl Iterator<Item = Shape>,
    ) -> f32 {
        let has_legacy = self.legacy().any(|class| self.all[class].is_established || uses(class));
        let surplus: f32 = words.map(|shape| if shape.characters == 0 { 1.0 } else { -1.0 }).sum();
        if has_legacy && self.brings_utf8(uses) { UNFOUNDED * surplus.max(0.0) } else { 0.0 }
    }

    /// A scorer that has read some of what the input is known to hold.
    pub fn scorer(&self) -> Scorer {
        let mut scorer = Scorer::new(self.hints.language);
        for class in self.all.iter().filter(|class| class.is_established) {
            let start = &class.sample[..class.sample.len().min(PRIMER)];
            scorer
                .push(&tokens(class.encoding, start).flat_map(|it| it.chars()).collect::<String>());
            scorer.push("\n");
        }
        scorer
    }

    /// Brings the classes up to date with a block's words, before those are assigned.
    pub fn prepare(&mut self, block: &[u8], words: &[Word]) {
        let is_legacy = |word: &&Word| !word.shape.is_like_utf8();
        let first = self.all.get(FIRST_LEGACY);
        let is_open = first.is_none_or(|it| it.contested.is_some());
        if is_open && words.iter().any(|word| is_legacy(&word)) {
            self.contest_again(block, words.iter().filter(is_legacy));
        }
        self.contests_left = (self.contests_left + 1).min(MOST_CONTESTS);
        self.look_for_strangers(block, words);
        let has_strays = |word: &Word| {
            let bytes = &block[word.range.clone()];
            let is_taken = |class: usize| is_valid(self.all[class].encoding, bytes);
            let is_latin = || bytes[0].is_ascii() && !self.legacy().any(is_taken);
            !word.shape.is_valid() && (word.shape.is_like_utf8() || is_latin())
        };
        if words.iter().any(has_strays) {
            self.add_usual_strays();
        }
        if words.iter().any(|word| has_surrogate_pair(&block[word.range.clone()])) {
            self.add(Class::new(const { builtin("CESU-8") }, MOST_CONFIDENCE));
        }
    }

    /// Forgets the legacy classes that no word has needed.
    pub fn drop_unused(&mut self) {
        while self.all.len() > FIRST_LEGACY + 1 && !self.all[self.all.len() - 1].is_established {
            self.all.pop();
        }
    }

    fn add(&mut self, class: Class) -> bool {
        let is_new = self.all.iter().all(|it| it.encoding != class.encoding);
        let is_allowed = self.hints.among.is_empty() || self.hints.among.contains(&class.encoding);
        let is_added = is_new && is_allowed && self.all.len() < CLASSES;
        self.all.extend(is_added.then_some(class));
        is_added
    }

    fn add_usual_strays(&mut self) {
        let has_code_page =
            self.all.iter().any(|it| matches!(it.encoding.codec(), Codec::Single(_)));
        if !has_code_page {
            let contested = self.legacy().is_empty().then_some(0);
            self.add(Class { contested, ..Class::new(USUAL_STRAYS, MOST_CONFIDENCE) });
        }
    }

    fn guess(&self, sample: &[u8]) -> Option<LegacyGuess> {
        ranking::of_legacy(sample, Contest::new(&self.hints))?.legacy
    }

    /// An early guess yields to later evidence, until the sample is large enough to be sure.
    fn contest_again<'a>(&mut self, block: &[u8], words: impl Iterator<Item = &'a Word>) {
        let old = self.all.get(FIRST_LEGACY);
        let (mut sample, mut end) = (old.map_or(Vec::new(), |it| it.sample.clone()), 0);
        for Word { range, .. } in words {
            // The plain text before a word shows its language.
            let before = block[end..range.start].iter().rev().take(24);
            let plain = before.take_while(|byte| byte.is_ascii()).count();
            sample.push(b' ');
            sample.extend(&block[range.start - plain..range.end]);
            end = range.end;
        }
        // Many small blocks must not each pay for a contest.
        let last = old.and_then(|it| it.contested).unwrap_or(0);
        let is_due = last < GUESS_SAMPLE / 8 || sample.len() > last + last / 4;
        let Some(guess) = is_due.then(|| self.guess(&sample)).flatten() else { return };
        let is_over = sample.len() >= GUESS_SAMPLE && guess.is_established;
        let was_established = old.is_some_and(|it| it.is_established);
        let mut class = Class { contested: (!is_over).then_some(sample.len()), ..Class::of(guess) };
        class.is_established |= was_established;
        match self.all.get_mut(FIRST_LEGACY) {
            Some(old) => *old = class,
            None => self.all.push(class),
        }
    }

    /// The legacy words of each line that is largely new and that no class reads well, with their excess. The pairs of the
    /// lines that read well become familiar.
    pub fn odd_lines<'a>(&mut self, block: &[u8], words: &'a [Word]) -> Vec<(f32, Vec<&'a Word>)> {
        let (mut odd, mut scorer) = (Vec::new(), None);
        for line in words.chunk_by(|_, next| next.setting.gap != Gap::Line) {
            let legacy = || line.iter().filter(|word| !word.shape.is_like_utf8());
            let counts = legacy().map(|word| self.familiar.count(&block[word.range.clone()]));
            let (count, new) = counts.fold((0, 0), |sum, own| (sum.0 + own.0, sum.1 + own.1));
            if new == 0 {
                continue;
            }
            let line: Vec<&Word> = legacy().collect();
            match self.excess(block, &line, scorer.get_or_insert_with(|| self.scorer())) {
                excess @ ODD.. => {
                    odd.extend((new >= 2 && 3 * new >= count).then_some((excess, line)))
                }
                _ => line.iter().for_each(|word| self.familiar.add(&block[word.range.clone()])),
            }
        }
        odd
    }

    /// Gives the oddest lines a contest of their own, whose winners become classes.
    fn look_for_strangers(&mut self, block: &[u8], words: &[Word]) {
        if self.legacy().is_empty() {
            return;
        }
        let mut odd = self.odd_lines(block, words);
        odd.sort_by(|one, other| other.0.total_cmp(&one.0));
        for (_, line) in odd {
            if self.contests_left == 0 {
                break;
            }
            // A class that an odder line brought in may explain this one too.
            if self.excess(block, &line, &self.scorer()) < ODD {
                continue;
            }
            let sample: Vec<_> = line.iter().map(|word| &block[word.range.clone()]).collect();
            let sample = sample.join(&b' ');
            // Lone letters and rare words are odd in any encoding, though one is always least so.
            let reads_well = |encoding: Encoding| {
                has_word(&encoding.decode(&sample))
                    && excess_in(encoding, block, &line, &Scorer::new(None)) < ODD
            };
            let guess = self.guess(&sample);
            let guess = guess.filter(|it| it.confidence >= SURE_ENOUGH && reads_well(it.encoding));
            let class = guess.map(|guess| Class { is_established: false, ..Class::of(guess) });
            if !class.is_some_and(|class| self.add(class)) {
                self.contests_left -= 1;
            }
        }
    }

    /// How much more than believable text some words cost, in the legacy class that suits them best.
    fn excess(&self, block: &[u8], words: &[&Word], scorer: &Scorer) -> f32 {
        let own = |class: usize| excess_in(self.all[class].encoding, block, words, scorer);
        self.legacy().map(own).fold(f32::MAX, f32::min)
    }
}

/// How much more than believable text some words cost in an encoding.
fn excess_in(encoding: Encoding, block: &[u8], words: &[&Word], scorer: &Scorer) -> f32 {
    let bytes = words.iter().flat_map(|word| &block[word.range.clone()]);
    let believable: f32 = bytes.map(|byte| BELIEVABLE[usize::from(byte.is_ascii())]).sum();
    let mut scorer = scorer.clone();
    let (base, mut faults) = (scorer.bits(), 0.0);
    for &word in words {
        let mut text = String::new();
        for token in tokens(encoding, Reader { block, word }.bytes()) {
            token.push_lossy(&mut text);
            faults += if token.is_invalid() { ODD } else { 0.0 };
        }
        text.push(' ');
        scorer.push(&text);
    }
    scorer.bits() - base + faults - believable
}

/// Java and Oracle write a character beyond U+FFFF as two surrogates of three bytes each.
fn has_surrogate_pair(word: &[u8]) -> bool {
    let is_pair = |at: usize| {
        matches!(word[at..], [0xED, 0xA0..=0xAF, 0x80..=0xBF, 0xED, 0xB0..=0xBF, 0x80..=0xBF, ..])
    };
    word.len() >= 6 && (0..word.len()).any(is_pair)
}
