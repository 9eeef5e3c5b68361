//! What is found in a text: its repairs, made from the rounds that undo its damage.

use std::ops::Range;

use super::channel::LOST;
use super::channel::chain::{Chain, Link};
use super::channel::edited::Edited;
use super::channel::spans::{Span, follow};
use super::score::fill;

const MOST_RUNNERS_UP: usize = 4;

/// One damaged place, and what would stand there instead.
#[derive(Clone, Debug, PartialEq)]
pub struct Repair {
    /// In bytes of the text that was given.
    pub range: Range<usize>,
    /// Has U+FFFD for what is lost. It equals what is there if the damage can only be reported.
    pub replacement: String,
    pub chain: Chain,
    /// The chance that `replacement` is right.
    pub confidence: f64,
    /// Whether something is lost for good.
    pub lossy: bool,
    pub guess: Option<Guess>,
    /// Other repairs of the same range, likeliest first.
    pub alternatives: Vec<String>,
}

/// A replacement with the likeliest characters in place of lost ones.
#[derive(Clone, Debug, PartialEq)]
pub struct Guess {
    pub replacement: String,
    /// How many characters are guessed.
    pub restored: usize,
    /// Other guesses at the whole replacement, likeliest first.
    pub runners_up: Vec<String>,
}

impl Repair {
    pub fn new(range: Range<usize>, replacement: String, chain: Chain, confidence: f64) -> Self {
        let lossy = replacement.contains(LOST);
        Self { range, replacement, chain, confidence, lossy, guess: None, alternatives: Vec::new() }
    }

    /// The same in a text that has this many more bytes before it.
    pub fn after(self, offset: usize) -> Self {
        Self { range: self.range.start + offset..self.range.end + offset, ..self }
    }
}

/// A text after some rounds, with the places that they have changed.
#[derive(Clone)]
pub struct Mended {
    pub edited: Edited,
    pub spans: Vec<Span>,
}

impl Mended {
    pub fn new(text: &str) -> Self {
        Self { edited: Edited { text: text.to_owned(), ..Edited::default() }, spans: Vec::new() }
    }

    /// Takes one more round, which undoes `link`.
    pub fn take(&mut self, link: Link, edited: Edited) {
        follow(&mut self.spans, link, &edited.edits);
        self.edited = edited;
    }

    /// Names `link` as the first thing that happened to each place that has U+FFFD.
    pub fn blame(&mut self, link: Link) {
        for span in &mut self.spans {
            if self.edited.text[span.repair.clone()].contains(LOST) {
                span.chain.prepend(link);
            }
        }
    }

    /// Its repairs. `rivals` are other results for the whole text, likeliest first.
    pub fn repairs(mut self, confidence: f64, rivals: &[String]) -> Vec<Repair> {
        let runners_up = fill::guess(&mut self.edited);
        let (gapped, end) = (self.edited.gapped(), self.edited.text.len());
        let repair = |Span { source, repair: place, chain }: Span| {
            let mut repair = Repair::new(source, gapped.marked(place.clone()), chain, confidence);
            if !rivals.is_empty() {
                let (before, after) =
                    (gapped.marked(0..place.start), gapped.marked(place.end..end));
                let own =
                    rivals.iter().filter_map(|it| it.strip_prefix(&before)?.strip_suffix(&after));
                repair.alternatives =
                    own.filter(|it| *it != repair.replacement).map(str::to_owned).collect();
            }
            let restored = gapped.gaps_in(place.clone()).iter().filter(|gap| gap.is_lost).count();
            let own = runners_up.iter().filter(|it| place.contains(&it.place.start));
            let respelled = own.take(MOST_RUNNERS_UP).map(|it| {
                let (before, after) = (place.start..it.place.start, it.place.end..place.end);
                format!("{}{}{}", &gapped.text[before], it.character, &gapped.text[after])
            });
            if restored > 0 {
                let replacement = gapped.text[place.clone()].to_owned();
                repair.guess =
                    Some(Guess { replacement, restored, runners_up: respelled.collect() });
            } else {
                repair.alternatives.extend(respelled.take(1));
            }
            repair
        };
        self.spans.into_iter().map(repair).collect()
    }
}
