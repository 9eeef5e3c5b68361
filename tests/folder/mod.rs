//! Runs the real binary in a temporary folder.
// Each test crate uses its own part of this.
#![allow(dead_code, unused_imports)]

pub mod containers;
mod conversions;

use std::collections::BTreeMap;
use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};

pub use conversions::conversions;

pub struct Folder(tempfile::TempDir);

impl Folder {
    pub fn with(files: &[(&str, &[u8])]) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        files.iter().for_each(|(name, bytes)| folder.write(name, bytes));
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: &[u8]) {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), bytes).unwrap();
    }

    pub fn read(&self, name: &str) -> Option<Vec<u8>> {
        fs::read(self.path(name)).ok()
    }

    /// `args` are apart by spaces.
    pub fn command(&self, args: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_mojiscope"));
        command.args(args.split(' ')).current_dir(&self.0);
        command
    }

    pub fn output(&self, args: &str) -> Output {
        self.command(args).output().unwrap()
    }

    /// The exit status, standard output and standard error, with `/` between folders.
    pub fn run(&self, args: &str) -> (i32, String, String) {
        let Output { status, stdout, stderr } = self.output(args);
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).replace(".\\", "./");
        (status.code().unwrap(), text(&stdout), text(&stderr))
    }

    /// The bytes and the mode of each file, but for mojiscope's own.
    pub fn snapshot(&self) -> BTreeMap<PathBuf, (Vec<u8>, fs::Permissions)> {
        let is_users =
            |it: &ignore::DirEntry| !it.file_name().to_string_lossy().starts_with(".mojiscope-");
        let walk = ignore::WalkBuilder::new(&self.0)
            .standard_filters(false)
            .filter_entry(is_users)
            .build();
        let paths = walk.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
        paths
            .map(|it| (it.clone(), (fs::read(&it).unwrap(), it.metadata().unwrap().permissions())))
            .collect()
    }
}

pub fn encode(text: &str, encoding: &str) -> Vec<u8> {
    encoding.parse::<mojiscope::Encoding>().unwrap().encode(text).unwrap()
}
