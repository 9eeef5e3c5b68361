//! What a row of the registry can say, and the codec that follows from it.

use crate::encoding::double_byte::{DoubleByte, Family, Repertoire};
use crate::encoding::mapping::Source;
use crate::encoding::shifted_ebcdic::ShiftedEbcdic;
use crate::encoding::single_byte::{Page, SingleByte};
use crate::encoding::table::Table;
use crate::encoding::{Codec, builtin};

/// In place of a list of languages.
pub const ANY: &str = "*";

/// The world that an encoding comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Group {
    Unicode,
    Cjk,
    Windows,
    Iso,
    Dos,
    Mac,
    Ebcdic,
    Other,
    Custom,
}

/// When an encoding is considered without being named.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Usage {
    /// Detection and repair try it. `assets/model/priors.txt` has the bits for a text in one of its
    /// languages, or in English, to be in it; the language model already charges for how rare the language is.
    /// Among equals, a Western one is named before other code pages, and then the earlier row.
    Guessed,
    /// Well known, but never a guess of its own: a strict subset reads no better than its superset.
    Common,
    /// Only used when named, so it costs the others nothing.
    Rare,
    /// Its name is accepted, and no list shows it.
    Unlisted,
}

#[derive(Clone, Copy)]
pub(in crate::encoding) enum Form {
    Plain(Codec),
    /// The little- and the big-endian encoding that the BOM chooses between.
    ByBom(&'static str, &'static str),
    Single(Page),
    /// The encoding that a family is named for.
    Double(Family),
    /// Other characters, in codes of a family's shape.
    Mapped(Family, Repertoire),
    /// EBCDIC with pairs between SO and SI.
    Shifted(Source),
    /// The longest code wins, as in a custom table.
    Keyed(Source),
}

pub(in crate::encoding) struct Spec {
    pub name: &'static str,
    pub group: Group,
    pub form: Form,
    pub about: &'static str,
    /// Other names, apart by spaces. Vendors' prefixes to a page number need no listing, and nor do
    /// the aliases that iconv, Python and Java have for any of these names.
    pub aliases: &'static str,
    /// The encodings that accept more, apart by spaces.
    pub wider: &'static str,
    pub usage: Usage,
    /// Language tags, apart by spaces.
    pub languages: &'static str,
}

pub(super) const fn row(
    name: &'static str,
    group: Group,
    form: Form,
    about: &'static str,
    aliases: &'static str,
) -> Spec {
    Spec { name, group, form, about, aliases, wider: "", usage: Usage::Common, languages: ANY }
}

impl Spec {
    pub(super) const fn within(self, wider: &'static str) -> Self {
        Self { wider, ..self }
    }

    pub(super) const fn guessed(self, languages: &'static str) -> Self {
        Self { usage: Usage::Guessed, languages, ..self }
    }

    pub(super) const fn rare(self, languages: &'static str) -> Self {
        Self { usage: Usage::Rare, languages, ..self }
    }

    pub(super) const fn unlisted(self) -> Self {
        Self { usage: Usage::Unlisted, ..self }
    }

    /// Its tables live until the process ends, so call this once.
    pub fn build(&self, line_feed_at_15: bool) -> Codec {
        fn keep<T>(value: T) -> &'static T {
            Box::leak(Box::new(value))
        }
        let singles = |page| SingleByte::new(page, line_feed_at_15);
        match self.form {
            Form::Plain(codec) => codec,
            Form::ByBom(little, _) => builtin(little).codec(),
            Form::Single(page) => Codec::Single(keep(singles(page))),
            Form::Double(family) => Codec::Double(DoubleByte::get(family)),
            Form::Mapped(family, chars) => Codec::Double(keep(DoubleByte::new(family, chars))),
            Form::Shifted(source) => {
                let singles = singles(Page::Generated(source));
                Codec::ShiftedEbcdic(keep(ShiftedEbcdic::new(singles, source.mapping())))
            }
            Form::Keyed(source) => {
                Codec::Table(keep(Table::from_mapping(self.name, source.mapping())))
            }
        }
    }
}
