//! What a text says about its own encoding, read as its author meant it and not as a browser would.
//!
//! Three tables hold the knowledge. `file_types` says which [`Place`]s each type of file has, and
//! what its reader assumes without a label. `places` says how the label is found in each. `names`
//! says how each reader spells the encodings. SQL and mail label each statement and part, so their
//! lexers in `format/` find those labels.

mod file_types;
pub mod names;
mod places;

use std::ops::Range;

pub use file_types::{FileType, Unlabelled};
pub use places::{Place, Stretch};

use crate::encoding::Encoding;

/// One label in a text.
#[derive(Clone)]
pub struct Declaration {
    pub encoding: Encoding,
    pub place: &'static Place,
    /// The bytes of the encoding's name.
    pub label: Range<usize>,
}

impl Declaration {
    /// The weightiest label at the start of a text of unknown type. It is evidence for the detector,
    /// and no ground for a change: see [`FileType::declarations`] for those.
    pub fn find(head: &[u8]) -> Option<Self> {
        let head = &head[..head.len().min(places::START)];
        let stretch = Stretch { bytes: head, is_first: true, is_last: false };
        places::search(&places::EVIDENCE, stretch).into_iter().next()
    }
}
