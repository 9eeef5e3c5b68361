//! The repairs that are only shown, however cheap they are. Each kind is what some sound text looks
//! like too: the language model cannot know every language, table and alphabet.

use super::ranking::Candidate;
use crate::encoding::Codec;
use crate::mojibake::score::Cost;
use crate::mojibake::score::parts::FEW_CHANGES;

/// So many different characters are a coincidence or two, however often they come: in a line, and in
/// a sample of many.
const FEW_KINDS: f32 = 2.0;
const FEW_KINDS_IN_A_SAMPLE: f32 = 3.0;
/// The lead in bits that spelling alone must have: rare words, flags and names gain nearly as much by
/// chance as garbled words do. A few kinds of letter need more, unless their repair is fluent: some
/// spelling that the model lacks has just those, as Kazakh `basqarý` has.
const PROVEN_BY_SPELLING: f32 = 5.0;
const PROVEN_BY_A_LETTER: f32 = 8.0;
/// The most rarity of a mistake that people often make, such as Greek read as windows-1252.
const COMMON_MISTAKE: f32 = 4.0;
/// The most oddness of a repair that reads as ordinary text does.
const FLUENT: f32 = 2.5;
/// What a known word of four letters counts. Some language has such a word with any accent.
const SHORT_WORD: f32 = 2.0;
/// A repair that is odder is gibberish.
const GIBBERISH: f32 = 30.0;
/// Each bit of a lead makes up for so many bits of oddness.
const OUTWEIGHED_BY_A_BIT: f32 = 3.0;

/// `seen` is the text as it is.
pub fn is_unproven(candidate: &Candidate, seen: &str) -> bool {
    let Cost { quoted, known_habit, .. } = candidate.cost;
    let lead = -candidate.total;
    quoted > 0.0 && known_habit == 0.0
        || rests_on_the_model(&candidate.cost)
            && (lead < lead_for_spelling(candidate, seen)
                || lead < lead_for_gibberish(&candidate.cost))
}

/// Whether no structure of UTF-8, stray control, drawing or other line vouches for a repair.
fn rests_on_the_model(cost: &Cost) -> bool {
    [cost.utf8_round, cost.junk_changed, cost.drawing_mended, cost.known] == [0.0; 4]
}

/// The lead that it takes if a code page exchanges a few characters, and no telling word results.
fn lead_for_spelling(candidate: &Candidate, seen: &str) -> f32 {
    let cost = &candidate.cost;
    let written = candidate.undoes.map(|it| it.0.mistake.written.codec());
    let is_code_page = matches!(written, Some(Codec::Single(_))) && cost.wide_round == 0.0;
    let is_sign = |c: &char| !c.is_ascii() && !c.is_alphabetic();
    let keeps_signs = || seen.chars().filter(is_sign).all(|c| candidate.edited.text.contains(c));
    let is_fluent = candidate.plausibility.oddness <= FLUENT;
    let is_respelled = cost.respelling_alone > 0.0;
    let has_kinds = |most: f32| cost.sameness >= 1.0 / most;
    let is_rare = cost.rarity > COMMON_MISTAKE && has_kinds(FEW_KINDS) && keeps_signs();
    let may_be_chance = is_rare || is_respelled && !is_fluent;
    let has_word = cost.known_words > if may_be_chance { SHORT_WORD } else { 0.0 };
    // Languages share words but for an accent: Friulian `personâls` is Latvian `personāls`.
    let is_at_home = !is_respelled || cost.respelling_at_home > 0.0;
    if !is_code_page || has_word && is_at_home {
        f32::MIN
    } else if cost.sample > 0.0 {
        // Many lines of a language would show a known word. Those of a table need not.
        let is_table = has_kinds(FEW_KINDS_IN_A_SAMPLE) && cost.known_words <= 0.0;
        if is_table { f32::MAX } else { f32::MIN }
    } else if is_rare && !has_word {
        // Among hundreds of rare mistakes, one turns any two strange letters into usual ones.
        f32::MAX
    } else if has_kinds(FEW_KINDS) && !has_word && !is_fluent && keeps_signs() {
        // A letter that stands alone as well as in words is being named, as in `sinφ = sin(φ)`.
        let is_named = cost.lone > 0.0 && cost.only_lone == 0.0;
        let lead = PROVEN_BY_A_LETTER + cost.repair_oddness / OUTWEIGHED_BY_A_BIT;
        if is_named { f32::MAX } else { lead }
    } else if cost.changes <= FEW_CHANGES {
        PROVEN_BY_SPELLING
    } else {
        f32::MIN
    }
}

/// The lead that it takes if the repair is still no text. Any table of rare characters is less odd in
/// some other encoding.
fn lead_for_gibberish(cost: &Cost) -> f32 {
    let is_gibberish = cost.repair_oddness > GIBBERISH && cost.known_words <= SHORT_WORD;
    if is_gibberish { cost.repair_oddness / OUTWEIGHED_BY_A_BIT } else { f32::MIN }
}
