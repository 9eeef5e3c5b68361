//! The finder as a whole. The texts are model-written.

mod decoding;
mod formats;
mod mail;
mod properties;

use super::finder::Fixed;
use super::{Options, fix_bytes};
use crate::encoding::Encoding;

fn encode(name: &str, text: &str) -> Vec<u8> {
    name.parse::<Encoding>().unwrap().encode(text).unwrap()
}

/// A text's UTF-8, read as windows-1252.
fn garble(text: &str) -> String {
    encoding_rs::WINDOWS_1252.decode_without_bom_handling(text.as_bytes()).0.into_owned()
}

fn fix(name: &str, input: impl AsRef<[u8]>) -> Fixed {
    fix_bytes(input.as_ref(), &Options { name: Some(name.into()), ..Options::default() }).unwrap()
}

fn fixed_text(name: &str, input: impl AsRef<[u8]>) -> String {
    String::from_utf8(fix(name, input).output).unwrap()
}
