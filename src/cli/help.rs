//! The top of `--help`, with the commands in groups. clap lists them only as one.

use std::fmt::Write;

use clap::Command;

const GROUPS: [(&str, &[&str]); 4] = [
    ("Find and repair", &["fix", "check", "convert", "detect", "names", "undo"]),
    ("Look closer", &["diff", "explain", "dump", "strings"]),
    ("Escapes and URLs", &["unescape", "escape", "url"]),
    ("Reference", &["list", "completions", "man"]),
];

pub fn grouped(command: Command) -> Command {
    let styles = command.get_styles();
    let (header, literal) = (styles.get_header(), styles.get_literal());
    let mut template = "{about}\n\n{usage-heading} {usage}\n\n\
        Without a command, it opens the inspector on a file or a folder, or compares two files.\n"
        .to_owned();
    for (title, names) in GROUPS {
        let _ = writeln!(template, "\n{header}{title}:{header:#}");
        for name in names {
            let about = command.find_subcommand(name).and_then(Command::get_about);
            let about = about.map(ToString::to_string).unwrap_or_default();
            let _ = writeln!(template, "  {literal}{name:13}{literal:#}{about}");
        }
    }
    let _ = write!(
        template,
        "\n{header}Arguments:{header:#}\n{{positionals}}\n\n{header}Options:{header:#}\n{{options}}{{after-help}}"
    );
    command.help_template(template)
}

#[test]
fn every_command_is_in_one_group() {
    let command = <super::Cli as clap::CommandFactory>::command();
    let mut all: Vec<_> = command.get_subcommands().map(Command::get_name).collect();
    let mut grouped = GROUPS.map(|group| group.1).concat();
    all.sort_unstable();
    grouped.sort_unstable();
    assert_eq!(grouped, all);
}
