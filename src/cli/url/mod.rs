//! `mojiscope url`.

mod compare;

use std::ffi::OsString;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::Status;
use super::escape::lines::{Cut, Lines, Notes, column, problem_json, repaired};
use super::input::{EncodingName, optional_encoding};
use crate::diagnosis::Neighbours;
use crate::encoding::Encoding;
use crate::escape::url::{Decoder, Findings, normalize};
use crate::escape::{DIALECTS, Dialect};
use crate::explain::printable;

/// Encode, decode, compare and normalize URLs
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope url encode --dialect encodeURIComponent \"What's new\"
  mojiscope url decode '/wiki/%E6%98%A5%E8%8A%82?wd=%B4%BA%BD%DA'
  mojiscope url compare \"/What's%20new\" /What%27s%20new
  mojiscope url normalize < urls.txt")]
pub struct Args {
    #[command(subcommand)]
    action: Action,
}

#[derive(clap::Args)]
struct Charset {
    /// The charset of the page or form
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,
}

impl Charset {
    fn or_utf8(&self) -> Result<Encoding> {
        Ok(optional_encoding(self.encoding.as_ref())?.unwrap_or(Encoding::UTF_8))
    }
}

#[derive(clap::Subcommand)]
enum Action {
    /// Escape text as a browser, a language or a server does
    #[command(after_help = "Examples:
  mojiscope url encode 'a b&c'                     a%20b%26c
  mojiscope url encode --dialect form -e GBK 春节  %B4%BA%BD%DA")]
    Encode {
        #[arg(short, long, value_name = "NAME", default_value = "rfc3986", help = dialect_help())]
        dialect: String,
        #[command(flatten)]
        charset: Charset,
        #[command(flatten)]
        lines: Lines,
    },
    /// Undo the escapes, finding the charset of the path and of the query
    #[command(after_help = "Examples:
  mojiscope url decode '%B4%BA%BD%DA'    春节, in GBK
  mojiscope url decode --plus < access.log")]
    Decode {
        #[command(flatten)]
        charset: Charset,
        /// Read + as a space, as forms write it
        #[arg(long)]
        plus: bool,
        #[command(flatten)]
        lines: Lines,
    },
    /// Show a text in every dialect, or how two URLs differ
    #[command(after_help = "Examples:
  mojiscope url compare \"What's new?\"
  mojiscope url compare \"/What's%20new\" /What%27s%20new")]
    Compare {
        #[command(flatten)]
        charset: Charset,
        #[command(flatten)]
        lines: Lines,
        /// A second URL, to compare with the first
        other: Option<String>,
    },
    /// Give every spelling of a URL the same one, keeping its structure
    #[command(after_help = "Examples:
  mojiscope url normalize \"/What's%20%6eew\"    /What%27s%20new
  mojiscope url normalize < urls.txt | sort -u")]
    Normalize {
        #[command(flatten)]
        lines: Lines,
    },
}

fn dialect_names() -> String {
    DIALECTS.iter().map(|dialect| dialect.name).collect::<Vec<_>>().join(", ")
}

fn dialect_help() -> String {
    format!("Whose rules to follow: {}; or a function's name, as encodeURI", dialect_names())
}

pub fn run(args: &Args) -> Result<Status> {
    match &args.action {
        Action::Encode { dialect, charset, lines } => encode(dialect, charset.or_utf8()?, lines),
        Action::Decode { charset, plus, lines } => {
            decode(optional_encoding(charset.encoding.as_ref())?, *plus, lines)
        }
        Action::Compare { charset, lines, other } => {
            compare::run(lines, other.as_deref(), charset.or_utf8()?)
        }
        Action::Normalize { lines } => lines.for_each(Cut::Never, |line, out| {
            lines.answer(line, normalize(line.text).as_bytes(), out, || json!({}))
        }),
    }?;
    Ok(Status::Fine)
}

fn encode(name: &str, charset: Encoding, lines: &Lines) -> Result<()> {
    let dialect = Dialect::named(name).with_context(|| {
        format!("no dialect is named `{name}`; choose from {}", dialect_names())
    })?;
    let cut = if dialect.takes_whole_url() { Cut::Never } else { Cut::BetweenCharacters };
    lines.for_each_raw(cut, |line, out| {
        let encoded = match str::from_utf8(line.text) {
            Ok(text) => dialect.encode(text, charset),
            Err(_) => dialect.encode_bytes(line.text),
        };
        let details = || json!({ "dialect": dialect.name, "encoding": charset.name() });
        lines.answer(line, encoded.as_bytes(), out, details)
    })
}

fn decode(given: Option<Encoding>, plus_is_space: bool, lines: &Lines) -> Result<()> {
    let mut decoder = Decoder::new(given, plus_is_space);
    let log = if given.is_none() { lines.gathered()? } else { None };
    if let Some(log) = &log {
        decoder = decoder.among(Neighbours::of_log(&log.source)?.company);
    }
    let (mut notes, mut told, mut text) = (Notes::default(), Vec::new(), Vec::new());
    lines.for_each_of(log, Cut::BetweenWords, |line, out| {
        if lines.json {
            text.clear();
            let findings = decoder.decode(line.text, &mut text);
            return lines.answer(line, &text, out, || findings_json(findings, &text));
        }
        let start = out.len();
        let findings = decoder.decode(line.text, out);
        let end = out.len();
        out.extend_from_slice(line.end);
        for found @ (part, charset) in &findings.charsets {
            if !told.contains(found) {
                told.push(*found);
                super::output::warn(format_args!("{}: read as {charset}", part.name()));
            }
        }
        for (label, text) in &findings.punycode {
            notes.add(|| format!("host: {label} is Punycode for {}", printable(text)));
        }
        notes.mojibake(line, &out[start..end]);
        findings.problems.iter().for_each(|problem| notes.problem(line, problem));
        if let Some(offset) = findings.double_encoding {
            notes.add(|| {
                let place = format!("line {}, column {}", line.number, column(line, offset));
                format!("{place}: double encoding, %25 hides another escape; decode it again")
            });
        }
        Ok(())
    })
}

fn findings_json(findings: &Findings, text: &[u8]) -> Value {
    let charsets = findings.charsets.iter();
    let charsets =
        charsets.map(|(part, charset)| json!({ "part": part.name(), "encoding": charset.name() }));
    let punycode =
        findings.punycode.iter().map(|(label, text)| json!({ "label": label, "text": text }));
    json!({
        "punycode": punycode.collect::<Value>(),
        "encodings": charsets.collect::<Value>(),
        "repaired": repaired(text),
        "double_encoded": findings.double_encoding.is_some(),
        "problems": findings.problems.iter().map(problem_json).collect::<Value>(),
    })
}
