//! How what is typed in a prompt is read.

use super::words::say;
use crate::encoding::Encoding;
use crate::escape::unescape_to_bytes;
use crate::scan::{Case, Pattern};
use crate::source::literal;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Syntax {
    /// By the look of it.
    #[default]
    Auto,
    Text,
    Hex,
    Escapes,
    AnyEncoding,
    Regex,
}

impl Syntax {
    /// The one that follows it in `order`, going round.
    pub fn next_in(self, order: &[Self]) -> Self {
        let index = order.iter().position(|&syntax| syntax == self).unwrap_or(0);
        order[(index + 1) % order.len()]
    }

    pub fn name(self) -> String {
        match self {
            Self::Auto | Self::Text => say!("syntax-text"),
            Self::Hex => say!("syntax-hex"),
            Self::Escapes => say!("syntax-escapes"),
            Self::AnyEncoding => say!("syntax-any"),
            Self::Regex => say!("syntax-regex"),
        }
    }
}

/// A line for the search or the scratch pad.
#[derive(Clone, Default)]
pub struct Typed {
    pub text: String,
    pub syntax: Syntax,
}

impl Typed {
    /// `cafe` and `2024` are text; `E4 B8`, `e4b8ad`, `0xE4` and `E4??AD` are hex.
    fn looks_like_hex(&self) -> bool {
        let text = self.text.trim();
        let has = |test: fn(char) -> bool| text.contains(test);
        let is_spaced = text.split(' ').all(|word| word.len() == 2) && text.len() > 2;
        let is_marked = text.starts_with("0x") || text.starts_with("\\x") || text.contains("??");
        let is_mixed =
            has(|c| c.is_ascii_digit()) && has(|c| c.is_ascii_alphabetic()) && text.len() >= 4;
        let is_hex =
            literal::hex_pattern(text).is_ok_and(|bytes| bytes.iter().any(Option::is_some));
        is_hex && !text.contains(['%', '-']) && (is_spaced || is_marked || is_mixed)
    }

    pub fn search_syntax(&self) -> Syntax {
        match self.syntax {
            Syntax::Auto if self.looks_like_hex() => Syntax::Hex,
            Syntax::Auto => Syntax::Text,
            chosen => chosen,
        }
    }

    pub fn scratch_syntax(&self) -> Syntax {
        match self.search_syntax() {
            Syntax::Text
                if self.syntax == Syntax::Auto && unescape_to_bytes(&self.text).is_some() =>
            {
                Syntax::Escapes
            }
            other => other,
        }
    }

    /// The text, with `U+4E2D` read as the character.
    fn characters(&self) -> String {
        let values = literal::code_points(&self.text).filter(|_| self.syntax != Syntax::Text);
        values
            .and_then(|values| values.into_iter().map(char::from_u32).collect())
            .unwrap_or_else(|| self.text.clone())
    }

    pub fn pattern(&self, encoding: Encoding) -> anyhow::Result<Pattern> {
        Ok(match self.search_syntax() {
            Syntax::Hex => Pattern::bytes(literal::hex_pattern(&self.text)?)?,
            Syntax::AnyEncoding => Pattern::text_in_any_encoding(&self.characters())?,
            Syntax::Regex => {
                // The capital of an escape such as \S is no letter to look for.
                let letters = self
                    .text
                    .split('\\')
                    .enumerate()
                    .flat_map(|(index, part)| part.chars().skip(index.min(1)));
                Pattern::regex(&self.text, Case::by_look(&letters.collect::<String>()))?
            }
            _ => Pattern::text(&self.characters(), encoding, Case::by_look(&self.text))?,
        })
    }

    /// The scratch line's bytes, and their encoding unless it is to be detected.
    pub fn bytes(&self, chosen: Option<Encoding>) -> anyhow::Result<(Vec<u8>, Option<Encoding>)> {
        let unescaped =
            || unescape_to_bytes(&self.text).filter(|_| self.scratch_syntax() == Syntax::Escapes);
        if self.scratch_syntax() == Syntax::Hex {
            return Ok((literal::hex_bytes(&self.text)?, chosen));
        }
        if let Some(run) = unescaped() {
            return Ok((run.bytes, run.encoding.or(chosen)));
        }
        let text = self.characters();
        let encoded =
            chosen.and_then(|encoding| Some((encoding.encode(&text).ok()?, Some(encoding))));
        Ok(encoded.unwrap_or((text.into_bytes(), Some(Encoding::UTF_8))))
    }
}

/// A typed path, with `~/` for the home folder.
pub fn path(text: &str) -> std::path::PathBuf {
    let in_home = text.trim().strip_prefix("~/").zip(std::env::home_dir());
    in_home.map_or(text.trim().into(), |(rest, home)| home.join(rest))
}

#[derive(Debug, PartialEq, Eq)]
pub enum Destination {
    Offset(u64),
    Line(u64),
}

/// Reads `0x1f0`, `496`, a sum such as `0x12040+16`, `+16` from the cursor, `50%` or `L120`.
pub fn destination(text: &str, cursor: u64, size: u64) -> Result<Destination, String> {
    let text = text.trim();
    let unknown = || say!("place-unknown", text);
    let number = |digits: &str| literal::number(digits).map_err(|_| unknown());
    let last = size.saturating_sub(1);
    let offset = if let Some(line) = text.strip_prefix(['L', 'l']) {
        return Ok(Destination::Line(number(line)?.max(1)));
    } else if let Some(percent) = text.strip_suffix('%') {
        let share =
            percent.trim().parse::<f64>().ok().filter(|share| (0.0..=100.0).contains(share));
        ((size as f64 * share.ok_or_else(unknown)? / 100.0) as u64).min(last)
    } else {
        let is_relative = text.starts_with(['+', '-']);
        let mut sum = if is_relative { i128::from(cursor) } else { 0 };
        for term in text.replace('-', "+-").split('+').skip(is_relative.into()) {
            sum += match term.strip_prefix('-') {
                Some(digits) => -i128::from(number(digits)?),
                None => i128::from(number(term)?),
            };
        }
        let sum = if is_relative { sum.clamp(0, last.into()) } else { sum };
        u64::try_from(sum).map_err(|_| unknown())?
    };
    if offset > last {
        return Err(say!("place-past-end", text, last = format!("0x{last:X}")));
    }
    Ok(Destination::Offset(offset))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_in_every_form() {
        let offsets = ["0x1f0", " 496 ", "+16", "-160", "50%", "100%", "0x100 + 16-2", "-8+1"]
            .map(|text| destination(text, 100, 1000));
        assert_eq!(
            offsets,
            [496, 496, 116, 0, 500, 999, 270, 93].map(|offset| Ok(Destination::Offset(offset)))
        );
        assert_eq!(destination("l120", 0, 1), Ok(Destination::Line(120)));
        assert!(
            ["1000", "x", "NaN%", "L", "1+", "1-2"]
                .iter()
                .all(|text| destination(text, 0, 1000).is_err())
        );
    }

    #[test]
    fn a_line_is_read_by_its_look() {
        let syntax =
            |text: &str| Typed { text: text.to_owned(), syntax: Syntax::Auto }.scratch_syntax();
        assert_eq!(["E4 B8", "e4b8ad", r"\xe4", "e4??ad"].map(syntax), [Syntax::Hex; 4]);
        assert_eq!(["cafe", "2024", "2024-01", "??", "U+4E2D"].map(syntax), [Syntax::Text; 5]);
        assert_eq!(["%B4%BA", r"\u4e2d"].map(syntax), [Syntax::Escapes; 2]);
    }
}
