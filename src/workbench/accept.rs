//! Carrying out what the user decides about problems, in an edited version of their input.

use std::collections::HashMap;
use std::io;
use std::ops::Range;

use super::decisions::{Decision, Decisions};
use super::list::{Offer, Problem, ProblemList};

use crate::encoding::{Encoder, Encoding, Unencodable};
use crate::explain::properties::describe;
use crate::messages::{Phrase, phrase};
use crate::scan::{Atlas, Passage, Watch};
use crate::source::{Draft, Fate, Version};

/// How much of the text after an edit is read, to see that it is the same.
const CHECKED: u64 = 32;
/// A row's standing is judged by this many of its places.
const PLACES_SAMPLED: usize = 256;
/// Rows that are kept in memory while a ruling goes through the places.
const ROWS_CACHED: usize = 4096;

/// What has been done about a row.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    Rejected,
    /// With the text that stands there now.
    Accepted(String),
    /// Something else has been written over it.
    Edited,
    /// Its places differ.
    InPart,
}

/// What a ruling is about.
#[derive(Clone, Copy)]
pub enum Target {
    Row(usize),
    Cause(usize),
    All,
}

#[derive(Clone)]
pub enum Ruling {
    /// Takes each open proposal that is sure, and that has not been rejected.
    AcceptSure,
    /// Takes doubtful ones too. Of a cause, it leaves the rows that have been rejected.
    Accept,
    /// As `Accept`, but if nothing is left to accept, it takes all back.
    Toggle,
    Withdraw,
    /// Takes back what was accepted, and keeps `AcceptSure` away. A second time, it is lifted.
    Reject,
    /// Reads the bytes in this encoding.
    Reread(Encoding),
    /// Writes this text.
    Write(Offer),
}

/// The outcome of a ruling.
pub struct Ruled {
    pub version: Version,
    pub decisions: Decisions,
    pub decision: Option<Decision>,
    /// The places that have changed.
    pub count: u64,
    /// Why the first one that was left out could not be changed.
    pub refusal: Option<Phrase>,
}

/// What a ruling does to the places of one row.
enum Effect {
    Keep,
    Restore,
    /// Only to those that are open.
    Fill(Offer),
    Overwrite(Offer),
    Refuse(Phrase),
}

pub fn lacking(Unencodable { encoding, character, .. }: Unencodable) -> Phrase {
    phrase!("declined-lacking", encoding, character = describe(character))
}

pub fn nothing_to_offer() -> Phrase {
    phrase!("declined-lost")
}

fn edited_by_hand() -> Phrase {
    phrase!("declined-edited")
}

/// The bytes of a text within an input, so without a BOM. A character that is lacking is named.
pub fn spell(text: &str, encoding: Encoding) -> Result<Vec<u8>, Phrase> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(encoding);
    encoder.push_str(text, &mut bytes).map_err(lacking)?;
    encoder.finish(&mut bytes);
    Ok(bytes)
}

/// The bytes that make `range` of `atlas` read as `text`, and leave what follows as it reads now.
pub fn spell_within(text: &str, range: &Range<u64>, atlas: &Atlas) -> Result<Vec<u8>, Phrase> {
    let encoding = atlas.encoding();
    let bytes = spell(text, encoding)?;
    let reads_right = || -> io::Result<bool> {
        let edited = Draft::new(atlas.source.clone()).splice(range.clone(), &bytes).source();
        let read_end = range.start + bytes.len() as u64 + CHECKED;
        let found = Passage::read(&Atlas::new(edited, encoding)?, range.start..read_end)?.text;
        Ok(found == text.to_owned() + &Passage::read(atlas, range.end..range.end + CHECKED)?.text)
    };
    if encoding.codec().is_stateful() && !reads_right().map_err(|error| error.to_string())? {
        return Err(phrase!("declined-shifts", encoding));
    }
    Ok(bytes)
}

/// Notes that a version rests on a repair, so that saving it keeps a backup.
pub(super) fn note_grounds(version: &mut Version, problem: &Problem) {
    version.is_guess = true;
    version.is_lossy |= problem.is_lossy;
}

impl ProblemList {
    pub fn standing(
        &self,
        row: usize,
        problem: &Problem,
        draft: &Draft,
        decisions: &Decisions,
    ) -> Standing {
        let mut fates =
            self.spots_of(row, 0, PLACES_SAMPLED).into_iter().map(|it| draft.fate(&it.range));
        let first = fates.next().unwrap_or(Fate::Untouched);
        match &first {
            _ if fates.any(|fate| fate != first) => Standing::InPart,
            Fate::Untouched if decisions.rejects(problem) => Standing::Rejected,
            Fate::Untouched => Standing::Open,
            Fate::Disturbed => Standing::Edited,
            Fate::Replaced(bytes) => Standing::Accepted(self.encoding().decode(bytes)),
        }
    }

    /// The version in which only the place `problem.range` has this offer.
    pub fn accept_at(
        &self,
        problem: &Problem,
        offer: &Offer,
        base: &Version,
    ) -> Result<Version, Phrase> {
        let (range, draft) = (problem.range.clone(), &base.draft);
        // Setting drops whole edits, which may reach far beyond the problem.
        if draft.fate(&range) == Fate::Disturbed {
            return Err(edited_by_hand());
        }
        let atlas =
            Atlas::new(draft.original().clone(), self.encoding()).map_err(|it| it.to_string())?;
        let (bytes, place) =
            (spell_within(&offer.text, &range, &atlas)?, draft.edited_offset(range.start));
        let mut version = Version { draft: draft.set(range, Some(&bytes)), place, ..*base };
        note_grounds(&mut version, problem);
        Ok(version)
    }
}

/// A ruling, with all that it is carried out on.
pub struct Case<'a> {
    pub list: &'a ProblemList,
    pub target: Target,
    /// The rows that a filter lets through, in rising order.
    pub among: Option<&'a [u32]>,
    pub base: &'a Version,
    pub decisions: &'a Decisions,
}

impl Case<'_> {
    pub fn rule(&self, ruling: &Ruling, watch: &Watch) -> io::Result<Ruled> {
        let subject = match self.target {
            Target::Row(row) => Some(self.list.get(row)?),
            Target::Cause(_) | Target::All => None,
        };
        let is_rejected = match (self.target, &subject) {
            (Target::Cause(cause), _) => {
                self.decisions.rejects_cause(&self.list.tally(cause).cause)
            }
            (_, row) => {
                row.as_ref().is_some_and(|it| self.decisions.of_row(it) == Some(Decision::Rejected))
            }
        };
        let decision = match ruling {
            Ruling::AcceptSure | Ruling::Withdraw => None,
            Ruling::Accept | Ruling::Toggle => Some(Decision::Accepted),
            Ruling::Reject => (!is_rejected).then_some(Decision::Rejected),
            Ruling::Reread(encoding) | Ruling::Write(Offer { reading: Some(encoding), .. }) => {
                Some(Decision::Reread(*encoding))
            }
            Ruling::Write(_) => Some(Decision::Retyped),
        };
        // To choose the encoding that was proposed is to accept the proposal.
        let proposal = subject.clone().or(match self.target {
            Target::Cause(cause) => Some(self.list.get(self.list.tally(cause).first_row)?),
            _ => None,
        });
        let agrees = |problem: &Problem| match self.change_for(problem, ruling) {
            Ok(Effect::Overwrite(offer)) => {
                problem.offers.first().is_some_and(|it| it.text == offer.text)
            }
            _ => false,
        };
        let decision =
            if proposal.as_ref().is_some_and(agrees) { Some(Decision::Accepted) } else { decision };

        let mut ruled = self.change_places(ruling, watch)?;
        if matches!(ruling, Ruling::Toggle) && ruled.count == 0 {
            let withdrawn = self.rule(&Ruling::Withdraw, watch)?;
            return Ok(if withdrawn.count > 0 { withdrawn } else { ruled });
        }
        ruled.decision = decision;
        ruled.decisions = match (self.target, subject, self.among) {
            (_, Some(row), _) => self.decisions.with(&row.cause, Some(row.key), decision),
            (Target::Cause(cause), _, None) => {
                self.decisions.with(&self.list.tally(cause).cause, None, decision)
            }
            // Under a filter, a rejection must not reach the rows that are hidden.
            (Target::Cause(cause), _, Some(rows)) if matches!(ruling, Ruling::Reject) => {
                let own = rows
                    .iter()
                    .map(|&row| row as usize)
                    .filter(|&row| self.list.cause_of(row) == cause);
                let keys =
                    own.map(|row| Ok(self.list.get(row)?.key)).collect::<io::Result<Vec<_>>>()?;
                self.decisions.with_all(&self.list.tally(cause).cause, &keys, decision)
            }
            _ => self.decisions.clone(),
        };
        Ok(ruled)
    }

    fn change_for(&self, problem: &Problem, ruling: &Ruling) -> io::Result<Effect> {
        let own_decision =
            self.decisions.of_row(problem).filter(|_| !matches!(self.target, Target::Row(_)));
        let proposal = || {
            problem.offers.first().cloned().map_or(Effect::Refuse(nothing_to_offer()), Effect::Fill)
        };
        Ok(match ruling {
            Ruling::Withdraw | Ruling::Reject => Effect::Restore,
            Ruling::AcceptSure if !problem.is_sure || self.decisions.rejects(problem) => {
                Effect::Keep
            }
            _ if own_decision.is_some_and(|it| it != Decision::Accepted) => Effect::Keep,
            Ruling::Accept | Ruling::Toggle
                if !matches!(self.target, Target::Row(_)) && problem.held_back.is_some() =>
            {
                Effect::Refuse(phrase!("declined-held-back"))
            }
            Ruling::AcceptSure | Ruling::Accept | Ruling::Toggle => proposal(),
            Ruling::Write(offer) => Effect::Overwrite(offer.clone()),
            &Ruling::Reread(encoding) => {
                self.list.reread(problem, encoding)?.map_or_else(Effect::Refuse, Effect::Overwrite)
            }
        })
    }

    fn is_about(&self, row: usize) -> bool {
        let is_shown = || self.among.is_none_or(|among| among.binary_search(&(row as u32)).is_ok());
        match self.target {
            Target::Row(own) => own == row,
            Target::Cause(cause) => self.list.cause_of(row) == cause && is_shown(),
            Target::All => is_shown(),
        }
    }

    fn change_places(&self, ruling: &Ruling, watch: &Watch) -> io::Result<Ruled> {
        let draft = &self.base.draft;
        let atlas = Atlas::new(draft.original().clone(), self.list.encoding())?;
        let (version, decisions) = (self.base.clone(), self.decisions.clone());
        let mut ruled = Ruled { version, decisions, decision: None, count: 0, refusal: None };
        let (mut cached, mut first, mut failure) = (HashMap::new(), None, None);
        // `None` leaves the place as it is.
        let mut new_bytes = |row: usize,
                             range: &Range<u64>|
         -> io::Result<Option<Option<Vec<u8>>>> {
            if !cached.contains_key(&row) {
                if cached.len() >= ROWS_CACHED {
                    cached.clear();
                }
                let problem = self.decisions.weigh(self.list.get(row)?);
                cached.insert(row, (self.change_for(&problem, ruling)?, problem));
            }
            let ((change, problem), fate) = (&cached[&row], draft.fate(range));
            first.get_or_insert(range.start);
            let bytes = match (change, &fate) {
                (Effect::Restore, Fate::Replaced(_)) => Ok(None),
                (Effect::Keep | Effect::Restore, _)
                | (Effect::Fill(_) | Effect::Refuse(_), Fate::Replaced(_)) => return Ok(None),
                (_, Fate::Disturbed) if matches!(ruling, Ruling::AcceptSure) => return Ok(None),
                (_, Fate::Disturbed) => Err(edited_by_hand()),
                (Effect::Refuse(why), _) => Err(why.clone()),
                (Effect::Fill(offer) | Effect::Overwrite(offer), _) => {
                    let bytes = spell_within(&offer.text, range, &atlas);
                    bytes.inspect(|_| note_grounds(&mut ruled.version, problem)).map(Some)
                }
            };
            ruled.count += u64::from(bytes.is_ok());
            Ok(bytes
                .map_err(|why| {
                    let line = problem.line.to_string();
                    ruled.refusal.get_or_insert(phrase!("at-line", line, why));
                })
                .ok())
        };
        let spots = self.list.all_spots().take_while(|_| !watch.is_cancelled());
        let changes = spots.filter(|spot| self.is_about(spot.row)).map_while(|spot| {
            let bytes =
                new_bytes(spot.row, &spot.range).map_err(|error| failure = Some(error)).ok()?;
            Some(bytes.map(|bytes| (spot.range, bytes)))
        });
        let edited = draft.set_all(changes.flatten());
        ruled.version.draft = edited;
        ruled.version.place = first.map_or(self.base.place, |offset| draft.edited_offset(offset));
        failure.map_or(Ok(ruled), Err)
    }
}
