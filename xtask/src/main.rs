//! Regenerates everything generated: `cargo xtask TASK`.

mod code_pages;
mod model;
mod repair;

use anyhow::{Result, bail};

type Task = fn(&[String]) -> Result<()>;

const TASKS: &[(&str, &str, Task)] = &[
    ("code-pages", "write the generated code page tables", code_pages::run),
    ("model", "train the language model", model::run),
    ("repair", "measure mojibake repair on held-out text", repair::run),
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
