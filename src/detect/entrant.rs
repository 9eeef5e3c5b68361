//! One reading in a contest, and what the bytes so far cost in it.

use std::ops::Range;

use crate::encoding::{Codec, Decoder, Encoding, Reason, TokenKind};
use crate::language::{Mixture, Scorer, has_word, is_letter};

/// Each byte of an invalid sequence, on top of the U+FFFD that it reads as.
const INVALID_BYTE: f32 = 9.0;
/// For a text to be damaged at all.
const FIRST_FAULT: f32 = 12.0;
/// In place of that U+FFFD, when the input ends inside a character.
const CUT_OFF: f32 = 7.0;
/// Legacy bytes rarely have UTF-8's shape, while UTF-8 often holds text as odd as mojibake.
const UTF8_TRAIL_BONUS: f32 = 5.0;
const BINARY_PRIOR: f32 = 10.0;
/// For a byte of binary data: any, one that a table of numbers would have there, and one of a fill.
const BINARY_BYTE: [f32; 3] = [8.6, 2.5, 1.0];
/// Nearly every text file ends with a line feed, and few wide characters end with its byte.
const SWALLOWED_LINE_FEED: f32 = 14.0;

/// What holds for all entrants of one contest.
#[derive(Clone, Copy)]
pub struct Terms {
    /// Whether all read ASCII alike. Only then are the same words repeats in every reading.
    pub shares_ascii: bool,
    /// What a reading pays if its text is of another kind than prose.
    pub not_prose: f32,
}

pub struct Entrant {
    /// The encodings that give this reading, the likeliest first; none for binary data.
    pub encodings: Vec<Encoding>,
    pub bits: f32,
    /// `None` takes the bytes for binary data.
    reader: Option<(Decoder, Mixture)>,
    /// Bits besides those of the text.
    surcharge: f32,
    is_damaged: bool,
    /// What it pays unless its text is prose with a word beyond ASCII. A gain is only for signs.
    without_words: f32,
    /// Whether its text has such a word, and any letter beyond ASCII.
    has_word: bool,
    has_letter: bool,
}

impl Entrant {
    /// `prior` is the cost of the encodings before any byte is seen.
    pub fn text(encodings: Vec<Encoding>, prior: f32, without_words: f32, prose: Scorer) -> Self {
        let reader = Some((Decoder::new(encodings[0], &[]), Mixture::new(prose)));
        Self {
            encodings,
            reader,
            surcharge: prior,
            without_words,
            has_word: without_words.is_infinite(),
            ..Self::binary()
        }
    }

    pub fn binary() -> Self {
        Self {
            encodings: Vec::new(),
            bits: 0.0,
            reader: None,
            surcharge: BINARY_PRIOR,
            is_damaged: false,
            without_words: 0.0,
            has_word: false,
            has_letter: false,
        }
    }

    /// Reads a `round` of the bytes. `text` is room to work in.
    pub fn read(&mut self, bytes: &[u8], round: Range<usize>, terms: Terms, text: &mut String) {
        let Some((decoder, mixture)) = &mut self.reader else {
            self.surcharge += round.map(|at| binary_cost(&bytes[..=at])).sum::<f32>();
            self.bits = self.surcharge;
            return;
        };
        let is_utf8 = matches!(decoder.codec(), Codec::Utf8);
        text.clear();
        while decoder.offset() < round.end as u64 {
            // Most entrants are code pages, which need no tokens for their ordinary characters.
            if let Codec::Single(page) = decoder.codec()
                && let Some(character) = page.char(bytes[decoder.offset() as usize])
                && character != '\u{85}'
            {
                text.push(character);
                decoder.skip(1);
                continue;
            }
            let token = decoder.next(&bytes[decoder.offset() as usize..]);
            match token.kind {
                // EBCDIC's line end.
                TokenKind::Char('\u{85}') if bytes[token.offset as usize] == 0x15 => {
                    text.push('\n')
                }
                TokenKind::Char(character) => text.push(character),
                TokenKind::Invalid(Reason::Truncated | Reason::OddFinalByte) => {
                    self.surcharge += CUT_OFF
                }
                TokenKind::Invalid(_) => {
                    self.is_damaged = true;
                    token.push_lossy(text)
                }
                _ => token.push_lossy(text),
            }
            if token.is_invalid() {
                self.surcharge += INVALID_BYTE * token.length as f32;
            } else if is_utf8 {
                self.surcharge -= UTF8_TRAIL_BONUS * (token.length - 1) as f32;
            }
        }
        let is_wide = matches!(decoder.codec(), Codec::Utf16(_));
        if is_wide && round.end == bytes.len() && bytes.ends_with(b"\n") && !bytes.contains(&0) {
            self.surcharge += SWALLOWED_LINE_FEED;
        }
        mixture.push(text);
        self.has_word = self.has_word || has_word(text);
        self.has_letter = self.has_letter || text.contains(|c: char| !c.is_ascii() && is_letter(c));
        let bits = mixture.bits();
        let fee = self.without_words.max(0.0);
        let as_prose = match (self.has_word, self.has_letter) {
            (true, _) => bits.as_prose,
            (false, true) => bits.as_prose + fee,
            (false, false) => bits.as_prose + self.without_words,
        };
        let as_other_kind = bits.least + fee + terms.not_prose;
        let repeats = if terms.shares_ascii { 0.0 } else { mixture.prose().bits() - bits.as_prose };
        self.bits = self.surcharge
            + if self.is_damaged { FIRST_FAULT } else { 0.0 }
            + as_prose.min(as_other_kind)
            + repeats;
    }
}

/// The bits for the last of `bytes` as binary data.
fn binary_cost(bytes: &[u8]) -> f32 {
    let [any, expected, fill] = BINARY_BYTE;
    match *bytes {
        [.., a, b, c, d, e, f] if [a, b] == [c, d] && [c, d] == [e, f] => fill,
        [.., 0] => expected,
        // Tables of numbers repeat their high bytes.
        [.., earlier, _, _, _, last] if earlier == last => expected,
        _ => any,
    }
}
