//! The keys of settings files such as YAML, TOML and INI, which are repaired as plain text.

use std::ops::Range;
use std::path::Path;

const EXTENSIONS: &str = "yaml yml toml ini cfg conf env desktop strings ftl lang";

pub fn has_keyed_lines(path: &Path) -> bool {
    let extension = path.extension().unwrap_or_default();
    EXTENSIONS.split(' ').any(|it| extension.eq_ignore_ascii_case(it))
}

/// What stands before `=` or `: ` on each line, and each `[section]`. With each key comes the offset
/// of its parent: the section, the list item, or the nearest line above with less indent.
pub fn keys(text: &str) -> Vec<(Range<usize>, usize)> {
    const TOP: usize = usize::MAX;
    let (mut keys, mut section, mut parents) = (Vec::new(), TOP, Vec::<(usize, usize)>::new());
    let mut end = 0;
    for line in text.split_inclusive('\n') {
        let start = end;
        end += line.len();
        let content = line.trim_start_matches([' ', '\t', '\u{FEFF}']);
        if content.trim_end().is_empty() || content.starts_with(['#', ';']) {
            continue;
        }
        let indent = line.len() - line.trim_start_matches([' ', '\t']).len();
        if indent == 0 && (content.starts_with('[') || content.starts_with("---")) {
            // TOML's `[[table]]` and YAML's `---` are meant to repeat.
            if !content.starts_with("[[") && !content.starts_with('-') {
                keys.push((end - content.len()..start + line.trim_end().len(), TOP));
            }
            (section, parents) = (start, Vec::new());
            continue;
        }
        parents.truncate(parents.partition_point(|parent| parent.0 < indent));
        let entry = content.trim_start_matches("- ");
        let dashes = content.len() - entry.len();
        parents.extend((dashes > 0).then_some((indent, start)));
        let ends_key = |&(at, sign): &(usize, &str)| {
            sign == "=" || entry[at + 1..].chars().next().is_none_or(char::is_whitespace)
        };
        if let Some((length, _)) = entry.match_indices(['=', ':']).find(ends_key) {
            let (key_start, key) = (end - entry.len(), entry[..length].trim_end());
            keys.push((
                key_start..key_start + key.len(),
                parents.last().map_or(section, |it| it.1),
            ));
        }
        parents.push((indent + dashes, start + 1));
    }
    keys
}
