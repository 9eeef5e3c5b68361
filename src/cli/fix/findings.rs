//! What `fix` tells a person of the damage.

use std::ffi::OsStr;
use std::io::{self, Write};

use anstyle::Style;

use crate::cli::annotations::Annotations;
use crate::cli::input::{Input, shell_word};
use crate::cli::output::{paint, plural, warn};
use crate::cure::culprits;
use crate::diagnosis::explain;
use crate::encoding::Encoding;
use crate::escape::hidden_text;
use crate::explain::printable;
use crate::fix::{Block, Cause, CauseCount, Edit, Options, Summary, Warning};
use crate::format::Format;
use crate::mojibake::{Chain, Explanation, Link, Step};

/// For one input; all are counted.
const MOST_LISTED: usize = 20;
const MOST_DOUBTS_IN_A_WARNING: usize = 5;
/// In characters.
const EXCERPT: usize = 60;
const BYTES_SHOWN: usize = 24;
const SHORT_INPUT: u64 = 1000;
/// How many of an input's first bytes are searched for escapes.
const START: usize = 4096;

pub struct Findings<'a> {
    name: &'a str,
    options: &'a Options,
    /// Whether the input is a container's texts, whose places are fields and not lines.
    is_transcript: bool,
    /// The first edits that are more than decoding.
    places: Vec<Edit>,
    count: u64,
    doubts: Vec<Edit>,
    /// The first place of each cause, and how many it has.
    kinds: Vec<(Edit, u64)>,
    /// The output if it is short, to show the candidates for a text that was left alone.
    short_output: Option<Vec<u8>>,
    start: Vec<u8>,
}

pub fn excerpt(text: &str) -> String {
    match text.char_indices().nth(EXCERPT) {
        Some((end, _)) => printable(&text[..end]).into_owned() + "…",
        None => printable(text).into_owned(),
    }
}

/// The `--min-confidence` that takes an edit.
pub fn enough_for(confidence: f64) -> f64 {
    (confidence * 100.0).floor() / 100.0
}

impl<'a> Findings<'a> {
    pub fn new(name: &'a str, options: &'a Options, is_transcript: bool) -> Self {
        let (places, doubts, kinds, start) = Default::default();
        Self {
            name,
            options,
            is_transcript,
            places,
            count: 0,
            doubts,
            kinds,
            short_output: Some(Vec::new()),
            start,
        }
    }

    pub fn add(&mut self, block: &Block) {
        for Warning { line, column, message } in &block.warnings {
            warn(format_args!("{}:{line}:{column}: {message}", self.name));
        }
        self.start.extend(block.bytes.iter().take(START - self.start.len()));
        let is_short = block.offset + (block.bytes.len() as u64) < SHORT_INPUT;
        self.short_output.take_if(|output| !is_short || block.write_to(output).is_err());
        for edit in &block.edits {
            if edit.doubt().is_some() {
                self.doubts.extend((self.doubts.len() < MOST_LISTED).then(|| edit.clone()));
            } else if !matches!(edit.cause, Cause::Encoding(_)) {
                self.count += 1;
                self.places.extend((self.places.len() < MOST_LISTED).then(|| edit.clone()));
                let is_alike = |first: &Edit| {
                    first.cause == edit.cause
                        || [&first.cause, &edit.cause]
                            .iter()
                            .all(|it| matches!(it, Cause::Invalid(_)))
                };
                match self.kinds.iter().position(|(first, _)| is_alike(first)) {
                    Some(index) => self.kinds[index].1 += 1,
                    None if self.kinds.len() < MOST_LISTED => self.kinds.push((edit.clone(), 1)),
                    None => {}
                }
            }
        }
    }

    fn place(&self, edit: &Edit) -> String {
        match self.is_transcript {
            true => self.name.to_owned(),
            false => format!("{}:{}:{}", self.name, edit.line, edit.column),
        }
    }

    /// What the text was decoded from, and what became of its label.
    pub fn warn_of_changes(&self, summary: &Summary) {
        self.decoding(summary).into_iter().for_each(warn);
        for edit in self.places.iter().filter(|edit| edit.cause == Cause::Declaration).take(1) {
            let (place, old) = (self.place(edit), excerpt(&edit.seen));
            let new = excerpt(edit.text.trim_ascii());
            match (&*edit.seen, &*edit.text) {
                ("", "\u{FEFF}") => {
                    warn(format_args!("{place}: added a BOM, which its reader needs"))
                }
                ("", _) => warn(format_args!("{place}: declared the charset with {new}")),
                _ => warn(format_args!("{place}: the declared charset is now {new}, not {old}")),
            }
        }
    }

    /// What someone who only asked for the text must still know.
    pub fn warn(&self, summary: &Summary) {
        let name = self.name;
        if summary.lossy {
            warn(format_args!("{name}: lossy; {} (see --explain)", self.loss(summary)));
        } else if summary.invalid > 0 {
            warn(format_args!(
                "{name}: invalid bytes are kept in {}",
                plural(summary.invalid, "place")
            ));
        }
        self.doubts(summary, MOST_DOUBTS_IN_A_WARNING).for_each(warn);
        if let Some(chain) =
            self.options.chain.as_ref().filter(|_| summary.repairs + summary.doubtful == 0)
        {
            warn(format_args!("{name}: nothing in it can have come from {chain}"));
        }
    }

    /// Points on to `unescape`, if a text without a format spells its characters with escapes.
    pub fn warn_of_escapes(&self, summary: &Summary, typed: Option<&OsStr>, input: &Input) {
        if summary.changed || self.options.format.is_some() {
            return;
        }
        // Source code and structured files have their escapes on purpose.
        let (start, name) = (String::from_utf8_lossy(&self.start), self.options.name.as_deref());
        let is_plain = Format::by_name(name).is_none() && Format::of(name, &start).is_none();
        if let Some(text) = start.lines().filter(|_| is_plain).find_map(hidden_text) {
            let argument = match typed {
                Some(typed) if typed.as_encoded_bytes().starts_with(b"-") => {
                    format!(" -- {}", shell_word(typed))
                }
                Some(typed) => format!(" {}", shell_word(typed)),
                None => {
                    input.path().map_or(String::new(), |_| format!(" < {}", input.shell_word()))
                }
            };
            warn(format_args!(
                "{}: it has escapes, which spell {}; read them with:",
                self.name,
                excerpt(&text)
            ));
            warn(format_args!("  mojiscope unescape{argument}"));
        }
    }

    fn loss(&self, summary: &Summary) -> String {
        let characters = plural(summary.restorable, "character");
        let is_unmarked =
            |edit: &Edit| edit.lossy && !edit.text.contains(char::REPLACEMENT_CHARACTER);
        match summary.restorable {
            0 if self.places.iter().any(is_unmarked) => "lost text is left as it stands".to_owned(),
            0 => "what is lost is marked U+FFFD".to_owned(),
            _ if self.options.guess => format!("guessed {characters}"),
            _ => format!("what is lost is marked U+FFFD, and --guess would restore {characters}"),
        }
    }

    fn doubts(&self, summary: &Summary, most: usize) -> impl Iterator<Item = String> {
        let line = |edit: &Edit| Some(format!("{}: {}", self.place(edit), doubt(edit)?));
        let all = format!(
            "{}: {} doubtful edits in all; --edits lists them",
            self.name, summary.doubtful
        );
        self.doubts
            .iter()
            .take(most)
            .filter_map(line)
            .chain((summary.doubtful > most as u64).then_some(all))
    }

    /// Opens a report with what happened to the input as a whole.
    fn write_causes(&self, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        self.decoding(summary).iter().try_for_each(|line| writeln!(out, "{line}"))?;
        let is_damage =
            |it: &&CauseCount| !matches!(it.cause, Cause::Encoding(_) | Cause::Declaration);
        for CauseCount { cause, field, count, .. } in
            summary.causes.0.iter().filter(is_damage).take(MOST_LISTED)
        {
            let scope = field.as_deref().map_or(String::new(), |it| format!("{}: ", excerpt(it)));
            let count = plural(*count, if field.is_some() { "cell" } else { "line" });
            writeln!(out, "{}: {scope}{}, {count}", self.name, cause.sentence())?;
        }
        Ok(())
    }

    pub fn list(&self, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        self.write_causes(summary, out)?;
        for edit in &self.places {
            writeln!(out, "{}: {}", self.place(edit), change(edit, &edit.text, &edit.cause))?;
        }
        if self.count > self.places.len() as u64 {
            writeln!(out, "{}: {} damaged places in all", self.name, self.count)?;
        }
        if summary.lossy && (summary.restorable > 0 || self.count == 0) {
            writeln!(out, "{}: lossy; {}", self.name, self.loss(summary))?;
        }
        self.doubts(summary, MOST_LISTED).try_for_each(|line| writeln!(out, "{line}"))
    }

    /// What [`Self::list`] says, for GitHub.
    pub fn annotate(
        &self,
        to: &Annotations,
        summary: &Summary,
        out: &mut impl Write,
    ) -> io::Result<()> {
        self.decoding(summary).iter().try_for_each(|line| to.error(out, None, line))?;
        for edit in &self.places {
            to.error(out, Some((edit.line, edit.column)), &change(edit, &edit.text, &edit.cause))?;
        }
        if self.count > self.places.len() as u64 {
            to.notice(out, &format!("{} damaged places in all", self.count))?;
        }
        if summary.lossy && self.count == 0 {
            to.error(out, None, &format!("lossy; {}", self.loss(summary)))?;
        }
        let mut doubts = self.doubts.iter().filter_map(|edit| Some((edit, doubt(edit)?)));
        doubts.try_for_each(|(edit, doubt)| to.warning(out, Some((edit.line, edit.column)), &doubt))
    }

    pub fn explain(&self, summary: &Summary, out: &mut impl Write) -> io::Result<()> {
        self.write_causes(summary, out)?;
        for (first, count) in &self.kinds {
            let heading = paint(Style::new().bold(), first.cause.sentence());
            writeln!(out, "{}: {heading} ({})", self.place(first), plural(*count, "place"))?;
            if let Some(field) = &first.field {
                writeln!(out, "  in        {}", excerpt(field))?;
            }
            writeln!(
                out,
                "  seen      {}\n  repaired  {}",
                excerpt(&first.seen),
                excerpt(&first.text)
            )?;
            let guesses =
                first.alternatives.iter().filter(|it| it.guessed).map(|it| excerpt(&it.text));
            if let guesses @ [_, ..] = &guesses.collect::<Vec<_>>()[..] {
                let label = if first.guessed { "or else" } else { "guesses" };
                writeln!(out, "  {label}   {}", guesses.join(" | "))?;
            }
            if let Cause::Mojibake(chain) = &first.cause {
                self.explain_chain(first, chain, out)?;
            }
        }
        if summary.restorable > 0 {
            writeln!(out, "{}: lossy; {}", self.name, self.loss(summary))?;
        }
        if summary.repairs == 0 {
            writeln!(out, "{}: no mojibake found", self.name)?;
            let text = self.short_output.as_deref().and_then(|it| str::from_utf8(it).ok());
            write_rivals(&text.map(explain).unwrap_or_default(), out)?;
        }
        self.doubts(summary, MOST_LISTED).try_for_each(|line| writeln!(out, "{line}"))
    }

    fn explain_chain(&self, edit: &Edit, chain: &Chain, out: &mut impl Write) -> io::Result<()> {
        let seen: String = edit.seen.chars().take(4 * EXCERPT).collect();
        chain.steps(&seen).iter().try_for_each(|step| write_step(step, out))?;
        if edit.lossy {
            writeln!(out, "  lossy     something is lost here; only the source still has it")?;
        }
        writeln!(out, "  to stop   {}", chain.advice())?;
        for (index, culprit) in culprits(chain).iter().enumerate() {
            writeln!(out, "  {:10}{culprit}", if index == 0 { "culprits" } else { "" })?;
        }
        // A loss alone leaves nothing to undo.
        if chain.mistakes().next().is_some() {
            writeln!(out, "  to undo   mojiscope fix --chain '{chain}'")?;
            if !edit.lossy {
                writeln!(
                    out,
                    "            in your own program: add --code python, js, java, mysql, postgresql or shell"
                )?;
            }
        }
        if self.count == 1 { write_rivals(&explain(&seen), out) } else { Ok(()) }
    }

    fn decoding(&self, summary: &Summary) -> Option<String> {
        let names: Vec<_> = summary.encodings.iter().map(|encoding| encoding.name()).collect();
        let reading = match summary.encodings[..] {
            [] | [Encoding::UTF_8] => return None,
            [encoding] => summary.is_converted.then(|| format!("in {encoding}, not UTF-8"))?,
            _ => format!("mixes {}", names.join(" and ")),
        };
        let doubt = (!summary.grounds.is_sure())
            .then_some(crate::rewrite::Refusal::Unsure(summary.grounds.confidence));
        let doubt =
            doubt.map(|doubt| format!("; {doubt}, so check the text, or use -e, --try or --lang"));
        Some(format!("{}: {reading}{}", self.name, doubt.unwrap_or_default()))
    }
}

/// What is offered and not applied, and why not.
fn doubt(edit: &Edit) -> Option<String> {
    let (cause, text, confidence) = edit.doubt()?;
    let change = change(edit, text, cause);
    Some(match &edit.held_back {
        Some(reason) => format!("held back: {change}; {}", printable(reason)),
        None => format!("doubtful: {change}; --min-confidence {} takes it", enough_for(confidence)),
    })
}

fn change(edit: &Edit, text: &str, cause: &Cause) -> String {
    let field =
        edit.field.as_deref().map_or(String::new(), |field| format!(", in {}", excerpt(field)));
    let (seen, cause) = (excerpt(&edit.seen), cause.sentence());
    match edit.seen == text {
        true => format!("{seen} ({cause}{field})"),
        false => format!("{seen} → {} ({cause}{field})", excerpt(text)),
    }
}

fn write_step(step: &Step, out: &mut impl Write) -> io::Result<()> {
    let Link::Misread(mistake) = step.link else { return Ok(()) };
    let spell = |byte: &Option<u8>| byte.map_or("??".to_owned(), |byte| format!("{byte:02X}"));
    let mut bytes: Vec<_> = step.bytes.iter().take(BYTES_SHOWN).map(spell).collect();
    bytes.extend((step.bytes.len() > BYTES_SHOWN).then(|| "…".to_owned()));
    let (before, after) = (excerpt(&step.before), excerpt(&step.after));
    writeln!(out, "  how       {before}, written as {}, is {}", mistake.written, bytes.join(" "))?;
    writeln!(out, "            which, read as {}, is {after}", mistake.read)
}

fn write_rivals(ranked: &[Explanation], out: &mut impl Write) -> io::Result<()> {
    let rivals = ranked.iter().filter(|rival| !rival.is_applied);
    let least = if ranked.iter().any(|rival| rival.is_applied) { 0.01 } else { 0.0 };
    for Explanation { text, confidence, chain, .. } in rivals.filter(|it| it.confidence >= least) {
        let (text, percent) = (excerpt(text.trim_end()), 100.0 * confidence);
        let how =
            chain.mistakes().next().map_or(chain.sentence(), |_| format!("--chain '{chain}'"));
        writeln!(out, "  perhaps   {text} ({percent:.1}%, {how})")?;
    }
    Ok(())
}
