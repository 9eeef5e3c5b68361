//! One pass over an input built on ASCII, to find the lines that say something about its encoding.

use std::io::{self, Read};

use memchr::{memchr_iter, memchr2, memmem, memrchr, memrchr2};

use super::excerpt::{self, ByteSet};
use super::layout::is_odd_control;
use crate::source::Source;

/// Tests use small limits, to reach every one of them with small inputs.
const CHUNK: u64 = if cfg!(test) { 4 << 10 } else { 256 << 10 };
/// After this many bytes of chunks that are not plain ASCII, the rest of the input is only probed.
const ENOUGH: u64 = 256 * CHUNK;
/// Valid UTF-8 is so quick to read that this many of its bytes count as one.
const UTF8_EASE: u64 = 16;
/// How many, and how long.
const PROBES: (u64, usize) = (256, 16 << 10);
const PROBES_OF_A_GLANCE: (u64, usize) = (4, 1 << 10);
/// Bytes of lines kept. Beyond them, a word is kept only if it has a byte value not seen before.
const KEPT: usize = 4 * CHUNK as usize;
const KEPT_UTF8: usize = 16 << 10;
pub const MOST_RUNS: usize = 10_000;
/// Legacy text of up to this many characters can be valid UTF-8 by chance.
const CHANCE_CHARACTERS: u64 = 5;
const LONGEST_WITNESS: usize = 256;
/// What starts a shift, the surest sign first.
const ESCAPES: [&[u8]; 4] = [b"\x1B$", b"\x1B(I", b"\x0E", b"~{"];

/// Consecutive lines of one kind, with the plain ASCII among and after them.
#[derive(Clone)]
pub struct Run {
    pub offset: u64,
    pub line: u64,
    pub is_utf8: bool,
    /// Its text, while that is so little that it may be UTF-8 by chance.
    pub witness: Option<Vec<u8>>,
}

/// The lines of one kind.
#[derive(Clone, Default)]
pub struct Lines {
    pub kept: Vec<u8>,
    /// In all of them: characters outside ASCII if they are UTF-8, else bytes.
    pub weight: u64,
}

#[derive(Clone)]
pub struct Survey {
    /// Lines that are UTF-8, a few bad bytes aside.
    pub utf8: Lines,
    pub utf8_is_damaged: bool,
    /// The other lines that are not plain ASCII.
    pub legacy: Lines,
    legacy_bytes: ByteSet,
    long_codes: u8,
    /// The bytes from the first shift sequence of the surest kind seen, and that kind's index.
    pub shifted: Vec<u8>,
    shift_rank: usize,
    pub runs: Vec<Run>,
    /// The offset up to which every byte was read, and the line breaks before it.
    pub read: u64,
    breaks: u64,
    unplain: u64,
    binary: u64,
    pub sampled: bool,
}

impl Survey {
    fn new() -> Self {
        Self {
            utf8: Lines::default(),
            utf8_is_damaged: false,
            legacy: Lines::default(),
            legacy_bytes: ByteSet::of(&[]),
            long_codes: 0,
            shifted: Vec::new(),
            shift_rank: ESCAPES.len(),
            runs: Vec::new(),
            read: 0,
            breaks: 0,
            unplain: 0,
            binary: 0,
            sampled: false,
        }
    }

    pub fn of_stream(reader: &mut dyn Read) -> io::Result<Self> {
        let mut survey = Self::new();
        survey.read_until(reader, |survey| survey.unplain >= ENOUGH && !survey.looks_mixed())?;
        Ok(survey)
    }

    pub fn of_source(source: &Source) -> io::Result<Self> {
        let mut survey = Self::new();
        survey.read_until(&mut source.reader(0), |survey| survey.unplain >= ENOUGH)?;
        if !survey.sampled || survey.is_binary() {
            return Ok(survey);
        }
        let mut probed = survey.clone();
        probed.probe(source, PROBES)?;
        if !probed.looks_mixed() {
            return Ok(Self { runs: survey.runs, ..probed });
        }
        // The ranges of a mixed input must be exact.
        survey.read_until(&mut source.reader(survey.read), |_| false)?;
        Ok(survey)
    }

    /// `head`, and a few lines from further on in `source`.
    pub fn of_glance(head: &[u8], source: &Source) -> io::Result<Self> {
        let mut survey = Self::new();
        let end = cut(head);
        survey.add(&head[..end]);
        (survey.read, survey.sampled) = (end as u64, true);
        let runs = survey.runs.clone();
        survey.probe(source, PROBES_OF_A_GLANCE)?;
        Ok(Self { runs, ..survey })
    }

    pub fn is_binary(&self) -> bool {
        self.binary * 2 > self.read
    }

    fn looks_mixed(&self) -> bool {
        self.legacy.weight > 0 && self.runs.iter().any(|run| run.is_utf8 && run.witness.is_none())
    }

    fn read_until(&mut self, reader: &mut dyn Read, enough: fn(&Self) -> bool) -> io::Result<()> {
        let mut chunk = Vec::new();
        loop {
            let is_last = (reader.take(CHUNK).read_to_end(&mut chunk)? as u64) < CHUNK;
            let end = if is_last { chunk.len() } else { cut(&chunk) };
            self.add(&chunk[..end]);
            self.read += end as u64;
            self.sampled = !is_last;
            if is_last || enough(self) || self.is_binary() {
                return Ok(());
            }
            self.breaks += breaks(&chunk[..end]);
            chunk.drain(..end);
        }
    }

    /// Reads whole lines at even distances, the last of them at the very end.
    fn probe(&mut self, source: &Source, (count, length): (u64, usize)) -> io::Result<()> {
        let last = source.size().saturating_sub(length as u64).max(self.read);
        for index in 1..=count {
            let offset = last - (last - self.read) / count * (count - index);
            let window = source.read(offset, length)?;
            let end =
                if index == count || window.len() < length { window.len() } else { cut(&window) };
            let line_start = memchr2(b'\n', b'\r', &window[..end]);
            if let Some(start) =
                line_start.or_else(|| window[..end].iter().position(|&byte| byte < b'0'))
            {
                self.add(&window[start..end]);
            }
        }
        Ok(())
    }

    fn add(&mut self, chunk: &[u8]) {
        if is_binary(chunk) {
            self.binary += chunk.len() as u64;
            return;
        }
        if self.legacy.weight + self.utf8.weight == 0 {
            self.keep_shifted(chunk);
        }
        if chunk.is_ascii() {
            return;
        }
        let all_utf8 = simdutf8::basic::from_utf8(chunk).is_ok();
        self.unplain += chunk.len() as u64 / if all_utf8 { UTF8_EASE } else { 1 };
        let (mut at, mut counted, mut line) = (0, 0, self.breaks + 1);
        loop {
            let found = at + encoding_rs::Encoding::ascii_valid_up_to(&chunk[at..]);
            if found == chunk.len() {
                return;
            }
            let start =
                memrchr2(b'\n', b'\r', &chunk[at..found]).map_or(at, |before| at + before + 1);
            let end = memchr2(b'\n', b'\r', &chunk[found..])
                .map_or(chunk.len(), |after| found + after + 1);
            at = if all_utf8 && self.utf8.kept.len() >= KEPT_UTF8 { chunk.len() } else { end };
            let lines = &chunk[start..at];
            let (is_utf8, characters) = self.sort(lines, found - start, all_utf8);
            let may_be_chance = is_utf8 && characters <= CHANCE_CHARACTERS;
            if let Some(run) = self.runs.last_mut().filter(|run| run.is_utf8 == is_utf8) {
                run.witness.take_if(|witness| !may_be_chance || witness.len() > LONGEST_WITNESS);
                run.witness
                    .iter_mut()
                    .for_each(|witness| witness.extend(near(lines, found - start)));
            } else if self.runs.len() <= MOST_RUNS {
                line += breaks(&chunk[counted..start]);
                counted = start;
                let witness = may_be_chance.then(|| near(lines, found - start).to_vec());
                self.runs.push(Run { offset: self.read + start as u64, line, is_utf8, witness });
            }
        }
    }

    /// Files a line whose first high byte is at `first`. Tells whether it is UTF-8, and its weight.
    fn sort(&mut self, line: &[u8], first: usize, known_valid: bool) -> (bool, u64) {
        let (mut characters, mut faults) = (0, 0);
        if known_valid {
            characters = count(line, |byte| byte >= 0xC0);
        } else {
            // Sixteen faults ahead is no UTF-8, however the line goes on.
            for piece in line[first..].utf8_chunks() {
                characters += count(piece.valid().as_bytes(), |byte| byte >= 0xC0);
                faults += u64::from(!piece.invalid().is_empty());
                if faults > characters + 16 {
                    break;
                }
            }
        }
        // Of a very long line's plain start, little matters.
        let line = &line[first.saturating_sub(LONGEST_WITNESS)..];
        if characters >= 2 * faults {
            self.utf8_is_damaged |= faults > 0;
            self.utf8.weight += characters;
            if self.utf8.kept.len() < KEPT_UTF8 {
                self.utf8.kept.extend(line);
            }
            return (true, characters);
        }
        self.legacy.weight += count(line, |byte| byte >= 0x80);
        if self.legacy.kept.len() < KEPT {
            self.legacy_bytes.add(line);
            self.legacy.kept.extend(line);
        } else {
            self.keep_what_is_new(line);
        }
        (false, 0)
    }

    /// Keeps the words that have a new high byte, and the first few with a four-byte code of gb18030.
    fn keep_what_is_new(&mut self, line: &[u8]) {
        let is_long_code =
            |at: usize| matches!(line[at..], [_, b'0'..=b'9', 0x81..=0xFE, b'0'..=b'9', ..]);
        for (at, &byte) in line.iter().enumerate().filter(|(_, byte)| !byte.is_ascii()) {
            let is_early_code = is_long_code(at) && self.long_codes < 8;
            if is_early_code || !self.legacy_bytes.has(byte) {
                self.long_codes += u8::from(is_early_code);
                let word = excerpt::word_at(line, at);
                self.legacy_bytes.add(word);
                self.legacy.kept.extend([b"\n", word, b"\n"].concat());
            }
        }
    }

    fn keep_shifted(&mut self, chunk: &[u8]) {
        let mut surer = ESCAPES[..self.shift_rank].iter().enumerate();
        if let Some((rank, found)) =
            surer.find_map(|(rank, escape)| Some((rank, memmem::find(chunk, escape)?)))
        {
            let start = found.saturating_sub(16);
            (self.shift_rank, self.shifted) =
                (rank, chunk[start..chunk.len().min(start + 1024)].to_vec());
        }
    }
}

/// The bytes around the first high one of a line.
fn near(line: &[u8], first: usize) -> &[u8] {
    &line[first.saturating_sub(32)..line.len().min(first + LONGEST_WITNESS)]
}

/// Counting in bytes, a block at a time, lets the compiler use vectors.
fn count(bytes: &[u8], wanted: impl Fn(u8) -> bool) -> u64 {
    bytes
        .chunks(224)
        .map(|block| {
            u64::from(block.iter().fold(0u8, |sum, &byte| sum.wrapping_add(u8::from(wanted(byte)))))
        })
        .sum()
}

/// Text uses a few controls at most, however often; compressed data and machine code use them all.
fn is_binary(chunk: &[u8]) -> bool {
    count(chunk, is_odd_control) > 64.max(chunk.len() as u64 / 64)
        && ByteSet::of(chunk).descending().filter(|&byte| is_odd_control(byte)).count() >= 16
}

fn breaks(bytes: &[u8]) -> u64 {
    let lone_returns = memchr_iter(b'\r', bytes).filter(|&at| bytes.get(at + 1) != Some(&b'\n'));
    (memchr_iter(b'\n', bytes).count() + lone_returns.count()) as u64
}

/// Where to end a chunk that starts between characters: after a line, else after a byte that ends a
/// character in any encoding, else where UTF-8 or a double-byte encoding would have a boundary.
fn cut(chunk: &[u8]) -> usize {
    let (from, last) = (chunk.len() / 2, chunk.len() - 1);
    let half = &chunk[from..last];
    if let Some(end) = memrchr(b'\n', half).or_else(|| half.iter().rposition(|&byte| byte < b'0')) {
        return from + end + 1;
    }
    match str::from_utf8(&chunk[..last]).map_or_else(|error| error.valid_up_to(), str::len) {
        valid if valid + 4 > last => valid.max(1),
        _ => excerpt::likely_boundary(chunk, 0, last.saturating_sub(24).max(1)..last + 1),
    }
}
