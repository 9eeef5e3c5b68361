//! What becomes of one character under each clean-up, given its neighbours.

use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::compose;
use unicode_properties::UnicodeEmoji;

use super::kinds::{Cleanup, Cleanups};
use super::pdf;
use crate::encoding::{Encoding, builtin};
use crate::explain::glyph::{Look, look};

/// What stands around a character. A space stands for the start or the end of the text.
#[derive(Clone, Copy)]
pub struct Setting {
    pub previous: char,
    pub next: char,
    pub starts_line: bool,
    pub flag: Flag,
    pub line: LineFacts,
}

/// Follows a text to tell the tags of a flag, such as Scotland's, from stray ones.
#[derive(Clone, Copy, Default)]
pub struct Flag {
    tags_left: u8,
}

impl Flag {
    /// A flag is 🏴, up to six tag letters and a cancel tag.
    pub const MOST_TAGS: u8 = 7;

    pub fn after(self, c: char) -> Self {
        let tags_left = match c {
            '🏴' => Self::MOST_TAGS,
            '\u{E0020}'..='\u{E007E}' => self.tags_left.saturating_sub(1),
            _ => 0,
        };
        Self { tags_left }
    }
}

/// What the rest of a character's line shows.
#[derive(Clone, Copy)]
pub struct LineFacts {
    /// If so, full-width punctuation is at home.
    has_cjk: bool,
    /// If so, bidi controls are.
    has_right_to_left: bool,
    /// If so, an accent that could be an apostrophe or a quote is an accent too.
    has_loose_accents: bool,
}

impl LineFacts {
    /// For a reader that sees only a character's neighbours.
    pub const UNKNOWN: Self =
        Self { has_cjk: true, has_right_to_left: false, has_loose_accents: false };

    pub fn of(line: &str) -> Self {
        let is_loose = |(at, accent): (usize, &str)| {
            let (previous, base) =
                (line[..at].chars().next_back()?, line[at + accent.len()..].chars().next()?);
            Some(pdf::accented(previous, accent.parse().ok()?, base)?.1)
        };
        let is_right_to_left = |c: char| matches!(c as u32, 0x5D0..=0x61B | 0x61D..=0x8FF | 0xFB1D..=0xFDFF | 0xFE70..=0xFEFC);
        Self {
            has_cjk: line.contains(is_cjk),
            has_right_to_left: line.contains(is_right_to_left),
            has_loose_accents: line.match_indices(pdf::is_accent).filter_map(is_loose).any(|it| it),
        }
    }
}

/// What should stand in a character's place.
#[derive(Debug)]
pub struct Cure {
    pub text: String,
    /// Whether the text replaces the next character too.
    pub takes_next: bool,
    /// Whether people write this on purpose, so that it is changed on request, but never reported.
    pub is_ordinary: bool,
}

impl Cure {
    fn of(text: impl Into<String>) -> Self {
        Self { text: text.into(), takes_next: false, is_ordinary: false }
    }

    fn compatible(c: char) -> Self {
        Self::of(String::from_iter(c.nfkc()))
    }

    fn ordinary_if(self, is_ordinary: bool) -> Self {
        Self { is_ordinary, ..self }
    }
}

/// A kind, which characters it may change, and what it makes of one of those.
type Rule = (Cleanup, fn(char) -> bool, fn(char, &Setting) -> Option<Cure>);

/// The kinds that go character by character.
pub(super) const RULES: [Rule; 5] = [
    (Cleanup::Controls, is_control, control),
    (Cleanup::Invisible, may_be_invisible, invisible),
    (Cleanup::Ligatures, is_ligature, |c, _| {
        // Dutch, Croatian and Armenian have theirs as letters.
        Some(Cure::compatible(c).ordinary_if(!matches!(c, 'ﬀ'..='ﬆ')))
    }),
    (Cleanup::Width, has_other_width, width),
    (Cleanup::Pdf, may_be_of_pdf, of_pdf),
];

/// The first of some kinds that changes a character.
pub fn cure(kinds: Cleanups, c: char, setting: &Setting) -> Option<(Cleanup, Cure)> {
    let mut rules = RULES.iter().filter(|(kind, may_apply, _)| kinds.has(*kind) && may_apply(c));
    rules.find_map(|(kind, _, rule)| Some((*kind, rule(c, setting)?)))
}

/// The letter that a base and a mark spell, in the scripts where keyboards write it as one character.
pub fn composed(base: char, mark: char) -> Option<char> {
    is_composing_mark(mark).then(|| compose(base, mark)).flatten().filter(|c| c.is_alphabetic())
}

fn is_composing_mark(c: char) -> bool {
    matches!(c as u32, 0x300..=0x36F | 0x1161..=0x1175 | 0x11A8..=0x11C2 | 0x3099 | 0x309A)
}

/// Whether a character is more than ordinary beside some neighbours.
pub fn may_be_reported(c: char) -> bool {
    is_control(c) && c != '\x1B'
        || may_be_invisible(c)
        || is_ligature(c)
        || is_wide_letter(c)
        || may_be_of_pdf(c) && c != '`'
        || is_composing_mark(c)
}

/// Ideographs, kana and Hangul.
fn is_cjk(c: char) -> bool {
    matches!(c as u32, 0x1100..=0x11FF | 0x3041..=0x9FFF | 0xAC00..=0xD7A3 | 0xF900..=0xFAFF | 0xFF66..=0xFF9F | 0x2_0000..=0x3_FFFF)
}

fn is_control(c: char) -> bool {
    c.is_control() && !matches!(c, '\t' | '\n' | '\r' | '\x0C')
}

fn control(c: char, _: &Setting) -> Option<Cure> {
    const WESTERN: Encoding = builtin("windows-1252");
    Some(match c {
        // Without it, the words on either side would join.
        '\x0B' => Cure::of(" "),
        // These nearly always come from windows-1252 that was read as ISO-8859-1.
        '\u{80}'..='\u{9F}' => Cure::of(WESTERN.decode(&[c as u8]).replace(char::is_control, "")),
        _ => Cure::of("").ordinary_if(c == '\x1B'),
    })
}

fn is_selector(c: char) -> bool {
    matches!(c, '\u{FE00}'..='\u{FE0F}' | '\u{E0100}'..='\u{E01EF}')
}

fn may_be_invisible(c: char) -> bool {
    match c {
        ..'\u{A0}' => false,
        // Arabic and Syriac signs that are format characters, yet have a shape.
        '\u{600}'..='\u{605}' | '\u{6DD}' | '\u{70F}' | '\u{890}' | '\u{891}' | '\u{8E2}' => false,
        '\u{34F}' | '\u{17B4}' | '\u{17B5}' => true,
        _ => is_selector(c) || matches!(look(c), Look::Invisible | Look::Bidi | Look::Control),
    }
}

fn invisible(c: char, &Setting { previous, next, flag, line, .. }: &Setting) -> Option<Cure> {
    let is_pictorial = |c: char| !c.is_ascii() && c.is_emoji_char();
    let joins_emoji = || (is_pictorial(previous) || previous == '\u{FE0F}') && is_pictorial(next);
    let is_needed = match c {
        '\u{200D}' if joins_emoji() => true,
        '\u{200C}' | '\u{200D}' | '\u{180E}' => uses_joiners(previous) || uses_joiners(next),
        '\u{E0020}'..='\u{E007F}' => flag.tags_left > 0,
        _ if is_selector(c) => {
            let has_variants = !previous.is_ascii() || next == '\u{20E3}';
            has_variants && matches!(look(previous), Look::Narrow | Look::Wide)
        }
        _ => look(c) == Look::Bidi && line.has_right_to_left,
    };
    // Unicode's line and paragraph separators part words.
    (!is_needed).then(|| Cure::of(if look(c) == Look::Control { " " } else { "" }))
}

fn uses_joiners(c: char) -> bool {
    // Arabic to Sinhala, Myanmar, Khmer and Mongolian, and the Arabic presentation forms.
    matches!(c as u32, 0x600..=0xDFF | 0x1000..=0x109F | 0x1780..=0x18AF | 0xFB50..=0xFDFF | 0xFE70..=0xFEFC)
}

fn is_ligature(c: char) -> bool {
    matches!(c, 'ﬀ'..='ﬆ' | 'ﬓ'..='ﬗ' | 'Ĳ' | 'ĳ' | 'Ǆ'..='ǌ' | 'Ǳ'..='ǳ')
}

fn has_other_width(c: char) -> bool {
    matches!(c, '\u{3000}' | '\u{FF01}'..='\u{FF5E}' | '\u{FF61}'..='\u{FF9F}' | '￠' | '￡' | '￥' | '￦')
}

fn is_wide_letter(c: char) -> bool {
    matches!(c, '０'..='９' | 'Ａ'..='Ｚ' | 'ａ'..='ｚ')
}

fn width(c: char, &Setting { previous, next, line, .. }: &Setting) -> Option<Cure> {
    if is_wide_letter(c) {
        // Japanese writes whole words so, but not half of one.
        let is_in_narrow_word = previous.is_ascii_alphanumeric() || next.is_ascii_alphanumeric();
        return Some(Cure::compatible(c).ordinary_if(!is_in_narrow_word));
    }
    let cure = match c {
        // A voicing mark that no kana has taken must not combine with what is before it.
        'ﾞ' => Cure::of('゛'),
        'ﾟ' => Cure::of('゜'),
        '\u{FF61}'.. if c <= 'ﾝ' => {
            let is_voiced = matches!(next, 'ﾞ' | 'ﾟ');
            let voiced = is_voiced.then(|| String::from_iter([c, next].into_iter().nfkc()));
            match voiced.filter(|it| it.chars().count() == 1) {
                Some(kana) => Cure { takes_next: true, ..Cure::of(kana) },
                None => Cure::compatible(c),
            }
        }
        _ if !line.has_cjk => Cure::compatible(c),
        '．' | '－' | '／' | '：' | '＿' | '＠'
            if is_wide_letter(previous) && is_wide_letter(next) =>
        {
            Cure::compatible(c)
        }
        _ => return None,
    };
    Some(cure.ordinary_if(true))
}

fn may_be_of_pdf(c: char) -> bool {
    matches!(c, '\u{2E80}'..='\u{2FD5}' | '\u{F020}'..='\u{F0FE}') || pdf::is_accent(c)
}

fn of_pdf(c: char, &Setting { previous, next, starts_line, line, .. }: &Setting) -> Option<Cure> {
    if let Some(ideograph) = pdf::ideograph(c) {
        // A dictionary lists radicals on their own.
        return Some(Cure::of(ideograph).ordinary_if(!is_cjk(previous) && !is_cjk(next)));
    }
    if let Some(sign) = pdf::symbol(c, starts_line && next.is_whitespace()) {
        // Icon fonts use these codes too, each on its own.
        let is_in_text = c == '\u{F0B7}' || previous.is_alphanumeric() || next.is_alphanumeric();
        return Some(Cure::of(sign).ordinary_if(!is_in_text));
    }
    let (letter, is_sure) = pdf::accented(previous, c, next)?;
    (is_sure || line.has_loose_accents).then(|| Cure { takes_next: true, ..Cure::of(letter) })
}
