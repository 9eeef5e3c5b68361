//! What the inspector is started on.

use anyhow::Result;

use super::document::{Document, Input};
use super::files::Files;
use super::inspect::Inspect;
use super::page::Page;
use super::pair::Pair;
use super::shell::Shell;
use crate::encoding::Encoding;
use crate::rewrite::Original;
use crate::workbench::files::Origin;

pub enum Subject {
    /// With the offset to start at.
    One(Input, u64),
    /// The built-in lessons.
    Lessons,
    Two(Box<[Input; 2]>),
    /// `encoding` is that of a folder's files, or of an archive's names.
    Files {
        name: String,
        origin: Origin,
        encoding: Option<Encoding>,
        /// The archive on disk.
        archive: Option<Original>,
    },
}

impl Subject {
    pub(super) fn page(self, shell: &mut Shell) -> Result<Box<dyn Page>> {
        Ok(match self {
            Self::One(input, offset) => {
                input.encoding.into_iter().for_each(|encoding| shell.keep_table(encoding));
                Box::new(Inspect::new(Document::open(input)?, offset, shell.settings)?)
            }
            Self::Lessons => Box::new(Inspect::of_lesson(Default::default(), shell.settings)?),
            Self::Files { name, origin, encoding, archive } => {
                encoding.into_iter().for_each(|encoding| shell.keep_table(encoding));
                Box::new(Files::new(name, origin, encoding, shell).of_archive(archive, None))
            }
            Self::Two(inputs) => {
                inputs.iter().filter_map(|it| it.encoding).for_each(|it| shell.keep_table(it));
                Box::new(Pair::new(*inputs, shell.settings)?)
            }
        })
    }
}
