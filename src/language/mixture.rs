//! Text comes in kinds, and costs what it does in the kind that suits it best.
//!
//! Prose is priced by its spelling. Each other kind takes a share of its words beyond ASCII as
//! [`Step`]s, at the costs in `assets/model/kinds.txt`, and the rest as prose:
//!
//! ```text
//! bits(text) = min over kinds [ start + Σ words min(as_prose + bits in prose, as_steps + Σ steps) ]
//! ```
//!
//! No step costs more than about 12 bits and its choice, so any text has a bounded cost. A word that
//! comes again costs [`REPEATED_WORD`] and its ASCII in every kind, and so is no evidence for any reading.

use std::sync::LazyLock;

use super::Scorer;
use super::steps::{Context, EVENTS, Group, History, Step};

/// The kinds besides prose.
pub const KINDS: [&str; 6] = ["names", "lists", "charts", "drawings", "code", "unknown"];
const REPEATED_WORD: f32 = 4.0;
const REMEMBERED_WORDS: usize = 32;

/// A cost for each of the [`KINDS`].
pub type ByKind = [f32; KINDS.len()];

/// The trained costs, in bits, in the order of their file.
#[derive(Clone)]
pub struct Costs {
    /// See [`History::step`].
    pub groups: [f32; Group::NAMES.len()],
    /// For a text to be of a kind rather than prose.
    pub start: ByKind,
    /// For one of its words to be written as prose, and as steps.
    pub as_prose: ByKind,
    pub as_steps: ByKind,
    pub steps: [[ByKind; EVENTS]; Context::NAMES.len()],
}

pub static COSTS: LazyLock<Costs> = LazyLock::new(|| {
    let file = include_str!("../../assets/model/kinds.txt");
    let lines = file.lines().filter(|line| !line.starts_with('#'));
    let mut numbers = lines.flat_map(str::split_whitespace).filter_map(|it| it.parse().ok());
    let mut next = |_| numbers.next().expect("the table matches the code");
    let groups = std::array::from_fn(&mut next);
    let mut row = |_| std::array::from_fn(&mut next);
    let [start, as_prose, as_steps] = std::array::from_fn(&mut row);
    let steps = std::array::from_fn(|_| std::array::from_fn(&mut row));
    Costs { groups, start, as_prose, as_steps, steps }
});

/// What [`Reader`] finds in a text. A *word* here is a run of ASCII letters and of characters beyond
/// ASCII, with the character that ends it.
#[derive(Clone, Copy)]
pub enum Piece {
    /// So many words that are all ASCII. Every kind takes them as prose.
    AsciiWords(usize),
    /// A character of another word.
    Step(Step),
    /// The end of that word, and its bits in prose.
    End(f32),
    /// The end of a word that the text has had before, and the bits of prose that this saves.
    EndOfRepeat(f32),
}

/// A word beyond ASCII that has not ended.
#[derive(Clone, Copy)]
struct OpenWord {
    /// The bits of the prose before it.
    before: f32,
    hash: u32,
    /// The bits of the steps that are never free.
    kept: f32,
}

/// Cuts a text into [`Piece`]s.
#[derive(Clone)]
pub struct Reader {
    prose: Scorer,
    history: History,
    open: Option<OpenWord>,
    /// A ring of the hashes of such words, and how many have been put into it.
    words: [u32; REMEMBERED_WORDS],
    count: usize,
}

impl Reader {
    pub fn new(prose: Scorer) -> Self {
        Self { prose, history: History::EMPTY, open: None, words: [0; REMEMBERED_WORDS], count: 0 }
    }

    #[inline]
    pub fn read(&mut self, mut text: &str, costs: &Costs, mut take: impl FnMut(Piece)) {
        let is_letter = u8::is_ascii_alphabetic;
        while !text.is_empty() {
            if self.open.is_none() {
                let high = text.bytes().position(|byte| !byte.is_ascii());
                let letters = |at| text[..at].bytes().rev().take_while(is_letter).count();
                let (ascii, rest) = text.split_at(high.map_or(text.len(), |at| at - letters(at)));
                self.prose.push(ascii);
                let pairs = ascii.as_bytes().windows(2);
                take(Piece::AsciiWords(
                    pairs.filter(|pair| is_letter(&pair[0]) & !is_letter(&pair[1])).count(),
                ));
                if rest.is_empty() {
                    return;
                }
                text = rest;
            }
            let new = || OpenWord { before: self.prose.bits(), hash: 0, kept: 0.0 };
            let mut open = self.open.unwrap_or_else(new);
            let end = text.bytes().position(|byte| byte.is_ascii() && !is_letter(&byte));
            let (word, rest) = text.split_at(end.map_or(text.len(), |at| at + 1));
            self.prose.push(word);
            for character in word.chars() {
                let step = self.history.step(character, &costs.groups);
                open.kept += if step.is_never_free() { step.choice } else { 0.0 };
                take(Piece::Step(step));
            }
            let mix = |hash: u32, byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193);
            open.hash = word[..end.unwrap_or(word.len())].bytes().fold(open.hash, mix);
            self.open = end.is_none().then_some(open);
            if end.is_some() {
                let bits = self.prose.bits() - open.before;
                take(match self.has_had(open.hash) {
                    true => Piece::EndOfRepeat(bits - open.kept - REPEATED_WORD),
                    false => Piece::End(bits),
                });
            }
            text = rest;
        }
    }

    fn has_had(&mut self, hash: u32) -> bool {
        let has_had = self.words.contains(&hash);
        if !has_had {
            self.words[self.count % REMEMBERED_WORDS] = hash;
            self.count += 1;
        }
        has_had
    }
}

/// The running cost of a text of any kind.
#[derive(Clone)]
pub struct Mixture {
    reader: Reader,
    costs: &'static Costs,
    saved_by_repeats: f32,
    /// By how much each kind costs more than prose, up to the open word.
    beyond_prose: ByKind,
    /// The same if it takes all words beyond ASCII as steps.
    all_steps_beyond_prose: ByKind,
    /// The cost of the open word as steps.
    word: ByKind,
}

impl Mixture {
    /// `prose` has read nothing yet.
    pub fn new(prose: Scorer) -> Self {
        let (reader, costs) = (Reader::new(prose), &*COSTS);
        Self {
            reader,
            costs,
            saved_by_repeats: 0.0,
            beyond_prose: costs.start,
            all_steps_beyond_prose: costs.start,
            word: costs.as_steps,
        }
    }

    /// Adds text. It is best cut between words.
    pub fn push(&mut self, text: &str) {
        let Self { reader, costs, saved_by_repeats, beyond_prose, all_steps_beyond_prose, word } =
            self;
        reader.read(text, costs, |piece| match piece {
            Piece::AsciiWords(count) => {
                add(beyond_prose, costs.as_prose.map(|it| it * count as f32))
            }
            Piece::Step(Step { context, event, choice }) => {
                add(word, costs.steps[context as usize][event].map(|it| it + choice));
            }
            Piece::End(bits) => {
                add(all_steps_beyond_prose, word.map(|it| it - bits));
                add(
                    beyond_prose,
                    costs.beyond_prose(std::mem::replace(word, costs.as_steps), bits),
                );
            }
            Piece::EndOfRepeat(bits) => {
                (*saved_by_repeats, *word) = (*saved_by_repeats + bits, costs.as_steps);
            }
        });
    }

    /// The scorer of prose, which counts a word each time that it comes.
    pub fn prose(&self) -> &Scorer {
        &self.reader.prose
    }

    pub fn bits(&self) -> Bits {
        let (prose, mut beyond_prose) = (self.prose().bits(), self.beyond_prose);
        if let Some(OpenWord { before, .. }) = self.reader.open {
            add(&mut beyond_prose, self.costs.beyond_prose(self.word, prose - before));
        }
        let as_prose = prose - self.saved_by_repeats;
        let cheapest = |beyond: ByKind| as_prose + beyond.into_iter().fold(f32::MAX, f32::min);
        Bits {
            as_prose,
            as_steps: cheapest(self.all_steps_beyond_prose),
            least: as_prose.min(cheapest(beyond_prose)),
        }
    }
}

/// What a text costs.
#[derive(Clone, Copy, Debug, Default)]
pub struct Bits {
    pub as_prose: f32,
    /// If none of the words beyond ASCII that have ended is prose. Good prose costs far less than this.
    pub as_steps: f32,
    /// In the kind that suits it best.
    pub least: f32,
}

impl Costs {
    /// By how much a word costs more in each kind than in prose.
    fn beyond_prose(&self, as_steps: ByKind, in_prose: f32) -> ByKind {
        std::array::from_fn(|kind| self.as_prose[kind].min(as_steps[kind] - in_prose))
    }
}

#[inline]
fn add(sums: &mut ByKind, costs: ByKind) {
    sums.iter_mut().zip(costs).for_each(|(sum, cost)| *sum += cost);
}
