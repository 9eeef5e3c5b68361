//! The command line: one file a subcommand.

mod advice;
mod annotations;
mod batch;
mod check;
mod containers;
mod convert;
mod detect;
mod diff;
mod dump;
mod escape;
mod explain;
mod fix;
mod folder_run;
mod garbled_names;
mod help;
mod hints;
mod input;
mod inspect;
mod list;
mod manual;
mod names;
mod output;
mod progress;
mod shell;
mod strings;
mod token_json;
mod undo;
mod unescape;
mod url;
mod wildcards;

use std::ffi::OsString;
use std::io;
use std::path::Path;

use anyhow::{Result, anyhow};
use clap::{ColorChoice, CommandFactory, FromArgMatches, Parser, Subcommand};

/// How a command ended. The worst of several inputs' statuses is the command's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
enum Status {
    #[default]
    Fine = 0,
    /// The input has the fault that was asked about.
    Fault = 1,
    /// Wrong usage, or an I/O error.
    Trouble = 2,
}

const EXAMPLES: &str = "Examples:
  mojiscope orders.csv
  mojiscope export.csv original.csv
  curl -s example.com | mojiscope -e gbk
  mojiscope --text 'cafÃ©'
  mojiscope --hex 'C1 AA CD A8'";

#[derive(Parser)]
#[command(name = "mojiscope", version, about, after_help = EXAMPLES)]
#[command(
    override_usage = "mojiscope [OPTIONS] [FILE [OTHER]]\n       mojiscope <COMMAND> [OPTIONS]"
)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,

    #[command(flatten)]
    inspect: inspect::Args,

    /// When to use colour
    #[arg(long, global = true, value_name = "WHEN", default_value = "auto", ignore_case = true)]
    color: ColorChoice,
}

#[derive(Subcommand)]
enum Command {
    Dump(dump::Args),
    Explain(explain::Args),
    List(list::Args),
    Check(check::Args),
    Convert(convert::Args),
    Detect(detect::Args),
    Fix(fix::Args),
    Diff(diff::Args),
    Strings(strings::Args),
    Names(names::Args),
    Undo(undo::Args),
    Url(url::Args),
    Escape(escape::Args),
    Unescape(unescape::Args),
    Completions(manual::CompletionsArgs),
    Man(manual::ManArgs),
}

/// Runs a command line, and returns its exit status. Only the binary and the wheel's command call this.
pub fn main(args: &[OsString]) -> u8 {
    // A Windows console shows escape sequences as text until it is told not to.
    #[cfg(windows)]
    crossterm::ansi_support::supports_ansi();
    if let Some(advice) = args.get(1).and_then(|word| mistyped_command(word.to_str()?)) {
        output::warn(advice);
        return Status::Trouble as u8;
    }
    let matches = help::grouped(Cli::command()).try_get_matches_from(args);
    let cli = match matches.and_then(|it| Cli::from_arg_matches(&it)) {
        Ok(cli) => cli,
        // The message quotes arguments, which a shell's glob may have taken from any file name.
        Err(error) if error.use_stderr() => {
            error.to_string().lines().for_each(output::warn);
            return Status::Trouble as u8;
        }
        Err(help) => help.exit(),
    };
    match cli.color {
        ColorChoice::Auto => {}
        ColorChoice::Always => anstream::ColorChoice::Always.write_global(),
        ColorChoice::Never => anstream::ColorChoice::Never.write_global(),
    }
    let outcome = match &cli.command {
        None => inspect::run(&cli.inspect),
        Some(_) if cli.inspect != inspect::Args::default() => {
            Err(anyhow!("put the command first, and its options after it"))
        }
        Some(command) => run(command),
    };
    report(outcome).unwrap_or(Status::Fine) as u8
}

/// clap takes an unknown first word for the file to inspect, and so suggests no command for it.
fn mistyped_command(word: &str) -> Option<String> {
    let is_word = word.bytes().all(|byte| byte.is_ascii_alphabetic());
    if !is_word || Command::has_subcommand(word) || Path::new(word).exists() {
        return None;
    }
    let cli = Cli::command();
    let distance = |name: &str| strsim::damerau_levenshtein(name, &word.to_ascii_lowercase());
    let names = cli.get_subcommands().map(clap::Command::get_name);
    let nearest = names.min_by_key(|name| distance(name))?;
    (distance(nearest) <= 1)
        .then(|| format!("mojiscope: {word}: no such file or command; did you mean {nearest}?"))
}

fn run(command: &Command) -> Result<Status> {
    match command {
        Command::Dump(args) => dump::run(args),
        Command::Explain(args) => explain::run(args),
        Command::List(args) => list::run(args),
        Command::Check(args) => check::run(args),
        Command::Convert(args) => convert::run(args),
        Command::Completions(args) => manual::completions(args),
        Command::Man(_) => manual::man(),
        Command::Detect(args) => detect::run(args),
        Command::Fix(args) => fix::run(args),
        Command::Diff(args) => diff::run(args),
        Command::Strings(args) => strings::run(args),
        Command::Names(args) => names::run(args),
        Command::Undo(args) => undo::run(args),
        Command::Url(args) => url::run(args),
        Command::Escape(args) => escape::run(args),
        Command::Unescape(args) => unescape::run(args),
    }
}

/// Prints an error and turns it into a status, so that other inputs can go on. Only a closed pipe
/// stays an error: pass it up with `?`, and the program ends quietly.
fn report(outcome: Result<Status>) -> Result<Status> {
    outcome.or_else(|error| {
        let mut causes = error.chain().filter_map(|cause| cause.downcast_ref::<io::Error>());
        if causes.any(|cause| cause.kind() == io::ErrorKind::BrokenPipe) {
            return Err(error);
        }
        output::warn(format_args!("mojiscope: {error:#}"));
        Ok(Status::Trouble)
    })
}
