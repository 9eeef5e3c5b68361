//! How a problem came about: the steps from the text that was meant to the text that is seen.

use std::io;
use std::ops::Range;

use super::list::{Kind, Problem};
use crate::cure::culprits;
use crate::encoding::Encoding;
use crate::messages::{Phrase, phrase};
use crate::mojibake::{Chain, Link, Mistake, Step};
use crate::scan::suspicious::{CONTEXT, Scanner};
use crate::scan::{Atlas, Passage};

/// How far text is looked for, to show what a false declaration does to it.
const EXAMPLE_REACH: u64 = 16 << 10;
const EXAMPLE_CHARACTERS: usize = 8;

#[derive(Clone, Default)]
pub struct Story {
    pub steps: Vec<Step>,
    /// What the steps do not say, and how to stop it at the source.
    pub notes: Vec<Phrase>,
    /// What `fix --chain` can replay.
    pub chain: Option<Chain>,
}

/// `before` was written as `bytes`, which are read in another encoding.
fn misreading(before: &str, written: Encoding, bytes: &[u8], read: Encoding) -> Step {
    let (link, after) = (Link::Misread(Mistake { written, read }), read.decode(bytes));
    Step {
        link,
        before: before.to_owned(),
        bytes: bytes.iter().copied().map(Some).collect(),
        after,
    }
}

impl Story {
    pub fn of_chain(chain: &Chain, steps: Vec<Step>) -> Self {
        let culprits = culprits(chain).into_iter().map(|culprit| phrase!("culprit-line", culprit));
        let notes = std::iter::once(chain.advice_phrase()).chain(culprits).collect();
        // A loss alone leaves nothing to undo.
        Self { steps, notes, chain: chain.mistakes().next().map(|_| chain.clone()) }
    }

    /// Of bytes that are sound text in `written`, and are shown in another encoding.
    pub fn of_encoding(bytes: &[u8], written: Encoding, shown: Encoding) -> Self {
        let steps =
            (written != shown).then(|| misreading(&written.decode(bytes), written, bytes, shown));
        Self { steps: Vec::from_iter(steps), ..Self::default() }
    }

    /// Of a problem if it is of this kind. `range` is where its bytes are in `atlas`.
    pub fn of_problem(
        kind: &Kind,
        problem: &Problem,
        range: &Range<u64>,
        atlas: &Atlas,
    ) -> io::Result<Self> {
        let bytes = atlas.source.read(range.start, (range.end - range.start) as usize)?;
        let shown = atlas.encoding();
        let seen = problem.readable(&problem.decoded_from().unwrap_or(shown).decode(&bytes));
        let told = |notes| Self { notes, ..Self::default() };
        Ok(match kind {
            Kind::Mojibake(chain) => Self::of_chain(chain, chain.steps(&seen)),
            &Kind::Encoding(written) => {
                let note = phrase!("story-encoding", written, shown);
                Self { notes: vec![note], ..Self::of_encoding(&bytes, written, shown) }
            }
            Kind::Declaration => Self::of_declaration(&seen, atlas)?,
            Kind::Length => told(vec![phrase!("story-length")]),
            Kind::CutShort => {
                let note = phrase!("story-cut-short");
                told(
                    note_at(atlas, range.start + u64::from(problem.lead))?
                        .into_iter()
                        .chain([note])
                        .collect(),
                )
            }
            Kind::Invalid | Kind::LookAlike | Kind::Suspicious(_) => {
                told(Vec::from_iter(note_at(atlas, range.start + u64::from(problem.lead))?))
            }
        })
    }

    fn of_declaration(label: &str, atlas: &Atlas) -> io::Result<Self> {
        let (actual, head) = (atlas.encoding(), Passage::read(atlas, 0..EXAMPLE_REACH)?.text);
        let beyond_ascii = head.chars().skip_while(char::is_ascii).take_while(|c| !c.is_ascii());
        let example: String = beyond_ascii.take(EXAMPLE_CHARACTERS).collect();
        let bytes = actual.encode(&example).ok().filter(|bytes| !bytes.is_empty());
        let step = label
            .parse()
            .ok()
            .zip(bytes)
            .map(|(declared, bytes)| misreading(&example, actual, &bytes, declared));
        let note = phrase!("story-declaration", label, actual);
        Ok(Self { steps: Vec::from_iter(step), notes: vec![note], chain: None })
    }
}

/// Why the bytes at `offset` are invalid or suspicious, if they are.
pub fn note_at(atlas: &Atlas, offset: u64) -> io::Result<Option<Phrase>> {
    let window = atlas.window(offset.saturating_sub(CONTEXT)..offset + CONTEXT)?;
    let chunk = window.chunk();
    let Some(token) = chunk.tokens().find(|token| token.contains(offset)) else { return Ok(None) };
    if let Some(fault) = chunk.subject(token).fault() {
        return Ok(Some(fault.phrase));
    }
    let mut scanner = Scanner::new(atlas.encoding());
    if token.chars().any(|c| c == '\n' || c == '\r') {
        scanner.first_line_end = atlas.first_line_end()?;
    }
    let suspicions = chunk.suspicions(&mut scanner);
    Ok(suspicions
        .iter()
        .find(|found| found.range.contains(&token.offset))
        .map(|found| found.phrase()))
}
