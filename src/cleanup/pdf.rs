//! What text extracted from a PDF has in place of its characters.

use unicode_normalization::char::{compose, decompose_compatible};

/// The radicals outside the Kangxi block that are also whole characters, and those characters. The
/// pairs are from Unicode's EquivalentUnifiedIdeograph.txt.
const RADICALS: [&str; 2] = [
    "\u{2EA0}\u{2EC1}\u{2EC4}\u{2EC5}\u{2EC6}\u{2EC9}\u{2ECB}\u{2ED1}\u{2ED3}\u{2ED4}\u{2ED8}\
     \u{2ED9}\u{2EDA}\u{2EDB}\u{2EDC}\u{2EDD}\u{2EE2}\u{2EE3}\u{2EE4}\u{2EE5}\u{2EE6}\u{2EE7}\
     \u{2EE8}\u{2EE9}\u{2EEA}\u{2EEB}\u{2EEC}\u{2EED}\u{2EEE}\u{2EEF}\u{2EF0}\u{2EF2}",
    "民虎西见角贝车長长门青韦页风飞食马骨鬼鱼鸟卤麦黄黾斉齐歯齿竜龙亀",
];

/// Adobe's Symbol font from 20 to 7E, and from A0 to FE. Its code F0 is unassigned.
const SYMBOL: [&str; 2] = [
    " !∀#∃%&∋()∗+,−./0123456789:;<=>?≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}∼",
    "€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…⏐⎯↵ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓\
     ◊⟨®©™∑⎛⎜⎝⎡⎢⎣⎧⎨⎩⎪\0⟩∫⌠⎮⌡⎞⎟⎠⎤⎥⎦⎫⎬⎭",
];
/// Wingdings has the same codes as Symbol. These are the ones that word processors use as bullets.
const WINGDINGS_BULLETS: [u8; 9] = [0x6C, 0x6E, 0x71, 0x75, 0x76, 0xA7, 0xA8, 0xD8, 0xFC];

/// Each accent that stands alone, with its combining form.
const ACCENTS: [(char, char); 12] = [
    ('´', '\u{301}'),
    ('`', '\u{300}'),
    ('ˆ', '\u{302}'),
    ('˜', '\u{303}'),
    ('¯', '\u{304}'),
    ('˘', '\u{306}'),
    ('˙', '\u{307}'),
    ('¨', '\u{308}'),
    ('˚', '\u{30A}'),
    ('˝', '\u{30B}'),
    ('ˇ', '\u{30C}'),
    ('¸', '\u{327}'),
];
/// The letters after which `´` before a vowel may be an apostrophe, as in `l´eau` and `qu´il`.
const ELIDED: &str = "cdhjlmnostuy";

/// The ideograph that a radical looks like.
pub fn ideograph(radical: char) -> Option<char> {
    if !('\u{2E80}'..='\u{2FD5}').contains(&radical) {
        return None;
    }
    let mut unified = radical;
    decompose_compatible(radical, |c| unified = c);
    let listed = || RADICALS[0].chars().zip(RADICALS[1].chars()).find(|pair| pair.0 == radical);
    if unified == radical { listed().map(|pair| pair.1) } else { Some(unified) }
}

/// The character that Word's code for a sign of the Symbol font stands for.
pub fn symbol(code: char, starts_item: bool) -> Option<char> {
    let byte = u8::try_from(u32::from(code).checked_sub(0xF000)?).ok()?;
    if starts_item && WINGDINGS_BULLETS.contains(&byte) {
        return Some('•');
    }
    let index = usize::from(byte & 0x7F).checked_sub(0x20)?;
    SYMBOL[usize::from(byte >> 7)].chars().nth(index).filter(|&c| c != '\0')
}

pub fn is_accent(c: char) -> bool {
    ACCENTS.iter().any(|pair| pair.0 == c)
}

/// The letter that TeX has drawn as an accent and then a base, and whether nothing else could be meant.
pub fn accented(previous: char, accent: char, base: char) -> Option<(char, bool)> {
    let mark = ACCENTS.iter().find(|pair| pair.0 == accent)?.1;
    let base = if base == 'ı' { 'i' } else { base };
    let letter = compose(base, mark).filter(|_| base.is_ascii_alphabetic())?;
    let (is_in_word, is_vowel) = (previous.is_ascii_alphabetic(), "aeiouAEIOU".contains(base));
    let is_sure = match accent {
        // Markdown and the shell quote with it.
        '`' if !is_vowel || !is_in_word && base != 'a' => return None,
        '`' => false,
        '´' => is_in_word && is_vowel && !ELIDED.contains(previous.to_ascii_lowercase()),
        _ => is_in_word,
    };
    Some((letter, is_sure))
}
