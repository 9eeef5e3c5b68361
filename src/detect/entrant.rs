//! One reading in a contest, and what the bytes so far cost in it.

use std::ops::Range;

use super::dictionary::Dictionary;
use super::quoted::{Gaps, Quotation};
use crate::encoding::{Codec, Decoder, Encoding, Reason, TokenKind};
use crate::language::Scorer;

/// Each byte of an invalid sequence, on top of the U+FFFD that it reads as.
const INVALID_BYTE: f32 = 9.0;
/// In place of that U+FFFD, when the input ends inside a character.
const CUT_OFF: f32 = 7.0;
/// Legacy bytes rarely have UTF-8's shape, while UTF-8 often holds text as odd as mojibake.
const UTF8_TRAIL_BONUS: f32 = 5.0;
const BINARY_PRIOR: f32 = 10.0;
/// For a byte of binary data: any, one that a table of numbers would have there, and one of a fill.
const BINARY_BYTE: [f32; 3] = [8.6, 2.5, 1.0];
/// Nearly every text file ends with a line feed, and few wide characters end with its byte.
const SWALLOWED_LINE_FEED: f32 = 14.0;

pub struct Entrant {
    /// The encodings that give this reading, the likeliest first; none for binary data.
    pub encodings: Vec<Encoding>,
    pub bits: f32,
    /// `None` takes the bytes for binary data.
    reader: Option<(Decoder, Scorer)>,
    /// Bits besides those of the text.
    surcharge: f32,
    quotation: Option<Quotation>,
    dictionary: Option<Dictionary>,
}

impl Entrant {
    /// `prior` is the cost of the encodings before any byte is seen.
    pub fn text(encodings: Vec<Encoding>, prior: f32, scorer: Scorer) -> Self {
        let reader = Some((Decoder::new(encodings[0], &[]), scorer));
        let quotation = Quotation::new(&encodings, prior);
        let dictionary = matches!(encodings[0].codec(), Codec::Double(_)).then(Dictionary::default);
        Self { encodings, bits: 0.0, reader, surcharge: prior, quotation, dictionary }
    }

    pub fn binary() -> Self {
        let (encodings, surcharge) = (Vec::new(), BINARY_PRIOR);
        Self { encodings, bits: 0.0, reader: None, surcharge, quotation: None, dictionary: None }
    }

    /// Reads a `round` of the bytes as words. `text` is room to work in.
    pub fn read(&mut self, bytes: &[u8], round: Range<usize>, text: &mut String) {
        let Some((decoder, scorer)) = &mut self.reader else {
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
        scorer.push(text);
        self.bits = self.surcharge + scorer.bits();
    }

    /// Takes the bytes so far for a list of rare characters, if they are cheaper so than as words.
    /// `text` is what the last round read as.
    pub fn or_listed(&mut self, text: &str) {
        self.dictionary.iter_mut().for_each(|it| it.read(text));
        self.bits -= self.saved_as_list();
    }

    /// Its price if it may not be a list.
    pub fn bits_as_words(&self) -> f32 {
        self.bits + self.saved_as_list()
    }

    fn saved_as_list(&self) -> f32 {
        self.dictionary.as_ref().map_or(0.0, Dictionary::saved)
    }

    /// Takes the bytes so far for quoted characters, if they are cheaper so than as words.
    pub fn or_quoted(&mut self, gaps: &Gaps) {
        if let Some(quotation) = &mut self.quotation {
            self.bits = self.bits.min(quotation.bits(gaps));
        }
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
