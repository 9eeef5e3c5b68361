//! Text to bytes. A character is written only if it reads back as itself, or in one of the
//! spellings of [`super::spelling`].

use super::double_byte::{web_bytes, web_char};
use super::mapping::{Sequence, push_code};
use super::shifted_ebcdic::ShiftedEbcdic;
use super::state::State;
use super::utf8_kin::surrogate_bytes;
use super::{Codec, Encoding, Utf8Kin, hz, spelling, utf7, utf8_mac};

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

/// Equal encoders write the same bytes from here on.
impl PartialEq for Encoder {
    fn eq(&self, other: &Self) -> bool {
        (self.encoding, self.state) == (other.encoding, other.state)
    }
}

impl Encoder {
    /// Plain `UTF-16` and its kin are written little-endian. No BOM is written.
    pub fn new(encoding: Encoding) -> Self {
        Self { encoding, codec: encoding.codec(), state: State::default() }
    }

    pub fn encoding(&self) -> Encoding {
        self.encoding
    }

    pub fn codec(&self) -> Codec {
        self.codec
    }

    /// Writes one character, or nothing if the encoding lacks it.
    #[inline]
    pub fn push(&mut self, c: char, out: &mut Vec<u8>) -> Option<()> {
        self.push_exact(c, out).or_else(|| self.push_respelled(c, out))
    }

    /// As [`Self::push`], but only if the bytes read back as exactly this character.
    #[inline(always)]
    pub fn push_exact(&mut self, c: char, out: &mut Vec<u8>) -> Option<()> {
        let state = &mut self.state;
        match self.codec {
            Codec::Utf8 => out.extend_from_slice(c.encode_utf8(&mut [0; 4]).as_bytes()),
            Codec::Ucs2(_) if c.len_utf16() > 1 => return None,
            Codec::Utf16(order) | Codec::Ucs2(order) => {
                for &mut unit in c.encode_utf16(&mut [0; 2]) {
                    out.extend_from_slice(&order.unit_bytes(unit));
                }
            }
            Codec::Utf16TextMode => {
                for byte in c.encode_utf16(&mut [0; 2]).iter().flat_map(|unit| unit.to_le_bytes()) {
                    out.extend((byte == b'\n').then_some(b'\r').into_iter().chain([byte]));
                }
            }
            Codec::Utf32(order) => out.extend_from_slice(&order.word_bytes(c.into())),
            Codec::Utf8Kin(kin) => kin.encode(c, out),
            Codec::Utf8Mac => utf8_mac::encode(c, out),
            Codec::Single(page) => out.push(page.byte(c)?),
            Codec::Double(set) => set.encode(c, out)?,
            Codec::Utf7 => utf7::MAIL.encode(c, state, out),
            Codec::Utf7Imap => utf7::IMAP.encode(c, state, out),
            Codec::Iso2022(variant) => variant.encode(c, state, out)?,
            Codec::Hz => hz::encode(c, state, out)?,
            Codec::ShiftedEbcdic(page) => page.encode(c, state, out)?,
            Codec::Table(table) => table.encode(c.encode_utf8(&mut [0; 4]), out)?,
        }
        Some(())
    }

    /// Writes characters until one is lacking, or may start a sequence. Returns how many.
    pub fn push_chars(&mut self, chars: &[char], out: &mut Vec<u8>) -> usize {
        let mut chars = chars;
        if !self.sequences().is_empty() {
            // Every sequence ends with an accent, a tone letter or the kana's ring.
            let may_end_sequence = |c: &char| matches!(c, '\u{2E5}'..='\u{36F}' | '\u{309A}');
            let mut end = chars.iter().skip(1).position(may_end_sequence).unwrap_or(chars.len());
            if end == chars.len()
                && chars.last().is_some_and(|&c| self.longest_sequence_from(c) > 1)
            {
                end -= 1;
            }
            chars = &chars[..end];
        }
        let mut own = *self;
        // A loop of its own spares each of the first ones a choice among all codecs.
        let count = match self.codec {
            Codec::ShiftedEbcdic(page) => page.encode_all(chars, &mut own.state, out),
            Codec::Utf7 => utf7::MAIL.encode_all(chars, &mut own.state, out),
            Codec::Utf7Imap => utf7::IMAP.encode_all(chars, &mut own.state, out),
            Codec::Double(set) => chars.iter().map_while(|&c| set.encode(c, out)).count(),
            _ => chars.iter().map_while(|&c| own.push_exact(c, out)).count(),
        };
        *self = own;
        count
    }

    #[cold]
    fn push_respelled(&mut self, c: char, out: &mut Vec<u8>) -> Option<()> {
        // Vietnamese pages have the acute as a mark of its own, and the Hebrew one the dagesh.
        if let Codec::Single(page) = self.codec
            && page.byte('\u{301}').or(page.byte('\u{5BC}')).is_some()
        {
            let bytes =
                |text: String| text.chars().map(|c| page.byte(c)).collect::<Option<Vec<_>>>();
            return spelling::with_separate_marks(c).find_map(bytes).map(|bytes| out.extend(bytes));
        }
        let other = spelling::other_jis_reading(c).filter(|_| self.encoding.is_japanese())?;
        self.push_exact(other, out)
    }

    /// Writes a surrogate that is not half of a pair, where the encoding has bytes for one.
    pub fn push_lone_surrogate(&mut self, unit: u16, out: &mut Vec<u8>) -> Option<()> {
        match self.codec {
            Codec::Utf16(order) => out.extend(order.unit_bytes(unit)),
            Codec::Utf8Kin(Utf8Kin::Wtf8 | Utf8Kin::Modified) => out.extend(surrogate_bytes(unit)),
            _ => return None,
        }
        Some(())
    }

    /// The codes of a built-in encoding that stand for two characters.
    pub fn sequences(&self) -> &'static [Sequence] {
        match self.codec {
            Codec::Double(set) => set.sequences(),
            Codec::Iso2022(variant) => variant.sequences(),
            Codec::ShiftedEbcdic(page) => page.sequences(),
            _ => &[],
        }
    }

    /// The most characters that one code starting with `c` stands for.
    #[inline]
    pub fn longest_sequence_from(&self, c: char) -> usize {
        match self.codec {
            Codec::Table(table) => table.longest_sequence_from(c),
            _ => 1 + usize::from(self.sequences().iter().any(|known| known.1.starts_with(c))),
        }
    }

    /// Whether the bytes for a character can depend on its neighbours.
    pub fn needs_context(&self) -> bool {
        self.codec.is_stateful()
            || matches!(self.codec, Codec::Table(_))
            || !self.sequences().is_empty()
    }

    /// Writes the longest start of `text` that has one code, and returns that start.
    pub fn push_longest<'a>(&mut self, text: &'a str, out: &mut Vec<u8>) -> Option<&'a str> {
        let first = text.chars().next()?;
        let longest = self.longest_sequence_from(first);
        if longest > 1 {
            let ends = text.char_indices().take(longest).skip(1).map(|(at, c)| at + c.len_utf8());
            let starts: Vec<&str> = ends.map(|end| &text[..end]).collect();
            let written =
                starts.into_iter().rfind(|start| self.push_sequence(start, out).is_some());
            if written.is_some() {
                return written;
            }
        }
        self.push(first, out).map(|()| &text[..first.len_utf8()])
    }

    fn push_sequence(&mut self, text: &str, out: &mut Vec<u8>) -> Option<()> {
        if let Codec::Table(table) = self.codec {
            return table.encode(text, out);
        }
        let &(code, _) = self.sequences().iter().find(|sequence| sequence.1 == text)?;
        match self.codec {
            Codec::Iso2022(variant) => variant.encode_sequence(code, &mut self.state, out),
            Codec::ShiftedEbcdic(_) => ShiftedEbcdic::write(code, &mut self.state, out),
            _ => push_code(code, out),
        }
        Some(())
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
        let state = &mut self.state;
        match self.codec {
            Codec::Utf7 => utf7::MAIL.finish(state, out),
            Codec::Utf7Imap => utf7::IMAP.finish(state, out),
            Codec::Iso2022(variant) => variant.finish(state, out),
            Codec::Hz => hz::finish(state, out),
            Codec::ShiftedEbcdic(_) => state.shift(false, out),
            _ => {}
        }
    }

    /// The error for a character that [`Self::push`] refused.
    pub fn lacks(&self, character: char) -> Unencodable {
        let web = match self.codec {
            Codec::Double(set) if set.is_usual() => set.family().web(),
            Codec::Iso2022(_) if self.encoding.is_japanese() => Some(encoding_rs::ISO_2022_JP),
            _ => None,
        };
        let read_back = web.and_then(|web| web_char(web, &web_bytes(web, character)?));
        let becomes = read_back.filter(|&other| other != character);
        Unencodable { character, encoding: self.encoding, becomes }
    }
}
