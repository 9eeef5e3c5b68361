//! What is decided about an input before its first edit: its format, and how its bytes are read.

use std::io::Read;

use super::finder::FindError;
use super::options::Options;
use crate::detect::{self, BLOCK, Basis, Detection, Hints, Segmenter};
use crate::encoding::{Decoder, Encoding};
use crate::format::sql::BinaryValues;
use crate::format::{Format, More};
use crate::mojibake::is_misread_wide_text;
use crate::source::{Buffered, Source};

/// The start that tells the format.
pub const HEAD: usize = 64 << 10;
/// Less than this of a live stream is too little to stand by its first guess.
const TELLING_STREAM: u64 = 1 << 20;
/// How much of a dump's text beyond ASCII the detector is shown.
const DUMP_SAMPLE: usize = 2 << 20;

pub enum Reading {
    /// The input is built on ASCII, and each word may have its own encoding.
    ByWord(Segmenter),
    /// All of it is in one encoding, with this confidence.
    Whole(Decoder, f64),
}

pub struct Plan {
    /// `None` if the encoding was given.
    pub detection: Option<Detection>,
    /// Of most of the text.
    pub encoding: Encoding,
    pub target: Encoding,
    pub format: Option<&'static Format>,
    /// The start of the text.
    pub head: String,
    /// Whether it is an SQL dump, which may hold binary values.
    pub is_dump: bool,
    /// Whether the input is known to be plain ASCII to its end.
    pub is_ascii: bool,
}

/// The format that the options or the start of a text give. Plain text has none, unless it is asked for.
fn format_of(options: &Options, head: &str) -> Option<&'static Format> {
    options.format.or_else(|| Format::of(options.name.as_deref(), head))
}

/// The format that the undecoded start of an input shows, if that is built on ASCII.
pub fn raw_format(options: &Options, head: &[u8]) -> Option<&'static Format> {
    let is_wide = head.iter().take(16).any(|&byte| byte == 0);
    let is_plain = !is_wide && options.encoding.is_none_or(|it| it.codec().is_ascii_compatible());
    format_of(options, &String::from_utf8_lossy(head)).filter(|_| is_plain)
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

impl Plan {
    pub fn new(
        input: &Buffered,
        head: &[u8],
        options: &Options,
    ) -> Result<(Self, Reading), FindError> {
        let (source, is_live) = (&input.source, input.rest.is_some());
        let is_plain_layout = options.encoding.is_none_or(|it| it.codec().is_ascii_compatible());
        let is_dump = raw_format(options, head).is_some_and(|it| it.is("sql"));
        let mut detection = match is_dump {
            true => Some(detect_dump(source, head, &options.hints)?),
            false if options.encoding.is_some() => None,
            false => Some(detect::detect_with(source, &options.hints, options.effort)?),
        };
        let is_ascii = match &detection {
            Some(it) => matches!(it.basis, Basis::Ascii | Basis::Empty) && !it.sampled,
            None => is_plain_layout && is_ascii(source)?,
        };
        detection = detection.filter(|it| options.encoding.is_none() && !is_misjudged(it, head));
        let encoding = match &mut detection {
            None => options.encoding.unwrap_or(Encoding::UTF_8).resolve(head),
            Some(Detection { encoding: None, .. }) => return Err(FindError::Binary),
            Some(detection) => {
                detection.sampled |= is_live;
                detection.encoding_to_read()
            }
        };
        let is_mixed = detection.as_ref().is_some_and(|it| it.mixed);
        let confidence = detection.as_ref().map_or(1.0, |it| it.confidence);
        let reading = match &detection {
            _ if !is_mixed && !encoding.codec().is_ascii_compatible() => {
                Reading::Whole(Decoder::new(encoding, head), confidence)
            }
            None if encoding != Encoding::UTF_8 => {
                Reading::Whole(Decoder::new(encoding, head), 1.0)
            }
            None => Reading::ByWord(Segmenter::fixed(encoding, 1.0, false)),
            Some(_) if is_live && source.size() < TELLING_STREAM => {
                Reading::ByWord(Segmenter::unprepared(options.hints.clone().with_declared(head)))
            }
            Some(it) => Reading::ByWord(it.segmenter(&options.hints.clone().with_declared(head))),
        };
        let is_marked = options.keeps_marked_encoding && Encoding::for_bom(head) == Some(encoding);
        let stays = (is_marked || encoding == options.target) && !encoding.codec().is_stateful();
        let text = if is_mixed { Encoding::UTF_8 } else { encoding }.decode(head);
        let plan = Self {
            detection,
            encoding,
            target: if stays && !is_mixed { encoding } else { Encoding::UTF_8 },
            format: format_of(options, &text),
            head: text,
            is_dump,
            is_ascii: is_ascii && !is_live,
        };
        Ok((plan, reading))
    }
}

/// Whether an input is UTF-8 whose controls and NULs are mojibake, or are meant, and so no sign of
/// another layout.
fn is_misjudged(detection: &Detection, head: &[u8]) -> bool {
    if detection.encoding.is_some_and(|it| it.codec().unit_length() == 1) {
        return false;
    }
    let is_whole = |chunk: &std::str::Utf8Chunk| match head.len() {
        HEAD => head.len() - chunk.valid().len() < 4,
        _ => chunk.invalid().is_empty(),
    };
    head.utf8_chunks().next().filter(is_whole).is_some_and(|chunk| {
        detection.encoding.is_none() && !head.contains(&0) || is_misread_wide_text(chunk.valid())
    })
}

pub fn is_ascii(source: &Source) -> std::io::Result<bool> {
    for offset in (0..source.size()).step_by(HEAD) {
        if !source.read(offset, HEAD)?.is_ascii() {
            return Ok(false);
        }
    }
    Ok(true)
}

/// Shows the detector a dump's text without its binary values.
fn detect_dump(source: &Source, head: &[u8], hints: &Hints) -> std::io::Result<Detection> {
    let (mut values, mut reader) = (BinaryValues::new(head), source.reader(0));
    let (mut bytes, mut sample, mut more) = (Vec::new(), Vec::new(), More::Follows);
    while more == More::Follows && sample.len() < DUMP_SAMPLE {
        if reader.by_ref().take(BLOCK as u64).read_to_end(&mut bytes)? < BLOCK {
            more = More::None;
        }
        let length = mask(&mut values, &mut bytes, more);
        if sample.is_empty()
            || !bytes[..length].is_ascii()
            || !sample[sample.len() - 1..].is_ascii()
        {
            sample.extend(&bytes[..length]);
        }
        bytes.drain(..length);
    }
    if more == More::Follows {
        sample.truncate(detect::block_end(&sample));
    }
    let hints = Hints { declared: hints.declared.or(values.declared()), ..hints.clone() };
    let mut detection = detect::detect_bytes(&sample, &hints);
    detection.sampled |= more == More::Follows;
    Ok(detection)
}
