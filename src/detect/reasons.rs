//! Why each candidate won or lost, in words. Nothing here runs unless someone asks.

use super::answer::{Basis, Candidate, Detection};
use crate::encoding::Encoding;
use crate::language::{self, Language};

const PREVIEW_BEFORE: usize = 10;
const PREVIEW_LENGTH: usize = 32;
/// Bytes of the sample from which the language is named.
const LANGUAGE_SAMPLE: usize = 8 << 10;

/// What speaks for or against one candidate. Its texts are not yet safe to print.
pub struct Reasons {
    /// A little of its text, from where it parts with the best reading.
    pub preview: String,
    pub language: Option<Language>,
    pub reason: String,
}

impl Detection {
    /// The reasons for or against one of this detection's candidates.
    pub(crate) fn reasons(&self, candidate: &Candidate) -> Reasons {
        let best = self.candidates[0].encoding;
        let text: Vec<char> = candidate.encoding.decode(&self.sample).chars().collect();
        let rival = if candidate.encoding == best {
            self.candidates.get(1).map(|it| it.encoding)
        } else {
            Some(best)
        };
        let other: Vec<char> =
            rival.map_or(String::new(), |rival| rival.decode(&self.sample)).chars().collect();
        let difference = text.iter().zip(&other).position(|(own, other)| own != other);
        let at = difference.or_else(|| text.iter().position(|c| !c.is_ascii())).unwrap_or(0);
        let line =
            text[..at].iter().rposition(|&c| c == '\n' || c == '\r').map_or(0, |end| end + 1);
        let shown = text[line.max(at.saturating_sub(PREVIEW_BEFORE))..].iter().take(PREVIEW_LENGTH);
        let preview: String =
            shown.map(|&c| if c.is_ascii_whitespace() { ' ' } else { c }).collect();
        let reason = match candidate.encoding == best {
            true => self.why_it_won(),
            false => self.why_it_lost(candidate, difference.map(|at| (text[at], other[at]))),
        };
        Reasons {
            preview: preview.trim().to_owned(),
            language: self.language_under(candidate.encoding),
            reason,
        }
    }

    /// The language of the text under an encoding.
    pub(crate) fn language_under(&self, encoding: Encoding) -> Option<Language> {
        language::identify(&encoding.decode(&self.sample[..self.sample.len().min(LANGUAGE_SAMPLE)]))
    }

    fn why_it_won(&self) -> String {
        let margin =
            self.candidates.get(1).and_then(|second| Some((second.encoding, second.behind?)));
        match (self.basis, margin) {
            _ if self.mixed => "most of the text outside ASCII is in it".to_owned(),
            (Basis::Empty, _) => "there are no bytes".to_owned(),
            (Basis::Ascii, _) => "every byte is ASCII".to_owned(),
            (Basis::Bom, _) => "the input starts with its byte order mark".to_owned(),
            (Basis::Declaration, _) => "the input declares it, and the bytes agree".to_owned(),
            (_, Some((second, bits))) => {
                format!("the likeliest text, {bits:.0} bits ahead of {second}")
            }
            _ => "too much has its structure for that to be chance".to_owned(),
        }
    }

    fn why_it_lost(&self, candidate: &Candidate, difference: Option<(char, char)>) -> String {
        let best = self.candidates[0].encoding;
        if self.parts.iter().any(|part| part.encoding == candidate.encoding) {
            return "right for the other part of the input".to_owned();
        }
        let faults =
            candidate.encoding.tokens(&self.sample).filter(|token| token.is_invalid()).count();
        let cause = match (faults, difference) {
            (1, _) => "1 invalid sequence".to_owned(),
            (2.., _) => format!("{faults} invalid sequences"),
            (0, Some((own, other))) => format!("reads '{own}' where {best} has '{other}'"),
            (0, None) => "a rarer encoding".to_owned(),
        };
        match candidate.behind.filter(|_| !self.mixed) {
            Some(bits) => format!("{cause}; {bits:.0} bits behind"),
            None => cause,
        }
    }
}
