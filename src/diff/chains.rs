//! The chains of mistakes that turn one text into the other. With both at hand nothing has to be
//! guessed, so one letter is enough; the encodings' priors only rank the chains that fit.

use super::Side;
use crate::encoding::{Encoding, Usage, builtin};
use crate::language;
use crate::mojibake::{Chain, Mistake};

/// In bytes. Longer texts are not searched.
pub const LONGEST_TEXT: usize = 16 << 10;
const MOST_MISTAKES: usize = 4;
/// Bytes of another encoding are seldom valid UTF-8, so this mistake mostly fits as the mirror of the true one.
const READ_AS_UTF8_BITS: f32 = 12.0;

/// One way in which one of two texts is the other, garbled.
#[derive(Clone, Debug)]
pub struct Garbled {
    pub side: Side,
    pub chain: Chain,
}

/// The shortest chains that fit exactly, the likeliest first. All are of the same side.
pub fn chains([a, b]: [&str; 2]) -> Vec<Garbled> {
    // EBCDIC turns any sign into some other, so plain texts must at least differ in their NULs.
    let is_plain = |text: &str| text.is_ascii() && !text.contains('\0');
    if a == b || a.len().max(b.len()) > LONGEST_TEXT || is_plain(a) && is_plain(b) {
        return Vec::new();
    }
    let mut found = Vec::new();
    for (side, seen, original) in [(Side::A, a, b), (Side::B, b, a)] {
        let own = language::cost(original);
        found.extend(search(seen, original).into_iter().map(|chain| {
            let bits = own + chain.mistakes().map(bits_of).sum::<f32>();
            (bits, Garbled { side, chain })
        }));
    }
    found.sort_by(|one, other| one.0.total_cmp(&other.0));
    let side = found.first().map(|it| it.1.side);
    found.into_iter().map(|it| it.1).filter(|it| Some(it.side) == side).collect()
}

fn prior(encoding: Encoding) -> Option<f32> {
    match encoding.usage() {
        Usage::Guessed => Some(crate::detect::priors::of(encoding).bits),
        // It stands for gb18030, by the name that people know.
        _ => (encoding == builtin("GBK")).then_some(1.9),
    }
}

fn bits_of(Mistake { written, read }: Mistake) -> f32 {
    let mirror = if read == Encoding::UTF_8 { READ_AS_UTF8_BITS } else { 0.0 };
    [written, read].into_iter().filter_map(prior).sum::<f32>() + mirror
}

fn candidates() -> impl Iterator<Item = Encoding> + Clone {
    let is_usual =
        |it: &Encoding| it.codec().is_ascii_compatible() || it.codec().unit_length() == 2;
    Encoding::concrete().filter(|&it| prior(it).is_some()).filter(is_usual)
}

/// Only the first mistake may be any. Each later one misreads UTF-8, whose bytes prove it: two free
/// mistakes could turn almost any letter into any other.
fn search(seen: &str, original: &str) -> Vec<Chain> {
    let writings: Vec<_> =
        candidates().filter_map(|it| Some((it, it.encode(original).ok()?))).collect();
    // What the text was before the later mistakes, and those in order.
    let mut earlier = vec![(seen.to_owned(), Vec::new())];
    for _ in 0..MOST_MISTAKES {
        let mut found = Vec::new();
        for (text, later) in &earlier {
            for (written, bytes) in &writings {
                let fitting =
                    candidates().filter(|read| read != written && reads_as(*read, bytes, text));
                let first = fitting.map(|read| Mistake { written: *written, read });
                found.extend(
                    first.map(|it| {
                        later.iter().copied().fold(Chain::default().then(it), Chain::then)
                    }),
                );
            }
        }
        if !found.is_empty() {
            return found;
        }
        earlier = before_one_more(&earlier);
    }
    let is_lost = super::garbling::is_blanked((original, seen));
    let loss = if seen.contains('?') { "question-marks" } else { "replaced" };
    loss.parse().ok().filter(|_| is_lost).into_iter().collect()
}

/// The different texts whose UTF-8, misread, gives one of these. The likeliest misreading stands for its equals.
fn before_one_more(texts: &[(String, Vec<Mistake>)]) -> Vec<(String, Vec<Mistake>)> {
    let mut readers: Vec<_> = candidates().filter(|&it| it != Encoding::UTF_8).collect();
    readers
        .sort_by(|&one, &other| prior(one).unwrap_or(0.0).total_cmp(&prior(other).unwrap_or(0.0)));
    readers.retain(|it| it.codec().is_ascii_compatible());
    let mut all: Vec<(String, Vec<Mistake>)> = Vec::new();
    for ((text, later), &read) in
        texts.iter().flat_map(|it| readers.iter().map(move |read| (it, read)))
    {
        let before = read.encode(text).ok().and_then(|bytes| String::from_utf8(bytes).ok());
        if let Some(before) =
            before.filter(|it| it != text && all.iter().all(|known| known.0 != *it))
        {
            all.push((
                before,
                [&[Mistake { written: Encoding::UTF_8, read }], &later[..]].concat(),
            ));
        }
    }
    all
}

/// It stops at the first difference. Decoders write U+FFFD or `?` for bytes that they reject.
fn reads_as(encoding: Encoding, bytes: &[u8], text: &str) -> bool {
    let (mut expected, mut has_text) = (text.chars(), false);
    let fits = encoding.tokens(bytes).all(|token| match token.is_invalid() {
        true => matches!(expected.next(), Some('\u{FFFD}' | '?')),
        false => token.chars().all(|c| {
            has_text |= !c.is_ascii() || c == '\0';
            expected.next() == Some(c)
        }),
    });
    // If all is lost, any encoding that rejects the bytes would fit.
    fits && expected.next().is_none()
        && (has_text || encoding == Encoding::UTF_8 && !text.is_ascii())
}

#[test]
fn the_likeliest_chain_is_found_however_short_the_texts() {
    for (a, b, side, chain) in [
        ("Gyõr", "Győr", Side::A, "windows-1250>windows-1252"),
        ("Győr", "Gyõr", Side::B, "windows-1250>windows-1252"),
        ("Ã©", "é", Side::A, "UTF-8>windows-1252"),
        ("é", "ÃƒÂ©", Side::B, "UTF-8>windows-1252>UTF-8>windows-1252"),
        ("ÖÐ", "中", Side::A, "GBK>windows-1252"),
        ("涓\u{FFFD}", "中", Side::A, "UTF-8>GBK"),
        ("Ren\u{FFFD}", "René", Side::A, "windows-1252>UTF-8"),
        ("??", "中文", Side::A, "question-marks"),
    ] {
        let best = &chains([a, b])[0];
        assert_eq!((best.side, best.chain.to_string()), (side, chain.to_owned()), "{a}");
    }
    for texts in [["a", "/"], ["é", "é"], ["p\u{430}y", "pay"], ["café", "thé"]] {
        assert!(chains(texts).is_empty(), "{texts:?}");
    }
}
