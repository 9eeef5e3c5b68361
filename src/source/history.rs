//! Every version of an input under edits, for undo and redo.

use super::{Draft, Source};

#[derive(Clone)]
pub struct Version {
    pub draft: Draft,
    /// Where it starts to differ from the version before it.
    pub place: u64,
    /// Whether some edit so far rests on a guess at a legacy encoding.
    pub is_guess: bool,
    /// Whether some edit so far gives up bytes that nothing could recover.
    pub is_lossy: bool,
}

impl Version {
    pub fn unedited(source: Source, place: u64) -> Self {
        Self { draft: Draft::new(source), place, is_guess: false, is_lossy: false }
    }
}

/// Each step is a version with notes of the caller's, which undo takes back along with it.
pub struct History<Notes> {
    earlier: Vec<(Version, Notes)>,
    current: (Version, Notes),
    undone: Vec<(Version, Notes)>,
    /// What was last read or written.
    saved: Source,
}

impl<Notes: Default> History<Notes> {
    pub fn new(source: Source) -> Self {
        let current = (Version::unedited(source.clone(), 0), Notes::default());
        Self { earlier: Vec::new(), current, undone: Vec::new(), saved: source }
    }

    pub fn current(&self) -> &Version {
        &self.current.0
    }

    pub fn notes(&self) -> &Notes {
        &self.current.1
    }

    pub fn saved(&self) -> &Source {
        &self.saved
    }

    pub fn is_unsaved(&self) -> bool {
        self.current().draft.is_edited() || !self.current().draft.original().is_same(&self.saved)
    }

    /// Takes a step.
    pub fn push(&mut self, version: Version, notes: Notes) {
        if version.draft.is_edited() {
            version.draft.original().pin();
        }
        self.earlier.push(std::mem::replace(&mut self.current, (version, notes)));
        self.undone.clear();
    }

    /// Makes the last step longer, so that one undo takes back a whole run of typing.
    pub fn amend(&mut self, version: Version) {
        self.current.0 = Version { place: version.place.min(self.current().place), ..version };
    }

    /// Returns where the bytes start to differ; `None` if there is nothing to undo.
    pub fn undo(&mut self) -> Option<u64> {
        let place = self.current().place;
        self.undone.push(std::mem::replace(&mut self.current, self.earlier.pop()?));
        Some(place)
    }

    pub fn redo(&mut self) -> Option<u64> {
        self.earlier.push(std::mem::replace(&mut self.current, self.undone.pop()?));
        Some(self.current().place)
    }

    /// `source` now holds the current bytes. Other versions still read the file that it replaced,
    /// which lives as long as it is open, so undo goes on past a save.
    pub fn note_saved(&mut self, source: Source) {
        self.current.0 = Version::unedited(source.clone(), self.current().place);
        self.saved = source;
    }
}
