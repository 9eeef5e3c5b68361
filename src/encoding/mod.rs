//! The registry of encodings, and bytes to tokens from any offset.

mod boundary;
mod decoder;
pub mod double_byte;
mod encoder;
mod hz;
mod iso2022;
pub mod mapping;
mod mapping_files;
pub mod names;
mod pair_rows;
pub mod registry;
mod reverse_map;
mod runs;
mod shifted_ebcdic;
pub mod single_byte;
mod spelling;
mod state;
pub mod table;
#[cfg(test)]
pub mod testing;
#[cfg(test)]
mod tests;
mod token;
pub mod utf16;
mod utf32;
mod utf7;
pub mod utf8;
pub mod utf8_kin;
mod utf8_mac;

use std::fmt;
use std::sync::OnceLock;

pub use decoder::{Codec, Decoder, LOOKAHEAD};
pub use encoder::{Encoder, Unencodable};
pub use names::UnknownEncoding;
pub use registry::{Group, Usage};
pub use token::{Reason, Token, TokenKind};
pub use utf8_kin::Utf8Kin;
pub use utf16::ByteOrder;

use registry::{Form, SPECS, Spec};
use table::Table;

/// A character encoding: a cheap handle, looked up by name with [`str::parse`].
///
/// ```
/// use mojiscope::Encoding;
///
/// let gbk: Encoding = "cp936".parse()?;
/// assert_eq!(gbk.name(), "GBK");
/// assert_eq!(gbk.decode(b"\xC1\xAA\xCD\xA8"), "联通");
/// # Ok::<(), mojiscope::UnknownEncoding>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Encoding(Handle);

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Handle {
    Builtin(usize),
    /// An EBCDIC page as Unix on z/OS has it: 15 is the line feed and 25 is NL, not the reverse.
    LineFeedAt15(usize),
    Table(&'static Table),
}

/// Longest first, because the UTF-32LE mark starts with the UTF-16LE one.
const BOM_ORDER: [Encoding; 5] = [
    builtin("UTF-32LE"),
    builtin("UTF-32BE"),
    Encoding::UTF_8,
    Encoding::UTF_16LE,
    Encoding::UTF_16BE,
];

/// The encoding with exactly this output name. In a `const`, a wrong name fails the build.
pub const fn builtin(name: &str) -> Encoding {
    let mut index = 0;
    while !SPECS[index].name.as_bytes().eq_ignore_ascii_case(name.as_bytes()) {
        index += 1;
    }
    Encoding(Handle::Builtin(index))
}

impl Encoding {
    /// UTF-8.
    pub const UTF_8: Self = builtin("UTF-8");
    pub(crate) const UTF_16LE: Self = builtin("UTF-16LE");
    pub(crate) const UTF_16BE: Self = builtin("UTF-16BE");

    /// Every built-in encoding.
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        Self::registered().filter(|encoding| encoding.usage() != Usage::Unlisted)
    }

    fn registered() -> impl Iterator<Item = Self> + Clone {
        (0..SPECS.len()).map(|index| Self(Handle::Builtin(index)))
    }

    /// The WHATWG name, else the IANA one.
    pub fn name(self) -> &'static str {
        static SUFFIXED: [OnceLock<String>; SPECS.len()] = [const { OnceLock::new() }; SPECS.len()];
        match self.0 {
            Handle::Builtin(index) => SPECS[index].name,
            Handle::LineFeedAt15(index) => {
                SUFFIXED[index].get_or_init(|| format!("{}-LF15", SPECS[index].name))
            }
            Handle::Table(table) => table.name(),
        }
    }

    /// The tokens of a whole input.
    ///
    /// ```
    /// use mojiscope::{Encoding, Reason, TokenKind};
    ///
    /// let kinds: Vec<_> = Encoding::UTF_8.tokens(b"a\xE4\xB8").map(|t| t.kind).collect();
    /// assert_eq!(kinds, [TokenKind::Char('a'), TokenKind::Invalid(Reason::Truncated)]);
    /// ```
    pub fn tokens(self, bytes: &[u8]) -> impl Iterator<Item = Token> + Clone + use<'_> {
        Decoder::new(self, bytes).tokens(bytes)
    }

    /// The text of a whole input, without its BOM and with U+FFFD for each invalid sequence.
    pub fn decode(self, bytes: &[u8]) -> String {
        if self == Self::UTF_8 {
            let text = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
            return String::from_utf8_lossy(text).into_owned();
        }
        let mut text = String::with_capacity(bytes.len());
        self.tokens(bytes).for_each(|token| token.push_lossy(&mut text));
        text
    }

    /// The bytes of a whole text, without a BOM.
    ///
    /// # Errors
    /// Fails on the first character that the encoding lacks or would turn into another. Signs that
    /// JIS and Windows read differently, as `〜` and `～`, are one character to a Japanese encoding.
    ///
    /// ```
    /// let shift_jis: mojiscope::Encoding = "sjis".parse()?;
    /// assert_eq!(shift_jis.encode("表")?, b"\x95\x5C");
    /// assert_eq!(shift_jis.encode("¥").unwrap_err().becomes, Some('\\'));
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn encode(self, text: &str) -> Result<Vec<u8>, Unencodable> {
        let mut bytes = Vec::with_capacity(text.len());
        let mut encoder = Encoder::new(self);
        encoder.push_str(text, &mut bytes)?;
        encoder.finish(&mut bytes);
        Ok(bytes)
    }

    /// The table lives until the process ends, which keeps `Encoding` and `Token` plain copies.
    pub(crate) fn from_table(table: Table) -> Self {
        Self(Handle::Table(Box::leak(Box::new(table))))
    }

    /// The encoding that a leading BOM declares.
    pub(crate) fn for_bom(head: &[u8]) -> Option<Self> {
        BOM_ORDER.into_iter().find(|encoding| encoding.codec().starts_with_bom(head))
    }

    /// The encodings worth trying unasked: not the rare ones, nor plain `UTF-16` and its kin, which
    /// read bytes in two ways.
    pub(crate) fn concrete() -> impl Iterator<Item = Self> + Clone {
        Self::all().filter(|encoding| !encoding.follows_bom() && encoding.usage() != Usage::Rare)
    }

    pub(crate) fn follows_bom(self) -> bool {
        self.spec().is_some_and(|spec| matches!(spec.form, Form::ByBom(..)))
    }

    /// Resolves plain `UTF-16` and its kin to a byte order; other encodings stay as they are.
    pub(crate) fn resolve(self, head: &[u8]) -> Self {
        let Some(&Spec { form: Form::ByBom(little, big), .. }) = self.spec() else {
            return self;
        };
        let (little, big) = (builtin(little), builtin(big));
        if little.codec().starts_with_bom(head) {
            return little;
        }
        // Without a BOM, the zero halves of ASCII characters tell the order; Windows' wins a tie.
        let unit = little.codec().unit_length();
        let units = || head[..head.len().min(RESOLVE_HEAD)].chunks_exact(unit);
        let zeros_at = |index: usize| units().filter(|unit| unit[index] == 0).count();
        if big.codec().starts_with_bom(head) || zeros_at(0) > zeros_at(unit - 1) {
            big
        } else {
            little
        }
    }

    pub(crate) fn aliases(self) -> impl Iterator<Item = &'static str> {
        self.spec().map_or("", |spec| spec.aliases).split_whitespace()
    }

    /// A few words on who uses it.
    pub(crate) fn about(self) -> &'static str {
        self.spec().map_or("custom table", |spec| spec.about)
    }

    pub(crate) fn group(self) -> Group {
        self.spec().map_or(Group::Custom, |spec| spec.group)
    }

    pub(crate) fn usage(self) -> Usage {
        self.spec().map_or(Usage::Rare, |spec| spec.usage)
    }

    /// The tags of the languages that it is used for, besides English; `None` if for any.
    pub(crate) fn languages(self) -> Option<&'static str> {
        self.spec().map(|spec| spec.languages).filter(|&tags| tags != registry::ANY)
    }

    fn is_japanese(self) -> bool {
        self.languages() == Some(registry::JAPANESE)
    }

    /// Encodings that accept more than this one does, narrowest first.
    pub(crate) fn wider(self) -> impl Iterator<Item = Self> {
        self.spec().map_or("", |spec| spec.wider).split_whitespace().map(builtin)
    }

    fn spec(self) -> Option<&'static Spec> {
        match self.0 {
            Handle::Builtin(index) | Handle::LineFeedAt15(index) => Some(&SPECS[index]),
            Handle::Table(_) => None,
        }
    }

    /// The machinery that reads it. Lookup tables are built on first use.
    pub(crate) fn codec(self) -> Codec {
        static BUILT: [[OnceLock<Codec>; 2]; SPECS.len()] =
            [const { [const { OnceLock::new() }; 2] }; SPECS.len()];
        let (index, line_feed_at_15) = match self.0 {
            Handle::Builtin(index) => (index, false),
            Handle::LineFeedAt15(index) => (index, true),
            Handle::Table(table) => return Codec::Table(table),
        };
        *BUILT[index][usize::from(line_feed_at_15)]
            .get_or_init(|| SPECS[index].build(line_feed_at_15))
    }
}

/// How many leading bytes [`Encoding::resolve`] looks at.
pub const RESOLVE_HEAD: usize = 256;

impl fmt::Display for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl fmt::Debug for Encoding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}
