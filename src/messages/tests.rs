//! The message files agree with each other and with the code.

use std::collections::{BTreeMap, BTreeSet};

use regex_automata::meta::Regex;

use super::locale::FILES;
use super::*;

/// The first group of each match.
fn captured<'a>(pattern: &str, text: &'a str) -> Vec<&'a str> {
    let regex = Regex::new(pattern).unwrap();
    regex.captures_iter(text).map(|found| &text[found.get_group(1).unwrap()]).collect()
}

/// Each message but the optional terms, with its variables and attributes.
fn messages(file: &str) -> BTreeMap<&str, BTreeSet<&str>> {
    let entries = captured(r"(?m)^([a-z][^\n]*(?:\n [^\n]*)*)", file).into_iter();
    let own =
        entries.filter_map(|entry| entry.split_once(" =")).filter(|it| !it.0.starts_with("term-"));
    own.map(|(id, text)| (id, captured(r"(\$[a-z_-]+|\.hint =)", text).into_iter().collect()))
        .collect()
}

fn sources() -> String {
    let entries = ignore::Walk::new("src").map(|entry| entry.unwrap().into_path());
    let code = entries.filter(|path| path.extension().is_some_and(|it| it == "rs"));
    code.map(|path| std::fs::read_to_string(path).unwrap()).collect()
}

#[test]
fn every_language_has_every_message_with_the_same_arguments() {
    assert_eq!(std::fs::read_dir("assets/messages").unwrap().count(), FILES.len());
    let english = messages(FILES[0].1);
    for (tag, file) in FILES {
        let parsed = fluent_bundle::FluentResource::try_new(file.to_owned());
        assert_eq!(parsed.err().map(|it| it.1), None, "{tag}");
        let own = messages(file);
        for id in english.keys().chain(own.keys()) {
            assert_eq!(own.get(id), english.get(id), "{id} in {tag}");
        }
    }
}

#[test]
fn the_code_uses_exactly_the_messages_that_there_are_with_their_arguments() {
    let (code, english) = (sources(), messages(FILES[0].1));
    let calls = Regex::new(r#"[^`](?:phrase|say)!\(\s*"([a-z0-9-]+)""#).unwrap();
    assert!(calls.find_iter(&code).count() > 300);
    for call in calls.captures_iter(&code) {
        let name = call.get_group(1).unwrap();
        let (id, rest) = (&code[name.range()], &code[name.end..]);
        let mut depth = 1;
        let end = rest.find(|c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        });
        let arguments = rest[..end.unwrap()].replace("key \"", "key-");
        let given = captured(r",\s*([a-z_-]+)", &arguments);
        let wanted = english.get(id).unwrap_or_else(|| panic!("there is no message {id}"));
        assert_eq!(wanted.iter().find(|variable| !given.contains(&&variable[1..])), None, "{id}");
    }
    let literals: BTreeSet<_> = captured(r#""([a-z0-9-]+)""#, &code).into_iter().collect();
    let is_used = |id: &str| literals.contains(id) || literals.contains(&id["key-".len()..]);
    assert_eq!(english.keys().find(|id| !is_used(id)), None);
}

#[test]
fn a_tag_may_be_spelled_as_any_system_does() {
    for tag in ["zh", "zh_CN.UTF-8", "ZH-hans-cn", " zh-CN "] {
        assert_eq!(Locale::matching(tag).map(Locale::tag), Some("zh-CN"), "{tag}");
    }
    assert_eq!(["en_GB", "fr", ""].map(Locale::matching), [Some(Locale::ENGLISH), None, None]);
}

#[test]
fn a_phrase_is_worded_in_each_language() {
    let chinese = Locale::matching("zh").unwrap();
    let list = Phrase::list([Phrase::term("Basic Latin"), Phrase::term("Ogham"), 1200u64.into()]);
    assert_eq!(list.to_string(), "Basic Latin, Ogham, 1,200");
    assert_eq!(chinese.word(&list), "基本拉丁字母，Ogham，1,200");
    assert_eq!(chinese.word(&Phrase::Padded(Box::new("中".into()), 4)), "中  ");
}
