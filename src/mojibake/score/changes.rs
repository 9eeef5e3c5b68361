//! The parts of a cost that look at which characters a round changes, and into what.

use unicode_normalization::char::is_combining_mark;
use unicode_script::UnicodeScript;

use super::Cost;
use super::plausibility::is_usual_sign;
use crate::language::{is_latin, is_letter};
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::misreadings::Suspect;

/// No count goes higher, so that a long text says no more than the fit has seen.
const MOST_COUNTED: usize = 6;
const MOST_CHANGES_COUNTED: usize = 24;
/// No more changed characters are looked at.
const MOST_CHANGES: usize = 120;
const SHORTEST_RUN: usize = 4;
const SHAPED_LIKE_LATIN: &str = "аеорсухіАВЕКМНОРСТХІορν";
/// A rule of three, and the corners and tees that may stand to its left and to its right.
const JOINTS: [(&str, &str, &str); 2] =
    [("┌└├┬┴┼╓╙╟╥╨╫", "───", "┐┘┤┬┴┼╖╜╢╥╨╫"), ("╔╚╠╦╩╬╒╘╞╤╧╪", "═══", "╗╝╣╦╩╬╕╛╡╤╧╪")];

/// One site as it is seen and as it is repaired, between the rest of its text.
#[derive(Clone, Copy)]
pub struct Change<'a> {
    pub before: &'a str,
    pub seen: &'a str,
    pub repair: &'a str,
    pub after: &'a str,
}

impl<'a> Change<'a> {
    fn touches(&self, test: fn(char) -> bool) -> bool {
        self.before.ends_with(test) || self.after.starts_with(test)
    }

    fn is_in_word(&self) -> bool {
        self.touches(char::is_alphabetic)
    }

    /// Whether it stands as an apostrophe does, between the stub of a word and a word with a vowel first.
    fn is_elision(&self) -> bool {
        let stub = self.before.rsplit(|c: char| !c.is_alphabetic()).next().unwrap_or_default();
        let mut after = self.after.chars();
        (stub.len() == 1 && "ldnsLDNS".contains(stub) || stub.ends_with("qu"))
            && after.next().is_some_and(|c| "aeiouhAEIOUHéÉ".contains(c))
            && after.next().is_some_and(char::is_alphabetic)
    }

    /// Whether it makes a word of one character.
    fn is_lone(&self) -> bool {
        self.repair.chars().nth(1).is_none() && !self.is_in_word()
    }

    /// Whether it gives what prose has: a usual sign, or a letter beyond ASCII beside another letter.
    fn makes_prose(&self) -> bool {
        let letters = || self.repair.chars().filter(|&c| is_letter(c) && !is_combining_mark(c));
        letters().any(|c| !c.is_ascii()) && (letters().nth(1).is_some() || self.is_in_word())
            || self.repair.contains(is_usual_sign)
    }

    /// Itself, or if it is one character many times over, that one without its copies.
    fn without_copies(self) -> Self {
        let only = |text: &'a str| {
            let first = text.chars().next()?;
            text.chars().all(|c| c == first || c == ' ').then(|| &text[..first.len_utf8()])
        };
        let Some((seen, repair)) = only(self.seen).zip(only(self.repair)) else { return self };
        let (before, after) =
            (self.before.trim_end_matches(seen), self.after.trim_start_matches(seen));
        Self { before, seen, repair, after }
    }
}

fn count<T>(items: impl Iterator<Item = T>) -> f32 {
    items.take(MOST_COUNTED).count() as f32
}

pub fn add_for_utf8(cost: &mut Cost, changes: &[Change], suspect: &Suspect, is_spoiled: bool) {
    let reveals =
        |it: &Change| it.repair.contains('\u{FEFF}') || !is_spoiled && it.repair.contains(LOST);
    cost.telltale = f32::from(changes.iter().any(reveals));
    cost.drawing_changed = drawn(changes);
    let is_telling = suspect.is_western() || cost.telltale > 0.0;
    cost.no_prose = f32::from(!is_telling && !changes.iter().any(Change::makes_prose));
    add_for_bare_letters(cost, changes);
    // One character, however often it comes, is one coincidence.
    let mut single = changes.iter().map(|it| it.without_copies());
    let Some(first) = single.next().filter(|first| single.all(|it| it.seen == first.seen)) else {
        return;
    };
    let (mut seen, mut repair) = (first.seen.chars(), first.repair.chars());
    let (Some(c), None) = (repair.next(), repair.next()) else { return };
    let may_end_word = |sign: char| is_usual_sign(sign) || "²³®™".contains(sign);
    let is_signed = seen.nth(1).is_some_and(may_end_word) && seen.next().is_none();
    // No word is `Ã` alone, and none ends in `Â`.
    let is_capital = first.seen.starts_with(|c: char| c.is_uppercase() && c != 'Â')
        && (!first.seen.starts_with('Ã')
            || first.before.ends_with(char::is_alphabetic)
            || !first.is_in_word());
    let is_greek = suspect.is_western() && ('Α'..='ω').contains(&c) && !is_signed && !is_spoiled;
    // In changed case it is a small letter. Those up to `å` are the leads of the commonest letters.
    let is_small = first.seen.starts_with(|c| ('æ'..='þ').contains(&c));
    let is_last_letter = is_small || is_capital && !first.before.ends_with(char::is_lowercase);
    cost.letter_and_sign = f32::from(is_signed && is_last_letter);
    cost.greek_letter = f32::from(is_greek);
    cost.stray_letter = f32::from(!is_greek && ('\u{21C}'..'\u{1E00}').contains(&c));
    cost.lone_for_utf8 = f32::from(first.is_lone() && (is_spoiled || !suspect.is_western()));
    cost.lone_stray = f32::from(first.is_lone() && !suspect.is_western() && !is_latin(c));
}

fn add_for_bare_letters(cost: &mut Cost, changes: &[Change]) {
    let is_bare = |it: &Change| {
        let mut seen = it.seen.strip_suffix('?').unwrap_or(it.seen).chars();
        seen.next().is_some_and(char::is_lowercase) && seen.all(|c| c == ' ')
    };
    if changes.iter().all(is_bare) {
        let opens = changes.iter().any(|it| !it.before.ends_with(char::is_alphabetic));
        let closes = changes
            .iter()
            .any(|it| it.seen.ends_with(' ') || !it.after.starts_with(char::is_alphabetic));
        *match (opens && changes.len() > 1, closes) {
            (true, true) => &mut cost.bare_around,
            (false, true) => &mut cost.bare_at_end,
            (_, false) => &mut cost.bare_within,
        } = 1.0;
        cost.bare_as_elision = f32::from(changes.iter().any(Change::is_elision));
    }
}

fn drawn(changes: &[Change]) -> f32 {
    let is_drawn = |c: char| ('─'..='◿').contains(&c);
    let is_picture = |it: &&Change| it.seen.chars().all(|c| is_drawn(c) || c.is_ascii());
    count(
        changes
            .iter()
            .filter(is_picture)
            .filter(|it| !it.is_in_word() || it.seen.starts_with(['│', '║'])),
    )
}

pub fn add_for_legacy(cost: &mut Cost, changes: &[Change], suspect: &Suspect, texts: [&str; 2]) {
    let is_aligned = |it: &&Change| it.seen.chars().count() == it.repair.chars().count();
    let aligned =
        changes.iter().filter(is_aligned).flat_map(|it| it.seen.chars().zip(it.repair.chars()));
    let pairs: Vec<_> = aligned.filter(|(old, new)| old != new).take(MOST_CHANGES).collect();
    let others = changes.iter().filter(|it| !is_aligned(it)).flat_map(|it| it.seen.chars());
    let mut changed: Vec<_> = pairs.iter().map(|pair| pair.0).collect();
    changed.extend(others.filter(|c| !c.is_ascii()).take(MOST_CHANGES - pairs.len()));
    let is_junk = |c: &&char| c.is_control() || ('\u{E000}'..='\u{F8FF}').contains(*c);
    let (all, junk) = (changed.len(), count(changed.iter().filter(is_junk)));

    cost.changes = all.min(MOST_CHANGES_COUNTED) as f32;
    cost.junk_changed = junk.min(2.0);
    cost.only_usual_signs = f32::from(
        changed.iter().all(|&c| is_usual_sign(c)) && !changes.iter().any(Change::is_in_word),
    );
    cost.lone = count(changes.iter().filter(|it| it.is_lone()));
    // Two ideographs have the bytes of a joint, and 哪馁 are homophones.
    let [was_drawn, is_drawn] = texts.map(|text| has_joint(text) && all > 2 || is_framed(text));
    cost.only_lone = f32::from(!is_drawn && changes.iter().all(Change::is_lone));
    cost.drawing_changed = drawn(changes);
    let share = |test: &dyn Fn(&Change) -> bool| {
        changes.iter().filter(|it| test(it)).count() as f32 / changes.len().max(1) as f32
    };
    cost.beside_digits =
        share(&|it| it.touches(|c| c.is_ascii_digit()) && it.seen.chars().count() <= 4);
    let is_foreign = |c: char| c.is_alphabetic() && !is_latin(c);
    cost.foreign_in_latin_word = share(&|it| {
        it.touches(|c| c.is_ascii_lowercase())
            && it.seen.chars().all(is_latin)
            && it.repair.contains(is_foreign)
    });
    let repairs = changes.iter().flat_map(|it| it.repair.chars());
    let half_width =
        repairs.filter(|c| ('\u{FF61}'..='\u{FF9F}').contains(c)).take(MOST_CHANGES).count();
    cost.half_width = if half_width > 0 { 4.0 + half_width as f32 } else { 0.0 };
    cost.drawing_mended = f32::from(is_drawn && !was_drawn);
    let has_letter =
        changes.iter().any(|it| it.repair.contains(|c: char| c.is_alphabetic() && !c.is_ascii()));
    cost.no_letters = f32::from(!has_letter && junk == 0.0);
    let turned = |is_letter: bool| {
        count(pairs.iter().filter(|(old, new)| {
            old.is_alphabetic() == is_letter && new.is_alphabetic() != is_letter
        }))
    };
    cost.signs_to_letters = (turned(false) - turned(true)).max(0.0);
    if pairs.len() == all {
        let is_respelled = |&(old, new): &(char, char)| {
            is_usual_sign(old) || old.is_alphabetic() && old.script() == new.script()
        };
        let is_respelling = 2 * all <= texts[0].chars().count() && pairs.iter().all(is_respelled);
        cost.respelling = if is_respelling { suspect.rarity.max(0.0) } else { 0.0 };
        cost.respelling_alone =
            f32::from(is_respelling) / texts[0].split_whitespace().count().max(1) as f32;
        let is_in_latin = changes.iter().any(|it| it.touches(|c| c.is_ascii_alphabetic()));
        let is_shaped = |&(old, new): &(char, char)| {
            SHAPED_LIKE_LATIN.contains(old) && (is_in_latin || new < 'ɐ')
        };
        cost.look_alikes = f32::from(pairs.iter().all(is_shaped));
    }
    let is_run =
        changes.iter().any(|it| it.seen.matches(|c: char| !c.is_ascii()).count() >= SHORTEST_RUN);
    changed.sort_unstable();
    changed.dedup();
    cost.sameness = 1.0 / changed.len().max(1) as f32;
    cost.run_to_letters = f32::from(changed.len() <= 2 && has_letter && is_run);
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
