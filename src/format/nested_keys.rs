//! The keys of the JSON or PHP value that a field holds.

use std::collections::HashSet;

use super::constraints::hash;
use super::field::Interest;
use super::scanner::{More, Scanner};
use super::{json, php};

/// How many keys of the JSON or PHP value in a text repeat an earlier key of their object.
pub fn repeated_keys(text: &str) -> usize {
    if !text.contains('{') {
        return 0;
    }
    let mut keys = Vec::from_iter(php::keys(text).into_iter().map(|it| hash((it.1, &text[it.0]))));
    if text.trim_start().starts_with(['{', '[']) {
        let mut scanner = Scanner::new(json::lexer(""));
        scanner.interest = Interest::Cleanups;
        let scanned = scanner.scan(text, More::None);
        keys.extend(scanned.constrained.iter().filter_map(|field| {
            Some(hash((field.constraints.key?.scope, field.unescape(&text[field.range.clone()]))))
        }));
    }
    keys.len() - keys.iter().collect::<HashSet<_>>().len()
}
