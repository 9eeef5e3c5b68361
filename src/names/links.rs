//! The symbolic links in a folder that lead through names which are about to change.

use std::collections::{HashMap, HashSet};
use std::ffi::OsString;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use super::Entry;
use crate::diagnosis::is_walked;
use crate::rewrite::Journal;

/// Take it before the first rename, while the links still resolve.
#[derive(Default)]
pub struct Links {
    links: Vec<Link>,
    /// The real place of each entry, by its path as it is spelled.
    places: HashMap<PathBuf, PathBuf>,
    /// The new name of each entry that has been renamed, by its real place.
    renamed: HashMap<PathBuf, String>,
}

struct Link {
    path: PathBuf,
    /// Each part of its target, with the real place that it names.
    steps: Vec<(OsString, Option<PathBuf>)>,
}

/// Where a name is, behind any links on the way to it. It may be a link itself.
fn real_place(path: &Path) -> Option<PathBuf> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty()).unwrap_or(Path::new("."));
    Some(folder.canonicalize().ok()?.join(path.file_name()?))
}

impl Links {
    pub fn find<'a>(roots: &[&Path], entries: impl Iterator<Item = &'a Entry>) -> Self {
        let places: HashMap<_, _> =
            entries.filter_map(|it| Some((it.path.clone(), real_place(&it.path)?))).collect();
        let changing: HashSet<&PathBuf> = places.values().collect();
        let (mut links, mut seen) = (Vec::new(), HashSet::new());
        let mut waiting: Vec<PathBuf> = roots.iter().map(|it| it.components().collect()).collect();
        while let Some(path) = waiting.pop().filter(|_| !changing.is_empty()) {
            if let Some(link) = Link::at(&path) {
                let is_affected =
                    link.steps.iter().flat_map(|it| &it.1).any(|it| changing.contains(it));
                links.extend((is_affected && seen.insert(real_place(&path))).then_some(link));
            } else if is_walked(&path) {
                // What cannot be read has been reported by the search for names.
                let children = path.read_dir().into_iter().flatten().flatten();
                let others = children.filter(|it| it.file_type().is_ok_and(|it| !it.is_file()));
                waiting.extend(others.map(|it| it.path()));
            }
        }
        links.sort_by(|one, other| one.path.cmp(&other.path));
        Self { links, places, renamed: HashMap::new() }
    }

    pub fn note_renamed(&mut self, entry: &Entry) {
        let place = self.places.get(&entry.path).cloned();
        self.renamed.extend(place.map(|it| (it, entry.restored.name.clone())));
    }

    /// Points each link at the new names. Gives its path, and its new target.
    pub fn mend<'a>(
        &'a self,
        journals: &'a [Journal],
    ) -> impl Iterator<Item = (PathBuf, io::Result<PathBuf>)> {
        let new_name = |place: Option<&PathBuf>| self.renamed.get(place?).map(OsString::from);
        self.links.iter().filter_map(move |link| {
            link.steps.iter().find(|it| new_name(it.1.as_ref()).is_some())?;
            let steps = link.steps.iter();
            let target: PathBuf =
                steps.map(|(old, place)| new_name(place.as_ref()).unwrap_or(old.clone())).collect();
            // The link and its folders may have been renamed too.
            let (mut old, mut path) = (PathBuf::new(), PathBuf::new());
            for part in &link.path {
                old.push(part);
                path.push(new_name(self.places.get(&old)).unwrap_or(part.to_owned()));
            }
            let journal = journals.iter().find(|it| it.covers(&path))?;
            let outcome = journal.relink(&path, &target).map(|()| target);
            Some((path, outcome))
        })
    }
}

impl Link {
    fn at(path: &Path) -> Option<Self> {
        let (target, mut reached) = (fs::read_link(path).ok()?, path.parent()?.to_owned());
        let step = |part: Component| {
            reached.push(part);
            let is_name = matches!(part, Component::Normal(_));
            (part.as_os_str().to_owned(), is_name.then(|| real_place(&reached)).flatten())
        };
        Some(Self { path: path.to_owned(), steps: target.components().map(step).collect() })
    }
}
