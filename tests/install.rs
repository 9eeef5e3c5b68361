//! What `cargo install` needs of the repository.

use std::collections::BTreeSet;
use std::process::Command;

use serde_json::Value;

/// `cargo install --git URL` reads every manifest outside hidden folders, and gives up if more than
/// one package has a binary.
#[test]
fn only_one_package_has_a_binary() {
    let mut with_binaries = BTreeSet::new();
    let files = ignore::WalkBuilder::new(env!("CARGO_MANIFEST_DIR")).require_git(false).build();
    for manifest in files.flatten().filter(|file| file.file_name() == "Cargo.toml") {
        let output = Command::new(env!("CARGO"))
            .args(["metadata", "--offline", "--no-deps", "--format-version=1", "--manifest-path"])
            .arg(manifest.path())
            .output()
            .unwrap();
        let metadata: Value = serde_json::from_slice(&output.stdout).unwrap();
        for package in metadata["packages"].as_array().unwrap() {
            let targets = package["targets"].as_array().unwrap();
            if targets.iter().any(|target| target["kind"][0] == "bin") {
                with_binaries.insert(package["name"].as_str().unwrap().to_owned());
            }
        }
    }
    assert_eq!(Vec::from_iter(with_binaries), ["mojiscope"]);
}
