//! The named parts of a cost. A new one needs a line here, a value in `parts.rs`, and a new fit.

use std::ops::Add;

use crate::mojibake::channel::spoilers::Spoiler;

macro_rules! parts {
    ($($(#[$about:meta])* $name:ident,)*) => {
        /// How much a candidate has of each part, summed over its rounds; or the weight of each.
        #[derive(Clone, Copy, Debug, Default, PartialEq)]
        pub struct Cost {
            $($(#[$about])* pub $name: f32,)*
        }

        impl Cost {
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

parts! {
    // The language model's view of the result, against the text as it is.
    /// The bits of the repair as words, less those of the text. A legacy round gains nothing on repeats.
    language,
    /// The letters of the repair that are in known words, less those of the text.
    known_words,
    /// The bits that a text saves as a list of characters, against its first legacy or UTF-8 round.
    seen_as_list,
    seen_as_list_for_utf8,
    /// The bits by which what the repair has changed is still odd.
    repair_oddness,
    repair_oddness_for_utf8,

    // The chance of the misreadings.
    /// A round of each kind: written in UTF-8, in a legacy encoding, or garbling ASCII too.
    utf8_round,
    legacy_round,
    wide_round,
    /// A round before the last.
    earlier_round,
    /// The rarity of a mistake that the file has not shown.
    rarity_of_utf8,
    rarity,
    /// The logarithm of the lines for each new mistake so far, against another legacy one.
    calm,
    /// A legacy mistake that the file has shown. For any such, the bits of the odds against it or for it, and one over its lines.
    known,
    known_odds,
    known_habit,
    known_thinly,
    /// The text is a sample of many lines.
    sample,

    // The extent of the damage. Damage is *lax* if sound text often passes for it.
    /// Some sites are left as they are.
    partial,
    partial_lax,
    /// The damage starts or stops between fields, between words, or within a run beyond ASCII.
    edge_at_field,
    edge_at_word,
    edge_within,
    edge_at_field_lax,
    edge_at_word_lax,
    edge_within_lax,

    // Spoilers, each counted once a round.
    replaced,
    question_mark,
    dropped,
    cut,
    flattened_quote,
    transliterated,
    flattened_space,
    merged_space,
    changed_case,
    /// A spoiler is used although the text has characters that it would have spoiled.
    ruled_out,
    /// Spoiled characters, and those of them of which too little is left to guess.
    spoiled,
    lost,
    /// All that it changes are small letters with nothing after them, as the `â` of `donât`: within
    /// words, at their ends, or around them as quotes stand.
    bare_within,
    bare_at_end,
    bare_around,
    /// One stands where French, Italian or Catalan has an apostrophe, as in `lâadresse`.
    bare_as_elision,
    /// A rare reader is blamed, and all that the round changes is lost.
    nothing_recovered,

    // What any round changes.
    /// Nothing but single characters that are quoted, as in `'Ã©' => 'é'`.
    quoted,

    // What a round of UTF-8 changes.
    /// The logarithm of the bytes that stand where UTF-8 needs them, if the reader is Western.
    trails_for_western,
    /// The bytes of U+FFFD or of a BOM come to light.
    telltale,
    /// Its one character is a letter and a sign that may end a word: `AMANHÃ”`, `itilizatè…`.
    letter_and_sign,
    /// Its one character is a Greek letter, as in `μm`; or another beyond Latin; or stands alone.
    greek_letter,
    stray_letter,
    lone_for_utf8,
    /// It stands alone and is no Latin letter, and the reader is not Western.
    lone_stray,
    /// The reader is not Western, and neither a word nor a usual sign results.
    no_prose,

    // What a legacy round changes.
    /// How many characters, and one over how many different ones.
    changes,
    sameness,
    /// A run of one or two characters, such as a ruler, becomes letters.
    run_to_letters,
    /// How many characters stand alone, and whether all do.
    lone,
    only_lone,
    /// All do, times the bits that they gain: a letter that is quoted or named is in no language.
    lone_gain,
    /// All do, times one over the lines that have shown the mistake: a quoted `ß` is no word.
    lone_on_thin_evidence,
    /// The bits gained beyond what so few characters can prove, times the mistake's rarity.
    gain_on_few,
    /// One over the letters of the text, unless many lines show the mistake: a scrap of a table may
    /// be any characters.
    scrap,
    /// The share of the sites that touch a digit, as in codes and patterns.
    beside_digits,
    /// The share of the sites that put another script into a Latin word.
    foreign_in_latin_word,
    /// How many half-width katakana result, and a few more. Nearly any byte is one.
    half_width,
    /// Nothing but quotes and dashes is changed, and none of them is in a word.
    only_usual_signs,
    /// How many more signs become letters than the reverse.
    signs_to_letters,
    /// Lines, blocks and shapes are changed; or lines come to meet corners.
    drawing_changed,
    drawing_mended,
    /// Controls and private-use characters are changed.
    junk_changed,
    /// A few letters become others of their alphabet, by the rarity of the mistake.
    respelling,
    /// That times the bits that they gain: a language that the model lacks gains by respelling too.
    respelling_gain,
    /// One over the words of a respelled text: a name alone does not show its language.
    respelling_alone,
    /// Even as it is seen, the respelled text is in a language of the encoding that is blamed.
    respelling_at_home,
    /// Only Cyrillic or Greek letters with the shape of Latin ones are changed, within Latin words.
    look_alikes,
    /// No letter results.
    no_letters,
}

impl Cost {
    /// The sum of the parts, each times its weight.
    pub fn total(&self, weights: &Self) -> f32 {
        // Several sums side by side, which compile to vector code.
        let (parts, weights, mut sums) = (self.to_array(), weights.to_array(), [0.0; 8]);
        for (parts, weights) in parts.chunks(8).zip(weights.chunks(8)) {
            (0..parts.len()).for_each(|lane| sums[lane] += parts[lane] * weights[lane]);
        }
        sums.iter().sum()
    }

    pub fn spoiler(&mut self, spoiler: Spoiler) -> &mut f32 {
        match spoiler {
            Spoiler::Replaced => &mut self.replaced,
            Spoiler::QuestionMark => &mut self.question_mark,
            Spoiler::Dropped => &mut self.dropped,
            Spoiler::Cut => &mut self.cut,
            Spoiler::FlattenedQuote => &mut self.flattened_quote,
            Spoiler::Transliterated => &mut self.transliterated,
            Spoiler::FlattenedSpace => &mut self.flattened_space,
            Spoiler::MergedSpace => &mut self.merged_space,
            Spoiler::ChangedCase => &mut self.changed_case,
        }
    }

    /// The part for an edge of the damage, by what stands there.
    pub fn edge(&mut self, is_lax: bool, is_at_field: bool, is_within: bool) -> &mut f32 {
        match (is_lax, is_at_field, is_within) {
            (false, true, _) => &mut self.edge_at_field,
            (false, _, false) => &mut self.edge_at_word,
            (false, _, true) => &mut self.edge_within,
            (true, true, _) => &mut self.edge_at_field_lax,
            (true, _, false) => &mut self.edge_at_word_lax,
            (true, _, true) => &mut self.edge_within_lax,
        }
    }
}

impl Add for Cost {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        let (own, other) = (self.to_array(), other.to_array());
        Self::from_array(std::array::from_fn(|index| own[index] + other[index]))
    }
}
