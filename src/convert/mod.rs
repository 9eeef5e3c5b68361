//! The one conversion, for the command, the inspector and the library.
//!
//! [`Conversion::plan`] settles what an input is read as, and [`Conversion::run`] converts it: by
//! tables, or through `fix/` where the format has parts that must not be converted as text.

mod by_format;
mod labels;
mod shape;

use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use labels::{Relabelled, has_counted_strings, needs_its_format, stays_as_it_is};
use shape::Reshaper;
pub use shape::Shape;

use crate::confidence::Grounds;
use crate::detect::{Detection, Doubt, Effort, Hints};
use crate::diagnosis::{Clues, HEAD, Opaque};
use crate::encoding::{Encoding, Unencodable};
use crate::fix::{NoTrueLabel, Warning};
use crate::format::Format;
use crate::scan::{Bom, ConvertError, Converter, Losses, Obstacle, OnError, Policy, Position};
use crate::source::{Buffered, Source};

/// What is asked for.
#[derive(Clone)]
pub struct Conversion {
    /// Detected if `None`.
    pub from: Option<Encoding>,
    pub to: Encoding,
    pub hints: Hints,
    pub policy: Policy,
    /// With `None` a BOM is kept, unless it has only served to detect the byte order.
    pub bom: Option<Bom>,
    pub shape: Shape,
    /// Whether labels are kept true, and formats whole. Without it, bytes are converted as by iconv.
    pub minds_format: bool,
    /// Whether to convert an [`Opaque`] kind of text too.
    pub is_forced: bool,
}

/// What one input is read as.
pub struct Plan {
    /// Of most of its text. The parts of a mail have their own.
    pub from: Encoding,
    /// `None` if the encoding was given.
    pub detection: Option<Detection>,
    is_by_format: bool,
    format: Option<&'static Format>,
    name: Option<PathBuf>,
}

impl Plan {
    /// Whether the input may have binary values, which the conversion leaves as they are.
    pub fn has_binary_values(&self) -> bool {
        self.is_by_format && self.format.is_some_and(|it| it.is("sql") || it.is("mail"))
    }
}

/// What became of one input.
pub struct Converted {
    /// What it was read as.
    pub encodings: Vec<Encoding>,
    pub grounds: Grounds,
    pub losses: Losses,
    /// A label that is false of the output.
    pub stale_label: Option<String>,
    pub warnings: Vec<Warning>,
}

/// Why an input was not converted to its end.
#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("{0}")]
    Doubt(Doubt, Box<Detection>),
    #[error(transparent)]
    Opaque(Opaque),
    #[error("line {position}: {message}")]
    Stopped { offset: u64, position: Position, message: String, lacking: Option<Unencodable> },
    #[error("{0}")]
    Unsupported(String),
    #[error(transparent)]
    Read(io::Error),
    #[error(transparent)]
    Write(io::Error),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        error.downcast::<NoTrueLabel>().map_or_else(Self::Read, |it| Self::Unsupported(it.0))
    }
}

impl From<ConvertError> for Failure {
    fn from(error: ConvertError) -> Self {
        match error {
            ConvertError::Read(error) => error.into(),
            ConvertError::Write(error) => Self::Write(error),
            ConvertError::Stopped { offset, position, obstacle } => {
                let (message, lacking) = match obstacle {
                    Obstacle::Invalid(fault) => (fault.message, None),
                    Obstacle::Lacking(lack) => (lack.to_string(), Some(lack)),
                };
                Self::Stopped { offset, position, message, lacking }
            }
        }
    }
}

/// Is told of each count of bytes that has been read. An error ends the conversion.
pub type Progress<'a> = &'a (dyn Fn(u64) -> io::Result<()> + Sync);
pub const UNWATCHED: Progress = &|_| Ok(());

struct Reporting<'a, R>(R, Progress<'a>);

impl<R: Read> Read for Reporting<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.0.read(buffer)?;
        self.1(count as u64).map(|()| count)
    }
}

impl Conversion {
    /// One that minds the format, and stops at what it cannot convert exactly.
    pub fn new(from: Option<Encoding>, to: Encoding) -> Self {
        Self {
            from,
            to,
            hints: Hints::default(),
            policy: Policy { on_error: OnError::Stop, transliterate: false },
            bom: None,
            shape: Shape::default(),
            minds_format: true,
            is_forced: false,
        }
    }

    /// The output of one or more inputs.
    pub fn writing_to<W: Write + Send>(&self, out: W) -> Converter<W> {
        Converter::new(out, self.to, self.policy)
    }

    /// `source` is the input, or its start. A doubtful guess is refused.
    pub fn plan(
        &self,
        source: &Source,
        name: Option<&Path>,
        effort: Effort,
    ) -> Result<Plan, Failure> {
        let clues = Clues { hints: self.hints.clone(), ..Clues::named(name) };
        let is_by_format =
            self.minds_format && self.to == Encoding::UTF_8 && needs_its_format(source, name)?;
        let head = source.read(0, HEAD)?;
        let (from, format) = (self.from.unwrap_or(self.to), clues.raw_format(&head));
        let plan =
            Plan { from, detection: None, is_by_format, format, name: name.map(Path::to_owned) };
        if self.from.is_some() {
            return Ok(plan);
        }
        let detection = clues.recognise(source, effort)?;
        let from = match detection.sure_encoding() {
            // The parts of a mail have their own labels.
            _ if is_by_format && format.is_some_and(|it| it.is("mail")) => {
                Ok(detection.encoding_to_read())
            }
            Err(Doubt::Binary) => return Err(Failure::Opaque(Opaque::binary(&head))),
            sure => sure,
        };
        let stays =
            from.is_ok_and(|from| from == self.to || stays_as_it_is(Some(source), from, self.to));
        if !stays
            && !self.is_forced
            && let Some(kind) = Opaque::of(source, name, plan.has_binary_values())?
        {
            return Err(Failure::Opaque(kind));
        }
        match from {
            Ok(from) => Ok(Plan { from, detection: Some(detection), ..plan }),
            Err(doubt) => Err(Failure::Doubt(doubt, detection.into())),
        }
    }

    /// Appends one input to the output. When it stops, all before the obstacle has been written.
    pub fn run<W: Write + Send>(
        &self,
        plan: &Plan,
        input: Buffered,
        out: &mut Converter<W>,
        progress: Progress,
    ) -> Result<Converted, Failure> {
        let told_the_order =
            self.from.is_none() && plan.from.codec().unit_length() > 1 && plan.from != self.to;
        let bom = self.bom.unwrap_or(if told_the_order { Bom::Strip } else { Bom::Keep });
        if bom == Bom::Add && self.to.codec().bom().is_none() {
            return Err(Failure::Unsupported(format!("{} has no BOM", self.to)));
        }
        if plan.is_by_format && self.shape == Shape::default() {
            return by_format::convert(self, plan, input, out, bom, progress);
        }
        if plan.is_by_format && plan.from != self.to {
            return Err(Failure::Unsupported(
                "it has binary or counted parts; convert it first, then change the rest".into(),
            ));
        }
        let whole = input.rest.is_none().then_some(&input.source);
        let is_harmless = stays_as_it_is(whole, plan.from, self.to);
        let updates = self.minds_format && !is_harmless;
        if updates && plan.from != self.to && has_counted_strings(&input.source)? {
            return Err(Failure::Unsupported(format!(
                "the lengths of its PHP strings would be wrong in {}; convert it to UTF-8",
                self.to
            )));
        }
        let head = input.source.read(0, HEAD)?;
        let rest = Buffered { source: input.source.tail(head.len() as u64), rest: input.rest };
        let labels = Relabelled::new(head, plan.name.as_deref(), plan.from, self.to);
        let bom = if updates && labels.needs_bom { self.bom.unwrap_or(Bom::Add) } else { bom };
        let stale_label = labels.false_label.clone().filter(|_| !updates && !is_harmless);
        let warning = labels.warning.filter(|_| updates);
        let warning = warning.map(|it| Warning { line: 1, column: 1, message: it.to_owned() });
        let stream = labels.before(rest.into_stream(), updates);
        let losses = self.transcode(Reporting(stream, progress), plan.from, out, bom)?;
        let guess = plan.detection.as_ref().filter(|it| it.is_guess());
        let grounds = Grounds {
            confidence: plan.detection.as_ref().map_or(1.0, |it| it.confidence),
            is_guess: guess.is_some(),
            is_lossy: losses != Losses::default(),
            ..Grounds::CERTAIN
        };
        Ok(Converted {
            encodings: vec![plan.from],
            grounds,
            losses,
            stale_label,
            warnings: Vec::from_iter(warning),
        })
    }

    fn transcode<W: Write + Send>(
        &self,
        bytes: impl Read + Send,
        from: Encoding,
        out: &mut Converter<W>,
        bom: Bom,
    ) -> Result<Losses, Failure> {
        if self.shape == Shape::default() {
            return Ok(out.convert(bytes, from, bom)?);
        }
        let reshaper = Reshaper::new(tempfile::tempfile().map_err(Failure::Write)?, self.shape);
        let mut decoder = Converter::new(reshaper, Encoding::UTF_8, self.policy);
        let invalid = decoder.convert(bytes, from, Bom::Keep)?.invalid;
        let mut text = decoder.finish().and_then(Reshaper::finish).map_err(Failure::Write)?;
        text.rewind()?;
        Ok(Losses { invalid, ..out.convert(text, Encoding::UTF_8, bom)? })
    }
}
