//! What a project's settings say of the encoding of its files.

use std::path::Path;

use ignore::gitignore::GitignoreBuilder;

use crate::encoding::Encoding;

/// What `.gitattributes` or `.editorconfig` gives a file, unless that is UTF-8.
pub fn configured_encoding(file: &Path) -> Option<Encoding> {
    let file = file.canonicalize().ok()?;
    let name = by_attributes(&file).or_else(|| {
        let properties = ec4rs::properties_of(&file).ok()?;
        Some(properties.get_raw_for_key("charset").into_option()?.to_owned())
    })?;
    name.parse().ok().filter(|&it| it != Encoding::UTF_8)
}

/// The nearest file counts, and in it the last line that matches.
fn by_attributes(file: &Path) -> Option<String> {
    let mut is_past_root = false;
    let folders = file.ancestors().skip(1);
    let mut folders =
        folders.take_while(|it| !std::mem::replace(&mut is_past_root, it.join(".git").exists()));
    folders.find_map(|folder| {
        let attributes = std::fs::read(folder.join(".gitattributes")).ok()?;
        String::from_utf8_lossy(&attributes).trim_start_matches('\u{FEFF}').lines().rev().find_map(
            |line| {
                let mut words = line.split_whitespace();
                let pattern = words.next()?;
                let name = words.find_map(|it| {
                    it.strip_prefix("working-tree-encoding=").or(it.strip_prefix("encoding="))
                })?;
                let matcher =
                    GitignoreBuilder::new(folder).add_line(None, pattern).ok()?.build().ok()?;
                matcher.matched(file, false).is_ignore().then(|| name.to_owned())
            },
        )
    })
}
