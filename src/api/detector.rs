//! `detect`, for programs.

use std::io::Read;

use super::{Error, spooled};
use crate::detect::{Detection, Effort, Hints};
use crate::diagnosis::Clues;
use crate::encoding::Encoding;
use crate::language::Language;
use crate::source::STREAM_LIMIT;

/// Ranks the encodings that `bytes` may be in.
///
/// ```
/// let detection = mojiscope::detect(b"\xCF\xF0\xE8\xE2\xE5\xF2, \xEC\xE8\xF0!");
/// assert_eq!(detection.encoding.unwrap().name(), "windows-1251");
/// ```
pub fn detect(bytes: &[u8]) -> Detection {
    Detector::new().detect(bytes)
}

/// [`detect`](crate::detect()), with what is known besides the bytes.
///
/// ```
/// let input = ["Größe,Köln\n".as_bytes(), b"Ren\xE9 Faure,Orl\xE9ans\n"].concat();
/// let detection = mojiscope::Detector::new().detect(&input);
/// assert!(detection.mixed);
/// assert_eq!((detection.parts[1].line, detection.parts[1].encoding.name()), (2, "windows-1252"));
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Detector {
    pub(super) hints: Hints,
}

impl Detector {
    /// One that knows nothing besides the bytes.
    pub fn new() -> Self {
        Self::default()
    }

    /// The language that the text is probably in, such as `ru` or `zh-TW`. It rules out none.
    ///
    /// # Errors
    /// [`Error::BadOption`] for a language that the model lacks.
    ///
    /// ```
    /// let detection = mojiscope::Detector::new().language("ru")?.detect(b"\xEC\xE8\xF0");
    /// assert_eq!(detection.encoding.unwrap().decode(b"\xEC\xE8\xF0"), "мир");
    /// # Ok::<(), mojiscope::Error>(())
    /// ```
    pub fn language(mut self, tag: &str) -> Result<Self, Error> {
        self.hints.language = Some(Language::from_tag(tag).ok_or_else(|| {
            let known: Vec<_> = Language::all().map(Language::tag).collect();
            Error::BadOption(format!("unknown language {tag:?}; name one of {}", known.join(" ")))
        })?);
        Ok(self)
    }

    /// The only encodings to consider besides UTF-8, the likeliest first.
    ///
    /// ```
    /// let big5 = "big5".parse()?;
    /// assert_eq!(mojiscope::Detector::new().among([big5]).detect(b"\xA4\xA4").encoding, Some(big5));
    /// # Ok::<(), mojiscope::UnknownEncoding>(())
    /// ```
    pub fn among(mut self, encodings: impl IntoIterator<Item = Encoding>) -> Self {
        self.hints.among = encodings.into_iter().collect();
        self
    }

    /// What something around the input, such as a header, says. It is believed if the bytes allow.
    ///
    /// ```
    /// let latin_9 = "iso-8859-15".parse()?;
    /// let detection = mojiscope::Detector::new().declared(latin_9).detect(b"Prix : 20 \xA4");
    /// assert_eq!(detection.encoding, Some(latin_9));
    /// # Ok::<(), mojiscope::UnknownEncoding>(())
    /// ```
    pub fn declared(mut self, encoding: Encoding) -> Self {
        self.hints.declared = Some(encoding);
        self
    }

    /// Ranks the encodings that `bytes` may be in.
    pub fn detect(&self, bytes: &[u8]) -> Detection {
        self.clues().recognise(&bytes, Effort::Thorough).expect("reading a slice cannot fail")
    }

    fn clues(&self) -> Clues<'static> {
        Clues { hints: self.hints.clone(), ..Clues::default() }
    }

    /// The same for the first GiB of a reader. More than a MiB waits in a temporary file.
    ///
    /// # Errors
    /// [`Error::Read`].
    ///
    /// ```
    /// let file = std::fs::File::open("assets/samples/orders-gbk.csv")?;
    /// let detection = mojiscope::Detector::new().detect_reader(file)?;
    /// assert_eq!(detection.encoding.unwrap().name(), "GBK");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn detect_reader(&self, reader: impl Read) -> Result<Detection, Error> {
        let source = spooled(reader.take(STREAM_LIMIT)).map_err(Error::Read)?;
        let mut detection =
            self.clues().recognise(&source, Effort::Thorough).map_err(Error::Read)?;
        detection.sampled |= source.size() == STREAM_LIMIT;
        Ok(detection)
    }
}
