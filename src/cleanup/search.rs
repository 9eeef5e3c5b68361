//! Finds the places of a text that need a clean-up.

use std::ops::Range;
use std::sync::OnceLock;

use unicode_normalization::char::canonical_combining_class;
use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfc_quick};

use super::kinds::{Cleanup, Cleanups};
use super::rules::{Flag, LineFacts, RULES, Setting, cure};

/// A range of a text, and what should stand there.
#[derive(Debug)]
pub struct Site {
    pub range: Range<usize>,
    pub text: String,
    pub kind: Cleanup,
}

/// The kinds that may change a character.
#[inline]
pub fn kinds_of(c: char) -> Cleanups {
    static PAGES: [OnceLock<[Cleanups; 256]>; 0x200] = [const { OnceLock::new() }; 0x200];
    let Some(page) = PAGES.get(c as usize >> 8) else { return look_up(c) };
    let at = |low: usize| char::from_u32(c as u32 & !0xFF | low as u32).map(look_up);
    page.get_or_init(|| std::array::from_fn(|low| at(low).unwrap_or_default()))[c as usize & 0xFF]
}

fn look_up(c: char) -> Cleanups {
    let may_compose =
        canonical_combining_class(c) != 0 || is_nfc_quick(std::iter::once(c)) != IsNormalized::Yes;
    let by_rule = RULES.iter().filter(|rule| rule.1(c)).map(|rule| rule.0);
    let others = [(may_compose, Cleanup::Nfc), (c == '&', Cleanup::Entities)];
    by_rule.chain(others.into_iter().filter(|it| it.0).map(|it| it.1)).collect()
}

/// Whether a byte can start a character that some kind changes. That of a common letter cannot.
#[inline]
pub(super) fn may_start_candidate(byte: u8) -> bool {
    let is_in = |first: u8, last: u8| byte.wrapping_sub(first) <= last - first;
    let is_calm = is_in(b' ', b'~') & (byte != b'&') & (byte != b'`')
        | (byte == b'\n')
        | is_in(0x80, 0xBF)
        | (byte == 0xC3)
        | is_in(0xD0, 0xD1)
        | is_in(0xE4, 0xE9)
        | is_in(0xEB, 0xED);
    !is_calm
}

/// The first character from a byte offset on that one of some kinds may change.
pub fn next_candidate(text: &str, mut from: usize, kinds: Cleanups) -> Option<(usize, char)> {
    let bytes = text.as_bytes();
    let boundary =
        |at| (at..text.len()).find(|&at| text.is_char_boundary(at)).unwrap_or(text.len());
    loop {
        // Without an early exit, the test of a block compiles to vector code.
        let is_calm =
            |block: &&[u8; 16]| !block.iter().fold(false, |any, &it| any | may_start_candidate(it));
        from += 16 * bytes.get(from..)?.as_chunks().0.iter().take_while(is_calm).count();
        // Kana fail the test one after another, so a whole stretch is read before the next test.
        let start = boundary(from);
        from = boundary(start + 32);
        let mut stretch = text[start..from].char_indices();
        if let Some((at, c)) = stretch.find(|it| kinds_of(it.1).meets(kinds)) {
            return Some((start + at, c));
        }
        if from == text.len() {
            return None;
        }
    }
}

/// The places that the rules of some kinds change, in order.
pub fn sites(text: &str, kinds: Cleanups) -> Vec<Site> {
    let (mut found, mut done) = (Vec::new(), 0);
    let (mut line, mut facts, mut indent_end) = (0..0, LineFacts::UNKNOWN, 0);
    while let Some((at, c)) = next_candidate(text, done, kinds) {
        if at >= line.end {
            let start = text[..at].rfind(['\n', '\r']).map_or(0, |end| end + 1);
            line = start..text[at..].find(['\n', '\r']).map_or(text.len(), |end| at + end);
            facts = LineFacts::of(&text[line.clone()]);
            indent_end = line.end - text[line.clone()].trim_start().len();
        }
        done = at + c.len_utf8();
        let before = text[..at].chars().rev();
        let tags: Vec<char> = match c {
            '\u{E0000}'.. => before.clone().take(Flag::MOST_TAGS.into()).collect(),
            _ => Vec::new(),
        };
        let setting = Setting {
            previous: before.clone().next().unwrap_or(' '),
            next: text[done..].chars().next().unwrap_or(' '),
            starts_line: at == indent_end,
            flag: tags.into_iter().rfold(Flag::default(), Flag::after),
            line: facts,
        };
        let Some((kind, cure)) = cure(kinds, c, &setting) else { continue };
        done += match c {
            '\x1B' => terminal_code_length(&text.as_bytes()[done..]),
            _ if cure.takes_next => setting.next.len_utf8(),
            _ => 0,
        };
        add(&mut found, Site { range: at..done, text: cure.text, kind });
    }
    found
}

/// The length of what follows ESC in a code such as `ESC [ 1 ; 31 m`.
fn terminal_code_length(rest: &[u8]) -> usize {
    let parameters = rest.iter().skip(1).take_while(|byte| (b'0'..=b'?').contains(byte)).count();
    match (rest, rest.get(1 + parameters)) {
        ([b'[', ..], Some(b'@'..=b'~')) => parameters + 2,
        ([b'(', b'B', ..], _) => 2,
        _ => 0,
    }
}

/// The places where a text differs from its NFC form, in order.
pub fn decomposed(text: &str) -> Vec<Site> {
    let (kinds, mut found, mut done) = (Cleanups::from_iter([Cleanup::Nfc]), Vec::new(), 0);
    while let Some((at, _)) = next_candidate(text, done, kinds) {
        let start = at - text[done..at].chars().next_back().map_or(0, char::len_utf8);
        done = text[at..].find(|c| !kinds_of(c).meets(kinds)).map_or(text.len(), |end| at + end);
        let old = &text[start..done];
        if !old.nfc().eq(old.chars()) {
            add(
                &mut found,
                Site { range: start..done, text: old.nfc().collect(), kind: Cleanup::Nfc },
            );
        }
    }
    found
}

/// Neighbours of one kind are one place.
fn add(found: &mut Vec<Site>, site: Site) {
    match found.last_mut() {
        Some(last) if last.range.end == site.range.start && last.kind == site.kind => {
            last.range.end = site.range.end;
            last.text += &site.text;
        }
        _ => found.push(site),
    }
}
