//! `convert`, for programs.

use std::io::{Read, Write};
use std::path::Path;

use super::Error;
use crate::convert::{Conversion, UNWATCHED};
use crate::detect::Effort;
use crate::diagnosis::gather;
use crate::encoding::Encoding;
use crate::scan::{self, Bom, Losses, OnError, Policy};
use crate::source::Opened;

/// Converts from one encoding to another, in flat memory. It repairs nothing;
/// [`Fixer`](crate::Fixer) does.
///
/// ```
/// use mojiscope::{Converter, Encoding};
///
/// let mut utf8 = Vec::new();
/// Converter::new("gbk".parse()?, Encoding::UTF_8).convert(&b"\xC1\xAA\xCD\xA8"[..], &mut utf8)?;
/// assert_eq!(utf8, "联通".as_bytes());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug)]
#[must_use]
pub struct Converter {
    from: Encoding,
    to: Encoding,
    on_error: OnError,
    transliterate: bool,
    bom: Bom,
}

impl Converter {
    /// One that stops at what it cannot convert, and keeps a BOM where the target has one.
    pub fn new(from: Encoding, to: Encoding) -> Self {
        Self { from, to, on_error: OnError::Stop, transliterate: false, bom: Bom::Keep }
    }

    /// What to do with invalid bytes, and with characters that the target lacks.
    ///
    /// ```
    /// use mojiscope::{Converter, Encoding, OnError};
    ///
    /// let converter = Converter::new(Encoding::UTF_8, "ascii".parse()?).on_error(OnError::Replace);
    /// let mut ascii = Vec::new();
    /// let losses = converter.convert("café".as_bytes(), &mut ascii)?;
    /// assert_eq!((&ascii[..], losses.lacking), (&b"caf?"[..], 1));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn on_error(self, on_error: OnError) -> Self {
        Self { on_error, ..self }
    }

    /// Whether to spell a character that the target lacks in others.
    ///
    /// ```
    /// use mojiscope::{Converter, Encoding};
    ///
    /// let converter = Converter::new(Encoding::UTF_8, "ascii".parse()?).transliterate(true);
    /// let mut ascii = Vec::new();
    /// converter.convert("café".as_bytes(), &mut ascii)?;
    /// assert_eq!(ascii, b"cafe");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn transliterate(self, transliterate: bool) -> Self {
        Self { transliterate, ..self }
    }

    /// What to do with a byte order mark, if the target has one.
    ///
    /// ```
    /// use mojiscope::{Bom, Converter, Encoding};
    ///
    /// let mut for_excel = Vec::new();
    /// Converter::new(Encoding::UTF_8, Encoding::UTF_8).bom(Bom::Add).convert(&b"a"[..], &mut for_excel)?;
    /// assert_eq!(for_excel, b"\xEF\xBB\xBFa");
    /// # Ok::<(), mojiscope::Error>(())
    /// ```
    pub fn bom(self, bom: Bom) -> Self {
        Self { bom, ..self }
    }

    /// Converts all of `reader` as iconv does, and flushes `writer`. A charset that the text declares
    /// stays.
    ///
    /// # Errors
    /// [`Error::Stopped`], [`Error::Read`] or [`Error::Write`].
    pub fn convert(
        &self,
        reader: impl Read + Send,
        writer: impl Write + Send,
    ) -> Result<Losses, Error> {
        let Self { from, to, on_error, transliterate, bom } = *self;
        let mut converter = scan::Converter::new(writer, to, Policy { on_error, transliterate });
        let losses = converter.convert(reader, from, bom).map_err(Error::of);
        // What was written before an obstacle still gets its closing shift.
        let finished = converter.finish().map_err(Error::Write);
        losses.and_then(|losses| finished.map(|_| losses))
    }

    /// Converts a file as `mojiscope convert -o` does: what it declares stays true, and a dump keeps
    /// its binary values. The file itself does not change.
    ///
    /// # Errors
    /// As for [`Self::convert`].
    ///
    /// ```
    /// use mojiscope::{Converter, Encoding};
    ///
    /// let mut utf8 = Vec::new();
    /// Converter::new("gbk".parse()?, Encoding::UTF_8).convert_file("assets/samples/orders-gbk.csv", &mut utf8)?;
    /// assert!(utf8.starts_with("订单号".as_bytes()));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn convert_file(
        &self,
        path: impl AsRef<Path>,
        writer: impl Write + Send,
    ) -> Result<Losses, Error> {
        let Self { from, to, on_error, transliterate, bom } = *self;
        let policy = Policy { on_error, transliterate };
        let conversion = Conversion { policy, bom: Some(bom), ..Conversion::new(Some(from), to) };
        let input = Opened::path(path.as_ref()).and_then(gather).map_err(Error::Read)?;
        let plan = conversion
            .plan(&input.source, Some(path.as_ref()), Effort::Thorough)
            .map_err(Error::of)?;
        let mut out = conversion.writing_to(writer);
        let converted = conversion.run(&plan, input, &mut out, UNWATCHED).map_err(Error::of);
        let finished = out.finish().map_err(Error::Write);
        converted.and_then(|it| finished.map(|_| it.losses))
    }
}
