//! `mojiscope unescape`.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::Write;

use anyhow::Result;
use serde_json::{Value, json};

use super::Status;
use super::escape::lines::{Cut, Lines, Notes, problem_json, repaired};
use super::escape::style_name;
use super::input::{EncodingName, optional_encoding};
use super::output::{data_stdout, warn};
use crate::escape::{Charsets, Line, Style, Unwrapper, unescape};

/// Undo escapes of any style, layer by layer
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope unescape '\\xe4\\xb8\\xad'            中
  mojiscope unescape '=?GBK?B?tLq92g==?='      春节
  mojiscope unescape 'caf<C3><A9>'             café, as less and git show it
  mojiscope unescape '%26%2320013%3B'          中, through two layers
  mojiscope unescape --style base64 5Lit       中; Base64 is never assumed")]
pub struct Args {
    /// Undo exactly one layer of this style, instead of all that are recognised
    #[arg(short, long, value_name = "NAME", ignore_case = true, value_parser = style_name(Style::readable()))]
    style: Option<Style>,

    /// The encoding of escaped bytes [default: detected]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Option<OsString>,

    #[command(flatten)]
    lines: Lines,
}

struct Unescaper<'a> {
    args: &'a Args,
    charsets: Charsets,
    notes: Notes,
    /// The stacks of layers that have been named.
    told: HashSet<String>,
}

pub fn run(args: &Args) -> Result<Status> {
    let charsets = Charsets::new(optional_encoding(args.encoding.as_ref())?);
    let mut unescaper = Unescaper { args, charsets, notes: Notes::default(), told: HashSet::new() };
    let cut = if args.style == Some(Style::Base64) { Cut::Never } else { Cut::BetweenWords };
    let mut unwrapper = Unwrapper::new(args.style);
    args.lines
        .for_each(cut, |line, out| unwrapper.push(line, |whole| unescaper.answer(whole, out)))?;
    let mut out = Vec::new();
    unwrapper.finish(|whole| unescaper.answer(whole, &mut out))?;
    data_stdout().write_all(&out)?;
    if unescaper.told.is_empty() && !args.lines.json {
        warn("no escapes recognised; name a style with --style, as Base64 always needs");
    }
    Ok(Status::Fine)
}

impl Unescaper<'_> {
    fn answer(&mut self, line: Line, out: &mut Vec<u8>) -> Result<()> {
        let result = unescape(line.text, self.args.style, &mut self.charsets);
        if !self.args.lines.json && !result.layers.is_empty() {
            let names = result.layers.iter().map(|layer| match layer.encoding {
                Some(encoding) => format!("{} (bytes in {encoding})", layer.style.name()),
                None => layer.style.name().to_owned(),
            });
            let names = names.collect::<Vec<_>>().join(", then ");
            if self.told.len() < 100 && self.told.insert(names.clone()) {
                self.notes.add(|| format!("undid {names}"));
            }
            self.notes.mojibake(line, &result.text);
            for problem in &result.layers[0].problems {
                self.notes.problem(line, problem);
            }
            for problem in result.layers[1..].iter().flat_map(|layer| &layer.problems) {
                let (number, flaw, excerpt) = (line.number, problem.flaw, &problem.excerpt);
                self.notes
                    .add(|| format!("line {number}, in an inner layer: {flaw} at `{excerpt}`"));
            }
        }
        self.args.lines.answer(line, &result.text, out, || {
            let layers = result.layers.iter().map(|layer| {
                json!({
                    "style": layer.style.name(),
                    "encoding": layer.encoding.map(|encoding| encoding.name()),
                    "problems": layer.problems.iter().map(problem_json).collect::<Value>(),
                })
            });
            json!({ "layers": layers.collect::<Value>(), "repaired": repaired(&result.text) })
        })
    }
}
