//! The features that look at which characters a round changes, and into what.

use unicode_normalization::char::is_combining_mark;
use unicode_script::UnicodeScript;

use super::Features;
use crate::language::{is_latin, is_letter, is_usual_sign};
use crate::mojibake::channel::LOST;

/// No count goes higher, so that a long text says no more than the fit has seen.
const MOST_SITES_COUNTED: usize = 6;
const MOST_CHANGES_COUNTED: usize = 24;
/// No more changed characters are looked at.
const MOST_CHANGES: usize = 120;
const SHAPED_LIKE_LATIN: &str = "аеорсухіАВЕКМНОРСТХІορν";
/// What opens and what closes a string or a pattern.
const QUOTES: [&str; 2] = ["'\"`/([^", "'\"`/)]"];
/// A rule of three, and the corners and tees that may stand to its left and to its right.
const JOINTS: [(&str, &str, &str); 2] =
    [("┌└├┬┴┼╓╙╟╥╨╫", "───", "┐┘┤┬┴┼╖╜╢╥╨╫"), ("╔╚╠╦╩╬╒╘╞╤╧╪", "═══", "╗╝╣╦╩╬╕╛╡╤╧╪")];

/// One site as it is seen and as it is repaired, between the rest of its text.
pub struct RepairedSite<'a> {
    pub before: &'a str,
    pub seen: &'a str,
    pub repair: &'a str,
    pub after: &'a str,
}

impl RepairedSite<'_> {
    fn touches(&self, test: fn(char) -> bool) -> bool {
        self.before.ends_with(test) || self.after.starts_with(test)
    }

    fn gives_one_character(&self) -> bool {
        self.repair.chars().nth(1).is_none()
    }

    /// Whether it gives a usual sign, or a letter beyond ASCII beside another. From Western UTF-8, whose
    /// shape is evidence in itself, a Latin letter or any sign will do.
    fn makes_a_word(&self, is_western: bool) -> bool {
        let letters = || self.repair.chars().filter(|&c| is_letter(c) && !is_combining_mark(c));
        is_western && letters().all(is_latin)
            || self.repair.contains(is_usual_sign)
            || letters().any(|c| !c.is_ascii())
                && (self.touches(char::is_alphabetic) || letters().nth(1).is_some())
    }

    fn is_letter_and_sign(&self) -> bool {
        let mut seen = self.seen.chars();
        let (Some(letter), Some(sign), None) = (seen.next(), seen.next(), seen.next()) else {
            return false;
        };
        // No word ends in `Â`, nor in a capital after a small letter.
        let breaks_case = letter.is_uppercase() && self.before.ends_with(char::is_lowercase);
        let ends_word = !self.after.starts_with(char::is_alphabetic)
            || sign.is_whitespace() && self.before.ends_with(char::is_alphabetic);
        letter != 'Â' && !breaks_case && ends_word && (is_usual_sign(sign) || "²³®™".contains(sign))
    }

    /// Whether one letter stands as an apostrophe does, between the stub of a word and a vowel.
    fn is_elision(&self) -> bool {
        let stub = self.before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let mut after = self.after.chars();
        self.seen.chars().nth(1).is_none()
            && (stub.len() == 1 && "ldnsLDNS".contains(stub) || stub.ends_with("qu"))
            && after.next().is_some_and(|c| "aeiouhAEIOUHéÉ".contains(c))
            && after.next().is_some_and(char::is_alphabetic)
    }
}

pub fn of_any(sites: &[RepairedSite], is_western: bool) -> Features {
    let is_lone = |it: &RepairedSite| it.gives_one_character() && !it.touches(char::is_alphabetic);
    let is_drawn =
        |it: &&RepairedSite| it.seen.chars().all(|c| c.is_ascii() || ('─'..='◿').contains(&c));
    Features {
        no_word: (!sites.iter().any(|it| it.makes_a_word(is_western))).into(),
        only_lone: (!is_western && sites.iter().all(is_lone)).into(),
        drawing_changed: sites.iter().filter(is_drawn).take(MOST_SITES_COUNTED).count() as f32,
        ..Features::default()
    }
}

/// `elides` tells whether `text` is in a language that drops a vowel for an apostrophe.
pub fn of_utf8(sites: &[RepairedSite], text: &str, elides: bool) -> Features {
    let beyond_ascii = |text: &str| text.chars().filter(|c| !c.is_ascii()).count();
    // With nothing sound beside it, a quoted character is as likely a garbled value: `"symbol": "â‚¬"`.
    let has_sound_text = || beyond_ascii(text) > sites.iter().map(|it| beyond_ascii(it.seen)).sum();
    let is_quoted = |it: &RepairedSite| {
        it.gives_one_character()
            && it.before.ends_with(|c| QUOTES[0].contains(c))
            && it.after.starts_with(|c| QUOTES[1].contains(c))
    };
    let is_mark = |it: &RepairedSite| it.repair.contains(['\u{FEFF}', LOST]);
    let are_quoted = sites.iter().all(is_quoted) && (sites.iter().any(is_mark) || has_sound_text());
    Features {
        quoted: if are_quoted { sites.len().min(MOST_SITES_COUNTED) as f32 } else { 0.0 },
        letter_and_sign: sites.iter().all(RepairedSite::is_letter_and_sign).into(),
        elision: (elides && sites.iter().any(RepairedSite::is_elision)).into(),
        ..Features::default()
    }
}

/// The `sites` turn `text` into `repair`.
pub fn of_lax(sites: &[RepairedSite], text: &str, repair: &str) -> Features {
    let is_aligned = |it: &&RepairedSite| it.seen.chars().count() == it.repair.chars().count();
    let aligned =
        sites.iter().filter(is_aligned).flat_map(|it| it.seen.chars().zip(it.repair.chars()));
    let pairs: Vec<_> = aligned.filter(|(old, new)| old != new).take(MOST_CHANGES).collect();
    let others = sites.iter().filter(|it| !is_aligned(it)).flat_map(|it| it.seen.chars());
    let mut changed: Vec<_> = pairs.iter().map(|pair| pair.0).collect();
    changed.extend(others.filter(|c| !c.is_ascii()).take(MOST_CHANGES - pairs.len()));
    let count = changed.len();
    let each = |test: &dyn Fn(char, char) -> bool| {
        pairs.len() == count && pairs.iter().all(|&(old, new)| test(old, new))
    };

    let is_junk = |c: &&char| c.is_control() || ('\u{E000}'..='\u{F8FF}').contains(*c);
    let junk_changed = changed.iter().filter(is_junk).take(2).count() as f32;
    // Two ideographs have the bytes of a joint.
    let is_drawn = |text: &str| count > 2 && has_joint(text) || is_framed(text);
    let stays_in_alphabet = |old: char, new: char| {
        is_usual_sign(old) || old.is_alphabetic() && old.script() == new.script()
    };
    let is_in_latin = sites.iter().any(|it| it.touches(|c| c.is_ascii_alphabetic()));
    let is_look_alike =
        |old: char, new: char| SHAPED_LIKE_LATIN.contains(old) && (is_in_latin || is_latin(new));
    let puts_foreign_in_latin = |it: &&RepairedSite| {
        it.touches(|c| c.is_ascii_lowercase())
            && it.seen.chars().all(is_latin)
            && it.repair.contains(|c: char| c.is_alphabetic() && !is_latin(c))
    };
    changed.sort_unstable();
    changed.dedup();
    Features {
        changes: count.min(MOST_CHANGES_COUNTED) as f32,
        inverse_distinct_changes: 1.0 / changed.len().max(1) as f32,
        junk_changed,
        drawing_mended: (is_drawn(repair) && !is_drawn(text)).into(),
        respelled: (2 * count <= text.chars().count() && each(&stays_in_alphabet)).into(),
        foreign_in_latin_word: sites.iter().filter(puts_foreign_in_latin).count() as f32
            / sites.len().max(1) as f32,
        look_alikes: each(&is_look_alike).into(),
        ..Features::default()
    }
}

/// Whether a line has the walls of a box at both ends.
fn is_framed(text: &str) -> bool {
    let is_walled = |wall| text.trim().strip_prefix(wall).is_some_and(|rest| rest.ends_with(wall));
    ['│', '║'].into_iter().any(is_walled)
}

/// Whether a rule meets a corner that fits it, as bytes seldom do by chance.
fn has_joint(text: &str) -> bool {
    JOINTS.iter().any(|(left, rule, right)| {
        let mut between = text.split(rule).peekable();
        std::iter::from_fn(|| Some((between.next()?, *between.peek()?))).any(|(before, after)| {
            before.ends_with(|c| left.contains(c))
                || after.trim_start_matches(|c| rule.contains(c)).starts_with(|c| right.contains(c))
        })
    })
}
