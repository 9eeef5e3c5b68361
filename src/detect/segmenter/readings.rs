//! What one word costs as UTF-8, as damaged UTF-8, and in a legacy encoding.

use std::ops::Range;

use super::path::NEVER;
use crate::detect::words::Word;
use crate::encoding::{Codec, Decoder, Encoding, Token};
use crate::language::{Scorer, char_cost, is_latin};

/// For each continuation byte of UTF-8. Valid UTF-8 holds odder text than legacy files do.
const TRAIL_BONUS: f32 = 2.0;
/// For an invalid sequence, and for each of its bytes.
const INVALID: [f32; 2] = [10.0, 8.0];
/// For the byte FF instead, which erased or overwritten data holds far more often than a `ÿ`.
const FILL: f32 = 6.0;
/// For a character cut short: at all, and for each byte that is left of it.
const CUT: [f32; 2] = [3.0, 5.0];
/// More if no whole character starts with that byte, and if the field goes on after the cut.
const UNUSUAL_LEAD: f32 = 6.0;
const CUT_BEFORE_A_SPACE: f32 = 4.0;
/// For a lead byte that whole characters have too, and whose trail is gone. Filters drop these bytes,
/// which are white space, a soft hyphen or nothing in Western code pages.
const LOST_TRAIL: f32 = 8.0;
const INVISIBLE_BYTES: [u8; 8] = [0x81, 0x85, 0x8D, 0x8F, 0x90, 0x9D, 0xA0, 0xAD];
/// For a word of UTF-8 with bytes of another encoding in it.
pub const PATCHED: f32 = 6.0;
const LONGEST_REMNANT: usize = 3;
/// The plain text before a word shows its language.
const CONTEXT: usize = 24;
/// The rest of a longer word adds nothing to what its start has shown.
const LONGEST_WEIGHED: usize = 256;

/// A word in its block.
#[derive(Clone, Copy)]
pub struct Reader<'a> {
    pub block: &'a [u8],
    pub word: &'a Word,
}

pub fn tokens(encoding: Encoding, bytes: &[u8]) -> impl Iterator<Item = Token> {
    // Past offset 0, no bytes are taken for a BOM.
    Decoder::new(encoding, &[]).assuming_boundary(1).tokens(bytes)
}

impl<'a> Reader<'a> {
    pub fn bytes(self) -> &'a [u8] {
        &self.block[self.word.range.clone()]
    }

    /// The cost of its characters without their context: a quick look that sifts out the plain cases.
    pub fn at_a_glance(self, encoding: Encoding) -> f32 {
        let price = |token: Token| match token.is_invalid() {
            true => invalid(token.length),
            false => token.chars().map(char_cost).sum(),
        };
        tokens(encoding, self.bytes()).map(price).sum()
    }

    /// `leads` tells which bytes start the whole characters of UTF-8 that have been seen.
    pub fn as_utf8(self, scorer: &Scorer, leads: &[bool; 256]) -> f32 {
        let (mut text, mut bits) = (String::new(), -TRAIL_BONUS * self.word.shape.trails as f32);
        let mut chunks = self.bytes().utf8_chunks().peekable();
        while let Some(chunk) = chunks.next() {
            text.push_str(chunk.valid());
            let is_last =
                chunks.peek().is_none_or(|it| it.invalid().is_empty() && it.valid().len() == 1);
            bits += match chunk.invalid() {
                [] => 0.0,
                cut @ [lead, ..] if is_last && self.word.shape.cut > 0 => {
                    let goes_on = self.block.get(self.word.range.end) == Some(&b' ');
                    CUT[0]
                        + CUT[1] * cut.len() as f32
                        + if leads[usize::from(*lead)] { 0.0 } else { UNUSUAL_LEAD }
                        + if goes_on { CUT_BEFORE_A_SPACE } else { 0.0 }
                }
                &[lead @ 0xC2..=0xDF] if leads[usize::from(lead)] => {
                    let rest = chunks.peek().map_or("", |next| next.valid());
                    text.push(self.likeliest_with(lead, scorer, [&text, rest]));
                    LOST_TRAIL
                }
                [0xFF] => FILL,
                bad => invalid(bad.len()),
            };
        }
        bits + self.price(scorer, &text)
    }

    /// Of the characters that `lead` starts and whose trail is easily lost, the one that fits best
    /// between two texts.
    fn likeliest_with(self, lead: u8, scorer: &Scorer, [before, after]: [&str; 2]) -> char {
        let with =
            |trail: u8| char::from_u32(u32::from(lead & 0x1F) << 6 | u32::from(trail & 0x3F));
        let priced = |c: char| (self.price(scorer, &format!("{before}{c}{after}")), c);
        let best = INVISIBLE_BYTES
            .into_iter()
            .filter_map(with)
            .map(priced)
            .min_by(|one, other| one.0.total_cmp(&other.0));
        best.map_or(char::REPLACEMENT_CHARACTER, |it| it.1)
    }

    pub fn as_legacy(self, scorer: &Scorer, encoding: Encoding) -> f32 {
        let (mut text, mut bits) = (String::new(), 0.0);
        for token in tokens(encoding, self.bytes()) {
            text.extend(token.chars());
            bits += if token.is_invalid() { invalid(token.length) } else { 0.0 };
        }
        bits + self.price(scorer, &text)
    }

    pub fn as_patched(self, scorer: &Scorer, encoding: Encoding) -> f32 {
        let (mut text, mut bits) = (String::new(), PATCHED);
        let (patches, mut done) = (self.patches(encoding), self.word.range.start);
        if patches.iter().all(|patch| patch.1 != Encoding::UTF_8) {
            return NEVER;
        }
        for (range, encoding) in patches {
            text.extend(self.block[done..range.start].iter().copied().map(char::from));
            done = range.end;
            for token in tokens(encoding, &self.block[range]) {
                text.extend(token.chars());
                if token.is_invalid() {
                    bits += invalid(token.length);
                } else if encoding == Encoding::UTF_8 {
                    bits -= TRAIL_BONUS * (token.length - 1) as f32;
                }
            }
        }
        text.extend(self.block[done..self.word.range.end].iter().copied().map(char::from));
        bits + self.price(scorer, &text)
    }

    /// Whether its bad bytes may be what is left of a character that was overwritten. In a word of
    /// another script, so few are no letters of a code page.
    pub fn has_only_remnants(self) -> bool {
        let is_foreign = |c: char| c.is_alphabetic() && c > 'ÿ' && !is_latin(c);
        let chunks = || self.bytes().utf8_chunks();
        chunks().any(|chunk| chunk.valid().contains(is_foreign))
            && chunks().any(|chunk| chunk.invalid().first().is_some_and(|&byte| byte >= 0xC0))
            && chunks().map(|chunk| chunk.invalid().len()).sum::<usize>() <= LONGEST_REMNANT
    }

    pub fn may_pass_for_utf8(self) -> bool {
        super::chance::may_pass_for_utf8(self.bytes(), self.word.shape)
    }

    /// Whether it could be a Western word: mostly ASCII letters, and otherwise accented ones.
    pub fn looks_western(self) -> bool {
        let count = |wanted: fn(&u8) -> bool| self.bytes().iter().filter(|it| wanted(it)).count();
        let (accented, signs) = (count(|it| *it >= 0xC0), count(|it| (0x80..0xC0).contains(it)));
        signs <= 1 && accented + signs <= count(u8::is_ascii_alphabetic)
    }

    /// The word as stretches of valid UTF-8, and of `strays` between them.
    pub fn patches(self, strays: Encoding) -> Vec<(Range<usize>, Encoding)> {
        let (mut patches, Range { start: mut at, end }) = (Vec::new(), self.word.range.clone());
        // Double-byte text has short stretches of UTF-8 by chance.
        let least = if matches!(strays.codec(), Codec::Double(_)) { 6 } else { 1 };
        let valid_length = |at: usize| {
            let valid = self.block[at..end].utf8_chunks().next().map_or("", |chunk| chunk.valid());
            let high = valid.bytes().filter(|byte| !byte.is_ascii()).count();
            if high >= least { valid.len() } else { valid.bytes().take_while(u8::is_ascii).count() }
        };
        while at < end {
            let start = at;
            at += valid_length(at);
            if !self.block[start..at].is_ascii() {
                patches.push((start..at, Encoding::UTF_8));
            }
            let start = at;
            while at < end && (at == start || valid_length(at) == 0) {
                at += tokens(strays, &self.block[at..end]).next().map_or(1, |token| token.length);
            }
            patches.extend((start < at).then_some((start..at, strays)));
        }
        patches
    }

    fn price(self, scorer: &Scorer, text: &str) -> f32 {
        let Range { start, end } = self.word.range;
        let is_plain = |byte: &&u8| byte.is_ascii() && !b"\r\n".contains(byte);
        let before = self.block[..start].iter().rev().take(CONTEXT).take_while(is_plain).count();
        let mut scorer = scorer.clone();
        scorer.push(str::from_utf8(&self.block[start - before..start]).unwrap_or_default());
        let base = scorer.bits();
        let weighed = text.char_indices().nth(LONGEST_WEIGHED).map_or(text.len(), |it| it.0);
        scorer.push(&text[..weighed]);
        let next = self.block.get(end).filter(|byte| byte.is_ascii_graphic()).unwrap_or(&b' ');
        scorer.push(char::from(*next).encode_utf8(&mut [0; 4]));
        (scorer.bits() - base) * text.len().max(1) as f32 / weighed.max(1) as f32
    }
}

fn invalid(length: usize) -> f32 {
    INVALID[0] + INVALID[1] * length as f32
}
