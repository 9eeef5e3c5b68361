//! The plain path of conversion: one token, and what stands in for it where it cannot be written.

use super::policy::{Losses, Obstacle, OnError, Policy};
use super::transliterate::spellings;
use crate::encoding::{Codec, Decoder, Encoder, Token, TokenKind};
use crate::scan::chunks::Chunk;

/// The encoder's state between tokens.
#[derive(Clone, Copy, PartialEq)]
pub struct Writer {
    pub encoder: Encoder,
    /// Coming characters that the last code already stands for.
    pub written_ahead: usize,
}

pub struct Step<'a> {
    pub chunk: &'a Chunk<'a>,
    pub token: Token,
    pub after: &'a Decoder,
    pub policy: Policy,
}

impl Step<'_> {
    #[inline]
    pub fn write(
        &self,
        writer: &mut Writer,
        out: &mut Vec<u8>,
        losses: &mut Losses,
    ) -> Result<(), Obstacle> {
        if self.token.is_invalid() && self.write_lone_surrogate(&mut writer.encoder, out).is_none()
        {
            losses.invalid += 1;
            let subject = self.chunk.subject(self.token);
            let escaped = || subject.bytes().iter().map(|byte| format!("\\x{byte:02X}")).collect();
            if substitute(self.policy.on_error, escaped, &mut writer.encoder, out).is_none() {
                return subject.fault().map_or(Ok(()), |fault| Err(Obstacle::Invalid(fault)));
            }
        }
        for (index, c) in self.token.chars().enumerate() {
            if writer.written_ahead > 0 {
                writer.written_ahead -= 1;
            } else if self.write_char(index, c, writer, out).is_none() {
                self.write_lacking(index, c, writer, out, losses)?;
            }
        }
        Ok(())
    }

    #[inline]
    fn write_char(
        &self,
        index: usize,
        c: char,
        writer: &mut Writer,
        out: &mut Vec<u8>,
    ) -> Option<()> {
        let longest = writer.encoder.longest_sequence_from(c);
        if longest == 1 {
            return writer.encoder.push(c, out);
        }
        let text: String = self.chars_from(index).take(longest).collect();
        writer.written_ahead = writer.encoder.push_longest(&text, out)?.chars().count() - 1;
        Some(())
    }

    /// The token's characters from this one on, and those of the valid tokens after it.
    fn chars_from(&self, index: usize) -> impl Iterator<Item = char> {
        let later = self.after.tokens(self.chunk.from(self.token.end()));
        let later = later.take_while(|token| !token.is_invalid());
        self.token.chars().skip(index).chain(later.flat_map(|token| token.chars()))
    }

    /// WTF-8 and Java's UTF-8 exist to carry any UTF-16, so between these nothing is lost.
    fn write_lone_surrogate(&self, encoder: &mut Encoder, out: &mut Vec<u8>) -> Option<()> {
        let (TokenKind::Invalid(reason), from) = (self.token.kind, self.after.codec()) else {
            return None;
        };
        if !matches!((from, encoder.codec()), (Codec::Utf8Kin(_), _) | (_, Codec::Utf8Kin(_))) {
            return None;
        }
        let unit = from.lone_surrogate(reason, self.chunk.subject(self.token).bytes())?;
        encoder.push_lone_surrogate(unit, out)
    }

    fn write_lacking(
        &self,
        index: usize,
        c: char,
        Writer { encoder, written_ahead }: &mut Writer,
        out: &mut Vec<u8>,
        losses: &mut Losses,
    ) -> Result<(), Obstacle> {
        let mut on_error = self.policy.on_error;
        if self.policy.transliterate {
            let mut spellings = spellings(c, self.chars_from(index).nth(1));
            if let Some((_, ahead)) = spellings.find(|it| push_whole(&it.0, encoder, out).is_some())
            {
                *written_ahead = ahead;
                losses.transliterated += 1 + ahead as u64;
                return Ok(());
            }
            // iconv's //TRANSLIT never stops at a character.
            on_error = if on_error == OnError::Stop { OnError::Replace } else { on_error };
        }
        losses.lacking += 1;
        let escaped = || match u32::from(c) {
            code @ ..=0xFFFF => format!("\\u{code:04X}"),
            code => format!("\\U{code:08X}"),
        };
        substitute(on_error, escaped, encoder, out)
            .ok_or_else(|| Obstacle::Lacking(encoder.lacks(c)))
    }
}

/// `None` means stop: as asked, or because the target lacks the substitute too.
fn substitute(
    on_error: OnError,
    escaped: impl FnOnce() -> String,
    encoder: &mut Encoder,
    out: &mut Vec<u8>,
) -> Option<()> {
    match on_error {
        OnError::Stop => None,
        OnError::Skip => Some(()),
        OnError::Replace => {
            encoder.push(char::REPLACEMENT_CHARACTER, out).or_else(|| encoder.push('?', out))
        }
        OnError::Escape => push_whole(&escaped(), encoder, out),
    }
}

fn push_whole(text: &str, encoder: &mut Encoder, out: &mut Vec<u8>) -> Option<()> {
    let (before, length) = (*encoder, out.len());
    let pushed = encoder.push_str(text, out).ok();
    if pushed.is_none() {
        *encoder = before;
        out.truncate(length);
    }
    pushed
}
