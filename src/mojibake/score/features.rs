//! The features of a candidate. A new one needs a line here and in `assets/model/weights.txt`, a value
//! in `measure.rs`, and a new fit.

use std::ops::Add;
use std::sync::LazyLock;

use crate::confidence::fitted;
use crate::mojibake::channel::sites::FIELD_ENDS;

macro_rules! features {
    ($($(#[$about:meta])* $name:ident,)*) => {
        /// A candidate's value of each feature, summed over its rounds; or the weight of each.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Features {
            $($(#[$about])* pub $name: f32,)*
        }

        impl Features {
            pub const NAMES: &[&str] = &[$(stringify!($name)),*];

            pub fn to_array(self) -> [f32; Self::NAMES.len()] {
                [$(self.$name),*]
            }

            pub fn from_array([$($name),*]: [f32; Self::NAMES.len()]) -> Self {
                Self { $($name),* }
            }
        }
    };
}

features! {
    // The language model.
    /// bits(repair as prose) - bits(original as its cheapest kind of text). Its weight is 1.
    language,
    /// The bits that the repair saves as its cheapest kind of text, against prose.
    repair_not_prose,
    /// The same for the original, at most 40. Real text has fewer lists than the kinds were trained on.
    original_not_prose,
    /// The letters in known words of the repair, less those of the original.
    known_words,
    /// The oddness of the characters that a lax round has brought.
    repair_oddness,
    /// The oddness that the original has even as its cheapest kind, unless the mistake is known.
    original_oddness,
    /// Only for the text as it is: see [`unearned_gain`](super::measure::unearned_gain).
    unearned_gain,

    // The prior of the mistakes.
    /// 1 for each round of UTF-8 that was read as windows-1252 or ISO-8859-1.
    western_round,
    /// 1 for each lax round; and for each that was not written in UTF-8.
    lax_round,
    legacy_round,
    /// The bits against its spoilers, and against a mistake that the input has not shown.
    rarity,
    /// 1 for a legacy mistake that the input has shown.
    known,
    /// The log-odds against the mistake, by the input's other lines. Its weight is the temperature.
    log_odds,

    // The extent of the damage.
    /// How many fields are damaged beside sound ones.
    edges_at_fields,
    /// How often the damage starts or stops within a field.
    edges_within_fields,
    /// The number of spoiled characters.
    spoiled,
    /// 1 if only a guess that bytes are missing makes any site damage, as with a lone `â`.
    conjecture,

    // The characters that a round changes.
    /// 1 if no new letter stands beside another. Latin letters and signs from Western UTF-8 need none.
    no_word,
    /// 1 if each change gives one character that touches no letter, unless it is Western UTF-8.
    only_lone,
    /// The number of sites that are seen as lines, blocks and shapes, at most 6.
    drawing_changed,

    // The same for a round of UTF-8.
    /// The number of changes, if each is one character between quotes, as in `'Ã©' => 'é'`; at most 6.
    quoted,
    /// The number of U+FFFD that come to light with all their bytes. As text they are dear.
    replacement_characters,
    /// 1 if each is seen as the last letter of a word and a sign, as in `AMANHÃ”`.
    letter_and_sign,
    /// 1 if a lead without its trails stands where French, Italian or Catalan has an apostrophe: `lâadresse`.
    elision,

    // The same for a lax round.
    /// The number of changed characters, at most 24.
    changes,
    /// 1 / the number of distinct changed characters.
    inverse_distinct_changes,
    /// 1 / (the letters of the text × the lines that have shown the mistake, or 1).
    inverse_letters,
    /// The number of controls and private-use characters that are changed, at most 2.
    junk_changed,
    /// 1 if lines come to meet the corners of a box.
    drawing_mended,
    /// 1 if at most half of the characters change, and each to another letter of its alphabet.
    respelled,
    /// The share of the sites that put another script into a Latin word.
    foreign_in_latin_word,
    /// 1 if only Cyrillic or Greek letters with the shapes of Latin ones are changed, in Latin words.
    look_alikes,
}

/// In bits, from `assets/model/weights.txt`.
pub static WEIGHTS: LazyLock<Features> = LazyLock::new(|| {
    Features::from_array(std::array::from_fn(|index| fitted(Features::NAMES[index])))
});

impl Features {
    /// The sum of the features, each times its weight.
    pub fn cost(&self) -> f32 {
        let pairs = self.to_array().into_iter().zip(WEIGHTS.to_array());
        pairs.map(|(value, weight)| value * weight).sum()
    }

    /// The feature for an edge of the damage, by the text `between` two sites.
    pub fn edges(&mut self, between: &str) -> &mut f32 {
        match between.contains(FIELD_ENDS) {
            true => &mut self.edges_at_fields,
            false => &mut self.edges_within_fields,
        }
    }
}

impl Add for Features {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (own, other) = (self.to_array(), other.to_array());
        Self::from_array(std::array::from_fn(|index| own[index] + other[index]))
    }
}
