//! A few bytes under other encodings, best first.

use std::io;

use super::decisions::Decisions;
use super::list::{Kind, Offer, Problem, ProblemList};
use crate::detect::Effort;
use crate::diagnosis::recognise;
use crate::encoding::Encoding;
use crate::language;
use crate::messages::{Phrase, phrase};
use crate::mojibake::Link;
use crate::source::Source;

/// Each text is charged this much for a byte that its encoding rejects.
const BITS_PER_ERROR: f32 = 1000.0;

#[derive(Clone)]
pub struct Reading {
    pub encoding: Encoding,
    pub text: String,
    /// Invalid sequences.
    pub errors: usize,
}

impl Reading {
    pub fn of(bytes: &[u8], encoding: Encoding) -> Self {
        let errors = encoding.tokens(bytes).filter(|token| token.is_invalid()).count();
        Self { encoding, text: encoding.decode(bytes), errors }
    }

    /// `None` if it would lose a byte.
    pub fn offer(self) -> Option<Offer> {
        (self.errors == 0).then(|| Offer { reading: Some(self.encoding), ..Offer::of(self.text) })
    }
}

/// The detector's candidates that read all of the bytes.
pub fn likely(bytes: &[u8]) -> io::Result<Vec<Reading>> {
    let detection = recognise(&Source::from_bytes(bytes.to_vec()), None, Effort::Glance)?;
    let readings = detection.candidates.iter().map(|it| Reading::of(bytes, it.encoding));
    Ok(readings.filter(|reading| reading.errors == 0).collect())
}

/// Under every encoding: the detector's candidates, then the others by how plausible their text is.
pub fn all(bytes: &[u8], tables: &[Encoding]) -> io::Result<Vec<Reading>> {
    let mut readings = likely(bytes)?;
    let others = tables.iter().copied().chain(Encoding::all());
    let others = others.filter(|&other| readings.iter().all(|known| known.encoding != other));
    let cost = |it: &Reading| language::cost(&it.text) + BITS_PER_ERROR * it.errors as f32;
    let mut others: Vec<_> =
        others.map(|it| Reading::of(bytes, it)).map(|it| (cost(&it), it)).collect();
    others.sort_by(|one, other| one.0.total_cmp(&other.0));
    readings.extend(others.into_iter().map(|it| it.1));
    Ok(readings)
}

impl ProblemList {
    /// The bytes that a row's text was written as. For mojibake they are those from before the
    /// first mistake, if none of them is lost.
    pub fn original_bytes(&self, problem: &Problem) -> io::Result<Vec<u8>> {
        let bytes = self.bytes_of(problem)?;
        let Kind::Mojibake(chain) = &problem.cause.kind else { return Ok(bytes) };
        let steps = chain.steps(
            &problem.readable(&problem.decoded_from().unwrap_or(self.encoding()).decode(&bytes)),
        );
        let first = steps.into_iter().find(|step| matches!(step.link, Link::Misread(_)));
        Ok(first.and_then(|step| step.bytes.into_iter().collect()).unwrap_or(bytes))
    }

    /// A row's bytes read in an encoding, as an offer, or why they cannot be.
    pub fn reread(
        &self,
        problem: &Problem,
        encoding: Encoding,
    ) -> io::Result<Result<Offer, Phrase>> {
        if self.changes_a_length(problem)? {
            return Ok(Err(phrase!("declined-length")));
        }
        let offer = Reading::of(&self.original_bytes(problem)?, encoding).offer();
        Ok(offer.map(|it| problem.writable(it)).ok_or(phrase!("declined-not-that", encoding)))
    }

    /// The repair of a serialized string starts at its length: `16:"cafÃ©…` becomes `12:"café…`.
    fn changes_a_length(&self, problem: &Problem) -> io::Result<bool> {
        let length_in = |text: &[u8]| {
            let digits = text.iter().take_while(|byte| byte.is_ascii_digit()).count();
            (digits > 0 && text.get(digits) == Some(&b':')).then(|| text[..digits].to_vec())
        };
        let new = problem.offers.first().and_then(|offer| length_in(offer.text.as_bytes()));
        Ok(problem.cause.kind == Kind::Length
            || new.is_some() && new != length_in(&self.bytes_of(problem)?))
    }

    /// Gives a row a second offer from another encoding: the one that the user has preferred for
    /// its kind, else, if the row is not sure, the next likeliest.
    pub fn add_alternative(&self, problem: &mut Problem, decisions: &Decisions) -> io::Result<()> {
        let rival = decisions.rival_of(&problem.cause.kind);
        let lacks_one = match problem.cause.kind {
            Kind::Encoding(_) | Kind::Mojibake(_) => {
                !problem.is_sure
                    && !problem.is_lossy
                    && problem.held_back.is_none()
                    && problem.offers.len() == 1
            }
            Kind::Invalid | Kind::CutShort => true,
            _ => return Ok(()),
        };
        // Of mojibake that has lost something, the bytes are not those that were written.
        let rival = rival.filter(|_| !problem.is_lossy || lacks_one);
        if rival.is_none() && !lacks_one || self.changes_a_length(problem)? {
            return Ok(());
        }
        let (bytes, seen) =
            (self.original_bytes(problem)?, self.encoding().decode(&self.bytes_of(problem)?));
        let mut readings = Vec::from_iter(rival.map(|it| Reading::of(&bytes, it)));
        if lacks_one {
            // A word of a narrow text is not in UTF-16, however well two of its bytes pair up.
            let unit = self.encoding().codec().unit_length();
            readings.extend(
                likely(&bytes)?.into_iter().filter(|it| it.encoding.codec().unit_length() == unit),
            );
        }
        let is_new = |offer: &Offer| {
            offer.text != seen && problem.offers.iter().all(|it| it.text != offer.text)
        };
        if let Some(offer) = readings
            .into_iter()
            .filter_map(Reading::offer)
            .map(|it| problem.writable(it))
            .find(is_new)
        {
            problem.offers.insert(problem.offers.len().min(1), offer);
        }
        Ok(())
    }
}
