//! The encoding in which to show an input that nobody has named one for.

use crate::detect::{Basis, Detection};
use crate::encoding::Encoding;

impl Detection {
    /// Binary data and plain ASCII are read as UTF-8, which is the least surprise if more follows.
    pub(crate) fn encoding_to_read(&self) -> Encoding {
        let is_plain = matches!(self.basis, Basis::Ascii | Basis::Empty);
        self.encoding.filter(|_| !is_plain).unwrap_or(Encoding::UTF_8)
    }
}
