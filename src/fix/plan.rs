//! What is decided about an input before its first edit: its format, and how its bytes are read.

use super::finder::FindError;
use super::options::Options;
use crate::cleanup::Cleanup;
use crate::detect::{Detection, Segmenter};
use crate::diagnosis::decode::{Decoding, Reading};
use crate::diagnosis::{HEAD, Opaque};
use crate::encoding::{Decoder, Encoding};
use crate::format::Format;
use crate::source::{Buffered, Source};

/// Less than this of a live stream is too little to stand by its first guess.
const TELLING_STREAM: u64 = 1 << 20;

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

/// The format that the undecoded start of an input shows, if that is built on ASCII.
pub fn raw_format(options: &Options, head: &[u8]) -> Option<&'static Format> {
    let is_plain = options.encoding.is_none_or(|it| it.codec().is_ascii_compatible());
    options.clues().raw_format(head).filter(|_| is_plain)
}

impl Plan {
    pub fn new(
        input: &Buffered,
        head: &[u8],
        options: &Options,
    ) -> Result<(Self, Decoding), FindError> {
        let (source, is_live) = (&input.source, input.rest.is_some());
        let is_plain_layout = options.encoding.is_none_or(|it| it.codec().is_ascii_compatible());
        let is_dump = raw_format(options, head).is_some_and(|it| it.is("sql"));
        let clues = options.clues();
        let recognised =
            options.encoding.is_none().then(|| clues.recognise(source, options.effort));
        let mut detection = recognised.transpose()?;
        let is_ascii = match &detection {
            Some(it) => it.is_plain() && !it.sampled,
            None => is_plain_layout && is_ascii(source)?,
        };
        let is_binary = match &detection {
            Some(it) => it.encoding.is_none(),
            None => !options.passes_opaque() && clues.is_binary(head),
        };
        if is_binary {
            return Err(FindError::Opaque(Opaque::binary(head)));
        }
        detection.iter_mut().for_each(|it| it.sampled |= is_live);
        let given = options.encoding.unwrap_or(Encoding::UTF_8).resolve(head);
        let encoding = detection.as_ref().map_or(given, Detection::encoding_to_read);
        let is_mixed = detection.as_ref().is_some_and(|it| it.mixed);
        let confidence = detection.as_ref().map_or(1.0, |it| it.confidence);
        let reading = match &detection {
            _ if !is_mixed && !encoding.codec().is_ascii_compatible() => {
                Reading::Whole(Decoder::new(encoding, head), confidence)
            }
            None => Reading::known(encoding, head),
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
            format: clues.format_of(&text),
            head: text,
            is_dump,
            // An entity may stand for a character that the label lacks.
            is_ascii: is_ascii && !is_live && !options.also.has(Cleanup::Entities),
        };
        let decoding = Decoding {
            reading,
            dump_head: is_dump.then(|| head.to_vec()),
            refuses_binary: !options.passes_opaque(),
            min_confidence: options.min_confidence,
            joins_lines: options.joins_lines,
            keeps_bytes: true,
        };
        Ok((plan, decoding))
    }
}

pub fn is_ascii(source: &Source) -> std::io::Result<bool> {
    for offset in (0..source.size()).step_by(HEAD) {
        if !source.read(offset, HEAD)?.is_ascii() {
            return Ok(false);
        }
    }
    Ok(true)
}
