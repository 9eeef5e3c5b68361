//! UTF-8 read in a Western code page. It is tried first, and often leaves few rivals to try.

use super::{FOR_UTF8, OneRound};
use crate::encoding::Codec;
use crate::encoding::single_byte::SingleByte;
use crate::mojibake::channel::LOST;
use crate::mojibake::channel::misreadings::READERS;
use crate::mojibake::channel::recover_bytes::byte_in;

/// UTF-8 is no legacy text if its repair is this many bytes shorter than its mojibake, or less
/// odd than this.
const PROOF: usize = 6;
const PLAIN: f32 = 18.0;

impl OneRound<'_> {
    pub(super) fn try_western(&mut self) {
        // Spoiled UTF-8 can look quite ordinary, as `lâoption` does.
        let has_lead = self.seen.text.contains(|c| matches!(c, 'À'..='ÿ' | LOST))
            || !self.seen.gaps.is_empty();
        let mut western = [&READERS[0], &READERS[1]];
        if has_control_for_sign(&self.seen.text) {
            western.reverse();
        }
        for reader in western {
            let is_in_reach = self.affordable > -8.0 || self.search.effort.is_thorough;
            if has_lead && is_in_reach && self.western_page().is_none() {
                self.try_suspect(reader.suspect(0));
            }
        }
    }

    /// The Western page in which the leader reads all of the text as whole UTF-8, if it does.
    pub(super) fn western_page(&self) -> Option<&'static SingleByte> {
        let leader = &self.ranking.candidates[self.leader];
        let is_whole =
            self.leader >= self.first && leader.is_complete && leader.features.spoiled == 0.0;
        let (suspect, _) = leader.undoes.filter(|it| is_whole && it.0.is_western())?;
        if let Codec::Single(page) = suspect.mistake.read.codec() { Some(page) } else { None }
    }

    /// Whether the leader has found so much UTF-8, or such plain text, that no code page can match it.
    pub(super) fn rules_out_legacy_text(&self) -> bool {
        let leader = &self.ranking.candidates[self.leader];
        let is_plain = leader.plausibility.oddness < PLAIN;
        let is_much = self.seen.text.len() >= leader.edited.text.len() + PROOF;
        (is_plain || is_much) && self.bound.rarity.is_finite()
    }

    /// Tries the only rivals of much UTF-8 in a Western page: pages that take other bytes for it.
    pub(super) fn try_other_pages(&mut self, western: &SingleByte) {
        let seen: Vec<_> = self.seen.text.chars().filter(|c| !c.is_ascii()).collect();
        for reader in READERS.iter() {
            if let Codec::Single(page) = reader.encoding.codec()
                && reader.rarities[0] < self.bound.rarity + FOR_UTF8
                && seen.iter().all(|&c| byte_in(page, c).is_some())
                && seen.iter().any(|&c| byte_in(page, c) != byte_in(western, c))
            {
                self.try_suspect(reader.suspect(0));
            }
        }
    }
}

/// Whether a C1 control stands where windows-1252 has a sign, so that ISO-8859-1 is the likelier reader.
fn has_control_for_sign(text: &str) -> bool {
    text.contains(|c| matches!(c, '\u{80}' | '\u{82}'..='\u{8C}' | '\u{8E}' | '\u{91}'..='\u{9C}' | '\u{9E}' | '\u{9F}'))
}
