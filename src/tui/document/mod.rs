//! One input: its edits, the encoding that it is read in, and all that is known about it so far.
//!
//! Offsets are those of the panes, unless their name says `original`: they count the edited bytes,
//! from the first one that is not skipped.

mod analysis;
mod edits;
mod listing;
mod strings;

use std::collections::HashMap;
use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::Context;

pub use analysis::Analysis;
pub use listing::Listing;
pub use strings::{MOST_STRINGS, Site, StringList, Strings};

use super::tasks::{Tag, Task, Workers};
use super::typed::Typed;
use super::words::say;
use crate::container::{Archive, Container, Reading};
use crate::detect::{Basis, Detection, Effort, Hints};
use crate::diagnosis::recognise;
use crate::encoding::{Encoding, Group};
use crate::explain::printable_name;
use crate::rewrite::Original;
use crate::scan::{Atlas, Watch};
use crate::source::{Arrival, History, LARGEST_PINNED, Opened, Source};
use crate::workbench::decisions::Decisions;
use crate::workbench::list::Scope;
use crate::workbench::records::Records;

/// Something to look at.
#[derive(Clone)]
pub struct Input {
    /// Safe to print.
    pub name: String,
    pub source: Source,
    /// The regular file that it is, as it was before it was opened.
    pub file: Option<Original>,
    /// The archive on disk that it was unpacked from.
    pub archive: Option<PathBuf>,
    /// What `source` is the contents of.
    pub container: Option<Container>,
    /// Detected if `None`.
    pub encoding: Option<Encoding>,
}

impl Input {
    pub fn of_bytes(name: impl Into<String>, bytes: Vec<u8>, encoding: Option<Encoding>) -> Self {
        Self {
            name: name.into(),
            source: Source::from_bytes(bytes),
            file: None,
            archive: None,
            container: None,
            encoding,
        }
    }

    pub fn of_file(path: &Path, encoding: Option<Encoding>) -> io::Result<Self> {
        let file = Original::of(path).map_err(io::Error::other)?;
        let source = Opened::path(path)?.buffer(crate::source::STREAM_LIMIT)?.source;
        Ok(Self {
            name: printable_name(path),
            source,
            file: Some(file),
            archive: None,
            container: None,
            encoding,
        })
    }

    /// Whether it opens as a table of members. An office document is a zip file too, but does not.
    pub fn is_archive(&self) -> bool {
        let name = self.file.as_ref().map_or(self.name.as_ref(), Original::path);
        self.container.is_none()
            && Archive::is_likely(&self.source, Some(name))
            && !Container::is_likely_transcribed(&self.source, name)
    }

    /// The contents of the container that it is, else itself. `keep` makes a stream seekable.
    pub fn unpacked(self, keep: impl FnOnce(Opened) -> io::Result<Source>) -> io::Result<Self> {
        let reading = Reading { encoding: self.encoding, hints: &Hints::default() };
        let container = match &self.file {
            Some(file) => Container::of_file(&self.source, file.path(), reading)?,
            None => Container::of_bytes(&self.source, self.name.as_ref(), reading)?,
        };
        let Some(container) = container else { return Ok(self) };
        // A container is written back in Unicode, so text in any other encoding is a problem.
        let unicode = container.has_transcript().then_some(Encoding::UTF_8);
        let (source, encoding) =
            (keep(container.contents()?)?, container.encoding(self.encoding).or(unicode));
        Ok(Self { source, encoding, container: Some(container), ..self })
    }
}

/// Why the encoding is the one it is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Choice {
    Detected,
    Chosen,
}

pub struct Document {
    /// Safe to print.
    pub name: String,
    pub file: Option<Original>,
    pub archive: Option<PathBuf>,
    pub container: Option<Container>,
    pub has_changed_on_disk: bool,
    /// Whether the view keeps to its end as it grows. Its problems are not listed meanwhile.
    pub is_followed: bool,
    /// Whether its edits may be dropped without asking.
    pub is_disposable: bool,
    /// The scratch line that these bytes come from.
    pub scratch: Option<Typed>,
    pub detection: Detection,
    pub choice: Choice,
    /// Bytes left out at the start, so that wide characters at an odd offset can be read.
    pub skipped: u64,
    pub analysis: Analysis,
    pub listing: Listing,
    pub strings: Strings,
    /// The length of its records, if the user has set one.
    record_length: Option<u16>,
    /// By their letters, as offsets of the original, so that they move with their text.
    marks: HashMap<char, u64>,
    history: History<Arc<Decisions>>,
    tag: Tag,
    detecting: Task<Detection>,
    /// The size at the last detection, and whether that one was final.
    detected: (u64, bool),
}

impl Document {
    pub fn open(
        Input { name, source, file, archive, container, encoding }: Input,
    ) -> io::Result<Self> {
        static OPENED: AtomicU64 = AtomicU64::new(1);
        let size = source.size();
        let detection = recognise(
            &source,
            Some(path_of(&name, file.as_ref(), container.as_ref())),
            Effort::Glance,
        )?;
        Ok(Self {
            name,
            file,
            archive,
            container,
            has_changed_on_disk: false,
            is_followed: false,
            record_length: None,
            marks: HashMap::new(),
            is_disposable: false,
            scratch: None,
            choice: if encoding.is_some() { Choice::Chosen } else { Choice::Detected },
            skipped: 0,
            analysis: Analysis::new(
                &source,
                encoding.unwrap_or(detection.encoding_to_read()),
                None,
            )?,
            listing: Listing::default(),
            strings: Strings::default(),
            history: History::new(source),
            tag: Tag { document: OPENED.fetch_add(1, Ordering::Relaxed), revision: 0 },
            detecting: Task::default(),
            detected: (size, !detection.sampled),
            detection,
        })
    }

    /// What it was last read from or saved to.
    pub fn input(&self) -> Input {
        let (name, source) = (self.name.clone(), self.history.saved().clone());
        Input {
            name,
            source,
            file: self.file.clone(),
            archive: self.archive.clone(),
            container: self.container.clone(),
            encoding: self.chosen_encoding(),
        }
    }

    /// It changes with the bytes, and with the way that they are read.
    pub fn tag(&self) -> Tag {
        self.tag
    }

    pub fn atlas(&self) -> &Atlas {
        &self.analysis.atlas
    }

    pub fn source(&self) -> &Source {
        &self.atlas().source
    }

    pub fn size(&self) -> u64 {
        self.source().size()
    }

    pub fn encoding(&self) -> Encoding {
        self.atlas().encoding()
    }

    pub fn chosen_encoding(&self) -> Option<Encoding> {
        (self.choice == Choice::Chosen).then(|| self.encoding())
    }

    /// Whether bytes that are no text are to be expected. Choosing UTF-8 asks to see them as errors.
    pub fn is_binary(&self) -> bool {
        let has_packed = self.analysis.records.as_ref().is_some_and(|it| it.has_packed());
        self.detection.basis == Basis::Binary
            && self.chosen_encoding() != Some(Encoding::UTF_8)
            && !has_packed
    }

    /// In binary data, in records with packed decimals and under a game's table, other data points
    /// at the bytes, so typing over them must move nothing.
    pub fn has_fixed_offsets(&self) -> bool {
        let has_packed = self.analysis.records.as_ref().is_some_and(|it| it.has_packed());
        self.is_binary() || has_packed || self.encoding().group() == Group::Custom
    }

    pub fn why(&self) -> String {
        match (self.choice, self.detection.basis) {
            (Choice::Chosen, _) => say!("why-chosen"),
            (_, Basis::Bom) => "BOM".to_owned(),
            _ if self.detection.mixed => say!("why-mixed"),
            (_, Basis::Declaration) => say!("why-declared"),
            (_, Basis::Ascii) => "ASCII".to_owned(),
            (_, Basis::Binary) => say!("why-binary"),
            (_, Basis::Empty) => say!("why-default"),
            _ => say!("why-guess", chance = super::words::chance(self.detection.confidence)),
        }
    }

    pub fn set_record_length(&mut self, length: Option<u16>) -> io::Result<()> {
        if std::mem::replace(&mut self.record_length, length) != length {
            let records = Records::of(self.source(), self.encoding(), length)?.map(Arc::new);
            let earlier = std::mem::replace(&mut self.analysis.records, records.clone());
            if [earlier, records].iter().flatten().any(|it| it.has_packed()) {
                self.listing.forget();
            }
        }
        Ok(())
    }

    /// The packed decimals that overlap `range`, in order.
    pub fn packed_within(&self, range: &Range<u64>) -> Vec<Range<u64>> {
        self.analysis.records.iter().flat_map(|records| records.packed_within(range)).collect()
    }

    pub fn set_mark(&mut self, letter: char, offset: u64) {
        self.marks.insert(letter, self.draft().original_offset(offset + self.skipped));
    }

    pub fn mark(&self, letter: char) -> Option<u64> {
        Some(self.draft().edited_offset(*self.marks.get(&letter)?).saturating_sub(self.skipped))
    }

    pub fn read_as(&mut self, encoding: Encoding, choice: Choice) -> io::Result<()> {
        self.choice = choice;
        if encoding == self.encoding() { Ok(()) } else { self.start_afresh(encoding) }
    }

    /// Reads it in an encoding so that a character starts at `offset`. Returns where that is now.
    pub fn read_at_as(
        &mut self,
        offset: u64,
        encoding: Encoding,
        choice: Choice,
    ) -> io::Result<u64> {
        let place = offset + self.skipped;
        let skipped = place % encoding.codec().unit_length() as u64;
        self.read_as(encoding, choice)?;
        if skipped != self.skipped {
            self.skip(skipped)?;
        }
        Ok(place - skipped)
    }

    pub fn skip(&mut self, skipped: u64) -> io::Result<()> {
        self.skipped = skipped;
        self.start_afresh(self.encoding())
    }

    fn start_afresh(&mut self, encoding: Encoding) -> io::Result<()> {
        self.analysis =
            Analysis::new(&self.draft().source().tail(self.skipped), encoding, self.record_length)?;
        self.listing.forget();
        self.tag.revision += 1;
        Ok(())
    }

    /// What the problems are looked for in.
    pub fn scope(&self) -> Scope {
        let path = path_of(&self.name, self.file.as_ref(), self.container.as_ref());
        Scope {
            records: self.analysis.records.clone(),
            hints: self
                .container
                .as_ref()
                .map(|it| it.hints(&Hints::default()))
                .unwrap_or_default(),
            ..Scope::new(self.encoding(), &self.detection, path)
        }
    }

    /// Whether it mixes encodings, and is shown in the commonest though `fix` would write UTF-8.
    pub fn is_to_become_utf8(&self) -> bool {
        let is_free =
            self.choice == Choice::Detected && !self.is_unsaved() && self.decisions().is_empty();
        self.detection.mixed && self.encoding() != Encoding::UTF_8 && is_free
    }

    /// True if the screen has to show something new.
    pub fn look_at_disk(&mut self) -> bool {
        let has_changed = self.file.as_ref().is_some_and(Original::has_changed);
        let is_news = has_changed != std::mem::replace(&mut self.has_changed_on_disk, has_changed);
        // Edits are tied to offsets, so under them the size stays as it was read.
        if self.is_unsaved() {
            return is_news;
        }
        let before = self.size();
        let was_written = self.history.saved().refresh();
        if self.size() < before || was_written && self.size() == before {
            // If it cannot be read now, the next frame says so.
            let _ = self.start_afresh(self.encoding());
        } else if was_written && self.size() <= LARGEST_PINNED {
            // It may be a new text, not a longer one, and this small a file can still be edited.
            self.listing.forget();
        }
        if self.is_followed && has_changed && self.has_been_replaced() {
            let _ = self.reload();
        }
        is_news || was_written
    }

    /// Whether its path leads to another file now, as when a log is rotated.
    fn has_been_replaced(&self) -> bool {
        let on_disk = self.file.as_ref().and_then(|file| file.path().metadata().ok());
        // It may have grown since it was measured, so it is measured again.
        on_disk.is_some_and(|it| it.len() != self.draft().size() && !self.history.saved().refresh())
    }

    /// The file at `path`, unpacked if this document is.
    pub fn read_again(&self, path: &Path, encoding: Option<Encoding>) -> io::Result<Input> {
        let Some(container) = &self.container else { return Input::of_file(path, encoding) };
        // A transcript is shown as UTF-8 without the user having said that its texts are.
        let encoding = encoding.filter(|&it| it != Encoding::UTF_8 || !container.has_transcript());
        Input::of_file(path, encoding)?
            .unpacked(|opened| crate::container::spool(opened.into_stream()))
    }

    /// Reads the file again, and drops the edits.
    pub fn reload(&mut self) -> anyhow::Result<()> {
        let name = &self.name;
        let file = self.file.as_ref().with_context(|| say!("reload-no-file", name))?;
        let mut next = Self::open(
            self.read_again(file.path(), self.chosen_encoding()).context(name.clone())?,
        )?;
        next.set_record_length(self.record_length)?;
        (next.marks, next.is_followed) = (std::mem::take(&mut self.marks), self.is_followed);
        *self = next;
        Ok(())
    }

    /// Takes finished work.
    pub fn collect(&mut self) -> io::Result<()> {
        if let Some(detection) = self.detecting.take(Tag::LASTING)? {
            let (better, was_overruled) = (detection.encoding_to_read(), self.scope().is_overruled);
            self.detection = detection;
            if self.scope().is_overruled != was_overruled {
                self.listing.forget();
            }
            // Edits were written in the encoding that was shown.
            if self.choice == Choice::Detected && !self.is_unsaved() {
                self.read_as(better, Choice::Detected)?;
            }
        }
        self.listing.collect()?;
        self.strings.filling.take(Tag::LASTING)?;
        self.analysis.collect(self.tag)
    }

    /// Starts the work that the panes still wait for. They show `on_screen`, and lack the line
    /// number or the sure boundary at `uncharted`.
    pub fn tend(&mut self, on_screen: &Range<u64>, uncharted: Option<u64>, workers: &Workers) {
        self.tend_lines(uncharted, workers);
        self.detect_again(workers);
        if self.is_binary() {
            return;
        }
        let is_settled = !self.detecting.is_running() || self.listing.is_asked_for;
        if is_settled && self.skipped == 0 && !self.is_followed {
            let original = self.draft().original().clone();
            self.listing.tend(&original, self.scope(), workers);
        }
        if !self.is_listed_past(on_screen.end) && !self.awaits_list() {
            self.analysis.look_for_mojibake(on_screen, self.tag, workers);
        }
    }

    /// Starts only the count of lines and invalid sequences.
    pub fn tend_lines(&mut self, uncharted: Option<u64>, workers: &Workers) {
        self.analysis.count(self.tag, workers);
        if let Some(offset) = uncharted {
            self.analysis.chart(offset, self.tag, workers);
        }
    }

    /// Whether a closer look may still change the encoding.
    pub fn is_detecting(&self) -> bool {
        self.detecting.is_running()
    }

    /// Whether the whole list of problems is about to come.
    pub fn awaits_list(&self) -> bool {
        let is_due = !self.is_binary()
            && self.skipped == 0
            && !self.is_followed
            && self.listing.is_imminent(self.source());
        is_due && !self.listing.is_finished()
    }

    /// Stops the passes over a large input. True if one was under way.
    pub fn cancel_long_work(&mut self) -> bool {
        let is_at_work = self.analysis.is_counting() || self.listing.is_running();
        let is_long = is_at_work && !self.listing.is_imminent(self.source());
        if is_long {
            (self.analysis.is_cancelled, self.listing.is_asked_for) =
                (self.analysis.is_counting(), false);
            self.pause();
        }
        is_long
    }

    /// The glance at opening may have missed the evidence, and a pipe brings more.
    fn detect_again(&mut self, workers: &Workers) {
        let source = self.history.saved().clone();
        let (size, (seen, was_final)) = (source.size(), self.detected);
        let is_arriving = source.arrival() == Arrival::Arriving;
        let is_due = if is_arriving || self.is_followed {
            size > 2 * seen
        } else {
            !was_final || size != seen
        };
        if is_due && !self.detecting.is_running() && !self.analysis.is_cancelled {
            self.detected = (size, !is_arriving);
            let effort = if is_arriving { Effort::Glance } else { Effort::Thorough };
            let path = path_of(&self.name, self.file.as_ref(), self.container.as_ref()).to_owned();
            let work = move |watch: &Watch| recognise(&watch.guard(&source), Some(&path), effort);
            self.detecting = workers.start(Tag::LASTING, work);
        }
    }

    /// Stops the background work. It resumes at the next [`Self::tend`].
    pub fn pause(&mut self) {
        self.detected.1 &= !std::mem::take(&mut self.detecting).is_running();
        self.analysis.pause();
        self.listing.pause();
        if self.strings.filling.is_running() {
            self.strings = Strings::default();
        }
    }
}

/// What tells an input's format.
fn path_of<'a>(
    name: &'a str,
    file: Option<&'a Original>,
    container: Option<&'a Container>,
) -> &'a Path {
    container.map(Container::inner_name).or(file.map(Original::path)).unwrap_or(Path::new(name))
}
