//! Names that are sound but awkward: escaped by a download or an unzip, or decomposed by macOS. They are
//! always reported, and repaired only on request.

use unicode_normalization::{UnicodeNormalization, is_nfc};

use super::Restored;
use super::restore::{decoded, without_new_powers};
use crate::detect::{Hints, detect_bytes};
use crate::diagnosis::repair;
use crate::encoding::Encoding;
use crate::escape::{Charsets, Style, Unescaped, unescape, unescape_to_bytes};

/// In the order in which they are undone.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tidying {
    Escapes,
    Nfc,
}

impl Tidying {
    pub const ALL: [Self; 2] = [Self::Escapes, Self::Nfc];

    /// Its name in `names --also`.
    pub fn name(self) -> &'static str {
        ["escapes", "nfc"][self as usize]
    }

    pub(super) fn adjective(self) -> &'static str {
        ["escaped", "decomposed"][self as usize]
    }

    /// The name after it, with the charset of its escapes and the confidence in that. `None` if it stays.
    fn apply(self, name: &str, given: Option<Encoding>) -> Option<Restored> {
        let sure = |text: &str| decoded(text.as_bytes(), Encoding::UTF_8, 1.0);
        if self == Self::Nfc {
            return (!is_nfc(name)).then(|| sure(&String::from_iter(name.nfc())));
        }
        let Unescaped { text, layers } = unescape(name.as_bytes(), None, &mut Charsets::new(given));
        let text = String::from_utf8(text).ok().filter(|text| text != name)?;
        // A lone backslash or `&amp;` may be meant as it stands.
        let is_evident = text.chars().any(|c| !c.is_ascii() && !name.contains(c))
            || layers.iter().all(|layer| layer.style == Style::Percent);
        if !is_evident || layers.iter().any(|layer| !layer.problems.is_empty()) {
            return None;
        }
        let encoding = layers.iter().find_map(|layer| layer.encoding).unwrap_or(Encoding::UTF_8);
        let is_guess = given.is_none() && encoding != Encoding::UTF_8;
        let unlabelled = unescape_to_bytes(name).filter(|it| is_guess && it.encoding.is_none());
        let confidence = unlabelled.map_or(1.0, |it| {
            let detection = detect_bytes(&it.bytes, &Hints::default());
            let agrees =
                detection.encoding_to_read().decode(&it.bytes) == encoding.decode(&it.bytes);
            if agrees { detection.confidence } else { 1.0 - detection.confidence }
        });
        let name = without_new_powers(&repair(&text).text, name.as_bytes());
        Some(Restored { encoding, confidence, lossy: name.contains('\u{FFFD}'), ..sure(&name) })
    }
}

/// Whether a name of plain ASCII is worth a look.
pub(super) fn may_be_escaped(name: &[u8]) -> bool {
    name.iter().any(|byte| br"%#=&<\".contains(byte))
}

/// What a name should be once it is also tidied. `restored` is what it should be otherwise.
pub(super) fn tidied(
    stored: &[u8],
    mut restored: Option<Restored>,
    also: &[Tidying],
    given: Option<Encoding>,
) -> Option<Restored> {
    let mut unasked = None;
    for kind in Tidying::ALL {
        let name = restored.as_ref().map_or(str::from_utf8(stored).ok(), |it| Some(&it.name));
        let Some(tidy) = name.and_then(|it| kind.apply(it, given)) else { continue };
        let tidy = Restored { tidying: Some(kind), ..tidy };
        if !also.contains(&kind) {
            unasked.get_or_insert(Restored { is_unasked: true, ..tidy });
            continue;
        }
        restored = Some(match restored {
            Some(first) => Restored {
                name: tidy.name,
                confidence: first.confidence.min(tidy.confidence),
                lossy: first.lossy || tidy.lossy,
                ..first
            },
            None => tidy,
        });
    }
    restored.or(unasked)
}
