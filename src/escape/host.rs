//! International host names: the text behind `xn--` labels.

use std::ops::Range;
use std::sync::LazyLock;

use memchr::memmem::Finder;
use unicode_normalization::UnicodeNormalization;
use unicode_properties::{GeneralCategoryGroup, UnicodeGeneralCategory};

use super::readers::leading;

const LONGEST_LABEL: usize = 63;
const LONGEST_HOST: usize = 253;

/// One spelling for a host, whether it is written in Punycode or not.
pub(super) fn comparable(host: &str) -> String {
    let host = folded(host).replace('。', ".");
    let labels = host.split('.').map(|label| label_text(label).unwrap_or_else(|| label.to_owned()));
    labels.collect::<Vec<_>>().join(".")
}

/// The Punycode labels in the hosts of a line, each with its text.
pub(super) fn labels_in(line: &[u8]) -> Vec<(Range<usize>, String)> {
    static DASHES: LazyLock<Finder> = LazyLock::new(|| Finder::new("--"));
    let is_in_label = |byte: u8| byte.is_ascii_alphanumeric() || byte == b'-';
    let label_at = |dashes: usize| {
        let start = dashes.checked_sub(2)?;
        let before = line[..start].iter().rev().take(LONGEST_HOST);
        let earlier = before.take_while(|&&byte| is_in_label(byte) || byte == b'.').count();
        let starts_host = matches!(
            line[..start - earlier],
            [] | [.., b'/', b'/'] | [.., b'@' | b' ' | b'\t' | b'"' | b'\'' | b'<' | b',' | b'=']
        );
        if !starts_host || earlier > 0 && line[start - 1] != b'.' {
            return None;
        }
        let label = leading(&line[start..], LONGEST_LABEL + 1, is_in_label);
        let text = label_text(&str::from_utf8(label).ok()?.to_ascii_lowercase())?;
        Some((start..start + label.len(), text))
    };
    DASHES.find_iter(line).filter_map(label_at).collect()
}

fn folded(text: &str) -> String {
    // Not `str::to_lowercase`, which makes a last Σ into ς.
    text.nfkc().flat_map(char::to_lowercase).nfkc().collect()
}

/// `None` unless a browser would write the text as this label: any other would let one host pass
/// for another.
fn label_text(label: &str) -> Option<String> {
    use GeneralCategoryGroup::{Other, Separator};
    let text = punycode(label.strip_prefix("xn--").filter(|_| label.len() <= LONGEST_LABEL)?)?;
    let is_unseen = |c: char| matches!(c.general_category_group(), Other | Separator);
    let is_barred = |c: char| c == '。' || is_unseen(c) && !matches!(c, '\u{200C}' | '\u{200D}');
    (!text.is_ascii() && !text.contains(is_barred) && folded(&text) == text).then_some(text)
}

/// RFC 3492, section 6.2. The `idna` crate would bring ICU's normalizer and tables along for it.
fn punycode(encoded: &str) -> Option<String> {
    const BASE: u32 = 36;
    let (basic, deltas) = encoded.rsplit_once('-').unwrap_or(("", encoded));
    let mut text: Vec<char> = basic.chars().collect();
    // Letters are the digits 0 to 25, and figures 26 to 35.
    let mut digits = deltas.chars().map(|c| Some((c.to_digit(BASE)? + 26) % BASE)).peekable();
    let (mut code, mut index, mut bias, mut damping) = (0x80_u32, 0_u32, 72, 700);
    while digits.peek().is_some() {
        let (mut delta, mut weight) = (0_u32, 1);
        for place in (BASE..).step_by(BASE as usize) {
            let (digit, threshold) = (digits.next()??, place.saturating_sub(bias).clamp(1, 26));
            delta = delta.checked_add(digit.checked_mul(weight)?)?;
            if digit < threshold {
                break;
            }
            weight = weight.checked_mul(BASE - threshold)?;
        }
        let length = text.len() as u32 + 1;
        index = index.checked_add(delta)?;
        code = code.checked_add(index / length)?;
        text.insert((index % length) as usize, char::from_u32(code)?);
        index = index % length + 1;

        delta /= std::mem::replace(&mut damping, 2);
        (delta, bias) = (delta + delta / length, 0);
        while delta > 455 {
            (delta, bias) = (delta / (BASE - 1), bias + BASE);
        }
        bias += BASE * delta / (delta + 38);
    }
    Some(text.into_iter().collect())
}
