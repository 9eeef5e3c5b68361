//! Repairing one line, round by round, until nothing more is gained.

use std::ops::Range;

use super::judge::{Edit, Edited, Reading};
use super::odds::{Odds, Suspect};
use super::reader::LOST;
use super::search::{Candidate, Searcher};
use super::{Chain, Link, Loss, whole};

/// Three rounds in each of several fields; a bound on work, not one that text meets.
const MOST_ROUNDS: usize = 12;
/// A repair that wins by less may go another way when more is known of the file.
const SURE: f32 = 40.0;

/// A damaged part of a line.
#[derive(Clone, Debug)]
pub struct Span {
    pub source: Range<usize>,
    pub repair: Range<usize>,
    pub chain: Chain,
}

/// A line on its way back.
#[derive(Clone, Default)]
pub struct Mended {
    pub text: String,
    /// Empty while the line is as it was given; then `text` is too.
    pub spans: Vec<Span>,
    /// In the order in which they were undone.
    pub mistakes: Vec<Suspect>,
    pub is_sure: bool,
    /// Whether U+FFFD was itself misread, as in 锟斤拷.
    pub has_older_loss: bool,
}

impl Mended {
    fn or<'a>(&'a self, given: &'a str) -> &'a str {
        if self.spans.is_empty() { given } else { &self.text }
    }

    pub fn take(&mut self, candidate: Candidate) -> Reading {
        self.undo(candidate.suspect, candidate.edited);
        candidate.then.map_or(candidate.reading, |earlier| self.take(*earlier))
    }

    fn undo(&mut self, suspect: Suspect, edited: Edited) {
        self.mistakes.push(suspect);
        let reveals_loss = edited.reveals_loss;
        self.apply(Link::Misread(suspect.mistake), edited);
        for span in self.spans.iter_mut().filter(|_| reveals_loss) {
            if self.text[span.repair.clone()].contains(LOST) {
                span.chain.0.insert(0, Link::Lost(Loss::Replaced));
            }
        }
        self.has_older_loss |= reveals_loss;
    }

    /// Follows the spans through one more round of edits. Those that overlap become one.
    pub fn apply(&mut self, link: Link, edited: Edited) {
        let mut spans = std::mem::take(&mut self.spans).into_iter().peekable();
        let mut edits = edited.edits.into_iter().peekable();
        // Corresponding offsets in the given line, the current one and the edited one.
        let (mut given, mut current, mut next) = (0, 0, 0);
        loop {
            let starts =
                [spans.peek().map(|s| s.repair.start), edits.peek().map(|e| e.source.start)];
            let Some(start) = starts.into_iter().flatten().min() else { break };
            let gap = start - current;
            let (source_start, repair_start) = (given + gap, next + gap);
            let (mut end, mut chain, mut is_edited) = (start, Chain::default(), false);
            let (mut source_growth, mut repair_growth) = (0, 0);
            loop {
                let reach = end.max(start + 1);
                if let Some(span) = spans.next_if(|span| span.repair.start < reach) {
                    end = end.max(span.repair.end);
                    source_growth += span.source.len() as isize - span.repair.len() as isize;
                    chain = if span.chain.0.len() > chain.0.len() { span.chain } else { chain };
                } else if let Some(Edit { source, length }) =
                    edits.next_if(|e| e.source.start < reach)
                {
                    (end, is_edited) = (end.max(source.end), true);
                    repair_growth += length as isize - source.len() as isize;
                } else {
                    break;
                }
            }
            if is_edited && (matches!(link, Link::Misread(_)) || chain.0.first() != Some(&link)) {
                chain.prepend(link);
            }
            current = end;
            given = (source_start + end - start).saturating_add_signed(source_growth);
            next = (repair_start + end - start).saturating_add_signed(repair_growth);
            self.spans.push(Span {
                source: source_start..given,
                repair: repair_start..next,
                chain,
            });
        }
        self.text = edited.text;
    }

    /// Goes on from what has been done to `given` so far. `odds` are for the first round and for
    /// later ones: that a file has a mistake does not mean that it has it twice.
    pub fn finish(
        &mut self,
        given: &str,
        searcher: &mut Searcher,
        odds: &[Odds; 2],
        lost_marks: bool,
    ) {
        if !given.is_ascii() {
            self.mark(given, Loss::DebugFill, false);
            searcher.effort.start_line(given);
        }
        let mut known_reading = None;
        for round in self.mistakes.len()..MOST_ROUNDS {
            if self.mark(given, Loss::Replaced, self.has_older_loss) {
                known_reading = None;
            }
            let (text, odds) = (self.or(given), &odds[round.min(1)]);
            if text.is_ascii() && !whole::is_marked(text) {
                break;
            }
            if let Some((suspect, edited)) = searcher.effort.obvious(text, odds) {
                self.undo(suspect, edited);
                (self.is_sure, known_reading) = (self.is_sure || round == 0, None);
                continue;
            }
            if !searcher.effort.is_worth_searching(text, odds) {
                break;
            }
            let reading = known_reading.take().unwrap_or_else(|| Reading::of(text));
            let mut found = searcher.search(text, &reading, odds).into_iter();
            let Some(best) = found.next().filter(|best| best.bits < reading.bits) else { break };
            let rival = found.next().map_or(reading.bits, |rival| rival.bits.min(reading.bits));
            searcher.effort.reward(text);
            self.is_sure |= round == 0 && best.bits + SURE < rival;
            let is_plain_reading = best.suspect.languages.is_none() && best.then.is_none();
            known_reading = Some(self.take(best)).filter(|_| is_plain_reading);
        }
        self.mark(given, Loss::QuestionMarks, lost_marks);
        // What was already U+FFFD changes nothing, but is damage all the same.
        if let (true, Some(start), Some(last)) =
            (self.spans.is_empty(), given.find(LOST), given.rfind(LOST))
        {
            let source = start..last + LOST.len_utf8();
            let edits = vec![Edit { length: source.len(), source }];
            self.apply(
                Link::Lost(Loss::Replaced),
                Edited { text: given.to_owned(), edits, reveals_loss: false },
            );
        }
    }

    fn mark(&mut self, given: &str, loss: Loss, is_known: bool) -> bool {
        loss.mark(self.or(given), is_known)
            .map(|edited| self.apply(Link::Lost(loss), edited))
            .is_some()
    }
}
