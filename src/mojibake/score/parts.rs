//! Measuring the parts of a cost. Each is set in one place, and none is adjusted afterwards.

use super::changes::{self, Change};
use super::chart::is_chart;
use super::extent::{add_edge, is_lax, ruled_out};
use super::quotation::is_quotation;
use super::{Cost, Plausibility};
use crate::detect::priors;
use crate::encoding::{Codec, Encoding};
use crate::language::Language;
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::chain::Mistake;
use crate::mojibake::channel::misreadings::{CONTROLS_FOR_SIGNS, Suspect};
use crate::mojibake::channel::sites::{Site, Undone};
use crate::mojibake::channel::spoilers::Spoilers;
use crate::mojibake::evidence::Record;

/// Beyond these, more bits or bytes say nothing new.
const MOST_ODDNESS: f32 = 400.0;
const MOST_TRAILS: usize = 32;
/// Up to so many changed characters are few. The model's verdict on them is trusted for so many bits each.
pub const FEW_CHANGES: f32 = 6.0;
const PROVEN_BY_A_CHANGE: f32 = 5.0;
const MOST_GAIN_ON_FEW: f32 = 60.0;
/// The languages that drop a vowel for an apostrophe.
const ELIDING: [&str; 3] = ["fr", "it", "ca"];
/// The most that the odds against a known mistake of UTF-8 may add to its rarity.
const SHOWN_SELDOM: f32 = 2.0;
/// The most that a list saves on a character beyond ASCII. The rest is saved on the punctuation of
/// code, which speaks against a legacy repair only, and only up to a point.
const SAVED_BY_A_CHARACTER: f32 = 16.0;
const SAVED_BY_CODE: f32 = 400.0;

fn is_utf8(mistake: Mistake) -> bool {
    mistake.written == Encoding::UTF_8 && mistake.spares_ascii()
}

/// For a mistake to have happened at all. `is_earlier` tells that a later one has been undone.
pub fn of_mistake(suspect: &Suspect, is_earlier: bool, record: &Record) -> Cost {
    let Suspect { mistake, rarity, .. } = *suspect;
    let is_utf8 = is_utf8(mistake);
    let mut cost = Cost {
        utf8_round: is_utf8.into(),
        legacy_round: (!is_utf8 && mistake.spares_ascii()).into(),
        wide_round: (!mistake.spares_ascii()).into(),
        earlier_round: is_earlier.into(),
        ..Cost::default()
    };
    match record.known(mistake) {
        Some(known) => {
            cost.known = (!is_utf8).into();
            // However seldom the file has it, it must not lose to mistakes that the file lacks.
            let odds =
                record.odds(known).min(if is_utf8 { rarity + SHOWN_SELDOM } else { f32::MAX });
            (cost.known_odds, cost.known_habit) = (odds.max(0.0), (-odds).max(0.0));
            cost.known_thinly = 1.0 / known.lines.max(1.0);
        }
        None if is_utf8 => cost.rarity_of_utf8 = rarity,
        None => (cost.rarity, cost.calm) = (rarity, record.calm()),
    }
    cost
}

/// The sites that one round repairs.
pub struct Round<'a> {
    pub seen: &'a str,
    pub suspect: &'a Suspect,
    pub undone: &'a Undone,
    pub chosen: &'a [bool],
}

impl Round<'_> {
    fn sites(&self) -> impl Iterator<Item = (&Site, &str)> {
        let chosen = self.undone.sites.iter().zip(self.chosen).filter(|(_, chosen)| **chosen);
        chosen.filter_map(|(site, _)| Some((site, &self.undone.text[site.repair.clone()?])))
    }

    /// Whether a double-byte set is blamed, and not one of its characters comes to light. Any text
    /// with a `?` could be erased so.
    pub fn only_erases(&self) -> bool {
        matches!(self.suspect.mistake.written.codec(), Codec::Double(_))
            && self.has_recovered_nothing()
    }

    fn has_recovered_nothing(&self) -> bool {
        self.sites().all(|(site, _)| site.spoiled > 0 && site.trails == 0)
    }

    /// For where the damage is, and for what spoiled it. These take no look at the characters.
    pub fn of_extent(&self) -> Cost {
        let (mut cost, mistake) = (Cost::default(), self.suspect.mistake);
        let is_lax = is_lax(mistake);
        // It changes nothing but controls, so the rest of the text says nothing of its extent.
        if mistake == CONTROLS_FOR_SIGNS.mistake && self.sites().all(|(site, _)| site.spoiled == 0)
        {
            return cost;
        }
        *if is_lax { &mut cost.partial_lax } else { &mut cost.partial } =
            self.chosen.contains(&false).into();
        for index in (1..self.chosen.len()).filter(|&at| self.chosen[at] != self.chosen[at - 1]) {
            add_edge(&mut cost, self.undone, index, self.seen, is_lax);
        }
        // A damaged field is as likely in the middle of its row as at an end.
        cost.edge_at_field_lax = (cost.edge_at_field_lax / 2.0).ceil();
        let (mut spoilers, mut trails) = (Spoilers::default(), 0);
        for (site, repair) in self.sites() {
            (spoilers, trails) = (spoilers | site.spoilers, trails + site.trails);
            cost.spoiled += site.spoiled as f32;
            cost.lost += if site.spoiled > 0 { repair.matches(LOST).count() as f32 } else { 0.0 };
        }
        if !spoilers.is_empty() {
            let ruled_out = ruled_out(self.seen, mistake);
            spoilers.iter().for_each(|spoiler| *cost.spoiler(spoiler) = 1.0);
            cost.ruled_out = spoilers.iter().any(|spoiler| ruled_out.has(spoiler)).into();
            cost.nothing_recovered =
                (self.has_recovered_nothing() && !self.suspect.is_western()).into();
        }
        if self.suspect.is_western() {
            cost.trails_for_western = (1.0 + trails.min(MOST_TRAILS) as f32).log2();
        }
        cost
    }

    /// For which characters it changes, to give `repair`. `language` is that of the text as it is seen.
    pub fn of_changes(&self, repair: &str, language: Option<Language>) -> Cost {
        let changes = self.sites().map(|(site, repair)| Change {
            before: &self.seen[..site.source.start],
            seen: &self.seen[site.source.clone()],
            repair,
            after: &self.seen[site.source.end..],
        });
        let changes: Vec<_> = changes.filter(|it| it.seen != it.repair).collect();
        let mut cost = Cost { quoted: is_quotation(self.seen, &changes).into(), ..Cost::default() };
        if self.suspect.mistake.written == Encoding::UTF_8 {
            let is_spoiled = self.sites().any(|(site, _)| site.spoiled > 0);
            changes::add_for_utf8(&mut cost, &changes, self.suspect, is_spoiled);
            cost.bare_as_elision *=
                f32::from(language.is_some_and(|it| ELIDING.contains(&it.tag())));
        } else {
            changes::add_for_legacy(&mut cost, &changes, self.suspect, [self.seen, repair]);
            let is_at_home = language.zip(self.suspect.languages).is_some_and(|(own, served)| {
                served.contains(own)
                    && !priors::of(self.suspect.mistake.read).languages.contains(own)
            });
            // The more words, the surer their language.
            cost.respelling_at_home = if is_at_home && cost.respelling_alone > 0.0 {
                1.0 - cost.respelling_alone
            } else {
                0.0
            };
        }
        cost
    }
}

/// For a round that garbled ASCII too, and gives `repair`.
pub fn of_wide_repair(repair: &str) -> Cost {
    Cost { no_letters: (!repair.contains(char::is_alphabetic)).into(), ..Cost::default() }
}

/// What the language model makes of each round's text, up to the last of `rounds`. That one turns
/// `before`, which has cost `so_far`, into `after`.
pub fn of_texts(
    last: &Suspect,
    rounds: &Cost,
    so_far: &Cost,
    before: (&str, &Plausibility),
    after: (&str, &Plausibility),
) -> Cost {
    let Cost { language, seen_as_list, seen_as_list_for_utf8, .. } = *so_far;
    let mut cost = Cost { language, seen_as_list, seen_as_list_for_utf8, ..Cost::default() };
    let Plausibility { bits, saved_as_list, share_new, .. } = *before.1;
    let gain = bits - after.1.bits;
    let added =
        if gain > 0.0 && proves_nothing(last, rounds, before.0, after.0) { 0.0 } else { -gain };
    let beyond_ascii = before.0.chars().filter(|c| !c.is_ascii()).count() as f32;
    let most_saved = SAVED_BY_A_CHARACTER * beyond_ascii;
    if is_utf8(last.mistake) {
        // Bytes that are UTF-8 are evidence each time that they come. A bare `â` is none of them.
        let is_bare = rounds.bare_within + rounds.bare_at_end + rounds.bare_around > 0.0;
        let mut share = if is_bare { share_new } else { 1.0 };
        // Each double-byte set has characters that are UTF-8, and a table may quote one many times.
        if rounds.lone_for_utf8 > 0.0 && matches!(last.mistake.read.codec(), Codec::Double(_)) {
            let is_new = |&c: &char| !c.is_ascii() && !before.0.contains(c);
            share /= after.0.chars().filter(is_new).count().max(1) as f32;
        }
        cost.language += added.max(share * added);
        if so_far.utf8_round == 0.0 {
            // Western letters and signs are seldom UTF-8 by chance, so a list may be garbled too.
            let still_saved = if last.is_western() { after.1.saved_as_list } else { 0.0 };
            cost.seen_as_list_for_utf8 = (saved_as_list - still_saved).clamp(0.0, most_saved);
        }
    } else {
        // One character is one coincidence however often it comes, unless it respells words.
        let respells =
            rounds.no_letters == 0.0 && matches!(last.mistake.written.codec(), Codec::Single(_));
        let copies = if rounds.sameness == 1.0 && !respells { rounds.changes } else { 1.0 };
        let share = share_new.min(1.0 / copies);
        // Characters that each stand alone spell nothing, however many of them become commoner ones.
        let most_gain = if rounds.only_lone > 0.0 { MOST_GAIN_ON_FEW } else { f32::MAX };
        cost.language += added.max(share * added).max(-most_gain);
        if !has_legacy_round(so_far) {
            cost.seen_as_list = (share_new * saved_as_list).min(most_saved.max(SAVED_BY_CODE));
        }
    }
    cost
}

/// Whether `before` is of a kind that is likelier in some other encoding, and sound all the same.
/// Such a text gains only where most lines have the mistake.
fn proves_nothing(last: &Suspect, rounds: &Cost, before: &str, after: &str) -> bool {
    // Whole rows of a double-byte set are valid UTF-8, and GBK has its homophones in one row.
    let is_list_for_list = || {
        let changed = before.chars().zip(after.chars()).filter(|(old, new)| old != new);
        before.chars().count() == after.chars().count() && changed.count() as f32 > FEW_CHANGES
    };
    rounds.known_habit == 0.0
        && (rounds.look_alikes > 0.0
            || rounds.no_prose + rounds.edge_within_lax > 0.0
                && is_utf8(last.mistake)
                && is_list_for_list()
            || is_chart(before, last.mistake.read))
}

fn has_legacy_round(rounds: &Cost) -> bool {
    rounds.legacy_round + rounds.wide_round > 0.0
}

/// For the result of all `rounds`, against the text as it is seen.
pub fn of_result(
    rounds: &Cost,
    seen: (&str, &Plausibility),
    repair: (&str, &Plausibility),
) -> Cost {
    let oddest = repair.0[repair.1.oddest.clone()].chars().filter(|c| !c.is_ascii()).take(10);
    let count = |(new, all), c| (new + f32::from(c != LOST && !seen.0.contains(c)), all + 1.0);
    let (new, all) = oddest.fold((0.0, 0.0f32), count);
    let oddness =
        |share: f32| (share * repair.1.oddness).clamp(0.0, MOST_ODDNESS) * new / all.max(1.0);
    let thinness = if rounds.known > 0.0 { rounds.known_thinly.min(1.0) } else { 1.0 };
    let mut cost = Cost {
        known_words: repair.1.known_letters as f32 - seen.1.known_letters as f32,
        respelling_gain: rounds.respelling * (seen.1.bits - repair.1.bits).max(0.0) / 100.0,
        scrap: rounds.legacy_round.min(1.0) * thinness
            / seen.0.matches(|c: char| c.is_alphabetic() || !c.is_ascii()).count().max(1) as f32,
        lone_gain: rounds.only_lone
            * (seen.1.bits - repair.1.bits).clamp(0.0, MOST_GAIN_ON_FEW)
            * thinness,
        lone_on_thin_evidence: (rounds.only_lone + rounds.lone_for_utf8) * rounds.known_thinly,
        sample: seen.0.contains('\n').into(),
        ..Cost::default()
    };
    if has_legacy_round(rounds) {
        // Repeats are no evidence for a legacy repair, so they are none against it either.
        cost.repair_oddness = oddness(repair.1.share_new);
        if rounds.wide_round + rounds.utf8_round == 0.0 && rounds.changes <= FEW_CHANGES {
            let unproven = seen.1.bits - repair.1.bits - PROVEN_BY_A_CHANGE * rounds.changes;
            cost.gain_on_few =
                unproven.clamp(0.0, MOST_GAIN_ON_FEW) * rounds.rarity.max(0.0) / 10.0;
        }
    } else {
        cost.repair_oddness_for_utf8 = oddness(1.0);
    }
    cost
}
