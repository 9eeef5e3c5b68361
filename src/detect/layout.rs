//! Tells from the start of an input whether it is binary, UTF-16, UTF-32 or EBCDIC.

use super::answer::MOST_CONFIDENCE;
use super::answer::{Basis, Detection};
use super::contest::{Contest, is_mostly_invalid};
use super::excerpt::{self, ByteSet, SMALL};
use super::hints::Hints;
use super::priors::{self, Layout, Prior, WINDOWS_1252};
use super::{packed, ranking, wide_lines};
use crate::encoding::{Encoding, Token, TokenKind, builtin};
use crate::scan::count;

/// The bytes that are weighed. Any text in a wide encoding has control bytes within this many.
const WINDOW: usize = 512;
/// Formats that are binary although they start as text.
const SIGNATURES: [&[u8]; 3] = [b"%PDF-", b"\x7FELF", b"!<arch>\n"];

/// A control that text does not usually hold: not white space, nor ISO 2022's ESC, SO and SI.
#[inline]
pub fn is_odd_control(byte: u8) -> bool {
    // Without branches, so that counting them compiles to vector code.
    (byte < b' ') & (byte.wrapping_sub(b'\t') > 0x0F - b'\t') & (byte != 0x1B)
}

/// The answer, unless the input is text built on ASCII.
pub fn other_than_ascii(head: &[u8], contest: Contest) -> Option<Detection> {
    let window = &head[..head.len().min(WINDOW)];
    if is_wide_in_text_mode(head) {
        let encoding = const { builtin("UTF-16LE-text-mode") };
        let sample = window.to_vec();
        return Some(Detection {
            sample,
            ..Detection::unweighed(Some(encoding), Basis::Content, MOST_CONFIDENCE)
        });
    }
    if let Some(encoding) = wide_by_bom(window) {
        return Some(Detection::unweighed(Some(encoding), Basis::Bom, 1.0));
    }
    if matches!(head, [b'+', b'/', b'v', b'8' | b'9' | b'+' | b'/', ..]) {
        return Some(Detection::unweighed(Some(builtin("UTF-7")), Basis::Bom, MOST_CONFIDENCE));
    }
    if SIGNATURES.iter().any(|signature| head.starts_with(signature)) && !head.is_ascii() {
        return Some(Detection::unweighed(None, Basis::Binary, MOST_CONFIDENCE));
    }
    if has_wide_lines_appended(head) || is_sound_text(head) {
        return None;
    }
    let count = |wanted: fn(u8) -> bool| count(window, wanted) as usize;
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
    let enters = |prior: &Prior| match prior.layout {
        Layout::Extended => !hopeless || [Encoding::UTF_8, WINDOWS_1252].contains(&prior.encoding),
        Layout::SevenBit => !hopeless,
        Layout::Wide => may_be_wide && !is_mostly_invalid(prior.encoding, window),
        Layout::Ebcdic => may_be_ebcdic || head.len() <= SMALL,
    };
    let present = ByteSet::of(window);
    // Text may be cut up by one control or two, however often they occur.
    let kinds = present.descending().filter(|&byte| is_odd_control(byte)).count();
    let standings =
        contest.run(enters, window, &present, present.has(0) || kinds > 2 && !is_utf8(window));
    match standings[0].encodings.first().map(|&winner| priors::of(winner).layout) {
        Some(Layout::Extended | Layout::SevenBit) => {
            // NULs among several other controls are the fields of a record.
            (present.has(0) && kinds >= 4).then(|| Detection::unweighed(None, Basis::Binary, 0.95))
        }
        // Gibberish with no NULs is more likely a table with a control between its fields.
        Some(Layout::Wide) if !present.has(0) && standings[0].confidence < 0.25 => None,
        // Small numbers are controls, and a table of them can be cheaper so than as binary data.
        Some(Layout::Wide) if is_riddled(standings[0].encodings[0], window) => {
            Some(Detection::unweighed(None, Basis::Binary, 0.95))
        }
        Some(Layout::Ebcdic) => {
            let enters = |prior: &Prior| prior.layout == Layout::Ebcdic;
            let blanked = packed::blanked(head);
            let text = blanked.as_deref().unwrap_or(head);
            let standings =
                contest.run(enters, &excerpt::of_ebcdic(text), &ByteSet::of(text), false);
            let mut detection = ranking::of_standings(standings, text.to_vec());
            detection.notes.extend(blanked.map(|_| packed::note()));
            Some(detection)
        }
        _ => Some(ranking::of_standings(standings, window.to_vec())),
    }
}

/// Whether an input is valid UTF-8 without the controls of a wide encoding: a NUL, or in a fragment
/// too short for one, a control in every few bytes. No other reading of it is even weighed, since
/// regular text such as dot leaders is cheap as UTF-16 too.
fn is_sound_text(head: &[u8]) -> bool {
    let is_control = |byte: u8| byte < b' ' && !b"\t\n\r\x1B".contains(&byte);
    let window = &head[..head.len().min(WINDOW)];
    let is_fragment =
        !head.ends_with(b"\n") && 4 * count(window, is_control) >= window.len() as u64;
    !is_fragment
        && !head.contains(&0)
        && is_utf8(head)
        && (head.len() > WINDOW || str::from_utf8(head).is_ok())
}

/// [`other_than_ascii`] without hints.
pub fn layout_of(head: &[u8]) -> Option<Detection> {
    other_than_ascii(head, Contest::new(&Hints::default()))
}

/// Whether an input that starts so is binary data.
pub fn is_binary_start(head: &[u8]) -> bool {
    layout_of(head).map_or_else(|| is_binary_block(head), |it| it.encoding.is_none())
}

/// Text uses a few controls at most, however often; compressed data and machine code use them all.
pub fn is_binary_block(block: &[u8]) -> bool {
    count(block, is_odd_control) > 64.max(block.len() as u64 / 64)
        && ByteSet::of(block).descending().filter(|&byte| is_odd_control(byte)).count() >= 16
        && (block.contains(&0) || !is_utf8(block))
}

/// Whether a block of text that is built on ASCII has a stretch of binary data, however short: bytes
/// that are not UTF-8, among more kinds of control than text uses.
pub fn has_binary_run(block: &[u8]) -> bool {
    const STEP: usize = 128;
    if count(block, is_odd_control) < 4 || is_utf8(block) {
        return false;
    }
    let block = wide_lines::without(block, &wide_lines::runs(block));
    (0..block.len()).step_by(STEP).any(|start| {
        let window = &block[start..block.len().min(start + 2 * STEP)];
        let kinds =
            || ByteSet::of(window).descending().filter(|&byte| is_odd_control(byte)).count();
        let cut = window.iter().take(3).take_while(|&&byte| byte & 0xC0 == 0x80).count();
        count(window, is_odd_control) >= 4
            && kinds() >= if window.contains(&0) { 4 } else { 10 }
            && !is_utf8(&window[cut..])
    })
}

/// Whether bytes are valid UTF-8, but perhaps for a character that their end cuts.
fn is_utf8(bytes: &[u8]) -> bool {
    simdutf8::compat::from_utf8(bytes).map_or_else(|error| error.error_len().is_none(), |_| true)
}

/// Whether lines of text built on ASCII are followed by lines of UTF-16LE.
fn has_wide_lines_appended(head: &[u8]) -> bool {
    wide_lines::runs(head).first().is_some_and(|run| {
        let before = &head[..run.start];
        before.len() >= 4 && !before.iter().copied().any(is_odd_control) && is_utf8(before)
    })
}

/// Whether an input is UTF-16LE in which each byte 0A has been given a 0D. Read as it is, every other line
/// end then has the unit 0A0D, which is no character.
fn is_wide_in_text_mode(head: &[u8]) -> bool {
    let Some(first) = memchr::memchr(b'\n', head) else { return false };
    let (encoding, window) =
        (const { builtin("UTF-16LE-text-mode") }, &head[..head.len().min(first + WINDOW)]);
    let is_line_feed = |token: &Token| token.kind == TokenKind::Char('\n');
    (head[..first].contains(&0) || head.starts_with(b"\xFF\xFE"))
        && memchr::memchr_iter(b'\n', head).all(|at| head[..at].ends_with(b"\r"))
        && Encoding::UTF_16LE.tokens(window).any(|it| it.kind == TokenKind::Char('\u{A0D}'))
        && encoding.tokens(window).any(|it| is_line_feed(&it))
        && faults(encoding, window) <= 1
}

/// The encoding of a UTF-16 or UTF-32 BOM, if text follows. `FF FE` also starts some audio frames.
fn wide_by_bom(window: &[u8]) -> Option<Encoding> {
    let marked = Encoding::for_bom(window).filter(|&encoding| encoding != Encoding::UTF_8)?;
    (faults(marked, window) <= 2 + window.len() / 64).then_some(marked)
}

/// Whether a window of a wide encoding has more faults than damaged text would.
pub fn is_riddled(encoding: Encoding, window: &[u8]) -> bool {
    // Chance makes a fault of few units of UTF-16, and of most of UTF-32.
    let unit = encoding.codec().unit_length();
    faults(encoding, window) > 2 + window.len() / unit / unit.pow(2)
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
