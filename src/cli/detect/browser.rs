//! `--as`: the encoding that a browser would use, rule by rule.

use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

use super::attempt::{first_failure, second_opinion, whole};
use crate::cli::Status;
use crate::cli::input::Input;
use crate::cli::output::write_json;
use crate::detect::CandidateRow;
use crate::detect::browser::{Kind, Resource, Rule, Ruling};
use crate::detect::{Effort, Hints};
use crate::diagnosis::Clues;
use crate::encoding::{Encoding, builtin};
use crate::explain::printable;
use crate::format::http;
use crate::source::Source;

/// How far into a page a late `<meta>` is looked for.
const SEARCHED: usize = 4 << 20;

#[derive(clap::Args)]
#[group(id = "browser")]
#[command(next_help_heading = "What a browser would use")]
pub struct Args {
    /// Apply the browsers' rules for this kind of resource
    #[arg(long = "as", value_name = "KIND", ignore_case = true)]
    pub kind: Option<As>,

    /// The response's whole Content-Type header [default: the one in the input, as curl -i prints it]
    #[arg(long, value_name = "VALUE", requires = "kind")]
    content_type: Option<String>,

    /// The charset attribute of the <link> or <script>
    #[arg(long, value_name = "ENC", requires = "kind")]
    attribute: Option<String>,

    /// The encoding of the referring page, or of a frame's parent
    #[arg(long, value_name = "ENC", requires = "kind")]
    page_encoding: Option<String>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
pub enum As {
    Html,
    Css,
    /// A classic script
    Js,
    /// A JavaScript module
    Module,
}

#[derive(Serialize)]
struct Row<'a> {
    path: String,
    encoding: &'static str,
    confidence: f64,
    candidates: [CandidateRow; 1],
    source: &'static str,
    rules: Vec<RuleRow<'a>>,
    warnings: &'a [String],
}

#[derive(Serialize)]
struct RuleRow<'a> {
    source: &'static str,
    label: Option<&'a str>,
    encoding: Option<&'static str>,
}

pub fn run(
    input: &Input,
    kind: As,
    args: &super::Args,
    hints: &Hints,
    out: &mut impl Write,
) -> Result<Status> {
    let ruling =
        rule(&whole(input)?, kind, &args.browser, hints).map_err(|error| input.error(&error))?;
    let Ruling { source, warnings, rules, .. } = &ruling;
    let encoding = ruling.encoding.name();
    if args.json {
        let rules = rules.iter().map(|rule| RuleRow {
            source: rule.source,
            label: rule.label.as_deref(),
            encoding: rule.encoding.map(|encoding| encoding.name()),
        });
        let (path, candidates) = (input.as_given(), [CandidateRow::certain(encoding)]);
        write_json(
            out,
            &Row {
                path,
                encoding,
                confidence: 1.0,
                candidates,
                source,
                rules: rules.collect(),
                warnings,
            },
        )?;
        return Ok(Status::Fine);
    }
    writeln!(out, "{}: {encoding} ({source})", input.name())?;
    for rule in rules {
        let mark = if rule.source == *source { "  <- decides" } else { "" };
        writeln!(out, "  {:11} {}{mark}", rule.source, printable(&finding(rule)))?;
    }
    warnings.iter().try_for_each(|warning| writeln!(out, "  warning: {}", printable(warning)))?;
    Ok(Status::Fine)
}

fn finding(rule: &Rule) -> String {
    match (&rule.label, rule.encoding.map(|encoding| encoding.name())) {
        (None, None) => "none".to_owned(),
        (Some(label), None) => format!("{label:?} is ignored"),
        (Some(label), Some(name)) if !label.eq_ignore_ascii_case(name) => {
            format!("{label:?} means {name}")
        }
        (_, Some(name)) => name.to_owned(),
    }
}

/// The ruling, with warnings if the bytes are not in the encoding that it names.
fn rule(source: &Source, kind: As, args: &Args, hints: &Hints) -> io::Result<Ruling> {
    let head = http::head(&source.read(0, SEARCHED)?);
    let source = &source.tail(head.as_ref().map_or(0, |it| it.length as u64));
    let content_type = args.content_type.clone().or_else(|| head?.content_type);
    let resource = Resource {
        kind: match kind {
            As::Html => Kind::Html,
            As::Css => Kind::Css,
            As::Js => Kind::Script,
            As::Module => Kind::Module,
        },
        body: &source.read(0, SEARCHED)?,
        content_type: content_type.as_deref(),
        attribute: args.attribute.as_deref(),
        page: args.page_encoding.as_deref(),
    };
    let mut ruling = resource.ruling();
    let name = ruling.encoding.name();
    // Browsers decode GBK as gb18030.
    let Ok(used) = (if name == "GBK" { Ok(builtin("gb18030")) } else { name.parse::<Encoding>() })
    else {
        return Ok(ruling);
    };
    let detection =
        Clues { hints: hints.clone(), ..Clues::default() }.recognise(source, Effort::Thorough)?;
    if let Some(note) = second_opinion(&detection, Some(used)) {
        ruling.warnings.push(format!("{}, so as {name} the text is garbled", note.message));
    }
    if let Some(it) = first_failure(source.reader(0), used)? {
        ruling
            .warnings
            .push(format!("not valid {name} at {}:{}: {}", it.line, it.column, it.message));
    }
    Ok(ruling)
}
