//! Keeps two keys from becoming one: in an object, a catalog, a header or a unique column.
//!
//! Keys are compared by their hashes, and those of plain ASCII only if clean-ups are asked for. The twin
//! of a repaired key may come much later, so the first repair in a scope has the rest of that scope read ahead.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::ahead::Ahead;
use super::{SAME_KEYS, edited, hold_back};
use crate::fix::edit::Edit;
use crate::fix::finder::FindError;
use crate::format::Scanned;
use crate::format::constraints::{Key, hash};

/// In one scope. With 8 bytes each, these take under 20 MB.
const MOST_KEYS: usize = if cfg!(test) { 5000 } else { 1_000_000 };
const TOO_MANY: &str = "there are too many keys to make sure that this one stays unique";

#[derive(Default)]
struct Scope {
    keys: HashSet<u64>,
    /// Whether the keys of later batches are among them.
    is_complete: bool,
}

#[derive(Default)]
pub struct Keys {
    scopes: HashMap<u64, Scope>,
    /// Whether all keys of the current batch have been added.
    has_batch: bool,
}

impl Keys {
    fn add(&mut self, text: &str, scanned: &Scanned, is_wanted: impl Fn(u64) -> bool) {
        for field in &scanned.constrained {
            if let Some(key) = field.constraints.key.filter(|key| is_wanted(key.scope)) {
                let keys = &mut self.scopes.entry(key.scope).or_default().keys;
                if keys.len() < MOST_KEYS {
                    keys.insert(hash((key.qualifier, field.unescape(&text[field.range.clone()]))));
                }
            }
        }
    }

    /// Makes sure that all keys of a scope are known. `offset` is where `text` starts in the input.
    pub fn learn_scope(
        &mut self,
        scope: u64,
        text: &str,
        scanned: &Scanned,
        ahead: &Ahead,
        offset: u64,
    ) -> Result<(), FindError> {
        if !std::mem::replace(&mut self.has_batch, true) {
            self.add(text, scanned, |_| true);
        }
        let is_complete = &mut self.scopes.entry(scope).or_default().is_complete;
        if !std::mem::replace(is_complete, true)
            && scanned.open_scopes.contains(&scope)
            && let Some(restart) = &scanned.restart
        {
            // The batches of the two readings differ, so the scope may not have begun in the first.
            let mut passed = 0;
            ahead.scan(offset, restart.scanner(), None, |text, later| {
                self.add(text, later, |own| own == scope);
                passed += later.length;
                passed < scanned.length || later.open_scopes.contains(&scope)
            })?;
        }
        Ok(())
    }

    /// Says why a key may not become this text. If it may and `is_taken`, no other can afterwards.
    pub fn claim(&mut self, key: Key, text: &str, is_taken: bool) -> Result<(), &'static str> {
        let keys = &mut self.scopes.entry(key.scope).or_default().keys;
        let own = hash((key.qualifier, text));
        if keys.contains(&own) {
            return Err(SAME_KEYS);
        }
        if keys.len() >= MOST_KEYS {
            return Err(TOO_MANY);
        }
        keys.extend(is_taken.then_some(own));
        Ok(())
    }

    /// Keeps the keys of the scopes that go on, and forgets the others.
    pub fn end_batch(&mut self, text: &str, scanned: &Scanned) {
        if !std::mem::take(&mut self.has_batch) {
            self.add(text, scanned, |scope| scanned.open_scopes.contains(&scope));
        }
        self.scopes.retain(|scope, _| scanned.open_scopes.contains(scope));
    }
}

/// The same check for text without a lexer, within one batch. Each key comes with its scope.
pub fn check_in_plain_text(edits: &mut [Edit], text: &str, keys: &[(Range<usize>, usize)]) {
    let mut taken: HashSet<_> = keys.iter().map(|it| hash((it.1, &text[it.0.clone()]))).collect();
    for (key, scope) in keys {
        let first = edits.partition_point(|it| it.range.end <= key.start as u64);
        let count = edits[first..].iter().take_while(|it| it.range.start < key.end as u64).count();
        let own = &mut edits[first..first + count];
        let (Some(first), Some(last)) = (own.first(), own.last()) else { continue };
        // An edit may run on into the value, whose new text is cut off by its ASCII separator.
        let covered =
            key.start.min(first.range.start as usize)..key.end.max(last.range.end as usize);
        let new = edited(text, covered.clone(), own.iter().filter(|edit| edit.applied));
        let new = new.strip_prefix(&text[covered.start..key.start]).unwrap_or(&new);
        let after = &text[key.end..covered.end];
        let separator = after.split(|c: char| c.is_alphanumeric() || !c.is_ascii()).next();
        let end = separator.filter(|it| !it.is_empty()).and_then(|it| new.find(it));
        let new = &new[..end.unwrap_or(new.len())];
        if *new != text[key.clone()] && !taken.insert(hash((*scope, new))) {
            own.iter_mut().for_each(|edit| hold_back(edit, SAME_KEYS));
        }
    }
}
