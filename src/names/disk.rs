//! Names in folders: finding the garbled ones, and renaming them.

use std::collections::{HashMap, HashSet};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::Restored;
use super::restore::{self, Name};
use super::tidy::{Tidying, may_be_escaped, tidied};
use crate::diagnosis::is_walked;
use crate::encoding::Encoding;
use crate::rewrite::Journal;

/// A file, folder or link whose name should change.
#[derive(Clone, Debug)]
pub struct Entry {
    pub path: PathBuf,
    pub restored: Restored,
    /// The zip file that still has its name, if `unzip` has mangled that.
    pub archive: Option<PathBuf>,
}

/// The garbled names of `roots` and of all that is in them, the deepest first, so that children are renamed
/// before their folder.
///
/// No link is followed. What cannot be read goes to `unreadable`, and the search goes on.
pub fn entries(
    roots: &[&Path],
    given: Option<Encoding>,
    unreadable: impl FnMut(&Path, io::Error),
) -> Vec<Entry> {
    let mut found = entries_to_tidy(roots, given, &[], unreadable);
    found.retain(|entry| !entry.restored.is_unasked);
    found
}

/// The same with the names that are only untidy. Those of other kinds than `also` are to be left.
pub fn entries_to_tidy(
    roots: &[&Path],
    given: Option<Encoding>,
    also: &[Tidying],
    mut unreadable: impl FnMut(&Path, io::Error),
) -> Vec<Entry> {
    let mut search = Search::default();
    for root in roots {
        match fs::symlink_metadata(root) {
            Ok(metadata) => search.add_root(root, metadata.is_dir(), &mut unreadable),
            Err(error) => unreadable(root, error),
        }
    }
    search.add_neighbours();
    let names: Vec<_> = (search.seen.iter())
        .map(|it| (it.folder, Name { bytes: name_of(&it.path), is_marked: false }))
        .collect();
    let answers = restore::in_folders(&names, given);
    let mut claimed = HashSet::new();
    let mut found = Vec::new();
    for (seen, restored) in search.seen.into_iter().zip(answers) {
        let tidy = || tidied(name_of(&seen.path), restored, also, given);
        let Some(restored) = seen.is_asked_for.then(tidy).flatten() else { continue };
        let mut entry = Entry { path: seen.path, restored, archive: None };
        entry.restored.collides = entry.restored.hindrance().is_none()
            && (fs::symlink_metadata(entry.new_path()).is_ok()
                || !claimed.insert((seen.folder, entry.restored.name.clone())));
        found.push((search.depths[seen.folder], entry));
    }
    found.sort_by(|a, b| b.0.cmp(&a.0).then_with(|| a.1.path.cmp(&b.1.path)));
    let mut found: Vec<_> = found.into_iter().map(|it| it.1).collect();
    if given.is_none() {
        super::unzipped::mark(&mut found);
    }
    found
}

struct Seen {
    path: PathBuf,
    folder: usize,
    /// Whether it may be renamed, and is not only evidence.
    is_asked_for: bool,
}

/// Keeps only the names that are worth a look.
#[derive(Default)]
struct Search {
    seen: Vec<Seen>,
    /// The number of each folder that holds such a name, by its real path.
    folders: HashMap<PathBuf, usize>,
    /// The real path's depth, by folder number.
    depths: Vec<usize>,
    /// Roots may overlap, and spell one path in two ways.
    known: HashSet<(usize, Vec<u8>)>,
    parents_of_roots: HashSet<PathBuf>,
}

impl Search {
    fn add_root(
        &mut self,
        root: &Path,
        is_folder: bool,
        unreadable: &mut impl FnMut(&Path, io::Error),
    ) {
        // `a/.` and `a/` name `a`.
        let own: PathBuf = root.components().collect();
        if is_worth_a_look(name_of(&own)) {
            self.parents_of_roots.insert(folder_of(&own).to_owned());
            let number = self.number_of(folder_of(&own));
            self.add(own, number, true);
        }
        let mut waiting = Vec::from_iter((is_folder && is_walked(root)).then(|| root.to_owned()));
        while let Some(folder) = waiting.pop() {
            if let Err(error) = self.add_folder(&folder, true, &mut waiting) {
                unreadable(&folder, error);
            }
        }
    }

    /// The names beside a root are evidence for its own. Without them it is judged alone.
    fn add_neighbours(&mut self) {
        for folder in std::mem::take(&mut self.parents_of_roots) {
            let _ = self.add_folder(&folder, false, &mut Vec::new());
        }
    }

    fn add_folder(
        &mut self,
        folder: &Path,
        is_asked_for: bool,
        subfolders: &mut Vec<PathBuf>,
    ) -> io::Result<()> {
        let (mut children, waiting) = (Vec::new(), subfolders.len());
        for child in fs::read_dir(folder)? {
            let child = child?;
            let name = child.file_name();
            if child.file_type()?.is_dir() && is_walked(&child.path()) {
                subfolders.push(child.path());
            }
            children.extend(is_worth_a_look(name.as_encoded_bytes()).then(|| child.path()));
        }
        // The order of evidence must not depend on the file system.
        subfolders[waiting..].sort();
        children.sort();
        if !children.is_empty() {
            let number = self.number_of(folder);
            children.into_iter().for_each(|path| self.add(path, number, is_asked_for));
        }
        Ok(())
    }

    fn number_of(&mut self, folder: &Path) -> usize {
        let real = fs::canonicalize(folder).unwrap_or_else(|_| folder.to_owned());
        *self.folders.entry(real).or_insert_with_key(|real| {
            self.depths.push(real.components().count());
            self.depths.len() - 1
        })
    }

    fn add(&mut self, path: PathBuf, folder: usize, is_asked_for: bool) {
        if self.known.insert((folder, name_of(&path).to_vec())) {
            self.seen.push(Seen { path, folder, is_asked_for });
        }
    }
}

/// No mistake leaves a name plain ASCII, but escapes do.
fn is_worth_a_look(name: &[u8]) -> bool {
    !name.is_ascii() || may_be_escaped(name)
}

fn name_of(path: &Path) -> &[u8] {
    path.file_name().map_or(&[], OsStr::as_encoded_bytes)
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|parent| !parent.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

impl Entry {
    pub fn new_path(&self) -> PathBuf {
        self.path.with_file_name(&self.restored.name)
    }

    /// Gives it its restored name. If that is taken, this fails with `AlreadyExists`.
    pub fn rename(&self, journals: &[Journal]) -> io::Result<()> {
        let journal = journals.iter().find(|it| it.covers(&self.path));
        journal.ok_or(io::ErrorKind::NotFound)?.rename(&self.path, &self.restored.name)
    }
}

/// The journals that record the renaming of `entries`: one for each outermost root. A root that is
/// renamed itself is on record in the folder around it.
pub fn journals(roots: &[&Path], entries: &[Entry]) -> Vec<Journal> {
    let home = |root: &&Path| match entries.iter().any(|it| it.path == **root) {
        true => root.parent().unwrap_or(root).to_owned(),
        false => root.to_path_buf(),
    };
    let mut homes: Vec<_> = roots.iter().map(home).collect();
    homes.sort_by_key(|home| home.components().count());
    homes.iter().map(|home| Journal::new(home, "names")).collect()
}
