//! The `console` examples of the READMEs and the manual, run as a reader would run them.
//!
//! Each block runs in bash, in a fresh folder that has `assets/samples/`. A comment on a line of its own
//! before it, `<!-- setup: COMMAND -->`, makes any other file that it needs. The output is standard
//! output and standard error together. A line with only `…` stands for any lines. A block after
//! `<!-- needs: PROGRAM -->` is skipped, and named, where that program is missing.
#![cfg(unix)]

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

#[derive(Default)]
struct Example {
    setup: Vec<String>,
    needs: Vec<String>,
    steps: Vec<Step>,
}

struct Step {
    line: usize,
    command: String,
    output: Vec<String>,
}

fn examples(page: &str) -> Vec<Example> {
    let (mut all, mut example, mut is_inside) = (Vec::new(), Example::default(), false);
    for (number, line) in (1..).zip(page.lines()) {
        if !is_inside {
            let comment = |start| Some(line.strip_prefix(start)?.strip_suffix(" -->")?.to_owned());
            example.setup.extend(comment("<!-- setup: "));
            example.needs.extend(comment("<!-- needs: "));
            is_inside = line == "```console";
        } else if line == "```" {
            all.push(std::mem::take(&mut example));
            is_inside = false;
        } else if let Some(command) = line.strip_prefix("$ ") {
            example.steps.push(Step { line: number, command: command.into(), output: Vec::new() });
        } else {
            let step = example.steps.last_mut().expect("a console block starts with `$ `");
            match step.command.ends_with('\\') {
                true => step.command.extend(["\n", line]),
                false => step.output.push(line.to_owned()),
            }
        }
    }
    all
}

fn matches(shown: &[String], printed: &[&str]) -> bool {
    match shown.split_first() {
        None => printed.is_empty(),
        Some((line, rest)) if matches!(line.trim(), "…" | "...") => {
            (0..=printed.len()).any(|skipped| matches(rest, &printed[skipped..]))
        }
        Some((line, rest)) => {
            printed.first().is_some_and(|first| first.trim_end() == line.trim_end())
                && matches(rest, &printed[1..])
        }
    }
}

fn bash(command: &str, folder: &Path) -> String {
    let programs = Path::new(env!("CARGO_BIN_EXE_mojiscope")).parent().unwrap();
    let output = Command::new("bash")
        .args(["-c", &format!("PATH=$0:$PATH; exec 2>&1; {command}")])
        .arg(programs)
        .current_dir(folder)
        .env("NO_COLOR", "1")
        .stdin(Stdio::null())
        .output();
    String::from_utf8_lossy(&output.unwrap().stdout).into_owned()
}

fn files_in(folder: &str) -> impl Iterator<Item = PathBuf> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).filter(|it| it.is_file())
}

/// What each step that is not as shown has printed.
fn failures(page: &Path, example: &Example) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let is_missing = |it: &&String| bash(&format!("command -v {it}"), folder.path()).is_empty();
    if let Some(program) = example.needs.iter().find(is_missing) {
        // Unlike `eprintln!`, this shows when the test passes.
        let _ = writeln!(io::stderr(), "skipped an example of {}: no {program}", page.display());
        return Vec::new();
    }
    fs::create_dir_all(folder.path().join("assets/samples")).unwrap();
    for sample in files_in("assets/samples") {
        fs::copy(&sample, folder.path().join(&sample)).unwrap();
    }
    for command in &example.setup {
        bash(command, folder.path());
    }
    let failure = |Step { line, command, output }: &Step| {
        let printed = bash(command, folder.path());
        let is_true = matches(output, &Vec::from_iter(printed.lines()));
        (!is_true).then(|| format!("{}:{line}: $ {command}\n{printed}", page.display()))
    };
    example.steps.iter().filter_map(failure).collect()
}

#[test]
fn console_examples_print_what_they_show() {
    let pages = [".", "docs", "python"].into_iter().filter(|it| Path::new(it).exists());
    let pages = pages.flat_map(files_in).filter(|it| it.extension() == Some("md".as_ref()));
    let (mut count, mut failed) = (0, Vec::new());
    for page in pages {
        for example in examples(&fs::read_to_string(&page).unwrap()) {
            count += 1;
            failed.extend(failures(&page, &example));
        }
    }
    assert!(count > 0 && failed.is_empty(), "these print something else:\n\n{}", failed.join("\n"));
}
