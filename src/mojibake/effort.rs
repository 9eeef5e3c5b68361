//! How hard to look. A short input gets a thorough search of every line. A long one gets that for
//! its start and now and then; its other lines are taken at a glance unless they look odd.

use super::glance::looks_odd;
use super::judge::{Choice, Edited};
use super::odds::{COMMONEST, EXPECTED, Known, Odds, Suspect};
use super::undo::Undone;
use super::whole;
use crate::encoding::{Codec, Encoding};

/// Lines that get a thorough search before any is hurried. One more is earned by every so many
/// lines, and a few by each repair that a glance would have missed.
const CREDIT: usize = 256;
const LINES_TO_A_CREDIT: usize = 256;
const REWARD: usize = 3;
const BYTES_TO_A_LINE: usize = 128;
/// Text that is valid UTF-8 at this many places, and wrong at none, needs no weighing.
const PROOF: usize = 4;
/// The bits of a mistake that nearly every line has, and of one that is worth trying first.
pub const HABITUAL: f32 = 2.0;
pub const RECURRING: f32 = 12.0;

/// How wide one search is.
pub struct Care {
    pub is_thorough: bool,
    /// How much more than its excess a text can gain.
    pub slack: f32,
    /// How many of a reader's writers are read in full.
    pub finalists: usize,
    /// How far the sieve's estimate may fall short, in all and for each byte.
    pub sieve_error: (f32, f32),
    /// By how much a rival may lose and still be priced, to tell how sure the winner is.
    pub margin: f32,
}

const HURRIED: Care =
    Care { is_thorough: false, slack: 2.0, finalists: 3, sieve_error: (6.0, 1.0), margin: 0.0 };
const THOROUGH: Care =
    Care { is_thorough: true, slack: 22.0, finalists: 6, sieve_error: (18.0, 3.0), margin: 44.0 };

#[derive(Default)]
pub struct Effort {
    spent: usize,
    lines: usize,
    is_hurried: bool,
    undone: Undone,
}

impl Effort {
    /// As if a long input had gone before.
    pub fn spent() -> Self {
        Self { spent: CREDIT, ..Self::default() }
    }

    pub fn care(&self) -> &'static Care {
        if self.is_hurried { &HURRIED } else { &THOROUGH }
    }

    pub fn start_line(&mut self, line: &str) {
        self.lines = (self.lines + 1) % LINES_TO_A_CREDIT;
        self.is_hurried = self.spent >= CREDIT && self.lines > 0;
        self.spent = CREDIT.min(self.spent + 1 + line.len() / BYTES_TO_A_LINE);
    }

    /// Takes note that `text` was damaged.
    pub fn reward(&mut self, text: &str) {
        if !self.is_hurried && self.spent + REWARD >= CREDIT && !looks_odd(text) {
            self.spent -= REWARD;
        }
    }

    pub fn is_worth_searching(&self, text: &str, odds: &Odds) -> bool {
        !self.is_hurried || odds.expected().is_some() || looks_odd(text) || whole::is_marked(text)
    }

    /// In a long input, the repair of a line that a recurring mistake explains from end to end.
    pub fn obvious(&mut self, text: &str, odds: &Odds) -> Option<(Suspect, Edited)> {
        let first = text.chars().find(|c| !c.is_ascii()).filter(|_| self.spent >= CREDIT)?;
        let mut recurring = odds.known().iter().take_while(|known| known.bits < RECURRING);
        recurring.find_map(|known| Some((known.suspect, self.explains(known, text, first)?)))
    }

    fn explains(&mut self, known: &Known, text: &str, first: char) -> Option<Edited> {
        let mistake = known.suspect.mistake;
        let (is_utf8, is_habitual) = (mistake.written == Encoding::UTF_8, known.bits < HABITUAL);
        let may_lead = match mistake.read.codec() {
            Codec::Single(page) => page.byte(first).is_some_and(|byte| !is_utf8 || byte >= 0xC2),
            _ => first >= '\u{2E80}',
        };
        if !(may_lead && mistake.spares_ascii() && (is_utf8 || is_habitual)) {
            return None;
        }
        self.undone.undo(text, mistake);
        let is_proven = is_utf8 && self.undone.coincidences >= PROOF;
        if !(self.undone.is_seamless() && (is_proven || is_habitual)) {
            return None;
        }
        let choice = Choice::new(text, &self.undone, mistake);
        let edited = choice.apply(&choice.all());
        let is_safe = match mistake {
            COMMONEST => is_habitual || self.undone.coincidences >= 2 * PROOF,
            _ => is_proven && known.bits < EXPECTED / 2.0,
        };
        (is_safe || looks_odd(text) && !looks_odd(&edited.text)).then_some(edited)
    }
}
