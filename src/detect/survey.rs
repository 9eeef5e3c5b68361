//! One pass over an input built on ASCII, to collect the words that say something of its encoding.

use std::io;
use std::ops::{ControlFlow, Range};

use memchr::{memchr2, memmem, memrchr2};

use super::blocks::{BLOCK, Input, block_end};
use super::excerpt::{self, ByteSet};
use super::layout::is_binary_block;
use super::wide_lines;
use super::words::{Setting, words};
use crate::scan::count;

/// After this many bytes of blocks that are not plain ASCII, the rest of the input is only probed.
const ENOUGH: u64 = 64 * BLOCK as u64;
/// Valid UTF-8 is so quick to read that this many of its bytes count as one.
const UTF8_EASE: u64 = 256;
/// How many, and how long.
const PROBES: (u64, usize) = (256, 4 << 10);
const PROBES_OF_A_GLANCE: (u64, usize) = (4, 1 << 10);
/// Bytes of lines kept. Beyond them, a word is kept only if it has a byte value not seen before.
const KEPT: usize = 4 * BLOCK;
const KEPT_UTF8: usize = 16 << 10;
/// Of a very long line's plain start, only this much matters.
const PLAIN_START: usize = 256;
/// How many words with a four-byte code of gb18030 are kept after the sample is full.
const LONG_CODES: u8 = 8;
/// What starts a shift, the surest sign first.
const ESCAPES: [&[u8]; 4] = [b"\x1B$", b"\x1B(I", b"\x0E", b"~{"];

/// How much of a large input to read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Effort {
    /// A bounded look, whose time does not depend on the size.
    Glance,
    /// As far as it takes to find the evidence, and then probes of the rest.
    Thorough,
    /// Every byte, as a file that is to be replaced deserves.
    Exhaustive,
}

/// Words of one kind, in their lines.
#[derive(Clone, Default)]
pub struct Sample {
    pub kept: Vec<u8>,
    /// Their characters beyond ASCII if they are UTF-8, else their bytes beyond it.
    pub weight: u64,
}

pub struct Survey {
    pub effort: Effort,
    /// The words that are UTF-8, a few bad bytes aside.
    pub utf8: Sample,
    pub utf8_is_damaged: bool,
    /// The other words.
    pub legacy: Sample,
    legacy_bytes: ByteSet,
    long_codes: u8,
    pub has_wide_lines: bool,
    /// The bytes from the first shift sequence of the surest kind seen, and that kind's index.
    pub shifted: Vec<u8>,
    shift_rank: usize,
    /// The offset up to which every byte was read.
    pub read: u64,
    /// What was read beyond it.
    pub probes: Vec<Range<u64>>,
    unplain: u64,
    binary: u64,
}

impl Survey {
    /// `head` is the start of `input`.
    pub fn of(input: &dyn Input, head: &[u8], effort: Effort) -> io::Result<Self> {
        let mut survey = Self {
            effort,
            utf8: Sample::default(),
            utf8_is_damaged: false,
            legacy: Sample::default(),
            legacy_bytes: ByteSet::of(&[]),
            long_codes: 0,
            has_wide_lines: false,
            shifted: Vec::new(),
            shift_rank: ESCAPES.len(),
            read: 0,
            probes: Vec::new(),
            unplain: 0,
            binary: 0,
        };
        let size = input.size();
        let end = match effort {
            Effort::Glance if size > head.len() as u64 && head.len() > 1 => block_end(head) as u64,
            _ => size,
        };
        input.for_each_block(0..end, &mut |offset, block| {
            survey.add(block);
            survey.read = offset + block.len() as u64;
            let has_enough = survey.unplain >= ENOUGH && effort != Effort::Exhaustive;
            let is_over = has_enough || survey.is_binary();
            if is_over { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        })?;
        if survey.read < size && !survey.is_binary() {
            survey
                .probe(input, if effort == Effort::Glance { PROBES_OF_A_GLANCE } else { PROBES })?;
        }
        Ok(survey)
    }

    pub fn is_binary(&self) -> bool {
        self.binary * 2 > self.read
    }

    pub fn is_valid_utf8(&self) -> bool {
        self.legacy.weight == 0 && !self.utf8_is_damaged && !self.has_wide_lines && self.binary == 0
    }

    /// Reads whole lines at even distances, the last of them at the very end.
    fn probe(&mut self, input: &dyn Input, (count, length): (u64, usize)) -> io::Result<()> {
        let last = input.size().saturating_sub(length as u64).max(self.read);
        for index in 1..=count {
            let offset = last - (last - self.read) / count * (count - index);
            let window = input.read(offset, length)?;
            let is_whole = index == count || window.len() < length;
            let window = &window[..if is_whole { window.len() } else { block_end(&window) }];
            let line_start = memchr2(b'\n', b'\r', window);
            let start = line_start.or_else(|| window.iter().position(|&byte| byte < b'0'));
            let is_new = |&start: &usize| {
                self.probes.last().is_none_or(|last| last.end <= offset + start as u64)
            };
            if let Some(start) = start.filter(|start| index == count || is_new(start)) {
                self.add(&window[start..]);
                self.probes.push(offset + start as u64..offset + window.len() as u64);
            }
        }
        Ok(())
    }

    fn add(&mut self, block: &[u8]) {
        let wide = wide_lines::runs(block);
        self.has_wide_lines |= !wide.is_empty();
        let block = &*wide_lines::without(block, &wide);
        if is_binary_block(block) {
            self.binary += block.len() as u64;
            return;
        }
        if self.legacy.weight + self.utf8.weight == 0 {
            self.keep_shifted(block);
        }
        if block.is_ascii() {
            return;
        }
        let is_utf8 = simdutf8::basic::from_utf8(block).is_ok();
        self.unplain += block.len() as u64 / if is_utf8 { UTF8_EASE } else { 1 };
        if is_utf8 && self.utf8.kept.len() >= KEPT_UTF8 {
            self.utf8.weight += count(block, |byte| byte >= 0xC0);
        } else if !is_utf8 && self.legacy.kept.len() >= KEPT {
            self.legacy.weight += count(block, |byte| byte >= 0x80);
            self.keep_what_is_new(block);
        } else {
            unplain_lines(block).for_each(|line| self.sort(line));
        }
    }

    /// Files each word of a line under its kind.
    fn sort(&mut self, line: &[u8]) {
        if simdutf8::basic::from_utf8(line).is_ok() {
            self.utf8.weight += count(line, |byte| byte >= 0xC0);
            return self.keep_utf8(line);
        }
        let (start, mut copied) = (self.legacy.kept.len(), 0);
        for word in words(line, &mut Setting::default()).filter(|it| it.shape.is_like_utf8()) {
            self.legacy.kept.extend(&line[copied..word.range.start]);
            copied = word.range.end;
            self.utf8_is_damaged |= !word.shape.is_valid();
            self.utf8.weight += u64::from(word.shape.characters);
            self.keep_utf8(&[&line[word.range], b" "].concat());
        }
        self.legacy.kept.extend(&line[copied..]);
        let added = &self.legacy.kept[start..];
        self.legacy.weight += count(added, |byte| byte >= 0x80);
        self.legacy_bytes.add(added);
        if added.is_ascii() {
            self.legacy.kept.truncate(start);
        }
    }

    fn keep_utf8(&mut self, bytes: &[u8]) {
        if self.utf8.kept.len() < KEPT_UTF8 {
            self.utf8.kept.extend(bytes);
        }
    }

    /// Keeps the words that have a new high byte, and the first few with a four-byte code of gb18030.
    fn keep_what_is_new(&mut self, block: &[u8]) {
        let is_long_code = |four: &[u8]| {
            !four[0].is_ascii()
                & four[1].is_ascii_digit()
                & !four[2].is_ascii()
                & four[3].is_ascii_digit()
        };
        for (index, piece) in block.chunks(256).enumerate() {
            let start = 256 * index;
            let reach = &block[start..block.len().min(start + piece.len() + 3)];
            let wants_codes = self.long_codes < LONG_CODES
                && reach.windows(4).fold(false, |any, four| any | is_long_code(four));
            if !wants_codes && piece.iter().all(|&it| it.is_ascii() | self.legacy_bytes.has(it)) {
                continue;
            }
            for at in (start..start + piece.len()).filter(|&at| !block[at].is_ascii()) {
                let is_early_code =
                    self.long_codes < LONG_CODES && block.get(at..at + 4).is_some_and(is_long_code);
                if is_early_code || !self.legacy_bytes.has(block[at]) {
                    self.long_codes += u8::from(is_early_code);
                    let word = excerpt::word_at(block, at);
                    self.legacy_bytes.add(word);
                    if str::from_utf8(word).is_err() {
                        let before = excerpt::plain_before(block, at);
                        self.legacy.kept.extend([b"\n", before, word, b"\n"].concat());
                    }
                }
            }
        }
    }

    fn keep_shifted(&mut self, block: &[u8]) {
        let mut surer = ESCAPES[..self.shift_rank].iter().enumerate();
        if let Some((rank, found)) =
            surer.find_map(|(rank, escape)| Some((rank, memmem::find(block, escape)?)))
        {
            let start = found.saturating_sub(16);
            (self.shift_rank, self.shifted) =
                (rank, block[start..block.len().min(start + 1024)].to_vec());
        }
    }
}

/// The lines that are not plain ASCII, with their ends.
fn unplain_lines(block: &[u8]) -> impl Iterator<Item = &[u8]> {
    let mut at = 0;
    std::iter::from_fn(move || {
        let high = at + encoding_rs::Encoding::ascii_valid_up_to(&block[at..]);
        let start = memrchr2(b'\n', b'\r', &block[at..high]).map_or(at, |end| at + end + 1);
        at = memchr2(b'\n', b'\r', &block[high..]).map_or(block.len(), |end| high + end + 1);
        (high < block.len()).then(|| &block[start.max(high.saturating_sub(PLAIN_START))..at])
    })
}
