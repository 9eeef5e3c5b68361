//! `mojiscope completions` and `mojiscope man`, both from the definition of the command line.

use std::io::Write;

use anyhow::Result;
use clap::CommandFactory;
use clap_mangen::Man;

use super::output::stdout;
use super::{Cli, Status};

/// Print a completion script for a shell
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope completions bash > ~/.local/share/bash-completion/completions/mojiscope
  mojiscope completions fish > ~/.config/fish/completions/mojiscope.fish")]
pub struct CompletionsArgs {
    #[arg(ignore_case = true)]
    shell: clap_complete::Shell,
}

/// Print the manual page
#[derive(clap::Args)]
#[command(after_help = "Examples:
  mojiscope man | man -l -
  mojiscope man > ~/.local/share/man/man1/mojiscope.1")]
pub struct ManArgs {}

pub fn completions(args: &CompletionsArgs) -> Result<Status> {
    // The generator panics when a write fails, so it writes to memory.
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "mojiscope", &mut script);
    print(&script)
}

/// One page for everything, since one file is all that can be printed.
pub fn man() -> Result<Status> {
    let mut root = Cli::command().disable_help_subcommand(true);
    root.build();
    let mut page = Vec::new();
    let top = Man::new(root.clone());
    top.render_title(&mut page)?;
    top.render_name_section(&mut page)?;
    let mut pending = vec![&root];
    while let Some(command) = pending.pop() {
        let (man, mut sections) = (Man::new(command.clone()), Vec::new());
        man.render_synopsis_section(&mut sections)?;
        man.render_description_section(&mut sections)?;
        man.render_options_section(&mut sections)?;
        man.render_extra_section(&mut sections)?;
        let sections =
            String::from_utf8(sections)?.replace(".SH EXTRA\nExamples:", ".SH EXAMPLES\n.nf");
        if command.get_name() == root.get_name() {
            writeln!(page, "{sections}.fi")?;
        } else {
            let title = command.get_bin_name().unwrap_or_default().to_uppercase();
            writeln!(page, ".SH \"{title}\"\n{}.fi", sections.replace(".SH ", ".SS "))?;
        }
        pending.extend(command.get_subcommands().collect::<Vec<_>>().into_iter().rev());
    }
    print(&page)
}

fn print(bytes: &[u8]) -> Result<Status> {
    let mut out = stdout();
    out.write_all(bytes)?;
    out.flush()?;
    Ok(Status::Fine)
}
