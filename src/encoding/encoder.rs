//! Text to bytes. A character is written only if it reads back as itself.

use super::decoder::State;
use super::double_byte::{BIG5_SEQUENCES, Family, web_bytes, web_char};
use super::{Codec, Encoding, hz, iso2022_jp, iso2022_kr, utf7};

/// A character that an encoding cannot hold.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{encoding} has no U+{:04X}", u32::from(*.character))]
#[non_exhaustive]
pub struct Unencodable {
    /// The character.
    pub character: char,
    /// The encoding that lacks it.
    pub encoding: Encoding,
    /// What lax encoders silently turn it into, as `\` for `¥` in Shift_JIS.
    pub becomes: Option<char>,
}

#[derive(Clone, Copy)]
pub struct Encoder {
    encoding: Encoding,
    codec: Codec,
    state: State,
}

impl Encoder {
    /// Plain `UTF-16` and its kin are written little-endian. No BOM is written.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, codec: encoding.codec(), state: State::default() }
    }

    pub fn codec(&self) -> Codec {
        self.codec
    }

    /// Writes one character, or nothing if the encoding lacks it.
    #[inline]
    pub fn push(&mut self, c: char, out: &mut Vec<u8>) -> Option<()> {
        match self.codec {
            Codec::Utf8 => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Codec::Ucs2(_) if c.len_utf16() > 1 => return None,
            Codec::Utf16(order) | Codec::Ucs2(order) => {
                for &mut unit in c.encode_utf16(&mut [0; 2]) {
                    out.extend_from_slice(&order.unit_bytes(unit));
                }
            }
            Codec::Utf32(order) => out.extend_from_slice(&order.word_bytes(c.into())),
            Codec::Single(page) => out.push(page.byte(c)?),
            Codec::Double(set) => {
                let code = set.code(c)?;
                let padding = (code.leading_zeros() as usize / 8).min(3);
                out.extend_from_slice(&code.to_be_bytes()[padding..]);
            }
            Codec::Utf7 => utf7::encode(c, &mut self.state, out),
            Codec::Iso2022Jp => iso2022_jp::encode(c, &mut self.state, out)?,
            Codec::Iso2022Kr => iso2022_kr::encode(c, &mut self.state, out)?,
            Codec::Hz => hz::encode(c, &mut self.state, out)?,
            Codec::Table(table) => table.encode(c.encode_utf8(&mut [0; 4]), out)?,
        }
        Some(())
    }

    /// The most characters that one code starting with `c` stands for.
    #[inline]
    pub fn longest_sequence_from(&self, c: char) -> usize {
        match self.codec {
            Codec::Double(set) if set.family() == Family::Big5 && matches!(c, 'Ê' | 'ê') => 2,
            Codec::Table(table) => table.longest_sequence_from(c),
            _ => 1,
        }
    }

    /// Whether the bytes for a character can depend on its neighbours.
    pub fn needs_context(&self) -> bool {
        match self.codec {
            Codec::Double(set) => set.family() == Family::Big5,
            Codec::Table(_) => true,
            codec => codec.is_stateful(),
        }
    }

    /// Writes the longest start of `text` that has one code, and returns that start.
    pub fn push_longest<'a>(&mut self, text: &'a str, out: &mut Vec<u8>) -> Option<&'a str> {
        let first = text.chars().next()?;
        let longest = self.longest_sequence_from(first);
        if longest > 1 {
            let ends = text.char_indices().take(longest).skip(1).map(|(at, c)| at + c.len_utf8());
            let starts: Vec<&str> = ends.map(|end| &text[..end]).collect();
            let written = starts.into_iter().rev().find(|&start| match self.codec {
                Codec::Table(table) => table.encode(start, out).is_some(),
                _ => BIG5_SEQUENCES.iter().find(|sequence| sequence.1 == start).is_some_and(
                    |(code, _)| {
                        out.extend(code);
                        true
                    },
                ),
            });
            if written.is_some() {
                return written;
            }
        }
        self.push(first, out).map(|()| &text[..first.len_utf8()])
    }

    /// Writes `text` up to the first character that the encoding lacks.
    pub fn push_str(&mut self, mut text: &str, out: &mut Vec<u8>) -> Result<(), Unencodable> {
        while let Some(c) = text.chars().next() {
            let written = self.push_longest(text, out).ok_or_else(|| self.lacks(c))?;
            text = &text[written.len()..];
        }
        Ok(())
    }

    /// Returns a stateful encoding to its initial mode.
    pub fn finish(&mut self, out: &mut Vec<u8>) {
        match self.codec {
            Codec::Utf7 => utf7::finish(&mut self.state, out),
            Codec::Iso2022Jp => iso2022_jp::finish(&mut self.state, out),
            Codec::Iso2022Kr => iso2022_kr::finish(&mut self.state, out),
            Codec::Hz => hz::finish(&mut self.state, out),
            _ => {}
        }
    }

    /// The error for a character that [`Self::push`] refused.
    pub fn lacks(&self, character: char) -> Unencodable {
        let web = match self.codec {
            Codec::Double(set) => set.family().web(),
            Codec::Iso2022Jp => Some(encoding_rs::ISO_2022_JP),
            _ => None,
        };
        let read_back = web.and_then(|web| web_char(web, &web_bytes(web, character)?));
        let becomes = read_back.filter(|&other| other != character);
        Unencodable { character, encoding: self.encoding, becomes }
    }
}
