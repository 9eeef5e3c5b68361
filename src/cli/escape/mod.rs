//! `mojiscope escape`.

pub(super) mod lines;
mod transcoder;

use std::ffi::OsString;

use anyhow::{Context, Result, anyhow};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use serde_json::json;

use super::Status;
use super::input::{EncodingName, optional_encoding};
use crate::encoding::Encoding;
use crate::escape::Style;
use lines::{Cut, Lines};

/// Write text with the escapes of a programming language, HTML or mail
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope escape --style js '中😀'               \\u4e2d\\ud83d\\ude00
  mojiscope escape --style c -e GBK 春节           \\xb4\\xba\\xbd\\xda
  mojiscope escape --style mime-word < subjects.txt")]
pub struct Args {
    /// How to write the escapes
    #[arg(short, long, value_name = "NAME", ignore_case = true, value_parser = style_name(Style::ALL))]
    style: Style,

    /// The encoding, for the styles that write bytes [default: UTF-8]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    #[command(flatten)]
    lines: Lines,
}

pub(super) fn style_name(
    styles: impl IntoIterator<Item = Style>,
) -> impl TypedValueParser<Value = Style> {
    PossibleValuesParser::new(styles.into_iter().map(Style::name))
        .try_map(|name| Style::named(&name).ok_or("no such style"))
}

pub fn run(args: &Args) -> Result<Status> {
    let style = args.style;
    let encoding = optional_encoding(args.encoding.as_ref())?.unwrap_or(Encoding::UTF_8);
    let cut = match style {
        Style::C => Cut::BetweenWords,
        Style::Base64 | Style::QuotedPrintable | Style::MimeWord => Cut::Never,
        _ => Cut::BetweenCharacters,
    };
    args.lines.for_each_raw(cut, |line, out| {
        let escaped = match str::from_utf8(line.text) {
            Ok(text) => style.escape(text, encoding).map_err(|error| {
                anyhow!("line {}: {error}; choose another encoding with -e", line.number)
            })?,
            Err(_) => style.escape_bytes(line.text).with_context(|| lines::not_utf8(line))?,
        };
        args.lines.answer(line, escaped.as_bytes(), out, || json!({ "style": style.name() }))
    })?;
    Ok(Status::Fine)
}
