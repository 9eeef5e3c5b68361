//! Taking a problem's offer into an edited version of its input.

use std::io;
use std::ops::Range;

use super::list::{Offer, Problem, ProblemList};
use crate::encoding::{Encoder, Encoding, Unencodable};
use crate::scan::{Atlas, Passage, Watch};
use crate::source::{Draft, Fate, Source, Version};

/// How much of the text after an edit is read, to see that it is the same.
const CHECKED: u64 = 32;

/// Why an edit is not made.
#[derive(Debug, thiserror::Error)]
pub enum Declined {
    #[error(transparent)]
    Lacking(#[from] Unencodable),
    #[error("that would upset {0}'s shifts; save as UTF-8 first, or type hex")]
    Shifts(Encoding),
    #[error("this place was edited by hand; U undoes that")]
    Edited,
    #[error("nothing can bring this back; r in the panes overwrites it")]
    Lost,
    #[error(transparent)]
    Read(#[from] io::Error),
}

/// What has been done about a problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Standing {
    Open,
    /// With the index of the offer.
    Accepted(usize),
    /// Something else has been written there.
    Edited,
}

/// Which open problems are accepted together.
pub enum Batch {
    Sure,
    /// Doubtful ones too.
    Cause(String),
}

pub struct Taken {
    pub version: Version,
    pub count: u64,
    /// Why the first one that was left out could not be taken.
    pub refusal: Option<String>,
}

/// The bytes of a text within an input, so without a BOM. A character that is lacking is named.
pub fn spell(text: &str, encoding: Encoding) -> Result<Vec<u8>, Declined> {
    let mut bytes = Vec::new();
    let mut encoder = Encoder::new(encoding);
    encoder.push_str(text, &mut bytes)?;
    encoder.finish(&mut bytes);
    Ok(bytes)
}

/// The bytes that make `range` of `atlas` read as `text`, and leave what follows as it reads now.
pub fn spell_within(text: &str, range: &Range<u64>, atlas: &Atlas) -> Result<Vec<u8>, Declined> {
    let encoding = atlas.encoding();
    let bytes = spell(text, encoding)?;
    if encoding.codec().is_stateful() {
        let edited = Draft::new(atlas.source.clone()).splice(range.clone(), &bytes).source();
        let read_end = range.start + bytes.len() as u64 + CHECKED;
        let found = Passage::read(&Atlas::new(edited, encoding)?, range.start..read_end)?.text;
        let expected =
            text.to_owned() + &Passage::read(atlas, range.end..range.end + CHECKED)?.text;
        if found != expected {
            return Err(Declined::Shifts(encoding));
        }
    }
    Ok(bytes)
}

/// `version` with what taking an offer rests on, which decides whether a save keeps a backup.
pub(super) fn with_grounds(version: Version, problem: &Problem, _: &Offer) -> Version {
    Version { is_guess: true, is_lossy: version.is_lossy || problem.is_lossy, ..version }
}

impl ProblemList {
    pub fn standing(&self, problem: &Problem, draft: &Draft) -> Standing {
        match draft.fate(&problem.range) {
            Fate::Untouched => Standing::Open,
            Fate::Disturbed => Standing::Edited,
            Fate::Replaced(bytes) => {
                let is_it =
                    |it: &Offer| spell(&it.text, self.encoding()).is_ok_and(|it| it == bytes);
                problem.offers.iter().position(is_it).map_or(Standing::Edited, Standing::Accepted)
            }
        }
    }

    fn atlas(&self, original: &Source) -> io::Result<Atlas> {
        Atlas::new(original.clone(), self.encoding())
    }

    /// The version in which a problem has this offer, or its own bytes again for `None`.
    pub fn accept(
        &self,
        problem: &Problem,
        offer: Option<usize>,
        base: &Version,
    ) -> Result<Version, Declined> {
        let (range, draft) = (problem.range.clone(), &base.draft);
        // Setting drops whole edits, which may reach far beyond the problem.
        if draft.fate(&range) == Fate::Disturbed {
            return Err(Declined::Edited);
        }
        let place = draft.edited_offset(range.start);
        let Some(index) = offer else {
            return Ok(Version { draft: draft.set(range, None), place, ..*base });
        };
        let offer = problem.offers.get(index).ok_or(Declined::Lost)?;
        let bytes = spell_within(&offer.text, &range, &self.atlas(draft.original())?)?;
        let version = Version { draft: draft.set(range, Some(&bytes)), place, ..*base };
        Ok(with_grounds(version, problem, offer))
    }

    /// Takes the first offer of each open problem of a batch. `among` has rising indices.
    pub fn accept_all(
        &self,
        batch: &Batch,
        among: Option<&[u32]>,
        base: &Version,
        watch: &Watch,
    ) -> io::Result<Taken> {
        let is_wanted = |index: usize, problem: &Problem| {
            let is_in_batch = match batch {
                Batch::Sure => problem.is_sure,
                Batch::Cause(cause) => problem.cause == *cause,
            };
            is_in_batch
                && among.is_none_or(|among| among.binary_search(&(index as u32)).is_ok())
                && base.draft.fate(&problem.range) == Fate::Untouched
        };
        let atlas = self.atlas(base.draft.original())?;
        let mut taken = Taken { version: base.clone(), count: 0, refusal: None };
        let mut failure = None;
        let problems =
            self.all(watch).map_while(|it| it.map_err(|error| failure = Some(error)).ok());
        let replacements = problems.filter_map(|(index, problem)| {
            let offer = problem.offers.first().filter(|_| is_wanted(index, &problem))?;
            let bytes = spell_within(&offer.text, &problem.range, &atlas).map_err(|why| {
                taken.refusal.get_or_insert_with(|| format!("line {}: {why}", problem.line));
            });
            let bytes = bytes.ok()?;
            if taken.count == 0 {
                taken.version.place = base.draft.edited_offset(problem.range.start);
            }
            taken.version = with_grounds(taken.version.clone(), &problem, offer);
            taken.count += 1;
            Some((problem.range, bytes))
        });
        let draft = base.draft.set_all(replacements);
        taken.version.draft = draft;
        failure.map_or(Ok(taken), Err)
    }
}
