//! The way in: texts go in, and repairs come out. Finding them changes nothing.

use std::collections::HashMap;
use std::ops::Range;
use std::sync::Arc;

use rayon::prelude::*;

use super::channel::chain::{Chain, Link, Loss, Mistake};
use super::channel::edited::Draft;
use super::channel::wide;
use super::evidence::Evidence;
use super::line::{self, Judge, Observer};
use super::lines::{LOOKAHEAD, Splitter};
use super::repair::Repair;
use super::score::{Cost, WEIGHTS};
use super::search::budget::{Budget, THOROUGH};
use super::search::prefilter::Signs;
use super::search::rounds::Search;
use super::window::{Line, Window};
use crate::confidence::SURE_ENOUGH;

/// The bytes of the first window. Each next one is twice as long, this many times.
const FIRST_WINDOW: usize = 32 << 10;
const DOUBLINGS: u64 = 3;
/// How seldom a later window is judged as one text too.
const LINES_TO_A_SAMPLE: usize = 32 << 10;
/// Fewer lines are sifted in less time than it takes to hand them to a thread.
const LINES_TO_A_TASK: usize = 256;
/// Further groups share their evidence with these.
const MOST_GROUPS: u32 = 4096;
/// How many characters tell whether all of an input is misread wide text.
const WIDE_SAMPLE: usize = 256;

/// A cell, a string or another whole value. It may have line ends.
#[derive(Clone, Copy, Debug)]
pub struct Field<'a> {
    pub text: &'a str,
    /// Fields of one group, such as a column, are evidence for each other.
    pub group: u32,
}

/// Finds the repairs of one input, window by window. The lines of a window are evidence for each
/// other and for later windows.
#[derive(Default)]
pub struct Repairer {
    given: Option<Chain>,
    /// Other weights, and who is told of each ranking, while weights are fitted.
    trial: Option<(Cost, Arc<Observer>)>,
    splitter: Splitter,
    budget: Budget,
    /// By group; running text has none.
    evidence: HashMap<Option<u32>, Evidence>,
    windows: u64,
    lines_to_next_sample: usize,
    /// A mistake that has garbled everything so far, line ends included, and the confidence in it.
    wide: Option<(Mistake, f64)>,
}

impl Repairer {
    /// `given` is the chain to undo, instead of finding one.
    pub fn new(given: Option<Chain>) -> Self {
        Self { given, ..Self::default() }
    }

    /// Turns to the next of many small inputs that are parts of one, as in a mailbox. The first ones
    /// are each judged on their own, and the others as the later lines of a long text are.
    pub fn next_part(&mut self) {
        self.wide = None;
        if !self.budget.is_spent() {
            let budget = std::mem::take(&mut self.budget);
            *self = Self { budget, ..Self::new(self.given.take()) };
        }
    }

    #[cfg(feature = "internals")]
    pub fn on_trial(weights: Cost, observer: Arc<Observer>) -> Self {
        Self { trial: Some((weights, observer)), ..Self::default() }
    }

    /// The repairs of running text, in order and without overlap, and the length of the text that
    /// they cover. That is all of it, unless `more` follows: then it is whole windows, so that the
    /// result does not depend on where the text was cut, and the rest must be given again.
    pub fn repair_text(&mut self, text: &str, more: bool) -> (Vec<Repair>, usize) {
        // From outside the pool, each step of each window would wait for a thread to wake.
        match text.len() > FIRST_WINDOW {
            true => rayon::scope(|_| self.repair_windows(text, more)),
            false => self.repair_windows(text, more),
        }
    }

    fn repair_windows(&mut self, text: &str, more: bool) -> (Vec<Repair>, usize) {
        let (mut repairs, mut done, mut ahead) = (Vec::new(), 0, None);
        let has_window = |done: usize, length: usize| {
            done < text.len() && (!more || text.len() - done > length + LOOKAHEAD)
        };
        while has_window(done, window_length(self.windows)) {
            let rest = &text[done..];
            if let Some(repair) = self.repair_wide(rest) {
                let length = repair.range.end;
                repairs.push(repair.after(done));
                done += length;
                continue;
            }
            let mut splitter = std::mem::take(&mut self.splitter);
            let mut sift = |start: usize, wanted| {
                let (ranges, length) = splitter.split(&text[start..], wanted);
                let signs = signs_of(ranges.par_iter().map(|it| &text[start..][it.clone()]));
                (ranges, signs, length)
            };
            let (ranges, signs, length) =
                ahead.take().unwrap_or_else(|| sift(done, window_length(self.windows)));
            let lines =
                ranges.iter().zip(signs).map(|(it, signs)| (&rest[it.clone()], signs, None));
            // The next window is sifted while this one waits for its few searches.
            let (next, next_length) = (done + length, window_length(self.windows + 1));
            let found;
            (found, ahead) = match has_window(next, next_length) {
                true => rayon::join(|| self.repair_window(lines), || Some(sift(next, next_length))),
                false => (self.repair_window(lines), None),
            };
            let placed =
                |(index, repair): (usize, Repair)| repair.after(done + ranges[index].start);
            repairs.extend(found.into_iter().map(placed));
            (self.splitter, done) = (splitter, next);
        }
        (repairs, done)
    }

    /// The repairs of whole fields, each with its field's index, in order.
    pub fn repair_fields(&mut self, fields: &[Field]) -> Vec<(usize, Repair)> {
        let (mut repairs, mut lines, mut length) =
            (Vec::new(), Vec::<(usize, Range<usize>)>::new(), 0);
        for (index, field) in fields.iter().enumerate() {
            let (ranges, _) = self.splitter.split(field.text, usize::MAX);
            length += ranges.iter().map(Range::len).sum::<usize>();
            lines.extend(ranges.into_iter().map(|range| (index, range)));
            if length >= window_length(self.windows) || index + 1 == fields.len() && length > 0 {
                let text =
                    |(index, range): &(usize, Range<usize>)| &fields[*index].text[range.clone()];
                let texts = lines.iter().zip(signs_of(lines.par_iter().map(text)));
                let texts = texts.map(|(line, signs)| {
                    (text(line), signs, Some(fields[line.0].group % MOST_GROUPS))
                });
                let found = self.repair_window(texts).into_iter();
                repairs
                    .extend(found.map(|(line, it)| (lines[line].0, it.after(lines[line].1.start))));
                (lines, length) = (Vec::new(), 0);
            }
        }
        repairs
    }

    fn repair_window<'a>(
        &mut self,
        texts: impl Iterator<Item = (&'a str, Signs, Option<u32>)>,
    ) -> Vec<(usize, Repair)> {
        self.windows += 1;
        if let Some(chain) = &self.given {
            let texts: Vec<_> = texts.map(|(text, ..)| text).collect();
            let found = texts.par_iter().enumerate().flat_map_iter(|(index, text)| {
                replay(chain, text).into_iter().map(move |repair| (index, repair))
            });
            return found.collect();
        }
        let (mut groups, mut indices, mut last) = (Vec::new(), HashMap::new(), None);
        let line = |(text, signs, key): (&'a str, Signs, Option<u32>)| {
            let group = match last {
                Some((known, group)) if known == key => group,
                _ => *indices.entry(key).or_insert_with(|| {
                    groups.push(key);
                    groups.len() - 1
                }),
            };
            last = Some((key, group));
            Line { text, group, care: self.budget.take(text), signs }
        };
        let lines: Vec<_> = texts.map(line).collect();
        let is_sampled = self.lines_to_next_sample == 0;
        self.lines_to_next_sample = match is_sampled {
            true => LINES_TO_A_SAMPLE,
            false => self.lines_to_next_sample.saturating_sub(lines.len()),
        };
        let mut evidence: Vec<_> =
            groups.iter().map(|it| self.evidence.remove(it).unwrap_or_default()).collect();
        let window = Window {
            lines: &lines,
            weights: self.weights(),
            observer: self.observer(),
            is_sampled,
        };
        let mut found = window.repair(&mut evidence);
        if self.windows == 1 {
            window.reconsider(&mut found, evidence.len());
        }
        self.evidence.extend(groups.into_iter().zip(evidence));
        found
    }

    fn observer(&self) -> Option<&Observer> {
        self.trial.as_ref().map(|trial| &*trial.1)
    }

    fn weights(&self) -> &Cost {
        self.trial.as_ref().map_or(&WEIGHTS, |trial| &trial.0)
    }

    /// The repair of a whole window, if a mistake such as swapped UTF-16 has garbled its line ends.
    fn repair_wide(&mut self, text: &str) -> Option<Repair> {
        if self.windows == 0 {
            self.wide = match &self.given {
                Some(chain) => {
                    chain.mistakes().next_back().filter(|it| !it.spares_ascii()).map(|it| (it, 1.0))
                }
                None => wide_mistake(text, self.weights(), self.observer()),
            };
        }
        let (mistake, confidence) = self.wide.take()?;
        let end = (0..=window_length(self.windows).min(text.len()))
            .rfind(|&end| text.is_char_boundary(end))?;
        let (undone, length) =
            wide::undo(&text[..end], mistake, end < text.len()).filter(|it| it.1 > 0)?;
        (self.wide, self.windows) = (Some((mistake, confidence)), self.windows + 1);

        let mut earlier = self.given.clone();
        earlier.iter_mut().for_each(|chain| _ = chain.links.pop());
        let mut inner = Self { windows: DOUBLINGS, ..Self::new(earlier) };
        let (repairs, _) = inner.repair_text(&undone, false);
        let sure = repairs.iter().filter(|it| it.confidence >= SURE_ENOUGH).map(|it| &it.chain);
        let mut chain = sure.max_by_key(|chain| chain.links.len()).cloned().unwrap_or_default();
        chain.links.push(Link::Misread(mistake));
        Some(Repair::new(0..length, line::apply(&undone, &repairs), chain, confidence))
    }
}

/// The bytes of the window that comes after so many.
fn window_length(windows: u64) -> usize {
    FIRST_WINDOW << windows.min(DOUBLINGS)
}

fn signs_of<'a>(lines: impl IndexedParallelIterator<Item = &'a str>) -> Vec<Signs> {
    lines.with_min_len(LINES_TO_A_TASK).map(Signs::of).collect()
}

fn replay(chain: &Chain, line: &str) -> Vec<Repair> {
    let mut repairs = chain.replay(line).repairs(1.0, &[]);
    if chain.links.contains(&Link::Lost(Loss::QuestionMarks)) {
        line::report_losses(line, &mut repairs, true);
    }
    repairs
}

fn wide_mistake(text: &str, weights: &Cost, observer: Option<&Observer>) -> Option<(Mistake, f64)> {
    let end = text.char_indices().nth(WIDE_SAMPLE).map_or(text.len(), |(at, _)| at);
    let start = &text[..end];
    // Wide text that follows a first line of 8-bit text is repaired line by line.
    let first_line = start.split_once('\n').map(|(first, _)| first).filter(|it| it.len() >= 4);
    if !wide::is_marked(first_line.unwrap_or(start)) && (end == text.len() || first_line.is_some())
    {
        return None;
    }
    let search = Search { weights, evidence: &Evidence::default(), care: &THOROUGH };
    let ranking = Judge { search, observer }.rank(Draft::of(start));
    let (index, confidence) = ranking.choose().filter(|it| it.1 >= SURE_ENOUGH)?;
    let mistake = ranking.rounds(index).first()?.0.mistake;
    (!mistake.spares_ascii()).then_some((mistake, confidence))
}

/// Whether `text` starts as wide text does that was misread and saved, NULs and all.
pub fn is_misread_wide_text(text: &str) -> bool {
    !text.is_ascii() && wide_mistake(text, &WEIGHTS, None).is_some()
}
