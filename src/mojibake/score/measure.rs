//! Measures the features of a candidate. Each is set in one place, and none is adjusted afterwards.

use super::Features;
use super::changes::{self, RepairedSite};
use crate::encoding::{Codec, Encoding};
use crate::language::{Language, Plausibility};
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::misreadings::{CONTROLS_FOR_SIGNS, Suspect};
use crate::mojibake::channel::sites::{Site, Undone};
use crate::mojibake::channel::spoilers::{Spoiler, Spoilers};
use crate::mojibake::evidence::Record;

/// More bits than these say nothing new.
const MOST_NOT_PROSE: f32 = 40.0;
const MOST_ODDNESS: f32 = 400.0;
/// The bits of gain that a lax round can earn: for each distinct character that it changes, if it is no
/// better as prose than as steps, and if it spells no word.
const EARNED_BY_A_CHARACTER: f32 = 30.0;
const EARNED_WITHOUT_PROSE: f32 = 30.0;
const EARNED_WITHOUT_A_WORD: f32 = 15.0;
/// The languages that drop a vowel for an apostrophe.
const ELIDING: [&str; 3] = ["fr", "it", "ca"];

/// For a mistake to have happened at all, given the `record` of the input's other lines.
pub fn of_mistake(suspect: &Suspect, record: &Record) -> Features {
    let Suspect { mistake, rarity, .. } = *suspect;
    let is_utf8 = mistake.written == Encoding::UTF_8 && mistake.spares_ascii();
    let round = Features {
        western_round: suspect.is_western().into(),
        lax_round: mistake.is_lax().into(),
        legacy_round: (!is_utf8).into(),
        ..Features::default()
    };
    // UTF-8 shows its own shape, so the other lines never make it less likely than its rarity does.
    match (record.known(mistake).map(|known| record.odds(known)), is_utf8) {
        (None, true) => Features { rarity, ..round },
        (None, false) => Features { rarity, log_odds: record.odds_of_a_new_mistake(), ..round },
        (Some(odds), true) => Features { log_odds: odds.min(rarity / 2.0), ..round },
        (Some(odds), false) => Features { log_odds: odds, known: 1.0, ..round },
    }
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
            && self.sites().all(|(site, _)| site.spoiled > 0 && site.trails == 0)
    }

    /// For where the damage is, and for what spoiled it. These take no look at the characters.
    pub fn of_extent(&self) -> Features {
        let spoilers = self.sites().fold(Spoilers::default(), |all, (site, _)| all | site.spoilers);
        let mut features = Features {
            rarity: spoilers.iter().map(Spoiler::rarity).sum(),
            spoiled: self.sites().map(|(site, _)| site.spoiled as f32).sum(),
            conjecture: self.sites().all(|(site, _)| site.is_conjecture()).into(),
            ..Features::default()
        };
        // It changes nothing but controls, so the rest of the text says nothing of its extent.
        if self.suspect.mistake == CONTROLS_FOR_SIGNS.mistake && spoilers.is_empty() {
            return features;
        }
        for index in (1..self.chosen.len()).filter(|&at| self.chosen[at] != self.chosen[at - 1]) {
            *features.edges(self.undone.before(index, self.seen)) += 1.0;
        }
        // A damaged field is as likely in the middle of its row as at an end.
        features.edges_at_fields = (features.edges_at_fields / 2.0).ceil();
        features
    }

    /// For which characters it changes, to give `repair`. `language` is that of the text as it is seen.
    pub fn of_changes(
        &self,
        repair: &str,
        language: Option<Language>,
        record: &Record,
    ) -> Features {
        let sites = self.sites().map(|(site, repair)| RepairedSite {
            before: &self.seen[..site.source.start],
            seen: &self.seen[site.source.clone()],
            repair,
            after: &self.seen[site.source.end..],
        });
        let sites: Vec<_> = sites.filter(|it| it.seen != it.repair).collect();
        let mistake = self.suspect.mistake;
        let mut features = changes::of_any(&sites, self.suspect.is_western());
        if mistake.written == Encoding::UTF_8 {
            let elides = language.is_some_and(|it| ELIDING.contains(&it.tag()));
            features = features + changes::of_utf8(&sites, self.seen, elides);
            let whole = self.sites().filter(|(site, _)| site.spoiled == 0 && site.trails > 0);
            features.replacement_characters =
                whole.map(|(_, repair)| repair.matches(LOST).count() as f32).sum();
        }
        if mistake.is_lax() {
            let lines = record.known(mistake).map_or(1.0, |known| known.lines.max(1.0));
            features = features + changes::of_lax(&sites, self.seen, repair);
            features.inverse_letters = inverse_letters(self.seen) / lines;
        }
        features
    }
}

fn inverse_letters(text: &str) -> f32 {
    1.0 / text.matches(|c: char| c.is_alphabetic() || !c.is_ascii()).count().max(1) as f32
}

/// For a round that garbled ASCII too, and gives `repair`.
pub fn of_wide_repair(seen: &str, repair: &str) -> Features {
    let no_word = (!repair.contains(char::is_alphabetic)).into();
    Features { no_word, inverse_letters: inverse_letters(seen), ..Features::default() }
}

/// What the language model makes of the result of all `rounds`, against the text as it is seen.
pub fn of_result(
    rounds: &Features,
    (seen_text, seen): (&str, &Plausibility),
    (repair_text, repair): (&str, &Plausibility),
) -> Features {
    // Of the repair's oddest stretch, only the characters that it has brought count, and each word once.
    let oddest = repair_text[repair.oddest.clone()].chars().filter(|c| !c.is_ascii()).take(10);
    let count = |(new, all), c| (new + f32::from(c != LOST && !seen_text.contains(c)), all + 1.0);
    let (new, all) = oddest.fold((0.0, 0.0f32), count);
    let share = new / all.max(1.0) * repair.bits.as_prose / repair.plain_bits;
    let oddness =
        |counts: bool, bits: f32| if counts { bits.clamp(0.0, MOST_ODDNESS) } else { 0.0 };
    Features {
        language: repair.bits.as_prose - seen.bits.least,
        repair_not_prose: repair.bits.as_prose - repair.bits.least,
        known_words: repair.known_letters as f32 - seen.known_letters as f32,
        repair_oddness: oddness(rounds.lax_round > 0.0, share * repair.oddness),
        original_oddness: oddness(
            rounds.known == 0.0,
            seen.oddness - (seen.plain_bits - seen.bits.least),
        ),
        original_not_prose: (seen.bits.as_prose - seen.bits.least).min(MOST_NOT_PROSE),
        ..Features::default()
    }
}

/// The bits that the text as it is saves, as a relative of one round's repair. That may be the same
/// text with a few letters exchanged, as a language that the model lacks has them, or the same bytes
/// with no more spelling than the repair has. So a strange original alone earns a repair nothing:
///
/// ```text
/// gain - min(30 × distinct changes, max(0, 30 + bits(repair as steps) - bits(repair as prose)))
/// ```
pub fn unearned_gain(round: &Features, repair: &Plausibility) -> f32 {
    let by_changes = match round.only_lone > 0.0 {
        true => EARNED_WITHOUT_A_WORD,
        false => EARNED_BY_A_CHARACTER / round.inverse_distinct_changes,
    };
    let by_prose = (EARNED_WITHOUT_PROSE + repair.bits.as_steps - repair.bits.as_prose).max(0.0);
    if round.changes > 0.0 { (-round.language - by_changes.min(by_prose)).max(0.0) } else { 0.0 }
}
