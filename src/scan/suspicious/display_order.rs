//! Text that is stored in the order in which an old font drew it. It looks right only in that font,
//! and no search finds its words. Each kind shows in neighbours that the script's spelling rules out.

use super::suspicion::Kind;

/// The forms of five Hebrew letters that only end a word.
fn is_final_letter(c: char) -> bool {
    matches!(c, 'ך' | 'ם' | 'ן' | 'ף' | 'ץ')
}

/// In Unicode these follow their consonant, although they are drawn before it. Zawgyi stores them first.
const BURMESE_PREFIXES: [char; 2] = ['\u{1031}', '\u{103B}'];
/// In Unicode it stacks the next consonant. Zawgyi uses it for the mark that ends a syllable.
const BURMESE_VIRAMA: char = '\u{1039}';

/// Whether [`judge`] may report this character.
pub fn may_show(c: char) -> bool {
    is_final_letter(c) || BURMESE_PREFIXES.contains(&c) || c == BURMESE_VIRAMA
}

/// The kind of text that `c` shows between two characters, if it shows one.
pub fn judge(previous: char, c: char, next: char) -> Option<Kind> {
    // Quotes and the marks of a menu's shortcut stand within words.
    let starts_word =
        previous.is_ascii() && !previous.is_alphanumeric() && !"\"'_&~".contains(previous);
    let is_consonant = |c: char| ('\u{1000}'..='\u{1021}').contains(&c);
    let ends_syllable = |c: char| matches!(c, '\u{1037}' | '\u{1038}' | '\u{104A}' | '\u{104B}');
    if is_final_letter(c) {
        let goes_on = ('א'..='ת').contains(&next) && !is_final_letter(next);
        return (starts_word && goes_on).then_some(Kind::VisualHebrew);
    }
    let is_zawgyi = match c {
        BURMESE_VIRAMA => is_consonant(previous) && (ends_syllable(next) || next.is_whitespace()),
        _ => {
            BURMESE_PREFIXES.contains(&c)
                && (starts_word || ends_syllable(previous))
                && (is_consonant(next) || next == BURMESE_PREFIXES[1])
        }
    };
    is_zawgyi.then_some(Kind::Zawgyi)
}
