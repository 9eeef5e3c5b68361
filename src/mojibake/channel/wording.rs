//! A chain in plain words.

use super::chain::{Chain, Link, Loss, Mistake};
use super::spoilers::Spoiler;
use crate::messages::{Phrase, phrase};

impl Chain {
    /// What happened, as one sentence.
    pub fn sentence(&self) -> String {
        self.phrase().to_string()
    }

    /// How to stop it at the source.
    pub fn advice(&self) -> String {
        self.advice_phrase().to_string()
    }

    pub(crate) fn phrase(&self) -> Phrase {
        let runs = self.links.chunk_by(|one, next| one == next).map(|run| match run.len() {
            1 => run[0].phrase(),
            2 => phrase!("chain-twice", link = run[0].phrase()),
            count => phrase!("chain-times", link = run[0].phrase(), count),
        });
        let links = runs.reduce(|first, next| phrase!("chain-then", first, next));
        let spoilers = Spoiler::ALL.iter().filter(|row| self.spoilers.has(row.0));
        Phrase::clauses(links.into_iter().chain(spoilers.map(|row| Phrase::term(row.1))))
    }

    pub(crate) fn advice_phrase(&self) -> Phrase {
        let advice = self.links.first().map(|first| first.advice()).unwrap_or_default();
        match self.mistakes().count() {
            ..2 => advice,
            _ => phrase!("advice-repeated", advice),
        }
    }
}

impl Link {
    fn phrase(self) -> Phrase {
        match self {
            Self::Misread(Mistake { written, read }) => phrase!("chain-misread", written, read),
            Self::Lost(Loss::Replaced) => phrase!("chain-replaced"),
            Self::Lost(Loss::QuestionMarks) => phrase!("chain-question-marks"),
            Self::Lost(Loss::DebugFill) => phrase!("chain-debug-fill"),
        }
    }

    fn advice(self) -> Phrase {
        let Mistake { written, read } = match self {
            Self::Misread(mistake) => mistake,
            Self::Lost(Loss::Replaced) => return phrase!("advice-replaced"),
            Self::Lost(Loss::QuestionMarks) => return phrase!("advice-question-marks"),
            Self::Lost(Loss::DebugFill) => return phrase!("advice-debug-fill"),
        };
        phrase!("advice-misread", read, written)
    }
}
