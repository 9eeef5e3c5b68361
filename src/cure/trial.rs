//! Tries a language's code on the places that `fix` repairs, to tell whether it does as well.

use super::code::Language;
use crate::encoding::{Encoding, builtin};
use crate::escape::hidden_text;
use crate::fix::{Cause, Edit};
use crate::mojibake::{Chain, Mistake};

/// Further places are not tried.
const MOST_PLACES: u64 = 100_000;

/// How the code for one chain fares.
pub struct Trial {
    pub chain: Chain,
    pub restored: u64,
    pub missed: u64,
    /// The first place that it does not restore.
    pub first_miss: Option<Edit>,
}

pub struct Trials {
    pub language: Language,
    all: Vec<Trial>,
}

impl Trials {
    pub fn new(language: Language) -> Self {
        Self { language, all: Vec::new() }
    }

    pub fn add(&mut self, edit: &Edit) {
        let Cause::Mojibake(chain) = &edit.cause else { return };
        if !edit.applied || self.all.iter().map(Trial::places).sum::<u64>() == MOST_PLACES {
            return;
        }
        let is_same = |it: &Trial| it.chain.mistakes().eq(chain.mistakes());
        let index = self.all.iter().position(is_same).unwrap_or_else(|| {
            let chain = chain.mistakes().fold(Chain::default(), Chain::then);
            self.all.push(Trial { chain, restored: 0, missed: 0, first_miss: None });
            self.all.len() - 1
        });
        // A program gets the values of a structured file without their escapes.
        let read = |spelled: &str| {
            let value = edit.field.as_ref().and_then(|_| hidden_text(spelled));
            value.unwrap_or_else(|| spelled.to_owned())
        };
        let gives = |seen: &str, text: &str| {
            undone(self.language, chain, seen).is_some_and(|it| it == text)
        };
        let is_restored = !edit.lossy
            && (gives(&edit.seen, &edit.text) || gives(&read(&edit.seen), &read(&edit.text)));
        let trial = &mut self.all[index];
        if is_restored {
            trial.restored += 1;
        } else {
            trial.missed += 1;
            trial.first_miss.get_or_insert_with(|| edit.clone());
        }
    }

    /// One for each chain, that with the most restored places first.
    pub fn ranked(&self) -> Vec<&Trial> {
        let mut all = Vec::from_iter(&self.all);
        all.sort_by_key(|it| std::cmp::Reverse((it.restored, it.missed)));
        all
    }
}

impl Trial {
    pub fn places(&self) -> u64 {
        self.restored + self.missed
    }
}

/// What the language's code makes of a text; `None` if it fails.
fn undone(language: Language, chain: &Chain, seen: &str) -> Option<String> {
    chain.mistakes().rev().try_fold(seen.to_owned(), |text, Mistake { written, read }| {
        let bytes = encoded(&text, read)?;
        let earlier = written.decode(&bytes);
        let has_gap = |text: &str, encoding, is_encoded| {
            language
                .gaps(encoding, is_encoded)
                .iter()
                .any(|gap| text.contains(|c| gap.contains(&c)))
        };
        let is_whole = !written.tokens(&bytes).any(|token| token.is_invalid())
            && !has_gap(&text, read, true)
            && !has_gap(&earlier, written, false);
        is_whole.then_some(earlier)
    })
}

/// Windows' GBK also has the user-defined areas, which ours leaves to gb18030.
fn encoded(text: &str, encoding: Encoding) -> Option<Vec<u8>> {
    if encoding != builtin("GBK") {
        return encoding.encode(text).ok();
    }
    let pair = |own: &str| builtin("gb18030").encode(own).ok().filter(|it| it.len() == 2);
    let codes =
        text.split_inclusive(|_| true).map(|it| encoding.encode(it).ok().or_else(|| pair(it)));
    Some(codes.collect::<Option<Vec<_>>>()?.concat())
}
