//! Repairing a text block by block, with evidence from all of its lines.

use std::collections::HashSet;
use std::ops::Range;

use super::judge::Reading;
use super::line::Mended;
use super::odds::{EXPECTED, Odds};
use super::reader::LOST;
use super::search::Searcher;
use super::{Chain, Link, Loss, Mistake, whole};

/// A longer line is repaired in pieces.
const PIECE: usize = 2048;
/// How many bytes of a block's lines are judged as one text.
const SAMPLE: usize = 600;
/// By how many bits they must gain together, and how often a large input is judged so.
const SETTLED: f32 = 6.0;
const BLOCKS_TO_A_SAMPLE: u64 = 16;

/// One damaged place.
#[derive(Clone, Debug)]
pub struct Repair<'a> {
    /// In bytes of the text as UTF-8, which for UTF-8 input is the input.
    pub offset: u64,
    pub line: u64,
    pub column: u64,
    pub seen: &'a str,
    pub repaired: &'a str,
    pub chain: &'a Chain,
}

impl Repair<'_> {
    pub fn is_lossy(&self) -> bool {
        self.repaired.contains(LOST)
    }
}

/// A line, or a piece of one, that may be damaged.
struct Unit {
    range: Range<usize>,
    mended: Mended,
}

#[derive(Default)]
pub struct Repairer {
    /// The chain to undo, instead of finding one.
    given: Option<Chain>,
    searcher: Searcher,
    /// For the last mistake made with a line, and for those before it.
    odds: [Odds; 2],
    blocks: u64,
    /// A mistake that has garbled everything so far, line ends included.
    whole: Option<Mistake>,
    has_lost_marks: bool,
    /// What lies before the text not yet seen: bytes, lines, and characters of the open line.
    offset: u64,
    lines: u64,
    columns: u64,
}

impl Repairer {
    pub fn new(given: Option<Chain>) -> Self {
        Self { given, ..Self::default() }
    }

    /// One that starts as if a large input had gone before.
    pub fn hurried() -> Self {
        Self { searcher: Searcher::hurried(), ..Self::default() }
    }

    /// Appends the repair of as much of `text` as can be settled, which is all of it unless `more`
    /// follows, and returns that length.
    pub fn repair(
        &mut self,
        text: &str,
        more: bool,
        out: &mut String,
        report: &mut dyn FnMut(Repair),
    ) -> usize {
        let (units, length) = self.whole_unit(text, more).unwrap_or_else(|| {
            let (mut units, length) = self.split(text, more);
            self.mend_all(text, &mut units);
            (units, length)
        });
        let (mut copied, mut counted) = (0, 0);
        for Unit { range, mended } in units.iter().filter(|unit| !unit.mended.spans.is_empty()) {
            out.push_str(&text[copied..range.start]);
            out.push_str(&mended.text);
            copied = range.end;
            for span in &mended.spans {
                let start = range.start + span.source.start;
                self.advance(&text[std::mem::replace(&mut counted, start)..start]);
                report(Repair {
                    offset: self.offset,
                    line: self.lines + 1,
                    column: self.columns + 1,
                    seen: &text[start..][..span.source.len()],
                    repaired: &mended.text[span.repair.clone()],
                    chain: &span.chain,
                });
            }
        }
        out.push_str(&text[copied..length]);
        self.advance(&text[counted..length]);
        length
    }

    fn advance(&mut self, text: &str) {
        let bytes = text.as_bytes();
        let lone_returns =
            memchr::memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
        self.lines += (memchr::memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u64;
        let line_start = memchr::memrchr2(b'\n', b'\r', bytes).map(|at| at + 1);
        let columns = text[line_start.unwrap_or(0)..].chars().count() as u64;
        self.columns = columns + if line_start.is_some() { 0 } else { self.columns };
        self.offset += text.len() as u64;
    }

    /// All of the block as one unit, if a mistake such as swapped UTF-16 has garbled its line ends.
    fn whole_unit(&mut self, text: &str, more: bool) -> Option<(Vec<Unit>, usize)> {
        if self.offset == 0 {
            self.whole = match &self.given {
                Some(chain) => chain.mistakes().next_back().filter(|last| !last.spares_ascii()),
                None => Self::whole_mistake(text),
            };
        }
        let mistake = self.whole.take()?;
        let (undone, length) = whole::undo(text, mistake, more)?;
        self.whole = Some(mistake);
        let mut inner = self.given.clone();
        inner.iter_mut().for_each(|chain| _ = chain.0.pop());
        let mut mended = Mended::default();
        let mut chain = Chain::default();
        let mut longest = |repair: Repair| {
            if repair.chain.0.len() > chain.0.len() {
                chain = repair.chain.clone();
            }
        };
        Self { offset: 1, ..Self::new(inner) }.repair(
            &undone,
            false,
            &mut mended.text,
            &mut longest,
        );
        chain.0.push(Link::Misread(mistake));
        mended.spans.push(super::line::Span {
            source: 0..length,
            repair: 0..mended.text.len(),
            chain,
        });
        Some((vec![Unit { range: 0..length, mended }], length))
    }

    pub(super) fn whole_mistake(text: &str) -> Option<Mistake> {
        let end = text.char_indices().nth(256).map_or(text.len(), |(at, _)| at);
        let start = &text[..end];
        if !whole::is_marked(start) && (end == text.len() || start.contains('\n')) {
            return None;
        }
        let reading = Reading::of(start);
        let best = Searcher::default().search(start, &reading, &Odds::default()).into_iter().next()?;
        (best.bits < reading.bits && !best.suspect.mistake.spares_ascii()).then_some(best.suspect.mistake)
    }

    /// The lines that are worth a look, and the length of all the complete ones.
    fn split(&mut self, text: &str, more: bool) -> (Vec<Unit>, usize) {
        let (mut units, mut start) = (Vec::new(), 0);
        while start < text.len() {
            let rest = &text[start..];
            let window = &rest.as_bytes()[..rest.len().min(PIECE)];
            let (length, skip) = match memchr::memchr2(b'\n', b'\r', window) {
                _ if more
                    && window.last() == Some(&b'\r')
                    && memchr::memchr2(b'\n', b'\r', window) == Some(rest.len() - 1) =>
                {
                    break;
                }
                Some(length) => wide_lines(window, length).map_or(
                    (length, 1 + usize::from(rest[length..].starts_with("\r\n"))),
                    |length| (length, 0),
                ),
                None if rest.len() > PIECE => (self.cut(rest), 0),
                None if more => break,
                None => (rest.len(), 0),
            };
            let is_telling =
                |byte: u8| !(b' '..0x80).contains(&byte) & (byte != b'\t') | (byte == b'?');
            if window[..length].iter().fold(false, |found, &byte| found | is_telling(byte)) {
                units.push(Unit { range: start..start + length, mended: Mended::default() });
            }
            start += length + skip;
        }
        (units, start)
    }

    /// Where to end a piece of a long line without splitting a damaged character.
    fn cut(&mut self, text: &str) -> usize {
        let bytes = &text.as_bytes()[..PIECE];
        let after = |is_safe: fn(&[u8]) -> bool| {
            bytes[PIECE / 2..].windows(2).rposition(is_safe).map(|at| PIECE / 2 + at + 2)
        };
        // A space after a byte beyond ASCII may be a flattened A0, and any other ASCII a trail byte.
        let safe = after(|pair| pair[0].is_ascii() && pair[1] < b'0')
            .or_else(|| after(|pair| pair[1] < b'0' && pair[1] != b' '));
        if let Some(cut) = safe {
            return cut;
        }
        let ends = (PIECE - 128..=PIECE).rev().filter(|&end| text.is_char_boundary(end));
        let mut ends = ends.peekable();
        let longest = ends.peek().copied().unwrap_or(PIECE);
        let Some(span) = self.mend(&text[..longest]).spans.pop() else { return longest };
        let mistakes = Chain(span.chain.mistakes().map(Link::Misread).collect());
        let is_whole =
            |&end: &usize| {
                let mut mended =
                    mistakes.0.iter().rev().try_fold(
                        text[span.source.start.min(end)..end].to_owned(),
                        |text, link| Some(link.undo(&text)?.text),
                    );
                mended
                    .take_if(|repair| {
                        !repair.ends_with(LOST)
                            && repair.chars().next_back() != text[..end].chars().next_back()
                    })
                    .is_some()
            };
        ends.find(is_whole).unwrap_or(longest)
    }

    fn mend(&mut self, line: &str) -> Mended {
        if let Some(chain) = &self.given {
            return chain.replay(line);
        }
        let mut mended = Mended::default();
        mended.finish(line, &mut self.searcher, &self.odds, self.has_lost_marks);
        mended
    }

    fn mend_all(&mut self, text: &str, units: &mut [Unit]) {
        if self.given.is_none() && self.blocks.is_multiple_of(BLOCKS_TO_A_SAMPLE) {
            self.settle(text, units);
        }
        let expected = |odds: &Odds| {
            let first = odds.known().first().filter(|known| known.bits < EXPECTED);
            first.map(|known| known.suspect.mistake)
        };
        let before = (expected(&self.odds[0]), self.has_lost_marks);
        for unit in units.iter_mut() {
            let line = &text[unit.range.clone()];
            unit.mended = self.mend(line);
            let mistakes = &unit.mended.mistakes;
            if !line.is_ascii() {
                self.odds[0].learn(&mistakes[..mistakes.len().min(1)]);
            }
            if let [_, earlier @ ..] = &mistakes[..] {
                self.odds[1].learn(&earlier[..earlier.len().min(1)]);
            }
            let mut links = unit.mended.spans.iter().flat_map(|span| &span.chain.0);
            self.has_lost_marks |= links.any(|&link| link == Link::Lost(Loss::QuestionMarks));
        }
        // Later lines may have explained earlier ones.
        let after = (expected(&self.odds[0]), self.has_lost_marks);
        let has_learnt = after != before && after != (None, false) || self.blocks == 0 && !self.odds[0].known().is_empty();
        if has_learnt && units.len() > 1 {
            for unit in units.iter_mut().filter(|unit| !unit.mended.is_sure) {
                unit.mended = self.mend(&text[unit.range.clone()]);
            }
        }
        self.blocks += 1;
    }

    /// Judges the first lines as one text: a mistake may be plain from them all and from none alone.
    fn settle(&mut self, text: &str, units: &[Unit]) {
        let (mut sample, mut count, mut seen) = (String::new(), 0, HashSet::new());
        for line in units.iter().map(|unit| &text[unit.range.clone()]).filter(|line| !line.is_ascii()) {
            // A word that comes again is no new evidence.
            let words = line.split_inclusive([' ', ',', ';', '\t']);
            sample.extend(words.filter(|word| seen.insert(word.trim_end())).chain(["\n"]));
            count += 1;
            if sample.len() >= SAMPLE {
                break;
            }
        }
        if count < 2 {
            return;
        }
        let reading = Reading::of(&sample);
        let best = Searcher::default().search(&sample, &reading, &Odds::default()).into_iter().next();
        if let Some(best) = best.filter(|best| best.is_complete && best.bits + SETTLED < reading.bits) {
            (0..count).for_each(|_| self.odds[0].learn(&[best.suspect]));
        }
    }
}

/// The length of a line of UTF-16 that was appended to other text, with its wide line end.
/// `length` is where its first CR or LF byte stands.
fn wide_lines(bytes: &[u8], length: usize) -> Option<usize> {
    if bytes.get(length + 1) != Some(&0) && bytes[..length].last() != Some(&0) {
        return None;
    }
    let ends = [&b"\r\0\n\0"[..], b"\n\0", b"\r\0\n", b"\n"];
    let is_big_endian = bytes[0] == 0 || bytes.starts_with("þÿ".as_bytes());
    let end = ends[2 * usize::from(is_big_endian)..]
        .iter()
        .find(|end| bytes[length..].starts_with(end))?;
    Some(length + end.len())
}
