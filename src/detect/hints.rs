//! What is known of an input besides its bytes.

use super::answer::Candidate;
use super::declaration::Declaration;
use super::priors::{self, Prior};
use crate::encoding::{Encoding, builtin};
use crate::language::Language;

/// What each later place in the list of allowed encodings costs.
const LATER_IN_LIST: f32 = 3.0;

#[derive(Clone, Debug, Default)]
pub struct Hints {
    /// The language that the text is probably in. It rules out none.
    pub language: Option<Language>,
    /// The only encodings to consider besides UTF-8, the likeliest first; empty for all.
    pub among: Vec<Encoding>,
    /// What the input, or something around it, says its encoding is.
    pub declared: Option<Encoding>,
    pub company: Company,
}

/// The legacy encodings of the texts around an input, or the one that its project's settings give it.
#[derive(Clone, Debug, Default)]
pub struct Company {
    pub encodings: Vec<Encoding>,
    /// Whether they are commoner there than UTF-8, and so speak for a reading of valid UTF-8 too.
    pub outweighs_utf8: bool,
}

impl Company {
    /// Whether it has this encoding, or a subset of it.
    pub(super) fn has(&self, encoding: Encoding) -> bool {
        let is_superset =
            |own: &Encoding| encoding != Encoding::UTF_8 && own.wider().any(|it| it == encoding);
        self.encodings.iter().any(|own| *own == encoding || is_superset(own))
    }
}

impl Hints {
    /// Also with what the start of an input declares, unless something around it has.
    pub fn with_declared(self, head: &[u8]) -> Self {
        Self { declared: self.declared.or_else(|| Some(Declaration::find(head)?.encoding)), ..self }
    }

    /// Whether something besides the bytes speaks for a reading.
    pub(super) fn vouches_for(&self, candidate: &Candidate) -> bool {
        let names = |it: Encoding| it == candidate.encoding || candidate.equivalent.contains(&it);
        self.declared.is_some_and(|declared| names(declared) || declared.wider().any(names))
            || self.company.outweighs_utf8 && self.company.encodings.iter().copied().any(names)
    }

    /// The encodings that may be an answer.
    pub(super) fn entrants(&self) -> Vec<&'static Prior> {
        let named = |encoding: &Encoding| priors::of(encoding.resolve(&[]));
        if !self.among.is_empty() {
            let always = [Encoding::UTF_8, const { builtin("US-ASCII") }];
            let unlisted = always.iter().filter(|it| !self.among.contains(it));
            return unlisted.chain(&self.among).map(named).collect();
        }
        let mut all: Vec<_> = priors::ALL.iter().collect();
        // A rare encoding is never guessed, but it is believed. A subset is read as its superset.
        let is_rare = |declared: &Encoding| {
            let is_same = |it: &&Prior| {
                it.encoding == *declared || declared.wider().any(|wider| wider == it.encoding)
            };
            !all.iter().any(is_same) && declared.codec().is_ascii_compatible()
        };
        let rare = self.declared.filter(is_rare);
        all.extend(rare.as_ref().map(named));
        all
    }

    /// The bits that it costs for a text to be in an encoding, before its bytes are seen.
    pub(super) fn prior_bits(&self, prior: &Prior) -> f32 {
        let place = self.among.iter().position(|&it| it == prior.encoding);
        place.map_or(prior.bits, |place| LATER_IN_LIST * place as f32)
    }
}
