//! Every keymap, in the order of the help and the manual.

use super::keymap::Section;
use super::overlays::{
    chooser, command, copy, diagnosis, edit, find, problems, question, relative, save, scratch,
    strings,
};
use super::widgets::{common_keys, editor, list};
use super::{files, inspect, pair, viewport};

pub const SECTIONS: [&dyn Section; 24] = [
    &inspect::keys::KEYS,
    &viewport::movement::KEYS,
    &problems::keys::KEYS,
    &common_keys::FILTER,
    &diagnosis::KEYS,
    &edit::KEYS,
    &save::KEYS,
    &question::KEYS,
    &strings::KEYS,
    &pair::KEYS,
    &files::keys::KEYS,
    &files::batch::KEYS,
    &find::KEYS,
    &command::KEYS,
    &chooser::KEYS,
    &relative::KEYS,
    &copy::KEYS,
    &scratch::KEYS,
    &inspect::lessons::KEYS,
    &list::KEYS,
    &editor::KEYS,
    &common_keys::WAITING,
    &common_keys::ANYWHERE,
    &common_keys::HELP,
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::messages::Locale;

    #[test]
    fn the_manual_lists_every_binding() {
        let text = |id: &str| Locale::ENGLISH.text(id).unwrap_or_else(|| panic!("no message {id}"));
        let manual = include_str!("../../docs/keys.md").replace('\r', "");
        let mut expected = manual[..manual.find("\n## ").unwrap()].to_owned();
        for section in SECTIONS {
            expected += &format!("\n## {}\n\n", text(section.title()));
            expected += "| Keys | Action | Name |\n| --- | --- | --- |\n";
            for name in section.names() {
                let (keys, help) =
                    (section.keys_of(name).join("` `"), text(&format!("key-{name}")));
                expected += &format!("| `{keys}` | {help} | `{name}` |\n");
            }
        }
        if std::env::var_os("UPDATE_DOCS").is_some() {
            return std::fs::write("docs/keys.md", expected).unwrap();
        }
        assert_eq!(manual, expected, "UPDATE_DOCS=1 cargo test writes docs/keys.md");
    }

    #[test]
    fn no_key_is_bound_twice_in_a_keymap() {
        for section in SECTIONS {
            let keys: Vec<&str> =
                section.names().iter().flat_map(|it| section.keys_of(it)).collect();
            let distinct: std::collections::HashSet<_> = keys.iter().collect();
            assert_eq!(distinct.len(), keys.len(), "{}", section.title());
        }
    }
}
