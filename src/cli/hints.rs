//! The flags that narrow a guess at an encoding.

use std::ffi::OsString;

use anyhow::{Result, anyhow};

use super::input::{self, EncodingName};
use crate::detect::Hints;
use crate::language::Language;

/// Vim's name for whichever encoding a BOM gives.
pub const BY_BOM: &str = "ucs-bom";

#[derive(clap::Args)]
#[group(id = "hints")]
pub struct Args {
    /// Guess only among these encodings and UTF-8, the likeliest first
    #[arg(long = "try", value_name = "ENC,ENC...", value_delimiter = ',')]
    #[arg(value_parser = EncodingName, hide_possible_values = true)]
    among: Vec<OsString>,

    /// The language that the text is probably in, such as ru or zh-TW
    #[arg(long, value_name = "TAG")]
    lang: Option<String>,
}

impl Args {
    pub fn hints(&self) -> Result<Hints> {
        // A BOM always counts.
        let is_encoding = |name: &&OsString| {
            !name
                .to_str()
                .map(str::trim)
                .is_some_and(|it| it.is_empty() || it.eq_ignore_ascii_case(BY_BOM))
        };
        Ok(Hints {
            among: self
                .among
                .iter()
                .filter(is_encoding)
                .map(input::encoding)
                .collect::<Result<_>>()?,
            language: self.lang.as_deref().map(language).transpose()?,
            ..Hints::default()
        })
    }
}

pub fn language(tag: &str) -> Result<Language> {
    Language::from_tag(tag).ok_or_else(|| {
        let known: Vec<_> = Language::all().map(Language::tag).collect();
        anyhow!("unknown language {tag:?}; leave --lang out, or name one of {}", known.join(" "))
    })
}
