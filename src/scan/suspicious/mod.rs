//! Valid text that causes trouble: invisible characters, look-alike letters, mixed line endings.

mod calm;
mod words;

use std::ops::Range;

use unicode_properties::UnicodeEmoji;
use unicode_script::Script;

use super::chunks::Chunk;
use super::validate::CALM_DISTANCE;
use crate::encoding::{Encoding, Group, Token, TokenKind};
use crate::explain::glyph::{Look, look};
use crate::explain::properties::{describe, is_noncharacter};
use crate::messages::{Phrase, phrase};
use words::Words;

/// Longer runs of letters are judged in pieces of this size.
const LONGEST_WORD: usize = 48;
/// How far before a place a scan must start, and past it go on, to judge it as a whole scan does.
pub const CONTEXT: u64 = 4 * LONGEST_WORD as u64 + 64;
/// A flag such as Scotland's is 🏴, up to six tag letters and a cancel tag.
const LONGEST_FLAG_TAG: u8 = 7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LineEnd {
    Lf,
    CrLf,
    Cr,
}

impl LineEnd {
    pub fn text(self) -> &'static str {
        match self {
            Self::Lf => "\n",
            Self::CrLf => "\r\n",
            Self::Cr => "\r",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Kind {
    Bidi,
    Invisible,
    InnerBom,
    C1Control,
    Control,
    Replacement,
    Noncharacter,
    /// In a word of this script.
    LookAlike(Script),
    LineEnd {
        found: LineEnd,
        first: LineEnd,
    },
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suspicion {
    pub range: Range<u64>,
    character: char,
    kind: Kind,
}

impl Suspicion {
    pub fn reason(&self) -> &'static str {
        match self.kind {
            Kind::Bidi => "bidi-control",
            Kind::Invisible => "invisible",
            Kind::InnerBom => "inner-bom",
            Kind::C1Control => "c1-control",
            Kind::Control => "control",
            Kind::Replacement => "replacement-character",
            Kind::Noncharacter => "noncharacter",
            Kind::LookAlike(_) => "look-alike",
            Kind::LineEnd { .. } => "mixed-line-endings",
        }
    }

    pub fn message(&self) -> String {
        self.phrase().to_string()
    }

    pub fn phrase(&self) -> Phrase {
        let it = describe(self.character);
        match self.kind {
            Kind::Bidi => phrase!("suspicious-bidi", it),
            Kind::Invisible => phrase!("suspicious-invisible", it),
            Kind::InnerBom => phrase!("suspicious-bom", it),
            Kind::C1Control => phrase!("suspicious-c1", it),
            Kind::Control => phrase!("suspicious-control", it),
            Kind::Replacement => phrase!("suspicious-replacement", it),
            Kind::Noncharacter => phrase!("suspicious-noncharacter", it),
            Kind::LookAlike(script) => {
                phrase!("suspicious-look-alike", it, script = Phrase::term(script.full_name()))
            }
            Kind::LineEnd { found, first } => {
                let [found, first] = [found, first].map(|end| format!("{end:?}").to_uppercase());
                phrase!("suspicious-line-end", found, first)
            }
        }
    }
}

#[derive(Clone, Copy)]
struct Placed {
    c: char,
    start: u64,
    end: u64,
}

/// Takes tokens in order, and collects suspicions in order, each as soon as what follows allows.
#[derive(Clone)]
pub struct Scanner {
    pub found: Vec<Suspicion>,
    /// The ending of the input's first line. Set it when a scan starts in mid-input.
    pub first_line_end: Option<LineEnd>,
    newline_is_nel: bool,
    previous: char,
    /// The character that waits to see the next.
    current: Option<Placed>,
    words: Words,
    flag_tags_left: u8,
}

impl Scanner {
    pub fn new(encoding: Encoding) -> Self {
        Self {
            found: Vec::new(),
            first_line_end: None,
            newline_is_nel: encoding.group() == Group::Ebcdic,
            previous: ' ',
            current: None,
            words: Words::default(),
            flag_tags_left: 0,
        }
    }

    #[inline]
    pub fn push(&mut self, token: Token) {
        let placed = |c| Some(Placed { c, start: token.offset, end: token.end() });
        match token.kind {
            TokenKind::Char(c) => self.advance(placed(c)),
            TokenKind::Invalid(_) => self.advance(placed(' ')),
            _ => token.chars().for_each(|c| self.advance(placed(c))),
        }
    }

    pub fn finish(&mut self) {
        self.advance(None);
        self.words.end(false, &mut self.found);
    }

    /// The suspicions that start in the chunk. The scanner has taken the tokens before it, and takes
    /// the chunk's.
    pub fn scan(&mut self, chunk: &Chunk) -> Vec<Suspicion> {
        let (mut decoder, end) = (chunk.decoder, chunk.end_offset());
        let mut calm_at = 0;
        while decoder.offset() < end {
            let token = decoder.next(chunk.from(decoder.offset()));
            self.push(token);
            let is_fresh_start =
                || matches!(token.kind, TokenKind::Char(c) if calm::is_fresh_start(c));
            if token.offset >= calm_at && is_fresh_start() {
                self.advance(None);
                self.pass_calm(&mut decoder, chunk.rest(token.end().min(end)));
                calm_at = decoder.offset() + CALM_DISTANCE;
            }
        }
        // A copy reads on into the context, to judge a word or a joiner at the chunk's end.
        let mut found = std::mem::take(&mut self.found);
        let mut ahead = self.clone();
        let context = decoder.tokens(chunk.from(decoder.offset()));
        context
            .take_while(|token| token.offset < end + CONTEXT)
            .for_each(|token| ahead.push(token));
        ahead.finish();
        found.extend(ahead.found);
        found.retain(|found| (chunk.offset()..end).contains(&found.range.start));
        found
    }

    #[inline]
    fn advance(&mut self, next: Option<Placed>) {
        let Some(mut current) = std::mem::replace(&mut self.current, next) else { return };
        let c = current.c;
        let following = next.map_or(' ', |next| next.c);
        if !self.words.push(current, following, &mut self.found) {
            let kind = match (c, next) {
                (' '..='~', _) => None,
                ('\n', _) if self.previous == '\r' => None,
                ('\n', _) => self.line_end(LineEnd::Lf),
                ('\r', Some(feed @ Placed { c: '\n', .. })) => {
                    current.end = feed.end;
                    self.line_end(LineEnd::CrLf)
                }
                ('\r', _) => self.line_end(LineEnd::Cr),
                _ => self.judge(c, following),
            };
            self.found.extend(kind.map(|kind| suspicion(current, kind)));
        }
        self.flag_tags_left = match c {
            '🏴' => LONGEST_FLAG_TAG,
            '\u{E0020}'..='\u{E007E}' => self.flag_tags_left.saturating_sub(1),
            _ => 0,
        };
        self.previous = c;
    }

    fn line_end(&mut self, found: LineEnd) -> Option<Kind> {
        let first = *self.first_line_end.get_or_insert(found);
        (found != first).then_some(Kind::LineEnd { found, first })
    }

    fn judge(&self, c: char, next: char) -> Option<Kind> {
        let previous = self.previous;
        let is_pictorial = |c: char| !c.is_ascii() && c.is_emoji_char();
        let invisible_unless = |is_ordinary: bool| (!is_ordinary).then_some(Kind::Invisible);
        match c {
            '\t' | '\x0C' | '\x1B' => None,
            '\u{85}' if self.newline_is_nel => None,
            '\0'..='\x7F' => c.is_control().then_some(Kind::Control),
            '\u{80}'..='\u{9F}' => Some(Kind::C1Control),
            '\u{FEFF}' => Some(Kind::InnerBom),
            '\u{FFFD}' => Some(Kind::Replacement),
            '\u{200D}'
                if (is_pictorial(previous) || previous == '\u{FE0F}') && is_pictorial(next) =>
            {
                None
            }
            '\u{200C}' | '\u{200D}' | '\u{180E}' => {
                invisible_unless(uses_joiners(previous) || uses_joiners(next))
            }
            '\u{E0020}'..='\u{E007F}' => invisible_unless(self.flag_tags_left > 0),
            '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}' => {
                let has_variants = !previous.is_ascii() || next == '\u{20E3}';
                invisible_unless(
                    has_variants && matches!(look(previous), Look::Narrow | Look::Wide),
                )
            }
            // Arabic and Syriac signs that are format characters, yet have a shape.
            '\u{600}'..='\u{605}' | '\u{6DD}' | '\u{70F}' | '\u{890}' | '\u{891}' | '\u{8E2}' => {
                None
            }
            '\u{34F}' | '\u{17B4}' | '\u{17B5}' => Some(Kind::Invisible),
            _ => match look(c) {
                Look::Bidi => Some(Kind::Bidi),
                Look::Invisible | Look::Control => Some(Kind::Invisible),
                _ => is_noncharacter(c).then_some(Kind::Noncharacter),
            },
        }
    }
}

/// Whether it is suspicious beside any neighbours. Spaces excuse nothing that others do not.
fn may_be_suspicious(c: char) -> bool {
    matches!(c, '\r' | '\n') || Scanner::new(Encoding::UTF_8).judge(c, ' ').is_some()
}

fn suspicion(placed: Placed, kind: Kind) -> Suspicion {
    Suspicion { range: placed.start..placed.end, character: placed.c, kind }
}

fn uses_joiners(c: char) -> bool {
    // Arabic to Sinhala, Myanmar, Khmer and Mongolian, and the Arabic presentation forms.
    matches!(c as u32, 0x600..=0xDFF | 0x1000..=0x109F | 0x1780..=0x18AF | 0xFB50..=0xFDFF | 0xFE70..=0xFEFC)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn reasons(text: &str) -> Vec<(u64, &'static str)> {
        let mut scanner = Scanner::new(Encoding::UTF_8);
        Encoding::UTF_8.tokens(text.as_bytes()).for_each(|token| scanner.push(token));
        scanner.finish();
        scanner.found.iter().map(|found| (found.range.start, found.reason())).collect()
    }

    #[test]
    fn finds_each_kind() {
        let cases = [
            ("a\u{202E}b", 1, "bidi-control"),
            ("a\u{200B}b", 1, "invisible"),
            ("a\u{200D}b", 1, "invisible"),
            ("a\u{E0041}", 1, "invisible"),
            ("\u{FEFF}a\u{FEFF}", 4, "inner-bom"),
            ("it\u{92}s", 2, "c1-control"),
            ("a\0", 1, "control"),
            ("\u{FFFD}", 0, "replacement-character"),
            ("\u{FFFF}", 0, "noncharacter"),
            ("p\u{430}ypal", 1, "look-alike"),
            ("Мoсква", 2, "look-alike"),
            ("\\fBМoсква", 5, "look-alike"),
            ("C:\\dat\u{430}", 6, "look-alike"),
            ("[\u{430}pple-store]", 1, "look-alike"),
            ("\u{441}oca-cola", 0, "look-alike"),
            ("\u{39F}pen", 0, "look-alike"),
            ("a\r\nb\nc\r\n", 4, "mixed-line-endings"),
        ];
        for (text, offset, reason) in cases {
            assert_eq!(reasons(text), [(offset, reason)], "{text:?}");
        }
    }

    #[test]
    fn ordinary_text_has_none() {
        let text = "\u{FEFF}می\u{200C}خواهم क्\u{200D}ष ශ්\u{200D}රී 👨\u{200D}👩\u{200D}👧 ❤\u{FE0F}\u{200D}🔥 \
                    1\u{FE0F}\u{20E3} 🏴\u{E0067}\u{E0062}\u{E0073}\u{E0063}\u{E0074}\u{E007F}\r\n\
                    5 μm, kΩ, TNFα, USB线, SMSка, \\tПривет, Wi-Fi-сеть, café\u{A0}!\r\n";
        assert_eq!(reasons(text), []);
    }

    #[test]
    fn symbols_escapes_and_ranges_are_no_words() {
        let texts = [
            "10 MΩ, ΔT, Δp, ΣX",
            r"\fBкак\fP \f(CBкак \(emкак \*(Aqкак \xABкак \u00eaкак",
            "%2$sкак %-8cкак %luкак %2Cкак \x1B[1;32Hкак",
            "[A-Za-zА-я] [а-яёa-z] [a-zё] [ёa-z] [ a-zа-я] tr a-zа-я",
        ];
        for text in texts {
            assert_eq!(reasons(text), [], "{text}");
        }
    }
}
