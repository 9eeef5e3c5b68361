//! Limits the changes to the columns or paths that the user has named.

use crate::format::Change;

/// How many names of other fields a warning lists.
const MOST_LISTED: usize = 5;

pub struct Fields {
    wanted: Vec<String>,
    has_matched: bool,
    /// The first fields whose changes were left out. An empty name stands for text outside any field.
    others: Vec<String>,
}

impl Fields {
    pub fn new(wanted: &[String]) -> Self {
        Self { wanted: wanted.to_vec(), has_matched: false, others: Vec::new() }
    }

    pub fn is_limited(&self) -> bool {
        !self.wanted.is_empty()
    }

    pub fn limit<T>(&mut self, changes: &mut Vec<Change<T>>) {
        if !self.is_limited() {
            return;
        }
        changes.retain(|change| {
            let name = change.field.as_deref().unwrap_or_default();
            let is_wanted = self.wanted.iter().any(|wanted| is_named(name, wanted.trim()));
            self.has_matched |= is_wanted;
            if !is_wanted
                && self.others.len() < MOST_LISTED
                && !self.others.iter().any(|it| it == name)
            {
                self.others.push(name.to_owned());
            }
            is_wanted
        });
    }

    /// For the end of an input whose changes all lay elsewhere, as a mistyped name would have it.
    pub fn warning(&self) -> Option<String> {
        let wanted = self.wanted.join(" or ");
        match &self.others[..] {
            _ if self.has_matched => None,
            [] => None,
            [only] if only.is_empty() => Some(format!(
                "this was read as text without fields, so {wanted} is not in it; name its format"
            )),
            others => Some(format!(
                "nothing changes in {wanted}; there is damage in {}",
                others.join("; ")
            )),
        }
    }
}

/// Whether a field, by the name that its lexer gives it, is the one that a user means or lies within that.
fn is_named(name: &str, wanted: &str) -> bool {
    let is = |own: &str| own.trim_start_matches('\u{FEFF}').to_lowercase() == wanted.to_lowercase();
    if let Some(column) = name.strip_prefix("column ") {
        let (number, header) = column.split_once(", ").unwrap_or((column, column));
        return is(name) || is(number) || is(header);
    }
    if name.starts_with('$') {
        let (own, path) = (keys(name), keys(wanted));
        let is_within = match wanted.starts_with(['$', '.']) {
            true => own.starts_with(&path),
            false => !path.is_empty() && own.windows(path.len()).any(|it| it == path),
        };
        return is_within && !name.ends_with(" (a key)");
    }
    // SQL has `table.column`, and markup `<element>` or `<element attribute>`.
    let bare = name.trim_matches(['<', '>']);
    is(name) || is(bare) || bare.rsplit(['.', ' ']).next().is_some_and(is)
}

/// The keys along a JSON path. An array's items are one field, whatever stands in the brackets.
fn keys(path: &str) -> Vec<&str> {
    let parts = path.trim_start_matches('$').split(['.', '[']);
    parts.filter(|part| !part.is_empty() && !part.ends_with(']')).collect()
}

#[test]
fn a_field_may_be_named_as_its_user_knows_it() {
    for (name, wanted, others) in [
        ("column 2, Full Name", &["2", "full name", "column 2, Full Name"][..], &["1", "name"][..]),
        ("$.users[].bio", &["bio", "users", "$.users[*].bio", ".users[0].bio"], &["$.bio", "user"]),
        ("$.users (a key)", &[], &["users"]),
        ("posts.title", &["title", "posts.title"], &["posts", "pages.title"]),
        ("<img alt>", &["alt", "<img alt>"], &["img"]),
    ] {
        assert_eq!(wanted.iter().find(|it| !is_named(name, it)), None, "{name}");
        assert_eq!(others.iter().find(|it| is_named(name, it)), None, "{name}");
    }
}
