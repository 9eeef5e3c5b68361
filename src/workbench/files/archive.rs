//! Repairs the names and the members of a zip or a tar file, and writes it back whole.

use std::fs::{self, File};
use std::io::{self, Read};
use std::path::Path;

use super::batch::treat;
use super::names::hindrance_of;
use super::{FileList, Location, Outcome, Treatment};
use crate::confidence::Grounds;
use crate::container::{MemberUpdate, Spool};
use crate::diagnosis::{Clues, HEAD};
use crate::explain::printable_name;
use crate::messages::{Phrase, phrase};
use crate::names::{Archive, Member};
use crate::rewrite::{Backup, Guard, Method, Original, Refusal};
use crate::scan::Watch;

/// What becomes of an archive: a change for each member, their new contents, and the words for that.
struct Plan {
    changes: Vec<MemberUpdate>,
    contents: Spool,
    outcomes: Vec<(Outcome, String)>,
}

impl FileList {
    /// All names are restored together, since a folder must have one name in all of its members.
    pub(super) fn treat_archive(
        &self,
        file: &Original,
        indices: &[usize],
        treatment: Treatment,
        is_dry_run: bool,
        watch: &Watch,
    ) -> Vec<(Outcome, String)> {
        let Some(archive) = self.archive.get() else { return Vec::new() };
        let number_of = |&index: &usize| match self.get(index).location {
            Location::Member(number, _) => Some(number),
            Location::Path(_) => None,
        };
        let numbers: Vec<usize> = indices.iter().filter_map(number_of).collect();
        let run = || {
            let Plan { changes, contents, outcomes } =
                Plan::new(archive, &numbers, treatment, watch)?;
            let has_changes = outcomes.iter().any(|it| matches!(it.0, Outcome::Changed(_)));
            if has_changes && archive.file.is_signed() {
                return Err(io::Error::other(phrase!("batch-archive-signed")).into());
            }
            if has_changes && !is_dry_run {
                let mut new = Guard::default().reopen(file.clone())?;
                archive.file.write(&changes, &watch.guard(&contents.into_source()?), &mut new)?;
                new.finish(Grounds { is_guess: true, ..Grounds::CERTAIN }, Method::ByFormat)?;
            }
            Result::<_, Refusal>::Ok(outcomes)
        };
        run().unwrap_or_else(|why| vec![(Outcome::refused(&why), printable_name(file.path()))])
    }
}

impl Plan {
    fn new(
        archive: &Archive,
        numbers: &[usize],
        treatment: Treatment,
        watch: &Watch,
    ) -> io::Result<Self> {
        let changes = vec![MemberUpdate::default(); archive.members().count()];
        let mut plan = Self { changes, contents: Spool::new()?, outcomes: Vec::new() };
        if treatment != Treatment::Convert {
            archive.members().enumerate().for_each(|(number, member)| plan.rename(number, member));
        }
        if treatment != Treatment::Rename {
            let folder = tempfile::tempdir()?;
            archive.file.unpack_each(numbers, &mut |number, bytes| {
                if watch.advance(1).is_break() {
                    return Err(io::Error::other(phrase!("cancelled")));
                }
                let name = archive.member(number).name();
                let path = folder.path().join(stand_in_for(&name));
                let outcome = bytes.and_then(|it| plan.rewrite(number, it, &path, treatment));
                plan.outcomes.push((
                    outcome.unwrap_or_else(|why| Outcome::refused(&why)),
                    printable_name(name),
                ));
                Ok(())
            })?;
        }
        Ok(plan)
    }

    fn rename(&mut self, number: usize, member: Member) {
        self.changes[number] = member.change();
        for restored in [member.restored, member.restored_link].into_iter().flatten() {
            let renamed =
                || Outcome::Changed(phrase!("name-fault", what = printable_name(&restored.name)));
            let outcome = hindrance_of(restored).map_or_else(renamed, Outcome::Refused);
            self.outcomes.push((outcome, printable_name(member.name())));
        }
        if member.lacks_mark {
            self.outcomes.push((
                Outcome::Changed(phrase!("batch-name-marked")),
                printable_name(member.name()),
            ));
        }
    }

    /// A member is treated as a file at `path` would be, and so under the same laws.
    fn rewrite(
        &mut self,
        number: usize,
        bytes: &mut dyn Read,
        path: &Path,
        treatment: Treatment,
    ) -> io::Result<Outcome> {
        let mut head = Vec::new();
        bytes.take(HEAD as u64).read_to_end(&mut head)?;
        if Clues::named(Some(path)).is_binary(&head) {
            return Ok(Outcome::Same);
        }
        io::copy(&mut head.chain(bytes), &mut File::create(path)?)?;
        let guard = Guard { backup: Backup::Never, ..Guard::default() };
        let outcome = treat(path, None, treatment == Treatment::Repair, guard);
        if matches!(outcome, Ok(Outcome::Changed(_))) {
            let start = self.contents.size();
            io::copy(&mut File::open(path)?, &mut self.contents)?;
            self.changes[number].contents = Some(start..self.contents.size());
        }
        fs::remove_file(path)?;
        Ok(outcome.unwrap_or_else(|why| Outcome::refused(&why)))
    }
}

/// A harmless file name that tells the same format as a member's.
fn stand_in_for(name: &str) -> String {
    let extension = Path::new(name).extension().and_then(|it| it.to_str());
    let is_harmless =
        |it: &&str| it.len() <= 16 && it.bytes().all(|byte| byte.is_ascii_alphanumeric());
    extension.filter(is_harmless).map_or("member".to_owned(), |it| format!("member.{it}"))
}

impl Outcome {
    pub(super) fn refused(why: &dyn std::fmt::Display) -> Self {
        Self::Refused(Phrase::term(why.to_string()))
    }
}
