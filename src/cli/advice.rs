//! What to do about an input that is not in the encoding it was read as.

use std::ffi::OsString;
use std::io;
use std::path::Path;

use super::input::{Input, shell_word};
use crate::detect::{Effort, detect_source};
use crate::encoding::{Encoding, Token};
use crate::explain::printable;
use crate::scan::{Atlas, first_invalid};
use crate::source::Source;

/// Characters of the word that is quoted as proof, on either side of the bad byte.
const QUOTE_REACH: usize = 8;

pub struct Advice {
    /// The encoding that reads the input better, if another does.
    pub encoding: Option<Encoding>,
    pub sentence: String,
    pub command: Option<String>,
}

/// `source` is all of the input if `is_whole`, else its start. `at` is the first bad byte.
pub fn advise(
    input: &Input,
    source: &Source,
    is_whole: bool,
    read_as: Encoding,
    at: u64,
) -> io::Result<Advice> {
    let detection = detect_source(source, Effort::Thorough)?;
    let (file, output) = (input.shell_word(), output_flag(input));
    let advice = |encoding, sentence: &str, command| {
        Ok(Advice { encoding, sentence: sentence.to_owned(), command })
    };
    if detection.encoding.is_none() {
        return advice(None, "it looks like binary data, not text", None);
    }
    if detection.mixed {
        let command = format!("mojiscope fix {file}{}", output.replacen("-o", ">", 1));
        let mut names: Vec<&str> =
            detection.parts.iter().map(|part| part.encoding.name()).collect();
        names.sort_unstable();
        names.dedup();
        let mixed = if names.len() > 1 { names.join(" and ") } else { "encodings".to_owned() };
        return advice(None, &format!("it mixes {mixed}"), Some(command));
    }
    let mut better = detection.encoding_to_read();
    if better == read_as || at >= source.size() {
        // A superset may hold the few characters that the encoding lacks.
        let is_clean = |wider: &Encoding| {
            first_invalid(source.reader(0), *wider).is_ok_and(|bad| bad.is_none())
        };
        let Some(wider) = read_as.wider().find(is_clean).filter(|_| is_whole) else {
            let from = shell_word(read_as.name());
            let command = format!("mojiscope convert -f {from} --on-error replace {file}{output}");
            return advice(None, &format!("the rest is {read_as}"), Some(command));
        };
        better = wider;
    }
    let is_clean = is_whole && first_invalid(source.reader(0), better)?.is_none();
    let claim = if is_clean { "reads cleanly as" } else { "looks like" };
    let sentence = format!("it {claim} {better} (\"{}\")", quote(source, better, at)?);
    advice(Some(better), &sentence, Some(format!("mojiscope convert -f {better} {file}{output}")))
}

/// ` -o orders.utf8.csv` for `orders.csv`.
fn output_flag(input: &Input) -> String {
    let Some(path) = input.path() else { return String::new() };
    let mut extension = OsString::from("utf8");
    if let Some(old) = Path::extension(path) {
        extension.extend([".".as_ref(), old]);
    }
    format!(" -o {}", Input::from(path.with_extension(extension).into_os_string()).shell_word())
}

/// The word around an offset.
fn quote(source: &Source, encoding: Encoding, at: u64) -> io::Result<String> {
    let reach = 4 * QUOTE_REACH as u64;
    let window =
        Atlas::new(source.clone(), encoding)?.window(at.saturating_sub(reach)..at + reach)?;
    let (before, after): (Vec<Token>, Vec<Token>) =
        window.chunk().tokens().partition(|token| token.end() <= at);
    let in_word = |token: &&Token| token.chars().all(|c| c.is_alphanumeric() || !c.is_ascii());
    let kept = before.iter().rev().take_while(in_word).take(QUOTE_REACH).count();
    let word = before[before.len() - kept..]
        .iter()
        .chain(after.iter().take_while(in_word).take(QUOTE_REACH));
    Ok(printable(&word.flat_map(Token::chars).collect::<String>()).into_owned())
}
