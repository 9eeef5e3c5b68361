//! An input under edits. The original is only read; memory follows the edits alone.
//!
//! Offsets are of the edited bytes, unless their name says `original`.

use std::io::{self, Read};
use std::ops::Range;
use std::sync::{Arc, PoisonError, RwLock};

use super::patches::{Patch, Patches, Rest, Totals};
use super::{Source, Store};

const FEW_CHANGES: usize = if cfg!(test) { 3 } else { 256 };

/// One version of the bytes. It never changes: an edit makes another, which shares nearly all of it.
#[derive(Clone)]
pub struct Draft {
    original: Source,
    patches: Patches,
    /// Every byte that any version has added. It only grows.
    added: Arc<RwLock<Vec<u8>>>,
}

/// What has become of a range of the original.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Fate {
    Untouched,
    /// Exactly this range has given way to these bytes.
    Replaced(Vec<u8>),
    /// Other edits reach into it.
    Disturbed,
}

impl Draft {
    pub fn new(original: Source) -> Self {
        Self { original, patches: Patches::default(), added: Arc::default() }
    }

    pub fn original(&self) -> &Source {
        &self.original
    }

    /// The edited bytes.
    pub fn source(&self) -> Source {
        if self.is_edited() { Store::Edited(self.clone()).into() } else { self.original.clone() }
    }

    pub fn is_edited(&self) -> bool {
        self.totals().count > 0
    }

    pub fn totals(&self) -> Totals {
        self.patches.totals()
    }

    pub fn size(&self) -> u64 {
        let totals = self.totals();
        totals.edited_offset(self.original.size().max(totals.original_end))
    }

    fn store(&self, bytes: &[u8]) -> Range<u64> {
        let mut added = self.added.write().unwrap_or_else(PoisonError::into_inner);
        added.extend_from_slice(bytes);
        (added.len() - bytes.len()) as u64..added.len() as u64
    }

    fn with_stored<T>(&self, range: &Range<u64>, read: impl FnOnce(&[u8]) -> T) -> T {
        let added = self.added.read().unwrap_or_else(PoisonError::into_inner);
        read(&added[range.start as usize..range.end as usize])
    }

    fn with(&self, patches: Patches) -> Self {
        Self { patches, ..self.clone() }
    }

    /// The patches that end after `offset`.
    fn patches_after(&self, offset: u64) -> Rest<'_> {
        self.patches.after(|passed| passed.edited_end() <= offset)
    }

    /// The patches that overlap a range of the original, and all later ones.
    fn patches_from_original(&self, original: &Range<u64>) -> Rest<'_> {
        // An insertion belongs to an empty range at its place, and to no range beside it.
        if original.is_empty() {
            self.patches.after(|passed| passed.original_end < original.start)
        } else {
            self.patches.after(|passed| passed.original_end <= original.start)
        }
    }

    /// A version in which `bytes` stand in place of `range`.
    pub fn splice(&self, range: Range<u64>, bytes: &[u8]) -> Self {
        let mut rest = self.patches_after(range.start);
        let before = rest.passed;
        let touched = rest.by_ref().take_while(|(_, place)| place.start < range.end);
        let (mut passed, mut ends) = (before, None);
        for placed in touched {
            passed = passed.then(Totals::of(placed.0));
            let first = ends.map_or(placed.clone(), |(first, _)| first);
            ends = Some((first, placed));
        }

        // A patch that reaches out of the range keeps the added bytes that lie outside.
        let mut new = Vec::new();
        let typed = |original, added| Patch { original, added, is_typed: true };
        let start = match &ends {
            Some(((first, place), _)) if place.start < range.start => {
                let added = first.added.start..first.added.start + (range.start - place.start);
                new.push(typed(first.original.clone(), added));
                first.original.end
            }
            _ => before.original_offset(range.start),
        };
        let (end, tail) = match &ends {
            Some((_, (last, place))) if place.end > range.end => {
                (last.original.end, last.added.end - (place.end - range.end)..last.added.end)
            }
            _ => (passed.original_offset(range.end), 0..0),
        };
        new.push(typed(start..end, self.store(bytes)));
        new.push(typed(end..end, tail));
        new.retain(|patch| !patch.original.is_empty() || !patch.added.is_empty());
        self.with(self.patches.spliced(before.count..passed.count, &new))
    }

    pub fn fate(&self, original: &Range<u64>) -> Fate {
        let mut own = self.overlapping(original);
        match (own.next(), own.next()) {
            (None, _) => Fate::Untouched,
            (Some(only), None) if only.original == *original && !only.is_typed => {
                Fate::Replaced(self.with_stored(&only.added, <[u8]>::to_vec))
            }
            _ => Fate::Disturbed,
        }
    }

    fn overlapping<'a>(&'a self, original: &'a Range<u64>) -> impl Iterator<Item = &'a Patch> {
        let patches = self.patches_from_original(original).map(|(patch, _)| patch);
        let near = patches.take_while(|patch| patch.original.start <= original.end);
        near.filter(|patch| overlap(&patch.original, original))
    }

    /// A version in which a range of the original is replaced, or is itself again if `bytes` is
    /// `None`. Earlier edits that reach into the range are dropped whole.
    pub fn set(&self, original: Range<u64>, bytes: Option<&[u8]>) -> Self {
        let rest = self.patches_from_original(&original);
        let is_before = |patch: &Patch| {
            patch.original.end <= original.start && !overlap(&patch.original, &original)
        };
        let first = rest.passed.count + rest.take_while(|(patch, _)| is_before(patch)).count();
        let indices = first..first + self.overlapping(&original).count();
        let new = bytes.map(|bytes| Patch { original, added: self.store(bytes), is_typed: false });
        self.with(self.patches.spliced(indices, new.as_slice()))
    }

    /// As [`Self::set`] for many ranges, in one pass. They come in order and do not overlap. One
    /// that is [`Fate::Disturbed`] is left out.
    pub fn set_all(&self, changes: impl Iterator<Item = (Range<u64>, Option<Vec<u8>>)>) -> Self {
        let mut changes = changes.filter(|it| self.fate(&it.0) != Fate::Disturbed).fuse();
        // A few changes share the rest of the tree with this version, which keeps undo cheap.
        let few: Vec<_> = changes.by_ref().take(FEW_CHANGES).collect();
        if few.len() < FEW_CHANGES {
            return few
                .into_iter()
                .fold(self.clone(), |draft, it| draft.set(it.0, it.1.as_deref()));
        }
        let mut changes = few.into_iter().chain(changes).peekable();
        let mut old = self.patches.after(|_| false).map(|(patch, _)| patch.clone()).peekable();
        let place = |range: &Range<u64>| (range.start, range.end);
        let merged = std::iter::from_fn(|| {
            let next = changes.peek().map(|it| place(&it.0));
            let kept = old.next_if(|old| next.is_none_or(|next| place(&old.original) < next));
            if kept.is_some() {
                return Some(kept);
            }
            let (original, bytes) = changes.next()?;
            old.next_if(|old| old.original == original);
            Some(bytes.map(|bytes| Patch { original, added: self.store(&bytes), is_typed: false }))
        });
        self.with(merged.flatten().collect())
    }

    /// Where a byte of the original is now. If it was replaced, where its replacement starts.
    pub fn edited_offset(&self, original: u64) -> u64 {
        let mut rest = self.patches.after(|passed| passed.original_end <= original);
        let passed = rest.passed;
        passed.edited_offset(rest.next().map_or(original, |it| it.0.original.start.min(original)))
    }

    /// Where a byte was in the original. For an added one, where the bytes that it replaced start.
    pub fn original_offset(&self, offset: u64) -> u64 {
        let mut rest = self.patches_after(offset);
        let unpatched = rest.passed.original_offset(offset);
        rest.next().map_or(unpatched, |(patch, _)| patch.original.start.min(unpatched))
    }

    /// The added bytes that overlap `range`, in order. An empty range is the place of a deletion.
    pub fn changes(&self, range: Range<u64>) -> impl Iterator<Item = Range<u64>> {
        let rest = self.patches.after(|passed| passed.edited_end() < range.start);
        rest.map(|(_, place)| place).take_while(move |place| place.start <= range.end)
    }

    /// Fills `buffer`, which must lie within the edited bytes.
    pub(super) fn read_at(&self, buffer: &mut [u8], offset: u64) -> io::Result<usize> {
        let end = offset + buffer.len() as u64;
        let index = |at: u64| (at.clamp(offset, end) - offset) as usize;
        let mut rest = self.patches_after(offset);
        let mut original = Readahead { source: &self.original, bytes: Vec::new(), start: 0 };
        let mut at = offset;
        while at < end {
            let passed = rest.passed;
            let next = rest.next();
            let kept_end = next.as_ref().map_or(end, |(_, place)| place.start.clamp(at, end));
            if at < kept_end {
                let kept = &mut buffer[index(at)..index(kept_end)];
                original.read(passed.original_offset(at), kept, (end - at) as usize)?;
            }
            at = kept_end;
            if let Some((patch, place)) = next.filter(|_| at < end) {
                let own = &mut buffer[index(at)..index(place.end)];
                let skipped = (at - place.start) as usize;
                self.with_stored(&patch.added, |added| {
                    own.copy_from_slice(&added[skipped..][..own.len()]);
                });
                at = place.end;
            }
        }
        Ok(buffer.len())
    }
}

/// Equal ranges overlap even when empty; an empty one also overlaps a range that it lies inside.
fn overlap(a: &Range<u64>, b: &Range<u64>) -> bool {
    a == b || a.start < b.end && b.start < a.end
}

/// Serves the many short stretches between dense patches from one read of the original.
struct Readahead<'a> {
    source: &'a Source,
    bytes: Vec<u8>,
    start: u64,
}

impl Readahead<'_> {
    /// `wanted` is how many bytes the caller may come to need from `offset` on.
    fn read(&mut self, offset: u64, out: &mut [u8], wanted: usize) -> io::Result<()> {
        let shrunk = |error: io::Error| match error.kind() {
            io::ErrorKind::UnexpectedEof => io::Error::other("it has shrunk under the edits"),
            _ => error,
        };
        if offset + out.len() as u64 > self.start + self.bytes.len() as u64 {
            if 2 * out.len() >= wanted {
                return self.source.reader(offset).read_exact(out).map_err(shrunk);
            }
            (self.bytes, self.start) = (self.source.read(offset, wanted)?, offset);
        }
        (&self.bytes[(offset - self.start) as usize..]).read_exact(out).map_err(shrunk)
    }
}

#[cfg(test)]
mod tests {
    use fastrand::Rng;

    use super::*;

    fn draft(text: &str) -> Draft {
        Draft::new(Source::from_bytes(text.into()))
    }

    fn text(draft: &Draft) -> String {
        String::from_utf8(draft.source().read(0, usize::MAX).unwrap()).unwrap()
    }

    fn some_range(rng: &mut Rng, size: usize) -> Range<usize> {
        let start = rng.usize(..=size);
        let longest = if rng.u8(..20) == 0 { 200 } else { 4 };
        start..size.min(start + rng.usize(..longest))
    }

    #[test]
    fn every_version_agrees_with_a_plain_vector() {
        let mut rng = Rng::with_seed(13);
        for size in [0, 1, 40, 900] {
            let bytes: Vec<u8> = (0..size).map(|_| rng.u8(..)).collect();
            let mut versions = vec![(Draft::new(Source::from_bytes(bytes.clone())), bytes)];
            for _ in 0..600 {
                let (draft, mut bytes) = versions[versions.len() - 1].clone();
                let range = some_range(&mut rng, bytes.len());
                let new: Vec<u8> = (0..rng.usize(..9)).map(|_| rng.u8(..)).collect();
                let next = draft.splice(range.start as u64..range.end as u64, &new);
                bytes.splice(range, new);
                versions.push((next, bytes));
            }
            for (draft, bytes) in &versions {
                let (source, part) = (draft.source(), some_range(&mut rng, bytes.len()));
                assert_eq!(source.size(), bytes.len() as u64);
                assert_eq!(source.read(0, usize::MAX).unwrap(), *bytes);
                assert_eq!(source.read(part.start as u64, part.len()).unwrap(), bytes[part]);
            }
        }
    }

    #[test]
    fn ranges_of_the_original_are_set_and_restored_in_any_order() {
        let both = draft("one two three").set(8..13, Some(b"3")).set(0..3, Some(b"first"));
        assert_eq!(text(&both), "first two 3");
        assert_eq!((both.edited_offset(4), both.edited_offset(10)), (6, 10));
        assert_eq!((both.original_offset(6), both.original_offset(3)), (4, 0));
        assert_eq!(both.fate(&(8..13)), Fate::Replaced(b"3".to_vec()));
        assert_eq!((both.fate(&(3..8)), both.fate(&(2..5))), (Fate::Untouched, Fate::Disturbed));
        assert_eq!(text(&both.set(0..3, None)), "one two 3");

        let inserted = both.set(3..3, Some(b","));
        assert_eq!(text(&inserted), "first, two 3");
        assert_eq!(text(&inserted.set(0..3, None)), "one, two 3");
        assert_eq!(text(&inserted.set(3..3, None)), "first two 3");
    }

    #[test]
    fn setting_many_keeps_what_was_typed() {
        let typed = draft("a1 b2 c3").splice(4..5, b"two");
        let all = [1..2, 3..5, 6..7, 7..8].map(|range| (range, Some(b"#".to_vec())));
        let edited = typed.set_all(all.into_iter());
        assert_eq!(text(&edited), "a# btwo ##");
        let again = [(1..2, None), (6..7, None), (7..8, Some(b"#".to_vec()))];
        assert_eq!(text(&edited.set_all(again.into_iter())), "a1 btwo c#");
        assert_eq!(
            edited.splice(0..1, b"").changes(0..99).collect::<Vec<_>>(),
            [0..0, 0..1, 3..6, 7..8, 8..9]
        );
    }
}
