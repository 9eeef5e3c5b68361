//! What the inspector is started on.

use anyhow::Result;

use super::document::{Document, Input};
use super::files::Files;
use super::inspect::Inspect;
use super::page::Page;
use super::pair::Pair;
use super::shell::Shell;
use crate::encoding::Encoding;
use crate::workbench::files::Origin;

pub enum Subject {
    /// With the offset to start at.
    One(Input, u64),
    /// The sample, with the tour's steps above it.
    Tour(Input, u64),
    Two([Input; 2]),
    /// `encoding` is that of a folder's files, or of a zip's names.
    Files {
        name: String,
        origin: Origin,
        encoding: Option<Encoding>,
    },
}

impl Subject {
    pub(super) fn page(self, shell: &mut Shell) -> Result<Box<dyn Page>> {
        let mut inspect = |input: Input, offset| -> Result<Inspect> {
            input.encoding.into_iter().for_each(|encoding| shell.keep_table(encoding));
            Ok(Inspect::new(Document::open(input)?, offset, shell.settings))
        };
        Ok(match self {
            Self::One(input, offset) => Box::new(inspect(input, offset)?),
            Self::Tour(input, offset) => Box::new(inspect(input, offset)?.with_tour()),
            Self::Files { name, origin, encoding } => {
                encoding.into_iter().for_each(|encoding| shell.keep_table(encoding));
                Box::new(Files::new(name, origin, encoding, shell))
            }
            Self::Two(inputs) => {
                inputs.iter().filter_map(|it| it.encoding).for_each(|it| shell.keep_table(it));
                Box::new(Pair::new(inputs, shell.settings)?)
            }
        })
    }
}
