//! `mojiscope diff`: why two inputs differ.

use std::ffi::OsString;
use std::io::{self, Write};
use std::ops::ControlFlow;

use anyhow::{Context, Result, bail, ensure};
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::Status;
use super::input::{self, EncodingName, Input};
use super::output::{paint, plural, stdout, write_json};
use crate::container;
use crate::diff::{self, Cause, Comparison, Difference, Garbled, Kind, Place, Reading, Side};
use crate::encoding::{Encoding, Token, TokenKind};
use crate::explain::glyph::{INVALID, Look, SHIFT, glyph, look};
use crate::explain::{Tone, binary, hex, properties};
use crate::scan::{Atlas, Watch};
use crate::source::{STREAM_LIMIT, Source};
use crate::theme::{self, DIM, STRONG};

/// How many differences of each cause are shown unless asked. All line ends differ alike.
const SHOWN: u64 = 10;
const LINE_ENDS_SHOWN: u64 = 1;
/// Of the other chains that fit.
const RIVALS_SHOWN: usize = 2;
/// Characters that are quoted: on either side of a difference, and of the difference itself.
const CONTEXT: usize = 16;
const LONGEST_QUOTE: usize = 36;
/// A longer difference is shown without its bytes; and without its bits and names.
const MOST_BYTES: usize = 16;
const MOST_BYTES_IN_BITS: usize = 6;

/// Tell why two files or texts differ, though they may look the same
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope diff export.csv original.csv
  mojiscope diff --text \"$typed\" \"$stored\"
  mojiscope diff --text Gyõr Győr              which mistake turns one into the other
  mojiscope diff -e utf-8 -e gbk new.txt old.txt

The exit status is 0 for the same bytes, and 1 otherwise.")]
pub struct Args {
    /// The first file; - for standard input
    #[arg(required_unless_present = "text")]
    a: Option<Input>,

    /// The second file; - for standard input
    #[arg(required_unless_present = "text")]
    b: Option<Input>,

    /// Compare these two texts, and search for the mistakes that turn one into the other
    #[arg(long, num_args = 2, value_names = ["A", "B"], allow_hyphen_values = true)]
    #[arg(conflicts_with_all = ["a", "b"], action = clap::ArgAction::Set)]
    text: Vec<OsString>,

    /// An encoding or a .tbl file: once for both, or twice for A and B [default: the detected ones]
    #[arg(short, long, value_name = "ENC", value_parser = EncodingName, hide_possible_values = true)]
    encoding: Vec<OsString>,

    /// Align by byte, even if both are text
    #[arg(long, conflicts_with = "encoding")]
    binary: bool,

    /// How many differences of each cause to show; all are counted [default: 10]
    #[arg(long, value_name = "N")]
    max_differences: Option<u64>,

    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

/// An input with its name, which is safe to print.
type Named = (String, Source);

pub fn run(args: &Args) -> Result<Status> {
    let named: Vec<_> = args.encoding.iter().map(input::encoding).collect::<Result<_>>()?;
    let mut chosen = match named[..] {
        [] => [None; 2],
        [both] => [Some(both); 2],
        [a, b] => [Some(a), Some(b)],
        _ => bail!("give -e once for both inputs, or twice for A and B"),
    };
    let inputs = match (&args.a, &args.b) {
        (Some(a), Some(b)) => open_both([a, b], !args.binary)?,
        _ => {
            let mut literal = |side: usize| -> Result<Named> {
                let text = &args.text[side];
                let bytes = input::text_bytes(text, chosen[side].unwrap_or(Encoding::UTF_8))?;
                chosen[side] = chosen[side].or(text.to_str().map(|_| Encoding::UTF_8));
                Ok(("<text>".to_owned(), Source::from_bytes(bytes)))
            };
            [literal(0)?, literal(1)?]
        }
    };
    let chosen = (!args.binary).then_some(chosen);
    report(&inputs, chosen, args.max_differences, !args.text.is_empty(), args.json)
}

/// Prints what `mojiscope diff A B` prints, with `-e` if there is an encoding.
pub fn print(inputs: [&Input; 2], encoding: Option<Encoding>) -> Result<Status> {
    report(&open_both(inputs, true)?, Some([encoding; 2]), None, false, false)
}

fn open_both([a, b]: [&Input; 2], is_text: bool) -> Result<[Named; 2]> {
    ensure!(a.path().or(b.path()).is_some(), "only one of A and B can be standard input");
    let open = |input: &Input| {
        let reading = container::Reading { encoding: None, hints: &Default::default() };
        let input = if is_text { input.unpacked(reading)? } else { input.packed() };
        let buffered = input.open()?.buffer(STREAM_LIMIT).map_err(|error| input.error(&error))?;
        let name = input.name();
        ensure!(buffered.rest.is_none(), "{name}: over 1 GiB from a pipe; save it to a file first");
        Ok((name, buffered.source))
    };
    Ok([open(a)?, open(b)?])
}

/// `chosen` is `None` to compare bytes.
fn report(
    inputs: &[Named; 2],
    chosen: Option<[Option<Encoding>; 2]>,
    most_shown: Option<u64>,
    are_typed: bool,
    json: bool,
) -> Result<Status> {
    let sources = [&inputs[0].1, &inputs[1].1];
    let (mut shown, mut counts) = (Vec::new(), Vec::<(Cause, u64)>::new());
    let keep = |difference: &Difference| {
        let cause = difference.cause;
        let index = counts.iter().position(|it| it.0 == cause).unwrap_or_else(|| {
            counts.push((cause, 0));
            counts.len() - 1
        });
        counts[index].1 += 1;
        let usual = if cause.kind == Kind::LineEndings { LINE_ENDS_SHOWN } else { SHOWN };
        if !json && cause.kind != Kind::Encoding && counts[index].1 <= most_shown.unwrap_or(usual) {
            shown.push(difference.clone());
        }
        ControlFlow::Continue(())
    };
    let comparison = chosen
        .map_or(Ok(Reading::BYTES), |chosen| Reading::of(sources, chosen))
        .and_then(|reading| diff::compare(sources, reading, &Watch::default(), keep))
        .with_context(|| format!("cannot compare {} and {}", inputs[0].0, inputs[1].0))?
        .expect("nothing calls the comparison off");
    let chains = comparison.chains(sources, are_typed)?;
    let mut out = stdout();
    if json {
        write_json(&mut out, &ComparisonJson::new(&comparison, chains.first()))?;
    } else {
        print_comparison(&mut out, inputs, &comparison, &shown)?;
        print_chains(&mut out, &chains)?;
    }
    out.flush()?;
    Ok(if comparison.same_bytes { Status::Fine } else { Status::Fault })
}

#[derive(Serialize)]
struct ComparisonJson {
    same_bytes: bool,
    same_text: bool,
    encodings: [Option<&'static str>; 2],
    verdict: String,
    aligned: bool,
    chain: Option<String>,
    garbled: Option<&'static str>,
    differences: Vec<KindJson>,
}

#[derive(Serialize)]
struct KindJson {
    kind: &'static str,
    count: u64,
    /// The first one's place in A.
    #[serde(flatten)]
    place: PlaceJson,
    b: PlaceJson,
}

#[derive(Serialize)]
struct PlaceJson {
    offset: u64,
    length: u64,
    line: Option<u64>,
    column: Option<u64>,
}

impl ComparisonJson {
    fn new(comparison: &Comparison, garbled: Option<&Garbled>) -> Self {
        let is_text = comparison.reading.text.is_some();
        let kinds = comparison.by_kind().into_iter().map(|tally| {
            let [place, b] = tally.first.places.map(|Place { range, line, column }| PlaceJson {
                offset: range.start,
                length: range.end - range.start,
                line: is_text.then_some(line),
                column: is_text.then_some(column),
            });
            KindJson { kind: tally.first.cause.kind.name(), count: tally.count, place, b }
        });
        Self {
            same_bytes: comparison.same_bytes,
            same_text: comparison.same_text,
            encodings: comparison.encodings().map(|encoding| encoding.map(Encoding::name)),
            verdict: comparison.verdict(),
            aligned: comparison.unaligned.is_none(),
            chain: garbled.map(|it| it.chain.to_string()),
            garbled: garbled.map(|it| ["A", "B"][it.side as usize]),
            differences: kinds.collect(),
        }
    }
}

fn print_comparison(
    out: &mut impl Write,
    inputs: &[Named; 2],
    comparison: &Comparison,
    shown: &[Difference],
) -> io::Result<()> {
    writeln!(out, "{}", paint(STRONG, comparison.verdict()))?;
    for ((label, (name, source)), encoding) in
        ["A", "B"].iter().zip(inputs).zip(comparison.encodings())
    {
        let (encoding, size) = (encoding.map_or("binary", Encoding::name), source.size());
        let size = plural(size, "byte");
        writeln!(out, "  {label}  {name}  {}", paint(DIM, format_args!("{encoding}, {size}")))?;
    }
    for difference in shown {
        let [a, b] = difference.places.each_ref().map(|place| match comparison.reading.text {
            Some(_) => format!("{}:{}", place.line, place.column),
            None => format!("0x{:X}", place.range.start),
        });
        let place = if a == b { a } else { format!("A {a}, B {b}") };
        writeln!(out, "\n{}: {}", paint(STRONG, place), difference.sentence())?;
        let side = |side: usize| {
            let (source, place) = (&inputs[side].1, &difference.places[side]);
            Quote::of(source, comparison.reading.text.map(|both| both[side]), place)
        };
        let quotes = [side(0)?, side(1)?];
        let width = |part: fn(&Quote) -> usize| quotes.iter().map(part).max().unwrap_or(0);
        let (text_width, hex_width) = (width(Quote::width), width(|quote| quote.hex.len()));
        for (label, quote) in ["A", "B"].iter().zip(&quotes) {
            let [before, own, after] = &quote.text;
            let own = paint(theme::of_tone(Tone::Warning), format_args!("[{own}]"));
            let padding = " ".repeat(text_width - quote.width());
            let text = match comparison.reading.text {
                Some(_) => format!("{before}{own}{after}{padding}  "),
                None => String::new(),
            };
            let line = format!("  {label}  {text}{:hex_width$}  {}", quote.hex, quote.detail);
            writeln!(out, "{}", line.trim_end())?;
        }
    }
    let counted = comparison.tallies.iter().filter(|it| it.first.cause.kind != Kind::Encoding);
    if let more @ 1.. = counted.map(|tally| tally.count).sum::<u64>() - shown.len() as u64 {
        writeln!(out, "\n{more} more; --max-differences N shows N of each cause")?;
    }
    Ok(())
}

fn print_chains(out: &mut impl Write, chains: &[Garbled]) -> io::Result<()> {
    let Some((Garbled { side, chain }, others)) = chains.split_first() else { return Ok(()) };
    let (garbled, original) = if *side == Side::A { ("A", "B") } else { ("B", "A") };
    writeln!(
        out,
        "\n{}: {}",
        paint(STRONG, format_args!("{garbled} is {original}, garbled")),
        chain.sentence()
    )?;
    if chain.mistakes().next().is_some() {
        writeln!(out, "  to undo   mojiscope fix --chain '{chain}'")?;
    }
    let shown: Vec<_> = others.iter().take(RIVALS_SHOWN).map(|it| it.chain.to_string()).collect();
    match others.len() - shown.len() {
        _ if shown.is_empty() => Ok(()),
        0 => writeln!(out, "  also fit  {}", shown.join(", ")),
        more => writeln!(out, "  also fit  {}, and {more} more", shown.join(", ")),
    }
}

/// One side of a difference, ready to print.
struct Quote {
    /// What is before it on its line, the difference itself, and what follows.
    text: [String; 3],
    hex: String,
    /// Its bits, and the names of its characters.
    detail: String,
}

impl Quote {
    fn of(source: &Source, encoding: Option<Encoding>, place: &Place) -> io::Result<Self> {
        let (start, length) = (place.range.start, place.range.end - place.range.start);
        let bytes = source.read(start, length.min(MOST_BYTES as u64) as usize)?;
        let hex = match length {
            0 => "nothing".to_owned(),
            _ if length == bytes.len() as u64 => hex(&bytes),
            _ if encoding.is_some() => format!("{length} bytes"),
            _ => format!("{} … ({length} bytes)", hex(&bytes)),
        };
        let is_short = (1..=MOST_BYTES_IN_BITS as u64).contains(&length);
        let mut detail = if is_short { binary(&bytes) } else { String::new() };
        let Some(encoding) = encoding else {
            return Ok(Self { text: Default::default(), hex, detail });
        };
        let reach = 4 * (CONTEXT + LONGEST_QUOTE) as u64;
        let window = Atlas::new(source.clone(), encoding)?
            .window(start.saturating_sub(reach)..start + reach)?;
        let tokens: Vec<Token> = window.chunk().tokens().collect();
        let (before, rest) = tokens.split_at(tokens.partition_point(|it| it.offset < start));
        let (own, after) = rest.split_at(rest.partition_point(|it| it.offset < place.range.end));
        let in_line = |token: &&Token| !token.chars().any(|c| c == '\n' || c == '\r');
        let kept = before.iter().rev().take_while(in_line).take(CONTEXT).count();
        let mut text = [
            drawn(&before[before.len() - kept..]),
            drawn(&own[..own.len().min(LONGEST_QUOTE)]),
            drawn(&after[..after.iter().take_while(in_line).take(CONTEXT).count()]),
        ];
        if own.len() > LONGEST_QUOTE {
            text = [text[0].clone(), format!("{}…", text[1]), String::new()];
        } else if !own.last().is_none_or(|last| in_line(&last)) {
            text[2].clear();
        }
        let characters: String = own.iter().flat_map(Token::chars).collect();
        let names = match characters.chars().collect::<Vec<_>>()[..] {
            [only] => properties::describe(only),
            _ => properties::code_points(&characters),
        };
        if is_short && !names.is_empty() {
            detail = format!("{detail}  {}", paint(DIM, names));
        }
        Ok(Self { text, hex, detail })
    }

    fn width(&self) -> usize {
        self.text.iter().map(|part| part.width()).sum()
    }
}

/// Tokens as text that cannot act on a terminal, and in which nothing is invisible.
fn drawn(tokens: &[Token]) -> String {
    let mut text = String::new();
    for token in tokens {
        match token.kind {
            _ if token.is_invalid() => text.push(INVALID),
            TokenKind::Bom => text.push(glyph('\u{FEFF}')),
            TokenKind::Shift => text.push(SHIFT),
            _ => {}
        }
        for c in token.chars() {
            text.push(if look(c) == Look::Mark && !text.is_empty() { c } else { glyph(c) });
        }
    }
    text
}
