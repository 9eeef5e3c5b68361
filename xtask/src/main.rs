//! Regenerates everything generated: `cargo xtask TASK`.

mod bench;
mod character_names;
mod code_pages;
mod kinds;
mod model;
#[allow(dead_code, reason = "each task reads only some of the list")]
mod packages;
#[path = "../../tests/pty/mod.rs"]
#[expect(dead_code, reason = "the tests use more of it")]
mod pty;
mod repair;
mod screenshot;

use anyhow::{Result, bail, ensure};

type Task = fn(&[String]) -> Result<()>;

const TASKS: &[(&str, &str, Task)] = &[
    ("bench", "measure speed and memory beside the peers", bench::run),
    ("screenshot", "draw the pictures in the README", screenshot::run),
    ("code-pages", "write the generated code page tables", code_pages::run),
    ("char-names", "write the character names that unicode_names2 lacks", character_names::run),
    ("model", "train the language model", model::run),
    ("kinds", "train the kinds of text besides prose", kinds::run),
    ("repair", "measure mojibake repair, or fit its weights", repair::run),
];

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    let name = args.first().map_or("", String::as_str);
    if let Some((_, _, task)) = TASKS.iter().find(|task| task.0 == name) {
        std::env::set_current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))?;
        return task(&args[1..]);
    }
    for (name, about, _) in TASKS {
        eprintln!("  cargo xtask {name:12}{about}");
    }
    bail!("name one of these tasks");
}

/// Builds the release binary, without this crate's features, and gives its path.
fn release_binary() -> Result<String> {
    let build = ["build", "--quiet", "--release", "--package", "mojiscope"];
    ensure!(std::process::Command::new(env!("CARGO")).args(build).status()?.success(), "no build");
    Ok(std::fs::canonicalize("target/release/mojiscope")?.display().to_string())
}
