//! A field, the fields inside it, and the way from a change in the innermost text to the file.

use std::iter::Peekable;
use std::ops::Range;

use super::escaping::{Escaping, PLAIN, Speller};
use super::{json, php};

/// How deep values may be stored in values.
pub const MOST_NESTING: usize = 16;
const MOST_SEPARATE_CHANGES: usize = if cfg!(test) { 16 } else { 4096 };
const JOINED_LENGTH: usize = 16 << 10;

/// A change to a text. `T` is what its maker wants to know of it afterwards.
#[derive(Debug)]
pub struct Change<T> {
    pub range: Range<usize>,
    pub text: String,
    /// Other texts for the same range, each with whether it has guesses.
    pub alternatives: Vec<(String, bool)>,
    pub applied: bool,
    /// Several if they share a PHP string, and none if only its length is put right.
    pub reasons: Vec<T>,
    /// The name of the field that it lies in.
    pub field: Option<String>,
    /// Where that field starts.
    pub cell: Option<usize>,
}

/// What the maker of a change wants to know of it afterwards.
pub trait Reason {
    /// Whether another tells nothing more, and so can be dropped when their changes are joined.
    fn covers(&self, other: &Self) -> bool;
}

pub struct Field {
    /// Its spelling, in the text around it.
    pub(super) range: Range<usize>,
    escaping: &'static Escaping,
    /// Its text, if that is not its spelling.
    unescaped: Option<String>,
    /// For a PHP string, the digits of its length, in the text around it.
    digits: Option<Range<usize>>,
    /// If there are any, all of its text that can be damaged is in them.
    inner: Option<Vec<Field>>,
    /// Its name, and whether that is a column's: one of many fields that are evidence for each other.
    name: Option<(String, bool)>,
}

/// The innermost text of a field.
pub struct Value<'a> {
    pub text: &'a str,
    pub column: Option<&'a str>,
}

/// Which fields are worth reading.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Interest {
    /// Those that can be mojibake, or have lost characters.
    #[default]
    Damage,
    /// Also those of plain ASCII that have an `&` or a control, and every key.
    Cleanups,
}

impl Interest {
    pub(super) fn is_in(self, text: &str) -> bool {
        let bytes = text.as_bytes();
        !text.is_ascii()
            || memchr::memchr2_iter(b'?', 0x1B, bytes)
                .any(|at| matches!(bytes[at..], [b'?', b'?', ..] | [0x1B, _, ..]))
            || self == Self::Cleanups && bytes.iter().any(|&it| it == b'&' || it.is_ascii_control())
    }
}

impl Field {
    /// The field at `range` of a text, unless it is too plain to be of interest.
    pub(super) fn new(
        around: &str,
        range: Range<usize>,
        escaping: &'static Escaping,
        depth: usize,
        interest: Interest,
    ) -> Option<Self> {
        let spelling = &around[range.clone()];
        let unescaped = escaping.unescape(spelling);
        let text = unescaped.as_deref().unwrap_or(spelling);
        let may_hide = || text.contains('\\') && text.contains("\\u");
        if !interest.is_in(text) && !may_hide() {
            return None;
        }
        let inner = match depth < MOST_NESTING && !escaping.is_frozen() {
            true => json_fields(text, depth + 1, interest)
                .or_else(|| php_fields(text, depth + 1, interest)),
            // A change could leave a length wrong.
            false => php::has_length(text).then(Vec::new),
        };
        if inner.as_ref().map_or_else(|| !interest.is_in(text), Vec::is_empty) {
            return None;
        }
        Some(Self { range, escaping, unescaped, digits: None, inner, name: None })
    }

    /// A value that is spelled as it is.
    pub fn plain(around: &str, range: Range<usize>, interest: Interest) -> Option<Self> {
        Self::new(around, range, &PLAIN, 0, interest)
    }

    pub(super) fn of_php(
        around: &str,
        string: php::Text,
        depth: usize,
        interest: Interest,
    ) -> Option<Self> {
        Some(Self {
            digits: Some(string.digits),
            ..Self::new(around, string.range, &PLAIN, depth, interest)?
        })
    }

    /// Whether it holds JSON or PHP values.
    pub(super) fn is_nested(&self) -> bool {
        self.inner.is_some()
    }

    pub(super) fn named(self, name: Option<(String, bool)>) -> Self {
        Self { name, ..self }
    }

    /// Whether it is a PHP string, or holds one.
    pub fn has_lengths(&self) -> bool {
        self.digits.is_some() || self.inner.iter().flatten().any(Self::has_lengths)
    }

    /// All that a change to it can touch, in the text around it.
    pub fn extent(&self) -> Range<usize> {
        self.digits.as_ref().map_or(self.range.start, |digits| digits.start)..self.range.end
    }

    fn text<'a>(&'a self, around: &'a str) -> &'a str {
        self.unescaped.as_deref().unwrap_or(&around[self.range.clone()])
    }

    /// Adds its innermost texts, in order.
    fn collect<'a>(
        &'a self,
        around: &'a str,
        column: Option<&'a str>,
        values: &mut Vec<Value<'a>>,
    ) {
        let text = self.text(around);
        match &self.inner {
            Some(inner) => inner.iter().for_each(|field| field.collect(text, column, values)),
            None => values.push(Value { text, column }),
        }
    }

    /// How many innermost texts it has.
    pub fn value_count(&self) -> usize {
        self.inner.as_ref().map_or(1, |inner| inner.iter().map(Self::value_count).sum())
    }

    /// Its changes, as changes to the text around it. `next` is the index of its first innermost text.
    fn lift<T: Reason>(
        &self,
        around: &str,
        next: &mut usize,
        found: &mut Peekable<impl Iterator<Item = (usize, Change<T>)>>,
    ) -> Vec<Change<T>> {
        let text = self.text(around);
        let own: Box<dyn Iterator<Item = Change<T>>> = match &self.inner {
            Some(inner) => Box::new(inner.iter().flat_map(|field| field.lift(text, next, found))),
            None => {
                *next += 1;
                Box::new(std::iter::from_fn(|| found.next_if(|it| it.0 < *next)).map(|it| it.1))
            }
        };
        if let Some(digits) = &self.digits {
            let own = joined(text, own);
            return Vec::from_iter(with_length(around, digits.clone(), self.range.clone(), own));
        }
        let mut speller = Speller::new(self.escaping, &around[self.range.clone()]);
        let spell = |change: Change<T>| {
            let range = speller.select(change.range);
            let spell = |(text, guessed): (String, bool)| Some((speller.spell(&text)?, guessed));
            Some(Change {
                range: self.range.start + range.start..self.range.start + range.end,
                text: speller.spell(&change.text)?,
                alternatives: change.alternatives.into_iter().filter_map(spell).collect(),
                field: self.name.as_ref().map(|it| it.0.clone()),
                cell: self.name.as_ref().map(|_| self.range.start),
                ..change
            })
        };
        joined(around, own.filter_map(spell))
    }
}

/// Collects changes to a text. Past the first many, sure neighbours become one, which bounds memory.
fn joined<T: Reason>(text: &str, changes: impl Iterator<Item = Change<T>>) -> Vec<Change<T>> {
    let mut all = Vec::<Change<T>>::new();
    for change in changes {
        let is_crowded = all.len() > MOST_SEPARATE_CHANGES && change.applied;
        match all.last_mut() {
            Some(last) if is_crowded && last.applied && last.text.len() < JOINED_LENGTH => {
                last.text.extend([&text[last.range.end..change.range.start], &change.text]);
                last.range.end = change.range.end;
                last.alternatives.clear();
                for reason in change.reasons {
                    if !last.reasons.last().is_some_and(|kept| kept.covers(&reason)) {
                        last.reasons.push(reason);
                    }
                }
            }
            _ => all.push(change),
        }
    }
    all
}

/// The innermost texts of some fields of `text`, in order.
pub fn values<'a>(text: &'a str, fields: &'a [Field]) -> Vec<Value<'a>> {
    let mut values = Vec::with_capacity(fields.len());
    for field in fields {
        let column = field.name.as_ref().filter(|it| it.1).map(|it| &*it.0);
        field.collect(text, column, &mut values);
    }
    values
}

/// Turns changes to those [`values`], in order and each with its value's index, into changes to `text`.
pub fn lift<T: Reason>(
    text: &str,
    fields: &[Field],
    changes: impl Iterator<Item = (usize, Change<T>)>,
) -> Vec<Change<T>> {
    let (mut changes, mut next) = (changes.peekable(), 0);
    fields.iter().flat_map(|field| field.lift(text, &mut next, &mut changes)).collect()
}

/// One change for a PHP string and its length, so that neither can be taken without the other.
fn with_length<T>(
    around: &str,
    digits: Range<usize>,
    string: Range<usize>,
    mut changes: Vec<Change<T>>,
) -> Option<Change<T>> {
    let old = &around[string.clone()];
    let whole = |new: &str| format!("{}{}{new}", new.len(), &around[digits.end..string.start]);
    let range = digits.start..string.end;
    if changes.is_empty() && (old.is_ascii() || whole(old) == around[range.clone()]) {
        return None;
    }
    let applied = changes.iter().any(|change| change.applied);
    changes.retain(|change| change.applied == applied);
    let (mut new, mut copied) = (String::new(), 0);
    for change in &changes {
        new.extend([&old[copied..change.range.start], &change.text]);
        copied = change.range.end;
    }
    let mut alternatives = Vec::new();
    if let [Change { range, alternatives: others, .. }] = &changes[..] {
        let spliced = |text: &str| whole(&[&old[..range.start], text, &old[range.end..]].concat());
        alternatives.extend(others.iter().map(|(text, guessed)| (spliced(text), *guessed)));
    }
    let mut reasons = Vec::with_capacity(changes.iter().map(|it| it.reasons.len()).sum());
    reasons.extend(changes.into_iter().flat_map(|change| change.reasons));
    Some(Change {
        range,
        text: whole(&(new + &old[copied..])),
        alternatives,
        applied,
        reasons,
        field: None,
        cell: None,
    })
}

/// The fields of a text that is one whole JSON object or array.
fn json_fields(text: &str, depth: usize, interest: Interest) -> Option<Vec<Field>> {
    let is_bracketed = matches!(text.trim_ascii().as_bytes(), [b'{', .., b'}'] | [b'[', .., b']']);
    let strings = is_bracketed.then(|| json::strings(text)).flatten()?;
    let field = |(range, escaping)| Field::new(text, range, escaping, depth, interest);
    Some(strings.into_iter().filter_map(field).collect())
}

/// The fields of a text with PHP strings in it: those, and what lies between them.
fn php_fields(text: &str, depth: usize, interest: Interest) -> Option<Vec<Field>> {
    let (strings, _) = php::strings(text, false);
    let end = strings.last()?.range.end;
    let between = |range: Range<usize>| Field::new(text, range, &PLAIN, MOST_NESTING, interest);
    let (mut fields, mut at) = (Vec::new(), 0);
    for string in strings {
        fields.extend(between(at..string.digits.start));
        at = string.range.end;
        fields.extend(Field::of_php(text, string, depth, interest));
    }
    fields.extend(between(end..text.len()));
    Some(fields)
}
