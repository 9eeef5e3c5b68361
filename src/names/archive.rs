//! The members of a zip or a tar file, under their restored names.

use std::io::{self, Write};
use std::ops::Deref;

use super::{Restored, Tidying, member_names};
use crate::container::{self, MemberUpdate};
use crate::encoding::Encoding;
use crate::source::Source;

pub struct Archive {
    pub file: container::Archive,
    /// In the order of the file's members.
    answers: Vec<member_names::Answer>,
}

/// A stored member, with what its names should be.
#[derive(Clone, Copy)]
pub struct Member<'a> {
    member: &'a container::Member,
    /// What the whole path should be, if it is not that already.
    pub restored: Option<&'a Restored>,
    /// The same for the target of a link.
    pub restored_link: Option<&'a Restored>,
    /// Whether its name is sound UTF-8 that Windows will misread, since nothing marks it so.
    pub lacks_mark: bool,
}

impl Deref for Member<'_> {
    type Target = container::Member;

    fn deref(&self) -> &Self::Target {
        self.member
    }
}

impl Member<'_> {
    /// The best that is known of its path, doubtful or not. It is not safe to print as it is.
    pub fn name(&self) -> String {
        let stored = || String::from_utf8_lossy(&self.stored).into_owned();
        self.restored.filter(|it| !it.is_unasked).map_or_else(stored, |it| it.name.clone())
    }

    /// Its new names in a copy: those that have no hindrance.
    pub fn change(&self) -> MemberUpdate {
        let sure =
            |it: Option<&Restored>| Some(it.filter(|it| it.hindrance().is_none())?.name.clone());
        MemberUpdate {
            name: sure(self.restored).or_else(|| self.lacks_mark.then(|| self.name())),
            encoding: self.restored.filter(|it| !it.is_unasked).map(|it| it.encoding),
            link: sure(self.restored_link),
            contents: None,
        }
    }
}

impl Archive {
    /// Lists the members. `given` is the encoding of the names.
    pub fn open(source: Source, given: Option<Encoding>) -> io::Result<Self> {
        let file = container::Archive::open(source)?;
        Ok(Self { answers: member_names::restore(file.members(), given, None), file })
    }

    /// Also finds the names that are decomposed or escaped, and restores those of the kinds in `also`.
    pub fn open_to_tidy(
        source: Source,
        given: Option<Encoding>,
        also: &[Tidying],
    ) -> io::Result<Self> {
        let file = container::Archive::open(source)?;
        Ok(Self { answers: member_names::restore(file.members(), given, Some(also)), file })
    }

    pub fn member(&self, index: usize) -> Member<'_> {
        let (member, answer) = (&self.file.members()[index], &self.answers[index]);
        let is_unmarked = self.file.has_marks() && !member.is_marked && !member.stored.is_ascii();
        Member {
            member,
            restored: answer.name.as_ref(),
            restored_link: answer.link.as_ref(),
            lacks_mark: is_unmarked && answer.name.as_ref().is_none_or(|it| it.is_unasked),
        }
    }

    /// In the archive's order, folders included.
    pub fn members(&self) -> impl Iterator<Item = Member<'_>> {
        (0..self.answers.len()).map(|index| self.member(index))
    }

    /// Writes the archive with each name restored, unless it has a hindrance.
    pub fn write_copy(&self, out: &mut dyn Write) -> io::Result<()> {
        let changes: Vec<_> = self.members().map(|it| it.change()).collect();
        self.file.write(&changes, &Source::from_bytes(Vec::new()), out)
    }
}
