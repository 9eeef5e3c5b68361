//! Bits against a repair that the language model alone would favour too readily.
//!
//! The model knows about ninety languages, and prose better than formulas or pictures. What it has
//! not seen is dear, and some encoding will turn it into something cheaper.

use unicode_script::UnicodeScript;

use super::effort::HABITUAL;
use super::judge::{Edit, Edited, Reading, is_usual_sign};
use super::odds::{EXPECTED, READERS, Suspect};
use super::reader::LOST;
use crate::encoding::{Codec, Encoding};

/// For a repair that rests on one or two characters, or that finds no letter.
pub const SCANT: f32 = 8.0;
/// A legacy encoding turns any bytes into something, so its repairs pay a share of what still looks
/// odd, and for each of the first characters that they change, a share of their rarity.
pub const ODDNESS: f32 = 0.4;
const CHANGE: f32 = 0.06;
const CHANGES_COUNTED: usize = 10;
/// They also pay for turning a letter into a sign, and for their rarity again if all they do is
/// exchange a few letters within one alphabet.
const LETTER_TO_SIGN: f32 = 4.0;
const RESPELLING: f32 = 1.5;

/// Bits for or against a repair that has little to go on.
pub fn of_evidence(
    suspect: Suspect,
    prior: f32,
    text: &str,
    edited: &Edited,
    coincidences: usize,
) -> f32 {
    let pair = edited.edits.first().filter(|_| coincidences == 1 && is_western(suspect));
    let mut pair = pair.into_iter().flat_map(|edit| text[edit.source.clone()].chars());
    match (pair.next(), pair.next()) {
        _ if prior >= EXPECTED && is_scant(suspect, text, edited, coincidences) => SCANT,
        // The model charges for a Greek letter in a Latin word, yet `μm` is far likelier than `Î¼m`.
        (Some('Î' | 'Ï'), Some(next)) if !is_usual_sign(next) && next != ' ' => -2.0 * SCANT,
        // A word in capitals may end like this in any file, unless nearly all of it is damaged.
        (Some('Ã'..), Some(next))
            if prior > HABITUAL
                && (is_usual_sign(next) || "²³®™".contains(next))
                && !text[..edited.edits[0].source.start].ends_with(char::is_lowercase) =>
        {
            (suspect.bits - prior).max(0.0)
        }
        _ => 0.0,
    }
}

/// `coincidences` counts the UTF-8 continuation bytes that stood where they had to.
fn is_scant(suspect: Suspect, text: &str, edited: &Edited, coincidences: usize) -> bool {
    let mut new = edited.text.chars().filter(|&c| !c.is_ascii() && c != LOST && !text.contains(c));
    let is_letter = |c: char| c.is_ascii_alphabetic();
    let is_in_word = |Edit { source, .. }: &Edit| {
        text[..source.start].ends_with(is_letter) || text[source.end..].starts_with(is_letter)
    };
    match suspect.mistake.written.codec() {
        Codec::Utf8 if coincidences != 1 => false,
        // `√π` is `ù` on a Mac, and `ß“` is a letter of N'Ko.
        Codec::Utf8 if is_western(suspect) => {
            new.any(|c| matches!(c, '\u{250}'..'\u{370}' | '\u{500}'..))
        }
        Codec::Utf8 => !edited.edits.iter().any(is_in_word) || new.any(|c| c > 'ț'),
        Codec::Double(_) if !new.any(char::is_alphabetic) => true,
        _ => text.chars().filter(|c| c.is_alphabetic() || !c.is_ascii()).nth(2).is_none(),
    }
}

/// Whether it is UTF-8 read as windows-1252 or ISO-8859-1.
pub fn is_western(suspect: Suspect) -> bool {
    let is_reader = READERS[..2].iter().any(|reader| reader.encoding == suspect.mistake.read);
    is_reader && suspect.mistake.written == Encoding::UTF_8
}

/// Against a legacy `repair` of `text`, by a mistake that costs `prior`.
pub fn against_legacy(prior: f32, text: &str, repair: &str, reading: &Reading) -> f32 {
    // What the file has proven needs none.
    if prior < EXPECTED / 2.0 {
        return 0.0;
    }
    // Of the first few characters beyond ASCII, how many are new, and how many there are.
    let count = |part: &str| {
        let beyond = part.chars().filter(|c| !c.is_ascii()).take(CHANGES_COUNTED);
        beyond.fold((0.0, 0.0f32), |(new, all), c| (new + f32::from(!text.contains(c)), all + 1.0))
    };
    let commonest = READERS[0].bits[0];
    let (new, all) = count(&repair[reading.focus.clone()]);
    let oddness = reading.excess.max(0.0) * new / all.max(1.0) * (prior / commonest).min(1.0);
    let mut bits = ODDNESS * oddness + CHANGE * (prior - EXPECTED).max(0.0) * count(repair).0;

    let length = text.chars().count();
    if repair.chars().count() == length {
        let changes = || text.chars().zip(repair.chars()).filter(|(old, new)| old != new);
        let letters_lost = changes()
            .map(|(old, new)| f32::from(old.is_alphabetic()) - f32::from(new.is_alphabetic()));
        bits += LETTER_TO_SIGN * letters_lost.sum::<f32>().max(0.0);
        if changes().count() * 2 <= length
            && changes().all(|(old, new)| {
                is_usual_sign(old) || old.is_alphabetic() && old.script() == new.script()
            })
        {
            bits += RESPELLING * (prior - commonest).max(0.0);
        }
    }
    bits
}
