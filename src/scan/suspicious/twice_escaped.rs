//! HTML's references that were escaped once more, as in `It&amp;#39;s`.
//!
//! One that is escaped once is ordinary in too many kinds of file to be reported. So is one that
//! follows no letter, since pages about HTML show them so.

use super::suspicion::{Kind, Placed, Suspicion};
use crate::cleanup::Cleanup;

const AMPERSAND: &str = "&amp;";
const LONGEST: usize = 40;

#[derive(Clone, Default)]
pub struct TwiceEscaped {
    /// The text since an `&`, and the place of as much of it as is [`AMPERSAND`].
    open: Option<(String, Placed)>,
}

impl TwiceEscaped {
    #[inline]
    pub fn push(&mut self, previous: char, placed: Placed) -> Option<Suspicion> {
        if placed.c == '&' {
            self.open = previous.is_alphabetic().then(|| ("&".to_owned(), placed));
            return None;
        }
        let (mut text, mut place) = self.open.take()?;
        text.push(placed.c);
        if AMPERSAND.starts_with(&text) {
            place.end = placed.end;
        } else if placed.c == ';' {
            let inner = text.strip_prefix(AMPERSAND)?;
            let is_known = inner.starts_with('#') && inner.len() > 2
                || htmlize::ENTITIES.contains_key(format!("&{inner}").as_bytes());
            let kind = Kind::Leftover(Cleanup::Entities);
            return is_known.then(|| Suspicion::new(place, kind, Some("&".to_owned())));
        } else if text.len() > LONGEST || !placed.c.is_ascii_alphanumeric() && placed.c != '#' {
            return None;
        }
        self.open = Some((text, place));
        None
    }
}
