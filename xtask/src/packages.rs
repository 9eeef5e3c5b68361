//! The public packages that the model is trained on and that repair is tuned and measured on.
//! `packages.tsv` pins each by version and checksum; cargo, npm and pip fetch them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use rayon::prelude::*;
use serde_json::Value;

/// Use, registry, name, version, and the SHA-256 of the archive.
const PINS: &str = include_str!("packages.tsv");
const ROOT: &str = "target/packages";

/// What a package is for. None has two uses.
#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    Train,
    Tune,
    /// These are frozen: none is added, and no change is made for their misses.
    Report,
}

pub struct Packages {
    pub names: Vec<&'static str>,
}

impl Packages {
    /// Unpacks each into `target/packages/NAME`, unless that very archive was unpacked there.
    pub fn fetch(wanted: Use) -> Result<Packages> {
        let prefix = ["train\t", "tune\t", "report\t"][wanted as usize];
        let pins = PINS.par_lines().filter_map(|line| line.strip_prefix(prefix));
        Ok(Packages { names: pins.map(fetch).collect::<Result<_>>()? })
    }

    /// `file` starts with the name of its package.
    pub fn path(&self, file: &str) -> PathBuf {
        Path::new(ROOT).join(file)
    }

    pub fn lingua(&self, language: &str, file: &str) -> PathBuf {
        self.path(&format!("lingua-{language}-language-model/{file}"))
    }
}

/// Gives the name of the package, once it is unpacked.
fn fetch(pin: &str) -> Result<&str> {
    let [registry, name, version, checksum] = pin.split('\t').collect::<Vec<_>>()[..] else {
        bail!("packages.tsv: five fields are needed in the line of {pin:?}");
    };
    let stamp = Path::new(ROOT).join(format!("{name}.sha256"));
    if read(&stamp).ok().as_deref() != Some(checksum) {
        unpack(registry, name, version, checksum)
            .with_context(|| format!("cannot fetch {name} {version}"))?;
        fs::write(stamp, checksum)?;
    }
    Ok(name)
}

fn unpack(registry: &str, name: &str, version: &str, checksum: &str) -> Result<()> {
    fs::create_dir_all(ROOT)?;
    let scratch = tempfile::tempdir_in(ROOT)?;
    let run = |line: &str| run(scratch.path(), line);
    let mut unpacked = scratch.path().join("unpacked");
    let found = if registry == "crates" {
        let manifest = format!(
            "[package]\nname = \"sources\"\nedition = \"2024\"\n[lib]\npath = \"none.rs\"\n\
             [workspace]\n[dependencies]\n{name} = \"={version}\"\n"
        );
        fs::write(scratch.path().join("Cargo.toml"), manifest)?;
        run("cargo vendor --quiet unpacked")?;
        unpacked.push(name);
        let sums: Value = serde_json::from_str(&read(&unpacked.join(".cargo-checksum.json"))?)?;
        sums["package"].as_str().unwrap_or_default().to_owned()
    } else {
        run(&match registry {
            "npm" => format!("npm pack --silent --ignore-scripts {name}@{version}"),
            _ => format!(
                "python3 -m pip download --quiet --no-deps --only-binary :all: {name}=={version}"
            ),
        })?;
        let archive = fs::read_dir(scratch.path())?.next().context("nothing came")??.file_name();
        let archive = archive.to_string_lossy();
        fs::create_dir(&unpacked)?;
        run(&match archive.ends_with(".whl") {
            true => format!("python3 -m zipfile -e {archive} unpacked"),
            false => format!("tar -xzf {archive} -C unpacked --strip-components=1"),
        })?;
        run(&format!("sha256sum {archive}"))?.split(' ').next().unwrap_or_default().to_owned()
    };
    ensure!(found == checksum, "its SHA-256 is {found}, and packages.tsv has {checksum}");
    let folder = Path::new(ROOT).join(name);
    if folder.exists() {
        fs::remove_dir_all(&folder)?;
    }
    Ok(fs::rename(unpacked, folder)?)
}

/// Runs a command, and gives its output.
fn run(folder: &Path, line: &str) -> Result<String> {
    let (program, arguments) = line.split_once(' ').context("a command has arguments")?;
    let output = Command::new(program).args(arguments.split(' ')).current_dir(folder).output();
    let output = output.with_context(|| format!("cannot run {program}"))?;
    ensure!(output.status.success(), "`{line}`: {}", String::from_utf8_lossy(&output.stderr));
    Ok(String::from_utf8(output.stdout)?)
}

pub fn read(path: &Path) -> Result<String> {
    fs::read_to_string(path).with_context(|| format!("cannot read {}", path.display()))
}

/// The files under a folder in a fixed order: those with one of these extensions, or all.
pub fn files(folder: &Path, extensions: &[&str]) -> Vec<PathBuf> {
    let mut walk = ignore::WalkBuilder::new(folder);
    walk.standard_filters(false).sort_by_file_path(Path::cmp);
    let is_wanted = |path: &PathBuf| {
        let has = |&wanted: &&str| path.extension().is_some_and(|it| it == wanted);
        path.is_file() && (extensions.is_empty() || extensions.iter().any(has))
    };
    walk.build().flatten().map(ignore::DirEntry::into_path).filter(is_wanted).collect()
}
