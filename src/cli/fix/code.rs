//! `fix --code`: code that undoes the mojibake in the user's own program.

use std::io::Write;
use std::ops::RangeInclusive;

use anyhow::{Result, bail, ensure};

use super::findings::excerpt;
use super::{Args, Job};
use crate::cli::Status;
use crate::cli::input::Input;
use crate::cli::output::{plural, stdout, warn};
use crate::container::Reading;
use crate::cure::{Language, Trial, Trials};
use crate::fix::Options;
use crate::mojibake::Chain;
use crate::rewrite::Guard;

pub fn run(args: &Args, language: Language, options: &Options) -> Result<Status> {
    if let Some(chain) =
        options.chain.as_ref().filter(|_| args.text.is_none() && args.files.is_empty())
    {
        let status = print(language, chain)?;
        let spell = |gap: RangeInclusive<char>| match [*gap.start(), *gap.end()].map(u32::from) {
            [first, last] if first == last => format!("U+{first:04X}"),
            [first, last] => format!("U+{first:04X} to U+{last:04X}"),
        };
        let gaps: Vec<_> = language.gaps_in(chain).into_iter().map(spell).collect();
        if status == Status::Fine && !gaps.is_empty() {
            warn(format_args!(
                "the code fails on text with {}; name an input to try it on",
                gaps.join(", ")
            ));
        }
        return Ok(status);
    }
    let inputs = Input::or_stdin(&args.files);
    let [input] = &inputs[..] else { bail!("--code takes one input; name only one") };
    ensure!(
        !input.path().is_some_and(|it| it.is_dir()),
        "{}: is a folder; name a file in it",
        input.name()
    );
    let options = Options { name: input.path().map(Into::into), ..options.clone() };
    let input = &input.unpacked(Reading { encoding: options.encoding, hints: &options.hints })?;
    let options = input.container().map_or(options.clone(), |it| it.options(&options));
    let job = Job { args, options, input, guard: Guard::default(), replaced: None };
    let mut trials = Trials::new(language);
    let found = job.read(&mut |block| {
        block.edits.iter().for_each(|edit| trials.add(edit));
        Ok(())
    })?;
    if let Err(error) = found {
        return job.refusal(error).map(|_| Status::Fault);
    }
    let (name, ranked) = (job.name(), trials.ranked());
    let Some((best, others)) = ranked.split_first() else {
        warn(format_args!(
            "{name}: no mojibake is sure enough to write code for; see --explain, or name it with --chain"
        ));
        return Ok(Status::Fault);
    };
    if let Trial { first_miss: Some(edit), restored, missed, .. } = best {
        let why = match edit.lossy {
            true => "part of it is lost".to_owned(),
            false => {
                format!("writing and reading it again in {} does not give it back", language.name())
            }
        };
        let place = format!("{name}:{}:{}", edit.line, edit.column);
        let verdict = match restored {
            0 => "no code can be exact".to_owned(),
            _ => format!("the code fails in {missed} of {}", plural(best.places(), "place")),
        };
        warn(format_args!(
            "{place}: {verdict}, as in {}: {why}; use mojiscope fix there",
            excerpt(&edit.seen)
        ));
        if *restored == 0 {
            return Ok(Status::Fault);
        }
    }
    for other in others.iter().filter(|it| it.restored > 0) {
        let (places, chain) = (plural(other.places(), "place"), &other.chain);
        warn(format_args!("{name}: {places} would need the code for --chain '{chain}' instead"));
    }
    print(language, &best.chain)
}

fn print(language: Language, chain: &Chain) -> Result<Status> {
    if chain.mistakes().next().is_none() {
        warn("no code can be exact, since that text is lost; only its source still has it");
        return Ok(Status::Fault);
    }
    let code = match language.code(chain) {
        Ok(code) => code,
        Err(encoding) => {
            let language = language.name();
            warn(format_args!(
                "no code can be exact, since {language} has no true {encoding}; use mojiscope fix --chain '{chain}'"
            ));
            return Ok(Status::Fault);
        }
    };
    let mut out = stdout();
    if matches!(language, Language::Mysql | Language::Postgresql) {
        writeln!(
            out,
            "-- s is the column. Try this in a SELECT first, and UPDATE only the garbled rows."
        )?;
    }
    writeln!(out, "{code}")?;
    out.flush()?;
    Ok(Status::Fine)
}
