//! The charset of unescaped bytes: the one that was given, or the detector's.

pub(super) use crate::detect::LATIN_1;
use crate::detect::{Company, Snippets};
use crate::encoding::Encoding;

/// Serves all the stretches of bytes in one input.
#[derive(Default)]
pub struct Charsets {
    given: Option<Encoding>,
    snippets: Snippets,
}

impl Charsets {
    pub fn new(given: Option<Encoding>) -> Self {
        Self { given, ..Self::default() }
    }

    /// For an input whose escaped values have shown this together.
    pub fn among(company: Company) -> Self {
        Self { given: None, snippets: Snippets::among(company) }
    }

    pub(super) fn given(&self) -> Option<Encoding> {
        self.given
    }

    /// The charset of bytes that stand among ASCII text.
    pub(super) fn choose(&mut self, bytes: &[u8]) -> Encoding {
        self.given.unwrap_or_else(|| self.snippets.encoding_of(bytes))
    }
}
