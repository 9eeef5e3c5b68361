//! Tells from the start of an input whether it is binary, UTF-16, UTF-32 or EBCDIC.

use super::contest::{Contest, MOST_CONFIDENCE, SMALL, is_mostly_invalid};
use super::excerpt::{self, ByteSet};
use super::priors::{self, Layout};
use super::{Basis, Detection};
use crate::encoding::{Encoding, TokenKind, builtin};

/// The bytes that are weighed. Any text in a wide encoding has control bytes within this many.
const WINDOW: usize = 512;
/// Formats that are binary although they start as text.
const SIGNATURES: [&[u8]; 2] = [b"%PDF-", b"!<arch>\n"];

/// A control that text does not usually hold: not white space, nor ISO 2022's ESC, SO and SI.
#[inline]
pub fn is_odd_control(byte: u8) -> bool {
    // Without branches, so that counting them compiles to vector code.
    (byte < b' ') & (byte.wrapping_sub(b'\t') > 0x0F - b'\t') & (byte != 0x1B)
}

/// The answer, unless the input is text built on ASCII.
pub fn other_than_ascii(head: &[u8], contest: Contest) -> Option<Detection> {
    let window = &head[..head.len().min(WINDOW)];
    if let Some(encoding) = wide_by_bom(window) {
        return Some(Detection::settled(Some(encoding), Basis::Bom, 1.0));
    }
    if matches!(head, [b'+', b'/', b'v', b'8' | b'9' | b'+' | b'/', ..]) {
        return Some(Detection::settled(Some(builtin("UTF-7")), Basis::Bom, MOST_CONFIDENCE));
    }
    if SIGNATURES.iter().any(|signature| head.starts_with(signature)) && !head.is_ascii() {
        return Some(Detection::settled(None, Basis::Binary, MOST_CONFIDENCE));
    }
    let count = |wanted: fn(u8) -> bool| window.iter().filter(|&&byte| wanted(byte)).count();
    let controls = count(is_odd_control);
    // The high bytes of Devanagari, Thai and their neighbours in UTF-16 are tabs, line ends and shifts.
    let may_be_wide = controls > 0
        || count(|byte| (0x09..=0x0F).contains(&byte)) * 5 >= window.len() * 2 && window.len() >= 8;
    let blanks = count(|byte| byte == b' ' || byte == b'\n');
    let may_be_ebcdic = count(|byte| byte == 0x40) > blanks.max(2)
        || blanks == 0 && head.len() > SMALL && !window.is_ascii();
    if !may_be_wide && !may_be_ebcdic || Encoding::for_bom(head) == Some(Encoding::UTF_8) {
        return None;
    }
    // With this many controls no extension of ASCII can win by its letters, so two stand for all.
    let hopeless = controls * 4 > window.len();
    let entrants = priors::ALL.iter().filter(|prior| match prior.layout {
        Layout::Extended => {
            !hopeless || [Encoding::UTF_8, builtin("windows-1252")].contains(&prior.encoding)
        }
        Layout::SevenBit => !hopeless,
        Layout::Wide => may_be_wide && !is_mostly_invalid(prior.encoding, window),
        Layout::Ebcdic => may_be_ebcdic || head.len() <= SMALL,
    });
    let present = ByteSet::of(window);
    // Text may be cut up by one control or two, however often they occur.
    let kinds = present.descending().filter(|&byte| is_odd_control(byte)).count();
    let standings = contest.run(entrants, window, &present, present.has(0) || kinds > 2);
    match standings[0].encodings.first().map(|&winner| priors::of(winner).layout) {
        Some(Layout::Extended | Layout::SevenBit) => {
            // NULs among several other controls are the fields of a record.
            (present.has(0) && kinds >= 4).then(|| Detection::settled(None, Basis::Binary, 0.95))
        }
        // Gibberish with no NULs is more likely a table with a control between its fields.
        Some(Layout::Wide) if !present.has(0) && standings[0].confidence < 0.25 => None,
        // Small numbers are controls, and a table of them can be cheaper so than as binary data.
        Some(Layout::Wide) if is_riddled(standings[0].encodings[0], window) => {
            Some(Detection::settled(None, Basis::Binary, 0.95))
        }
        Some(Layout::Ebcdic) => {
            let entrants = priors::ALL.iter().filter(|prior| prior.layout == Layout::Ebcdic);
            let standings =
                contest.run(entrants, &excerpt::of_ebcdic(head), &ByteSet::of(head), false);
            Some(Detection::from_standings(standings, head.to_vec()))
        }
        _ => Some(Detection::from_standings(standings, window.to_vec())),
    }
}

/// The encoding of a UTF-16 or UTF-32 BOM, if text follows. `FF FE` also starts some audio frames.
fn wide_by_bom(window: &[u8]) -> Option<Encoding> {
    let marked = Encoding::for_bom(window).filter(|&encoding| encoding != Encoding::UTF_8)?;
    (faults(marked, window) <= 2 + window.len() / 64).then_some(marked)
}

fn is_riddled(encoding: Encoding, window: &[u8]) -> bool {
    faults(encoding, window) > 2 + window.len() / encoding.codec().unit_length() / 4
}

/// How many tokens are invalid, odd controls or private use.
fn faults(encoding: Encoding, window: &[u8]) -> usize {
    let is_fault = |kind: &TokenKind| match *kind {
        TokenKind::Char(c) => {
            u8::try_from(c).is_ok_and(is_odd_control) || ('\u{E000}'..='\u{F8FF}').contains(&c)
        }
        TokenKind::Invalid(_) => true,
        _ => false,
    };
    encoding.tokens(window).map(|token| token.kind).filter(is_fault).count()
}
