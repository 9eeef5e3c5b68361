//! The few things that happened to an input, each with how often.

use serde::ser::{Serialize, SerializeMap, Serializer};

use super::edit::{Cause, Edit};
use crate::encoding::Encoding;

/// Further causes are left out.
const MOST_CAUSES: usize = 1000;

/// One cause in one scope: a column, a JSON path, a mail part, or the text as a whole.
///
/// ```
/// let causes = mojiscope::Fixer::new().fix_text("JosÃ© GarcÃ­a\nMÃ¼ller\n").outcome.causes;
/// assert_eq!((causes[0].cause.sentence(), causes[0].count), ("UTF-8 read as windows-1252".into(), 2));
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct CauseCount {
    /// What happened.
    pub cause: Cause,
    /// What the bytes were decoded from, if that is not the target.
    pub encoding: Option<Encoding>,
    /// The scope, unless it is the whole text.
    pub field: Option<String>,
    /// Of cells if there is a field, else of lines.
    pub count: u64,
    /// That of its least sure edit.
    pub confidence: f64,
    /// The line or cell that was counted last.
    last: (u64, u64),
}

/// As `fix --json` prints it.
impl Serialize for CauseCount {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let chain =
            if let Cause::Mojibake(chain) = &self.cause { Some(chain.to_string()) } else { None };
        let mut object = serializer.serialize_map(None)?;
        object.serialize_entry("cause", self.cause.name())?;
        object.serialize_entry("chain", &chain)?;
        object.serialize_entry("encoding", &self.encoding.map(Encoding::name))?;
        object.serialize_entry("field", &self.field)?;
        object.serialize_entry("count", &self.count)?;
        object.serialize_entry("confidence", &self.confidence)?;
        object.end()
    }
}

/// The commonest first.
#[derive(Clone, Debug, Default)]
pub struct Causes(pub Vec<CauseCount>);

impl Causes {
    /// Counts an applied edit of the block at `block_offset`.
    pub fn add(&mut self, edit: &Edit, block_offset: u64) {
        let place = edit.cell.map_or((u64::MAX, edit.line), |cell| (block_offset, cell as u64));
        let is_same = |it: &CauseCount| {
            let is_same_cause = match (&it.cause, &edit.cause) {
                (Cause::Mojibake(one), Cause::Mojibake(other)) => one.has_links_of(other),
                (one, other) => one.name() == other.name(),
            };
            is_same_cause && it.encoding == edit.decoded_from && it.field == edit.field
        };
        let Some(mut index) = self.0.iter().position(is_same) else {
            let (cause, field) = (edit.cause.clone(), edit.field.clone());
            let (encoding, confidence) = (edit.decoded_from, edit.confidence);
            let is_room = self.0.len() < MOST_CAUSES;
            return self.0.extend(is_room.then_some(CauseCount {
                cause,
                encoding,
                field,
                count: 1,
                confidence,
                last: place,
            }));
        };
        let own = &mut self.0[index];
        own.count += u64::from(std::mem::replace(&mut own.last, place) != place);
        own.confidence = own.confidence.min(edit.confidence);
        while index > 0 && self.0[index - 1].count < self.0[index].count {
            self.0.swap(index - 1, index);
            index -= 1;
        }
    }
}
