//! What the other lines of a file, or the other cells of a column, have shown.
//!
//! Evidence only moves the odds of a mistake. A line must still gain by it, and pays for every
//! doubt about its own characters, so one garbled line does not make a `ß` elsewhere Cyrillic.

use super::channel::chain::Mistake;
use super::channel::misreadings::Suspect;

const MOST_KNOWN: usize = 8;
/// The bounds of the odds against a mistake, in bits.
const BEST_ODDS: f32 = -10.0;
const WORST_ODDS: f32 = 12.0;
/// The odds of a mistake that is tried even on lines that look fine, and of one that most lines have.
const EXPECTED: f32 = 3.0;
const HABITUAL: f32 = -3.0;

/// What one line has shown: its last mistake and the one before that, as far as it has them.
pub type Shown = [Option<Suspect>; 2];

#[derive(Clone, Debug, Default)]
pub struct Evidence {
    /// Of last mistakes, and of those before them: to have one is not to have it twice.
    records: [Record; 2],
    /// Whether some line has plainly lost text to `?`.
    pub has_question_marks: bool,
}

/// How many lines have had each mistake.
#[derive(Clone, Debug, Default)]
pub struct Record {
    /// The most frequent first.
    known: Vec<Known>,
    /// All lines with more than ASCII.
    lines: f32,
}

#[derive(Clone, Debug)]
pub struct Known {
    pub suspect: Suspect,
    pub lines: f32,
    /// Of the other lines, those that say nothing against it, since it cannot have produced them
    /// or would have left them as they are.
    unaffected: f32,
}

impl Evidence {
    /// The record for a round, counted from 0 for the last mistake made.
    pub fn of_round(&self, round: usize) -> &Record {
        &self.records[round.min(1)]
    }

    /// Counts lines that show the same, or with a negative `count`, takes them out again.
    pub fn add(&mut self, shown: &Shown, count: f32) {
        self.records[0].add(shown[0], count);
        if shown[0].is_some() {
            self.records[1].add(shown[1], count);
        }
    }

    /// Tells, for each last mistake, how many of the lines without it are no evidence against it.
    pub fn set_unaffected(&mut self, count: impl Fn(Mistake) -> f32) {
        self.records[0].known.iter_mut().for_each(|it| it.unaffected = count(it.suspect.mistake));
    }

    /// Adds what other lines have shown.
    pub fn merge(&mut self, other: &Self) {
        self.has_question_marks |= other.has_question_marks;
        for (own, other) in self.records.iter_mut().zip(&other.records) {
            let lines = own.lines + other.lines;
            for known in &other.known {
                own.add(Some(known.suspect), known.lines);
                let same =
                    own.known.iter_mut().find(|it| it.suspect.mistake == known.suspect.mistake);
                same.into_iter().for_each(|it| it.unaffected += known.unaffected);
            }
            own.lines = lines;
        }
    }

    /// The same mistakes at the same odds, from no more than so many lines. Without a mistake, nothing.
    pub fn weighing(&self, lines: f32) -> Self {
        let (share, mut records) = ((lines / self.records[0].lines).min(1.0), self.records.clone());
        for record in &mut records {
            record.lines *= share;
            record.known.iter_mut().for_each(|it| {
                (it.lines, it.unaffected) = (it.lines * share, it.unaffected * share)
            });
        }
        if records[0].known.is_empty() {
            Self::default()
        } else {
            Self { records, has_question_marks: false }
        }
    }

    /// The last mistakes that the next line may well have.
    pub fn expected(&self) -> impl Iterator<Item = Mistake> {
        let record = &self.records[0];
        record.all_known().filter(|it| record.is_expected(it)).map(|it| it.suspect.mistake)
    }
}

impl Record {
    pub fn all_known(&self) -> impl Iterator<Item = &Known> {
        self.known.iter().take(MOST_KNOWN)
    }

    pub fn known(&self, mistake: Mistake) -> Option<&Known> {
        self.all_known().find(|known| known.suspect.mistake == mistake)
    }

    /// log2((sound + ½) / damaged): the bits against a line having this mistake, if it could have it.
    /// The unaffected lines count as log2(1 + their number) / 4 sound ones, since a file that is
    /// mostly right is still a little likelier to be right here.
    pub fn odds(&self, known: &Known) -> f32 {
        let others = (self.lines - known.lines).max(0.0);
        let unaffected = known.unaffected.min(others);
        let against = others - unaffected + (1.0 + unaffected).log2() / 4.0 + 0.5;
        (against / known.lines).log2().clamp(BEST_ODDS, WORST_ODDS)
    }

    pub fn is_expected(&self, known: &Known) -> bool {
        self.odds(known) < EXPECTED
    }

    pub fn is_habitual(&self, known: &Known) -> bool {
        self.odds(known) < HABITUAL
    }

    /// The commonest mistake, if the next line may well have it.
    pub fn expected(&self) -> Option<&Known> {
        self.known.first().filter(|known| self.is_expected(known))
    }

    /// log2((lines + 4) / (known mistakes + 4)): the bits against a mistake that no line has shown.
    pub fn odds_of_a_new_mistake(&self) -> f32 {
        ((self.lines + 4.0) / (self.known.len() as f32 + 4.0)).log2().clamp(0.0, WORST_ODDS)
    }

    fn add(&mut self, suspect: Option<Suspect>, count: f32) {
        self.lines += count;
        let Some(suspect) = suspect else { return };
        match self.known.iter_mut().find(|it| it.suspect.mistake == suspect.mistake) {
            Some(known) => known.lines += count,
            None => self.known.push(Known { suspect, lines: count, unaffected: 0.0 }),
        }
        // Sums of fractions need not come back to zero exactly.
        self.known.retain(|known| known.lines > 0.01);
        self.known.sort_by(|one, other| other.lines.total_cmp(&one.lines));
    }
}
