//! The garbled names in a folder's table, and their repair.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};

use super::{FileList, Location, Outcome};
use crate::explain::printable_name;
use crate::messages::{Phrase, phrase};
use crate::names::{self, Hindrance, Links, Restored};
use crate::rewrite::Journal;
use crate::scan::Watch;

/// What is wrong with a file's name, or with that of a folder on its path.
#[derive(Clone)]
pub struct NameFault {
    pub phrase: Phrase,
    pub is_certain: bool,
}

pub(super) fn hindrance_of(restored: &Restored) -> Option<Phrase> {
    Some(match restored.hindrance()? {
        Hindrance::Unzipped => phrase!("name-unzipped"),
        Hindrance::Lossy => phrase!("name-lossy"),
        Hindrance::Doubtful => phrase!("name-doubtful"),
        Hindrance::Collision => phrase!("name-taken"),
        Hindrance::Unasked => return None,
    })
}

impl NameFault {
    /// An archive's members are listed by their restored names, so there the cause is what is left to say.
    pub(super) fn of(restored: &Restored, shows_name: bool) -> Self {
        let cause =
            restored.chain.as_ref().map_or(restored.encoding.into(), |chain| chain.phrase());
        let what = if shows_name { printable_name(&restored.name).into() } else { cause };
        let what = Phrase::list([what].into_iter().chain(hindrance_of(restored)));
        Self { phrase: phrase!("name-fault", what), is_certain: restored.is_needed() }
    }
}

/// A path and the folders above it, up to but without `folder`.
fn parts<'a>(path: &'a Path, folder: &'a Path) -> impl Iterator<Item = &'a Path> {
    path.ancestors().take_while(move |part| *part != folder && part.starts_with(folder))
}

impl FileList {
    pub(super) fn examine_names(&self, folder: &Path) {
        // A name that cannot be read has been reported by the walk already.
        let entries = self.garbled_names.get_or_init(|| names::entries(&[folder], None, |_, _| {}));
        let by_path: HashMap<&Path, _> =
            entries.iter().map(|it| (it.path.as_path(), &it.restored)).collect();
        self.change(|files| {
            for file in files {
                if let Location::Path(path) = &file.location {
                    let nearest = parts(path, folder).find_map(|part| by_path.get(part));
                    file.name_fault = nearest.map(|restored| NameFault::of(restored, true));
                }
            }
        });
    }

    /// Gives these files, and the folders on their paths, their restored names, as `names --apply` does.
    pub(super) fn rename(
        &self,
        indices: &[usize],
        folder: &Path,
        journal: Option<&Journal>,
        watch: &Watch,
    ) -> Vec<(Outcome, String)> {
        let path_of = |&index: &usize| match self.get(index).location {
            Location::Path(path) => Some(path),
            Location::Member(..) => None,
        };
        let paths: Vec<PathBuf> = indices.iter().filter_map(path_of).collect();
        let wanted: HashSet<&Path> = paths.iter().flat_map(|path| parts(path, folder)).collect();
        let entries = self
            .garbled_names
            .get()
            .into_iter()
            .flatten()
            .filter(|it| wanted.contains(it.path.as_path()));
        let sure =
            entries.clone().filter(|it| journal.is_some() && it.restored.hindrance().is_none());
        let mut links = Links::find(&[folder], sure);
        let rename = |entry: &names::Entry| {
            let name = printable_name(&entry.restored.name);
            let renamed = || {
                journal.map_or(Ok(()), |journal| journal.rename(&entry.path, &entry.restored.name))
            };
            let outcome = match hindrance_of(&entry.restored)
                .map_or_else(|| renamed().map_err(|it| Phrase::term(it.to_string())), Err)
            {
                Ok(()) => {
                    links.note_renamed(entry);
                    Outcome::Changed(format!("→ {name}").into())
                }
                Err(why) => Outcome::Refused(Phrase::list([name.into(), why])),
            };
            (outcome, printable_name(entry.path.strip_prefix(folder).unwrap_or(&entry.path)))
        };
        let mut outcomes: Vec<_> =
            entries.take_while(|_| !watch.is_cancelled()).map(rename).collect();
        let failed = links.mend(journal.map_or(&[], std::slice::from_ref));
        outcomes.extend(
            failed.filter_map(|(path, it)| {
                Some((Outcome::refused(&it.err()?), printable_name(path)))
            }),
        );
        outcomes
    }
}
