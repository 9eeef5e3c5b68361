//! What an input is: text in some encoding, or binary data. Every command and view asks here, so
//! that none can call binary what another reads.

use std::io::{self, Read};
use std::path::Path;

use super::project::configured_encoding;
pub use crate::detect::HEAD;
use crate::detect::{
    self, BLOCK, Company, Detection, Effort, Hints, Input, detect_with, is_binary_start,
};
use crate::encoding::Encoding;
use crate::format::sql::BinaryValues;
use crate::format::{Format, More};
use crate::mojibake::{is_misread_wide_text, wide_mistake};
use crate::scan::first_invalid;
use crate::source::Source;

/// How much of a dump's text beyond ASCII the detector is shown.
const DUMP_SAMPLE: usize = 2 << 20;
/// How much of a dump a glance reads in search of such text.
const DUMP_GLANCE: u64 = 1 << 20;

/// What is known of an input besides its bytes.
#[derive(Clone, Debug, Default)]
pub struct Clues<'a> {
    /// The file's name, which tells its format.
    pub name: Option<&'a Path>,
    /// The format, whatever the name and the content say.
    pub format: Option<&'static Format>,
    pub hints: Hints,
}

impl<'a> Clues<'a> {
    pub fn named(name: Option<&'a Path>) -> Self {
        Self { name, ..Self::default() }
    }

    /// The format of a text that starts so. Plain text has none, unless it is asked for.
    pub fn format_of(&self, head: &str) -> Option<&'static Format> {
        self.format.or_else(|| Format::of(self.name, head))
    }

    /// The format that the undecoded start of an input shows, if that is built on ASCII.
    pub fn raw_format(&self, head: &[u8]) -> Option<&'static Format> {
        let by_content = || Format::of(None, &String::from_utf8_lossy(head));
        let is_wide = head.iter().take(16).any(|&byte| byte == 0);
        if is_wide {
            None
        } else {
            self.format.or_else(|| Format::by_name(self.name).unwrap_or_else(by_content))
        }
    }

    /// The input's encoding. A dump is judged without its binary values.
    pub fn recognise(&self, input: &dyn Input, effort: Effort) -> io::Result<Detection> {
        let detection = self.by_content(input, effort)?;
        let is_open = detection.is_guess() || detection.mixed || detection.sure_encoding().is_err();
        let Some(configured) = self.name.filter(|_| is_open).and_then(configured_encoding) else {
            return Ok(detection);
        };
        let company = Company { encodings: vec![configured], outweighs_utf8: true };
        Self { hints: Hints { company, ..self.hints.clone() }, ..*self }.by_content(input, effort)
    }

    fn by_content(&self, input: &dyn Input, effort: Effort) -> io::Result<Detection> {
        let head = input.read(0, HEAD)?;
        if self.raw_format(&head).is_some_and(|it| it.is("sql")) {
            return detect_dump(input, &head, &self.hints, effort);
        }
        let detection = detect_with(input, &self.hints, effort)?;
        if let Some(marked) = Encoding::for_bom(&head).filter(|it| detection.encoding != Some(*it))
            && marked.codec().unit_length() == 2
            && has_misread_wide_text(&marked.decode(&head))
        {
            return Ok(Detection::of_bom(marked));
        }
        let is_narrow = detection.encoding.is_some_and(|it| it.codec().unit_length() == 1);
        if is_narrow || !has_controls_of_its_own(&detection, &head) {
            return Ok(detection);
        }
        Ok(Detection::of_utf8(head, detection.sampled))
    }

    /// Whether an input that starts so is binary data. It is quick for text.
    pub fn is_binary(&self, head: &[u8]) -> bool {
        is_binary_start(head)
            && self.recognise(&head, Effort::Glance).is_ok_and(|it| it.encoding.is_none())
    }
}

/// [`Clues::recognise`] with no clue but the name. A glance also ranks the long shots, for a person
/// to step through.
pub fn recognise(input: &dyn Input, name: Option<&Path>, effort: Effort) -> io::Result<Detection> {
    let clues = Clues::named(name);
    let detection = clues.recognise(input, effort)?;
    Ok(if effort == Effort::Glance { detection.with_long_shots(&clues.hints) } else { detection })
}

/// Whether an input is UTF-8 whose controls and NULs are mojibake, or are meant, and so no sign of
/// UTF-16 or of binary data.
fn has_controls_of_its_own(detection: &Detection, head: &[u8]) -> bool {
    let is_whole = |chunk: &std::str::Utf8Chunk| match head.len() {
        HEAD => head.len() - chunk.valid().len() < 4,
        _ => chunk.invalid().is_empty(),
    };
    head.utf8_chunks().next().filter(is_whole).is_some_and(|chunk| {
        detection.encoding.is_none() && !head.contains(&0) || is_misread_wide_text(chunk.valid())
    })
}

/// Whether the NULs of a decoded text are those of wide text that was read a byte at a time.
fn has_misread_wide_text(text: &str) -> bool {
    text.contains('\0') && wide_mistake(text, None).is_some()
}

/// The encoding to read a file in that is about to be replaced, if the user has named `given`.
///
/// One name is often given for many files, of which some are converted already. A file that is
/// evidently in `target`, in UTF-8 or in what its BOM says is read as that.
pub fn evident_encoding(
    source: &Source,
    detection: &Detection,
    given: Encoding,
    target: Encoding,
) -> io::Result<Encoding> {
    let start = source.read(0, 4)?;
    let target = target.resolve(&start);
    let Ok(seen) = detection.sure_encoding() else { return Ok(given) };
    let is_valid = |encoding| first_invalid(source.reader(0), encoding).map(|it| it.is_none());
    Ok(match () {
        () if detection.is_plain() || given.resolve(&start) == seen => given,
        () if (seen == target || detection.reads_alike(target)) && is_valid(target)? => target,
        () if detection.basis == detect::Basis::Bom => seen,
        () if seen == Encoding::UTF_8 && is_valid(seen)? => seen,
        () => given,
    })
}

/// Overwrites the binary values in some bytes of a dump, so that no decoder sees them. Returns how
/// many of the bytes have been looked at.
pub fn mask(values: &mut BinaryValues, bytes: &mut [u8], more: More) -> usize {
    let (length, ranges) = values.find(bytes, more);
    for range in ranges {
        bytes[range].iter_mut().filter(|byte| **byte != b'\n').for_each(|byte| *byte = b' ');
    }
    length
}

/// Shows the detector a dump's text without its binary values.
fn detect_dump(
    input: &dyn Input,
    head: &[u8],
    hints: &Hints,
    effort: Effort,
) -> io::Result<Detection> {
    let limit = if effort == Effort::Glance { DUMP_GLANCE } else { u64::MAX };
    let (mut values, mut reader) = (BinaryValues::new(head), input.reader(0).take(limit));
    let (mut bytes, mut sample, mut more) = (Vec::new(), Vec::new(), More::Follows);
    while more == More::Follows && sample.len() < DUMP_SAMPLE {
        if reader.by_ref().take(BLOCK as u64).read_to_end(&mut bytes)? < BLOCK {
            more = More::None;
        }
        let length = mask(&mut values, &mut bytes, more);
        if sample.last().is_none_or(|last: &u8| !last.is_ascii()) || !bytes[..length].is_ascii() {
            sample.extend(&bytes[..length]);
        }
        bytes.drain(..length);
    }
    let is_partial = more == More::Follows || input.size() > limit;
    if is_partial && sample.len() > 1 {
        sample.truncate(detect::block_end(&sample));
    }
    let hints = Hints { declared: hints.declared.or(values.declared()), ..hints.clone() };
    let mut detection = detect::detect_bytes(&sample, &hints);
    detection.sampled |= is_partial;
    // The ranges of a mix count in the sample, which is the input only if nothing was left out.
    if detection.mixed && sample.len() as u64 != input.size() {
        detection.parts = detect_with(input, &hints, effort)?.parts;
    }
    Ok(detection)
}
