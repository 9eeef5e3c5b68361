//! Keeps what a text says about its own encoding true.

use std::fmt::Display;
use std::io;
use std::ops::Range;
use std::path::Path;

use super::compose::Cursor;
use crate::detect::declaration::names::IANA;
use crate::detect::declaration::{FileType, Stretch, Unlabelled};
use crate::detect::{Declaration, Effort};
use crate::diagnosis::{HEAD, recognise};
use crate::encoding::Encoding;
use crate::explain::printable;
use crate::format::{Format, Label, vcard};
use crate::scan::{Finding, Position};
use crate::source::Source;

/// The label that the bytes contradict. `read_as` need only be right enough to show it.
pub fn false_declaration(
    source: &Source,
    name: Option<&Path>,
    read_as: Encoding,
) -> io::Result<Option<Finding>> {
    let head = source.read(0, HEAD / 4)?;
    if Declaration::find(read_as.decode(&head).as_bytes()).is_none() {
        return Ok(None);
    }
    let detection = recognise(source, name, Effort::Thorough)?;
    let encoding = detection.encoding_to_read();
    let Some(note) = detection.notes.into_iter().rfind(|it| it.kind == "wrong-declaration") else {
        return Ok(None);
    };
    let (text, tokens) = with_tokens(&head, encoding);
    let labels = relabellings(&text, name, encoding);
    Ok(labels.into_iter().next().map(|(label, _)| {
        let mut cursor = Cursor::START;
        cursor.advance(text.as_bytes(), 0..label.start);
        let range = tokens[label.start].start as u64..tokens[label.end - 1].end as u64;
        Finding {
            range,
            position: Position::at(cursor.line, cursor.column),
            reason: "declaration",
            message: note.message,
            excerpt: [String::new(), printable(&text[label]).into_owned(), String::new()],
        }
    }))
}

/// The text of some bytes, and for each byte of the text the range of its token.
fn with_tokens(bytes: &[u8], encoding: Encoding) -> (String, Vec<Range<usize>>) {
    let (mut text, mut tokens) = (String::new(), Vec::new());
    for token in encoding.tokens(bytes) {
        token.push_lossy(&mut text);
        tokens.resize(text.len(), token.offset as usize..token.end() as usize);
    }
    (text, tokens)
}

/// The labels at the start of a text that are false of the encoding that it is in, each with what it
/// should say.
pub fn relabellings(head: &str, name: Option<&Path>, encoding: Encoding) -> Vec<Relabelling> {
    let labeller = Labeller::new(name, Format::of(name, head), head, encoding, encoding);
    labeller.and_then(|mut it| it.changes(head, &[], false).ok()).unwrap_or_default()
}

/// A range of a text, and what must stand there.
pub type Relabelling = (Range<usize>, String);

/// A conversion after which the file's reader would get the wrong text.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct NoTrueLabel(pub String);

impl From<NoTrueLabel> for io::Error {
    fn from(error: NoTrueLabel) -> Self {
        Self::new(io::ErrorKind::InvalidData, error)
    }
}

/// Goes through a text that has characters beyond ASCII, and finds what its reader needs in order to
/// read it in the `target` encoding.
pub struct Labeller {
    file_type: &'static FileType,
    read_as: Encoding,
    target: Encoding,
    is_at_start: bool,
    is_in_old_vcard: bool,
    /// Whether a file without a label gets one.
    pub adds_label: bool,
    /// Whether MySQL's `utf8`, which lacks emoji, becomes `utf8mb4`.
    pub widens_utf8: bool,
}

impl Labeller {
    /// `None` for plain text that is asked for as such, and for mail, whose parts have their own.
    pub fn new(
        name: Option<&Path>,
        format: Option<&Format>,
        head: &str,
        read_as: Encoding,
        target: Encoding,
    ) -> Option<Self> {
        let format = format.map(|it| it.name);
        let file_type = FileType::of(name, format, head);
        let (adds_label, widens_utf8) = (read_as != target, false);
        let labeller = Self {
            file_type,
            read_as,
            target,
            is_at_start: true,
            is_in_old_vcard: false,
            adds_label,
            widens_utf8,
        };
        (!matches!(format, Some("text" | "mail"))).then_some(labeller)
    }

    pub fn is_at_start(&self) -> bool {
        self.is_at_start
    }

    pub fn has_late_labels(&self) -> bool {
        self.file_type.has_late_labels()
    }

    /// Whether the result must start with a BOM.
    pub fn needs_bom(&self) -> bool {
        let is_wanted = match self.file_type.unlabelled {
            Unlabelled::Bom => true,
            Unlabelled::Label { .. } | Unlabelled::Warning(_) => self.is_wide(),
            Unlabelled::Nothing | Unlabelled::Parameters | Unlabelled::Escapes => false,
        };
        is_wanted && self.adds_label && (self.is_wide() || self.target == Encoding::UTF_8)
    }

    /// Whether what is converted must be written as `\uXXXX`.
    pub fn needs_escapes(&self) -> bool {
        matches!(self.file_type.unlabelled, Unlabelled::Escapes)
    }

    /// What the user must know of the reader.
    pub fn warning(&self) -> Option<&'static str> {
        let Unlabelled::Warning(warning) = self.file_type.unlabelled else { return None };
        (self.adds_label && self.target == Encoding::UTF_8).then_some(warning)
    }

    fn is_wide(&self) -> bool {
        self.target.codec().unit_length() > 1
    }

    /// The changes to the next whole lines of the text, in order. `labels` are those that the
    /// format's lexer has found in them.
    pub fn changes(
        &mut self,
        text: &str,
        labels: &[Label],
        is_last: bool,
    ) -> Result<Vec<Relabelling>, NoTrueLabel> {
        let is_first = self.is_at_start && !text.is_empty();
        self.is_at_start &= !is_first;
        let stretch = Stretch { bytes: text.as_bytes(), is_first, is_last };
        let own = self.file_type.declarations(stretch);
        let mut of_output = self.file_type.output_declarations(stretch);
        // A template may print another encoding than it is in. If it printed its own, it goes on so.
        of_output.retain(|it| self.read_as != self.target && self.was_true(it.encoding, text));
        let mut changes = Vec::new();
        for it in own.iter().chain(&of_output).filter(|it| self.is_false(it.encoding)) {
            match it.place.spell(self.target, &text[it.label.clone()]) {
                Some(name) => changes.push((it.label.clone(), name)),
                None => self.check_that_a_bom_serves(it.place)?,
            }
        }
        // An editor that is told nothing of the encoding will guess it, so no name is no obstacle.
        for it in self.file_type.editor_declarations(stretch) {
            let name = it.place.spell(self.target, "").filter(|_| self.is_false(it.encoding));
            changes.extend(name.map(|name| (it.label, name)));
        }
        for Label { range, encoding, spell } in labels {
            let old = &text[range.clone()];
            let is_narrow = || self.widens_utf8 && !old.to_ascii_lowercase().contains("mb4");
            if self.is_false(*encoding) || is_narrow() {
                let name =
                    spell(self.target, old).ok_or_else(|| self.no_name("the dump's charset"))?;
                changes.push((range.clone(), name));
            }
        }
        if is_first && self.adds_label && own.is_empty() {
            changes.extend(self.new_label(text, !of_output.is_empty())?);
        }
        if self.adds_label && matches!(self.file_type.unlabelled, Unlabelled::Parameters) {
            let parameter = format!(";CHARSET={}", IANA.write(self.target).unwrap_or_default());
            let places = vcard::unlabelled_values(text, &mut self.is_in_old_vcard);
            changes.extend(places.into_iter().map(|at| (at..at, parameter.clone())));
        }
        // Two places may share a label, and the first is that of the file's own reader.
        changes.sort_by_key(|change| change.0.start);
        changes.dedup_by(|next, kept| next.0 == kept.0);
        changes.retain(|(range, name)| !name.eq_ignore_ascii_case(&text[range.clone()]));
        Ok(changes)
    }

    /// A name that means the target to us may mean a smaller set to the reader, as `shift_jis` does to
    /// Python, so a conversion to a legacy encoding writes each label anew.
    fn is_false(&self, declared: Encoding) -> bool {
        declared.resolve(self.target.codec().bom().unwrap_or_default()) != self.target
            || self.read_as != self.target && self.target != Encoding::UTF_8
    }

    fn was_true(&self, declared: Encoding, text: &str) -> bool {
        let reads_alike = |bytes: Vec<u8>| !text.is_ascii() && declared.decode(&bytes) == text;
        declared == self.read_as
            || declared.wider().any(|wider| wider == self.read_as && wider != Encoding::UTF_8)
            || self.read_as.encode(text).is_ok_and(reads_alike)
    }

    fn new_label(&self, head: &str, has_other: bool) -> Result<Option<Relabelling>, NoTrueLabel> {
        let Unlabelled::Label { assumed, place, .. } = self.file_type.unlabelled else {
            return Ok(None);
        };
        // A JSP page that names only its output's charset is read in that one.
        let is_told = assumed == Some(self.target) || has_other && assumed.is_some();
        let Some((at, line)) = self.file_type.unlabelled.insertion(head).filter(|_| !is_told)
        else {
            return Ok(None);
        };
        match place.spell(self.target, "").filter(|_| !self.is_wide()) {
            Some(name) => Ok(Some((at..at, line.replace("LABEL", &name)))),
            None => self.check_that_a_bom_serves(place).map(|()| None),
        }
    }

    fn check_that_a_bom_serves(&self, place: impl Display) -> Result<(), NoTrueLabel> {
        if self.is_wide() && self.file_type.reads_bom { Ok(()) } else { Err(self.no_name(place)) }
    }

    fn no_name(&self, place: impl Display) -> NoTrueLabel {
        NoTrueLabel(format!(
            "{place} cannot name {}, so the file would be misread; choose another encoding, or \
             convert it with --declaration keep",
            self.target
        ))
    }
}
