//! `mojiscope explain`: the bit pane, printed.

use std::ffi::{OsStr, OsString};
use std::io::{Read, Write};

use anyhow::{Context, Result, ensure};
use serde::Serialize;

use super::Status;
use super::input::{self, EncodingName, Input};
use super::output::{paint, stdout, write_json};
use super::token_json::TokenJson;
use crate::encoding::{ByteOrder, Encoding};
use crate::explain::{Subject, binary, hex, properties, utf16_bytes};
use crate::messages::Locale;
use crate::source::literal;
use crate::theme;

/// Each byte takes ten lines, so more than this is a mistake.
const LARGEST_INPUT: u64 = 16 << 20;

/// Show what each character is and how its bits pack, or why bytes are invalid
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope explain 中 -e gbk
  mojiscope explain U+1F600
  mojiscope explain --hex 'C1 AA CD A8'")]
pub struct Args {
    /// Text, or code points such as U+4E2D; - or none for standard input
    #[arg(conflicts_with = "hex")]
    text: Vec<OsString>,

    /// Bytes in hex: e4b8ad, E4 B8 AD, 0xE4,0xB8 or \xe4\xb8
    #[arg(long, value_name = "BYTES")]
    hex: Option<String>,

    /// An encoding, or a .tbl file [default: the BOM's, else UTF-8]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    /// Print one JSON object for each token
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Explained {
    #[serde(flatten)]
    token: TokenJson,
    encoding: &'static str,
    hex: String,
    /// Of the first character, where one code stands for several.
    #[serde(flatten)]
    character: Option<Character>,
}

#[derive(Serialize)]
struct Character {
    code_point: String,
    name: String,
    category: &'static str,
    script: &'static str,
    block: &'static str,
    utf8_bits: String,
    utf16_bits: String,
}

impl From<char> for Character {
    fn from(c: char) -> Self {
        Self {
            code_point: properties::code_point(c),
            name: properties::name(c),
            category: properties::category(c),
            script: properties::script(c),
            block: properties::block(c),
            utf8_bits: binary(c.to_string().as_bytes()),
            utf16_bits: binary(&utf16_bytes(c, ByteOrder::Big)),
        }
    }
}

pub fn run(args: &Args) -> Result<Status> {
    let chosen = input::optional_encoding(args.encoding.as_ref())?;
    let bytes = bytes(args, chosen.unwrap_or(Encoding::UTF_8))?;
    let encoding = chosen.or(Encoding::for_bom(&bytes)).unwrap_or(Encoding::UTF_8).resolve(&bytes);
    let mut out = stdout();
    for token in encoding.tokens(&bytes) {
        let subject = Subject::new(encoding, token, &bytes, 0);
        if args.json {
            let explained = Explained {
                token: TokenJson::from(&subject),
                encoding: encoding.name(),
                hex: hex(subject.bytes()),
                character: token.chars().next().map(Character::from),
            };
            write_json(&mut out, &explained)?;
        } else if subject.fault().is_none_or(|fault| fault.span.start as u64 == token.offset) {
            out.write_all(if token.offset == 0 { b"" } else { b"\n" })?;
            for row in subject.rows().iter().map(|row| row.worded(Locale::ENGLISH)) {
                let spans = row.spans.iter().map(|(text, tone)| paint(theme::of_tone(*tone), text));
                writeln!(out, "{}", spans.collect::<String>())?;
            }
        }
    }
    out.flush()?;
    Ok(Status::Fine)
}

fn bytes(args: &Args, encoding: Encoding) -> Result<Vec<u8>> {
    if let Some(digits) = &args.hex {
        return Ok(literal::hex_bytes(digits)?);
    }
    let text = args.text.join(OsStr::new(" "));
    if args.text.is_empty() || text == "-" {
        let mut bytes = Vec::new();
        Input::default()
            .packed()
            .open()?
            .into_stream()
            .take(LARGEST_INPUT + 1)
            .read_to_end(&mut bytes)?;
        ensure!(
            bytes.len() as u64 <= LARGEST_INPUT,
            "over 16 MiB to explain; use `mojiscope dump`"
        );
        return Ok(bytes);
    }
    let Some(values) = text.to_str().and_then(literal::code_points) else {
        return input::text_bytes(&text, encoding);
    };
    let chars = values.into_iter().map(|value| {
        let why = if value > 0xFFFF { "above U+10FFFF" } else { "a surrogate" };
        char::from_u32(value).with_context(|| {
            format!("U+{value:04X} is {why}, not a character; give its bytes with --hex")
        })
    });
    input::text_bytes(chars.collect::<Result<String>>()?.as_ref(), encoding)
}
