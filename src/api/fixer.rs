//! `fix`, for programs.

use std::borrow::Cow;
use std::io::{Read, Write};
use std::path::Path;

use super::{Detector, Error, spooled};
use crate::cleanup::Cleanup;
use crate::encoding::Encoding;
use crate::fix::{CauseCount, Edit, Finder, OnError, Options};
use crate::format::{FORMATS, Format};
use crate::mojibake::Chain;
use crate::source::{Buffered, Opened, Source};

/// Makes sound UTF-8 of text: decodes it, undoes its mojibake, and leaves the rest byte for byte.
///
/// JSON, CSV, SQL, XML and mail are repaired field by field, and stay valid.
///
/// ```
/// let fixed = mojiscope::Fixer::new().fix("1,crÃ¨me brÃ»lÃ©e\n".as_bytes())?;
/// assert_eq!(fixed.output, "1,crème brûlée\n".as_bytes());
/// assert_eq!(fixed.edits[0].cause.sentence(), "UTF-8 read as windows-1252");
/// # Ok::<(), mojiscope::Error>(())
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Fixer {
    options: Options,
}

/// What all of an input's edits come to.
///
/// ```
/// let outcome = mojiscope::Fixer::new().fix(b"Ren\xE9 Faure, Orl\xE9ans")?.outcome;
/// assert!(outcome.changed && !outcome.lossy);
/// assert_eq!(outcome.encodings[0].name(), "windows-1252");
/// # Ok::<(), mojiscope::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Outcome {
    /// What the input was read as: several if it mixes them, none if it is plain ASCII.
    pub encodings: Vec<Encoding>,
    /// The chance that the least sure of them is right. Under 0.7, keep the original.
    pub confidence: f64,
    /// Whether the output differs from the input.
    pub changed: bool,
    /// Whether something is lost for good.
    pub lossy: bool,
    /// How many edits are too doubtful to apply.
    pub doubtful: u64,
    /// What happened to the input, the commonest cause first.
    pub causes: Vec<CauseCount>,
    /// What a reader should know and no edit mends, each as `LINE:COLUMN: message`; at most 100.
    pub warnings: Vec<String>,
}

/// What [`Fixer::fix`] made of some bytes.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Fixed {
    /// The input under the applied edits. It is UTF-8, but for binary values in a dump or a mail
    /// and what [`OnInvalid::Keep`](crate::OnInvalid::Keep) keeps.
    pub output: Vec<u8>,
    /// In order, doubtful ones included.
    pub edits: Vec<Edit>,
    /// What they come to.
    pub outcome: Outcome,
}

/// What [`Fixer::fix_text`] made of a text.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct FixedText {
    /// The text under the applied edits.
    pub text: String,
    /// In order, doubtful ones included.
    pub edits: Vec<Edit>,
    /// What they come to.
    pub outcome: Outcome,
}

const MOST_WARNINGS: usize = 100;

impl Fixer {
    /// One that does what `mojiscope fix` does without options.
    pub fn new() -> Self {
        Self::default()
    }

    /// The encoding of the input itself, instead of detecting it.
    ///
    /// ```
    /// let fixer = mojiscope::Fixer::new().encoding("big5".parse()?);
    /// assert_eq!(fixer.fix(b"\xA4\xA4")?.output, "中".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn encoding(mut self, encoding: Encoding) -> Self {
        self.options.encoding = Some(encoding);
        self
    }

    /// How to detect the encoding.
    ///
    /// ```
    /// use mojiscope::{Detector, Fixer};
    ///
    /// let fixer = Fixer::new().detector(Detector::new().among(["koi8-r".parse()?]));
    /// assert_eq!(fixer.fix(b"\xCD\xC9\xD2")?.output, "мир".as_bytes());
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn detector(mut self, detector: Detector) -> Self {
        self.options.hints = detector.hints;
        self
    }

    /// The format, such as `csv` or `json`, instead of detecting it. `text` is none.
    ///
    /// # Errors
    /// [`Error::BadOption`] for an unknown one.
    ///
    /// ```
    /// let fixer = mojiscope::Fixer::new().format("properties")?;
    /// assert_eq!(fixer.fix_text(r"drink=caf\u00c3\u00a9").text, r"drink=caf\u00e9");
    /// # Ok::<(), mojiscope::Error>(())
    /// ```
    pub fn format(mut self, name: &str) -> Result<Self, Error> {
        self.options.format = Some(Format::named(name).ok_or_else(|| {
            let known: Vec<_> = FORMATS.iter().map(|format| format.name).collect();
            Error::BadOption(format!("unknown format {name:?}; name one of {}", known.join(" ")))
        })?);
        Ok(self)
    }

    /// The chain to undo, instead of finding one.
    ///
    /// ```
    /// let fixer = mojiscope::Fixer::new().chain("GBK>windows-1252".parse()?);
    /// assert_eq!(fixer.fix_text("ÖÐ").text, "中");
    /// # Ok::<(), mojiscope::BadChain>(())
    /// ```
    pub fn chain(mut self, chain: Chain) -> Self {
        self.options.chain = Some(chain);
        self
    }

    /// The clean-ups to make besides the repairs. There are none unless they are asked for.
    ///
    /// ```
    /// let fixer = mojiscope::Fixer::new().also([mojiscope::Cleanup::Entities]);
    /// assert_eq!(fixer.fix_str("caf&Atilde;&copy; &amp; bar"), "café & bar");
    /// ```
    pub fn also(mut self, kinds: impl IntoIterator<Item = Cleanup>) -> Self {
        self.options.also = kinds.into_iter().collect();
        self
    }

    /// Repairs and cleans only these columns or JSON paths. All of the input is still decoded.
    /// [`Self::fix_values`] takes no notice of it, and mail is refused with [`Error::Read`].
    ///
    /// ```
    /// let fixed = mojiscope::Fixer::new().fields(["b"]).fix_text(r#"{"a": "cafÃ©", "b": "cafÃ©"}"#);
    /// assert_eq!(fixed.text, r#"{"a": "cafÃ©", "b": "café"}"#);
    /// ```
    pub fn fields(mut self, names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        self.options.fields = names.into_iter().map(Into::into).collect();
        self
    }

    /// Whether to write the likeliest character, and not U+FFFD, where one is partly lost.
    ///
    /// ```
    /// let fixed = mojiscope::Fixer::new().guess(true).fix_text("鏂囦欢涓嶅瓨鍦?");
    /// assert_eq!(fixed.text, "文件不存在");
    /// assert!(fixed.edits[0].guessed);
    /// ```
    pub fn guess(mut self, guess: bool) -> Self {
        self.options.guess = guess;
        self
    }

    /// Applies the edits that are at least this sure, instead of 0.7.
    ///
    /// # Errors
    /// [`Error::BadOption`] unless it is from 0 to 1.
    ///
    /// ```
    /// let fixed = mojiscope::Fixer::new().min_confidence(1.0)?.fix_text("cafÃ©");
    /// assert_eq!((fixed.text.as_str(), fixed.edits[0].text.as_str()), ("cafÃ©", "é"));
    /// # Ok::<(), mojiscope::Error>(())
    /// ```
    pub fn min_confidence(mut self, confidence: f64) -> Result<Self, Error> {
        if !(0.0..=1.0).contains(&confidence) {
            return Err(Error::BadOption(format!("a confidence is from 0 to 1, not {confidence}")));
        }
        self.options.min_confidence = confidence;
        Ok(self)
    }

    /// What becomes of bytes that no reading makes text of.
    ///
    /// ```
    /// use mojiscope::{Encoding, Error, Fixer, OnInvalid};
    ///
    /// let fixer = Fixer::new().encoding(Encoding::UTF_8).on_invalid(OnInvalid::Stop);
    /// assert!(matches!(fixer.fix(b"ab\xFF"), Err(Error::Stopped { offset: 2, .. })));
    /// ```
    pub fn on_invalid(mut self, on_invalid: OnError) -> Self {
        self.options.on_error = on_invalid;
        self
    }

    /// Repairs bytes in any encoding, or in several.
    ///
    /// # Errors
    /// [`Error::Binary`], [`Error::Opaque`] or [`Error::Stopped`].
    pub fn fix(&self, bytes: &[u8]) -> Result<Fixed, Error> {
        let (mut output, mut edits) = (Vec::with_capacity(bytes.len()), Vec::new());
        let input = Buffered { source: Source::from_bytes(bytes.to_vec()), rest: None };
        let outcome = run(input, &self.options, &mut output, |edit| edits.push(edit))?;
        Ok(Fixed { output, edits, outcome })
    }

    /// Repairs text that is decoded already. A charset that it declares stays.
    ///
    /// ```
    /// assert_eq!(mojiscope::Fixer::new().fix_text("ÖÐÎÄ±àÂë").text, "中文编码");
    /// ```
    pub fn fix_text(&self, text: &str) -> FixedText {
        let fixer = Self { options: self.options.for_decoded(text) };
        let Fixed { output, edits, outcome } =
            fixer.fix(text.as_bytes()).expect("UTF-8 in memory is neither binary nor invalid");
        let text = String::from_utf8(output).expect("edits keep UTF-8 whole");
        FixedText { text, edits, outcome }
    }

    /// The text of [`Self::fix_text`] alone, which is far quicker for many short texts.
    ///
    /// ```
    /// assert_eq!(mojiscope::Fixer::new().fix_str("crÃ¨me brÃ»lÃ©e"), "crème brûlée");
    /// ```
    pub fn fix_str<'a>(&self, text: &'a str) -> Cow<'a, str> {
        crate::fix::fix_plain(text, &self.options)
            .unwrap_or_else(|| self.fix_text(text).text.into())
    }

    /// Repairs values that belong together, such as a column. They are evidence for each other.
    /// JSON and PHP-serialized values stay valid.
    ///
    /// ```
    /// let column = mojiscope::Fixer::new().fix_values(&["JosÃ©", "Anna", "Zoë"]);
    /// assert_eq!(column, ["José", "Anna", "Zoë"]);
    /// ```
    pub fn fix_values<'a>(&self, values: &[&'a str]) -> Vec<Cow<'a, str>> {
        crate::fix::fix_values(values, &self.options)
    }

    /// Repairs a file of any size in flat memory, and hands each edit to `found`. The file's name
    /// helps to tell its format. The file itself does not change.
    ///
    /// # Errors
    /// [`Error::Binary`], [`Error::Opaque`], [`Error::Stopped`], [`Error::Read`] or [`Error::Write`].
    ///
    /// ```
    /// let (path, mut lines) = ("assets/samples/subtitles-garbled.srt", Vec::new());
    /// mojiscope::Fixer::new().fix_file(path, std::io::sink(), |edit| lines.push(edit.line))?;
    /// assert_eq!(lines[0], 3);
    /// # Ok::<(), mojiscope::Error>(())
    /// ```
    pub fn fix_file(
        &self,
        path: impl AsRef<Path>,
        writer: impl Write,
        found: impl FnMut(Edit),
    ) -> Result<Outcome, Error> {
        let input =
            Opened::path(path.as_ref()).and_then(crate::diagnosis::gather).map_err(Error::Read)?;
        let options = Options { name: Some(path.as_ref().to_owned()), ..self.options.clone() };
        run(input, &options, writer, found)
    }

    /// The same for a reader, which is first read to its end. More than a MiB waits in a temporary file.
    ///
    /// # Errors
    /// As for [`Self::fix_file`].
    ///
    /// ```
    /// let mut output = Vec::new();
    /// mojiscope::Fixer::new().fix_reader("cafÃ©".as_bytes(), &mut output, drop)?;
    /// assert_eq!(output, "café".as_bytes());
    /// # Ok::<(), mojiscope::Error>(())
    /// ```
    pub fn fix_reader(
        &self,
        reader: impl Read,
        writer: impl Write,
        found: impl FnMut(Edit),
    ) -> Result<Outcome, Error> {
        let input = Buffered { source: spooled(reader).map_err(Error::Read)?, rest: None };
        run(input, &self.options, writer, found)
    }
}

fn run(
    input: Buffered,
    options: &Options,
    mut writer: impl Write,
    mut found: impl FnMut(Edit),
) -> Result<Outcome, Error> {
    let mut finder = Finder::new(input, options).map_err(Error::of)?;
    let mut warnings = Vec::new();
    while let Some(block) = finder.next_block().map_err(Error::of)? {
        block.write_to(&mut writer).map_err(Error::Write)?;
        let new = block.warnings.iter().take(MOST_WARNINGS - warnings.len());
        warnings.extend(new.map(|it| format!("{}:{}: {}", it.line, it.column, it.message)));
        block.edits.into_iter().for_each(&mut found);
    }
    writer.flush().map_err(Error::Write)?;
    let summary = finder.summary();
    Ok(Outcome {
        encodings: summary.encodings.clone(),
        confidence: summary.grounds.confidence,
        changed: summary.changed,
        lossy: summary.lossy,
        doubtful: summary.doubtful,
        causes: summary.causes.0.clone(),
        warnings,
    })
}
